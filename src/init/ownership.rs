//! Guessing who frees the handles and strings that cross a call.

use super::clues::{Clues, Phrase};
use super::handles::{self, Handle};
use super::keeping;
use super::rules::{Reason, Rules};
use super::verbs::{COPYING_WORDS, CREATING_WORDS, INSERTING_WORDS, is_explicit_constructor};
use crate::c;
use crate::resolve::{GETTER_WORDS, mentions};

/// Their result is new, but may belong to an object that they are given.
const PRODUCING_WORDS: &[&str] =
    &["parse", "encode", "decode", "build", "generate", "convert", "from", "read", "fscanf", "deserialize"];
#[rustfmt::skip]
const LENDING_WORDS: &[&str] = &[
    "next", "prev", "previous", "first", "last", "at", "iter", "parent", "root", "owner", "default", "global", "shared",
    "static", "instance", "singleton", "by", "search", "borrow",
];

#[rustfmt::skip]
const SAYS_LENT: &[&str] = &[
    "not be freed", "not free", "never free", "don't free", "not be released", "not be destroyed", "borrowed",
    "owned by the library", "statically allocated", "transfer none", "not have to be freed", "not need to be freed",
    "no need to free", "not need to free", "not be closed", "not close", "not destroy", "not release", "not call",
    "freed automatically", "automatically freed", "is owned by the", "remains owned",
];
#[rustfmt::skip]
const SAYS_GIVEN: &[&str] = &[
    "must be freed", "should be freed", "must free", "should free", "must be released", "newly allocated",
    "new reference", "owned by the caller", "caller owns", "transfer full", "owned by the user", "has to be freed",
    "needs to be freed", "responsible for freeing", "responsibility to free", "should be released", "must be closed",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Caller,
    Library,
    Unknown,
}

/// Who frees the `handle` that a function gives, through the parameter `at` or as its return value.
pub fn owner(it: &Clues, handle: &Handle, at: Option<usize>) -> Owner {
    let (unit, action) = (it.unit, handle.action(it));
    let says = |phrases: &[&str]| it.comment(None).says(phrases) || at.is_some() && it.comment(at).says(phrases);
    let given = at.and_then(|at| it.writable(at)).unwrap_or(it.returns());
    let is_constant =
        unit.pointee(given).is_some_and(|(_, constant)| constant) && !matches!(given, c::Type::Typedef(_));
    let is_lent = says(SAYS_LENT) && !says(&["owned by the caller", "owned by the user"]);
    let is_named_new = is_explicit_constructor(&action);
    if is_constant || is_lent && !is_named_new || handle.free.contains(&it.function.name) {
        return Owner::Library;
    }
    let is_looked_up = action.after(&["from"]).is_some_and(|key| key.has(&["id", "index", "handle", "pointer", "ptr"]));
    let is_getter = action.has_verb(GETTER_WORDS)
        || !is_named_new
            && (action.has(LENDING_WORDS) || is_looked_up || it.comment(None).starts_with(&["get", "gets", "find"]));
    let frees: Vec<&str> = handle.free.iter().map(String::as_str).collect();
    let is_told_to_free =
        it.comment(None).about(&["must", "should", "need to", "needs to", "when done"]).affirms(&frees);
    // The statement may be about something else that the constructor is given.
    if is_lent && it.comment(None).about(SAYS_LENT).says(&["returned", "result", "it", "this"]) && !is_told_to_free {
        return Owner::Unknown;
    }
    let is_given = it.comment(None).affirms(SAYS_GIVEN) || it.comment(at).affirms(SAYS_GIVEN);
    if handle.is_retained_by(it) || is_given || is_told_to_free && !is_getter {
        return Owner::Caller;
    }
    let alike = || it.positions().filter(|at| handle.is(unit, it.ty(*at)));
    let changes_one = alike().any(|at| it.writable(at).is_some());
    let could_lend = |at: usize| match it.pointee(at) {
        Some((to, constant)) if unit.is_void(to) => !constant,
        Some((to, _)) => {
            let c::Type::Record(id) = unit.resolved(to) else { return false };
            let holds_objects = unit[*id].layout.is_none() || it.leads_elsewhere(to);
            holds_objects
                && unit[unit[*id].origin.header].own
                && !it.parameters[at].has(&["error", "err", "options", "config"])
        }
        None => false,
    };
    let is_from_nothing = !it.positions().any(could_lend);
    let is_named_for_it = it.name.joined().starts_with(&Phrase::of(&handle.name).joined());
    let is_said_new = !action.has_verb(INSERTING_WORDS)
        && (!changes_one || action.has(&["convert"]))
        && (it.comment(None).starts_with(&["create", "creates", "allocate", "allocates"])
            || at.is_none() && it.comment_on_return().says(&["a new", "the new"]));
    let is_new = if is_getter {
        let may_count = is_named_new || is_told_to_free || at.is_some() && action.has(&["lookup", "find"]);
        return if may_count { Owner::Unknown } else { Owner::Library };
    } else if action.has_verb(COPYING_WORDS) {
        // `copy(to, from)` returns its first argument.
        alike().count() < 2 && !(changes_one && it.parameters.len() > 1 && at.is_none() && action.has(&["copy"]))
    } else if is_named_new {
        // What is made in another of its kind, as a child in a tree is, often stays there.
        (!changes_one || action.has(&["alloc", "calloc", "from"])) && !action.has_verb(INSERTING_WORDS)
    } else if action.has_verb(CREATING_WORDS) && !action.has_verb(INSERTING_WORDS) {
        // `init` may return the memory that it was given.
        let is_in_place = at.is_none() && action.has_verb(&["init"]) && it.positions().next().is_some();
        !(changes_one || is_in_place && it.writable(0).is_some_and(|to| *to == c::Type::Void))
    } else if action.has_verb(PRODUCING_WORDS) {
        is_from_nothing || is_named_for_it && alike().next().is_none() || is_said_new
    } else if is_said_new {
        true
    } else {
        // Where nothing is called `new`, the constructors are named after what they make.
        is_from_nothing
            && !handle.has_explicit_constructor
            && (handle.is_counted || is_named_for_it && !it.parameters.is_empty())
    };
    if is_new { Owner::Caller } else { Owner::Unknown }
}

