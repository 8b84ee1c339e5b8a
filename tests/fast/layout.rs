//! The source keeps to the import rules that the architecture page states.

use crate::common::{read, repository};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Each Rust file under `src`, with its path from there.
fn sources() -> Vec<(Vec<String>, String)> {
    let root = repository("src");
    let parts = |path: &PathBuf| {
        path.strip_prefix(&root).unwrap().with_extension("").iter().map(|it| it.to_str().unwrap().to_owned()).collect()
    };
    let paths = glob::glob(root.join("**/*.rs").to_str().unwrap()).unwrap().map(Result::unwrap);
    paths.map(|path| (parts(&path), read(path))).collect()
}

/// The first name after each `prefix::`, also inside braces.
fn named_after(prefix: &str, text: &str) -> Vec<String> {
    let nested = Regex::new(r"::\{[^{}]*\}").unwrap();
    let paths = Regex::new(&format!(r"\b{prefix}::(\w+|\{{[^;]*\}};)")).unwrap();
    let first_names = |group: &str| -> Vec<String> {
        let flat = nested.replace_all(group, "").into_owned();
        flat.split(',')
            .map(|item| item.trim_matches(['{', '}', ';', ' ', '\n']).split("::").next().unwrap().to_owned())
            .collect()
    };
    paths.captures_iter(text).flat_map(|found| first_names(&found[1])).filter(|name| !name.is_empty()).collect()
}

