//! Each fact as a C definition whose bytes hold the answer, and how to read those bytes.

use crate::api::{Api, TypeId};
use crate::c::{Literal, Naming, RecordId, Type};
use crate::emit::probe::Fact;
use std::collections::HashMap;

/// What to ask the C compiler about one fact.
pub(super) struct Question {
    /// The names that must not be macros when it is asked, as `s6_addr` is.
    pub plain_names: Vec<String>,
    pub form: Form,
}

impl Question {
    pub fn about_symbol(name: &str) -> Self {
        Self { plain_names: Vec::new(), form: Form::Symbol(name.to_owned()) }
    }
}

pub(super) enum Form {
    /// This expression as 64 bits, then 64 more that say whether it is negative.
    Integer(String),
    Address(String),
    Float(String),
    /// A pointer to this string, which may hold NULs within the length that it should have.
    Text(String, usize),
    /// The address of this function or variable, for which the object file names a symbol.
    Symbol(String),
    /// An object of this type and size, with every bit of one member set.
    Bits {
        ty: String,
        size: usize,
        member: String,
    },
    /// An object of this type and size in which one member, an integer of `width` bytes, is 0x0201. That shows the
    /// order of its bytes as well as its offset.
    Ordered {
        ty: String,
        size: usize,
        member: String,
        width: usize,
    },
}

impl Form {
    /// The answer that `bytes` start with, written as a probe writes it. An object of all zeros may have no bytes.
    pub fn answer(&self, bytes: &[u8], big_endian: bool) -> String {
        let word = |at: usize| {
            let word = bytes.get(at..at + 8).and_then(|it| it.try_into().ok()).unwrap_or_default();
            if big_endian { u64::from_be_bytes(word) } else { u64::from_le_bytes(word) }
        };
        match self {
            Self::Integer(_) if word(8) != 0 => word(0).cast_signed().to_string(),
            Self::Integer(_) | Self::Address(_) | Self::Float(_) => word(0).to_string(),
            Self::Symbol(_) => String::from_utf8_lossy(bytes).into_owned(),
            Self::Text(_, length) => {
                let inside = bytes.iter().enumerate().take_while(|&(at, &byte)| byte != 0 || at < *length);
                hexadecimal(&bytes[..inside.count()])
            }
            Self::Bits { size, .. } => {
                let place = |bit: usize| if big_endian { 7 - bit % 8 } else { bit % 8 };
                let set: Vec<usize> =
                    (0..8 * bytes.len().min(*size)).filter(|&bit| bytes[bit / 8] >> place(bit) & 1 == 1).collect();
                format!("{} {}", set.first().unwrap_or(&0), set.len())
            }
            Self::Ordered { size, width, .. } => {
                let place = |wanted: u8| bytes.iter().take(*size).position(|&byte| byte == wanted).unwrap_or(0);
                let is_big = place(2) < place(1);
                let offset = if is_big { (place(1) + 1).saturating_sub(*width) } else { place(1) };
                format!("{offset}{}", if is_big == big_endian { "" } else { " with its bytes reversed" })
            }
        }
    }
}

pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// A way to write a type in C, and the identifiers in it.
#[derive(Clone)]
struct Spelling {
    text: String,
    names: Vec<String>,
}

pub(super) struct Questions<'a> {
    api: &'a Api,
    records: HashMap<RecordId, Spelling>,
}

impl<'a> Questions<'a> {
    /// Finds a spelling for each record. One without a name has that of an object that holds it.
    pub fn new(api: &'a Api) -> Self {
        let unit = &api.c;
        let named = |text: String, name: &str| Spelling { text, names: vec![name.to_owned()] };
        let mut records = HashMap::new();
        let mut spelled: Vec<(RecordId, Spelling)> = (unit.records.iter().enumerate())
            .filter(|(_, record)| record.naming != Naming::Derived)
            .map(|(at, record)| (RecordId(at), named(record.spelling(), &record.name)))
            .collect();
        let typedefs = unit.typedefs.iter().filter(|it| it.alignment.is_none());
        let typedefs = typedefs.map(|it| (&it.ty, named(format!("(*({} *)0)", it.name), &it.name)));
        let variables = unit.variables.iter().map(|it| (&it.ty, named(it.name.clone(), &it.name)));
        spelled.extend(typedefs.chain(variables).filter_map(|(ty, object)| unnamed_record_in(api, ty, object)));

        while let Some((id, spelling)) = spelled.pop() {
            if records.contains_key(&id) {
                continue;
            }
            for member in unit.members(id) {
                let text = format!("(({} *)0)->{}", spelling.text, member.name);
                let names = spelling.names.iter().cloned().chain([member.name.to_owned()]).collect();
                spelled.extend(unnamed_record_in(api, &member.field.ty, Spelling { text, names }));
            }
            records.insert(id, spelling);
        }
        Self { api, records }
    }

