//! Macros and `static const` objects.

use super::super::docs;
use super::super::names::thin;
use super::super::syntax::{Comment, attribute, call, entity, string};
use super::super::types::{Class, Frame, Sources, Ty, Typed, Types};
use crate::api::{Api, Item};
use crate::c::{Literal, Notation, Scalar, Type};
use askama::Template;

/// A constant, or without a type a named number.
#[derive(Template)]
#[template(path = "ada/types.ads.txt", block = "constant")]
pub struct Constant<'a> {
    pub name: &'a str,
    pub ty: Option<&'a Ty>,
    pub value: String,
    pub comment: Comment,
}

/// A preelaborated constant cannot be initialized by a conversion, so it is a function.
#[derive(Template)]
#[template(path = "ada/constant-function.ada.txt", blocks = ["spec", "body"])]
struct Computed<'a> {
    name: &'a str,
    ty: &'a Ty,
    value: String,
    frame: &'a Frame,
    comment: Comment,
}

enum Value {
    Static(String),
    /// The same bits in another type.
    Bits(Typed),
}

/// The units that get a constant of the current header, each with whether it is the documented one.
pub fn units(sources: &Sources) -> Vec<(String, bool)> {
    let thin = (sources.home != sources.package).then(|| (thin(sources.package), false));
    [(sources.package.to_owned(), true)].into_iter().chain(thin).collect()
}

/// Declares each constant in the thick package of its header, and in the thin one.
pub fn constants(types: &mut Types) {
    let catalog = types.catalog;
    for (index, constant) in catalog.api.constants.iter().enumerate() {
        if !catalog.is_bound(Item::Constant(index)) {
            continue;
        }
        types.sources.enter(constant.origin.header);
        let (name, stored) = (catalog.names.of(Item::Constant(index)), typed_value(types, index));
        let literal = as_literal(types, index);
        for (unit, is_documented) in units(&types.sources) {
            let (ty, value) = literal.as_ref().filter(|_| is_documented).unwrap_or(&stored);
            let comment =
                if is_documented { docs::comment(&constant.origin, &constant.notes) } else { Comment::default() };
            match (value, ty) {
                (Value::Bits(bits), Some(ty)) => {
                    let frame = &Frame::default();
                    let view = Computed { name, ty, value: frame.convert(bits, ty), frame, comment };
                    types.sources.define(&unit, &view.as_spec(), &view.as_body(), frame);
                }
                (Value::Static(value) | Value::Bits(Typed { code: value, .. }), ty) => {
                    let view = Constant { name, ty: ty.as_ref(), value: value.clone(), comment };
                    types.sources.declare_for_both(&unit, &view, Vec::new());
                }
            }
        }
    }
}

/// None for a named number.
pub fn constant_type(types: &mut Types, index: usize) -> Option<Ty> {
    as_literal(types, index).unwrap_or_else(|| typed_value(types, index)).0
}

/// A constant that is one of the values of an enumeration type.
fn as_literal(types: &Types, index: usize) -> Option<(Option<Ty>, Value)> {
    let constant = &types.api.constants[index];
    let ((_, true), Literal::Integer(value)) = (types.catalog.enum_of_constant(index)?, &constant.literal) else {
        return None;
    };
    let ty = types.enumeration_of(&constant.value.ty)?;
    let literal = call(&attribute(&ty.text, "Enum_Val"), &[value.to_string()]);
    Some((Some(ty), Value::Static(literal)))
}

fn typed_value(types: &mut Types, index: usize) -> (Option<Ty>, Value) {
    let (api, site) = (types.api, types.catalog.names.of(Item::Constant(index)));
    let (c_type, literal) = (&api.constants[index].value.ty, &api.constants[index].literal);
    let scalar = api.c.scalar(c_type);
    match literal {
        Literal::String(bytes) if api.is_wide(&api.constants[index]) => {
            (Some(Ty::wide(4)), Value::Static(wide_string(&String::from_utf8_lossy(bytes))))
        }
        Literal::String(bytes) => (Some(Ty::string()), Value::Static(string(bytes))),
        Literal::Integer(value) => {
            let ty = if scalar == Some(Scalar::Bool) { Ty::boolean() } else { types.spell(c_type, site) };
            // C lets a plain int stand for any integer, as Ada does a named number.
            let is_typed = *c_type != Type::Scalar(Scalar::Int) && ty.class != Class::Character;
            let name = &api.constants[index].name.c;
            match typed_literal(api, name, *value, &ty).filter(|_| is_typed) {
                Some(literal) => (Some(ty), Value::Static(literal)),
                None => (None, Value::Static(number(api, name, *value))),
            }
        }
        Literal::Float(bits) => {
            let ty = Some(types.spell(c_type, site))
                .map(|ty| if ty.class == Class::Quadruple { Ty::long_double() } else { ty });
            let ty = ty.filter(|ty| ty.class == Class::Float);
            let (ty, scalar) = ty.zip(scalar).unwrap_or((types.scalar(Scalar::Float), Scalar::Float));
            let value = f64::from_bits(*bits);
            let of_bits = |bits: u64, size| Value::Bits(Typed::new(bits.to_string(), &Ty::sized(size, false)));
            match real(value, scalar) {
                Some(text) if value < 0.0 => (Some(ty.clone()), Value::Static(call(&ty.text, &[text]))),
                Some(text) => (Some(ty), Value::Static(text)),
                None if scalar == Scalar::Float => (Some(ty), of_bits((value as f32).to_bits().into(), 4)),
                None => (Some(types.scalar(Scalar::Double)), of_bits(*bits, 8)),
            }
        }
        Literal::Pointer(address) => {
            let (ty, to_address) = (types.spell(c_type, site), attribute(&entity("System", ""), "To_Address"));
            let address = Typed::new(call(&to_address, &[format!("16#{address:X}#")]), &Ty::address());
            let value = if ty.base == address.ty.base { Value::Static(address.code) } else { Value::Bits(address) };
            (Some(ty), value)
        }
    }
}

