//! Guessing which pointers are to one value that C writes. That takes evidence that C does not read it. An array
//! would overrun the room for one, so it must also be above every suspicion of that.

use super::clues::{Clues, Phrase};
use super::flow::{self, Evidence, FAILURES, OUTPUT_WORDS};
use super::habits::Habits;
use super::handles::{self, FREEING_WORDS, Handle};
use super::lengths::{Lengths, subject};
use super::ownership::{creates, is_explicit_constructor};
use crate::c;

/// Words that say nothing of what is pointed at.
const EMPTY_WORDS: &[&str] = &["out", "output", "result", "ret", "res", "value", "val", "p", "ptr", "r"];
/// Names for one number, though some are plural.
#[rustfmt::skip]
const QUANTITIES: &[&str] = &[
    "result", "value", "mean", "sum", "total", "min", "max", "norm", "ratio", "error", "err", "status", "index", "time",
    "version", "major", "minor", "patch", "width", "height", "flags", "bits", "seconds", "millis", "hits", "misses",
    "channels", "caps", "attributes",
];
/// Names for several numbers, though they are singular.
#[rustfmt::skip]
const AGGREGATES: &[&str] = &[
    "color", "colour", "coord", "point", "position", "normal", "origin", "direction", "axis", "rect", "box", "range",
    "shape", "state", "key", "hash", "digest", "block", "row", "column", "coef", "coeff", "grad", "gradient", "work",
    "perm", "pivot", "ipiv", "histogram", "spectrum", "pixel", "image", "pcm", "audio", "signal", "arr", "mem", "vector",
    "vec", "matrix", "mat", "array", "transform", "rotation", "fill",
];
/// Integers that are no length.
#[rustfmt::skip]
const SELECTORS: &[&str] = &[
    "i", "j", "index", "idx", "id", "pos", "position", "offset", "flags", "options", "mode", "type", "key", "seed",
];
#[rustfmt::skip]
const EXTENTS: &[&str] = &[
    "m", "k", "dim", "ndim", "rank", "width", "height", "stride", "order", "degree", "number", "amount", "total", "batch",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Output,
    /// C writes it, but it may be an array.
    PerhapsArray,
    /// It seems to be one value, but C may read it first.
    PerhapsRead,
    Other,
}

/// How much some integer looks like a pointer's length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    None,
    Faint,
    Strong,
}

pub struct Outputs<'a> {
    pub handles: &'a [Handle],
    pub habits: &'a Habits<'a>,
}

