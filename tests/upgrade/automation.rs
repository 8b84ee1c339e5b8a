//! The workflow, the hook and the depfile, run by the programs that they are for.

use crate::common::{
    Run, assert_contains, fixture, installed, path_with_tool, program, read, repository, scratch, write,
};
use std::path::Path;
use std::process::Command;

fn shell(folder: &Path, script: &str) -> Command {
    let mut command = program("bash", folder);
    command.args(["-ec", script]).env("PATH", path_with_tool()).env("GIT_CONFIG_GLOBAL", "/dev/null");
    command
}

fn move_to(folder: &Path, version: u32) {
    write(folder.join("bindgen-multi.yaml"), read(fixture("upgrade/gear.yaml")));
    write(folder.join("gear.h"), read(fixture(&format!("upgrade/{version}/gear.h"))));
}

#[test]
fn the_workflows_are_valid() {
    let workflows = ["examples/ci/bindings.yml", ".github/workflows/release.yml"];
    program(installed("actionlint").join("bin/actionlint"), &repository("")).args(workflows).succeeds();
}

#[test]
fn the_workflow_installs_a_release_and_refuses_a_damaged_one() {
    const PUBLISH: &str = r#"name=bindgen-multi-1.2.3-$(uname -m)-unknown-linux-gnu
        mkdir -p "$name" runner releases/download/v1.2.3
        printf '#!/bin/sh\necho released\n' >"$name/bindgen-multi"
        chmod +x "$name/bindgen-multi"
        tar -czf "$name.tar.gz" "$name"
        sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
        mv "$name".tar.gz* releases/download/v1.2.3"#;
    let folder = scratch("release");
    shell(&folder, PUBLISH).succeeds();
    let workflow = read(repository("examples/ci/bindings.yml"));
    let step = workflow.split("Install bindgen-multi\n        run: |\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let mut install = shell(&folder, step);
    install.env("TOOL_URL", format!("file://{}", folder.display())).env("TOOL_VERSION", "1.2.3");
    install.env("RUNNER_TEMP", folder.join("runner")).env("GITHUB_PATH", folder.join("path")).succeeds();
    assert_eq!(shell(&folder, r#""$(cat path)/bindgen-multi""#).succeeds().stdout, "released\n");

    shell(&folder, "echo more >>releases/download/v1.2.3/*.tar.gz").succeeds();
    assert_contains(&install.exits(1).stdout, "FAILED");
}

#[test]
fn the_hook_refuses_stale_packages_and_the_workflow_lists_the_changes() {
    const COMMIT: &str = "git add -A; git -c user.name=test -c user.email=test@example.org commit -qm test";
    let folder = scratch("hook");
    move_to(&folder, 1);
    shell(&folder, "git init -q; bindgen-multi --target all").succeeds();
    std::fs::copy(repository("examples/ci/pre-commit"), folder.join(".git/hooks/pre-commit")).unwrap();
    shell(&folder, COMMIT).succeeds();
    move_to(&folder, 2);
    assert_contains(&shell(&folder, COMMIT).exits(1).stderr, "out of date");
    shell(&folder, &format!("bindgen-multi --target all; {COMMIT}")).succeeds();

    let workflow = read(repository("examples/ci/bindings.yml"));
    let mut last_step = shell(&folder, workflow.rsplit("run: |\n").next().unwrap());
    last_step.env("RUNNER_TEMP", &folder).env("GITHUB_STEP_SUMMARY", "summary.md").succeeds();
    assert_contains(&read(folder.join("summary.md")), "| `gear_lubricate` | not breaking |");
}

#[test]
fn make_and_ninja_regenerate_only_after_a_change() {
    const COMMAND: &str = "bindgen-multi --target r --depfile gear.d";
    for (tool, file, rules) in [
        ("make", "Makefile", format!("gear.d:\n\t{COMMAND}\n-include gear.d\n")),
        ("ninja", "build.ninja", format!("rule bind\n  command = {COMMAND}\n  depfile = $out\nbuild gear.d: bind\n")),
    ] {
        let folder = scratch(&format!("{tool} in a folder"));
        move_to(&folder, 1);
        write(folder.join(file), rules);
        let runs = || shell(&folder, tool).succeeds().stdout.contains("r: gear in");
        assert!(runs(), "{tool}");
        // The first run wrote the snapshot, which is an input too.
        runs();
        assert!(!runs(), "{tool}");
        move_to(&folder, 2);
        assert!(runs(), "{tool}");
        assert!(read(folder.join("out/gear/r/NAMESPACE")).contains("gear_polish"));
    }
}
