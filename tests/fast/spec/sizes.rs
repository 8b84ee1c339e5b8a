//! Expressions, type codes, and what is left unchecked.

use super::{folder, load, resolved};
use crate::common::{Report, Run, assert_contains, read, tool};
use bindgen_multi::api::{Gap, Term};

const HEADER: &str = "typedef enum { F32, F64 } kind; typedef enum { ROWS, COLUMNS } order; typedef struct plan *plan;
typedef struct { int width; float ratio; unsigned flag : 1; char sides[2]; } window;
plan plan_make(int points); void plan_drop(plan it); void plan_run(plan it, float *data);
void fill(float *a, order by, int m, int n, double ratio, const window *w, int *written);
void scale(kind type, order by, const void *factor); void two(int *first, int *second);";

#[test]
fn a_mistake_in_an_expression_has_its_line() {
    let at_least = |text: &str| format!("rules: [{{match: {{parameter: a}}, set: {{at_least: '{text}'}}}}]");
    let deep = format!("{}m{}", "(".repeat(100), ")".repeat(100));
    for (index, (line, message)) in [
        (at_least("m *"), "expected a name or a number at its end"),
        (at_least("m n"), "expected an operator, and found `n`"),
        (at_least("by == ROWS ? m"), "expected `:`"),
        (at_least("m * 1.5"), "`1.5` is no integer"),
        (at_least("m * nn"), "no parameter `nn`"),
        (at_least("m * ratio"), "`ratio` does not give an integer"),
        (at_least("m / (ROWS * 2)"), "divides by zero"),
        (at_least("m << 64"), "0 to 63 bits"),
        (at_least("0xffffffffffffffff * 2"), "does not fit in 64 bits"),
        (at_least("max(m)"), "two arguments or more"),
        (at_least("w->height"), "has no field `height`"),
        (at_least("w->flag"), "bit-field"),
        (at_least("w->sides[2]"), "outside its array"),
        (at_least("w->sides[-1]"), "outside its array"),
        (at_least(&format!("{}m{}", "w->sides[".repeat(25), "]".repeat(25))), "too large"),
        (at_least("(char)m"), "could change the value"),
        (at_least("(float)m"), "`float` is no integer type"),
        ("formulas: {'min(x, y)': x}".into(), "`min` is built in"),
        ("formulas: {'area(x, x)': x}".into(), "two parameters called `x`"),
        (at_least("m[0]"), "has no elements"),
        (at_least("*(float *)w"), "`float` is no integer type"),
        (at_least("sizeof(nothing)"), "no type with a size"),
        (at_least("two(m)"), "cannot call `two`"),
        (at_least(&deep), "nested too deeply"),
        (at_least("loop(m)") + "\nformulas: {loop(x): loop(x)}", "too large"),
        (at_least("area(m)") + "\nformulas: {'area(x, y)': x * y}", "takes 2 argument(s)"),
        (
            at_least("written").replace("}}]", "}}, {match: {parameter: written}, set: {direction: out}}]"),
            "not known until C has returned",
        ),
        (
            "rules: [{match: {parameter: data}, set: {at_least: it.points}}]\nhandles: {plan: {free: plan_drop}}"
                .into(),
            "no rule makes a `plan` remember `points`",
        ),
        ("rules: [{match: {parameter: m}, set: {remembers: {x: n}}}]".into(), "cannot remember"),
        ("type_codes: {kind: {F33: float}}".into(), "F33"),
        ("type_codes: {kind: {F32: void}}".into(), "`void` has no size"),
        ("type_codes: {kind: {F32: float, 0: double}}".into(), "stands for another type"),
        (
            "rules: [{match: {parameter: factor}, set: {typed_by: by}}]\ntype_codes: {kind: {F32: float}}".into(),
            "no entry of `type_codes`",
        ),
        ("require: [extent]".into(), "no rule decides the extent of"),
    ]
    .into_iter()
    .enumerate()
    {
        let spec = folder(&format!("sizes-{index}"), HEADER, &line).join("bindgen-multi.yaml");
        let error = load(&spec).err().unwrap_or_else(|| panic!("`{line}` was accepted")).to_string();
        assert_contains(&error, message);
        assert_contains(&error, "bindgen-multi.yaml:4");
    }
}

#[test]
fn an_expression_has_the_precedence_of_c() {
    for (text, value) in [
        ("2 + 3 * 4 - 1", 13),
        ("20 - 5 - 3", 12),
        ("1 << 2 + 1", 8),
        ("-7 / 2 * -1", 3),
        ("6 & 3 | 8 ^ 1", 11),
        ("3 > 2 == 1 && !0 ? 5 : 0 ? 6 : 7", 5),
        ("max(1, abs(-4), COLUMNS) + min(010, 0x10) + sizeof(window)", 24),
        ("(long long)3 * (unsigned long long)(2 + 2) - (COLUMNS) - 1", 10),
        ("(1 << 63) / 4 >> 60", 2),
    ] {
        let api = resolved(
            "precedence",
            HEADER,
            &format!("rules: [{{match: {{parameter: a}}, set: {{at_least: '{text}'}}}}]"),
        );
        assert_eq!(super::function(&api, "fill").terms().collect::<Vec<_>>(), [&Term::Number(value)], "{text}");
    }
}

const CHECKED: &str = "rules:
  - {match: {parameter: a}, set: {at_least: m * n}}
  - {match: {parameter: [w, factor]}, set: {shape: value}}
  - {match: {parameter: first}, set: {direction: out}}";

#[test]
fn only_a_pointer_with_no_extent_or_no_type_is_unchecked() {
    let api = resolved("gaps", HEADER, CHECKED);
    let gaps = |name| api.gaps(super::function(&api, name)).collect::<Vec<_>>();
    assert_eq!(gaps("fill"), [(6, Gap::Extent)]);
    assert_eq!(gaps("scale"), [(2, Gap::Type)]);
    assert_eq!(gaps("two"), [(1, Gap::Extent)]);
    assert_eq!(gaps("plan_drop"), []);
}

#[test]
fn the_report_the_summary_and_the_help_say_what_is_unchecked() {
    let folder = folder("unchecked", HEADER, CHECKED);
    let outcome = tool(&folder).args(["--target", "all", "--out", "out", "--report", "report.json"]).outcome();
    assert_contains(&(outcome.stdout + &outcome.stderr), "Unchecked: 4 of the 5 functions with pointers");
    let report = Report::read(folder.join("report.json"));
    let unchecked =
        |name: &str| report.declarations().iter().find(|it| it["name"] == name).unwrap()["unchecked"].to_string();
    assert_eq!(unchecked("fill"), r#"[{"parameter":"written","why":"no extent"}]"#);
    assert_eq!(unchecked("plan_make"), "[]");
    for (file, sentence) in [
        ("r/man/fill.Rd", "The size of \\verb{written} is not checked."),
        ("julia/src/functions/lib.jl", "The size of `written` is not checked."),
        ("ada/src/lib-api.ads", "The size of Written is not checked."),
    ] {
        assert_contains(&read(folder.join("out").join(file)), sentence);
    }
}
