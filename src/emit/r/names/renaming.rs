//! The package's names in the runtime and in the spec's own files, where `pkg_` and `PKG_` stand for its prefix.

use super::table::Names;

/// What a `pkg_word` is.
enum Kind {
    CSymbol,
    /// One that the runtime may export under another name.
    RFunction,
    /// A class or a private function.
    Private,
}

/// `kind_after` is given each stretch of text between two such names, in order.
fn rename(text: &str, names: &Names, mut kind_after: impl FnMut(&str) -> Kind) -> String {
    let (mut renamed, mut done) = (String::with_capacity(text.len() + text.len() / 4), 0);
    for start in memchr::memmem::find_iter(text.as_bytes(), "pkg_") {
        let Some(before) = text.get(done..start) else { continue };
        let rest = &text[start + "pkg_".len()..];
        let word = rest.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default();
        renamed.push_str(before);
        match kind_after(before) {
            Kind::CSymbol => renamed.extend([&names.prefix, word]),
            Kind::RFunction if let Some(helper) = names.helpers.get(word) => renamed.push_str(helper),
            Kind::RFunction | Kind::Private => renamed.extend([&names.package, "_", word]),
        }
        done = start + "pkg_".len() + word.len();
    }
    renamed + &text[done..]
}

/// R code or Rd.
pub fn in_r(text: &str, names: &Names) -> String {
    let is_private = |before: &str| before.ends_with(['"', '.']) || before.ends_with("}{");
    rename(text, names, |before| if is_private(before) { Kind::Private } else { Kind::RFunction })
}

/// C code, whose strings name things in R.
pub fn in_c(text: &str, names: &Names) -> String {
    let mut is_quoted = false;
    rename(&text.replace("PKG_", &names.macro_prefix), names, |before| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        is_quoted &= line.len() == before.len();
        is_quoted ^= line.match_indices('"').filter(|(at, _)| !line[..*at].ends_with('\\')).count() % 2 == 1;
        match is_quoted {
            false => Kind::CSymbol,
            true if line.ends_with(['"', '.']) => Kind::Private,
            true => Kind::RFunction,
        }
    })
}
