//! Guessing which pointers are results: those to one value, which C writes during the call and does not read.

use super::clues::Clues;
use super::flow::{self, Evidence};
use super::habits::Habits;
use super::handles::{self, FREEING_WORDS, Handle};
use super::lengths::Lengths;
use super::single::{is_count, is_inferred, is_one};
use crate::c;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Output,
    /// C writes it, but it may be an array.
    PerhapsArray,
    /// It seems to be one value, but C may read it first.
    PerhapsRead,
    /// It is one value, but C may write it after the call.
    PerhapsLater,
    Other,
}

pub struct Outputs<'a> {
    pub handles: &'a [Handle],
    pub habits: &'a Habits<'a>,
}

impl Outputs<'_> {
    /// The positions of a function's outputs.
    pub fn of(&self, it: &Clues) -> Vec<usize> {
        let lengths = Lengths::new(it, self.handles);
        it.positions().filter(|at| self.judge(it, &lengths, *at) == Verdict::Output).collect()
    }

    pub fn judge(&self, it: &Clues, lengths: &Lengths, at: usize) -> Verdict {
        let Some(to) = it.writable(at).filter(|_| lengths.is_data(at) && lengths.of[at].is_none()) else {
            return Verdict::Other;
        };
        let frees_it = at == 0 && it.name.has(FREEING_WORDS) && it.documented_flow(at) != Some(c::Flow::Out);
        match it.declared(at).access {
            // `resolve` follows the header, whatever is guessed here.
            Some(access) if access.flow == c::Flow::Out && access.single => return Verdict::Output,
            Some(_) => return Verdict::Other,
            None if !it.hints.has_room_for_one(at) || it.declared(at).is_array || frees_it => return Verdict::Other,
            None => {}
        }
        // A comment's `[out]` is often all that it says of a count that C reads first as well.
        let is_that_of_bytes = |other: usize| {
            lengths.names(at, other)
                && lengths.of[other].is_none()
                && it.writable(other).is_some_and(|to| it.is_bytes(to))
        };
        let is_capacity = is_count(it, at)
            && is_capacity(it, lengths, at)
            && (it.documented_flow(at).is_none() || it.positions().any(is_that_of_bytes));
        // C may follow the pointers in a record that it is given, or point them at the record, which a result would move.
        let is_followed = it.is_record(to)
            && has_pointers(it.unit, to)
            && (!is_inferred(it, at) || it.name.has(&["init", "initialize"]));
        match (flow::evidence(it, at, to), is_one(it, lengths, self.habits, at, to)) {
            (Evidence::Written, true) if it.unit.pointee(to).is_none() && may_write_later(it, lengths, at) => {
                Verdict::PerhapsLater
            }
            (Evidence::Written, true) if is_capacity || is_followed => Verdict::PerhapsRead,
            (Evidence::Written, true) => Verdict::Output,
            (Evidence::Written, false) => Verdict::PerhapsArray,
            (_, true) if it.documented_flow(at) == Some(c::Flow::In) => Verdict::Other,
            (_, true) if it.unit.scalar(to).is_some() || handles::find(self.handles, it.unit, to).is_some() => {
                Verdict::PerhapsRead
            }
            _ => Verdict::Other,
        }
    }
}

fn may_write_later(it: &Clues, lengths: &Lengths, at: usize) -> bool {
    const LATER: &[&str] = &["async", "enqueue", "submit", "bind", "register", "attach", "watch"];
    let is_a_new_object =
        it.writable(at).is_some_and(|to| matches!(to, c::Type::Typedef(_))) && it.parameters[at].has(&["handle", "id"]);
    (it.name.has(LATER) && !it.name.has(&["get"]) && !is_a_new_object)
        || it.comment(Some(at)).says(&["remain valid", "stay valid", "later", "on completion"])
        // C may go on counting in it.
        || it.writable(at).is_some_and(|to| it.can_count(to)) && lengths.is_sure_to_keep_any()
}

fn has_pointers(unit: &c::Unit, ty: &c::Type) -> bool {
    match unit.resolved(ty) {
        c::Type::Record(id) => unit[*id].fields.iter().any(|field| has_pointers(unit, &field.ty)),
        c::Type::Array { of, .. } => has_pointers(unit, of),
        other => matches!(other, c::Type::Pointer { .. }),
    }
}

/// Whether a count is all that says how large some buffer is, so that C probably reads it first.
fn is_capacity(it: &Clues, lengths: &Lengths, count: usize) -> bool {
    let is_its_buffer = |at: usize| {
        let is_beside = at.abs_diff(count) == 1;
        let holds_data = |(to, constant): (&c::Type, bool)| match it.unit.pointee(to) {
            Some((_, is_lent)) => {
                !is_lent || it.is_text(to) && (it.parameters[at].is_plural() || it.name.has(&["list"]))
            }
            None if it.is_bytes(to) => !(constant && it.is_text(it.ty(at))),
            None if it.is_record(to) => !constant && it.unit.layout(to).is_some() && at > 0 || lengths.is_bare(count),
            None => lengths.is_bare(count) || it.is_unnamed(count) || it.parameters[at].is_plural(),
        };
        lengths.is_data(at)
            && lengths.of[at].is_none()
            && !is_count(it, at)
            && (lengths.names(count, at) || is_beside && it.pointee(at).is_some_and(holds_data))
    };
    let name = &it.parameters[count];
    let is_writable_data = |at: usize| {
        at != count && lengths.is_data(at) && lengths.of[at].is_none() && it.writable(at).is_some() && !is_count(it, at)
    };
    let is_room = name.has(&["capacity", "cap", "room", "avail"]) || name.has(&["buffer", "buf", "max"]);
    !it.measures()
        && !name.has(&["ret", "actual", "written", "needed", "required"])
        && (it.positions().any(is_its_buffer) || is_room && it.positions().any(is_writable_data))
}
