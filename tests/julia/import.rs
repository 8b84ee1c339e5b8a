//! `import`, and the drop-in files that its specs give.

use crate::common::{Report, Run, assert_contains, build_library, installed, read, tool, write};
use crate::{Site, VERSIONS, here};
use std::path::{Path, PathBuf};

/// Imports `file`, with or without the header, and generates. Gives the warnings and the package's folder.
fn imported(site: &mut Site, file: &Path, name: &str, with_header: bool) -> (String, PathBuf) {
    let (spec, header) = (format!("{name}.yaml"), here("fixtures/blas.h"));
    let mut import = tool(&site.folder);
    let warnings =
        import.arg("import").arg(file).args(["--output", &spec]).args(with_header.then_some(&header)).succeeds().stderr;
    let report = format!("{name}.json");
    (warnings, site.generate(name, &[&"--strict", &"--spec", &spec, &"--report", &report, &header]))
}

fn squeezed(path: PathBuf) -> String {
    read(path).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_function_takes_its_first_entry_whether_or_not_the_headers_are_read() {
    let mut site = Site::new("entries");
    let (warnings, seen) = imported(&mut site, &here("fixtures/blas.toml"), "seen", true);
    let (_, unseen) = imported(&mut site, &here("fixtures/blas.toml"), "unseen", false);
    let file = squeezed(seen.join("libblas.jl"));
    assert_eq!(file, squeezed(unseen.join("libblas.jl")));
    for wrapper in [
        "@checked function blasSscal_v2(n, alpha, x) initialize_context() @gcsafe_ccall \
         libblas.blasSscal_v2(n::Cint, alpha::CuRef{Cfloat}, x::CuPtr{Cfloat})::blasStatus end",
        "blasSscal_v2_64(n::Int64, alpha::CuRef{Cfloat}, x::CuPtr{Cfloat})",
        "blasCscal_v2(n::Cint, alpha::CuRef{Cfloat}, x::CuPtr{cuComplex})",
        "blasDscal_v2(n::Cint, alpha::Ptr{Cdouble}, x::PtrOrCuPtr{Cvoid})",
        "blasAmax_v2(x::CuPtr{Cfloat}, index::CuRef{Cint})",
        "blasAmax_v2_64(x::CuPtr{Cfloat}, index::CuRef{Int64})",
        "blasAmax_v3(x, index) @gcsafe_ccall libblas.blasAmax_v3(x::Ptr{Cfloat}, index::Ptr{Cint})",
        "blasBatch(arrays::CuPtr{Ptr{Cfloat}}, out::Ptr{CuPtr{Cvoid}}, count::Cint)",
        "blasGetVersion(version) @gcsafe_ccall libblas.blasGetVersion(version::Ref{Cint})",
        "blasGetCount(count::Ptr{Cint})",
        "blasCopy(to::blasAddress, name::Cstring)",
    ] {
        assert_contains(&file, wrapper);
    }
    for dropped in [
        "`general.smart_de_anonymize` is dropped",
        "absent.jl is missing",
        "elsewhere does not exist",
        "blasGone",
        "blasOldStatus",
    ] {
        assert_contains(&warnings, dropped);
    }
    for report in ["seen.json", "unseen.json"].map(|name| Report::read(site.folder.join(name))) {
        assert_eq!(report.find("function", "blasSscal")["parameters"][2]["space"], "device");
        assert_eq!(report.find("function", "blasDscal_v2")["parameters"][2]["space"], "either");
    }
}

#[test]
fn corrections_to_a_wrapper_file_are_kept() {
    let mut site = Site::new("wrappers");
    let (_, first) = imported(&mut site, &here("fixtures/blas.toml"), "first", true);
    let corrected = read(first.join("libblas.jl")).replace("x::Ptr{Cfloat}", "x::CuPtr{UInt32}");
    let file = site.folder.join("libblas.jl");
    write(&file, corrected.replace("@checked function blasCopy", "function blasCopy"));
    // A file does not show which macros its generator was told to ignore.
    let functions = |path| squeezed(path).split_once("using").unwrap().1.replace(" const BLAS_VERSION = 3", "");
    for (name, with_header) in [("seen", true), ("unseen", false)] {
        let (_, again) = imported(&mut site, &file, name, with_header);
        assert_eq!(functions(again.join("libblas.jl")), functions(file.clone()));
        let parameters =
            Report::read(site.folder.join(format!("{name}.json"))).find("function", "blasAmax_v3")["parameters"]
                .clone();
        assert_eq!([&parameters[0]["space"], &parameters[1]["space"]], ["device", "host"]);
    }
}

#[test]
fn drop_in_files_run_inside_their_packages_and_verify() {
    let mut site = Site::new("drop_in");
    build_library(&here("fixtures/blas.c"), &site.folder, "blas", &[]);
    let (_, checked) = imported(&mut site, &here("fixtures/blas.toml"), "checked", true);
    let (warnings, plain) = imported(&mut site, &here("fixtures/plain.toml"), "plain", true);
    assert_eq!(warnings, "");
    let expected = "ccall((:blasCopy, libblas), blasStatus, (blasAddress, Ptr{Cchar}), to, name)";
    assert_contains(&squeezed(plain.join("LibBlas.jl")), expected);
    assert_contains(&squeezed(plain.join("LibBlas.jl")), "cuComplex, UInt8)");
    build_library(&here("fixtures/grid.c"), &site.folder, "grid", &[]);
    let header = here("fixtures/grid.h");
    let mut import = tool(&site.folder);
    import.arg("import").arg(here("fixtures/grid.toml")).args(["--output", "grid.yaml"]).arg(&header);
    assert_eq!(import.succeeds().stderr, "");
    let grid = site.generate("grid", &[&"--strict", &"--spec", &"grid.yaml"]);
    write(site.folder.join("usual.yaml"), "format: 1\ntargets: {julia: {drop_in: {}}}\n");
    let usual = site.generate("usual", &[&"--spec", &"usual.yaml", &header]);
    site.load_path.clear();
    for version in VERSIONS {
        let files =
            [checked.join("libblas.jl"), plain.join("LibBlas.jl"), grid.join("LibGrid.jl"), usual.join("libgrid.jl")];
        site.julia(version).arg("-O0").arg(here("programs/drop_in.jl")).args(files).succeeds();
    }

    let path = format!("{}:{}", std::env::var("PATH").unwrap(), installed("julia-1.12/bin").display());
    let verify = |name: &str| {
        let mut verify = tool(&site.folder);
        verify
            .args(["verify", "--target", "julia", "--spec", &format!("{name}.yaml"), "--out", name])
            .env("PATH", &path);
        verify
    };
    verify("usual").arg(&header).succeeds();
    verify("grid").succeeds();
    write(grid.join("LibGrid.jl"), read(grid.join("LibGrid.jl")).replace("(x + 8)", "(x + 4)"));
    assert_contains(&verify("grid").exits(1).stdout, "grid_attribute");
}

#[test]
fn bad_input_writes_nothing_and_says_why() {
    let site = Site::new("refusals");
    for (file, text, message) in [
        ("broken.toml", "[general\n", "broken.toml:1"),
        ("empty.jl", "f() = 1\n", "has no `ccall`"),
        ("notes.txt", "", "cannot tell what kind of file"),
    ] {
        write(site.folder.join(file), text);
        assert_contains(&tool(&site.folder).args(["import", file, "--output", "spec.yaml"]).exits(2).stderr, message);
        assert!(!site.folder.join("spec.yaml").exists());
    }
    let existing =
        tool(&site.folder).arg("import").arg(here("fixtures/plain.toml")).args(["--output", "empty.jl"]).exits(2);
    assert_contains(&existing.stderr, "--force");
}
