//! Making one file of the versions that several platforms have of it.
//!
//! Each platform's package is generated as if it were the only one, so no other part of a target has to think of two
//! layouts at once. The versions are then cut into statements. Those that all have are written once, and the others
//! go under conditions. Choosing any platform's conditions gives back that platform's own statements.

use crate::c::{Machine, System};
use crate::diag::{Diagnostic, Error};
use crate::files::{File, FileSet};
use indexmap::IndexMap;
use similar::{Algorithm, DiffOp};
use std::collections::BTreeMap;
use std::fmt;

/// A way to name some of a package's platforms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// Every system but Windows.
    Unix,
    System(System),
    Architecture(String),
    Machine(Machine),
}

/// What some platforms have at one place.
pub struct Arm {
    pub machines: Vec<Machine>,
    /// Any of these holds on just those.
    pub terms: Vec<Term>,
    /// Whether it is for all that the arms before it are not for.
    pub is_rest: bool,
    pub text: String,
}

/// A stretch of a file.
pub enum Part<'a> {
    Common(&'a str),
    /// The statements that each platform has here.
    Differing(Vec<Vec<&'a str>>),
}

/// One file on each platform that has it.
pub struct Versions<'a> {
    pub machines: Vec<Machine>,
    pub files: Vec<&'a File>,
}

impl Term {
    pub fn holds(&self, machine: &Machine) -> bool {
        match self {
            Self::Unix => machine.system != System::Windows,
            Self::System(system) => machine.system == *system,
            Self::Architecture(architecture) => machine.architecture == *architecture,
            Self::Machine(only) => only == machine,
        }
    }

    /// The broadest terms that hold on `chosen` and on no other of `all`. No two hold on one platform.
    pub fn covering(chosen: &[Machine], all: &[Machine]) -> Vec<Self> {
        let spans_systems = chosen.iter().any(|machine| machine.system != chosen[0].system);
        let candidates = (spans_systems.then_some(Self::Unix).into_iter())
            .chain(chosen.iter().map(|machine| Self::System(machine.system)))
            .chain(chosen.iter().map(|machine| Self::Architecture(machine.architecture.clone())))
            .chain(chosen.iter().cloned().map(Self::Machine));
        let mut left = chosen.to_vec();
        let fits = |term: &Self| {
            let fits = all.iter().filter(|machine| term.holds(machine)).all(|machine| left.contains(machine));
            left.retain(|machine| !(fits && term.holds(machine)));
            fits
        };
        candidates.filter(fits).collect()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unix => out.write_str("unix"),
            Self::System(system) => system.fmt(out),
            Self::Architecture(architecture) => out.write_str(architecture),
            Self::Machine(machine) => machine.fmt(out),
        }
    }
}

impl<'a> Versions<'a> {
    /// Those of every path.
    pub fn of(packages: &'a [(Machine, FileSet)]) -> BTreeMap<&'a str, Self> {
        let mut all: BTreeMap<&str, Self> = BTreeMap::new();
        for (machine, files) in packages {
            for (path, file) in files.iter() {
                let versions = all.entry(path).or_insert_with(|| Self { machines: Vec::new(), files: Vec::new() });
                versions.machines.push(machine.clone());
                versions.files.push(file);
            }
        }
        all
    }

    pub fn texts(&self) -> Vec<&'a str> {
        self.files.iter().map(|file| file.text.as_str()).collect()
    }

    /// Empty if `machine` lacks the file.
    pub fn text_on(&self, machine: &Machine) -> &'a str {
        self.machines.iter().position(|own| own == machine).map_or("", |at| &self.files[at].text)
    }

    /// The text on each of `machines`. One that lacks the file gets its first line, which is the banner.
    pub fn texts_on(&self, machines: &[Machine]) -> Vec<&'a str> {
        let banner = self.files[0].text.split_inclusive('\n').next().unwrap_or_default();
        machines
            .iter()
            .map(|machine| if self.machines.contains(machine) { self.text_on(machine) } else { banner })
            .collect()
    }

    pub fn agree(&self) -> bool {
        self.files.iter().all(|file| file.text == self.files[0].text)
    }

    /// The file, with this text.
    pub fn with_text(&self, text: String) -> File {
        File { text, executable: self.files[0].executable, policy: self.files[0].policy }
    }
}

