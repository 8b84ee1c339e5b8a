//! Whole packages, of the fixtures and of real libraries.

use crate::common::{Run, assert_contains, build_library, cuda, fixture, install_depot, read, write};
use crate::{Site, VERSIONS, here, run_programs, versions};

#[test]
fn every_kind_of_parameter_makes_the_round_trip() {
    let mut site = Site::new("tank");
    build_library(&fixture("tank/tank.c"), &site.folder, "tank", &[]);
    build_library(&fixture("tank/pump.c"), &site.folder, "pump", &["tank"]);
    let tank = site.generate("tank", &[&"--spec", &fixture("tank/shimmed.yaml")]);
    site.generate("pump", &[&"--spec", &fixture("tank/pump.yaml")]);
    let programs = [here("programs/tank.jl"), here("programs/pump.jl"), tank.join("test/runtests.jl")];
    for version in versions(VERSIONS[0]) {
        run_programs(&mut site.julia(version), &programs);
    }

    // A package finds the one that it uses even later on the load path. Julia alone would not.
    site.load_path.reverse();
    site.julia(VERSIONS[0]).args(["-e", "using Pump, Tank"]).succeeds();

    let packages = std::mem::replace(&mut site.load_path, vec!["@".into()]);
    site.julia(VERSIONS[0]).arg("--project=developed").arg(here("programs/develop.jl")).args(packages).succeeds();
}

#[test]
fn features_work_in_combination_and_under_other_names() {
    let mut site = Site::new("mixer");
    build_library(&fixture("tank/mixer.c"), &site.folder, "mixer", &[]);
    site.variables.extend(install_depot(&site.folder));
    site.generate("mixer", &[&"--strict", &"--spec", &fixture("tank/mixer.yaml")]);
    let depot = site.generate("depot", &[&"--strict", &"--spec", &fixture("tank/renamed.yaml")]);
    run_programs(site.julia(VERSIONS[0]).arg("-O0"), &[here("programs/mixer.jl"), here("programs/depot.jl")]);
    assert_contains(&read(depot.join("src/functions/plumbing.jl")), "function move_by_pump(");
}

#[test]
fn every_line_of_the_cases_holds() {
    let mut site = Site::new("cases");
    build_library(&fixture("cases/all.c"), &site.folder, "types", &[]);
    build_library(&here("fixtures/awkward.c"), &site.folder, "awkward", &[]);
    site.generate("types", &[&"--spec", &fixture("cases/types.yaml")]);
    site.generate("macros", &[&"--library", &"macros", &fixture("cases/macros.h")]);
    site.generate("names", &[&"--library", &"types", &fixture("cases/names.h")]);
    let awkward = site.generate("awkward", &[&"--spec", &here("fixtures/awkward.yaml")]);
    let programs = [here("programs/cases.jl"), here("programs/awkward.jl"), awkward.join("test/runtests.jl")];
    for version in versions(VERSIONS[1]) {
        run_programs(site.julia(version).arg("-O0"), &programs);
    }
}

#[test]
fn real_libraries_answer() {
    let mut site = Site::new("real");
    let include = cuda("13.1").join("include");
    let cudart = site.generate("cudart", &[&"--spec", &"cudart", &"-I", &include]);
    site.generate("cuda", &[&"--spec", &"cuda", &"-I", &include]);
    site.generate("zlib", &[&"--spec", &"zlib"]);
    site.generate("z", &[&"--name", &"z", &"--library", &"z", &"zlib.h"]);
    let mut julia = site.julia(VERSIONS[0]);
    julia.arg("-O0").envs(crate::common::only_on_library_path(&cuda("13.1").join("lib")));
    run_programs(&mut julia, &[here("programs/real.jl"), cudart.join("test/runtests.jl")]);

    let mut julia = site.julia(VERSIONS[0]);
    julia.args(["-O0", "-e", "using CUDART; cudaGetDeviceCount()"]).env("CUDART_LIBRARY", cuda("12.9").join("lib"));
    assert_contains(&julia.exits(1).stderr, "needs version 13 of the library cudart, but found version 12.9");

    let stand_in = build_library(&here("fixtures/devices.c"), &site.folder, "devices", &[]);
    let mut julia = site.julia(VERSIONS[0]);
    julia.arg("-O0").env("CUDA_LIBRARY", &stand_in).env("CUDART_LIBRARY", &stand_in);
    run_programs(&mut julia, &[here("programs/devices.jl")]);
}

