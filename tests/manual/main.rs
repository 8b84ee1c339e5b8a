//! The examples of the tutorial and the README.

#[path = "../common/mod.rs"]
pub mod common;

use common::{Run, assert_contains, fenced_blocks, follow, read, repository, scratch, write};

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
