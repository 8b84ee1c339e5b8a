//! What became of each key of each rule, over all that the rule matched.

use crate::diag::{Diagnostic, Span};
use crate::resolve::matching::Rules;
use crate::spec::Settings;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::Arc;

/// What became of a key on one declaration, parameter or field. Over several, the last of these stands, since a broad
/// rule is right to pass over what it does not suit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It asks for nothing that the package lacks, for this reason.
    Needless(&'static str),
    /// The package does not do what it says: why, and the cure.
    Ignored(&'static str, &'static str),
    /// The declaration is left out, so the key was never tried.
    Unbound,
    Heeded,
}

impl Fate {
    /// Heeded if `is_heeded`, and otherwise ignored.
    pub fn of(is_heeded: bool, why: &'static str, cure: &'static str) -> Self {
        if is_heeded { Self::Heeded } else { Self::Ignored(why, cure) }
    }

    /// For a key that does no harm where it is ignored.
    pub fn or_needless(self, why: &'static str) -> Self {
        if self == Self::Heeded { self } else { Self::Needless(why) }
    }
}

/// A key as it stands in a file.
type Written = (&'static str, usize, usize);

fn written(key: &'static str, span: &Span) -> Written {
    (key, Arc::as_ptr(&span.source).addr(), span.range().start)
}

/// For each key, its fate and the first thing on which it met that.
#[derive(Default)]
pub struct Ledger(RefCell<FxHashMap<Written, (Fate, String)>>);

impl Ledger {
    /// Enters the fate of each key of `settings` on the thing that `what` names.
    pub fn enter(&self, settings: &Settings, what: impl Fn() -> String, fate_of: impl Fn(&str) -> Fate) {
        let mut fates = self.0.borrow_mut();
        for (key, span) in settings.places().filter(|(_, span)| span.is_written()) {
            let known = fates.get(&written(key, span)).map(|(fate, _)| *fate);
            if known == Some(Fate::Heeded) {
                continue;
            }
            let fate = fate_of(key);
            if known < Some(fate) {
                fates.insert(written(key, span), (fate, what()));
            }
        }
    }

    /// A message for each key that was heeded nowhere.
    pub fn report(&self, rules: &Rules) -> Vec<Diagnostic> {
        let fates = self.0.borrow();
        let mut messages = Vec::new();
        for entry in rules.0.iter().filter(|entry| entry.matched.get() && !entry.rule.optional) {
            for (key, span) in entry.rule.set.places() {
                let message = match fates.get(&written(key, span)) {
                    Some((Fate::Heeded, _)) => continue,
                    Some((Fate::Ignored(why, cure), what)) => {
                        Diagnostic::warning(format!("`{key}` has no effect on `{what}`: {why}")).help(*cure)
                    }
                    Some((Fate::Needless(why), what)) => {
                        Diagnostic::remark(format!("`{key}` has no effect on `{what}`: {why}"))
                    }
                    Some((Fate::Unbound, what)) => {
                        Diagnostic::remark(format!("`{key}` has no effect on `{what}`, which is left out"))
                    }
                    // A later rule adds its targets to these, and then stands for both.
                    None if ["name", "skip", "replace"].contains(&key) => continue,
                    None => Diagnostic::remark(format!("`{key}` is overridden wherever this rule matches"))
                        .help("`bindgen-multi explain NAME` shows which rule decides"),
                };
                messages.push(message.at(span));
            }
        }
        messages
    }
}
