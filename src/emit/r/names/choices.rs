//! The names that would do for each kind of thing.

use crate::api::{Api, Item, Name, TypeId};
use crate::c;
use crate::diag::{Diagnostic, Result};
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::syntax::{KEYWORDS, Words, identifier, is_syntactic, words};
use crate::emit::{Job, claim};
use crate::names::{Claim, Scope};
use std::sync::LazyLock;

pub static NEEDED: Words = LazyLock::new(|| words(include_str!("../../../../targets/r/reserved.txt")));
static CLASSES: Words = LazyLock::new(|| words(include_str!("../../../../targets/r/classes.txt")));
static BASE_PACKAGES: Words = LazyLock::new(|| words(include_str!("../../../../targets/r/base-packages.txt")));

pub fn package_name(job: &Job<Options>) -> Result<String> {
    let wanted = job.options.package.as_deref().unwrap_or(&job.api.name);
    let parts = wanted.split(|character: char| !character.is_ascii_alphanumeric());
    let mut name = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert(0, 'r');
    }
    if name.len() < 2 || BASE_PACKAGES.contains(name.as_str()) || KEYWORDS.contains(name.as_str()) {
        name.push('R');
    }
    if job.options.package.is_some() && name != wanted {
        let problem = format!("`{wanted}` in targets.r.package cannot be the name of an R package");
        let cure = format!("use two or more letters, digits and dots, and not one of R's own names: `{name}` will do");
        return Err(Diagnostic::error(problem).help(cure).into());
    }
    Ok(name)
}

pub fn item_claim(api: &Api, item: Item) -> Claim {
    let (rank, tag, is_class) = match item {
        Item::Function(_) => (0, None, false),
        Item::Enumerator(..) | Item::Constant(_) | Item::Variable(_) => (1, None, false),
        Item::Type(TypeId::Typedef(id)) => (2, Some("type"), matches!(api.c.resolved(&api.c[id].ty), c::Type::Enum(_))),
        Item::Type(TypeId::Enum(_)) => (3, Some("enum"), true),
        Item::Type(TypeId::Record(id)) if api.c[id].kind == c::RecordKind::Union => (3, Some("union"), false),
        Item::Type(TypeId::Record(_)) => (3, Some("struct"), false),
    };
    claim(api.name_of(item), TARGET, rank, |wanted| choices(wanted, tag, is_class))
}

/// The name, and then the name after a `tag` or before `_`. A class must not be one that R has methods for.
pub fn choices(wanted: &str, tag: Option<&str>, is_class: bool) -> Vec<String> {
    let first = legal(wanted);
    let second = tag.map_or_else(|| [&first, "_"].concat(), |tag| [tag, "_", &first].concat());
    [first, second].into_iter().filter(|choice| !is_class || !CLASSES.contains(choice.as_str())).collect()
}

/// The class of pointers to a record, or of a handle.
pub fn class(name: &Name) -> String {
    choices(name.wanted(TARGET), Some("c"), true).swap_remove(0)
}

/// Names that start with a dot are the runtime's.
fn legal(wanted: &str) -> String {
    let is_illegal = |character: char| !character.is_alphanumeric() && !matches!(character, '_' | '.');
    let name =
        if is_syntactic(wanted) { wanted.to_owned() } else { wanted.trim_start_matches('.').replace(is_illegal, "_") };
    if name.is_empty() { "x".to_owned() } else { name }
}

/// A claim whose only choices are `name`, and then `name` with a suffix.
pub fn simple_claim(name: String, key: &str) -> Claim {
    Claim { choices: vec![name.clone(), name + "_"], rank: 0, key: key.to_owned() }
}

/// Names for parameters. They are ASCII and syntactic, so that calls by name need no quoting.
pub fn parameters<'a>(wanted: impl Iterator<Item = &'a Name>, native: &str) -> Vec<String> {
    let name = |name: &Name| {
        let plain = identifier(name.wanted(TARGET).trim_start_matches('_'));
        let plain = if plain.starts_with(char::is_alphabetic) { plain } else { format!("x{plain}") };
        // An argument that is a function would be called in place of R's own.
        let is_taken = KEYWORDS.contains(plain.as_str()) || plain == "invisible";
        let rank = u8::from(is_taken || plain != name.wanted(TARGET));
        Claim { rank, ..simple_claim(if is_taken { plain + "_" } else { plain }, &name.c) }
    };
    Scope::case_sensitive().reserving([native]).assign(&wanted.map(name).collect::<Vec<_>>())
}

/// A stem for a file that every file system and `tar` can hold.
pub fn file_stem(name: &str) -> String {
    const LONGEST: usize = 64;
    let mut stem = identifier(name).trim_start_matches('_').to_owned();
    stem.truncate(LONGEST);
    let lower = stem.to_lowercase();
    let is_device = matches!(lower.as_str(), "con" | "prn" | "aux" | "nul")
        || lower.len() == 4
            && (lower.starts_with("com") || lower.starts_with("lpt"))
            && lower.ends_with(char::is_numeric);
    if stem.is_empty() || is_device { stem + "x" } else { stem }
}

/// A scope of file stems in which the spec's own files are taken.
pub fn file_scope(options: &Options) -> Scope {
    let stems =
        options.files.iter().map(|file| file.name.rsplit_once('.').map_or(file.name.as_str(), |(stem, _)| stem));
    Scope::case_insensitive().reserving(stems)
}
