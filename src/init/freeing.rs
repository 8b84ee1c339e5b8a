//! Guessing which types are objects, and which functions free them.

use super::clues::{Clues, Phrase};
use super::handles::{FREEING_WORDS, Handle, identity};
use super::ownership::{Owner, owner};
use super::verbs::{creates, is_explicit_constructor};
use crate::c;
use indexmap::IndexMap;

/// Those that free an object even if another function is the usual one to do so, as `close` or `delete` may not.
const FINAL_WORDS: &[&str] = &["destroy", "free", "unref", "decref"];
const COUNTING_DOWN: &[&str] = &["unref", "decref", "release"];

fn closes_and_frees(it: &Clues) -> bool {
    it.comment(None).starts_with(&["close and free", "closes and frees"])
}

impl Handle {
    fn is_returned_by(&self, it: &Clues) -> bool {
        self.is(it.unit, &it.function.signature.returns)
    }

    fn is_written_by(&self, it: &Clues) -> bool {
        it.positions().any(|at| it.writable(at).is_some_and(|to| self.is(it.unit, to)))
    }

    /// The verb with which a function says that it frees one. Whatever follows the verb must be part of the
    /// type's name or end a creator's too, or `db_release_memory` would pass.
    pub fn freeing_verb(&self, it: &Clues, functions: &[Clues]) -> Option<&'static str> {
        let words = &it.name.0;
        let type_name = Phrase::of(&self.name).joined();
        let has_twin = |rest: &str| functions.iter().any(|other| creates(&other.name) && other.name.ends_with(&[rest]));
        if it.name.ends_with(&["decref"]) {
            return Some("decref");
        }
        FREEING_WORDS.iter().copied().find(|verb| match words.as_slice() {
            [only] => only.ends_with(verb) && *verb != "del",
            _ => words.iter().position(|word| word == verb).is_some_and(|at| {
                let rest = words[at + 1..].concat();
                type_name.contains(rest.strip_suffix("object").unwrap_or(&rest))
                    || ["handle", "v"].contains(&rest.as_str())
                    || !creates(&Phrase::of(&rest)) && has_twin(&rest)
            }),
        })
    }

    /// Chooses among the functions that take nothing but one of these. None if none frees it.
    fn with_free(mut self, takers: &[&Clues], functions: &[Clues], shim: bool) -> Option<Self> {
        let mut freeing: Vec<(&Clues, &str)> =
            takers.iter().filter_map(|it| Some((*it, self.freeing_verb(it, functions)?))).collect();
        let counts_up = takers.iter().any(|it| self.is_retained_by(it));
        let counts_down = |verb: &str| COUNTING_DOWN.contains(&verb) && (counts_up || verb != "release");
        // Nothing else is safe for a counted object, so that is worth a shim.
        freeing.retain(|(it, verb)| shim || it.function.symbol.is_some() || counts_down(verb));
        freeing.sort_by_key(|(it, verb)| {
            let rank = FREEING_WORDS.iter().position(|word| word == verb);
            // To free a stream without closing it would lose what it has not yet written.
            let does_both = closes_and_frees(it);
            (!counts_down(verb), it.function.origin.deprecated.is_some(), !does_both, rank, it.function.name.len())
        });
        let (first, first_verb) = *freeing.first()?;
        // Calling one that is not listed would lead to a second free.
        let alike = freeing.iter().filter(|(it, verb)| {
            let is_said_to = closes_and_frees(it) || it.comment(None).starts_with(&["free", "frees"]);
            *verb == first_verb
                || is_said_to
                || FINAL_WORDS.contains(verb)
                || *verb == "delete" && counts_down(first_verb)
        });
        self.free = alike.map(|(it, _)| it.function.name.clone()).collect();
        self.needs_shim = first.function.symbol.is_none();
        self.is_counted = counts_up || counts_down(first_verb);
        let is_variant = |it: &&Clues| {
            let suffix = it.function.name.strip_prefix(&first.function.name).unwrap_or_default();
            let is_it = |ty: &c::Type| self.is(it.unit, ty);
            (1..=2).contains(&suffix.trim_start_matches('_').len())
                && suffix != "s"
                && it.positions().next().is_some_and(|at| is_it(it.ty(at)) || it.writable(at).is_some_and(is_it))
                && (shim || self.needs_shim || it.function.symbol.is_some())
                && !self.free.contains(&it.function.name)
        };
        let variants: Vec<String> = functions.iter().filter(is_variant).map(|it| it.function.name.clone()).collect();
        self.free.extend(variants);
        Some(self)
    }
}

