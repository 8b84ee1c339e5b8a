//! Callbacks: for each, a type for the user's subprogram and an entry point that C calls.
//!
//! An access-to-subprogram value is one word, so it travels as C's user data, and nothing is allocated.

use super::super::names;
use super::super::syntax::{Comment, Formal, Profile, call};
use super::super::types::{Class, Definition, Frame, Ty, Typed, Types};
use super::reading::{Hold, Read};
use super::subject::Subject;
use crate::lower::{Callback, Life, Output, Reading, Size, SlotId};
use crate::names::Scope;
use askama::Template;

/// What a wrapper needs in order to hand a callback to C.
#[derive(Clone)]
pub struct Trampoline {
    /// Of the user's subprogram.
    pub profile: Profile,
    pub ty: Ty,
    pub life: Life,
    /// The entry point, or for [`Route::Table`] the array of them.
    pub entry: String,
    pub route: Route,
}

/// How the entry point finds the user's subprogram.
#[derive(Clone)]
pub enum Route {
    UserData,
    /// In this thread-local variable, for the length of the call.
    Variable(String),
    /// In this `Relay.Table`, under the number of the entry point.
    Table(String),
}

#[derive(Template)]
#[template(path = "ada/entry-point.adb.txt")]
struct EntryPoint<'a> {
    callback: &'a Callback,
    trampoline: &'a Trampoline,
    name: String,
    /// For a table, the instances of the entry point.
    instances: Vec<String>,
    /// The type as which C takes it.
    pointer: &'a Ty,
    profile: Profile,
    /// C's arguments, and the name of the carrier of each that comes in one.
    incoming: Vec<(Typed, Option<String>)>,
    unread: Vec<String>,
    reads: Vec<Read>,
    /// The types of the subprogram's result and of the entry point's, and whether the second is a carrier.
    result: Option<(Ty, Ty, bool)>,
    threads: Option<&'static str>,
    frame: &'a Frame,
}

impl EntryPoint<'_> {
    fn has_declarations(&self) -> bool {
        self.reads.iter().any(Read::has_declarations)
    }

    /// The call of the subprogram at the address `target`.
    fn invocation(&self, target: &str) -> String {
        let actuals: Vec<&String> = self.reads.iter().map(|read| &read.value).collect();
        call(&[&self.frame.convert_address(target, &self.trampoline.ty), "all"].join("."), &actuals)
    }
}

/// Declares the type of a callback, and adds its entry point to the body of the subject's unit.
pub fn trampoline(types: &mut Types, subject: &Subject, slot: SlotId, callback: &Callback) -> Trampoline {
    let (site, unit, slots) = (subject.site(slot), subject.unit, &callback.slots[..callback.returned.0]);
    let names = names::members(&mut Scope::case_insensitive(), slots.iter().map(|slot| &slot.name));
    let frame = &Frame::new(names.iter().map(String::as_str).chain(["Entry_Number"]));
    let (mut received, mut incoming) = (Vec::new(), Vec::new());
    for (name, slot) in names.iter().zip(slots) {
        let ty = types.spell(&slot.ty, &format!("{site}_{name}"));
        let carrier = types.carrier(&slot.ty, &ty);
        let carried = carrier.as_ref().map(|_| frame.name(&format!("{name}_By_Copy")));
        received.push(Formal::new(carried.as_ref().unwrap_or(name), &carrier.as_ref().unwrap_or(&ty).text));
        incoming.push((Typed::new(name, &ty), carried));
    }
    let result = callback[callback.returned].value().map(|value| {
        let stored = types.spell(&callback.signature.returns, &format!("{site}_Result"));
        let carrier = types.carrier(&callback.signature.returns, &stored);
        (types.thick(value, &stored, types.default_devices()), carrier.clone().unwrap_or(stored), carrier.is_some())
    });
    let (formals, reads) =
        callback.arguments.iter().filter_map(|output| argument(types, frame, callback, &incoming, output)).unzip();
    let profile = Profile { formals, returns: result.as_ref().map(|(ty, ..)| ty.text.clone()) };

    let mut fresh = |what: &str| types.sources.fresh(&[&site, what].join("_"));
    let (type_name, name) = (fresh("Callback"), fresh("Entry"));
    let (route, entry, instances) = match (callback.user_data, callback.life) {
        (Some(_), _) => (Route::UserData, name.clone(), Vec::new()),
        (None, Life::Call) if !subject.function.blocking => {
            (Route::Variable(fresh("Current")), name.clone(), Vec::new())
        }
        (None, _) => {
            // As many as Relay.Entry_Number has.
            let instances = (1..=8).map(|number| fresh(&format!("Entry_{number}"))).collect();
            (Route::Table(fresh("Table")), fresh("Entry_Points"), instances)
        }
    };
    let definition = Definition::Subprogram { profile: profile.clone(), foreign: false };
    types.sources.declare_type(unit, &type_name, definition, Comment::default());
    types.sources.export(unit, &type_name, Comment::default());
    let ty = Ty::own(unit, &type_name, Class::Access);
    let trampoline = &Trampoline { profile, ty, life: callback.life, entry, route };

    let profile = Profile { formals: received, returns: result.as_ref().map(|(_, ty, _)| ty.text.clone()) };
    let unread = (0..).zip(names).filter(|(at, _)| !is_read(callback, SlotId(*at))).map(|(_, name)| name).collect();
    let (pointer, threads) = (&subject.parameter(slot).ty, subject.threads());
    let view = EntryPoint {
        callback,
        trampoline,
        name,
        instances,
        pointer,
        profile,
        incoming,
        unread,
        reads,
        result,
        threads,
        frame,
    };
    types.sources.units[unit].body.push(frame.piece(&view));
    trampoline.clone()
}

/// A parameter of the user's subprogram, and what to pass for it.
fn argument(
    types: &mut Types,
    frame: &Frame,
    callback: &Callback,
    incoming: &[(Typed, Option<String>)],
    output: &Output,
) -> Option<(Formal, Read)> {
    let (value, from) = (callback[output.slot].value()?, &incoming[output.slot.0].0);
    let ty = types.thick(value, &from.ty, types.default_devices());
    let read = match (&output.reading, types.slice(value)) {
        (Reading::Slice { length, .. }, Some(sequence)) => {
            let amount = match length {
                Some(Size::Fixed(length)) => Some(length.to_string()),
                Some(Size::OrZero(count)) => Some(incoming[count.0].0.guarded("Or_Zero")),
                _ => None,
            };
            Read::slice(frame, &sequence, from, amount, value.nullable, Hold::No)
        }
        _ => Read::value(frame, from, &ty, Hold::No),
    };
    Some((Formal::new(&from.code, &ty.text), read))
}

fn is_read(callback: &Callback, slot: SlotId) -> bool {
    let reads = |output: &Output| {
        output.slot == slot
            || matches!(output.reading, Reading::Slice { length: Some(Size::OrZero(count)), .. } if count == slot)
    };
    callback.user_data == Some(slot) || callback.arguments.iter().any(reads)
}
