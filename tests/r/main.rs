//! R packages, installed by R and used by the programs in this folder.

#[path = "../common/mod.rs"]
pub mod common;

use common::{Run, assert_contains, build_library, cuda, fixture, program, read, repository, scratch, tool, write};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Optimising and byte-compiling are most of an install's time, and benches/r and scripts/check-r do both.
const FLAGS: &str = "CFLAGS = -g -O0 -Wall -Wextra -Wno-missing-field-initializers -pedantic -Werror\n";

/// A folder with C libraries and an R library.
struct Site(PathBuf);

impl Site {
    fn new(name: &str) -> Self {
        let site = Self(scratch(name));
        write(site.0.join("library/Makevars"), FLAGS);
        site
    }

    fn r(&self, name: &str) -> Command {
        let mut command = program(name, &self.0);
        command.env("R_LIBS", self.0.join("library")).env("R_MAKEVARS_USER", self.0.join("library/Makevars"));
        command.env("LD_LIBRARY_PATH", &self.0);
        command
    }

    fn install(&self, package: &str, options: &[&str]) {
        let mut install = self.r("R");
        install.args(["CMD", "INSTALL", "--no-byte-compile", package]).args(options).env("MAKEFLAGS", "--silent");
        let said = install.succeeds().stderr;
        assert!(!said.to_lowercase().contains("warning"), "{said}");
    }

    fn generate<S: AsRef<OsStr>>(&self, name: &str, arguments: impl IntoIterator<Item = S>) -> String {
        tool(&self.0).args(["--target", "r", "--out", name]).args(arguments).succeeds();
        format!("{name}/r")
    }

    fn bind(&self, name: &str, spec: impl AsRef<OsStr>, options: &[&str]) {
        self.install(&self.generate(name, [OsStr::new("--spec"), spec.as_ref()]), options);
    }

    /// A program of this folder, after the harness.
    fn script(&self, name: &str) -> Command {
        let path = self.0.join(name);
        write(&path, read(repository("tests/r/harness.R")) + &read(repository("tests/r").join(name)));
        let mut command = self.r("Rscript");
        command.arg(path);
        command
    }
}

static TANK: LazyLock<Site> = LazyLock::new(|| {
    let site = Site::new("tank");
    build_library(&fixture("tank/tank.c"), &site.0, "tank", &[]);
    site.bind("tank", fixture("tank/tank.yaml"), &[]);
    site
});

#[test]
fn every_function_of_the_fixture_works() {
    assert_contains(&TANK.script("tank.R").succeeds().stdout, "nothing is left");
}

#[test]
fn features_work_in_combination() {
    let site = Site::new("mixer");
    build_library(&fixture("tank/mixer.c"), &site.0, "mixer", &[]);
    site.bind("mixer", fixture("tank/mixer.yaml"), &["--no-docs"]);
    assert_contains(&site.script("mixer.R").succeeds().stdout, "nothing is left");
}

static OWN: LazyLock<Site> = LazyLock::new(|| {
    let site = Site::new("own");
    build_library(&repository("tests/r/owning/own.c"), &site.0, "own", &[]);
    site.bind("own", repository("tests/r/owning/own.yaml"), &["--no-docs"]);
    site
});

#[test]
fn ownership_holds_through_callbacks_forks_views_and_copies() {
    OWN.script("owning.R").succeeds();
}

#[test]
fn ownership_holds_through_unloading_and_exit() {
    let said = OWN.script("unloading.R").succeeds().stdout;
    assert!(said.ends_with("at exit: 0 1 2 3 4 5 "), "{said}");
}

#[test]
fn packages_share_captures_and_contexts() {
    OWN.bind("twin", repository("tests/r/owning/twin.yaml"), &["--no-docs"]);
    let mut script = OWN.script("sharing.R");
    script.env("TANK_PACKAGES", TANK.0.join("library")).env("TANK_LIBRARY", TANK.0.join("libtank.so")).succeeds();
}

#[test]
fn converters_replace_types_and_parameters() {
    let site = Site::new("swap");
    build_library(&repository("tests/r/replaced/swap.c"), &site.0, "swap", &[]);
    site.bind("swap", repository("tests/r/replaced/swap.yaml"), &[]);
    site.script("replaced.R").succeeds();
}

