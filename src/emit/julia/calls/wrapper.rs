//! The idiomatic function: its head, and its second method for a `do` block.

use super::raw::{declared_parameter, strict_type};
use super::steps::Body;
use crate::api::{Fallback, Item, Linkage, Meaning};
use crate::c::Literal;
use crate::emit::julia::names::Locals;
use crate::emit::julia::syntax::call;
use crate::emit::julia::types::Model;
use crate::lower::{Given, Op, Plan, Reading, Slot, SlotId, Storage};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/calls/wrapper.jl.txt")]
pub struct Wrapper<'a> {
    pub body: Body<'a>,
    name: &'a str,
    /// Each as it is declared, and its default if it can be left off the end.
    parameters: Vec<(String, Option<String>)>,
    /// If the spec gives any default, there is a method that takes these by name, and only the others by position.
    pub keywords: Vec<(SlotId, String)>,
    pub block: Option<DoBlock>,
}

/// A second method, which takes a function first.
pub enum DoBlock {
    /// It is given the result, which is closed afterwards.
    Closing { function: String, arguments: String },
    /// It is the closure in this slot.
    Closure(SlotId),
}

impl<'a> Wrapper<'a> {
    /// None if the raw function does all that the wrapper would.
    pub fn new(body: Body<'a>, locals: &mut Locals) -> Option<Self> {
        if only_forwards(&body) {
            return None;
        }
        let (model, plan, names) = (body.variables.model, body.plan, &body.variables.names);
        let needed = plan.arguments().filter(|(_, slot)| slot.given == Given::Always && slot.default.is_none());
        let last_needed = needed.map(|(id, _)| id).max();
        let named = plan.arguments().filter(|(id, slot)| slot.default.is_some() || Some(*id) > last_needed);
        let named = named.filter(|_| has_defaults(plan)).map(|(id, slot)| (id, default(model, slot)));
        let keywords: Vec<_> = named.collect();
        // The two methods must differ in their number of arguments.
        let least = if keywords.is_empty() { 0 } else { plan.arguments().count() - keywords.len() + 1 };
        let declared = |(position, (id, slot)): (usize, (SlotId, &Slot))| {
            let default = (Some(id) > last_needed && position >= least).then(|| default(model, slot));
            (declared_parameter(model, plan, id, &names[id.0]), default)
        };
        let parameters = plan.arguments().enumerate().map(declared).collect();
        let name = model.names.of(Item::Function(body.id));
        Some(Self { name, parameters, keywords, block: do_block(&body, locals), body })
    }

    /// The arguments that the method with keywords takes by position.
    fn positional(&self) -> Vec<&str> {
        let ids = self.body.plan.arguments().map(|(id, _)| id);
        ids.filter(|id| self.keywords.iter().all(|(other, _)| other != id))
            .map(|id| self.body.variables.name(&id))
            .collect()
    }

    /// The type of the function pointers that it calls.
    fn code(&self) -> Option<String> {
        let model = self.body.variables.model;
        (model.api[self.body.id].linkage == Linkage::Pointer).then(|| model.code(&self.body.id))
    }

    /// Whether it adds so little to the call that a call of its own would be most of its cost.
    fn is_thin(&self) -> bool {
        let plan = self.body.plan;
        let is_heavy = |op: &Op| {
            matches!(op, Op::Allocate { .. } | Op::Install(_) | Op::MarkFreed(_) | Op::Disown { .. } | Op::Keep { .. })
        };
        let makes_handles = plan.results.iter().any(|output| matches!(output.reading, Reading::Handle { .. }));
        let has_cleanup = plan.locks || self.ends_a_context();
        !plan.ops().any(is_heavy) && !makes_handles && !has_cleanup && self.body.variables.arrays.is_empty()
    }

    /// Until the runtime has heard of that, a finalizer would free what C has freed already.
    fn ends_a_context(&self) -> bool {
        self.body.plan.ops().any(|op| matches!(op, Op::EndContext { .. }))
    }

    /// Whether a parameter of its second method hides its name.
    fn is_hidden(&self) -> bool {
        self.body.variables.names.iter().any(|name| name == self.name) || matches!(self.name, "f" | "arguments")
    }
}

fn has_defaults(plan: &Plan) -> bool {
    plan.arguments().any(|(_, slot)| slot.default.is_some())
}

/// What an argument is when it is left out.
fn default(model: &Model, slot: &Slot) -> String {
    let is_truth = slot.value().is_some_and(|value| value.meaning == Meaning::Boolean);
    match &slot.default {
        Some(Fallback { name: Some(item), .. }) => [&model.names.raw, model.names.of(*item)].join("."),
        Some(Fallback { literal: Literal::Integer(value), .. }) if is_truth => (*value != 0).to_string(),
        Some(Fallback { literal: Literal::Integer(value), .. }) => call(&model.spell(&slot.ty), [value]),
        Some(Fallback { literal: Literal::Float(bits), .. }) => {
            call(&model.spell(&slot.ty), [format!("{:?}", f64::from_bits(*bits)).replace("inf", "Base.Inf")])
        }
        _ => "nothing".to_owned(),
    }
}

fn only_forwards(body: &Body) -> bool {
    let (plan, variables) = (body.plan, &body.variables);
    let adds_nothing = |op: &Op| match op {
        Op::Initialize => variables.model.options.initializer.is_none(),
        Op::Convert(slot) => body.conversions[slot.0].is_empty(),
        _ => matches!(op, Op::Call { .. } | Op::Return),
    };
    let gives_what_c_does = match (&plan.results[..], &plan[plan.returned].storage) {
        ([only], Storage::Value(value)) => {
            only.slot == plan.returned && variables.is_plain(value) && !matches!(only.reading, Reading::View(_))
        }
        (results, returned) => results.is_empty() && matches!(returned, Storage::Unused),
    };
    gives_what_c_does
        && !(plan.locks || has_defaults(plan) || variables.model.api[body.id].linkage == Linkage::Pointer)
        && plan.arguments().count() == plan.returned.0
        && plan.body.iter().all(adds_nothing)
}

fn do_block(body: &Body, locals: &mut Locals) -> Option<DoBlock> {
    let (plan, variables) = (body.plan, &body.variables);
    if plan.arguments().next().is_some_and(|(_, first)| first.callback().is_some()) {
        return None;
    }
    // A second method of the same arity would be ambiguous with one whose parameters have types.
    let is_typed = plan.arguments().any(|(id, _)| strict_type(variables.model, plan, id).is_some());
    match (&plan.results[..], &plan.callbacks().collect::<Vec<_>>()[..]) {
        ([only], _) if only.is_owned() && plan[only.slot].elements().is_none() => {
            let each = || plan.arguments().map(|(id, _)| variables.name(&id)).collect::<Vec<_>>().join(", ");
            let arguments = if is_typed { each() } else { locals.fresh("arguments") + "..." };
            Some(DoBlock::Closing { function: locals.fresh("f"), arguments })
        }
        (_, [(closure, _)]) if !is_typed => Some(DoBlock::Closure(*closure)),
        _ => None,
    }
}
