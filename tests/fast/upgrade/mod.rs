//! Regenerating through the command line, as a library goes from one version to the next.

mod automation;
mod determinism;
mod diff;
mod failures;
mod patches;
mod released;
mod snapshot;

use crate::common::{Report, Run, fixture, read, scratch, tool, write};
use std::path::PathBuf;
use std::process::Command;

/// A folder with the gear library's spec and one version of its header.
struct Gear(PathBuf);

impl Gear {
    fn new(name: &str) -> Self {
        let gear = Self(scratch(&format!("upgrade-{name}")));
        write(gear.path("bindgen-multi.yaml"), read(fixture("upgrade/gear.yaml")));
        gear.move_to(1);
        gear
    }

    fn move_to(&self, version: u32) {
        write(self.path("gear.h"), read(fixture(&format!("upgrade/{version}/gear.h"))));
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }

    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = read(self.path(path));
        assert!(text.contains(old), "{path} lacks `{old}`");
        write(self.path(path), text.replacen(old, new, 1));
    }

    fn append(&self, path: &str, text: &str) {
        write(self.path(path), read(self.path(path)) + text);
    }

    fn tool(&self, arguments: &str) -> Command {
        let mut command = tool(&self.0);
        command.args(arguments.split_whitespace());
        command
    }

    /// Generates all the packages, after which they must be current.
    #[track_caller]
    fn generate(&self, report: &str) -> Report {
        self.tool(&format!("--target all --report {report}")).succeeds();
        self.tool("--target all --check").succeeds();
        Report::read(self.path(report))
    }
}