/// Adds the rules for what a function gives, through the parameter `at` or as its return value.
pub fn guess_result(it: &Clues, at: Option<usize>, ty: &c::Type, handles: &[Handle], rules: &mut Rules) {
    let given = handles::find(handles, it.unit, ty);
    let frees = handles.iter().any(|handle| handle.free.contains(&it.function.name));
    let arguments =
        it.positions().filter(|_| !frees).filter_map(|at| Some((at, handles::find(handles, it.unit, it.ty(at))?)));
    let sources: Vec<(usize, &Handle)> = arguments.filter(|(at, _)| !keeping::is_taken(it, *at, handles)).collect();
    let lender = sources.iter().min_by_key(|(_, source)| given.is_some_and(|given| given.identity == source.identity));
    let parent = lender.map(|(at, _)| format!("parent: {}", it.label(*at)));
    let Some(handle) = given else {
        let is_a_view = it.leads_elsewhere(ty) && !it.is_text(ty);
        if let Some(parent) = parent.filter(|_| is_a_view) {
            rules.add(Reason::View, it, at, parent);
        }
        return;
    };
    let borrowed = format!("ownership: borrowed{}", parent.as_ref().map(|it| format!(", {it}")).unwrap_or_default());
    match owner(it, handle, at) {
        Owner::Caller => {
            if mentions(&it.function.name, GETTER_WORDS) {
                rules.add(Reason::Owned, it, at, "ownership: owned");
            }
            // Unlike `parent`, this does no harm if the two turn out to be independent.
            let is_copied = |source: &Handle| {
                source.identity == handle.identity
                    && (handle.action(it).has_verb(COPYING_WORDS) || handle.is_retained_by(it))
            };
            let sources = sources.iter().filter(|(_, source)| !is_copied(source)).map(|(at, _)| *at);
            for source in sources.chain(it.positions().filter(|at| is_raw_material(it, *at, handles))) {
                rules.add(
                    Reason::Kept,
                    it,
                    Some(source),
                    format!("kept_by: {}", at.map_or("return", |at| it.label(at))),
                );
            }
        }
        Owner::Library => rules.add(Reason::Borrowed, it, at, borrowed),
        Owner::Unknown => {
            rules.add(Reason::Unowned, it, at, borrowed);
            rules.add(Reason::PerhapsOwned, it, at, "ownership: owned");
        }
    }
}

/// Whether a parameter of a constructor is memory that the new object may go on using, as a plan does its arrays.
fn is_raw_material(it: &Clues, at: usize, handles: &[Handle]) -> bool {
    let is_bulk = |to: &c::Type| {
        it.is_bytes(to) && !it.is_text(it.ty(at))
            || it.unit.scalar(to).is_some_and(c::Scalar::is_float)
            || matches!(it.unit.resolved(to), c::Type::Array { .. } | c::Type::Complex(_))
    };
    it.writable(at).is_some_and(is_bulk)
        && handles::find(handles, it.unit, it.ty(at)).is_none()
        && it.declared(at).access.is_none()
        && it.documented_flow(at) != Some(c::Flow::Out)
        && !it.takes_a_callback()
}

/// The library's own function for freeing plain memory, if it has one.
pub fn deallocator<'a>(functions: &[Clues<'a>]) -> Option<&'a str> {
    let frees_memory = |it: &&Clues| {
        it.parameters.len() == 1
            && matches!(it.ty(0), c::Type::Pointer { to, .. } if matches!(**to, c::Type::Void | c::Type::Scalar(c::Scalar::Char)))
            && it.name.has(&["free"])
    };
    functions.iter().filter(frees_memory).map(|it| it.function.name.as_str()).min_by_key(|name| name.len())
}

/// Adds the rules for a `char *` that is returned. The wrong `free` corrupts the heap, so only a comment is trusted.
pub fn guess_string(it: &Clues, deallocator: Option<&str>, rules: &mut Rules) {
    const MEMORY_WORDS: &[&str] = &["alloc", "malloc", "realloc", "buffer", "buf", "data", "ptr", "reserve", "map"];
    let returns = &it.function.signature.returns;
    let has_no_end = |at: usize| {
        it.writable(at)
            .is_some_and(|to| it.is_text(it.ty(at)) || it.is_size(to) || it.parameters[at].has(&["len", "size"]))
    };
    if !it.is_text(returns)
        || it.unit.pointee(returns).is_some_and(|(_, constant)| constant)
        || it.name.has(MEMORY_WORDS)
        || it.positions().any(has_no_end)
    {
        return;
    }
    let comment = it.comment(None);
    let is_lent = comment.says(SAYS_LENT);
    let named = deallocator.filter(|name| comment.says(&[name])).or(comment.says(&["free()"]).then_some("free"));
    if let Some(free) = named.filter(|_| !is_lent) {
        return rules.add(Reason::Text, it, None, format!("free: {free}"));
    }
    rules.add(Reason::Text, it, None, "shape: string");
    if !is_lent && !it.name.has(&["version", "error", "strerror"]) {
        rules.add(Reason::PerhapsFreed, it, None, format!("free: {}", deallocator.unwrap_or("free")));
    }
}
