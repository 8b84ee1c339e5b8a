//! What must change in one package's folder, and what would be lost by it. Nothing here writes.

use super::disk::{Disk, Existing, Found};
use super::manifest::{Entry, Manifest, digest};
use super::records::Placed;
use super::regions::{Marked, Region};
use super::{Edits, File, FileSet, Policy, reviewable_json, text};
use crate::diag::{Diagnostic, Error, Result, Source, Span};
use crate::parallel;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

pub struct Plan<'a> {
    pub folder: &'a Path,
    pub writes: Vec<Write<'a>>,
    pub removals: Vec<Removal>,
    /// None if the one on disk is right.
    pub manifest: Option<Write<'a>>,
    /// The manifest for the time when some of the files are old and some are new.
    pub meanwhile: Manifest,
    unchanged: usize,
    /// The [`Policy::Local`] files that exist.
    local: Vec<&'a str>,
    /// What would be lost, unless the user wants that.
    losses: Vec<Diagnostic>,
    /// What stops the run in any case.
    obstacles: Vec<Diagnostic>,
}

pub struct Write<'a> {
    pub name: &'a str,
    /// The outermost part of the path that is new, or else the whole of it.
    pub arrives_with: &'a str,
    pub text: Cow<'a, [u8]>,
    pub executable: bool,
    /// It holds the user's text, which no later run could bring back.
    pub precious: bool,
    pub replaces: Option<Existing>,
}

pub struct Removal {
    pub name: String,
    /// The user's text in it goes into new files, which must be in place before it is removed.
    pub has_heirs: bool,
    bytes: Vec<u8>,
}

/// How many files a run wrote, removed and left as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub written: usize,
    pub removed: usize,
    pub unchanged: usize,
}

/// Who wrote the parts of a file on disk.
struct Authors<'a> {
    marked: Marked<'a>,
    /// The entry that accounts for the text outside the regions.
    entry: Option<Entry>,
    /// The regions that hold the user's text.
    users: Vec<Region<'a>>,
}

impl<'a> Authors<'a> {
    fn new(bytes: &'a [u8], entries: &[&Entry]) -> Self {
        let marked = Marked::new(bytes);
        let outside = digest(&marked.outside());
        let users = marked.regions.iter().filter(|it| !entries.iter().any(|entry| entry.wrote(it))).cloned().collect();
        Self { entry: entries.iter().copied().find(|entry| entry.sha256 == outside).cloned(), marked, users }
    }

    fn are_only_us(&self) -> bool {
        self.entry.is_some() && self.users.is_empty()
    }
}

impl<'a> Plan<'a> {
    pub fn new(package: &'a Placed<'a>) -> Result<Self> {
        let Placed { target, folder, ref files, ref manifest } = *package;
        let entries = parallel::map(files.iter(), |(name, file)| (name.to_owned(), Entry::new(file)));
        let wanted = Manifest::new(target, entries.into_iter().collect());
        let empty = Manifest::new(target, BTreeMap::new());
        let (writes, removals, losses, obstacles) = Default::default();
        let mut plan = Self {
            folder,
            writes,
            removals,
            manifest: None,
            meanwhile: empty.clone(),
            unchanged: 0,
            local: Vec::new(),
            losses,
            obstacles,
        };
        let mut disk = Disk::new(folder);

        let found = disk.look(manifest)?;
        let recorded = match &found {
            Found::File(it) => Manifest::read(&it.bytes, &folder.join(manifest), target)
                .map_err(|error| plan.losses.push(error))
                .unwrap_or(empty),
            _ => empty,
        };
        let manifest_text = Cow::Owned(reviewable_json(&wanted)?.into_bytes());
        plan.manifest = match found {
            Found::File(it) if text::same(&it.bytes, &manifest_text) => None,
            found => plan.write_over(found, manifest, manifest_text),
        };

        let stale: BTreeSet<&str> = recorded.names().filter(|name| !wanted.files.contains_key(*name)).collect();
        let mut inherited = HashMap::new();
        for name in stale {
            let Found::File(existing) = disk.look(name)? else { continue };
            let versions = files.versions_of(name);
            let found = versions.iter().map(|version| disk.look(version)).collect::<Result<Vec<_>>>()?;
            let heirs = if found.iter().all(|it| matches!(it, Found::Missing(_))) { versions } else { &[] };
            inherited.extend(plan.remove(name, existing, &recorded, files, heirs));
        }
        for (name, file) in files.iter() {
            let entry = &wanted.files[name];
            match disk.look(name)? {
                Found::File(it) if !plan.is_removing(name, &it) => plan.replace(name, file, it, entry, &recorded)?,
                found => {
                    let found = if matches!(found, Found::File(_)) { Found::Missing(name) } else { found };
                    let text = inherited.remove(name);
                    let (executable, precious) = (file.executable, text.is_some());
                    let write = plan.write_over(found, name, text.map_or(file.text.as_bytes().into(), Cow::Owned));
                    plan.writes.extend(write.map(|write| Write { executable, precious, ..write }));
                }
            }
        }
        plan.refuse_twins(files.iter().map(|(name, _)| name));
        plan.meanwhile.pending =
            plan.writes.iter().map(|it| (it.name.to_owned(), wanted.files[it.name].clone())).collect();
        Ok(plan)
    }

