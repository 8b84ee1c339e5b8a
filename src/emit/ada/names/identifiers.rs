//! From any text to an identifier.

use crate::api::{Api, Name};
use crate::c::{self, RecordId};
use crate::emit::claim;
use crate::names::{Case, Claim, Scope, Words};
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// The target's name in specs, in reports and on the command line.
pub const TARGET: &str = "ada";

/// Ada's reserved words, and the names that generated code uses without qualifying them.
static RESERVED: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    include_str!("../../../../targets/ada/reserved.txt").split_whitespace().map(str::to_lowercase).collect()
});

pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name.to_lowercase())
}

/// `wanted` as an identifier: ASCII, with single underscores inside it, and no reserved word.
pub fn legal(wanted: &str) -> String {
    let name = identifier(wanted);
    if is_reserved(&name) { format!("C_{name}") } else { name }
}

pub fn identifier(wanted: &str) -> String {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if wanted.starts_with(|first: char| first.is_ascii_alphabetic()) && wanted.split('_').all(is_word) {
        return wanted.to_owned();
    }
    let mut spelled = String::with_capacity(wanted.len());
    for character in wanted.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() => spelled.push(character),
            _ if character.is_ascii() => spelled.push('_'),
            _ => spelled.push_str(&format!("U{:04X}", u32::from(character))),
        }
    }
    let name = spelled.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    match name.chars().next() {
        None => "Unnamed".to_owned(),
        Some('0'..='9') => format!("C_{name}"),
        Some(_) => name,
    }
}

pub fn choices(wanted: &str, suffixes: &[&str]) -> Vec<String> {
    let name = legal(wanted);
    std::iter::once(name.clone()).chain(suffixes.iter().map(|suffix| [&name, *suffix].join("_"))).collect()
}

/// A claim for a name that the generator makes up.
pub fn derived(wanted: &str) -> Claim {
    Claim { choices: choices(wanted, &["2", "3", "4"]), rank: u8::MAX, key: wanted.to_owned() }
}

/// A made-up name that nothing else in `scope` has.
pub fn fresh(scope: &mut Scope, wanted: &str) -> String {
    let name = legal(wanted);
    if scope.take(&name) { name } else { scope.assign(&[derived(wanted)]).remove(0) }
}

/// Names for parameters, components or exceptions, which share `scope`.
pub fn members<'a>(scope: &mut Scope, names: impl IntoIterator<Item = &'a Name>) -> Vec<String> {
    let claims: Vec<Claim> =
        names.into_iter().map(|name| claim(name, TARGET, 0, |wanted| choices(wanted, &["2", "3"]))).collect();
    scope.assign(&claims)
}

/// A C identifier in Ada's style.
pub fn cased(name: &str) -> String {
    static WORDS: LazyLock<Words> = LazyLock::new(Words::default);
    WORDS.cased(name, Case::Ada)
}

/// A C identifier as `gcc -fdump-ada-spec` spells it: with a `u` beside each underscore that Ada would refuse.
pub fn as_gcc(name: &str) -> String {
    let spelled = name.split('_').map(|word| if word.is_empty() { "u" } else { word }).collect::<Vec<_>>().join("_");
    if is_reserved(&spelled) { format!("c_{spelled}") } else { identifier(&spelled) }
}

/// A name for each field of a record. One that C leaves unnamed is called after its first member.
pub fn components(api: &Api, record: RecordId) -> Vec<String> {
    let names: Vec<Name> = (api.c[record].fields.iter().zip(&api[record].fields))
        .map(|(field, decided)| match (&field.name, api.c.resolved(&field.ty)) {
            (Some(_), _) => decided.name.clone(),
            (None, c::Type::Record(inner)) => {
                let first = api.c.members(*inner).first().map_or("", |member| member.name);
                Name::new(format!("Anonymous_{}", cased(first)))
            }
            (None, _) => Name::new(format!("Padding_{}", field.bit_offset)),
        })
        .collect();
    members(&mut Scope::case_insensitive(), &names)
}

#[cfg(test)]
mod tests {
    use super::{as_gcc, legal};

    #[test]
    fn gcc_keeps_every_underscore() {
        assert_eq!(["_a", "a__b", "a_", "end", "aB_c"].map(as_gcc), ["u_a", "a_u_b", "a_u", "c_end", "aB_c"]);
    }

    #[test]
    fn any_text_becomes_an_identifier() {
        let names = ["End", "_two__bars_", "2D", "Größe", "__", "a$b", "string"].map(legal);
        assert_eq!(names, ["C_End", "two_bars", "C_2D", "GrU00F6U00DFe", "Unnamed", "a_b", "C_string"]);
    }
}
