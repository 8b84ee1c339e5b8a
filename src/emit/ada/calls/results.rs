//! The results of a wrapper: the value of each, and the statements that end the body.

use super::super::syntax::{Mode, attribute, call, support};
use super::super::types::{Content, Ty};
use super::places::Array;
use super::reading::{Hold, Read, Returned, Returning, elements};
use super::sizes::Sizes;
use crate::api::Meaning;
use crate::lower::{Discard, Disposal, Op, Output, Plan, Reading, Size};

/// The step that frees C's own form of a result: one of which the user gets a copy, or one that `is_abandoned`.
pub fn freeing(plan: &Plan, position: usize, is_abandoned: bool) -> Option<Op> {
    let output = &plan.results[position];
    let by = match (&output.reading, &plan[output.slot].value()?.meaning) {
        (Reading::Text { free } | Reading::Slice { free, .. }, _) => Disposal::Function((*free)?),
        (_, Meaning::Handle(handle)) if is_abandoned => Disposal::Handle(handle.handle),
        _ => return None,
    };
    Some(Op::Discard(Discard { slot: output.slot, used: output.used.clone(), by }))
}

/// How many elements of an array C filled.
pub fn filled(sizes: &Sizes, array: &Array, used: Option<&Size>) -> String {
    used.map_or_else(
        || array.count.clone(),
        |used| support("Filled", &[&elements(&array.sequence, sizes.of(used)), &array.count]),
    )
}

/// How many of them the user gets. A text ends at its first NUL.
fn seen(sizes: &Sizes, array: &Array, output: &Output) -> String {
    let filled = filled(sizes, array, output.used.as_ref());
    if sizes.subject.plan[output.slot].elements().is_some_and(|elements| elements.counted) {
        support("Length_Before_Padding", &[&array.start, &filled])
    } else if matches!(array.sequence.content, Content::Text) {
        support("Length_Before_Nul", &[&array.start, &filled])
    } else {
        filled
    }
}

/// The user's value for a result. None for an array that C changed in place.
pub fn read(sizes: &Sizes, position: usize, output: &Output) -> Option<Read> {
    let (Sizes { signature, frame, subject, .. }, place) = (*sizes, &sizes.places[output.slot.0]);
    let component = signature.components.iter().find(|component| component.output == position);
    let hold = match output.reading {
        Reading::Text { free } | Reading::Slice { free, .. }
            if free.is_some() || subject.plan.reads_early(position) =>
        {
            Hold::Copied
        }
        _ if component.is_some_and(|component| component.length.is_some()) => Hold::Named,
        _ => Hold::No,
    };
    Some(match (&output.reading, &place.array, &place.slice) {
        (Reading::Consumed(_), ..) => Read::plain(sizes.used(output.slot)?.code.clone()),
        (_, Some(array), _) => {
            component.map(|_| Read::array(frame, &array.sequence, &array.start, seen(sizes, array, output), hold))?
        }
        (Reading::Slice { length, absent, .. }, _, Some(sequence)) => {
            let nullable =
                (subject.plan[output.slot].value()?.nullable, absent.as_ref().map(|absent| sizes.of(absent)));
            Read::slice(frame, sequence, &place.object, length.as_ref().map(|length| sizes.of(length)), nullable, hold)
        }
        _ => {
            let ty = component
                .map(|component| &component.ty)
                .or_else(|| Some(&signature.argument(output.slot)?.object.ty))?;
            Read::value(frame, &place.object, ty, hold)
        }
    })
}

/// `reads` has one for each result, and `frees` frees those that only now are copied.
pub fn returning(sizes: &Sizes, reads: &[Option<Read>], frees: String) -> Returning {
    let (Sizes { subject, signature, frame, places, .. }, mut assignments) = (*sizes, Vec::new());
    for (output, read) in subject.plan.results.iter().zip(reads) {
        let Some(argument) = signature.argument(output.slot) else { continue };
        let assigned = read.iter().filter(|_| argument.mode != Mode::In);
        assignments.extend(assigned.map(|read| (argument.object.code.clone(), read.value.clone())));
        if let Some((last, array)) = argument.last.as_ref().zip(places[output.slot.0].array.as_ref()) {
            let first = call(&Ty::word().text, &[attribute(&argument.object.code, "First")]);
            let index = format!("{first} + {} - 1", seen(sizes, array, output));
            assignments.push((last.code.clone(), call(&last.ty.text, &[index])));
        }
    }
    let parts = signature.components.iter().filter_map(|part| Some((part, reads[part.output].as_ref()?)));
    let result = signature.returns.as_ref().map(|ty| Returned::new(frame, ty, &parts.collect::<Vec<_>>()));
    let late = reads.iter().enumerate().filter(|(position, _)| !subject.plan.reads_early(*position));
    Returning { reads: late.filter_map(|(_, read)| read.clone()).collect(), frees, assignments, result }
}
