//! Every key of the spec has a scenario.

use crate::common::{read, repository};
use bindgen_multi::emit::Options;
use serde_json::Value;
use std::collections::BTreeSet;

/// The schema's definitions that `node` may be, through any lists, tables and alternatives.
fn definitions<'a>(node: &'a Value, found: &mut BTreeSet<&'a str>) {
    match node {
        Value::Object(entries) => {
            found.extend(entries.get("$ref").and_then(Value::as_str).and_then(|path| path.rsplit('/').next()));
            entries.iter().filter(|(key, _)| *key != "properties").for_each(|(_, inner)| definitions(inner, found));
        }
        Value::Array(items) => items.iter().for_each(|item| definitions(item, found)),
        _ => {}
    }
}

/// Adds the keys that `spec` uses as a `definition`, each as `Definition.key`. With no spec, adds all that it could use.
fn gather(schema: &Value, definition: &str, spec: Option<&Value>, keys: &mut BTreeSet<String>) {
    let node = if definition == "Spec" { schema } else { &schema["definitions"][definition] };
    let Some(properties) = node["properties"].as_object() else {
        let mut alternatives = BTreeSet::new();
        definitions(node, &mut alternatives);
        return alternatives.iter().for_each(|alternative| gather(schema, alternative, spec, keys));
    };
    if let Some(Value::Array(items)) = spec {
        return items.iter().for_each(|item| gather(schema, definition, Some(item), keys));
    }
    for (key, property) in properties.iter().filter(|(key, _)| spec.is_none_or(|spec| spec.get(key).is_some())) {
        let is_new = keys.insert(format!("{definition}.{key}"));
        // What is under `targets` is about one language, and is tested with it.
        if key == "targets" || spec.is_none() && !is_new {
            continue;
        }
        let mut inner = BTreeSet::new();
        definitions(property, &mut inner);
        let values = match spec.map(|spec| &spec[key]) {
            Some(Value::Object(table)) if property.get("additionalProperties").is_some() => {
                table.values().map(Some).collect()
            }
            value => vec![value],
        };
        inner.iter().for_each(|inner| values.iter().for_each(|value| gather(schema, inner, *value, keys)));
    }
}

fn scenarios() -> Vec<std::path::PathBuf> {
    glob::glob(repository("tests/conformance/scenarios/*.yaml").to_str().unwrap())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_key_of_the_spec_has_a_scenario() {
    let schema = bindgen_multi::spec::schema::<Options>();
    let (mut all, mut used) = (BTreeSet::new(), BTreeSet::new());
    gather(&schema, "Spec", None, &mut all);
    for path in scenarios().into_iter().chain([repository("tests/conformance/lab.yaml")]) {
        gather(&schema, "Spec", Some(&serde_saphyr::from_str(&read(path)).unwrap()), &mut used);
    }
    for key in ["Spec.link", "Settings.until", "Matcher.sibling", "Errors.detail", "Library.folders"] {
        assert!(all.contains(key), "the walk of the schema misses {key}");
    }
    assert_eq!(all.difference(&used).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_scenario_is_part_of_a_spec_and_of_the_trace() {
    let [spec, trace] = ["lab.yaml", "expected.txt"].map(|name| read(repository("tests/conformance").join(name)));
    let sections: BTreeSet<&str> = trace.lines().filter_map(|line| line.strip_prefix("== ")).collect();
    let paths = scenarios();
    assert_eq!(sections, paths.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()).collect());
    for name in sections.into_iter().filter(|name| *name != "sharing") {
        assert!(spec.contains(&format!("  - scenarios/{name}.yaml\n")), "lab.yaml does not extend {name}");
    }
}
