//! A folder that holds more than one package's files.

use super::{check, refusal, set, update};
use crate::common::{Run, assert_contains, read, scratch, tool, tree, write};
use bindgen_multi::files::Edits;
use std::path::Path;

fn write_library(folder: &Path, name: &str, functions: &[&str], rest: &str) {
    write(
        folder.join(format!("{name}.h")),
        functions.iter().map(|function| format!("int {function}(void);\n")).collect::<String>(),
    );
    write(folder.join(format!("{name}.yaml")), format!("format: 1\nname: {name}\nheaders: {name}.h\n{rest}"));
}

#[test]
fn drop_in_files_share_a_folder_even_when_their_runs_overlap() {
    let (folder, names) = (scratch("sharing-drop-in"), ["one", "two", "three"]);
    let drop_in = "targets: {julia: {folder: src, drop_in: {}}}";
    let run = |name: &str, flags: &[&str]| {
        tool(&folder).args(["--target", "julia", "--spec", &format!("{name}.yaml")]).args(flags).succeeds().stdout
    };
    names.iter().for_each(|name| write_library(&folder, name, &[&format!("{name}_first")], drop_in));
    std::thread::scope(|scope| names.iter().for_each(|name| drop(scope.spawn(|| run(name, &[])))));

    for name in names {
        assert_contains(&read(folder.join(format!("src/lib{name}.jl"))), &format!("{name}_first"));
        write_library(&folder, name, &[&format!("{name}_second")], drop_in);
        assert_contains(&run(name, &[]), &format!("Functions removed (1, 1 breaking): {name}_first\n"));
    }
    for name in names {
        run(name, &["--check"]);
    }
}

#[test]
fn each_package_removes_only_its_own_stale_files() {
    let folder = scratch("sharing-stale");
    let [ours, theirs] = [set(&[("a", "1"), ("a-old", "1")]), set(&[("b", "2"), ("b-old", "2")])];
    update(&folder, &ours);
    update(&folder, &theirs);
    assert_eq!(update(&folder, &set(&[("b", "3")])).removed, 1);
    assert!(!folder.join("b-old").exists());
    assert_eq!(check(&folder, &ours), "");
    assert_contains(&refusal(&folder, &set(&[("a", "1"), ("b", "4")]), Edits::Refuse), "b is in the way");
}

#[test]
fn a_package_is_not_replaced_by_another_library_but_may_be_renamed() {
    let folder = scratch("sharing-whole");
    let run = |arguments: &str| {
        let mut command = tool(&folder);
        command.args(["--out", "out"]).args(arguments.split(' '));
        command
    };
    write_library(&folder, "one", &["one_first"], "");
    write_library(&folder, "two", &["two_first"], "");
    run("--spec one.yaml").succeeds();
    run("--spec one.yaml --name uno").succeeds();
    assert!(!folder.join("out/julia/src/One.jl").exists());

    let before = tree(&folder);
    assert_contains(&run("--spec two.yaml").exits(2).stderr, "holds the package `Uno`");
    assert_eq!(tree(&folder), before);
    run("--spec two.yaml --force").succeeds();
    assert!(!folder.join("out/julia/src/Uno.jl").exists());
}

#[test]
fn names_that_differ_only_in_case_stop_even_a_forced_run() {
    let folder = scratch("sharing-case");
    update(&folder, &set(&[("kept", ""), ("R/old.R", "")]));
    write(folder.join("R/device.R"), "mine");
    write(folder.join("Man/mine.Rd"), "mine");
    for added in [&[("R/Device.R", "")][..], &[("man/page.Rd", "")], &[("src/a.c", ""), ("src/A.c", "")]] {
        let files = set(&[&[("kept", "")], added].concat());
        assert_contains(&refusal(&folder, &files, Edits::Discard), "differ only in case");
    }
    assert_eq!(update(&folder, &set(&[("kept", ""), ("R/Old.R", "")])).removed, 1);
}
