//! Which rules apply to a declaration, and what they set between them.

use super::Step;
use super::shortlist::Shortlist;
use crate::c;
use crate::diag::Diagnostic;
use crate::names::Case;
use crate::spec::{Captures, Matcher, Named, Pattern, Pointee, Rule, Setting, Settings, Spec, Subject};
use std::cell::{Cell, OnceCell};

/// A named thing of some type: a declaration, a parameter or a field.
pub struct Slot<'a> {
    pub name: &'a str,
    pub ty: Option<&'a c::Type>,
    spellings: OnceCell<Vec<String>>,
    pointee_spellings: OnceCell<Vec<String>>,
}

impl<'a> Slot<'a> {
    pub fn new(name: &'a str, ty: Option<&'a c::Type>) -> Self {
        Self { name, ty, spellings: OnceCell::new(), pointee_spellings: OnceCell::new() }
    }

    fn has_type(&self, pattern: &Pattern, unit: &c::Unit) -> bool {
        self.spellings.get_or_init(|| spellings(self.ty, unit)).iter().any(|it| pattern.matches_type(it))
    }

    fn points_at(&self, pattern: &Pattern, unit: &c::Unit) -> bool {
        let pointee = || self.ty.and_then(|ty| unit.pointee(ty)).map(|(to, _)| to);
        self.pointee_spellings.get_or_init(|| spellings(pointee(), unit)).iter().any(|it| pattern.matches_type(it))
    }
}

fn pointee_kind(to: &c::Type, unit: &c::Unit) -> Pointee {
    match unit.resolved(to) {
        c::Type::Void => Pointee::Void,
        c::Type::Scalar(scalar) if scalar.is_byte() => Pointee::Byte,
        c::Type::Scalar(_) => Pointee::Number,
        c::Type::Enum(_) => Pointee::Enum,
        c::Type::Pointer { .. } => Pointee::Pointer,
        c::Type::Function(_) => Pointee::Function,
        _ if unit.layout(to).is_none() => Pointee::Opaque,
        _ => Pointee::Record,
    }
}

/// A type as written, and as each of its typedefs would have it.
pub fn spellings(ty: Option<&c::Type>, unit: &c::Unit) -> Vec<String> {
    let Some(ty) = ty else { return Vec::new() };
    std::iter::once(ty).chain(unit.typedef_chain(ty).map(|id| &unit[id].ty)).map(|ty| unit.spell(ty)).collect()
}

/// What some slots have in common: the declaration that they are, or are part of.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub unit: &'a c::Unit,
    pub kind: Subject,
    pub header: c::HeaderId,
    /// Every name of the function or the record.
    pub names: &'a [&'a str],
    /// The function, with its return type.
    pub function: Option<&'a Slot<'a>>,
    /// The parameter or the field that takes the callback whose parameters these are.
    pub callback: Option<&'a Slot<'a>>,
}

impl<'a> Owner<'a> {
    pub fn new(unit: &'a c::Unit, kind: Subject, header: c::HeaderId) -> Self {
        Self { unit, kind, header, names: &[], function: None, callback: None }
    }
}

pub struct Entry<'a> {
    pub rule: &'a Rule,
    /// Empty for any kind of declaration.
    subjects: Vec<Subject>,
    uses_captures: bool,
    pub matched: Cell<bool>,
}

pub struct Rules<'a>(pub Vec<Entry<'a>>, Shortlist);

const DECLARATION_KEYS: &[&str] = &["name", "skip", "group"];
#[rustfmt::skip]
const FUNCTION_KEYS: &[&str] = &[
    "library", "check", "answers", "refuses_with", "done_when", "results", "as_vector", "vectorize", "blocking", "lock", "initialize",
];
const VALUE_KEYS: &[&str] = &["space", "shape", "as", "nullable", "handle"];
#[rustfmt::skip]
const RESULT_KEYS: &[&str] = &[
    "length", "unit", "query", "size", "result", "ownership", "even_on_failure", "parent", "free", "remembers", "null_when",
    "counts_from",
];
#[rustfmt::skip]
const PARAMETER_KEYS: &[&str] = &[
    "name", "replace", "direction", "at_least", "typed_by", "device_when", "used", "tolerate", "ask_with_null", "value", "default",
    "kept_by", "keep", "kept_as", "keyed_by", "until", "replaces", "free_while_kept", "user_data", "scope", "on_error",
];

fn keys_of(subject: Subject) -> Vec<&'static str> {
    match subject {
        Subject::Function => [DECLARATION_KEYS, FUNCTION_KEYS, VALUE_KEYS, RESULT_KEYS].concat(),
        Subject::Parameter => [VALUE_KEYS, RESULT_KEYS, PARAMETER_KEYS].concat(),
        Subject::Field => [VALUE_KEYS, &["name", "value", "length", "used", "unit", "user_data", "on_error"]].concat(),
        Subject::Record | Subject::Enum => [DECLARATION_KEYS, &["replace"]].concat(),
        Subject::Typedef | Subject::Type => [DECLARATION_KEYS, &["replace", "space"]].concat(),
        Subject::Enumerator => vec!["name"],
        Subject::Constant => [DECLARATION_KEYS, &["as", "handle"]].concat(),
        Subject::Variable => [DECLARATION_KEYS, VALUE_KEYS, &["library"]].concat(),
    }
}

