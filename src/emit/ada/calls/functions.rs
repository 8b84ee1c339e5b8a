//! Which functions are bound, and which unit gets what for each.

use super::super::docs;
use super::super::names::{CHECKS, Catalog, DEPRECATED};
use super::super::syntax::{Comment, Declaration, Piece, Profile, Renaming, own, resolve, string};
use super::super::types::{Types, obstacle};
use super::callbacks::{EntryPoints, Taker, trampoline};
use super::checks::{define_checks, define_frees, define_type_codes};
use super::closures::define_closures;
use super::contracts::{Contract, contract, has_composite_promise};
use super::conversions::define_conversions;
use super::errands::define_start;
use super::forwarding::Forwarding;
use super::gcc_units::define_gcc_units;
use super::generics::define_generic;
use super::methods::{Method, define_methods};
use super::overloads::{Overload, overloads};
use super::owners::define_owners;
use super::raw::Raws;
use super::signature::Signature;
use super::sizes::Asked;
use super::spark::is_spark;
use super::subject::{Subject, asked};
use super::thin::Thin;
use super::typing::signature;
use super::variables::define_variable;
use super::wrapper::Wrapper;
use crate::api::{FunctionId, Item, Linkage};
use crate::emit::Binding;
use crate::parallel;
use askama::Template;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct Defined {
    /// For the functions and variables that the spec does not leave out.
    pub bindings: FxHashMap<Item, Binding>,
    /// The functions that need the shim.
    pub shimmed: Vec<FunctionId>,
}

/// A body that is yet to be written.
enum Body<'a> {
    Wrapper(Wrapper<'a>),
    Forwarding(Forwarding<'a>),
}

/// The declaration of a wrapper that users call.
#[derive(Template)]
#[template(path = "ada/contract.ads.txt", block = "declaration")]
struct Contracted<'a> {
    declaration: Declaration<'a>,
    contract: Contract,
    is_spark: bool,
}

#[derive(Template)]
#[template(path = "ada/contract.ads.txt", block = "use_type")]
struct UseType<'a> {
    ty: &'a str,
}

/// Defines every subprogram. `look_ups` has, for each error domain, the function from a code to its exception.
pub fn define(types: &mut Types, look_ups: &[String]) -> Defined {
    let (api, catalog) = (types.api, types.catalog);
    let (mut raws, mut thin, mut bindings) = (Raws::new(api), Thin::new(catalog), FxHashMap::default());
    define_checks(types, &mut raws, look_ups);
    define_start(types, &mut raws);
    define_type_codes(types);
    define_conversions(types);
    define_owners(types, &mut raws);
    for index in (0..api.variables.len()).filter(|index| catalog.is_bound(Item::Variable(*index))) {
        bindings.insert(Item::Variable(index), define_variable(types, &mut raws, &mut thin, index));
    }
    let is_bound = |id: FunctionId| catalog.is_bound(Item::Function(id));
    let asked: FxHashSet<FunctionId> =
        catalog.plans.iter().filter(|(id, _)| is_bound(*id)).flat_map(|(_, plan)| asked(plan)).collect();
    let (mut bodies, mut methods, mut entry_points) = (Vec::new(), Vec::new(), EntryPoints::default());
    for (id, function) in api.each_function() {
        let (item, is_helper) = (Item::Function(id), raws.helpers.contains(&id));
        types.sources.enter(function.origin.header);
        if let Some(reason) = why_not(catalog, id) {
            bindings.insert(item, Binding::Skipped { skipped: reason });
        } else if is_bound(id) || is_helper {
            let obsolescent = docs::obsolescence(&function.origin, &function.notes).filter(|_| !is_helper).map(string);
            let (raw, obsolescent) = (raws.of(types, id), obsolescent.as_deref());
            thin.define(types, &mut raws, id, &raw, obsolescent);
            if is_bound(id) || asked.contains(&id) {
                let (plan, name, unit) = (&catalog.plans[id], catalog.names.of(item), unit_of(catalog, id));
                let subject = Subject { catalog, function, plan, raw, name, unit };
                let offering = Offering::new(types, &subject, obsolescent);
                let forms = offering.define(&mut raws, &mut entry_points, &mut bodies);
                if is_bound(id) {
                    methods.extend(
                        forms.iter().filter_map(|(name, form)| Method::new(&subject, id, name, form, obsolescent)),
                    );
                }
                let (_, first) = &forms[0];
                bindings.insert(item, catalog.binding(item, None, Some(plain_text(name, &first.profile))));
            }
        }
    }
    define_frees(types, &mut raws);
    define_closures(types, &mut raws, &mut entry_points);
    entry_points.define(types);
    for (id, name) in define_methods(types, &methods) {
        if let Some(Binding::Bound { method, .. }) = bindings.get_mut(&Item::Function(id)) {
            *method = Some(name);
        }
    }
    define_gcc_units(types, &mut raws, &bindings);
    let write = |(unit, body): (_, Body)| match body {
        Body::Wrapper(wrapper) => (unit, wrapper.body()),
        Body::Forwarding(forwarding) => (unit, forwarding.body()),
    };
    let pieces: Vec<(&str, Piece)> = parallel::map(bodies, write);
    pieces.into_iter().for_each(|(unit, piece)| types.sources.units[unit].body.push(piece));
    Defined { bindings, shimmed: thin.finish(&mut types.sources) }
}

