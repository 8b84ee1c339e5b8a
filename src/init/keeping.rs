//! Guessing what a function does with a handle that it is given. If it frees it, or goes on using it, and the spec
//! does not say so, then to free that handle automatically corrupts memory.

use super::clues::{Clues, Phrase};
use super::handles::{self, Handle};
use super::rules::{Reason, Rules};
use super::verbs::{INSERTING_WORDS, creates};
use crate::c;
use std::collections::HashSet;

const SETTING_WORDS: &[&str] = &["set", "register", "bind", "link", "assign", "install", "use", "ref", "make"];
const SAYS_TAKEN: &[&str] = &["takes ownership", "take ownership", "ownership is transferred", "steals", "stolen"];
const DEFERRING_WORDS: &[&str] = &["async", "enqueue", "submit"];
/// Verbs that end an object's life in some libraries, and not in others.
const ENDING_WORDS: &[&str] = &["realloc", "abort", "join", "consume"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Used,
    Taken,
    /// The handle at this position may refer to it, but will not free it.
    KeptBy(usize),
    /// It is put into another object, which may free it.
    PerhapsTaken,
    /// C may free it, or keep it somewhere that a rule cannot name.
    Unknown,
}

fn fate(it: &Clues, at: usize, handle: &Handle, handles: &[Handle]) -> Fate {
    let (action, is_writable) = (handle.action(it), it.writable(at).is_some());
    let handle_at = |at: usize| handles::find(handles, it.unit, it.ty(at));
    let container = (0..at)
        .find(|other| it.writable(*other).is_some() && (handle_at(*other).is_some() || it.is_object(it.ty(*other))));
    let stores = !action.has(&["get"]) && !action.ends_with(&["ref"]);
    let (inserts, sets) = (stores && action.has_verb(INSERTING_WORDS), stores && action.has(SETTING_WORDS));
    let is_denied = it.comment(None).says(&["not take", "not steal", "copy", "copies", "copied"]);
    let is_last = (at + 1..it.parameters.len()).all(|other| handle_at(other).is_none() || it.writable(other).is_none());
    if is_writable && is_last && container.is_some() {
        let gives_one =
            it.is_object(it.returns()) || it.positions().filter_map(|at| it.writable(at)).any(|to| it.is_object(to));
        // As in `list_append_new`: the argument is a new reference, which the caller gives up.
        let is_given_up = handle.is_counted && (inserts || action.has_verb(&["set", "update"])) && action.has(&["new"]);
        let is_said = !is_denied && [Some(at), None].iter().any(|at| it.comment(*at).affirms(SAYS_TAKEN));
        if (action.has(&["take", "adopt", "owned"]) || is_given_up) && !gives_one || is_said {
            return Fate::Taken;
        }
    }
    if is_writable && may_free(it, at, &action) {
        return Fate::Unknown;
    }
    if handle.is_counted {
        return Fate::Used;
    }
    if action.has(DEFERRING_WORDS)
        && !Phrase::of(&handle.name).ends_with(&["stream", "streamt", "queue", "queuet"])
        && it.positions().any(|other| other != at && handle_at(other).is_some())
    {
        return Fate::Unknown;
    }
    // What it makes is no handle, so it can keep only one parent.
    let makes_an_object =
        creates(&action) && it.is_object(it.returns()) && handles::find(handles, it.unit, it.returns()).is_none();
    if makes_an_object && (0..at).any(|other| handle_at(other).is_some()) {
        return Fate::Unknown;
    }
    let is_opaque = it.pointee(at).is_some_and(|(to, _)| it.unit.layout(to).is_none());
    match container {
        _ if !inserts && !sets => Fate::Used,
        Some(_) if is_writable => Fate::PerhapsTaken,
        // What is constant and has its fields in the header is nearly always copied.
        Some(_) if !is_opaque && !is_named_as_the_object(it, handle) => Fate::Used,
        Some(holder) if handle_at(holder).is_some() => Fate::KeptBy(holder),
        Some(_) => Fate::Unknown,
        None if is_named_as_the_object(it, handle) => Fate::Unknown,
        None => Fate::Used,
    }
}

/// As in `set_cursor(cursor)` or `make_current(context)`, where the handle is what is set.
fn is_named_as_the_object(it: &Clues, handle: &Handle) -> bool {
    let type_name = Phrase::of(&handle.name).joined();
    let is_it = |word: &String| type_name.contains(word.as_str()) || ["current", "default"].contains(&word.as_str());
    let object = it.name.after(SETTING_WORDS).or_else(|| it.name.after(INSERTING_WORDS));
    let is_last = it.positions().last().is_some_and(|last| handle.is(it.unit, it.ty(last)));
    is_last && object.is_some_and(|object| !object.0.is_empty() && object.0.iter().all(is_it))
}

