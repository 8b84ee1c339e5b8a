//! The manual and the example output describe today's product.

mod guides;
mod reference;

use crate::common::{Run, read, repository, tool, write};
use bindgen_multi::emit::{Feature, Language, Options, Support};
use bindgen_multi::spec;
use regex::Regex;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    glob::glob(repository("docs/**/*.md").to_str().unwrap())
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

/// Fails unless the part of a page that is `written` is as `expected`. With `BLESS=1` it rewrites that part instead.
fn assert_current(page: &Path, written: &str, expected: &str) {
    if std::env::var_os("BLESS").is_some() {
        return write(page, read(page).replace(written, expected));
    }
    pretty_assertions::assert_eq!(written, expected, "run this test with BLESS=1 to rewrite {}", page.display());
}

/// The parts of the schema that a page explains in a table of its own, and what heads that table's first column.
const HEADINGS: &[(&str, &str)] = &[
    ("Platform", "Key of a platform"),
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
    for (name, part) in definitions {
        let Some(properties) = part.get("properties").and_then(Value::as_object) else { continue };
        let Some((_, heading)) = HEADINGS.iter().find(|(part, _)| *part == name) else { continue };
        let keys: BTreeSet<&str> = properties.keys().map(String::as_str).collect();
        let listed = first_cells(manual, heading).into_iter().flat_map(|cell| cell.split('`').skip(1).step_by(2));
        wrong.extend(keys.symmetric_difference(&listed.collect()).map(|key| format!("{name}.{key}")));
    }
    wrong
}

#[test]
fn every_option_of_a_language_has_a_row_on_its_page() {
    let manual = pages().iter().map(read).collect::<Vec<_>>().join("\n");
    assert_eq!(wrongly_listed_keys(&manual), [""; 0]);
    assert_eq!(wrongly_listed_keys(&manual.replace("| `jll` |", "| |")), ["JuliaOptions.jll"]);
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
    assert_current(&path, written, &table);
}

#[test]
fn every_shipped_spec_is_listed() {
    let printed = tool(&repository("")).arg("specs").succeeds().stdout;
    let shipped: BTreeSet<&str> = printed.lines().filter_map(|line| line.split(' ').next()).collect();
    let page = read(repository("docs/shipped.md"));
    let listed = first_cells(&page, "Spec").into_iter().filter_map(|cell| cell.split('`').nth(1));
    assert!(shipped.contains("zlib"));
    assert_eq!(listed.collect::<BTreeSet<_>>(), shipped);
}

/// What follows `#` in a link to this heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|it| it.is_alphanumeric() || "-_ ".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn has_anchor(page: &str, wanted: &str) -> bool {
    let prose = page.split("\n```").step_by(2).flat_map(str::lines);
    let mut headings = prose.filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#'));
    headings.any(|heading| anchor(heading) == wanted) || page.contains(&format!("<a id=\"{wanted}\">"))
}

#[test]
fn links_lead_somewhere() {
    let links = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let mut broken = Vec::new();
    for page in pages() {
        for link in links.captures_iter(&read(&page)).filter(|link| &link[0] != "]()") {
            let path = if link[1].is_empty() { page.clone() } else { page.with_file_name(&link[1]) };
            if !path.exists() || link.get(2).is_some_and(|wanted| !has_anchor(&read(&path), wanted.as_str())) {
                broken.push(format!("{} {}", page.display(), &link[0]));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
