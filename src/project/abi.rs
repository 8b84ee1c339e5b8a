//! Which versions of a library fit the headers, from its `abi`, `major` and `major_from`.

use crate::api::{Abi, VersionCall, VersionForm};
use crate::c;
use crate::diag::{Diagnostic, Result, Spanned};
use crate::init::askable_major;
use crate::snapshot::{Constants, constants_named, library_version};
use crate::spec::{Library, Spec, Text};

/// Says that every version fits.
const ANY: &str = "any";

/// The constants that the spec's libraries name.
pub fn constants(spec: &Spec) -> Vec<String> {
    let written = spec.library.iter().flat_map(|entry| entry.abi.iter().chain(&entry.major));
    written.flat_map(|text| constants_named(text)).map(str::to_owned).collect()
}

pub fn read(entry: &Library, constants: Constants) -> Result<Abi> {
    // `abi: any` must be enough to lift the check of a spec that is extended.
    if entry.abi.iter().any(|text| ***text == *ANY) {
        return Ok(Abi::default());
    }
    if entry.abi.is_empty() && entry.major.is_empty() && entry.major_from.is_none() {
        return Ok(unstated(constants));
    }
    let numbers = versions(&entry.abi, constants, true)?;
    let Some(written) = &entry.major_from else {
        let Some(major) = entry.major.first() else { return Ok(Abi { numbers, call: None }) };
        let error = Diagnostic::error("nothing asks the library for its `major`").at(&major.span);
        return Err(error.help("add `major_from`, or use `abi` for the number in the file's name").into());
    };
    let majors = versions(if entry.major.is_empty() { &entry.abi } else { &entry.major }, constants, false)?;
    if majors.is_empty() {
        let error = Diagnostic::error("there is nothing to compare this answer with").at(&written.span);
        return Err(error.help("add `abi`, or `major` if the file's name has another number").into());
    }
    Ok(Abi { numbers, call: Some(call(written, majors, constants).map_err(|error| error.at(&written.span))?) })
}

/// What fits a library of which no spec says so.
pub fn unstated(constants: Constants) -> Abi {
    let major = askable_major(constants.unit);
    let guess = major.and_then(|major| call(&major.call?, vec![major.value.to_string()], constants).ok());
    Abi { numbers: Vec::new(), call: guess.map(|call| VersionCall { is_guess: true, ..call }) }
}

fn versions(written: &[Spanned<Text>], constants: Constants, may_have_dots: bool) -> Result<Vec<String>> {
    let is_number = |text: &str| text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    let version = |text: &Spanned<Text>| {
        let version = library_version(text, constants)?;
        let (is_valid, what, cure) = if may_have_dots {
            (version.split('.').all(is_number), "an ABI's number", "write what follows `.so.`, such as `1`, or `any`")
        } else {
            (is_number(&version), "a major version", "give one whole number as `major`")
        };
        let error = || Diagnostic::error(format!("`{version}` is not {what}")).at(&text.span).help(cure);
        if is_valid { Ok(version) } else { Err(error().into()) }
    };
    written.iter().map(version).collect()
}

/// Reads `function(ARGUMENT) / DIVISOR`, in which only the name is needed.
fn call(written: &str, majors: Vec<String>, constants: Constants) -> Result<VersionCall, Diagnostic> {
    let malformed = || {
        Diagnostic::error(format!("`{}` is not a call", written.escape_debug()))
            .help("write `function()` or `function(CONSTANT)`, and perhaps `/ NUMBER` after it")
    };
    let (called, divisor) = written.split_once('/').unwrap_or((written, "1"));
    let divisor = divisor.trim().parse().ok().filter(|divisor| *divisor > 0).ok_or_else(malformed)?;
    let (name, inside) = called.split_once('(').unwrap_or((called, ")"));
    let (name, argument) = (name.trim(), inside.trim().strip_suffix(')').ok_or_else(malformed)?.trim());
    let argument = match argument.parse() {
        Ok(number) => Some(number),
        Err(_) if argument.is_empty() => None,
        Err(_) => match constants.get(argument)? {
            c::Literal::Integer(value) if let Ok(number) = i32::try_from(value) => Some(number),
            _ => {
                return Err(Diagnostic::error(format!("`{argument}` is not an `int`")).help("name an integer constant"));
            }
        },
    };

    let unit = constants.unit;
    let function = unit.functions.iter().find(|function| function.name == name).ok_or_else(|| {
        let error = Diagnostic::error(format!("the headers have no function `{name}`"));
        error.suggest(name, unit.functions.iter().map(|function| function.name.as_str()))
    })?;
    let symbol =
        function.symbol.clone().filter(|_| matches!(function.withheld, None | Some(c::Obstacle::Inline))).ok_or_else(
            || {
                Diagnostic::error(format!("`{name}` has no symbol that a package can call"))
                    .help("name a function that the library exports")
            },
        )?;
    let form = form(unit, &function.signature, argument.is_some()).ok_or_else(|| {
        Diagnostic::error(format!("`{}` cannot give a version", called.trim()))
            .note(format!("it is declared as `{}`", unit.prototype(name, &function.signature)))
            .help("it must take nothing and return an integer or a string, or take up to three `int *`, or take the constant that you give and one `int *`")
    })?;
    Ok(VersionCall { symbol, form, argument: argument.unwrap_or_default(), divisor, majors, is_guess: false })
}

fn form(unit: &c::Unit, signature: &c::Signature, has_argument: bool) -> Option<VersionForm> {
    let size = |ty: &c::Type| unit.layout(ty).filter(|_| unit.is_integer(ty)).map(|layout| layout.size);
    let is_output = |parameter: &c::Parameter| {
        unit.pointee(&parameter.ty).is_some_and(|(to, constant)| !constant && size(to) == Some(4))
            && parameter.declared_length.is_none_or(|length| length == 1)
    };
    let returns = &signature.returns;
    let is_text = unit.pointee(returns).and_then(|(to, _)| unit.scalar(to)).is_some_and(c::Scalar::is_byte);
    let can_be_ignored = unit.is_void(returns) || size(returns).is_some_and(|size| size <= 8);
    match (&signature.parameters[..], has_argument) {
        _ if signature.variadic => None,
        ([], false) if is_text => Some(VersionForm::Text),
        // The runtimes read an `int`, which is the low half of anything wider.
        ([], false) => matches!(size(returns), Some(4 | 8)).then_some(VersionForm::Number),
        _ if !can_be_ignored => None,
        (all, false) => (all.len() <= 3 && all.iter().all(is_output)).then_some(VersionForm::Output),
        ([key, answer], true) => (size(&key.ty) == Some(4) && is_output(answer)).then_some(VersionForm::Property),
        _ => None,
    }
}
