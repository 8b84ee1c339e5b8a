//! The values that clang gives to macros and to `static const` objects.

use super::types::Use;
use super::{Reader, origins};
use crate::c::{Literal, Scalar, Type};
use crate::parse::errors::Complaint;
use crate::parse::lexer;
use crate::parse::macros::{Definition, Macros};
use crate::parse::outline::Outline;
use crate::parse::probes::Candidate;
use clang::{Entity, EntityKind, EvaluationResult, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Our probes, and clang's first error on each of their lines.
pub(in crate::parse) struct Answers<'a, 'tu> {
    outline: &'a Outline<'tu>,
    complaints: FxHashMap<u32, Complaint<'tu>>,
    undeclared: FxHashSet<String>,
}

impl<'a, 'tu> Answers<'a, 'tu> {
    pub fn new(outline: &'a Outline<'tu>, complaints: Vec<Complaint<'tu>>) -> Self {
        let undeclared = complaints.iter().filter_map(Complaint::undeclared).map(str::to_owned).collect();
        let complaints = complaints.into_iter().rev().map(|it| (it.location.line, it)).collect();
        Self { outline, complaints, undeclared }
    }

    pub fn has(&self, probe: &str) -> bool {
        self.outline.probes.contains_key(probe)
    }

    /// Even if clang complained of it.
    pub fn probe(&self, probe: &str) -> Option<Entity<'tu>> {
        self.outline.probes.get(probe).copied()
    }

    /// A probe that parsed without error. `1 2` has a value, but also an error.
    pub fn get(&self, probe: &str) -> Result<Entity<'tu>, Option<&Complaint<'tu>>> {
        let entity = *self.outline.probes.get(probe).ok_or(None)?;
        self.complaints.get(&origins::line(entity)).map_or(Ok(entity), |complaint| Err(Some(complaint)))
    }

    /// The undeclared name that `definition` leads to. Clang reports a missing function only once.
    pub fn undeclared_in(&self, definition: &Definition, macros: &Macros) -> Option<&str> {
        let mut names = macros.names_reached(definition.parts().body.clone()).into_iter();
        names.find_map(|name| self.undeclared.get(std::str::from_utf8(name).ok()?)).map(String::as_str)
    }

    /// The macro that made clang lose its place, by pasting together a name that its tokens do not show.
    pub fn spoiler(&self, candidates: &[Candidate]) -> Option<usize> {
        let evaluated = || (0..candidates.len()).filter(|&at| candidates[at].is_evaluated());
        let came_back = |at: &usize| self.has(&format!("value_{at}"));
        let lost = evaluated().find(|at| !came_back(at) && !self.has(&format!("undefined_{at}")));
        let lost = lost.or((!self.has("last")).then_some(candidates.len()))?;
        evaluated().take_while(|&at| at < lost).filter(came_back).last().or(evaluated().next())
    }
}

/// The expression that a variable starts with.
pub(super) fn initializer(variable: Entity) -> Option<Entity> {
    variable.get_children().into_iter().rfind(Entity::is_expression)
}

/// `expression` without its brackets and implicit conversions, and if `casts` is set without those either.
pub(super) fn stripped(mut expression: Entity, casts: bool) -> Entity {
    loop {
        let transparent = match expression.get_kind() {
            EntityKind::ParenExpr | EntityKind::UnexposedExpr => true,
            EntityKind::CStyleCastExpr | EntityKind::ReinterpretCastExpr | EntityKind::StaticCastExpr => casts,
            _ => false,
        };
        let inner: Vec<Entity> = if transparent { expression.get_children() } else { Vec::new() };
        let mut operands = inner.into_iter().filter(Entity::is_expression);
        match (operands.next(), operands.next()) {
            (Some(only), None) if !casts || !is_integer(expression) => expression = only,
            _ => return expression,
        }
    }
}

fn is_integer(expression: Entity) -> bool {
    expression
        .get_type()
        .map(|ty| ty.get_canonical_type())
        .is_some_and(|ty| ty.is_integer() || ty.get_kind() == TypeKind::Enum)
}

