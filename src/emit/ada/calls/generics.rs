//! The generic form of a wrapper, whose formal subprograms are its callbacks.

use super::super::syntax::{Comment, Declaration, Profile, attribute, call, own};
use super::super::types::{Frame, Sources, Typed};
use super::signature::Signature;
use super::subject::Subject;
use crate::lower::Life;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/generic.ada.txt", blocks = ["spec", "body"])]
struct Generic<'a> {
    /// If a callback outlives the call. It must then be at library level.
    package: Option<&'a str>,
    declaration: Declaration<'a>,
    callbacks: Vec<Callback<'a>>,
    invocation: String,
}

struct Callback<'a> {
    name: &'a str,
    profile: &'a Profile,
    /// Ada has no access to a formal subprogram, so one of this name makes this call of it.
    forward: String,
    invocation: String,
    /// If it outlives the call, the constant that points at that one.
    pointer: Option<Typed>,
}

/// `callee` is the overload with this signature, and `stem` what the unit is called after. Returns the word for the kind
/// of generic unit that it is, and its name.
pub fn define_generic(
    sources: &mut Sources,
    subject: &Subject,
    signature: &Signature,
    (stem, callee): (&str, &str),
    obsolescent: Option<&str>,
) -> (&'static str, String) {
    let name = sources.fresh(&format!("Generic_{stem}"));
    let package = signature.closures().any(|(_, trampoline)| trampoline.life != Life::Call).then_some(name.as_str());
    let frame = Frame::new(signature.hiding().into_iter().chain([callee.to_owned()]));
    let mut callbacks = Vec::new();
    for (callback, trampoline) in signature.closures() {
        // A parameter of the callback may have the callback's own name.
        let parameters = trampoline.profile.names();
        let is_hidden = parameters.iter().any(|parameter| parameter.eq_ignore_ascii_case(callback));
        let invocation = call(&if is_hidden { [&name, callback].join(".") } else { callback.to_owned() }, &parameters);
        let forward = frame.name(&format!("Call_{callback}"));
        let pointer = (trampoline.life != Life::Call)
            .then(|| Typed::new(frame.name(&format!("{callback}_Access")), &trampoline.ty));
        callbacks.push(Callback { name: callback, profile: &trampoline.profile, forward, invocation, pointer });
    }
    let forward = |name: &str| callbacks.iter().find(|callback| callback.name == name);
    let actual = |name: String| match forward(&name) {
        Some(Callback { pointer: Some(pointer), .. }) => pointer.code.clone(),
        Some(callback) => attribute(&callback.forward, "Unrestricted_Access"),
        None => name,
    };
    let actuals: Vec<String> = signature.profile.names().into_iter().map(actual).collect();
    let formals = signature.profile.formals.iter().filter(|formal| forward(&formal.name).is_none()).cloned().collect();
    let profile = &Profile { formals, returns: signature.profile.returns.clone() };
    let inner = if package.is_some() { callee } else { &name };
    let declaration = Declaration { name: inner, profile, is_inline: false, obsolescent, comment: Comment::default() };
    let view = Generic { package, declaration, callbacks, invocation: call(&own(subject.unit, callee), &actuals) };
    sources.define(subject.unit, &view.as_spec(), &view.as_body(), &frame);
    (package.map_or(profile.keyword(), |_| "package"), name.clone())
}
