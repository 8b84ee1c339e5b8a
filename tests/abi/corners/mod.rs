//! One library of C that means something other than it seems, used from each language.

use crate::common::{Run, assert_contains, program, read, repository, scratch, tool, write};
use crate::languages::{Language, Package};
use std::path::{Path, PathBuf};

/// Only optimised code would leave a read out of a loop.
const OPTIMISED: &str = "-O2";

fn generated(language: Language) -> PathBuf {
    let folder = scratch(&format!("corners-{}", language.name()));
    for name in ["corners.h", "corners.c", "corners.map", "corners.yaml"] {
        write(folder.join(name), read(repository("tests/abi/corners").join(name)));
    }
    let flags = "-shared -fPIC -O1 -pthread -Wno-psabi corners.c -Wl,--version-script=corners.map -o libcorners.so";
    program("gcc", &folder).args(flags.split(' ')).succeeds();
    tool(&folder).args(["--target", language.name(), "--spec", "corners.yaml", "--out", "out", "--strict"]).succeeds();
    folder
}

fn built(language: Language, folder: &Path) -> Package<'_> {
    let package = Package { language, folder, name: "Corners", library_folders: &[] };
    package.build().unwrap_or_else(|failure| panic!("{failure}"));
    package
}

#[track_caller]
fn assert_finished(printed: Result<String, String>) {
    let printed = printed.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(printed.ends_with("done\n"), "{printed}");
}

#[test]
fn r() {
    let source = read(repository("tests/r/harness.R")) + include_str!("main.R");
    assert_finished(built(Language::R, &generated(Language::R)).run(&source, &[]));
}

#[test]
fn julia() {
    assert_finished(built(Language::Julia, &generated(Language::Julia)).run_with(
        include_str!("main.jl"),
        &[],
        OPTIMISED,
    ));
}

#[test]
fn ada() {
    let folder = generated(Language::Ada);
    let (package, names) = (built(Language::Ada, &folder), ["Corners.Api.Primes"]);
    let writing = "procedure Main is\nbegin\n   Corners.Api.Primes (0) := 1;\nend Main;\n";
    assert_contains(&package.run(writing, &names).unwrap_err(), "must be a variable");
    assert_finished(package.run_with(include_str!("main.adb"), &names, OPTIMISED));
}
