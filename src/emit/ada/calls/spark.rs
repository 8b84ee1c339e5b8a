//! Which wrappers a SPARK program may call: those whose declarations tell all that they do to Ada's own objects.

use super::super::syntax::Mode;
use super::super::types::{Class, Content};
use super::signature::{Shape, Signature};
use super::subject::Subject;
use crate::api::{Direction, Meaning, Value};
use crate::c::{self, RecordKind, Type};
use crate::lower::{SlotId, Storage};

pub fn is_spark(subject: &Subject, signature: &Signature) -> bool {
    let is_function = signature.returns.is_some();
    let takes = signature.arguments.iter().all(|argument| {
        let is_plain = match &argument.shape {
            Shape::Array(sequence) | Shape::Measured(sequence, _) => !matches!(sequence.content, Content::Strings),
            Shape::Plain | Shape::Single | Shape::Number | Shape::Access => true,
            Shape::Lent(..) | Shape::Closure(_) | Shape::Owner(..) => false,
        };
        // What is kept is a copy, unless C may write to it.
        let is_lent = subject.is_kept(argument.slot) && argument.mode != Mode::In;
        let is_by_value = !matches!(argument.shape, Shape::Plain);
        is_plain
            && !is_lent
            && (argument.mode == Mode::In || !is_function)
            && is_modelled(subject, argument.slot, argument.object.ty.class, is_by_value)
    });
    let gives = signature.components.iter().all(|component| {
        let slot = subject.plan.results[component.output].slot;
        component.keeper.is_none() && is_modelled(subject, slot, component.ty.class, false)
    });
    takes && gives
}

/// Whether SPARK has the type in which a slot is passed. `is_by_value` if the parameter is what a pointer would point at.
fn is_modelled(subject: &Subject, slot: SlotId, class: Class, is_by_value: bool) -> bool {
    let (unit, found) = (&subject.catalog.api.c, &subject.plan[slot]);
    let is_data = |value: &Value| match &value.meaning {
        Meaning::String { .. } | Meaning::Wide { .. } => class != Class::Array,
        Meaning::Slice(slice) => is_plain_data(unit, &slice.element.ty),
        Meaning::Pointer(pointer) if is_by_value => unit.is_void(&pointer.to) || is_plain_data(unit, &pointer.to),
        _ if matches!(class, Class::Address | Class::Text) => true,
        // Nothing can be read or written through a pointer to an opaque record.
        _ if let Some((to, _)) = unit.pointee(&value.ty) => {
            let is_opaque = matches!(unit.resolved(to), Type::Record(_)) && unit.layout(to).is_none();
            class == Class::Access && is_opaque && found.direction != Direction::InOut
        }
        _ => is_plain_data(unit, &value.ty),
    };
    !subject.is_replaced(slot)
        && match &found.storage {
            Storage::Value(value) | Storage::Cell(value) => is_data(value),
            _ => found.elements().is_some_and(|elements| is_plain_data(unit, &elements.element.ty)),
        }
}

/// Numbers, and arrays and structs of them, with nothing volatile.
fn is_plain_data(unit: &c::Unit, ty: &Type) -> bool {
    !unit.is_volatile(ty)
        && match unit.resolved(ty) {
            Type::Scalar(_) | Type::Enum(_) | Type::Complex(_) => true,
            Type::Pointer { to, .. } => unit.is_void(to),
            Type::Array { of, .. } => is_plain_data(unit, of),
            Type::Record(id) => {
                let is_struct = unit[*id].kind != RecordKind::Union && unit[*id].layout.is_some();
                is_struct && unit[*id].fields.iter().all(|field| is_plain_data(unit, &field.ty))
            }
            _ => false,
        }
}
