//! A random library: its kinds of object, as C knows them and as a spec states them.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

const KINDS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub enum Keeping {
    Adds,
    Replaces,
    ByIndex,
}

#[derive(Clone, Debug)]
pub struct Kind {
    /// The kind that it is made from, and whether that is its parent.
    pub given: usize,
    is_child: bool,
    pub kept: usize,
    keeping: Keeping,
    has_context: bool,
    can_jam: bool,
}

#[derive(Debug)]
pub struct Shape {
    pub kinds: Vec<Kind>,
    is_locked: bool,
    /// The spec is wrong, in a way that breaks rule 1 for the first kind, rule 2 for the second, and so on.
    is_broken: bool,
}

impl Shape {
    pub fn drawn(seed: u32) -> Self {
        let keeping = prop_oneof![Just(Keeping::Adds), Just(Keeping::Replaces), Just(Keeping::ByIndex)];
        let traits = (0..KINDS, prop::bool::weighted(0.7), 0..KINDS, keeping, any::<bool>(), any::<bool>());
        let kind = traits.prop_map(|(given, is_child, kept, keeping, has_context, can_jam)| Kind {
            given,
            is_child,
            kept,
            keeping,
            has_context,
            can_jam,
        });
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
        let drawn =
            prop::collection::vec(kind, KINDS).new_tree(&mut TestRunner::new_with_rng(Config::default(), random));
        Self { kinds: drawn.unwrap().current(), is_locked: seed.is_multiple_of(3), is_broken: false }
    }

    pub fn broken() -> Self {
        let kind = |kind| Kind {
            given: kind,
            is_child: false,
            kept: kind,
            keeping: Keeping::Adds,
            has_context: matches!(kind, 0 | 2),
            can_jam: false,
        };
        Self { kinds: (0..KINDS).map(kind).collect(), is_locked: false, is_broken: true }
    }

    /// The text for each kind, joined.
    pub fn each(&self, text: impl Fn(usize, &Kind) -> String) -> String {
        self.kinds.iter().enumerate().map(|(number, kind)| text(number, kind)).collect()
    }

    pub fn header(&self) -> String {
        let types = self.each(|k, _| format!("typedef struct k{k} *k{k}_t;\n"));
        let list = self.each(|k, kind| format!(" F(k{k}, k{}_t, k{}_t)", kind.given, kind.kept));
        let traits = self.each(|_, kind| {
            let parent = if kind.is_child { kind.given.to_string() } else { "-1".to_owned() };
            let [context, jam] = [kind.has_context, kind.can_jam].map(u8::from);
            format!("{{{parent}, {}, {}, {}, {context}, {jam}}},", kind.given, kind.kept, kind.keeping as u8)
        });
        format!("{types}#define EACH_KIND(F){list}\n#define TRAITS {{{traits}}}\n")
    }

    pub fn spec(&self) -> String {
        let when = |is_so: bool, text: &str| if is_so { text.to_owned() } else { String::new() };
        let breaks = |k: usize, rule: usize| self.is_broken && k + 1 == rule;
        let handles = self.each(|k, kind| {
            let parent = when(kind.is_child, &format!(", parent: k{}_t", kind.given));
            let context = when(kind.has_context && !breaks(k, 1), ", context: place");
            format!("  k{k}_t: {{free: k{k}_free{parent}{context}{}}}\n", when(breaks(k, 6), ", automatic: false"))
        });
        let rules = self.each(|k, kind| {
            let keeping = match kind.keeping {
                Keeping::Adds => "",
                Keeping::Replaces => ", replaces: true",
                Keeping::ByIndex => ", replaces: true, keyed_by: index",
            };
            let keep = format!("  - {{match: {{function: k{k}_keep, parameter: kept}}, set: {{kept_by: holder, until: k{k}_clear{keeping}}}}}\n");
            let refuse = format!("  - {{match: {{function: k{k}_free}}, set: {{refuses_with: WORLD_JAMMED}}}}\n");
            when(!breaks(k, 2), &keep) + &when(kind.can_jam, &refuse)
        });
        let ending = when(!self.is_broken, ", ended_by: world_reset");
        let capture = when(!self.is_broken, "capture: {begun_by: world_begin, ended_by: world_end, calls: 'k._run'}\n");
        format!(
            "format: 1\nextends: base.yaml\nlock: {}\n{capture}contexts:\n  place: {{current: world_current, enter: world_enter{ending}}}\n\
             handles:\n{handles}rules:\n{rules}",
            self.is_locked
        )
    }
}