/// Whether the header makes a pointer one value even with no rule, by `[out]` or `[in,out]` in its comment.
pub fn is_inferred(it: &Clues, at: usize) -> bool {
    let is_held = |to| match it.documented_flow(at) {
        Some(c::Flow::Out) => true,
        Some(c::Flow::InOut) => it.unit.scalar(to).is_some(),
        _ => false,
    };
    it.declared(at).access.is_none() && it.writable(at).is_some_and(is_held) && it.hints.is_single(at)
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
        match (flow::evidence(it, at, to), self.is_one(it, lengths, at, to)) {
            // C may go on counting in it.
            (Evidence::Written, true)
                if is_capacity || it.unit.scalar(to).is_some() && lengths.is_sure_to_keep_any() =>
            {
                Verdict::PerhapsRead
            }
            // C may follow the pointers in a record that it is given.
            (Evidence::Written, true) if it.is_record(to) && has_pointers(it.unit, to) && !is_inferred(it, at) => {
                Verdict::PerhapsRead
            }
            (Evidence::Written, true) => Verdict::Output,
            (Evidence::Written, false) => Verdict::PerhapsArray,
            (_, true) if it.documented_flow(at) == Some(c::Flow::In) => Verdict::Other,
            (_, true) if it.unit.scalar(to).is_some() || handles::find(self.handles, it.unit, to).is_some() => {
                Verdict::PerhapsRead
            }
            _ => Verdict::Other,
        }
    }

    /// Whether nothing suggests that a pointer is to several values, or to a device's memory.
    pub fn is_one(&self, it: &Clues, lengths: &Lengths, at: usize, to: &c::Type) -> bool {
        let name = &it.own_name(at);
        let is_a_count = is_count(it, at);
        let is_said_many = !is_a_count
            && it.comment(None).says(&[&format!("array {}", it.label(at)), &format!("{} array", it.label(at))]);
        if it.declared(at).is_array || is_said_many || self.habits.is_an_array_elsewhere(it, at) && name.0 != ["result"]
        {
            return false;
        }
        if is_inferred(it, at) && (!name.is_plural() || is_a_count || it.is_record(to) || name.ends_with(QUANTITIES)) {
            return true;
        }
        // The comment of a string or of an object is bound to speak of what is in it.
        let seems_an_array = if it.is_text(to) {
            name.has(&["array", "list"])
        } else if it.is_record(to) || it.is_object(to) {
            name.has(&["array", "list", "buf", "buffer", "table", "vector", "dst", "dest"])
                || it.comment(Some(at)).says(&["array of", "list of", "an array", "buffer", "elements", "entries"])
        } else {
            it.hints.seems_an_array(at)
        };
        let is_alone = || {
            let is_lent = |array: usize| {
                it.writable(array).and_then(|to| it.unit.pointee(to)).is_some_and(|(_, constant)| constant)
            };
            let is_counted = |other: usize| {
                other != at
                    && is_count(it, other)
                    && it.parameters[other].has(&["n", "num", "count"])
                    && !it.positions().any(|array| array != at && is_lent(array) && lengths.names(other, array))
            };
            !name.is_plural()
                && !seems_an_array
                && suspicion(it, lengths, at) != Suspicion::Strong
                && !it.positions().any(is_counted)
        };
        match it.unit.resolved(to) {
            c::Type::Record(_) => is_alone() && (!self.habits.may_be_on_a_device(it, at) || name.0 == ["result"]),
            c::Type::Pointer { .. } if it.is_object(to) || handles::find(self.handles, it.unit, to).is_some() => {
                let says_how_many = |other: usize| {
                    (it.can_count(it.ty(other)) || is_count(it, other))
                        && it.parameters[other].has(&["n", "num", "count"])
                        && (lengths.is_bare(other) || lengths.names(other, at))
                };
                let is_counted = it.positions().any(|other| says_how_many(other) && !lengths.of.contains(&Some(other)));
                let is_made =
                    creates(&it.name) || name.has(OUTPUT_WORDS) || it.comment(Some(at)).says(&["newly created"]);
                is_made && !is_counted && !name.is_plural() && !it.comment(Some(at)).says(&["array of", "list of"])
                    || is_alone()
            }
            // The size beside it is that of the block.
            c::Type::Pointer { to, .. } if it.unit.is_void(to) && is_explicit_constructor(&it.name) => {
                !name.is_plural() && !name.has(&["array", "list"])
            }
            c::Type::Pointer { .. } => is_alone(),
            c::Type::Array { .. } => false,
            _ if is_a_count => {
                let is_a_rank = |other: usize| other != at && it.parameters[other].has(&["ndim", "ndims", "rank"]);
                !it.positions().any(is_a_rank)
                    && !it.comment(Some(at)).starts_with(&["array", "an array"])
                    && !name.has(&["per", "each"])
            }
            _ if it.can_count(to) && name.has(FAILURES) && it.unit.pointee(it.returns()).is_some() => true,
            _ => {
                let is_asked_for =
                    it.name.has(&["get", "query"]) || it.name.ends_with(&["size"]) || name.0 == ["result"];
                let is_said = it.documented_flow(at).is_some() || !it.comment(Some(at)).is_empty();
                (is_asked_for || is_said || !self.habits.may_be_on_a_device(it, at))
                    && Self::is_one_number(it, lengths, at)
            }
        }
    }

    fn is_one_number(it: &Clues, lengths: &Lengths, at: usize) -> bool {
        let (name, element) = (&it.own_name(at), it.pointee(at).map(|(to, _)| it.unit.resolved(to)));
        let alike = |constant: bool| {
            let has_it = move |other: usize| it.pointee(other).map(|(to, is)| (Some(it.unit.resolved(to)), is));
            it.positions().filter(move |other| *other != at && has_it(*other) == Some((element, constant)))
        };
        let is_letter = |name: &Phrase| name.joined().len() == 1;
        let is_quantity =
            name.has(QUANTITIES) && (!name.is_plural() || name.ends_with(QUANTITIES)) || name.ends_with(FAILURES);
        let is_quantity =
            is_quantity || matches!(element, Some(c::Type::Enum(_))) && !name.is_plural() && !name.has(AGGREGATES);
        let is_vague = it.parameters[at].has_only(EMPTY_WORDS);
        let is_float = element.is_some_and(|it| matches!(it, c::Type::Scalar(scalar) if scalar.is_float()));
        let is_explained = !it.comment(Some(at)).is_empty() && !it.comment(Some(at)).says(&["array", "vector"]);
        let noun = Phrase(it.name.0.last().cloned().into_iter().collect());
        let is_one_of_several = is_letter(name) && alike(false).next().is_some();
        let has_its_error =
            name.0 == ["result"] && it.parameters.get(at + 1).is_some_and(|next| next.ends_with(FAILURES));
        let gives_many = !is_one_of_several
            && !has_its_error
            && (is_vague && it.name.has(AGGREGATES)
                || noun.has(AGGREGATES) && alike(false).next().is_none()
                || noun.has(&["extent"])
                || noun.is_plural() && !noun.has(QUANTITIES));
        let seems_many = it.parameters[at].has_only(&["p", "ptr"])
            || it.hints.seems_an_array(at)
            || !is_quantity && (name.is_plural() || name.has(AGGREGATES))
            || !is_explained && (is_vague || !is_quantity) && gives_many
            // `out` says which way it goes, and nothing of how far.
            || !is_explained && it.parameters[at].has_only(&["out", "output", "p", "ptr"]) && !it.name.has(&["get", "query"]) && !it.name.has(QUANTITIES)
            || it.positions().any(|other| is_its_input(it, other, at))
            // One letter is a vector, but several are its coordinates.
            || is_float && is_letter(name) && !alike(false).any(|other| is_letter(&it.parameters[other]))
            // A function of arrays tends to give an array.
            || (is_vague || !is_quantity) && alike(true).next().is_some();
        !seems_many
            && match suspicion(it, lengths, at) {
                Suspicion::None => true,
                Suspicion::Faint => is_quantity,
                Suspicion::Strong => false,
            }
    }
}

