//! The functions that stand for macros which are computed when the program runs, and that find thread-local variables.

use super::candidates::{Candidate, Reach};
use super::inference::inferred;
use crate::api::{Errand, FunctionId, InShim, Kind, Linkage, Operand, Recipe};
use crate::c::{self, Outcome};
use crate::resolve::{Resolver, Step};
use crate::spec::{Ownership, Subject};

fn nullary(name: String, declared: &str, returns: c::Type, origin: c::Origin) -> c::Function {
    let signature = c::Signature { returns, parameters: Vec::new(), variadic: false };
    c::Function { name, declared: declared.to_owned(), symbol: None, signature, withheld: None, origin }
}

fn locator_name(variable: &str) -> String {
    format!("{variable}_address_in_thread")
}

impl Resolver<'_> {
    /// A handle that such a function gives is not the caller's to free, unless a rule says so.
    pub(super) fn added(&self, function: c::Function, reach: Reach) -> Step<Candidate> {
        let mut candidate = Candidate { reach, ..self.candidate(function, None)? };
        let cause = "nothing says that it is new";
        candidate.settings.ownership.get_or_insert_with(|| inferred(Ownership::Borrowed, cause));
        Ok(candidate)
    }

    /// A header that has only types and constants stays so, since a language may treat such a one specially.
    pub(super) fn beside_functions(&self, origin: &c::Origin, others: &[Candidate]) -> c::Origin {
        let mut headers = others.iter().map(|other| other.function.origin.header);
        let header = headers.clone().find(|header| *header == origin.header).or(headers.next());
        c::Origin { header: header.unwrap_or(origin.header), ..origin.clone() }
    }

    /// Those that cannot be bound are skipped here.
    pub(super) fn computed_macros(&mut self, declared: &[Candidate]) -> Step<Vec<Candidate>> {
        let (mut found, mut skipped) = (Vec::new(), Vec::new());
        for each in &self.api.c.macros {
            let Some(computed) = &each.computed else { continue };
            let stated = self.spec.macros.iter().find(|(name, _)| name.value == each.name);
            let ty = match stated.and_then(|(_, written)| self.written_types.get(written.as_str())) {
                Some(c::Type::Function(signature)) => &signature.returns,
                _ => &computed.ty,
            };
            let is_as_written = self.api.c.canonical(ty) == self.api.c.canonical(&computed.ty);
            let recipe = computed.recipe.clone().filter(|it| is_as_written && self.can_follow(it, ty, declared));
            let origin = self.beside_functions(&each.origin, declared);
            let candidate =
                self.added(nullary(each.name.clone(), &each.name, ty.clone(), origin), Reach::Value(recipe))?;
            let needs_shim = matches!(candidate.reach, Reach::Value(None)) && !self.api.shim;
            let cure = || format!("{}; pass `--shim`, or set `shim: true` in the spec", each.reason);
            match self.unwanted(&candidate).or_else(|| needs_shim.then(cure)) {
                Some(reason) => {
                    self.enter_unbound(&each.name, &candidate.settings);
                    skipped.push((each.name.clone(), each.origin.clone(), reason));
                }
                None => found.push(candidate),
            }
        }
        skipped.into_iter().for_each(|(name, origin, reason)| self.skip(&name, Kind::Macro, &origin, reason));
        Ok(found)
    }

    /// Whether every language can do what a recipe says without a C compiler.
    fn can_follow(&self, recipe: &c::Recipe, ty: &c::Type, declared: &[Candidate]) -> bool {
        let unit = &self.api.c;
        let is_whole = |ty: &c::Type| {
            unit.pointee(ty).is_some() || unit.is_integer(ty) && unit.layout(ty).is_some_and(|it| it.size <= 8)
        };
        let is_plain =
            |ty: &c::Type| is_whole(ty) || matches!(unit.scalar(ty), Some(c::Scalar::Float | c::Scalar::Double));
        let can_call = |(name, arguments): &(String, Vec<i128>)| {
            let function = declared.iter().map(|candidate| &candidate.function).find(|it| it.declared == *name);
            function.is_some_and(|c::Function { symbol, withheld, signature, .. }| {
                symbol.as_ref().is_some_and(|symbol| !self.cannot_link(symbol))
                    && (withheld.is_none() && !signature.variadic && signature.parameters.len() == arguments.len())
                    && signature.parameters.iter().all(|parameter| is_whole(&parameter.ty))
                    && (unit.is_void(&signature.returns) || is_plain(&signature.returns))
            })
        };
        let is_known = match &recipe.outcome {
            Outcome::Last => true,
            Outcome::Constant(_) => is_whole(ty),
            Outcome::Read(name) | Outcome::Address(name) => {
                unit.variables.iter().any(|it| it.name == *name && !it.thread_local && !self.cannot_link(&it.symbol))
            }
        };
        is_plain(ty) && is_known && recipe.calls.iter().all(can_call)
    }

    /// The symbols of the variables that recipes may name. They must be known before the variables are bound.
    pub(super) fn pin_variables(&self, candidates: &mut [Candidate]) {
        for candidate in candidates {
            if let Reach::Value(Some(c::Recipe { outcome: Outcome::Read(name) | Outcome::Address(name), .. })) =
                &mut candidate.reach
                && let Some(variable) = self.api.c.variables.iter().find(|variable| variable.name == *name)
            {
                name.clone_from(&variable.symbol);
            }
        }
    }

    pub(super) fn recipe(&self, candidate: &Candidate, recipe: Option<&c::Recipe>) -> Step<Linkage> {
        let Some(recipe) = recipe else { return Ok(Linkage::Shim(InShim::Value)) };
        let (at, library) = (&crate::diag::Span::cause("the macro"), self.library(&candidate.settings)?);
        let errand = |(name, given): &(String, Vec<i128>)| {
            let function = self.function(name, at)?;
            let types = self.candidates[function.0].function.signature.parameters.iter().map(|it| &it.ty);
            let operands = given.iter().zip(types).map(|(value, ty)| self.stored(*value, ty, at).map(Operand::Integer));
            Ok(Errand { function, arguments: operands.collect::<Step<_>>()? })
        };
        let outcome = match &recipe.outcome {
            Outcome::Last => Outcome::Last,
            Outcome::Constant(value) => {
                Outcome::Constant(self.stored(*value, &candidate.function.signature.returns, at)?)
            }
            Outcome::Read(symbol) => Outcome::Read((symbol.clone(), library)),
            Outcome::Address(symbol) => Outcome::Address((symbol.clone(), library)),
        };
        Ok(Linkage::Recipe(Recipe { errands: recipe.calls.iter().map(errand).collect::<Step<_>>()?, outcome }))
    }

    /// One for each thread-local variable that is wanted. No package exposes them.
    pub(super) fn locators(&self) -> Step<Vec<Candidate>> {
        let mut found = Vec::new();
        for variable in self.api.c.variables.iter().filter(|variable| variable.thread_local && self.api.shim) {
            let settings = self.decide(Subject::Variable, &variable.name, Some(&variable.ty), &variable.origin)?;
            if self.exclusion(&[&variable.name], &settings).is_none() {
                let (name, address) = (locator_name(&variable.name), c::Type::Void.pointer());
                let function = nullary(name, &variable.name, address, variable.origin.clone());
                let hidden = self.hidden(function, &format!("it only finds `{}`", variable.name));
                found.push(Candidate { reach: Reach::Address, ..hidden });
            }
        }
        Ok(found)
    }

    pub(in crate::resolve) fn locator_of(&self, variable: &str) -> Option<FunctionId> {
        let found = self.function_ids.get(&locator_name(variable)).copied();
        found.filter(|id| matches!(self.candidates[id.0].reach, Reach::Address))
    }
}
