//! Which functions are bound, and what the rules say about each.

use crate::api::{Api, FunctionId, InShim, Kind, Linkage, Linking, Skipped};
use crate::c;
use crate::diag::Diagnostic;
use crate::resolve::formulas::called;
use crate::resolve::matching::{Owner, Slot};
use crate::resolve::naming::known_target;
use crate::resolve::{Resolver, Step};
use crate::spec::{self, Settings, Subject};
use std::collections::BTreeSet;

/// A function, and what the rules say about it.
pub struct Candidate {
    pub function: c::Function,
    /// For a variadic form.
    pub fixed_parameters: Option<usize>,
    pub reach: Reach,
    /// Each parameter's name, given or made up.
    pub names: Vec<String>,
    pub settings: Settings,
    pub parameters: Vec<Settings>,
    pub left_out: Vec<(&'static str, String)>,
}

/// What leads to a function.
pub enum Reach {
    /// Its declaration.
    Declared,
    /// It is the value of a macro. Variables go by their symbols here.
    Value(Option<c::Recipe>),
    /// It is the address of a variable.
    Address,
    /// Its first parameter. `is_asked` if the spec's `callable` lists it.
    Pointer { is_asked: bool },
}

/// C's names for the parameters, with `arg1` and so on for those that have none.
pub fn parameter_names(signature: &c::Signature) -> Vec<String> {
    let is_given = |name: &String| signature.parameters.iter().any(|it| it.name.as_ref() == Some(name));
    let made_up = |position| {
        std::iter::successors(Some(format!("arg{position}")), |it| Some(format!("{it}_"))).find(|it| !is_given(it))
    };
    signature
        .parameters
        .iter()
        .zip(1..)
        .filter_map(|(it, position)| it.name.clone().or_else(|| made_up(position)))
        .collect()
}

pub fn slots<'a>(names: &'a [String], signature: &'a c::Signature) -> Vec<Slot<'a>> {
    names.iter().zip(&signature.parameters).map(|(name, it)| Slot::new(name, Some(&it.ty))).collect()
}

fn libc_free(origin: c::Origin) -> c::Function {
    let parameters = vec![c::Parameter::unnamed(c::Type::Void.pointer())];
    let signature = c::Signature { returns: c::Type::Void, parameters, variadic: false };
    let name = "free".to_owned();
    c::Function { declared: name.clone(), symbol: Some(name.clone()), name, signature, withheld: None, origin }
}

impl Resolver<'_> {
    pub(in crate::resolve) fn select_functions(&mut self, called: &[BTreeSet<String>], used: &[&Api]) -> Step<()> {
        let functions = self.with_forms()?;
        let mut candidates =
            functions.into_iter().map(|(it, fixed)| self.candidate(it, fixed)).collect::<Step<Vec<_>>>()?;
        let mut macros = self.computed_macros(&candidates)?;
        self.pin_variables(&mut macros);
        candidates.extend(macros);

        let helpers = self.helper_names(&candidates);
        for name in &helpers {
            if !candidates.iter().any(|it| it.function.name == *name || it.function.declared == *name) {
                candidates.extend(
                    candidates.first().and_then(|it| self.outside_helper(name, used, it.function.origin.header)),
                );
            }
        }
        candidates.extend(self.locators()?);
        candidates.into_iter().try_for_each(|candidate| self.select(candidate, &helpers, called))?;
        let calls = self.pointer_calls(&self.candidates)?;
        calls.into_iter().try_for_each(|candidate| self.select(candidate, &helpers, &[]))?;
        self.api.c.functions.clear();
        self.warn_of_disputes();
        Ok(())
    }

