//! The type of a macro that is computed when the program runs, and its recipe if it is simple enough to have one.

use super::Reader;
use super::types::Use;
use super::values::{initializer, integer, stripped};
use crate::c::{Computed, Outcome, Recipe, Type};
use clang::{Entity, EntityKind, EntityVisitResult};

impl<'tu> Reader<'_, 'tu> {
    /// `probe` is a variable that starts with the macro's value.
    pub(super) fn computed(&mut self, probe: Entity<'tu>) -> Option<Computed> {
        let expression = initializer(probe)?;
        let mut parts = operands(expression);
        // libclang does not name an operator, but only a comma is printed between two spaces.
        if probe.get_pretty_printer().print().matches(" , ").count() + 1 != parts.len() {
            parts = vec![expression];
        }
        let is_written =
            parts.last().is_some_and(|last| stripped(*last, false).get_kind() != EntityKind::BinaryOperator);
        let ty = expression.get_type().map(|ty| if is_written { ty } else { ty.get_canonical_type() })?;
        Some(Computed { recipe: recipe(&parts), ..self.computed_as(ty)? })
    }

    /// An array stands for a pointer to its elements.
    pub(super) fn computed_as(&mut self, ty: clang::Type<'tu>) -> Option<Computed> {
        let ty = self.value_type(ty, Use { declarer: None, name: "constant_type" });
        let ty = match self.unit.resolved(&ty) {
            Type::Array { of, .. } => Type::Pointer { to: of.clone(), constant: true },
            _ => ty.unqualified().clone(),
        };
        (!self.unit.is_unknown(&ty) && !self.unit.is_va_list(&ty)).then_some(Computed { ty, recipe: None })
    }
}

/// Whether it neither calls a function nor names a variable. libclang evaluates `(f(), 1)` to 1.
fn is_constant(expression: Entity) -> bool {
    let is_named = |part: Entity| {
        part.get_kind() == EntityKind::DeclRefExpr
            && part.get_reference().is_none_or(|named| named.get_kind() != EntityKind::EnumConstantDecl)
    };
    let visit = |part, _| if is_named(part) { EntityVisitResult::Break } else { EntityVisitResult::Recurse };
    !is_named(expression) && !expression.visit_children(visit)
}

/// Its operands, if each of its operators is a comma.
fn operands(expression: Entity) -> Vec<Entity> {
    let inner = stripped(expression, false);
    match inner.get_kind() {
        EntityKind::BinaryOperator if !is_constant(inner) => {
            inner.get_children().into_iter().flat_map(operands).collect()
        }
        _ => vec![expression],
    }
}

fn constant(expression: Entity) -> Option<i128> {
    integer(stripped(expression, true)).filter(|_| is_constant(expression))
}

fn variable(expression: Entity) -> Option<String> {
    let named = Some(expression).filter(|it| it.get_kind() == EntityKind::DeclRefExpr)?.get_reference()?;
    named.get_name().filter(|_| named.get_kind() == EntityKind::VarDecl)
}

fn call(expression: Entity) -> Option<(String, Vec<i128>)> {
    let callee = Some(expression).filter(|it| it.get_kind() == EntityKind::CallExpr)?.get_reference()?;
    let arguments = expression.get_arguments()?.into_iter().map(constant).collect::<Option<_>>()?;
    Some((callee.get_name().filter(|_| callee.get_kind() == EntityKind::FunctionDecl)?, arguments))
}

/// `expression` without the casts that leave its bits as they are.
fn uncast(expression: Entity) -> Entity {
    let form = |part: Entity| {
        let ty = part.get_type()?.get_canonical_type();
        let is_pointer = ty.get_pointee_type().is_some();
        (is_pointer || ty.is_integer()).then(|| (is_pointer, ty.get_sizeof().ok()))
    };
    let inner = stripped(expression, false);
    match inner.get_children().into_iter().rfind(Entity::is_expression) {
        Some(operand)
            if inner.get_kind() == EntityKind::CStyleCastExpr
                && form(inner).is_some()
                && form(inner) == form(operand) =>
        {
            uncast(operand)
        }
        _ => inner,
    }
}

fn recipe(parts: &[Entity]) -> Option<Recipe> {
    let (whole, before) = parts.split_last()?;
    let mut calls: Vec<_> = before.iter().map(|part| call(stripped(*part, true))).collect::<Option<_>>()?;
    let last = uncast(*whole);
    let outcome = match last.get_kind() {
        _ if is_constant(last) => Outcome::Constant(constant(*whole)?),
        EntityKind::CallExpr => {
            calls.push(call(last)?);
            Outcome::Last
        }
        // Of the operators with one operand, only `&` gives a pointer to that operand's own type.
        EntityKind::UnaryOperator => {
            let operand = stripped(last.get_child(0)?, false);
            let pointee = last.get_type()?.get_canonical_type().get_pointee_type()?;
            Outcome::Address(
                variable(operand).filter(|_| Some(pointee) == operand.get_type().map(|ty| ty.get_canonical_type()))?,
            )
        }
        _ if last.get_type()?.get_canonical_type().get_element_type().is_some()
            && whole.get_type()?.get_pointee_type().is_some() =>
        {
            Outcome::Address(variable(last)?)
        }
        _ => Outcome::Read(variable(last)?),
    };
    Some(Recipe { calls, outcome })
}
