//! The examples of the tutorial and the README.

#[path = "../common/mod.rs"]
pub mod common;

use common::{Run, assert_contains, fenced_blocks, follow, program, read, repository, scratch, write};

#[test]
fn the_tutorial_works_as_written() {
    let folder = scratch("tutorial");
    let flags = folder.join("Makevars");
    write(&flags, "CFLAGS = -O0\n");
    assert_eq!(follow(&read(repository("docs/tutorial.md")), &folder, &[("R_MAKEVARS_USER", &flags)]), 5);
}

#[test]
fn the_readme_shows_the_real_signatures() {
    let folder = scratch("readme");
    let blocks = fenced_blocks(&read(repository("README.md")));
    let block = |language: &str| &blocks.iter().find(|(info, _)| info == language).unwrap().1;
    let errors = "errors: {status: {functions: compress, success: Z_OK}}";
    write(
        folder.join("bindgen-multi.yaml"),
        format!("format: 1\nheaders: zlib.h\n{errors}\nrules:\n{}", block("yaml")),
    );
    let explained = common::tool(&folder).args(["explain", "compress"]).succeeds().stdout;
    block("text").lines().for_each(|line| assert_contains(&explained, line));
}

/// A comment on a call is its value, or on the last call its error.
#[test]
#[ignore = "it builds zlib's package in each language"]
fn the_readme_shows_real_calls_and_errors() {
    let folder = scratch("readme-calls");
    common::tool(&folder).args(["--spec", "zlib"]).succeeds();
    let blocks = fenced_blocks(&read(repository("README.md")));
    let block = |language: &str| &blocks.iter().find(|(info, _)| info == language).unwrap().1;
    let shown = |line: &str| line.split_once("  # ").map_or(line.to_owned(), |(call, _)| format!("show({call})"));
    let script = |language| block(language).lines().map(shown).collect::<Vec<_>>().join("\n");
    write(folder.join("try.R"), format!("library(zlib)\n{}", script("r")));
    write(folder.join("try.jl"), format!("using Zlib\n{}", script("julia")));
    let clauses = "with Ada.Streams, Zlib.Api; use Ada.Streams, Zlib.Api;";
    write(folder.join("try.adb"), format!("{clauses} procedure Try is\n{}begin null; end Try;", block("ada")));
    write(folder.join("try.gpr"), r#"with "out/zlib/ada/zlib.gpr"; project Try is for Main use ("try.adb"); end Try;"#);

    for (language, mark, command) in [
        ("r", "  # ", "mkdir lib && R CMD INSTALL --library=lib out/zlib/r && R_LIBS=lib Rscript try.R"),
        ("julia", "  # ", "JULIA_DEPOT_PATH=$PWD/depot: julia --project=out/zlib/julia try.jl"),
        ("ada", "  --  ", "gprbuild -q -p try.gpr && ./try"),
    ] {
        let outcome = program("bash", &folder).args(["-c", command]).exits(1);
        let comments: Vec<&str> = block(language).lines().filter_map(|line| Some(line.split_once(mark)?.1)).collect();
        let (error, values) = comments.split_last().unwrap();
        assert_contains(&outcome.stderr, error);
        values.iter().for_each(|value| assert_contains(&outcome.stdout, value));
    }
}
