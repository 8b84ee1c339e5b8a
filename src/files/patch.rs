//! Unified diffs that are applied to generated files.

use super::set::is_inside;
use super::text::with_lf;
use super::{FileSet, RECORDS};
use crate::diag::{Diagnostic, Result, Source, Span};
use diffy::Line;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use std::sync::Arc;

const RENEW: &str = "delete the hunk and regenerate; then make the edit again, and run `bindgen-multi patch NAME`";

/// What a patch does to one file.
#[derive(Clone, Debug)]
pub struct FilePatch {
    /// Without git's `a/` or `b/`. It has no `..`, and is not absolute.
    pub path: String,
    pub span: Span,
    action: Action,
    hunks: Vec<Hunk>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Create,
    Change,
    Delete,
}

#[derive(Clone, Debug)]
struct Hunk {
    /// How many lines came before it when it was made.
    start: usize,
    old: Vec<String>,
    new: Vec<String>,
    /// As the patch has it.
    text: String,
    span: Span,
}

fn lf(text: &str) -> String {
    String::from_utf8_lossy(&with_lf(text.as_bytes())).into_owned()
}

/// Finds the lines of a patch in order, for messages.
struct Cursor {
    source: Arc<Source>,
    at: usize,
}

impl Cursor {
    fn next_line(&mut self, start: &str) -> Span {
        let text = &self.source.text;
        self.at += text[self.at..].find(&format!("\n{start}")).map_or(0, |found| found + 1);
        Span::new(&self.source, self.at..self.at + text[self.at..].find('\n').unwrap_or(0))
    }

    /// Reads the next hunk's place. Lines that an edit has added past its count would be dropped without a word.
    fn next_hunk(&mut self, hunk: &diffy::Hunk<str>) -> Result<Hunk> {
        let span = self.next_line("@@ ");
        let mut lines = self.source.text[self.at..].split_inclusive('\n');
        let mut uncounted = hunk.lines().len() + 1;
        let after = lines.find(|line| {
            let is_inside = line.starts_with('\\') || uncounted > 0;
            uncounted -= usize::from(uncounted > 0 && !line.starts_with('\\'));
            self.at += if is_inside { line.len() } else { 0 };
            !is_inside
        });
        self.at = self.source.text[..self.at].rfind('\n').unwrap_or(0);
        if after.is_some_and(|line| line.starts_with(['+', '-']) && !line.starts_with("--")) {
            let error = Diagnostic::error("this hunk has more lines than its first line counts").at(&span);
            return Err(error.help("correct the counts, or make the patch again").into());
        }
        Ok(Hunk::new(hunk, span))
    }
}

impl FilePatch {
    /// Reads the `text` of the patch file called `name`. Whatever comes before the first file is a comment.
    pub fn parse(name: &str, text: &str) -> Result<Vec<Self>> {
        let source = Source::new(name, lf(text.trim_start_matches('\u{feff}')));
        let mut cursor = Cursor { source: Arc::clone(&source), at: 0 };
        let mut patches = Vec::new();
        for parsed in PatchSet::parse(&source.text, ParseOptions::unidiff()).filter(|_| !source.text.trim().is_empty())
        {
            let span = cursor.next_line("+++ ");
            let parsed = parsed.map_err(|cause| {
                let error = Diagnostic::error(format!("{name} is not a unified diff: {cause}")).at(&span);
                error.help("make it with `bindgen-multi patch NAME`, `git diff` or `diff -u`")
            })?;
            let (action, written) = match parsed.operation() {
                FileOperation::Create(path) => (Action::Create, path),
                FileOperation::Delete(path) => (Action::Delete, path),
                FileOperation::Modify { modified: path, .. }
                | FileOperation::Rename { to: path, .. }
                | FileOperation::Copy { to: path, .. } => (Action::Change, path),
            };
            let path = ["a/", "b/", "./"].iter().find_map(|prefix| written.strip_prefix(prefix)).unwrap_or(written);
            if !is_inside(path) || path.split('/').any(|part| part == RECORDS || part == ".git") {
                let error = Diagnostic::error(format!("`{}` is not a path inside a package", written.escape_debug()));
                return Err(error.at(&span).help("a patch can only change a package's own files").into());
            }
            let hunks = parsed.patch().as_text().map_or(&[][..], diffy::Patch::hunks);
            let hunks = hunks.iter().map(|hunk| cursor.next_hunk(hunk)).collect::<Result<_>>()?;
            patches.push(Self { path: path.to_owned(), span, action, hunks });
        }
        Ok(patches)
    }

