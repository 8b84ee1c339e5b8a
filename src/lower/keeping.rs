//! What C goes on using after a call, because a rule says so or because a capture has recorded the call.

use super::arguments::in_bytes;
use super::formulas::room;
use super::plan::{Contents, Given, Kept, Lasts, Needs, Op, Size, SlotId, Storage};
use super::slots::Slots;
use crate::api::{Api, Capturing, Function, Meaning, Place, Space, Value};
use crate::c;

/// The arguments that rules say C keeps, those that go to one place together.
pub fn by_rule(api: &Api, function: &Function, slots: &Slots) -> Vec<(Place, Kept)> {
    let mut places: Vec<(Place, Kept)> = Vec::new();
    for (position, parameter) in function.parameters.iter().enumerate() {
        let Some(keep) = parameter.keep else { continue };
        let index = places.iter().position(|(place, _)| *place == keep.place).unwrap_or_else(|| {
            places.push((keep.place, Kept::default()));
            places.len() - 1
        });
        let (kept, id) = (&mut places[index].1, SlotId(position));
        kept.slots.extend(keep.itself.then_some(id));
        kept.contents.extend(contents(api, slots, id).filter(|_| keep.contents));
    }
    places
}

fn contents(api: &Api, slots: &Slots, id: SlotId) -> Option<Contents> {
    let whole = |ty| api.c.layout(ty).map(|layout| Size::Fixed(layout.size));
    let bytes = match &slots[id].storage {
        Storage::Value(value) => match &value.meaning {
            Meaning::Handle(_) => return Some(Contents::KeptBy(id)),
            Meaning::Record(_) => whole(&value.ty)?,
            Meaning::Pointer(pointer) if is_on_host(pointer.space()) => {
                let has_one = pointer.single || matches!(api.c.resolved(&pointer.to), c::Type::Record(_));
                let is_sure = |size: &Size| size.formula().is_none_or(|formula| Needs::of(&formula.term).is_empty());
                room(api, pointer)
                    .filter(is_sure)
                    .or_else(|| whole(&pointer.to).filter(|_| has_one))
                    .unwrap_or(Size::Fixed(0))
            }
            _ => return None,
        },
        Storage::Cell(value) if may_hold_an_address(value) => whole(&value.ty)?,
        Storage::Array(array) if may_hold_an_address(&array.element) => {
            in_bytes(api, Size::LengthOf(vec![id]), array.unit, &array.element.ty)
        }
        _ => return None,
    };
    Some(Contents::Bytes(id, bytes))
}

fn is_on_host(space: Space) -> bool {
    matches!(space, Space::Host | Space::Unknown)
}

fn may_hold_an_address(value: &Value) -> bool {
    matches!(value.meaning, Meaning::Handle(_) | Meaning::Pointer(_) | Meaning::Record(_))
}

/// What recorded work may need: its handles and closures, memory that is not only the host's, and whatever its arguments
/// lead to. Other host memory is read during the call, unless a rule keeps it.
fn recorded(api: &Api, function: &Function, slots: &Slots) -> Option<Op> {
    let frees = |position: usize| function.parameters[position].release.is_some();
    let arguments = slots.iter().filter(|(id, slot)| slot.given != Given::Never && !frees(id.0));
    let mut kept = Kept::default();
    for (id, slot) in arguments.filter(|_| function.capturing == Some(Capturing::IsRecorded)) {
        let (is_needed, leads_on) = match &slot.storage {
            Storage::Value(Value { meaning: Meaning::Handle(_), .. }) => (true, true),
            Storage::Value(Value { meaning: Meaning::Pointer(pointer), .. }) => (
                !is_on_host(pointer.space()),
                pointer.spaces.len() > 1 || pointer.single && api.c.scalar(&pointer.to).is_none(),
            ),
            _ => (slot.callback().is_some(), true),
        };
        kept.slots.extend((is_needed || slot.lasts == Lasts::Kept).then_some(id));
        kept.contents.extend(contents(api, slots, id).filter(|_| leads_on));
    }
    (!kept.slots.is_empty() || !kept.contents.is_empty()).then_some(Op::Record(kept))
}

/// Recording comes before the call, which spares holding the arguments. A closure must have been installed first.
pub fn before_the_call(api: &Api, function: &Function, slots: &Slots) -> Option<Op> {
    recorded(api, function, slots).filter(|_| slots.closures().next().is_none())
}

pub fn after_the_call(api: &Api, function: &Function, slots: &Slots) -> Option<Op> {
    match function.capturing? {
        Capturing::Ends { on, work } => Some(Op::EndCapture { on: SlotId(on), work: Some(slots.at(work)) }),
        _ => slots.closures().next().and_then(|_| recorded(api, function, slots)),
    }
}
