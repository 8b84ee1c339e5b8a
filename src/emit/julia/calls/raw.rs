//! A function with C's exact signature.

use crate::api::{Function, FunctionId, Item, Linkage, Meaning};
use crate::c::{Outcome, Type};
use crate::emit::julia::declarations::errand;
use crate::emit::julia::options::TARGET;
use crate::emit::julia::syntax::{curly, quoted, string, symbol, tuple};
use crate::emit::julia::types::{Convention, Model};
use crate::emit::shim;
use crate::lower::{Given, Op, Plan, Size, SlotId, Storage};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/calls/raw.jl.txt")]
pub struct Raw<'a> {
    pub model: &'a Model<'a>,
    pub id: FunctionId,
    pub function: &'a Function,
    pub plan: &'a Plan,
    pub names: &'a [String],
    /// None for a call through the shim, or for one that this platform neither has nor could make.
    pub convention: Option<&'a Convention>,
}

impl Raw<'_> {
    fn carrier(&self, slot: &SlotId) -> Option<&str> {
        let position = slot.0.checked_sub(self.first_passed())?;
        self.convention?.parameters.get(position).unwrap_or(&self.convention?.result).carrier()
    }

    /// The position of the first parameter that the callee gets.
    fn first_passed(&self) -> usize {
        usize::from(self.function.linkage == Linkage::Pointer)
    }

    /// The type that `ccall` is told for a parameter or the result.
    fn passed_type(&self, slot: &SlotId) -> String {
        match self.carrier(slot) {
            Some(carrier) => carrier.to_owned(),
            None if *slot == self.plan.returned => self.model.slot_type(&self.plan[*slot]),
            None => self.model.parameter_type(&self.plan[*slot]),
        }
    }

    fn passed_types(&self) -> String {
        tuple(self.plan.parameters().map(|(slot, _)| self.passed_type(&slot)))
    }

    fn is_checked(&self) -> bool {
        self.plan.status.is_some_and(|status| status.slot == self.plan.returned)
    }

    /// A free may wait for a lock of C's, whose holder may be in a callback that needs a collection. So may
    /// what is called before one.
    fn frees(&self) -> bool {
        self.plan.ops().any(|op| matches!(op, Op::MarkFreed(_)))
            || self.model.api.handles.iter().any(|handle| [handle.drain, handle.wait].contains(&Some(self.id)))
    }

    /// What a drop-in file calls first.
    fn initializer(&self) -> Option<&String> {
        let name = self.model.options.initializer.as_ref().unwrap_or(&self.model.drop_in?.initializer);
        let is_wanted = self.model.drop_in.is_some() && self.plan.body.iter().any(|op| matches!(op, Op::Initialize));
        (is_wanted && !name.is_empty()).then_some(name)
    }
}

/// The type that a strict signature demands of an argument, if C has one type for it. A capacity is any integer.
pub fn strict_type(model: &Model, plan: &Plan, id: SlotId) -> Option<String> {
    let slot = Some(&plan[id]).filter(|slot| model.options.strict && slot.given != Given::Never)?;
    let Storage::Value(value) = &slot.storage else { return None };
    let is_exact = match value.meaning {
        Meaning::Number(_) => {
            !plan.ops().any(|op| matches!(op, Op::Allocate { length: Size::Of(of), .. } if *of == id))
        }
        Meaning::Enum(of) => *model.api.c.resolved(&value.ty) == Type::Enum(of) && !model.is_plain_enum(of),
        _ => matches!(value.meaning, Meaning::Record(_)),
    };
    (is_exact && slot.replacement.get(TARGET).is_none()).then(|| match value.meaning {
        Meaning::Record(_) if model.has_record_views => curly(&model.support("OrView"), [model.spell(&value.ty)]),
        _ => model.spell(&value.ty),
    })
}

/// `name::Type`, or just the name.
pub fn declared_parameter(model: &Model, plan: &Plan, id: SlotId, name: &str) -> String {
    strict_type(model, plan, id).map_or_else(|| name.to_owned(), |ty| format!("{name}::{ty}"))
}
