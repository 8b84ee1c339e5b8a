//! Callbacks: for each, a type for the user's subprogram and an entry point that C calls.
//!
//! An access-to-subprogram value is one word, so it travels as C's user data, and nothing is allocated.
//! Callbacks that outlive their calls share an entry point if they are alike, since a library may know one by it.

use super::super::names::{self, CHECKS};
use super::super::syntax::{Comment, Formal, Profile, call, own};
use super::super::types::{Carrier, Class, Definition, Frame, Ty, Typed, Types};
use super::errands::errand_among;
use super::raw::Raws;
use super::reading::{Hold, Read};
use super::statuses::Helping;
use super::subject::Subject;
use super::terms::{self, Incoming};
use crate::api::{Meaning, Operand, Value};
use crate::lower::{Callback, Life, Output, Reading, Size, SlotId};
use crate::names::Scope;
use askama::Template;
use indexmap::IndexMap;

/// What a wrapper needs in order to hand a callback to C.
#[derive(Clone)]
pub struct Trampoline {
    /// Of the user's subprogram.
    pub profile: Profile,
    pub ty: Ty,
    pub life: Life,
    /// The unit that has the entry point.
    pub unit: String,
    /// The entry point, or for [`Route::Table`] the function that gives each.
    pub entry: String,
    /// The type in which that function gives them.
    pub pointer: Ty,
    pub route: Route,
}

/// How the entry point finds the user's subprogram.
#[derive(Clone)]
pub enum Route {
    /// If the entry point also serves callbacks that last, this thread-local variable has one that does not.
    UserData(Option<String>),
    /// In this thread-local variable, for the length of the call.
    Variable(String),
    /// In this `Relay.Table`, under the number of the entry point.
    Table(String),
}

/// The entry points of a binding, by what they do, each with the number of parameters that it serves.
#[derive(Default)]
pub struct EntryPoints<'a>(IndexMap<String, (EntryPoint<'a>, usize)>);

#[derive(Template)]
#[template(path = "ada/entry-point.adb.txt", blocks = ["spec", "body"])]
struct EntryPoint<'a> {
    callback: &'a Callback,
    trampoline: Trampoline,
    name: String,
    /// For a table, the instances of the entry point.
    instances: Vec<String>,
    is_shared: bool,
    profile: Profile,
    /// C's arguments, and how each that comes in a carrier is taken out of that.
    incoming: Vec<(Typed, Option<String>)>,
    /// The address of the user's subprogram, if the user data leads to it.
    found: Option<String>,
    alarm: Option<Helping>,
    unread: Vec<String>,
    reads: Vec<Read>,
    /// The types of the subprogram's result and of the entry point's, and the carrier if the second is one.
    result: Option<(Ty, Ty, Option<Carrier>)>,
    frame: Frame,
}

impl Trampoline {
    /// A reference to something that is declared beside the entry point.
    pub fn beside(&self, name: &str) -> String {
        own(&self.unit, name)
    }
}

impl EntryPoints<'_> {
    pub fn define(self, types: &mut Types) {
        /// How many different callbacks each parameter without user data can have at a time.
        const EACH: usize = 8;
        for (mut view, parameters) in self.0.into_values() {
            if let Route::Table(_) = view.trampoline.route {
                let instance = |number| types.sources.fresh(&format!("{}_{number}", view.name));
                view.instances = (1..=EACH * parameters).map(instance).collect();
            }
            let (unit, hiding) = (view.trampoline.unit.as_str(), view.frame.names());
            match view.is_shared {
                false => types.sources.implement(unit, &view.as_spec(), hiding),
                true => types.sources.declare(unit, &view.as_spec(), hiding),
            }
            types.sources.units[unit].body.push(view.frame.piece(&view.as_body()));
        }
    }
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

/// A parameter or a field that takes a callback.
pub struct Taker<'a> {
    /// What the things that are made for it are called after.
    pub site: String,
    /// The unit that declares the callback's type.
    pub unit: &'a str,
    /// The type in which C has it.
    pub pointer: &'a Ty,
    /// The function that it is a parameter of.
    pub subject: Option<&'a Subject<'a>>,
}

