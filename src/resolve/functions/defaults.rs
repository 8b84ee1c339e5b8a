//! The arguments that the user may leave out.

use super::Candidate;
use crate::api::{Fallback, Function, Item, Meaning, Parameter, Role};
use crate::c;
use crate::diag::{Diagnostic, Spanned};
use crate::resolve::{Resolver, Step};
use crate::spec::Text;

pub fn is_null(text: &str) -> bool {
    matches!(text, "NULL" | "null")
}

fn greatest(scalar: c::Scalar) -> f64 {
    match scalar {
        c::Scalar::Half => 65504.0,
        c::Scalar::Float => f32::MAX.into(),
        _ => f64::MAX,
    }
}

impl Resolver<'_> {
    pub(super) fn plan_defaults(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        for (index, (parameter, settings)) in function.parameters.iter_mut().zip(&candidate.parameters).enumerate() {
            if let Some(text) = settings.default.as_ref().filter(|_| parameter.is_argument()) {
                parameter.default = Some(self.fallback(parameter, text, &candidate.site().describe(index))?);
            }
        }
        Ok(())
    }

    fn fallback(&self, parameter: &Parameter, text: &Spanned<Text>, what: &str) -> Step<Fallback> {
        let (unit, at) = (&self.api.c, &text.span);
        let refusal =
            |cure: &str| Diagnostic::error(format!("`{what}` cannot default to `{}`", text.0)).at(at).help(cure);
        let (is_nullable, meaning) = match &parameter.role {
            Role::Value(value) => (value.nullable, Some(&value.meaning)),
            Role::Reference { optional, .. } => (*optional, None),
            Role::Array(array) => (array.optional, None),
            Role::Callback(callback) => (callback.optional, None),
            _ => (false, None),
        };
        if is_null(text) {
            let null = Fallback { literal: c::Literal::Pointer(0), name: None };
            return is_nullable.then_some(null).ok_or_else(|| refusal("only an argument that is `nullable` can"));
        }
        let name = self.public_constant(text);
        let constant = if let Some(Item::Constant(index)) = name { Some(&self.api.constants[index]) } else { None };
        let literal = match meaning {
            Some(Meaning::Number(scalar)) if scalar.is_float() => {
                match (constant.map(|it| &it.literal), text.parse::<f64>()) {
                    (Some(literal @ c::Literal::Float(_)), _) => literal.clone(),
                    (_, Ok(number)) if number.abs() > greatest(*scalar) => {
                        return Err(refusal("its type cannot hold that"));
                    }
                    (_, Ok(number)) if number.is_finite() => c::Literal::Float(number.to_bits()),
                    _ => c::Literal::Float((self.integer(text, at, None)? as f64).to_bits()),
                }
            }
            Some(Meaning::Handle(_)) if !constant.is_some_and(|it| matches!(it.value.meaning, Meaning::Handle(_))) => {
                return Err(refusal("name a constant that has a `handle`, or `NULL`"));
            }
            Some(
                Meaning::Number(_) | Meaning::Boolean | Meaning::Enum(_) | Meaning::Handle(_) | Meaning::Distinct(_),
            ) if unit.is_integer(&parameter.ty) || unit.scalar(&parameter.ty).is_some() => {
                c::Literal::Integer(self.stored(self.integer(text, at, None)?, &parameter.ty, at)?)
            }
            _ => return Err(refusal("only a number can have such a default; a pointer's is `NULL`")),
        };
        // A name whose own value is another would not do: -1 for the greatest unsigned value, or a number for a truth.
        let is_same = |item: &Item| match (item, meaning) {
            (_, Some(Meaning::Boolean)) => false,
            (Item::Enumerator(id, _), _) => meaning == Some(&Meaning::Enum(*id)),
            _ => constant.is_some_and(|it| it.literal == literal && !matches!(it.value.meaning, Meaning::Enum(_))),
        };
        Ok(Fallback { name: name.filter(is_same), literal })
    }

    fn public_constant(&self, name: &str) -> Option<Item> {
        let api = &self.api;
        let constant =
            api.constants.iter().position(|it| it.name.c == name && it.notes.left_out.iter().next().is_none());
        constant.map(Item::Constant).or_else(|| {
            api.c.enums.iter().enumerate().find_map(|(id, enumeration)| {
                let index = enumeration.enumerators.iter().position(|enumerator| enumerator.name == name)?;
                Some(Item::Enumerator(c::EnumId(id), index))
            })
        })
    }
}
