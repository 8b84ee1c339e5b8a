//! Declarations that cannot be followed are in the report with the reason, and the library's compiler has its say.

use crate::common::{Outcome, Report, Run, assert_contains, read, scratch, tool, write};
use crate::spec::folder;

fn generate(name: &str, header: &str, rest: &str) -> (Report, Outcome) {
    let folder = folder(&format!("corners-{name}"), &format!("int plain(void);\n{header}"), rest);
    let outcome = tool(&folder).args(["--target", "all", "--report", "r.json"]).succeeds();
    (Report::read(folder.join("r.json")), outcome)
}

#[track_caller]
fn assert_skipped(report: &Report, kind: &str, name: &str, reason: &str) {
    for language in ["r", "julia", "ada"] {
        let binding = &report.find(kind, name)["targets"][language];
        assert_contains(binding["skipped"].as_str().unwrap_or_else(|| panic!("{binding}")), reason);
    }
}

#[test]
fn what_no_symbol_leads_to_is_skipped() {
    let header = r#"
        int choose(long number) __attribute__((overloadable));
        int choose(const char *text);
        inline int halved(int x) { return x / 2; }
        int dated(void);
        extern int era;
        __asm__(".symver dated,dated@LIB_1");
        __asm__(".symver era,era@LIB_1");
        enum vast : __int128 { VAST_ONE = 1 };
    "#;
    let (report, _) = generate("symbols", header, "link: direct");
    assert_skipped(&report, "function", "choose", "overloaded");
    assert_skipped(&report, "function", "halved", "`inline`");
    assert_skipped(&report, "function", "dated", "`dated@LIB_1`");
    assert_skipped(&report, "variable", "era", "`link: runtime`");
    assert_skipped(&report, "enum", "enum vast", "128 bits");
    assert_skipped(&report, "enumerator", "VAST_ONE", "128 bits");
}

#[test]
fn a_record_that_gcc_stores_otherwise_is_opaque() {
    let header = r#"
        struct __attribute__((scalar_storage_order("big-endian"))) wire { int length; };
        struct packet { struct wire head; };
        #pragma scalar_storage_order big-endian
        struct frame { short port; };
        #pragma scalar_storage_order default
        struct __attribute__((scalar_storage_order("little-endian"))) native { int length; };
        enum __attribute__((aligned(8))) mode { QUIET };
        struct setting { char flag; enum mode mode; };
        struct colour { char channels[3]; };
        struct pixel { _Atomic struct colour colour; };
        struct point { short x, y; };
        struct cursor { _Atomic struct point at; };
        int send(struct wire wire);
    "#;
    let (by_gcc, by_clang) =
        (generate("gcc", header, "compiler: gcc").0, generate("clang", header, "compiler: clang").0);
    let why = |report: &Report, tag: &str| {
        report.find("record", &format!("struct {tag}"))["opaque"].as_str().unwrap_or_default().to_owned()
    };
    for (tag, reason) in [
        ("wire", "reverses its bytes"),
        ("packet", "reverses its bytes"),
        ("frame", "reverses its bytes"),
        ("setting", "`aligned`"),
        ("pixel", "`_Atomic`"),
    ] {
        assert_contains(&why(&by_gcc, tag), reason);
        assert_eq!(why(&by_clang, tag), "");
    }
    assert_eq!([why(&by_gcc, "native"), why(&by_gcc, "cursor")], ["", ""]);
    assert_skipped(&by_gcc, "function", "send", "by value");
}

#[test]
fn a_header_takes_its_reader_for_the_librarys_compiler() {
    let header = "#if __GNUC__ >= 12 && !defined __clang__\nint for_gcc(void);\n#else\nint for_clang(void);\n#endif";
    for compiler in ["gcc", "clang"] {
        let (report, _) = generate(&format!("guise-{compiler}"), header, &format!("compiler: {compiler}"));
        let functions = report.declarations().iter().filter(|it| it["kind"] == "function");
        let names: Vec<&str> = functions.map(|it| it["name"].as_str().unwrap()).collect();
        assert_eq!(names, ["plain", &format!("for_{compiler}")]);
    }
    let (report, outcome) = generate("fallback", "#ifndef __clang__\n_Decimal32 price(void);\n#endif", "compiler: gcc");
    assert_contains(&outcome.stderr, "they were read as clang sees them");
    assert!(report.find("function", "plain")["targets"]["r"]["name"].is_string());
}

