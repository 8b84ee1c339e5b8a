//! From a name in the spec to the thing that it names.

use super::{Resolver, Step};
use crate::api::{FunctionId, LibraryId, TypeId};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::spec::Settings;
use std::collections::HashMap;

/// Every integer or address that has a name.
pub fn integers(unit: &c::Unit) -> HashMap<String, i128> {
    let enumerators = unit.enums.iter().flat_map(|it| &it.enumerators).map(|it| (it.name.clone(), it.value));
    let constants = unit.constants.iter().filter_map(|constant| match constant.value {
        c::Literal::Integer(value) => Some((constant.name.clone(), value)),
        c::Literal::Pointer(address) => Some((constant.name.clone(), address.into())),
        _ => None,
    });
    unit.errno.iter().cloned().chain(enumerators).chain(constants).collect()
}

fn literal(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    Some(sign * i128::from(magnitude.ok()?))
}

impl Resolver<'_> {
    /// Numbers, constants and `NULL`, joined by `|`. `sizeof` stands for `size`.
    pub(super) fn integer(&self, text: &str, at: &Span, size: Option<u64>) -> Step<i128> {
        text.split('|').map(str::trim).try_fold(0, |sum, term| {
            let value = match term {
                "NULL" | "null" | "false" => Some(0),
                "true" => Some(1),
                "sizeof" => size.map(i128::from),
                _ => literal(term).or_else(|| self.integers.get(term).copied()),
            };
            value.map(|value| sum | value).ok_or_else(|| {
                Diagnostic::error(format!("`{term}` is neither a whole number nor a constant of these headers"))
                    .at(at)
                    .suggest(term, self.integers.keys().map(String::as_str))
            })
        })
    }

    /// `value` as C would store it in `ty`, so that `-1` can stand for the greatest unsigned value.
    pub(super) fn stored(&self, value: i128, ty: &c::Type, at: &Span) -> Step<i128> {
        let unit = &self.api.c;
        let scalar = unit.scalar(ty).or_else(|| unit.pointee(ty).map(|_| c::Scalar::UIntPtr));
        let misfit = || Diagnostic::error(format!("{value} cannot be stored in `{}`", unit.spell(ty))).at(at);
        let scalar = scalar.ok_or_else(|| misfit().help("only a number or a pointer can have a fixed value"))?;
        let range = unit.platform.range(scalar);
        let wrapped = value.saturating_add(*range.end()).saturating_add(1);
        match value {
            _ if value == 0 || matches!(scalar, c::Scalar::Float | c::Scalar::Double) => Ok(value),
            _ if scalar.is_float() => {
                Err(misfit().help("of floating-point types, only `float` and `double` take more than 0"))
            }
            _ if range.contains(&value) => Ok(value),
            ..0 if *range.start() == 0 && range.contains(&wrapped) => Ok(wrapped),
            _ => Err(misfit().help(format!("its values are {} to {}", range.start(), range.end()))),
        }
    }

    pub(super) fn function(&self, name: &str, at: &Span) -> Step<FunctionId> {
        self.function_ids.get(name).copied().ok_or_else(|| {
            let error = Diagnostic::error(format!("there is no function `{name}` to call")).at(at);
            if self
                .api
                .variables
                .iter()
                .any(|it| it.name.c == name && self.api.c.pointed_signature(&it.value.ty).is_some())
            {
                let form = format!("`forms: {{call_{name}: {{function: {name}}}}}`");
                let help = format!("add `shim: true` and {form}, and name `call_{name}` here");
                return error.note("it is a variable that points at a function").help(help);
            }
            match self.api.skipped.iter().find(|skipped| skipped.name == name) {
                Some(skipped) => error.note(format!("it is skipped: {}", skipped.reason)),
                None => error.suggest(name, self.function_ids.keys().map(String::as_str)),
            }
        })
    }

    /// A function that generated code calls for itself. `fits` says whether its signature is as `needed` says.
    pub(super) fn helper(
        &self,
        name: &Spanned<impl std::ops::Deref<Target = str>>,
        needed: &str,
        fits: impl FnOnce(&c::Signature) -> bool,
    ) -> Step<FunctionId> {
        let id = self.function(name, &name.span)?;
        let function = &self.candidates[id.0].function;
        if fits(&function.signature) {
            return Ok(id);
        }
        Err(Diagnostic::error(format!("`{}` cannot be used here", function.name))
            .at(&name.span)
            .note(format!("it is declared as `{}`", self.api.c.prototype(&function.name, &function.signature)))
            .help(format!("name a function that {needed}")))
    }

    /// The typedef, or else the record or enum, that is called `name`, with or without its keyword.
    pub(super) fn find_type(&self, name: &str) -> Option<TypeId> {
        let unit = &self.api.c;
        let typedef = || unit.typedefs.iter().position(|it| it.name == name).map(c::TypedefId);
        let record = || unit.records.iter().position(|it| it.name == name || it.spelling() == name).map(c::RecordId);
        let enumeration = || unit.enums.iter().position(|it| it.name == name || it.spelling() == name).map(c::EnumId);
        typedef()
            .map(TypeId::Typedef)
            .or_else(|| record().map(TypeId::Record))
            .or_else(|| enumeration().map(TypeId::Enum))
    }

    /// The enum that `name` is, perhaps through typedefs.
    pub(super) fn find_enum(&self, name: &str) -> Option<c::EnumId> {
        if let c::Type::Enum(id) = self.api.c.resolved(&self.find_type(name)?.ty()) { Some(*id) } else { None }
    }

    pub(super) fn type_names(&self) -> impl Iterator<Item = &str> {
        let unit = &self.api.c;
        (unit.typedefs.iter().map(|it| it.name.as_str()))
            .chain(unit.records.iter().map(|it| it.name.as_str()))
            .chain(unit.enums.iter().map(|it| it.name.as_str()))
    }

    /// The library that has a declaration, if that is known.
    pub(super) fn library(&self, settings: &Settings) -> Step<Option<LibraryId>> {
        let libraries = &self.api.libraries;
        let Some(name) = &settings.library else { return Ok((libraries.len() == 1).then_some(LibraryId(0))) };
        let found = libraries.iter().position(|it| it.id == ***name || it.link_name.as_deref() == Some(name));
        found.map(|index| Some(LibraryId(index))).ok_or_else(|| {
            Diagnostic::error(format!("`library` does not list `{}`", name.0))
                .at(&name.span)
                .suggest(name, libraries.iter().map(|library| library.id.as_str()))
        })
    }
}
