//! What hand-written Julia defines, besides constants and types.

use regex::Regex;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*(?:@[\w.]+[ \t]+)*function[ \t]+(\w+)\(|^(?:@[\w.]+[ \t]+)*(\w+)\([^()\n]*\)[ \t]*=[^=]")
        .expect("the pattern is a constant")
});

/// The functions that Julia source defines.
pub fn defined_functions(source: &str) -> FxHashSet<&str> {
    FUNCTION.captures_iter(source).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())).collect()
}

/// The macros that it defines, without their `@`.
pub fn defined_macros(source: &str) -> FxHashSet<&str> {
    source
        .lines()
        .filter_map(|line| Some(line.trim_start().strip_prefix("macro ")?.split_once('(')?.0.trim()))
        .collect()
}
