//! Which signatures GNAT passes exactly as C does.

use crate::api::Api;
use crate::c::{self, Scalar, Signature, System, Type};

/// Whether Ada can call a function of this type, and be called as one.
pub fn is_callable(api: &Api, signature: &Signature) -> bool {
    !signature.variadic && obstacle(api, signature).is_none()
}

/// The first type of `signature` that Ada would pass in other registers than C.
pub fn obstacle<'s>(api: &Api, signature: &'s Signature) -> Option<&'s Type> {
    signature.types().find(|ty| !api.c.is_void(ty) && !passes_by_value(&api.c, ty))
}

/// Whether Ada's own type for a value would not travel as C's does. It passes a record with a volatile part by reference.
pub fn needs_words(unit: &c::Unit, ty: &Type) -> bool {
    unit.is_peculiar(ty) || unit.holds_volatile(ty)
}

/// The class and the layout of a record of plain words that can stand in for such a value.
pub fn words(unit: &c::Unit, ty: &Type) -> Option<(c::Class, c::Layout)> {
    unit.stand_in(ty).filter(|(class, _)| *class != c::Class::Vector)
}

fn passes_by_value(unit: &c::Unit, ty: &Type) -> bool {
    let is_x86_64 = unit.platform.architecture == "x86_64";
    match unit.resolved(ty) {
        _ if needs_words(unit, ty) => words(unit, ty).is_some(),
        // Only on Arm does the record that stands for it travel as it does.
        Type::Scalar(Scalar::LongDouble) if unit.platform.has_quadruple() => unit.platform.architecture == "aarch64",
        Type::Scalar(scalar) => *scalar != Scalar::Half,
        Type::Pointer { .. } | Type::Enum(_) => true,
        // Elsewhere a complex number does not always travel as a record of two does.
        Type::Complex(Scalar::Float | Scalar::Double) => is_x86_64 || unit.platform.architecture == "aarch64",
        Type::Record(id) => unit[*id].layout.is_some_and(|layout| {
            let in_registers = match unit.platform.system {
                System::Windows if is_x86_64 => 0,
                _ if is_x86_64 => 16,
                _ => 64,
            };
            layout.size > 0 && (layout.size > in_registers || has_exact_parts(unit, ty))
        }),
        _ => false,
    }
}

/// Whether each part of a record has an Ada type that is classified like C's.
fn has_exact_parts(unit: &c::Unit, ty: &Type) -> bool {
    match unit.resolved(ty) {
        Type::Record(id) => unit[*id].fields.iter().all(|field| has_exact_parts(unit, &field.ty)),
        Type::Array { of, .. } => has_exact_parts(unit, of),
        Type::Scalar(Scalar::Half) | Type::Vector { .. } | Type::Unsupported { .. } => false,
        Type::Complex(Scalar::LongDouble) => !unit.platform.has_quadruple(),
        Type::Complex(part) => part.is_float() && *part != Scalar::Half,
        _ => true,
    }
}
