//! The call itself, with what surrounds it: asking for a size first, giving up handles, trying again, and checking.

use super::arguments::{allocate, arrays, counts, output_cells, tell_capacity};
use super::plan::{Condition, Detail, Life, Op, Requirement, Size, Slot, SlotId, Storage};
use super::results::{Handed, discards};
use super::slots::Slots;
use crate::api::{
    Api, ArrayLength, Capturing, CodeSource, Direction, Function, Handle, Initial, Meaning, Query, Release,
};

/// The steps from the first call of C to the last check. Any that must come sooner are added to `before`.
pub fn call(api: &Api, function: &Function, slots: &mut Slots, before: &mut Vec<Op>) -> Vec<Op> {
    let closures: Vec<(SlotId, Life)> = slots.closures().map(|(id, callback)| (id, callback.life)).collect();
    let install = closures.iter().map(|(id, _)| Op::Install(*id)).collect();
    let mut ops = match &function.query {
        None => attempt(api, function, slots, install, None, before),
        Some(query) => [install, queried(api, function, query, slots, before)].concat(),
    };
    ops.extend(closures.iter().filter(|(_, life)| *life == Life::Call).map(|(id, _)| Op::Uninstall(*id)));
    let spans =
        slots.iter().filter(|(_, slot)| matches!(slot.storage, Storage::Span(_)) && slot.direction == Direction::Out);
    ops.extend(spans.map(|(id, _)| Op::Require(Requirement::Unmoved(id))));
    ops
}

/// Calls once to ask for the size, and again unless that is zero. The list may have grown meanwhile.
fn queried(api: &Api, function: &Function, query: &Query, slots: &mut Slots, before: &mut Vec<Op>) -> Vec<Op> {
    let answer = slots.at(query.answer);
    let outputs: Vec<_> = arrays(function).filter(|(_, array)| array.length == ArrayLength::Queried).collect();
    let is_a_capacity = |initial: &Initial| outputs.iter().any(|(id, _)| *initial == Initial::CapacityOf(id.0));
    let capacities = counts(function).filter(|(_, count)| is_a_capacity(&count.initial));
    before.extend(capacities.map(|(slot, _)| Op::Store { slot, size: Size::Fixed(0) }));

    let (mut make_room, mut tell, mut rooms) = (Vec::new(), Vec::new(), Vec::new());
    for (id, array) in &outputs {
        let room = allocate(slots, *id, array, Size::Of(answer), &mut make_room);
        tell.extend(tell_capacity(function, *id, room));
        rooms.push((*id, room, array.text));
    }
    let empty = rooms.iter().filter(|_| !query.with_null).flat_map(|(slot, room, _)| {
        [Op::Store { slot: *room, size: Size::Fixed(0) }, Op::Allocate { slot: *slot, length: Size::Of(*room) }]
    });
    before.extend(empty);
    let without = outputs.iter().map(|(id, _)| *id).filter(|_| query.with_null);
    let mut ops = vec![call_c(api, function, without.collect())];
    ops.extend(check(api, function, slots, &query.tolerated, Handed::ByQuery));
    ops.extend(make_room.clone());

    let gives_up = function.parameters.iter().any(|parameter| parameter.release.is_some());
    let repeat = rooms.first().filter(|_| !gives_up).map(|(_, room, is_text)| {
        // A length that is returned leaves the NUL out. One behind a pointer may be the capacity, which C left alone.
        let needed = match Size::OrZero(answer) {
            said if *is_text && answer == slots.returned() => Size::Plus(Box::new(said), 1),
            said => said,
        };
        let undo = handed_out(api, function, query, slots, Handed::ByCall);
        let (undo, clear): (Vec<_>, Vec<_>) = undo.into_iter().partition(|op| !matches!(op, Op::Clear(_)));
        let body = [undo, make_room, clear, tell.clone(), vec![call_c(api, function, Vec::new())]].concat();
        Op::Repeat { needed, room: *room, tolerated: query.tolerated.clone(), body }
    });
    let (undo, mut sooner) = (handed_out(api, function, query, slots, Handed::ByQuery), Vec::new());
    let second = attempt(api, function, slots, Vec::new(), repeat, &mut sooner);
    ops.push(Op::When { condition: Condition::Positive(answer), body: [undo, tell, sooner, second].concat() });
    ops
}

/// Frees what one call of a query handed out, since the next hands it out anew.
fn handed_out(api: &Api, function: &Function, query: &Query, slots: &Slots, handed: Handed) -> Vec<Op> {
    let on_success = discards(api, function, slots, handed, false);
    let mut ops = discards(api, function, slots, handed, true);
    match query.tolerated.is_empty() || on_success.is_empty() || function.check.is_none() {
        true => ops.extend(on_success),
        false => ops.push(Op::When { condition: Condition::Succeeded, body: on_success }),
    }
    if !ops.is_empty() {
        ops.extend(output_cells(function).map(Op::Clear));
    }
    ops
}

