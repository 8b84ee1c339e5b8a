//! What a generated file shows of the settings and the script that made it.

use super::Imported;
use super::wrappers::{Call, regex};
use crate::diag::Diagnostic;
use crate::emit::julia::{Enums, Patterns, defined_functions, defined_names, is_in_base};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

static MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^module (\w+)"));
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^(?:using|import) (?:[^\n]*,\s*\n)*[^\n]*|^export \w+_jll\b"));
static PREFIXES: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^const PREFIXES = \[([^\]]*)\]"));
static MUTABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^mutable struct (\w+)\s+\w+::"));
static BYTES: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^struct (\w+)\s+data::NTuple\{\d+, ?UInt8\}\s+end"));
static ACCESSOR: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^function Base\.getproperty\(x::Ptr\{(\w+)\}"));
static ALIAS: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^const \w+ = ([A-Za-z_]\w*)\s*$"));
static OPENING: LazyLock<Regex> = LazyLock::new(|| regex(r"^const (\w+) = [^\n]*[\w)}]$"));
static LAST_CALL: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^ {4}(return )?(?:unsafe_store!\(getproperty\(x, f\), v\)|ccall\()"));

fn captured<'a>(pattern: &Regex, code: &'a str) -> BTreeSet<&'a str> {
    pattern.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

fn patterns<'a>(names: impl IntoIterator<Item = &'a str>) -> Patterns {
    Patterns::try_from(Vec::from_iter(names.into_iter().map(regex::escape))).unwrap_or_default()
}

impl Imported {
    /// What no settings say: the version of Clang.jl, the formatter, and which headers the script kept.
    pub(super) fn learn_from_output(&mut self, code: &str, calls: &[Call]) {
        if let Some(last) = LAST_CALL.captures_iter(code).last() {
            self.style.returns = last.get(1).is_some();
        }
        // A script may have made them so.
        if !self.style.auto_mutable && MUTABLE.is_match(code) {
            self.style.mutable = patterns(captured(&MUTABLE, code));
            self.style.new = code.contains("() = new()");
        }
        self.style.property_names = !BYTES.is_match(code) || code.contains("Base.propertynames");
        if code.lines().any(|line| line.trim_end() == "using CEnum") {
            let lines = self.form.preamble.iter_mut().filter(|line| line.starts_with("using CEnum"));
            lines.for_each(|line| "using CEnum".clone_into(line));
        }
        self.defined = defined_names(code).into_iter().chain(defined_functions(code)).map(String::from).collect();
        let is_elsewhere = |name: &&str| !self.defined.contains(*name) && !is_in_base(name);
        self.style.provided = captured(&ALIAS, code).into_iter().filter(is_elsewhere).map(String::from).collect();
        self.called = calls.iter().map(|call| (call.name.clone(), call.library.clone())).collect();
        if undefined_types(code, calls).iter().any(|name| !self.style.leaves_out(name)) {
            self.form.foreign_types = false;
        }
    }

