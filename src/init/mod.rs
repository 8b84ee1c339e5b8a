//! A starter spec, with guesses from the names and types in the headers.
//!
//! Unlike `resolve`, this may be wrong, since a person reviews it. Where it must choose, it prefers a
//! leak to a second free, and the user's own buffer to one that might be too small.

mod handles;
mod parameters;
mod status;

use crate::c;
use crate::diag::Result;
use crate::names::Words;
use askama::Template;
use indexmap::IndexMap;

/// What the user said on the command line, with paths relative to the new spec.
#[derive(Debug)]
pub struct Given {
    pub name: String,
    pub headers: Vec<String>,
    pub libraries: Vec<String>,
    /// Other top-level lists, such as `defines`, that are not empty.
    pub lists: Vec<(&'static str, Vec<String>)>,
    /// Top-level keys that are `true`.
    pub switches: Vec<&'static str>,
}

impl Given {
    fn has_pkg_config(&self) -> bool {
        self.lists.iter().any(|(key, _)| *key == "pkg_config")
    }
}

#[derive(Template)]
#[template(path = "init.yaml.txt")]
struct Starter<'a> {
    format: u32,
    given: &'a Given,
    prefixes: Vec<String>,
    status: Option<status::Status>,
    handles: Vec<handles::Handle>,
    sections: Vec<Section>,
    undecided: usize,
}

/// Rules of one kind, under a comment.
struct Section {
    comment: &'static str,
    /// The functions for each parameter, if any, and what is set on it.
    rules: IndexMap<(Option<String>, String), Vec<String>>,
}

impl Section {
    fn new(comment: &'static str) -> Self {
        Self { comment, rules: IndexMap::new() }
    }

    fn add(&mut self, function: &c::Function, parameter: Option<&str>, set: impl Into<String>) {
        self.rules.entry((parameter.map(literally), set.into())).or_default().push(literally(&function.name));
    }
}

/// A C name as a pattern.
fn literally(name: &str) -> String {
    if name.contains('$') { quoted(&regex::escape(name)) } else { name.to_owned() }
}

/// `text` as a YAML scalar.
fn quoted(text: &str) -> String {
    let is_plain =
        text.starts_with(char::is_alphanumeric) && text.chars().all(|it| it.is_alphanumeric() || "_-./+=".contains(it));
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

impl Starter<'_> {
    fn scalar(text: &str) -> String {
        quoted(text)
    }

    fn list(texts: &[String]) -> String {
        format!("[{}]", texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", "))
    }

    /// Patterns on one line, or as a list that is wrapped under a rule's `function:`.
    fn functions(names: &[String]) -> String {
        match names {
            [only] => only.clone(),
            _ => textwrap::wrap(&format!("[{}]", names.join(", ")), 96).join("\n        "),
        }
    }
}

/// The text of a spec for `unit`.
pub fn starter(unit: &c::Unit, given: &Given, format: u32) -> Result<String> {
    let can_be_called = |it: &&c::Function| {
        let takes_va_list =
            |ty: &c::Type| matches!(unit.resolved(unit.pointee(ty).map_or(ty, |it| it.0)), c::Type::VaList(_));
        it.symbol.is_some()
            && it.convention.is_none()
            && !it.signature.variadic
            && !it.signature.types().any(takes_va_list)
    };
    let functions: Vec<&c::Function> = unit.functions.iter().filter(can_be_called).collect();
    let status = status::guess(unit, &functions);
    let handles = handles::guess(unit, &functions);
    let (sections, undecided) = parameters::guess(unit, &functions, &handles, status.as_ref());
    let starter = Starter { format, given, prefixes: prefixes(unit, &functions), status, handles, sections, undecided };
    Ok(starter.render()?)
}

/// The first word of most functions, and that of most constants.
fn prefixes(unit: &c::Unit, functions: &[&c::Function]) -> Vec<String> {
    let commonest = |names: Vec<&str>| {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        for name in &names {
            if let [first, _, ..] = Words::default().split(name)[..]
                && name.starts_with(first)
            {
                *counts.entry(&name[..first.len() + usize::from(name[first.len()..].starts_with('_'))]).or_default() +=
                    1;
            }
        }
        counts.into_iter().find(|(_, count)| *count > 1 && 2 * count > names.len()).map(|(prefix, _)| prefix.to_owned())
    };
    let own_enums = unit.enums.iter().filter(|it| unit[it.origin.header].own);
    let constants = own_enums
        .flat_map(|it| &it.enumerators)
        .map(|it| it.name.as_str())
        .chain(unit.constants.iter().map(|it| it.name.as_str()));
    let mut prefixes: Vec<String> =
        [commonest(functions.iter().map(|it| it.name.as_str()).collect()), commonest(constants.collect())]
            .into_iter()
            .flatten()
            .collect();
    prefixes.dedup();
    prefixes
}
