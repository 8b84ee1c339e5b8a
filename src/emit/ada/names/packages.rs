//! The names of the root package and of its children.

use super::super::options::Options;
use super::identifiers::{cased, choices, fresh, identifier, is_reserved, legal};
use crate::api::{Api, Function};
use crate::c::HeaderId;
use crate::diag::{Diagnostic, Result};
use crate::names::{Claim, Scope};
use std::collections::{BTreeMap, BTreeSet};

/// The package that holds most types.
pub const C_TYPES: &str = "C_Types";
pub const CHECKS: &str = "Checks";
/// The package for the functions that only older versions of the library have.
pub const DEPRECATED: &str = "Deprecated";
pub const EXCEPTIONS: &str = "Exceptions";
pub const PLATFORM_CHECK: &str = "Platform_Check";
pub const QUADRUPLES: &str = "Quadruples";
pub const LIBRARIES: &str = "Libraries";
pub const OWNERS: &str = "Owners";

/// Library units that generated code names from inside the root package, so that no sibling may hide them.
const PREDEFINED: [&str; 4] = ["Ada", "GNAT", "Interfaces", "System"];

/// The children of the root package that do not stand for a header.
const FIXED_UNITS: [&str; 16] = [
    "Base",
    C_TYPES,
    CHECKS,
    DEPRECATED,
    EXCEPTIONS,
    "Exclusion",
    LIBRARIES,
    "Lifetimes",
    "Loader",
    OWNERS,
    "Owning",
    PLATFORM_CHECK,
    QUADRUPLES,
    "Relay",
    "Support",
    "Thin",
];

/// All but `root` are without the root's name.
pub struct Packages {
    pub root: String,
    /// The package of each header that has one.
    pub headers: BTreeMap<HeaderId, String>,
    /// The library unit, outside the root, in which a header has GCC's names.
    pub gcc_units: BTreeMap<HeaderId, String>,
    /// The package for the records that take closures, and the one for those that describe arrays.
    pub closures: String,
    pub conversions: String,
    /// The parent of `groups`.
    pub parent: String,
    /// The package of each group that the spec puts a function in.
    pub groups: BTreeMap<String, String>,
}

impl Packages {
    /// `headers` are those that declare something, to which the options may add.
    pub fn new(api: &Api, options: &Options, mut headers: BTreeSet<HeaderId>) -> Result<Self> {
        let root = root(api, options)?;
        let mut scope = Scope::case_insensitive().reserving(PREDEFINED).reserving(FIXED_UNITS);
        for (name, package) in &options.packages {
            headers.insert(header_named(api, name)?);
            if let Some(wanted) = package.name.as_ref().filter(|name| legal(name) != **name || scope.contains(name)) {
                let fixed = FIXED_UNITS.join(", ");
                return Err(Diagnostic::error(format!(
                    "`{wanted}` cannot be the name of the Ada package for `{name}`"
                ))
                .help(format!("choose an identifier that is no reserved word, nor one of {fixed}"))
                .into());
            }
        }
        let claims: Vec<Claim> = headers.iter().map(|id| header_claim(api, options, &root, &api.c[*id].name)).collect();
        let headers = headers.into_iter().zip(scope.assign(&claims)).collect();
        let [parent, closures, conversions] = ["Groups", "Closures", "Conversions"].map(|name| fresh(&mut scope, name));
        let gcc_units = gcc_units(api, options, scope.reserving(root.split('.')))?;
        Ok(Self { groups: groups(api, &parent), root, headers, gcc_units, closures, conversions, parent })
    }

    /// The package of the group that the spec puts `function` in.
    pub fn group_of(&self, function: &Function) -> Option<&str> {
        self.groups.get(&function.notes.group).filter(|_| function.notes.is_grouped).map(String::as_str)
    }
}

/// The thin counterpart of a header's package.
pub fn thin(package: &str) -> String {
    ["Thin.", package].concat()
}

