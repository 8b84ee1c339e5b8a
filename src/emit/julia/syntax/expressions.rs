//! The small expressions that views are made of.

use super::tokens::string;
use std::fmt::{Display, Write};

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> (String, usize) {
    let (mut text, mut count) = (String::new(), 0);
    for item in items {
        // Writing to a string cannot fail.
        let _ = write!(text, "{}{item}", if count == 0 { "" } else { separator });
        count += 1;
    }
    (text, count)
}

pub fn tuple(items: impl IntoIterator<Item = impl Display>) -> String {
    match joined(items, ", ") {
        (only, 1) => format!("({only},)"),
        (all, _) => format!("({all})"),
    }
}

pub fn strings(items: &[String]) -> String {
    format!("[{}]", joined(items.iter().map(string), ", ").0)
}

/// `Name{A,B}`.
pub fn curly(name: &str, parameters: impl IntoIterator<Item = impl Display>) -> String {
    format!("{name}{{{}}}", joined(parameters, ",").0)
}

pub fn call(callee: &str, arguments: impl IntoIterator<Item = impl Display>) -> String {
    format!("{callee}({})", joined(arguments, ", ").0)
}
