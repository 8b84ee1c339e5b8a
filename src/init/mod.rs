//! A starter spec, with guesses from the names and types in the headers.
//!
//! Unlike `resolve`, this may be wrong, since a person reviews it. Where it must choose, it prefers a
//! leak to a second free, and the user's own buffer to one that might be too small. A guess that
//! could corrupt memory, and has little to go by, is written as a comment.

mod clues;
mod freeing;
mod handles;
mod lengths;
mod outputs;
mod ownership;
mod prefixes;
mod rules;
mod status;
mod versions;

pub use versions::askable_major;

use crate::c;
use crate::diag::Result;
use askama::Template;
use clues::Clues;
use handles::Handle;
use lengths::Lengths;
use outputs::{Outputs, Verdict};
use rules::{Reason, Rule, Rules};

/// What the user said on the command line, with paths relative to the new spec.
#[derive(Debug)]
pub struct Given {
    pub name: String,
    pub headers: Vec<String>,
    /// Each link name or path, with the number of the ABI that is installed.
    pub libraries: Vec<(String, Option<String>)>,
    /// Whether the user named them. Otherwise they are pkg-config's, or else a guess.
    pub names_library: bool,
    /// Other top-level lists, such as `defines`, that are not empty.
    pub lists: Vec<(&'static str, Vec<String>)>,
    pub shim: bool,
    pub cplusplus: bool,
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
    libraries: Vec<versions::Library<'a>>,
    prefixes: Vec<String>,
    status: Option<status::Status>,
    handles: &'a [Handle],
    /// The function that needs a shim which the user did not ask for.
    inline_free: Option<&'a String>,
    sections: Vec<(Reason, Vec<Rule>)>,
    undecided: usize,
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

    /// One name, or a list of them that is wrapped after `margin`.
    fn wrapped(names: &[String], margin: &str) -> String {
        match names {
            [only] => only.clone(),
            _ => textwrap::wrap(&format!("[{}]", names.join(", ")), 96).join(&format!("\n{margin}      ")),
        }
    }

    /// The same, as the value of a key that is not commented out.
    fn names(names: &[String]) -> String {
        Self::wrapped(names, "  ")
    }

    fn margin(reason: &Reason) -> &'static str {
        if reason.is_commented_out() { "  # " } else { "  " }
    }
}

/// Whether a package could call a function, given a shim.
fn can_be_called(unit: &c::Unit, function: &c::Function) -> bool {
    let is_passable = |ty| !unit.is_va_list(ty) && !unit.is_unknown(ty);
    function.withheld.is_none() && !function.signature.variadic && function.signature.types().all(is_passable)
}

/// The text of a spec for `unit`.
pub fn starter(unit: &c::Unit, given: &Given, format: u32) -> Result<String> {
    let callable = unit.functions.iter().filter(|function| can_be_called(unit, function));
    let mut functions: Vec<Clues> = callable.map(|function| Clues::new(unit, function)).collect();
    let handles = &freeing::guess(unit, &functions, given.shim);
    let inline_free = handles.iter().find(|it| it.needs_shim && !given.shim).and_then(|it| it.free.first());
    functions.retain(|it| it.function.symbol.is_some() || given.shim || inline_free.is_some());

    let outputs = Outputs::new(&functions, handles);
    let status = status::guess(unit, &functions, &outputs);
    let status_parameter = status.as_ref().and_then(|status| status.parameter.as_deref());
    let deallocator = ownership::deallocator(&functions);
    let (mut rules, mut undecided) = (Rules::default(), 0);
    for it in &functions {
        ownership::guess_result(it, None, &it.function.signature.returns, handles, &mut rules);
        ownership::guess_taken(it, handles, &mut rules);
        ownership::guess_string(it, deallocator, &mut rules);
        undecided += guess_pointers(it, handles, &outputs, status_parameter, &mut rules);
    }
    let (prefixes, sections) = (prefixes::guess(unit, &functions), rules.by_reason());
    let libraries = versions::guess(unit, &given.libraries);
    Ok(Starter { format, given, libraries, prefixes, status, handles, inline_free, sections, undecided }.render()?)
}

/// Adds the rules for a function's arrays and outputs, and counts the writable pointers that get none.
fn guess_pointers(it: &Clues, handles: &[Handle], outputs: &Outputs, status: Option<&str>, rules: &mut Rules) -> usize {
    if handles.iter().any(|handle| handle.free.contains(&it.function.name)) {
        return 0;
    }
    let lengths = Lengths::new(it, handles);
    let is_open = |at: &usize| lengths.is_data(*at) && Some(it.label(*at)) != status;
    let in_arrays: Vec<usize> = it.positions().filter(is_open).flat_map(|at| lengths.guess(at, rules)).collect();
    let mut undecided = 0;
    for at in it.positions().filter(is_open).filter(|at| !in_arrays.contains(at)) {
        let Some(to) = it.writable(at) else { continue };
        match outputs.judge(it, &lengths, at) {
            Verdict::Output => {
                rules.add(Reason::Output, it, Some(at), "direction: out");
                ownership::guess_result(it, Some(at), to, handles, rules);
            }
            Verdict::Doubtful if handles::find(handles, it.unit, to).is_some() => {
                rules.add(Reason::PerhapsOutput, it, Some(at), "direction: out, ownership: borrowed");
            }
            Verdict::Doubtful => rules.add(Reason::PerhapsOutput, it, Some(at), "direction: out"),
            Verdict::Other => undecided += 1,
        }
    }
    undecided
}
