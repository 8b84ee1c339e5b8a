//! What the headers as a whole say about the pointers of any one function.

use super::clues::{Clues, Phrase};
use crate::c;
use std::collections::HashSet;

pub struct Habits<'a> {
    /// The library also works on memory that the host cannot touch, and C's types do not tell the two apart.
    has_device_memory: bool,
    /// The name and the innermost type of each parameter that is evidently an array.
    arrays: HashSet<(&'a str, &'a c::Type, usize)>,
}

impl<'a> Habits<'a> {
    pub fn new(unit: &c::Unit, functions: &'a [Clues<'a>]) -> Self {
        // One number would be given by value, so a pointer to a constant one, or in a setter, is to several.
        let array = |it: &'a Clues<'a>, at: usize| {
            let (to, constant) = it.pointee(at).filter(|_| !it.is_unnamed(at))?;
            let is_input =
                constant || it.name.has(&["set"]) && !it.name.has(&["get"]) && it.documented_flow(at).is_none();
            let is_one_object = (it.is_record(to) || it.is_object(to)) && !it.declared(at).is_array;
            (is_input && !is_one_object).then(|| key(it, at))
        };
        let arrays = functions.iter().flat_map(|it| it.positions().filter_map(move |at| array(it, at)));
        Self { has_device_memory: has_device_memory(unit, functions), arrays: arrays.collect() }
    }

    /// Whether a parameter of the same name and type is an array in some function.
    pub fn is_an_array_elsewhere(&self, it: &Clues, at: usize) -> bool {
        self.arrays.contains(&key(it, at))
    }

    /// Whether a pointer is to the kind of data that such a library has on a device, with no word against it.
    pub fn may_be_on_a_device(&self, it: &Clues, at: usize) -> bool {
        let Some((to, _)) = it.pointee(at).filter(|_| self.has_device_memory) else { return false };
        let is_number = |ty: &c::Type| matches!(it.unit.resolved(ty), c::Type::Scalar(_) | c::Type::Complex(_));
        let is_bulk = match it.unit.resolved(to) {
            // A complex number, or a short vector.
            c::Type::Record(id) => {
                let fields = &it.unit[*id].fields;
                fields.iter().all(|field| is_number(&field.ty) && field.name.as_ref().is_none_or(|name| name.len() < 3))
            }
            c::Type::Pointer { to, .. } => {
                it.unit.is_void(to) || is_number(to) && it.unit.scalar(to) != Some(c::Scalar::Char)
            }
            _ => it.unit.is_void(to) || is_number(to) && !it.is_text(it.ty(at)),
        };
        is_bulk && !it.parameters[at].has(&["host"])
    }
}

/// A parameter's name, its innermost type and how many pointers lead to that.
fn key<'a>(it: &'a Clues<'a>, at: usize) -> (&'a str, &'a c::Type, usize) {
    let (mut ty, mut depth) = (it.ty(at), 0);
    while let c::Type::Pointer { to, .. } = ty {
        (ty, depth) = (to, depth + 1);
    }
    (it.label(at), ty, depth)
}

fn has_device_memory(unit: &c::Unit, functions: &[Clues]) -> bool {
    let enumerators = unit.enums.iter().flat_map(|it| &it.enumerators).map(|it| Phrase::of(&it.name));
    let enumerators: Vec<Phrase> = enumerators.collect();
    let names = || functions.iter().flat_map(|it| it.parameters.iter().chain([&it.name])).chain(&enumerators);
    let is_said = |it: &Clues| it.comment(None).says(&["device memory", "device pointer"]);
    let is_a_device_pointer = |it: &Clues, at: usize| {
        it.parameters[at].0.len() > 1
            && ["d", "dev", "device"].contains(&it.parameters[at].0[0].as_str())
            && it
                .pointee(at)
                .is_some_and(|(to, _)| it.unit.is_void(to) || it.unit.scalar(to).is_some_and(c::Scalar::is_float))
    };
    names().any(|name| name.has(&["host"])) && names().any(|name| name.has(&["device", "gpu"]))
        || functions.iter().any(|it| is_said(it) || it.positions().any(|at| is_a_device_pointer(it, at)))
}