/// The error for a file that differs, and has no way to say so.
pub fn irreconcilable(path: &str) -> Error {
    let error = Diagnostic::error(format!("`{path}` would differ between the platforms, and a package has only one"));
    error.help("generate a package for each platform, with `--triple`").into()
}

/// `text`, cut before each line for which `starts` is true. It sees every line once, in order.
pub fn cut(text: &str, mut starts: impl FnMut(&str) -> bool) -> Vec<&str> {
    let (mut pieces, mut from, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        // Blank lines go with what follows them.
        let end = from + text[from..at].trim_end_matches('\n').len() + 1;
        if starts(line) && end > from + 1 {
            pieces.push(&text[from..end]);
            from = end;
        }
        at += line.len();
    }
    pieces.extend(Some(&text[from..]).filter(|rest| !rest.is_empty()));
    pieces
}

/// Lines up each platform's statements.
pub fn align<'a>(versions: &[Vec<&'a str>]) -> Vec<Part<'a>> {
    let first = &versions[0];
    let positions_in = |version: &Vec<&str>| {
        let mut positions = vec![None; first.len()];
        for operation in similar::capture_diff_slices(Algorithm::Patience, first, version) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                (0..len).for_each(|step| positions[old_index + step] = Some(new_index + step));
            }
        }
        positions
    };
    let positions: Vec<Vec<Option<usize>>> = versions.iter().map(positions_in).collect();
    let common = (0..first.len()).filter_map(|at| positions.iter().map(|all| all[at]).collect::<Option<Vec<usize>>>());
    let (mut parts, mut next) = (Vec::new(), vec![0; versions.len()]);
    for anchor in common.chain([versions.iter().map(Vec::len).collect()]) {
        if anchor != next {
            parts.push(Part::Differing(
                (0..versions.len()).map(|at| versions[at][next[at]..anchor[at]].to_vec()).collect(),
            ));
        }
        parts.extend(first.get(anchor[0]).map(|statement| Part::Common(statement)));
        next = anchor.iter().map(|at| at + 1).collect();
    }
    parts
}

/// An arm for each different text of `machines` that is not blank.
pub fn arms(machines: &[Machine], texts: impl IntoIterator<Item = String>) -> Vec<Arm> {
    let mut groups: IndexMap<String, Vec<Machine>> = IndexMap::new();
    machines.iter().zip(texts).for_each(|(machine, text)| groups.entry(text).or_default().push(machine.clone()));
    let last = groups.len().checked_sub(1).filter(|_| groups.keys().all(|text| !text.trim().is_empty()));
    let arm = |(at, (text, chosen)): (usize, (String, Vec<Machine>))| Arm {
        terms: Term::covering(&chosen, machines),
        machines: chosen,
        is_rest: at > 0 && Some(at) == last,
        text,
    };
    groups.into_iter().enumerate().map(arm).filter(|arm| !arm.text.trim().is_empty()).collect()
}

/// What `choice` writes for these statements, after the blank line that they start with, if they do.
pub fn choose(machines: &[Machine], statements: &[Vec<&str>], choice: impl Fn(&[Arm]) -> String) -> String {
    let is_apart = statements.iter().any(|own| own.first().is_some_and(|first| first.starts_with('\n')));
    let arms = arms(machines, statements.iter().map(|own| own.concat().trim_matches('\n').to_owned()));
    let text = match &arms[..] {
        [] => return String::new(),
        [only] if only.machines.len() == machines.len() => only.text.clone(),
        _ => choice(&arms),
    };
    [if is_apart { "\n" } else { "" }, &text, "\n"].concat()
}

/// One text for all `machines`, each of which has one of `texts`.
pub fn weave(
    machines: &[Machine],
    texts: &[&str],
    statements: impl Fn(&str) -> Vec<&str>,
    choice: impl Fn(&[Arm]) -> String,
) -> String {
    let part = |part| match part {
        Part::Common(statement) => statement.to_owned(),
        Part::Differing(each) => choose(machines, &each, &choice),
    };
    align(&texts.iter().map(|text| statements(text)).collect::<Vec<_>>()).into_iter().map(part).collect()
}

/// `text`, with `margin` before each line that is not empty.
pub fn indented(text: &str, margin: &str) -> String {
    textwrap::indent(text, margin)
}
