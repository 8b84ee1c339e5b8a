//! What the user's regions allow a unit to be.
//!
//! Writing in a region must not make a package out of date, so its unit stays what it is. The exception is a `with`
//! clause, which may name any unit.

use super::super::options::Options;
use super::super::syntax::file_name;
use super::identifiers::TARGET;
use crate::emit::Job;
use crate::files::HandWritten;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    Ordinary,
    Preelaborate,
    Pure,
}

impl Category {
    /// That of the library unit that `spec` declares.
    fn of(spec: &str) -> Self {
        let mut words = code(spec).skip_while(|word| *word != "package").take_while(|word| *word != "is");
        let named = |word| match word {
            "Pure" => Some(Self::Pure),
            "Preelaborate" => Some(Self::Preelaborate),
            _ => None,
        };
        words.find_map(named).unwrap_or(Self::Ordinary)
    }
}

/// The words of a text, without its comments.
fn code(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code));
    lines.flat_map(|line| line.split([' ', '\t', ',', ';']))
}

/// The most that each unit with a filled region may be, by the name of its spec's file.
#[derive(Default)]
pub struct Regions(BTreeMap<String, Category>);

impl Regions {
    pub fn new(job: &Job<Options>) -> Self {
        let Some(folder) = job.folder.map(|folder| HandWritten::new(folder, TARGET)) else { return Self::default() };
        let mut ceilings = BTreeMap::new();
        for region in folder.filled_regions("src") {
            let spec = region.file.with_extension("ads");
            let names_a_unit = !job.is_as_written
                && region.name == "context"
                && code(&region.text).any(|word| word.eq_ignore_ascii_case("with"));
            let written = folder.text(&spec).filter(|_| !names_a_unit);
            let ceiling = written.map_or(Category::Ordinary, |text| Category::of(&text));
            let name = spec.file_name().unwrap_or_default().to_string_lossy().into_owned();
            ceilings.entry(name).and_modify(|other| *other = ceiling.min(*other)).or_insert(ceiling);
        }
        Self(ceilings)
    }

    pub fn allow_preelaborate(&self) -> bool {
        self.0.values().all(|ceiling| *ceiling >= Category::Preelaborate)
    }

    /// `unit` is a full name.
    pub fn allow_pure(&self, unit: &str) -> bool {
        self.0.get(&file_name(unit, false)).is_none_or(|ceiling| *ceiling == Category::Pure)
    }
}
