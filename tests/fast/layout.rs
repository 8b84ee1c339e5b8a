//! The source keeps to the import rules that the architecture page states.

use crate::common::{read, repository};
use regex::Regex;
use std::collections::BTreeMap;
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
