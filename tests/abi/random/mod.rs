//! Random records travel by value from C into each language and back, among random parameters and through callbacks.
//!
//! `ABI_SEED=N` tries other records, and `ABI_RECORDS=N` more of them.

mod library;
mod model;
mod programs;

pub use programs::in_frame;

use crate::common::{Report, Run, program, scratch, tool, write};
use crate::languages::{Language, Package};

/// `compiler` builds the library. The package is built as usual, with GCC, so only a library of GCC's gets a shim.
fn values_make_the_round_trip(language: Language, compiler: &str) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |number| number.parse().unwrap());
    let seed = setting("ABI_SEED", 1);
    let records = model::records(seed, setting("ABI_RECORDS", 60) as usize);
    let folder = scratch(&format!("random-{}-{compiler}", language.name()));
    write(folder.join("shapes.h"), library::header(&records));
    write(folder.join("shapes.c"), library::source(&records));
    program(compiler, &folder).args(["-shared", "-fPIC", "-O1", "-w", "shapes.c", "-o", "libshapes.so"]).succeeds();

    let has_shim = compiler == "gcc";
    let spec = format!(
        "format: 1\nname: shapes\nheaders: shapes.h\nlibrary: ./libshapes.so\ncompiler: {compiler}\nshim: {has_shim}\n\
         rules: [{{match: {{parameter: visit}}, set: {{scope: call}}}}]\n"
    );
    write(folder.join("bindgen-multi.yaml"), spec);
    tool(&folder).args(["--target", language.name(), "--out", "out", "--report", "report.json"]).succeeds();
    let report = Report::read(folder.join("report.json"));
    let name = report.0["packages"][language.name()].as_str().unwrap();
    let package = Package { language, folder: &folder, name, library_folders: &[] };
    let program = programs::Program::new(language, &records, &report);
    let (bound, all, least_percent) = (program.bound_functions(), 3 * records.len(), if has_shim { 85 } else { 65 });
    println!("{bound} of {all} functions are bound");
    assert!(100 * bound >= least_percent * all, "seed {seed}: too few functions are bound");

    let printed = package.build().and_then(|()| package.run(&program.source(), &program.names()));
    let printed = printed.unwrap_or_else(|failure| panic!("seed {seed}: {failure}"));
    assert_eq!(printed.trim(), format!("{} checks", program.checks()), "seed {seed}, in {}", folder.display());
}

#[test]
fn r_and_gcc() {
    values_make_the_round_trip(Language::R, "gcc");
}

#[test]
fn julia_and_gcc() {
    values_make_the_round_trip(Language::Julia, "gcc");
}

#[test]
fn ada_and_gcc() {
    values_make_the_round_trip(Language::Ada, "gcc");
}

#[test]
#[ignore = "slow: scripts/test --test abi random -- --ignored"]
fn r_and_clang() {
    values_make_the_round_trip(Language::R, "clang");
}

#[test]
#[ignore = "slow: scripts/test --test abi random -- --ignored"]
fn julia_and_clang() {
    values_make_the_round_trip(Language::Julia, "clang");
}

#[test]
#[ignore = "slow: scripts/test --test abi random -- --ignored"]
fn ada_and_clang() {
    values_make_the_round_trip(Language::Ada, "clang");
}
