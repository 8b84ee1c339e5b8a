//! The profile for light runtimes, and the project file.

use crate::common::{
    self, Run, assert_contains, build_library, fixture, manual_blocks, program, read, repository, write,
};
use crate::harness::{Workshop, passed};
use std::path::Path;

/// Generates the package `Sum`, whose one function is linked directly, and a program that calls it.
fn sum(name: &str) -> Workshop {
    let mut workshop = Workshop::new(name);
    let folder = workshop.folder.clone();
    write(folder.join("sum.h"), "int add(int left, int right);");
    write(folder.join("sum.c"), "int add(int left, int right) { return left + right; }");
    write(folder.join("sum.yaml"), "format: 1\nname: sum\nheaders: sum.h\nlibrary: ./libsum.so\nlink: direct");
    let main = "with Sum.Api; procedure Main is begin if Integer (Sum.Api.Add (2, 3)) /= 5 then raise Program_Error; \
                end if; end Main;";
    write(folder.join("client/main.adb"), main);
    build_library(&folder.join("sum.c"), &folder, "sum", &[]);
    workshop.package("sum", &[&"--spec", &"sum.yaml"]);
    workshop
}

/// Those that GNAT noted when it compiled a unit.
fn switches(ali: impl AsRef<Path>) -> Vec<String> {
    read(ali).lines().filter_map(|line| line.strip_prefix("A ")).map(str::to_owned).collect()
}

#[test]
fn the_library_is_of_the_type_that_is_asked_for() {
    let workshop = sum("library types");
    let folder = &workshop.folder;
    let build = |switch: &str| {
        let mut command = workshop.build(&["main", switch], Some(&folder.join("client")));
        command.env("LIBRARY_TYPE", "relocatable").succeeds();
        workshop.program("main").succeeds();
        program("readelf", folder).args(["-d", "main"]).succeeds().stdout
    };
    assert_contains(&build("-j1"), "libsum_ada.so.0");
    assert!(!build("-XSUM_LIBRARY_TYPE=static-pic").contains("libsum_ada"));
    assert!(switches(folder.join("sum/ada/lib/debug-static-pic/sum-api.ali")).contains(&"-fPIC".to_owned()));
    let sections = program("readelf", folder).args(["-S", "sum/ada/lib/debug/libsum_ada.a"]).succeeds().stdout;
    assert_contains(&sections, ".debug_info");
}

#[test]
fn alires_release_is_optimized_and_leaves_the_package_up_to_date() {
    let folder = common::scratch("alire release");
    write(folder.join("sum.h"), "int add(int left, int right);");
    let tool = || {
        let mut command = common::tool(&folder);
        command.args(["--target", "ada", "--name", "sum", "sum.h"]);
        command
    };
    tool().succeeds();
    let package = folder.join("out/sum/ada");
    let alr = |arguments: &[&str]| {
        program("alr", &package).env("ALR_CONFIG", folder.join("settings")).arg("-n").args(arguments).succeeds()
    };
    write(folder.join("index/index.toml"), "version = \"1.2.1\"\n");
    alr(&["config", "--global", "--set", "toolchain.assistant", "false"]);
    alr(&["index", "--name", "empty", "--add", folder.join("index").to_str().unwrap()]);
    for (profile, mode, level) in [("--release", "release", "-O2"), ("--development", "debug", "-O0")] {
        alr(&["build", profile, "--", "-u", "sum-api.adb"]);
        assert!(switches(package.join(format!("obj/{mode}/sum-api.ali"))).contains(&level.to_owned()));
    }
    tool().arg("--check").succeeds();
}