/// The unit that has a function's wrappers. One that the spec leaves out may still be asked for a size.
fn unit_of<'a>(catalog: &'a Catalog, id: FunctionId) -> &'a str {
    match &catalog.api[id] {
        _ if !catalog.is_bound(Item::Function(id)) => CHECKS,
        function if function.notes.retired => DEPRECATED,
        function => catalog.package(function.origin.header),
    }
}

/// Why Ada cannot call a function exactly.
pub fn why_not(catalog: &Catalog, id: FunctionId) -> Option<String> {
    let (api, signature) = (catalog.api, &catalog.api[id].signature);
    let in_callback = catalog.plans[id].callbacks().find_map(|(_, callback)| obstacle(api, &callback.signature));
    let unsized_type = signature.types().find(|ty| !api.c.is_void(ty) && api.c.layout(ty).is_none());
    match (in_callback, unsized_type, obstacle(api, signature)) {
        (Some(ty), _, _) => Some(format!(
            "its callback passes `{}` by value, which Ada cannot do exactly; remove the rule that makes it a callback",
            api.c.spell(ty)
        )),
        (_, Some(ty), _) => Some(format!("it passes `{}` by value, whose size is not known", api.c.spell(ty))),
        (_, _, Some(ty)) if api[id].linkage == Linkage::Pointer => {
            Some(format!("Ada cannot pass `{}` by value exactly", api.c.spell(ty)))
        }
        (_, _, Some(ty)) if !api.shim && catalog.is_bound(Item::Function(id)) => Some(format!(
            "Ada cannot pass `{}` by value exactly; call it through C with `shim: true` or `--shim`",
            api.c.spell(ty)
        )),
        _ => None,
    }
}

/// A declaration as the report shows it, without the names of units.
pub fn plain_text(name: &str, profile: &Profile) -> String {
    let mut text = String::new();
    resolve(&format!("{} {name}{profile}", profile.keyword()), &mut text, |out, _, name, _| out.push_str(name));
    text
}

/// Offers one function in all its forms.
struct Offering<'o, 'a> {
    types: &'o mut Types<'a>,
    subject: &'o Subject<'a>,
    obsolescent: Option<&'o str>,
    /// The other packages in which users find it.
    aliases: Vec<&'a str>,
}

impl<'o, 'a> Offering<'o, 'a> {
    fn new(types: &'o mut Types<'a>, subject: &'o Subject<'a>, obsolescent: Option<&'o str>) -> Self {
        let group = subject.catalog.names.packages.group_of(subject.function);
        let retired = (subject.unit == DEPRECATED).then_some(types.sources.package);
        let aliases = retired.into_iter().chain(group.filter(|_| subject.unit != CHECKS)).collect();
        Self { types, subject, obsolescent, aliases }
    }

