//! What every test binary needs: running the tool and other programs, and building the fixtures.

pub mod foreign;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A path inside the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path inside `tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    repository("tests/fixtures").join(path)
}

/// A folder that `scripts/setup` installs, such as `julia-1.10` or `cuda-13.1`.
pub fn installed(name: &str) -> PathBuf {
    let home = std::env::var_os("HOME").expect("HOME is not set");
    let folder = Path::new(&home).join(".cache/bindgen-multi").join(name);
    assert!(folder.is_dir(), "{} is missing: run scripts/test, which installs it", folder.display());
    folder
}

/// The folder with `include` and `lib` for a CUDA version, such as `13.1`.
pub fn cuda(version: &str) -> PathBuf {
    installed(&format!("cuda-{version}")).join("targets/x86_64-linux")
}

/// The include folders of a CUDA version. cuDNN's headers are in the second.
pub fn include_dirs(version: &str) -> [PathBuf; 2] {
    [cuda(version).join("include"), installed(&format!("cuda-{version}")).join("include")]
}

/// An environment in which a toolkit is named only as the second folder of `LD_LIBRARY_PATH`.
pub fn only_on_library_path(folder: &Path) -> Vec<(&'static str, String)> {
    let unset = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"].map(|name| (name, String::new()));
    unset.into_iter().chain([("LD_LIBRARY_PATH", format!("/nowhere:{}", folder.display()))]).collect()
}

/// An empty folder under `target/tmp`, which is left there to be looked at. Each test needs its own name.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(env!("CARGO_CRATE_NAME")).join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Writes a file, and the folders above it.
pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    std::fs::read_to_string(path).unwrap_or_else(|cause| panic!("cannot read {}: {cause}", path.display()))
}

/// `bindgen-multi`, to be run in `folder`.
pub fn tool(folder: &Path) -> Command {
    program(env!("CARGO_BIN_EXE_bindgen-multi"), folder)
}

/// Any program, to be run in `folder`.
pub fn program(name: impl AsRef<OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(name);
    command.current_dir(folder).stdin(std::process::Stdio::null());
    command
}

/// How a program ended.
#[derive(Debug)]
pub struct Outcome {
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Runs the program, which must exist.
    fn outcome(&mut self) -> Outcome;

    /// Runs the program, which must exit with `code`.
    fn exits(&mut self, code: i32) -> Outcome;

    /// Runs the program, which must succeed.
    #[track_caller]
    fn succeeds(&mut self) -> Outcome {
        self.exits(0)
    }
}

impl Run for Command {
    #[track_caller]
    fn outcome(&mut self) -> Outcome {
        let output = self.output().unwrap_or_else(|cause| {
            panic!("cannot run {:?}: {cause}; scripts/test installs what the tests need", self.get_program())
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    fn exits(&mut self, code: i32) -> Outcome {
        let outcome = self.outcome();
        assert_eq!(outcome.code, Some(code), "{self:?}\n{}\n{}", outcome.stdout, outcome.stderr);
        outcome
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in:\n{text}");
}

/// Compiles `source` to `folder/lib<name>.so`. `links` are libraries that are already in that folder.
pub fn build_library(source: &Path, folder: &Path, name: &str, links: &[&str]) -> PathBuf {
    let library = folder.join(format!("lib{name}.so"));
    program("cc", folder)
        .args(["-shared", "-fPIC", "-g", "-O1", "-pthread", "-Wno-psabi", "-L.", "-Wl,-rpath,$ORIGIN"])
        .arg(format!("-Wl,-soname,lib{name}.so"))
        .arg(source)
        .args(links.iter().map(|link| format!("-l{link}")))
        .arg("-o")
        .arg(&library)
        .succeeds();
    library
}

/// Installs what `tank/renamed.yaml` looks for under `folder`, and gives the variables that lead there.
pub fn install_depot(folder: &Path) -> [(&'static str, PathBuf); 2] {
    let home = folder.join("depot-home");
    let (lib, packaged) = (home.join("lib"), home.join("packaged"));
    write(home.join("include-9/depot.h"), "#error a newer version is there");
    write(home.join("include-10/depot.h"), "#include <pump.h>\n#define DEPOT_TANKS (DEPOT_SIZE + FROM_PKG_CONFIG)\n");
    write(home.join("others/pump.h"), read(fixture("tank/pump.h")));
    write(packaged.join("tank.h"), read(fixture("tank/tank.h")));
    let flags = "Cflags: -I${pcfiledir} -DFROM_PKG_CONFIG=30\nLibs: -L${pcfiledir} -lpump\n";
    write(packaged.join("depot.pc"), format!("Name: depot\nDescription: Pumps\nVersion: 1\n{flags}"));
    std::fs::create_dir(&lib).unwrap();
    build_library(&fixture("tank/tank.c"), &lib, "tank-3", &[]);
    let pump = build_library(&fixture("tank/pump.c"), &lib, "pump", &["tank-3"]);
    std::fs::rename(pump, packaged.join("libpump.so")).unwrap();
    [("DEPOT_HOME", home), ("PKG_CONFIG_PATH", packaged)]
}

/// A report that the tool wrote.
pub struct Report(pub serde_json::Value);

impl Report {
    pub fn read(path: impl AsRef<Path>) -> Self {
        Self(serde_json::from_str(&read(path)).unwrap())
    }

    pub fn declarations(&self) -> &[serde_json::Value] {
        self.0["declarations"].as_array().unwrap()
    }

    #[track_caller]
    pub fn find(&self, kind: &str, name: &str) -> &serde_json::Value {
        let found = self.declarations().iter().find(|it| it["kind"] == kind && it["name"] == name);
        found.unwrap_or_else(|| panic!("the report has no {kind} called {name}"))
    }
}

/// All that is under `folder`, by path: a file's bytes, a link's target, and a folder with a final `/`.
pub fn tree(folder: &Path) -> std::collections::BTreeMap<String, String> {
    let mut found = std::collections::BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if let Ok(target) = path.read_link() {
            found.insert(name, target.display().to_string());
        } else if path.is_dir() {
            found.insert(format!("{name}/"), String::new());
            found.extend(tree(&path).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
        } else {
            found.insert(name, String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
        }
    }
    found
}

/// How many random cases to try: `usual`, unless `PROPTEST_CASES` says otherwise.
pub fn cases(usual: u32) -> u32 {
    std::env::var("PROPTEST_CASES").map_or(usual, |count| count.parse().unwrap())
}

/// A source of the same values every time, unless `PROPTEST_CASES` asks for fresh ones.
pub fn runner(usual_cases: u32) -> proptest::test_runner::TestRunner {
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
    let config = Config { cases: cases(usual_cases), failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() {
        return TestRunner::new(config);
    }
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// Runs `test` on the values of a [`runner`], and shrinks one that fails.
#[track_caller]
pub fn seeded<S: proptest::strategy::Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    let outcome = runner(cases).run(&values, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Each fenced block of a Markdown page: what follows its opening fence, and its text.
pub fn fenced_blocks(page: &str) -> Vec<(String, String)> {
    let inside = page.split("\n```").skip(1).step_by(2);
    inside
        .map(|block| block.split_once('\n').unwrap())
        .map(|(info, text)| (info.to_owned(), format!("{text}\n")))
        .collect()
}

