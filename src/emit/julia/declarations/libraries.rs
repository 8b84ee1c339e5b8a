//! Where the raw module looks for symbols.

use crate::emit::julia::syntax::{Snippet, string, strings, tuple};
use crate::emit::julia::types::Model;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/libraries.jl.txt")]
struct Libraries<'a> {
    model: &'a Model<'a>,
    has_shim: bool,
}

pub fn libraries(model: &Model, has_shim: bool) -> Snippet {
    Snippet::new(String::new(), Libraries { model, has_shim })
}

fn any_is_relative(paths: &[String]) -> bool {
    paths.iter().any(|path| !path.starts_with(['/', '$', '\\']) && path.get(1..2) != Some(":"))
}
