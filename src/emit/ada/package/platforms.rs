//! One package for several platforms.
//!
//! Ada has no conditional compilation. As in GNAT's own run time, a unit that differs has a file in the folder of each
//! kind of platform, and the project file chooses the folders.

use super::super::names::PLATFORM_CHECK;
use super::super::syntax::file_name;
use super::writer::{DEVICE_SOURCES, SOURCES, remark};
use crate::c::{Machine, System, is_arm};
use crate::diag::Result;
use crate::emit::common::preprocessor;
use crate::emit::common::weave::{self, Arm, Part, Term, Versions, indented};
use crate::emit::{Joining, banner};
use crate::files::{FileSet, Policy};
use askama::Template;
use std::collections::BTreeSet;

/// What compiles the shim.
const SCRIPT: &str = "shim/compile";

#[derive(Template)]
#[template(path = "ada/platforms.txt", block = "check")]
struct Check<'a> {
    banner: String,
    root: &'a str,
    machines: &'a [Machine],
}

#[derive(Template)]
#[template(path = "ada/platforms.txt", block = "detection")]
struct Detection<'a> {
    root: &'a str,
    machines: &'a [Machine],
}

#[derive(Template)]
#[template(path = "ada/platforms.txt", block = "choice")]
struct Choice<'a> {
    arms: &'a [Arm],
    margin: &'a str,
    /// A variable that they are the first to set.
    list: Option<&'a str>,
}

/// How the names of GNAT's targets for a processor start.
fn prefix(architecture: &str) -> &str {
    match architecture {
        "i686" => "i",
        _ if is_arm(architecture) => "arm",
        _ => architecture,
    }
}

/// What gprbuild may call a platform, after its processor. Debian's does not know the canonical names.
fn endings(system: &System) -> &'static [&'static str] {
    match system {
        System::Linux => &["linux", "linux-gnu", "pc-linux-gnu", "unknown-linux-gnu", "redhat-linux", "suse-linux"],
        System::MacOs => &["macos", "darwin", "apple-darwin"],
        System::Windows => &["windows", "w64-mingw32", "pc-mingw32"],
        System::Other => &["other", "elf", "eabi", "none-eabi"],
    }
}

fn is_source(path: &str) -> bool {
    path.strip_prefix(SOURCES).is_some_and(|rest| rest.starts_with('/'))
}

pub fn join(mut joining: Joining) -> Result<FileSet> {
    let (root, served) = (joining.name, Vec::from_iter((0..joining.packages.len()).map(|at| alike(&joining, at))));
    for ((_, files), machines) in joining.packages.iter_mut().zip(&served) {
        let check = Check { banner: remark(&banner(joining.api)), root, machines };
        files.add([SOURCES, &file_name(&[root, PLATFORM_CHECK].join("."), false)].join("/"), check.render()? + "\n")?;
    }
    joining.files(sorted)
}

fn sorted(joining: &Joining) -> Result<FileSet> {
    let machines = &joining.machines();
    let (mut files, mut folders) = (FileSet::default(), vec![BTreeSet::new(); machines.len()]);
    let (all, mut projects) = (Versions::of(&joining.packages), Vec::new());
    for (&path, versions) in &all {
        let (texts, is_everywhere) = (versions.texts(), versions.files.len() == machines.len());
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let text = match name.rsplit('.').next().unwrap_or_default() {
            "gpr" if path == joining.name.replace('.', "_").to_lowercase() + ".gpr" => {
                projects.push((path, versions));
                continue;
            }
            _ if versions.agree() && is_everywhere => texts[0].to_owned(),
            _ if is_source(path) => {
                for arm in weave::arms(machines, machines.iter().map(|machine| versions.text_on(machine).to_owned())) {
                    for term in &arm.terms {
                        files.insert_version(
                            path,
                            format!("{folder}/{term}/{name}"),
                            versions.with_text(arm.text.clone()),
                        )?;
                        let users = machines.iter().zip(&mut folders).filter(|(machine, _)| term.holds(machine));
                        users.for_each(|(_, own)| _ = own.insert(format!("{folder}/{term}")));
                    }
                }
                continue;
            }
            "c" => preprocessor::woven(machines, &versions.texts_on(machines)),
            _ if versions.agree() || matches!(versions.files[0].policy, Policy::Local) => texts[0].to_owned(),
            _ if path == SCRIPT => {
                for (machine, file) in versions.machines.iter().zip(&versions.files) {
                    files.insert(format!("{SCRIPT}-{machine}"), (*file).clone())?;
                }
                continue;
            }
            "adb" => common_lines(&texts),
            _ => return Err(weave::irreconcilable(path)),
        };
        files.insert(path, versions.with_text(text))?;
    }
    let has_own_scripts = all.get(SCRIPT).is_some_and(|versions| !versions.agree());
    for (path, versions) in projects {
        let own =
            |(machine, folders)| with_folders(versions.text_on(machine), folders, has_own_scripts.then_some(machine));
        let texts: Vec<String> = machines.iter().zip(&folders).map(own).collect();
        files.insert(path, versions.with_text(project(joining.name, machines, &texts)))?;
    }
    Ok(files)
}

