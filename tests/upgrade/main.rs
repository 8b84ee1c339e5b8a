//! Living packages through an upgrade of their library, built and run by the real toolchains.

mod automation;
#[path = "../common/mod.rs"]
pub mod common;
mod compiler;
mod story;

use common::{Run, assert_contains, build_library, fixture, program, read, repository, scratch, tool, write};
use std::path::Path;

/// Builds the packages in `folder/out`, and gives what the R, the Julia and the Ada program print.
fn run_programs(folder: &Path, gpr: &str, [r, julia, ada]: [String; 3], library: (&str, &Path)) -> [String; 3] {
    write(folder.join("main.R"), r);
    write(folder.join("main.jl"), julia);
    write(folder.join("main.adb"), ada);
    write(
        folder.join("main.gpr"),
        format!("with \"out/ada/{gpr}\";\nproject Main is for Main use (\"main.adb\"); end Main;"),
    );
    write(folder.join("library/Makevars"), "CFLAGS = -O0\n");
    let run = |line: &str| {
        let mut command = program("sh", folder);
        command.args(["-ec", line]).env(library.0, library.1);
        command.env("R_LIBS", folder.join("library")).env("R_MAKEVARS_USER", folder.join("library/Makevars"));
        command.env("JULIA_DEPOT_PATH", format!("{}:", folder.join("depot").display())).succeeds().stdout
    };
    [
        run("R CMD INSTALL --no-byte-compile --no-docs --no-test-load out/r >&2; Rscript main.R"),
        run("julia --startup-file=no -O0 --project=out/julia main.jl"),
        run("gprbuild -q main.gpr >&2; ./main"),
    ]
}

fn programs(name: &str) -> [String; 3] {
    ["R", "jl", "adb"].map(|extension| read(repository(&format!("tests/upgrade/programs/{name}.{extension}"))))
}

#[test]
fn what_is_retired_works_on_the_older_library_and_what_is_new_says_its_version() {
    let folder = scratch("gear");
    write(folder.join("bindgen-multi.yaml"), read(fixture("upgrade/gear.yaml")));
    for version in [1, 2] {
        write(folder.join("gear.h"), read(fixture(&format!("upgrade/{version}/gear.h"))));
        tool(&folder).args(["--out", "out"]).succeeds();
    }
    let library = build_library(&fixture("upgrade/1/gear.c"), &folder, "gear", &[]);
    for printed in run_programs(&folder, "gear.gpr", programs("gear"), ("GEAR_LIBRARY", &library)) {
        assert_contains(&printed, "gear_turn_v2");
        assert_contains(&printed, "2.0");
    }
    tool(&folder).args(["verify", "--out", "out"]).env("GEAR_LIBRARY", &library).succeeds();
}
