//! What users stored with a release still opens, whole.
//!
//! Commit dba4253 wrote `fixtures/released`, from version 1 of the gear library and then version 2. Never regenerate
//! it. Of the packages it has the records, and the files that users may write in.

use super::Gear;
use crate::common::{Run, fixture, read, tree, write};
use regex::Regex;
use serde_json::Value;

fn released(name: &str) -> Gear {
    let gear = Gear::new(name);
    for (path, text) in tree(&fixture("released")).iter().filter(|(path, _)| !path.ends_with('/')) {
        write(gear.path(path), text);
    }
    gear.move_to(2);
    gear
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Later releases may add keys.
#[track_caller]
fn assert_holds(new: &Value, old: &Value) {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old.iter().for_each(|(key, old)| assert_holds(&new[key], old)),
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old));
        }
        _ => assert_eq!(new, old),
    }
}

#[test]
fn a_released_spec_snapshot_and_packages_regenerate_with_the_same_names_and_signatures() {
    let gear = released("released");
    let stored = tree(&gear.0);
    let marker = Regex::new(r"(?m)^(.*)bindgen-multi: begin (.*)$").unwrap();
    let with_regions: Vec<_> = stored.iter().filter(|(_, text)| marker.is_match(text)).collect();
    assert!(with_regions.len() >= 6);
    for (path, text) in &with_regions {
        write(gear.path(path), marker.replace_all(text, "$0\n${1}mine in $2").as_bytes());
    }

    gear.generate("report.json");
    for (path, text) in with_regions {
        for region in marker.captures_iter(text) {
            assert!(read(gear.path(path)).contains(&format!("mine in {}\n", &region[2])), "{path} lost {}", &region[2]);
        }
    }
    let outlines = stored.keys().filter(|path| path.ends_with("api.json")).map(|path| (path.as_str(), path.as_str()));
    for (new, old) in outlines.chain([("report.json", "report-2.json")]) {
        assert_holds(&json(&read(gear.path(new))), &json(&stored[old]));
    }
}

#[test]
fn released_reports_give_the_released_diff() {
    let gear = released("released-diff");
    let changes = gear.tool("diff report-1.json report-2.json --format json").exits(1).stdout;
    assert_holds(&json(&changes), &json(&read(gear.path("diff.json"))));
}