#[test]
fn chosen_and_renamed_functions_of_two_libraries_work_beside_hand_written_c() {
    let site = Site::new("depot");
    let variables = common::install_depot(&site.0);
    let spec = repository("tests/r/depot/depot.yaml");
    tool(&site.0)
        .args(["--strict", "--target", "r", "--out", "depot", "--spec"])
        .arg(spec)
        .envs(variables.clone())
        .succeeds();
    write(site.0.join("depot/r/src/by-hand.c"), read(repository("tests/r/depot/by-hand.c")));
    site.install("depot/r", &["--no-docs"]);
    site.script("depot.R").envs(variables).succeeds();
    assert_contains(&read(site.0.join("depot/r/R/plumbing.R")), "moveByPump <- ");
}

#[test]
fn the_generated_tests_pass() {
    TANK.r("Rscript").arg("tank/r/tests/generated.R").succeeds();
}

#[test]
fn a_package_loads_without_its_library() {
    TANK.script("missing.R").env_remove("LD_LIBRARY_PATH").env("FOLDER", &TANK.0).succeeds();
}

#[test]
fn a_package_takes_the_objects_of_one_that_it_uses() {
    build_library(&fixture("tank/pump.c"), &TANK.0, "pump", &["tank"]);
    TANK.bind("pump", fixture("tank/pump.yaml"), &["--no-docs"]);
    TANK.script("pump.R").succeeds();
}

#[test]
fn every_symbol_has_the_prefix() {
    let objects = glob::glob(&format!("{}/tank/r/src/*.o", TANK.0.display())).unwrap().map(Result::unwrap);
    let listed = program("nm", &TANK.0).args(["--defined-only", "--extern-only", "-j"]).args(objects).succeeds().stdout;
    let foreign: Vec<&str> = listed.lines().filter(|it| !it.starts_with("tank_r_") && !it.ends_with(':')).collect();
    assert_eq!(foreign.concat(), "R_init_tank");
}

#[test]
fn the_runtime_calls_only_reserved_names() {
    Site::new("reserved").script("reserved.R").env("FOLDER", repository("targets/r")).succeeds();
}

#[test]
fn every_case_gives_its_result() {
    let site = Site::new("cases");
    build_library(&fixture("cases/all.c"), &site.0, "cases", &[]);
    site.bind("cases", repository("tests/r/cases.yaml"), &[]);
    site.script("cases.R").succeeds();
}

#[test]
fn a_package_for_other_layouts_does_not_build() {
    let site = Site::new("layouts");
    let header = fixture("cases/types.h");
    let package = site.generate("types", [header.to_str().unwrap(), "--name", "types", "--triple", "i686-linux-gnu"]);
    let include = site.r("R").args(["CMD", "config", "--cppflags"]).succeeds().stdout;
    let source = Path::new(&package).join("src/package-types.c");
    let refusal = program("cc", &site.0).args(include.split_whitespace()).arg("-fsyntax-only").arg(source).exits(1);
    assert_contains(&refusal.stderr, "the size of struct types_r_record_extended differs on this platform");
}

#[test]
fn zlib_does_real_work_without_a_spec() {
    let site = Site::new("zlib");
    site.install(&site.generate("zlib", ["zlib.h", "--name", "z", "--library", "z"]), &["--no-docs"]);
    site.script("zlib.R").succeeds();
}

#[test]
fn the_real_cuda_runtime_answers() {
    let (site, toolkit) = (Site::new("cudart"), cuda("13.1"));
    let package = site.generate("cudart", ["--spec", "cudart", "-I", toolkit.join("include").to_str().unwrap()]);
    site.install(&package, &["--no-docs"]);
    let older = cuda("12.9").join("lib");
    let both = PathBuf::from(std::env::join_paths([&older, &toolkit.join("lib")]).unwrap());
    site.script("cudart.R").envs(common::only_on_library_path(&both)).succeeds();

    let mut call = site.r("Rscript");
    let refusal = call.args(["-e", "cudart::cudaGetDeviceCount()"]).env("CUDART_LIBRARY", older).exits(1).stderr;
    assert_contains(&refusal, "needs version 13 of the library cudart, but found version 12.9");
}

