//! A Julia file of wrappers, whose signatures were perhaps corrected in place.

use super::{Entry, Imported};
use crate::diag::{Diagnostic, Result, Source, Span};
use crate::emit::julia::is_in_base;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub fn regex(pattern: &str) -> Regex {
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
              | (?<ccall>(?:@[\w.]+\ +)*@\w*ccall\w* | \bccall) \b \s* (?:gc_safe\s*=\s*\w+\s+)?",
    )
});

/// One foreign call, and what stands before it in its function.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    pub types: Vec<String>,
    pub returns: String,
    pub library: String,
    ccall: String,
    checked: String,
    initializer: String,
}

/// `source` with spaces in place of all that is not code.
pub fn without_comments(source: &str) -> String {
    let blank = |found: &regex::Captures| match found.name("string") {
        Some(string) => string.as_str().to_owned(),
        None => " ".repeat(found[0].len()),
    };
    NOT_CODE.replace_all(source, blank).into_owned()
}

pub fn calls(source: &str) -> Vec<Call> {
    scan(&without_comments(source)).0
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
pub fn list(text: &str) -> Option<(Vec<&str>, &str)> {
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

/// The text that most calls have for one part, unless none has any.
fn usual(calls: &[Call], part: fn(&Call) -> &String) -> String {
    let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
    calls.iter().map(part).filter(|text| !text.is_empty()).for_each(|text| *counts.entry(text).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(text, _)| text.clone()).unwrap_or_default()
}

pub fn read(mut imported: Imported, source: &Arc<Source>) -> Result<Imported> {
    let code = without_comments(&source.text);
    let (calls, unread) = scan(&code);
    if calls.is_empty() {
        let error = Diagnostic::error(format!("{} has no `ccall` that names a function and its library", source.name));
        return Err(error.help("give the file that Clang.jl generated, with your corrections").into());
    }
    let dropped = |range| Diagnostic::warning("this call is dropped: it cannot be read").at(&Span::new(source, range));
    imported.warnings.extend(unread.into_iter().map(dropped));

    imported.form.file = imported.file.file_name().map(|name| name.to_string_lossy().into_owned());
    imported.form.library = Some(usual(&calls, |call| &call.library));
    imported.form.docstrings = source.text.contains("\"\"\"");
    imported.has_whole_signatures = true;
    imported.learn_from_output(&code, &calls);
    imported.learn_settings(&code, &calls);
    take_calls(&mut imported, &code, &calls);
    Ok(imported)
}

/// Reads what a generator last wrote. Unless its settings have tables for that, the calls show what its script does.
pub fn read_output(imported: &mut Imported, path: &Path, has_tables: bool) {
    let Ok(bytes) = std::fs::read(path) else { return };
    let code = without_comments(&String::from_utf8_lossy(&bytes));
    let mut calls = scan(&code).0;
    let by_hand = [&imported.prologue, &imported.epilogue].into_iter().flatten().flat_map(std::fs::read_to_string);
    let by_hand: BTreeSet<String> = by_hand.flat_map(|text| self::calls(&text)).map(|call| call.name).collect();
    calls.retain(|call| !by_hand.contains(&call.name));
    if calls.is_empty() {
        return;
    }
    imported.learn_from_output(&code, &calls);
    if !has_tables {
        take_calls(imported, &code, &calls);
        // Clang.jl itself writes no other pointer than `Ptr`.
        for entry in imported.entries.values_mut() {
            entry.types.retain(|_, ty| ty.split_once('{').is_some_and(|(head, _)| head != "Ptr"));
        }
        imported.entries.retain(|_, entry| *entry != Entry::default());
    }
}

fn take_calls(imported: &mut Imported, code: &str, calls: &[Call]) {
    let form = &mut imported.form;
    (form.ccall, form.checked, form.initializer) =
        (usual(calls, |it| &it.ccall), usual(calls, |it| &it.checked), usual(calls, |it| &it.initializer));
    let returned: BTreeSet<&String> = calls.iter().filter(|it| !it.checked.is_empty()).map(|it| &it.returns).collect();
    let mut statuses: BTreeSet<&String> = returned.into_iter().filter(|ty| may_be_status(ty, code)).collect();
    if calls.iter().all(|call| !call.checked.is_empty()) && statuses.iter().any(|ty| !is_in_base(ty)) {
        statuses.retain(|ty| !is_in_base(ty));
    }
    for call in calls {
        imported.entries.entry(call.name.clone()).or_insert_with(|| Entry {
            types: (1..).zip(call.types.iter().cloned()).collect(),
            skips_initializer: call.initializer != form.initializer,
            unchecked: call.checked.is_empty() && statuses.contains(&call.returns),
        });
    }
    imported.statuses = statuses.into_iter().cloned().collect();
    imported.from_wrappers = true;
}

/// A script may mark every function as checked, but a text, a pointer or a record is no status. Nor, in that case, is
/// a plain number where the library has a type for the purpose.
fn may_be_status(ty: &str, code: &str) -> bool {
    let target = code.lines().find_map(|line| line.strip_prefix("const ")?.strip_prefix(ty)?.strip_prefix(" = "));
    let is_record = |name: &str| code.lines().any(|line| line.trim_end().strip_prefix("struct ") == Some(name));
    let is_other = |name: &str| name.contains('{') || is_record(name.trim_end());
    (!is_in_base(ty) || super::spec::c_type(ty) != ty) && !is_other(ty) && !target.is_some_and(is_other)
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
