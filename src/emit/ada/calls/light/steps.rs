//! A plan's steps, as a light wrapper's precondition and statements.

use super::super::super::syntax::{address_of, attribute, call, is_among, own, support};
use super::super::super::types::{Class, Ty, Typed};
use super::places::{is_given, late_room, sized_by};
use super::sizes::Moment;
use super::statement::Statement;
use super::wrapper::{Array, Wrapper};
use crate::api::CodeSource;
use crate::lower::{Condition, Op, Output, Reading, Requirement, Size, SlotId, Storage};

/// An amount as a number of elements, of which each is `scale`. `rounding` is the run time's function that divides.
fn elements(rounding: &str, amount: &str, scale: u64) -> String {
    if scale == 1 { call("Natural", &[amount]) } else { support(rounding, &[amount, &scale.to_string()]) }
}

fn calls_c(op: &Op) -> bool {
    matches!(op, Op::Call { .. }) || op.body().iter().any(calls_c)
}

impl Wrapper<'_, '_> {
    pub fn body(&mut self) -> Vec<Statement> {
        let (plan, mut out) = (self.subject.plan, Vec::new());
        for (slot, _) in plan.arguments() {
            let arrays = sized_by(plan, slot);
            if !arrays.is_empty() {
                self.step(&Op::Store { slot, size: Size::LengthOf(arrays) }, Moment::Entry, &mut out);
            }
        }
        let mut moment = Moment::Entry;
        for op in &plan.body {
            if calls_c(op) {
                moment = Moment::Body;
            }
            self.step(op, moment, &mut out);
        }
        out
    }

    fn steps(&mut self, ops: &[Op]) -> Vec<Statement> {
        let mut out = Vec::new();
        ops.iter().for_each(|op| self.step(op, Moment::Body, &mut out));
        out
    }

    /// At the `Entry`, C has not been called yet.
    fn step(&mut self, op: &Op, moment: Moment, out: &mut Vec<Statement>) {
        match op {
            Op::Convert(slot) => self.convert(*slot, out),
            Op::IndexToC(slot) => {
                if let Some(given) = self.places[slot.0].entry.clone() {
                    let (index, first) = (given.amount(), self.subject.plan[*slot].counts_from);
                    self.require(format!("{index} >= {first}"));
                    self.places[slot.0].entry = Some(Typed::new(format!("({index} - {first})"), &Ty::word()));
                }
                out.push(self.shift(*slot, "-"));
            }
            Op::IndexFromC { slot, .. } if *slot == self.subject.plan.returned => out.push(self.shift(*slot, "+")),
            // An argument must count as the user does after a failure too.
            Op::IndexFromC { slot, .. } => self.deliveries.insert(0, self.shift(*slot, "+")),
            Op::Require(requirement) => self.requirement(requirement, moment, out),
            Op::Clear(slot) => {
                let place = &self.places[slot.0];
                if let Some(object) = &place.object {
                    out.push(Statement::clear(object));
                    out.extend(Statement::presets(&object.code, &place.presets));
                }
            }
            Op::Store { slot, size } => self.store(*slot, size, moment, out),
            Op::Allocate { slot, length } => self.allocate(*slot, length, moment, out),
            Op::Hold { body, .. } | Op::InContextOf { body, .. } => out.extend(self.steps(body)),
            Op::Call { without, errno } => self.call(without, *errno, out),
            Op::Discard(discard) => self.discard(discard, out),
            Op::Check { allowed, on_failure, .. } => {
                let mut body = self.steps(on_failure);
                body.push(self.leave());
                out.push(Statement::If(self.fails(allowed), body));
            }
            // No memory is waiting to be freed, so a second try would fare no better.
            Op::When { condition: Condition::FailedWith(_), .. } => {}
            Op::When { condition, body } => {
                let body = self.steps(body);
                out.extend(self.condition(condition).and_then(|condition| Statement::when(condition, body)));
            }
            Op::Repeat { needed, room, tolerated, body } => {
                let (needed, room) = (self.size(needed, Moment::Body, None), self.object(*room).code);
                let fails = self.status().map(|_| self.fails(tolerated));
                let fails = fails.map(|fails| if tolerated.is_empty() { fails } else { format!("({fails})") });
                let condition =
                    Vec::from_iter(fails.into_iter().chain([format!("{needed} <= {room}")])).join(" or else ");
                out.push(Statement::Repeat(self.frame.name("Round"), condition, self.steps(body)));
            }
            Op::Return => self.subject.plan.results.iter().for_each(|output| self.read(output, out)),
            // Every result is read at the end, since no step lets go of anything. An array is given row by row.
            Op::Read(_) | Op::Arrange { .. } => {}
            // These need a table of handles, or closures, or a type's size. `support` says that each is not followed.
            Op::Initialize
            | Op::Start
            | Op::Lend { .. }
            | Op::TakeBack(_)
            | Op::Bundle { .. }
            | Op::GiveType { .. }
            | Op::NoteContext { .. }
            | Op::FindContext { .. }
            | Op::Install(_)
            | Op::Uninstall(_)
            | Op::PutOffFree(_)
            | Op::Use(_)
            | Op::PrepareToFree(_)
            | Op::MarkFreed(_)
            | Op::Disown { .. }
            | Op::Collect
            | Op::IfKnown { .. }
            | Op::Forget(_)
            | Op::Remember { .. }
            | Op::Keep { .. }
            | Op::LetGo { .. }
            | Op::Mark { .. }
            | Op::LetGoMarked { .. }
            | Op::BeginCapture { .. }
            | Op::Record(_)
            | Op::EndCapture { .. }
            | Op::RetainContext { .. }
            | Op::EndContext { .. }
            | Op::Rethrow { .. }
            | Op::Heed { .. } => {}
        }
    }