#[test]
fn options_rename_hook_and_borrow_from_other_packages() {
    let mut site = Site::new("styled");
    let library = build_library(&fixture("tank/tank.c"), &site.folder, "vendored", &[]);
    let styled = site.generate("styled", &[&"--spec", &here("fixtures/styled.yaml")]);
    site.load_path.insert(0, here("fixtures/Vendor"));
    let mut julia = site.julia(VERSIONS[0]);
    run_programs(
        julia.arg("-O0").env("VENDOR_LIBRARY", library),
        &[here("programs/styled.jl"), styled.join("test/runtests.jl")],
    );
}

#[test]
fn no_result_is_read_late_and_nothing_is_freed_twice() {
    let mut site = Site::new("crates");
    build_library(&here("fixtures/crates.c"), &site.folder, "crates", &[]);
    let package = site.generate("crates", &[&"--strict", &"--spec", &here("fixtures/crates.yaml")]);
    for version in versions(VERSIONS[1]) {
        run_programs(&mut site.julia(version), &[here("programs/crates.jl"), package.join("test/runtests.jl")]);
    }
}

#[test]
fn the_collector_frees_at_safe_moments_and_in_order() {
    let mut site = Site::new("ledger");
    build_library(&here("fixtures/ledger.c"), &site.folder, "ledger", &[]);
    site.generate("ledger", &[&"--strict", &"--spec", &here("fixtures/ledger.yaml")]);
    for version in versions(VERSIONS[0]) {
        let printed = run_programs(site.julia(version).args(["-O0", "--threads=2"]), &[here("programs/ledger.jl")]);
        let order = printed.split_once("at exit:").unwrap().1;
        for (earlier, later) in [('1', '4'), ('2', '3'), ('3', '4'), ('4', '5')] {
            assert!(order.find(earlier).unwrap() < order.find(later).unwrap(), "{order}");
        }
    }
}

#[test]
fn direct_linking_binds_every_symbol_on_loading_or_lists_all_that_are_missing() {
    let mut site = Site::new("direct");
    write(site.folder.join("linked.h"), "int present(void), absent(void), gone(int); extern int here, lost;");
    write(
        site.folder.join("linked.yaml"),
        "{format: 1, headers: [linked.h], name: linked, library: linked, link: direct}",
    );
    site.generate("linked", &[&"--strict", &"--spec", &"linked.yaml"]);
    let load = |source: &str, version| {
        write(site.folder.join("linked.c"), format!("int here; int present(void) {{ return 7; }} {source}"));
        build_library(&site.folder.join("linked.c"), &site.folder, "linked", &[]);
        let program = "using Linked; print(count(entry -> entry.address != C_NULL, Linked.C.ENTRIES′), ' ', present())";
        let mut julia = site.julia(version);
        julia.args(["-O0", "-e", program]);
        julia
    };
    for version in VERSIONS {
        let refusal = load("", version).exits(1).stderr;
        assert_contains(&refusal, "LibraryError: these are not in");
        assert_contains(&refusal, "liblinked.so:\n  absent, gone, lost\n");
        let whole = "int lost; int absent(void) { return 0; } int gone(int x) { return x; }";
        assert_eq!(load(whole, version).succeeds().stdout, "5 7");
    }
}

#[test]
fn a_package_refuses_a_platform_where_its_layouts_do_not_hold() {
    let mut site = Site::new("foreign");
    write(site.folder.join("pair.h"), "struct couple { long first, second; };");
    let package = site.generate("pair", &[&"--name", &"couples", &"--triple", &"i686-linux-gnu", &"pair.h"]);
    assert_contains(&read(package.join("src/raw/types.jl")), "first::Clong");
    let outcome = site.julia(VERSIONS[0]).args(["-O0", "--compiled-modules=no", "-e", "using Couples"]).exits(1);
    assert_contains(&outcome.stderr, "they are for i686-linux");

    // The layouts are checked too, for a platform that only has the same name.
    let checks = package.join("src/raw/layouts.jl");
    write(&checks, read(&checks).replace(":i686", ":x86_64"));
    let outcome = site.julia(VERSIONS[0]).args(["-O0", "--compiled-modules=no", "-e", "using Couples"]).exits(1);
    assert_contains(&outcome.stderr, "couple is not laid out as it was in C");
}
