//! From a unit to its files: with-clauses, qualified names and layout.

use super::super::names::{DEPRECATED, OWNERS};
use super::super::options::Text;
use super::super::syntax::{Comment, Kind, PACKED, Piece, STACKED, Unit, file_name, resolve};
use super::super::types::Sources;
use crate::diag::Result;
use crate::emit::banner;
use crate::emit::common::lines::Style;
use crate::files::FileSet;
use crate::parallel;
use askama::Template;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub const SOURCES: &str = "src";
pub const DEVICE_SOURCES: &str = "src/device";

#[derive(Template)]
#[template(path = "ada/unit.ada.txt", block = "unit")]
struct File<'a> {
    /// Empty for a body.
    purpose: String,
    name: &'a str,
    kind: Kind,
    category: Option<&'static str>,
    is_body: bool,
    has_body: bool,
    /// Whether it has regions for the user's own text.
    is_open: bool,
    withs: Vec<String>,
    limited_withs: Vec<String>,
    /// Those that the spec names only so that they are linked.
    linked: Vec<&'a String>,
    declarations: String,
}

/// What any source starts with. The limit on the length of lines is raised just as far as a name that cannot be broken needs.
#[derive(Template)]
#[template(path = "ada/unit.ada.txt", block = "heading")]
struct Heading {
    banner: String,
    longest: Option<usize>,
}

/// `text` as the lines of a comment at the left margin.
pub fn remark(text: &str) -> String {
    let mut lines = String::new();
    STACKED.write_line(&mut lines, 0, Comment::new(text).alone());
    lines
}

/// Adds a source, under its heading.
pub fn add_source(sources: &Sources, files: &mut FileSet, path: [&str; 2], text: &str) -> Result<()> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let longest = ends.scan(0, |start, end| Some(end - std::mem::replace(start, end + 1))).max();
    let heading = Heading {
        banner: remark(&banner(sources.catalog.api)),
        longest: longest.filter(|longest| *longest > STACKED.width),
    };
    files.add(path.join("/"), heading.render()? + text)
}

/// Adds a unit's spec, and its body if it needs one, to `folder`. Only the package of a header has `texts`.
pub fn add_unit(sources: &Sources, files: &mut FileSet, unit: &Unit, texts: &[&Text], folder: &str) -> Result<()> {
    let name =
        if unit.kind == Kind::Outside { unit.name.clone() } else { [sources.catalog.root(), &unit.name].join(".") };
    let is_for_device = folder == DEVICE_SOURCES;
    let [spec, body] = [&unit.spec, &unit.body]
        .map(|pieces| pieces.iter().filter(|piece| piece.is_on_device || !is_for_device).collect::<Vec<_>>());
    let has_body = !body.is_empty() || texts.iter().any(|text| text.body.is_some());
    let (mut visible, category) = (BTreeSet::new(), sources.category(unit));
    for is_body in [false, true].into_iter().filter(|is_body| has_body || !is_body) {
        let style =
            if is_body || matches!(unit.kind, Kind::Thin | Kind::Group | Kind::Outside) { &PACKED } else { &STACKED };
        let mut writer = Writer::new(unit, sources, style, !is_for_device);
        writer.pieces(if is_body { &body } else { &spec });
        for text in texts {
            let (withs, declarations) = if is_body { (&text.body_with, &text.body) } else { (&text.with, &text.spec) };
            writer.withs.extend(withs.iter().cloned());
            declarations.iter().for_each(|file| writer.verbatim(&file.text));
        }
        // The thick packages need the owners, whose methods may take and give types of theirs.
        let is_limited = |other: &String| unit.name == OWNERS && !is_body && is_thick(sources, other);
        let limited_withs = writer.withs.extract_if(.., is_limited).collect();
        let (withs, purpose) =
            (needed(writer.withs, &mut visible), if is_body { String::new() } else { remark(&unit.purpose) });
        let linked =
            texts.iter().filter(|text| is_body && text.body.is_none()).flat_map(|text| &text.body_with).collect();
        let (kind, is_open, declarations) = (unit.kind, !texts.is_empty(), writer.out);
        let file = File {
            purpose,
            name: &name,
            kind,
            category,
            is_body,
            has_body,
            is_open,
            withs,
            limited_withs,
            linked,
            declarations,
        };
        add_source(sources, files, [folder, &file_name(&name, is_body)], &file.render()?)?;
    }
    Ok(())
}

/// Whether the unit of this full name has wrappers.
fn is_thick(sources: &Sources, full: &str) -> bool {
    let name = full.strip_prefix(sources.catalog.root()).and_then(|rest| rest.strip_prefix('.'));
    let mut headers = sources.catalog.names.packages.headers.values();
    name == Some(DEPRECATED)
        || headers.any(|package| Some(package.as_str()) == name && sources.units[package].kind == Kind::Ordinary)
}

