//! A key that changes nothing is reported with its line.

use super::{folder, load};
use crate::common::{Run, assert_contains, tool, write};
use bindgen_multi::Language;
use bindgen_multi::diag::Diagnostic;

const HEADER: &str = "typedef enum { OK, BAD } status; typedef struct thing *thing; typedef long id;
typedef struct { char *data; int width; } image;
status thing_open(thing *out); void thing_close(thing it); thing thing_make(void); void id_close(id which);
status sum(const float *samples, int count, float scale); void nothing(void); const int *table(void);
status range(int *low, int *high); status label(char *text, int size, int *wide); int loose(char *bytes, int size);
void walk(void (*step)(void *user, int level), void *user, thing in); void draw(image *picture); int show(char *f, ...);";

const BASE: &str = "errors: {status: {success: OK}}\nhandles: {thing: {free: thing_close}, id: {free: id_close}}";

/// The warnings and the notes of a spec whose sixth line is `line`.
fn messages(name: &str, line: &str, languages: &[Language]) -> [Vec<Diagnostic>; 2] {
    let spec = folder(name, HEADER, &format!("{BASE}\n{line}")).join("bindgen-multi.yaml");
    let project = load(&spec).unwrap_or_else(|error| panic!("{line}: {error}"));
    [project.warnings(languages), project.notes(languages)]
}

#[track_caller]
fn assert_only(messages: &[Diagnostic], text: &str) {
    let [only] = messages else { panic!("expected only {text}, but got {messages:#?}") };
    assert_contains(&only.message, text);
    assert_eq!(only.span.as_ref().unwrap().short(), "bindgen-multi.yaml:6");
}

#[test]
fn a_key_that_the_package_would_not_follow_is_a_warning() {
    for (index, (matcher, settings, key)) in [
        ("parameter: scale", "nullable: true", "nullable"),
        ("parameter: low", "direction: inout, nullable: true", "nullable"),
        ("parameter: samples", "on_error: 1", "on_error"),
        ("parameter: samples", "unit: bytes", "unit"),
        ("parameter: samples", "length: count, at_least: 2", "at_least"),
        ("parameter: samples", "replaces: true", "replaces"),
        ("parameter: samples", "result: hidden", "result"),
        ("parameter: text", "direction: out, length: size, tolerate: BAD", "tolerate"),
        ("parameter: text", "direction: out, used: wide", "used"),
        ("parameter: text", "direction: out, space: device, query: wide", "query"),
        ("parameter: text", "free: free", "free"),
        ("parameter: bytes", "direction: out, query: return, length: size, tolerate: 1", "tolerate"),
        ("parameter: wide", "direction: out, length: 2, even_on_failure: true", "even_on_failure"),
        ("parameter: out", "direction: out, size: 8", "size"),
        ("parameter: it", "at_least: 8", "at_least"),
        ("parameter: count", "ownership: borrowed", "ownership"),
        ("parameter: step", "user_data: user, scope: call, kept_by: in", "scope"),
        ("function: thing_make", "ownership: taken", "ownership"),
        ("function: thing_make", "even_on_failure: true", "even_on_failure"),
        ("function: nothing", "nullable: true", "nullable"),
        ("function: table", "shape: value", "shape"),
        ("function: table", "shape: slice", "shape"),
        ("function: table", "result: parameter", "result"),
        ("function: sum", "results: total", "results"),
        ("function: sum", "as_vector: true", "as_vector"),
        ("field: data", "length: width", "length"),
        ("field: width", "nullable: true", "nullable"),
        ("kind: record, name: image", "skip: {r: true}", "skip"),
    ]
    .into_iter()
    .enumerate()
    {
        let line = format!("rules: [{{match: {{{matcher}}}, set: {{{settings}}}}}]");
        let [warnings, _] = messages(&format!("ignored-{index}"), &line, Language::ALL);
        assert_only(&warnings, &format!("`{key}` has no effect on"));
        assert!(warnings[0].help.is_some());
    }
    let callback = "rules: [{match: {parameter: step}, set: {user_data: user}}, \
                    {match: {callback: step, parameter: level}, set: {value: 1}}]";
    assert_only(
        &messages("ignored-in-callback", callback, Language::ALL)[0],
        "`value` has no effect on `walk(step)(level)`",
    );
}

