//! The guessed rules, gathered under the reasons for them.

use super::clues::Clues;
use super::literally;
use indexmap::IndexMap;
use std::collections::BTreeMap;

/// Why a rule is there, in the order of the spec. The template has the words for each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Output,
    Buffer,
    Array,
    Filled,
    Text,
    Answers,
    Owned,
    Borrowed,
    Unowned,
    Taken,
    Kept,
    View,
    PerhapsRead,
    PerhapsArray,
    PerhapsLater,
    PerhapsFilled,
    PerhapsLonger,
    PerhapsOnDevice,
    PerhapsKept,
    PerhapsOwned,
    PerhapsTaken,
    PerhapsFreed,
    PerhapsHandle,
}

impl Reason {
    /// Whether its rules are written as comments, because a wrong one would do harm and is too likely.
    pub fn is_commented_out(self) -> bool {
        self >= Self::PerhapsRead
    }
}

/// A parameter, or None for the return value, and what is set on it.
type Setting = (Option<String>, String);

/// The functions that have each setting.
#[derive(Default)]
pub struct Rules(BTreeMap<Reason, IndexMap<Setting, Vec<String>>>);

pub struct Rule {
    pub functions: Vec<String>,
    pub parameters: Vec<String>,
    pub set: String,
}

impl Rules {
    pub fn add(&mut self, reason: Reason, it: &Clues, parameter: Option<usize>, set: impl Into<String>) {
        // An argument has one holder.
        if reason == Reason::Kept && parameter.is_some_and(|at| self.keeps(it, at)) {
            return;
        }
        let setting = (parameter.map(|at| literally(it.label(at))), set.into());
        self.0.entry(reason).or_default().entry(setting).or_default().push(literally(&it.function.name));
    }

    /// Whether a rule says that something keeps a parameter of the function that is being guessed.
    pub fn keeps(&self, it: &Clues, at: usize) -> bool {
        let (function, label) = (literally(&it.function.name), Some(literally(it.label(at))));
        let mut settings = self.0.get(&Reason::Kept).into_iter().flatten();
        settings.any(|((parameter, _), functions)| *parameter == label && functions.last() == Some(&function))
    }

    /// How many parameters and results have a rule for one of these reasons.
    pub fn count(&self, reasons: &[Reason]) -> usize {
        reasons.iter().filter_map(|reason| self.0.get(reason)).flat_map(IndexMap::values).map(Vec::len).sum()
    }

    /// Parameters that have one setting in the very same functions share a rule.
    pub fn by_reason(self) -> Vec<(Reason, Vec<Rule>)> {
        let merged = |settings: IndexMap<Setting, Vec<String>>| {
            let mut rules: IndexMap<_, Vec<String>> = IndexMap::new();
            for ((parameter, set), functions) in settings {
                rules.entry((functions, set, parameter.is_some())).or_default().extend(parameter);
            }
            rules.into_iter().map(|((functions, set, _), parameters)| Rule { functions, parameters, set }).collect()
        };
        self.0.into_iter().map(|(reason, settings)| (reason, merged(settings))).collect()
    }
}
