//! Which of the included headers are the library's own.
//!
//! Binding one header too many does little harm, since symbols are looked up on first use, while one
//! too few loses part of the library. So a neighbour is taken unless it is plainly another library.

use super::Request;
use super::arguments::normal;
use super::files::{FileId, Files, Inclusion};
use super::outline::Outline;
use crate::diag::{Diagnostic, Result};
use clang::EntityKind;
use regex::RegexSet;
use std::collections::BTreeMap;

/// How many functions with a prefix of their own make a library.
const FUNCTIONS_OF_A_LIBRARY: usize = 10;

/// What the user said about headers.
pub(super) struct Patterns {
    own: Option<RegexSet>,
    foreign: Option<RegexSet>,
}

impl Patterns {
    pub fn new(request: &Request) -> Result<Self> {
        let compile = |patterns: &[String]| -> Result<Option<RegexSet>> {
            let set = (!patterns.is_empty()).then(|| RegexSet::new(patterns.iter().map(|it| format!("^(?:{it})$"))));
            Ok(set.transpose().map_err(|cause| {
                Diagnostic::error("a pattern for header names is not a regular expression").note(cause.to_string())
            })?)
        };
        Ok(Self { own: compile(&request.own_headers)?, foreign: compile(&request.foreign_headers)? })
    }

    /// For each file, whether it may turn out to be the library's own.
    pub fn candidates(&self, files: &Files, roots: &[FileId]) -> Vec<bool> {
        // Someone who binds the C library itself wants the internal headers that hold its declarations.
        let internal = |id| {
            files[id].name.starts_with("bits/")
                && roots.iter().any(|&root| files[root].system && files[root].includes.iter().any(|it| it.file == id))
        };
        let wanted = |id: FileId| match &self.own {
            Some(own) => own.is_match(&files[id].name),
            None => !files[id].system || internal(id),
        };
        let refused = |id: FileId| self.foreign.as_ref().is_some_and(|foreign| foreign.is_match(&files[id].name));
        (0..files.all.len()).map(|id| roots.contains(&id) || wanted(id) && !refused(id)).collect()
    }
}

/// For each file, whether it is the library's own.
pub(super) fn choose(files: &Files, outline: &Outline, roots: &[FileId], patterns: &Patterns) -> Vec<bool> {
    let candidates = patterns.candidates(files, roots);
    if patterns.own.is_some() {
        return candidates;
    }
    let mut contents = vec![Contents::default(); files.all.len()];
    for declared in outline.declared.iter().filter(|declared| candidates[declared.file]) {
        contents[declared.file].declares = true;
        if declared.kind == EntityKind::FunctionDecl {
            contents[declared.file].prefixes.push(first_word(&declared.name));
        }
    }
    let graph = Graph { files, candidates, contents };
    let mut own = vec![false; files.all.len()];
    let mut waiting = roots.to_vec();
    while let Some(root) = waiting.pop() {
        let family = graph.family(root);
        // A header that only includes others, and gains no function by the usual rule, stands for them.
        if !graph.contents[root].declares && family.iter().all(|&id| graph.contents[id].prefixes.is_empty()) {
            waiting.extend(graph.included(root).map(|it| it.file).filter(|&id| !own[id] && !family.contains(&id)));
        }
        family.into_iter().for_each(|id| own[id] = true);
    }
    own
}

#[derive(Clone, Default)]
struct Contents {
    /// Whether it holds more than macros.
    declares: bool,
    /// The first word of each function's name.
    prefixes: Vec<String>,
}

struct Graph<'a> {
    files: &'a Files,
    candidates: Vec<bool>,
    contents: Vec<Contents>,
}

