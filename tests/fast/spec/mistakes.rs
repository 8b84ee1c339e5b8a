//! Each mistake in a spec gets its line, a snippet and a cure.

use super::{folder, load};
use crate::common::{Run, assert_contains, tool, write};

const HEADER: &str = "typedef enum { OK, BAD } status; typedef struct thing *thing;
status thing_open(thing *out); status thing_get_current(thing *current); void thing_close(thing it);
status sum(const float *samples, int count, float scale); size_t size(void); void one(void); void two(void);
void walk(void (*step)(void *a, void *b), void *user);
int print(char *text, size_t size); typedef struct { char *data; int width; } image;
#define HALF(x) ((x) / 2.0)";

#[test]
fn errors_point_at_the_line_and_offer_a_cure() {
    for (index, (line, message, help)) in [
        ("heders: [x.h]", "unknown key `heders`", "did you mean `headers`?"),
        ("targets: {r: {pakage: x}}", "unknown key `pakage`", "did you mean `package`?"),
        ("targets: {python: {}}", "unknown key `python`", "r, julia, ada"),
        ("rules: [{match: {paramter: x}}]", "unknown key `paramter`", "did you mean `parameter`?"),
        ("rules: [{match: {parameter: out}, set: {direction: output}}]", "unknown value `output`", "in, "),
        ("rules: [{set: {direction: out}}]", "the key `match` is missing", "add `match:`"),
        ("rules: [{match: {function: 'sum('}}]", "not a valid regular expression", "unclosed group"),
        ("rules: [{match: {function: '*sum'}}]", "not a valid regular expression", "any text is `.*`"),
        (
            "rules: [{match: {parameter: samples}, set: {length: cuont}}]",
            "no parameter `cuont`",
            "did you mean `count`?",
        ),
        ("rules: [{match: {parameter: samples}, set: {length: scale}}]", "cannot be this length", "name an integer"),
        ("rules: [{match: {parameter: count}, set: {direction: out}}]", "is not a pointer", "`pointer: true`"),
        ("rules: [{match: {parameter: samples}, set: {direction: out}}]", "points at a constant", "`const: false`"),
        ("rules: [{match: {parameter: count}, set: {space: device}}]", "has no space", "`pointer: true`"),
        ("rules: [{match: {function: sum}, set: {direction: out}}]", "about a function", "add `parameter:`"),
        ("rules: [{match: {parameter: samples}, set: {length: $2}}]", "captures `$2`", "add a group"),
        ("rules: [{match: {parameter: count}, set: {value: BADD}}]", "neither a whole number", "did you mean `BAD`?"),
        ("rules: [{match: {parameter: count}, set: {value: 0x100000000}}]", "cannot be stored in `int`", "2147483647"),
        ("rules: [{match: {parameter: count}, set: {as: statu}}]", "is no enum", "did you mean `status`?"),
        ("rules: [{match: {function: one}, set: {name: two}}]", "would both be called `two`", "another name"),
        ("names: {rename: {'one|two': same}}", "would both be called `same`", "another name"),
        ("names: {for: jula}", "no target `jula`", "did you mean `julia`?"),
        ("rules: [{match: {parameter: step}, set: {user_data: user}}]", "gets the user data", "user_data: true"),
        ("errors: {statsu: {success: OK}}", "no type `statsu`", "did you mean `status`?"),
        ("errors: {status: {success: OK, out_of_memory: OK}}", "`OK` is no failure", "memory ran out"),
        (
            "rules: [{match: {parameter: text}, set: {direction: out, length: size, used: return}}]\nerrors: {int: {success: 0}}",
            "`print` returns a status, which is no length",
            "`failure: negative`",
        ),
        ("errors: {status: {}}", "in one way", "`success`"),
        ("errors: {status: {success: OK, message: sum}}", "`sum` cannot be used here", "takes the code"),
        ("errors: {size: {functions: size, failure: negative}}", "cannot fail in this way", "never negative"),
        ("handles: {thing: {free: thing_clos}}", "no function `thing_clos`", "did you mean `thing_close`?"),
        (
            "rules: [{match: {parameter: out}, set: {direction: out, handle: newer}}]\nhandles: {newer: {optional: true}}",
            "these headers have no type `newer`",
            "make the rule `optional` too",
        ),
        ("handles: {thing: {free: sum}}", "`sum` cannot be used here", "takes just the handle"),
        ("rules: [{match: {field: data}, set: {length: widht}}]", "no integer field", "did you mean `width`?"),
        ("macros: {HALF: doubel (double x)}", "is not a C type", "as in a cast"),
        ("extends: cudrt", "no spec `cudrt`", "did you mean `cudart`?"),
        ("version: 1.10", "`1.10` is not a version", "three numbers"),
        ("shim: yes", "found `yes`", "`true` or `false`"),
        ("name: again", "not valid YAML", "duplicate"),
        ("library: [a, b", "not valid YAML", "indentation"),
    ]
    .into_iter()
    .enumerate()
    {
        let spec = folder(&format!("mistake-{index}"), HEADER, line).join("bindgen-multi.yaml");
        let error = load(&spec).map(|_| ()).expect_err(line).to_string();
        for part in [message, help, "bindgen-multi.yaml:4", line.split(':').next().unwrap()] {
            assert_contains(&error, part);
        }
    }
}