/// As `file_close` is, but not `file_lock_release`, which is about a part of it.
fn is_named_as_freeing(it: &Clues, handle: &Handle, functions: &[Clues]) -> bool {
    let Some(verb) = handle.freeing_verb(it, functions) else { return false };
    let type_name = Phrase::of(&handle.name).joined();
    let is_about_it = match it.name.0.as_slice() {
        [_, .., before, last] if last == verb => type_name.contains(before.as_str()) || it.parameters[0].has(&[before]),
        _ => true,
    };
    is_about_it && !(handle.is_counted && verb == "finish")
}

/// Whether a flag beside the handle, a comment or the verb suggests that the call frees it.
fn may_free(it: &Clues, at: usize, action: &Phrase) -> bool {
    const FLAGS: &[&str] = &["free", "close", "own", "take", "autoclose", "autofree", "destroy", "delete", "release"];
    #[rustfmt::skip]
    const SAYS_FREED: &[&str] = &[
        "will be freed", "is freed", "will be closed", "is closed", "will be destroyed", "is destroyed", "consumed",
        "to free", "to be freed", "to destroy", "to close", "no longer valid",
    ];
    let follows_an_object = |flag: usize| flag > 0 && it.is_object(it.ty(flag - 1));
    let is_a_flag = |other: usize| {
        let starts_so = |word: &String| FLAGS.iter().any(|flag| word.starts_with(flag));
        it.unit.is_integer(it.ty(other))
            && it.parameters[other].0.iter().any(starts_so)
            && (other == at + 1 || !follows_an_object(other))
    };
    it.positions().any(is_a_flag)
        || it.comment(Some(at)).says(SAYS_FREED)
        || [Some(at), None].iter().any(|at| it.comment(*at).affirms(SAYS_TAKEN))
        || at == 0 && action.0.last().is_some_and(|verb| ENDING_WORDS.contains(&verb.as_str()))
}

/// Each argument that is a handle, with what becomes of it. A function that is known to free one has none.
fn fates<'a>(it: &'a Clues, handles: &'a [Handle]) -> impl Iterator<Item = (usize, &'a Handle, Fate)> {
    it.positions().filter_map(move |at| {
        let handle =
            handles::find(handles, it.unit, it.ty(at)).filter(|handle| !handle.free.contains(&it.function.name))?;
        Some((at, handle, fate(it, at, handle, handles)))
    })
}

pub fn is_taken(it: &Clues, at: usize, handles: &[Handle]) -> bool {
    fates(it, handles).any(|(other, _, fate)| other == at && fate == Fate::Taken)
}

/// The functions because of which `handle` cannot be freed automatically.
pub fn doubts(handle: &Handle, handles: &[Handle], functions: &[Clues]) -> Vec<String> {
    let raises_doubt = |it: &&Clues| {
        let takes_it = it.positions().any(|at| handle.is(it.unit, it.ty(at)));
        // Of two objects that are made together, the second may need the first.
        let mut made = it.positions().filter_map(|at| handles::find(handles, it.unit, it.writable(at)?));
        let is_made_second = made.next().is_some_and(|first| first.identity != handle.identity)
            && made.any(|other| other.identity == handle.identity)
            && creates(&it.name);
        is_made_second
            || takes_it
                && fates(it, handles).filter(|(_, other, _)| other.identity == handle.identity).any(|(at, _, fate)| {
                    matches!(fate, Fate::PerhapsTaken | Fate::Unknown)
                        || fate == Fate::Used && it.writable(at).is_some() && is_named_as_freeing(it, handle, functions)
                })
    };
    // One record under many names, each with its own function, is several kinds of object.
    let names: HashSet<&c::Type> =
        functions.iter().filter(|it| handle.free.contains(&it.function.name)).map(|it| it.ty(0)).collect();
    if names.len() > 2 {
        return handle.free.clone();
    }
    functions.iter().filter(raises_doubt).map(|it| it.function.name.clone()).collect()
}

/// Adds the rules for the handles that a function puts into another argument.
pub fn guess(it: &Clues, handles: &[Handle], rules: &mut Rules) {
    for (at, _, fate) in fates(it, handles) {
        match fate {
            Fate::Taken => rules.add(Reason::Taken, it, Some(at), "ownership: taken"),
            Fate::KeptBy(holder) => rules.add(Reason::Kept, it, Some(at), format!("kept_by: {}", it.label(holder))),
            Fate::PerhapsTaken => rules.add(Reason::PerhapsTaken, it, Some(at), "ownership: taken"),
            Fate::Used | Fate::Unknown => {}
        }
    }
}
