use super::Gear;
use crate::common::{Report, Run, assert_contains, fixture, read, scratch, tool, tree, write};
use serde_json::Value;

const SNAPSHOT: &str = "gear.api.json";
const SPEC: &str = "bindgen-multi.yaml";

fn upgraded(name: &str) -> (Gear, Report, Report) {
    let gear = Gear::new(name);
    let old = gear.generate("old.json");
    gear.move_to(2);
    let new = gear.generate("new.json");
    (gear, old, new)
}

fn has(report: &Report, name: &str) -> bool {
    report.declarations().iter().any(|it| it["name"] == name)
}

#[test]
fn what_the_headers_drop_is_kept_exactly_as_it_was() {
    let (gear, old, new) = upgraded("kept");
    for (kind, name) in [("function", "gear_lubricate"), ("record", "gear_oil"), ("constant", "GEAR_OIL_THICK")] {
        let (was, is) = (old.find(kind, name), new.find(kind, name));
        assert_eq!(is["retired"], true);
        for key in ["targets", "parameters", "type", "layout", "value"] {
            assert_eq!(was[key], is[key], "{key} of {name}");
        }
    }
    assert_eq!(new.find("constant", "GEAR_LEAD")["value"], "2");
    assert_eq!(new.find("function", "gear_lubricate")["deprecated"], "removed in version 2.0 of the library");
    assert_contains(&read(gear.path("out/gear/julia/src/libgear_deprecated.jl")), "gear_lubricate");
    assert!(!read(gear.path(SNAPSHOT)).contains(gear.0.to_str().unwrap()));
    gear.tool("--check --strict").succeeds();
}

#[test]
fn an_older_symbol_keeps_its_rules_and_its_layouts() {
    let (_, old, new) = upgraded("symbols");
    for (name, symbol) in [
        ("gear_open", "gear_open_v3"),
        ("gear_open_v3", "gear_open_v3"),
        ("gear_open_v2", "gear_open_v2"),
        ("gear_turn", "gear_turn_v2"),
        ("gear_turn_v1", "gear_turn"),
    ] {
        assert_eq!(new.find("function", name)["symbol"], symbol);
    }
    assert_eq!(new.find("function", "gear_open_v3")["retired"], Value::Null);
    assert_eq!(new.find("function", "gear_open_v2")["parameters"], old.find("function", "gear_open")["parameters"]);
    assert_contains(new.find("function", "gear_measure_v2")["declaration"].as_str().unwrap(), "gear_shape_v1_0 *out");
    assert_eq!(
        new.find("record", "struct gear_shape_v1_0")["layout"],
        old.find("record", "struct gear_shape")["layout"]
    );
}

#[test]
fn a_symbol_remembers_when_it_came_through_later_versions_and_back() {
    let (gear, ..) = upgraded("since");
    let since = |report: &Report| {
        ["gear_close", "gear_open", "gear_turn", "gear_polish"]
            .map(|it| report.find("function", it)["since"].as_str() == Some("2.0"))
    };
    gear.edit("gear.h", "GEAR_VERSION 200", "GEAR_VERSION 300");
    let third = gear.generate("third.json");
    assert_eq!(since(&third), [false, false, true, true]);
    assert_contains(third.find("function", "gear_lubricate")["deprecated"].as_str().unwrap(), "2.0");

    gear.move_to(1);
    let back = gear.generate("back.json");
    assert_eq!(since(&back), [false, false, false, true]);
    assert_eq!(back.find("function", "gear_lubricate")["retired"], Value::Null);
    assert_eq!(back.find("function", "gear_polish")["retired"], true);
}

#[test]
fn only_a_rule_changes_a_published_name() {
    let (gear, ..) = upgraded("names");
    gear.append(SPEC, "  - {match: {function: gear_open}, set: {name: gear_open_wide}}\n");
    gear.append(SPEC, "  - {match: {function: gear_open_v2}, set: {name: gear_open}}\n");
    gear.append(SPEC, "names: [{strip: gear_}]\n");
    let report = gear.generate("renamed.json");
    let name = |function: &str| report.find("function", function)["targets"]["r"]["name"].clone();
    assert_eq!(
        ["gear_open", "gear_open_v2", "gear_turn"].map(name),
        ["gear::gear_open_wide", "gear::gear_open", "gear::gear_turn"]
    );
}