    /// Refuses a new name that differs only in case from another, since Windows and macOS would keep just one of the two.
    fn refuse_twins(&mut self, generated: impl Iterator<Item = &'a str>) {
        let new: BTreeSet<&str> =
            self.writes.iter().filter(|write| write.replaces.is_none()).map(|write| write.arrives_with).collect();
        let parents: BTreeSet<&str> =
            new.iter().map(|name| &name[..name.rfind('/').map_or(0, |slash| slash + 1)]).collect();
        let on_disk = parents.into_iter().flat_map(|parent| {
            let entries =
                std::fs::read_dir(Path::new(".").join(self.folder).join(parent)).into_iter().flatten().flatten();
            entries.map(move |entry| format!("{parent}{}", entry.file_name().to_string_lossy()))
        });
        let removed: BTreeSet<&str> = self.removals.iter().map(|removal| removal.name.as_str()).collect();
        let mut taken: HashMap<String, String> =
            on_disk.filter(|name| !removed.contains(name.as_str())).map(|name| (name.to_lowercase(), name)).collect();
        for name in new.into_iter().chain(generated) {
            let other = taken.entry(name.to_lowercase()).or_insert_with(|| name.to_owned());
            if other != name {
                let message = format!("{} and {other} differ only in case", self.folder.join(name).display());
                let error = Diagnostic::error(message).note("on Windows and macOS, one would replace the other");
                self.refuse(error.help("rename your file, or the group that gives the generated one its name"));
            }
        }
    }

    fn refuse(&mut self, obstacle: Diagnostic) {
        if !self.obstacles.contains(&obstacle) {
            self.obstacles.push(obstacle);
        }
    }

    /// Refuses to lose a file in which the end of the user's lines cannot be told.
    fn refuse_lone_marker(&mut self, name: &str, bytes: &[u8], marked: &Marked) {
        let Some(marker) = marked.lone_marker() else { return };
        let missing = if marker.begins { "end" } else { "begin" };
        let error = Diagnostic::error(format!("the region `{}` has no `{missing}` marker", marker.name));
        let cure = format!(
            "put back a comment line with `bindgen-multi: {missing} {}`; `--force` never drops a region",
            marker.name
        );
        self.refuse(error.at(&self.place(name, bytes, marker.line.start)).help(cure));
    }

    fn place(&self, name: &str, bytes: &[u8], at: usize) -> Span {
        let source = Source::new(self.folder.join(name).display().to_string(), String::from_utf8_lossy(bytes));
        let start = String::from_utf8_lossy(&bytes[..at]).len();
        Span::new(&source, start..start)
    }