#[test]
fn a_call_on_which_the_compilers_differ_is_a_warning_until_the_spec_names_one() {
    let header = "struct open { float x; int rest[]; };\nint take(struct open record);";
    assert_contains(&generate("guessed", header, "").1.stderr, "`take` passes `struct open` by value");
    assert!(!generate("stated", header, "compiler: gcc").1.stderr.contains("warning"));
}

#[test]
fn a_check_passes_wherever_the_headers_are_installed() {
    let folder = scratch("corners-installed");
    write(folder.join("bindgen-multi.yaml"), "format: 1\nname: lib\nheaders: lib.h\nlibrary: m\nshim: true\n");
    let run = |place: &str, value: u8, flags: &[&str], status: i32| {
        write(folder.join(place).join("lib.h"), format!("static inline int one{value}(void) {{ return 1; }}\n"));
        tool(&folder).args(["--target", "all", "--out", "out", "-I"]).arg(folder.join(place)).args(flags).exits(status);
    };
    run("laptop", 1, &[], 0);
    run("server", 1, &["--check"], 0);
    run("server", 2, &["--check"], 1);
    run("server", 1, &[], 0);
    for place in ["r/tools", "julia/deps", "ada/shim"] {
        assert!(read(folder.join("out").join(place).join("include-folders.txt")).ends_with("/server\n"), "{place}");
    }
}

#[test]
fn a_check_passes_after_r_has_rewrapped_the_description() {
    let folder = folder("corners-rewrapped", "int plain(void);", "description: One two three");
    tool(&folder).args(["--target", "r", "--out", "out"]).succeeds();
    let path = folder.join("out/r/DESCRIPTION");
    let rewrapped = read(&path).replace("One two", "One\n        two");
    assert_ne!(rewrapped, read(&path));
    write(&path, rewrapped);
    tool(&folder).args(["--target", "r", "--out", "out", "--check"]).succeeds();
}

#[test]
fn a_library_called_lib_gets_no_empty_suggestion() {
    let folder = folder("corners-lib", "int plain(void);", "");
    let stderr = tool(&folder).args(["--target", "r", "--library", "lib"]).succeeds().stderr;
    assert!(!stderr.contains("``"), "{stderr}");
    if cfg!(target_os = "linux") {
        assert_contains(&stderr, "liblib.so was not found");
    }
}

#[test]
fn import_takes_an_ending_in_capitals() {
    let folder = scratch("corners-import");
    write(folder.join("GENERATOR.TOML"), "[general]\nlibrary_name = \"libpump\"\n");
    tool(&folder).args(["import", "GENERATOR.TOML", "--output", "pump.yaml"]).succeeds();
    assert_contains(&read(folder.join("pump.yaml")), "pump");
}

#[test]
fn rules_that_would_give_c_no_room_or_an_impossible_number_are_refused() {
    let header = "void fill(int m, int n, double out[m][n], float scale);";
    for (name, rule, complaint) in [
        ("rows", "{match: {parameter: out}, set: {direction: out, shape: value}}", "size is not fixed"),
        ("huge", "{match: {parameter: scale}, set: {default: 1e300}}", "cannot hold that"),
    ] {
        let folder = folder(&format!("corners-{name}"), header, &format!("rules: [{rule}]"));
        assert_contains(&tool(&folder).args(["--target", "r"]).exits(2).stderr, complaint);
    }
}

#[test]
fn a_callable_pattern_that_matches_no_function_pointer_is_reported() {
    assert_contains(&generate("callable", "", "callable: absent").1.stderr, "matches nothing: `absent`");
}
