//! Which entry each function takes, as CUDA.jl's script decides it.
//!
//! A function takes the first that is found, and no other: that of its own name, of the name without
//! `_64`, of the name without `_vN`, and then a template for any of those.

use super::{Declared, Entry, Imported};
use crate::diag::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};

const PLACEHOLDER: char = '𝕏';
const WIDE: &str = "_64";

/// What the placeholder in a template's name stands for, and then what `T` and `S` do in its types.
const LETTERS: [(char, [&str; 2]); 5] = [
    ('S', ["Cfloat", "Cfloat"]),
    ('D', ["Cdouble", "Cdouble"]),
    ('H', ["Float16", "Float16"]),
    ('C', ["cuComplex", "Cfloat"]),
    ('Z', ["cuDoubleComplex", "Cdouble"]),
];

/// Functions that take one entry, with their types filled in.
pub struct Family {
    /// A name, or a pattern.
    pub function: String,
    /// The functions that match, but take another entry.
    pub except: Vec<String>,
    pub entry: Entry,
}

/// An entry's key, and for a template what its `T` and `S` are.
type Choice<'a> = (&'a String, Option<[&'static str; 2]>);

fn unversioned(name: &str) -> Option<&str> {
    let (stem, version) = name.rsplit_once("_v")?;
    (!version.is_empty() && version.bytes().all(|it| it.is_ascii_digit())).then_some(stem)
}

/// The names under which a function looks for an entry, in order.
fn aliases(name: &str) -> impl Iterator<Item = &str> + Clone {
    let narrow = name.strip_suffix(WIDE);
    [Some(name), narrow, unversioned(narrow.unwrap_or(name))].into_iter().flatten()
}

impl Imported {
    fn choice(&self, function: &str) -> Option<Choice<'_>> {
        let key = |name: &str| self.entries.get_key_value(name).map(|(key, _)| key);
        if self.from_wrappers {
            return Some((key(function)?, None));
        }
        let template = |name: &str| {
            LETTERS.iter().find_map(|(letter, types)| {
                let mut templates = name
                    .match_indices(*letter)
                    .map(|(at, _)| format!("{}{PLACEHOLDER}{}", &name[..at], &name[at + 1..]));
                Some((templates.find_map(|template| key(&template))?, Some(*types)))
            })
        };
        aliases(function).find_map(|name| Some((key(name)?, None))).or_else(|| aliases(function).find_map(template))
    }

    fn filled(&self, (key, letters): Choice, is_wide: bool) -> Entry {
        let mut entry = self.entries[key].clone();
        let word = |word: &str| match (word, letters) {
            ("T", Some([element, _])) => element.to_owned(),
            ("S", Some([_, real])) => real.to_owned(),
            ("Cint" | "Int32", _) if is_wide && !self.from_wrappers => "Int64".to_owned(),
            _ => word.to_owned(),
        };
        for ty in entry.types.values_mut() {
            *ty = crate::emit::julia::map_words(ty, word);
        }
        entry
    }

    /// A family for each declared function that has an entry; without headers, patterns that cover every name.
    pub(super) fn families(&self, declared: Option<&Declared>) -> Vec<Family> {
        let alone = |name: &String| {
            let entry = self.filled(self.choice(name)?, name.ends_with(WIDE));
            Some(Family { function: regex::escape(name), except: Vec::new(), entry })
        };
        match declared {
            Some(declared) => declared.functions.keys().filter_map(alone).collect(),
            None if self.from_wrappers => self.entries.keys().filter_map(alone).collect(),
            None => self.open_families(),
        }
    }

    fn open_families(&self) -> Vec<Family> {
        let instances = |key: &String| LETTERS.map(|(letter, _)| key.replacen(PLACEHOLDER, &letter.to_string(), 1));
        let names: BTreeSet<String> = self.entries.keys().flat_map(instances).collect();
        // The names that have an entry of their own, by the shorter name whose pattern also covers them.
        let mut longer: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for name in &names {
            aliases(name).skip(1).for_each(|alias| longer.entry(alias).or_default().push(name));
        }
        let mut families = Vec::new();
        for name in &names {
            let Some(choice) = self.choice(name) else { continue };
            let versions = if aliases(name).count() == 1 { r"(_v\d+)?" } else { "" };
            let others = longer.get(name.as_str()).into_iter().flatten();
            let except: Vec<String> = others.map(|other| format!("{}({WIDE})?", regex::escape(other))).collect();
            let (narrow, wide) = (self.filled(choice, name.ends_with(WIDE)), self.filled(choice, true));
            let suffixes = if narrow == wide { vec![("(_64)?", narrow)] } else { vec![("", narrow), (WIDE, wide)] };
            families.extend(suffixes.into_iter().map(|(suffix, entry)| Family {
                function: format!("{}{versions}{suffix}", regex::escape(name)),
                except: except.clone(),
                entry,
            }));
        }
        families
    }

    /// Forgets, and warns of, whatever does not fit the headers.
    pub(super) fn drop_undeclared(&mut self, declared: &Declared) {
        let mut taken = BTreeSet::new();
        let mut misfits = Vec::new();
        for (name, types) in &declared.functions {
            let Some((key, _)) = self.choice(name) else { continue };
            let last = self.entries[key].types.keys().next_back().copied().unwrap_or(0);
            if last > types.len() || self.has_whole_signatures && last != types.len() {
                misfits.push(format!("{name} (it has {} parameters, not {last})", types.len()));
            }
            taken.insert(key.clone());
        }
        let unused: Vec<String> = self.entries.keys().filter(|key| !taken.contains(*key)).cloned().collect();
        let is_lost = |name: &&String| !declared.functions.contains_key(*name) && !unused.contains(name);
        let lost = self.called.keys().filter(is_lost).cloned().collect();
        let (statuses, unreturned) = self.statuses.drain(..).partition(|ty| declared.returned.contains(ty));
        self.statuses = statuses;
        for (names, what) in [
            (unused, "entries are dropped, as no function in the headers takes them"),
            (lost, "functions of the last output are dropped, as the headers do not declare them"),
            (misfits, "types are dropped, as they do not fit the function in the headers"),
            (unreturned, "checked types are dropped, as no function in the headers returns them"),
        ] {
            if !names.is_empty() {
                let warning = Diagnostic::warning(format!("these {what}")).note(textwrap::fill(&names.join(", "), 100));
                self.warnings
                    .push(warning.help("if they are still needed, name the headers and the defines that declare them"));
            }
        }
    }
}
