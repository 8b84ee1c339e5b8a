//! Errors and warnings that say what went wrong, where, and what to do next.

mod render;
mod source;

pub use render::Format;
pub use source::{Location, Source, Span, Spanned};

use std::fmt;
use std::path::Path;

/// The result of anything that can meet bad input or a broken environment.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whether a diagnostic stops the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The run goes on, even if it is strict.
    Note,
    /// The run goes on, unless it is strict.
    Warning,
    /// The run stops and writes nothing.
    Error,
}

/// One message for the user.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Diagnostic {
    /// Whether it stops the run.
    pub severity: Severity,
    /// What went wrong.
    pub message: String,
    /// Where.
    pub span: Option<Span>,
    /// Background, such as a compiler's own output.
    pub notes: Vec<String>,
    /// The cure.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no place and no cure yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span: None, notes: Vec::new(), help: None }
    }

    /// A warning with no place and no cure yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Something worth knowing that is no fault.
    pub fn remark(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message) }
    }

    /// A failed file operation; `action` is a verb such as "read".
    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::error(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Sets the place.
    #[must_use]
    pub fn at(mut self, span: &Span) -> Self {
        self.span = Some(span.clone());
        self
    }

    /// Adds background.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Sets the cure.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds the cause of a syntax error that no one can see: a space that came with text pasted from a page.
    #[must_use]
    pub fn note_odd_space(self, text: &str) -> Self {
        match text.lines().position(|line| line.contains(|it: char| it.is_whitespace() && !it.is_ascii())) {
            Some(at) => self.note(format!("line {} has a no-break or other special space; type a plain one", at + 1)),
            None => self,
        }
    }

    /// Offers the candidate nearest to a misspelt `word`, or lists them when they are few.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 40;
        let candidates: Vec<&str> = candidates.into_iter().filter(|candidate| *candidate != word).collect();
        match nearest(word, candidates.iter().copied()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if (1..=MOST_LISTED).contains(&candidates.len()) => {
                self.help(format!("expected one of: {}", candidates.join(", ")))
            }
            None => self,
        }
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let most_edits = word.len().div_ceil(3).min(4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= most_edits)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(edits, _)| *edits <= most_edits)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Why a run stopped: one or more diagnostics, at least one of them an error.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Error(pub Vec<Diagnostic>);

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<askama::Error> for Error {
    fn from(cause: askama::Error) -> Self {
        Diagnostic::error(format!("cannot render a template: {cause}")).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|diagnostic| writeln!(out, "{}", diagnostic.render(Format::Plain)))
    }
}

impl std::error::Error for Error {}
