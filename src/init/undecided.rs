//! What a starter spec leaves for its user to decide.

use super::clues::Clues;
use super::handles::Handle;
use super::integers::Kind;
use super::rules::{Reason, Rules};
use super::status::Status;
use crate::c;
use askama::Template;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashSet;

/// How many headers are named for a type that goes unchecked.
const HEADERS_NAMED: usize = 5;
/// A header with fewer such functions is not named.
const WORTH_NAMING: usize = 10;

/// Of the functions that return some type, or of those among them in one header.
struct Unchecked {
    name: String,
    unchecked: usize,
    all: usize,
}

/// It is rendered as a line for each matter, and is empty if there is none.
#[derive(Template)]
#[template(path = "init-undecided.txt")]
pub struct Undecided {
    /// For each type that may be a status, with the headers that have the most of it.
    statuses: Vec<(Unchecked, Vec<Unchecked>)>,
    /// Each integer type that stands for objects, with the number of their kinds.
    integers: IndexMap<String, usize>,
    outputs: usize,
    arrays: usize,
    buffers: usize,
    owners: usize,
    manual: usize,
}

impl Undecided {
    /// `buffers` is the number of writable pointers with no guess at all.
    pub fn new(
        functions: &[Clues],
        statuses: &[Status],
        handles: &[Handle],
        kinds: &[Kind],
        rules: &Rules,
        buffers: usize,
    ) -> Self {
        let mut integers: IndexMap<String, usize> = IndexMap::new();
        for kind in kinds {
            *integers.entry(kind.ty.clone()).or_default() += 1;
        }
        Self {
            statuses: unchecked(functions, statuses),
            integers,
            outputs: rules.count(&[Reason::PerhapsRead, Reason::PerhapsArray, Reason::PerhapsLater]),
            arrays: rules.count(&[
                Reason::PerhapsFilled,
                Reason::PerhapsLonger,
                Reason::PerhapsOnDevice,
                Reason::PerhapsKept,
            ]),
            buffers,
            owners: rules.count(&[Reason::PerhapsOwned, Reason::PerhapsFreed]),
            manual: handles.iter().filter(|handle| !handle.doubts.is_empty()).count(),
        }
    }
}

/// For each type that an entry is suggested for: how many of its functions no active entry checks.
fn unchecked(functions: &[Clues], statuses: &[Status]) -> Vec<(Unchecked, Vec<Unchecked>)> {
    let named = |wanted: fn(&&Status) -> bool| -> HashSet<&String> {
        statuses.iter().filter(wanted).flat_map(|it| &it.functions).collect()
    };
    let (checked, suggested) = (named(|it| !it.is_commented_out()), named(|it| it.is_commented_out()));
    let types: IndexSet<&c::Type> =
        functions.iter().filter(|it| suggested.contains(&it.function.name)).map(Clues::returns).collect();
    let tally = |name: String, among: &[&Clues]| {
        let unchecked = among.iter().filter(|it| !checked.contains(&it.function.name)).count();
        Unchecked { name, unchecked, all: among.len() }
    };
    let of_type = |ty: &c::Type| {
        let returning: Vec<&Clues> = functions.iter().filter(|it| it.returns() == ty).collect();
        let mut by_header: IndexMap<&str, Vec<&Clues>> = IndexMap::new();
        for it in &returning {
            by_header.entry(&it.unit[it.function.origin.header].name).or_default().push(it);
        }
        let mut headers: Vec<Unchecked> =
            by_header.iter().map(|(name, among)| tally(name.escape_debug().to_string(), among)).collect();
        headers.retain(|header| header.unchecked >= WORTH_NAMING && by_header.len() > 1);
        headers.sort_by_key(|header| std::cmp::Reverse(header.unchecked));
        headers.truncate(HEADERS_NAMED);
        let all = tally(returning.first()?.unit.spell(ty), &returning);
        (all.unchecked > 0).then_some((all, headers))
    };
    types.into_iter().filter_map(of_type).collect()
}
