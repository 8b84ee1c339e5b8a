//! The idiomatic function: its head, and its second method for a `do` block.

use super::raw::{declared_parameter, strict_type};
use super::steps::Body;
use crate::api::Item;
use crate::emit::julia::names::Locals;
use crate::lower::{Given, Op, Reading, SlotId, Storage};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/calls/wrapper.jl.txt")]
pub struct Wrapper<'a> {
    pub body: Body<'a>,
    name: &'a str,
    /// Each as it is declared, and whether it has a default.
    parameters: Vec<(String, bool)>,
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
        let last_needed = plan.arguments().filter(|(_, slot)| slot.given == Given::Always).map(|(id, _)| id).max();
        let declared =
            |(id, _): (SlotId, _)| (declared_parameter(model, plan, id, &names[id.0]), Some(id) > last_needed);
        let (name, parameters) = (model.names.of(Item::Function(body.id)), plan.arguments().map(declared).collect());
        Some(Self { name, parameters, block: do_block(&body, locals), body })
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
        && !plan.locks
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
