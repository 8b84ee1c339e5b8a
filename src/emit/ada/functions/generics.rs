//! The generic form of a wrapper, whose formal subprograms are its callbacks.

use super::super::code::{Aspect, Body, Declaration, Profile, attribute, call, own};
use super::super::frame::Frame;
use super::super::generator::Generator;
use super::Retired;
use crate::api::{Function, Role, Scope};
use askama::Template;

#[derive(Template)]
#[template(path = "ada/callbacks.ada.txt", block = "generic")]
struct Spec<'a> {
    formals: &'a [Declaration],
    package: Option<&'a str>,
    declaration: &'a Declaration,
}

#[derive(Template)]
#[template(path = "ada/callbacks.ada.txt", block = "generic_body")]
struct Implementation<'a> {
    package: Option<&'a str>,
    /// Ada has no access to a formal subprogram, so one of these calls each.
    forwards: Vec<Body>,
    body: Body,
}

#[derive(Template)]
#[template(path = "ada/callbacks.ada.txt", block = "renaming")]
struct Renaming<'a> {
    keyword: &'a str,
    name: &'a str,
    of: String,
}

impl Generator<'_> {
    /// It is a subprogram, or a package if a callback outlives the call: C may then call it while the instance lives.
    pub(super) fn generic_form(
        &mut self,
        unit: &str,
        function: &Function,
        wrapper: &Declaration,
        callbacks: Vec<Declaration>,
        aspects: Vec<Aspect>,
    ) {
        let name = self.fresh(&format!("Generic_{}", wrapper.name));
        let outlives = |role: &Role| matches!(role, Role::Callback(callback) if callback.scope != Scope::Call);
        let package = function.parameters.iter().any(|it| outlives(&it.role)).then_some(name.as_str());
        let inner = callbacks.iter().flat_map(|callback| callback.profile.names());
        let mut frame = Frame::new(
            &wrapper.profile.names().into_iter().chain(inner).chain([wrapper.name.clone()]).collect::<Vec<_>>(),
        );
        let (mut formals, mut actuals, mut forwards) = (Vec::new(), Vec::new(), Vec::new());
        for formal in &wrapper.profile.formals {
            let Some(callback) = callbacks.iter().find(|callback| callback.name == formal.name) else {
                formals.push(formal.clone());
                actuals.push(formal.name.clone());
                continue;
            };
            // A parameter of the callback may have the callback's own name.
            let is_hidden = callback.profile.names().iter().any(|it| it.eq_ignore_ascii_case(&callback.name));
            let target = if is_hidden { format!("{name}.{}", callback.name) } else { callback.name.clone() };
            let (forward, mut inner) = (frame.name(&format!("Call_{}", callback.name)), Frame::new(&[]));
            inner.steps.push(callback.profile.pass_on(call(&target, &callback.profile.names())));
            forwards.push(inner.into_body(&forward, callback.profile.clone()).0);
            actuals.push(attribute(&forward, "Unrestricted_Access"));
        }
        frame.steps.push(wrapper.profile.pass_on(call(&own(unit, &wrapper.name), &actuals)));
        let declaration = Declaration {
            name: if package.is_some() { wrapper.name.clone() } else { name.clone() },
            profile: Profile { formals, returns: wrapper.profile.returns.clone() },
            aspects,
            ..Declaration::default()
        };
        let (body, hiding) = frame.into_body(&declaration.name, declaration.profile.clone());
        self.declare_for_host(unit, &Spec { formals: &callbacks, package, declaration: &declaration }, hiding.clone());
        self.implement(unit, &Implementation { package, forwards, body }, hiding);
        if unit != self.package {
            let keyword = package.map_or(declaration.profile.keyword(), |_| "package");
            let renaming = Renaming { keyword, name: &name, of: own(unit, &name) }.to_string();
            self.declare_for_host(self.package, &Retired { renaming, is_marked: false }, Vec::new());
        }
    }
}