    /// What the settings would have said, for a file that comes without them.
    pub(super) fn learn_settings(&mut self, code: &str, calls: &[Call]) {
        let (form, style) = (&mut self.form, &mut self.style);
        form.module = MODULE.captures(code).map(|found| found[1].to_owned());
        form.preamble = IMPORT
            .find_iter(code)
            .map(|found| found.as_str().split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        let is_import = |line: &&str| {
            line.is_empty() || ["module ", "using ", "import ", "export "].iter().any(|word| line.starts_with(word))
        };
        let opening =
            code.lines().map(str::trim_end).filter(|line| !is_import(line)).map_while(|line| OPENING.captures(line));
        self.opening = opening.map(|found| (found[1].to_owned(), found[0].to_owned())).collect();
        form.cstring = code.contains("Cstring");
        let prefixes = captured(&PREFIXES, code).into_iter().flat_map(|list| list.split('"').skip(1).step_by(2));
        self.export_prefixes = prefixes.map(String::from).collect();

        if code.contains("\n@enum ") && !code.contains("\n@cenum ") {
            style.enums = Enums::Native;
        }
        style.ignore = patterns(undefined_types(code, calls));
        style.mutable = patterns(captured(&MUTABLE, code));
        style.new = style.mutable.written.is_empty() || code.contains("() = new()");
        style.accessors = patterns(&captured(&ACCESSOR, code) - &captured(&BYTES, code));
        let functions = defined_functions(code);
        style.constructors = patterns(captured(&ACCESSOR, code).into_iter().filter(|name| functions.contains(name)));
        style.variadic_functions = code.contains("va_list...)");
        let wrappers: BTreeSet<&str> = calls.iter().map(|call| call.name.as_str()).collect();
        let is_macro = |name: &&str| {
            !wrappers.contains(name) && !style.constructors.matches(name) && !name.contains(char::is_lowercase)
        };
        style.function_macros = patterns(functions.into_iter().filter(is_macro).collect::<BTreeSet<_>>());
        let is_versioned = wrappers.iter().any(|name| name.ends_with("_v2"));
        style.aliases = !is_versioned || !captured(&ALIAS, code).is_disjoint(&wrappers);
    }

    pub(super) fn ignore_names<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        let all = self.style.ignore.written.iter().cloned().chain(names.into_iter().map(regex::escape));
        if let Ok(ignore) = Patterns::try_from(Vec::from_iter(all)) {
            self.style.ignore = ignore;
        }
    }

    /// Carries over the constants that a prologue put at the top of a file of wrappers, and warns of what else is lost.
    /// Of those that the headers also give, only a pointer type is taken for a correction: a number may be out of date.
    pub(super) fn keep_hand_written(&mut self, generated: Option<&BTreeSet<String>>) {
        let is_by_hand = |(name, line): &(String, String)| {
            line.contains("Ptr{") || generated.is_some_and(|generated| !generated.contains(name))
        };
        let (kept, lines): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.opening).into_iter().take_while(is_by_hand).unzip();
        self.form.preamble.extend(lines);
        self.ignore_names(kept.iter().map(String::as_str));
        let Some(generated) = generated else { return };
        let is_made_otherwise = |name: &String| ["PREFIXES", "var"].contains(&&**name) || name.starts_with("__JL_");
        let is_lost = |name: &&String| {
            let is_there = generated.contains(*name) || kept.contains(name) || self.style.function_macros.matches(name);
            !is_there && !is_made_otherwise(name) && !self.called.contains_key(*name)
        };
        let lost: Vec<&str> = self.defined.iter().filter(is_lost).map(String::as_str).collect();
        if !lost.is_empty() {
            let warning =
                Diagnostic::warning("these definitions do not come from the headers alone, and may be dropped");
            let warning = warning.note(textwrap::fill(&lost.join(", "), 100));
            self.warnings
                .push(warning.help("move those that you wrote to a file, and name it in `targets.julia.prologue`"));
        }
    }
}

/// The types that the file leaves to its package. One that defines none at all says nothing about that.
fn undefined_types<'a>(code: &str, calls: &'a [Call]) -> BTreeSet<&'a str> {
    let defined = defined_names(code);
    if !["struct ", "enum "].iter().any(|keyword| code.contains(keyword)) {
        return BTreeSet::new();
    }
    let types = calls.iter().flat_map(|call| call.types.iter().chain([&call.returns]));
    let names = types.flat_map(|ty| ty.split_inclusive(['{', '}', ','])).filter(|name| !name.ends_with('{'));
    let is_name = |name: &&str| name.starts_with(char::is_alphabetic) && !name.contains(['.', '"']);
    let names = names.map(|name| name.trim_end_matches(['}', ','])).filter(is_name);
    names.filter(|name| !defined.contains(name) && !is_in_base(name)).collect()
}
