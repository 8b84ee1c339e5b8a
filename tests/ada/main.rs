//! Builds the generated Ada packages with GNAT, and runs the programs in `programs` against them.

#[path = "../common/mod.rs"]
pub mod common;
mod harness;
mod light;
mod thick;

use common::{Run, assert_contains, build_library, cuda, fixture, manual_blocks, program, read, repository, write};
use harness::{Workshop, passed};
use pretty_assertions::assert_eq;
use std::path::PathBuf;

const TANK_PROGRAMS: [&str; 3] = ["tank_values", "tank_lifetimes", "tank_callbacks"];

fn tank(workshop: &mut Workshop) -> PathBuf {
    build_library(&fixture("tank/tank.c"), &workshop.folder, "tank", &[]);
    let project = workshop.package("tank", &[&"--spec", &fixture("tank/shimmed.yaml")]);
    workshop.passes(&TANK_PROGRAMS);
    project
}

#[test]
fn tank_works_unoptimized_and_with_its_neighbours() {
    let mut workshop = Workshop::new("tank");
    let project = tank(&mut workshop);

    workshop.build(&["-c", "thin_client.ads"], None).succeeds();
    assert_contains(&workshop.build(&["host_for_device"], None).exits(4).stderr, "host_for_device.adb:8");
    assert_contains(&workshop.build(&["nested_listener"], None).exits(4).stderr, "must not be deeper");

    workshop.strictly(&project.with_file_name("tests/test_tank.gpr"), &[]).succeeds();
    assert_eq!(workshop.program("tank/ada/bin/test_tank").succeeds().stdout, "TANK_LIBRARY is loaded\n");

    let blocks = manual_blocks("ada");
    let block = |info: &str| &blocks.iter().find(|(it, _)| it == info).unwrap().1;
    write(workshop.folder.join("manual/tour.adb"), block("ada tour.adb"));
    write(workshop.folder.join("manual/gauges.adb"), block("ada gauges.adb"));
    workshop.build(&["tour", "gauges"], Some(&workshop.folder.join("manual"))).succeeds();
    workshop.program("gauges").succeeds();
    assert_eq!(workshop.program("tour").succeeds().stdout, *block("text output"));

    build_library(&fixture("tank/pump.c"), &workshop.folder, "pump", &["tank"]);
    workshop.package("pump", &[&"--spec", &fixture("tank/pump.yaml")]);
    workshop.passes(&["pump_uses"]);
}

#[test]
fn tank_works_optimized() {
    tank(&mut Workshop::optimized("optimized"));
}

#[test]
fn features_work_in_combination() {
    let mut workshop = Workshop::optimized("mixer");
    build_library(&fixture("tank/mixer.c"), &workshop.folder, "mixer", &[]);
    workshop.package("mixer", &[&"--strict", &"--spec", &fixture("tank/mixer.yaml")]);
    workshop.passes(&["mixer_combinations"]);
}

#[test]
fn overloads_convert_what_they_pass_on_and_ownership_holds() {
    let (mut workshop, folder) = (Workshop::optimized("depths"), repository("tests/ada/depths"));
    build_library(&folder.join("depths.c"), &workshop.folder, "depths", &[]);
    for name in ["depths", "untyped"] {
        let project = workshop.package(name, &[&"--strict", &"--spec", &folder.join(format!("{name}.yaml"))]);
        let bodies = read(project.with_file_name(format!("src/{name}-api.adb")));
        assert_eq!(bodies.matches("Thin.Api.Block_Make ").count(), 1, "{bodies}");
    }
    workshop.passes(&["depths_overloads", "depths_ownership"]);
    passed(&workshop.program("depths_ownership").arg("many").succeeds());
}

#[test]
fn chosen_and_renamed_functions_of_two_libraries_work() {
    let mut workshop = Workshop::new("depot");
    workshop.variables.extend(common::install_depot(&workshop.folder));
    let project = workshop.package("depot", &[&"--strict", &"--spec", &fixture("tank/renamed.yaml")]);
    workshop.passes(&["depot_renamed"]);
    let declared =
        read(project.with_file_name("src/depot-pump.ads")) + &read(project.with_file_name("src/depot-tank.ads"));
    assert!(!["First_By_Pump", "Old_Count", "Clone"].iter().any(|name| declared.contains(name)), "{declared}");
}

