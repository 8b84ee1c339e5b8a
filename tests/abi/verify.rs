//! `verify` on packages that are right, and on packages that are not.

use crate::common::{Run, assert_contains, build_library, read, scratch, tool, write};
use crate::languages::Language;
use std::path::{Path, PathBuf};
use std::process::Command;

const HEADER: &str = "#define LIMIT 731
#define GREETING \"hello\"
struct pair { short first; short second; unsigned flag : 3; int last; };
struct page { _Alignas(128) char bytes[128]; };
int present(struct pair *pair);
int absent(struct page *page);
";

fn project(name: &str) -> PathBuf {
    let folder = scratch(name);
    write(folder.join("gauge.h"), HEADER);
    write(folder.join("gauge.c"), "int present(void *pair) { return 1; }");
    build_library(&folder.join("gauge.c"), &folder, "gauge", &[]);
    folder
}

fn run(folder: &Path, first: &[&str]) -> Command {
    let mut command = tool(folder);
    command.args(first).args(["--library", "./libgauge.so", "gauge.h"]);
    command
}

/// Replaces text in every file under `folder`, and says how many held it.
fn tamper(folder: &Path, old: &str, new: &str) -> usize {
    let change = |path: PathBuf| match path.is_dir() {
        true => tamper(&path, old, new),
        false => {
            let text = read(&path);
            write(&path, text.replace(old, new));
            usize::from(text.contains(old))
        }
    };
    folder.read_dir().unwrap().map(|entry| change(entry.unwrap().path())).sum()
}

fn a_tampered_package_fails(language: Language) {
    let folder = project(&format!("tampered-{}", language.name()));
    run(&folder, &["--target", language.name()]).succeeds();
    assert!(tamper(&folder.join("out"), "731", "732") > 0);
    // The package is also out of date: the header has moved on.
    write(
        folder.join("gauge.h"),
        HEADER.replace("short first; short second", "short second; short first").replace(": 3", ": 4"),
    );

    let outcome = run(&folder, &["verify"]).exits(1);
    let (headers, package) = outcome.stdout.split_once(&format!("{} (out/gauge/", language.name())).unwrap();
    assert_contains(headers, "no differences");
    for expected in [
        "4 differences",
        "value of LIMIT is 732, but 731 in C",
        "offset of struct pair.first is 0, but 2 in C",
        "bits of struct pair.flag is 3 from bit 32, but 4 from bit 32 in C",
        "symbols: 1 of 2 are there\n  missing absent",
    ] {
        assert_contains(package, expected);
    }
    assert_contains(&outcome.stderr, "Building and measuring");
}

#[test]
fn a_tampered_r_package_fails() {
    a_tampered_package_fails(Language::R);
}

#[test]
fn a_tampered_julia_package_fails() {
    a_tampered_package_fails(Language::Julia);
}

#[test]
fn a_tampered_ada_package_fails() {
    a_tampered_package_fails(Language::Ada);
}

#[test]
fn an_alignment_that_a_language_lacks_is_named_and_is_no_failure() {
    let folder = project("inexpressible");
    let stdout = run(&folder, &["verify", "--target", "julia"]).succeeds().stdout;
    assert_contains(&stdout, "generated afresh");
    assert_contains(&stdout, "1 not compared");
    assert_contains(&stdout, "    alignment of struct page");
    assert!(!folder.join("out").exists());
}

#[test]
fn a_package_that_does_not_build_fails() {
    let folder = project("broken");
    run(&folder, &["--target", "ada"]).succeeds();
    assert!(tamper(&folder.join("out"), "731", "731 +") > 0);
    assert_contains(&run(&folder, &["verify"]).exits(1).stdout, "FAILED, because `gprbuild");
}

#[test]
fn a_missing_tool_is_an_error_with_a_cure() {
    let folder = project("missing_tool");
    assert_contains(&run(&folder, &["verify"]).env("CC", "no-such-cc").exits(2).stderr, "name another in CC");
}