    /// Moves an index between the user's numbers and C's.
    fn shift(&self, slot: SlotId, sign: &str) -> Statement {
        let (Typed { code, ty }, first) = (self.object(slot), self.subject.plan[slot].counts_from);
        let position = call(&attribute(&ty.text, "Pos"), &[&code]);
        Statement::Assign(code, call(&attribute(&ty.text, "Val"), &[format!("{position} {sign} {first}")]))
    }

    fn preset_each(&self, array: &Array) -> Option<Statement> {
        let element = (!array.presets.is_empty()).then(|| self.frame.name("Element"))?;
        let body = Statement::presets(&element, &array.presets);
        Some(Statement::Each(element, array.object.code.clone(), body))
    }

    fn convert(&mut self, id: SlotId, out: &mut Vec<Statement>) {
        let (slot, array) = (&self.subject.plan[id], self.places[id.0].array.clone());
        if let (Storage::Span(span), Some(array)) = (&slot.storage, &array) {
            let (data, length) = (self.field(id, span.data), self.field(id, span.length));

            out.push(Statement::clear(&self.object(id)));
            out.push(Statement::Assign(
                data.code,
                self.frame.convert_address(&address_of(&array.object.code), &data.ty),
            ));
            out.push(Statement::Assign(length.code, call(&length.ty.text, &[&array.length])));
        }
        out.extend(Statement::presets(&self.object(id).code, &self.places[id.0].presets));
        out.extend(array.and_then(|array| self.preset_each(&array)));
    }

    /// Requires that an array's length and a size compare so.
    fn compare(&mut self, slot: SlotId, sign: &str, size: &Size, moment: Moment, out: &mut Vec<Statement>) {
        let Some(array) = self.places[slot.0].array.clone() else { return };
        let is_early = moment == Moment::Entry && self.is_known_on_entry(size);
        let amount = if is_early { self.size(size, Moment::Entry, None) } else { self.worked_out(size, out) };
        let condition = array.if_given(format!("{} {sign} {amount}", array.length));
        match is_early {
            _ if amount == array.length || (sign, amount.as_str()) == (">=", "0") => {}
            true => self.require(condition),
            false => out.push(Statement::Require(condition)),
        }
    }

    fn requirement(&mut self, requirement: &Requirement, moment: Moment, out: &mut Vec<Statement>) {
        match requirement {
            Requirement::Length { slot, length } => self.compare(*slot, "=", length, moment, out),
            Requirement::Room { slot, bytes } => self.compare(*slot, ">=", bytes, moment, out),
            Requirement::Unmoved(slot) => {
                if let (Storage::Span(span), Some(_)) = (&self.subject.plan[*slot].storage, &self.places[slot.0].array)
                {
                    let (data, start) = (self.field(*slot, span.data), address_of(&self.places[slot.0].name));
                    out.push(Statement::Require(support("Is_Same", &[&data.address(), &start])));
                }
            }
            // The first is part of its parameter, and the others need a table of handles.
            Requirement::NotNull(_) | Requirement::Kind(..) | Requirement::Side { .. } => {}
        }
    }

    fn store(&mut self, slot: SlotId, size: &Size, moment: Moment, out: &mut Vec<Statement>) {
        if moment == Moment::Entry && self.is_known_on_entry(size) {
            self.places[slot.0].entry = Some(Typed::new(self.size(size, Moment::Entry, None), &Ty::word()));
        }
        let (amount, object) = (self.worked_out(size, out), self.object(slot));
        let value = match &object.ty {
            ty if ty.base == Ty::word().base || matches!(size, Size::Fixed(_)) && ty.is_integer() => amount,
            ty if ty.is_integer() => call(&ty.text, &[amount]),
            ty => self.frame.convert_word(&amount, ty),
        };
        out.push(Statement::Assign(object.code, value));
    }

