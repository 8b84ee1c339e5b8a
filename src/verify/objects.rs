//! The bytes that an object file holds for each fact.

use object::{
    Architecture, BinaryFormat, File, Object, ObjectSection, ObjectSymbol, Relocation, RelocationTarget, SectionIndex,
};
use std::collections::HashMap;

/// How the name of a fact's symbol starts. It ends with the fact's position.
pub(super) const SYMBOL: &str = "bindgen_multi_fact_";

/// A section, and an offset in it.
type Place = (SectionIndex, u64);

pub(super) struct Data<'a> {
    file: &'a File<'a>,
    facts: HashMap<usize, Place>,
    relocations: HashMap<Place, Relocation>,
}

impl<'a> Data<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        let facts = file.symbols().filter_map(|symbol| {
            // Some platforms put an underscore before a name.
            let at = symbol.name().ok()?.split_once(SYMBOL)?.1.parse().ok()?;
            Some((at, place(file, symbol.section_index()?, symbol.address())?))
        });
        let relocations = file.sections().flat_map(|section| {
            section.relocations().map(move |(offset, relocation)| ((section.index(), offset), relocation))
        });
        Self { file, facts: facts.collect(), relocations: relocations.collect() }
    }

    /// The bytes from a fact's symbol on.
    pub fn stored(&self, fact: usize) -> Option<&'a [u8]> {
        self.bytes(*self.facts.get(&fact)?)
    }

    /// The bytes that a fact's pointer will point at, once it is linked.
    pub fn pointed_at(&self, fact: usize) -> Option<&'a [u8]> {
        let relocation = self.relocations.get(self.facts.get(&fact)?)?;
        let (section, base) = match relocation.target() {
            RelocationTarget::Section(section) => (section, 0),
            RelocationTarget::Symbol(index) => {
                let symbol = self.file.symbol_by_index(index).ok()?;
                (symbol.section_index()?, symbol.address())
            }
            _ => return None,
        };
        let mut address = base.wrapping_add_signed(relocation.addend());
        if relocation.has_implicit_addend() {
            let mut stored = self.stored(fact)?.get(..usize::from(relocation.size() / 8))?.to_vec();
            if self.file.is_little_endian() {
                stored.reverse();
            }
            address = address.wrapping_add(stored.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)));
        }
        self.bytes(place(self.file, section, address)?)
    }

    /// The name of the symbol that a fact's pointer will point at.
    pub fn symbol(&self, fact: usize) -> Option<&'a [u8]> {
        let RelocationTarget::Symbol(index) = self.relocations.get(self.facts.get(&fact)?)?.target() else {
            return None;
        };
        let name = self.file.symbol_by_index(index).ok().filter(|symbol| symbol.is_global())?.name_bytes().ok()?;
        let is_prefixed = matches!(
            (self.file.format(), self.file.architecture()),
            (BinaryFormat::MachO, _) | (BinaryFormat::Coff, Architecture::I386)
        );
        Some(name.strip_prefix(b"_").filter(|_| is_prefixed).unwrap_or(name))
    }

    fn bytes(&self, (section, offset): Place) -> Option<&'a [u8]> {
        Some(self.file.section_by_index(section).ok()?.data().ok()?.get(offset as usize..).unwrap_or_default())
    }
}

fn place(file: &File, section: SectionIndex, address: u64) -> Option<Place> {
    Some((section, address.checked_sub(file.section_by_index(section).ok()?.address())?))
}
