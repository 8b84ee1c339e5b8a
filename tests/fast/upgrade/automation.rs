//! What CI and build systems rely on.

use super::Gear;
use crate::common::{Run, assert_contains, read, tree, write};

#[test]
fn check_writes_nothing_and_shows_the_difference() {
    let gear = Gear::new("check");
    let check = |part: &str| {
        let before = tree(&gear.0);
        let outcome = gear.tool("--check --report check.json --depfile check.d").exits(1);
        assert_contains(&outcome.stdout, part);
        assert_contains(&outcome.stderr, "out of date");
        assert_eq!(tree(&gear.0), before);
    };
    check("+++ out/gear/r/NAMESPACE");
    gear.generate("report.json");
    gear.append("bindgen-multi.yaml", "# A comment changes nothing.\n");
    gear.edit("gear.h", "\n\n", "\n\n\n\n");
    assert_eq!(gear.tool("--check").succeeds().stdout, "");
    gear.move_to(2);
    check("+++ gear.api.json");
}

#[test]
fn diagnostics_come_as_json_and_as_annotations() {
    let gear = Gear::new("diagnostics");
    gear.append("bindgen-multi.yaml", "exclude: gear_nothing\n");
    let line = read(gear.path("bindgen-multi.yaml")).lines().count();
    let json = gear.tool("--diagnostics json").succeeds().stderr;
    let warning: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&warning["severity"], &warning["line"]), (&"warning".into(), &line.into()));

    let annotation = gear.tool("--strict --diagnostics github").exits(2).stderr;
    assert!(annotation.starts_with(&format!("::error file=bindgen-multi.yaml,line={line},col=10::")), "{annotation}");
    assert_eq!(annotation.lines().count(), 1);
}

#[test]
fn the_depfile_lists_all_that_was_read() {
    let gear = Gear::new("depfile");
    write(gear.path("a b/#$.h"), "#define MORE 1\n");
    gear.append("gear.h", "#include \"a b/#$.h\"\n");
    write(gear.path("patches/1.patch"), "--- /dev/null\n+++ b/r/added\n@@ -0,0 +1 @@\n+1\n");
    gear.tool("--target r --depfile gear.d --depfile-target stamp").succeeds();
    let depfile = read(gear.path("gear.d"));
    assert!(depfile.starts_with("stamp: \\\n"), "{depfile}");
    for input in ["bindgen-multi.yaml", "gear.h", "a\\ b/\\#$$.h", "patches", "patches/1.patch", "gear.api.json"] {
        assert_contains(&depfile, &format!("{input}:\n"));
    }
}
