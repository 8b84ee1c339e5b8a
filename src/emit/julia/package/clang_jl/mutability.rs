//! Which structs are mutable.

use super::order::{Graph, Subject, held_record};
use crate::api::TypeId;
use crate::c::{self, RecordId, Scalar, Type};
use crate::emit::julia::options::ClangJl;
use crate::emit::julia::types::{Model, Shape, innermost};
use rustc_hash::FxHashSet;

/// A mutable struct is not stored in line, so none that another holds can be one, and nor can the elements of an array.
pub fn mutable_structs(model: &Model, style: &ClangJl, graph: &Graph) -> FxHashSet<RecordId> {
    let (api, unit) = (model.api, &model.api.c);
    let mut referred = FxHashSet::default();
    for node in &graph.nodes {
        let Subject::Type(TypeId::Record(id)) = node.subject else { continue };
        if model.shapes[id] == Shape::Plain {
            referred.extend(node.needs.iter().filter_map(|need| match graph.nodes[*need].subject {
                Subject::Type(ty) => innermost(&unit.canonical(&ty.ty())),
                _ => None,
            }));
        }
        let arrays = unit[id].fields.iter().filter(|field| matches!(unit.resolved(&field.ty), Type::Array { .. }));
        referred.extend(arrays.filter_map(|field| held_record(unit, &field.ty)).map(TypeId::Record));
    }
    let unbound = api.skipped.iter().filter_map(|skipped| Some(&skipped.declaration.as_ref()?.signature));
    let signatures = api.functions.iter().map(|function| &function.signature).chain(unbound);
    let counted = signatures.filter(|it| !it.variadic && it.parameters.iter().any(|parameter| is_count(&parameter.ty)));
    let pointers = counted.flat_map(|it| &it.parameters).filter(|it| matches!(it.ty, Type::Pointer { .. }));
    let in_arrays: FxHashSet<&str> = pointers.filter_map(|it| Some(name(unit, innermost(&it.ty)?))).collect();

    let is_wanted = |name: &str| {
        style.mutable.matches(name) || style.auto_mutable && !style.immutable.matches(name) && !in_arrays.contains(name)
    };
    let is_free = |id: RecordId| model.shapes[id] == Shape::Plain && !referred.contains(&TypeId::Record(id));
    api.each_record().filter(|id| is_free(*id) && is_wanted(&unit[*id].name)).collect()
}

fn name(unit: &c::Unit, ty: TypeId) -> &str {
    match ty {
        TypeId::Record(id) => &unit[id].name,
        TypeId::Enum(id) => &unit[id].name,
        TypeId::Typedef(id) => &unit[id].name,
    }
}

/// Whether Clang.jl takes a parameter for the length of an array. It looks through pointers only at `size_t` and its kin.
fn is_count(ty: &Type) -> bool {
    let is_standard = |scalar: Scalar| {
        scalar.spelling().ends_with("_t")
            && !matches!(scalar, Scalar::PtrDiff | Scalar::IntPtr | Scalar::UIntPtr | Scalar::WChar)
    };
    match ty {
        Type::Scalar(scalar) if scalar.spelling().ends_with("_t") => is_standard(*scalar),
        Type::Scalar(scalar) => !scalar.is_float() && !scalar.is_byte() && *scalar != Scalar::Bool,
        Type::Pointer { to, .. } => !matches!(**to, Type::Scalar(scalar) if !is_standard(scalar)) && is_count(to),
        _ => false,
    }
}
