//! Guessing which integers are the lengths of which pointers.

use super::clues::{Clues, Phrase};
use super::habits::Habits;
use super::handles::{self, Handle};
use super::rules::{Reason, Rules};
use crate::c;

#[rustfmt::skip]
const LENGTH_WORDS: &[&str] = &[
    "n", "num", "count", "cnt", "len", "length", "size", "sz", "bytes", "nbytes", "capacity", "cap", "room", "nelem",
    "nmemb",
];
/// Words in a length's name that do not say what it measures.
const QUALIFIERS: &[&str] = &["max", "avail", "available", "actual", "ret", "of", "p", "ptr", "used", "written"];
const DESTINATIONS: &[&str] = &["out", "output", "dst", "dest"];
const TEXTS: &[&str] = &["buf", "buffer", "data", "text", "string", "str", "s", "in", "input", "src"];
/// Plurals that are the name of one record.
const SETTINGS: &[&str] =
    &["params", "parameters", "options", "opts", "settings", "attrs", "attributes", "props", "properties", "stats"];
const BUFFERS: &[&str] = &["buf", "buff", "buffer"];

/// What a length's name says that it measures: `src` for `srcSize`, and nothing for `len`. None for other names.
pub fn subject(name: &Phrase) -> Option<String> {
    let words = name.0.iter().map(String::as_str).filter(|word| !QUALIFIERS.contains(word));
    if name.has(LENGTH_WORDS) {
        return Some(words.filter(|word| !LENGTH_WORDS.contains(word)).collect());
    }
    let joined: String = words.collect();
    // `npts` and `nitems`, but not `nodes`.
    let is_counted = |rest: &&str| {
        !rest.starts_with(['a', 'e', 'i', 'o', 'u']) || ["el", "ev", "it", "arg"].iter().any(|it| rest.starts_with(it))
    };
    let rest = (["length", "len", "size", "count", "bytes"].iter().find_map(|word| joined.strip_suffix(word)))
        .or_else(|| ["len", "num", "size"].iter().find_map(|word| joined.strip_prefix(word)))
        .or_else(|| joined.strip_prefix('n').filter(is_counted))?;
    Some(if QUALIFIERS.contains(&rest) { String::new() } else { rest.to_owned() })
}

/// A function's pointers that could be arrays, and their lengths.
pub struct Lengths<'a> {
    it: &'a Clues<'a>,
    handles: &'a [Handle],
    /// For each parameter, whether it points at data rather than at an object or a function.
    is_data: Vec<bool>,
    /// For each parameter, the one that is passed by value as its length.
    pub of: Vec<Option<usize>>,
}

impl<'a> Lengths<'a> {
    pub fn new(it: &'a Clues<'a>, handles: &'a [Handle]) -> Self {
        let is_data = |at| {
            it.pointee(at)
                .is_some_and(|(to, _)| it.unit.is_void(to) || it.unit.layout(to).is_some_and(|it| it.size > 0))
                && handles::find(handles, it.unit, it.ty(at)).is_none()
        };
        let mut lengths = Self { it, handles, is_data: it.positions().map(is_data).collect(), of: Vec::new() };
        lengths.of = it.positions().map(|at| lengths.find(at).filter(|length| lengths.suits(at, *length))).collect();
        // In `(const T *x, U *y, size_t n)`, both have that length.
        let holds_numbers = |at| it.pointee(at).is_some_and(|(to, _)| it.unit.scalar(to).is_some() && !it.is_bytes(to));
        for at in it.positions().skip(1).rev() {
            if holds_numbers(at)
                && holds_numbers(at - 1)
                && it.writable(at - 1).is_none()
                && lengths.of[at - 1].is_none()
            {
                lengths.of[at - 1] = lengths.of[at].filter(|length| *length > at && lengths.is_bare(*length));
            }
        }
        lengths
    }

    pub fn is_data(&self, at: usize) -> bool {
        self.is_data[at]
    }

    /// Whether a parameter is named as a length, without saying of what.
    pub fn is_bare(&self, length: usize) -> bool {
        subject(&self.it.parameters[length]).is_some_and(|rest| rest.is_empty())
    }

