//! What a light wrapper's body is made of.

use super::super::super::syntax::{address_of, attribute, support};
use super::super::super::types::{Presets, Ty, Typed};
use crate::lower::MOST_REPEATS;
use askama::Template;

/// It renders after a line feed.
#[derive(Template)]
#[template(path = "ada/light/statement.adb.txt")]
pub enum Statement {
    Assign(String, String),
    Call(String),
    If(String, Vec<Statement>),
    /// It raises `Constraint_Error` unless this holds.
    Require(String),
    /// The name of the element, the array, and what to do with each element.
    Each(String, String, Vec<Statement>),
    /// The name of the counter, and the condition that no more rounds are needed.
    Repeat(String, String, Vec<Statement>),
    /// It goes to this label, where the results are handed over.
    Leave(String),
}

pub struct Local {
    pub name: String,
    pub ty: Ty,
    pub value: Option<String>,
    pub is_constant: bool,
    pub is_aliased: bool,
    /// The plan fills it, but may never read it.
    pub is_quiet: bool,
}

impl Local {
    pub fn new(object: &Typed) -> Self {
        let (name, ty) = (object.code.clone(), object.ty.clone());
        Self { name, ty, value: None, is_constant: false, is_aliased: false, is_quiet: false }
    }
}

impl Statement {
    pub fn clear(object: &Typed) -> Self {
        match object.ty.literal(0).filter(|_| !object.ty.is_composite()) {
            Some(zero) => Self::Assign(object.code.clone(), zero),
            None => Self::Call(support("Clear", &[&address_of(&object.code), &attribute(&object.code, "Size")])),
        }
    }

    pub fn presets(record: &str, presets: &Presets) -> Vec<Self> {
        presets.iter().map(|(path, value)| Self::Assign([record, path].join("."), value.clone())).collect()
    }

    /// None if there is nothing to do.
    pub fn when(condition: String, body: Vec<Self>) -> Option<Self> {
        (!body.is_empty()).then_some(Self::If(condition, body))
    }

    /// What it assigns to.
    pub fn target(&self) -> Option<&str> {
        if let Self::Assign(target, _) = self { Some(target) } else { None }
    }

    pub fn body(&self) -> &[Self] {
        if let Self::If(_, body) | Self::Each(.., body) | Self::Repeat(.., body) = self { body } else { &[] }
    }

    pub fn leaves(&self) -> bool {
        matches!(self, Self::Leave(_)) || self.body().iter().any(Self::leaves)
    }
}

/// Drops each `Leave` that nothing would follow.
pub fn trim(statements: &mut Vec<Statement>) {
    while let Some(last) = statements.last_mut() {
        match last {
            Statement::Leave(_) => {}
            Statement::If(_, body) => {
                trim(body);
                if !body.is_empty() {
                    return;
                }
            }
            _ => return,
        }
        statements.pop();
    }
}
