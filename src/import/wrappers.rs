//! A Julia file of wrappers, whose signatures were perhaps corrected in place.

use super::{Entry, Imported};
use crate::diag::{Diagnostic, Result, Source, Span};
use crate::emit::julia::{defined_names, is_in_base};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// Comments and docstrings. Other strings are matched only so that a `#` in one is passed over.
static NOT_CODE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s)"""(?:\\.|[^\\])*?"""|#=.*?=#|#[^\n]*|(?<string>"(?:\\.|[^"\\\n])*")"#));
static LANDMARK: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?mx) ^[\ \t]* (?<macros>(?:@[\w.]+\s+)*) function\b
              | ^[\ \t]+ (?<initializer>[\w.!]+) \(\) [\ \t\r]* $
              | ^ (?<end>end) \b
              | (?<ccall>@\w*ccall\w* | \bccall) \b \s* (?:gc_safe\s*=\s*\w+\s+)?",
    )
});
static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^module (\w+)"));
static USING: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^using ([^\r\n]*[^\s,])\s*$"));

/// One foreign call, and what stands before it in its function.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    pub types: Vec<String>,
    pub returns: String,
    library: String,
    ccall: String,
    checked: String,
    initializer: String,
}

/// `source` with spaces in place of all that is not code.
fn code(source: &str) -> String {
    let blank = |found: &regex::Captures| match found.name("string") {
        Some(string) => string.as_str().to_owned(),
        None => " ".repeat(found[0].len()),
    };
    NOT_CODE.replace_all(source, blank).into_owned()
}

pub fn calls(source: &str) -> Vec<Call> {
    scan(&code(source)).0
}

/// The calls, and where those are that cannot be read.
fn scan(code: &str) -> (Vec<Call>, Vec<std::ops::Range<usize>>) {
    let (mut calls, mut unread) = (Vec::new(), Vec::new());
    let (mut checked, mut initializer) = ("", "");
    for found in LANDMARK.captures_iter(code) {
        if let Some(macros) = found.name("macros") {
            checked = macros.as_str().split_whitespace().find(|name| name.contains("check")).unwrap_or_default();
            initializer = "";
        } else if found.name("end").is_some() {
            (checked, initializer) = ("", "");
        } else if let Some(name) = found.name("initializer") {
            initializer = name.as_str();
        } else if let Some(ccall) = found.name("ccall") {
            let rest = &code[found.get(0).map_or(code.len(), |all| all.end())..];
            let context = |call| Call { checked: checked.into(), initializer: initializer.into(), ..call };
            let with_macro = |call| Call { ccall: ccall.as_str().into(), ..call };
            match tuple_form(rest).or_else(|| macro_form(rest.trim_start_matches('(')).map(with_macro)) {
                Some(call) => calls.push(context(call)),
                None => unread.push(ccall.range()),
            }
        }
    }
    (calls, unread)
}

