//! The steps after a call that did not fail: read the results, and note what C now holds and no longer holds.

use super::plan::{Condition, Ending, Given, Kept, Lasts, Op, Output, Reading, SlotId, Storage};
use super::results::discard_hidden;
use super::slots::Slots;
use super::{formulas, keeping};
use crate::api::{Api, ContextId, Effect, Ended, Function, Meaning, Place};

/// Adds the steps that ask for each context that the call is about to end, and gives their slots.
pub fn note_contexts(api: &Api, function: &Function, slots: &mut Slots, ops: &mut Vec<Op>) -> Vec<(ContextId, SlotId)> {
    let mut notes = Vec::new();
    for effect in &function.effects {
        let Effect::Ends { context, which: which @ (Ended::Current | Ended::Found(..)) } = *effect else { continue };
        let into = slots.add(api[context].name.c.clone(), api[context].ty.clone(), Storage::Context(context));
        ops.push(match which {
            Ended::Found(function, from) => Op::FindContext { context, function, from: SlotId(from), into },
            _ => Op::NoteContext { context, into },
        });
        notes.push((context, into));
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
    let mut bookkeeping = bookkeeping(api, function, slots, notes);
    bookkeeping.extend(keeping::after_the_call(api, function, slots));
    let must_be_read = |output: &Output| match output.reading {
        Reading::Plain | Reading::Consumed(_) => false,
        Reading::View(_) => !bookkeeping.is_empty(),
        Reading::Handle { owned, .. } => owned || !bookkeeping.is_empty(),
        Reading::Text { free } | Reading::Slice { free, .. } => free.is_some() || !bookkeeping.is_empty(),
    };
    let mut ops = discard_hidden(api, function, slots);
    let positions = |is_wanted: &dyn Fn(&Output) -> bool| -> Vec<usize> {
        results.iter().enumerate().filter(|(_, output)| is_wanted(output)).map(|(position, _)| position).collect()
    };
    let heeded = api.handler.filter(|_| function.heeds);
    let indexes = results.iter().map(|output| output.slot).filter(|slot| slots[*slot].counts_from > 0);
    let indexes: Vec<Op> =
        indexes.map(|slot| Op::IndexFromC { slot, abandoned: positions(&Output::is_owned) }).collect();
    if may_call_back || heeded.is_some() || !bookkeeping.is_empty() || !indexes.is_empty() {
        ops.extend(positions(&must_be_read).into_iter().map(Op::Read));
    }
    let rethrow = may_call_back.then(|| Op::Rethrow { abandoned: positions(&Output::is_owned) });
    let heed = heeded.map(|domain| Op::Heed { domain, abandoned: positions(&Output::is_owned) });
    ops.into_iter().chain(bookkeeping).chain(rethrow).chain(heed).chain(indexes).chain([Op::Return]).collect()
}

/// A call that only answers has let go of nothing and ended nothing, but may hold its arguments.
fn bookkeeping(api: &Api, function: &Function, slots: &Slots, notes: &[(ContextId, SlotId)]) -> Vec<Op> {
    let mut keeps = keeping::by_rule(api, function, slots);
    let mut effects = Vec::from_iter(function.effects.iter().filter_map(|it| effect(*it, slots, notes, &mut keeps)));
    effects.extend(formulas::remember(function));
    let when = |condition, body: Vec<Op>| (!body.is_empty()).then_some(Op::When { condition, body });
    if let Some(value) = function.done_when {
        effects = Vec::from_iter(when(Condition::Equals(slots.returned(), value), effects));
    }
    let keep = |may_replace: bool| {
        keeps.iter().map(move |(place, kept)| Op::Keep {
            kept: kept.clone(),
            pool: place.pool,
            holder: place.holder.map(|holder| slots.at(holder)),
            key: place.key.map(SlotId),
            replaces: place.replaces && may_replace,
        })
    };
    match function.check.as_ref().is_some_and(|check| !check.answers.is_empty()) {
        false => effects.into_iter().chain(keep(true)).collect(),
        true if keeps.iter().any(|(place, _)| place.replaces) => {
            let succeeded = when(Condition::Succeeded, effects.into_iter().chain(keep(true)).collect());
            succeeded.into_iter().chain(when(Condition::Answered, keep(false).collect())).collect()
        }
        true => when(Condition::Succeeded, effects).into_iter().chain(keep(false)).collect(),
    }
}

/// The step for an effect, unless one of `keeps` can take it on.
fn effect(effect: Effect, slots: &Slots, notes: &[(ContextId, SlotId)], keeps: &mut [(Place, Kept)]) -> Option<Op> {
    Some(match effect {
        Effect::LetsGo { pool, holder, key } => {
            let holder = holder.map(SlotId);
            // To let go first might free an argument that is kept again; to let go last would forget the new one.
            let is_replaced = |place: &Place| {
                (place.pool, place.holder.map(|source| slots.at(source)), place.key) == (pool, holder, key)
            };
            if let Some((place, _)) = keeps.iter_mut().find(|(place, _)| is_replaced(place)) {
                place.replaces = true;
                return None;
            }
            Op::LetGo { pool, holder, key: key.map(SlotId) }
        }
        Effect::Marks { marker, holder } => Op::Mark { marker: SlotId(marker), holder: SlotId(holder) },
        Effect::Reaches { pool, marker } => Op::LetGoMarked { pool, marker: SlotId(marker) },
        Effect::Retains { context, number } => Op::RetainContext { context, number: number.map(SlotId) },
        Effect::Ends { context, which } => {
            let noted = notes.iter().find(|(noted, _)| *noted == context);
            let which = match which {
                Ended::Argument(position) => Ending::This(SlotId(position)),
                Ended::Current | Ended::Found(..) => noted.map_or(Ending::Unknown, |(_, slot)| Ending::This(*slot)),
                Ended::Numbered(number) => Ending::Numbered(number.map(SlotId)),
                Ended::Released(number) => Ending::Released(number.map(SlotId)),
                Ended::Unknown => Ending::Unknown,
            };
            Op::EndContext { context, which }
        }
    })
}

/// `ops`, inside a step that holds the arguments if anything after the call may depend on them: a result that points
/// into one, the text of a failure, or the bookkeeping.
pub fn hold(function: &Function, slots: &mut Slots, results: &[Output], ops: Vec<Op>) -> Vec<Op> {
    let reads_memory = results.iter().any(|output| !matches!(output.reading, Reading::Plain))
        || function.check.as_ref().is_some_and(|check| check.detail.is_some())
        || slots.iter().any(|(_, slot)| matches!(slot.storage, Storage::Span(_)));
    let keeps_books = !function.effects.is_empty()
        || !function.remembering.is_empty()
        || results.iter().any(|output| output.used.as_ref().is_some_and(|used| used.formula().is_some()))
        || ops.iter().any(|op| matches!(op, Op::Record(_) | Op::BeginCapture { .. } | Op::EndCapture { .. }))
        || function.parameters.iter().any(|parameter| parameter.keep.is_some() || parameter.release.is_some());
    for output in results {
        if let Reading::View(base) = output.reading {
            slots.make_last(base, Lasts::Kept);
        }
    }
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
