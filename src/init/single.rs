//! Whether a pointer is to one value. An array would overrun the room for one, so any suspicion counts against it.

use super::clues::{Clues, Phrase};
use super::flow::{FAILURES, OUTPUT_WORDS};
use super::habits::Habits;
use super::handles;
use super::lengths::{Lengths, subject};
use super::verbs::{creates, is_explicit_constructor};
use crate::c;

/// Words that say nothing of what is pointed at.
const EMPTY_WORDS: &[&str] = &["out", "output", "result", "ret", "res", "value", "val", "p", "ptr", "r"];
/// Names for one number, though some are plural.
#[rustfmt::skip]
const QUANTITIES: &[&str] = &[
    "result", "value", "mean", "sum", "total", "min", "max", "norm", "ratio", "error", "err", "status", "index", "time",
    "version", "major", "minor", "patch", "width", "height", "flags", "bits", "seconds", "millis", "hits", "misses",
    "channels", "caps", "attributes", "level", "rate", "tolerance", "tol", "residual", "epsilon", "eps", "temperature",
    "gain", "volume", "distance", "area", "angle", "duration", "threshold", "factor", "gamma", "lower", "upper", "low", "high",
    "lo", "hi", "variance", "median", "probability", "score", "percent", "energy", "cost", "frequency",
];
/// Names for several numbers, though they are singular.
#[rustfmt::skip]
const AGGREGATES: &[&str] = &[
    "color", "colour", "coord", "point", "position", "normal", "origin", "direction", "axis", "rect", "box", "range",
    "shape", "state", "key", "hash", "digest", "block", "row", "column", "coef", "coeff", "grad", "gradient", "work",
    "perm", "pivot", "ipiv", "histogram", "spectrum", "pixel", "image", "pcm", "audio", "signal", "arr", "mem", "vector",
    "vec", "matrix", "mat", "array", "transform", "rotation", "fill", "start", "corner", "map",
];
#[rustfmt::skip]
const SAYS_SEVERAL: &[&str] = &[
    "two", "three", "four", "doubles", "floats", "ints", "integers", "components", "one per", "per dimension", "3x3", "4x4",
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

/// How much some integer looks like a pointer's length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    None,
    Faint,
    Strong,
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

/// Whether nothing suggests that a pointer is to several values, or to a device's memory.
pub fn is_one(it: &Clues, lengths: &Lengths, habits: &Habits, at: usize, to: &c::Type) -> bool {
    let name = &it.own_name(at);
    let is_a_count = is_count(it, at);
    let is_said_many = !is_a_count
        && (it.comment(None).says(&[&format!("array {}", it.label(at)), &format!("{} array", it.label(at))])
            || it.unit.scalar(to).is_some() && it.comment(Some(at)).says(SAYS_SEVERAL));
    if it.declared(at).is_array || is_said_many || habits.is_an_array_elsewhere(it, at) && name.0 != ["result"] {
        return false;
    }
    let is_float = it.unit.scalar(to).is_some_and(c::Scalar::is_float);
    let is_named_many = name.is_plural() || is_float && name.has(AGGREGATES);
    if is_inferred(it, at) && (!is_named_many || is_a_count || it.is_record(to) || name.ends_with(QUANTITIES)) {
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
        let is_lent =
            |array: usize| it.writable(array).and_then(|to| it.unit.pointee(to)).is_some_and(|(_, constant)| constant);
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
        c::Type::Record(_) => is_alone() && (!habits.may_be_on_a_device(it, at) || name.0 == ["result"]),
        c::Type::Pointer { .. } if it.is_object(to) || handles::find(lengths.handles, it.unit, to).is_some() => {
            let says_how_many = |other: usize| {
                (it.can_count(it.ty(other)) || is_count(it, other))
                    && it.parameters[other].has(&["n", "num", "count"])
                    && (lengths.is_bare(other) || lengths.names(other, at))
            };
            let is_counted = it.positions().any(|other| says_how_many(other) && !lengths.of.contains(&Some(other)));
            let is_made = creates(&it.name) || name.has(OUTPUT_WORDS) || it.comment(Some(at)).says(&["newly created"]);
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
            let is_asked_for = it.name.has(&["get", "query"]) || it.name.ends_with(&["size"]) || name.0 == ["result"];
            let is_said = it.documented_flow(at).is_some() || !it.comment(Some(at)).is_empty();
            (is_asked_for || is_said || !habits.may_be_on_a_device(it, at)) && is_one_number(it, lengths, at)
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
    let has_its_error = name.0 == ["result"] && it.parameters.get(at + 1).is_some_and(|next| next.ends_with(FAILURES));
    let gives_many = !is_one_of_several
        && !has_its_error
        && (is_vague && it.name.has(AGGREGATES)
            || noun.has(AGGREGATES) && alike(false).next().is_none()
            || noun.has(&["extent"])
            || noun.is_plural() && !noun.has(QUANTITIES));
    // With no comment, a pointer to floats is taken for an array unless it is named as one number.
    let is_one_float = is_one_of_several
        || is_vague && it.name.has(QUANTITIES)
        || name.0.first().is_some_and(|word| word == "result")
        || !is_vague && (is_quantity || name.ends_with(QUANTITIES) || name.has(&["x", "y", "z"]) && name.0.len() > 1);
    // `out` says which way it goes, and nothing of how far.
    let is_just_out =
        it.parameters[at].has_only(&["out", "output"]) && !it.name.has(&["get", "query"]) && !it.name.has(QUANTITIES);
    let is_unhinted = is_float && !is_one_float || is_just_out || (is_vague || !is_quantity) && gives_many;
    // One letter is a vector, but several are its coordinates.
    let is_a_vector = is_float && is_letter(name) && !alike(false).any(|other| is_letter(&it.parameters[other]));
    // A function of arrays tends to give an array.
    let is_among_arrays = (is_vague || !is_quantity) && alike(true).next().is_some()
        || it.positions().any(|other| is_its_input(it, other, at));
    let seems_many = it.parameters[at].has_only(&["p", "ptr"])
        || it.hints.seems_an_array(at)
        || !is_quantity && (name.is_plural() || name.has(AGGREGATES))
        || is_unhinted && !is_explained
        || is_a_vector
        || is_among_arrays;
    !seems_many
        && match suspicion(it, lengths, at) {
            Suspicion::None => true,
            Suspicion::Faint => is_quantity,
            Suspicion::Strong => false,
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
pub fn is_count(it: &Clues, at: usize) -> bool {
    let name = &it.parameters[at];
    let is_several = name.ends_with(&["sizes", "lengths", "lens", "counts"]) || name.has(&["array", "list"]);
    it.pointee(at).is_some_and(|(to, _)| {
        let is_the_size = it.is_last_pointer(at) && it.measures() && !name.is_plural();
        it.can_count(to)
            && !is_several
            && (subject(name).is_some() || is_the_size || it.is_unnamed(at) && it.is_size(to))
    })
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
            if is_its || it.writable(at).is_none() {
                return Suspicion::Strong;
            }
            let counts_elements = subject(name).is_some() && !name.has(&["size", "bytes"]);
            return if counts_elements { Suspicion::Faint } else { Suspicion::None };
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