    fn select(
        &mut self,
        mut candidate: Candidate,
        helpers: &BTreeSet<String>,
        called: &[BTreeSet<String>],
    ) -> Step<()> {
        let function = &candidate.function;
        let is_helper = helpers.contains(&function.name) || helpers.contains(&function.declared);
        let unwanted = self.unwanted(&candidate);
        if let Some(reason) = self.obstacle(&candidate).or(unwanted.clone().filter(|_| !is_helper)) {
            let (name, header) = (function.name.clone(), function.origin.header);
            for settings in candidate.parameters.iter().chain([&candidate.settings]) {
                self.enter_unbound(&name, settings);
            }
            let declaration = Some(candidate.function);
            self.api.skipped.push(Skipped { name, kind: Kind::Function, header, declaration, reason });
            return Ok(());
        }
        for ((target, _), called) in self.spec.wrapped.iter().zip(called) {
            let known = known_target(target, &target.span, &self.namer.targets())?;
            if called.contains(&function.declared) {
                let reason = format!("hand-written code already wraps it ({})", target.span.short());
                candidate.left_out.push((known, reason));
            }
        }
        let id = FunctionId(self.candidates.len());
        self.function_ids.insert(function.name.clone(), id);
        if matches!(candidate.reach, Reach::Declared) {
            self.function_ids.entry(function.declared.clone()).or_insert(id);
        }
        self.candidates.push(candidate);
        Ok(())
    }

    pub(super) fn candidate(&self, function: c::Function, fixed_parameters: Option<usize>) -> Step<Candidate> {
        let names = parameter_names(&function.signature);
        let settings = self.decide_by_both_names(&function.name, |name| {
            let returned = Slot::new(name, Some(&function.signature.returns));
            let decide = |owner: Owner| self.rules.decide_one(Owner { kind: Subject::Function, ..owner }, returned);
            self.as_owner(name, &function, decide)
        })?;
        let parameters = self.with_owner(&function, |it| self.rules.decide(it, &slots(&names, &function.signature)))?;
        Ok(Candidate {
            function,
            fixed_parameters,
            reach: Reach::Declared,
            names,
            settings,
            parameters,
            left_out: Vec::new(),
        })
    }

    /// Calls `decide` with `function` as the owner of parameters.
    pub(super) fn with_owner<T>(&self, function: &c::Function, decide: impl FnOnce(Owner) -> Step<T>) -> Step<T> {
        self.as_owner(self.former_names.get(&function.name).unwrap_or(&function.name), function, decide)
    }

    fn as_owner<T>(&self, name: &str, function: &c::Function, decide: impl FnOnce(Owner) -> Step<T>) -> Step<T> {
        // An older version that was declared under the public name has lost that name to the current one.
        let is_displaced = name == function.name && self.former_names.get(name) == Some(&function.declared);
        let both = [name, if name == function.declared || is_displaced { &function.name } else { &function.declared }];
        let names = if both[0] == both[1] { &both[..1] } else { &both };
        let returned = Slot::new(name, Some(&function.signature.returns));
        let owner = Owner::new(&self.api.c, Subject::Parameter, function.origin.header);
        decide(Owner { names, function: Some(&returned), ..owner })
    }

    /// The functions that generated code calls for itself, which are bound even if the spec excludes them.
    fn helper_names(&self, candidates: &[Candidate]) -> BTreeSet<String> {
        let spec = self.spec;
        let of_errors = spec
            .errors
            .iter()
            .flat_map(|(_, it)| [&it.predicate, &it.code, &it.message].into_iter().flatten().chain(&it.detail));
        let declared = of_errors
            .chain(spec.handles.iter().flat_map(|(_, it)| it.free.iter().chain(&it.drain).chain(&it.wait)))
            .chain(spec.contexts.iter().flat_map(|(_, it)| {
                [&it.current, &it.enter, &it.retain, &it.release, &it.active].into_iter().flatten().chain(&it.found_by)
            }));
        let wanted = candidates.iter().filter(|it| self.unwanted(it).is_none());
        let settings = wanted.flat_map(|it| it.parameters.iter().chain([&it.settings]));
        let set = settings.clone().flat_map(|it| [&it.free, &it.query]).flatten().map(|name| name.0.as_str());
        let asked = settings.flat_map(Settings::expressions).chain(spec.formulas.iter().map(|(_, body)| &body.value));
        let asked = asked.filter(|text| text.contains('(')).flat_map(|text| called(text));
        let errands = spec.errors.iter().flat_map(|(_, it)| it.handler.iter().chain(&it.stack)).chain(&spec.on_load);
        let errands = errands.filter_map(|call| call.split('(').next()).map(str::trim);
        let finders =
            spec.rules.iter().filter(|rule| rule.matcher.callback.is_some()).flat_map(|rule| &rule.set.user_data);
        let recipes = candidates
            .iter()
            .filter_map(|it| if let Reach::Value(recipe) = &it.reach { recipe.as_ref() } else { None });
        let recipes = recipes.flat_map(|recipe| &recipe.calls).map(|(name, _)| name.as_str());
        let others = errands.chain(finders.map(|name| name.0.as_str())).chain(recipes);
        declared.map(|name| name.as_str()).chain(set).chain(asked).chain(others).map(str::to_owned).collect()
    }