/// Those of `withs` that are not already visible, as the parent of another or from the spec.
fn needed(withs: BTreeSet<String>, visible: &mut BTreeSet<String>) -> Vec<String> {
    for unit in &withs {
        visible.extend(unit.match_indices('.').map(|(at, _)| unit[..at].to_lowercase()));
    }
    withs.into_iter().filter(|unit| visible.insert(unit.to_lowercase())).collect()
}

struct Writer<'a> {
    unit: &'a Unit,
    sources: &'a Sources<'a>,
    style: &'a Style,
    /// The device variant does not repeat the host's.
    has_comments: bool,
    withs: BTreeSet<String>,
    /// The ways to name each unit that has been referred to.
    paths: FxHashMap<String, Vec<String>>,
    out: String,
}

impl<'a> Writer<'a> {
    const INDENT: usize = 3;

    fn new(unit: &'a Unit, sources: &'a Sources<'a>, style: &'a Style, has_comments: bool) -> Self {
        Self {
            unit,
            sources,
            style,
            has_comments,
            withs: BTreeSet::new(),
            paths: FxHashMap::default(),
            out: String::new(),
        }
    }

    fn pieces(&mut self, pieces: &[&Piece]) {
        const AT_A_TIME: usize = 64;
        let parts = parallel::map(pieces.chunks(AT_A_TIME), |pieces| {
            let mut part = Self::new(self.unit, self.sources, self.style, self.has_comments);
            pieces.iter().for_each(|piece| part.piece(piece));
            part
        });
        self.out.reserve(parts.iter().map(|part| part.out.len()).sum());
        for part in parts {
            self.out.push_str(&part.out);
            self.withs.extend(part.withs);
        }
    }

    fn piece(&mut self, piece: &Piece) {
        let mut code = String::new();
        self.out.push('\n');
        for line in piece.text.trim_matches('\n').lines() {
            if !line.trim_start().starts_with("--") {
                code.clear();
                resolve(line, &mut code, |out, unit, name, whole| self.qualify(out, unit, name, whole, &piece.hiding));
                self.style.write_line(&mut self.out, Self::INDENT, &code);
            } else if self.has_comments {
                self.style.write_line(&mut self.out, Self::INDENT, line);
            }
        }
    }

    fn verbatim(&mut self, text: &str) {
        let is_indented = text.trim_start_matches(['\r', '\n']).starts_with(' ');
        self.out.push('\n');
        for line in text.trim_end().lines() {
            let margin = if is_indented || line.is_empty() { 0 } else { Self::INDENT };
            self.out.extend([&" ".repeat(margin), line, "\n"]);
        }
    }

    /// Writes the shortest name for an entity that nothing hides.
    fn qualify(&mut self, out: &mut String, unit: &str, name: &str, whole: &str, hiding: &[String]) {
        let unit = self.sources.catalog.unit_for(unit);
        let is_local = |word: &str| hiding.iter().any(|name| name.eq_ignore_ascii_case(word));
        let is_here = unit.strip_prefix('.') == Some(self.unit.name.as_str());
        if (is_here || self.unit.subtypes.contains(whole)) && !is_local(name) {
            return out.push_str(name);
        }
        if !self.paths.contains_key(unit) {
            let full =
                if unit.starts_with('.') { format!("{}{unit}", self.sources.catalog.root()) } else { unit.to_owned() };
            self.paths.insert(unit.to_owned(), self.paths_to(unit, &full));
            self.withs.extend((!is_here).then_some(full));
        }
        out.extend(self.paths[unit].iter().find(|path| !is_local(first_name(path))).map(String::as_str));
        if !name.is_empty() {
            out.extend([".", name]);
        }
    }

    /// The names of a unit that no package's declarations hide, shortest first.
    fn paths_to(&self, unit: &str, full: &str) -> Vec<String> {
        if self.unit.kind == Kind::Outside {
            return vec![full.to_owned(), format!("Standard.{full}")];
        }
        let (packages, grandchild) = (&self.sources.catalog.names.packages, self.unit.name.split_once('.'));
        let is_hidden = |word: &str| {
            self.sources.scope.contains(word) || grandchild.is_some_and(|(_, name)| name.eq_ignore_ascii_case(word))
        };
        let is_sibling = |word: &str| {
            let siblings = packages.headers.values().chain([&packages.parent]).map(String::as_str);
            siblings.chain(packages.root.split('.').skip(1)).any(|package| package.eq_ignore_ascii_case(word))
        };
        let short = unit.strip_prefix('.').filter(|path| !is_hidden(first_name(path)));
        let long = Some(full).filter(|path| !is_hidden(first_name(path)) && !is_sibling(first_name(path)));
        short.into_iter().chain(long).map(str::to_owned).chain([format!("Standard.{full}")]).collect()
    }
}

fn first_name(path: &str) -> &str {
    path.split_once('.').map_or(path, |(first, _)| first)
}