#[test]
fn the_light_profile_keeps_to_its_restrictions_and_checks_its_preconditions() {
    let (folder, sources) = (&common::scratch("light"), repository("tests/ada/light"));
    build_library(&fixture("tank/tank.c"), folder, "tank", &[]);
    let mut tool = common::tool(folder);
    let said = tool.args(["--target", "ada", "--out", ".", "--spec"]).arg(sources.join("tank.yaml")).succeeds().stderr;
    assert_contains(&said, "does not follow `handles`: the light profile has no owners");
    assert_contains(&said, "tank.yaml:");

    let blocks = manual_blocks("ada-light");
    write(folder.join("measure.adb"), &blocks.iter().find(|(info, _)| info == "ada measure.adb").unwrap().1);
    let attributes =
        format!("for Source_Dirs use ({sources:?}, \".\"); for Object_Dir use \"obj\"; for Exec_Dir use \".\";");
    let builder = "package Builder is for Global_Configuration_Pragmas use \"ada/restrictions.adc\"; end Builder;";
    write(
        folder.join("light.gpr"),
        format!("with \"ada/tank.gpr\"; project Light is {attributes} {builder} end Light;"),
    );
    let build = |arguments: &[&str]| {
        let mut command = program("gprbuild", folder);
        command.env("LIBRARY_PATH", folder).env("ADAFLAGS", "-gnatwa -gnatwe -gnatyg -gnatVa");
        command.args(["-q", "-p", "-P"]).args(arguments).succeeds();
    };
    build(&["ada/tests/test_tank.gpr"]);
    build(&["light.gpr", "light_tank", "measure"]);

    let run = |name: &str| {
        let mut command = program(folder.join(name), folder);
        command.env("LD_LIBRARY_PATH", folder);
        command
    };
    run("measure").succeeds();
    passed(&run("light_tank").succeeds());
    for case in 1..=11 {
        let refusal = run("light_tank").args(vec!["x"; case]).exits(1).stderr;
        assert_contains(&refusal, if [8, 11].contains(&case) { "CONSTRAINT_ERROR" } else { "failed precondition" });
    }
    let needed = program("nm", folder).args(["-u", "ada/lib/debug/libtank_ada.a"]).succeeds().stdout;
    for part in ["malloc", "secondary_stack", "finaliz", "dlopen", "ada__"] {
        assert!(!needed.contains(part), "{needed}");
    }
}

#[test]
fn a_light_package_cannot_use_a_full_one() {
    let folder = common::scratch("mixed profiles");
    write(folder.join("base.h"), "typedef int part;");
    write(folder.join("top.h"), "#include \"base.h\"\nint weigh(part it);");
    write(folder.join("base.yaml"), "format: 1\nname: base\nheaders: base.h");
    let top = "format: 1\nname: top\nheaders: top.h\nuses: base.yaml\ntargets: {ada: {profile: light}}";
    write(folder.join("top.yaml"), top);
    let refusal = common::tool(&folder).args(["--target", "ada", "--spec", "top.yaml"]).exits(2).stderr;
    assert_contains(&refusal, "`top` uses `base`, which has another Ada profile");
}

#[test]
fn enums_are_as_short_as_the_platforms_compiler_makes_them() {
    let folder = common::scratch("short enums");
    write(folder.join("pin.h"), "typedef struct { enum { LOW, HIGH } level; enum { WIDE = 300 } width; } pin;");
    for (triple, bytes) in [("arm-none-eabi", 4), ("thumbv7em-none-eabihf", 4), ("arm-linux-gnueabihf", 8)] {
        let mut tool = common::tool(&folder);
        tool.args(["--target", "ada", "--name", "io", "--triple", triple, "--out", triple, "pin.h"]).succeeds();
        assert_contains(&read(folder.join(triple).join("ada/src/io-pin.ads")), &format!("Size => {bytes} * 8"));
    }
}

#[test]
#[ignore = "needs a cross GNAT, arm-none-eabi-gcc and qemu-system-arm"]
fn a_program_runs_on_a_bare_board() {
    let mut script = program(repository("scripts/board"), &common::scratch("board"));
    script.env("BINDGEN_MULTI", env!("CARGO_BIN_EXE_bindgen-multi")).succeeds();
}
