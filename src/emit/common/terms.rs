//! Where an expression needs parentheses, in any language in which products bind more tightly than sums.

use crate::api::{Operator, Term};

/// Whether an operand can stand as it is. Only what every reader knows is left to precedence.
pub fn is_tight(operand: &Term, around: Operator, is_left: bool) -> bool {
    use Operator::*;
    let is_comparison = |operator: Operator| operator.is_logical() && !matches!(operator, And | Or);
    match (operand, around) {
        (Term::Number(number), _) => *number >= 0,
        (Term::Choice(..), _) => false,
        (Term::Binary(inner, ..), _) => match (inner, around) {
            (Min | Max, _) => true,
            (Multiply, Add | Subtract) => true,
            (Add | Subtract, Add | Subtract) | (Multiply, Multiply) | (And, And) | (Or, Or) => is_left,
            (Add | Subtract | Multiply, _) => is_comparison(around),
            (_, And | Or) => is_comparison(*inner),
            _ => false,
        },
        _ => true,
    }
}