    /// The position and the size of the member that shows a record's byte order: its first integer of several bytes.
    fn witness(&self, id: RecordId) -> Option<(usize, usize)> {
        const LARGEST_OBJECT: u64 = 4096;
        let unit = &self.api.c;
        unit[id].layout.filter(|layout| layout.size <= LARGEST_OBJECT)?;
        unit.members(id).iter().enumerate().find_map(|(at, member)| {
            let (field, width) = (member.field, unit.layout(&member.field.ty)?.size as usize);
            let is_integer = matches!(unit.resolved(&field.ty), Type::Scalar(scalar) if !scalar.is_float());
            (is_integer && width > 1 && field.bit_width.is_none() && !unit.is_volatile(&field.ty))
                .then_some((at, width))
        })
    }

    /// None where C has no way to ask, as for the size of an anonymous member.
    pub fn about(&self, fact: Fact) -> Option<Question> {
        let unit = &self.api.c;
        let (form, plain_names) = match fact {
            Fact::Size(TypeId::Record(id)) | Fact::Alignment(id) => {
                let operator = if matches!(fact, Fact::Size(_)) { "sizeof" } else { "__alignof__" };
                let Spelling { text, names } = self.records.get(&id)?.clone();
                (Form::Integer(format!("{operator}({text})")), names)
            }
            Fact::Size(TypeId::Enum(id)) if self.api[id].gathered => return None,
            Fact::Size(ty) => {
                (Form::Integer(format!("sizeof({})", unit.spell(&ty.ty()))), vec![self.api.named(ty).name.c.clone()])
            }
            Fact::Offset(id, at) | Fact::Bits(id, at) => {
                let Spelling { text: ty, mut names } = self.records.get(&id)?.clone();
                let member = unit.members(id)[at].name.to_owned();
                names.push(member.clone());
                match fact {
                    Fact::Bits(..) => (Form::Bits { ty, size: unit[id].layout?.size as usize, member }, names),
                    _ if let Some((_, width)) = self.witness(id).filter(|(witness, _)| *witness == at) => {
                        (Form::Ordered { ty, size: unit[id].layout?.size as usize, member, width }, names)
                    }
                    _ => (Form::Integer(format!("__builtin_offsetof({ty}, {member})")), names),
                }
            }
            Fact::Enumerator(id, at) => (Form::Integer(unit[id].enumerators[at].name.clone()), Vec::new()),
            Fact::Constant(at) => {
                let constant = &self.api.constants[at];
                let name = constant.name.c.clone();
                let form = match &constant.literal {
                    Literal::Integer(_) => Form::Integer(name),
                    Literal::Pointer(_) => Form::Address(name),
                    Literal::Float(_) => Form::Float(name),
                    Literal::String(bytes) => Form::Text(name, bytes.len()),
                };
                (form, Vec::new())
            }
        };
        Some(Question { plain_names, form })
    }
}

/// The record without a name that `object`, of type `ty`, is, holds in an array, or points at.
fn unnamed_record_in(api: &Api, ty: &Type, object: Spelling) -> Option<(RecordId, Spelling)> {
    match ty.unqualified() {
        Type::Record(id) if api.c[*id].naming == Naming::Derived => {
            Some((*id, Spelling { text: format!("__typeof__({})", object.text), ..object }))
        }
        Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } => {
            unnamed_record_in(api, inner, Spelling { text: format!("{}[0]", object.text), ..object })
        }
        _ => None,
    }
}
