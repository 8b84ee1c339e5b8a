//! Where each argument that C goes on using is kept, and which functions let it go.

use super::lifetimes::{handle_argument, handle_at, no_handle, position_of};
use crate::api::{
    Api, Direction, Effect, Function, FunctionId, HandleId, Keep, Meaning, Parameter, Place, Pool, PoolIdentity, Role,
    Value,
};
use crate::diag::{Diagnostic, Spanned};
use crate::resolve::{Resolver, Step};
use crate::spec::{Part, Settings, Text};

/// What lets a pool go. Arguments with no `kept_as` share a pool if this is the same for them.
#[derive(Clone, PartialEq)]
struct Wait {
    until: Vec<FunctionId>,
    holder: Option<HandleId>,
    replaces: bool,
    is_loose: bool,
    /// The function and the position of the parameter that the pool is keyed by.
    key: Option<(FunctionId, usize)>,
}

#[derive(Default)]
struct Pools {
    identities: Vec<PoolIdentity>,
    waits: Vec<(Pool, Wait)>,
}

impl Pools {
    fn pool(&mut self, name: Option<&str>, wait: Option<Wait>, replaces: bool, used: &[&Api]) -> Pool {
        let named = |pools: &[PoolIdentity]| pools.iter().position(|pool| pool.name.as_deref() == name).map(Pool);
        let is_alike =
            |(pool, other): &&(Pool, Wait)| Some(other) == wait.as_ref() && self.identities[pool.0].name.is_none();
        let shared = match name {
            Some(_) => named(&self.identities),
            None => self.waits.iter().find(is_alike).filter(|_| !replaces).map(|(pool, _)| *pool),
        };
        let pool = shared.unwrap_or_else(|| {
            let mut offered =
                used.iter().enumerate().filter_map(|(package, theirs)| Some((package, named(&theirs.pools)?)));
            let imported =
                name.and_then(|_| offered.find(|(package, pool)| used[*package].pools[pool.0].imported.is_none()));
            let is_loose = imported.is_some_and(|(package, pool)| used[package].pools[pool.0].is_loose);
            self.identities.push(PoolIdentity { name: name.map(str::to_owned), imported, is_loose });
            Pool(self.identities.len() - 1)
        });
        self.waits.extend(wait.map(|wait| (pool, wait)).filter(|new| !self.waits.contains(new)));
        pool
    }
}

/// Whether C gets an argument as the user gave it, and whether it may lead to handles or memory.
fn keepable(parameter: &Parameter) -> (bool, bool) {
    match &parameter.role {
        Role::Callback(_) | Role::Value(Value { meaning: Meaning::String { .. } | Meaning::Wide { .. }, .. }) => {
            (true, false)
        }
        Role::Value(Value { meaning: Meaning::Handle(_) | Meaning::Pointer(_), .. }) => (true, true),
        Role::Value(value) => (false, matches!(value.meaning, Meaning::Record(_))),
        Role::Reference { .. } | Role::Array(_) => (false, parameter.direction != Direction::Out),
        _ => (false, false),
    }
}

