use super::Gear;
use crate::common::{Run, assert_contains, write};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

/// Each change in a line, with the targets that it breaks.
fn changes(gear: &Gear) -> Vec<String> {
    let diff: Value = serde_json::from_str(&gear.tool("diff old.json new.json --format json").exits(1).stdout).unwrap();
    let line = |it: &Value| {
        let breaking = it["breaking"].as_object().unwrap();
        assert_eq!(breaking.len(), 3);
        let broken = ["r", "julia", "ada"].into_iter().filter(|target| breaking[*target] == true);
        [it["change"].as_str().unwrap(), it["name"].as_str().unwrap()]
            .into_iter()
            .chain(broken)
            .collect::<Vec<_>>()
            .join(" ")
    };
    diff["changes"].as_array().unwrap().iter().map(line).collect()
}

fn upgraded(gear: Gear) -> Gear {
    gear.generate("old.json");
    gear.move_to(2);
    gear.generate("new.json");
    gear
}

#[test]
fn every_kind_of_change_is_named_and_judged() {
    let gear = Gear::new("diff");
    gear.edit("bindgen-multi.yaml", "snapshot:", "# snapshot:");
    let gear = upgraded(gear);
    let expected = "\
        removed gear_lubricate r julia ada; removed gear_phase r julia ada; removed gear_oil r julia ada; \
        removed enum gear_grade r julia ada; removed GEAR_COARSE r julia ada; removed GEAR_FINE r julia ada; \
        removed GEAR_LEAD r julia ada; removed GEAR_OIL_THICK r julia ada; \
        relinked gear_measure; relinked gear_open r julia ada; relinked gear_turn; \
        signature gear_count r julia ada; signature gear_open r julia ada; signature gear_stop r ada; \
        layout struct gear_shape r julia ada; value GEAR_TEETH r julia ada; value GEAR_VERSION r julia ada; \
        renamed gear_open_v3 r julia ada; renamed gear_stop ada; deprecated gear_spin; \
        added gearStop; added gear_polish; added GEAR_TITANIUM; undecided gear_polish";
    assert_eq!(changes(&gear), expected.split("; ").collect::<Vec<_>>());

    let text = gear.tool("diff old.json new.json").exits(1).stdout;
    for part in ["gear_open_v2 -> gear_open_v3", "size 8 -> 16", "teeth: int at 0 -> int at 8", "finish: direction"] {
        assert_contains(&text, part);
    }
    let markdown = gear.tool("diff old.json new.json --format markdown").exits(1).stdout;
    assert_contains(&markdown, "| `GEAR_TEETH` | **breaking in r, julia, ada** | `12 -> 16` |");
    assert_eq!(gear.tool("diff new.json new.json").succeeds().stdout, "No changes.\n");
}

#[test]
fn with_a_snapshot_removals_and_collisions_break_nothing() {
    let changes = changes(&upgraded(Gear::new("diff-snapshot")));
    assert!(changes.contains(&"removed gear_lubricate".to_owned()));
    let harmful = |it: &&String| it.starts_with("renamed") || it.starts_with("removed") && it.ends_with(" ada");
    assert_eq!(changes.iter().find(harmful), None);
}

#[test]
fn a_change_to_the_spec_is_a_change_too() {
    let gear = Gear::new("diff-spec");
    gear.generate("old.json");
    gear.edit("bindgen-multi.yaml", "|measure)", ")");
    gear.append("bindgen-multi.yaml", "  - {match: {function: gear_spin}, set: {skip: {julia: true}}}\n");
    gear.generate("new.json");
    assert_eq!(
        changes(&gear),
        ["wrapper gear_measure r julia ada", "skipped gear_spin julia", "undecided gear_measure"]
    );
}

#[test]
fn regenerating_prints_a_summary_with_no_report_or_snapshot() {
    let gear = Gear::new("diff-summary");
    let run = || gear.tool("--name gear gear.h").succeeds().stdout;
    assert!(!run().contains("Since") && !run().contains("Since"));
    gear.move_to(2);
    assert_contains(&run(), "Functions removed (2, 2 breaking): gear_lubricate, gear_phase");
}

#[test]
fn a_report_needs_only_its_fixed_keys_and_anything_else_is_refused() {
    let gear = Gear::new("diff-input");
    let report = |symbol: &str| {
        let function = json!({"name": "f", "kind": "function", "symbol": symbol, "header": "f.h", "parameters": [],
                              "targets": {"r": {"name": "p::f"}}});
        json!({"format": 1, "packages": {"r": "p"}, "declarations": [function]}).to_string()
    };
    write(gear.path("old.json"), report("f"));
    write(gear.path("new.json"), report("f_v2"));
    assert_contains(&gear.tool("diff old.json new.json").exits(1).stdout, "f -> f_v2");
    write(gear.path("later.json"), r#"{"format": 2}"#);
    for (name, message) in [("gear.h", "is not a report"), ("later.json", "of format 2"), ("none.json", "cannot read")]
    {
        assert_contains(&gear.tool(&format!("diff old.json {name}")).exits(2).stderr, message);
    }
}
