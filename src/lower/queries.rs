//! Questions that targets ask of a plan, for signatures and help pages.

use super::plan::{
    Callback, Condition, Elements, Given, Needs, Op, Output, Plan, Reading, Requirement, Size, Slot, SlotId, Storage,
};
use crate::api::{Api, Formula, Meaning, Pointer, Refusal, Term, Typing, Value};
use std::ops::Index;

impl Index<SlotId> for Plan {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0]
    }
}

impl Index<SlotId> for Callback {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0]
    }
}

impl Slot {
    /// What a value or a cell holds, or one element of an array or a span.
    pub fn value(&self) -> Option<&Value> {
        match &self.storage {
            Storage::Value(value) | Storage::Cell(value) => Some(value),
            _ => self.elements().map(|elements| &elements.element),
        }
    }

    /// The array of an array or a span.
    pub fn elements(&self) -> Option<&Elements> {
        match &self.storage {
            Storage::Array(elements) => Some(elements),
            Storage::Span(span) => Some(&span.elements),
            _ => None,
        }
    }

    /// Whether it is a cell that is always there, and holds just an integer.
    pub fn is_integer_cell(&self) -> bool {
        let is_integer = |meaning: &Meaning| matches!(meaning, Meaning::Number(_) | Meaning::Enum(_));
        self.given != Given::Optionally && matches!(&self.storage, Storage::Cell(value) if is_integer(&value.meaning))
    }

    pub fn pointer(&self) -> Option<&Pointer> {
        if let Storage::Value(Value { meaning: Meaning::Pointer(to), .. }) = &self.storage { Some(to) } else { None }
    }

    pub fn callback(&self) -> Option<&Callback> {
        if let Storage::Closure(callback) = &self.storage { Some(callback) } else { None }
    }
}

impl Size {
    /// How the spec worked it out, for messages.
    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula { formula, .. } = self { Some(formula) } else { None }
    }
}

impl Needs {
    pub fn of(term: &Term) -> Self {
        let mut needs = Self::default();
        for part in term.parts() {
            match part {
                Term::Noted { at, name } => needs.notes.push((SlotId(*at), name.clone())),
                Term::Asked(call) => needs.functions.push(call.function),
                _ => {}
            }
        }
        needs.notes.sort();
        needs.notes.dedup();
        needs.functions.sort();
        needs.functions.dedup();
        needs
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && self.functions.is_empty()
    }
}

impl Output {
    /// Whether the user must free it.
    pub fn is_owned(&self) -> bool {
        matches!(self.reading, Reading::Handle { owned: true, .. })
    }
}

impl Op {
    /// The steps inside it.
    pub fn body(&self) -> &[Self] {
        match self {
            Self::Hold { body, .. } | Self::InContextOf { body, .. } | Self::When { body, .. } => body,
            Self::IfKnown { body, .. } | Self::Repeat { body, .. } => body,
            Self::Check { on_failure, .. } => on_failure,
            _ => &[],
        }
    }
}

impl Plan {
    /// The slots of C's parameters.
    pub fn parameters(&self) -> impl Iterator<Item = (SlotId, &Slot)> + Clone {
        self.slots[..self.returned.0].iter().enumerate().map(|(position, slot)| (SlotId(position), slot))
    }

    /// Those that the wrapper takes from the user, in C's order.
    pub fn arguments(&self) -> impl Iterator<Item = (SlotId, &Slot)> + Clone {
        self.parameters().filter(|(_, slot)| slot.given != Given::Never)
    }

    pub fn callbacks(&self) -> impl Iterator<Item = (SlotId, &Callback)> {
        self.parameters().filter_map(|(id, slot)| Some((id, slot.callback()?)))
    }

    /// Every step, each before those inside it.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        let mut waiting: Vec<&Op> = self.body.iter().rev().collect();
        std::iter::from_fn(move || waiting.pop().inspect(|op| waiting.extend(op.body().iter().rev())))
    }

    /// The result that is read from a slot.
    pub fn result_of(&self, slot: SlotId) -> Option<&Output> {
        self.results.iter().find(|output| output.slot == slot)
    }

    /// The length that an output array is allocated with.
    pub fn allocation_of(&self, array: SlotId) -> Option<&Size> {
        self.ops().find_map(|op| match op {
            Op::Allocate { slot, length } if *slot == array => Some(length),
            _ => None,
        })
    }

    /// How many bytes the memory behind a pointer argument must have.
    pub fn room_for(&self, pointer: SlotId) -> Option<&Size> {
        self.ops().find_map(|op| match op {
            Op::Require(Requirement::Room { slot, bytes }) if *slot == pointer => Some(bytes),
            _ => None,
        })
    }

    /// Whether the room behind a pointer argument is checked against a stated extent, and not just for one value.
    pub fn has_extent(&self, pointer: SlotId) -> bool {
        self[pointer].pointer().is_some_and(|it| it.at_least.is_some()) && self.room_for(pointer).is_some()
    }

    /// What says the type behind a `void *` argument.
    pub fn typing_of(&self, pointer: SlotId) -> Option<&Typing> {
        self.ops().find_map(|op| match op {
            Op::GiveType { slot, typing } if *slot == pointer => Some(typing),
            _ => None,
        })
    }

    /// The arguments that must be on one side, and what says whether that is the device.
    pub fn sides(&self) -> impl Iterator<Item = (&[SlotId], &Formula)> {
        self.ops().filter_map(|op| match op {
            Op::Require(Requirement::Side { slots, on_device }) => Some((&slots[..], on_device)),
            _ => None,
        })
    }

    /// The results that the error of a failure carries.
    pub fn carried(&self) -> impl Iterator<Item = (usize, &Output)> {
        self.results.iter().enumerate().filter(|(_, output)| output.is_carried)
    }

    pub fn saves_errno(&self) -> bool {
        self.ops().any(|op| matches!(op, Op::Call { errno: true, .. }))
    }

    /// Whether a step reads this one of the results before the last does.
    pub fn reads_early(&self, result: usize) -> bool {
        self.ops().any(|op| matches!(op, Op::Read(read) if *read == result))
    }

    /// Whether the call frees an argument.
    pub fn frees(&self, argument: SlotId) -> bool {
        self.ops().any(|op| matches!(op, Op::MarkFreed(slots) if slots.contains(&argument)))
    }

    /// The failures after which the call has freed and taken nothing.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.ops().find_map(|op| match op {
            Op::When { condition: Condition::Accepted(refusal), .. } => Some(refusal),
            _ => None,
        })
    }

    /// Whether C frees an argument, now or later. A kind that has no function to free it is never owned.
    pub fn must_be_owned(&self, api: &Api, argument: SlotId) -> bool {
        let meaning = self[argument].value().map(|value| &value.meaning);
        let is_never_owned = matches!(meaning, Some(Meaning::Handle(used)) if api[used.handle].free.is_none());
        (self.takes(argument) || self.frees(argument)) && !is_never_owned
    }

    /// Whether C takes an argument over.
    pub fn takes(&self, argument: SlotId) -> bool {
        self.ops().any(|op| matches!(op, Op::Disown { slot, .. } if *slot == argument))
    }
}