    /// The caller's array must be long enough. Where only C knows how long that is, the caller is told.
    fn allocate(&mut self, slot: SlotId, length: &Size, moment: Moment, out: &mut Vec<Statement>) {
        let Some(array) = self.places[slot.0].array.clone() else { return };
        match self.places[slot.0].needed.clone() {
            Some(needed) => {
                let room = self.size(length, Moment::Body, None);
                // Any array will do for the empty one with which C is asked.
                if matches!(out.last(), Some(Statement::Assign(target, value)) if *target == room && value == "0") {
                    return;
                }
                out.push(Statement::Assign(needed.clone(), elements("Elements", &room, array.scale)));
                let is_short = format!("{needed} > {}", attribute(&array.object.code, "Length"));
                out.push(Statement::If(is_short, vec![self.leave()]));
            }
            None => {
                if late_room(self.subject.plan, slot).is_some() {
                    self.notes.push(format!(
                        "Constraint_Error is raised if {} is shorter than C says it must be.",
                        array.object.code
                    ));
                }
                self.compare(slot, ">=", length, moment, out);
            }
        }
        // Numbers are left alone, so that one array can be both the input and the output.
        let is_text = self.subject.plan[slot].elements().is_some_and(|elements| elements.text);
        let has_numbers = array.element.as_ref().is_some_and(|ty| ty.is_integer() || ty.class == Class::Float);
        out.extend((is_text || !has_numbers || self.discards(slot)).then(|| Statement::clear(&array.object)));
        out.extend(self.preset_each(&array));
    }

    fn discards(&self, slot: SlotId) -> bool {
        self.subject.plan.ops().any(|op| matches!(op, Op::Discard(discard) if discard.slot == slot))
    }

    fn call(&mut self, without: &[SlotId], errno: bool, out: &mut Vec<Statement>) {
        let (subject, plan) = (self.subject, self.subject.plan);
        let actual = |(slot, _): (SlotId, _)| match without.contains(&slot) {
            true => self.frame.literal(0, &subject.parameter(slot).ty),
            false => self.places[slot.0].actual.clone(),
        };
        let invocation = call(&subject.raw.reference, &plan.parameters().map(actual).collect::<Vec<_>>());
        out.extend(errno.then(|| Statement::Assign(self.statuses.errno(self.types), "0".to_owned())));
        out.push(match &self.places[plan.returned.0].object {
            Some(result) => Statement::Assign(result.code.clone(), invocation),
            None => Statement::Call(invocation),
        });
    }

    /// The condition that the status is a failure, and its code is none of those that are `allowed`.
    fn fails(&mut self, allowed: &[i128]) -> String {
        let (Some(judged), Some(status)) = (self.subject.plan.status, self.status()) else { return "False".to_owned() };
        let test = self.statuses.test(self.types, self.raws, judged.domain, &status.ty);
        let (fails, word) = (call(&own(&self.statuses.unit, &test), &[&status.code]), self.object(judged.slot).word());
        let code = match self.types.api[judged.domain].code {
            _ if allowed.is_empty() => return fails,
            CodeSource::Status => word,
            CodeSource::Errno => call(&Ty::word().text, &[self.statuses.errno(self.types)]),
            CodeSource::Function(id) => self.raws.of(self.types, id).call_with_word(&self.frame, &word).word(),
        };
        format!("{fails} and then {}", is_among(&code, allowed, true))
    }

    /// None for one that guards only bookkeeping.
    fn condition(&mut self, condition: &Condition) -> Option<String> {
        match condition {
            Condition::Succeeded => Some(format!("not {}", self.fails(&[]))),
            Condition::Positive(slot) => Some(format!("{} > 0", self.object(*slot).amount())),
            Condition::Answered | Condition::FailedWith(_) | Condition::Equals(..) | Condition::Accepted(_) => None,
        }
    }

    /// Says how much of an array counts. Every other result already lies where the user gets it.
    fn read(&mut self, output: &Output, out: &mut Vec<Statement>) {
        let (slot, plan) = (output.slot, self.subject.plan);
        let Some(extent) = self.places[slot.0].extent.clone() else { return };
        let value = match (&output.reading, self.places[slot.0].array.clone()) {
            (Reading::Consumed(position), _) => call("Natural", &[self.field(slot, *position).guarded("Or_Zero")]),
            (Reading::Slice { length: Some(length), .. }, None) => {
                let (mut body, scale) = (Vec::new(), plan[slot].value().and_then(|value| self.types.slice(value)));
                let (length, scale) = (self.worked_out(length, &mut body), scale.map_or(1, |sequence| sequence.scale));
                body.push(Statement::Assign(extent.clone(), elements("Whole_Elements", &length, scale)));
                out.push(Statement::Assign(extent, "0".to_owned()));
                return out.push(Statement::If(is_given(&self.object(slot)), body));
            }
            (_, Some(array)) => {
                let mut filled = late_room(plan, slot).map_or(array.length.clone(), |room| self.object(room).code);
                if let Some(used) = &output.used {
                    filled = call(&attribute(&Ty::word().text, "Min"), &[self.worked_out(used, out), filled]);
                }
                let (name, count) = (&array.object.code, elements("Whole_Elements", &filled, array.scale));
                let count = match plan[slot].elements().is_some_and(|elements| elements.text) {
                    true if plan[slot].elements().is_some_and(|elements| elements.counted) => {
                        support("Length_Before_Padding", &[&address_of(name), &count])
                    }
                    true => support("Length_Before_Nul", &[&address_of(name), &count, &array.size.to_string()]),
                    false => count,
                };
                format!("{name}'First - 1 + {count}")
            }
            _ => return,
        };
        out.push(Statement::Assign(extent, value));
    }
}
