//! Macros and `static const` objects.

use super::code::{Local, Profile, Step, attribute, call, entity, string};
use super::docs;
use super::frame::Frame;
use super::generator::Generator;
use super::ty::Typed;
use super::types::{Class, Ty};
use crate::api::Item;
use crate::c::{Literal, Scalar, Type};
use askama::Template;

/// A constant, or without a type a named number.
#[derive(Template)]
#[template(path = "ada/types.ads.txt", block = "constant")]
pub struct Constant {
    pub name: String,
    pub ty: Option<String>,
    pub value: String,
    pub comment: Vec<String>,
}

impl Generator<'_> {
    /// Declares each constant in the thick package of its header, and in the thin one.
    pub fn constants(&mut self) {
        let api = self.api;
        for (index, constant) in api.constants.iter().enumerate() {
            let item = Item::Constant(index);
            if !self.bind(item) {
                continue;
            }
            self.enter(constant.origin.header);
            let name = self.catalog.names.of(item);
            let (ty, value) = self.constant_value(&constant.value.ty, &constant.literal, name);
            for (unit, is_documented) in self.constant_units() {
                let comment = if is_documented { docs::comment(&constant.origin, &constant.notes) } else { Vec::new() };
                match (&value, &ty) {
                    (Value::Bits(bits), Some(ty)) => {
                        // A preelaborated constant cannot be initialized by a conversion.
                        let mut frame = Frame::new(&[]);
                        frame.locals.extend((ty.class == Class::Float).then_some(Local::NoValidityChecks));
                        let result = frame.convert(bits, ty);
                        frame.steps.push(Step::Return(result));
                        let profile = Profile { formals: Vec::new(), returns: Some(ty.text.clone()) };
                        self.define_inline(&unit, name, profile, comment, frame);
                    }
                    (Value::Static(value) | Value::Bits(Typed { code: value, .. }), _) => {
                        let ty = ty.as_ref().map(|ty| ty.text.clone());
                        self.declare(
                            &unit,
                            &Constant { name: name.to_owned(), ty, value: value.clone(), comment },
                            Vec::new(),
                        );
                    }
                }
            }
            self.constant_types.insert(index, ty);
        }
    }

    fn constant_value(&mut self, c_type: &Type, literal: &Literal, site: &str) -> (Option<Ty>, Value) {
        let scalar = self.api.c.scalar(c_type);
        match literal {
            Literal::String(bytes) => (Some(Ty::string()), Value::Static(string(bytes))),
            Literal::Integer(value) => {
                let ty = if scalar == Some(Scalar::Bool) { Ty::boolean() } else { self.spell(c_type, site) };
                // C lets a plain int stand for any integer, as Ada does a named number.
                match ty
                    .literal(*value)
                    .filter(|_| *c_type != Type::Scalar(Scalar::Int) && ty.class != Class::Character)
                {
                    Some(literal) => (Some(ty), Value::Static(literal)),
                    None => (None, Value::Static(value.to_string())),
                }
            }
            Literal::Float(bits) => {
                let ty = Some(self.spell(c_type, site)).filter(|ty| ty.class == Class::Float);
                let (ty, scalar) = ty.zip(scalar).unwrap_or((self.scalar(Scalar::Float), Scalar::Float));
                let value = f64::from_bits(*bits);
                match real(value, scalar) {
                    Some(text) if value < 0.0 => (Some(ty.clone()), Value::Static(call(&ty.text, &[text]))),
                    Some(text) => (Some(ty), Value::Static(text)),
                    None if scalar == Scalar::Float => {
                        (Some(ty), Value::Bits(Typed::new((value as f32).to_bits().to_string(), &Ty::sized(4, false))))
                    }
                    None => (
                        Some(self.scalar(Scalar::Double)),
                        Value::Bits(Typed::new(bits.to_string(), &Ty::sized(8, false))),
                    ),
                }
            }
            Literal::Pointer(address) => {
                let ty = self.spell(c_type, site);
                let to_address = attribute(&entity("System", ""), "To_Address");
                let address = Typed::new(call(&to_address, &[format!("16#{address:X}#")]), &Ty::address());
                let value = if ty.base == address.ty.base { Value::Static(address.code) } else { Value::Bits(address) };
                (Some(ty), value)
            }
        }
    }
}

enum Value {
    Static(String),
    /// The same bits in another type.
    Bits(Typed),
}

/// An exact real literal. Ada has none for infinities, NaNs and negative zero.
fn real(value: f64, scalar: Scalar) -> Option<String> {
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