/// The platforms that the sources of the one at this position are right for.
fn alike(joining: &Joining, at: usize) -> Vec<Machine> {
    fn sources(files: &FileSet) -> impl Iterator<Item = (&str, &String)> {
        files.iter().filter(|(path, _)| is_source(path)).map(|(path, file)| (path, &file.text))
    }
    let (own, files) = &joining.packages[at];
    let is_alike = |machine: &&Machine| match joining.packages.iter().find(|(other, _)| other == *machine) {
        Some((_, theirs)) => sources(theirs).eq(sources(files)),
        // The run time has one form for Windows, and one for the rest.
        None => Term::Unix.holds(machine) == Term::Unix.holds(own),
    };
    joining.api.c.machines.iter().filter(is_alike).cloned().collect()
}

/// The test program names only the packages that every platform has.
fn common_lines(texts: &[&str]) -> String {
    let parts = weave::align(&texts.iter().map(|text| text.split_inclusive('\n').collect()).collect::<Vec<_>>());
    parts.into_iter().filter_map(|part| if let Part::Common(line) = part { Some(line) } else { None }).collect()
}

/// A platform's project file, with its own folders beside the common ones, and its own script if that is given.
fn with_folders(text: &str, folders: &BTreeSet<String>, script: Option<&Machine>) -> String {
    let line = |line: &str| {
        let mut line = line.to_owned();
        for parent in
            [SOURCES, DEVICE_SOURCES].into_iter().filter(|_| line.contains("for Source_Dirs")).collect::<Vec<_>>()
        {
            let own = folders.iter().filter(|folder| folder.rsplit_once('/').is_some_and(|(above, _)| above == parent));
            let listed: Vec<String> =
                [parent].into_iter().chain(own.map(String::as_str)).map(|name| format!("{name:?}")).collect();
            line = line.replace(&listed[0], &listed.join(", "));
        }
        script.map_or_else(|| line.clone(), |machine| line.replace(SCRIPT, &format!("{SCRIPT}-{machine}")))
    };
    text.split_inclusive('\n').map(line).collect()
}

fn project(root: &str, machines: &[Machine], texts: &[String]) -> String {
    fn statements(text: &str) -> Vec<&str> {
        let mut has_ended = true;
        weave::cut(text, |line| {
            let (starts, code) = (has_ended && line != "\n", line.trim());
            has_ended =
                code.is_empty() || code.starts_with("--") || [";", " is", "=>"].iter().any(|end| code.ends_with(end));
            starts
        })
    }
    let choice = |arms: &[Arm]| {
        let first = &arms[0].text;
        // A list cannot be declared inside a choice.
        let is_first = |name: &&str| texts[0].matches(&format!(" {name} :=")).count() == 1;
        let list = first.split_once(" :=").map(|(name, _)| name.trim()).filter(is_first);
        Choice { arms, margin: &first[..first.len() - first.trim_start().len()], list }.to_string()
    };
    let text = weave::weave(machines, &texts.iter().map(String::as_str).collect::<Vec<_>>(), statements, choice);
    text.replacen(" is\n\n", &format!(" is\n\n{}\n\n", Detection { root, machines }), 1)
}
