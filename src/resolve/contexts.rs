//! The spec's `contexts`, and what each function does to them.

use super::{Resolver, Step};
use crate::api::{Api, Context, ContextId, Counting, Effect, Ended, Function, FunctionId, Switching};
use crate::c;
use crate::diag::{Diagnostic, Spanned};
use crate::spec::{self, Subject};

/// Two keys that only make sense together.
fn both<'a, T>(keys: [&str; 2], values: [&'a Option<Spanned<T>>; 2]) -> Step<Option<[&'a Spanned<T>; 2]>> {
    match values {
        [Some(first), Some(second)] => Ok(Some([first, second])),
        [None, None] => Ok(None),
        [Some(alone), None] | [None, Some(alone)] => {
            let error = Diagnostic::error(format!("a context needs both `{}` and `{}`, or neither", keys[0], keys[1]));
            Err(error.at(&alone.span).help("add the other"))
        }
    }
}

impl Resolver<'_> {
    pub(super) fn declare_contexts(&mut self) -> Step<()> {
        let contexts = self.spec.contexts.iter().map(|(name, entry)| self.context(name, entry));
        self.api.contexts = contexts.collect::<Step<_>>()?;
        Ok(())
    }

    /// The context that a handle names. A used package's is imported when it is first named.
    pub(super) fn context_named(&mut self, name: &Spanned<String>, used: &[&Api]) -> Step<ContextId> {
        let position = |api: &Api| api.contexts.iter().position(|context| context.name.c == name.value).map(ContextId);
        if let Some(id) = position(&self.api) {
            return Ok(id);
        }
        let mut offered = used.iter().enumerate().filter_map(|(package, theirs)| Some((package, position(theirs)?)));
        let Some((package, id)) = offered.find(|(package, id)| used[*package][*id].imported.is_none()) else {
            return self.spec.contexts.position(name, "contexts", &name.span).map(ContextId);
        };
        self.api.contexts.push(Context {
            name: used[package][id].name.clone(),
            ty: used[package].c.scalar(&used[package][id].ty).map_or_else(|| c::Type::Void.pointer(), c::Type::Scalar),
            switching: None,
            counting: None,
            shared_as: None,
            imported: Some((package, id)),
        });
        Ok(ContextId(self.api.contexts.len() - 1))
    }

    fn context(&self, name: &str, entry: &spec::Context) -> Step<Context> {
        let unit = &self.api.c;
        let switched = both(["current", "enter"], [&entry.current, &entry.enter])?;
        let (switching, ty) = match switched {
            Some([current, enter]) => self.switching(current, enter).map(|(switching, ty)| (Some(switching), ty))?,
            None => (None, c::Type::Scalar(c::Scalar::Int)),
        };
        let counting = both(["retain", "release"], [&entry.retain, &entry.release])?
            .map(|[retain, release]| self.counting(retain, release, entry.active.as_ref(), switching.map(|_| &ty)))
            .transpose()?;
        if let (Some(active), None) = (&entry.active, counting) {
            let error = Diagnostic::error("only a context whose references are counted can have `active`");
            return Err(error.at(&active.span).help("add `retain` and `release`"));
        }
        if let Some(shared) = entry.shared_as.as_ref().filter(|_| counting.is_none() && !unit.is_integer(&ty)) {
            let error = Diagnostic::error(format!("a `{name}` has no number by which another package could know it"));
            return Err(error.at(&shared.span).help("add `retain` and `release`, which take that number"));
        }
        for finder in &entry.found_by {
            let needed = format!("takes a pointer to `{}` and one more argument", unit.spell(&ty));
            self.helper(
                finder,
                &needed,
                |signature| matches!(signature.parameters.as_slice(), [first, _] if self.receives(&first.ty, &ty)),
            )?;
        }
        let shared_as = entry.shared_as.as_ref().map(|shared| shared.value.clone());
        Ok(Context {
            name: self.namer.plain(name, Subject::Typedef),
            ty,
            switching,
            counting,
            shared_as,
            imported: None,
        })
    }

    fn receives(&self, pointer: &c::Type, ty: &c::Type) -> bool {
        let unit = &self.api.c;
        unit.pointee(pointer).is_some_and(|(to, _)| unit.canonical(to) == unit.canonical(ty))
    }

    fn parameter_type(&self, function: FunctionId, position: usize) -> &c::Type {
        &self.candidates[function.0].function.signature.parameters[position].ty
    }

    fn switching(&self, current: &Spanned<String>, enter: &Spanned<String>) -> Step<(Switching, c::Type)> {
        let unit = &self.api.c;
        let is_simple = |ty: &c::Type| unit.is_integer(ty) || unit.pointee(ty).is_some();
        let enter = self.helper(
            enter,
            "takes just an integer or a pointer",
            |signature| matches!(signature.parameters.as_slice(), [only] if is_simple(&only.ty)),
        )?;
        let ty = self.parameter_type(enter, 0).clone();
        let needed = format!("takes nothing and returns `{0}`, or takes just a pointer to `{0}`", unit.spell(&ty));
        let current = self.helper(current, &needed, |signature| match signature.parameters.as_slice() {
            [] => unit.canonical(&signature.returns) == unit.canonical(&ty),
            [only] => self.receives(&only.ty, &ty),
            _ => false,
        })?;
        Ok((Switching { current, enter }, ty))
    }

    /// `ty` is None if the library has only one context.
    fn counting(
        &self,
        retain: &Spanned<String>,
        release: &Spanned<String>,
        active: Option<&Spanned<String>>,
        ty: Option<&c::Type>,
    ) -> Step<Counting> {
        let unit = &self.api.c;
        let numbers = usize::from(ty.is_some());
        let are_numbers =
            |given: &[c::Parameter]| given.len() == numbers && given.iter().all(|it| unit.is_integer(&it.ty));
        let number = if ty.is_some() { "the context's number" } else { "no number, since there is no `current`" };
        let retain = match ty {
            Some(ty) => {
                self.helper(retain, &format!("takes a pointer to `{}`, and {number}", unit.spell(ty)), |it| {
                    it.parameters
                        .split_first()
                        .is_some_and(|(first, rest)| self.receives(&first.ty, ty) && are_numbers(rest))
                })?
            }
            None => self.function(retain, &retain.span)?,
        };
        let release =
            self.helper(release, &format!("takes {number}"), |signature| are_numbers(&signature.parameters))?;
        let is_answer =
            |parameter: &c::Parameter| unit.pointee(&parameter.ty).is_some_and(|(to, _)| unit.is_integer(to));
        let active = active.map(|active| {
            self.helper(active, &format!("takes {number}, and then pointers to integers"), |signature| {
                let parts = signature.parameters.split_at_checked(numbers);
                parts.is_some_and(|(first, rest)| are_numbers(first) && !rest.is_empty() && rest.iter().all(is_answer))
            })
        });
        Ok(Counting { retain, let_go: release, active: active.transpose()? })
    }

    /// The contexts that a function retains or ends.
    pub(super) fn context_effects(&self, id: FunctionId, function: &Function) -> Step<Vec<Effect>> {
        let mut effects = Vec::new();
        for (index, (_, entry)) in self.spec.contexts.iter().enumerate() {
            let (context, declared) = (ContextId(index), &self.api.contexts[index]);
            let number = |position: usize| declared.switching.map(|_| position);
            let is_ended = entry.ended_by.matches(&function.name.c);
            effects.extend(match declared.counting {
                Some(counting) if counting.retain == id => Some(Effect::Retains { context, number: number(1) }),
                Some(counting) if counting.let_go == id => {
                    Some(Effect::Ends { context, which: Ended::Released(number(0)) })
                }
                _ if is_ended => Some(Effect::Ends { context, which: self.ended(declared, entry, function)? }),
                _ => None,
            });
        }
        Ok(effects)
    }

    fn ended(&self, context: &Context, entry: &spec::Context, function: &Function) -> Step<Ended> {
        let unit = &self.api.c;
        let taking =
            |ty: &c::Type| function.parameters.iter().position(|it| unit.canonical(&it.ty) == unit.canonical(ty));
        let finders: Vec<_> = entry.found_by.iter().map(|name| self.function(name, &name.span)).collect::<Step<_>>()?;
        let found = |finder: FunctionId| Some(Ended::Found(finder, taking(self.parameter_type(finder, 1))?));
        let numbered = || taking(self.parameter_type(context.counting?.let_go, 0));
        Ok(match context.switching {
            None => Ended::Numbered(None),
            Some(_) if function.parameters.is_empty() => Ended::Current,
            Some(_) => (taking(&context.ty).map(Ended::Argument))
                .or_else(|| finders.into_iter().find_map(found))
                .or_else(|| numbered().map(|position| Ended::Numbered(Some(position))))
                .unwrap_or(Ended::Unknown),
        })
    }
}
