//! The profile for light runtimes, and the project file.

use crate::common::{self, Run, assert_contains, build_library, program, read, write};
use crate::harness::Workshop;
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
