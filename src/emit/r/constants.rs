//! The R objects that stand for constants and for types.

use super::literals::{r_double, r_string, r_strings};
use super::names::{Names, symbol};
use super::types::{Types, fits_r_integer};
use crate::api::{Api, Constant, Item, Meaning, TypeId};
use crate::c::{Literal, Type};

/// `name <- value`.
pub struct Definition {
    pub name: String,
    pub value: String,
}

impl Definition {
    pub fn new(name: &str, value: String) -> Self {
        Self { name: symbol(name), value }
    }
}

/// Each number as R writes it, and if any is beyond what a double holds, the vector of what they leave out.
pub fn whole_numbers(values: &[i128], as_integer: bool) -> (Vec<String>, Option<String>) {
    if as_integer && values.iter().all(|value| value.unsigned_abs() <= i32::MAX as u128) {
        return (values.iter().map(|value| format!("{value}L")).collect(), None);
    }
    let rests: Vec<String> = values.iter().map(|value| (value - (*value as f64) as i128).to_string()).collect();
    let rest = if let [one] = rests.as_slice() { one.clone() } else { format!("c({})", rests.join(", ")) };
    let is_wide = values.iter().any(|value| value.unsigned_abs() >= 1 << 53);
    (values.iter().map(|value| r_double(*value as f64)).collect(), is_wide.then_some(rest))
}

/// An integer, as the runtime would give it from a C type of `size` bytes.
pub fn whole_number(names: &Names, value: i128, as_integer: bool, size: Option<u64>) -> String {
    const PRINTS_ROUNDED: u128 = 100_000;
    let (numbers, rest) = whole_numbers(&[value], as_integer);
    let is_64_bit = size.map_or(value.unsigned_abs() > u128::from(u32::MAX), |size| size >= 8);
    match rest {
        Some(rest) => format!(".{}_wide({}, {rest})", names.package, numbers[0]),
        None if is_64_bit && value.unsigned_abs() >= PRINTS_ROUNDED => {
            format!(".{}_wide({})", names.package, numbers[0])
        }
        None => numbers.concat(),
    }
}

/// What a constant that is an address points at, by the name that the runtime compares.
fn pointee_name(types: &Types, constant: &Constant) -> String {
    let ty = &constant.value.ty;
    match &constant.value.meaning {
        Meaning::Handle(used) => types.handle_identity(used.handle, ty),
        _ => types.canonical_name(types.api.c.pointee(ty).map_or(&Type::Void, |it| it.0)),
    }
}

pub fn constant(types: &Types, index: usize) -> Definition {
    let (api, names) = (types.api, types.names);
    let (constant, package) = (&api.constants[index], &names.package);
    let ty = &constant.value.ty;
    let number = |value: i128| {
        let as_integer = api.c.scalar(ty).is_some_and(|scalar| fits_r_integer(&api.c, scalar));
        whole_number(names, value, as_integer, api.c.layout(ty).map(|it| it.size))
    };
    let sentinel = |address: i128| {
        let address = whole_number(names, address, false, Some(0));
        format!(".{package}_sentinel({address}, {})", r_string(&pointee_name(types, constant)))
    };
    let value = match (&constant.literal, &constant.value.meaning) {
        (Literal::Pointer(address), _) => sentinel(i128::from(*address)),
        (Literal::Integer(value), Meaning::Handle(_) | Meaning::Pointer(_)) => sentinel(*value),
        (Literal::Integer(value @ (0 | 1)), Meaning::Boolean) => if *value == 0 { "FALSE" } else { "TRUE" }.to_owned(),
        (Literal::Integer(value), Meaning::Enum(id)) if !names.enum_classes(api, *id).is_empty() => {
            let classes: Vec<String> = names.enum_classes(api, *id).into_iter().map(str::to_owned).collect();
            let known = api.c[*id].enumerators.iter().find(|it| it.value == *value);
            let name = r_string(known.map_or(names.of(Item::Constant(index)), |it| &it.name));
            let number = whole_number(names, *value, true, None);
            format!(".{package}_enum({}, NULL, structure({number}, names = {name}))", r_strings(&classes))
        }
        (Literal::Integer(value), Meaning::Distinct(id)) => {
            format!(".{package}_labelled({}, {})", r_string(names.distinct(*id)), number(*value))
        }
        (Literal::Integer(value), _) => number(*value),
        (Literal::Float(bits), _) => match (r_double(f64::from_bits(*bits)), f64::from_bits(*bits)) {
            (exact, value) if exact.contains('x') => format!("{exact} # {value:?}"),
            (plain, _) => plain,
        },
        (Literal::String(bytes), _) => match std::str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => r_string(text),
            _ => format!("as.raw(c({}))", bytes.iter().map(|it| format!("{it:#04x}")).collect::<Vec<_>>().join(", ")),
        },
    };
    Definition::new(names.of(Item::Constant(index)), value)
}

/// Whether `ty` is a record that R can make.
pub fn is_constructible(api: &Api, ty: TypeId) -> bool {
    matches!(api.c.resolved(&ty.ty()), Type::Record(id) if api.c[*id].layout.is_some())
}

/// A constructor for a record or a typedef of one; for another type, an object that names it.
pub fn type_object(api: &Api, names: &Names, ty: TypeId) -> Definition {
    let (package, c_type) = (&names.package, r_string(&api.c.spell(&ty.ty())));
    let maker = if is_constructible(api, ty) { "constructor" } else { "type" };
    // A typedef that is a handle still constructs the record.
    let c_type = if is_constructible(api, ty) { r_string(&api.c.spell(api.c.resolved(&ty.ty()))) } else { c_type };
    Definition::new(names.of(Item::Type(ty)), format!(".{package}_{maker}({c_type})"))
}
