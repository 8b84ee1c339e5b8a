//! Writing the spec.

use super::Imported;
use super::rules::{Rule, Setting};
use crate::diag::Result;
use crate::emit::julia::{ClangJl, Enums};
use askama::Template;
use std::path::{Component, Path, PathBuf};

/// What the older tool's file does not say, as the command line gave it.
#[derive(Debug, Default)]
pub struct Sources {
    /// The folder of the spec, where its relative paths start.
    pub folder: PathBuf,
    pub name: Option<String>,
    pub headers: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub clang_args: Vec<String>,
    pub pkg_config: Vec<String>,
    pub libraries: Vec<String>,
}

#[derive(Template)]
#[template(path = "import.yaml.txt")]
struct Spec<'a> {
    imported: &'a Imported,
    origin: String,
    name: String,
    /// The top-level keys that are lists.
    lists: Vec<(&'static str, Vec<String>)>,
    statuses: Vec<&'a str>,
    rules: &'a [Rule],
    /// The headers were not read, so the rules also name functions that may not exist.
    is_open: bool,
    /// The keys of `targets.julia` that are paths.
    paths: Vec<(&'static str, String)>,
    /// The name for a snapshot's file, and the hand-written file that has the usual name.
    deprecated: Option<(String, String)>,
    /// The keys of `clang_jl` that differ from their defaults, with their values as YAML.
    style: Vec<(&'static str, String)>,
}

fn style(style: &ClangJl) -> Vec<(&'static str, String)> {
    let keys = |style: &ClangJl| {
        let enums = match style.enums {
            Enums::Cenum => "cenum",
            Enums::Native => "native",
            Enums::Integer => "integer",
        };
        let flags = [
            ("opaque_structs", style.opaque_structs),
            ("auto_mutable", style.auto_mutable),
            ("new", style.new),
            ("property_names", style.property_names),
            ("macros", style.macros),
            ("aliases", style.aliases),
            ("static_functions", style.static_functions),
            ("variadic_functions", style.variadic_functions),
            ("pointer_methods", style.pointer_methods),
            ("returns", style.returns),
        ];
        let lists = [
            ("ignore", &style.ignore.written),
            ("only", &style.only.written),
            ("mutable", &style.mutable.written),
            ("immutable", &style.immutable.written),
            ("accessors", &style.accessors.written),
            ("constructors", &style.constructors.written),
            ("function_macros", &style.function_macros.written),
            ("provided", &style.provided),
            ("reserved", &style.reserved),
        ];
        let mut keys = vec![("enums", enums.to_owned())];
        keys.extend(flags.map(|(key, flag)| (key, flag.to_string())));
        keys.extend(lists.map(|(key, items)| (key, list(items, 10))));
        keys
    };
    let usual = keys(&ClangJl::default());
    keys(style).into_iter().filter(|key| !usual.contains(key)).collect()
}

/// `text` as a YAML scalar.
fn scalar(text: impl AsRef<str>) -> String {
    let text = text.as_ref();
    let is_word = text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_./-".contains(it))
        && !["true", "false", "null"].contains(&text.to_lowercase().as_str());
    match is_word {
        true => text.to_owned(),
        false if text.contains(char::is_control) => serde_json::Value::from(text).to_string(),
        false => format!("'{}'", text.replace('\'', "''")),
    }
}

/// A YAML list, whose later lines are indented by `indent`.
fn list(items: &[String], indent: usize) -> String {
    const WIDTH: usize = 100;
    let mut text = String::from("[");
    let mut column = indent;
    for (index, item) in items.iter().map(scalar).enumerate() {
        if index > 0 && column + item.len() > WIDTH {
            text.extend([",\n", &" ".repeat(indent)]);
            column = indent;
        } else if index > 0 {
            text.push_str(", ");
        }
        column += item.len() + 2;
        text.push_str(&item);
    }
    text + "]"
}

/// The link name in a Julia expression such as `libz`, `libz()` or `"libz.so.1"`.
pub fn link_name(expression: &str) -> Option<String> {
    let words = expression.split(|it: char| !it.is_alphanumeric() && !"_-+".contains(it));
    let names: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name = names.iter().rev().find_map(|name| name.strip_prefix("lib").filter(|rest| !rest.is_empty()));
    name.or(names.first().copied()).map(String::from)
}

/// The C name of a status type that Julia has its own name for.
pub fn c_type(julia: &str) -> &str {
    match julia {
        "Cint" | "Int32" => "int",
        "Cuint" | "UInt32" => "unsigned int",
        "Clong" => "long",
        other => other,
    }
}

pub fn write(imported: &Imported, sources: &Sources, rules: &[Rule], is_open: bool) -> Result<String> {
    let from_spec = |path: &Path| match path.is_absolute() {
        true if path.components().all(|part| part != Component::ParentDir) => path.to_string_lossy().into_owned(),
        true => path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned(),
        false => crate::project::paths::relative(path, &sources.folder),
    };
    let if_a_file = |name: &String| if Path::new(name).is_file() { from_spec(Path::new(name)) } else { name.clone() };
    let library = imported.form.library.as_deref().and_then(link_name);
    let stem = imported.file.file_stem().map(|stem| stem.to_string_lossy().into_owned());
    let given_libraries: Vec<String> = sources.libraries.iter().map(if_a_file).collect();
    let others = imported.style.libraries.values().filter_map(|expression| link_name(expression));
    // Settings that give each header its library still need some default.
    let is_a_label =
        !imported.style.libraries.is_empty() && imported.form.library.as_ref().is_some_and(|it| !it.contains("lib"));
    let libraries: indexmap::IndexSet<String> = library.iter().filter(|_| !is_a_label).cloned().chain(others).collect();
    let lists = [
        ("headers", sources.headers.iter().map(if_a_file).collect()),
        ("include_dirs", sources.include_dirs.iter().map(|folder| from_spec(folder)).collect()),
        ("defines", sources.defines.clone()),
        ("clang_args", sources.clang_args.clone()),
        ("pkg_config", sources.pkg_config.clone()),
        ("own_headers", imported.own_headers.clone()),
        ("library", if given_libraries.is_empty() { libraries.into_iter().collect() } else { given_libraries }),
    ];
    let paths = [("folder", &imported.folder), ("prologue", &imported.prologue), ("epilogue", &imported.epilogue)];
    let spec = Spec {
        imported,
        origin: imported.file.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " "),
        name: sources.name.clone().or(library).or(stem).unwrap_or_default(),
        lists: lists.into_iter().filter(|(key, items)| *key == "headers" || !items.is_empty()).collect(),
        statuses: imported.statuses.iter().map(|ty| c_type(ty)).collect(),
        rules,
        is_open,
        deprecated: imported.deprecated.as_ref().map(|path| {
            (path.file_name().unwrap_or_default().to_string_lossy().replace("_deprecated", "_removed"), from_spec(path))
        }),
        style: style(&imported.style),
        paths: paths.into_iter().filter_map(|(key, path)| Some((key, from_spec(path.as_ref()?)))).collect(),
    };
    Ok(spec.render()? + "\n")
}
