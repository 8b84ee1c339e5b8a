//! A comment's structure: its summary, paragraphs, lists, code, parameters and result.

use super::{lexer, markup};
use crate::c::{Block, Doc, Flow, ParameterDoc};

/// What shows a comment to be a licence, and how near its start.
const LICENCE_WORDS: [&[u8]; 4] = [b"Copyright ", b"COPYRIGHT ", b"SPDX-License", b"Licensed under"];
const LICENCE_WITHIN: usize = 2_000;

/// Commands that make a comment about a file or a group, rather than about the next declaration.
const ABOUT_SOMETHING_ELSE: [&str; 7] = ["file", "mainpage", "page", "defgroup", "addtogroup", "weakgroup", "name"];

/// Commands whose line says nothing to a reader.
const BOOKKEEPING: [&str; 26] = [
    "ingroup",
    "fn",
    "def",
    "var",
    "struct",
    "union",
    "enum",
    "typedef",
    "class",
    "cond",
    "endcond",
    "internal",
    "anchor",
    "hideinitializer",
    "showinitializer",
    "private",
    "public",
    "snippet",
    "memberof",
    "relates",
    "relatesalso",
    "related",
    "extends",
    "implements",
    "headerfile",
    "protected",
];

/// Commands that start a paragraph, and the words that stand for them.
const LABELS: [(&str, &str); 30] = [
    ("details", ""),
    ("par", ""),
    ("remark", ""),
    ("remarks", ""),
    ("section", ""),
    ("subsection", ""),
    ("note", "Note:"),
    ("warning", "Warning:"),
    ("attention", "Attention:"),
    ("bug", "Bug:"),
    ("deprecated", "Deprecated:"),
    ("since", "Since:"),
    ("version", "Version:"),
    ("author", "Author:"),
    ("pre", "Precondition:"),
    ("post", "Postcondition:"),
    ("see", "See also:"),
    ("sa", "See also:"),
    ("throw", "Error:"),
    ("throws", "Error:"),
    ("exception", "Error:"),
    ("error", "Error:"),
    ("errors", "Errors:"),
    ("invariant", "Invariant:"),
    ("important", "Important:"),
    ("todo", "To do:"),
    ("authors", "Authors:"),
    ("date", "Date:"),
    ("copyright", "Copyright:"),
    ("threadsafety", "Thread safety:"),
];

/// The documentation in `comment`, markers included. None for a licence, a banner or a group's heading.
pub(super) fn read(comment: &[u8]) -> Option<Doc> {
    let opening = &comment[..comment.len().min(LICENCE_WITHIN)];
    let starts = memchr::memchr3_iter(b'C', b'S', b'L', opening);
    if starts.map(|at| &comment[at..]).any(|rest| LICENCE_WORDS.iter().any(|words| rest.starts_with(words))) {
        return None;
    }
    let text = lexer::decode(comment);
    let mut builder = Builder::default();
    for line in lines(&text) {
        builder.line(line)?;
    }
    builder.close();
    Some(builder.doc).filter(|doc| !doc.is_empty())
}

/// The documentation in a comment beside the parameter `name`, which may start with `[out]` or `OUT:`.
pub(super) fn read_parameter(name: &str, comment: &[u8]) -> Option<ParameterDoc> {
    let summary = read(comment)?.summary;
    let (flow, text) = match summary.split_once(':').map(|(label, text)| (flow_named(label), text)) {
        Some((Some(flow), text)) => (Some(flow), text.trim_start()),
        _ => split_flow(&summary),
    };
    Some(ParameterDoc { name: name.to_owned(), flow, text: text.to_owned() })
}

/// Turns a summary such as `f() opens a file` or `f - open a file` into one that starts with its verb.
pub(super) fn drop_own_name(summary: &mut String, name: &str) {
    let Some(rest) = summary.strip_prefix(name).map(|rest| rest.strip_prefix("()").unwrap_or(rest)) else { return };
    let after_mark = [": ", " : ", " - ", " -- "].iter().find_map(|mark| rest.strip_prefix(mark));
    let starts_with_verb = |text: &&str| {
        let word = text.split(' ').next().unwrap_or_default();
        word.len() > 3 && word.ends_with('s') && word.bytes().all(|it| it.is_ascii_lowercase()) && word != "does"
    };
    if let Some(rest) = after_mark.or_else(|| rest.strip_prefix(' ').filter(starts_with_verb)) {
        let is_word = rest.split(' ').next().is_some_and(|word| word.bytes().all(|it| it.is_ascii_lowercase()));
        *summary = rest.to_owned();
        if let Some(first) = summary.get_mut(..1).filter(|_| is_word) {
            first.make_ascii_uppercase();
        }
    }
}

/// The lines of a comment without its markers and its margin of stars.
fn lines(comment: &str) -> impl Iterator<Item = &str> {
    let is_block = comment.starts_with("/*");
    let body = if is_block { &comment[2..] } else { comment };
    let body = body.strip_suffix("*/").filter(|_| is_block).map_or(body, |body| body.trim_end_matches('*'));
    body.lines().enumerate().map(move |(at, line)| {
        let unindented = line.trim_ascii_start();
        let inside = unindented.trim_start_matches(if is_block { '*' } else { '/' });
        let opens = at == 0 || !is_block;
        let inside = inside.strip_prefix('!').filter(|_| opens).unwrap_or(inside);
        let marked = opens && (!is_block || inside.len() < line.len());
        let inside = inside.strip_prefix('<').filter(|_| marked).unwrap_or(inside);
        let inside = if inside.len() == unindented.len() { line } else { inside }.trim_ascii_end();
        inside.strip_suffix(" *").unwrap_or(inside)
    })
}

