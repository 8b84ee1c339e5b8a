use super::Gear;
use crate::common::{Run, assert_contains, read, tree, write};

const MODULE: &str = "out/gear/julia/src/Gear.jl";

#[test]
fn edits_become_patches_that_survive_an_upgrade() {
    let gear = Gear::new("patch");
    gear.generate("old.json");
    assert_contains(&gear.tool("patch").succeeds().stdout, "no patch to make");
    let region = "# bindgen-multi: begin mine\nmine() = 1\n# bindgen-multi: end mine\n";
    gear.append(MODULE, region);
    for (old, new, file) in [("module Gear\n", "module Gear # one\n", "0001-fix"), ("# one", "# two", "0002-fix")] {
        gear.edit(MODULE, old, new);
        assert_contains(&gear.tool("--target all").exits(2).stderr, "bindgen-multi patch");
        gear.tool("patch ../fix").succeeds();
        assert!(!read(gear.path(&format!("patches/{file}.patch"))).contains("mine"));
        gear.tool("--check").succeeds();
    }
    gear.move_to(2);
    gear.generate("new.json");
    assert_contains(&read(gear.path(MODULE)), "module Gear # two\n");
    assert_contains(&read(gear.path(MODULE)), region);
}

#[test]
fn a_patch_is_not_made_of_an_upgrade_and_one_that_fails_changes_nothing() {
    let gear = Gear::new("patch-stale");
    gear.generate("old.json");
    let sources = tree(&gear.path("out/gear/julia/src"));
    let file = format!("out/gear/julia/src/{}", sources.iter().find(|(_, text)| text.contains("TEETH = ")).unwrap().0);
    gear.edit(&file, "TEETH = ", "TEETH = 1 + ");
    gear.move_to(2);
    assert_contains(&gear.tool("patch").exits(2).stderr, "would now be generated differently too");
    gear.move_to(1);
    gear.tool("patch").succeeds();

    gear.move_to(2);
    let before = tree(&gear.0);
    let message = gear.tool("--force").exits(2).stderr;
    for part in ["no longer applies", "0001-edits.patch:3", "TEETH = 1 + "] {
        assert_contains(&message, part);
    }
    assert_eq!(tree(&gear.0), before);
}

#[test]
fn a_path_may_start_at_the_package_the_target_or_the_repository() {
    let gear = Gear::new("patch-paths");
    gear.append("bindgen-multi.yaml", "targets: {julia: {folder: lib/Gear}}\n");
    let adding = |path: &str| format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+added\n");
    write(gear.path("patches/julia/1.diff"), adding("one"));
    write(gear.path("patches/2.patch"), ["julia/two", "lib/Gear/three", "bindings/lib/Gear/four"].map(adding).concat());
    gear.generate("report.json");
    for name in ["one", "two", "three", "four"] {
        assert_eq!(read(gear.path(&format!("lib/Gear/{name}"))), "added\n");
    }
    write(gear.path("patches/3.patch"), adding("elsewhere/five"));
    assert_contains(&gear.tool("--target r").exits(2).stderr, "`elsewhere/five` is in no package");
}
