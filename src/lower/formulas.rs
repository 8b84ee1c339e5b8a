//! The steps that come of the spec's expressions: sizes, types and sides to check, and what handles remember.

use super::plan::{Needs, Op, Requirement, Size, SlotId};
use super::slots::Slots;
use crate::api::{Api, Formula, Function, Operator, Pointer, Term, Unit};

fn if_known(term: &Term, op: Op) -> Op {
    let needs = Needs::of(term);
    if needs.is_empty() { op } else { Op::IfKnown { needs, body: vec![op] } }
}

/// Within the range of a size, whatever its value.
pub fn clamped(formula: Formula) -> Size {
    match formula.term {
        Term::Number(number) => Size::Fixed(number.clamp(0, i64::MAX.into()).unsigned_abs() as u64),
        _ => Size::Formula { formula, of: None },
    }
}

/// How many bytes C touches behind a pointer, if the spec says.
pub fn room(api: &Api, pointer: &Pointer) -> Option<Size> {
    let (count, unit) = match &pointer.at_least {
        Some(extent) => (extent.formula.clone(), extent.unit),
        None if pointer.single => (Formula { text: "1".to_owned(), term: Term::Number(1) }, Unit::Elements),
        None => return None,
    };
    let (each, which) = match (&pointer.typing, api.c.layout(&pointer.to)) {
        _ if unit == Unit::Bytes => return Some(clamped(count)),
        (Some(typing), _) => {
            (Term::SizeOf(typing.codes, typing.code.term.clone().into()), format!("the type of {}", typing.code.text))
        }
        (None, Some(layout)) if layout.size > 1 => (Term::Number(layout.size.into()), format!("{} bytes", layout.size)),
        (None, layout) => return (layout.is_some() || pointer.at_least.is_some()).then(|| clamped(count)),
    };
    let text = format!("{} element{} of {which}", count.text, if count.term == Term::Number(1) { "" } else { "s" });
    let term = match (count.term, each) {
        (Term::Number(count), Term::Number(each)) => Term::Number(count.saturating_mul(each)),
        (Term::Number(1), each) => each,
        (count, each) => Term::binary(Operator::Multiply, count, each),
    };
    Some(clamped(Formula { text, term }))
}

pub fn require_room(api: &Api, slot: SlotId, pointer: &Pointer) -> Option<Op> {
    let bytes = room(api, pointer).filter(|bytes| pointer.at_least.is_none() || *bytes != Size::Fixed(0))?;
    let term = bytes.formula().map_or(Term::Number(0), |formula| formula.term.clone());
    Some(if_known(&term, Op::Require(Requirement::Room { slot, bytes })))
}

pub fn give_type(slot: SlotId, pointer: &Pointer) -> Option<Op> {
    let typing = pointer.typing.as_deref()?;
    Some(if_known(&typing.code.term, Op::GiveType { slot, typing: typing.clone() }))
}

/// Pointers that follow one mode share a step, since asking for it is a call.
pub fn require_sides(slots: &Slots) -> impl Iterator<Item = Op> {
    let mut sides: Vec<(&Formula, Vec<SlotId>)> = Vec::new();
    for (id, on_device) in slots.iter().filter_map(|(id, slot)| Some((id, slot.pointer()?.on_device.as_deref()?))) {
        match sides.iter_mut().find(|(known, _)| known.term == on_device.term) {
            Some((_, together)) => together.push(id),
            None => sides.push((on_device, vec![id])),
        }
    }
    sides.into_iter().map(|(on_device, slots)| {
        if_known(&on_device.term, Op::Require(Requirement::Side { slots, on_device: on_device.clone() }))
    })
}

pub fn remember(function: &Function) -> Vec<Op> {
    let mut ops = Vec::new();
    for remembering in &function.remembering {
        let handle = SlotId(remembering.handle);
        ops.extend(remembering.is_new.then_some(Op::Forget(handle)));
        for (name, value) in &remembering.notes {
            let note = |value: Option<&Term>| Op::Remember { handle, name: name.clone(), value: value.cloned() };
            let needs = value.as_ref().map(Needs::of).unwrap_or_default();
            // An old value must not stand in for one that cannot be worked out.
            if !(needs.is_empty() || remembering.is_new || needs.notes.contains(&(handle, name.clone()))) {
                ops.push(note(None));
            }
            ops.push(value.as_ref().map_or_else(|| note(None), |term| if_known(term, note(Some(term)))));
        }
    }
    ops
}
