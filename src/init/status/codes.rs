//! The constants that name a library's statuses.

use super::super::clues::{Clues, Phrase};
use crate::c;
use crate::names::Words;

const SUCCESS_ENDINGS: &[&[&str]] =
    &[&["ok"], &["success"], &["no", "error"], &["error", "none"], &["noerror"], &["okay"]];
const PROGRESS: &[&str] = &["done", "row", "continue", "break", "stop", "end", "eof", "more", "finished", "suspended"];
const FAULTS: &[&str] = &["error", "err", "failed", "invalid", "unexpected", "premature", "bad"];

/// Whether an enum is of one success and its failures, rather than of states of which some are good.
pub fn are_outcomes(enumerators: &[c::Enumerator]) -> bool {
    let (good, others): (Vec<_>, Vec<_>) = enumerators.iter().partition(|it| means_success(&it.name));
    let is_accounted_for = |it: &&c::Enumerator| Phrase::of(&it.name).has(FAULTS) || Phrase::of(&it.name).has(PROGRESS);
    good.iter().all(|it| it.value == 0) || good.len() == 1 && others.iter().all(is_accounted_for)
}

pub fn means_success(name: &str) -> bool {
    let words: Vec<String> = Words::default().split(name).iter().map(|word| word.to_lowercase()).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    SUCCESS_ENDINGS.iter().any(|ending| words.ends_with(ending))
}

/// The name for success, and the other codes: the rest of its enum, or the macros on the lines that follow it.
pub fn listed(unit: &c::Unit) -> Option<(&str, Vec<(&str, i128)>)> {
    const WIDEST_GAP: u32 = 8;
    // An enum that functions return is a status of its own.
    let is_returned = |at: usize| {
        unit.functions.iter().any(|it| matches!(unit.resolved(&it.signature.returns), c::Type::Enum(id) if id.0 == at))
    };
    let enums = unit.enums.iter().enumerate().filter(|(at, _)| !is_returned(*at));
    let mut runs: Vec<Vec<(&str, i128)>> =
        enums.map(|(_, it)| it.enumerators.iter().map(|it| (it.name.as_str(), it.value)).collect()).collect();
    let adjacent = |one: &c::Constant, next: &c::Constant| {
        one.origin.header == next.origin.header && one.origin.line.abs_diff(next.origin.line) <= WIDEST_GAP
    };
    for macros in unit.constants.chunk_by(adjacent) {
        let integers = macros.iter().filter_map(|it| {
            if let c::Literal::Integer(value) = it.value { Some((it.name.as_str(), value)) } else { None }
        });
        let mut seen = std::collections::HashSet::new();
        let from_success = integers.skip_while(|(name, value)| *value != 0 || !means_success(name));
        // A value that comes again starts some other list.
        runs.push(from_success.take_while(|(_, value)| seen.insert(*value)).collect());
    }
    let with_success = runs.into_iter().filter_map(|mut run| {
        let at = run.iter().position(|(name, value)| *value == 0 && means_success(name))?;
        Some((run.remove(at).0, run))
    });
    with_success.min_by_key(|(success, _)| success.len())
}

/// The codes that are no failure when this function gives them, such as "not ready" from one that polls.
pub fn answers<'a>(it: &Clues, codes: &[(&'a str, Phrase)]) -> Vec<&'a str> {
    const STEPPING: &[&str] = &["iterate", "foreach", "step", "next", "parse", "process", "resume"];
    let polls = it.name.ends_with(&["query", "poll", "test"]);
    let waits =
        codes.iter().filter(|(_, code)| polls && code.ends_with(&["notready", "pending", "inprogress", "again"]));
    let waiting = waits.map(|(name, _)| *name).min_by_key(|name| name.len());
    let is_answer = |(name, code): &&(&str, Phrase)| {
        let is_progress = (code.has(&["more"]) || code.0.last().is_some_and(|word| PROGRESS.contains(&word.as_str())))
            && !code.has(FAULTS);
        // `find_zero_pivot` is asked whether there is a ZERO_PIVOT.
        let is_the_question =
            !code.has(FAULTS) && code.0.last_chunk::<2>().is_some_and(|words| it.name.0.ends_with(words));
        Some(*name) == waiting
            || is_progress
                && (it.name.has(STEPPING)
                    || it.name.0.last().is_some_and(|verb| verb == "code")
                    || it.comment(None).says(&[name]))
            || is_the_question
    };
    codes.iter().filter(is_answer).map(|(name, _)| *name).collect()
}
