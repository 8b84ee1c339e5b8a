//! Which functions the light profile binds, and the wrappers of each.

use super::super::super::docs::{self, Parts};
use super::super::super::names::{Catalog, thin};
use super::super::super::syntax::{Comment, Piece, Profile, Renaming, own, string};
use super::super::super::types::{Frame, Types};
use super::super::functions::{Defined, plain_text, why_not};
use super::super::overloads::is_measured;
use super::super::raw::Raws;
use super::super::subject::Subject;
use super::super::thin::Thin;
use super::sizes::is_plain;
use super::statement::{Local, Statement, trim};
use super::statuses::Statuses;
use super::variables::define_variable;
use super::wrapper::Wrapper;
use crate::api::{FunctionId, Item, Meaning};
use crate::emit::Binding;
use crate::lower::{Reading, SlotId};
use askama::Template;
use rustc_hash::FxHashMap;

#[derive(Template)]
#[template(path = "ada/light/wrapper.ada.txt", blocks = ["spec", "body"])]
struct Subprogram<'a> {
    name: &'a str,
    profile: Profile,
    conditions: Vec<String>,
    obsolescent: Option<&'a str>,
    comment: Comment,
    locals: Vec<Local>,
    statements: Vec<Statement>,
    /// Where it goes when it leaves early.
    label: Option<String>,
    deliveries: Vec<Statement>,
    returned: Option<String>,
    frame: Frame,
}

/// The pragmas that a package starts with.
#[derive(Template)]
#[template(path = "ada/light/parts.ads.txt", block = "policy")]
struct Policy {
    /// Preconditions are checked, whatever the switches of the build.
    checks: bool,
}

/// Defines every subprogram and variable.
pub fn define(types: &mut Types) -> Defined {
    let (api, catalog) = (types.api, types.catalog);
    let (mut raws, mut layer, mut statuses) = (Raws::new(api), Thin::new(catalog), Statuses::new(types));
    let mut bindings = FxHashMap::default();
    for index in (0..api.variables.len()).filter(|index| catalog.is_bound(Item::Variable(*index))) {
        bindings.insert(Item::Variable(index), define_variable(types, index));
    }
    for (id, function) in api.each_function() {
        let (item, is_helper) = (Item::Function(id), raws.helpers.contains(&id));
        types.sources.enter(function.origin.header);
        if let Some(reason) = why_not(catalog, id).or_else(|| why_unlinked(catalog, id).filter(|_| !is_helper)) {
            bindings.insert(item, Binding::Skipped { skipped: reason });
        } else if catalog.is_bound(item) || is_helper {
            let obsolescent = docs::obsolescence(&function.origin, &function.notes).filter(|_| !is_helper).map(string);
            let (raw, obsolescent) = (raws.of(types, id), obsolescent.as_deref());
            layer.define(types, &mut raws, id, &raw, obsolescent);
            if catalog.is_bound(item) {
                let (plan, name, unit) = (&catalog.plans[id], catalog.names.of(item), types.sources.package);
                let subject = Subject { catalog, function, plan, raw, name, unit };
                let binding = match offer(types, &mut raws, &mut statuses, &subject, obsolescent) {
                    Ok(signature) => catalog.binding(item, None, Some(signature)),
                    Err(what) => {
                        let instead = [catalog.root(), &thin(unit), name].join(".");
                        Binding::Skipped { skipped: format!("the light profile cannot {what}; call `{instead}`") }
                    }
                };
                bindings.insert(item, binding);
            }
        }
    }
    for unit in types.sources.units.values_mut() {
        let has_wrappers = catalog.names.packages.headers.values().any(|package| *package == unit.name);
        for (pieces, is_body) in [(&mut unit.spec, false), (&mut unit.body, true)] {
            if !pieces.is_empty() {
                pieces.insert(0, Piece::new(&Policy { checks: has_wrappers && !is_body }, Vec::new()));
            }
        }
    }
    Defined { bindings, shimmed: layer.finish(&mut types.sources) }
}

/// Why only a loader could find a function.
fn why_unlinked(catalog: &Catalog, id: FunctionId) -> Option<String> {
    let function = &catalog.api[id];
    let why = match function.symbol() {
        _ if function.notes.retired => "the library no longer has it",
        Some(symbol) if symbol.contains('@') => "`.symver` ties it to one version",
        _ => return None,
    };
    Some(format!("{why}, and the light profile has no loader"))
}

