//! One package for several platforms.

use super::merge;
use crate::c::Machine;
use crate::diag::Result;
use crate::emit::common::preprocessor::{self, Refusal};
use crate::emit::common::weave::{self, Arm, Versions, indented};
use crate::emit::r::syntax::r_strings;
use crate::emit::{Joining, banner};
use crate::files::{FileSet, Policy};
use askama::Template;
use indexmap::IndexSet;

/// Every package has it, and compiles it once.
const REFUSING: &str = "src/package-init.c";

/// R reads files in order of name, and any other may need this one.
const FIRST: &str = "R/0-platform.R";

#[derive(Template)]
#[template(path = "r/platforms.txt", block = "detection")]
struct Detection<'a> {
    banner: String,
    package: &'a str,
}

#[derive(Template)]
#[template(path = "r/platforms.txt", block = "choice")]
struct Choice<'a> {
    /// What holds the platform's name.
    variable: &'a str,
    arms: &'a [Arm],
}

#[derive(Template)]
#[template(path = "r/platforms.txt", block = "remark")]
struct Remark<'a> {
    aliases: IndexSet<&'a str>,
    described: &'a [Machine],
    others: Vec<&'a Machine>,
}

#[derive(Template)]
#[template(path = "r/platforms.txt", block = "pattern")]
struct Pattern<'a> {
    directive: &'a str,
    name: &'a str,
}

fn names(machines: &[Machine]) -> String {
    r_strings(&machines.iter().map(Machine::to_string).collect::<Vec<_>>())
}

pub fn join(joining: Joining) -> Result<FileSet> {
    let refusal = Refusal { machines: &joining.api.c.machines }.render()? + "\n";
    let mut files = joining.files(woven)?;
    if let Some(mut file) = files.remove(REFUSING) {
        let after_banner = file.text.find('\n').unwrap_or_default();
        file.text.insert_str(after_banner, &refusal);
        files.insert(REFUSING, file)?;
    }
    Ok(files)
}

fn woven(joining: &Joining) -> Result<FileSet> {
    let (machines, package) = (&joining.machines(), joining.name);
    let (mut files, variable) = (FileSet::default(), format!(".{package}_platform"));
    for (path, versions) in Versions::of(&joining.packages) {
        let (texts, is_everywhere) = (versions.texts_on(machines), versions.files.len() == machines.len());
        let text = match path.rsplit('.').next().unwrap_or_default() {
            "DESCRIPTION" if let Some(text) = merge::collated(&texts, &FIRST["R/".len()..]) => text,
            _ if versions.agree() && is_everywhere => texts[0].to_owned(),
            "c" | "h" => preprocessor::woven(machines, &texts),
            "R" if path.starts_with("R/") => code(machines, &texts, &variable),
            "R" if path.starts_with("tests/") => code(machines, &texts, &format!("package${variable}")),
            "Rd" => page(&versions, machines),
            "NAMESPACE" => namespace(&texts),
            _ if versions.agree() || matches!(versions.files[0].policy, Policy::Local) => {
                versions.texts()[0].to_owned()
            }
            _ => return Err(weave::irreconcilable(path)),
        };
        files.insert(path, versions.with_text(text))?;
    }
    files.add(FIRST, Detection { banner: banner(joining.api), package }.render()? + "\n")?;
    Ok(files)
}

fn code(machines: &[Machine], texts: &[&str], variable: &str) -> String {
    fn statements(text: &str) -> Vec<&str> {
        weave::cut(text, |line| !line.starts_with([' ', '\n', '}', ')']))
    }
    weave::weave(machines, texts, statements, |arms| Choice { variable, arms }.to_string())
}

/// Help cannot ask for the processor. So a page describes the first platform that has it, says so, and is found under
/// the names that it has on any.
fn page(versions: &Versions, machines: &[Machine]) -> String {
    let (texts, first) = (versions.texts(), &versions.files[0].text);
    let aliases = texts.iter().flat_map(|text| text.lines()).filter(|line| line.starts_with("\\alias{"));
    let aliases = aliases.filter(|alias| !first.lines().any(|line| line == *alias)).collect();
    let described = versions.machines.iter().zip(&texts).filter(|(_, text)| **text == first);
    let described: Vec<Machine> = described.map(|(machine, _)| machine.clone()).collect();
    let others = machines.iter().filter(|machine| !described.contains(machine)).collect();
    let mut first = first.clone();
    // R's check wants what a page shows the usage of to exist.
    for section in ["\\usage{\n", "\\arguments{\n"].into_iter().filter(|_| versions.files.len() < machines.len()) {
        if let Some((start, length)) = first.find(section).and_then(|at| Some((at, first[at..].find("\n}\n")?))) {
            first.replace_range(start..start + length + "\n}\n".len(), "");
        }
    }
    format!("{first}{}\n", Remark { aliases, described: &described, others })
}

/// A name that some platforms lack is exported by a pattern, which R applies to what is there when it loads.
fn namespace(texts: &[&str]) -> String {
    let bare = |line: &'_ str| line.trim_end_matches(',').to_owned();
    let sets: Vec<IndexSet<String>> = texts.iter().map(|text| text.lines().map(bare).collect()).collect();
    let is_common = |line: &String| sets.iter().all(|set| set.contains(line));
    let partial: IndexSet<&String> = sets.iter().flatten().filter(|line| !is_common(line)).collect();
    let pattern = |line: &&String| {
        let class = line.strip_prefix("exportClasses(").and_then(|rest| rest.strip_suffix(')'));
        let found = class
            .map(|name| ("exportClassPattern", name))
            .or(line.strip_prefix("  ").map(|name| ("exportPattern", name)));
        found.map_or_else(
            || (*line).clone(),
            |(directive, name)| Pattern { directive, name: name.trim_matches(['"', '`']) }.to_string(),
        )
    };
    let mut lines: Vec<String> = texts[0].lines().filter(|line| is_common(&bare(line))).map(str::to_owned).collect();
    for at in 1..lines.len() {
        if lines[at] == ")" {
            lines[at - 1] = bare(&lines[at - 1]);
        }
    }
    let end = lines.len().saturating_sub(1);
    lines.splice(end..end, partial.iter().map(pattern));
    lines.join("\n") + "\n"
}