    /// Whether a parameter is named as the length of `pointer`.
    pub fn names(&self, length: usize, pointer: usize) -> bool {
        let name = &self.it.parameters[pointer];
        subject(&self.it.parameters[length]).is_some_and(|rest| {
            let stem = rest.trim_end_matches('s');
            let is_in_it = |word: &String| {
                ["list", "array", "p"].contains(&word.as_str()) || rest.contains(word.trim_end_matches('s'))
            };
            let is_spelled_out = name.0.len() > 1
                && name.0[0].len() > 2
                && name.has(&["list", "array"])
                && rest.starts_with(&name.0[0])
                && name.0.iter().all(is_in_it);
            name.has(&[&rest, stem]) || is_spelled_out || stem.len() > 2 && name.joined().contains(stem)
        })
    }

    /// Whether a length is that of some pointer, and so is unlikely to be another's as well.
    pub fn is_spoken_for(&self, length: usize) -> bool {
        let holds_bytes = |at| self.it.pointee(at).is_some_and(|(to, _)| self.it.is_bytes(to));
        self.it.positions().any(|at| self.of[at] == Some(length) && (self.names(length, at) || holds_bytes(at)))
    }

    fn find(&self, at: usize) -> Option<usize> {
        let it = self.it;
        let (to, constant) = it.pointee(at).filter(|_| self.is_data[at])?;
        let is_integer = |other: &usize| it.positions().contains(other) && it.can_count(it.ty(*other));
        let is_plain = |other: usize| self.is_bare(other) || it.is_unnamed(other) && it.is_size(it.ty(other));
        // As `fread` has.
        let has_second_factor =
            is_integer(&(at + 2)) && (is_plain(at + 2) || it.parameters[at + 2].has(&["items", "nitems"]));
        // An `int n` after a name is as likely to be an index, and a `size` to be that of what it names.
        let is_a_name = it.is_text(it.ty(at)) && constant && !it.parameters[at].has(TEXTS);
        let is_an_index = |next: usize| {
            let name = &it.parameters[next];
            is_a_name && (name.0 == ["n"] && !it.is_size(it.ty(next)) || name.has(&["size", "count", "num"]))
        };
        let is_after = |next: &usize| {
            self.names(*next, at)
                || !is_an_index(*next)
                    && is_plain(*next)
                    && !has_second_factor
                    && (!it.is_unnamed(*next) || constant && it.unit.is_void(to))
        };
        let is_before = |previous: &usize| {
            let is_alone = self.is_data.iter().filter(|is_data| **is_data).count() == 1;
            // The size before a string is seldom that of the string.
            let is_string =
                it.is_text(it.ty(at)) && !it.parameters[at].has(BUFFERS) && !it.parameters[at].has(&["data"]);
            // A number before a pointer that C writes through is as likely to be any other argument.
            let name = &it.parameters[at];
            let is_many = constant
                || it.is_bytes(to)
                || it.declared(at).is_array
                || name.is_plural()
                || name.has(&["array", "list"])
                || name.has(BUFFERS);
            self.is_bare(*previous) && is_alone && !is_string && is_many && !(is_integer(&(at + 1)) && is_plain(at + 1))
        };
        let names_only_it = |other: &usize| {
            self.names(*other, at)
                && it.positions().filter(|it| self.is_data[*it] && self.names(*other, *it)).count() == 1
        };
        (Some(at + 1).filter(is_integer).filter(is_after))
            .or_else(|| it.positions().filter(is_integer).filter(names_only_it).min_by_key(|other| other.abs_diff(at)))
            .or_else(|| at.checked_sub(1).filter(is_integer).filter(is_before))
    }

    /// Whether the pointer can be taken for an array, given that `length` seems to be about it.
    fn suits(&self, at: usize, length: usize) -> bool {
        let (it, name) = (self.it, &self.it.parameters[at]);
        let Some((to, constant)) = it.pointee(at) else { return false };
        let is_one_record = it.is_record(to) && name.ends_with(SETTINGS) && !self.names(length, at);
        let is_many = name.is_plural() && !is_one_record
            || name.has(&["array", "list"])
            || it.declared(at).is_array
            || !self.is_bare(length) && !it.is_record(to);
        let is_its_own_size = it.parameters[length].has(&["size", "sz"]) && !it.is_bytes(to);
        let could_be_an_output = !constant && (it.unit.pointee(to).is_some() || it.is_record(to)) && !name.is_plural();
        // `void *` with a size may be a block that C keeps or frees, which an array could not be.
        let could_be_a_block = !constant
            && it.unit.is_void(to)
            && !name.has(BUFFERS)
            && !name.has(DESTINATIONS)
            && self.reported(at).is_none();
        let is_a_count = !constant && it.can_count(to) && !it.is_bytes(to) && subject(name).is_some();
        (is_many || !it.is_record(to) && !is_its_own_size) && !could_be_an_output && !could_be_a_block && !is_a_count
    }

