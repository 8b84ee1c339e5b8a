//! The files that are the user's as much as ours, and how a new version joins what is on disk.

use crate::diag::Result;
use crate::emit::common::lines::Style;
use crate::emit::r::syntax::{fingerprint, rd};
use crate::files::replace_block;
use indexmap::IndexMap;

/// Remembers what each field was generated as, so that the user's edits can be told from ours.
const RECORD: &str = "Config/bindgen-multi/fields";

/// NAMESPACE: our block is replaced where it stands, or else added at the end.
pub fn namespace(existing: &str, generated: &str) -> Result<String> {
    let gap = if existing.trim().is_empty() { "" } else { "\n\n" };
    Ok(replace_block(existing, generated)?.unwrap_or_else(|| [existing.trim_end(), gap, generated].concat()))
}

/// A list of patterns, such as .Rbuildignore: the lines that it lacks are added.
pub fn lines(existing: &str, generated: &str) -> Result<String> {
    let missing = generated.lines().filter(|line| !existing.lines().any(|other| other == *line));
    Ok(existing.lines().chain(missing).flat_map(|line| [line, "\n"]).collect())
}

/// A file that is only a starting point.
pub fn keep(existing: &str, _generated: &str) -> Result<String> {
    Ok(existing.to_owned())
}

/// Each field's text after the colon, with its continuation lines.
fn fields(text: &str) -> IndexMap<&str, String> {
    let mut fields: IndexMap<&str, String> = IndexMap::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        match (line.split_once(':').filter(|_| !line.starts_with([' ', '\t', '#'])), fields.last_mut()) {
            (Some((name, value)), _) => drop(fields.insert(name, value.to_owned())),
            (None, Some((_, value))) => value.extend(["\n", line]),
            (None, None) => {}
        }
    }
    fields
}

pub fn field(description: &str, name: &str) -> Option<String> {
    fields(description).swap_remove(name)
}

fn mark(name: &str, value: &str) -> String {
    format!("{name}={}", &fingerprint(value)[..4])
}

/// A generated DESCRIPTION, with the record of its fields.
pub fn recorded(description: &str) -> String {
    let marks: Vec<String> = fields(description).iter().map(|(name, value)| mark(name, value)).collect();
    let mut recorded = format!("{description}{RECORD}:\n");
    Style { width: 76, ..rd::PROSE }.write_line(&mut recorded, 4, &marks.join(" "));
    recorded
}

/// One generated DESCRIPTION for several platforms, whose `Collate` has `first` and then the files of them all.
/// None if none has that field, or if they differ in another.
pub fn collated(descriptions: &[&str], first: &str) -> Option<String> {
    let mut all: Vec<_> = descriptions.iter().map(|text| fields(text)).collect();
    let lists: Vec<String> = all.iter_mut().filter_map(|fields| fields.shift_remove("Collate")).collect();
    all.iter_mut().for_each(|fields| drop(fields.shift_remove(RECORD)));
    let first = format!("'{first}'");
    let mut files = vec![first.as_str()];
    for list in &lists {
        let mut after = 0;
        for file in list.lines().map(str::trim).filter(|file| !file.is_empty()) {
            after = files.iter().position(|known| *known == file).unwrap_or_else(|| {
                files.insert(after + 1, file);
                after + 1
            });
        }
    }
    let mut joined = all.pop().filter(|last| !lists.is_empty() && all.iter().all(|other| other == last))?;
    joined.insert("Collate", files.iter().flat_map(|file| ["\n    ", file]).collect());
    Some(recorded(&joined.iter().map(|(name, value)| format!("{name}:{value}\n")).collect::<String>()))
}

/// DESCRIPTION: a field follows the spec until the user edits it, and is the user's from then on. A generated
/// `Collate` has taken the user's into account.
pub fn description(existing: &str, generated: &str) -> Result<String> {
    let (mut merged, mut generated) = (fields(existing), fields(generated));
    let record = merged.get(RECORD).cloned().unwrap_or_default();
    let is_ours = |name: &str, value: &str| record.split_whitespace().any(|noted| noted == mark(name, value));
    merged.retain(|name, value| generated.contains_key(name) || !is_ours(name, value));
    let is_attached =
        |package: &str| merged.get("Depends").is_some_and(|all| all.split(',').any(|one| one.trim() == package));
    generated.retain(|name, value| *name != "Imports" || !is_attached(value.trim()));
    let names_people = merged.contains_key("Author") || merged.contains_key("Maintainer");
    for (name, value) in generated {
        match merged.get_mut(name) {
            Some(old) if old.split_whitespace().eq(value.split_whitespace()) => {}
            Some(old) if matches!(name, "Package" | "Collate" | RECORD) || is_ours(name, old) => *old = value,
            Some(old) if name == "Imports" && !old.contains(value.trim()) => {
                *old = format!("{},{value}", old.trim_end().trim_end_matches(','));
            }
            Some(_) => {}
            None if name == "Authors@R" && names_people => {}
            None => drop(merged.insert(name, value)),
        }
    }
    Ok(merged.iter().map(|(name, value)| format!("{name}:{value}\n")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_follows_the_spec_until_it_is_edited() {
        let first = recorded("Package: tank\nTitle: Tanks\nVersion: 0.1.0\n");
        let edited = first.replace("Title: Tanks", "Title: My Tanks\nURL: here,\n    there");
        let second = recorded("Package: tank\nTitle: Vats\nVersion: 0.2.0\n");
        let merged = description(&edited, &second).unwrap();
        assert!(
            merged.starts_with("Package: tank\nTitle: My Tanks\nURL: here,\n    there\nVersion: 0.2.0\n"),
            "{merged}"
        );
        assert_eq!(description(&merged, &second).unwrap(), merged);
        assert_eq!(description(&first, &second).unwrap(), second);
    }

    #[test]
    fn platforms_share_one_order_of_files() {
        let listing = |files: &str| recorded(&format!("Package: tank\nCollate:{}\n", files.replace(' ', "\n    ")));
        let [one, other] = [" 'a' 'c' 'mine'", " 'a' 'b' 'c' 'mine'"].map(listing);
        assert_eq!(collated(&[&one, &other], "0"), Some(listing(" '0' 'a' 'b' 'c' 'mine'")));
        assert_eq!(collated(&[&one, &other.replace("tank", "vat")], "0"), None);
        assert_eq!(collated(&[&recorded("Package: tank\n")], "0"), None);
    }

    #[test]
    fn rewrapping_is_no_change() {
        let generated = recorded("Package: tank\nTitle: Tanks and vats\n");
        let rewrapped = generated.replace("fields:\n    ", "fields: ").replace("and vats", "and\n        vats");
        assert_eq!(description(&rewrapped, &generated).unwrap(), rewrapped);
    }

    #[test]
    fn the_rest_of_a_namespace_stays() {
        let start = "# Generated by bindgen-multi";
        let block = |export: &str| format!("{start}\nexport({export})\n# End of the generated part.\n");
        let first = namespace("export(mine)", &block("old")).unwrap() + "export(later)\n";
        let second = namespace(&first, &block("new")).unwrap();
        assert_eq!(second, format!("export(mine)\n\n{}export(later)\n", block("new")));
        assert!(namespace(start, &block("new")).is_err());
    }
}
