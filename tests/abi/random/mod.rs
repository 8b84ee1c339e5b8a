//! Random records travel by value from C into each language and back, among random parameters.
//!
//! `ABI_SEED=N` tries other records.

mod library;
mod model;
mod programs;

use crate::common::{Report, Run, build_library, scratch, tool, write};
use crate::languages::{Language, Package};

const RECORDS: usize = 60;

fn values_make_the_round_trip(language: Language) {
    let seed = std::env::var("ABI_SEED").map_or(1, |seed| seed.parse().unwrap());
    let records = model::records(seed, RECORDS);
    let folder = scratch(&format!("random-{}", language.name()));
    write(folder.join("shapes.h"), library::header(&records));
    write(folder.join("shapes.c"), library::source(&records));
    build_library(&folder.join("shapes.c"), &folder, "shapes", &[]);

    let options = ["--target", language.name(), "--out", "out", "--shim", "--library", "./libshapes.so", "shapes.h"];
    tool(&folder).args(options).args(["--report", "report.json"]).succeeds();
    let report = Report::read(folder.join("report.json"));
    let name = report.0["packages"][language.name()].as_str().unwrap();
    let package = Package { language, folder: &folder, name, library_folders: &[] };
    let program = programs::Program::new(language, &records, &report);

    let printed = package.build().and_then(|()| package.run(&program.source(), &program.names()));
    let printed = printed.unwrap_or_else(|failure| panic!("seed {seed}: {failure}"));
    assert_eq!(printed.trim(), format!("{} checks", program.checks()), "seed {seed}, in {}", folder.display());
}

#[test]
fn r() {
    values_make_the_round_trip(Language::R);
}

#[test]
fn julia() {
    values_make_the_round_trip(Language::Julia);
}

#[test]
fn ada() {
    values_make_the_round_trip(Language::Ada);
}
