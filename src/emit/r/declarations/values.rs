//! The R objects that stand for enums, constants and types.

use crate::api::{Api, Constant, Item, Meaning, TypeId};
use crate::c::{EnumId, Literal, Type};
use crate::emit::Job;
use crate::emit::r::names::Names;
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::syntax::{needs_hexadecimal, r_double, r_string, r_strings, r_wholes, symbol};
use crate::emit::r::types::{canonical_name, handle_identity, is_constructible};
use askama::Template;

/// One group's.
#[derive(Template)]
#[template(path = "r/R/values.R.txt")]
pub struct ValuesR<'a> {
    pub job: &'a Job<'a, Options>,
    pub api: &'a Api,
    pub names: &'a Names<'a>,
    pub enums: &'a [EnumId],
    /// Constants, and types that are no enums.
    pub others: &'a [Item],
}

/// An integer, as the runtime would give it.
#[derive(Template)]
#[template(path = "r/R/whole.R.txt")]
struct Whole<'a> {
    package: &'a str,
    number: String,
    /// From 2^53 on, what the double leaves out.
    rest: Option<String>,
    /// It needs the class that prints every digit.
    is_wide: bool,
    /// A plain number of over 15 digits is stored as those.
    digits: Option<i128>,
}

impl ValuesR<'_> {
    fn whole(&self, value: i128, as_integer: bool, is_64_bit: bool) -> Whole<'_> {
        const PRINTS_ROUNDED: u128 = 100_000;
        let (mut numbers, rest) = r_wholes(&[value], as_integer);
        let is_wide = rest.is_some() || is_64_bit && value.unsigned_abs() >= PRINTS_ROUNDED;
        Whole { package: &self.names.package, number: numbers.remove(0), rest, is_wide, digits: None }
    }

    fn number(&self, value: &i128, ty: &Type) -> Whole<'_> {
        let unit = &self.api.c;
        let fits = unit.scalar(ty).is_some_and(|scalar| *unit.platform.range(scalar).end() <= i128::from(i32::MAX));
        let digits = Some(*value).filter(|value| value.unsigned_abs() >= 10_u128.pow(15));
        Whole { digits, ..self.whole(*value, fits, unit.layout(ty).is_some_and(|layout| layout.size >= 8)) }
    }

    /// An enum's values are nearly always small, whatever stores them.
    fn enumerator(&self, value: &i128) -> Whole<'_> {
        self.whole(*value, true, value.unsigned_abs() > u128::from(u32::MAX))
    }

    fn numbers_of(&self, id: &EnumId) -> (Vec<String>, Option<String>) {
        r_wholes(&self.api.c[*id].enumerators.iter().map(|enumerator| enumerator.value).collect::<Vec<_>>(), true)
    }

    /// The name of the enumerator that has a constant's value, or else the constant's own.
    fn name_in(&self, id: &EnumId, value: &i128, constant: &Item) -> &str {
        let known = self.api.c[*id].enumerators.iter().find(|enumerator| enumerator.value == *value);
        known.map_or(self.names.of(*constant), |enumerator| &enumerator.name)
    }

    /// For a constant that is an address or a handle: that, and what it points at by the name that the runtime compares.
    fn sentinel(&self, constant: &Constant) -> Option<(Whole<'_>, String)> {
        let (ty, meaning) = (&constant.value.ty, &constant.value.meaning);
        let address = match (&constant.literal, meaning) {
            (Literal::Pointer(address), _) => i128::from(*address),
            (Literal::Integer(address), Meaning::Handle(_) | Meaning::Pointer(_)) => *address,
            _ => return None,
        };
        let pointee = match meaning {
            Meaning::Handle(used) => handle_identity(self.job, used.handle, ty),
            _ => canonical_name(self.api, self.api.c.pointee(ty).map_or(&Type::Void, |(to, _)| to)),
        };
        Some((self.whole(address, false, false), pointee))
    }
}

/// None for bytes that no R string can hold.
fn as_text(bytes: &[u8]) -> Option<&str> {
    std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}
