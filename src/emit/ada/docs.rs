//! Comments, from a header's documentation. Lines are broken later, with the code.

use crate::api::Notes;
use crate::c::{Block, Doc, Origin};

/// `text` as one line of a comment. Whatever could end the line, or mark a region, is replaced.
pub fn line(text: &str) -> String {
    let mut line = ["--  ", text].concat();
    // Without an early exit, the test of each byte becomes vector code.
    if !text.bytes().fold(true, |printable, byte| printable & matches!(byte, b' '..=b'~')) {
        line = line.replace(|it: char| it.is_control() || it.is_whitespace(), " ");
    }
    if line.contains("bindgen-multi: ") {
        line = line.replace("bindgen-multi: ", "bindgen-multi ");
    }
    line.truncate(line.trim_end().len());
    line
}

/// The summary alone, for a component or an enumerator.
pub fn brief(doc: &Doc) -> Vec<String> {
    if doc.summary.is_empty() { Vec::new() } else { vec![line(&doc.summary)] }
}

/// All that is known about a declaration, but for its parameters.
pub fn comment(origin: &Origin, notes: &Notes) -> Vec<String> {
    let mut lines = brief(&origin.doc);
    let mut in_list = false;
    for block in &origin.doc.details {
        let is_item = matches!(block, Block::Item(_));
        if !(lines.is_empty() || in_list && is_item) {
            lines.push(line(""));
        }
        in_list = is_item;
        match block {
            Block::Paragraph(text) => lines.push(line(text)),
            Block::Item(text) => lines.push(line(&format!("* {text}"))),
            Block::Code(text) => lines.extend(text.lines().map(|code| line(&format!("   {code}")))),
        }
    }
    lines.extend(notes.since.iter().map(|version| line(&format!("Since version {version}."))));
    lines.extend(obsolescence(origin, notes).map(|reason| line(&format!("Deprecated: {reason}"))));
    lines
}

/// Why a declaration should no longer be used, if so.
pub fn obsolescence(origin: &Origin, notes: &Notes) -> Option<String> {
    match origin.deprecated.as_deref() {
        _ if notes.retired => Some("only older versions of the library have it".to_owned()),
        Some("") => Some("the library advises against it".to_owned()),
        reason => reason.map(str::to_owned),
    }
}
