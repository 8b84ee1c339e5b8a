//! Which of the included headers the older generator wrapped.
//!
//! Clang.jl wraps all but the system's. A script may keep fewer, and then its `targets` or its last output show
//! which. Without those, they are taken to be those that are named like the settings or the library.

use super::Imported;
use super::spec::link_name;
use crate::c::{Listing, Written};
use std::collections::{BTreeMap, BTreeSet};

impl Imported {
    /// Sets `own_headers`, and for a file of wrappers the library of each header. `roots` are those that were named.
    pub fn choose_headers(&mut self, listing: &Listing, roots: &[&str]) {
        let stem =
            self.stems().find(|stem| roots.iter().any(|root| root.to_lowercase().starts_with(&stem.to_lowercase())));
        let is_kept = |file: usize, name: &str| match (&self.job, self.share_defined(listing, file)) {
            _ if self.form.foreign_types => true,
            (Some(job), _) => job.keeps(name, roots.contains(&name)),
            (None, Some(share)) => share >= 0.5 || roots.contains(&name) && share > 0.0,
            (None, None) => roots.contains(&name) || stem.as_ref().is_some_and(|stem| name.starts_with(stem)),
        };
        let is_wrapped = |file: usize, name: &str| roots.contains(&name) || is_kept(file, name);
        // A spec always binds the headers that it names.
        let files =
            listing.files.iter().enumerate().filter(|(at, it)| roots.contains(&&*it.name) && !is_kept(*at, &it.name));
        let umbrellas: BTreeSet<usize> = files.map(|(at, _)| at).collect();
        let is_empty = |written: &Written| matches!(written, Written::Macro(text) if text.is_empty());
        let unwanted = listing
            .entries
            .iter()
            .filter(|it| umbrellas.contains(&it.file) && !it.name.is_empty() && !is_empty(&it.written));
        let unwanted: BTreeSet<&str> = unwanted.map(|entry| &*entry.name).collect();
        let files = listing.files.iter().enumerate().filter(|(_, file)| !file.system);
        let wrapped: BTreeSet<&str> =
            files.filter(|(at, it)| is_wrapped(*at, &it.name)).map(|(_, it)| &*it.name).collect();

        // A pattern also takes the headers that a later version adds.
        let folders = wrapped.iter().filter_map(|name| Some(name[..=name.find('/')?].to_owned()));
        let is_safe = |start: &String| {
            let mut taken = listing.files.iter().filter(|file| file.name.starts_with(start)).peekable();
            taken.peek().is_some() && taken.all(|file| wrapped.contains(&*file.name))
        };
        let mut starts: Vec<String> =
            stem.into_iter().chain(folders.collect::<BTreeSet<_>>()).filter(is_safe).collect();
        starts.sort();
        starts.dedup_by(|longer, shorter| longer.starts_with(&**shorter));
        let others = wrapped.iter().filter(|name| !starts.iter().any(|start| name.starts_with(start)));
        self.own_headers = starts
            .iter()
            .map(|start| regex::escape(start) + ".*")
            .chain(others.map(|name| regex::escape(name)))
            .collect();
        self.ignore_names(unwanted);
        self.style.provided.retain(|name| listing.entries.iter().all(|entry| entry.name != *name));
        if self.has_whole_signatures {
            self.choose_libraries(listing);
        }
    }

    /// For headers that cannot be read.
    pub(super) fn guess_headers(&mut self) {
        self.style.provided.clear();
        if !self.form.foreign_types && self.own_headers.is_empty() && !self.has_whole_signatures {
            self.own_headers = self.stems().take(1).map(|stem| regex::escape(&stem) + ".*").collect();
        }
    }

    fn stems(&self) -> impl Iterator<Item = String> + use<> {
        let file = self.file.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        file.into_iter().chain(self.form.library.as_deref().and_then(link_name))
    }

    /// How much of what a header declares the last output defines. Its macros count only if it has nothing else.
    fn share_defined(&self, listing: &Listing, file: usize) -> Option<f64> {
        let entries = listing.entries.iter().filter(|entry| entry.file == file && !self.style.leaves_out(&entry.name));
        let (macros, others): (Vec<_>, Vec<_>) = entries.partition(|entry| matches!(entry.written, Written::Macro(_)));
        let is_defined = |name: &&str| self.defined.contains(*name);
        let names: BTreeSet<&str> = others.iter().map(|entry| &*entry.name).filter(|name| !name.is_empty()).collect();
        match names.len() {
            _ if self.defined.is_empty() => None,
            0 => macros.iter().any(|entry| is_defined(&&*entry.name)).then_some(1.0),
            all => Some(names.into_iter().filter(is_defined).count() as f64 / all as f64),
        }
    }

    fn choose_libraries(&mut self, listing: &Listing) {
        let mut by_header: BTreeMap<&str, BTreeSet<&String>> = BTreeMap::new();
        for entry in listing.entries.iter().filter(|entry| matches!(entry.written, Written::Function(_))) {
            by_header.entry(&listing.files[entry.file].name).or_default().extend(self.called.get(&entry.name));
        }
        for (header, libraries) in by_header {
            if let [only] = Vec::from_iter(libraries)[..]
                && Some(only) != self.form.library.as_ref()
            {
                self.style.libraries.insert(format!("^{}", regex::escape(header)), only.clone());
            }
        }
    }
}
