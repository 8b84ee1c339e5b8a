//! Which declarations are bound, and why the others are not.

use super::matching::{Owner, Slot};
use super::values::Usage;
use super::{Resolver, Step, decisions};
use crate::api::{self, Kind, Notes, Skipped};
use crate::c;
use crate::names::identifier;
use crate::spec::{Settings, Subject};

impl Resolver<'_> {
    /// Why the spec leaves out, for every target, a declaration that goes by any of `names`.
    pub(super) fn exclusion(&self, names: &[&str], settings: &Settings) -> Option<String> {
        let former = names.iter().filter_map(|name| self.former_names.get(*name)).map(String::as_str);
        let names: Vec<&str> = names.iter().copied().chain(former).collect();
        let excluded = names.iter().find_map(|name| self.spec.exclude.find(name));
        let included = self.spec.include.is_empty() || names.iter().any(|name| self.spec.include.matches(name));
        let targets = self.namer.targets();
        let skips = || targets.iter().map(|(target, _)| skip_reason(settings, target));
        match (&settings.skip, excluded) {
            // A rule has the last word, so that `skip: false` can bring something back.
            (Some(skip), _) if skip.0.iter().any(|(target, _)| target.is_none()) => {
                skips().collect::<Option<Vec<_>>>()?.pop()
            }
            (_, Some(at)) => Some(format!("it is excluded by {}", at.short())),
            _ if !included => Some("it is not in the spec's `include` list".to_owned()),
            _ => None,
        }
    }

    pub(super) fn notes(&self, name: &str, origin: &c::Origin, settings: &Settings) -> Notes {
        let listed =
            self.spec.groups.iter().find(|(_, pattern)| pattern.matches(name)).map(|(group, _)| group.as_str());
        let header = &self.api.c[origin.header].name;
        let stem = header.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or(header);
        let group = settings.group.as_ref().map(|group| &***group).or(listed);
        let (is_grouped, group) = (group.is_some(), identifier(group.unwrap_or(stem), "group"));
        let mut notes = Notes { group, is_grouped, decisions: decisions(settings), ..Notes::default() };
        notes.retired = origin.is_retired();
        for (target, _) in self.namer.targets() {
            if let Some(reason) = skip_reason(settings, target) {
                notes.left_out.set(target, reason);
            }
        }
        notes
    }

    pub(super) fn skip(&mut self, name: &str, kind: Kind, origin: &c::Origin, reason: String) {
        self.api.skipped.push(Skipped {
            name: name.to_owned(),
            kind,
            header: origin.header,
            declaration: None,
            reason,
        });
    }

    pub(super) fn decide(&self, kind: Subject, name: &str, ty: Option<&c::Type>, origin: &c::Origin) -> Step<Settings> {
        self.decide_by_both_names(name, |name| {
            self.rules.decide_one(Owner::new(&self.api.c, kind, origin.header), Slot::new(name, ty))
        })
    }

    /// An older version of something follows the rules that it followed while it was current. Only a rule
    /// about its own name can rename it.
    pub(super) fn decide_by_both_names(&self, name: &str, decide: impl Fn(&str) -> Step<Settings>) -> Step<Settings> {
        let own = decide(name)?;
        let Some(former) = self.former_names.get(name) else { return Ok(own) };
        let inherited = decide(former)?;
        Ok(Settings { name: own.name, skip: own.skip.or(inherited.skip.clone()), ..inherited })
    }

    pub(super) fn bind_constants_and_variables(&mut self) {
        for constant in std::mem::take(&mut self.api.c.constants) {
            let bound = self.bind_constant(constant);
            self.attempt(bound);
        }
        for variable in std::mem::take(&mut self.api.c.variables) {
            let bound = self.bind_variable(variable);
            self.attempt(bound);
        }
        for other in std::mem::take(&mut self.api.c.macros) {
            if other.computed.is_none() && !self.spec.macros.iter().any(|(name, _)| name.value == other.name) {
                self.spec.exclude.find(&other.name);
                let kind = match other.what {
                    c::Unbound::Macro => Kind::Macro,
                    c::Unbound::Enum => Kind::Enum,
                    c::Unbound::Enumerator => Kind::Enumerator,
                };
                self.skip(&other.name, kind, &other.origin, other.reason);
            }
        }
    }

    fn bind_constant(&mut self, constant: c::Constant) -> Step<()> {
        let c::Constant { name, ty, value: literal, origin } = constant;
        let settings = self.decide(Subject::Constant, &name, Some(&ty), &origin)?;
        match self.exclusion(&[&name], &settings) {
            Some(reason) => {
                self.enter_unbound(&name, &settings);
                self.skip(&name, Kind::Constant, &origin, reason);
            }
            None => {
                // C's headers write a handle such as the default one as a plain `int`.
                let handle =
                    settings.handle.as_ref().filter(|it| it.0 != "none").map(|it| self.handle_named(it, &it.span));
                let ty = match (handle.transpose()?, &literal, &settings.handle) {
                    (Some(id), c::Literal::Integer(number), Some(at)) if self.api.c.is_integer(&self.api[id].ty) => {
                        self.stored(*number, &self.api[id].ty, &at.span).map(|_| self.api[id].ty.clone())?
                    }
                    _ => ty,
                };
                let mut value = self.value(&ty, &settings, &name, Usage::Stored)?;
                if matches!((&literal, &value.meaning), (c::Literal::Pointer(_), api::Meaning::String { .. })) {
                    value.meaning = api::Meaning::Pointer(self.pointer(&ty, vec![api::Space::Unknown]));
                }
                self.enter_stored(&name, &settings, Some(&value));
                let (notes, name) =
                    (self.notes(&name, &origin, &settings), self.namer.name(&name, Subject::Constant, &settings));
                self.api.constants.push(api::Constant { name, value, literal, origin, notes });
            }
        }
        Ok(())
    }

    fn bind_variable(&mut self, variable: c::Variable) -> Step<()> {
        let c::Variable { name, symbol, ty, constant, thread_local, origin } = variable;
        let settings = self.decide(Subject::Variable, &name, Some(&ty), &origin)?;
        let per_thread = || "each thread has its own copy; pass `--shim`, or set `shim: true` in the spec".to_owned();
        let locator = self.locator_of(&name);
        let versioned = || format!("`.symver` ties it to `{symbol}`, which needs `link: runtime`");
        let obstacle =
            (thread_local && locator.is_none()).then(per_thread).or_else(|| self.cannot_link(&symbol).then(versioned));
        match self.exclusion(&[&name], &settings).or(obstacle) {
            Some(reason) => {
                self.enter_unbound(&name, &settings);
                self.skip(&name, Kind::Variable, &origin, reason);
            }
            None => {
                let value = self.value(&ty, &settings, &name, Usage::Stored)?;
                self.enter_stored(&name, &settings, Some(&value));
                self.api.variables.push(api::Variable {
                    value,
                    notes: self.notes(&name, &origin, &settings),
                    name: self.namer.name(&name, Subject::Variable, &settings),
                    library: self.library(&settings)?,
                    symbol,
                    locator,
                    constant,
                    origin,
                });
            }
        }
        Ok(())
    }
}

fn skip_reason(settings: &Settings, target: &str) -> Option<String> {
    let skip = settings.skip.as_ref()?;
    match skip.get(target)?.0 {
        "false" => None,
        "true" => Some(format!("it is skipped by {}", skip.span.short())),
        reason => Some(format!("{reason} ({})", skip.span.short())),
    }
}
