//! `counts_from`, where it cannot be had. The conformance suite shows what it does.

use super::{folder, function, load, resolved};
use crate::common::assert_contains;
use bindgen_multi::api::Source;

const HEADER: &str = "int pick(int at, double ratio, int *where, signed char small); void fill(int n, float *values);
int name_size(int at); void name_of(int at, char *name);";

#[test]
fn a_later_rule_counts_from_zero_again() {
    let rules = "rules: [{match: {parameter: at}, set: {counts_from: 1}},
        {match: {function: pick, parameter: at}, set: {counts_from: 0}}]";
    let api = resolved("index-again", HEADER, rules);
    assert_eq!(function(&api, "name_of").indexes, [(Source::Parameter(0), 1)]);
    assert_eq!(function(&api, "pick").indexes, []);
}

#[test]
fn what_cannot_be_shifted_is_refused_with_the_reason() {
    let asks = "{match: {parameter: name}, set: {direction: out, query: name_size}}";
    for (index, (matched, set, other, message)) in [
        ("parameter: ratio", "1", "", "`pick(ratio)` cannot count from 1: it is not one plain integer"),
        ("parameter: where", "1", "", "it is a pointer, which needs a `direction`"),
        ("parameter: where", "1, direction: out, length: 2", "", "it is not one plain integer"),
        ("parameter: small", "200", "", "its type cannot hold that"),
        ("parameter: at", "1, default: 0", "", "its `default` is below that"),
        ("parameter: n", "1", "{match: {parameter: values}, set: {at_least: n + 1}}", "an expression depends on it"),
        ("function: name_of, parameter: at", "1", asks, "they count an argument from different numbers"),
        ("function: name_size", "1", asks, "its result does not count from 0"),
    ]
    .into_iter()
    .enumerate()
    {
        let rules = format!("rules: [{{match: {{{matched}}}, set: {{counts_from: {set}}}}}, {other}]");
        let spec = folder(&format!("index-{index}"), HEADER, &rules).join("bindgen-multi.yaml");
        assert_contains(&load(&spec).map(drop).unwrap_err().to_string(), message);
    }
}