fn has_pointers(unit: &c::Unit, ty: &c::Type) -> bool {
    match unit.resolved(ty) {
        c::Type::Record(id) => unit[*id].fields.iter().any(|field| has_pointers(unit, &field.ty)),
        c::Type::Array { of, .. } => has_pointers(unit, of),
        other => matches!(other, c::Type::Pointer { .. }),
    }
}

/// Whether two pointers are named as a pair, as `f_in` and `f_out` are. One number would be given by value.
fn is_its_input(it: &Clues, input: usize, output: usize) -> bool {
    let is_number = |(to, _): (&c::Type, bool)| !it.is_record(to) && !it.is_bytes(to);
    it.parameters[input].has(&["in", "input"])
        && it.parameters[output].has(&["out", "output"])
        && it.pointee(input).is_some_and(is_number)
}

/// Whether a parameter points at a length or a count.
fn is_count(it: &Clues, at: usize) -> bool {
    let name = &it.parameters[at];
    let is_several = name.ends_with(&["sizes", "lengths", "lens", "counts"]) || name.has(&["array", "list"]);
    it.pointee(at).is_some_and(|(to, _)| {
        let is_the_size = it.is_last_pointer(at) && it.measures() && !name.is_plural();
        it.can_count(to)
            && !is_several
            && (subject(name).is_some() || is_the_size || it.is_unnamed(at) && it.is_size(to))
    })
}

/// Whether a count is all that says how large some buffer is, so that C probably reads it first.
fn is_capacity(it: &Clues, lengths: &Lengths, count: usize) -> bool {
    let is_its_buffer = |at: usize| {
        let is_beside = at.abs_diff(count) == 1;
        let holds_data = |(to, constant): (&c::Type, bool)| match it.unit.pointee(to) {
            Some((_, is_lent)) => !is_lent,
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

fn suspicion(it: &Clues, lengths: &Lengths, pointer: usize) -> Suspicion {
    // Where some array has no length of its own, arrays share them.
    let shares_lengths = it.positions().any(|at| {
        at != pointer
            && lengths.is_data(at)
            && lengths.of[at].is_none()
            && it.parameters[at].is_plural()
            && it.writable(at).is_none()
    });
    let of = |at: usize| {
        let (name, ty) = (&it.parameters[at], it.ty(at));
        if is_count(it, at) {
            let is_its = lengths.names(at, pointer) || lengths.is_bare(at) && at.abs_diff(pointer) == 1;
            // A count that is `const`, as Fortran's are, is an argument.
            return match () {
                _ if is_its || it.writable(at).is_none() => Suspicion::Strong,
                _ if name.has(&["size", "bytes"]) || subject(name).is_none() => Suspicion::None,
                _ => Suspicion::Faint,
            };
        }
        let is_bound = name.has(&["limit"]) || name.joined().contains("max") || it.is_size(ty);
        if !it.can_count(ty)
            || lengths.is_spoken_for(at) && !shares_lengths
            || name.has(SELECTORS) && subject(name).is_none()
        {
            Suspicion::None
        } else if subject(name).is_some()
            || name.has(EXTENTS)
            || name.is_plural()
            || it.is_unnamed(at)
            || it.hints.has_counting_type(at)
            || is_bound && at.abs_diff(pointer) == 1
        {
            Suspicion::Strong
        } else if is_bound {
            Suspicion::Faint
        } else {
            Suspicion::None
        }
    };
    it.positions().filter(|at| *at != pointer).map(of).max().unwrap_or(Suspicion::None)
}
