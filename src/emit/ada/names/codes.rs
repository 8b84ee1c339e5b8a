//! The enums that the spec wants as enumeration types. Each also has an integer type, for what C stores.

use super::identifiers::{TARGET, fresh};
use crate::api::{Api, TypeId};
use crate::c::{EnumId, Naming, Type};
use crate::diag::{Diagnostic, Result};
use crate::names::Scope;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// The name of the integer type of each. `name_of` gives the enumeration's. A pattern that matches nothing may be
/// meant for another platform, so its error goes to `unmatched`.
pub fn codes<'a>(
    api: &Api,
    patterns: &[String],
    scope: &mut Scope,
    name_of: impl Fn(TypeId) -> &'a str,
    unmatched: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<EnumId, String>> {
    let (named, mut chosen) = (if patterns.is_empty() { Vec::new() } else { candidates(api) }, BTreeSet::new());
    for pattern in patterns {
        let refusal = |problem: &str| Diagnostic::error(format!("`{pattern}` in `targets.ada.enumerations` {problem}"));
        let regex = Regex::new(&format!("^(?:{pattern})$")).map_err(|_| refusal("is not a regular expression"))?;
        let matched: Vec<EnumId> = named.iter().filter(|(name, _)| regex.is_match(name)).map(|(_, id)| *id).collect();
        if matched.is_empty() {
            let help = "name an enum of this package that has enumerators, and is neither flags nor replaced";
            let refusal = refusal("matches no enum that can be one").help(help);
            unmatched.push(refusal.suggest(pattern, named.iter().map(|(name, _)| *name)));
        }
        chosen.extend(matched);
    }
    let code = |id: EnumId| {
        let name = name_of(TypeId::Enum(id));
        (id, fresh(scope, &[name.strip_suffix("_T").unwrap_or(name), "_Code"].concat()))
    };
    Ok(chosen.into_iter().map(code).collect())
}

/// Each enum that could be one, under its own name and under each of its typedefs.
fn candidates(api: &Api) -> Vec<(&str, EnumId)> {
    let named = api.types.iter().filter_map(|ty| match *ty {
        TypeId::Enum(id) => Some((api.c[id].name.as_str(), id)),
        TypeId::Typedef(alias) if let Type::Enum(id) = api.c.resolved(&api.c[alias].ty) => {
            Some((api.c[alias].name.as_str(), *id))
        }
        _ => None,
    });
    let can_be_one = |id: EnumId| {
        let (decided, is_named) = (&api[id], api.c[id].naming != Naming::Derived || api[id].gathered);
        let is_ours = decided.named.imported.is_none() && decided.named.replacement.get(TARGET).is_none();
        is_named && is_ours && !decided.flags && !decided.enumerators.is_empty()
    };
    named.filter(|(_, id)| can_be_one(*id)).collect()
}
