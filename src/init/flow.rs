//! Evidence of whether C only writes through a pointer. If it also reads, a result in its place loses an input.

use super::clues::{Clues, Phrase};
use super::handles::FREEING_WORDS;
use super::lengths::subject;
use super::verbs::{creates, is_explicit_constructor};
use crate::c;

pub const OUTPUT_WORDS: &[&str] = &["out", "output", "result", "ret"];
const GETTING_WORDS: &[&str] = &["get", "query", "describe"];
pub const FAILURES: &[&str] = &["error", "err", "errcode", "errorcode"];
const CURSORS: &[&str] = &["pos", "position", "offset"];
/// Verbs for changing a value that is there.
#[rustfmt::skip]
const CHANGING_WORDS: &[&str] = &[
    "exchange", "swap", "update", "accumulate", "advance", "increment", "decrement", "adjust", "lock", "unlock",
    "realloc", "resize", "grow",
];
/// Names for what a caller carries from one call to the next.
const CARRIED: &[&str] =
    &["iter", "iterator", "cursor", "seed", "cookie", "inout", "io", "accumulator", "acc", "saveptr"];
#[rustfmt::skip]
const SAYS_WRITTEN: &[&str] = &[
    "returned", "returns", "to return", "filled", "to fill", "receive", "receives", "receiving", "to store", "be stored",
    "is stored", "be written", "is written", "be set to", "is set to", "populated", "to populate", "be placed", "to hold",
    "will hold", "will contain", "resulting", "output parameter", "output pointer", "storage for", "to put", "newly created",
];
#[rustfmt::skip]
const SAYS_READ: &[&str] = &[
    "on input", "on entry", "as input", "as an input", "input and output", "input/output", "in/out", "in-out", "inout",
    "updated", "modified", "incremented", "decremented", "advanced", "in place", "in-place", "initially", "on call",
    "must be set", "should be set", "must be initialized", "should be initialized", "must set", "must initialize",
    "caller-supplied", "previous call", "added to", "replaced", "overwritten with",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Written,
    /// C reads it, and may write it too.
    Read,
    None,
}

pub fn evidence(it: &Clues, at: usize, to: &c::Type) -> Evidence {
    let (name, comment) = (&it.parameters[at], it.comment(Some(at)));
    let flow = it.documented_flow(at);
    if matches!(flow, Some(c::Flow::In | c::Flow::InOut)) || comment.says(SAYS_READ) || holds_a_question(it, to) {
        return Evidence::Read;
    }
    // Comments mark `out_pos` as `[out]` along with `out`, though it says where in `out` C begins.
    let is_its_buffer = |other: usize| {
        name.0.split_last().is_some_and(|(_, stem)| !stem.is_empty() && stem == it.parameters[other].0)
            && it.pointee(other).is_some_and(|(to, _)| it.is_bytes(to))
    };
    if name.ends_with(CURSORS) && it.positions().any(is_its_buffer) {
        return Evidence::Read;
    }
    if flow == Some(c::Flow::Out) {
        return Evidence::Written;
    }
    let is_among_bytes = it.positions().any(|other| it.pointee(other).is_some_and(|(to, _)| it.is_bytes(to)));
    let is_a_cursor = name.ends_with(CURSORS) && is_among_bytes && it.comment(Some(at)).is_empty();
    if is_a_cursor
        || name.has(CARRIED)
        || name.has(&["in"]) && name.has(&["out"])
        || it.name.has(CHANGING_WORDS) && !name.has(OUTPUT_WORDS)
    {
        return Evidence::Read;
    }
    let says_written = comment.says(SAYS_WRITTEN) && !comment.says(&["returned by", "returned from", "filled by"])
        || comment.starts_with(&["out", "output", "return"]);
    if it.remarks(at).says(SAYS_READ) && !says_written {
        return Evidence::Read;
    }
    let is_named_so = name.has(OUTPUT_WORDS) && !it.name.has(&["accumulate", "update", "set"]);
    let is_written = says_written
        || is_named_so
        || is_a_destination(it, at)
        || !it.name.has(&["set"]) && !it.name.has(FREEING_WORDS) && is_what_the_function_gives(it, at, to);
    if is_written { Evidence::Written } else { Evidence::None }
}

