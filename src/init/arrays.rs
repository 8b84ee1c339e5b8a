//! Deciding whether a pointer and its likely length can be taken for an array, which a wrapper holds on the host,
//! and only for the call.

use super::habits::Habits;
use super::handles;
use super::lengths::{BUFFERS, DESTINATIONS, Lengths};
use super::rules::{Reason, Rules};
use super::single::is_inferred;
use crate::c;

impl Lengths<'_> {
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
            && self.is_data(length + 1)
            && self.of[length + 1].is_none()
            && it.pointee(length + 1).is_some_and(|(next, _)| {
                it.unit.is_void(next) && !it.is_bytes(to)
                    || it.parameters[length + 1].has(BUFFERS) && it.is_text(it.ty(at))
            });
        // In `(to, from, n)` it is also the length of the first, or only that.
        let is_shared =
            at.checked_sub(1).filter(|other| self.is_data(*other) && self.of[*other].is_none()).is_some_and(|other| {
                let is_a_name = it.is_text(it.ty(other)) && it.writable(other).is_none() && it.ty(other) != it.ty(at);
                it.is_bytes(to)
                    && it.pointee(other).is_some_and(|(to, _)| it.is_bytes(to))
                    && !is_a_name
                    && !self.names(length, at)
            });
        let is_of_bytes = |other: usize| {
            self.is_data(other)
                && self.of[other].is_none()
                && it.pointee(other).is_some_and(|(to, _)| it.is_bytes(to))
                && !it.is_text(it.ty(other))
        };
        let is_shared = is_shared || !constant && !it.is_bytes(to) && self.is_bare(length) && (0..at).any(is_of_bytes);
        let may_be_bytes =
            name.has(&["size", "sz"]) && !it.is_bytes(to) && !matches!(it.unit.resolved(to), c::Type::Scalar(_));
        // Bytes may be packed into larger things, which is what a count is then of.
        let is_raw = it.unit.is_void(to) || it.is_bytes(to) && !self.is_bare(length);
        let counts_elements =
            is_raw && (name.has(&["count", "num", "nelem", "nmemb"]) || name.is_plural()) && !self.is_in_bytes(length);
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
            if is_inferred(it, count) && it.documented_flow(count) == Some(c::Flow::Out) {
                rules.add(Reason::Buffer, it, Some(count), "direction: inout");
            }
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