/// Runs an example, which checks its own results, on the package of the shipped spec of that name.
fn example(spec: &str, name: &str) -> (Site, String) {
    let site = Site::new(spec);
    site.bind(spec, spec, &["--no-docs"]);
    let printed = site.r("Rscript").arg(repository("examples").join(spec).join(name)).succeeds().stdout;
    (site, printed)
}

#[test]
#[ignore = "slow"]
fn the_science_examples_give_the_known_answers() {
    common::assert_contains(&example("gsl", "tour.R").1, "GSL_EDOM (1): domain error");
    assert_eq!(example("sdl2", "draw.R").1, "the watch saw 7\n");
    let (site, printed) = example("hdf5", "matrix.R");
    common::assert_moons(&site.0, &printed);
}

#[test]
fn a_database_is_queried_with_a_callback() {
    let (site, _) = example("sqlite3", "query.R");
    site.r("Rscript").arg(common::fixture("sqlite/exact.R")).succeeds();
}

#[test]
fn a_file_is_compressed_as_a_stream() {
    example("zstd", "stream.R");
}

#[test]
fn a_kernel_runs_on_opencl() {
    example("opencl", "kernel.R");
}

#[test]
fn the_examples_in_the_manual_run() {
    let blocks: Vec<String> =
        common::manual_blocks("r").into_iter().filter(|(info, _)| info == "r").map(|(_, text)| text).collect();
    assert!(!blocks.is_empty());
    write(TANK.0.join("manual.R"), blocks.concat());
    TANK.r("Rscript").arg("manual.R").succeeds();
}

#[test]
fn hand_written_code_survives_regeneration() {
    let site = Site::new("living");
    for (name, text) in common::tree(&repository("tests/r/living")) {
        write(site.0.join(name), text);
    }
    build_library(&site.0.join("living.c"), &site.0, "living", &[]);
    let package = site.0.join("package");
    write(package.join("NAMESPACE"), "export(answer)\n");
    write(package.join("DESCRIPTION"), "Package: living\nURL: https://example.org\n");
    write(package.join("R/answer.R"), "answer <- function() .Call(R_answer)\n");
    write(package.join("src/answer.c"), "#include <Rinternals.h>\nSEXP R_answer(void) { return ScalarInteger(42); }\n");
    tool(&site.0).args(["--target", "r"]).succeeds();

    let init = package.join("src/package-init.c");
    let add = |text: String, region: &str, line: &str| {
        let marker = format!("/* bindgen-multi: begin {region} */\n");
        text.replace(&marker, &format!("{marker}{line}\n"))
    };
    let declared = add(read(&init), "declarations", "SEXP R_answer(void);");
    write(&init, add(declared, "routines", "    LIVING_R_ROUTINE(\"R_answer\", R_answer, 0),"));
    write(site.0.join("living.h"), read(site.0.join("living.h")) + "#define LIVING_ADDED 1\n");
    tool(&site.0).args(["--target", "r"]).succeeds();
    tool(&site.0).args(["--target", "r", "--check"]).succeeds();

    site.install("package", &[]);
    site.script("living.R").env_remove("LD_LIBRARY_PATH").succeeds();
}

/// A copy of the hand-written package.
fn adopted(name: &str) -> Site {
    let site = Site::new(name);
    site.r("cp").arg("-r").arg(repository("tests/r/adopted")).arg("pier").succeeds();
    site
}

#[test]
fn a_hand_written_package_goes_on_working_over_the_generated_part() {
    let site = adopted("adopted");
    let package = site.0.join("pier");
    build_library(&package.join("pier.c"), &package, "pier", &[]);
    std::fs::copy(package.join("libpier.so"), site.0.join("libpier.so")).unwrap();
    tool(&package).args(["--target", "r", "--strict"]).succeeds();
    site.install("pier", &[]);
    site.script("adopted.R").env("PIER_LIBRARY", site.0.join("libpier.so")).succeeds();
    tool(&package).args(["--target", "r", "--strict", "--check"]).succeeds();
    assert_contains(&read(package.join("man/pier_lamp.Rd")), "counted from 1");
    assert_contains(&read(package.join("man/pier_newest.Rd")), "of the class \\verb{Boat}");
}