    /// Whether the file is a stale one under another spelling, as on a system that ignores case.
    fn is_removing(&self, name: &str, existing: &Existing) -> bool {
        self.removals.iter().any(|it| it.name.eq_ignore_ascii_case(name) && it.bytes == existing.bytes)
    }

    fn write_over(&mut self, found: Found<'a>, name: &'a str, text: Cow<'a, [u8]>) -> Option<Write<'a>> {
        let write = Write { name, arrives_with: name, text, executable: false, precious: false, replaces: None };
        match found {
            Found::Missing(part) => return Some(Write { arrives_with: part, ..write }),
            Found::File(existing) => return Some(Write { replaces: Some(existing), ..write }),
            Found::Special => self.losses.push(self.foreign(name)),
            Found::Blocked(part) => {
                let problem = if part == name { "is a folder, where a file must go" } else { "is not a real folder" };
                let error = Diagnostic::error(format!("{} {problem}", self.folder.join(part).display()))
                    .help("move it away: no folder is ever replaced, and no link inside a package is followed");
                self.refuse(error);
                return None;
            }
        }
        Some(write)
    }

    fn replace(
        &mut self,
        name: &'a str,
        file: &'a File,
        it: Existing,
        wanted: &Entry,
        recorded: &Manifest,
    ) -> Result<()> {
        let generated = file.text.as_bytes();
        let is_local = matches!(file.policy, Policy::Local);
        self.local.extend(is_local.then_some(name));
        let (text, precious, entry) = if is_local || text::same(&it.bytes, generated) {
            (text::with_endings_of(&it.bytes, generated), false, Some(wanted.clone()))
        } else {
            let entries: Vec<&Entry> = recorded.entries(name).chain([wanted]).collect();
            let authors = Authors::new(&it.bytes, &entries);
            let text = match file.policy {
                Policy::Shared(merge) if !authors.are_only_us() => self.merged(name, &it.bytes, &file.text, merge)?,
                _ => {
                    if authors.entry.is_none() {
                        self.refuse_lone_marker(name, &it.bytes, &authors.marked);
                        let is_ours = recorded.entries(name).any(|entry| !entry.shared);
                        self.losses.push(if is_ours { self.edited(name) } else { self.foreign(name) });
                    }
                    Marked::new(generated).carrying(&authors.marked, &authors.users).unwrap_or_else(|region| {
                        self.obstacles.push(self.homeless(name, &it.bytes, &region));
                        generated.to_vec()
                    })
                }
            };
            (Cow::Owned(text), !authors.are_only_us(), authors.entry.or(recorded.entries(name).next().cloned()))
        };
        self.meanwhile.files.extend(entry.map(|entry| (name.to_owned(), entry)));
        if text::same(&it.bytes, &text) && (it.is_executable() || !file.executable) {
            self.unchanged += 1;
        } else {
            let executable = file.executable;
            self.writes.push(Write { name, arrives_with: name, text, executable, precious, replaces: Some(it) });
        }
        Ok(())
    }

    fn merged(
        &self,
        name: &str,
        bytes: &[u8],
        generated: &str,
        merge: fn(&str, &str) -> Result<String>,
    ) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        let existing = String::from_utf8(text::with_lf(bytes).into_owned()).map_err(|_| {
            Diagnostic::error(format!("{} is not UTF-8", path.display())).help("convert it, so that it can be merged")
        })?;
        let placed = |error: Diagnostic| error.note(format!("while merging {}", path.display()));
        let merged = merge(&existing, generated).map_err(|error| Error(error.0.into_iter().map(placed).collect()))?;
        Ok(text::with_endings_of(bytes, merged.as_bytes()).into_owned())
    }

