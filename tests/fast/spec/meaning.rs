//! Rules to call plans.

use super::{function, load, outline, parameter, resolved};
use crate::common::fixture;
use bindgen_multi::Language;
use bindgen_multi::api::*;
use pretty_assertions::assert_eq;

#[test]
fn the_fixture_s_wrappers_take_and_give_what_its_spec_says() {
    let project = load(&fixture("tank/tank.yaml")).unwrap();
    assert_eq!(project.warnings(Language::ALL), []);
    for (name, expected) in [
        ("tank_open", "(name, capacity) -> out"),
        ("tank_clone", "(tank) -> value"),
        ("tank_fill", "(tank, litres) ->"),
        ("tank_range", "(tank) -> least, greatest"),
        ("tank_drain", "(tank, litres) -> litres"),
        ("tank_poll", "(tank) -> status"),
        ("tank_step", "(code) -> status"),
        ("tank_last_error", "() -> value"),
        ("tank_encode", "(capacity, plain) -> packed"),
        ("tank_copy_name", "(tank) -> buffer"),
        ("tank_format", "(tank) -> buffer"),
        ("tank_label", "(tank) -> label"),
        ("tank_samples", "(tank) -> copy"),
        ("tank_first_samples", "(tank, room) -> first"),
        ("tank_peek", "(tank) -> value"),
        ("tank_list", "() -> tanks"),
        ("tank_dot", "(x, y) -> value"),
        ("tank_negate", "(numbers) -> negated"),
        ("tank_ramp", "(count) -> ramp"),
        ("tank_shout", "(sink, source) -> sink, consumed"),
        ("tank_scale", "(factor, d_samples, count) ->"),
        ("tank_each", "(visit) -> value"),
        ("tank_sum_two", "(arg2, arg3) -> value"),
    ] {
        assert_eq!(outline(&project.api, name), expected, "{name}");
    }
}

#[test]
fn a_later_rule_overrides_an_earlier_one_key_by_key() {
    let api = resolved(
        "override",
        "void one(float *x, int n); void two(float *x, int n); void three(float *x, int n);",
        "rules:
  - {match: {parameter: x}, set: {direction: out, length: n, space: device}}
  - {match: {function: 'two|three', parameter: x}, set: {space: host}}
  - {match: {function: three, parameter: x}, unset: length}",
    );
    assert_eq!(["one", "two", "three"].map(|name| outline(&api, name)), ["(x, n) ->", "(n) -> x", "(n) -> x"]);
    assert!(matches!(parameter(&api, "two", "x").role, Role::Array(_)));
    assert!(matches!(parameter(&api, "three", "x").role, Role::Reference { .. }));
    let causes: Vec<_> = parameter(&api, "two", "x").decisions.iter().map(|it| (it.key, it.by.as_str())).collect();
    assert_eq!(
        causes,
        [("direction", "bindgen-multi.yaml:5"), ("space", "bindgen-multi.yaml:6"), ("length", "bindgen-multi.yaml:5")]
    );
}

#[test]
fn every_condition_selects_and_can_be_negated() {
    let header = "typedef float real; int f(const real *a, size_t aSize, real *b, double **c, int n); void g(real *b);";
    for (index, (conditions, expected)) in [
        ("parameter: 'a|c'", "f.a f.c"),
        ("function: g, kind: parameter", "g.b"),
        ("returns: int, pointer: true", "f.a f.b f.c"),
        ("header: lib.h, depth: 2", "f.c"),
        ("position: [1, -2]", "f.a f.c g.b"),
        ("type: 'const real *'", "f.a"),
        ("pointee: float", "f.a f.b g.b"),
        ("const: false, not: {function: g}", "f.b f.c"),
        ("pointer: true, not: [{depth: 2}, {const: true}]", "f.b g.b"),
        ("next: {type: size_t}", "f.a"),
        ("previous: aSize", "f.b"),
        ("parameter: b, sibling: n", "f.b"),
        ("parameter: '(.)', sibling: '${1}Size'", "f.a"),
        ("parameter: b, not: {sibling: n}", "g.b"),
    ]
    .into_iter()
    .enumerate()
    {
        let rules = format!("rules: [{{match: {{{conditions}}}, set: {{space: device}}}}]");
        let api = resolved(&format!("condition-{index}"), header, &rules);
        let on_device = |of: &Function| -> Vec<String> {
            let found = of.parameters.iter().filter(|it| it.spaces.first() == Some(&Space::Device));
            found.map(|it| format!("{}.{}", of.name.c, it.name.c)).collect()
        };
        assert_eq!(api.functions.iter().flat_map(on_device).collect::<Vec<_>>().join(" "), expected, "{conditions}");
    }
}

