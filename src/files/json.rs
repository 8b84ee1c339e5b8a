//! The JSON files that are committed: each has a format number, and a line for each entry.

use crate::diag::{Diagnostic, Result, Source, Span};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;
use std::io::{self, Write};
use std::path::Path;

/// `value` as JSON whose diffs can be read: each entry of each top-level table is on a line of its own.
pub fn reviewable_json(value: &impl Serialize) -> Result<String> {
    spread_json(value, 2)
}

/// Likewise, with a line for each entry of what is nested up to `spread` deep.
pub fn spread_json(value: &impl Serialize, spread: usize) -> Result<String> {
    let mut bytes = Vec::new();
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Lines { spread, ..Lines::default() }))
        .map_err(|cause| Diagnostic::error(format!("cannot write JSON: {cause}")))?;
    bytes.push(b'\n');
    Ok(String::from_utf8(bytes).map_err(|cause| Diagnostic::error(format!("cannot write JSON: {cause}")))?)
}

/// A file of a format that this release knows.
pub struct Versioned<'a> {
    pub format: u32,
    bytes: &'a [u8],
    path: &'a Path,
    kind: &'a str,
    cure: &'a str,
}

impl<'a> Versioned<'a> {
    /// The `bytes` of the file at `path`, which is a `kind` such as "report", in a format up to `latest`.
    /// `cure` is for a file that is malformed.
    pub fn new(bytes: &'a [u8], path: &'a Path, kind: &'a str, latest: u32, cure: &'a str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let file =
            Self { format: 0, bytes: bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), path, kind, cure };
        let format = file.decode::<Version>()?.format;
        if !(1..=latest).contains(&format) {
            let message =
                format!("{} is a {kind} of format {format}, and this release reads format {latest}", path.display());
            return Err(
                Diagnostic::error(message).help("use the release of bindgen-multi that wrote it, or a later one")
            );
        }
        Ok(Self { format, ..file })
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        serde_json::from_slice(self.bytes).map_err(|cause| {
            let source = Source::new(self.path.display().to_string(), String::from_utf8_lossy(self.bytes));
            let line: usize =
                source.text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
            let at = line + cause.column().saturating_sub(1);
            Diagnostic::error(format!("{} is not a {}: {cause}", self.path.display(), self.kind))
                .at(&Span::new(&source, at..at))
                .help(self.cure)
        })
    }
}

#[derive(Default)]
struct Lines {
    spread: usize,
    depth: usize,
    has_entries: bool,
}

impl Lines {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.has_entries = false;
        out.write_all(bracket)
    }

    fn entry(&self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        match (self.depth <= self.spread, first) {
            (true, _) => write!(out, "{}\n{}", if first { "" } else { "," }, "  ".repeat(self.depth)),
            (false, true) => Ok(()),
            (false, false) => out.write_all(b", "),
        }
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if self.depth < self.spread && self.has_entries {
            self.entry(out, true)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for Lines {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn end_array_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.has_entries = true;
        Ok(())
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.end_array_value(out)
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}
