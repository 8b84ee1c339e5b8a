//! Paths of the IR, as a project file and a shell spell them.

use std::path::Path;

/// Whether a path of the IR starts from the project's folder.
pub fn is_relative(path: &str) -> bool {
    !(Path::new(path).is_absolute() || path.starts_with(['/', '$']) || path.get(1..2) == Some(":"))
}

/// A string in a project file, which has no escapes.
pub fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\"").replace(char::is_control, "?"))
}

/// `path` with each run of plain text, and each `${NAME}`, spelled by these functions.
fn parts(path: &str, plain: impl Fn(&str) -> String, variable: impl Fn(&str) -> String) -> Vec<String> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|next| next.is_ascii_alphanumeric() || next == '_');
    let (mut parts, mut rest) = (Vec::new(), path);
    while let Some((before, (name, after))) = rest
        .split_once("${")
        .and_then(|(before, after)| Some((before, after.split_once('}').filter(|(name, _)| is_name(name))?)))
    {
        parts.extend((!before.is_empty()).then(|| plain(before)).into_iter().chain([variable(name)]));
        rest = after;
    }
    parts.extend((!rest.is_empty()).then(|| plain(rest)));
    parts
}

/// A project file's expression for a switch that ends in a path.
pub fn switch(flag: &str, path: &str, project_folder: &str) -> String {
    let mut all: Vec<String> = (!flag.is_empty()).then(|| literal(flag)).into_iter().collect();
    if is_relative(path) {
        all.extend(["Project'Project_Dir".to_owned(), literal(&format!("{project_folder}/"))]);
    }
    all.extend(parts(path, literal, |name| format!("External (\"{name}\", \"/nonexistent\")")));
    all.join(" & ")
}

pub fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

/// A shell's pattern for a folder.
pub fn pattern(folder: &str, project_folder: &str) -> String {
    let plain = |text: &str| text.split('*').map(quoted).collect::<Vec<_>>().join("*");
    let start = if is_relative(folder) { format!("\"$package\"/{}/", quoted(project_folder)) } else { String::new() };
    start + &parts(folder, plain, |name| format!("\"${{{name}:-/nonexistent}}\"")).concat()
}
