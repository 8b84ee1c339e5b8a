//! Callbacks and their user data.

use super::candidates::{parameter_names, slots};
use super::inference::inferred;
use super::parameters::Draft;
use super::{Candidate, Site, recast};
use crate::api::{
    Callback, CallbackParameter, CallbackRole, Direction, Function, Meaning, Role, Scope, SliceLength, Source, Term,
};
use crate::c;
use crate::diag::{Diagnostic, Span};
use crate::resolve::matching::{Owner, Slot};
use crate::resolve::values::Usage;
use crate::resolve::{Resolver, Step};
use crate::spec::{self, Delivery, Settings, Shape, Subject};

fn as_address(settings: Settings) -> Settings {
    Settings { shape: Some(inferred(Shape::Pointer, "a copy would not do")), ..settings }
}

/// Whether an earlier callback has this one's user-data pointer, which can lead to only one of them.
fn shares_user_data(it: &Draft) -> bool {
    let carrier = |settings: &Settings| settings.user_data.as_ref().map(|name| name.0.clone());
    let mut earlier = it.candidate.parameters[..it.index].iter();
    earlier.any(|other| other.value.is_none() && carrier(other) == carrier(it.settings))
}

impl Resolver<'_> {
    /// A function pointer takes a closure once a rule has said how long it lives or where its user data goes.
    pub(super) fn callback(&self, it: &Draft) -> Step<Option<Callback>> {
        let (unit, settings) = (&self.api.c, it.settings);
        let stated = settings.user_data.as_ref().map(|it| &it.span).or(settings.scope.as_ref().map(|it| &it.span));
        let kept = settings.kept_by.as_ref().map(|it| &it.span);
        let (signature, at) = match (unit.pointed_signature(it.ty).filter(|it| !it.variadic), stated) {
            (Some(signature), Some(at)) => (signature, at),
            (Some(signature), None) if let Some(at) = kept => (signature, at),
            (None, Some(at)) => {
                let message = format!("`{}` cannot take a closure: it is `{}`", it.what, unit.spell(it.ty));
                return Err(Diagnostic::error(message).at(at).help("only a pointer to a non-variadic function can"));
            }
            _ => return Ok(None),
        };
        let user_data =
            settings.user_data.as_ref().map(|name| it.candidate.site().parameter(name, &name.span)).transpose()?;
        let returns = (!unit.is_void(&signature.returns)).then(|| {
            // C would be left pointing into the closure's own string.
            self.value(&signature.returns, &as_address(Settings::default()), &it.what, Usage::Stored)
        });
        let on_error = settings
            .on_error
            .as_ref()
            .map(|text| self.stored(self.integer(text, &text.span, None)?, &signature.returns, &text.span));
        Ok(Some(Callback {
            signature: signature.clone(),
            parameters: self.callback_parameters(it, signature, user_data, at)?,
            returns: returns.transpose()?,
            user_data: user_data.filter(|_| !shares_user_data(it)),
            scope: match settings.scope.as_ref().map(|scope| scope.value) {
                _ if kept.is_some() => Scope::Kept,
                Some(spec::Scope::Call) => Scope::Call,
                Some(spec::Scope::Once) => Scope::Once,
                Some(spec::Scope::Forever) | None => Scope::Forever,
            },
            on_error: on_error.transpose()?.unwrap_or(0),
            optional: it.is_optional(),
        }))
    }

    fn callback_parameters(
        &self,
        it: &Draft,
        signature: &c::Signature,
        user_data: Option<usize>,
        at: &Span,
    ) -> Step<Vec<CallbackParameter>> {
        let names = parameter_names(signature);
        let site = Site { function: &it.what, names: &names, signature };
        let taker = Slot::new(&it.candidate.names[it.index], Some(it.ty));
        let decided = self.with_owner(&it.candidate.function, |owner| {
            self.rules.decide(Owner { callback: Some(&taker), ..owner }, &slots(&names, signature))
        })?;
        let carrier = user_data
            .map(|index| self.user_data_position(site, signature, &decided, &it.candidate.names[index], at))
            .transpose()?;

        let mut parameters = Vec::new();
        for (index, (parameter, settings)) in signature.parameters.iter().zip(&decided).enumerate() {
            let what = site.describe(index);
            let is_written = settings.direction.as_ref().is_some_and(|it| it.value != spec::Direction::In);
            let role = if carrier == Some(index) {
                if shares_user_data(it) { CallbackRole::Hidden } else { CallbackRole::UserData }
            } else if settings.result.as_ref().is_some_and(|it| it.value == Delivery::Hidden) {
                CallbackRole::Hidden
            } else if is_written {
                CallbackRole::Value(self.value(&parameter.ty, &as_address(settings.clone()), &what, Usage::Stored)?)
            } else if settings.length.is_some() {
                let (spaces, settings) = (
                    self.spaces(&parameter.ty, settings, &what)?,
                    Settings { query: None, free: None, null_when: None, ..settings.clone() },
                );
                CallbackRole::Value(self.slice(site, &parameter.ty, &spaces, &settings, &what)?)
            } else {
                CallbackRole::Value(self.value(&parameter.ty, settings, &what, Usage::Stored)?)
            };
            parameters
                .push(CallbackParameter { name: self.namer.name(&names[index], Subject::Parameter, settings), role });
        }
        for (index, settings) in decided.iter().enumerate() {
            if let CallbackRole::Value(value) = &parameters[index].role
                && let Meaning::Slice(slice) = &value.meaning
                && let Some(length) = &settings.length
                && matches!(slice.length, SliceLength::From(_) | SliceLength::Formula(_))
            {
                let term = self.formula(site, length)?.term;
                let is_foreign = |part: &Term| matches!(part, Term::Noted { .. } | Term::Asked(_));
                if term.reads(parameters.len()) || term.parts().any(is_foreign) {
                    let error = Diagnostic::error("a length in a callback can read only the callback's own parameters");
                    return Err(error.at(&length.span));
                }
                match (&slice.length, term) {
                    (SliceLength::From(_), Term::Integer(count)) => parameters[count].role = CallbackRole::Hidden,
                    (SliceLength::From(Source::Parameter(count)), _) => {
                        return Err(self.no_count(site, signature, *count, &length.span));
                    }
                    _ => {}
                }
            }
        }
        for (index, (parameter, settings)) in parameters.iter().zip(&decided).enumerate() {
            self.enter_callback_parameter(&site.describe(index), settings, &parameter.role);
        }
        Ok(parameters)
    }

    /// Which of a callback's own parameters gets the user data back.
    fn user_data_position(
        &self,
        site: Site,
        signature: &c::Signature,
        decided: &[Settings],
        name: &str,
        at: &Span,
    ) -> Step<usize> {
        let unit = &self.api.c;
        let is_untyped = |index: &usize| {
            unit.pointee(&signature.parameters[*index].ty).is_some_and(|(to, constant)| unit.is_void(to) && !constant)
        };
        let untyped: Vec<usize> = (0..decided.len()).filter(is_untyped).collect();
        (decided
            .iter()
            .zip(&signature.parameters)
            .position(|(it, parameter)| it.user_data.is_some() && unit.pointee(&parameter.ty).is_some()))
        .or(if let [only] = untyped[..] { Some(only) } else { None })
        .or(site.find(name).filter(is_untyped))
        .ok_or_else(|| {
            Diagnostic::error(format!("cannot tell which parameter of `{}` gets the user data", site.function))
                .at(at)
                .note(unit.prototype("callback", signature))
                .help("add `{match: {callback: ..., parameter: ...}, set: {user_data: true}}`")
        })
    }

    pub(super) fn link_user_data(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        for (index, settings) in candidate.parameters.iter().enumerate() {
            let (Role::Callback(Callback { user_data: Some(carrier), .. }), Some(stated)) =
                (&function.parameters[index].role, &settings.user_data)
            else {
                continue;
            };
            let carrier = *carrier;
            if carrier == index || self.api.c.pointee(&function.parameters[carrier].ty).is_none() {
                let error =
                    Diagnostic::error(format!("`{}` cannot carry the user data", candidate.site().describe(carrier)));
                return Err(error.at(&stated.span).help("name a `void *` parameter"));
            }
            function.parameters[carrier].direction = Direction::In;
            recast(function, carrier, Role::UserData(index), &stated.span);
        }
        Ok(())
    }
}