impl Graph<'_> {
    fn included(&self, id: FileId) -> impl Iterator<Item = &Inclusion> {
        self.files[id].includes.iter().filter(|inclusion| self.candidates[inclusion.file])
    }

    /// `starts`, and what they include through the lines that `follow` accepts.
    fn reach(&self, starts: &[FileId], follow: impl Fn(FileId, &Inclusion) -> bool) -> Vec<FileId> {
        let mut seen = vec![false; self.files.all.len()];
        starts.iter().for_each(|&id| seen[id] = true);
        let mut reached = starts.to_vec();
        let mut next = 0;
        while let Some(&id) = reached.get(next) {
            for inclusion in self.included(id) {
                if !seen[inclusion.file] && follow(id, inclusion) {
                    seen[inclusion.file] = true;
                    reached.push(inclusion.file);
                }
            }
            next += 1;
        }
        reached
    }

    /// The headers of the library that `root` belongs to.
    fn family(&self, root: FileId) -> Vec<FileId> {
        let core = self.reach(&[root], |_, inclusion| self.is_named_like(inclusion, root));
        let prefix = self.usual_prefix(&core, 1);
        let mut family = self.reach(&[root], |includer, inclusion| {
            core.contains(&inclusion.file)
                || self.is_named_like(inclusion, root)
                || self.is_private(includer, inclusion)
                || prefix.is_some() && self.usual_prefix(&[inclusion.file], 1) == prefix
                || self.lies_with(inclusion.file, root) && !self.is_another_library(inclusion.file, prefix)
        });

        // What another library includes is that library's, even where ours includes it too.
        let beyond = family.iter().flat_map(|&id| self.included(id)).map(|inclusion| inclusion.file);
        let others: Vec<FileId> = beyond.filter(|id| !family.contains(id)).collect();
        let theirs = self.reach(&others, |_, inclusion| !core.contains(&inclusion.file));
        family.retain(|id| !theirs.contains(id));
        family
    }

    /// Whether it is named as `png.h` names `pngconf.h`, `uv.h` names `uv/unix.h`, or `ssl/a.h` names `ssl/b.h`.
    fn is_named_like(&self, inclusion: &Inclusion, root: FileId) -> bool {
        let words =
            |name: &str| [name.split('/').next(), name.rsplit('/').next()].map(|it| first_word(it.unwrap_or("")));
        let alike = |ours: &String, theirs: &String| {
            let (short, long) = if ours.len() <= theirs.len() { (ours, theirs) } else { (theirs, ours) };
            short == long || short.len() >= 3 && short != "lib" && long.starts_with(short.as_str())
        };
        let (ours, theirs) = (words(&self.files[root].name), words(&inclusion.spelling));
        alike(&ours[0], &theirs[0]) || alike(&ours[1], &theirs[0]) || alike(&ours[0], &theirs[1])
    }

    /// Whether it is a neighbour named in quotes, a header of settings, or a part of the C library's header.
    fn is_private(&self, includer: FileId, inclusion: &Inclusion) -> bool {
        let file = &self.files[inclusion.file];
        let beside = || self.files[includer].path.with_file_name(&inclusion.spelling).is_file();
        let only_macros = || !self.contents[inclusion.file].declares && self.included(inclusion.file).next().is_none();
        file.system || inclusion.quoted && (beside() || only_macros())
    }

    /// Whether it is in the root's folder or below, and that is not a folder where every library goes.
    fn lies_with(&self, id: FileId, root: FileId) -> bool {
        let root = &self.files[root];
        !root.in_common_folder && normal(&self.files[id].path).starts_with(normal(&root.path.with_file_name("")))
    }

    fn is_another_library(&self, id: FileId, our_prefix: Option<&str>) -> bool {
        let theirs = || self.usual_prefix(&self.reach(&[id], |_, _| true), FUNCTIONS_OF_A_LIBRARY);
        our_prefix.is_some_and(|ours| theirs().is_some_and(|theirs| theirs != ours))
    }

    /// The word that most of the functions in `ids` start with, if at least `least` do.
    fn usual_prefix(&self, ids: &[FileId], least: usize) -> Option<&str> {
        let mut counts = BTreeMap::new();
        for prefix in ids.iter().flat_map(|&id| &self.contents[id].prefixes) {
            *counts.entry(prefix.as_str()).or_insert(0) += 1;
        }
        let total: usize = counts.values().sum();
        counts.into_iter().find(|&(_, count)| count >= least && 2 * count > total).map(|(prefix, _)| prefix)
    }
}

/// `sdl` of `SDL_Init`, `vk` of `vkCreateDevice`, and `git` of `git2.h`.
fn first_word(name: &str) -> String {
    let name = name.trim_start_matches(|c: char| !c.is_alphabetic());
    let after_capitals = name.trim_start_matches(char::is_uppercase);
    let rest = after_capitals.trim_start_matches(char::is_lowercase);
    name[..name.len() - rest.len()].to_lowercase()
}
