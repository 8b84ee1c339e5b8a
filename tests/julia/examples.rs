//! The programs in `examples`, and those in the manual.

use crate::common::{Run, assert_contains, build_library, fixture, manual_blocks, repository, write};
use crate::{Site, VERSIONS};

/// What an example prints, on the package of the shipped spec that its folder is named after.
fn output(library: &str, file: &str, prepare: impl FnOnce(&Site) -> Vec<&'static str>) -> String {
    let site = shipped(library);
    site.julia(VERSIONS[0]).arg("-O0").arg(example(library, file)).args(prepare(&site)).succeeds().stdout
}

fn shipped(library: &str) -> Site {
    let mut site = Site::new(library);
    site.generate(library, &[&"--spec", &library]);
    site
}

fn example(library: &str, file: &str) -> std::path::PathBuf {
    repository("examples").join(library).join(file)
}

#[test]
#[ignore = "slow"]
fn the_science_examples_give_the_known_answers() {
    assert_contains(&output("gsl", "tour.jl", |_| Vec::new()), "domain error");
    assert_eq!(output("sdl2", "draw.jl", |_| Vec::new()), "the watch saw 7\n");
    let site = shipped("hdf5");
    let printed = site.julia(VERSIONS[0]).arg("-O0").arg(example("hdf5", "matrix.jl")).succeeds().stdout;
    crate::common::assert_moons(&site.folder, &printed);
}

#[test]
fn a_database_is_queried_with_a_callback() {
    let expected = "name = oil, litres = 12.5\nname = water, litres = 40.0\nno such table: barrels\n";
    let site = shipped("sqlite3");
    let run = |file| site.julia(VERSIONS[0]).arg("-O0").arg(file).succeeds().stdout;
    assert_eq!(run(example("sqlite3", "query.jl")), expected);
    run(fixture("sqlite/exact.jl"));
}

#[test]
fn a_file_is_compressed_as_a_stream() {
    let printed = output("zstd", "stream.jl", |site| {
        write(site.folder.join("numbers"), (0..200_000).map(|number| format!("{number:06}\n")).collect::<String>());
        vec!["numbers", "numbers.zst"]
    });
    assert_contains(&printed, "1400000 bytes became");
}

#[test]
fn a_kernel_is_built_and_run() {
    assert_contains(&output("opencl", "kernel.jl", |_| Vec::new()), "scaled 1024 numbers");
}

/// Each `julia` block runs, in order. A line that ends in `# == value` must give that value.
#[test]
fn the_manual_is_true() {
    let mut site = Site::new("manual");
    build_library(&fixture("tank/tank.c"), &site.folder, "tank", &[]);
    site.generate("tank", &[&"--spec", &fixture("tank/tank.yaml")]);
    let blocks = manual_blocks("julia").into_iter().filter(|(info, _)| info == "julia");
    let source: String = blocks.map(|(_, text)| text).collect();
    let asserted = |line: &str| match line.split_once("# == ") {
        Some((code, value)) => format!("@assert ({code}) == ({value})\n"),
        None => format!("{line}\n"),
    };
    assert_contains(&source, "# == ");
    write(site.folder.join("manual.jl"), source.lines().map(asserted).collect::<String>());
    site.julia(VERSIONS[0]).args(["-O0", "manual.jl"]).succeeds();
}
