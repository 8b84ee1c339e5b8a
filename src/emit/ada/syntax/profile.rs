//! What subprograms take and return, and their declarations.

use super::comment::Comment;
use askama::Template;

/// A formal parameter, a discriminant or a component.
#[derive(Clone, Debug, Template)]
#[template(path = "ada/profile.ads.txt", block = "formal")]
pub struct Formal {
    pub name: String,
    pub mode: Mode,
    pub ty: String,
    pub default: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
}

impl Formal {
    pub fn new(name: &str, ty: &str) -> Self {
        Self { name: name.to_owned(), mode: Mode::In, ty: ty.to_owned(), default: None }
    }
}

/// It renders as what follows the subprogram's name.
#[derive(Clone, Debug, Default, Template)]
#[template(path = "ada/profile.ads.txt", block = "profile")]
pub struct Profile {
    pub formals: Vec<Formal>,
    pub returns: Option<String>,
}

impl Profile {
    pub fn keyword(&self) -> &'static str {
        if self.returns.is_some() { "function" } else { "procedure" }
    }

    pub fn names(&self) -> Vec<String> {
        self.formals.iter().map(|formal| formal.name.clone()).collect()
    }
}

/// The declaration of a subprogram that is written in Ada.
#[derive(Template)]
#[template(path = "ada/profile.ads.txt", block = "declaration")]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub profile: &'a Profile,
    pub is_inline: bool,
    /// Why it should no longer be used, as an Ada string.
    pub obsolescent: Option<&'a str>,
    pub comment: Comment,
}

/// A subprogram under its own name in another package.
#[derive(Template)]
#[template(path = "ada/profile.ads.txt", block = "renaming")]
pub struct Renaming<'a> {
    pub keyword: &'a str,
    pub name: &'a str,
    /// None for a generic one, which GNAT cannot mark as obsolescent.
    pub profile: Option<&'a Profile>,
    pub of: String,
    pub obsolescent: Option<&'a str>,
}