#[test]
fn modules_import_only_what_the_architecture_page_allows() {
    let page = read(repository("docs/architecture.md"));
    let rows = Regex::new(r"(?m)^\| `(\w+)` \|[^|]*\|([^|]*)\|$").unwrap();
    let allowed: BTreeMap<&str, &str> = rows.captures_iter(&page).map(|row| row.extract::<2>().1.into()).collect();
    let mut checked = 0;
    for (path, text) in sources().iter().filter(|(path, _)| !["lib", "main"].contains(&path[0].as_str())) {
        let rule =
            allowed.get(path[0].as_str()).unwrap_or_else(|| panic!("the page does not list `{}`", path[0])).trim();
        for import in named_after("crate", text).into_iter().filter(|import| *import != path[0]) {
            let is_listed = rule.contains(&format!("`{import}`"));
            assert!(is_listed != rule.starts_with("any"), "src/{} imports {import}", path.join("/"));
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn libclang_the_yaml_crate_and_each_target_have_one_user() {
    let targets = bindgen_multi::emit::Language::ALL.iter().map(|language| language.name());
    for (path, text) in sources() {
        let uses = |name: &str| Regex::new(&format!(r"\b{name}::")).unwrap().is_match(&text);
        assert!(path[0] == "parse" || !uses("clang") && !uses("clang_sys"), "{path:?} uses libclang");
        assert!(path[0] == "spec" || !uses("serde_saphyr"), "{path:?} uses the YAML crate");
        let neighbours = [named_after("emit", &text), named_after("super", &text)].concat();
        for other in targets.clone().filter(|target| path[0] == "emit" && path.len() > 2 && path[1] != *target) {
            assert!(!neighbours.iter().any(|name| name == other), "{path:?} uses the {other} target");
        }
    }
}

/// Each module path that the file at `path` names from `super` or `crate`, with groups in braces opened.
fn imports(path: &[String], text: &str) -> Vec<Vec<String>> {
    let (group, named) =
        (Regex::new(r"([\w:]+)::\{([^{}]*)\}").unwrap(), Regex::new(r"\b(super|crate)(::\w+)+").unwrap());
    let mut text = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    text.truncate(text.find("#[cfg(test)]").unwrap_or(text.len()));
    while group.is_match(&text) {
        let opened = |found: &regex::Captures| {
            found[2].split(',').map(|item| format!("{}::{}", &found[1], item.trim())).collect::<Vec<_>>().join(", ")
        };
        text = group.replace_all(&text, opened).into_owned();
    }
    let absolute = |found: regex::Match| {
        let mut module: Vec<String> = path.iter().filter(|part| *part != "mod").cloned().collect();
        for part in found.as_str().split("::") {
            match part {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                name => module.push(name.to_owned()),
            }
        }
        module
    };
    named.find_iter(&text).map(absolute).collect()
}

/// A chain of imports that comes back to where it began, among the files and folders of one folder. A `mod.rs` joins
/// its folder's files, and so is on no chain.
fn cycle(sources: &[(Vec<String>, String)]) -> Option<Vec<String>> {
    let mut edges: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, text) in sources {
        for import in imports(path, text) {
            let shared = path.iter().zip(&import).take_while(|(ours, theirs)| ours == theirs).count();
            if shared < path.len().min(import.len()) && path[shared] != "mod" {
                edges.entry(path[..=shared].join("/")).or_default().insert(import[..=shared].join("/"));
            }
        }
    }
    // What is left once every module that leads nowhere has gone is on a cycle, or leads to one.
    while let Some(end) = edges.iter().find(|(_, next)| next.iter().all(|to| !edges.contains_key(to))) {
        edges.remove(&end.0.clone());
    }
    let mut chain = vec![edges.keys().next()?.clone()];
    while chain.iter().collect::<BTreeSet<_>>().len() == chain.len() {
        chain.push(edges[chain.last()?].iter().find(|to| edges.contains_key(*to))?.clone());
    }
    Some(chain)
}

#[test]
fn no_folder_has_a_cycle_of_imports() {
    assert_eq!(cycle(&sources()), None);

    let file = |path: &str, text: &str| (path.split('/').map(str::to_owned).collect(), text.to_owned());
    let tangle = [file("x/a", "use super::{b::{One, Two}, c};"), file("x/b/inner", "use crate::x::a::Three;")];
    assert_eq!(cycle(&tangle).unwrap(), ["x/a", "x/b", "x/a"]);
}

#[test]
fn every_target_has_the_parts_that_the_architecture_page_lists_in_its_order() {
    let page = read(repository("docs/architecture.md"));
    let rows = Regex::new(r"(?m)^\| \d+ \| `(\w+)` \|").unwrap();
    let parts: Vec<&str> = rows.captures_iter(&page).map(|row| row.extract::<1>().1[0]).collect();
    let place = |name: &String| parts.iter().position(|part| part == name);
    for target in bindgen_multi::emit::Language::ALL.iter().map(|language| language.name()) {
        let is_inside = |path: &[String]| path.len() > 2 && path[..2] == ["emit", target] && path[2] != "mod";
        let mut found = BTreeSet::new();
        for (path, text) in sources().into_iter().filter(|(path, _)| is_inside(path)) {
            for import in imports(&path, &text).into_iter().filter(|import| is_inside(import)) {
                assert!(place(&import[2]).is_some_and(|at| Some(at) <= place(&path[2])), "{path:?} imports {import:?}");
            }
            found.insert(path[2].clone());
        }
        assert_eq!(found, parts.iter().map(|part| (*part).to_owned()).collect(), "{target}");
    }
}

#[test]
fn targets_know_a_call_only_by_its_plan() {
    let kinds = "Role|CallbackRole|Check|Keep|Release|Effect|Count|Initial|ArrayLength|SliceLength|Query|Scope|Source";
    let fields = "role|release|keep|effects|query|decisions|return_decisions|even_on_failure|at_least";
    let (kinds, fields) =
        (Regex::new(&format!("^({kinds})$")).unwrap(), Regex::new(&format!(r"\.({fields})\b[^(]")).unwrap());
    for (path, text) in sources().into_iter().filter(|(path, _)| path[0] == "emit") {
        let is_meaning = |import: &&Vec<String>| import.len() > 1 && import[0] == "api" && kinds.is_match(&import[1]);
        assert_eq!(imports(&path, &text).iter().find(is_meaning), None, "{path:?}");
        assert_eq!(fields.find(&text).map(|found| found.as_str()), None, "{path:?}");
    }
}