impl Resolver<'_> {
    pub(super) fn plan_keeping(&mut self, used: &[&Api]) -> Step<()> {
        let mut pools = Pools::default();
        for index in 0..self.candidates.len() {
            for position in 0..self.candidates[index].parameters.len() {
                let keep = self.keep(FunctionId(index), position, &mut pools, used);
                let keep = self.unless_unasked(index, keep)?.flatten();
                self.api.functions[index].parameters[position].keep = keep;
            }
        }
        let mut effects = Vec::new();
        for (pool, wait) in &pools.waits {
            effects.extend(wait.until.iter().map(|id| (*id, self.letting_go(*pool, wait, &self.api[*id]))));
        }
        effects.extend(self.marks()?);
        for (id, effect) in effects {
            let effects = &mut self.api.functions[id.0].effects;
            effects.extend((!effects.contains(&effect)).then_some(effect));
        }
        self.api.pools = pools.identities;
        Ok(())
    }

    /// What a function of `until` does. It knows the key by its name, or if that is no number by its type.
    fn letting_go(&self, pool: Pool, wait: &Wait, function: &Function) -> Effect {
        let unit = &self.api.c;
        let key = wait.key.and_then(|(keeper, position)| {
            let key = &self.api[keeper].parameters[position];
            let is_number = matches!(key.role, Role::Value(Value { meaning: Meaning::Number(_), .. }));
            let find = |fits: &dyn Fn(&Parameter) -> bool| {
                function.parameters.iter().position(|other| matches!(other.role, Role::Value(_)) && fits(other))
            };
            find(&|other| other.name.c == key.name.c)
                .or_else(|| find(&|other| !is_number && unit.canonical(&other.ty) == unit.canonical(&key.ty)))
        });
        let holder = wait.holder.and_then(|handle| position_of(function, handle));
        let is_marker = |at: &usize| {
            let entry = handle_argument(function, *at).and_then(|handle| self.handle_entries.get(handle.0));
            entry.is_some_and(|(_, entry)| !entry.marked_by.is_empty())
        };
        match (0..function.parameters.len()).find(is_marker) {
            Some(marker) if wait.holder.is_some() && holder.or(key).is_none() => Effect::Reaches { pool, marker },
            _ => Effect::LetsGo { pool, holder, key },
        }
    }

    /// A function of `marked_by` marks the first handle of another kind that it takes.
    fn marks(&self) -> Step<Vec<(FunctionId, Effect)>> {
        let mut marks = Vec::new();
        let markers = self.handle_entries.iter().enumerate().filter(|(_, (_, entry))| !entry.marked_by.is_empty());
        for (index, (name, entry)) in markers {
            for (id, function) in self.api.each_function() {
                let Some(at) = entry.marked_by.find(&function.name.c) else { continue };
                let is_holder = |at: &usize| handle_argument(function, *at).is_some_and(|kind| kind != HandleId(index));
                let (Some(marker), Some(holder)) =
                    (position_of(function, HandleId(index)), (0..function.parameters.len()).find(is_holder))
                else {
                    let message =
                        format!("`{}` does not take both a `{}` and another handle", function.name.c, name.value);
                    return Err(Diagnostic::error(message).at(at).help("narrow the pattern"));
                };
                marks.push((id, Effect::Marks { marker, holder }));
            }
        }
        Ok(marks)
    }

    fn keep(&self, id: FunctionId, position: usize, pools: &mut Pools, used: &[&Api]) -> Step<Option<Keep>> {
        let (candidate, function) = (&self.candidates[id.0], &self.api[id]);
        let (settings, site) = (&candidate.parameters[position], candidate.site());
        let (Some(name), Some(part)) = (&settings.kept_by, settings.kept_part()) else {
            let orphan = |until: &Spanned<_>| {
                Diagnostic::error(format!("nothing keeps `{}`", site.describe(position)))
                    .at(&until.span)
                    .help("add `kept_by`")
            };
            return settings.until.as_ref().map(orphan).map_or(Ok(None), Err);
        };
        let parameter = &function.parameters[position];
        if matches!(parameter.role, Role::Fixed(_)) {
            return Ok(None);
        }
        let (itself, contents) = (part != Part::Contents, part != Part::Itself);
        let refuse = |why: &str, help: &str| {
            Err(Diagnostic::error(format!("`{}` {why}", site.describe(position))).at(&name.span).help(help))
        };
        match keepable(parameter) {
            (false, _) if itself => {
                let help = "only a handle, a pointer, a string or a callback can be kept; for what a record or an array points at, add `keep: contents`";
                return refuse("is copied, so there is nothing to keep", help);
            }
            (_, false) if contents => {
                return refuse("has no contents to keep", "remove `keep`, or match something else");
            }
            _ => {}
        }
        let holder =
            (name.0 != "package" || site.find(name).is_some()).then(|| site.source(name, &name.span)).transpose()?;
        let kind = |source| {
            handle_at(function, source).ok_or_else(|| no_handle(&format!("{}({})", site.function, name.0), name))
        };
        let held_by = holder.map(kind).transpose()?;
        let key = settings.keyed_by.as_ref().map(|key| self.key(id, key)).transpose()?;
        let replaces = settings.replaces.as_ref().is_some_and(|replaces| replaces.value);
        let is_loose = settings.free_while_kept.as_ref().is_some_and(|it| it.value);
        let wait = |until| Wait { until, holder: held_by, replaces, is_loose, key: key.map(|key| (id, key)) };
        let wait = self.until(settings)?.map(wait);
        let pool = pools.pool(settings.kept_as.as_ref().map(|name| name.0.as_str()), wait, replaces, used);
        pools.identities[pool.0].is_loose |= is_loose;
        Ok(Some(Keep { place: Place { holder, pool, key, replaces }, itself, contents }))
    }

    fn until(&self, settings: &Settings) -> Step<Option<Vec<FunctionId>>> {
        let functions =
            |names: &Spanned<Vec<Text>>| names.iter().map(|name| self.function(name, &names.span)).collect();
        settings.until.as_ref().map(functions).transpose()
    }

    fn key(&self, id: FunctionId, name: &Spanned<Text>) -> Step<usize> {
        let site = self.candidates[id.0].site();
        let position = site.parameter(name, &name.span)?;
        match &self.api[id].parameters[position].role {
            Role::Value(Value { meaning: Meaning::Handle(_) | Meaning::Pointer(_), .. }) => Ok(position),
            Role::Value(value) if self.api.c.is_integer(&value.ty) => Ok(position),
            _ => Err(Diagnostic::error(format!("`{}` cannot be a key", site.describe(position)))
                .at(&name.span)
                .help("a key is an argument that is an integer, a handle or an address")),
        }
    }
}
