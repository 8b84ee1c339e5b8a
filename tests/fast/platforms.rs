//! What a package for several platforms does to the report, the snapshot, `diff` and the messages.

use crate::common::{Report, Run, assert_contains, read, scratch, tool, tree, write};
use serde_json::json;
use std::path::{Path, PathBuf};

/// None of these needs a C library to be installed for it.
const PLATFORMS: &str = "platforms: [x86_64-linux-gnu, aarch64-apple-darwin, x86_64-w64-mingw32]\n";

const HEADER: &str = "
typedef struct { long width; } sill;
#define WIDTH sizeof(long)
int sill_open(sill *it);
#ifdef _WIN32
int sill_lock(int tightly);
#endif
";

fn project(name: &str, header: &str, more: &str) -> PathBuf {
    let folder = scratch(&format!("platforms-{name}"));
    write(folder.join("sill.h"), header);
    spec(&folder, more);
    folder
}

fn spec(folder: &Path, more: &str) {
    write(folder.join("bindgen-multi.yaml"), format!("format: 1\nheaders: sill.h\nlibrary: sill\n{more}"));
}

fn generate(folder: &Path, report: &str) -> Report {
    tool(folder).args(["--target", "all", "--strict", "--report", report]).succeeds();
    Report::read(folder.join(report))
}

#[test]
fn the_report_has_an_entry_for_each_form_of_a_declaration() {
    let report = generate(&project("report", HEADER, PLATFORMS), "r.json");
    assert_eq!(report.0["platforms"], json!(["x86_64-linux", "aarch64-macos", "x86_64-windows"]));
    let forms = |name: &str| {
        let entries = report.declarations().iter().filter(|entry| entry["name"] == name);
        entries.map(|entry| json!([entry["value"], entry["platforms"]])).collect::<Vec<_>>()
    };
    assert_eq!(forms("WIDTH"), [json!(["8", ["x86_64-linux", "aarch64-macos"]]), json!(["4", ["x86_64-windows"]])]);
    assert_eq!(forms("sill_open"), [json!([null, null])]);
    assert_eq!(forms("sill_lock"), [json!([null, ["x86_64-windows"]])]);
}

#[test]
fn triples_on_the_command_line_give_what_the_spec_does_and_nothing_is_written_twice() {
    let (listed, given) = (project("listed", HEADER, PLATFORMS), project("given", HEADER, ""));
    generate(&listed, "r.json");
    tool(&given)
        .args(["--target", "all", "--triple", "x86_64-linux-gnu, aarch64-apple-darwin,x86_64-w64-mingw32"])
        .succeeds();
    let files = tree(&listed.join("out"));
    assert_eq!(files, tree(&given.join("out")));
    tool(&listed).args(["--target", "all", "--check"]).succeeds();
    assert_eq!(files["sill/r/R/sill.R"].matches("sill_open <- ").count(), 1);
    assert_eq!(files["sill/julia/src/raw/functions/sill.jl"].matches("function sill_open(").count(), 1);
    assert!(
        files.contains_key("sill/ada/src/unix/sill-loader-native.adb")
            && files.contains_key("sill/ada/src/sill-loader.adb")
    );
}

#[test]
fn diff_says_on_which_platforms_something_changed() {
    let folder = project("diff", HEADER, PLATFORMS);
    generate(&folder, "old.json");
    write(folder.join("sill.h"), HEADER.replace("int tightly", "double tightly") + "int sill_paint(void);\n");
    spec(&folder, &PLATFORMS.replace("aarch64-apple-darwin, ", ""));
    generate(&folder, "new.json");
    let printed = tool(&folder).args(["diff", "old.json", "new.json", "--format", "json"]).outcome().stdout;
    let changes: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let brief = |change: &serde_json::Value| json!([change["change"], change["name"], change["platforms"]]);
    assert_eq!(
        changes["changes"].as_array().unwrap().iter().map(brief).collect::<Vec<_>>(),
        [
            json!(["removed", "those for aarch64-macos", null]),
            json!(["signature", "sill_lock", ["x86_64-windows"]]),
            json!(["added", "sill_paint", null]),
        ]
    );
}

