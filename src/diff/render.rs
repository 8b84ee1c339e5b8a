//! Changes as text, as Markdown, and in a few lines.

use super::{Change, Changes, What};
use crate::api::Kind;
use crate::diag::Result;
use askama::Template;
use indexmap::IndexMap;

const NAMES_SHOWN: usize = 5;

/// Changes of one sort, to one kind of declaration.
struct Section<'a> {
    title: String,
    changes: &'a [Change],
}

#[derive(Template)]
#[template(path = "diff/text.txt")]
struct Text<'a> {
    sections: Vec<Section<'a>>,
    total: String,
}

#[derive(Template)]
#[template(path = "diff/markdown.md.txt")]
struct Markdown<'a> {
    sections: Vec<Section<'a>>,
    total: String,
}

#[derive(Template)]
#[template(path = "diff/summary.txt")]
struct Summary<'a> {
    sections: Vec<Section<'a>>,
    total: String,
}

impl Changes {
    pub fn text(&self) -> Result<String> {
        Ok(Text { sections: self.sections(), total: self.total() }.render()? + "\n")
    }

    pub fn markdown(&self) -> Result<String> {
        Ok(Markdown { sections: self.sections(), total: self.total() }.render()? + "\n")
    }

    /// Empty when nothing changed.
    pub fn summary(&self) -> Result<String> {
        let summary = Summary { sections: self.sections(), total: self.total() };
        Ok(if self.changes.is_empty() { String::new() } else { summary.render()? + "\n" })
    }

    fn sections(&self) -> Vec<Section<'_>> {
        let sections = self.changes.chunk_by(|a, b| (a.what, a.kind) == (b.what, b.kind));
        sections.map(|changes| Section { title: title(changes[0].what, changes[0].kind), changes }).collect()
    }

    fn total(&self) -> String {
        let mut counts: IndexMap<&str, usize> = IndexMap::new();
        for (target, breaks) in self.changes.iter().flat_map(|change| &change.breaking) {
            *counts.entry(target).or_default() += usize::from(*breaks);
        }
        let counts: Vec<String> = counts.iter().map(|(target, count)| format!("{count} in {target}")).collect();
        let breaking = if counts.is_empty() { String::new() } else { format!("; breaking: {}", counts.join(", ")) };
        match self.changes.len() {
            0 => "No changes.".to_owned(),
            1 => format!("1 change{breaking}."),
            count => format!("{count} changes{breaking}."),
        }
    }
}

fn title(what: What, kind: Option<Kind>) -> String {
    let things = kind.map_or_else(|| "Packages".to_owned(), |kind| format!("{kind:?}s"));
    let happening = match what {
        What::Removed => "removed",
        What::Relinked => "relinked",
        What::Signature => "with a changed signature",
        What::Layout => "with a changed layout",
        What::Type => "with a changed type",
        What::Value => "with a changed value",
        What::Renamed => "renamed",
        What::Wrapper => "with a changed wrapper",
        What::Skipped => "no longer bound",
        What::Deprecated => "deprecated",
        What::Added => "added",
        What::Bound => "newly bound",
        What::Undecided => "with new pointers that no rule decides",
    };
    format!("{things} {happening}")
}

impl Section<'_> {
    /// The first few names, the breaking changes before the others.
    fn examples(&self) -> String {
        let (breaking, others): (Vec<_>, Vec<_>) = self.changes.iter().partition(|change| change.is_breaking());
        let names: Vec<&str> = breaking.iter().chain(&others).take(NAMES_SHOWN).map(|it| it.name.as_str()).collect();
        match self.changes.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    fn breaking(&self) -> usize {
        self.changes.iter().filter(|change| change.is_breaking()).count()
    }
}

impl Change {
    fn verdict(&self) -> String {
        let broken: Vec<&str> =
            self.breaking.iter().filter(|(_, breaks)| **breaks).map(|(it, _)| it.as_str()).collect();
        if broken.is_empty() { "not breaking".to_owned() } else { format!("breaking in {}", broken.join(", ")) }
    }

    fn lines(&self) -> Vec<String> {
        let values = match (&self.old, &self.new) {
            (Some(old), Some(new)) if self.what == What::Signature => vec![format!("was {old}"), format!("now {new}")],
            (Some(old), Some(new)) => vec![format!("{old} -> {new}")],
            _ => Vec::new(),
        };
        let places = (!self.platforms.is_empty()).then(|| format!("on {}", self.platforms.join(", ")));
        places.into_iter().chain(values).chain(self.details.iter().cloned()).collect()
    }
}

/// `text` as code in a cell of a Markdown table, where nothing in it is markup.
fn code(text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace('|', "\\|").replace(['\n', '\r'], " "))
}
