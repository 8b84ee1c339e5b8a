//! One package, or one drop-in file, for several platforms.

use crate::c::{Machine, System};
use crate::diag::Result;
use crate::emit::Joining;
use crate::emit::common::preprocessor;
use crate::emit::common::weave::{self, Arm, Part, Term, Versions, indented};
use crate::emit::julia::syntax::{listed, symbol};
use crate::files::{FileSet, Policy};
use askama::Template;

const QUOTES: &str = "\"\"\"";
const MARGIN: &str = "    ";

#[derive(Template)]
#[template(path = "julia/platforms.jl.txt")]
struct Choice<'a> {
    arms: &'a [Arm],
    /// That of the statements.
    margin: &'a str,
}

pub fn join(joining: Joining) -> Result<FileSet> {
    joining.files(woven)
}

fn woven(joining: &Joining) -> Result<FileSet> {
    let mut files = FileSet::default();
    // A file that a platform lacks is one that it does not include.
    for (path, versions) in Versions::of(&joining.packages) {
        let (machines, texts) = (&versions.machines, versions.texts());
        let text = match path.rsplit('.').next().unwrap_or_default() {
            _ if versions.agree() || matches!(versions.files[0].policy, Policy::Local) => texts[0].to_owned(),
            "c" => preprocessor::woven(machines, &texts),
            "toml" => return Err(weave::irreconcilable(path)),
            _ if path.ends_with("/exports.jl") => exports(machines, &texts),
            _ => source(machines, &texts),
        };
        files.insert(path, versions.with_text(text))?;
    }
    Ok(files)
}

/// The statements that start at `margin`, each with its docstring.
fn statements<'a>(text: &'a str, margin: &str) -> Vec<&'a str> {
    let (mut in_string, mut is_documented, mut after_blank) = (false, false, false);
    weave::cut(text, |line| {
        let code = line.strip_prefix(margin).filter(|code| !code.starts_with([' ', '\n', ')', ']']));
        let word = code.and_then(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
        // Only a module's `end` comes after a blank line, and its statements have no margin of their own.
        let goes_on =
            matches!(word, Some("else" | "elseif" | "catch" | "finally")) || word == Some("end") && !after_blank;
        let starts = code.is_some() && !goes_on && !in_string && !is_documented;
        let was_in_string = in_string;
        in_string ^= line.matches(QUOTES).count() % 2 == 1;
        is_documented = margin.is_empty() && !in_string && line.starts_with('"') && (was_in_string || starts);
        after_blank = line == "\n";
        starts
    })
}

/// Inside a condition, a string documents nothing unless it is told to.
fn conditional(text: &str) -> String {
    let marked = |statement: &str| {
        let (blank, code) = statement.split_at(statement.len() - statement.trim_start_matches('\n').len());
        [blank, if code.starts_with('"') { "@doc " } else { "" }, code].concat()
    };
    indented(&statements(text, "").into_iter().map(marked).collect::<String>(), MARGIN)
}

fn source(machines: &[Machine], texts: &[&str]) -> String {
    let whole = |each: &[Vec<&str>]| weave::choose(machines, each, |arms| Choice { arms, margin: "" }.to_string());
    let part = |part| match part {
        Part::Common(statement) => statement.to_owned(),
        Part::Differing(each) if each.iter().all(|own| own.len() == each[0].len()) => {
            let in_turn = |at| function(machines, &each.iter().map(|own| own[at]).collect::<Vec<_>>());
            match (0..each[0].len()).map(in_turn).collect::<Vec<_>>() {
                functions if functions.iter().all(Option::is_none) => whole(&each),
                functions => {
                    let alone = |at| whole(&each.iter().map(|own| vec![own[at]]).collect::<Vec<_>>());
                    functions.into_iter().enumerate().map(|(at, text)| text.unwrap_or_else(|| alone(at))).collect()
                }
            }
        }
        Part::Differing(each) => whole(&each),
    };
    weave::align(&texts.iter().map(|text| statements(text, "")).collect::<Vec<_>>()).into_iter().map(part).collect()
}

/// One function for all platforms, if they differ only inside it.
fn function(machines: &[Machine], versions: &[&str]) -> Option<String> {
    let texts = versions.iter().map(|text| text.strip_suffix("end\n").filter(|rest| rest.ends_with('\n')));
    let texts: Vec<&str> = texts.collect::<Option<_>>()?;
    let heads: Vec<&str> = texts.iter().map(|text| statements(text, MARGIN).first().copied()).collect::<Option<_>>()?;
    let definition = heads[0].rsplit(QUOTES).next()?;
    if !definition.split_whitespace().take(2).any(|word| word == "function")
        || heads.iter().any(|head| *head != heads[0])
    {
        return None;
    }
    let choice = |arms: &[Arm]| Choice { arms, margin: MARGIN }.to_string();
    Some(weave::weave(machines, &texts, |text| statements(text, MARGIN), choice) + "end\n")
}

/// One more name would move all the later ones to other lines, so these are compared name by name.
fn exports(machines: &[Machine], texts: &[&str]) -> String {
    let names =
        |text| str::lines(text).filter_map(|line| line.strip_prefix("export ")).flat_map(|line| line.split(", "));
    let sets: Vec<indexmap::IndexSet<&str>> = texts.iter().map(|text| names(text).collect()).collect();
    let is_common = |name: &&str| sets.iter().all(|set| set.contains(name));
    let own: Vec<String> =
        sets.iter().map(|set| listed("export", set.iter().copied().filter(|name| !is_common(name)))).collect();
    let own: Vec<Vec<&str>> = own.iter().map(|text| vec![text.as_str()]).collect();
    let heading = texts[0].split("export ").next().unwrap_or_default();
    let rest = weave::choose(machines, &own, |arms| Choice { arms, margin: "" }.to_string());
    [heading, &listed("export", sets[0].iter().copied().filter(is_common)), &rest].concat()
}
