//! The spec's expressions.

use super::values::Variables;
use crate::api::{Meaning, Operator, Term};
use crate::c::Type;
use crate::emit::common::terms::is_tight;
use crate::emit::julia::syntax::{call, symbol};
use crate::lower::{SlotId, Storage};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/calls/term.jl.txt")]
pub struct Spelled<'a> {
    variables: &'a Variables<'a>,
    term: &'a Term,
}

impl<'a> Variables<'a> {
    fn term(&'a self, term: &'a Term) -> Spelled<'a> {
        Spelled { variables: self, term }
    }

    /// Its value as an `Int128`.
    pub fn exact(&self, term: &Term) -> String {
        let is_arithmetic = matches!(term, Term::Abs(_) | Term::Binary(..) | Term::Choice(..));
        call(if is_arithmetic { "Runtime.@exact" } else { "Runtime.exact" }, [Spelled { variables: self, term }])
    }
}

impl Spelled<'_> {
    fn is_zero(&self, term: &Term) -> bool {
        *term == Term::Number(0)
    }

    /// The memory that a slot holds or points at. A value has not been converted yet.
    fn memory(&self, at: usize) -> String {
        let (model, slot, name) = (self.variables.model, &self.variables.slots[at], &self.variables.names[at]);
        match &slot.storage {
            Storage::Value(value) if model.api.c.pointee(&value.ty).is_none() => {
                let bits = if let Meaning::Handle(_) = value.meaning { &call("Runtime.c_value", [name]) } else { name };
                call("Runtime.reference", [&model.spell(&value.ty), bits])
            }
            Storage::Value(_) => call("Runtime.argument", [&model.parameter_type(slot), name]),
            _ => name.clone(),
        }
    }
}

fn sign(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "÷",
        Operator::Remainder => "%",
        Operator::ShiftLeft => "<<",
        Operator::ShiftRight => ">>",
        Operator::BitAnd => "&",
        Operator::BitOr => "|",
        Operator::BitXor => "⊻",
        Operator::Min => "min",
        Operator::Max => "max",
        Operator::Less => "<",
        Operator::AtMost => "<=",
        Operator::Greater => ">",
        Operator::AtLeast => ">=",
        Operator::Equal => "==",
        Operator::Unequal => "!=",
        Operator::And => "&&",
        Operator::Or => "||",
    }
}
