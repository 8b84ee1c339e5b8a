//! Runs that are cut short.

use super::Gear;
use crate::common::{Run, assert_contains, program, tree};
use std::process::Stdio;

#[test]
fn a_full_disk_changes_nothing() {
    let gear = Gear::new("full");
    let limited = || {
        let script = r#"ulimit -f 8; exec "$0" --target all"#;
        program("sh", &gear.0).args(["-c", script, env!("CARGO_BIN_EXE_bindgen-multi")]).exits(2).stderr
    };
    for version in [1, 2] {
        gear.move_to(version);
        let before = tree(&gear.0);
        assert_contains(&limited(), "make room");
        assert_eq!(tree(&gear.0), before);
        gear.generate("report.json");
    }
}

#[test]
fn after_a_killed_run_each_file_is_whole_and_a_run_with_other_input_completes() {
    let gear = Gear::new("killed");
    gear.edit("bindgen-multi.yaml", "snapshot:", "# snapshot:");
    let generated = |version| {
        gear.move_to(version);
        gear.tool("--target r").succeeds();
        tree(&gear.path("out"))
    };
    let (new, old) = (generated(2), generated(1));
    let records = gear.path("out/gear/r/.bindgen-multi");
    let is_moving = || std::fs::read_to_string(records.join("manifest.json")).unwrap().contains("pending");
    let is_staging = || records.join("staging").exists();
    let moments: [&dyn Fn() -> bool; 2] = [&is_staging, &is_moving];
    for has_come in moments.iter().cycle().take(6) {
        gear.move_to(2);
        let mut run = gear.tool("--target r").stdout(Stdio::null()).spawn().unwrap();
        while !has_come() && run.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(20));
        }
        run.kill().unwrap();
        run.wait().unwrap();
        for (name, text) in tree(&gear.path("out")).iter().filter(|(name, _)| !name.contains(".bindgen-multi")) {
            assert!(old.get(name) == Some(text) || new.get(name) == Some(text), "{name} is neither old nor new");
        }
        assert_eq!(generated(1), old);
    }
}