    /// The pointer to an integer through which C seems to say how long `at` is.
    pub fn reported(&self, at: usize) -> Option<usize> {
        let it = self.it;
        let is_count =
            |other: &usize| *other != at && it.writable(*other).is_some_and(|to| it.can_count(to) && !it.is_bytes(to));
        let is_its = |other: &usize| self.names(*other, at) || *other == at + 1 && self.is_bare(*other);
        it.positions()
            .filter(is_count)
            .find(is_its)
            .filter(|_| self.is_data[at] && subject(&it.parameters[at]).is_none())
    }

    pub fn is_sure_to_keep_any(&self) -> bool {
        self.it.positions().any(|at| self.of[at].is_some() && self.seems_to_keep(at))
    }

    /// Whether C could go on using an array: it makes an object of it, or is to call back later, and no comment
    /// says that it is copied.
    fn may_keep(&self, at: usize) -> bool {
        const LATER: &[&str] = &["enqueue", "queue", "submit", "start", "begin", "post", "schedule"];
        let it = self.it;
        let Some((to, constant)) = it.pointee(at) else { return false };
        let says = |phrases| it.comment(Some(at)).says(phrases) || it.remarks(at).says(phrases);
        if says(&["not copied", "remain valid", "stay valid", "outlive", "lifetime"]) || self.seems_to_keep(at) {
            return true;
        }
        let is_object = |ty: &c::Type| {
            it.is_object(ty)
                || handles::find(self.handles, it.unit, ty).is_some()
                || it.is_record(ty) && it.leads_elsewhere(ty)
        };
        let makes_an_object = is_object(it.returns())
            || it
                .positions()
                .any(|other| other != at && it.writable(other).is_some_and(|to| !it.is_record(to) && is_object(to)))
            || it.name.has_verb(&["create", "new", "open"]) && it.is_bytes(to);
        // A list of objects or of settings is read at once, and so is a text.
        let is_data = !constant
            || !it.is_text(it.ty(at)) && (it.is_bytes(to) || matches!(it.unit.resolved(to), c::Type::Scalar(_)));
        let is_for_later = is_data && (makes_an_object || it.name.has(LATER))
            || it.takes_a_callback() && !it.is_object(to)
            || !constant && it.name.has(&["set"]);
        is_for_later && !says(&["copied", "a copy"])
    }

    /// Whether the function's name or a destructor among its parameters suggests that C goes on using an array.
    fn seems_to_keep(&self, at: usize) -> bool {
        const KEEPING: &[&str] = &["view", "wrap", "attach", "register", "bind", "async", "static", "nocopy"];
        const SOURCES: &[&str] =
            &["input", "output", "source", "buffer", "memory", "mem", "dict", "stream", "workspace"];
        let it = self.it;
        let is_destructor = |other| {
            it.unit.pointed_signature(it.ty(other)).is_some_and(|callback| {
                it.unit.is_void(&callback.returns)
                    && matches!(callback.parameters.as_slice(), [only] if it.unit.pointee(&only.ty).is_some())
            })
        };
        it.name.has(KEEPING)
            || it.name.has(&["ref", "reference"]) && it.pointee(at).is_some_and(|(to, _)| it.unit.is_void(to))
            || it.name.has_verb(&["set", "open", "load", "init"]) && it.name.has(SOURCES)
            || it.name.has_verb(&["init", "create", "new"])
                && it.writable(at).is_some_and(|to| it.unit.pointee(to).is_none())
            || it.positions().any(is_destructor)
    }

