//! `verify` on packages that are right, and on packages that are not.

use crate::common::{Run, assert_contains, build_library, program, read, scratch, tool, write};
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

/// What `verify` says of a header that GCC compiles, when the spec says that `compiler` does.
fn against_gcc(name: &str, header: &str, compiler: &str, status: i32) -> String {
    let folder = scratch(&format!("{name}-{compiler}"));
    write(folder.join("lib.h"), header);
    write(folder.join("bindgen-multi.yaml"), format!("format: 1\nname: lib\nheaders: lib.h\ncompiler: {compiler}\n"));
    tool(&folder).args(["verify", "--headers-only"]).env("CC", "gcc").exits(status).stdout
}

#[test]
fn a_representation_that_only_gcc_has_is_a_difference_unless_it_was_followed() {
    let header = r#"
        #if __GNUC__ > 4
        #define ERA 2
        #else
        #define ERA 1
        #endif
        enum { LAST = 3 };
        #define LAST (LAST + 1)
        struct __attribute__((scalar_storage_order("big-endian"))) wire { char kind; int length; };
        #pragma scalar_storage_order big-endian
        struct frame { short port; };
        #pragma scalar_storage_order default
        enum __attribute__((aligned(8))) mode { QUIET };
        struct setting { char flag; enum mode mode; };
        struct colour { char channels[3]; };
        struct pixel { _Atomic struct colour colour; };
    "#;
    assert_contains(&against_gcc("representation", header, "gcc", 0), "no differences");
    let stdout = against_gcc("representation", header, "clang", 1);
    for expected in [
        "value of ERA is 1, but 2 in C",
        "offset of struct wire.length is 4, but 4 with its bytes reversed in C",
        "offset of struct frame.port is 0, but 0 with its bytes reversed in C",
        "offset of struct setting.mode is 8, but 4 in C",
        "size of struct pixel is 4, but 3 in C",
    ] {
        assert_contains(&stdout, expected);
    }
}

#[test]
fn a_shim_refuses_a_compiler_that_would_call_the_library_wrongly() {
    for (compiler, other) in [("gcc", "clang"), ("clang", "gcc")] {
        let folder = scratch(&format!("shim-of-{compiler}"));
        let header = "typedef struct { float x; int rest[]; } open;
            long double measure(open record);";
        write(folder.join("lib.h"), header);
        let spec = format!("format: 1\nname: lib\nheaders: lib.h\nshim: true\ncompiler: {compiler}\n");
        write(folder.join("bindgen-multi.yaml"), spec);
        tool(&folder).args(["--target", "julia", "--out", "out"]).succeeds();
        let compile = |name| program(name, &folder).args(["-fsyntax-only", "-I.", "out/julia/deps/shim.c"]).outcome();
        assert_eq!(compile(compiler).code, Some(0));
        assert_contains(&compile(other).stderr, &format!("set CC to the library's compiler, {compiler}"));
    }
}