#[test]
fn what_has_no_effect_is_a_warning_and_under_strict_an_error() {
    for (index, (line, message, help)) in [
        (
            "rules: [{match: {function: summ}, set: {blocking: true}}]",
            "this rule matches nothing",
            "did you mean `sum`?",
        ),
        ("rules: [{match: {function: [sum, gone]}, set: {blocking: true}}]", "matches nothing: `gone`", "help"),
        ("rules: [{match: {parameter: count, pointer: true}}]", "this rule matches nothing", "never all at once"),
        (
            "rules: [{match: {parameter: text}, set: {direction: out, query: return}}]",
            "`size` looks like the capacity of `print(text)`",
            "add `length: size`",
        ),
        ("exclude: thing_c*", "this pattern matches nothing", "did you mean `thing_c.*`?"),
        ("exclude: thing_", "this pattern matches nothing", "help"),
        ("errors: {e: {functions: one, failure: negative}}", "no function is checked by `e`", "`functions`"),
        (
            "handles: {thing: {free: thing_close}}\nrules: [{match: {depth: 2}, set: {direction: out}}]",
            "`thing_get_current` looks like a getter",
            "`ownership: borrowed`",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let folder = folder(&format!("warning-{index}"), HEADER, line);
        let stderr = tool(&folder).arg("dump").succeeds().stderr;
        for part in ["warning: ", message, help, "bindgen-multi.yaml:4"] {
            assert_contains(&stderr, part);
        }
        assert_contains(&tool(&folder).args(["--target", "r", "--strict"]).exits(2).stderr, message);
        assert!(!folder.join("out").exists());
    }
}

#[test]
fn an_optional_rule_may_match_nothing() {
    super::resolved("optional", HEADER, "rules: [{match: {function: newer}, set: {blocking: true}, optional: true}]");
}

#[test]
fn an_optional_handle_may_be_missing_from_the_headers() {
    let handles = "handles: {newer: {free: newer_close, optional: true}, thing: {free: thing_close, optional: true}}";
    let api = super::resolved("optional-handle", HEADER, handles);
    assert_eq!(api.handles.iter().map(|it| it.name.c.as_str()).collect::<Vec<_>>(), ["thing"]);
    assert!(super::function(&api, "thing_close").parameters[0].release.is_some());
}

#[test]
fn a_spec_must_be_in_a_known_format() {
    let spec = folder("format", "", "").join("bindgen-multi.yaml");
    for (text, help) in
        [("headers: lib.h", "`format: 1`"), ("", "`format: 1`"), ("format: 2\nfuture: 1", "upgrade bindgen-multi")]
    {
        write(&spec, text);
        assert_contains(&load(&spec).unwrap_err().to_string(), help);
    }
}