#[test]
fn a_key_that_is_heeded_anywhere_is_not_reported() {
    for (index, rules) in [
        "{match: {kind: parameter}, set: {nullable: true}}",
        "{match: {parameter: which}, set: {nullable: true}}",
        "{match: {parameter: samples}, set: {direction: in, nullable: true}}",
        "{match: {parameter: 'low|high'}, set: {direction: out}}, {match: {function: range}, set: {as_vector: true}}",
        "{match: {parameter: scale}, set: {nullable: true}, optional: true}",
        "{match: {field: data}, set: {length: width}}, {match: {parameter: picture}, set: {shape: span, direction: in}}",
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(messages(&format!("heeded-{index}"), &format!("rules: [{rules}]"), Language::ALL), [[], []]);
    }
}

#[test]
fn what_does_no_harm_is_a_note() {
    for (index, (line, text)) in [
        (
            "rules: [{match: {parameter: count}, set: {value: 1}}, {match: {parameter: count}, set: {value: 2}}]",
            "`value` is overridden wherever this rule matches",
        ),
        ("rules: [{match: {function: show}, set: {blocking: true}}]", "on `show`, which is left out"),
        ("rules: [{match: {parameter: samples}, set: {value: 0, nullable: true}}]", "the wrapper fills it in"),
        ("rules: [{match: {name: image}, set: {skip: true}}]", "something that is bound needs it"),
        ("rules: [{match: {parameter: low}, set: {direction: out, nullable: true}}]", "the wrapper supplies it"),
        ("distinct: {site: {type: int}}", "`site` has no effect"),
        ("library_version: '1'", "the spec has no `snapshot`"),
    ]
    .into_iter()
    .enumerate()
    {
        let [warnings, notes] = messages(&format!("needless-{index}"), line, Language::ALL);
        assert_eq!(warnings, []);
        assert_only(&notes, text);
    }
}

#[test]
fn a_key_is_noted_when_no_language_of_the_run_has_a_use_for_it() {
    let line = "rules: [{match: {parameter: low}, set: {direction: out, result: parameter}}]";
    assert_eq!(messages("moot", line, &[Language::R, Language::Ada]), [[], []]);
    assert_only(&messages("moot", line, &[Language::R])[1], "the r package has no use for `result: parameter`");
}

#[test]
fn strict_fails_on_a_warning_but_not_on_a_note_and_a_base_gets_no_notes() {
    let folder = folder("idle-strict", HEADER, "rules: [{match: {function: show}, set: {blocking: true}}]");
    let noted = tool(&folder).args(["dump", "--strict"]).succeeds().stderr;
    assert_contains(&noted, "note: `blocking` has no effect");
    assert_contains(&noted, "bindgen-multi.yaml:4");

    write(folder.join("mine.yaml"), "format: 1\nextends: bindgen-multi.yaml\n");
    assert_eq!(tool(&folder).args(["dump", "--strict", "--spec", "mine.yaml"]).succeeds().stderr, "");

    write(
        folder.join("mine.yaml"),
        "format: 1\nheaders: lib.h\nrules: [{match: {parameter: count}, set: {unit: bytes}}]",
    );
    assert_contains(&tool(&folder).args(["dump", "--strict", "--spec", "mine.yaml"]).exits(2).stderr, "mine.yaml:3");
}

#[test]
fn a_run_that_binds_nothing_is_a_warning() {
    let folder = folder("idle-empty", "", "");
    assert_contains(&tool(&folder).args(["dump", "--strict"]).exits(2).stderr, "nothing is bound");
}
