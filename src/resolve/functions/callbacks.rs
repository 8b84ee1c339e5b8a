//! Callbacks and their user data.

use super::candidates::{parameter_names, slots};
use super::inference::inferred;
use super::parameters::Draft;
use super::{Candidate, Site, recast};
use crate::api::{
    Callback, CallbackParameter, CallbackRole, Direction, Function, FunctionId, Meaning, Role, Scope, SliceLength,
    Source, Term,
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

/// The positions of the callbacks that name this one's user-data pointer, itself among them.
fn sharers(it: &Draft) -> Vec<usize> {
    let carrier = |settings: &Settings| settings.user_data.as_ref().map(|name| name.0.clone());
    let shares =
        |other: &Settings| other.value.is_none() && other.user_data.is_some() && carrier(other) == carrier(it.settings);
    (0..it.candidate.parameters.len()).filter(|at| shares(&it.candidate.parameters[*at])).collect()
}

fn scope(settings: &Settings) -> Scope {
    match settings.scope.as_ref().map(|scope| scope.value) {
        _ if settings.kept_by.is_some() => Scope::Kept,
        Some(spec::Scope::Call) => Scope::Call,
        Some(spec::Scope::Once) => Scope::Once,
        Some(spec::Scope::Forever) | None => Scope::Forever,
    }
}

/// A parameter or a field that takes a closure.
struct Taker<'a> {
    /// For messages.
    what: &'a str,
    signature: &'a c::Signature,
    settings: &'a Settings,
    /// What the rules say about each of the callback's own parameters.
    decided: Vec<Settings>,
    /// The name of the user-data pointer, and whether that leads to this closure.
    user_data: Option<(&'a str, bool)>,
    at: &'a Span,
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
        // A bundle is made anew for each call, so C must be known to keep it.
        let sharers = sharers(it);
        let lasts = |at: &usize| matches!(scope(&it.candidate.parameters[*at]), Scope::Kept | Scope::Forever);
        let member =
            sharers.iter().position(|at| *at == it.index).filter(|_| sharers.len() > 1 && sharers.iter().all(lasts));
        let leads_here = member.is_some() || sharers.first() == Some(&it.index);
        let (names, slot) = (parameter_names(signature), Slot::new(&it.candidate.names[it.index], Some(it.ty)));
        let decided = self.with_owner(&it.candidate.function, |owner| {
            self.rules.decide(Owner { callback: Some(&slot), ..owner }, &slots(&names, signature))
        })?;
        let named = user_data.map(|index| (it.candidate.names[index].as_str(), leads_here));
        let callback = self.closure(&Taker { what: &it.what, signature, settings, decided, user_data: named, at })?;
        Ok(Some(Callback {
            user_data: user_data.filter(|_| leads_here),
            member,
            optional: it.is_optional(),
            ..callback
        }))
    }

    /// `all` are the settings of each field of the record, which goes by `names`.
    pub(in crate::resolve) fn field_closure(
        &self,
        id: c::RecordId,
        names: &[String],
        all: &[Settings],
        position: usize,
    ) -> Step<Option<Callback>> {
        let (unit, record, settings) = (&self.api.c, &self.api.c[id], &all[position]);
        let Some(stated) = settings.user_data.as_ref().filter(|_| self.api[id].named.imported.is_none()) else {
            return Ok(None);
        };
        let (field, at) = (&record.fields[position], &stated.span);
        let name = field.name.as_deref().unwrap_or_default();
        let what = format!("{}.{name}", record.name);
        let signature =
            unit.pointed_signature(&field.ty).filter(|it| !it.variadic && record.kind == c::RecordKind::Struct);
        let signature = signature.ok_or_else(|| {
            let error = Diagnostic::error(format!("`{what}` cannot take a closure: it is `{}`", unit.spell(&field.ty)));
            error.at(at).help("only a struct's pointer to a non-variadic function can")
        })?;
        let is_carrier = |other: &c::Field| {
            other.name.as_deref() == Some(stated) && unit.pointee(&other.ty).is_some_and(|(to, _)| unit.is_void(to))
        };
        let user_data = record.fields.iter().position(is_carrier).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no `void *` field `{}`", record.name, stated.0))
                .at(at)
                .suggest(stated, record.fields.iter().filter_map(|other| other.name.as_deref()))
        })?;
        let (names, slot) = (Vec::from_iter(names.iter().map(String::as_str)), Slot::new(name, Some(&field.ty)));
        let owner = Owner {
            names: &names,
            callback: Some(&slot),
            ..Owner::new(unit, Subject::Parameter, record.origin.header)
        };
        let decided = self.rules.decide(owner, &slots(&parameter_names(signature), signature))?;
        let callback =
            self.closure(&Taker { what: &what, signature, settings, decided, user_data: Some((stated, true)), at })?;
        let member = all[..position].iter().filter(|other| other.user_data.is_some()).count();
        Ok(Some(Callback {
            user_data: Some(user_data),
            member: Some(member),
            scope: Scope::Kept,
            optional: true,
            ..callback
        }))
    }

    /// All but where its user data goes in.
    fn closure(&self, it: &Taker) -> Step<Callback> {
        let (unit, signature) = (&self.api.c, it.signature);
        let returns = (!unit.is_void(&signature.returns)).then(|| {
            // C would be left pointing into the closure's own string.
            self.value(&signature.returns, &as_address(Settings::default()), it.what, Usage::Stored)
        });
        let (alarm, on_error) = match &it.settings.on_error {
            Some(call) if returns.is_none() && call.contains('(') => {
                (Some(self.alarm(call, &call.span, signature)?), None)
            }
            value => (None, value.as_ref()),
        };
        let on_error =
            on_error.map(|text| self.stored(self.integer(text, &text.span, None)?, &signature.returns, &text.span));
        let finder = self.finder(it)?;
        Ok(Callback {
            signature: signature.clone(),
            parameters: self.callback_parameters(it, finder.is_some())?,
            returns: returns.transpose()?,
            user_data: None,
            member: None,
            finder: finder.filter(|_| it.user_data.is_some_and(|(_, leads_here)| leads_here)),
            scope: scope(it.settings),
            on_error: on_error.transpose()?.unwrap_or(0),
            alarm,
            optional: false,
        })
    }

    fn finder(&self, it: &Taker) -> Step<Option<(FunctionId, usize)>> {
        let unit = &self.api.c;
        let mut stated =
            it.decided.iter().enumerate().filter_map(|(at, settings)| Some((at, settings.user_data.as_ref()?)));
        let Some((position, name)) = stated.find(|(_, name)| !matches!(name.0.as_str(), "true" | "false")) else {
            return Ok(None);
        };
        let ty = &it.signature.parameters[position].ty;
        let fits = |signature: &c::Signature| {
            matches!(signature.parameters.as_slice(), [only] if unit.canonical(&only.ty) == unit.canonical(ty))
                && unit.pointee(&signature.returns).is_some()
        };
        let needed = format!("takes just a `{}` and returns the user data, or write `true`", unit.spell(ty));
        Ok(Some((self.helper(name, &needed, fits)?, position)))
    }

    fn callback_parameters(&self, it: &Taker, is_found: bool) -> Step<Vec<CallbackParameter>> {
        let Taker { signature, ref decided, at, .. } = *it;
        let names = parameter_names(signature);
        let site = Site { function: it.what, names: &names, signature };
        let user_data = it.user_data.filter(|_| !is_found);
        let carrier =
            user_data.map(|(name, _)| self.user_data_position(site, signature, decided, name, at)).transpose()?;

        let mut parameters = Vec::new();
        for (index, (parameter, settings)) in signature.parameters.iter().zip(decided).enumerate() {
            let what = site.describe(index);
            let is_written = settings.direction.as_ref().is_some_and(|it| it.value != spec::Direction::In);
            let role = if carrier == Some(index) {
                if user_data.is_some_and(|(_, leads_here)| leads_here) {
                    CallbackRole::UserData
                } else {
                    CallbackRole::Hidden
                }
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
                let value = self.value(&parameter.ty, settings, &what, Usage::Stored)?;
                CallbackRole::Value(self.or_wide(value, settings, Usage::Stored)?)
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
        for (index, (parameter, settings)) in parameters.iter().zip(decided).enumerate() {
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
                .help("add `{match: {callback: ..., parameter: ...}, set: {user_data: true}}`, or name there the function that finds it")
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
