//! The six rules of ownership, under random specs and random programs. The library in `world.c` knows which objects are
//! alive, and `programs.c` tells a program in each language what to do with them.
//!
//! `MODEL_SPECS` is how many specs are drawn, from `MODEL_SEED` on, and `MODEL_PROGRAMS` how many programs each gets.

#[path = "../common/mod.rs"]
pub mod common;
mod shape;

use common::{Run, assert_contains, program, read, repository, scratch, tool, tree, write};
use shape::Shape;
use std::path::PathBuf;

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// A library and its package in one language, both built.
struct World {
    language: &'static str,
    folder: PathBuf,
}

impl World {
    fn new(language: &'static str, name: &str, shape: &Shape) -> Self {
        let folder = scratch(&format!("{language}-{name}"));
        tree(&repository("tests/model")).iter().for_each(|(path, text)| write(folder.join(path), text));
        write(folder.join("shape.h"), shape.header());
        write(folder.join("world.yaml"), shape.spec());
        program("cc", &folder).args(["-shared", "-fPIC", "-O1", "world.c", "programs.c", "-olibworld.so"]).succeeds();
        tool(&folder).args(["--target", language, "--spec", "world.yaml", "--out", "out"]).succeeds();
        match language {
            "r" => {
                write(folder.join("Makevars"), "CFLAGS = -O0\n");
                let mut install = program("R", &folder);
                install.env("R_MAKEVARS_USER", folder.join("Makevars"));
                install
                    .args(["CMD", "INSTALL", "--no-docs", "--no-byte-compile", "--no-test-load", "-l.", "out/r"])
                    .succeeds();
            }
            "ada" => {
                write(folder.join("source/main.adb"), for_each_kind(&read(folder.join("main.adb.txt")), shape));
                program("gprbuild", &folder).args(["-q", "-p", "main.gpr"]).succeeds();
            }
            _ => {}
        }
        Self { language, folder }
    }

    /// What the library prints: the rules that were broken, and then a count of what was done.
    fn run(&self, seed: u32, programs: u32, broken: u32) -> String {
        let (name, arguments): (_, &[&str]) = match self.language {
            "r" => ("Rscript", &["main.R"]),
            "julia" => ("julia", &["--startup-file=no", "-O0", "--project=out/julia", "main.jl"]),
            _ => ("obj/main", &[]),
        };
        let mut command = program(name, &self.folder);
        command.args(arguments).env("R_LIBS", &self.folder).env("WORLD_LIBRARY", self.folder.join("libworld.so"));
        command.env("JULIA_DEPOT_PATH", format!("{}/depot:", self.folder.display()));
        let settings = [("WORLD_SEED", seed), ("WORLD_PROGRAMS", programs), ("WORLD_BROKEN", broken)];
        command.envs(settings.map(|(name, value)| (name, value.to_string()))).succeeds().stdout
    }
}

/// Repeats each line that has `@k` for every kind, with `@g` for the kind that it is made from and `@h` for the one it keeps.
fn for_each_kind(text: &str, shape: &Shape) -> String {
    let repeated = |line: &str| {
        shape.each(|k, kind| {
            line.replace("@k", &k.to_string())
                .replace("@g", &kind.given.to_string())
                .replace("@h", &kind.kept.to_string())
        })
    };
    text.split_inclusive('\n').map(|line| if line.contains("@k") { repeated(line) } else { line.to_owned() }).collect()
}

fn keeps_the_rules(language: &'static str) {
    let (first, programs) = (setting("MODEL_SEED", 1), setting("MODEL_PROGRAMS", 300));
    for seed in first..first + setting("MODEL_SPECS", 1) {
        let report = World::new(language, &seed.to_string(), &Shape::drawn(seed)).run(seed, programs, 0);
        println!("{language}, spec {seed}: {}", report.trim_end());
        assert!(report.starts_with(&format!("{programs} programs,")), "with MODEL_SEED={seed}:\n{report}");
    }
}

#[test]
fn r_keeps_the_rules() {
    keeps_the_rules("r");
}

#[test]
fn julia_keeps_the_rules() {
    keeps_the_rules("julia");
}

#[test]
fn ada_keeps_the_rules() {
    keeps_the_rules("ada");
}

#[test]
fn breaking_each_rule_is_noticed() {
    for language in ["ada", "r", "julia"].into_iter().take(setting("MODEL_BROKEN_LANGUAGES", 1) as usize) {
        let world = World::new(language, "broken", &Shape::broken());
        for rule in 1..=6 {
            assert_contains(&world.run(1, 100, rule), &format!("rule {rule}:"));
        }
    }
}