#[test]
fn captures_reach_what_a_rule_sets() {
    let api = resolved(
        "captures",
        "void lib_get_area(const int *keys, int other, int keys_len, const char *text, size_t size);",
        "rules:
  - {match: {parameter: '(k.*)s'}, set: {length: $1s_len}}
  - {match: {parameter: text, next: {type: size_t}}, set: {length: $next}}
  - {match: {function: 'lib_get_(?<what>.*)'}, set: {name: 'read_${what}'}}",
    );
    assert_eq!(outline(&api, "lib_get_area"), "(keys, other, text) ->");
    assert_eq!(["r", "ada"].map(|it| function(&api, "lib_get_area").name.wanted(it)), ["read_area", "Read_Area"]);
}

#[test]
fn names_are_renamed_then_stripped_then_cased_for_all_targets_or_one() {
    let api = resolved(
        "names",
        "typedef int gpuExtent_t; void gpuCopy2DToPCIBus_v2(int pStream, int pType); void gpuold(void); void gpuOdd(void);",
        "names:
  - {strip: gpu, words: [PCI, v2]}
  - {for: julia, kind: function, case: snake}
  - {for: ada, kind: parameter, rename: {pType: pType, 'p([A-Z].*)': $1}}
  - {for: r, kind: type, rename: {'(.*)_t': $1}, suffix: Type}
rules: [{match: {function: gpuOdd}, set: {name: {ada: ODD_one}}}]",
    );
    let copy = function(&api, "gpuCopy2DToPCIBus_v2");
    assert_eq!(
        ["r", "julia", "ada"].map(|it| copy.name.wanted(it)),
        ["Copy2DToPCIBus_v2", "copy_2d_to_pci_bus_v2", "Copy_2D_To_PCI_Bus_v2"]
    );
    assert_eq!(copy.parameters.iter().map(|it| it.name.wanted("ada")).collect::<Vec<_>>(), ["Stream", "P_Type"]);
    assert_eq!(function(&api, "gpuold").name.wanted("r"), "gpuold");
    assert_eq!(["r", "ada"].map(|it| function(&api, "gpuOdd").name.wanted(it)), ["Odd", "ODD_one"]);
    assert_eq!(api.typedefs[0].named.name.wanted("r"), "ExtentType");
}

#[test]
fn each_level_of_a_pointer_has_its_own_space() {
    let api = resolved(
        "levels",
        "typedef uint64_t address; void f(float **a, float **b, address *c, address d, float **e);",
        "rules:
  - {match: {name: address}, set: {space: device}}
  - {match: {parameter: a}, set: {space: [device, device]}}
  - {match: {parameter: b}, set: {space: [host, either], direction: out}}
  - {match: {parameter: c}, set: {direction: out}}",
    );
    use Space::*;
    let spaces: Vec<&[Space]> = function(&api, "f").parameters.iter().map(|it| it.spaces.as_slice()).collect();
    assert_eq!(spaces, [&[Device, Device][..], &[Host, Either], &[Host, Device], &[Device], &[Unknown, Unknown]]);
    assert_eq!(outline(&api, "f"), "(a, d, e) -> b, c");
}

#[test]
fn a_slice_can_come_through_a_parameter_and_be_freed_by_the_c_library() {
    let api = resolved(
        "slice",
        "void list(int **items, size_t *count); char *describe(void);",
        "rules:
  - {match: {parameter: items}, set: {direction: out, shape: slice, length: count, free: free}}
  - {match: {function: describe}, set: {free: free}}",
    );
    assert_eq!(outline(&api, "list"), "() -> items");
    let Some(Value { meaning: Meaning::String { free: Some(free) }, .. }) = function(&api, "describe").returns else {
        panic!()
    };
    assert_eq!(api[free].symbol(), Some("free"));
    assert!(api[free].notes.left_out.get("r").is_some());
}

