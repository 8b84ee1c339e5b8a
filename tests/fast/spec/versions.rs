//! Which versions of a library fit the headers.

use super::{folder, load, resolved};
use crate::common::{Run, assert_contains, read, scratch, tool, write};
use bindgen_multi::Language;
use bindgen_multi::api::{VersionCall, VersionForm};
use bindgen_multi::emit::Options;
use bindgen_multi::spec::{self, Place};

const HEADER: &str = "#define LIB_VERSION 12090\nenum { MINOR, MAJOR }; int property(int which, int *value);
const char *text(void); double real(void); static inline int inlined(void) { return 1; }";

#[test]
fn a_version_may_come_from_another_librarys_header() {
    let rest = "foreign_headers: base.h
library: {name: x, abi: ['{BASE_MAJOR}', '0.{LIB_VERSION % 1000 / 10}'], major: 5, major_from: property(MAJOR) / 10}";
    let folder = folder("abi-foreign", &format!("#include \"base.h\"\n{HEADER}"), rest);
    write(folder.join("base.h"), "#define BASE_MAJOR (3 + 4)\n");
    let api = load(&folder.join("bindgen-multi.yaml")).unwrap().api;
    assert!(api.constants.iter().all(|constant| constant.name.c != "BASE_MAJOR"));
    let (symbol, majors) = ("property".to_owned(), vec!["5".to_owned()]);
    let call = VersionCall { symbol, form: VersionForm::Property, argument: 1, divisor: 10, majors, is_guess: false };
    assert_eq!(api.libraries[0].abi.numbers, ["7", "0.9"]);
    assert_eq!(api.libraries[0].abi.call, Some(call));
}

#[test]
fn any_lifts_the_whole_check() {
    let abi =
        &resolved("abi-any", HEADER, "library: {name: x, abi: any, major: 1, major_from: text()}").libraries[0].abi;
    assert!(abi.numbers.is_empty() && abi.call.is_none());
}

#[test]
fn a_flag_that_names_the_library_keeps_the_check_and_a_run_says_what_is_installed() {
    let folder = folder("abi-flag", HEADER, "library: {name: x, abi: '{LIB_VERSION / 1000}'}");
    write(folder.join("libother.so.13.1"), "");
    let said = tool(&folder).args(["--target", "r", "--library", "./libother.so.13.1"]).succeeds().stderr;
    assert_contains(&said, "needs version 12 of the library other, but this machine has 13.1");
}

#[test]
fn where_no_spec_says_what_fits_the_headers_do() {
    for (header, expected) in [
        (
            "#define KVRT_VERSION 12090\nint kvRuntimeGetVersion(int *version);",
            Some(("kvRuntimeGetVersion", 1000, "12")),
        ),
        ("#define LIBKV_VERSION_MAJOR 7\nconst char *kv_version(void);", Some(("kv_version", 1, "7"))),
        ("#define KV_MAJOR 1\n#define KV_VERSION 10504\nint kv_version(void);", Some(("kv_version", 10_000, "1"))),
        // Nothing says whether this is 1.2 or 10.2.
        ("#define KV_VERSION 10200\nvoid kv_major_version(int *major);", None),
        ("#define BASE_VERSION 12090\nint kv_version(void);", None),
    ] {
        let abi = resolved("abi-unstated", header, "library: x").libraries[0].abi.clone();
        let found = abi.call.as_ref().map(|call| (&*call.symbol, call.divisor, &*call.majors[0]));
        assert_eq!(found, expected, "{header}");
        assert!(abi.numbers.is_empty() && abi.call.iter().all(|call| call.is_guess));
    }
}

#[test]
fn init_goes_by_the_headers_when_another_release_is_found_first() {
    let folder = scratch("abi-init-other");
    write(folder.join("old/include/kv.h"), "#define KV_VERSION 12090\nint kvGetVersion(int *version);");
    write(folder.join("new/libkv.so.13"), "");
    let mut init = tool(&folder);
    init.args(["init", "old/include/kv.h", "--output", "-"]).env("LD_LIBRARY_PATH", folder.join("new"));
    assert_contains(&init.succeeds().stdout, "major: '{KV_VERSION / 1000}'");
    write(folder.join("old/lib/libkv.so.12"), "");
    assert_contains(&init.succeeds().stdout, "abi: '{KV_VERSION / 1000}'");
}

