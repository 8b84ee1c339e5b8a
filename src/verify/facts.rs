//! What libclang said about each fact, and how to word a fact and its value.

use super::questions::hexadecimal;
use crate::api::Api;
use crate::c::Literal;
use crate::emit::probe::Fact;

/// The value in the IR, written as a probe writes it.
pub(super) fn parsed_value(api: &Api, fact: Fact) -> String {
    let unit = &api.c;
    match fact {
        Fact::Size(ty) => unit.layout(&ty.ty()).map_or(0, |it| it.size).to_string(),
        Fact::Alignment(id) => unit[id].layout.map_or(0, |it| it.align).to_string(),
        Fact::Offset(id, at) => (unit.members(id)[at].bit_offset / 8).to_string(),
        Fact::Bits(id, at) => {
            let member = unit.members(id)[at];
            format!("{} {}", member.bit_offset, member.field.bit_width.unwrap_or(0))
        }
        Fact::Enumerator(id, at) => unit[id].enumerators[at].value.to_string(),
        Fact::Constant(at) => match &api.constants[at].literal {
            Literal::Integer(value) => value.to_string(),
            Literal::Float(bits) | Literal::Pointer(bits) => bits.to_string(),
            Literal::String(bytes) => hexadecimal(bytes),
        },
    }
}

/// Such as `offset of struct point.y`.
pub(super) fn describe(api: &Api, fact: Fact) -> String {
    let subject = api.spelling_of(fact.item());
    match fact {
        Fact::Size(_) => format!("size of {subject}"),
        Fact::Alignment(_) => format!("alignment of {subject}"),
        Fact::Offset(id, at) => format!("offset of {subject}.{}", api.c.members(id)[at].name),
        Fact::Bits(id, at) => format!("bits of {subject}.{}", api.c.members(id)[at].name),
        Fact::Enumerator(..) | Fact::Constant(_) => format!("value of {subject}"),
    }
}

/// A probe's value as a person would write it. Every NaN reads the same, since C does not fix its bits.
pub(super) fn readable(api: &Api, fact: Fact, value: &str) -> String {
    let literal = if let Fact::Constant(at) = fact { Some(&api.constants[at].literal) } else { None };
    let readable = match (fact, literal) {
        (Fact::Bits(..), _) => value.split_once(' ').map(|(first, width)| format!("{width} from bit {first}")),
        (_, Some(Literal::Float(_))) => value.parse().ok().map(|bits| format!("{:?}", f64::from_bits(bits))),
        (_, Some(Literal::String(_))) => {
            let bytes = (0..value.len()).step_by(2).map(|at| u8::from_str_radix(value.get(at..at + 2)?, 16).ok());
            bytes.collect::<Option<Vec<u8>>>().map(|bytes| format!("\"{}\"", bytes.escape_ascii()))
        }
        _ => None,
    };
    readable.unwrap_or_else(|| value.to_owned())
}
