//! Versions that a spec writes in terms of the headers' constants: `library_version`, and a library's `abi`.

use crate::c;
use crate::diag::{Diagnostic, Result, Spanned};
use crate::spec::Text;

/// The constants and enumerators that a version may name.
#[derive(Clone, Copy)]
pub struct Constants<'a> {
    pub unit: &'a c::Unit,
    /// Macros of other libraries' headers, which a unit does not keep.
    pub foreign: &'a [(String, i128)],
}

impl Constants<'_> {
    pub fn get(self, name: &str) -> Result<c::Literal, Diagnostic> {
        let enumerators = self.unit.enums.iter().flat_map(|it| &it.enumerators).map(|it| (&it.name, it.value));
        let integers = enumerators.chain(self.foreign.iter().map(|(name, value)| (name, *value)));
        let constants = self.unit.constants.iter().map(|it| (&it.name, it.value.clone()));
        let all = constants.chain(integers.map(|(name, value)| (name, c::Literal::Integer(value))));
        all.clone().find(|(known, _)| *known == name).map(|(_, value)| value).ok_or_else(|| {
            let error = Diagnostic::error(format!("the headers have no constant `{name}`"));
            error.suggest(name, all.map(|(known, _)| known.as_str()))
        })
    }
}

/// The text, with each `{CONSTANT}` or `{CONSTANT % 1000 / 10}` worked out.
pub fn library_version(written: &Spanned<Text>, constants: Constants) -> Result<String> {
    let (mut version, mut rest) = (String::new(), &***written);
    while let Some((before, inside)) = rest.split_once('{') {
        let unclosed = || Diagnostic::error("this `{` has no `}`").at(&written.span);
        let (expression, after) = inside.split_once('}').ok_or_else(unclosed)?;
        version += before;
        version += &value(expression, constants).map_err(|error| error.at(&written.span))?;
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

/// The constants that [`library_version`] will look for.
pub fn constants_named(written: &str) -> impl Iterator<Item = &str> {
    written.split('{').skip(1).filter_map(|inside| inside.split(['/', '%', '}']).next()).map(str::trim)
}

fn value(expression: &str, constants: Constants) -> Result<String, Diagnostic> {
    let (name, steps) = expression.split_at(expression.find(['/', '%']).unwrap_or(expression.len()));
    let value = match constants.get(name.trim())? {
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