    /// Applies it to the file called `name`, or to each platform's version of that.
    pub fn apply(&self, files: &mut FileSet, name: &str) -> Result<()> {
        let versions = files.versions_of(name).to_vec();
        if !versions.is_empty() {
            return versions.iter().try_for_each(|version| self.apply(files, version));
        }
        let refused = |problem: &str| {
            let error = Diagnostic::error(format!("this patch no longer applies: `{name}` {problem}")).at(&self.span);
            self.hunks.iter().fold(error, |error, hunk| error.note(&hunk.text)).help(RENEW)
        };
        match (self.action, files.remove(name)) {
            (Action::Create, None) => files.add(name, self.patched("", name)?),
            (Action::Create, Some(_)) => Err(refused("is generated already").into()),
            (_, None) => Err(files.with_namesakes(refused("is not generated"), name).into()),
            (Action::Change, Some(mut file)) => {
                file.text = self.patched(&lf(&file.text), name)?;
                files.insert(name, file)
            }
            (Action::Delete, Some(file)) if self.patched(&lf(&file.text), name)?.is_empty() => Ok(()),
            (Action::Delete, Some(_)) => Err(refused("has more in it than the patch deletes").into()),
        }
    }

    /// A hunk may have moved, but its lines must be the same. Generated code repeats itself, so the nearest
    /// of several matches could well be in another function: that is refused.
    fn patched(&self, text: &str, name: &str) -> Result<String> {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let (mut patched, mut done, mut shift) = (String::with_capacity(text.len()), 0, 0);
        for hunk in &self.hunks {
            let expected = hunk.start.saturating_add_signed(shift);
            let at = match places(&hunk.old, &lines, done).as_slice() {
                [only] => *only,
                several if several.contains(&expected) => expected,
                [] if !hunk.new.is_empty() && places(&hunk.new, &lines, done).len() == 1 => {
                    return Err(hunk.refused(name, "is already as the hunk would leave it", "delete the hunk"));
                }
                [] => return Err(hunk.refused(name, "does not have the lines of this hunk", RENEW)),
                _ => return Err(hunk.refused(name, "has the lines of this hunk in several places", RENEW)),
            };
            patched.extend(lines[done..at].iter().copied().chain(hunk.new.iter().map(String::as_str)));
            (done, shift) = (at + hunk.old.len(), at.cast_signed().saturating_sub_unsigned(hunk.start));
        }
        patched.extend(lines[done..].iter().copied());
        Ok(patched)
    }
}

/// Each position in `lines`, from `first` on, where `wanted` is.
fn places(wanted: &[String], lines: &[&str], first: usize) -> Vec<usize> {
    (first..=lines.len()).filter(|at| lines[*at..].get(..wanted.len()).is_some_and(|found| found == wanted)).collect()
}

impl Hunk {
    fn new(hunk: &diffy::Hunk<str>, span: Span) -> Self {
        let (mut old, mut new) = (Vec::new(), Vec::new());
        let mut text = format!("@@ -{} +{} @@", hunk.old_range(), hunk.new_range());
        for line in hunk.lines() {
            let (sign, line) = match *line {
                Line::Context(line) => (' ', line),
                Line::Delete(line) => ('-', line),
                Line::Insert(line) => ('+', line),
            };
            old.extend((sign != '+').then(|| line.to_owned()));
            new.extend((sign != '-').then(|| line.to_owned()));
            text.extend(["\n", &sign.to_string(), line.trim_end_matches('\n')]);
        }
        // An empty range names the line before it.
        let start = hunk.old_range().start().saturating_sub(usize::from(!old.is_empty()));
        Self { start, old, new, text, span }
    }

    fn refused(&self, name: &str, problem: &str, cure: &str) -> crate::diag::Error {
        let error = Diagnostic::error(format!("this patch no longer applies: `{name}` {problem}"));
        error.at(&self.span).note(&self.text).help(cure).into()
    }
}

/// A patch from `old` to `new` for the file at `path`, with enough context that each hunk has only one place.
pub fn make_patch(path: &str, old: &str, new: &str) -> String {
    let (old, new) = (lf(old), lf(new));
    let lines: Vec<&str> = old.split_inclusive('\n').collect();
    let mut options = diffy::DiffOptions::new();
    options.set_original_filename(format!("a/{path}")).set_modified_filename(format!("b/{path}"));
    let mut context = 3;
    loop {
        let patch = options.set_context_len(context).create_patch(&old, &new);
        let has_one_place = |hunk| places(&Hunk::new(hunk, Span::cause("")).old, &lines, 0).len() == 1;
        if context > lines.len() || patch.hunks().iter().all(has_one_place) {
            return patch.to_string();
        }
        context += context.div_ceil(2);
    }
}
