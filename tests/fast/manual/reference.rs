//! `docs/reference.md` is written from the JSON Schema of a spec.

use super::assert_current;
use crate::common::{read, repository};
use bindgen_multi::emit::Options;
use serde_json::Value;
use std::collections::{BTreeSet, VecDeque};

const INTRODUCTION: &str = "\
# Every key of a spec

This page is generated from the schema that `bindgen-multi schema` prints. The [guides](spec.md) explain the keys with examples.

A *pattern* is a regular expression that must match a whole name, or a list of them. A single value will do wherever a
list is expected. In a heading, `NAME` stands for a name of your choice.
";

/// A definition that gets a section, and the keys that lead to it.
struct Section<'a> {
    definition: &'a str,
    path: String,
}

struct Writer<'a> {
    schema: &'a Value,
    /// In the order in which they were met.
    sections: Vec<Section<'a>>,
    waiting: VecDeque<usize>,
}

fn prose(node: &Value) -> String {
    node["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// The words that an enum accepts, each with what is said about it.
fn words(node: &Value) -> Vec<(&str, String)> {
    let listed = node["enum"].as_array().into_iter().flatten().chain(node.get("const"));
    let own =
        listed.map(|word| (word.as_str().unwrap(), if node["const"].is_null() { String::new() } else { prose(node) }));
    own.chain(node["oneOf"].as_array().into_iter().flatten().flat_map(words)).collect()
}

impl<'a> Writer<'a> {
    /// What a value at `path` may be.
    fn kind(&mut self, node: &'a Value, path: &str) -> String {
        if let Some(reference) = node["$ref"].as_str() {
            return self.named(reference.rsplit('/').next().unwrap(), path);
        }
        if let Some(choices) = node["allOf"].as_array().or(node["anyOf"].as_array()) {
            let choices = choices.iter().filter(|choice| choice["type"] != "null");
            return choices.map(|choice| self.kind(choice, path)).collect::<Vec<_>>().join(", or ");
        }
        if node["items"].is_object() {
            return format!("list of {}", self.kind(&node["items"], path));
        }
        if node["additionalProperties"].is_object() {
            return format!("mapping to {}", self.kind(&node["additionalProperties"], &format!("{path}.NAME")));
        }
        match node["type"].as_str().or(node["type"][0].as_str()) {
            Some("string") => "text",
            Some("integer") => "integer",
            Some("boolean") => "`true` or `false`",
            _ => panic!("the reference cannot describe {path}: {node}"),
        }
        .to_owned()
    }

    fn named(&mut self, definition: &'a str, path: &str) -> String {
        let node = &self.schema["definitions"][definition];
        let words = words(node);
        let choice = words.iter().map(|(word, _)| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        match definition {
            "Pattern" => "pattern".to_owned(),
            "Attachment" => "path".to_owned(),
            _ if node["properties"].is_object() => format!("[keys]({})", self.link(definition, path)),
            _ if words.iter().any(|(_, said)| !said.is_empty()) => {
                format!("[{choice}]({})", self.link(definition, path))
            }
            _ if !words.is_empty() => choice,
            _ if definition.starts_with("NameOr") => format!("name, or {}", self.kind(&node["anyOf"][1], path)),
            _ => self.kind(node, path),
        }
    }

    fn link(&mut self, definition: &'a str, path: &str) -> String {
        let at = self.sections.iter().position(|section| section.definition == definition).unwrap_or_else(|| {
            self.waiting.push_back(self.sections.len());
            self.sections.push(Section { definition, path: path.to_owned() });
            self.sections.len() - 1
        });
        format!("#{}", super::anchor(&self.sections[at].path))
    }

    fn table(&mut self, node: &'a Value, path: &str) -> String {
        let Some(properties) = node["properties"].as_object() else {
            let rows: String = words(node).iter().map(|(word, said)| format!("| `{word}` | {said} |\n")).collect();
            return format!("| Value | Meaning |\n|---|---|\n{rows}");
        };
        let mut table = "| Key | Value | Meaning |\n|---|---|---|\n".to_owned();
        for (key, property) in properties {
            let path = format!("{path}.{key}");
            let kind = self.kind(property, path.trim_start_matches('.'));
            let referred = property["$ref"].as_str().and_then(|reference| self.schema.pointer(&reference[1..]));
            let meaning = prose(referred.filter(|_| prose(property).is_empty()).unwrap_or(property));
            assert!(!meaning.is_empty(), "{path} has no doc comment");
            let is_required = node["required"].as_array().is_some_and(|keys| keys.iter().any(|it| it == key));
            let required = if is_required { " Required." } else { "" };
            table += &format!("| `{key}` | {kind} | {}{required} |\n", meaning.replace('|', "\\|"));
        }
        table
    }
}

/// Set `BLESS=1` to rewrite the page.
#[test]
fn the_reference_is_what_the_schema_says() {
    let schema = bindgen_multi::spec::schema::<Options>();
    let mut writer = Writer { schema: &schema, sections: Vec::new(), waiting: VecDeque::new() };
    let top = writer.table(&schema, "");
    let mut parts = BTreeSet::new();
    while let Some(at) = writer.waiting.pop_front() {
        let (node, path) = (&schema["definitions"][writer.sections[at].definition], writer.sections[at].path.clone());
        let about = Some(prose(node)).filter(|it| !it.is_empty()).map(|it| it + "\n\n").unwrap_or_default();
        let text = format!("\n## `{path}`\n\n{about}{}", writer.table(node, &path));
        parts.insert((path, text));
    }
    for (name, _) in schema["definitions"].as_object().unwrap().iter().filter(|(_, it)| it["properties"].is_object()) {
        assert!(writer.sections.iter().any(|section| section.definition == name), "{name} has no section");
    }
    let parts: String = parts.into_iter().map(|(_, text)| text).collect();
    let path = repository("docs/reference.md");
    assert_current(&path, &read(&path), &format!("{INTRODUCTION}\n## The top level\n\n{top}{parts}"));
}
