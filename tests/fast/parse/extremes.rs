//! The whole program on headers at and past the limits, and in a broken environment.

use super::folder_with;
use crate::common::{Report, Run, assert_contains, program, tool};
use std::os::unix::ffi::OsStrExt;

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|at| line(at, at - 1) + "\n").collect()
}

#[test]
fn every_target_survives_what_is_past_the_limits() {
    let header = [
        "struct s0 { int i; }; typedef int t0, f0;\n".to_owned(),
        lines(40, |at, below| format!("struct s{at} {{ struct s{below} a, b; }};")),
        lines(300, |at, below| format!("typedef t{below} *t{at};")),
        lines(60, |at, below| format!("typedef void (*f{at})(f{below}, f{below});")),
        lines(1000, |at, below| format!("struct link{below} {{ struct link{at} *next; }};")),
        format!("struct onion {{ {} int core; {} }};\n", "struct {".repeat(200), "};".repeat(200)),
        format!("int {0}stars(int {0}p);\n", "*".repeat(2000)),
        "struct s40 by_value(struct s40 s); t299 typedefs(t90 t, f59 f); int ordinary(void);".to_owned(),
    ];
    let folder = folder_with(&[("deep.h", &header.concat())]);
    let outcome = tool(&folder).args(["--target", "all", "--report", "report.json", "deep.h"]).succeeds();
    assert_contains(&outcome.stderr, "is bound without its fields");

    let report = Report::read(folder.join("report.json"));
    assert_contains(report.find("record", "struct s40")["opaque"].as_str().unwrap(), "limit of 32");
    for target in ["r", "julia", "ada"] {
        assert!(report.find("function", "by_value")["targets"][target]["skipped"].is_string(), "{target}");
        assert!(report.find("function", "ordinary")["targets"][target]["name"].is_string(), "{target}");
    }
}

#[test]
fn a_flood_under_a_cap_on_memory_is_refused() {
    let doubling = lines(50, |at, below| format!("#define D{at} (D{below} + D{below})"));
    let folder = folder_with(&[
        ("flood.h", &format!("#define D0 1\n{doubling}enum {{ HUGE = D50 }};")),
        ("fine.h", "int f(void);"),
    ]);
    let capped = |header: &str| {
        let mut shell = program("sh", &folder);
        shell.args(["-c", "ulimit -v 500000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_bindgen-multi"), header]);
        shell
    };
    assert_contains(&capped("flood.h").exits(2).stderr, "could not finish reading flood.h");
    assert!(!folder.join("out").exists());
    capped("fine.h").succeeds();
}

#[test]
fn a_missing_or_broken_libclang_has_a_cure() {
    let folder = folder_with(&[
        ("fine.h", "int f(void);"),
        ("bare/libclang.so", ""),
        ("broken/libclang.so", "text"),
        ("broken/clang/19/include/stddef.h", ""),
    ]);
    for (place, expected) in
        [("nowhere", "cannot find libclang"), ("bare", "stddef.h"), ("broken", "cannot load libclang")]
    {
        let stderr = tool(&folder).env("LIBCLANG_PATH", folder.join(place)).arg("fine.h").exits(2).stderr;
        assert_contains(&stderr, expected);
        assert_contains(&stderr, "apt install libclang-dev");
    }
    assert!(!folder.join("out").exists());
}

#[test]
fn a_path_that_is_not_text_is_refused() {
    let folder = folder_with(&[("fine.h", "int f(void);")]);
    let latin = std::ffi::OsStr::from_bytes(b"caf\xe9");
    assert_contains(&tool(&folder).arg("-I").arg(latin).arg("fine.h").exits(2).stderr, "symbolic link");
}

#[test]
fn a_header_with_nothing_to_bind_says_so() {
    let outcome = tool(&folder_with(&[("empty.h", "")])).arg("empty.h").succeeds();
    assert_contains(&(outcome.stdout + &outcome.stderr), "nothing to bind");
}
