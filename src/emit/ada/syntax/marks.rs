//! References to what library units declare.
//!
//! A library unit is named between backticks, as in `` `Interfaces.C`.int ``, and one of this binding's with a leading
//! dot. Which with-clauses a file needs, and which names are hidden in it, is known only once it is complete. So these
//! marks stand in for the final names until then.

/// A reference to `name` in the library unit `unit`.
pub fn entity(unit: &str, name: &str) -> String {
    ["`", unit, "`.", name].concat()
}

/// A reference to `name` in one of this binding's own units.
pub fn own(unit: &str, name: &str) -> String {
    ["`.", unit, "`.", name].concat()
}

/// Appends `code`, with each marked reference replaced by what `name` makes of its unit, entity and whole text.
/// The entity is empty where the unit itself is meant.
pub fn resolve(code: &str, out: &mut String, mut name: impl FnMut(&mut String, &str, &str, &str)) {
    let (mut rest, mut quoted) = (code, false);
    while let Some(at) = memchr::memchr2(b'`', b'"', rest.as_bytes()) {
        let (before, marked) = rest.split_at(at);
        out.push_str(before);
        quoted ^= marked.starts_with('"');
        match (!quoted && marked.starts_with('`')).then(|| marked[1..].split_once("`.")).flatten() {
            Some((unit, after)) => {
                let length =
                    after.find(|next: char| !next.is_ascii_alphanumeric() && next != '_').unwrap_or(after.len());
                rest = &after[length..];
                name(out, unit, &after[..length], &marked[..marked.len() - rest.len()]);
            }
            None => {
                out.push_str(&marked[..1]);
                rest = &marked[1..];
            }
        }
    }
    out.push_str(rest);
}