#[test]
fn mistakes_are_located() {
    for (keys, message) in [
        ("abi: '{LIB_VERSOIN}'", "did you mean `LIB_VERSION`?"),
        ("abi: v2", "`v2` is not an ABI's number"),
        ("abi: '1.2', major_from: text()", "`1.2` is not a major version"),
        ("major: 1", "nothing asks the library"),
        ("major_from: text()", "nothing to compare"),
        ("abi: 1, major_from: texts()", "did you mean `text`?"),
        ("abi: 1, major_from: text() / 0", "is not a call"),
        ("abi: 1, major_from: text(", "is not a call"),
        ("abi: 1, major_from: text(1)", "cannot give a version"),
        ("abi: 1, major_from: property()", "cannot give a version"),
        ("abi: 1, major_from: property(MAYOR)", "did you mean `MAJOR`?"),
        ("abi: 1, major_from: real()", "cannot give a version"),
        ("abi: 1, major_from: inlined()", "has no symbol"),
    ] {
        let folder = folder("abi-mistake", HEADER, &format!("library: {{name: x, {keys}}}"));
        let said = tool(&folder).arg("dump").exits(2).stderr;
        assert_contains(&said, message);
        assert_contains(&said, "bindgen-multi.yaml:4:");
    }
}

#[test]
fn every_shipped_spec_says_what_fits() {
    for name in spec::shipped_names() {
        let loaded = spec::load::<Options>(&Place::find(name, None).unwrap()).unwrap();
        assert!(loaded.spec.library.iter().all(|entry| !entry.abi.is_empty() || !entry.major.is_empty()), "{name}");
    }
}

#[test]
fn init_says_what_fits() {
    let packed =
        "#define KV_VERSION 12090\nint kvDriverGetVersion(int *version); int kvRuntimeGetVersion(int *version);";
    let named = "#define KV_FORMAT_MAJOR 4\n#define KV_VERSION_MAJOR 8\nconst char *kv_version(void);";
    // The first file is the real one, and the others are links to it.
    for (header, files, expected) in [
        (
            packed,
            &["12.9.79", "12"][..],
            &["abi: '{KV_VERSION / 1000}'", "major_from: kvRuntimeGetVersion() / 1000"][..],
        ),
        (named, &["8.1", "8"], &["abi: '{KV_VERSION_MAJOR}'", "major_from: kv_version()"]),
        (named, &["4.8.0", "4"], &["abi: '4'"]),
        (named, &["0.10.2", "0.10"], &["abi: '0.10'"]),
        (named, &[], &["major: '{KV_VERSION_MAJOR}'", "major_from: kv_version()"]),
        (packed, &[], &["major: '{KV_VERSION / 1000}'", "major_from: kvRuntimeGetVersion() / 1000"]),
        ("#define KV_VERSION 12090", &["580.65", "1"], &[]),
    ] {
        let folder = scratch("abi-init");
        write(folder.join("kv.h"), header);
        if let [real, links @ ..] = files {
            let real = folder.join(format!("libkv.so.{real}"));
            write(&real, "");
            for link in links.iter().map(|number| format!("libkv.so.{number}")).chain(["libkv.so".to_owned()]) {
                std::os::unix::fs::symlink(&real, folder.join(link)).unwrap();
            }
        }
        tool(&folder).args(["init", "kv.h"]).env("LD_LIBRARY_PATH", &folder).succeeds();
        let text = read(folder.join("bindgen-multi.yaml"));
        let entry = text.split_once("  - name: kv").unwrap().1.lines().skip(1).take_while(|line| !line.is_empty());
        let keys: Vec<&str> = entry.filter_map(|line| line.split('#').next()).map(str::trim).collect();
        assert_eq!(keys.into_iter().filter(|key| !key.is_empty()).collect::<Vec<_>>(), expected);
        assert_eq!(load(&folder.join("bindgen-multi.yaml")).unwrap().warnings(Language::ALL), []);
    }
}