    /// A helper that the headers do not declare: a used package's function, or the C library's `free`. No package
    /// exposes it.
    fn outside_helper(&self, name: &str, used: &[&Api], header: c::HeaderId) -> Option<Candidate> {
        let origin = c::Origin { header, line: c::Origin::ADDED, doc: c::Doc::default(), deprecated: None };
        let borrowed = used.iter().find_map(|theirs| {
            let reason = format!("it is the `{}` package's, and only serves this one's functions", theirs.name);
            Some((self.borrowed_function(theirs, name, &origin)?, reason))
        });
        let reason = || "it is the C library's, and only frees results".to_owned();
        let (function, reason) = borrowed.or_else(|| (name == "free").then(|| (libc_free(origin), reason())))?;
        Some(self.hidden(function, &reason))
    }

    /// A function that no package exposes.
    pub(super) fn hidden(&self, function: c::Function, reason: &str) -> Candidate {
        let names = parameter_names(&function.signature);
        Candidate {
            fixed_parameters: None,
            reach: Reach::Declared,
            settings: Settings::default(),
            parameters: vec![Settings::default(); names.len()],
            left_out: self.namer.targets().into_iter().map(|(target, _)| (target, reason.to_owned())).collect(),
            names,
            function,
        }
    }

    /// Why the spec does not want a function.
    pub(super) fn unwanted(&self, candidate: &Candidate) -> Option<String> {
        let function = &candidate.function;
        match candidate.reach {
            Reach::Address => return None,
            // It serves what `include` lists, and need not be listed itself.
            Reach::Pointer { .. }
                if candidate.settings.skip.is_none() && !self.spec.exclude.matches(&function.name) =>
            {
                return None;
            }
            _ => {}
        }
        let is_deprecated = function.origin.deprecated.is_some() && !function.origin.is_retired();
        let is_dropped = self.spec.deprecated == spec::Deprecated::Skip && is_deprecated;
        let deprecated = || "it is deprecated, and the spec says `deprecated: skip`".to_owned();
        let excluded = self.exclusion(&[&function.name, &function.declared], &candidate.settings);
        excluded.or_else(|| (is_dropped && candidate.settings.skip.is_none()).then(deprecated))
    }

    /// Why no target could call a function exactly.
    fn obstacle(&self, candidate: &Candidate) -> Option<String> {
        let (unit, function, signature) = (&self.api.c, &candidate.function, &candidate.function.signature);
        if signature.variadic {
            let forms = self.spec.variadics.iter().filter(|(_, form)| form.function.value == function.name);
            let forms: Vec<String> = forms.map(|(name, _)| format!("`{}`", name.value)).collect();
            if !forms.is_empty() {
                return Some(format!("it is variadic, and is called through {}", forms.join(", ")));
            }
            Some("it is variadic; declare the forms that you need under `variadics` in the spec".to_owned())
        } else if signature.types().any(|ty| unit.is_va_list(ty)) {
            Some(
                "it takes a `va_list`, which only C can make; declare a form of its variadic twin under `variadics`"
                    .to_owned(),
            )
        } else if let Some(ty) = signature.types().find(|ty| unit.is_unknown(ty)) {
            Some(format!("it passes `{}` by value, which cannot be done exactly; wrap it in C", unit.spell(ty)))
        } else if let Some(ty) = unit.with_callbacks(signature).find_map(|signature| unit.unsettled(signature)) {
            Some(format!(
                "it passes `{}` by value, which versions of clang do differently; wrap it in C",
                unit.spell(ty)
            ))
        } else {
            self.unreachable(function).filter(|_| matches!(candidate.reach, Reach::Declared))
        }
    }

