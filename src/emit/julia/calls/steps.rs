//! The body of a wrapper: a plan's steps, in its order.

use super::arguments::Argument;
use super::copies::{addresses, copied};
use super::values::Variables;
use crate::api::{FunctionId, Meaning};
use crate::c::Type;
use crate::emit::julia::declarations::{helper, refusal};
use crate::emit::julia::names::{self, Locals};
use crate::emit::julia::syntax::{quoted, string, symbol, tuple};
use crate::emit::julia::types::{ALL, Model};
use crate::lower::{
    Condition, Contents, Disposal, Ending, Given, Lasts, Life, Op, Plan, Reading, Requirement, Slot, SlotId, Storage,
};
use askama::Template;

/// A plan, with a name for each of its variables.
pub struct Body<'a> {
    pub id: FunctionId,
    pub plan: &'a Plan,
    pub variables: Variables<'a>,
    /// For each parameter, the statements that convert it.
    pub conversions: Vec<String>,
    /// The name of each result, and its variable if a step reads it before the end.
    pub results: Vec<(String, Option<String>)>,
    /// Each argument whose copy a result may point into, and the variable for what the user gave.
    originals: Vec<(SlotId, String)>,
    /// None if no step saves it.
    errno: Option<String>,
    failure: String,
    doomed: String,
    previous: String,
}

#[derive(Template)]
#[template(path = "julia/calls/steps.jl.txt")]
pub struct Steps<'a> {
    body: &'a Body<'a>,
    ops: &'a [Op],
}

impl<'a> Body<'a> {
    /// `names` are the parameters'.
    pub fn new(model: &'a Model<'a>, id: FunctionId, mut names: Vec<String>, locals: &mut Locals) -> Self {
        let plan = &model.job.plans[id];
        let is_status = plan.status.is_some_and(|status| status.slot == plan.returned);
        names.push(locals.fresh(if is_status && plan.result_of(plan.returned).is_none() {
            "status"
        } else {
            "result"
        }));
        names.extend(plan.slots[names.len()..].iter().map(|slot| locals.fresh(&slot.name.c)));
        let spans = plan.parameters().filter(|(_, slot)| matches!(slot.storage, Storage::Span(_)));
        let arrays = spans.map(|(span, _)| (span, locals.fresh(&format!("{}_data", names[span.0])))).collect();
        let early = plan.results.iter().enumerate().map(|(position, output)| {
            let suffix = match output.reading {
                Reading::Handle { .. } => "_handle",
                Reading::View(_) => "_view",
                _ => "_copy",
            };
            plan.reads_early(position).then(|| locals.fresh(&[&names[output.slot.0], suffix].concat()))
        });
        let results =
            names::properties(plan.results.iter().map(|output| &output.name)).into_iter().zip(early).collect();
        let errno = plan.saves_errno().then(|| locals.fresh("errno"));
        let [failure, doomed, previous] = ["failure", "doomed", "previous"].map(|name| locals.fresh(name));
        let original = |slot: SlotId| (slot, locals.fresh(&format!("{}_given", names[slot.0])));
        let originals: Vec<_> = copied(model, plan).into_iter().map(original).collect();

        let variables = Variables { model, slots: &plan.slots, names, arrays };
        let is_urgent =
            plan.ops().any(|op| matches!(op, Op::PrepareToFree(_) | Op::Install(_)) && !is_silent(plan, op));
        let conversion = |(id, slot): (SlotId, &Slot)| match slot.given {
            Given::Never => String::new(),
            _ => {
                let outlasts_call = slot.lasts > Lasts::Call || originals.iter().any(|(copied, _)| *copied == id);
                let is_urgent = is_urgent && !plan.frees(id);
                Argument { variables: &variables, id, slot, is_urgent, outlasts_call }.to_string()
            }
        };
        let conversions = plan.parameters().map(conversion).collect();
        Self { id, plan, variables, conversions, results, originals, errno, failure, doomed, previous }
    }

    fn original(&self, slot: &SlotId) -> Option<&str> {
        self.originals.iter().find(|(copied, _)| copied == slot).map(|(_, name)| &**name)
    }

    pub fn steps(&'a self, ops: &'a [Op]) -> Steps<'a> {
        Steps { body: self, ops }
    }
}

/// A closure that lives no longer than a variable or a pool refers to it needs no installing, and a new handle is a new object.
fn is_silent(plan: &Plan, op: &Op) -> bool {
    let (Op::Install(slot) | Op::Uninstall(slot)) = op else { return matches!(op, Op::Forget(_)) };
    plan[*slot].callback().is_some_and(|callback| matches!(callback.life, Life::Call | Life::Kept))
}

impl Steps<'_> {
    fn are_silent(&self, ops: &[Op]) -> bool {
        ops.iter().all(|op| is_silent(self.body.plan, op))
    }

    /// Whether `step` fills a cell that is there already. A second `Ref` would put both on the heap.
    fn refills(&self, step: &Op, slot: &SlotId) -> bool {
        let fills = |op: &&Op| matches!(op, Op::Convert(id) | Op::Clear(id) | Op::Store { slot: id, .. } if id == slot);
        self.body.plan.ops().find(fills).is_some_and(|first| !std::ptr::eq(first, step))
    }

    /// The variable of a result that a step reads, or else the expression that reads it.
    fn result(&self, position: &usize) -> String {
        let Body { plan, variables, results, .. } = self.body;
        results[*position].1.clone().unwrap_or_else(|| variables.output(&plan.results[*position]).to_string())
    }

    /// The variable of the handle that a step has read from a slot.
    fn read_from(&self, slot: &SlotId) -> Option<&str> {
        let position = self.body.plan.results.iter().position(|output| output.slot == *slot)?;
        self.body.results[position].1.as_deref()
    }

    /// The record that an array stands in for.
    fn lent(&self, conversion: &usize) -> Type {
        Type::Record(self.body.variables.model.api.conversions[*conversion].record)
    }

    /// The handle on which the plan begins a capture.
    fn captured_on(&self) -> Option<&SlotId> {
        self.body.plan.ops().find_map(|op| if let Op::BeginCapture { on, .. } = op { Some(on) } else { None })
    }

    /// Those of `slots` whose kind of handle has a `drain`, with that function.
    fn drains<'b>(&'b self, slots: &'b [SlotId]) -> impl Iterator<Item = (&'b SlotId, &'b FunctionId)> {
        slots.iter().filter_map(|slot| match &self.body.plan[*slot].value()?.meaning {
            Meaning::Handle(used) => Some((slot, self.body.variables.model.api[used.handle].drain.as_ref()?)),
            _ => None,
        })
    }

    /// Whether `ccall` takes an integer literal for a parameter of this type.
    fn is_literal(&self, ty: &Type, value: &i128) -> bool {
        let unit = &self.body.variables.model.api.c;
        unit.scalar(ty).is_some_and(|scalar| unit.platform.range(scalar).contains(value))
    }
}