    /// Whether something besides `length` may bear on how far C goes: a stride, another dimension, or another unit.
    fn is_in_doubt(&self, at: usize, length: usize) -> bool {
        const STRIDES: &[&str] =
            &["stride", "pitch", "inc", "incx", "incy", "ld", "lda", "ldb", "tda", "istride", "ostride"];
        const SIDES: &[&str] =
            &["m", "k", "rows", "cols", "columns", "width", "height", "dim", "rank", "channels", "nrhs"];
        let (it, name) = (self.it, &self.it.parameters[length]);
        let Some((to, constant)) = it.pointee(at) else { return true };
        let integers = || it.positions().filter(|other| *other != length && it.can_count(it.ty(*other)));
        let is_a_side =
            |other: usize| it.parameters[other].has(SIDES) || self.is_bare(other) && !self.of.contains(&Some(other));
        // In `(a, n, b)` it may be the length of either.
        let is_contested = length == at + 1
            && it.positions().contains(&(length + 1))
            && self.is_data[length + 1]
            && self.of[length + 1].is_none()
            && it.pointee(length + 1).is_some_and(|(next, _)| {
                it.unit.is_void(next) && !it.is_bytes(to)
                    || it.parameters[length + 1].has(BUFFERS) && it.is_text(it.ty(at))
            });
        // In `(to, from, n)` it is also the length of the first, or only that.
        let is_shared =
            at.checked_sub(1).filter(|other| self.is_data[*other] && self.of[*other].is_none()).is_some_and(|other| {
                let is_a_name = it.is_text(it.ty(other)) && it.writable(other).is_none() && it.ty(other) != it.ty(at);
                it.is_bytes(to)
                    && it.pointee(other).is_some_and(|(to, _)| it.is_bytes(to))
                    && !is_a_name
                    && !self.names(length, at)
            });
        let may_be_bytes =
            name.has(&["size", "sz"]) && !it.is_bytes(to) && !matches!(it.unit.resolved(to), c::Type::Scalar(_));
        let counts_elements = it.unit.is_void(to)
            && (name.has(&["count", "num", "nelem", "nmemb"]) || name.is_plural())
            && !self.is_in_bytes(length);
        integers().any(|other| it.parameters[other].has(STRIDES))
            || !self.names(length, at)
                && (!it.is_bytes(to) || it.unit.is_void(to) && !name.has(&["size", "len", "length"]))
                && integers().any(is_a_side)
            || is_contested
            || may_be_bytes && !self.is_in_bytes(length)
            || counts_elements
            || is_shared
            || constant && name.joined().starts_with("max")
            || it.name.ends_with(&["cmp"]) && !self.names(length, at)
            || name.has(&["bits", "bit"])
            || it.comment(Some(length)).says(&["bits", "pairs", "frames", "per"])
    }

    fn is_in_bytes(&self, length: usize) -> bool {
        let it = self.it;
        it.parameters[length].has(&["bytes", "nbytes", "byte"])
            || it.comment(Some(length)).says(&["in bytes", "of bytes"])
    }

    /// Adds the rule for the pointer `at`, if it has a length. Says which parameters that rule decides.
    pub fn guess(&self, at: usize, habits: &Habits, rules: &mut Rules) -> Vec<usize> {
        let (it, name) = (self.it, &self.it.parameters[at]);
        let Some((to, constant)) = it.pointee(at) else { return Vec::new() };
        let reported = self
            .reported(at)
            .filter(|_| !constant && !rules.keeps(it, at) && (it.is_bytes(to) || it.unit.scalar(to).is_some()));
        let is_destination =
            name.has(DESTINATIONS) && !name.has(&["in"]) || it.documented_flow(at) == Some(c::Flow::Out);
        let Some(length) = self.of[at] else {
            let Some(count) = reported.filter(|_| it.is_bytes(to) || name.is_plural()) else { return Vec::new() };
            // C may not read the count at all, and expect a buffer of some size that the manual gives.
            rules.add(Reason::PerhapsFilled, it, Some(at), format!("direction: out, length: {}", it.label(count)));
            return vec![at, count];
        };
        let in_bytes = !it.is_bytes(to) && self.is_in_bytes(length);
        let set = format!("length: {}{}", it.label(length), if in_bytes { ", unit: bytes" } else { "" });
        match reported {
            _ if habits.may_be_on_a_device(it, at) => rules.add(Reason::PerhapsOnDevice, it, Some(at), set),
            _ if self.may_keep(at) || rules.keeps(it, at) => rules.add(Reason::PerhapsKept, it, Some(at), set),
            _ if self.is_in_doubt(at, length) => rules.add(Reason::PerhapsLonger, it, Some(at), set),
            Some(used) if is_destination && !in_bytes => {
                rules.add(Reason::Filled, it, Some(at), format!("direction: out, {set}, used: {}", it.label(used)));
                return vec![at, used];
            }
            _ => rules.add(Reason::Array, it, Some(at), set),
        }
        vec![at]
    }
}
