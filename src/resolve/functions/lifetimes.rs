//! What a call does to the handles and memory that pass through it.

use super::Candidate;
use super::results::{produced, produced_mut, sources};
use crate::api::{
    Detail, Direction, Function, FunctionId, HandleId, Meaning, Parameter, Release, Role, Scope, Source, Space, Value,
};
use crate::diag::{Diagnostic, Spanned};
use crate::resolve::{GETTER_WORDS, Resolver, Step, mentions};
use crate::spec::{Ownership, Text};

/// The handle that an argument is.
pub fn handle_argument(function: &Function, index: usize) -> Option<HandleId> {
    let Role::Value(value) = &function.parameters[index].role else { return None };
    if let Meaning::Handle(handle) = &value.meaning { Some(handle.handle) } else { None }
}

/// The handle that is taken or given at `source`, unless that is an array.
pub fn handle_at(function: &Function, source: Source) -> Option<HandleId> {
    match source {
        Source::Parameter(index) if !matches!(function.parameters[index].role, Role::Reference { .. }) => {
            handle_argument(function, index)
        }
        _ => produced(function, source)
            .and_then(|it| if let Meaning::Handle(handle) = &it.meaning { Some(handle.handle) } else { None }),
    }
}

pub fn position_of(function: &Function, handle: HandleId) -> Option<usize> {
    (0..function.parameters.len()).find(|index| handle_argument(function, *index) == Some(handle))
}

/// Whether a call, even one that fails, may leave an argument unfit for a second.
fn is_spent_by_a_call(parameter: &Parameter) -> bool {
    parameter.release.is_some()
        || match &parameter.role {
            Role::Reference { .. } | Role::Array(_) => {
                matches!(parameter.direction, Direction::InOut | Direction::Unknown)
            }
            Role::Value(_) => parameter.direction == Direction::InOut,
            Role::Span(_) => true,
            Role::Callback(callback) => callback.scope == Scope::Once,
            Role::Count(_) | Role::Fixed(_) | Role::Status | Role::UserData(_) => false,
        }
}

