//! Guessing which integers are the lengths of which pointers.

use super::clues::{Clues, Phrase};
use super::handles::{self, FREEING_WORDS, Handle};

#[rustfmt::skip]
const LENGTH_WORDS: &[&str] = &[
    "n", "num", "count", "cnt", "len", "length", "size", "sz", "bytes", "nbytes", "capacity", "cap", "room", "nelem",
    "nmemb",
];
/// Words in a length's name that do not say what it measures.
const QUALIFIERS: &[&str] = &["max", "avail", "available", "actual", "ret", "of", "p", "ptr", "used", "written"];
pub const DESTINATIONS: &[&str] = &["out", "output", "dst", "dest"];
const TEXTS: &[&str] = &["buf", "buffer", "data", "text", "string", "str", "s", "in", "input", "src"];
/// Plurals that are the name of one record.
const SETTINGS: &[&str] =
    &["params", "parameters", "options", "opts", "settings", "attrs", "attributes", "props", "properties", "stats"];
pub const BUFFERS: &[&str] = &["buf", "buff", "buffer"];

/// What a length's name says that it measures: `src` for `srcSize`, and nothing for `len`. None for other names.
pub fn subject(name: &Phrase) -> Option<String> {
    let words = name.0.iter().map(String::as_str).filter(|word| !QUALIFIERS.contains(word));
    if name.has(LENGTH_WORDS) {
        return Some(words.filter(|word| !LENGTH_WORDS.contains(word)).collect());
    }
    let joined: String = words.collect();
    // `npts` and `nitems`, but not `nodes` or `ncid`.
    let is_counted = |rest: &&str| {
        !rest.starts_with(['a', 'e', 'i', 'o', 'u']) || ["el", "ev", "it", "arg"].iter().any(|it| rest.starts_with(it))
    };
    let rest = (["length", "len", "size", "count", "bytes"].iter().find_map(|word| joined.strip_suffix(word)))
        .or_else(|| ["len", "num", "size"].iter().find_map(|word| joined.strip_prefix(word)))
        .or_else(|| joined.strip_prefix('n').filter(is_counted).filter(|rest| !rest.ends_with("id")))?;
    Some(if QUALIFIERS.contains(&rest) { String::new() } else { rest.to_owned() })
}

/// A function's pointers that could be arrays, and their lengths.
pub struct Lengths<'a> {
    pub it: &'a Clues<'a>,
    pub handles: &'a [Handle],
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
            // `out_size` is that of `out`, if there is one, and not of `out_pos`.
            let is_it = |at: usize| self.is_data[at] && !rest.is_empty() && self.it.parameters[at].joined() == rest;
            if self.it.positions().any(is_it) {
                return is_it(pointer);
            }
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
            let is_of_the_named = name.has(&["size", "count", "num"]) || it.parameters[at].ends_with(&["name"]);
            is_a_name && (name.0 == ["n"] && !it.is_size(it.ty(next)) || is_of_the_named)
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
        let is_a_count = !constant
            && it.can_count(to)
            && !it.is_bytes(to)
            && (subject(name).is_some() || name.ends_with(&["pos", "offset"]));
        // C would free the wrapper's own array.
        let is_freed = !constant && it.name.has(FREEING_WORDS);
        (is_many || !it.is_record(to) && !is_its_own_size)
            && !could_be_an_output
            && !could_be_a_block
            && !is_a_count
            && !is_freed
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
}