    /// Returns the name and the signature of each overload.
    fn define(
        mut self,
        raws: &mut Raws,
        entry_points: &mut EntryPoints<'a>,
        bodies: &mut Vec<(&'a str, Body<'a>)>,
    ) -> Vec<(String, Arc<Signature>)> {
        let (subject, catalog, unit) = (self.subject, self.subject.catalog, self.subject.unit);
        let trampolines: Vec<_> = subject
            .plan
            .callbacks()
            .map(|(slot, callback)| {
                let taker = Taker {
                    site: subject.site(slot),
                    unit,
                    pointer: &subject.parameter(slot).ty,
                    subject: Some(subject),
                };
                (slot, trampoline(self.types, raws, entry_points, taker, callback))
            })
            .collect();
        let mut forms: Vec<(Overload, Arc<Signature>)> = Vec::new();
        for overload in overloads(self.types, subject) {
            let signature = signature(self.types, subject, &trampolines, &overload);
            if forms.iter().all(|(_, known)| known.bases() != signature.bases()) {
                forms.push((overload, Arc::new(signature)));
            }
        }
        // If no overload can spell the plan, one that only the package's body sees does.
        // That one cannot tell the sides of its arguments, so each overload checks its own.
        let direct = forms.iter().map(|(_, signature)| signature).find(|signature| signature.is_direct());
        let direct = direct.filter(|it| subject.plan.sides().next().is_none() && !has_composite_promise(subject, it));
        let (callee, theirs) =
            direct.map(|signature| (subject.name.to_owned(), Arc::clone(signature))).unwrap_or_else(|| {
                let signature =
                    signature(self.types, subject, &trampolines, &Overload { singles: false, ..forms[0].0.clone() });
                (self.types.sources.fresh(&format!("{}_Steps", subject.name)), Arc::new(signature))
            });
        let asked: Arc<[Asked]> =
            asked(subject.plan).map(|id| Asked::new(self.types, raws, id, unit_of(catalog, id))).collect();
        let wrapper = Wrapper::new(self.types, raws, subject, &callee, &theirs, Arc::clone(&asked));
        let is_small = wrapper.is_small();
        if direct.is_none() {
            let declaration = self.declaration(&callee, &theirs, is_small, Comment::default());
            self.types.sources.implement(unit, &declaration, theirs.hiding());
        }
        bodies.push((unit, Body::Wrapper(wrapper)));

        let (mut checked_name, mut offered) = (None, Vec::new());
        for (position, (overload, signature)) in forms.iter().enumerate() {
            // One more result type under the same name would make a call ambiguous wherever nothing expects a type.
            let name = match overload.checked && !signature.takes_an_owner() {
                true => {
                    checked_name.get_or_insert_with(|| self.types.sources.fresh(&format!("Checked_{}", subject.name)))
                }
                false => subject.name,
            };
            let forwarding = (!Arc::ptr_eq(signature, &theirs)).then(|| Forwarding {
                subject: subject.clone(),
                name: name.to_owned(),
                signature: Arc::clone(signature),
                callee: callee.clone(),
                theirs: Arc::clone(&theirs),
                asked: Arc::clone(&asked),
            });
            let comment = if position == 0 {
                docs::of_wrapper(subject.function, subject.plan, &signature.parts(subject))
            } else {
                likeness(overload)
            };
            let declaration =
                self.declaration(name, signature, forwarding.as_ref().map_or(is_small, Forwarding::is_small), comment);
            self.declare(declaration, signature, forwarding.as_ref().is_some_and(Forwarding::is_bare));
            offered.push((name.to_owned(), Arc::clone(signature)));
            self.alias(signature.profile.keyword(), name, Some(signature));
            bodies.extend(forwarding.map(|forwarding| (unit, Body::Forwarding(forwarding))));
            // A generic unit cannot be overloaded, so the first form with an owner has one of another name.
            let is_like =
                |(other, _): &(Overload, _)| (other.owning, other.checked) == (overload.owning, overload.checked);
            if !trampolines.is_empty() && forms.iter().position(is_like) == Some(position) {
                let kind = if overload.checked {
                    "Checked_"
                } else if overload.owning {
                    "Owned_"
                } else {
                    ""
                };
                let (sources, stem) = (&mut self.types.sources, [kind, subject.name].concat());
                let (keyword, name) = define_generic(sources, subject, signature, (&stem, name), self.obsolescent);
                self.alias(keyword, &name, None);
            }
        }
        offered
    }

    fn declare(&mut self, declaration: Declaration, signature: &Signature, is_bare: bool) {
        let (subject, sources) = (self.subject, &mut self.types.sources);
        if subject.unit == CHECKS {
            return sources.declare(CHECKS, &declaration, signature.hiding());
        }
        let contract = contract(subject, declaration.name, signature, is_bare);
        for ty in &contract.compared {
            if sources.units[subject.unit].used_types.insert(ty.base.clone()) {
                sources.declare(subject.unit, &UseType { ty: &ty.base }, Vec::new());
            }
        }
        let view = Contracted { declaration, contract, is_spark: is_spark(subject, signature) };
        sources.declare(subject.unit, &view, signature.hiding());
    }

    fn declaration<'d>(
        &self,
        name: &'d str,
        signature: &'d Signature,
        is_inline: bool,
        comment: Comment,
    ) -> Declaration<'d>
    where
        'o: 'd,
    {
        Declaration { name, profile: &signature.profile, is_inline, obsolescent: self.obsolescent, comment }
    }

    fn alias(&mut self, keyword: &str, name: &str, signature: Option<&Signature>) {
        for unit in &self.aliases {
            let (profile, of) = (signature.map(|signature| &signature.profile), own(self.subject.unit, name));
            let renaming = Renaming { keyword, name, profile, of, obsolescent: self.obsolescent };
            self.types.sources.declare(unit, &renaming, signature.map(Signature::hiding).unwrap_or_default());
        }
    }
}

/// The comment of an overload that is not the first.
fn likeness(overload: &Overload) -> Comment {
    let arrays = overload.arrays.then_some("The same, with arrays that must be long enough");
    let owning = match overload.checked {
        true => Some("The same, with owners that free their handles and views that keep their parents alive"),
        false => overload.owning.then_some("The same, with an owner that frees the result"),
    };
    let numbers =
        overload.numbers.then_some("The same, with numbers that are converted to the type that the call names");
    arrays.into_iter().chain(numbers).chain(owning).collect()
}
