//! One package for several platforms: the same generated source, built and run on each.

use crate::common::foreign::{Foreign, arm_root, install_for_arm, r_on_arm};
use crate::common::{Run, assert_contains, build_library, program, read, repository, scratch, tool, tree, write};
use std::path::{Path, PathBuf};
use std::process::Command;

const TRIPLES: &str = "x86_64-linux-gnu,aarch64-linux-gnu,x86_64-w64-mingw32";

/// What each language's program prints.
fn expected(platform: Option<Foreign>) -> String {
    let absent = |name: &str, only: &str| format!("{name} does not exist on this platform, only on {only}");
    let [no_descriptor, no_area] =
        [absent("porch_descriptor", "x86_64-linux, aarch64-linux"), absent("porch_glaze", "x86_64-windows")];
    let (constants, size, number, descriptor, area) = match platform {
        None => ("64 -1 3", 24, 1, "7", &*no_area),
        Some(Foreign::Arm) => ("64 255 4", 24, 1, "7", &*no_area),
        Some(Foreign::Windows) => ("256 -1 5", 16, 2, &*no_descriptor, "6"),
    };
    let common = "copy: hello\nlong double: 3 4 6 9";
    format!(
        "constants: {constants}\nsize: {size} {size}\nlast: 42\nnumber: {number}\n{common}\ndescriptor: {descriptor}\narea: {area}\n"
    )
}

/// A folder with this one's files, the library built for `platform`, and a language's package in `out`.
fn porch(name: &str, language: &str, platform: Option<Foreign>) -> PathBuf {
    let folder = scratch(&format!("several-{name}"));
    tree(&repository("tests/abi/several")).iter().for_each(|(path, text)| write(folder.join(path), text));
    tool(&folder).args(["--spec", "porch.yaml", "--strict", "--out", "out", "--target", language]).succeeds();
    match platform {
        None => drop(build_library(&folder.join("porch.c"), &folder, "porch", &[])),
        Some(platform) => {
            let file = if platform == Foreign::Windows { "porch.dll" } else { "libporch.so" };
            program(platform.compiler(), &folder).args(["-shared", "-fPIC", "porch.c", "-o", file]).succeeds();
        }
    }
    folder
}