/// `scope` has the names of all other units.
fn gcc_units(api: &Api, options: &Options, mut scope: Scope) -> Result<BTreeMap<HeaderId, String>> {
    let wanted = options.packages.iter().filter_map(|(header, package)| Some((header, package.gcc_unit.as_ref()?)));
    let unit = |(header, unit): (&String, &String)| match legal(unit) == *unit && scope.take(unit) {
        true => Ok((header_named(api, header)?, unit.clone())),
        false => Err(Diagnostic::error(format!("`{unit}` cannot be the `gcc_unit` of `{header}`"))
            .help("choose an identifier that is no reserved word, and that no other unit has")
            .into()),
    };
    wanted.map(unit).collect()
}

fn groups(api: &Api, parent: &str) -> BTreeMap<String, String> {
    let grouped = api.functions.iter().filter(|function| function.notes.is_grouped);
    let groups: BTreeSet<&String> = grouped.map(|function| &function.notes.group).collect();
    let claim = |group: &&String| {
        let wanted = if is_reserved(group) { cased(group) + "_Group" } else { cased(group) };
        Claim { choices: choices(&wanted, &["Group"]), rank: 0, key: (*group).clone() }
    };
    let names = Scope::case_insensitive().assign(&groups.iter().map(claim).collect::<Vec<_>>());
    groups.into_iter().zip(names).map(|(group, name)| (group.clone(), format!("{parent}.{name}"))).collect()
}

fn header_named(api: &Api, name: &str) -> Result<HeaderId> {
    let headers = &api.c.headers;
    headers.iter().position(|header| header.name == name).map(HeaderId).ok_or_else(|| {
        Diagnostic::error(format!("`targets.ada.packages` names `{name}`, which is not among the headers"))
            .suggest(name, headers.iter().filter(|header| header.own).map(|header| header.name.as_str()))
            .into()
    })
}

fn root(api: &Api, options: &Options) -> Result<String> {
    // GNAT keeps the file names a-*, g-*, i-* and s-* for its own units, and project files reserve three more words.
    let is_taken = |name: &str| {
        PREDEFINED.iter().any(|unit| unit.eq_ignore_ascii_case(name))
            || is_reserved(name)
            || ["a", "g", "i", "s", "project", "extends", "external"].contains(&name.to_lowercase().as_str())
    };
    match &options.root {
        Some(root) if root.split('.').any(|part| identifier(part) != part || is_taken(part)) => Err(Diagnostic::error(
            format!("`{root}` cannot be the name of an Ada root package"),
        )
        .help(
            "set `targets.ada.root` to an identifier, or several with dots between, that neither Ada nor GNAT reserves",
        )
        .into()),
        Some(root) => Ok(root.clone()),
        None => {
            let name = identifier(&cased(&api.name));
            Ok(if is_taken(&name) { format!("{name}_Binding") } else { name })
        }
    }
}

/// `tank_valves.h` gives `Tank.Valves`, and `tank.h` gives `Tank.Api`.
fn header_claim(api: &Api, options: &Options, root: &str, header: &str) -> Claim {
    if let Some(name) = options.packages.get(header).and_then(|package| package.name.clone()) {
        return Claim { choices: vec![name], rank: 0, key: header.to_owned() };
    }
    let path = header.rsplit_once('.').map_or(header, |(path, _)| path);
    let stem = path.rsplit('/').next().unwrap_or(path);
    let short = [root.rsplit('.').next().unwrap_or(root), &api.name].into_iter().find_map(|prefix| {
        let rest = stem.get(prefix.len()..).filter(|_| stem[..prefix.len()].eq_ignore_ascii_case(prefix))?;
        if rest.is_empty() { Some("Api") } else { rest.strip_prefix(['_', '-']) }
    });
    let wanted = [short.unwrap_or(stem), stem, path, header].map(|name| legal(&cased(name)));
    let depth = header.matches('/').count();
    Claim { choices: wanted.into(), rank: u8::try_from(depth + 1).unwrap_or(u8::MAX), key: header.to_owned() }
}
