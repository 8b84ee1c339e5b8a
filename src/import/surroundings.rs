//! What lies around a generator's settings: the folder that it runs in, and its script.
//!
//! A script can do anything, so it is only searched for a few common lines.

use super::wrappers::{list, regex, without_comments};
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How far above its settings a generator may be run.
const MOST_PARENTS: usize = 2;

static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?m)\["output_file_path"\]\s*=\s*(?:joinpath\(\s*@__DIR__\s*,)?((?:\s*"[^"$\\]*"\s*,?)+)\)?[ \t\r]*$"#)
});
static FORMAT: LazyLock<Regex> = LazyLock::new(|| regex(r"\bformat_file\([^,()\n]*(?:,\s*(\w+Style)\(\))?"));

/// What the scripts beside the settings say.
#[derive(Debug, Default)]
pub struct Script {
    pub output: Option<PathBuf>,
    /// The style that it gives to JuliaFormatter.
    pub format: Option<String>,
    pub job: Option<Job>,
}

/// A call such as `wrap("NAME", [headers...]; targets=[...], defines=[...])`, where NAME is that of the settings.
#[derive(Debug, Default)]
pub struct Job {
    pub headers: Vec<String>,
    pub defines: Vec<String>,
    /// What the name of a header must contain for its declarations to be kept. If there is none, it must be in `headers`.
    pub targets: Vec<Regex>,
}

/// The strings in a list, each with whether it is a regular expression. None if it holds anything else.
fn strings(list: &str) -> Option<Vec<(bool, &str)>> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| regex(r#"(r?)"([^"]*)""#));
    let rest = STRING.replace_all(list, "");
    let found = STRING.captures_iter(list).map(|found| found.extract()).map(|(_, [mark, text])| (mark == "r", text));
    rest.chars().all(|mark| mark.is_whitespace() || "[],".contains(mark)).then(|| found.collect())
}

impl Job {
    fn find(script: &str, name: &str) -> Option<Self> {
        let start = regex(&format!(r#"\w(\()\s*"{}"\s*,\s*\["#, regex::escape(name))).captures(script)?.get(1)?.start();
        let (arguments, _) = list(&script[start..])?;
        let keyword = |key: &str| {
            let value =
                arguments.iter().find_map(|argument| argument.strip_prefix(key)?.trim_start().strip_prefix('='));
            value.map_or(Some(Vec::new()), strings)
        };
        // A header's folder is a variable of the script's, and becomes the user's `-I`.
        let header = |(_, path): (bool, &str)| {
            let name = path.strip_prefix('$').and_then(|path| path.split_once('/')).map_or(path, |(_, name)| name);
            (!name.contains('$')).then(|| name.to_owned())
        };
        let target = |(is_regex, text): (bool, &str)| {
            Regex::new(&if is_regex { text.to_owned() } else { regex::escape(text) }).ok()
        };
        Some(Self {
            headers: strings(arguments.get(1)?)?.into_iter().map(header).collect::<Option<_>>()?,
            defines: keyword("defines")?.into_iter().map(|(_, define)| define.to_owned()).collect(),
            targets: keyword("targets")?.into_iter().map(target).collect::<Option<_>>()?,
        })
    }

    pub fn keeps(&self, header: &str, is_named: bool) -> bool {
        if self.targets.is_empty() { is_named } else { self.targets.iter().any(|target| target.is_match(header)) }
    }
}

/// Whether the line that `before` ends in lies directly under an `if`, which may well be false.
fn is_conditional(before: &str) -> bool {
    let margin = |line: &str| line.len() - line.trim_start().len();
    let mut lines = before.lines().rev().filter(|line| !line.trim().is_empty());
    let own = lines.next().map_or(0, margin);
    let opening = lines.find(|line| margin(line) < own).and_then(|line| line.split_whitespace().next());
    matches!(opening, Some("if" | "elseif" | "else"))
}

impl Script {
    pub fn beside(settings: &Path) -> Self {
        let folder = settings.parent().unwrap_or(Path::new(""));
        let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "jl") && path.is_file());
        paths.sort();
        let texts = paths.iter().filter_map(|path| std::fs::read_to_string(path).ok());
        let scripts: Vec<String> =
            texts.filter(|text| text.contains("load_options(")).map(|it| without_comments(&it)).collect();
        let stem = settings.file_stem().unwrap_or_default().to_string_lossy();
        let name = settings.file_name().unwrap_or_default().to_string_lossy();
        let output = |text: &String| {
            let found = OUTPUT.captures_iter(text).find(|found| !is_conditional(&text[..found.get_match().start()]))?;
            Some(found[1].split('"').skip(1).step_by(2).collect::<PathBuf>())
        };
        let style =
            |text: &String| Some(FORMAT.captures(text)?.get(1).map_or("DefaultStyle", |it| it.as_str()).to_owned());
        Self {
            output: scripts.iter().filter(|text| text.contains(&*name)).find_map(output).map(|path| folder.join(path)),
            format: scripts.iter().find_map(style),
            job: scripts.iter().find_map(|script| Job::find(script, &stem)),
        }
    }
}

/// The folder from which most of the settings' `paths` lead somewhere. It is their own, unless one above does better.
pub fn working_folder(settings: &Path, paths: &[&str]) -> PathBuf {
    let own = settings.parent().unwrap_or(Path::new("")).to_owned();
    let above = |folder: &PathBuf| (!folder.join(".git").exists()).then(|| folder.join(".."));
    let score = |folder: &PathBuf| {
        let exists = |path: PathBuf| usize::from(path.is_file()) + usize::from(path.with_file_name(".").is_dir());
        std::cmp::Reverse(paths.iter().map(|path| exists(folder.join(path))).sum::<usize>())
    };
    std::iter::successors(Some(own.clone()), above).take(MOST_PARENTS + 1).min_by_key(score).unwrap_or(own)
}