#[test]
fn a_collate_field_keeps_its_order_and_is_only_added_where_needed() {
    let package = adopted("collated").0.join("pier");
    let (path, original) = (package.join("DESCRIPTION"), read(package.join("DESCRIPTION")));
    let regenerated = || {
        tool(&package).args(["--target", "r"]).succeeds();
        read(&path).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    write(&path, original.clone() + "Collate: manual.R gone.R 'classes.R'\n");
    assert_contains(&regenerated(), "'values-pier.R' 'manual.R' 'classes.R' 'built.R' ");
    write(package.join("R/added.R"), "added <- 1\n");
    assert_contains(&regenerated(), "'classes.R' 'built.R' 'added.R' ");
    tool(&package).args(["--target", "r", "--triple", "x86_64-linux-gnu,aarch64-linux-gnu"]).succeeds();
    assert_contains(&read(&path), "Collate:\n    '0-platform.R'\n    'pier.R'\n");

    write(&path, original);
    write(package.join("R/classes.R"), "");
    write(package.join("R/manual.R"), "deeper <- function() pier_depth() + 1\n");
    assert!(!regenerated().contains("Collate:"));
    assert_contains(&read(package.join("src/package-init.c")), "R_useDynamicSymbols(dll, FALSE)");
}

#[test]
fn what_would_not_install_or_run_is_said_with_its_cure() {
    for (index, (file, added, message)) in [
        ("NAMESPACE", "export(pier_gone)\nexportClasses(Lost)", "nothing defines: pier_gone, Lost"),
        ("NAMESPACE", "useDynLib(pier, .fixes = \"C_\")", "would rename the generated routines"),
        ("src/manual.c", "void R_init_pier(DllInfo *dll) {}", "set `own_init: true`"),
        ("src/Makevars", "OBJECTS = manual.o", "leaves out the generated C"),
        ("DESCRIPTION", "Collate.unix: classes.R manual.R", "use one `Collate` field"),
        ("bindgen-multi.yaml", "link: direct", "src/Makevars is in the way"),
        ("R/manual.R", ".Call('R_pier_sink')", "R/manual.R gives `R_pier_sink` 0 of its 1 arguments"),
    ]
    .into_iter()
    .enumerate()
    {
        let package = adopted(&format!("unfit-{index}")).0.join("pier");
        write(package.join(file), read(package.join(file)) + added + "\n");
        assert_contains(&tool(&package).args(["--target", "r", "--strict"]).exits(2).stderr, message);
    }
}

#[test]
fn a_function_in_a_region_can_be_exported() {
    let package = adopted("region-export").0.join("pier");
    tool(&package).args(["--target", "r"]).succeeds();
    let region = "# bindgen-multi: begin mine\nmine <- function() 5\n# bindgen-multi: end mine\n";
    for (file, added) in [("R/pier.R", region), ("NAMESPACE", "export(mine)\n")] {
        write(package.join(file), read(package.join(file)) + added);
    }
    tool(&package).args(["--target", "r", "--strict", "--check"]).succeeds();
}

#[test]
fn an_adopted_package_gains_nothing_that_it_has_its_own_of() {
    let package = adopted("own-metadata").0.join("pier");
    write(package.join("DESCRIPTION"), "Package: pier\nVersion: 1.0\nLicense: GPL-2\nDepends: R (>= 4.2), methods\n");
    write(package.join("man/depth.Rd"), "\\name{depth}\\alias{depth}\\alias{pier_lamp}\n% \\alias{pier_newest}\n");
    tool(&package).args(["--target", "r"]).succeeds();
    assert!(!package.join("LICENSE").exists() && !read(package.join("DESCRIPTION")).contains("Imports:"));
    assert!(!package.join("man/pier_lamp.Rd").exists() && package.join("man/pier_newest.Rd").exists());
}

#[test]
fn wrapped_passes_over_code_that_is_never_compiled() {
    let package = adopted("dead-code").0.join("pier");
    write(
        package.join("hand.c"),
        "#if 0\nint f(void) { return pier_depth(); }\n#else\nint g(void) { return pier_lamp(0); }\n#endif\n",
    );
    write(package.join("bindgen-multi.yaml"), read(package.join("bindgen-multi.yaml")) + "wrapped: {r: [hand.c]}\n");
    tool(&package).args(["--target", "r"]).succeeds();
    let functions = read(package.join("R/pier.R"));
    assert!(functions.contains("pier_depth <- ") && !functions.contains("pier_lamp <- "), "{functions}");
}