/// Declares the type of a callback, and finds it an entry point.
pub fn trampoline<'a>(
    types: &mut Types,
    raws: &mut Raws,
    entry_points: &mut EntryPoints<'a>,
    Taker { site, unit, pointer, subject }: Taker,
    callback: &'a Callback,
) -> Trampoline {
    let slots = &callback.slots[..callback.returned.0];
    let names = names::members(&mut Scope::case_insensitive(), slots.iter().map(|slot| &slot.name));
    let frame = Frame::new(names.iter().map(String::as_str).chain(["Entry_Number", "Number"]));
    let (mut received, mut incoming) = (Vec::new(), Vec::new());
    for (name, slot) in names.iter().zip(slots) {
        let ty = types.spell(&slot.ty, &format!("{site}_{name}"));
        let carrier = types.carrier(&slot.ty, &ty);
        let carried = carrier.as_ref().map(|_| frame.name(&format!("{name}_By_Copy")));
        received.push(Formal::new(carried.as_ref().unwrap_or(name), &carrier.as_ref().map_or(&ty, |it| &it.ty).text));
        incoming.push((Typed::new(name, &ty), carrier.zip(carried).map(|(carrier, carried)| carrier.unpack(&carried))));
    }
    let result = callback[callback.returned].value().map(|value| {
        let stored = types.spell(&callback.signature.returns, &format!("{site}_Result"));
        let carrier = types.carrier(&callback.signature.returns, &stored);
        (
            types.thick(value, &stored, types.default_devices()),
            carrier.as_ref().map_or(stored.clone(), |it| it.ty.clone()),
            carrier,
        )
    });
    let (mut formals, mut reads, mut readings) = (Vec::new(), Vec::new(), Vec::new());
    for output in &callback.arguments {
        let Some((ty, read)) = argument(types, &frame, callback, &incoming, output) else { continue };
        formals.push(Formal::new(&incoming[output.slot.0].0.code, &ty.text));
        readings.push((output.slot, &output.reading, ty.base.clone(), callback[output.slot].value().map(is_nullable)));
        reads.push(read);
    }
    let profile = Profile { formals, returns: result.as_ref().map(|(ty, ..)| ty.text.clone()) };
    let type_name = types.sources.fresh(&[&site, "Callback"].join("_"));
    let definition = Definition::Subprogram { profile: profile.clone(), foreign: false };
    types.sources.declare_type(unit, &type_name, definition, Comment::default());
    if subject.is_some() {
        types.sources.export(unit, &type_name, Comment::default());
    }
    let (ty, life) = (Ty::own(unit, &type_name, Class::Access), callback.life);

    let is_shared = life != Life::Call || subject.is_some_and(|it| may_name_a_lasting_one(it, callback));
    let likeness = match is_shared {
        false => site.clone(),
        true => {
            let taken: Vec<_> = incoming.iter().map(|(parameter, _)| &parameter.ty.base).collect();
            let given = result.as_ref().map(|(thick, stored, _)| (&thick.base, &stored.base, callback.on_error));
            let is_counted = life == Life::Once && callback.user_data.is_none();
            format!(
                "{:?}",
                (
                    taken,
                    readings,
                    given,
                    callback.user_data,
                    callback.finder,
                    callback.member,
                    &callback.alarm,
                    is_counted
                )
            )
        }
    };
    let found = callback.user_data.map(|slot| {
        let given = &incoming[slot.0].0;
        let data = callback.finder.map_or(given.clone(), |finder| raws.of(types, finder).call_with(&frame, given));
        let data = frame.convert(&data, &Ty::address());
        callback.member.map_or(data.clone(), |member| call(&own("Relay", "Member"), &[data, (member + 1).to_string()]))
    });
    let alarm = callback.alarm.as_ref().map(|alarm| {
        let call = errand_among(types, raws, &frame, alarm, &Vec::from_iter(incoming.iter().map(|(given, _)| given)));
        Helping::ignoring_failure(&raws.of(types, alarm.function), call)
    });
    let (view, parameters) = entry_points.0.entry(likeness).or_insert_with(|| {
        let mut fresh = |what: &str| types.sources.fresh(&[&site, what].join("_"));
        let name = fresh("Entry");
        let (route, entry) = match (callback.user_data, life) {
            (Some(_), _) => (Route::UserData(None), name.clone()),
            (None, Life::Call) if subject.is_some_and(|it| !it.function.blocking) => {
                (Route::Variable(fresh("Current")), name.clone())
            }
            (None, _) => (Route::Table(fresh("Table")), fresh("Entry_Points")),
        };
        let unit = if is_shared { CHECKS } else { unit }.to_owned();
        let trampoline =
            Trampoline { profile: profile.clone(), ty: ty.clone(), life, unit, entry, pointer: pointer.clone(), route };
        let profile = Profile { formals: received, returns: result.as_ref().map(|(_, ty, _)| ty.text.clone()) };
        let unread = (0..).zip(names).filter(|(at, _)| !is_read(callback, SlotId(*at))).map(|(_, name)| name).collect();
        let instances = Vec::new();
        (
            EntryPoint {
                callback,
                is_shared,
                trampoline,
                name,
                instances,
                profile,
                incoming,
                found,
                alarm,
                unread,
                reads,
                result,
                frame,
            },
            0,
        )
    });
    *parameters += 1;
    let mut route = view.trampoline.route.clone();
    if let (Route::UserData(brief), true) = (&mut view.trampoline.route, is_shared) {
        let name = || types.sources.fresh(&[&site, "Current"].join("_"));
        route = Route::UserData((life == Life::Call).then(|| brief.get_or_insert_with(name).clone()));
    }
    Trampoline { profile, ty, life, route, ..view.trampoline.clone() }
}