#[test]
fn a_package_builds_and_runs_without_its_library_and_refuses_another_layout() {
    let mut workshop = Workshop::new("missing");
    let project = workshop.package("tank", &[&"--spec", &fixture("tank/tank.yaml")]);
    workshop.build(&["tank_missing"], None).succeeds();
    let elsewhere = common::scratch("elsewhere");
    let library = build_library(&fixture("tank/tank.c"), &elsewhere, "tank", &[]);
    std::fs::rename(library, elsewhere.join("libtank.so.10")).unwrap();
    write(elsewhere.join("libtank.so.9"), "an older version, which is not tried first");
    passed(&workshop.program("tank_missing").arg(&elsewhere).succeeds());

    let types = project.with_file_name("src/tank-c_types.ads");
    write(&types, read(&types).replace("Size => 64 * 8", "Size => 72 * 8"));
    assert_contains(
        &workshop.gprbuild(&project).args(["-f", "-u", "tank-c_types.adb"]).exits(4).stderr,
        "not C's layout",
    );
}

#[test]
fn the_cases_give_what_is_written_beside_them() {
    let mut workshop = Workshop::new("cases");
    build_library(&fixture("cases/all.c"), &workshop.folder, "types", &[]);
    workshop.package("types", &[&"--spec", &fixture("cases/types.yaml")]);
    for name in ["macros", "names"] {
        workshop.package(name, &[&"--name", &name, &"--library", &"types", &fixture(&format!("cases/{name}.h"))]);
    }
    workshop.passes(&["cases"]);
}

#[test]
fn awkward_declarations_work_however_they_are_linked() {
    for spec in ["awkward", "direct"] {
        let mut workshop = Workshop::new(&format!("{spec} with spaces, é"));
        program("cp", &workshop.folder).arg("-R").arg(repository("tests/ada/awkward")).arg("c").succeeds();
        build_library(&workshop.folder.join("c/awkward.c"), &workshop.folder.join("c"), "awkward", &[]);
        workshop.package("awkward", &[&"--spec", &format!("c/{spec}.yaml")]);
        workshop.passes(&["awkward_library"]);
    }
}

#[test]
fn alire_builds_a_crate_and_its_pins_survive_regeneration() {
    let folder = common::scratch("alire");
    write(folder.join("base.h"), "typedef struct { int id; } part;");
    write(folder.join("top.h"), "#include \"base.h\"\nint weigh(part it);");
    write(folder.join("base.yaml"), "format: 1\nname: b\nheaders: base.h\nmaintainer: Nobody");
    let top = |version| {
        let about = format!("version: {version}\ndescription: {}\nlicense: MIT OR Apache-2.0", "é".repeat(72));
        write(folder.join("top.yaml"), format!("format: 1\nname: top\nheaders: top.h\nuses: base.yaml\n{about}"));
        common::tool(&folder).args(["--target", "ada", "--spec", "top.yaml"]).succeeds();
    };
    common::tool(&folder).args(["--target", "ada", "--spec", "base.yaml"]).succeeds();
    top("1.0.0");

    let alr = |arguments: &[&str]| {
        let mut command = program("alr", &folder.join("out/top/ada"));
        command.env("ALR_CONFIG", folder.join("settings")).arg("--non-interactive").args(arguments).succeeds().stdout
    };
    // With an index of its own, Alire needs no network.
    write(folder.join("index/index.toml"), "version = \"1.2.1\"\n");
    alr(&["config", "--global", "--set", "toolchain.assistant", "false"]);
    alr(&["index", "--name", "empty", "--add", folder.join("index").to_str().unwrap()]);
    alr(&["pin", "b_ada", "--use", "../../b/ada"]);
    top("2.0.0");
    assert_contains(&alr(&["show"]), "top=2.0.0");
    assert_contains(&alr(&["build"]), "Build finished successfully");
}

#[test]
fn zlib_restores_what_it_compressed() {
    let mut workshop = Workshop::new("zlib");
    workshop.package("zlib", &[&"--spec", &"zlib"]);
    workshop.passes(&["zlib_round_trip"]);
}