/// Builds `main` against the package's `project`, and gives the command that runs it.
fn ada_program(folder: &Path, project: &str, main: &str, platform: Option<Foreign>) -> Command {
    let builder = r#"package Builder is for Executable_Suffix use ".exe"; end Builder;"#;
    let attributes = format!(r#"for Main use ("{main}.adb"); for Object_Dir use "obj"; {builder}"#);
    write(folder.join("main.gpr"), format!(r#"with "out/ada/{project}.gpr"; project Main is {attributes} end Main;"#));
    let options = platform.map(|platform| platform.gprbuild_options(folder)).unwrap_or_default();
    let mut build = program("gprbuild", folder);
    build.args(["-q", "-p", "main.gpr", "-XADAFLAGS=-gnatwae -gnatyg"]).args(options).succeeds();
    let executable = folder.join(format!("obj/{main}.exe"));
    let mut command =
        platform.map_or_else(|| program(&executable, folder), |platform| platform.run(&executable, folder));
    command.env("LD_LIBRARY_PATH", folder);
    command
}

fn ada_on(name: &str, platform: Option<Foreign>) {
    let folder = porch(name, "ada", platform);
    let printed = ada_program(&folder, "porches", "main", platform).succeeds().stdout;
    assert_eq!(printed.replace('\r', "").replace("  ", " "), expected(platform));
}

#[test]
fn ada_on_arm() {
    ada_on("ada-arm", Some(Foreign::Arm));
}

#[test]
#[ignore = "it needs wine: scripts/platforms"]
fn ada_on_windows_and_here() {
    ada_on("ada-windows", Some(Foreign::Windows));
    ada_on("ada", None);
}

#[test]
#[ignore = "it needs R for aarch64: scripts/platforms"]
fn r_on_arm_and_here() {
    let folder = porch("r-arm", "r", Some(Foreign::Arm));
    let library = folder.join("library");
    install_for_arm(&mut program("R", &folder), &library).arg("out/r").succeeds();
    assert_eq!(r_on_arm(&folder.join("main.R"), &library, &folder).succeeds().stdout, expected(Some(Foreign::Arm)));

    let folder = porch("r", "r", None);
    program("R", &folder).args(["CMD", "INSTALL", "--library=.", "out/r"]).succeeds();
    let run =
        |script| program("Rscript", &folder).arg(script).envs([("R_LIBS", "."), ("LD_LIBRARY_PATH", ".")]).succeeds();
    assert_eq!(run("main.R").stdout, expected(None));
    run("out/r/tests/generated.R");
}

#[test]
#[ignore = "it needs wine and R for aarch64: scripts/platforms"]
fn zlib_on_arm_and_on_windows() {
    let copies = [
        (Foreign::Arm, arm_root().join("lib/aarch64-linux-gnu/libz.so.1")),
        (Foreign::Windows, "/usr/x86_64-w64-mingw32/lib/zlib1.dll".into()),
    ];
    for (platform, library) in copies {
        let folder = scratch(&format!("several-zlib-{}", platform.triple()));
        tool(&folder)
            .args(["--spec", "zlib", "--strict", "--out", "out", "--target", "all", "--triple", TRIPLES])
            .succeeds();
        std::fs::copy(&library, folder.join(library.file_name().unwrap())).unwrap();
        for name in ["zlib_round_trip.adb", "expect.ads", "expect.adb"] {
            write(folder.join(name), read(repository("tests/ada/programs").join(name)));
        }
        ada_program(&folder, "zlib", "zlib_round_trip", Some(platform)).succeeds();
        if platform == Foreign::Arm {
            install_for_arm(&mut program("R", &folder), &folder.join("library")).arg("out/r").succeeds();
            r_on_arm(&repository("tests/abi/several/zlib.R"), &folder.join("library"), &folder).succeeds();
        }
    }
}

/// No Julia for another platform is at hand. This one runs, as it would on Arm, without closures for C.
#[test]
fn julia_takes_this_platforms_part() {
    let folder = porch("julia", "julia", None);
    let callbacks = folder.join("out/julia/src/runtime/callbacks.jl");
    let without = read(&callbacks).replace("HAS_CLOSURES = Sys.ARCH in (:x86_64, :i686)", "HAS_CLOSURES = false");
    assert_ne!(without, read(&callbacks));
    write(callbacks, without);
    program(Foreign::Windows.compiler(), &folder).args(["-shared", "porch.c", "-o", "porch.dll"]).succeeds();
    let mut julia = program("julia", &folder);
    julia.args(["--startup-file=no", "-O0", "--project=out/julia", "main.jl"]);
    julia
        .env("JULIA_DEPOT_PATH", format!("{}/depot:", folder.display()))
        .env("PORCH_LIBRARY", folder.join("libporch.so"));
    assert_eq!(julia.succeeds().stdout, expected(None).replace("long double: 3 4 6 9\n", ""));
}

fn compile_r(compiler: &str, folder: &Path, files: &str) -> Command {
    let mut shell = program("sh", folder);
    let flags = "-std=gnu11 -fsyntax-only -Wall -Wextra -Wno-missing-field-initializers -pedantic -Werror $(R CMD config --cppflags)";
    shell.arg("-c").arg(format!("{compiler} {flags} out/r/src/{files}"));
    shell
}

#[test]
fn rs_c_compiles_for_windows_without_a_warning() {
    let folder = porch("r-windows", "r", None);
    compile_r("x86_64-w64-mingw32-gcc", &folder, "*.c").succeeds();
    assert_contains(
        &compile_r("i686-linux-gnu-gcc", &folder, "package-init.c").exits(1).stderr,
        "add this platform to",
    );
}

#[test]
fn a_package_for_one_platform_serves_another_only_if_all_is_known_to_agree() {
    let headers =
        [("#include <fcntl.h>\n#define FLAG O_NOFOLLOW\nint is_flag(int f);\n", false), ("int twice(int n);\n", true)];
    for (header, agrees) in headers {
        let folder = scratch("several-one");
        write(folder.join("p.h"), header);
        tool(&folder).args(["p.h", "--name", "pp", "--library", "p", "--out", "out", "--target", "all"]).succeeds();
        let mut gnat = program("aarch64-linux-gnu-gcc", &folder);
        gnat.args(["-c", "-Iout/ada/src", "out/ada/src/pp-platform_check.ads"]);
        for outcome in [compile_r("aarch64-linux-gnu-gcc", &folder, "package-init.c").outcome(), gnat.outcome()] {
            assert_eq!(outcome.code == Some(0), agrees, "{}", outcome.stderr);
            assert_eq!(outcome.stderr.contains("add this platform to"), !agrees, "{}", outcome.stderr);
        }
        assert_eq!(read(folder.join("out/julia/src/raw/layouts.jl")).contains(":aarch64"), agrees);
    }
}

#[test]
fn a_type_that_one_platform_has_is_shared_with_a_user_on_all() {
    let folder = scratch("several-uses");
    let only = |declared: &str| format!("#ifdef _WIN32\n{declared}\n#endif\n");
    let types = "typedef struct { int n; } pane; typedef enum { CLEAR } glass; typedef enum { SHUT } unused;";
    write(folder.join("sash.h"), only(&format!("{types} pane sash_pane(glass it);")) + "int sash_count(void);");
    write(
        folder.join("wall.h"),
        "#include \"sash.h\"\nint wall_count(void);\n".to_owned() + &only("void wall_fit(pane it);"),
    );
    let generate = |name: &str, more: &str| {
        write(folder.join(format!("{name}.yaml")), format!("format: 1\nheaders: {name}.h\nlibrary: {name}\n{more}"));
        tool(&folder).args(["--target", "ada", "--triple", TRIPLES, "--spec", &format!("{name}.yaml")]).outcome()
    };
    assert_contains(&generate("sash", "targets: {ada: {enumerations: gloss}}").stderr, "matches no enum");
    assert_eq!(generate("sash", "targets: {ada: {enumerations: [glass, unused]}}").code, Some(0));
    assert_eq!(generate("wall", "uses: sash.yaml").code, Some(0));

    let call = "Wall.Api.Wall_Fit (Sash.Api.Sash_Pane (Sash.Api.Clear));";
    let handler = "exception when E : others => Ada.Text_IO.Put (Ada.Exceptions.Exception_Message (E));";
    let withs = "with Ada.Exceptions, Ada.Text_IO, Sash.Api, Wall.Api;";
    write(folder.join("main.adb"), format!("{withs} procedure Main is begin {call} {handler} end;"));
    write(folder.join("main.gpr"), r#"with "wall"; project Main is for Main use ("main.adb"); end Main;"#);
    program("gprbuild", &folder).args(["-q", "-p", "-aPout/sash/ada", "-aPout/wall/ada", "main.gpr"]).succeeds();
    assert_contains(
        &program(folder.join("main"), &folder).succeeds().stdout,
        "sash_pane does not exist on this platform",
    );
}

#[test]
fn verify_covers_every_platform() {
    let folder = porch("verify", "r", None);
    let printed = tool(&folder).args(["verify", "--spec", "porch.yaml", "--headers-only"]).succeeds().stdout;
    for compiler in ["cc", "aarch64-linux-gnu-gcc", "x86_64-w64-mingw32-gcc"] {
        assert_contains(&printed, &format!("against {compiler})"));
    }
    assert!(!printed.contains("does not see"), "{printed}");
}