impl Resolver<'_> {
    pub(super) fn plan_ownership(
        &self,
        id: FunctionId,
        function: &mut Function,
        warnings: &mut Vec<Diagnostic>,
    ) -> Step<()> {
        let candidate = &self.candidates[id.0];
        self.plan_releases(id, function)?;
        self.warn_of_exchanges(candidate, function, warnings);
        let mut allocates = false;
        for source in sources(function) {
            allocates |= self.plan_produced(candidate, function, source, warnings)?;
        }
        if let Some(domain) = function.check.as_ref().map(|check| check.domain) {
            let detail = self.detail(function, &self.domains[domain.0].details);
            let can_repeat = !function.parameters.iter().any(is_spent_by_a_call);
            if let Some(check) = &mut function.check {
                check.detail = detail;
                check.retry = allocates && can_repeat && !self.api[domain].out_of_memory.is_empty();
            }
        }
        function.effects = self.context_effects(id, function)?;
        Ok(())
    }

    fn plan_releases(&self, id: FunctionId, function: &mut Function) -> Step<()> {
        let candidate = &self.candidates[id.0];
        for (index, (_, entry)) in self.handle_entries.iter().enumerate() {
            let handle = &self.api.handles[index];
            let former = self.former_names.get(&function.name.c);
            let frees_it = entry
                .free
                .iter()
                .any(|it| self.function_ids.get(it.as_str()) == Some(&id) || former == Some(&it.value));
            let Some(position) = self.freed_position(handle, &function.signature).filter(|_| frees_it) else {
                continue;
            };
            let parameter = &mut function.parameters[position];
            parameter.release = Some(Release::Frees);
            parameter.direction = Direction::In;
            // The memory's own space decides this pointer's, unless a rule did.
            if let (Some(space), Role::Value(value), Some(first @ Space::Unknown)) =
                (handle.memory, &mut parameter.role, parameter.spaces.first_mut())
                && let Meaning::Pointer(pointer) = &mut value.meaning
            {
                (*first, pointer.spaces[0]) = (space, space);
            }
        }
        for (index, settings) in candidate.parameters.iter().enumerate() {
            let Some(ownership) = &settings.ownership else { continue };
            let parameter = &mut function.parameters[index];
            let release = match ownership.value {
                Ownership::Freed => Release::Frees,
                Ownership::Taken => Release::Takes,
                Ownership::Owned | Ownership::Borrowed => continue,
            };
            match &mut parameter.role {
                Role::Value(Value { meaning: Meaning::Handle(_) | Meaning::Pointer(_), .. }) => {}
                // C puts another in its place, which is the caller's as the old one was.
                Role::Reference { value: Value { meaning: Meaning::Handle(handle), .. }, .. }
                    if (parameter.direction, release) == (Direction::InOut, Release::Frees) =>
                {
                    handle.owned = self.api[handle.handle].free.is_some();
                }
                _ => {
                    let error =
                        Diagnostic::error(format!("`{}` cannot be freed or taken", candidate.site().describe(index)));
                    return Err(error.at(&ownership.span).help("only an argument that is a handle or a pointer can"));
                }
            }
            parameter.release = Some(release);
        }
        function.frees_kept = function.parameters.iter().zip(&candidate.parameters).any(|(parameter, settings)| {
            parameter.release == Some(Release::Frees) && settings.free_while_kept.as_ref().is_some_and(|it| it.value)
        });
        (0..function.parameters.len()).try_for_each(|index| self.plan_taker(candidate, function, index))
    }

    /// A handle that is taken goes when its taker does: the `parent` that a rule names, or the only other handle.
    fn plan_taker(&self, candidate: &Candidate, function: &mut Function, index: usize) -> Step<()> {
        if function.parameters[index].release != Some(Release::Takes) {
            return Ok(());
        }
        let stays = |at: &usize| handle_argument(function, *at).is_some() && function.parameters[*at].release.is_none();
        let others: Vec<usize> = (0..function.parameters.len()).filter(stays).collect();
        let taker = match &candidate.parameters[index].parent {
            Some(name) if name.0 == "none" => None,
            Some(name) => Some(self.handle_parameter(candidate, function, name)?),
            None => others.first().copied().filter(|_| others.len() == 1),
        };
        if let Role::Value(Value { meaning: Meaning::Handle(handle), .. }) = &mut function.parameters[index].role {
            handle.parents = Vec::from_iter(taker.filter(|taker| *taker != index));
        }
        Ok(())
    }

    /// If C frees the handle that it replaces and nothing says so, that one is freed twice.
    fn warn_of_exchanges(&self, candidate: &Candidate, function: &Function, warnings: &mut Vec<Diagnostic>) {
        for (index, (parameter, settings)) in function.parameters.iter().zip(&candidate.parameters).enumerate() {
            if let Role::Reference { value: Value { meaning: Meaning::Handle(handle), .. }, .. } = &parameter.role
                && let (Direction::InOut, Some(stated), None) =
                    (parameter.direction, &settings.direction, &settings.ownership)
                && self.api[handle.handle].free.is_some()
            {
                let message = format!("C may put another handle in `{}`", candidate.site().describe(index));
                let help = "set `ownership: freed` if it then frees the old one, or else `ownership: borrowed`";
                warnings.push(Diagnostic::warning(message).at(&stated.span).help(help));
            }
        }
    }

    /// Settles the parent and size of a handle that is handed out, and says whether it is owned.
    fn plan_produced(
        &self,
        candidate: &Candidate,
        function: &mut Function,
        source: Source,
        warnings: &mut Vec<Diagnostic>,
    ) -> Step<bool> {
        let (settings, site) = (candidate.settings_of(source), candidate.site());
        let Some(Meaning::Handle(mut handle)) = produced(function, source).map(|value| value.meaning.clone()) else {
            let is_taken =
                matches!(source, Source::Parameter(at) if function.parameters[at].release == Some(Release::Takes));
            return match settings
                .size
                .as_ref()
                .or(settings.parent.as_ref().filter(|_| !is_taken && !can_be_a_view(function, source)))
            {
                Some(stated) => Err(Diagnostic::error(format!("`{}` hands out no handle here", site.function))
                    .at(&stated.span)
                    .help("set `handle` to an entry of `handles`, and `direction: out` on a parameter")),
                None => Ok(false),
            };
        };
        let entry = self.handle_entries.get(handle.handle.0);
        handle.parents = match &settings.parent {
            Some(name) if name.0 == "none" => Vec::new(),
            Some(name) => vec![self.handle_parameter(candidate, function, name)?],
            None => entry.map(|(_, entry)| self.parents(function, &entry.parent)).unwrap_or_default(),
        };
        handle.size = settings.size.as_ref().map(|size| self.formula(site, size)).transpose()?.map(Box::new);
        let is_getter = || mentions(site.function, GETTER_WORDS);
        if let Some((name, _)) =
            entry.filter(|_| handle.owned && settings.ownership.is_none() && settings.handle.is_none() && is_getter())
        {
            let message = format!(
                "`{}` looks like a getter, but the `{}` that it gives is owned, and will be freed",
                site.function, name.value
            );
            let help =
                "set `ownership: borrowed` on that result; or `ownership: owned`, if the caller really must free it";
            warnings.push(Diagnostic::warning(message).at(&name.span).help(help));
        }
        let owned = handle.owned;
        let only_answers = function.check.as_ref().is_some_and(|check| !check.answers.is_empty());
        // Where nothing checks a returned handle, NULL is how C says that there is none.
        let is_unchecked = source == Source::Return
            && function.check.is_none()
            && self.api[handle.handle].memory.is_none()
            && settings.nullable.is_none();
        if let (Source::Parameter(index), Some(space)) = (source, self.api[handle.handle].memory)
            && let Some(level @ Space::Unknown) = function.parameters[index].spaces.get_mut(1)
        {
            *level = space;
        }
        if let Some(value) = produced_mut(function, source) {
            value.meaning = Meaning::Handle(handle);
            // A call that only answers leaves its outputs as they were.
            value.nullable |= (only_answers || is_unchecked) && self.api.c.pointee(&value.ty).is_some();
        }
        Ok(owned)
    }

    /// The arguments of these kinds, in their order, as far as the first that cannot be NULL.
    fn parents(&self, function: &Function, kinds: &[Spanned<String>]) -> Vec<usize> {
        let argument = |kind: &Spanned<String>| {
            position_of(function, HandleId(self.api.handles.iter().position(|handle| handle.name.c == kind.value)?))
        };
        let mut parents: Vec<usize> = kinds.iter().filter_map(argument).collect();
        let is_certain = |at: &usize| matches!(&function.parameters[*at].role, Role::Value(value) if !value.nullable);
        parents.truncate(parents.iter().position(is_certain).map_or(usize::MAX, |last| last + 1));
        parents
    }

    fn handle_parameter(&self, candidate: &Candidate, function: &Function, name: &Spanned<Text>) -> Step<usize> {
        let index = candidate.site().parameter(name, &name.span)?;
        handle_argument(function, index)
            .map(|_| index)
            .ok_or_else(|| no_handle(&candidate.site().describe(index), name))
    }

    /// A text about one of the call's own handles comes before one that takes a getter to reach.
    fn detail(&self, function: &Function, listed: &[FunctionId]) -> Option<Detail> {
        let signature = |id: FunctionId| &self.candidates[id.0].function.signature;
        let takes = |id: FunctionId| self.handle_of(&signature(id).parameters[0].ty);
        let gives = |id: FunctionId| self.handle_of(&signature(id).returns);
        let argument_for = |id: FunctionId| {
            let wanted = takes(id)?;
            (0..function.parameters.len()).find(|index| {
                handle_at(function, Source::Parameter(*index)) == Some(wanted)
                    && function.parameters[*index].release != Some(Release::Frees)
            })
        };
        let (getters, texts): (Vec<_>, Vec<_>) = listed.iter().copied().partition(|id| gives(*id).is_some());
        let directly =
            |text: &FunctionId| Some(Detail { function: *text, handle: argument_for(*text)?, through: None });
        let through = |getter: &FunctionId| {
            let text = texts.iter().find(|text| takes(**text) == gives(*getter))?;
            Some(Detail { function: *text, handle: argument_for(*getter)?, through: Some(*getter) })
        };
        texts.iter().find_map(directly).or_else(|| getters.iter().find_map(through))
    }

    /// The argument that a result points into, if that is a plain pointer or a record and a rule gives it a `parent`.
    pub(super) fn view_of(&self, candidate: &Candidate, function: &Function, source: Source) -> Step<Option<usize>> {
        let parent = candidate.settings_of(source).parent.as_ref().filter(|name| name.0 != "none");
        let Some(name) = parent.filter(|_| can_be_a_view(function, source)) else { return Ok(None) };
        let index = candidate.site().parameter(name, &name.span)?;
        match function.parameters[index].role {
            Role::Value(Value { meaning: Meaning::Handle(_) | Meaning::Pointer(_), .. }) => Ok(Some(index)),
            _ => Err(Diagnostic::error(format!(
                "nothing can point into `{}`, since C gets a copy",
                candidate.site().describe(index)
            ))
            .at(&name.span)
            .help("give that parameter `shape: pointer`, and `at_least` in place of a `length`")),
        }
    }
}

fn can_be_a_view(function: &Function, source: Source) -> bool {
    let is_array = matches!(source, Source::Parameter(at) if matches!(function.parameters[at].role, Role::Array(_)));
    !is_array
        && produced(function, source)
            .is_some_and(|value| matches!(value.meaning, Meaning::Pointer(_) | Meaning::Record(_)))
}

pub fn no_handle(what: &str, name: &Spanned<Text>) -> Diagnostic {
    Diagnostic::error(format!("`{what}` is not a handle")).at(&name.span).help("add its type to `handles`")
}
