//! The steps that keep the user from freeing what C still uses.

use super::plan::{Given, Op, Output, SlotId, Storage};
use super::slots::Slots;
use crate::api::{Api, Function, Meaning, Release, Value};

/// How many handles of one call the runtimes have room for.
const MOST_USES: usize = 7;

/// Only a function that does no more than an automatic free can be left for later.
pub fn put_off_free(api: &Api, function: &Function, results: &[Output]) -> Option<Op> {
    let [only] = function.parameters.as_slice() else { return None };
    let is_a_free = only.release == Some(Release::Frees) && results.is_empty() && function.effects.is_empty();
    let is_automatic =
        || api.handles.iter().filter_map(|handle| handle.free).any(|id| std::ptr::eq(&api[id], function));
    (is_a_free && is_automatic()).then_some(Op::PutOffFree(SlotId(0)))
}

/// Puts an [`Op::Use`] before each call of C.
pub fn announce(api: &Api, slots: &Slots, ops: &mut Vec<Op>) {
    if api.handles.is_empty() {
        return;
    }
    let is_handle = |value: &Value| matches!(value.meaning, Meaning::Handle(_));
    let may_be_block = |value: &Value| {
        matches!(value.meaning, Meaning::Pointer(_)) && api.handles.iter().any(|handle| handle.memory.is_some())
    };
    let (mut used, mut has_more) = (Vec::new(), false);
    for (id, slot) in slots.iter().filter(|(_, slot)| slot.given != Given::Never) {
        match &slot.storage {
            Storage::Value(value) if is_handle(value) || may_be_block(value) => used.push(id),
            _ => has_more |= slot.value().is_some_and(is_handle),
        }
    }
    insert(&Op::Use((!has_more && used.len() <= MOST_USES).then_some(used)), ops);
}

fn insert(using: &Op, ops: &mut Vec<Op>) {
    for mut op in std::mem::take(ops) {
        match &mut op {
            Op::Call { .. } => ops.push(using.clone()),
            Op::InContextOf { body, .. } | Op::When { body, .. } => insert(using, body),
            _ => {}
        }
        ops.push(op);
    }
}