/// The real call. Nothing that may raise comes between `install` and C.
fn attempt(
    api: &Api,
    function: &Function,
    slots: &mut Slots,
    install: Vec<Op>,
    repeat: Option<Op>,
    before: &mut Vec<Op>,
) -> Vec<Op> {
    let released = |release: Release| {
        let parameters = function.parameters.iter().enumerate();
        parameters.filter(move |(_, parameter)| parameter.release == Some(release))
    };
    let freed: Vec<SlotId> = released(Release::Frees).map(|(position, _)| SlotId(position)).collect();
    let mut ops = install;
    if let Some(Capturing::Begins { on, into }) = function.capturing {
        // Before the call, so that no other thread frees anything between the two.
        ops.push(Op::BeginCapture { on: SlotId(on), into: into.map(SlotId) });
    }
    ops.push(call_c(api, function, Vec::new()));
    ops.extend(retry(api, function, slots, before).into_iter().chain(repeat));
    let mut given_up = Vec::new();
    if !freed.is_empty() {
        if freed.iter().any(|id| may_have_context(api, &slots[*id])) {
            ops = vec![Op::InContextOf { slots: freed.clone(), body: ops }];
        }
        ops.insert(0, Op::PrepareToFree(freed.clone()));
        given_up.push(Op::MarkFreed(freed));
    }
    given_up.extend(
        released(Release::Takes)
            .map(|(position, parameter)| Op::Disown { slot: SlotId(position), taker: parameter.taker().map(SlotId) }),
    );
    match function.check.as_ref().and_then(|check| check.refusal.clone()).filter(|_| !given_up.is_empty()) {
        Some(refusal) => ops.push(Op::When { condition: Condition::Accepted(refusal), body: given_up }),
        None => ops.extend(given_up),
    }
    ops.extend(check(api, function, slots, &[], Handed::ByCall));
    ops
}

/// A used package's handle may have one there. A pointer may be a block of any kind of memory.
fn may_have_context(api: &Api, freed: &Slot) -> bool {
    let has_one = |handle: &Handle| handle.context.is_some() || handle.imported.is_some();
    match freed.value().map(|value| &value.meaning) {
        Some(Meaning::Handle(used)) => has_one(&api[used.handle]),
        _ => api.handles.iter().any(has_one),
    }
}

fn call_c(api: &Api, function: &Function, without: Vec<SlotId>) -> Op {
    Op::Call {
        without,
        errno: function.check.as_ref().is_some_and(|check| api[check.domain].code == CodeSource::Errno),
    }
}

/// When memory ran out: undo the first try, collect, and try once more.
fn retry(api: &Api, function: &Function, slots: &mut Slots, before: &mut Vec<Op>) -> Option<Op> {
    let check = function.check.as_ref().filter(|check| check.retry)?;
    let mut codes = api[check.domain].out_of_memory.clone();
    codes.retain(|code| !check.answers.contains(code));
    if codes.is_empty() {
        return None;
    }
    let mut body = discards(api, function, slots, Handed::ByCall, true);
    body.extend(output_cells(function).map(Op::Clear));
    for (count, _) in counts(function).filter(|(_, count)| count.by_reference) {
        let first = slots.add_size(format!("{}_at_first", slots[count].name.c));
        before.push(Op::Store { slot: first, size: Size::Of(count) });
        body.push(Op::Store { slot: count, size: Size::Of(first) });
    }
    body.extend([Op::Collect, call_c(api, function, Vec::new())]);
    Some(Op::When { condition: Condition::FailedWith(codes), body })
}

/// After a failure C is taken to hold none of the call's closures.
fn check(api: &Api, function: &Function, slots: &Slots, tolerated: &[i128], handed: Handed) -> Option<Op> {
    let check = function.check.as_ref()?;
    let mut on_failure = discards(api, function, slots, handed, true);
    on_failure.extend(slots.closures().map(|(id, _)| Op::Uninstall(id)));
    if let Some(Capturing::Begins { on, .. } | Capturing::Ends { on, .. }) = function.capturing {
        on_failure.push(Op::EndCapture { on: SlotId(on), work: None });
    }
    Some(Op::Check {
        allowed: [&check.answers, tolerated].concat(),
        detail: check.detail.map(|detail| Detail {
            function: detail.function,
            handle: SlotId(detail.handle),
            through: detail.through,
        }),
        on_failure,
    })
}
