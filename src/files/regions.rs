//! Marked regions: the user's lines inside a generated file.

use super::text::{lines, with_endings_of, with_lf};
use memchr::memmem;
use std::borrow::Cow;
use std::ops::Range;

const MARK: &[u8] = b"bindgen-multi: ";

/// How many of the lines beside a region may be needed to tell its place from others.
const MOST_CONTEXT: usize = 200;

/// A text, and the regions in it. A marker without its partner is ordinary text.
pub struct Marked<'a> {
    text: &'a [u8],
    pub regions: Vec<Region<'a>>,
}

#[derive(Clone, Debug)]
pub struct Region<'a> {
    pub name: &'a str,
    /// Its lines, the markers included.
    pub whole: Range<usize>,
    /// The lines between the markers.
    pub body: &'a [u8],
}

pub struct Marker<'a> {
    pub begins: bool,
    pub name: &'a str,
    pub line: Range<usize>,
}

/// The marker at `at`, if its line holds nothing else but a comment's punctuation.
fn marker(text: &[u8], at: usize) -> Option<Marker<'_>> {
    let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |newline| at + newline + 1);
    let mut words = std::str::from_utf8(&text[at + MARK.len()..end]).ok()?.split_whitespace();
    let (verb, name) = (words.next()?, words.next()?);
    let is_alone =
        !text[start..at].iter().copied().chain(words.flat_map(str::bytes)).any(|it| it.is_ascii_alphanumeric());
    (is_alone && matches!(verb, "begin" | "end")).then_some(Marker { begins: verb == "begin", name, line: start..end })
}

impl<'a> Marked<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let markers: Vec<Marker> = memmem::find_iter(text, MARK).filter_map(|at| marker(text, at)).collect();
        let mut regions: Vec<Region> = Vec::new();
        for (index, begin) in markers.iter().enumerate().filter(|(_, marker)| marker.begins) {
            let is_nested = regions.last().is_some_and(|last| begin.line.start < last.whole.end);
            let partner = markers[index + 1..].iter().find(|marker| marker.name == begin.name);
            if let Some(end) = partner.filter(|marker| !marker.begins && !is_nested) {
                let body = &text[begin.line.end..end.line.start];
                regions.push(Region { name: begin.name, whole: begin.line.start..end.line.end, body });
            }
        }
        Self { text, regions }
    }

    /// The first marker that has no partner, and is in no region.
    pub fn lone_marker(&self) -> Option<Marker<'a>> {
        let outside = memmem::find_iter(self.text, MARK)
            .filter(|at| !self.regions.iter().any(|region| region.whole.contains(at)));
        outside.filter_map(|at| marker(self.text, at)).next()
    }

    /// The generated part: the text without its regions, with LF endings.
    pub fn outside(&self) -> Cow<'a, [u8]> {
        if self.regions.is_empty() {
            return with_lf(self.text);
        }
        let removals = self.regions.iter().map(|region| (region.whole.clone(), &[][..])).collect();
        Cow::Owned(with_lf(&self.spliced(removals, b"")).into_owned())
    }

    /// This text, with the line endings of `existing` and its regions that are `users`. The error is a
    /// region for which there is no place.
    pub fn carrying<'e>(&self, existing: &Marked<'e>, users: &[Region<'e>]) -> Result<Vec<u8>, Region<'e>> {
        let mut free: Vec<&Region> = self.regions.iter().collect();
        let mut changes = Vec::new();
        for region in &existing.regions {
            let namesake = free.iter().position(|it| it.name == region.name).map(|at| free.remove(at).whole.clone());
            if users.iter().any(|it| it.whole == region.whole) {
                let place = namesake.or_else(|| self.place_for(region, existing).map(|at| at..at));
                changes.push((place.ok_or_else(|| region.clone())?, &existing.text[region.whole.clone()]));
            }
        }
        Ok(self.spliced(changes, existing.text))
    }

    /// This text, with its regions as `generated` has them, and without those that it lacks.
    pub fn with_regions_of(&self, generated: &Marked) -> Vec<u8> {
        let original = |region: &Region| {
            let namesake = generated.regions.iter().find(|it| it.name == region.name);
            (region.whole.clone(), namesake.map_or(&[][..], |it| &generated.text[it.whole.clone()]))
        };
        self.spliced(self.regions.iter().map(original).collect(), b"")
    }

    /// Where a region of the user's own making goes: at the end or the start if it was there, or else
    /// where the lines before it, or failing that after it, are found once only.
    fn place_for(&self, region: &Region, existing: &Marked) -> Option<usize> {
        let (old, new) = (existing.lines_outside(), self.lines_outside());
        let (before, after) = old.split_at(old.partition_point(|(start, _)| *start < region.whole.start));
        let only_gap = |fits: &dyn Fn(usize, usize) -> bool, available: usize| {
            let mut gaps: Vec<usize> = (0..=new.len()).collect();
            (0..available.min(MOST_CONTEXT)).find_map(|distance| {
                gaps.retain(|gap| fits(*gap, distance));
                (gaps.len() == 1).then(|| gaps[0])
            })
        };
        let follows =
            |gap: usize, back: usize| gap > back && new[gap - 1 - back].1 == before[before.len() - 1 - back].1;
        let precedes = |gap: usize, ahead: usize| new.get(gap + ahead).is_some_and(|line| line.1 == after[ahead].1);
        let gap = match (before, after) {
            (_, []) => new.len(),
            ([], _) => 0,
            _ => only_gap(&follows, before.len()).or_else(|| only_gap(&precedes, after.len()))?,
        };
        // Of the generated regions in that gap, those that came before this one still do.
        let gap_start = gap.checked_sub(1).map_or(0, |line| new[line].0);
        let gap_end = new.get(gap).map_or(self.text.len(), |line| line.0);
        let came_first = |it: &Region| {
            existing.regions.iter().any(|old| old.name == it.name && old.whole.start < region.whole.start)
        };
        let mut in_gap = self.regions.iter().filter(|it| (gap_start..gap_end).contains(&it.whole.start));
        Some(in_gap.find(|it| !came_first(it)).map_or(gap_end, |it| it.whole.start))
    }

    /// Where each line outside the regions starts, and its text without the ending.
    fn lines_outside(&self) -> Vec<(usize, &'a [u8])> {
        let starts = lines(self.text).into_iter().scan(0, |next, line| {
            *next += line.len();
            Some((*next - line.len(), line.trim_ascii_end()))
        });
        starts.filter(|(start, _)| !self.regions.iter().any(|region| region.whole.contains(start))).collect()
    }

    /// The text with each range replaced by whole lines, and the rest given the line endings of `model`.
    fn spliced(&self, mut changes: Vec<(Range<usize>, &[u8])>, model: &[u8]) -> Vec<u8> {
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = Vec::with_capacity(self.text.len());
        let mut append = |part: &[u8]| {
            if !part.is_empty() && text.last().is_some_and(|last| *last != b'\n') {
                text.push(b'\n');
            }
            text.extend(part);
        };
        let mut from = 0;
        for (range, replacement) in changes {
            append(&with_endings_of(model, &self.text[from..range.start]));
            append(replacement);
            from = range.end;
        }
        append(&with_endings_of(model, &self.text[from..]));
        text
    }
}