/// The fenced blocks of a language's page of the manual, and then those of the page for all languages.
pub fn manual_blocks(language: &str) -> Vec<(String, String)> {
    [language, "ownership"]
        .iter()
        .flat_map(|page| fenced_blocks(&read(repository(&format!("docs/{page}.md")))))
        .collect()
}

/// A `PATH` on which `bindgen-multi` is found.
pub fn path_with_tool() -> String {
    let tool_folder = Path::new(env!("CARGO_BIN_EXE_bindgen-multi")).parent().unwrap();
    format!("{}:{}", tool_folder.display(), std::env::var("PATH").unwrap())
}

/// Follows a page of the manual in `folder`: saves each block that names a file, runs each `sh` block, and
/// compares each `output` block with what that printed. It gives the number of those.
pub fn follow(page: &str, folder: &Path, variables: &[(&str, &Path)]) -> usize {
    let (mut printed, mut compared) = (String::new(), 0);
    for (info, text) in fenced_blocks(page) {
        match info.split(' ').collect::<Vec<_>>()[..] {
            ["sh"] => {
                let mut shell = program("bash", folder);
                shell.args(["-ec", &text]).env("PATH", path_with_tool()).envs(variables.iter().copied());
                printed = shell.env("JULIA_DEPOT_PATH", format!("{}/depot:", folder.display())).succeeds().stdout;
            }
            ["output"] => {
                assert_contains(&printed, text.trim_end());
                compared += 1;
            }
            [_, file] => write(folder.join(file), text),
            _ => panic!("a `{info}` block is neither run nor saved"),
        }
    }
    compared
}

/// Checks what an HDF5 example printed, and has `h5dump` confirm the file that it wrote.
pub fn assert_moons(folder: &Path, printed: &str) {
    assert_contains(printed, "unable to open file: name = 'absent.h5'");
    let dump = program("h5dump", folder).args(["--properties", "moons.h5"]).succeeds().stdout;
    for part in ["(0,0): 1.5, 2, 3,", "(1,0): 4, 5, 6", "DEFLATE { LEVEL 6 }", "ATTRIBUTE \"year\"", "(0): 1610"] {
        assert_contains(&dump, part);
    }
}
