//! The calls that a light wrapper makes for its own ends: to ask for a length, and to free what nobody gets.

use super::super::super::names::cased;
use super::super::super::syntax::{attribute, call, own};
use super::super::super::types::{Class, Typed};
use super::places::is_given;
use super::sizes::{Moment, operand};
use super::statement::{Local, Statement};
use super::wrapper::Wrapper;
use crate::api::FunctionId;
use crate::lower::{Discard, Disposal, Given, Size, Storage};

impl Wrapper<'_, '_> {
    /// Calls a function with these arguments, and gives the object for each of its slots that has one.
    fn errand(&mut self, id: FunctionId, arguments: &[Typed], out: &mut Vec<Statement>) -> Vec<Option<Typed>> {
        let (plan, raw) = (&self.subject.catalog.plans[id], self.raws.of(self.types, id));
        let stem = cased(&self.types.api[id].name.c);
        let (mut arguments, mut actuals, mut objects) = (arguments.iter(), Vec::new(), Vec::new());
        for ((_, slot), parameter) in plan.parameters().zip(&raw.parameters) {
            let given = (slot.given != Given::Never).then(|| arguments.next()).flatten();
            let mut object = None;
            actuals.push(match (&slot.storage, given, &parameter.cell) {
                (Storage::Constant(value), ..) => self.frame.literal(*value, &parameter.ty),
                (Storage::Value(_), Some(given), _) if given.ty.text.starts_with("access ") => {
                    self.frame.convert_address(&given.address(), &parameter.ty)
                }
                (Storage::Value(_), Some(given), _) => self.frame.convert(given, &parameter.ty),
                (Storage::Cell(_), _, Some(ty)) if parameter.ty.class == Class::Access => {
                    let name = [stem.as_str(), &parameter.name].join("_");
                    let cell = object.insert(self.local(&name, ty, |local| Local { is_aliased: true, ..local }));
                    out.push(match given {
                        Some(given) => Statement::Assign(cell.code.clone(), self.frame.convert(given, ty)),
                        None => Statement::clear(cell),
                    });
                    attribute(&cell.code, "Unchecked_Access")
                }
                _ => {
                    self.obstacle = Some("ask for a length, or free a result, through a function that takes an array");
                    String::new()
                }
            });
            objects.push(object);
        }
        let (invocation, quiet) = (call(&raw.reference, &actuals), |local| Local { is_quiet: true, ..local });
        let returned = raw.returns.as_ref().map(|ty| self.local(&format!("{stem}_Result"), ty, quiet));
        out.push(match &returned {
            Some(object) => Statement::Assign(object.code.clone(), invocation),
            None => Statement::Call(invocation),
        });
        objects.into_iter().chain([returned]).collect()
    }

    /// A size in the body. If it is another function's answer, the statements that ask come first. That function's
    /// failure is this one's where they have the same kind of status.
    pub fn worked_out(&mut self, size: &Size, out: &mut Vec<Statement>) -> String {
        let Size::Asked(id, slots) = operand(size) else { return self.size(size, Moment::Body, None) };
        let (subject, plan) = (self.subject, &self.subject.catalog.plans[*id]);
        let arguments: Vec<Typed> =
            slots.iter().map(|slot| Typed::new(&self.places[slot.0].actual, &subject.parameter(*slot).ty)).collect();
        let objects = self.errand(*id, &arguments, out);
        if let Some((theirs, Some(status))) = plan.status.map(|status| (status, &objects[status.slot.0])) {
            let test = self.statuses.test(self.types, self.raws, theirs.domain, &status.ty);
            let fails = call(&own(&self.statuses.unit, &test), &[&status.code]);
            let ours = subject.plan.status.filter(|ours| ours.domain == theirs.domain).map(|it| self.object(it.slot));
            out.push(match ours.filter(|ours| ours.ty.base == status.ty.base) {
                Some(ours) => {
                    Statement::If(fails, vec![Statement::Assign(ours.code, status.code.clone()), self.leave()])
                }
                None => Statement::Require(format!("not {fails}")),
            });
        }
        let answer = plan.results.first().and_then(|output| objects.get(output.slot.0)?.as_ref());
        self.size(size, Moment::Body, answer)
    }

    pub fn discard(&mut self, discard: &Discard, out: &mut Vec<Statement>) {
        let free = match discard.by {
            Disposal::Handle(kind) => self.types.api[kind].free,
            Disposal::Function(function) => Some(function),
        };
        let (place, plan) = (&self.places[discard.slot.0], self.subject.plan);
        // An array starts as nulls, so how much of it C filled does not matter.
        let (array, object) = match (&place.array, &place.object) {
            (Some(array), _) => {
                let element = array.element.as_ref().map(|ty| Typed::new(self.frame.name("Element"), ty));
                (Some(array.object.code.clone()), element)
            }
            (None, object) => (None, object.clone()),
        };
        let (Some(free), Some(object)) = (free, object) else { return };
        let mut body = Vec::new();
        self.errand(free, std::slice::from_ref(&object), &mut body);
        let is_shown = plan.result_of(discard.slot).is_some() && plan.status.is_none_or(|it| it.slot != discard.slot);
        body.extend(is_shown.then(|| Statement::clear(&object)));
        let freeing = Statement::If(is_given(&object), body);
        out.push(match array {
            Some(array) => Statement::Each(object.code, array, vec![freeing]),
            None => freeing,
        });
    }
}