    /// `heirs` are new files that take its place. Gives their texts, if they are to have the user's regions.
    fn remove(
        &mut self,
        name: &str,
        existing: Existing,
        recorded: &Manifest,
        files: &'a FileSet,
        heirs: &[String],
    ) -> Vec<(&'a str, Vec<u8>)> {
        let entries: Vec<&Entry> = recorded.entries(name).collect();
        let authors = Authors::new(&existing.bytes, &entries);
        if entries.iter().any(|entry| entry.shared) && !authors.are_only_us() {
            return Vec::new();
        }
        let heirs = heirs.iter().filter(|_| !authors.users.is_empty()).filter_map(|heir| files.entry(heir));
        let carried = heirs.map(|(path, file)| {
            Some((path, Marked::new(file.text.as_bytes()).carrying(&authors.marked, &authors.users).ok()?))
        });
        let inherited: Vec<_> = carried.collect::<Option<_>>().unwrap_or_default();
        let has_heirs = !inherited.is_empty();
        if let Some(region) = authors.users.first().filter(|_| !has_heirs) {
            self.obstacles.push(files.with_namesakes(self.homeless(name, &existing.bytes, region), name));
        } else if authors.entry.is_none() {
            self.refuse_lone_marker(name, &existing.bytes, &authors.marked);
            let message = format!("{} was edited, and is no longer generated", self.folder.join(name).display());
            self.losses.push(Diagnostic::error(message).help("rename it to keep it, or use `--force` to delete it"));
        }
        self.meanwhile
            .files
            .extend(authors.entry.or(entries.first().copied().cloned()).map(|it| (name.to_owned(), it)));
        self.removals.push(Removal { name: name.to_owned(), has_heirs, bytes: existing.bytes });
        inherited
    }

    fn edited(&self, name: &str) -> Diagnostic {
        Diagnostic::error(format!("{} was edited after it was generated", self.folder.join(name).display())).help(
            "keep the edit with `bindgen-multi patch NAME` or in a marked region, or discard it with `--force`; \
             `--check` shows it",
        )
    }

    fn foreign(&self, name: &str) -> Diagnostic {
        Diagnostic::error(format!("{} is in the way: bindgen-multi did not write it", self.folder.join(name).display()))
            .help("rename it, or use `--force` to replace it")
    }

    fn homeless(&self, name: &str, bytes: &[u8], region: &Region) -> Diagnostic {
        Diagnostic::error(format!("the code round the region `{}` is no longer generated", region.name))
            .at(&self.place(name, bytes, region.whole.start))
            .help("move its lines to another region or to a file of your own, and delete it; `--force` never does")
    }

    /// Why the plan must not be carried out.
    pub fn objections(&self, edits: Edits) -> impl Iterator<Item = Diagnostic> {
        self.obstacles.iter().chain(self.losses.iter().filter(move |_| edits == Edits::Refuse)).cloned()
    }

    pub fn tally(&self) -> Tally {
        Tally { written: self.writes.len(), removed: self.removals.len(), unchanged: self.unchanged }
    }

    /// The changes as a unified diff, after a line for each obstacle. The tool's own records follow
    /// from the rest, and are shown only if nothing else differs.
    pub fn diff(&self) -> String {
        let written = |write: &Write| {
            let (path, old) = (self.folder.join(write.name), write.replaces.as_ref().map(|it| it.bytes.as_slice()));
            if old.is_some_and(|old| text::same(old, &write.text)) {
                return format!("{} should be executable\n", path.display());
            }
            text::diff(&path, old, Some(&write.text))
        };
        let (records, others): (Vec<_>, Vec<_>) = self
            .writes
            .iter()
            .filter(|write| !self.local.contains(&write.name))
            .chain(&self.manifest)
            .partition(|write| Path::new(write.name).starts_with(super::RECORDS));
        let diff: String = (self.obstacles.iter().map(|obstacle| format!("{}\n", obstacle.message)))
            .chain(others.into_iter().map(written))
            .chain(self.removals.iter().map(|it| text::diff(&self.folder.join(&it.name), Some(&it.bytes), None)))
            .collect();
        if diff.is_empty() { records.into_iter().map(written).collect() } else { diff }
    }
}