/// Whether the function's comment says that it puts something there.
fn is_a_destination(it: &Clues, at: usize) -> bool {
    const WAYS: &[&str] = &["returns in", "returned in", "stored in", "written to", "written into", "returned through"];
    let remarks = it.remarks(at);
    WAYS.iter().any(|way| remarks.says(&[&format!("{way} {}", it.label(at))]))
}

/// Whether `ty` is a record that the caller must fill in part, as one with its own version or size is.
fn holds_a_question(it: &Clues, ty: &c::Type) -> bool {
    let c::Type::Record(id) = it.unit.resolved(ty) else { return false };
    let fields = &it.unit[*id].fields;
    let describes_it = |field: &c::Field| {
        let name = Phrase::of(field.name.as_deref().unwrap_or_default());
        it.unit.is_integer(&field.ty)
            && name.has_only(&["version", "size", "struct", "cb", "sizeof", "s", "type", "magic"])
            && name.0 != ["type"]
    };
    let is_an_input = |field: &c::Field| {
        ["[in]", "[in,", "[in/", "in:", "input"].iter().any(|it| field.doc.summary.to_lowercase().starts_with(it))
    };
    fields.len() > 1 && fields.first().is_some_and(describes_it) || fields.iter().any(is_an_input)
}

/// Whether the function's name says that it gives this.
fn is_what_the_function_gives(it: &Clues, at: usize, to: &c::Type) -> bool {
    let (name, is_last) = (&it.parameters[at], at + 1 == it.parameters.len());
    let is_getter = it.name.has_verb(GETTING_WORDS)
        || it.comment(None).starts_with(&["get", "gets", "retrieve", "retrieves", "query", "queries"]);
    if it.is_record(to) {
        // Elsewhere it is as likely to be the object that is asked, or a key.
        return it.name.has_verb(GETTING_WORDS) && at > 0 && is_last && !it.name.has(&["by", "from", "for"]);
    }
    if it.unit.pointee(to).is_some() {
        let makes_it = it.is_object(to) || matches!(to, c::Type::Typedef(_)) || is_explicit_constructor(&it.name);
        // `init` may be given an object to start again.
        let is_perhaps_reused = it.name.has(&["init"]) && !is_explicit_constructor(&it.name);
        return is_getter || makes_it && (creates(&it.name) && !is_perhaps_reused || it.name.has(&["lookup", "find"]));
    }
    let is_stepping = it.name.has(&["next"]) && name.has(&["pos", "position", "offset", "index", "idx", "i", "state"]);
    let measures = it.can_count(to)
        && (it.measures() && (subject(name).is_some() || it.is_last_pointer(at) && !name.has(&["value", "val"]))
            || it.name.ends_with(&["version"]));
    let is_an_id =
        matches!(to, c::Type::Typedef(_)) && name.has(&["handle", "id"]) && is_explicit_constructor(&it.name);
    let is_a_failure = it.can_count(to) && name.has(FAILURES) && it.unit.pointee(it.returns()).is_some();
    // Beside a result: its error, or the work that it took.
    let follows_a_result = (0..at).any(|other| it.parameters[other].0 == ["result"] && it.writable(other).is_some())
        && (name.ends_with(FAILURES) || subject(name).is_some() && it.parameters[at - 1].ends_with(FAILURES));
    is_getter && !is_stepping
        || measures
        || is_an_id
        || is_a_failure
        || follows_a_result
        || is_last && is_its_only_noun(it, at)
}

/// As in `tally_mean(tally, mean)`, where the name has no verb that could mean a change.
fn is_its_only_noun(it: &Clues, at: usize) -> bool {
    let object = Phrase::of(&it.unit.spell(it.ty(0)));
    at > 0 && it.is_object(it.ty(0)) && !it.is_unnamed(at) && it.name.without(&object).0 == it.parameters[at].0
}
