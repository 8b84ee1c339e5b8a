//! Calls whose arguments never change, and the listeners among those arguments.

use super::super::names::CHECKS;
use super::super::syntax::{Formal, Profile, address_of};
use super::super::types::{Frame, Ty, Typed, Types};
use super::raw::Raws;
use super::statuses::Helping;
use crate::api::{Errand, Listener, Operand};
use crate::c::Type;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/errands.ada.txt", blocks = ["start_spec", "start_body"])]
struct Start {
    statements: Vec<Helping>,
    forgets: bool,
    frame: Frame,
}

#[derive(Template)]
#[template(path = "ada/listener.adb.txt")]
struct Listening<'a> {
    name: &'a str,
    listener: &'a Listener,
    profile: Profile,
    parameters: Vec<Typed>,
    unread: Vec<String>,
    zero: Option<String>,
}

/// The call, in a subprogram that has this frame. Only one in `Checks` can have a listener.
pub fn errand(types: &mut Types, raws: &mut Raws, frame: &Frame, errand: &Errand) -> Typed {
    errand_among(types, raws, frame, errand, &[])
}

/// Likewise, inside a callback that has these parameters.
pub fn errand_among(
    types: &mut Types,
    raws: &mut Raws,
    frame: &Frame,
    errand: &Errand,
    parameters: &[&Typed],
) -> Typed {
    let listener = errand.listener().map(|listener| define_listener(types, listener)).unwrap_or_default();
    let mut operands = errand.arguments.iter();
    raws.of(types, errand.function).call(|parameter| match operands.next() {
        Some(Operand::Integer(value)) => frame.literal(*value, &parameter.ty),
        Some(Operand::Parameter(position)) => frame.convert(parameters[*position], &parameter.ty),
        _ => frame.convert_address(&address_of(&listener), &parameter.ty),
    })
}

/// Likewise, as a statement that does not mind a failure.
pub fn statement(types: &mut Types, raws: &mut Raws, frame: &Frame, it: &Errand) -> Helping {
    let call = errand(types, raws, frame, it);
    Helping::ignoring_failure(&raws.of(types, it.function), call)
}

/// Returns its name.
fn define_listener(types: &mut Types, listener: &Listener) -> String {
    let (unit, signature, name) = (&types.api.c, &listener.signature, types.sources.fresh("Listener"));
    let spell = |ty: &Type| match unit.scalar(ty) {
        Some(scalar) => Ty::sized(unit.platform.layout(scalar).size, unit.platform.is_signed(scalar)),
        None => Ty::address(),
    };
    let parameters =
        signature.parameters.iter().zip(1..).map(|(it, number)| Typed::new(format!("Arg_{number}"), &spell(&it.ty)));
    let parameters: Vec<Typed> = parameters.collect();
    let returns = (!unit.is_void(&signature.returns)).then(|| spell(&signature.returns));
    let formals = parameters.iter().map(|it| Formal::new(&it.code, &it.ty.text)).collect();
    let profile = Profile { formals, returns: returns.as_ref().map(|ty| ty.text.clone()) };
    let unread = parameters.iter().enumerate().filter(|(at, _)| *at != listener.text && Some(*at) != listener.code);
    let (unread, zero) = (unread.map(|(_, it)| it.code.clone()).collect(), returns.and_then(|ty| ty.literal(0)));
    let hiding = profile.names();
    types.sources.implement(CHECKS, &Listening { name: &name, listener, profile, parameters, unread, zero }, hiding);
    name
}

pub fn define_start(types: &mut Types, raws: &mut Raws) {
    let (catalog, frame) = (types.catalog, Frame::new(Helping::NAMES));
    let checked = |it: &Errand| {
        let call = errand(types, raws, &frame, it);
        Helping::checked(catalog, it.function, &raws.of(types, it.function), call)
    };
    let statements = catalog.api.on_load.iter().map(checked).collect();
    let view = Start { statements, forgets: catalog.api.handler.is_some(), frame };
    if !view.statements.is_empty() {
        types.sources.define(CHECKS, &view.as_start_spec(), &view.as_start_body(), &view.frame);
    }
}