    /// Why neither its symbol nor the shim leads to a function.
    fn unreachable(&self, function: &c::Function) -> Option<String> {
        let why = match (&function.withheld, &function.symbol) {
            (Some(c::Obstacle::Overloaded), _) => {
                return Some(
                    "it is overloaded, so the types of its arguments choose the function; wrap each in C".into(),
                );
            }
            (Some(c::Obstacle::Absent(_)), _) => return None,
            (Some(c::Obstacle::Convention(name)), _) => format!("it uses the `{name}` calling convention"),
            (Some(c::Obstacle::Inline), _) if self.api.linking == Linking::Direct => {
                "it is `inline`, so the library may have no symbol to link".to_owned()
            }
            (_, Some(symbol)) if self.cannot_link(symbol) => format!("`.symver` ties it to `{symbol}`"),
            (_, Some(_)) => return None,
            (_, None) => "it has no symbol, being inline or a macro".to_owned(),
        };
        (!self.api.shim).then(|| format!("{why}; pass `--shim`, or set `shim: true` in the spec"))
    }

    /// Only a loader can be asked for a version of a symbol.
    pub(in crate::resolve) fn cannot_link(&self, symbol: &str) -> bool {
        symbol.contains('@') && self.api.linking == Linking::Direct
    }

    pub(super) fn linkage(&self, candidate: &Candidate) -> Step<Linkage> {
        let function = &candidate.function;
        Ok(match (&function.symbol, &function.withheld) {
            _ if let Reach::Value(recipe) = &candidate.reach => self.recipe(candidate, recipe.as_ref())?,
            _ if let Reach::Address = candidate.reach => Linkage::Shim(InShim::Address),
            _ if let Reach::Pointer { .. } = candidate.reach => Linkage::Pointer,
            (_, Some(c::Obstacle::Absent(reason))) => Linkage::Absent(reason.clone()),
            (Some(_), Some(c::Obstacle::Inline)) if self.api.shim => Linkage::Shim(InShim::Inline),
            (Some(symbol), None | Some(c::Obstacle::Inline)) if !self.cannot_link(symbol) => Linkage::Symbol {
                symbol: symbol.clone(),
                library: self.library(&candidate.settings)?,
                fixed_parameters: candidate.fixed_parameters,
            },
            _ => Linkage::Shim(InShim::Call),
        })
    }

    /// Without a `compiler` in the spec, these functions are called on a guess.
    fn warn_of_disputes(&mut self) {
        let unit = &self.api.c;
        let disputed = self.candidates.iter().filter(|_| self.spec.compiler.is_none()).filter_map(|candidate| {
            let mut all = unit.with_callbacks(&candidate.function.signature);
            Some((&candidate.function.name, all.find_map(|signature| unit.disputed(signature))?))
        });
        let disputed: Vec<_> = disputed.collect();
        if let [(name, ty), others @ ..] = disputed.as_slice() {
            let message = format!("`{name}` passes `{}` by value, which GCC and clang do differently", unit.spell(ty));
            let mut warning = Diagnostic::warning(message);
            if !others.is_empty() {
                warning = warning.note(format!("so do {} more of the functions", others.len()));
            }
            let usual = format!("{:?}", unit.platform.compiler).to_lowercase();
            let help = format!("say in the spec which built the library; the package follows `compiler: {usual}`");
            self.diagnostics.push(warning.help(help));
        }
    }
}