/// Where the words being gathered will go.
#[derive(Default)]
enum Place {
    #[default]
    Paragraph,
    Brief,
    /// A paragraph that cannot be the summary unless there is nothing else.
    Aside,
    Item,
    Parameters(Vec<String>, Option<Flow>),
    Returns,
    Code,
}

#[derive(Default)]
struct Builder {
    doc: Doc,
    place: Place,
    text: String,
}

impl Builder {
    /// None if the line shows that the comment is not about a declaration.
    fn line(&mut self, line: &str) -> Option<()> {
        let trimmed = line.trim_ascii_start();
        let (command, rest) = markup::command(trimmed).unwrap_or(("", trimmed));
        let is_fence = trimmed.starts_with("```") || trimmed.starts_with("~~~");
        if matches!(self.place, Place::Code) {
            if is_fence || matches!(command, "endcode" | "endverbatim") || trimmed.starts_with("</pre>") {
                self.close();
            } else {
                self.text.extend([line, "\n"]);
            }
            return Some(());
        }
        let rest = rest.trim_ascii_start();
        match command {
            "" if is_fence || trimmed == "<pre>" => self.open(Place::Code, ""),
            "" if !trimmed.bytes().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) => {
                // A result's description often starts on a later line.
                if !self.text.is_empty() {
                    self.close();
                }
            }
            "" => match (item(trimmed), &self.place) {
                (Some(item), Place::Paragraph | Place::Brief | Place::Aside | Place::Item) => {
                    self.open(Place::Item, item)
                }
                _ => self.add(trimmed),
            },
            "code" | "verbatim" if !rest.contains("endcode") => self.open(Place::Code, ""),
            "brief" | "short" => self.open(Place::Brief, rest),
            "li" | "arg" => self.open(Place::Item, rest),
            "return" | "returns" | "result" | "retval" => {
                self.open(Place::Returns, rest.strip_prefix(": ").unwrap_or(rest))
            }
            "param" => self.open_parameter(rest),
            _ if ABOUT_SOMETHING_ELSE.contains(&command) => return None,
            _ if BOOKKEEPING.contains(&command) => self.close(),
            _ => match LABELS.iter().find(|(name, _)| *name == command) {
                Some((_, "")) => self.open(Place::Paragraph, rest),
                Some((_, label)) => {
                    self.open(Place::Aside, label);
                    self.add(rest);
                }
                // An alias from the project's Doxyfile, whose text is not in the header.
                None if rest.is_empty() && trimmed.starts_with('\\') => {}
                None => self.add(trimmed),
            },
        }
        Some(())
    }

    fn open_parameter(&mut self, rest: &str) {
        let (flow, rest) = split_flow(rest);
        let (names, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let (late_flow, rest) = split_flow(rest.trim_start().trim_start_matches(['-', ':']).trim_start());
        let names = names.split(',').map(|name| name.trim_matches(|c: char| !c.is_alphanumeric() && c != '_'));
        let names = names.filter(|name| !name.is_empty()).map(markup::plain).collect();
        self.open(Place::Parameters(names, flow.or(late_flow)), rest);
    }

    fn open(&mut self, place: Place, text: &str) {
        self.close();
        self.place = place;
        self.add(text);
    }

    fn add(&mut self, text: &str) {
        if !text.is_empty() {
            self.text.extend([text, " "]);
        }
    }

    fn close(&mut self) {
        let place = std::mem::take(&mut self.place);
        if self.text.is_empty() && !matches!(place, Place::Parameters(..)) {
            return;
        }
        let text = if matches!(place, Place::Code) { markup::code(&self.text) } else { markup::plain(&self.text) };
        self.text.clear();
        let doc = &mut self.doc;
        match place {
            Place::Parameters(names, flow) => {
                doc.parameters.extend(names.into_iter().map(|name| ParameterDoc { name, flow, text: text.clone() }));
            }
            _ if text.is_empty() => {}
            Place::Returns if doc.returns.is_empty() => doc.returns = text,
            Place::Returns => doc.returns.extend([" ", &text]),
            Place::Brief | Place::Paragraph if doc.summary.is_empty() => doc.summary = text,
            Place::Brief => doc.details.insert(0, Block::Paragraph(std::mem::replace(&mut doc.summary, text))),
            Place::Paragraph | Place::Aside => doc.details.push(Block::Paragraph(text)),
            Place::Item => doc.details.push(Block::Item(text)),
            Place::Code => doc.details.push(Block::Code(text)),
        }
    }
}

/// The text of a line that starts an item of a list.
fn item(line: &str) -> Option<&str> {
    ["- ", "-# ", "* ", "+ ", "<li>"].iter().find_map(|bullet| line.strip_prefix(bullet))
}

/// Takes `[in]`, `[out]` or `[in,out]` from the start of `text`.
fn split_flow(text: &str) -> (Option<Flow>, &str) {
    let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    match bracketed.map(|(label, rest)| (flow_named(label), rest)) {
        Some((Some(flow), rest)) => (Some(flow), rest.trim_start()),
        _ => (None, text),
    }
}

fn flow_named(label: &str) -> Option<Flow> {
    match label.to_ascii_lowercase().replace([' ', ',', '/'], "").as_str() {
        "in" => Some(Flow::In),
        "out" => Some(Flow::Out),
        "inout" | "outin" => Some(Flow::InOut),
        _ => None,
    }
}