/// The value of the macro or enumerator `name`, in the base in which the header has it.
pub fn number(api: &Api, name: &str, value: i128) -> String {
    let Some(&Notation { base, digits }) = api.c.notations.get(name).filter(|_| value >= 0) else {
        return value.to_string();
    };
    let digits = digits.min(32);
    let plain = match base {
        2 => format!("{value:0digits$b}"),
        8 => format!("{value:0digits$o}"),
        _ => format!("{value:0digits$X}"),
    };
    let groups = plain.as_bytes().rchunks(if base == 8 { 3 } else { 4 }).rev().map(String::from_utf8_lossy);
    format!("{base}#{}#", Vec::from_iter(groups).join("_"))
}

/// Likewise in a type, if that has literals.
pub fn typed_literal(api: &Api, name: &str, value: i128, ty: &Ty) -> Option<String> {
    match ty.wrapped(value) {
        value @ 0.. if ty.is_integer() => Some(number(api, name, value)),
        _ => ty.literal(value),
    }
}

fn wide_string(text: &str) -> String {
    let (characters, is_plain) = (Vec::from_iter(text.chars()), |character: &char| (' '..='~').contains(character));
    let parts = characters.chunk_by(|left, right| is_plain(left) && is_plain(right)).map(|run| match run {
        [one] if !is_plain(one) => format!("Standard.Wide_Wide_Character'Val ({})", u32::from(*one)),
        _ => string(String::from_iter(run)),
    });
    let start = characters.first().is_none_or(|first| !is_plain(first)).then(|| string(""));
    start.into_iter().chain(parts).collect::<Vec<_>>().join(" & ")
}

/// An exact real literal. Ada has none for infinities, NaNs and negative zero.
pub fn real(value: f64, scalar: Scalar) -> Option<String> {
    if !value.is_finite() || (value == 0.0 && value.is_sign_negative()) {
        return None;
    }
    let (smallest, largest) = match scalar {
        Scalar::Float => (f64::from(f32::MIN_POSITIVE), f64::from(f32::MAX)),
        _ => (f64::MIN_POSITIVE, f64::MAX),
    };
    let is_ordinary = value.abs() > smallest && value.abs() < largest && scalar != Scalar::LongDouble;
    if is_ordinary || value == 0.0 {
        let shortest = if scalar == Scalar::Float { format!("{:?}", value as f32) } else { format!("{value:?}") };
        return Some(match shortest.split_once('e') {
            Some((digits, exponent)) if digits.contains('.') => format!("{digits}E{exponent}"),
            Some((digits, exponent)) => format!("{digits}.0E{exponent}"),
            None => shortest,
        });
    }
    // A decimal literal would be rounded into a wider type, or out of the range of this one.
    let (exponent, fraction) = ((value.to_bits() >> 52 & 0x7ff).cast_signed(), value.to_bits() & ((1 << 52) - 1));
    let (mantissa, exponent) = if exponent == 0 { (fraction, -1074) } else { (fraction | 1 << 52, exponent - 1075) };
    let sign = if value < 0.0 { "-" } else { "" };
    Some(format!("{sign}16#{:X}.0#E{}", mantissa << exponent.rem_euclid(4), exponent.div_euclid(4)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_literals_are_exact() {
        assert_eq!(real(f64::from(0.1_f32), Scalar::Float).unwrap(), "0.1");
        assert_eq!(real(1e100, Scalar::Double).unwrap(), "1.0E100");
        assert_eq!(real(5e-324, Scalar::Double).unwrap(), "16#4.0#E-269");
        assert_eq!(real(-1.5, Scalar::LongDouble).unwrap(), "-16#18000000000000.0#E-13");
        assert_eq!(real(f64::INFINITY, Scalar::Double), None);
    }
}
