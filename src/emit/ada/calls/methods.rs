//! Dot notation: for each wrapper whose first argument is a handle, a subprogram of `Owners` that takes its owner.

use super::super::names::{OWNERS, TARGET, is_reserved};
use super::super::syntax::{Comment, Declaration, Formal, Mode, Profile, attribute, call, own};
use super::super::types::{Frame, Ty, Typed, Types};
use super::signature::{Shape, Signature};
use super::subject::Subject;
use crate::api::{FunctionId, HandleId, Meaning};
use crate::lower::Storage;
use crate::names::{Claim, Scope};
use askama::Template;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What every owner has.
const INHERITED: [&str; 12] = [
    "Close",
    "Disown",
    "Exchanged",
    "Handle",
    "Handle_Or_Null",
    "Is_Open",
    "Own",
    "Refer_To",
    "Require_Open",
    "Size",
    "Start_Owning",
    "Was_Never_Set",
];

/// One overload of a wrapper, which is to be a method too.
pub struct Method<'a> {
    kind: HandleId,
    unit: &'a str,
    callee: String,
    /// The function, unless the callee is one of its further forms.
    function: Option<FunctionId>,
    obsolescent: Option<String>,
    signature: Arc<Signature>,
}

#[derive(Template)]
#[template(path = "ada/method.adb.txt")]
struct Body<'a> {
    name: &'a str,
    profile: &'a Profile,
    invocation: String,
    frame: &'a Frame,
}

impl<'a> Method<'a> {
    /// None unless it takes a handle first. `Close` stands for the handle's own `free`.
    pub fn new(
        subject: &Subject<'a>,
        id: FunctionId,
        callee: &str,
        signature: &Arc<Signature>,
        obsolescent: Option<&str>,
    ) -> Option<Self> {
        let (catalog, first) = (subject.catalog, signature.arguments.first()?);
        let Storage::Value(value) = &subject.plan[first.slot].storage else { return None };
        let Meaning::Handle(handle) = &value.meaning else { return None };
        catalog.names.internals.handles[handle.handle.0].methods.as_ref()?;
        let is_plain =
            matches!(first.shape, Shape::Plain) && first.mode == Mode::In && !subject.is_replaced(first.slot);
        let is_wanted = catalog.options.has_owners() && catalog.api[handle.handle].free != Some(id);
        (is_plain && is_wanted).then(|| Self {
            kind: handle.handle,
            unit: subject.unit,
            callee: callee.to_owned(),
            function: (callee == subject.name).then_some(id),
            obsolescent: obsolescent.map(str::to_owned),
            signature: Arc::clone(signature),
        })
    }

    /// The wrapper's name without the handle's before it: `Stream_Synchronize` gives `Synchronize`.
    fn short_name(&self, owner: &str) -> Option<&str> {
        // It ends in a number if one of C's names has taken the usual one.
        let stem = &owner[..owner.rfind("Owner")?];
        let starts = std::iter::once(0).chain(stem.match_indices('_').map(|(at, _)| at + 1));
        let mut prefixes = starts.map(|at| &stem[at..]).filter(|prefix| !prefix.is_empty());
        let has = |prefix: &&str| self.callee.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix));
        let rest = &self.callee[prefixes.find(has)?.len()..];
        (rest.starts_with(char::is_alphabetic) && !is_reserved(rest) && !is_inherited(rest)).then_some(rest)
    }

    fn define(&self, types: &mut Types, name: &str) {
        let (names, plain) = (&types.catalog.names.internals.handles[self.kind.0], types.plain_handle(self.kind));
        let (mut profile, frame) = (self.signature.profile.clone(), &Frame::new(self.signature.hiding()));
        let mut actuals = profile.names();
        let handle = [&call(&own(OWNERS, &names.owner), &actuals[..1]), "Handle"].join(".");
        let wanted: &Ty = &self.signature.arguments[0].object.ty;
        actuals[0] = frame.convert(&Typed::new(handle, &plain), wanted);
        let ancestor = own(OWNERS, names.methods.as_deref().unwrap_or_default());
        profile.formals[0] = Formal::new(&profile.formals[0].name, &attribute(&ancestor, "Class"));
        // `Owners` has only a limited view of a callback's type.
        for formal in profile.formals.iter_mut().filter(|formal| formal.ty.starts_with("not null `")) {
            formal.ty.replace_range(.."not null ".len(), "");
        }
        let comment = Comment::default();
        let declaration =
            Declaration { name, profile: &profile, is_inline: true, obsolescent: self.obsolescent.as_deref(), comment };
        let invocation = call(&own(self.unit, &self.callee), &actuals);
        types.sources.define(OWNERS, &declaration, &Body { name, profile: &profile, invocation, frame }, frame);
    }
}

fn is_inherited(name: &str) -> bool {
    INHERITED.iter().any(|inherited| inherited.eq_ignore_ascii_case(name))
}

/// The name of each wrapper as a method of its kind of owner.
///
/// A name that was published stays. One that two wrappers want goes to neither, so that a new function can never make
/// an old call mean something else.
fn names<'m>(types: &Types, methods: &'m [Method]) -> FxHashMap<(HandleId, &'m str), String> {
    let handles = &types.catalog.names.internals.handles;
    // `Owners` declares no item of C's, but may declare anything else.
    let items = Scope::case_insensitive().reserving(types.api.items().map(|item| types.catalog.names.of(item)));
    let is_free = |name: &&str| items.contains(name) || !types.sources.scope.contains(name);
    let mut kinds: FxHashMap<HandleId, FxHashMap<&str, &Method>> = FxHashMap::default();
    for method in methods {
        kinds.entry(method.kind).or_default().insert(&method.callee, method);
    }
    let mut names = FxHashMap::default();
    for (kind, wrappers) in kinds {
        let published = |method: &Method| types.api[method.function?].name.published_method.get(TARGET).cloned();
        let wanted =
            |method: &'m Method| method.short_name(&handles[kind.0].owner).filter(is_free).unwrap_or(&method.callee);
        let mut askers: FxHashMap<String, usize> = FxHashMap::default();
        wrappers.values().for_each(|method| *askers.entry(wanted(method).to_lowercase()).or_default() += 1);
        let claim = |method: &&'m Method| {
            let (wanted, key) = (wanted(method), method.callee.clone());
            let is_shared = askers[&wanted.to_lowercase()] > 1;
            let usual = [wanted, &key].into_iter().filter(|name| !is_shared || *name != wanted).map(str::to_owned);
            let published = published(method).filter(|name| is_free(&name.as_str()));
            let rank = u8::from(published.is_none());
            Claim { choices: published.into_iter().chain(usual).chain([format!("C_{key}")]).collect(), rank, key }
        };
        let claims: Vec<Claim> = wrappers.values().map(claim).collect();
        let given = Scope::case_insensitive().reserving(INHERITED).assign(&claims);
        names.extend(wrappers.keys().map(|callee| (kind, *callee)).zip(given));
    }
    names
}

/// It comes last, so that a short name takes no other's. Gives the name of each function that has one.
pub fn define_methods(types: &mut Types, methods: &[Method]) -> Vec<(FunctionId, String)> {
    let names = names(types, methods);
    let define = |method: &Method| {
        let name = &names[&(method.kind, method.callee.as_str())];
        types.sources.scope.take(name);
        method.define(types, name);
        Some((method.function?, name.clone()))
    };
    methods.iter().filter_map(define).collect()
}
