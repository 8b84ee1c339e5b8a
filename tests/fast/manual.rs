//! The manual and the example output describe today's product.

use crate::common::{Run, fenced_blocks, read, repository, scratch, tool, write};
use bindgen_multi::emit::Options;
use bindgen_multi::spec::{self, Place};
use regex::Regex;
use serde_json::Value;
use std::path::PathBuf;

fn pages() -> Vec<PathBuf> {
    glob::glob(repository("docs/*.md").to_str().unwrap())
        .unwrap()
        .map(Result::unwrap)
        .chain([repository("README.md")])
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
    let examples = fenced_blocks(&read(repository("docs/spec.md")));
    assert!(examples.len() > 5);
    for (_, text) in examples {
        write(&file, if text.starts_with("format:") { text } else { format!("format: 1\n{text}") });
        spec::load::<Options>(&Place::File(file.clone())).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn every_key_of_a_spec_is_documented() {
    let manual: String = pages().iter().map(read).collect();
    let schema = spec::schema::<Options>();
    let definitions = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let keys = definitions.filter_map(|it| it.get("properties").and_then(Value::as_object)).flat_map(|it| it.keys());
    let missing: Vec<&String> =
        keys.filter(|key| !manual.contains(&format!("`{key}`")) && !manual.contains(&format!("{key}: "))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_command_and_flag_is_documented() {
    let manual: String = pages().iter().map(read).collect();
    let help = |command: &[&str]| tool(&repository("")).args(command).arg("--help").succeeds().stdout;
    let overview = help(&[]);
    let listed = overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    let all_help: String = commands.iter().map(|command| help(&[command])).chain([overview.clone()]).collect();
    let flags = Regex::new(r"--[a-z][a-z-]+").unwrap();
    let words = commands
        .iter()
        .map(|command| format!("bindgen-multi {command}"))
        .chain(flags.find_iter(&all_help).map(|it| it.as_str().to_owned()));
    let missing: Vec<String> = words.filter(|word| !manual.contains(word)).collect();
    assert!(missing.is_empty(), "{missing:?}");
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
