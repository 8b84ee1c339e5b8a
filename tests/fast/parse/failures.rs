//! Bad headers, and headers past the limits.

use super::{folder_with, record, request, request_for, try_parse, unit};
use crate::common::assert_contains;
use bindgen_multi::c::Type;
use bindgen_multi::parse::Request;

#[track_caller]
fn assert_refused(request: &Request, parts: &[&str]) {
    let error = try_parse(request).expect_err("it was accepted").to_string();
    parts.iter().for_each(|part| assert_contains(&error, part));
}

#[test]
fn errors_have_a_place_and_a_cure() {
    assert_refused(&request_for("int a;\nmystery f(void);"), &["unknown type name 'mystery'", "test.h:2:1", "-D"]);
    assert_refused(&request_for(b"/* \xe9 */\n#error caf\xe9"), &["caf", "test.h:2"]);
    assert_refused(&request_for("struct open {\n int i;"), &["at the end of test.h", "unclosed"]);
    assert_refused(&request_for("int f(void)"), &["test.h"]);
    assert_refused(&request_for("}\nint f(void);"), &["test.h:1:1"]);
    assert_refused(&request_for("#include \"test.h\""), &["nested too deeply"]);
    assert_refused(&request_for("#include <vector>\nstd::vector<int> f();"), &["C++ header"]);
}

#[test]
fn a_missing_header_says_where_to_look() {
    let folder = folder_with(&[("include/kit/kit.h", "\n#include <kit/types.h>"), ("include/kit/types.h", "")]);
    assert_refused(&request(&folder, "absent.h"), &["cannot find the header `absent.h`", "/usr/include", "-I"]);
    let cure = format!("-I {}`", folder.join("include").display());
    assert_refused(&request(&folder, "include/kit/kit.h"), &["kit.h:2:10", &cure]);
    assert_refused(&request(&folder, "include"), &["cannot find the header"]);
    assert_refused(&request(&folder, "a>b"), &["cannot include"]);
}

#[test]
fn bad_options_are_refused() {
    let header = request_for("#include <stdio.h>");
    assert_refused(&Request { triple: Some("nonsense".into()), ..header.clone() }, &["--triple"]);
    assert_refused(&Request { clang_args: vec!["--nonsense".into()], ..header.clone() }, &["--nonsense"]);
    assert_refused(&Request { defines: vec!["1=".into()], ..header.clone() }, &["macro name", "-D"]);
    assert_refused(&Request { triple: Some("sparc64-linux-gnu".into()), ..header }, &["/usr/sparc64-linux-gnu"]);
}

#[test]
fn a_crash_of_libclang_becomes_an_error() {
    let header = request_for(format!("int a[{}1];", "!".repeat(1_000_000)));
    assert_refused(&header, &["libclang could not finish reading test.h"]);
}

#[test]
fn records_nested_too_deep_are_opaque() {
    let nested = |members: &str| {
        let levels = (1..=40).map(|at| format!("struct s{at} {{ struct s{} {members}; }};\n", at - 1));
        unit(format!("struct s0 {{ char c; }};\n{}", String::from_iter(levels)))
    };
    let chain = nested("a");
    assert!(record(&chain, "struct s31").layout.is_some());
    assert_contains(record(&chain, "struct s40").withheld.as_ref().unwrap(), "deeper than the limit");

    let doubling = nested("a, b");
    assert_eq!(record(&doubling, "struct s12").layout.unwrap().size, 4096);
    assert_contains(record(&doubling, "struct s30").withheld.as_ref().unwrap(), "too many fields");
}

#[test]
fn types_with_too_many_parts_are_marked() {
    let chain = (1..=3000).map(|at| format!("typedef t{} t{at};\n", at - 1));
    let doubling = (1..=16).map(|at| format!("typedef void (*f{at})(f{0}, f{0});\n", at - 1));
    let unit = unit(format!("typedef int t0, f0;\n{}", String::from_iter(chain.chain(doubling))));
    let is_marked = |name: &str| {
        let typedef = unit.typedefs.iter().find(|it| it.name == name).unwrap();
        matches!(unit.resolved(&typedef.ty), Type::Unsupported { .. })
    };
    assert!(!is_marked("t50") && is_marked("t3000"));
    assert!(!is_marked("f4") && (5..=16).any(|at| is_marked(&format!("f{at}"))));
}

#[test]
fn a_c23_header_gets_the_option_that_reads_it() {
    let mut request = request_for("[[deprecated]] int old(void);\nstatic const int BIG = 1'000;");
    assert_contains(&try_parse(&request).unwrap_err().to_string(), "pass `-- -std=gnu2x`");
    request.clang_args.push("-std=gnu2x".to_owned());
    assert_eq!(try_parse(&request).unwrap().unit.constants.len(), 1);
}
