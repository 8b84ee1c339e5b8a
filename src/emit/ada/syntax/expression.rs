//! The few forms of expression that views are made of.

use super::marks::own;

/// A call, a conversion or an indexing.
pub fn call(name: &str, arguments: &[impl AsRef<str>]) -> String {
    if arguments.is_empty() {
        return name.to_owned();
    }
    [name, " (", &arguments.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", "), ")"].concat()
}

/// A call to the run-time package `Support`.
pub fn support(name: &str, arguments: &[&str]) -> String {
    call(&own("Support", name), arguments)
}

/// A call to the run-time package `Lifetimes`.
pub fn lifetimes(name: &str, arguments: &[&str]) -> String {
    call(&own("Lifetimes", name), arguments)
}

pub fn attribute(prefix: &str, name: &str) -> String {
    [prefix, name].join("'")
}

pub fn address_of(object: &str) -> String {
    attribute(object, "Address")
}

pub fn association(name: &str, value: &str) -> String {
    [name, value].join(" => ")
}

pub fn conditional(condition: &str, yes: &str, no: &str) -> String {
    format!("(if {condition} then {yes} else {no})")
}

/// `amount * factor`, with no more arithmetic than is needed.
pub fn times(amount: &str, factor: u64) -> String {
    if factor == 1 { amount.to_owned() } else { format!("{amount} * {factor}") }
}

/// A literal of the run time's `Word`, in which the largest unsigned values are negative.
pub fn word_literal(value: i128) -> String {
    (value as i64).to_string()
}

/// Whether a `Word` is one of `values`, or with `negated` none of them.
pub fn is_among(word: &str, values: &[i128], negated: bool) -> String {
    let values: Vec<String> = values.iter().copied().map(word_literal).collect();
    match (values.as_slice(), negated) {
        ([], _) => if negated { "True" } else { "False" }.to_owned(),
        ([value], _) => [word, if negated { "/=" } else { "=" }, value].join(" "),
        _ => [word, if negated { "not in" } else { "in" }, &values.join(" | ")].join(" "),
    }
}

/// The aspect that names an imported symbol. GNAT would encode the bytes outside ASCII of an external name.
pub fn external_name(symbol: &str) -> String {
    association(if symbol.is_ascii() { "External_Name" } else { "Link_Name" }, &string(symbol))
}

/// A static expression for any bytes, in parts that are short enough for a line.
pub fn string(bytes: impl AsRef<[u8]>) -> String {
    const LONGEST_PART: usize = 56;
    let is_plain = |byte: &u8| (b' '..=b'~').contains(byte);
    let mut parts = Vec::new();
    for run in bytes.as_ref().chunk_by(|left, right| is_plain(left) && is_plain(right)) {
        match run {
            [b'\n'] => parts.push("ASCII.LF".to_owned()),
            [byte] if !is_plain(byte) => parts.push(format!("Character'Val ({byte})")),
            _ => parts.extend(
                (run.chunks(LONGEST_PART))
                    .map(|part| ["\"", &String::from_utf8_lossy(part).replace('"', "\"\""), "\""].concat()),
            ),
        }
    }
    if parts.len() < 2 && !parts.iter().any(|part| part.starts_with('"')) {
        parts.insert(0, "\"\"".to_owned());
    }
    parts.join(" & ")
}

#[cfg(test)]
mod tests {
    use super::string;

    #[test]
    fn any_bytes_make_a_string() {
        assert_eq!(string(""), r#""""#);
        assert_eq!(string("\n"), r#""" & ASCII.LF"#);
        assert_eq!(string(b"a \"b\"\0\xff"), r#""a ""b""" & Character'Val (0) & Character'Val (255)"#);
    }
}
