//! The library's version, from the spec's `library_version`.

use crate::c;
use crate::diag::{Diagnostic, Result, Spanned};
use crate::spec::Text;

/// The text, with each `{CONSTANT}` or `{CONSTANT % 1000 / 10}` worked out.
pub fn library_version(written: &Spanned<Text>, unit: &c::Unit) -> Result<String> {
    let (mut version, mut rest) = (String::new(), &***written);
    while let Some((before, inside)) = rest.split_once('{') {
        let unclosed = || Diagnostic::error("this `{` has no `}`").at(&written.span);
        let (expression, after) = inside.split_once('}').ok_or_else(unclosed)?;
        version += before;
        version += &value(expression, unit).map_err(|error| error.at(&written.span))?;
        rest = after;
    }
    version += rest;
    if !version.contains(|it: char| it.is_ascii_digit()) {
        let error = Diagnostic::error(format!("`{}` is not a version", version.escape_debug())).at(&written.span);
        return Err(error.help("to take it from a constant, write `'{NAME}'`").into());
    }
    // It goes into strings and comments in every language.
    Ok(version.trim().replace(|it: char| !it.is_ascii_alphanumeric() && !".-+ ".contains(it), "_"))
}

fn value(expression: &str, unit: &c::Unit) -> Result<String, Diagnostic> {
    let (name, steps) = expression.split_at(expression.find(['/', '%']).unwrap_or(expression.len()));
    let enumerators =
        unit.enums.iter().flat_map(|it| &it.enumerators).map(|it| (&it.name, c::Literal::Integer(it.value)));
    let mut values = unit.constants.iter().map(|it| (&it.name, it.value.clone())).chain(enumerators);
    let (_, literal) = values.find(|(known, _)| *known == name.trim()).ok_or_else(|| {
        let error = Diagnostic::error(format!("the headers have no constant `{}`", name.trim()));
        error.suggest(name.trim(), unit.constants.iter().map(|it| it.name.as_str()))
    })?;
    let value = match literal {
        c::Literal::String(bytes) if steps.is_empty() => Some(String::from_utf8_lossy(&bytes).into_owned()),
        c::Literal::Integer(value) => (steps.matches(['/', '%']).zip(steps.split(['/', '%']).skip(1)))
            .try_fold(value, |value, (operator, number)| {
                let number = number.trim().parse().ok()?;
                if operator == "/" { value.checked_div(number) } else { value.checked_rem(number) }
            })
            .map(|value| value.to_string()),
        _ => None,
    };
    value.ok_or_else(|| {
        Diagnostic::error(format!("`{expression}` cannot be worked out"))
            .help("write a string constant, or an integer one followed by any of `/ NUMBER` and `% NUMBER`")
    })
}