impl<'a> Rules<'a> {
    pub fn new(spec: &'a Spec, targets: &[(&'static str, Case)]) -> Step<Self> {
        let entries = spec.rules.iter().map(|rule| Entry::new(rule, targets)).collect::<Step<_>>()?;
        Ok(Self(entries, Shortlist::new(spec.rules.iter().map(|rule| &*rule.matcher))))
    }

    /// The settings for one declaration.
    pub fn decide_one(&self, owner: Owner, slot: Slot) -> Step<Settings> {
        Ok(self.decide(owner, &[slot])?.pop().unwrap_or_default())
    }

    /// The settings for each of `slots`, which are each other's neighbours.
    pub fn decide(&self, owner: Owner, slots: &[Slot]) -> Step<Vec<Settings>> {
        let mut decided = vec![Settings::default(); slots.len()];
        let names = owner.names.iter().copied().chain(slots.iter().map(|slot| slot.name));
        let entries = self.1.for_names(names).into_iter().map(|position| &self.0[position]);
        for entry in entries.filter(|entry| entry.is_about(owner) && owner.fits(&entry.rule.matcher)) {
            for (index, settings) in decided.iter_mut().enumerate() {
                let at = Position { owner, slots, index };
                if at.fits(&entry.rule.matcher) {
                    entry.apply(at, settings)?;
                }
            }
        }
        Ok(decided)
    }
}

impl<'a> Entry<'a> {
    fn new(rule: &'a Rule, targets: &[(&'static str, Case)]) -> Step<Self> {
        if let Some(key) = rule.unset.iter().find(|key| *key.value != *"all" && !Settings::KEYS.contains(&key.as_str()))
        {
            let error = Diagnostic::error(format!("unknown key `{}`", key.value)).at(&key.span);
            return Err(error.suggest(key, Settings::KEYS.iter().copied()));
        }
        for by_target in [&rule.set.name, &rule.set.skip, &rule.set.replace].into_iter().flatten() {
            for target in by_target.0.iter().filter_map(|(target, _)| target.as_deref()) {
                super::naming::known_target(target, &by_target.span, targets)?;
            }
        }
        let entry = Self {
            rule,
            subjects: rule.matcher.subjects(),
            uses_captures: rule.set.entries().iter().any(|(_, value, _)| value.contains('$')),
            matched: Cell::new(false),
        };
        entry.subjects.iter().try_for_each(|subject| entry.check_keys(*subject))?;
        Ok(entry)
    }

    fn check_keys(&self, subject: Subject) -> Step<()> {
        let allowed = keys_of(subject);
        let Some((key, span)) = self.rule.set.places().find(|(key, _)| !allowed.contains(key)) else {
            return Ok(());
        };
        let what = format!("{subject:?}").to_lowercase();
        let help = match subject {
            Subject::Function if PARAMETER_KEYS.contains(&key) => "add `parameter:` to the rule's `match`".to_owned(),
            _ => format!("match something else, or set one of: {}", allowed.join(", ")),
        };
        Err(Diagnostic::error(format!("this rule is about a {what}, which has no `{key}`")).at(span).help(help))
    }

    fn is_about(&self, owner: Owner) -> bool {
        let kind_fits = match self.subjects.as_slice() {
            [] => !matches!(owner.kind, Subject::Parameter | Subject::Field),
            subjects => subjects.iter().any(|subject| subject.covers(owner.kind)),
        };
        kind_fits && self.rule.matcher.callback.is_some() == owner.callback.is_some()
    }

    fn apply(&self, at: Position, settings: &mut Settings) -> Step<()> {
        if self.subjects.is_empty() {
            // A bare name can be a typedef's and a record's at once; the rule is for the one that it suits.
            let suits = self.check_keys(at.owner.kind);
            if suits.is_err() && Subject::Type.covers(at.owner.kind) && at.owner.kind != Subject::Typedef {
                return Ok(());
            }
            suits?;
        }
        self.matched.set(true);
        for key in &self.rule.unset {
            if key.value == "all" {
                *settings = Settings::default();
            }
            settings.unset(key);
        }
        let captures = if self.uses_captures { at.all_captures(&self.rule.matcher) } else { Captures::default() };
        settings.apply(&self.rule.set, &captures)
    }
}

fn holds<T>(condition: &Option<T>, test: impl FnOnce(&T) -> bool) -> bool {
    condition.as_ref().is_none_or(test)
}

