//! The base in which a header writes each macro and enumerator.

use super::Reader;
use crate::c::Notation;
use crate::parse::lexer::{self, Kind, Token};
use clang::Entity;

impl Reader<'_, '_> {
    /// A value takes the base of its first literal that is not decimal, or else that of the first name in it that has one.
    pub(super) fn note_notation(&mut self, name: &str, value: &[Token]) {
        let literals =
            value.iter().filter(|token| token.kind == Kind::Literal).filter_map(|token| notation(token.text));
        let named = value.iter().filter_map(|token| self.unit.notations.get(str::from_utf8(token.text).ok()?).copied());
        if let Some(notation) = literals.chain(named).next() {
            self.unit.notations.insert(name.to_owned(), notation);
        }
    }

    pub(super) fn note_enumerator_notation(&mut self, name: &str, member: Entity) {
        let (files, Some(extent)) = (self.files, self.extent(member)) else { return };
        let tokens = lexer::code(files[extent.file].text().get(extent.range).unwrap_or_default());
        self.note_notation(name, &Vec::from_iter(tokens.skip_while(|token| !token.is(b'='))));
    }
}

fn notation(literal: &[u8]) -> Option<Notation> {
    let (base, rest) = match literal {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        [b'0', rest @ ..] => (8, rest),
        _ => return None,
    };
    let digits = rest.iter().take_while(|byte| char::from(**byte).is_digit(base)).count();
    (digits > 0).then_some(Notation { base, digits })
}
