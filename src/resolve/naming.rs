//! The name that each target should use.

use super::{Resolver, Step};
use crate::api::{Item, Name};
use crate::c;
use crate::diag::{Diagnostic, Span};
use crate::names::{Case, Words};
use crate::spec::{Naming, Settings, Spec, Subject};
use std::cell::RefCell;
use std::collections::HashMap;

struct Style<'a> {
    target: &'static str,
    case: Case,
    words: Words,
    blocks: Vec<&'a Naming>,
}

pub struct Namer<'a> {
    styles: Vec<Style<'a>>,
    /// Where a spec chose a declaration's name, by target and C name.
    chosen: RefCell<HashMap<(&'static str, String), Span>>,
    errors: RefCell<Vec<Diagnostic>>,
}

/// The program's own copy of a target's name.
pub fn known_target(name: &str, at: &Span, targets: &[(&'static str, Case)]) -> Step<&'static str> {
    let known = || targets.iter().map(|(target, _)| *target);
    let unknown = || Diagnostic::error(format!("there is no target `{name}`")).at(at).suggest(name, known());
    known().find(|target| *target == name).ok_or_else(unknown)
}

impl<'a> Namer<'a> {
    pub fn new(spec: &'a Spec, unit: &c::Unit, targets: &[(&'static str, Case)]) -> Step<Self> {
        for target in spec.names.iter().flat_map(|block| &block.targets) {
            known_target(target, &target.span, targets)?;
        }
        let style = |&(target, case): &(&'static str, Case)| {
            let is_for =
                |block: &&Naming| block.targets.is_empty() || block.targets.iter().any(|it| it.value == target);
            let blocks: Vec<&Naming> = spec.names.iter().filter(is_for).collect();
            let words = Words::new(blocks.iter().flat_map(|block| block.words.clone()));
            let words = if case == Case::Keep { words } else { words.learning_from(declared_names(unit)) };
            Style { target, case, words, blocks }
        };
        Ok(Self { styles: targets.iter().map(style).collect(), chosen: RefCell::default(), errors: RefCell::default() })
    }

    pub fn targets(&self) -> Vec<(&'static str, Case)> {
        self.styles.iter().map(|style| (style.target, style.case)).collect()
    }

    /// For something that no rule can be about.
    pub fn plain(&self, c_name: &str, kind: Subject) -> Name {
        self.name(c_name, kind, &Settings::default())
    }

    pub fn name(&self, c_name: &str, kind: Subject, settings: &Settings) -> Name {
        let mut name = Name::new(c_name);
        let is_declaration = !matches!(kind, Subject::Parameter | Subject::Field);
        let keeps_it = |style: &&Style| style.case == Case::Keep && style.blocks.is_empty() && settings.name.is_none();
        for style in self.styles.iter().filter(|style| !keeps_it(style)) {
            let mut chosen_at = settings.name.as_ref().filter(|it| it.get(style.target).is_some()).map(|it| &it.span);
            if chosen_at.is_some() {
                name.by_rule.set(style.target, ());
            }
            let blocks = style.blocks.iter().copied().filter(|block| match block.kind.as_slice() {
                [] => is_declaration,
                kinds => kinds.iter().any(|it| it.covers(kind)),
            });
            let wanted = match settings.name.as_ref().and_then(|it| it.get(style.target)) {
                Some((exact, true)) => exact.to_owned(),
                Some((neutral, false)) => style.finish(neutral, blocks),
                None => {
                    let renamed = blocks.clone().fold(c_name.to_owned(), |name, block| {
                        let (name, at) = self.renamed(name, block);
                        chosen_at = at.or(chosen_at);
                        name
                    });
                    style.finish(stripped(&renamed, blocks.clone()), blocks)
                }
            };
            if let Some(at) = chosen_at.filter(|_| is_declaration) {
                self.chosen.borrow_mut().insert((style.target, c_name.to_owned()), at.clone());
            }
            if wanted != c_name && !wanted.is_empty() {
                name.renamed.set(style.target, wanted);
            }
        }
        name
    }

    fn renamed(&self, name: String, block: &'a Naming) -> (String, Option<&'a Span>) {
        match block.rename.iter().find_map(|(pattern, new)| Some((pattern.replace(&name, new)?, &new.span))) {
            Some((Ok(renamed), at)) => (renamed, Some(at)),
            Some((Err(label), at)) => {
                let error = Diagnostic::error(format!("the pattern has no group `${label}`")).at(at);
                self.errors.borrow_mut().push(error.help("put parentheses round the part to keep"));
                (name, None)
            }
            None => (name, None),
        }
    }
}

fn declared_names(unit: &c::Unit) -> impl Iterator<Item = &str> {
    let types = unit.records.iter().map(|it| &it.name).chain(unit.typedefs.iter().map(|it| &it.name));
    let enumerators = unit.enums.iter().flat_map(|it| &it.enumerators).map(|it| &it.name);
    let others = unit.functions.iter().map(|it| &it.name).chain(unit.constants.iter().map(|it| &it.name));
    types.chain(enumerators).chain(others).map(String::as_str)
}

impl<'a> Style<'a> {
    fn finish(&self, name: &str, blocks: impl Iterator<Item = &'a Naming> + Clone) -> String {
        let case = blocks.clone().filter_map(|block| block.case).last().unwrap_or(self.case);
        self.words.cased(name, case) + blocks.filter_map(|block| block.suffix.as_deref()).last().unwrap_or_default()
    }
}

/// `name` without the longest prefix that ends between two words and leaves a name; the `t` of `tank_t` is none.
fn stripped<'n, 'a>(name: &'n str, blocks: impl Iterator<Item = &'a Naming>) -> &'n str {
    let rest_after = |prefix: &String| {
        let rest = name.strip_prefix(prefix.as_str())?;
        let inside_a_word = prefix.ends_with(char::is_lowercase) && rest.starts_with(char::is_lowercase);
        Some(rest.trim_start_matches('_'))
            .filter(|rest| rest.starts_with(char::is_alphabetic) && *rest != "t" && !inside_a_word)
    };
    blocks.flat_map(|block| &block.strip).filter_map(rest_after).min_by_key(|rest| rest.len()).unwrap_or(name)
}

impl Resolver<'_> {
    /// Refuses a name that the spec chose if another declaration of its kind has it too. Collisions
    /// that come only from a language's own rules are each target's to settle.
    pub(super) fn check_collisions(&mut self) {
        let mut errors = self.namer.errors.take();
        errors.dedup();
        let chosen = self.namer.chosen.borrow();
        for target in self.namer.styles.iter().map(|style| style.target).filter(|_| !chosen.is_empty()) {
            let mut holders: HashMap<_, Item> = HashMap::new();
            for item in self.api.items().filter(|item| self.api.notes_of(*item).left_out.get(target).is_none()) {
                let name = self.api.name_of(item);
                let enumeration = if let Item::Enumerator(id, _) = item { Some(id) } else { None };
                let key = (self.api.kind_of(item), enumeration, name.wanted(target));
                let Some(other) = holders.insert(key, item).map(|other| self.api.name_of(other)) else { continue };
                if let Some(at) = [name, other].iter().find_map(|it| chosen.get(&(target, it.c.clone()))) {
                    let message =
                        format!("`{}` and `{}` would both be called `{}` in {target}", other.c, name.c, key.2);
                    errors.push(Diagnostic::error(message).at(at).help("give one of them another name, or skip it"));
                }
            }
        }
        self.diagnostics.extend(errors);
    }
}
