//! Which rules are worth trying on a declaration, so that thousands of rules cost little more than a few.

use crate::spec::{Expression, Matcher, Pattern};
use regex_syntax::hir::literal::{ExtractKind, Extractor};
use rustc_hash::FxHashMap;

/// Rules, by their positions, under the bytes that a name must start or end with for them to match.
#[derive(Default)]
pub struct Shortlist {
    by_start: FxHashMap<Vec<u8>, Vec<usize>>,
    by_end: FxHashMap<Vec<u8>, Vec<usize>>,
    for_any_name: Vec<usize>,
}

/// The pattern that is tried first, and against the names of a declaration or of its parts.
fn deciding(matcher: &Matcher) -> Option<&Pattern> {
    let name = matcher.name.as_ref().filter(|_| matcher.parameter.is_none() && matcher.field.is_none());
    matcher.function.as_ref().or(matcher.record.as_ref()).or(name)
}

/// Texts of which every match starts with one, or ends with one: whichever are the longer.
fn ends(expression: &Expression) -> Option<(ExtractKind, Vec<Vec<u8>>)> {
    let parsed = regex_syntax::parse(expression.text()).ok()?;
    let sides = [ExtractKind::Suffix, ExtractKind::Prefix]
        .map(|side| (Extractor::new().kind(side.clone()).extract(&parsed), side));
    let (found, side) = sides.into_iter().max_by_key(|(found, _)| found.min_literal_len())?;
    let texts = found.literals().filter(|_| found.min_literal_len() > Some(0))?;
    Some((side, texts.iter().map(|text| text.as_bytes().to_vec()).collect()))
}

impl Shortlist {
    pub fn new<'a>(matchers: impl Iterator<Item = &'a Matcher>) -> Self {
        let mut shortlist = Self::default();
        for (rule, matcher) in matchers.enumerate() {
            let all_ends =
                |pattern: &Pattern| pattern.expressions().iter().map(|each| ends(each)).collect::<Option<Vec<_>>>();
            let Some(all) = deciding(matcher).and_then(all_ends) else {
                shortlist.for_any_name.push(rule);
                continue;
            };
            for (side, texts) in all {
                let table = if side.is_prefix() { &mut shortlist.by_start } else { &mut shortlist.by_end };
                texts.into_iter().for_each(|text| table.entry(text).or_default().push(rule));
            }
        }
        shortlist
    }

    /// The rules that may match something with one of these names, in order.
    pub fn for_names<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut rules = self.for_any_name.clone();
        for name in names.map(str::as_bytes).filter(|_| !(self.by_start.is_empty() && self.by_end.is_empty())) {
            for at in 0..name.len() {
                rules.extend(
                    [self.by_start.get(&name[..=at]), self.by_end.get(&name[at..])].into_iter().flatten().flatten(),
                );
            }
        }
        rules.sort_unstable();
        rules.dedup();
        rules
    }
}