#[test]
fn a_snapshot_of_one_platform_grows_to_hold_each_and_loses_none() {
    let keeping = "snapshot: api.json\n";
    let folder =
        project("snapshot", &format!("{HEADER}int sill_old(void);"), &format!("{keeping}platforms: x86_64-linux-gnu"));
    generate(&folder, "r.json");
    let snapshot = || serde_json::from_str::<serde_json::Value>(&read(folder.join("api.json"))).unwrap();
    assert_eq!(snapshot()["format"], 1);

    write(folder.join("sill.h"), HEADER);
    spec(&folder, &[keeping, PLATFORMS].concat());
    assert_eq!(generate(&folder, "r.json").find("function", "sill_old")["platforms"], json!(["x86_64-linux"]));
    let whole = snapshot();
    assert_eq!(whole["platforms"][2]["platform"], "x86_64-windows");

    tool(&folder).args(["--target", "all", "--triple", "x86_64-linux-gnu"]).succeeds();
    assert_eq!(snapshot()["platforms"][2], whole["platforms"][2]);
    write(folder.join("sill.h"), HEADER.replace("int sill_lock(int tightly);", ""));
    let report = generate(&folder, "r.json");
    let kept = report.find("function", "sill_lock");
    assert_eq!(json!([kept["retired"], kept["platforms"]]), json!([true, ["x86_64-windows"]]));
}

#[test]
fn a_rule_is_idle_only_if_it_is_so_on_every_platform() {
    let rule = |name| format!("{PLATFORMS}rules: [{{match: {{name: {name}}}, set: {{name: other}}}}]");
    let folder =
        project("idle", &format!("{HEADER}#ifdef __APPLE__\n#define SILL_APPLE 1\n#endif\n"), &rule("SILL_APPLE"));
    generate(&folder, "r.json");
    spec(&folder, &rule("SILL_NOWHERE"));
    assert_contains(&tool(&folder).args(["--target", "r"]).succeeds().stderr, "SILL_NOWHERE");
}

#[test]
fn a_platform_has_a_spec_of_its_own_for_the_constants_that_only_it_has() {
    let header = "#ifdef _WIN32\n#define SILL_MOST 10\nint sill_name(char *name);\n#endif\nint sill_open(void);\n";
    let rules = "rules: [{match: {parameter: name}, set: {at_least: SILL_MOST}}]\n";
    let folder = project("own-spec", header, &[PLATFORMS, rules].concat());
    assert_contains(&tool(&folder).args(["--target", "r"]).exits(2).stderr, "that one's entry of `platforms`");
    write(folder.join("windows.yaml"), ["format: 1\n", rules].concat());
    spec(&folder, "platforms: [x86_64-linux-gnu, {name: x86_64-w64-mingw32, specs: windows.yaml}]");
    assert_eq!(generate(&folder, "r.json").find("function", "sill_name")["unchecked"], json!([]));
}

#[test]
fn a_header_that_only_one_platform_reads_is_kept_in_the_snapshot() {
    let platforms =
        "platforms: [x86_64-linux-gnu, {name: x86_64-w64-mingw32, headers: [sill.h, pane.h]}]\nsnapshot: api.json";
    let folder = project("own-header", "#define SILL_SMILE L\"\\U0001F600\"\nint sill_open(void);\n", platforms);
    write(
        folder.join("pane.h"),
        "typedef struct { long width; } pane;\nint pane_open(pane it);\nextern int pane_count;\n",
    );
    let report = generate(&folder, "r.json");
    assert_eq!(report.find("function", "pane_open")["platforms"], json!(["x86_64-windows"]));
    assert!(report.find("constant", "SILL_SMILE")["platforms"].is_null());
    tool(&folder).args(["--target", "all", "--check"]).succeeds();
    assert!(!read(folder.join("out/sill/r/man/pane_count.Rd")).contains("\\usage"));
}