/// The items of the list that `text` starts with, and what follows it.
fn list(text: &str) -> Option<(Vec<&str>, &str)> {
    let text = text.trim_start().strip_prefix('(')?;
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, character) in text.char_indices() {
        match character {
            '(' | '{' | '[' => depth += 1,
            ',' | ';' | ')' if depth == 0 => {
                items.extend(Some(text[start..at].trim()).filter(|item| !item.is_empty()));
                start = at + 1;
                if character == ')' {
                    return Some((items, &text[start..]));
                }
            }
            ')' | '}' | ']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn compact(ty: &str) -> String {
    ty.split_whitespace().collect()
}

/// `((:name, library), Returns, (Types...), ...)`.
fn tuple_form(text: &str) -> Option<Call> {
    let (items, _) = list(text)?;
    let [place, returns, types, ..] = items[..] else { return None };
    let [name, library] = list(place)?.0[..] else { return None };
    Some(Call {
        name: name.trim_matches([':', '"']).to_owned(),
        types: list(types)?.0.into_iter().map(compact).collect(),
        returns: compact(returns),
        library: library.to_owned(),
        ccall: "ccall".to_owned(),
        ..Call::default()
    })
}

/// `library.name(argument::Type, ...)::Returns`, where the library may be a call or in parentheses.
fn macro_form(text: &str) -> Option<Call> {
    static CALLEE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\S+?)\.(\w+)\s*\("));
    static RETURNS: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*::\s*([\w.]+(?:\{[^\n()]*\})?)"));
    let callee = CALLEE.captures(text)?;
    let (arguments, rest) = list(&text[callee[0].len() - 1..])?;
    let library = &callee[1];
    let is_unbalanced = library.matches(')').count() > library.matches('(').count();
    Some(Call {
        name: callee[2].to_owned(),
        types: arguments.into_iter().map(|it| Some(compact(it.rsplit_once("::")?.1))).collect::<Option<_>>()?,
        returns: compact(&RETURNS.captures(rest)?[1]),
        library: if is_unbalanced { library.strip_suffix(')')? } else { library }.to_owned(),
        ..Call::default()
    })
}

pub fn read(mut imported: Imported, source: &Arc<Source>) -> Result<Imported> {
    let code = code(&source.text);
    let (calls, unread) = scan(&code);
    let Some(first) = calls.first() else {
        let error = Diagnostic::error(format!("{} has no `ccall` that names a function and its library", source.name));
        return Err(error.help("give the file that Clang.jl generated, with your corrections").into());
    };
    let dropped = |range| Diagnostic::warning("this call is dropped: it cannot be read").at(&Span::new(source, range));
    imported.warnings.extend(unread.into_iter().map(dropped));

    let any =
        |part: fn(&Call) -> &String| calls.iter().map(part).find(|it| !it.is_empty()).cloned().unwrap_or_default();
    let form = &mut imported.form;
    form.file = imported.file.file_name().map(|name| name.to_string_lossy().into_owned());
    form.library = Some(first.library.clone());
    (form.ccall, form.checked, form.initializer) =
        (any(|it| &it.ccall), any(|it| &it.checked), any(|it| &it.initializer));
    form.module = MODULE.captures(&code).map(|found| found[1].to_owned());
    form.using = USING.captures_iter(&code).map(|found| found[1].to_owned()).collect();
    form.cstring = code.contains("Cstring");
    form.docstrings = source.text.contains("\"\"\"");

    let statuses: BTreeSet<&String> = calls.iter().filter(|it| !it.checked.is_empty()).map(|it| &it.returns).collect();
    for call in &calls {
        imported.entries.entry(call.name.clone()).or_insert_with(|| Entry {
            types: (1..).zip(call.types.iter().cloned()).collect(),
            skips_initializer: call.initializer != imported.form.initializer,
            unchecked: call.checked.is_empty() && statuses.contains(&call.returns),
        });
    }
    imported.statuses = statuses.into_iter().cloned().collect();
    imported.ignored = undefined_types(&code, &calls);
    imported.from_wrappers = true;
    Ok(imported)
}

/// The types that the file leaves to its package. One that defines none at all says nothing about that.
fn undefined_types(code: &str, calls: &[Call]) -> Vec<String> {
    let defined = defined_names(code);
    if !["struct ", "enum "].iter().any(|keyword| code.contains(keyword)) {
        return Vec::new();
    }
    let types = calls.iter().flat_map(|call| call.types.iter().chain([&call.returns]));
    let names = types.flat_map(|ty| ty.split_inclusive(['{', '}', ','])).filter(|name| !name.ends_with('{'));
    let is_name = |name: &&str| name.starts_with(char::is_alphabetic) && !name.contains('.');
    let names: BTreeSet<&str> = names.map(|name| name.trim_end_matches(['}', ','])).filter(is_name).collect();
    names.into_iter().filter(|name| !defined.contains(name) && !is_in_base(name)).map(regex::escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_call_gives_its_types() {
        let source = r#"
            # ccall((:commented, lib), Cvoid, ())
            a(x) = ccall((:a, "libm"), Cint, (Ptr{NTuple{2, Cint}},), x)
            b(x, y) = @ccall (lib()).b(x::CuPtr{Cfloat},  # corrected
                                       y::Cint)::Ptr{Cvoid}
            c() = @gcsafe_ccall(lib().c()::status)
        "#;
        let read: Vec<String> = calls(source)
            .iter()
            .map(|it| format!("{} {} {:?} {}", it.library, it.name, it.types, it.returns))
            .collect();
        let expected = [
            r#""libm" a ["Ptr{NTuple{2,Cint}}"] Cint"#,
            r#"lib() b ["CuPtr{Cfloat}", "Cint"] Ptr{Cvoid}"#,
            "lib() c [] status",
        ];
        assert_eq!(read, expected);
    }
}
