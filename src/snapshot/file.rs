//! The file of snapshots. In format 1 it is one platform's snapshot, and in format 2 a list of those.

use super::check;
use super::format::{Entry, FORMAT, Published, Snapshot};
use crate::c::Machine;
use crate::diag::{Diagnostic, Result};
use crate::files;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::path::Path;

const FORMAT_OF_SEVERAL: u32 = 2;

/// The snapshot of each platform.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshots {
    format: u32,
    platforms: Vec<Snapshot>,
}

impl Snapshots {
    /// Those at `path`, or none if there is no such file yet. It must know one of `machines`.
    pub fn read(path: &Path, machines: &[Machine]) -> Result<Self> {
        const CURE: &str = "restore it from version control; without it, what the headers have dropped is forgotten";
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|cause| Diagnostic::io("read", path, &cause))?,
        };
        let file = files::Versioned::new(&bytes, path, "snapshot", FORMAT_OF_SEVERAL, CURE)?;
        let all = if file.format == FORMAT {
            Self { format: FORMAT, platforms: vec![file.decode()?] }
        } else {
            file.decode()?
        };
        let [known, wanted]: [Vec<String>; 2] = [
            all.platforms.iter().map(|snapshot| snapshot.platform.clone()).collect(),
            machines.iter().map(Machine::to_string).collect(),
        ];
        if !known.iter().any(|platform| wanted.contains(platform)) {
            let (path, known, wanted) = (path.display(), known.join(", "), wanted.join(", "));
            let error = Diagnostic::error(format!("{path} is a snapshot for {known}, not for {wanted}"));
            return Err(error
                .help("list them all in the spec's `platforms`, or choose the snapshot's with `--triple`")
                .into());
        }
        let damaged = |problem| Diagnostic::error(format!("{} is damaged: {problem}", path.display())).help(CURE);
        all.platforms.iter().try_for_each(check::check).map_err(damaged)?;
        Ok(all)
    }

    /// That of a platform. One that is new has dropped nothing, and starts with the names that the first has published.
    pub fn of(&self, machine: &Machine) -> Cow<'_, Snapshot> {
        fn names<T>(table: &IndexMap<String, Entry<T>>) -> IndexMap<String, Entry<T>> {
            let entry = |entry: &Entry<T>| Entry {
                header: entry.header.clone(),
                published: Published { since: None, removed: None, was: None, ..entry.published.clone() },
                c: None,
            };
            table.iter().map(|(name, known)| (name.clone(), entry(known))).collect()
        }
        let new = |first: &Snapshot| Snapshot {
            functions: names(&first.functions),
            types: names(&first.types),
            constants: names(&first.constants),
            variables: names(&first.variables),
            ..Snapshot::default()
        };
        let own = self.platforms.iter().find(|snapshot| snapshot.platform == machine.to_string());
        own.map_or_else(|| Cow::Owned(self.platforms.first().map(new).unwrap_or_default()), Cow::Borrowed)
    }

    /// The file after a run that recorded `next`. A platform that was not in the run keeps what it had.
    pub fn text_with(&self, next: Vec<Snapshot>) -> Result<String> {
        let mut all: IndexMap<String, Snapshot> = IndexMap::new();
        all.extend(self.platforms.iter().cloned().chain(next).map(|snapshot| (snapshot.platform.clone(), snapshot)));
        match all.into_values().collect::<Vec<_>>() {
            platforms if platforms.len() == 1 => files::reviewable_json(&platforms[0]),
            platforms => files::spread_json(&Self { format: FORMAT_OF_SEVERAL, platforms }, 4),
        }
    }
}