#[test]
fn regions_and_patches_follow_a_file_that_comes_to_differ_between_platforms() {
    let header = "/** Opens. */ int sill_open(void);\n";
    let folder = project("moved", header, &format!("{PLATFORMS}patches: patches\ntargets: {{ada: {{folder: ada}}}}"));
    let run = |arguments: &[&str]| tool(&folder).args(arguments).args(["--target", "ada"]).outcome();
    run(&[]);
    let whole = folder.join("ada/src/sill-api.ads");
    let edited = read(&whole).replace("Opens.", "Patched.");
    write(&whole, edited.replace("begin declarations\n", "begin declarations\n   Mine : constant := 1;\n"));
    assert_eq!(run(&["patch"]).code, Some(0));

    write(folder.join("sill.h"), format!("{header}#ifdef _WIN32\n#define SILL_PANES 4\n#endif\n"));
    assert_eq!([run(&[]).code, run(&["--check"]).code], [Some(0); 2]);
    let before = tree(&folder.join("ada"));
    let versions: Vec<_> = before.iter().filter(|(path, _)| path.ends_with("/sill-api.ads")).collect();
    assert_eq!(versions.len(), 2);
    assert!(versions.iter().all(|(_, text)| text.contains("Patched.") && text.contains("Mine : constant")));

    // Their regions may differ by now, so no run joins them.
    write(folder.join("sill.h"), header);
    assert_contains(&run(&["--force"]).stderr, "a file of that name is now at src/sill-api.ads");
    assert_eq!(tree(&folder.join("ada")), before);
}

#[test]
fn bad_platforms_are_refused() {
    let folder = project("bad", "#ifdef _WIN32\n#error not here\n#endif\nint sill_open(void);\n", "");
    for (triples, message) in [
        ("x86_64-linux-gnu,", "lacks a platform"),
        ("x86_64-linux-gnu,x86_64-linux-musl", "are both x86_64-linux"),
        ("x86_64-linux-gnu,x86_64-w64-mingw32", "the platform is x86_64-w64-mingw32"),
    ] {
        assert_contains(&tool(&folder).args(["--target", "r", "--triple", triples]).exits(2).stderr, message);
    }
    assert!(!folder.join("out").exists());
}

#[test]
fn headers_serve_other_platforms_only_when_nothing_in_them_can_differ() {
    for (header, count) in [
        (
            "#include <stdint.h>\n#include <stddef.h>\ntypedef struct { uint64_t a; size_t n; } s;\n#define MOST UINT32_MAX",
            6,
        ),
        ("#ifndef _S_H\n#define _S_H\n#ifdef __cplusplus\n#endif\nlong long f(void);\n#endif", 6),
        ("long f(void);", 4),
        ("#define ONE 1L", 4),
        ("#ifdef _WIN32\n#define A 1\n#endif", 4),
        ("#if defined(A) || \\\n defined(__aarch64__)\n#define B 1\n#endif", 1),
        ("#ifdef linux\n#define A 1\n#endif", 1),
        ("#include <stdio.h>\n#define A BUFSIZ", 1),
        ("#include <stdio.h>\nint f(FILE *file);", 1),
        ("#include <sys/types.h>\nint f(void);", 1),
        ("#define A ((char)200)", 1),
        ("#define A '\\xff'", 1),
        ("long double f(void);", 1),
        ("struct s { int a : 3; };", 1),
    ] {
        let folder = project("portable", &format!("{header}\n"), "");
        let dump = tool(&folder).args(["dump", "--stage", "c"]).succeeds().stdout;
        assert_eq!(serde_json::from_str::<bindgen_multi::c::Unit>(&dump).unwrap().machines.len(), count, "{header}");
    }
}