#[test]
fn excluding_what_is_retired_drops_it_with_its_types() {
    let (gear, ..) = upgraded("dropped");
    gear.append(SPEC, "exclude: [gear_lubricate, gear_phase]\n");
    assert!(!has(&gear.generate("dropped.json"), "gear_oil"));
    assert!(!read(gear.path(SNAPSHOT)).contains("gear_lubricate"));
}

#[test]
fn direct_linking_keeps_no_symbol_that_the_library_may_lack() {
    let (gear, ..) = upgraded("direct");
    gear.append(SPEC, "link: direct\n");
    assert!(!has(&gear.generate("direct.json"), "gear_lubricate"));
}

#[test]
fn one_target_at_a_time_gives_the_same_snapshot() {
    let ((all, ..), gear) = (upgraded("together"), Gear::new("apart"));
    for version in [1, 2] {
        gear.move_to(version);
        for target in ["julia", "ada", "r"] {
            gear.tool(&format!("--target {target}")).succeeds();
        }
    }
    assert_eq!(read(gear.path(SNAPSHOT)), read(all.path(SNAPSHOT)));
    assert_eq!(tree(&gear.path("out")), tree(&all.path("out")));
}

#[test]
fn awkward_declarations_survive_being_published_and_then_dropped() {
    for (name, path) in [("names", "cases/names.h"), ("types", "cases/types.h"), ("macros", "cases/macros.h")] {
        let folder = scratch(&format!("upgrade-awkward-{name}"));
        write(folder.join(SPEC), "format: 1\nname: awkward\nheaders: [lib.h]\nsnapshot: api.json\n");
        let reports = [read(fixture(path)), "int only(void);\n".to_owned()].map(|header| {
            write(folder.join("lib.h"), header);
            tool(&folder).args(["--report", "report.json"]).succeeds();
            tool(&folder).arg("--check").succeeds();
            Report::read(folder.join("report.json"))
        });
        let is_kept = |it: &&Value| {
            ["function", "constant"].iter().any(|kind| it["kind"] == *kind) && it["targets"]["r"]["name"].is_string()
        };
        for was in reports[0].declarations().iter().filter(is_kept) {
            let is = reports[1].find(was["kind"].as_str().unwrap(), was["name"].as_str().unwrap());
            assert_eq!([&was["targets"], &was["type"], &was["value"]], [&is["targets"], &is["type"], &is["value"]]);
        }
    }
}

#[test]
fn a_damaged_snapshot_or_version_is_refused() {
    let gear = Gear::new("damaged");
    gear.generate("old.json");
    gear.move_to(2);
    for (file, old, new, message) in [
        (SNAPSHOT, "{", "<<<<<<< HEAD\n{", "is not a snapshot"),
        (SNAPSHOT, "\"format\": 1", "\"format\": 3", "of format 3"),
        (SNAPSHOT, "-linux", "-windows", "-windows, not for"),
        (SNAPSHOT, "\"type\": \"gear_oil\"", "\"type\": \"nothing\"", "`nothing` is not defined"),
        (SNAPSHOT, "\"type\": \"double\"", "\"type\": \"gear_oil\"", "in terms of itself"),
        (SNAPSHOT, "\"align\": 8", "\"align\": 0", "impossible"),
        (SPEC, "{GEAR_VERSION /", "{GEAR_VERSON /", "did you mean `GEAR_VERSION`"),
        (SPEC, "/ 100", "/ 0", "cannot be worked out"),
    ] {
        let good = read(gear.path(file));
        gear.edit(file, old, new);
        let before = tree(&gear.0);
        assert_contains(&gear.tool("--target all").exits(2).stderr, message);
        assert_eq!(tree(&gear.0), before);
        write(gear.path(file), good);
    }
}
