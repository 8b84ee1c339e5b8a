//! Evidence of whether one function's plain integer is a status. A count that is taken for one is hidden, or raises.

use super::super::clues::Clues;
use super::super::outputs::Outputs;
use super::super::verbs::creates;

#[rustfmt::skip]
const ANSWERING_WORDS: &[&str] = &[
    "is", "has", "can", "equal", "equals", "contains", "exists", "count", "num", "size", "length", "len", "index", "rank",
    "version", "test", "cmp", "compare", "sign", "sgn", "min", "max", "isnull", "isempty",
];
/// Verbs whose functions tend to return how much they did, or whether they did it.
const COUNTING_WORDS: &[&str] = &[
    "read", "write", "recv", "send", "find", "search", "lookup", "match", "next", "poll", "try", "roots", "scan",
    "parse",
];
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "open", "close", "create", "destroy", "init", "set", "put", "del", "delete", "remove", "commit", "bind", "exec", "flush",
    "read", "write", "start", "stop", "connect", "send", "load", "save",
];

/// Whether a function's job is to tell a status, as that of `lib_get_last_error` is.
pub fn reports_a_status(it: &Clues) -> bool {
    let has_no_output =
        it.positions().all(|at| it.writable(at).is_none_or(|to| it.unit.layout(to).is_none() || at == 0));
    it.name.has(&["errcode", "errno"])
        || it.name.has(&["error", "err"]) && it.name.has(&["last", "code"])
        || it.name.ends_with(&["geterror"])
        || (it.name.has(&["get"]) && it.name.ends_with(&["error"])
            || it.name.ends_with(&["status"]) && !it.name.has(&["set", "clear", "reset"]))
            && has_no_output
}

/// Whether a function's result is negative when its first argument is the lesser.
pub fn compares(it: &Clues) -> bool {
    (it.name.ends_with(&["cmp"]) || it.name.has(&["cmp", "compare"])) && !it.name.has(&["set"])
}

/// Whether a function's name says that its return value is what it is called for.
pub fn gives_an_answer(it: &Clues) -> bool {
    it.name.has(ANSWERING_WORDS) && !it.name.has(&["set"]) || compares(it) || reports_a_status(it)
}

/// Whether its comment says that it fails with a negative number. `has_codes` is whether error codes are negative.
pub fn is_said_to_be_negative(it: &Clues, has_codes: bool) -> bool {
    let comment = it.comment_on_return();
    let failing =
        comment.about(&["error", "errors", "failure", "fails", "failed", "unsuccessful", "success", "successful"]);
    let is_said = failing.says(&["negative", "-1", "< 0", "<0", "less than zero", "less than 0"])
        || has_codes && failing.says(&["error code", "error value", "an error"]);
    is_said
        && !comment.says(&[
            "0 on error",
            "0 on failure",
            "zero on error",
            "zero on failure",
            "-1 if not",
            "-1 if no",
            "-1 if it's not",
        ])
        && !compares(it)
}

/// Whether it gives its result in another way, or is named for an action, so that no negative number is a result.
pub fn acts(it: &Clues, outputs: &Outputs) -> bool {
    let may_give_the_old_value = it.name.has(&["set"]) && it.comment_on_return().says(&["previous", "old"]);
    (it.name.has(ACTIONS) || !outputs.of(it).is_empty()) && !gives_an_answer(it) && !may_give_the_old_value
}

/// Whether there is evidence that it returns `success` or a failure, and nothing else.
pub fn only_succeeds_or_fails(it: &Clues, success: &str, outputs: &Outputs) -> bool {
    let comment = it.comment_on_return();
    if gives_an_answer(it) || comment.says(&["number of", "count", "true", "false", "length", "index", "1 if", "1 on"])
    {
        return false;
    }
    // A comment that is shared by several functions may be about any of them, so only its `returns` counts.
    let is_said = !it.function.origin.doc.returns.is_empty() || it.function.origin.doc.details.is_empty();
    let is_said =
        is_said && comment.says(&[success, "0 on success", "zero on success", "0 if successful", "0 for success"]);
    let is_the_result = |at: usize| {
        let makes_it = it.writable(at).is_some_and(|to| it.is_object(to)) && creates(&it.name);
        makes_it || it.parameters[at].0.first().is_some_and(|word| word == "result") && !it.name.has(COUNTING_WORDS)
    };
    is_said || outputs.of(it).into_iter().any(is_the_result)
}
