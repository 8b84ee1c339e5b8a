//! The steps after a call that did not fail: read the results, and note what C now holds and no longer holds.

use super::plan::{Condition, Given, Lasts, Op, Output, Reading, SlotId, Storage};
use super::results::discard_hidden;
use super::slots::Slots;
use crate::api::{Api, ContextId, Effect, Ended, Function, Keep, Meaning};

/// Adds the steps that ask for each context that the call is about to end, and gives their slots.
pub fn note_contexts(api: &Api, function: &Function, slots: &mut Slots, ops: &mut Vec<Op>) -> Vec<(ContextId, SlotId)> {
    let mut notes = Vec::new();
    for effect in &function.effects {
        if let Effect::Ends { context, which: Ended::Current } = *effect {
            let into = slots.add(api[context].name.c.clone(), api[context].ty.clone(), Storage::Context(context));
            ops.push(Op::NoteContext { context, into });
            notes.push((context, into));
        }
    }
    notes
}

/// Results are read first, since they may point into what is let go. A callback's error comes last, since C has
/// what it was given all the same.
pub fn settle(
    api: &Api,
    function: &Function,
    slots: &Slots,
    results: &[Output],
    notes: &[(ContextId, SlotId)],
    may_call_back: bool,
) -> Vec<Op> {
    let bookkeeping = bookkeeping(function, slots, notes);
    let must_be_read = |output: &Output| match output.reading {
        Reading::Plain | Reading::Consumed(_) => false,
        Reading::Handle { owned, .. } => owned || !bookkeeping.is_empty(),
        Reading::Text { free } | Reading::Slice { free, .. } => free.is_some() || !bookkeeping.is_empty(),
    };
    let mut ops = discard_hidden(api, function, slots);
    let positions = |is_wanted: &dyn Fn(&Output) -> bool| -> Vec<usize> {
        results.iter().enumerate().filter(|(_, output)| is_wanted(output)).map(|(position, _)| position).collect()
    };
    if may_call_back || !bookkeeping.is_empty() {
        ops.extend(positions(&must_be_read).into_iter().map(Op::Read));
    }
    let rethrow = may_call_back.then(|| Op::Rethrow { abandoned: positions(&Output::is_owned) });
    ops.into_iter().chain(bookkeeping).chain(rethrow).chain([Op::Return]).collect()
}

/// A call that only answers has let go of nothing and ended nothing, but may hold its arguments.
fn bookkeeping(function: &Function, slots: &Slots, notes: &[(ContextId, SlotId)]) -> Vec<Op> {
    let mut keeps = kept(function);
    let mut effects = Vec::new();
    for effect in &function.effects {
        match *effect {
            Effect::LetsGo { pool, holder } => {
                let holder = holder.map(SlotId);
                // To let go first might free an argument that is kept again; to let go last would forget the new one.
                let is_replaced = |keep: &Keep| keep.pool == pool && keep.holder.map(|it| slots.at(it)) == holder;
                match keeps.iter_mut().find(|(keep, _)| is_replaced(keep)) {
                    Some((keep, _)) => keep.replaces = true,
                    None => effects.push(Op::LetGo { pool, holder }),
                }
            }
            Effect::Ends { context, which } => {
                let which = match which {
                    Ended::Argument(position) => Some(SlotId(position)),
                    Ended::Current => notes.iter().find(|(noted, _)| *noted == context).map(|(_, slot)| *slot),
                    Ended::Unknown => None,
                };
                effects.push(Op::EndContext { context, which });
            }
        }
    }
    let keep = |may_replace: bool| {
        keeps.iter().map(move |(keep, kept)| Op::Keep {
            slots: kept.clone(),
            pool: keep.pool,
            holder: keep.holder.map(|holder| slots.at(holder)),
            replaces: keep.replaces && may_replace,
        })
    };
    let when = |condition, body: Vec<Op>| (!body.is_empty()).then_some(Op::When { condition, body });
    match function.check.as_ref().is_some_and(|check| !check.answers.is_empty()) {
        false => effects.into_iter().chain(keep(true)).collect(),
        true if keeps.iter().any(|(keep, _)| keep.replaces) => {
            let succeeded = when(Condition::Succeeded, effects.into_iter().chain(keep(true)).collect());
            succeeded.into_iter().chain(when(Condition::Answered, keep(false).collect())).collect()
        }
        true => when(Condition::Succeeded, effects).into_iter().chain(keep(false)).collect(),
    }
}

/// The arguments that C keeps, those that go to one place together.
fn kept(function: &Function) -> Vec<(Keep, Vec<SlotId>)> {
    let mut keeps: Vec<(Keep, Vec<SlotId>)> = Vec::new();
    for (position, parameter) in function.parameters.iter().enumerate() {
        let Some(keep) = parameter.keep else { continue };
        match keeps.iter_mut().find(|(other, _)| *other == keep) {
            Some((_, kept)) => kept.push(SlotId(position)),
            None => keeps.push((keep, vec![SlotId(position)])),
        }
    }
    keeps
}

/// `ops`, inside a step that holds the arguments if anything after the call may depend on them: a result that points
/// into one, the text of a failure, or the bookkeeping.
pub fn hold(function: &Function, slots: &mut Slots, results: &[Output], ops: Vec<Op>) -> Vec<Op> {
    let reads_memory = results.iter().any(|output| !matches!(output.reading, Reading::Plain))
        || function.check.as_ref().is_some_and(|check| check.detail.is_some())
        || slots.iter().any(|(_, slot)| matches!(slot.storage, Storage::Span(_)));
    let keeps_books = !function.effects.is_empty()
        || function.parameters.iter().any(|parameter| parameter.keep.is_some() || parameter.release.is_some());
    let arguments = slots.iter().filter(|(_, slot)| slot.given != Given::Never);
    let held: Vec<SlotId> = arguments.filter(|(_, slot)| leads_to_memory(&slot.storage)).map(|(id, _)| id).collect();
    if held.is_empty() || !(reads_memory || keeps_books) {
        return ops;
    }
    held.iter().for_each(|id| slots.make_last(*id, Lasts::Wrapper));
    vec![Op::Hold { slots: held, body: ops }]
}

fn leads_to_memory(storage: &Storage) -> bool {
    let Storage::Value(value) = storage else { return true };
    !matches!(
        value.meaning,
        Meaning::Number(_) | Meaning::Boolean | Meaning::Enum(_) | Meaning::Record(_) | Meaning::Other
    )
}