/// Each type that one function creates and another, taking nothing else, frees.
pub fn guess(unit: &c::Unit, functions: &[Clues], shim: bool) -> Vec<Handle> {
    let mut takers: IndexMap<c::Type, Vec<&Clues>> = IndexMap::new();
    for it in functions.iter().filter(|it| it.parameters.len() == 1) {
        if let Some(identity) = identity(unit, it.ty(0)) {
            takers.entry(identity).or_default().push(it);
        }
    }
    // As `thing_destroy(thing **it)` is, where nothing takes the thing itself to free it.
    for it in functions
        .iter()
        .filter(|it| it.parameters.len() == 1 && it.name.has(FINAL_WORDS) && !it.parameters[0].is_plural())
    {
        if let Some(identity) = it.writable(0).filter(|to| it.is_object(to)).and_then(|to| identity(unit, to)) {
            let others = takers.entry(identity).or_default();
            if !others.iter().any(|other| other.name.has(FREEING_WORDS))
                && !it.name.has(&["list", "array", "all"])
                && !it.name.is_plural()
            {
                others.push(it);
            }
        }
    }
    let handle = |(identity, takers): (c::Type, Vec<&Clues>)| {
        let ty = takers.iter().find(|it| it.name.has(FREEING_WORDS)).or(takers.first())?.ty(0);
        let ty = unit.pointee(ty).map(|(to, _)| to).filter(|to| unit.pointee(to).is_some()).unwrap_or(ty);
        let name = unit.spell(if let c::Type::Pointer { to, .. } = ty { to } else { ty });
        let (free, needs_shim, is_counted, has_explicit_constructor, doubts) = Default::default();
        let mut handle = Handle { name, free, needs_shim, is_counted, has_explicit_constructor, identity, doubts }
            .with_free(&takers, functions, shim)?;
        let givers: Vec<&Clues> =
            functions.iter().filter(|it| handle.is_returned_by(it) || handle.is_written_by(it)).collect();
        handle.has_explicit_constructor = givers.iter().any(|it| is_explicit_constructor(&handle.action(it)));
        let through = |it: &Clues| it.positions().find(|at| it.writable(*at).is_some_and(|to| handle.is(unit, to)));
        givers.iter().any(|it| owner(it, &handle, through(it)) == Owner::Caller).then_some(handle)
    };
    let mut handles: Vec<Handle> = takers.into_iter().filter_map(handle).collect();
    handles.sort_by(|one, other| one.name.cmp(&other.name));
    handles
}

/// The functions that shut the whole library down, after which to free a handle may crash.
pub fn shutdowns(functions: &[Clues]) -> Vec<String> {
    const VERBS: &[&str] = &["quit", "shutdown", "terminate", "deinit", "cleanup", "finalize"];
    let shuts_down = |it: &&Clues| {
        let is_of_the_whole = |word: &String| word == "global" || word.starts_with("lib");
        matches!(it.name.0.as_slice(), [_, between @ .., verb] if VERBS.contains(&verb.as_str()) && between.iter().all(is_of_the_whole))
            && it.parameters.is_empty()
    };
    functions.iter().filter(shuts_down).map(|it| it.function.name.clone()).collect()
}
