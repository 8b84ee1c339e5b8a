//! Entries as rules. What a Julia type says of memory becomes a `space`, which serves every language;
//! the type itself is only kept where that space does not give it.

use super::entries::Family;
use super::{Declared, Imported};
use crate::emit::julia::Pointers;
use crate::spec::Space;
use std::collections::BTreeMap;

/// What a rule sets. The rules are written in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    NoInitializer,
    Unchecked,
    /// The name of the space of each level of pointer, and whether it points at one value.
    Spaces(Vec<&'static str>, bool),
    Type(String),
}

/// One rule, for all the functions that it holds for.
pub struct Rule {
    pub setting: Setting,
    pub positions: Vec<usize>,
    pub functions: Vec<String>,
    pub except: Vec<String>,
}

/// A Julia type taken apart: the space it points into, whether at one value, and at what.
fn pointer(ty: &str) -> Option<(Space, bool, &str)> {
    let (head, rest) = ty.split_once('{')?;
    let [device, either, device_ref, either_ref] = Pointers::IN_RUNTIME;
    let kinds = [
        ("Ptr", Space::Host, false),
        ("Ref", Space::Host, true),
        (device, Space::Device, false),
        (either, Space::Either, false),
        (device_ref, Space::Device, true),
        (either_ref, Space::Either, true),
    ];
    let (_, space, single) = kinds.into_iter().find(|(name, ..)| *name == head.trim())?;
    Some((space, single, rest.trim_end().strip_suffix('}')?.trim()))
}

fn space_name(space: Space) -> &'static str {
    match space {
        Space::Host => "host",
        Space::Device => "device",
        Space::Either => "either",
    }
}

/// `usual` is the type that the parameter has with no rule, if the headers were read.
fn settings(ty: &str, usual: Option<&str>) -> Vec<Setting> {
    let mut settings = Vec::new();
    let mut follows = usual == Some(ty);
    if let Some((space, single, element)) = pointer(ty) {
        // A value in host memory would need a direction, which a Julia type does not give.
        let is_value = single && space != Space::Host;
        // Arrays of device pointers are often typed as holding `Ptr`, so an inner one says nothing.
        let inner = pointer(element).map(|(inner, ..)| inner).filter(|inner| *inner != Space::Host);
        let has_two_levels = usual.and_then(pointer).is_some_and(|(.., usual)| pointer(usual).is_some());
        if inner.is_none() || !has_two_levels {
            settings.push(Setting::Spaces(vec![space_name(space)], is_value));
        }
        settings.extend(inner.map(|inner| Setting::Spaces(vec![space_name(space), space_name(inner)], is_value)));
        let same_element = usual.and_then(pointer).is_some_and(|(.., usual)| usual == element);
        follows |= same_element && (!single || is_value && element != "Cvoid");
    }
    settings.extend((!follows).then(|| Setting::Type(ty.to_owned())));
    settings
}

pub fn rules(imported: &Imported, declared: Option<&Declared>) -> Vec<Rule> {
    let mut merged: BTreeMap<(Setting, Vec<usize>, Vec<String>), Vec<String>> = BTreeMap::new();
    for Family { function, except, entry } in imported.families(declared) {
        let usual = declared.and_then(|declared| declared.functions.get(&function));
        let fits = |position: usize| {
            usual.is_none_or(|usual| {
                position <= usual.len() && (!imported.has_whole_signatures || usual.len() == entry.types.len())
            })
        };
        let mut positions: BTreeMap<Setting, Vec<usize>> = BTreeMap::new();
        positions.extend(entry.skips_initializer.then_some((Setting::NoInitializer, Vec::new())));
        positions.extend(entry.unchecked.then_some((Setting::Unchecked, Vec::new())));
        for (&position, ty) in entry.types.iter().filter(|(position, _)| fits(**position)) {
            let usual = usual.map(|usual| usual[position - 1].as_str());
            // In a whole signature, only the pointers were reviewed.
            let is_pointer = |ty: &str| ty.contains('{') || ty == "Cstring";
            if !imported.has_whole_signatures || is_pointer(ty) || usual.is_some_and(is_pointer) {
                settings(ty, usual).into_iter().for_each(|it| positions.entry(it).or_default().push(position));
            }
        }
        for (setting, positions) in positions {
            merged.entry((setting, positions, except.clone())).or_default().push(function.clone());
        }
    }
    let mut rules: Vec<Rule> = (merged.into_iter())
        .map(|((setting, positions, except), functions)| Rule { setting, positions, functions, except })
        .collect();
    // A rule for two levels overrides that for the outer one alone.
    rules.sort_by_key(|rule| {
        matches!(&rule.setting, Setting::Type(_))
            || matches!(&rule.setting, Setting::Spaces(levels, _) if levels.len() > 1)
    });
    rules
}