/// The type of `expression`. Versions of clang differ in which typedefs arithmetic keeps, so only a
/// cast or a name keeps one here.
pub(super) fn type_of(expression: Entity) -> Option<clang::Type> {
    let mut inner = stripped(expression, false);
    while inner.get_kind() == EntityKind::UnaryOperator {
        inner = stripped(inner.get_child(0)?, false);
    }
    let is_written = matches!(inner.get_kind(), EntityKind::CStyleCastExpr | EntityKind::DeclRefExpr);
    expression.get_type().map(|ty| if is_written { ty } else { ty.get_canonical_type() })
}

/// The declaration that `expression` only names.
pub(super) fn referent(expression: Entity) -> Option<Entity> {
    Some(stripped(expression, false)).filter(|it| it.get_kind() == EntityKind::DeclRefExpr)?.get_reference()
}

pub(super) fn integer(entity: Entity) -> Option<i128> {
    match entity.evaluate()? {
        EvaluationResult::SignedInteger(value) => Some(value.into()),
        EvaluationResult::UnsignedInteger(value) => Some(value.into()),
        _ => None,
    }
}

pub(super) const NOT_CONSTANT: &str = "it is computed when the program runs";
const ADDRESS: &str = "it is an address that is known only once the library is loaded";
const AGGREGATE: &str = "it is an array or a record that the library does not export";
const COMPOUND: &str = "it is a complex or vector value";

/// Whether C has a value for what has none here for this reason.
pub(super) fn is_computable(reason: &str) -> bool {
    [NOT_CONSTANT, ADDRESS, AGGREGATE, COMPOUND].contains(&reason)
}

impl<'tu> Reader<'_, 'tu> {
    /// The value of a variable whose type is `ty`, or why it has none that can be bound.
    pub(super) fn value(
        &mut self,
        variable: Entity<'tu>,
        ty: clang::Type<'tu>,
    ) -> Result<(Type, Literal), &'static str> {
        let canonical = ty.get_canonical_type();
        let operand = || initializer(variable).map(|it| stripped(it, true)).ok_or(NOT_CONSTANT);
        let inside = canonical.get_pointee_type().or(canonical.get_element_type());
        let is_text = inside.is_some_and(|it| matches!(it.get_kind(), TypeKind::Void) || it.get_sizeof() == Ok(1));
        let literal = match canonical.get_kind() {
            TypeKind::Pointer | TypeKind::ConstantArray if operand()?.get_kind() == EntityKind::StringLiteral => {
                // Evaluating it would stop at the first NUL.
                let (literal, text) =
                    (operand()?, |of| Type::Pointer { to: Box::new(Type::Scalar(of)), constant: true });
                let spelling = literal.get_name().unwrap_or_default();
                let (narrow, wide) = (lexer::unescape(&spelling).filter(|_| is_text), lexer::unescape_wide(&spelling));
                return match (narrow, wide) {
                    (Some(bytes), _) => Ok((text(Scalar::Char), Literal::String(bytes))),
                    (_, Some(wide)) => Ok((text(Scalar::WChar), Literal::String(wide.into_bytes()))),
                    _ => Err("it is a string of wide characters that are not Unicode"),
                };
            }
            TypeKind::Pointer => {
                let address = integer(operand()?).ok_or(ADDRESS)?;
                Literal::Pointer(address as u64 & u64::MAX >> (64 - 8 * self.unit.platform.pointer.size.min(8)))
            }
            TypeKind::Record | TypeKind::ConstantArray | TypeKind::IncompleteArray => return Err(AGGREGATE),
            _ if inside.is_some() => return Err(COMPOUND),
            _ => match variable.evaluate() {
                Some(EvaluationResult::Float(value)) => Literal::Float(value.to_bits()),
                _ => Literal::Integer(integer(variable).ok_or(NOT_CONSTANT)?),
            },
        };
        match self.value_type(ty, Use { declarer: None, name: "constant_type" }) {
            ty if matches!(self.unit.resolved(&ty), Type::Unsupported { .. }) => Err("its type has no match outside C"),
            ty => Ok((ty.unqualified().clone(), literal)),
        }
    }
}
