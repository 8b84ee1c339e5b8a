//! A starter spec, with guesses from the names and types in the headers.
//!
//! Unlike `resolve`, this may be wrong, since a person reviews it. But a guess that can corrupt memory, lose an
//! input or hide a result is active only on evidence. Any other is written as a comment, with its reason.

mod arrays;
mod clues;
mod comment;
mod flow;
mod freeing;
mod habits;
mod handles;
mod integers;
mod keeping;
mod lengths;
mod outputs;
mod ownership;
mod prefixes;
mod rules;
mod single;
mod status;
mod undecided;
mod verbs;
mod versions;

pub use versions::askable_major;

use crate::c;
use crate::diag::Result;
use askama::Template;
use clues::Clues;
use habits::Habits;
use handles::Handle;
use lengths::Lengths;
use outputs::{Outputs, Verdict};
use ownership::Owner;
use rules::{Reason, Rule, Rules};
use status::{Ground, Status};
use undecided::Undecided;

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
    statuses: Vec<Status>,
    handles: &'a [Handle],
    kinds: Vec<integers::Kind>,
    /// The functions after which no handle may be freed.
    shutdowns: Vec<String>,
    /// The function that needs a shim which the user did not ask for.
    inline_free: Option<&'a String>,
    sections: Vec<(Reason, Vec<Rule>)>,
    undecided: &'a str,
    /// The functions with a writable pointer that has no guess.
    unguessed: Vec<String>,
}

/// A starter spec.
pub struct Draft {
    pub text: String,
    /// A line for each matter that it leaves to the user.
    pub undecided: String,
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

    /// Names as the lines of a comment.
    fn filled(names: &[String]) -> Vec<String> {
        textwrap::wrap(&names.join(", "), 110).into_iter().map(String::from).collect()
    }

    /// The first few of some names, for a comment.
    fn some(names: &[String]) -> String {
        const SHOWN: usize = 3;
        let shown = names[..names.len().min(SHOWN)].join(", ");
        if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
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

/// A spec for `unit`.
pub fn starter(unit: &c::Unit, given: &Given, format: u32) -> Result<Draft> {
    let callable = unit.functions.iter().filter(|function| can_be_called(unit, function));
    let mut functions: Vec<Clues> = callable.map(|function| Clues::new(unit, function)).collect();
    let mut handles = freeing::guess(unit, &functions, given.shim);
    let has_shim = given.shim || handles.iter().any(|it| it.needs_shim);
    functions.retain(|it| it.function.symbol.is_some() || has_shim);
    for at in 0..handles.len() {
        handles[at].doubts = keeping::doubts(&handles[at], &handles, &functions);
    }
    let handles = &handles;
    let inline_free = handles.iter().find(|it| it.needs_shim && !given.shim).and_then(|it| it.free.first());

    let mut rules = Rules::default();
    let outputs = Outputs { handles, habits: &Habits::new(unit, &functions) };
    let kinds = integers::guess(&functions, &mut rules);
    let ids: Vec<&str> = kinds.iter().map(|kind| kind.ty.as_str()).collect();
    let statuses = status::guess(unit, &functions, &outputs, &ids, &mut rules);
    let deallocator = ownership::deallocator(&functions);
    let (mut unguessed, mut buffers) = (Vec::new(), 0);
    for it in &functions {
        ownership::guess_result(it, None, it.returns(), handles, &mut rules);
        keeping::guess(it, handles, &mut rules);
        if handles::find(handles, unit, it.returns()).is_none() {
            ownership::guess_string(it, deallocator, &mut rules);
        }
        let left = guess_pointers(it, &outputs, &statuses, &mut rules);
        unguessed.extend((left > 0).then(|| it.function.name.clone()));
        buffers += left;
    }
    let undecided = Undecided::new(&functions, &statuses, handles, &kinds, &rules, buffers).render()?;
    let (prefixes, sections) = (prefixes::guess(unit, &functions), rules.by_reason());
    let libraries = versions::guess(unit, &given.libraries);
    let shutdowns = if handles.is_empty() { Vec::new() } else { freeing::shutdowns(&functions) };
    let starter = Starter {
        shutdowns,
        format,
        given,
        libraries,
        prefixes,
        statuses,
        handles,
        kinds,
        inline_free,
        sections,
        undecided: &undecided,
        unguessed,
    };
    Ok(Draft { text: starter.render()?, undecided })
}

/// Adds the rules for a function's arrays and outputs, and counts the writable pointers that get none.
fn guess_pointers(it: &Clues, outputs: &Outputs, statuses: &[Status], rules: &mut Rules) -> usize {
    let handles = outputs.handles;
    if handles.iter().any(|handle| handle.free.contains(&it.function.name)) {
        return 0;
    }
    let lengths = Lengths::new(it, handles);
    let is_status = |at: usize| statuses.iter().any(|status| status.parameter.as_deref() == Some(it.label(at)));
    let is_open = |at: &usize| lengths.is_data(*at) && !is_status(*at);
    // First, since what a new object keeps is no result and no copy.
    for at in it.positions().filter(is_open).filter(|at| outputs.judge(it, &lengths, *at) == Verdict::Output) {
        if let Some(to) = it.writable(at) {
            ownership::guess_result(it, Some(at), to, handles, rules);
        }
    }
    let in_arrays: Vec<usize> =
        it.positions().filter(is_open).flat_map(|at| lengths.guess(at, outputs.habits, rules)).collect();
    let mut left = 0;
    for at in it.positions().filter(is_open).filter(|at| !in_arrays.contains(at)) {
        let Some(to) = it.writable(at) else { continue };
        if rules.keeps(it, at) {
            left += 1;
            continue;
        }
        let verdict = outputs.judge(it, &lengths, at);
        let is_inferred = single::is_inferred(it, at) && verdict != Verdict::Output;
        if is_inferred
            && it.documented_flow(at) == Some(c::Flow::InOut)
            && single::is_one(it, &lengths, outputs.habits, at, to)
        {
            continue;
        }
        if is_inferred {
            rules.add(Reason::Buffer, it, Some(at), "shape: pointer");
        }
        let shape = if is_inferred { ", shape: value" } else { "" };
        let ownership = handles::find(handles, it.unit, to).map(|handle| ownership::owner(it, handle, Some(at)));
        let output = match ownership {
            Some(Owner::Caller) => format!("direction: out{shape}, ownership: owned"),
            Some(_) => format!("direction: out{shape}, ownership: borrowed"),
            None => format!("direction: out{shape}"),
        };
        match verdict {
            Verdict::Output => rules.add(Reason::Output, it, Some(at), "direction: out"),
            Verdict::PerhapsArray => rules.add(Reason::PerhapsArray, it, Some(at), output),
            Verdict::PerhapsRead if ownership.is_some() => rules.add(Reason::PerhapsRead, it, Some(at), output),
            Verdict::PerhapsRead => rules.add(Reason::PerhapsRead, it, Some(at), format!("direction: inout{shape}")),
            Verdict::PerhapsLater => rules.add(Reason::PerhapsLater, it, Some(at), output),
            Verdict::Other => left += 1,
        }
    }
    left
}
