//! What the hand-written files in the package's folder define and use.

use crate::c::live_code;
use crate::emit::Job;
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::syntax::reading::{Call, Code, word};
use crate::files::{Attachment, HandWritten, replace_block};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Existing {
    /// Each R file, with the names and strings that it has outside any function.
    pub r_files: BTreeMap<String, BTreeSet<String>>,
    /// All the names and strings of the R files.
    pub r_words: BTreeSet<String>,
    pub native_calls: Vec<NativeCall>,
    pub c_words: BTreeSet<String>,
    /// The functions and macros of the C files.
    pub c_definitions: BTreeSet<String>,
    /// The topics that have a help page.
    pub topics: BTreeSet<String>,
    /// NAMESPACE, without the generated part.
    pub namespace: String,
    pub description: String,
}

/// A `.Call`, or one of its kin.
pub struct NativeCall {
    pub file: String,
    pub routine: String,
    /// It is a string, or is worked out, so R looks it up among the library's symbols.
    pub is_looked_up: bool,
    /// None if it passes `...` on.
    pub arguments: Option<usize>,
}

impl NativeCall {
    fn new(file: &str, call: &Call) -> Option<Self> {
        let (routine, given) = call.arguments.split_first()?;
        let given = given.iter().filter(|tokens| !tokens.starts_with(&["PACKAGE", "="]));
        Some(Self {
            file: file.to_owned(),
            routine: word(routine.first()?)?.to_owned(),
            is_looked_up: routine.len() > 1 || routine[0].starts_with(['"', '\'']),
            arguments: given.clone().all(|tokens| tokens[..] != ["..."]).then(|| given.count()),
        })
    }
}

/// What the first group of `pattern` that takes part captures, each time.
fn captured(pattern: &str, texts: &[String]) -> BTreeSet<String> {
    let Some(pattern) = texts.first().and_then(|_| Regex::new(pattern).ok()) else { return BTreeSet::new() };
    let found = texts.iter().flat_map(|text| pattern.captures_iter(text));
    found.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str().to_owned())).collect()
}

impl Existing {
    pub fn new(job: &Job<Options>) -> Self {
        let Some(folder) = job.folder.map(|folder| HandWritten::new(folder, TARGET)) else { return Self::default() };
        let files = |part: &str, extensions: &[&str]| -> Vec<Attachment> {
            let is_source = |name: &str| {
                // `configure` makes a source of such a template.
                let name = name.strip_suffix(".in").unwrap_or(name);
                name.starts_with(char::is_alphanumeric)
                    && name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
            };
            folder.files(part, |name| is_source(name) && job.options.files.iter().all(|file| file.name != name))
        };
        let c_files = files("src", &["c", "h", "cc", "cpp", "hpp"]);
        let c_code: Vec<String> = c_files.iter().map(|file| live_code(&file.text)).collect();
        let pages: Vec<String> = files("man", &["Rd", "rd"]).into_iter().map(|page| page.text).collect();
        let namespace = folder.text("NAMESPACE").unwrap_or_default();
        let mut existing = Self {
            c_words: captured(r"(?-u)(\w+)", &c_code),
            c_definitions: captured(r"(?-u)(\w+)\s*\([\w\s,*]*\)\s*\{|#\s*define\s+(\w+)", &c_code),
            topics: captured(r"(?m)^[ \t]*\\alias\{([^}\n]*)\}", &pages),
            namespace: replace_block(&namespace, "").ok().flatten().unwrap_or(namespace),
            description: folder.text("DESCRIPTION").unwrap_or_default(),
            ..Self::default()
        };
        for file in files("R", &["R", "r", "S", "s", "q"]) {
            let code = Code::new(&file.text);
            existing.r_words.extend(code.words().map(str::to_owned));
            let calls = code.calls(&[".Call", ".C", ".External", ".External2", ".Fortran"]);
            existing.native_calls.extend(calls.filter_map(|call| NativeCall::new(&file.name, &call)));
            let name = file.name.strip_suffix(".in").unwrap_or(&file.name).to_owned();
            existing.r_files.entry(name).or_default().extend(code.outer_words().into_iter().map(str::to_owned));
        }
        existing
    }

    /// Whether R must be able to find routines that are not registered.
    pub fn needs_dynamic_symbols(&self) -> bool {
        let lists_routines =
            |call: Call| call.arguments.iter().skip(1).any(|tokens| !tokens.starts_with(&[".registration"]));
        self.native_calls.iter().any(|call| call.is_looked_up)
            || Code::new(&self.namespace).calls(&["useDynLib"]).any(lists_routines)
    }
}
