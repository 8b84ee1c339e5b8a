//! Names, and other things that may differ between targets.

use serde::Serialize;

/// A value for some of the targets, keyed by the target's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PerTarget<T>(Vec<(&'static str, T)>);

impl<T> Default for PerTarget<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerTarget<T> {
    pub fn get(&self, target: &str) -> Option<&T> {
        self.0.iter().find(|(name, _)| *name == target).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, value)| value)
    }

    pub fn set(&mut self, target: &'static str, value: T) {
        self.0.retain(|(name, _)| *name != target);
        self.0.push((target, value));
    }
}

/// What something is called in C, and what each target should call it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Name {
    /// C's identifier, or the spec's for something that C does not declare.
    pub c: String,
    /// After the spec's renames and the target's casing, where that differs from `c`.
    pub renamed: PerTarget<String>,
    /// The targets for which a rule sets its `name`, which then replaces a published one.
    pub by_rule: PerTarget<()>,
    /// The name that an earlier release of the package used. It wins every collision.
    pub published: PerTarget<String>,
    /// Likewise for the name by which a function is called on its first argument.
    #[serde(skip)]
    pub published_method: PerTarget<String>,
}

impl Name {
    pub fn new(c: impl Into<String>) -> Self {
        Self { c: c.into(), ..Self::default() }
    }

    /// The name to ask for. The target must still make it legal and unique, with `emit::claim`, which puts
    /// a published name in its place. That is the outcome of a claim, so nothing else may depend on it: a second
    /// run would then differ from the first.
    pub fn wanted(&self, target: &str) -> &str {
        self.renamed.get(target).unwrap_or(&self.c)
    }
}
