//! One spec means one thing. A program in each language calls a library that prints what it is asked, and all must
//! give the one trace in `expected.txt`. Each file of `scenarios` is a part of the spec, and a section of that trace.

#[path = "../common/mod.rs"]
pub mod common;
mod keys;

use common::foreign::{Foreign, install_for_arm, r_on_arm};
use common::{Report, Run, assert_contains, program, read, repository, scratch, tool, tree, write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A copy of the suite, with the libraries built and one language's two packages generated.
struct Lab {
    language: &'static str,
    /// None for this machine.
    platform: Option<Foreign>,
    folder: PathBuf,
}

impl Lab {
    fn new(language: &'static str, platform: Option<Foreign>) -> Self {
        let lab =
            Self { language, platform, folder: scratch(&[language, platform.map_or("", Foreign::triple)].concat()) };
        for (path, text) in tree(&repository("tests/conformance")).iter().filter(|(path, _)| !path.ends_with('/')) {
            write(lab.folder.join(path), text);
        }
        lab.build_libraries();
        lab.generate("lab.yaml", "lab");
        for version in [1, 2] {
            let folder = "${pcfiledir}";
            let includes = format!("-I{folder}/library/include -I{folder}/library/more");
            let flags = format!("Cflags: {includes} -DFROM_PKG_CONFIG={version}\nLibs: -L{folder} -lannex\n");
            write(
                lab.folder.join("annex.pc"),
                format!("Name: annex\nDescription: Scales\nVersion: {version}\n{flags}"),
            );
            lab.generate("scenarios/sharing.yaml", "annex");
        }
        lab
    }

    fn build_libraries(&self) {
        // Each has its file on Linux, and on Windows, where a file's name says nothing of its version.
        let libraries: [(&str, &str, &str, &[&str]); 7] = [
            ("lab", "liblab-3.so", "lab64_3.dll", &[]),
            ("annex", "libannex.so.1", "libannex.dll", &["-llab-3"]),
            ("side", "libside.so.2.1", "libside-2.1.dll", &["-DANSWER=2", "-DNAME=\"side\""]),
            ("side", "libside.so.2.9", "libside-2.9.dll", &["-DANSWER=3", "-DNAME=\"answers 3\""]),
            ("side", "libside.so.3", "", &["-DANSWER=2", "-DNAME=\"wrong by its name\""]),
            ("side", "libside.so.4.1", "libside-4.1.dll", &["-DANSWER=4", "-DNAME=\"wrong by both\""]),
            ("side", "libside.so.20", "", &["-DANSWER=2", "-DNAME=\"wrong by a digit\""]),
        ];
        let is_windows = self.platform == Some(Foreign::Windows);
        let links: &[_] = match is_windows {
            // A linker for Windows asks for each library by its link name.
            true => &[
                ("lab64_3.dll", "liblab-3.dll liblab.dll"),
                ("libside-4.1.dll", "libside.a libnumbered.a libworded.a libparted.a libstale.a libunstated.a"),
            ],
            // The names without a version, which are tried first and which a linker takes, lead to the wrong one. Ada's
            // project cannot search by a pattern, so it links the shim with the usual name.
            false => &[("libside.so.3", "libside.so libannex.so"), ("liblab-3.so", "liblab.so.2")],
        };
        for (file, names) in links {
            names.split(' ').for_each(|name| std::os::unix::fs::symlink(file, self.folder.join(name)).unwrap());
        }
        for (source, linux, windows, flags) in
            libraries.into_iter().filter(|library| !is_windows || !library.2.is_empty())
        {
            let mut compiler = self.command(&self.compiler());
            compiler.args(["-shared", "-fPIC", "-Ilibrary/include", "-Ilibrary/more", "-L."]);
            compiler
                .arg(format!("library/{source}.c"))
                .args(flags)
                .args(["-o", if is_windows { windows } else { linux }])
                .succeeds();
        }
    }

    fn compiler(&self) -> String {
        self.platform.map_or("cc".to_owned(), Foreign::compiler)
    }

    fn in_environment(&self, mut command: Command) -> Command {
        for name in ["LAB_HOME", "PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH"] {
            command.env(name, &self.folder);
        }
        command
    }

    fn command(&self, name: &str) -> Command {
        self.in_environment(program(name, &self.folder))
    }

    fn generate(&self, spec: &str, out: &str) {
        let mut generator = self.in_environment(tool(&self.folder));
        generator.args(["--target", self.language, "--strict", "--spec", spec, "--out", out]);
        generator.arg("--report").arg(format!("{out}.json")).succeeds();
    }

    /// The lines of the trace that are about the packages themselves. `manifest` is the file with their metadata.
    fn packaging(&self, manifest: &str) -> String {
        let package = self.folder.join("lab").join(self.language);
        let files = tree(&package);
        let found = |wanted: &[&str], is_there: &dyn Fn(&str) -> bool| {
            wanted.iter().copied().filter(|word| is_there(word)).collect::<Vec<_>>().join(", ")
        };
        let metadata = ["1.2.3", "maintainers@example.org"];
        let in_manifest = |word: &str| files[manifest].contains(word);
        let in_a_file = |word: &str| files.values().any(|text| text.contains(word));
        let reports = ["lab.json", "annex.json"].map(|name| Report::read(self.folder.join(name)));
        let is_unbound = |name: &str| {
            let mut declarations = reports.iter().flat_map(Report::declarations);
            !declarations.any(|found| found["name"] == name && found["targets"][self.language]["name"].is_string())
        };
        let names =
            ["say", "lab_skipped", "lab_excluded", "lab_by_hand", "lab_outdated", "lab_foreign", "not_included"];
        let snapshot: serde_json::Value =
            serde_json::from_str(&read(self.folder.join("scenarios/annex.snapshot.json"))).unwrap();
        let lines = [
            ("metadata", found(&metadata, &in_manifest)),
            ("description", found(&["What every language must do alike"], &in_a_file)),
            ("library files", found(&["liblab-*.so", "liblab.1.dylib", "lab64_*.dll"], &in_a_file)),
            (
                "files named after groups",
                found(&["lighting", "housing"], &|word| files.keys().any(|path| path.contains(word))),
            ),
            ("notice", read(package.join("NOTICE")).trim_end().to_owned()),
            ("not bound", found(&names, &is_unbound)),
            (
                "version in the snapshot",
                snapshot["platforms"][0]["library_version"].as_str().unwrap_or_default().to_owned(),
            ),
        ];
        lines.map(|(label, text)| format!("{label}: {text}\n")).concat()
    }

    fn gives_the_trace(&self, command: &mut Command, manifest: &str) {
        let outcome = command.outcome();
        let trace = outcome.stdout.replace('\r', "") + &self.packaging(manifest);
        let expected = read(self.folder.join("expected.txt"));
        let mut expected: String = expected.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
        if self.platform == Some(Foreign::Windows) {
            // There a `wchar_t` has 16 bits, so C gets a character beyond them as two.
            expected = expected.replace("ends in 1f600", "ends in de00").replace("wide: 4 2 2", "wide: 4 3 2");
        }
        let difference = diffy::create_patch(&expected, &trace);
        assert!(trace == expected && outcome.code == Some(0), "{difference}\n{:?}\n{}", outcome.code, outcome.stderr);
    }
}

fn paths(folder: &Path, language: &str) -> String {
    format!("{0}/lab/{language}:{0}/annex/{language}", folder.display())
}

#[test]
fn r_gives_the_trace() {
    let lab = Lab::new("r", None);
    let library = lab.folder.join("installed");
    write(library.join("Makevars"), "CFLAGS = -O0\n");
    for package in ["lab/r", "annex/r"] {
        let mut install = lab.command("R");
        install.env("R_MAKEVARS_USER", library.join("Makevars"));
        install.args(["CMD", "INSTALL", "--no-docs", "--no-byte-compile", package]).env("R_LIBS", &library).succeeds();
    }
    lab.gives_the_trace(lab.command("Rscript").arg("programs/main.R").env("R_LIBS", &library), "DESCRIPTION");
    assert_contains(&read(lab.folder.join("lab/r/DESCRIPTION")), "License: Apache");
}

#[test]
fn julia_gives_the_trace() {
    let lab = Lab::new("julia", None);
    let mut julia = lab.command("julia");
    julia
        .args(["--startup-file=no", "-O0", "programs/main.jl"])
        .env("JULIA_DEPOT_PATH", format!("{}/depot:", lab.folder.display()));
    lab.gives_the_trace(julia.env("JULIA_LOAD_PATH", paths(&lab.folder, "julia") + ":@stdlib"), "Project.toml");
}

fn ada_gives_the_trace_on(platform: Option<Foreign>) {
    let lab = Lab::new("ada", platform);
    let mut build = lab.command("gprbuild");
    build.args(["-q", "-p", "programs/main.gpr"]).env("GPR_PROJECT_PATH", paths(&lab.folder, "ada"));
    let executable =
        lab.folder.join(if platform == Some(Foreign::Windows) { "programs/obj/main.exe" } else { "programs/obj/main" });
    let mut main = lab.in_environment(
        platform.map_or(program(&executable, &lab.folder), |platform| platform.run(&executable, &lab.folder)),
    );
    if let Some(platform) = platform {
        // A cross compiler reads no LIBRARY_PATH.
        let search = format!("-L{0} -Wl,-rpath-link={0}", lab.folder.display());
        build
            .args(platform.gprbuild_options(&lab.folder))
            .env("CC", lab.compiler())
            .env("ANNEX_LDFLAGS", &search)
            .env("LAB_LDFLAGS", &search);
    }
    build.succeeds();
    lab.gives_the_trace(&mut main, "alire.toml");
    assert_contains(&read(lab.folder.join("lab/ada/alire.toml")), "licenses = \"Apache-2.0\"");
}

#[test]
fn ada_gives_the_trace() {
    ada_gives_the_trace_on(None);
}

#[test]
#[ignore = "it is slow: scripts/platforms"]
fn ada_gives_the_trace_on_arm() {
    ada_gives_the_trace_on(Some(Foreign::Arm));
}

#[test]
#[ignore = "it needs wine: scripts/platforms"]
fn ada_gives_the_trace_on_windows() {
    ada_gives_the_trace_on(Some(Foreign::Windows));
}

#[test]
#[ignore = "it needs R for aarch64: scripts/platforms"]
fn r_gives_the_trace_on_arm() {
    let lab = Lab::new("r", Some(Foreign::Arm));
    let library = lab.folder.join("installed");
    for package in ["lab/r", "annex/r"] {
        install_for_arm(&mut lab.command("R"), &library).arg(package).succeeds();
    }
    let mut r = r_on_arm(Path::new("programs/main.R"), &library, &lab.folder);
    lab.gives_the_trace(r.env("LAB_HOME", &lab.folder), "DESCRIPTION");
}
