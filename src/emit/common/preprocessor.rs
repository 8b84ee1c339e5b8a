//! C that serves several platforms.

use super::weave::{self, Arm, Term};
use crate::c::{Machine, System, is_arm};
use askama::Template;
use regex::Regex;
use std::sync::LazyLock;

/// A string, a character, a comment, or the start of one that goes on.
static INERT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//.*|/\*.*?\*/|(/\*.*)"#).expect("the pattern is a constant")
});

#[derive(Template)]
#[template(path = "platforms.c.txt", block = "choice")]
struct Choice<'a> {
    arms: &'a [Arm],
}

/// Stops the compiler on any other platform.
#[derive(Template)]
#[template(path = "platforms.c.txt", block = "refusal")]
pub struct Refusal<'a> {
    pub machines: &'a [Machine],
}

fn architecture_macro(architecture: &str) -> String {
    match architecture {
        "i686" => "__i386__".to_owned(),
        "powerpc64le" => "__powerpc64__".to_owned(),
        _ if architecture.starts_with("riscv") => "__riscv".to_owned(),
        _ if is_arm(architecture) => "__arm__".to_owned(),
        _ => format!("__{architecture}__"),
    }
}

/// The lines of `text`, but for those that no `#if` may come between.
fn statements(text: &str) -> Vec<&str> {
    let (mut brackets, mut conditions, mut in_comment, mut goes_on) = (0_usize, 0_usize, false, false);
    weave::cut(text, |line| {
        let starts = brackets == 0 && conditions == 0 && !in_comment && !goes_on && line != "\n";
        let Some(rest) = (if in_comment { line.split_once("*/").map(|(_, rest)| rest) } else { Some(line) }) else {
            return starts;
        };
        in_comment = INERT.captures_iter(rest).any(|found| found.get(1).is_some());
        let code = INERT.replace_all(rest, "");
        brackets = (brackets + code.matches('(').count()).saturating_sub(code.matches(')').count());
        // The guard of a header holds all the rest.
        conditions += usize::from(code.starts_with("#if") && !code.trim_end().ends_with("PACKAGE_API_H"));
        conditions = conditions.saturating_sub(usize::from(code.starts_with("#endif")));
        goes_on = line.trim_end().ends_with('\\');
        starts
    })
}

/// One source for all `machines`, each of which has one of `texts`.
pub fn woven(machines: &[Machine], texts: &[&str]) -> String {
    weave::weave(machines, texts, statements, |arms| Choice { arms }.to_string())
}
