//! A spec and those that it extends, as one tree.

use super::decode::decode;
use super::locate::Place;
use super::yaml::{self, Node, Value};
use crate::diag::{Diagnostic, Result, Source, Spanned};

/// The newest format that this version reads.
pub const FORMAT: u32 = 1;

const DEEPEST: usize = 32;

/// The top-level lists that an extending spec adds to. Mappings merge, and anything else is replaced.
const ADDED_TO: &[&str] = &[
    "headers",
    "include_dirs",
    "search",
    "defines",
    "clang_args",
    "pkg_config",
    "own_headers",
    "foreign_headers",
    "uses",
    "include",
    "exclude",
    "names",
    "require",
    "rules",
];

/// The spec at `place`, followed by the specs called `additions`.
pub fn read(place: &Place, additions: &[Spanned<String>]) -> Result<Node> {
    let mut reader = Reader::default();
    let mut merged = reader.read(place)?;
    for name in additions {
        let addition = Place::find(name, Some(&Place::of(&name.span.source))).map_err(|error| error.at(&name.span))?;
        if !reader.finished.contains(&addition.identity()) {
            merge(&mut merged, reader.read(&addition)?, ADDED_TO);
        }
    }
    Ok(merged)
}

#[derive(Default)]
struct Reader {
    open: Vec<Place>,
    /// A spec that two others extend counts once.
    finished: Vec<Place>,
}

impl Reader {
    fn read(&mut self, place: &Place) -> Result<Node> {
        let mut node = yaml::read(&Source::new(place.name(), place.read()?))?;
        check_format(&mut node)?;
        let bases: Vec<Spanned<String>> = node.take("extends").as_ref().map_or(Ok(Vec::new()), decode)?;
        self.open.push(place.identity());
        let mut merged = Node { value: Value::Map(Vec::new()), span: node.span.clone() };
        for name in bases {
            let base = Place::find(&name, Some(place)).map_err(|error| error.at(&name.span))?;
            if self.open.contains(&base.identity()) {
                let error = Diagnostic::error(format!("`{}` extends itself, through a cycle", name.value));
                return Err(error.at(&name.span).help("move what they share into a spec of its own").into());
            } else if self.open.len() == DEEPEST {
                let error = Diagnostic::error(format!("specs extend each other more than {DEEPEST} deep"));
                return Err(error.at(&name.span).help("list them in one `extends`").into());
            } else if !self.finished.contains(&base.identity()) {
                merge(&mut merged, self.read(&base)?, ADDED_TO);
            }
        }
        self.finished.extend(self.open.pop());
        merge(&mut merged, node, ADDED_TO);
        Ok(merged)
    }
}

fn check_format(node: &mut Node) -> Result<()> {
    let Some(format) = node.take("format") else {
        let error = Diagnostic::error("this spec does not say which format it is in").at(&node.span);
        return Err(error.help(format!("start it with `format: {FORMAT}`")).into());
    };
    match decode::<u32>(&format)? {
        1..=FORMAT => Ok(()),
        other => Err(Diagnostic::error(format!("this version of bindgen-multi does not know spec format {other}"))
            .at(&format.span)
            .help(format!("upgrade bindgen-multi; this one reads formats up to {FORMAT}"))
            .into()),
    }
}

fn merge(base: &mut Node, added: Node, added_to: &[&str]) {
    let (Value::Map(entries), Value::Map(added_entries)) = (&mut base.value, &added.value) else {
        *base = added;
        return;
    };
    for entry in added_entries.iter().cloned() {
        match entries.iter_mut().find(|old| old.key == entry.key) {
            None => entries.push(entry),
            Some(old) if added_to.contains(&entry.key.as_str()) => {
                old.node.value = Value::List([old.node.items(), entry.node.items()].concat());
            }
            Some(old) => merge(&mut old.node, entry.node, &[]),
        }
    }
}
