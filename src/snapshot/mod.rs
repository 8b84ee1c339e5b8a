//! The API snapshot: what the packages have published, so that an upgrade takes none of it away.
//!
//! A run [`Snapshot::restore`]s what the headers no longer declare, resolves it along with the rest,
//! [`History::apply`]s the published names and versions, and [`History::record`]s the next snapshot.

mod check;
mod counterparts;
mod file;
mod format;
mod record;
mod restore;
mod version;

pub use file::Snapshots;
pub use version::{Constants, constants_named, library_version};

use crate::api::{Api, Item, Name, Notes, TypeId};
use crate::c;
use format::Published;
use std::collections::HashMap;

/// Stands for a published name that is C's own.
const AS_IN_C: &str = "=";

/// A snapshot, brought up to date with the headers.
#[derive(Debug)]
pub struct History {
    /// The headers' declarations, and after them the restored ones.
    unit: c::Unit,
    version: Option<String>,
    published: HashMap<Key, Published>,
}

/// A declaration, as C tells it from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Function(String),
    /// By its spelling.
    Type(String),
    /// A constant or an enumerator.
    Constant(String),
    Variable(String),
}

impl Key {
    fn of(api: &Api, item: Item) -> Self {
        let name = api.spelling_of(item);
        match item {
            Item::Function(_) => Self::Function(name),
            Item::Type(_) => Self::Type(name),
            Item::Enumerator(..) | Item::Constant(_) => Self::Constant(name),
            Item::Variable(_) => Self::Variable(name),
        }
    }
}

impl History {
    /// For each older version of a function or a type, the name that it had while it was current.
    pub fn former_names(&self) -> HashMap<String, String> {
        let former = |(key, published): (&Key, &Published)| match key {
            Key::Function(name) | Key::Type(name) => {
                Some((name.rsplit(' ').next()?.to_owned(), published.was.clone()?))
            }
            _ => None,
        };
        self.published.iter().filter_map(former).collect()
    }

    /// Gives each declaration the version in which it first appeared, and its published names. A rule
    /// that sets a `name` is the way to change one.
    pub fn apply(&self, api: &mut Api, targets: &[&'static str]) {
        for item in api.items().collect::<Vec<_>>() {
            let Some(published) = self.published.get(&Key::of(api, item)) else { continue };
            let (name, notes) = parts_mut(api, item);
            for &target in targets.iter().filter(|target| name.by_rule.get(target).is_none()).collect::<Vec<_>>() {
                if let Some(known) = published.names.get(target) {
                    name.published.set(target, if known == AS_IN_C { name.c.clone() } else { known.clone() });
                }
                if let Some(known) = published.methods.get(target) {
                    name.published_method.set(target, known.clone());
                }
            }
            if let Some(notes) = notes {
                notes.since.clone_from(&published.since);
            }
        }
    }
}

/// Only functions and variables have a version in their notes.
fn parts_mut(api: &mut Api, item: Item) -> (&mut Name, Option<&mut Notes>) {
    let named = match item {
        Item::Function(id) => {
            let function = &mut api.functions[id.0];
            return (&mut function.name, Some(&mut function.notes));
        }
        Item::Variable(at) => {
            let variable = &mut api.variables[at];
            return (&mut variable.name, Some(&mut variable.notes));
        }
        Item::Constant(at) => return (&mut api.constants[at].name, None),
        Item::Enumerator(id, at) => return (&mut api.enums[id.0].enumerators[at], None),
        Item::Type(TypeId::Record(id)) => &mut api.records[id.0].named,
        Item::Type(TypeId::Enum(id)) => &mut api.enums[id.0].named,
        Item::Type(TypeId::Typedef(id)) => &mut api.typedefs[id.0].named,
    };
    (&mut named.name, None)
}
