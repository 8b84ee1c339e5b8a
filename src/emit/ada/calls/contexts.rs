//! What the package `Owners` has for each context: its record, and the subprograms that ask C about it.

use super::super::names::{Catalog, OWNERS, TARGET};
use super::super::syntax::{address_of, attribute, entity, lifetimes};
use super::super::types::{Frame, Ty, Typed, Types};
use super::keys;
use super::raw::{Raw, Raws};
use super::statuses::Helping;
use crate::api::{self, ContextId, FunctionId, Item};
use crate::lower::Op;
use askama::Template;
use std::collections::BTreeSet;

#[derive(Template)]
#[template(path = "ada/context.ada.txt")]
struct Context<'a> {
    name: &'a str,
    current: Option<String>,
    enter: Option<String>,
    locate: Option<String>,
    active: Option<String>,
    shared_as: Option<u32>,
}

/// A subprogram that calls C with its `Item`, and returns the last of the answers that C stores.
#[derive(Template)]
#[template(path = "ada/asking.ada.txt", blocks = ["spec", "body"])]
struct Asking {
    name: String,
    question: Question,
    answers: Vec<Typed>,
    statements: Vec<Helping>,
    /// The call that returns the answer, if C does not store it.
    returned: Option<Typed>,
    frame: Frame,
}

enum Question {
    Current,
    Enter,
    Locate,
    IsActive {
        has_number: bool,
    },
    /// From an argument of this type.
    Find(Ty),
}

/// The `Context_Access` for a context.
pub fn access(catalog: &Catalog, id: ContextId) -> String {
    match catalog.api[id].imported {
        None => attribute(&catalog.names.internals.context(id), "Access"),
        // Its type may be that of another copy of the run time.
        Some(_) => lifetimes("Context_At", &[&address(catalog, id)]),
    }
}

/// That of its record.
pub fn address(catalog: &Catalog, id: ContextId) -> String {
    let Some((package, there)) = catalog.api[id].imported else {
        return address_of(&catalog.names.internals.context(id));
    };
    let used = &catalog.used[package];
    address_of(&entity(&[used.root(), OWNERS].join("."), &used.names.internals.contexts[there.0]))
}

/// The name of the function that asks `function` for a context.
pub fn finder(catalog: &Catalog, function: FunctionId) -> String {
    ["Found_By_", catalog.names.of(Item::Function(function))].concat()
}

pub fn define_contexts(types: &mut Types, raws: &mut Raws) {
    let catalog = types.catalog;
    let contexts = catalog.api.contexts.iter().zip(&catalog.names.internals.contexts);
    for (context, name) in contexts.filter(|(context, _)| context.imported.is_none()) {
        define_context(types, raws, context, name);
    }
    let ops = catalog.plans.iter().flat_map(|(_, plan)| plan.ops());
    let finders = ops.filter_map(|op| if let Op::FindContext { function, .. } = op { Some(*function) } else { None });
    for function in finders.collect::<BTreeSet<_>>() {
        let question = Question::Find(raws.of(types, function).parameters[1].ty.clone());
        ask(types, raws, finder(catalog, function), question, &[function]);
    }
}

fn define_context(types: &mut Types, raws: &mut Raws, context: &api::Context, name: &str) {
    let (switching, counting) = (context.switching, context.counting);
    let mut define = |verb: &str, question, functions: &[FunctionId]| {
        let name = types.sources.fresh(&[verb, context.name.wanted(TARGET)].join("_"));
        ask(types, raws, name, question, functions)
    };
    let view = Context {
        name,
        current: switching.map(|switching| define("Current", Question::Current, &[switching.current])),
        enter: switching.map(|switching| define("Enter", Question::Enter, &[switching.enter])),
        locate: (switching.and(counting))
            .map(|counting| define("Locate", Question::Locate, &[counting.retain, counting.let_go])),
        active: (counting.and_then(|counting| counting.active))
            .map(|active| define("Is_Active", Question::IsActive { has_number: switching.is_some() }, &[active])),
        shared_as: context.shared_as.as_deref().map(keys::number),
    };
    types.sources.declare(OWNERS, &view, Vec::new());
}

/// Defines a subprogram that calls these functions in turn, and returns its name.
fn ask(types: &mut Types, raws: &mut Raws, name: String, question: Question, functions: &[FunctionId]) -> String {
    let frame = Frame::new(["Item", "From"].into_iter().chain(Helping::NAMES));
    let mut view = Asking { name, question, answers: Vec::new(), statements: Vec::new(), returned: None, frame };
    for function in functions {
        let raw = raws.of(types, *function);
        let call = view.call(types, *function, &raw);
        if matches!(view.question, Question::Current) && raw.parameters.is_empty() {
            view.returned = Some(call);
        } else {
            view.statements.push(Helping::checked(types.catalog, *function, &raw, call));
        }
    }
    types.sources.define(OWNERS, &view.as_spec(), &view.as_body(), &view.frame);
    view.name
}

impl Asking {
    fn call(&mut self, types: &mut Types, function: FunctionId, raw: &Raw) -> Typed {
        let (api, frame) = (types.api, &self.frame);
        let mut declared = api[function].signature.parameters.iter().enumerate();
        raw.call(|parameter| {
            let pointee = declared.next().and_then(|(position, declared)| match self.question {
                Question::Enter => None,
                Question::Find(_) if position > 0 => None,
                _ => api.c.pointee(&declared.ty),
            });
            let Some((to, _)) = pointee else {
                let is_typed = matches!(self.question, Question::Find(_));
                return if is_typed { "Item".to_owned() } else { frame.convert_word("Item", &parameter.ty) };
            };
            let ty = parameter.cell.clone().unwrap_or_else(|| types.spell(to, &self.name));
            let answer = frame.name("Answer");
            self.answers.push(Typed::new(&answer, &ty));
            match parameter.cell {
                Some(_) => attribute(&answer, "Unchecked_Access"),
                None => frame.convert_address(&address_of(&answer), &parameter.ty),
            }
        })
    }
}
