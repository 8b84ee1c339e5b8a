//! `Project.toml`, which the package's maintainer also edits.

use crate::api::Api;
use crate::diag::{Diagnostic, Result};
use crate::emit::julia::names;
use crate::emit::julia::options::Options;
use crate::emit::julia::types::Model;
use crate::files::{File, Policy};
use askama::Template;
use std::collections::BTreeMap;
use toml::{Table, Value};
use uuid::Uuid;

/// The namespace of the UUIDs that are made from names. It must never change.
const NAMESPACE: Uuid = uuid::uuid!("5d1c3b0e-7a54-4c58-9b0f-6a1e2f7c8d43");

/// The entry of a JLL whose versions the spec does not give. They need not be the library's, so none is guessed.
const ANY_VERSION: &str = ">= 0";

#[derive(Template)]
#[template(path = "julia/Project.toml.txt")]
struct Project<'a> {
    name: &'a str,
    uuid: String,
    version: &'a str,
    author: Option<Value>,
    dependencies: BTreeMap<String, String>,
    compat: BTreeMap<String, Value>,
}

fn uuid(api: &Api, options: &Options) -> String {
    options.uuid.clone().unwrap_or_else(|| Uuid::new_v5(&NAMESPACE, names::module(api, options).as_bytes()).to_string())
}

/// The name and the UUID of each used package.
pub fn used(model: &Model) -> Vec<(String, String)> {
    model.job.used.iter().map(|used| (names::module(used.api, used.options), uuid(used.api, used.options))).collect()
}

pub fn file(model: &Model) -> Result<File> {
    let options = model.options;
    if let Some(name) = options.compat.keys().find(|name| *name != "julia" && !options.dependencies.contains_key(*name))
    {
        let error = Diagnostic::error(format!("`targets.julia.compat` has {name}, which is no dependency"));
        return Err(error.help(format!("add `dependencies: {{{name}: UUID}}`, or remove it")).into());
    }
    let key = |name: String| if name.is_ascii() { name } else { Value::from(name).to_string() };
    let usual = [("julia", "1.10")].into_iter().chain(options.jll_package().map(|name| (name, ANY_VERSION)));
    let compat = usual.chain(options.compat.iter().map(|(name, versions)| (name.as_str(), versions.as_str())));
    let project = Project {
        name: &model.names.module,
        uuid: uuid(model.api, model.options),
        version: &model.api.about.version,
        author: model.api.about.maintainer.as_deref().map(Value::from),
        dependencies: options
            .dependencies
            .clone()
            .into_iter()
            .chain(used(model))
            .map(|(name, uuid)| (key(name), uuid))
            .collect(),
        compat: compat.map(|(name, versions)| (key(name.to_owned()), Value::from(versions))).collect(),
    };
    Ok(File { text: project.render()? + "\n", executable: false, policy: Policy::Shared(merge) })
}

/// Adds what is missing and takes the higher version. A file that lacks nothing keeps its layout.
fn merge(existing: &str, generated: &str) -> Result<String> {
    let parse = |text: &str| {
        text.parse::<Table>().map_err(|cause| {
            Diagnostic::error(format!("cannot read Project.toml: {}", cause.message())).help("mend it, or delete it")
        })
    };
    let (before, ours) = (parse(existing)?, parse(generated)?);
    let mut merged = before.clone();
    let version = |table: &Table| -> Vec<u64> {
        let text = table.get("version").and_then(Value::as_str).unwrap_or_default();
        text.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
    };
    let is_newer = version(&ours) > version(&before);
    for (key, value) in ours {
        match (merged.get_mut(&key), value) {
            (Some(Value::Table(theirs)), Value::Table(entries)) => {
                for (name, entry) in entries {
                    if theirs.get(&name).is_none_or(|old| old.as_str() == Some(ANY_VERSION)) {
                        theirs.insert(name, entry);
                    }
                }
            }
            (Some(_), _) if key != "name" && !(key == "version" && is_newer) => {}
            (_, value) => drop(merged.insert(key, value)),
        }
    }
    Ok(if merged == before { existing.to_owned() } else { merged.to_string() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_keeps_the_maintainers_entries_and_adds_ours() {
        let existing = "name = \"A\"\nuuid = \"theirs\"\nversion = \"1.10.0\"\n[deps]\nMine = \"1\"\n";
        let generated = "name = \"A\"\nuuid = \"ours\"\nversion = \"1.9.0\"\n[deps]\nUsed = \"2\"\n";
        let merged = merge(existing, generated).unwrap();
        let expected = "name = \"A\"\nuuid = \"theirs\"\nversion = \"1.10.0\"\n\n[deps]\nMine = \"1\"\nUsed = \"2\"\n";
        assert_eq!(merged, expected);
        assert_eq!(merge(&merged, generated).unwrap(), merged);
    }
}