#[test]
fn host_code_for_adacores_binding_compiles_and_runs() {
    let (mut workshop, toolkit) = (Workshop::new("cuda"), cuda("13.1"));
    let project = workshop.package("cuda", &[&"--spec", &"cudart", &"-I", &toolkit.join("include")]);
    workshop.package("cuda_driver", &[&"--spec", &"cuda", &"-I", &toolkit.join("include")]);
    workshop.build(&["cudart_host", "driver_beside_runtime"], None).succeeds();
    passed(&workshop.program("cudart_host").env("CUDART_LIBRARY", toolkit.join("lib")).succeeds());
    let refusal = workshop.program("cudart_host").env("CUDART_LIBRARY", cuda("12.9").join("lib")).exits(1).stderr;
    assert_contains(&refusal, "needs version 13 of the library cudart, but found version 12.9");
    let stub = toolkit.join("lib/stubs/libcuda.so");
    passed(&workshop.program("driver_beside_runtime").env("CUDA_LIBRARY", stub).succeeds());

    // Only an optimizing build warns of aliasing, which a pointer constant's conversion could cause.
    workshop.strictly(&project, &["-XCUDA_BUILD=release", "-u", "cuda-driver_types.adb"]).succeeds();

    // No compiler for the device is at hand, so its variant is only checked for legality.
    workshop.strictly(&project, &["-XCUDA_SIDE=device", "-c"]).arg("-gnatc").succeeds();
    let body = read(project.with_file_name("src/device/cuda-runtime_api.adb"));
    assert_contains(&body, "llvm.nvvm.read.ptx.sreg.warpsize");
}

/// Builds the example `examples/<spec>/<name>.adb`.
fn example(spec: &str, root: &str, name: &str) -> Workshop {
    let mut workshop = Workshop::new(spec);
    workshop.package(root, &[&"--spec", &spec]);
    let mut build = workshop.build(&[name], Some(&repository(&format!("examples/{spec}"))));
    // GSL returns NaN for a domain error, which is invalid data to the validity checks, so it is built again without them.
    build
        .args(["-gnatwa", "-gnatwe", "-gnatyy"])
        .args((spec == "gsl").then_some(["-gnatVn", "-gargs", "-s"]).iter().flatten())
        .succeeds();
    workshop
}

#[test]
fn the_sqlite_example_queries_with_a_callback() {
    let expected = "name=Earth moons=1\nname=Mars moons=2\n\
                    sqlite3_step: SQLITE_CONSTRAINT (19): ";
    let workshop = example("sqlite3", "sqlite", "query");
    let printed = workshop.program("query").succeeds().stdout;
    assert!(printed.starts_with(expected), "{printed}");
    workshop.build(&["exact"], Some(&common::fixture("sqlite"))).succeeds();
    workshop.program("exact").succeeds();
}

#[test]
#[ignore = "slow"]
fn the_science_examples_give_the_known_answers() {
    let printed = example("gsl", "gsl", "tour").program("tour").succeeds().stdout;
    assert!(printed.starts_with("gsl_sf_log: GSL_EDOM (1): domain error"), "{printed}");
    assert_eq!(example("sdl2", "sdl2", "draw").program("draw").succeeds().stdout, "the watch saw 7\n");
    let workshop = example("hdf5", "hdf5", "matrix");
    common::assert_moons(&workshop.folder, &workshop.program("matrix").succeeds().stdout);
}

#[test]
fn the_zstd_example_compresses_a_file() {
    let workshop = example("zstd", "zstd", "compress");
    let plain: String = (0..200_000).map(|number| format!("{number}\n")).collect();
    write(workshop.folder.join("plain"), &plain);
    workshop.program("compress").args(["plain", "packed"]).succeeds();
    assert!(workshop.folder.join("packed").metadata().unwrap().len() < plain.len() as u64 / 2);
    assert!(program("zstd", &workshop.folder).args(["-dc", "packed"]).succeeds().stdout == plain);
}

#[test]
fn the_opencl_example_runs_a_kernel() {
    let printed = example("opencl", "opencl", "saxpy").program("saxpy").succeeds().stdout;
    assert_eq!(printed, "saxpy is right for 1024 numbers\n");
}
