//! Which headers are the library's own, and what they are called.

use super::{folder_with, parsed, request};
use bindgen_multi::parse::Request;
use pretty_assertions::assert_eq;

fn own(request: &Request) -> Vec<String> {
    parsed(request).unit.headers.into_iter().filter(|it| it.own).map(|it| it.name).collect()
}

#[test]
fn an_umbrella_owns_its_parts_but_not_the_c_library() {
    let folder = folder_with(&[
        ("kit.h", "#include <stdio.h>\n#include \"kit/a.h\"\n#include <kit/b.h>\n#include \"helpers.h\""),
        ("kit/a.h", "#include <stdlib.h>\n#include \"time.h\"\nint kit_a(void);"),
        ("kit/time.h", "int kit_now(void);"),
        ("kit/b.h", "#include <util.h>\nint kit_b(void);"),
        ("util.h", "int clamp(int);"),
        ("helpers.h", "int help(void);"),
    ]);
    assert_eq!(own(&request(&folder, "kit.h")), ["kit.h", "kit/a.h", "kit/time.h", "kit/b.h", "util.h", "helpers.h"]);
}

#[test]
fn another_library_keeps_its_headers_even_in_the_same_folder() {
    let functions: String = (0..12).map(|at| format!("int rtCall{at}(void);\n")).collect();
    let folder = folder_with(&[
        ("blas.h", "#include \"streams.h\"\n#include <runtime.h>\n#include <dep.h>\nint blasDot(stream s);"),
        ("runtime.h", &format!("#include \"streams.h\"\n{functions}")),
        ("streams.h", "#pragma once\ntypedef struct stream_s *stream;\nstruct unused { int i; };"),
        ("../another_library_elsewhere/dep.h", "int dep_open(void);"),
    ]);
    let include_dirs = vec![folder.join("../another_library_elsewhere")];
    let mut blas = Request { include_dirs, ..request(&folder, "blas.h") };
    let unit = parsed(&blas).unit;
    let headers: Vec<_> = unit.headers.iter().map(|it| (it.name.as_str(), it.own)).collect();
    assert_eq!(headers, [("blas.h", true), ("streams.h", false)]);
    assert_eq!((unit.functions.len(), unit.records.len()), (1, 1));
    assert_eq!(own(&request(&folder, "runtime.h")), ["runtime.h", "streams.h"]);

    blas.own_headers = vec![".*e.*\\.h".into()];
    blas.foreign_headers = vec!["runtime\\.h".into()];
    assert_eq!(own(&blas), ["blas.h", "streams.h", "dep.h"]);
}

#[test]
fn a_header_that_only_includes_stands_for_what_it_includes() {
    let folder = folder_with(&[
        ("mine/wrapper.h", "#include <stdio.h>\n#include <zip.h>"),
        ("theirs/zip.h", "#include \"config.h\"\nint zip(void);"),
        ("theirs/config.h", "#define LEVEL 9"),
    ]);
    let request = Request { include_dirs: vec![folder.join("theirs")], ..request(&folder, "mine/wrapper.h") };
    assert_eq!(own(&request), ["wrapper.h", "zip.h", "config.h"]);
}

#[test]
fn a_header_of_the_c_library_can_be_asked_for() {
    let unit = parsed(&request(&folder_with(&[]), "math.h")).unit;
    assert!(unit.functions.iter().any(|it| it.name == "cos"));
}

#[test]
fn a_path_and_a_name_give_the_same_facts() {
    let folder =
        folder_with(&[("mes en-têtes/lib.h", "#include \"sub/part.h\""), ("mes en-têtes/sub/part.h", "int f();")]);
    let by_path = parsed(&request(&folder, "mes en-têtes/lib.h"));
    let by_name = parsed(&Request { include_dirs: vec![folder.join("mes en-têtes")], ..request(&folder, "lib.h") });
    assert_eq!(by_path.unit, by_name.unit);
    assert_eq!(by_path.unit[by_path.roots[0]].name, "lib.h");

    std::os::unix::fs::symlink("mes en-têtes", folder.join("link")).unwrap();
    assert_eq!(own(&request(&folder, "link/lib.h")), ["lib.h", "sub/part.h"]);
}

#[test]
fn headers_with_one_file_name_stay_apart() {
    let folder = folder_with(&[("a/api.h", "int a(void);"), ("b/api.h", "int b(void);")]);
    let mut both = request(&folder, "a/api.h");
    both.headers.extend(request(&folder, "b/api.h").headers);
    assert_eq!(own(&both), ["api.h", "b/api.h"]);
}

#[test]
fn standard_headers_that_a_header_takes_for_granted_are_included() {
    let folder = folder_with(&[("old.h", "size_t save(FILE *to, uint8_t level);")]);
    let found = parsed(&request(&folder, "old.h"));
    assert_eq!(found.prerequisites, ["stddef.h", "stdio.h", "stdint.h"]);
    assert_eq!(super::prototypes(&found.unit), ["size_t save(FILE *to, uint8_t level)"]);
}