#[test]
fn a_form_gives_an_untyped_function_a_type_and_keeps_its_rules() {
    let api = resolved(
        "forms",
        "int option(int key, size_t size, const void *value, int reserved);",
        "forms: {option_double: {function: option, parameters: {value: const double *}}}
rules:
  - {match: {function: option, parameter: reserved}, set: {value: -1}}
  - {match: {function: option_double, parameter: value}, set: {shape: value}}
  - {match: {function: option_double, parameter: size}, set: {value: sizeof}}",
    );
    assert_eq!(outline(&api, "option"), "(key, size, value) -> returned");
    assert_eq!(outline(&api, "option_double"), "(key, value) -> returned");
    assert_eq!(parameter(&api, "option_double", "size").role, Role::Fixed(8));
    assert_eq!(function(&api, "option_double").symbol(), Some("option"));
}

#[test]
fn a_status_on_a_typedef_leaves_other_integers_alone() {
    let api = resolved(
        "typedef-status",
        "#define OK 0\n#define BAD 3\ntypedef int status; status act(void); int count(void); status last(void);",
        "errors: {status: {success: OK, codes: BAD, exempt: last}}",
    );
    assert_eq!(["act", "count", "last"].map(|name| function(&api, name).check.is_some()), [true, false, false]);
    let codes: Vec<_> = api.errors[0].codes.iter().map(|it| (it.name.c.as_str(), it.value, it.is_failure)).collect();
    assert_eq!(codes, [("OK", 0, false), ("BAD", 3, true)]);
}

#[test]
fn short_names_drop_only_whole_shared_words() {
    let api = resolved(
        "short",
        "enum a { copyHostToDevice, copyHostToHost, copyDefault }; enum b { K_ONLY }; enum c { RED, ROSE };",
        "",
    );
    let short: Vec<String> = api.enums.iter().map(|it| it.short_names.join(" ")).collect();
    assert_eq!(short, ["HostToDevice HostToHost Default", "ONLY", "RED ROSE"]);
}

#[test]
fn a_rule_can_match_the_kind_of_thing_pointed_at() {
    let header = "enum e { A }; struct s { int x; }; struct o;
        void f(void *v, char *b, float *n, enum e *e, struct s *r, int **p, void (*c)(void), struct o *o, int plain);";
    let kinds = ["void", "byte", "number", "enum", "record", "pointer", "function", "opaque"];
    let rules = kinds.map(|kind| format!("  - {{match: {{points_at: {kind}}}, set: {{name: {{r: is_{kind}}}}}}}"));
    let api = resolved("points-at", header, &format!("rules:\n{}", rules.join("\n")));
    let named = |it: &Parameter| it.decisions.iter().find(|it| it.key == "name").map(|it| it.value.clone());
    let decided: Vec<_> = function(&api, "f").parameters.iter().map(named).collect();
    assert_eq!(decided[..8], kinds.map(|kind| Some(format!("r: is_{kind}"))));
    assert_eq!(decided[8], None);
}

#[test]
fn a_handle_can_be_freed_through_its_address() {
    let header = "struct frame; struct frame *frame_new(void); void frame_free(struct frame **it);";
    let api = resolved("free-by-address", header, "handles: {frame: {free: frame_free}}");
    assert_eq!(outline(&api, "frame_free"), "(it) ->");
    let it = parameter(&api, "frame_free", "it");
    assert!(matches!(&it.role, Role::Reference { value, .. } if matches!(value.meaning, Meaning::Handle(_))));
    assert_eq!(it.release, Some(Release::Frees));
}

#[test]
fn a_call_is_repeated_only_if_the_first_leaves_its_arguments_as_they_were() {
    let api = resolved(
        "repeating",
        "typedef enum { OK, FULL } status; typedef struct thing *thing; void drop(thing it);
         status plain(int size, thing *out); status changing(int *size, thing *out);
         status calling(void (*done)(void), thing *out);",
        "errors: {status: {success: OK, out_of_memory: FULL}}
handles: {thing: {free: drop}}
rules:
  - {match: {parameter: out}, set: {direction: out}}
  - {match: {pointee: int}, set: {direction: inout}}
  - {match: {parameter: done}, set: {scope: once}}",
    );
    let is_repeated = |name| function(&api, name).check.as_ref().unwrap().retry;
    assert_eq!(["plain", "changing", "calling"].map(is_repeated), [true, false, false]);
}