impl Owner<'_> {
    fn is_record(&self) -> bool {
        matches!(self.kind, Subject::Record | Subject::Field) || self.callback.is_some() && self.function.is_none()
    }

    fn is_named(&self, pattern: &Pattern) -> bool {
        self.names.iter().any(|name| pattern.matches(name))
    }

    /// Whether the conditions that are the same for every slot hold.
    fn fits(&self, matcher: &Matcher) -> bool {
        holds(&matcher.function, |pattern| self.function.is_some() && self.is_named(pattern))
            && holds(&matcher.record, |pattern| self.is_record() && self.is_named(pattern))
            && holds(&matcher.header, |pattern| pattern.matches(&self.unit[self.header].name))
            && holds(&matcher.returns, |pattern| self.function.is_some_and(|it| it.has_type(pattern, self.unit)))
            && holds(&matcher.callback, |pattern| {
                self.callback.is_some_and(|it| pattern.matches(it.name) || it.has_type(pattern, self.unit))
            })
    }
}

/// One slot among its neighbours.
#[derive(Clone, Copy)]
struct Position<'a> {
    owner: Owner<'a>,
    slots: &'a [Slot<'a>],
    index: usize,
}

impl<'a> Position<'a> {
    fn slot(&self) -> &'a Slot<'a> {
        &self.slots[self.index]
    }

    fn fits(&self, matcher: &Matcher) -> bool {
        self.fits_given(matcher, &Captures::default())
    }

    fn fits_given(&self, matcher: &Matcher, outer: &Captures) -> bool {
        let (unit, slot, kind) = (self.owner.unit, self.slot(), self.owner.kind);
        let is_called = |pattern: &Pattern| pattern.find_with(slot.name, outer).is_some();
        let pointee = || slot.ty.and_then(|ty| unit.pointee(ty));
        let depth = || std::iter::successors(pointee(), |(to, _)| unit.pointee(to)).count();
        let is_at = |position: &i64| {
            let (index, count) = (self.index as i64, self.slots.len() as i64);
            *position == index + 1 || *position == index - count
        };
        let own_conditions_hold = (matcher.kind.is_empty() || matcher.kind.iter().any(|it| it.covers(kind)))
            && holds(&matcher.parameter, |pattern| kind == Subject::Parameter && is_called(pattern))
            && holds(&matcher.field, |pattern| kind == Subject::Field && is_called(pattern))
            && holds(&matcher.name, |it| is_called(it) || kind == Subject::Function && self.owner.is_named(it))
            && (matcher.position.is_empty() || matcher.position.iter().any(is_at))
            && holds(&matcher.pointer, |pointer| pointee().is_some() == *pointer)
            && holds(&matcher.constant, |constant| pointee().is_some_and(|(_, it)| it == *constant))
            && (matcher.points_at.is_empty()
                || pointee().is_some_and(|(to, _)| matcher.points_at.contains(&pointee_kind(to, unit))))
            && (matcher.depth.is_empty() || matcher.depth.contains(&depth()))
            && holds(&matcher.ty, |pattern| slot.has_type(pattern, unit))
            && holds(&matcher.pointee, |pattern| slot.points_at(pattern, unit));
        own_conditions_hold
            && self.neighbours(matcher).all(|(_, found)| found.is_some())
            && !matcher.not.iter().any(|not| self.owner.fits(not) && self.fits(not))
    }

    /// For each neighbour that `matcher` asks for, its label and the first one that fits.
    fn neighbours(&self, matcher: &'a Matcher) -> impl Iterator<Item = (&'static str, Option<Self>)> {
        let (here, all) = (*self, self.slots.len());
        let wanted: [(_, &Option<Box<Named<Matcher>>>, _); 3] = [
            ("next", &matcher.next, here.index + 1..all.min(here.index + 2)),
            ("previous", &matcher.previous, here.index.saturating_sub(1)..here.index),
            ("sibling", &matcher.sibling, 0..all),
        ];
        wanted.into_iter().filter_map(move |(label, conditions, range)| {
            let (conditions, captures) = (conditions.as_ref()?, here.captures(matcher));
            let mut others = range.filter(|index| *index != here.index).map(|index| Self { index, ..here });
            Some((label, others.find(|other| other.fits_given(conditions, &captures))))
        })
    }

    /// What the name patterns capture. The innermost pattern's numbered groups win.
    fn captures(&self, matcher: &Matcher) -> Captures {
        let mut captures = Captures::default();
        for pattern in [&matcher.function, &matcher.record].into_iter().flatten() {
            self.owner.names.iter().rev().for_each(|name| pattern.capture(name, &mut captures));
        }
        for pattern in [&matcher.name, &matcher.parameter, &matcher.field].into_iter().flatten() {
            pattern.capture(self.slot().name, &mut captures);
        }
        captures
    }

    fn all_captures(&self, matcher: &'a Matcher) -> Captures {
        let mut captures = self.captures(matcher);
        for (label, found) in self.neighbours(matcher) {
            found.inspect(|neighbour| captures.set(label, neighbour.slot().name));
        }
        captures
    }
}

/// A setting as its rule wrote it, for a message.
pub fn quoted(key: &str, value: &impl Setting) -> String {
    format!("`{key}: {}`", value.written())
}

/// Whether a function's setting is about its return value.
pub fn is_about_a_value(key: &str) -> bool {
    VALUE_KEYS.contains(&key) || RESULT_KEYS.contains(&key)
}
