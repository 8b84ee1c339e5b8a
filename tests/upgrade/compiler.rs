//! What changed between CUDA 12.9 and 13.1, according to GCC alone.

use crate::common::{Report, Run, cuda, program, read, write};
use pretty_assertions::assert_eq;
use regex::Regex;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

struct View {
    /// For each name that can be called, its symbol and its prototype without that.
    functions: BTreeMap<String, (String, String)>,
    /// Every identifier of the headers, macros included.
    words: BTreeSet<String>,
    /// Each of the expressions that was asked for.
    values: BTreeMap<String, String>,
}

impl View {
    fn new(folder: &Path, version: &str, headers: &[&str], expressions: &[(String, String)]) -> Self {
        let includes: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
        let shown = |(_, it): &(String, String)| format!("printf(\"%lld\\n\", (long long)({it}));\n");
        let body: String = expressions.iter().map(shown).collect();
        write(folder.join("view.c"), format!("#include <stdio.h>\n{includes}int main(void) {{\n{body}}}\n"));
        let gcc = |arguments: &[&str]| {
            program("gcc", folder)
                .args(["-w", "view.c", "-I"])
                .arg(cuda(version).join("include"))
                .args(arguments)
                .succeeds()
        };
        gcc(&["-aux-info", "view.txt", "-o", "view"]);
        let (prototypes, source) = (read(folder.join("view.txt")), gcc(&["-E", "-dD"]).stdout);

        let mut functions = BTreeMap::new();
        for found in Regex::new(r"\*/ extern (.*?)\b(cu\w+) (\(.*)").unwrap().captures_iter(&prototypes) {
            functions.insert(found[2].to_owned(), (found[2].to_owned(), format!("{}{}", &found[1], &found[3])));
        }
        // An alias may hide behind other macros, so the preprocessor is asked what each name becomes.
        let macros = Regex::new(r"(?m)^#define (cu\w+) ").unwrap();
        let asked: String = macros.captures_iter(&source).map(|it| format!("@\"{0}\" {0}\n", &it[1])).collect();
        write(folder.join("view.c"), format!("{includes}{asked}"));
        for found in Regex::new(r#"@"(\w+)" (cu\w+)"#).unwrap().captures_iter(&gcc(&["-E", "-P"]).stdout) {
            functions.extend(functions.get(&found[2]).cloned().map(|function| (found[1].to_owned(), function)));
        }

        let printed = program(folder.join("view"), folder).succeeds().stdout;
        Self {
            functions,
            words: Regex::new(r"\w+").unwrap().find_iter(&source).map(|it| it.as_str().to_owned()).collect(),
            values: expressions.iter().map(|(name, _)| name.clone()).zip(printed.lines().map(str::to_owned)).collect(),
        }
    }
}

fn names(report: &Report, wanted: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    let current = report.declarations().iter().filter(|it| it["retired"].is_null() && wanted(it));
    current.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

/// `folder` has the two reports.
pub fn agrees_with_diff(folder: &Path, headers: &[&str], diff: &Value) {
    let reports = ["old.json", "new.json"].map(|name| Report::read(folder.join(name)));
    let enumerators = reports.each_ref().map(|it| names(it, |it| it["kind"] == "enumerator"));
    let is_complete_struct =
        |it: &Value| it["layout"].is_object() && it["name"].as_str().unwrap().starts_with("struct ");
    let records = reports.each_ref().map(|it| names(it, is_complete_struct));
    let (kept_enumerators, kept_records) = (&enumerators[0] & &enumerators[1], &records[0] & &records[1]);
    let expressions: Vec<_> = (kept_enumerators.iter().map(|it| (it.clone(), it.clone())))
        .chain(kept_records.iter().map(|it| (it.clone(), format!("sizeof({it}) * 1000 + _Alignof({it})"))))
        .collect();
    let [old, new] = ["12.9", "13.1"].map(|version| View::new(folder, version, headers, &expressions));

    let said = |change: &str, kind: &str| -> BTreeSet<String> {
        let changes =
            diff["changes"].as_array().unwrap().iter().filter(|it| it["change"] == change && it["kind"] == kind);
        changes.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
    };
    let those = |names: &BTreeSet<String>, holds: &dyn Fn(&str) -> bool| -> BTreeSet<String> {
        let found: BTreeSet<String> = names.iter().filter(|name| holds(name)).cloned().collect();
        assert!(!found.is_empty());
        found
    };
    // Programmers write `cuMemAlloc`, and not the `cuMemAlloc_v2` that it stands for.
    let public = |view: &View| {
        let is_hidden = |name: &str| view.functions.iter().any(|(alias, (symbol, _))| symbol == name && alias != name);
        view.functions.keys().filter(|name| !is_hidden(name)).cloned().collect::<BTreeSet<_>>()
    };
    let (before, after) = (public(&old), public(&new));
    let kept = &before & &after;
    assert_eq!(said("removed", "function"), those(&before, &|it| !new.functions.contains_key(it)));
    assert_eq!(said("added", "function"), &after - &before);
    assert_eq!(said("relinked", "function"), those(&kept, &|it| old.functions[it].0 != new.functions[it].0));
    assert!(said("signature", "function").is_superset(&those(&kept, &|it| old.functions[it].1 != new.functions[it].1)));
    assert_eq!(said("removed", "enumerator"), those(&enumerators[0], &|it| !new.words.contains(it)));
    assert_eq!(said("value", "enumerator"), those(&kept_enumerators, &|it| old.values[it] != new.values[it]));
    assert!(said("layout", "record").is_superset(&those(&kept_records, &|it| old.values[it] != new.values[it])));
}
