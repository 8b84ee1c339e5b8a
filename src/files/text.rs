//! Line endings, which a checkout may have changed, and diffs.

use memchr::memmem;
use std::borrow::Cow;
use std::path::Path;

/// `text` with each CRLF as LF.
pub fn with_lf(text: &[u8]) -> Cow<'_, [u8]> {
    let mut returns = memmem::find_iter(text, b"\r\n").peekable();
    if returns.peek().is_none() {
        return Cow::Borrowed(text);
    }
    let (mut plain, mut from) = (Vec::with_capacity(text.len()), 0);
    for at in returns {
        plain.extend(&text[from..at]);
        from = at + 1;
    }
    plain.extend(&text[from..]);
    Cow::Owned(plain)
}

/// `text` with the line ending that the first line of `model` has.
pub fn with_endings_of<'a>(model: &[u8], text: &'a [u8]) -> Cow<'a, [u8]> {
    if memchr::memchr(b'\n', model).is_some_and(|at| model[..at].ends_with(b"\r")) {
        Cow::Owned(with_lf(text).split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]))
    } else {
        Cow::Borrowed(text)
    }
}

/// Whether two texts are equal but for their line endings.
pub fn same(one: &[u8], other: &[u8]) -> bool {
    one == other || with_lf(one) == with_lf(other)
}

/// The lines of `text`, each with its ending.
pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

/// A unified diff of the file at `path`; None stands for no file.
pub fn diff(path: &Path, old: Option<&[u8]>, new: Option<&[u8]>) -> String {
    let name = |side: Option<&[u8]>| side.map_or_else(|| "/dev/null".to_owned(), |_| path.display().to_string());
    let text = |side: Option<&[u8]>| String::from_utf8_lossy(&with_lf(side.unwrap_or_default())).into_owned();
    let mut options = diffy::DiffOptions::new();
    options.set_original_filename(name(old)).set_modified_filename(name(new));
    options.create_patch(&text(old), &text(new)).to_string()
}