/// Whether a callback for the length of a call may be given only so that C can find one that it has, as to remove that.
fn may_name_a_lasting_one(subject: &Subject, brief: &Callback) -> bool {
    let unit = &subject.catalog.api.c;
    let types = |callback: &Callback| Vec::from_iter(callback.signature.types().map(|ty| unit.canonical(ty)));
    let mut all = subject.catalog.plans.iter().flat_map(|(_, plan)| plan.callbacks());
    brief.user_data.is_some()
        && !subject.function.blocking
        && all.any(|(_, other)| other.life != Life::Call && types(other) == types(brief))
}

fn is_nullable(value: &Value) -> bool {
    value.nullable && matches!(value.meaning, Meaning::Slice(_))
}

/// The type of a parameter of the user's subprogram, and what to pass for it.
fn argument(
    types: &mut Types,
    frame: &Frame,
    callback: &Callback,
    incoming: &[(Typed, Option<String>)],
    output: &Output,
) -> Option<(Ty, Read)> {
    let (value, from) = (callback[output.slot].value()?, &incoming[output.slot.0].0);
    let ty = types.thick(value, &from.ty, types.default_devices());
    let read = match (&output.reading, types.slice(value)) {
        (Reading::Slice { length, .. }, Some(sequence)) => {
            let amount = match length {
                Some(Size::Fixed(length)) => Some(length.to_string()),
                Some(Size::OrZero(count)) => Some(incoming[count.0].0.guarded("Or_Zero")),
                Some(Size::Formula { formula, of }) => {
                    let objects = incoming.iter().map(|(object, _)| object).collect();
                    Some(terms::size(&Incoming { catalog: types.catalog, objects }, formula, *of))
                }
                _ => None,
            };
            Read::slice(frame, &sequence, from, amount, (value.nullable, None), Hold::No)
        }
        _ => Read::value(frame, from, &ty, Hold::No),
    };
    Some((ty, read))
}

fn is_read(callback: &Callback, slot: SlotId) -> bool {
    let reads = |output: &Output| {
        output.slot == slot
            || matches!(output.reading, Reading::Slice { length: Some(Size::OrZero(count)), .. } if count == slot)
            || matches!(&output.reading, Reading::Slice { length: Some(Size::Formula { formula, .. }), .. } if formula.term.reads(slot.0))
    };
    let is_told = callback.alarm.iter().any(|alarm| alarm.arguments.contains(&Operand::Parameter(slot.0)));
    is_told || callback.user_data == Some(slot) || callback.arguments.iter().any(reads)
}