/// Defines a function's wrapper, and one that takes arrays if the spec gives extents. Returns the first's signature.
fn offer<'a>(
    types: &mut Types<'a>,
    raws: &mut Raws,
    statuses: &mut Statuses,
    subject: &Subject<'a>,
    obsolescent: Option<&str>,
) -> Result<String, &'static str> {
    let (plan, name, unit) = (subject.plan, subject.name, subject.unit);
    let is_checked = |slot: &SlotId| is_measured(subject, *slot) && plan.room_for(*slot).is_some_and(is_plain);
    let measured: Vec<SlotId> = plan.arguments().map(|(slot, _)| slot).filter(is_checked).collect();
    let mut signature = None;
    for measured in [&[][..]].into_iter().chain((!measured.is_empty()).then_some(&measured[..])) {
        let view = subprogram(Wrapper::new(types, raws, statuses, subject, measured), obsolescent)?;
        types.sources.define(unit, &view.as_spec(), &view.as_body(), &view.frame);
        if let Some(group) = subject.catalog.names.packages.group_of(subject.function) {
            let (keyword, profile) = (view.profile.keyword(), Some(&view.profile));
            let renaming = Renaming { keyword, name, profile, of: own(unit, name), obsolescent };
            types.sources.declare(group, &renaming, view.profile.names());
        }
        signature.get_or_insert_with(|| plain_text(name, &view.profile));
    }
    Ok(signature.unwrap_or_default())
}

fn subprogram<'s, 'a: 's>(
    mut wrapper: Wrapper<'_, 'a>,
    obsolescent: Option<&'s str>,
) -> Result<Subprogram<'s>, &'static str> {
    let subject = wrapper.subject;
    for (position, slot) in subject.plan.slots.iter().enumerate() {
        let place = wrapper.place(SlotId(position), slot);
        wrapper.places.push(place);
    }
    let mut statements = wrapper.body();
    wrapper.obstacle.map_or(Ok(()), Err)?;
    trim(&mut statements);
    let label = statements.iter().any(Statement::leaves).then(|| wrapper.label.clone());
    let comment = comment(&mut wrapper);
    let Wrapper { formals, conditions, mut locals, mut defaults, deliveries, returned, frame, .. } = wrapper;
    let profile = Profile { formals, returns: returned.as_ref().map(|value| value.ty.text.clone()) };
    let mut returned = returned.map(|value| value.code);
    if label.is_some() {
        let early = || statements.iter().take_while(|statement| !statement.leaves()).filter_map(Statement::target);
        defaults.retain(|default| early().all(|target| Some(target) != default.target()));
        statements.splice(..0, defaults);
    } else if let ([before @ .., Statement::Assign(last, call)], []) = (&statements[..], &deliveries[..])
        && returned.as_ref() == Some(last)
        && before.iter().all(|statement| statement.target() != Some(last) && statement.body().is_empty())
    {
        // A call whose result is only handed on needs no variable.
        locals.retain(|local| local.name != *last);
        returned = Some(call.clone());
        statements.pop();
    }
    let name = subject.name;
    Ok(Subprogram {
        name,
        profile,
        conditions,
        obsolescent,
        comment,
        locals,
        statements,
        label,
        deliveries,
        returned,
        frame,
    })
}

fn comment(wrapper: &mut Wrapper) -> Comment {
    let (subject, catalog, mut notes) = (wrapper.subject, wrapper.subject.catalog, std::mem::take(&mut wrapper.notes));
    if let (Some(status), Some(returned)) = (subject.plan.status, wrapper.returned.clone()) {
        let test = wrapper.statuses.test(wrapper.types, wrapper.raws, status.domain, &returned.ty);
        notes.push(format!("{}.{test} tells whether the result is a failure.", wrapper.statuses.unit));
    }
    let name = |slot: SlotId| wrapper.places[slot.0].name.as_str();
    let is_formal = |slot: &SlotId| wrapper.formals.iter().any(|formal| formal.name == name(*slot));
    for output in &subject.plan.results {
        let free = match (&output.reading, subject.plan[output.slot].value().map(|value| &value.meaning)) {
            (Reading::Handle { owned: true, .. }, Some(Meaning::Handle(used))) => catalog.api[used.handle].free,
            (Reading::Text { free } | Reading::Slice { free, .. }, _) => *free,
            _ => None,
        };
        let what = if is_formal(&output.slot) { name(output.slot) } else { "the result" };
        notes.extend(free.map(|free| format!("Free {what} with {}.", catalog.names.of(Item::Function(free)))));
    }
    let formals = (0..subject.plan.slots.len()).map(SlotId).filter(is_formal);
    let gaps = catalog.api.gaps(subject.function).map(|(at, gap)| gap.sentence(name(SlotId(at))));
    let parts = Parts {
        parameters: formals
            .clone()
            .filter(|slot| *slot != subject.plan.returned)
            .map(|slot| (slot, name(slot)))
            .collect(),
        results: wrapper
            .returned
            .iter()
            .map(|_| subject.plan.status.map_or(subject.plan.returned, |it| it.slot))
            .collect(),
        lent: formals.filter(|slot| subject.is_kept(*slot)).map(name).collect(),
        unchecked: gaps.chain(notes).collect(),
    };
    // No exception carries an output, since each is a parameter.
    let mut plan = subject.plan.clone();
    plan.results.iter_mut().for_each(|output| output.is_carried = false);
    docs::of_wrapper(subject.function, &plan, &parts)
}
