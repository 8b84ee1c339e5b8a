//! What R can do with records and variables.

use crate::api::{Api, TypeId, Variable};
use crate::c::{Member, Type};
use crate::emit::r::options::TARGET;

/// What R calls a member. It is only ever a string, so any name will do.
pub fn field_name<'a>(api: &'a Api, member: &Member) -> &'a str {
    api[member.owner].fields[member.index].name.wanted(TARGET)
}

/// Whether `ty` is a record that R can make.
pub fn is_constructible(api: &Api, ty: TypeId) -> bool {
    matches!(api.c.resolved(&ty.ty()), Type::Record(id) if api.c[*id].layout.is_some())
}

pub fn is_settable(api: &Api, variable: &Variable) -> bool {
    !variable.constant && api.c.layout(&variable.value.ty).is_some_and(|layout| layout.size > 0)
}

/// Whether `ty` holds a field with a fixed value.
pub fn has_presets(api: &Api, ty: &Type) -> bool {
    let (mut waiting, mut seen) = (vec![ty], Vec::new());
    while let Some(ty) = waiting.pop() {
        match api.c.resolved(ty) {
            Type::Array { of, .. } => waiting.push(of),
            Type::Record(id) if api[*id].fields.iter().any(|field| field.preset.is_some()) => return true,
            Type::Record(id) if !seen.contains(id) => {
                seen.push(*id);
                waiting.extend(api.c[*id].fields.iter().map(|field| &field.ty));
            }
            _ => {}
        }
    }
    false
}
