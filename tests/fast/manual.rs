//! The manual and the example output describe today's product.

use crate::common::{Run, fenced_blocks, read, repository, scratch, tool, write};
use bindgen_multi::emit::{Feature, Language, Options, Support};
use bindgen_multi::spec::{self, Place};
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::PathBuf;

fn pages() -> Vec<PathBuf> {
    glob::glob(repository("docs/*.md").to_str().unwrap())
        .unwrap()
        .map(Result::unwrap)
        .chain(["README.md", "CHANGELOG.md"].map(repository))
        .collect()
}

#[test]
fn the_example_packages_are_current() {
    let outcome = tool(&repository("")).args(["--target", "all", "--check", "--strict"]).outcome();
    assert_eq!(outcome.code, Some(0), "run `cargo run -- --target all`\n{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn every_example_in_the_spec_reference_is_a_spec() {
    let file = scratch("reference").join("example.yaml");
    let mut examples = fenced_blocks(&read(repository("docs/spec.md")));
    examples.retain(|(language, _)| language == "yaml");
    assert!(examples.len() > 5);
    for (_, text) in examples {
        write(&file, if text.starts_with("format:") { text } else { format!("format: 1\n{text}") });
        spec::load::<Options>(&Place::File(file.clone())).unwrap_or_else(|error| panic!("{error}"));
    }
}

/// For each part of the schema, what heads the first column of the tables that list its keys.
const HEADINGS: &[(&str, &str)] = &[
    ("Spec", "Top-level key"),
    ("Platform", "Key of a platform"),
    ("Library", "Key of a library"),
    ("Naming", "Key of a block"),
    ("Rule", "Key of a rule"),
    ("Matcher", "Key of `match`"),
    ("Settings", "Key of `set`"),
    ("Errors", "Key of an error"),
    ("Handle", "Key of a handle"),
    ("Context", "Key of a context"),
    ("Conversion", "Key of a conversion"),
    ("Capture", "Key of `capture`"),
    ("Enum", "Key of an enum"),
    ("Distinct", "Key of a distinct type"),
    ("Variadic", "Key of a variadic form"),
    ("Form", "Key of a typed form"),
    ("Targets", "Key of `targets`"),
    ("ROptions", "Key of `r`"),
    ("JuliaOptions", "Key of `julia`"),
    ("JuliaPointers", "Key of `pointers`"),
    ("JuliaDropIn", "Key of `drop_in`"),
    ("JuliaClangJl", "Key of `clang_jl`"),
    ("RAliases", "Key of `aliases`"),
    ("AdaOptions", "Key of `ada`"),
    ("AdaPackageOptions", "Key of a package"),
    ("AdaText", "Key of a text"),
];

/// The first cell of each row of the tables whose first column has this heading.
fn first_cells<'a>(manual: &'a str, heading: &str) -> Vec<&'a str> {
    let tables = manual.split("\n\n").filter(|table| table.starts_with(&format!("| {heading} |")));
    tables.flat_map(|table| table.lines().skip(2)).filter_map(|row| row.split(" | ").next()).collect()
}

/// The keys that have no row, and the rows that have no key.
fn wrongly_listed_keys(manual: &str) -> Vec<String> {
    let schema = spec::schema::<Options>();
    let definitions = schema["definitions"].as_object().unwrap().iter().map(|(name, part)| (name.as_str(), part));
    let mut wrong = Vec::new();
    for (name, part) in definitions.chain([("Spec", &schema)]) {
        let Some(properties) = part.get("properties").and_then(Value::as_object) else { continue };
        let (_, heading) =
            HEADINGS.iter().find(|(part, _)| *part == name).unwrap_or_else(|| panic!("no table for {name}"));
        let keys: BTreeSet<&str> = properties.keys().map(String::as_str).collect();
        let listed = first_cells(manual, heading).into_iter().flat_map(|cell| cell.split('`').skip(1).step_by(2));
        wrong.extend(keys.symmetric_difference(&listed.collect()).map(|key| format!("{name}.{key}")));
    }
    wrong
}

#[test]
fn every_key_of_a_spec_has_a_row_in_its_table() {
    let manual = pages().iter().map(read).collect::<Vec<_>>().join("\n");
    assert_eq!(wrongly_listed_keys(&manual), [""; 0]);
    assert_eq!(wrongly_listed_keys(&manual.replace("| `name` | The package's", "| | The package's")), ["Spec.name"]);
}

/// The commands and flags that have no row on the page. A flag that is not common to the commands that read headers must
/// be in its own command's row.
fn unlisted_commands_and_flags(page: &str) -> Vec<String> {
    let help = |command: &[&str]| tool(&repository("")).args(command).arg("--help").succeeds().stdout;
    let found = |pattern: &str, text: &str| -> BTreeSet<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
    };
    let (offered, mentioned) = (r"(?m)^ {2,6}(?:-\w, )?(--[\w-]+|-\w\b)", r"[` ](--[\w-]+|-\w\b)");
    let [common, generating] =
        ["Common flag", "Flag"].map(|heading| found(mentioned, &first_cells(page, heading).join("\n")));
    let overview = help(&[]);
    let mut unlisted: Vec<String> = found(offered, &overview).difference(&(&common | &generating)).cloned().collect();
    let commands = overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in commands.filter_map(|line| line.split_whitespace().next()) {
        let start = Regex::new(&format!(r"^\| `bindgen-multi {command}[ `]")).unwrap();
        let Some(row) = page.lines().find(|line| start.is_match(line)) else {
            unlisted.push(command.to_owned());
            continue;
        };
        let flags = &found(offered, &help(&[command])) - &(&common | &found(mentioned, row));
        unlisted.extend(flags.iter().map(|flag| format!("{command} {flag}")));
    }
    unlisted
}

#[test]
fn every_command_and_flag_has_a_row_in_its_table() {
    let page = read(repository("docs/command-line.md"));
    assert_eq!(unlisted_commands_and_flags(&page), [""; 0]);
    let damaged = page.replace("| `--out DIR` |", "| `--output DIR` |").replace("`--stage", "`--phase");
    assert_eq!(unlisted_commands_and_flags(&damaged), ["--out", "dump --stage"]);
}

/// Set `BLESS=1` to rewrite the table.
#[test]
fn the_table_of_what_each_language_supports_is_what_the_targets_declare() {
    let mut table = "| The spec says | R | Julia | Ada |\n|---|---|---|---|".to_owned();
    for feature in Feature::ALL {
        let cells = Language::ALL.iter().map(|language| match language.support(*feature, &Options::default()) {
            Support::Yes(how) => how.to_owned(),
            Support::Moot(why) => format!("*Not needed:* {why}"),
            Support::No(instead) => format!("**No:** {instead}"),
        });
        table += &format!("\n| {} | {} |", feature.keys(), cells.collect::<Vec<_>>().join(" | "));
    }
    let path = repository("docs/spec.md");
    let page = read(&path);
    let written = page.trim_end().split("\n\n").find(|block| block.starts_with("| The spec says |")).unwrap();
    if std::env::var_os("BLESS").is_some() {
        write(&path, page.replace(written, &table));
    }
    pretty_assertions::assert_eq!(written, table, "run this test with BLESS=1 to rewrite the table");
}

#[test]
fn links_lead_somewhere() {
    let links = Regex::new(r"\]\(([\w./-]+)(#[\w-]*)?\)").unwrap();
    for page in pages() {
        for link in links.captures_iter(&read(&page)) {
            assert!(page.with_file_name(&link[1]).exists(), "{} links to {}", page.display(), &link[1]);
        }
    }
}
