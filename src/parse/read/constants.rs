//! What each macro and `static` object becomes: a constant, another name, or a reason.

use super::values::{self, Answers, NOT_CONSTANT};
use super::{Reader, types};
use crate::c::{self, Literal, Naming, Origin, Scalar, Type};
use crate::diag::Result;
use crate::parse::errors::Complaint;
use crate::parse::files::Files;
use crate::parse::lexer;
use crate::parse::macros::{Definition, Hazard};
use crate::parse::probes::Candidate;
use clang::{Entity, EntityKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether this is one of the C library's `errno` values.
pub(in crate::parse) fn is_errno(definition: &Definition, files: &Files) -> bool {
    let file = &files[definition.file];
    let capitals = definition.name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    file.system && file.name.contains("errno") && definition.name.starts_with('E') && capitals
}

/// What a macro turned out to be.
enum Meaning {
    Constant(Type, Literal),
    /// The function at this place in the unit.
    Function(usize),
    Variable(c::Variable),
    /// Nothing new: `#define X X`.
    Itself,
    /// Why it is no constant, and what it is if C can work it out.
    Computed(&'static str, Option<c::Computed>),
    Unknown(String),
}

impl<'tu> Reader<'_, 'tu> {
    pub(super) fn static_variable(&mut self, entity: Entity<'tu>, name: String, origin: Origin) {
        let value = match entity.get_type().filter(|&ty| types::is_const(ty)) {
            Some(ty) => self.value(entity, ty),
            None => Err("it is a `static` variable, so each C file has its own and the library exports none"),
        };
        match value {
            Ok((ty, value)) => self.unit.constants.push(c::Constant { name, ty, value, origin }),
            Err(reason) => {
                let computed =
                    entity.get_type().filter(|_| values::is_computable(reason)).and_then(|ty| self.computed_as(ty));
                self.unit.macros.push(c::Macro { computed, ..c::Macro::new(name, reason.into(), origin) });
            }
        }
    }

    pub fn read_macros(&mut self, candidates: &[Candidate], answers: &Answers<'_, 'tu>) {
        let enumerators = self.unit.enums.iter().enumerate().flat_map(|(at, enumeration)| {
            enumeration.enumerators.iter().map(move |enumerator| (enumerator.name.clone(), c::EnumId(at)))
        });
        let enumerators: FxHashMap<String, c::EnumId> = enumerators.collect();
        let variables = self.unit.variables.iter().enumerate().map(|(at, it)| (it.name.clone(), at)).collect();
        let statics = self.unit.constants.iter().map(|it| &it.name).chain(self.unit.macros.iter().map(|it| &it.name));
        let statics: FxHashSet<String> = statics.cloned().collect();

        let declared = (self.unit.constants.len(), self.unit.variables.len(), self.unit.macros.len());
        let (mut aliases, mut shadowed) = (Vec::new(), FxHashSet::default());
        for (at, candidate) in candidates.iter().enumerate() {
            let definition = candidate.definition;
            if !self.own[definition.file] || answers.has(&format!("undefined_{at}")) {
                continue;
            }
            let name = definition.name.clone();
            let parameters = definition.parts().parameters.as_ref();
            let meaning = match (parameters, candidate.hazard) {
                (Some(_), _) => Meaning::Unknown(
                    "it is a function-like macro; give its signature in the spec to call it through the shim".into(),
                ),
                (None, Some(hazard)) => Meaning::Unknown(hazard.reason()),
                (None, None) => match answers.get(&format!("value_{at}")) {
                    Ok(probe) => self.meaning(&name, probe, &variables),
                    Err(complaint) => match self.meaning_of_error(definition, complaint, answers, &variables) {
                        Meaning::Unknown(reason) if reason == NOT_CONSTANT => {
                            let probe = answers.probe(&format!("value_{at}"));
                            Meaning::Computed(NOT_CONSTANT, probe.and_then(|probe| self.computed(probe)))
                        }
                        other => other,
                    },
                },
            };
            let is_declared =
                self.function_places.contains_key(&name) || variables.contains_key(&name) || statics.contains(&name);
            // A macro that only speeds up, annotates or repeats a declaration leaves the name to it. Any other takes it.
            let is_harmless = matches!(meaning, Meaning::Itself) || !candidate.is_evaluated();
            let enumeration = enumerators.get(&name);
            if is_harmless && (is_declared || enumeration.is_some() && parameters.is_none())
                || !is_harmless && enumeration.is_some_and(|id| self.redefine_enumerator(*id, &name, &meaning))
            {
                continue;
            }
            if is_declared {
                shadowed.insert(name.clone());
            }
            match meaning {
                Meaning::Function(function) => aliases.push((definition, function)),
                Meaning::Itself => {}
                Meaning::Constant(ty, value) => {
                    self.note_notation(&name, &definition.parts().body);
                    self.unit.constants.push(c::Constant { name, ty, value, origin: self.macro_origin(definition) });
                }
                Meaning::Variable(variable) => {
                    self.unit.variables.push(c::Variable { name, origin: self.macro_origin(definition), ..variable });
                }
                Meaning::Computed(reason, computed) => {
                    let origin = self.macro_origin(definition);
                    self.unit.macros.push(c::Macro { computed, ..c::Macro::new(name, reason.into(), origin) });
                }
                Meaning::Unknown(reason) => self.unit.macros.push(c::Macro {
                    parameters: parameters.map(|all| all.iter().map(|it| lexer::decode(it).into_owned()).collect()),
                    ..c::Macro::new(name, reason, self.macro_origin(definition))
                }),
            }
        }
        drop_shadowed(&mut self.unit.constants, declared.0, |constant| shadowed.contains(&constant.name));
        drop_shadowed(&mut self.unit.variables, declared.1, |variable| shadowed.contains(&variable.name));
        drop_shadowed(&mut self.unit.macros, declared.2, |other| shadowed.contains(&other.name));
        self.add_function_aliases(&aliases);
        for (alias, _) in &aliases {
            shadowed.remove(&alias.name);
        }
        self.unit.functions.retain(|function| !shadowed.contains(&function.name));
    }

    /// Gives an enumerator the value of the macro that has its name, if its enum can hold that. Otherwise C cannot
    /// reach the enumerator, so it goes.
    fn redefine_enumerator(&mut self, id: c::EnumId, name: &str, meaning: &Meaning) -> bool {
        let enumeration = &mut self.unit.enums[id.0];
        let Some(at) = enumeration.enumerators.iter().position(|enumerator| enumerator.name == name) else {
            return false;
        };
        match meaning {
            Meaning::Constant(_, Literal::Integer(value))
                if self.unit.platform.range(enumeration.integer).contains(value) =>
            {
                enumeration.enumerators[at].value = *value;
                true
            }
            _ => {
                enumeration.enumerators.remove(at);
                false
            }
        }
    }

    fn meaning(&mut self, name: &str, probe: Entity<'tu>, variables: &FxHashMap<String, usize>) -> Meaning {
        let Some((expression, mut ty)) = values::initializer(probe).and_then(|it| Some((it, values::type_of(it)?)))
        else {
            return Meaning::Unknown(NOT_CONSTANT.into());
        };
        if let Some(named) = values::referent(expression) {
            let other = named.get_name().unwrap_or_default();
            if other == name && self.is_own(named) {
                return Meaning::Itself;
            }
            match named.get_kind() {
                // To C an enumerator is an `int`, but another name for one is used where its enum is wanted.
                EntityKind::EnumConstantDecl => {
                    let parent = named.get_semantic_parent().filter(|&it| self.is_own(it));
                    if let Some(parent) = parent
                        && matches!(self.tag(parent, None), Type::Enum(id) if self.unit[id].naming != Naming::Derived)
                    {
                        ty = parent.get_type().unwrap_or(ty);
                    }
                }
                _ => {
                    if let Some(alias) = self.alias_of(&other, variables) {
                        return alias;
                    }
                }
            }
        }
        match self.value(probe, ty) {
            Ok((ty, value)) => Meaning::Constant(ty, value),
            Err(reason) if values::is_computable(reason) => Meaning::Computed(reason, self.computed(probe)),
            Err(reason) => Meaning::Unknown(reason.into()),
        }
    }

    /// What another name for the function or variable `other` means.
    fn alias_of(&self, other: &str, variables: &FxHashMap<String, usize>) -> Option<Meaning> {
        if let Some(&function) = self.function_places.get(other) {
            return Some(Meaning::Function(function));
        }
        if let Some(&variable) = variables.get(other) {
            return Some(Meaning::Variable(self.unit.variables[variable].clone()));
        }
        let reason = match self.index.ordinary.get(other)?.first()?.kind {
            EntityKind::FunctionDecl => format!("it is another name for `{other}`, which is not this library's"),
            EntityKind::TypedefDecl => format!("it is another name for the type `{other}`"),
            _ => return None,
        };
        Some(Meaning::Unknown(reason))
    }

    /// Clang's own words differ between versions, so they are only classified.
    fn meaning_of_error(
        &self,
        definition: &Definition,
        complaint: Option<&Complaint>,
        answers: &Answers,
        variables: &FxHashMap<String, usize>,
    ) -> Meaning {
        match self.macros.last_name(definition.name.as_bytes()).map(lexer::decode) {
            Some(name) if name == definition.name && variables.contains_key(&*name) => return Meaning::Itself,
            Some(name) if let Some(alias) = self.alias_of(&name, variables) => return alias,
            _ => {}
        }
        let text = complaint.map_or("", |it| &it.text);
        let is_computed = text.contains("not a compile-time constant");
        let hidden = || answers.undeclared_in(definition, self.macros).filter(|_| is_computed);
        Meaning::Unknown(match complaint.and_then(Complaint::undeclared).or_else(hidden) {
            Some(name) => format!("it refers to `{name}`, which these headers do not declare"),
            _ if is_computed => NOT_CONSTANT.into(),
            _ if text.starts_with("shift count") => "it shifts by more than C defines".into(),
            _ => Hazard::Syntax.reason(),
        })
    }

    /// A macro that names a function's current version renames it; any other adds a second name.
    fn add_function_aliases(&mut self, aliases: &[(&Definition, usize)]) {
        let declared = self.unit.functions.len();
        for &(definition, at) in aliases {
            let function = &self.unit.functions[at];
            let is_current_version = self.declared_as.get(&function.declared) == Some(&definition.name)
                || without_version(&function.declared) == definition.name;
            if is_current_version && function.name == function.declared {
                let mut doc = function.origin.doc.clone();
                if doc.is_empty() {
                    doc = self.macro_origin(definition).doc;
                }
                let function = &mut self.unit.functions[at];
                (function.name, function.origin.doc) = (definition.name.clone(), doc);
            } else {
                self.unit.functions.push(c::Function { name: definition.name.clone(), ..function.clone() });
            }
        }
        // C can no longer reach a function whose own name is now a macro for another.
        let is_replaced = |&(definition, at): &(&Definition, usize)| {
            self.function_places.get(&definition.name).copied().filter(|&hidden| hidden != at && hidden < declared)
        };
        let hidden: FxHashSet<usize> = aliases.iter().filter_map(is_replaced).collect();
        let functions = std::mem::take(&mut self.unit.functions).into_iter().enumerate();
        let mut names = FxHashSet::default();
        let reachable = functions
            .filter(|(at, it)| (!hidden.contains(at) || it.name != it.declared) && names.insert(it.name.clone()));
        self.unit.functions = reachable.map(|(_, function)| function).collect();
    }

    /// libclang rounds a `long double` and cuts an `__int128`. `are_exact` says, for each name and
    /// narrower type, whether nothing is lost.
    pub fn drop_inexact_constants(
        &mut self,
        are_exact: impl FnOnce(&[(&str, &str)]) -> Result<Vec<bool>>,
    ) -> Result<()> {
        let narrower = |constant: &c::Constant| match self.unit.scalar(&constant.ty)? {
            Scalar::LongDouble => Some("double"),
            Scalar::Int128 => Some("long long"),
            Scalar::UInt128 => Some("unsigned long long"),
            _ => None,
        };
        let wide =
            self.unit.constants.iter().enumerate().filter_map(|(at, it)| Some((at, (it.name.as_str(), narrower(it)?))));
        let (places, questions): (Vec<usize>, Vec<(&str, &str)>) = wide.unzip();
        if places.is_empty() {
            return Ok(());
        }
        for (at, _) in places.into_iter().zip(are_exact(&questions)?).rev().filter(|(_, exact)| !exact) {
            let c::Constant { name, origin, .. } = self.unit.constants.remove(at);
            let reason = "its value needs more than a `double` or 64 bits, which is all that libclang gives".into();
            self.unit.macros.push(c::Macro::new(name, reason, origin));
        }
        Ok(())
    }

    pub fn read_errno(&mut self, candidates: &[Candidate], answers: &Answers) {
        self.unit.errno = answers.integers(candidates, |definition| is_errno(definition, self.files));
    }
}

impl Answers<'_, '_> {
    /// The name and the value of each wanted macro that is an integer.
    pub fn integers(&self, candidates: &[Candidate], is_wanted: impl Fn(&Definition) -> bool) -> Vec<(String, i128)> {
        let wanted = candidates.iter().enumerate().filter(|(_, it)| is_wanted(it.definition));
        let value = |at| values::integer(self.get(&format!("value_{at}")).ok()?);
        wanted.filter_map(|(at, it)| Some((it.definition.name.clone(), value(at)?))).collect()
    }
}

/// Removes from the first `declared` of `table`; the rest came from macros.
fn drop_shadowed<T>(table: &mut Vec<T>, declared: usize, is_shadowed: impl Fn(&mut T) -> bool) {
    table.extract_if(..declared, is_shadowed).for_each(drop);
}

/// `copy_64` of `copy_v2_64`.
fn without_version(name: &str) -> String {
    let is_version = |word: &str| word.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    name.split('_').filter(|word| !is_version(word)).collect::<Vec<_>>().join("_")
}
