//! Which results may point into the copy that a wrapper made of an argument.

use crate::api::{Direction, Meaning};
use crate::c::{Type, Unit};
use crate::emit::julia::options::TARGET;
use crate::emit::julia::types::{Model, is_on_host};
use crate::lower::{Lasts, Plan, Reading, SlotId, Storage};

/// The slots of the results that the user gets as bare addresses, or as records with addresses in them.
pub fn addresses<'a>(model: &'a Model, plan: &'a Plan) -> impl Iterator<Item = SlotId> {
    let holds_one = |slot: &SlotId| match (&plan[*slot].storage, plan[*slot].value()) {
        (Storage::Span(_), _) | (_, None) => false,
        (Storage::Array(_), _) if plan[*slot].direction != Direction::Out => false,
        (_, Some(value)) => match &value.meaning {
            Meaning::Pointer(pointer) => is_on_host(&pointer.spaces),
            Meaning::Record(_) => has_pointer(&model.api.c, &value.ty),
            _ => false,
        },
    };
    let plain = plan.results.iter().filter(|output| matches!(output.reading, Reading::Plain));
    plain.map(|output| output.slot).filter(holds_one)
}

/// The arguments of which C may see a copy that nothing keeps, if any result could point into it.
pub fn copied(model: &Model, plan: &Plan) -> Vec<SlotId> {
    if addresses(model, plan).next().is_none() {
        return Vec::new();
    }
    let copies = plan.arguments().filter(|(_, slot)| match &slot.storage {
        _ if slot.lasts == Lasts::Kept || slot.replacement.get(TARGET).is_some() => false,
        Storage::Value(value) => match &value.meaning {
            Meaning::Pointer(pointer) => is_on_host(&pointer.spaces),
            Meaning::Wide { .. } => true,
            _ => model.api.is_string(value),
        },
        Storage::Cell(_) | Storage::Array(_) | Storage::Span(_) => slot.direction != Direction::Out,
        _ => false,
    });
    copies.map(|(id, _)| id).collect()
}

fn has_pointer(unit: &Unit, ty: &Type) -> bool {
    match unit.resolved(ty) {
        Type::Pointer { .. } => true,
        Type::Array { of, .. } => has_pointer(unit, of),
        Type::Record(id) => unit[*id].fields.iter().any(|field| has_pointer(unit, &field.ty)),
        _ => false,
    }
}
