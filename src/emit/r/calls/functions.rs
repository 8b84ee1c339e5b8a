//! Each function and variable, as its templates need it.

use super::callbacks::Callback;
use super::callers::Callers;
use super::slots::{Fate, Frame, Row};
use super::steps::{Step, steps};
use crate::api::{self, Api, FunctionId, Item, Linkage, Linking, Refusal};
use crate::c::Outcome;
use crate::emit::r::declarations::ErrandC;
use crate::emit::r::names::{Names, Routine};
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::support::Route;
use crate::emit::r::syntax::{c_bits, c_stored, c_string, comment, identifier, symbol};
use crate::emit::r::types::{Symbol, Types, is_settable};
use crate::emit::{Job, shim};
use crate::lower::{Condition, Contents, Disposal, Ending, Op, Plan, Reading, Requirement, Slot, SlotId, Storage};
use askama::Template;

/// It renders as its C.
#[derive(Template)]
#[template(path = "r/src/function.c.txt")]
pub struct Function<'a> {
    api: &'a Api,
    names: &'a Names<'a>,
    function: &'a api::Function,
    pub routine: &'a Routine,
    pub plan: &'a Plan,
    /// Its name in R. None if only other functions and hand-written C call it.
    pub exported: Option<String>,
    /// The name in R of each argument.
    pub arguments: Vec<&'a str>,
    caller: String,
    is_linked: bool,
    rows: Vec<Row<'a>>,
    steps: Vec<Step<'a>>,
    callbacks: Vec<Callback<'a>>,
}

/// It renders as its C.
#[derive(Template)]
#[template(path = "r/src/variable.c.txt")]
pub struct Variable<'a> {
    api: &'a Api,
    names: &'a Names<'a>,
    variable: &'a api::Variable,
    ty: Symbol,
    is_linked: bool,
    pub id: &'a str,
    pub name: String,
    pub is_settable: bool,
}

/// Whether the linker is to resolve it. What the library may lack must not stop the package from loading.
fn is_linked(api: &Api, names: &Names, item: Item) -> bool {
    api.linking == Linking::Direct && !api.notes_of(item).retired && names.is_exported(item)
}

impl<'a> Function<'a> {
    pub fn new(types: &mut Types<'a>, callers: &mut Callers, id: FunctionId) -> Self {
        let (api, names, item) = (types.api, types.names, Item::Function(id));
        let (function, plan, routine) = (&api[id], &types.job.plans[id], &names.functions[id.0]);
        let steps = steps(&plan.body);
        let row = |(at, slot): (usize, &'a Slot)| {
            let other_name = if at == plan.returned.0 { "the result" } else { &slot.name.c };
            let name = routine.parameters.get(at).map_or(other_name, String::as_str).to_owned();
            let any_step = |test: fn(&Op, SlotId) -> bool| steps.iter().any(|step| test(step.op, SlotId(at)));
            Row::new(types, slot, name, Fate { is_given_up: any_step(gives_up), is_searched: any_step(searches) })
        };
        let rows = plan.slots.iter().enumerate().map(row).collect();
        let callback = |(at, callback): (SlotId, _)| {
            Callback::new(types, format!("{}_{}", at.0, routine.id), plan[at].name.wanted(TARGET), callback)
        };
        let is_shimmed = routine.route == Route::Shim;
        Self {
            exported: names.is_exported(item).then(|| symbol(names.of(item))),
            arguments: plan.arguments().map(|(at, _)| routine.parameters[at.0].as_str()).collect(),
            caller: if is_shimmed { shim::entry_point(api, function) } else { callers.add(api, names, function) },
            is_linked: is_linked(api, names, item),
            callbacks: plan.callbacks().map(callback).collect(),
            api,
            names,
            function,
            routine,
            plan,
            rows,
            steps,
        }
    }

    fn frame(&self, slots: &'a [Slot]) -> Frame<'a> {
        Frame { api: self.api, names: self.names, slots }
    }

    fn to_set_up(&self) -> Vec<SlotId> {
        (0..self.rows.len()).filter(|at| self.rows[*at].needs_setting_up(self.api)).map(SlotId).collect()
    }

    /// Which of R's arguments a slot is.
    fn argument(&self, slot: &SlotId) -> usize {
        self.plan.arguments().take_while(|(earlier, _)| earlier < slot).count()
    }
}

fn size_of(layout: crate::c::Layout) -> u64 {
    layout.size
}

fn gives_up(op: &Op, argument: SlotId) -> bool {
    match op {
        Op::PrepareToFree(slots) => slots.contains(&argument),
        Op::Disown { slot, .. } => *slot == argument,
        _ => false,
    }
}

fn searches(op: &Op, argument: SlotId) -> bool {
    let is_its_bytes = |contents: &Contents| matches!(contents, Contents::Bytes(slot, _) if *slot == argument);
    matches!(op, Op::Keep { kept, .. } if kept.contents.iter().any(is_its_bytes))
}

impl<'a> Variable<'a> {
    pub fn new(types: &mut Types<'a>, index: usize) -> Self {
        let (api, names, item) = (types.api, types.names, Item::Variable(index));
        let (variable, id, name) = (&api.variables[index], &names.variables[index], symbol(names.of(item)));
        let (is_linked, is_settable) =
            (is_linked(api, names, item) && variable.locator.is_none(), is_settable(api, variable));
        Self { api, names, variable, ty: types.value(&variable.value), is_linked, id, name, is_settable }
    }
}

/// For the report: `name(arguments) -> results`.
pub fn signature(job: &Job<Options>, names: &Names, id: FunctionId) -> String {
    let results: Vec<&str> = job.plans[id].results.iter().map(|output| output.name.wanted(TARGET)).collect();
    let results = match results.as_slice() {
        [] => String::new(),
        [one] => format!(" -> {one}"),
        all => format!(" -> {}({})", if job.api[id].results_as_vector { "c" } else { "list" }, all.join(", ")),
    };
    format!("{}({}){results}", symbol(names.of(Item::Function(id))), names.functions[id.0].formals)
}
