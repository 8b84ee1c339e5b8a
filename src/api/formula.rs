//! Integers that a wrapper works out from its arguments, and the types that codes stand for.

use super::{Amount, Array, ArrayLength, Function, Meaning, Role, SizeCall, SliceLength, TypeCodesId, Used, Value};
use crate::c;
use serde::Serialize;

/// An expression of the spec's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Formula {
    /// As it was written, for messages.
    pub text: String,
    pub term: Term,
}

/// Its value is exact, in the widest integer that the platform has: a step that would overflow is an error. As in C, a
/// comparison gives 0 or 1, and only the operands that decide the result are evaluated.
///
/// A position is that of a parameter, or with the number of parameters that of the return value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Term {
    /// From -2^63 to 2^64 - 1.
    Number(i128),
    /// The integer that is passed or returned at this position.
    Integer(usize),
    /// Whether the pointer at this position is not NULL.
    Given(usize),
    /// The integer at some bytes into the record at this position, or into what it points at on the host. NULL is an
    /// error, and so is an offset outside memory of a known size.
    Stored {
        at: usize,
        offset: Box<Term>,
        scalar: c::Scalar,
    },
    /// What the handle at this position remembers under a name. It is an error if it does not.
    Noted {
        at: usize,
        name: String,
    },
    /// The one result of another function's wrapper, which may be an enum, or below zero.
    Asked(SizeCall),
    /// The size of the type that a code stands for; zero if it stands for none.
    SizeOf(TypeCodesId, Box<Term>),
    Abs(Box<Term>),
    Binary(Operator, Box<Term>, Box<Term>),
    /// A condition, and the value if it holds and if it does not.
    Choice(Box<Term>, Box<Term>, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Towards zero.
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

/// An enum, or any integer, whose values stand for C types.
#[derive(Clone, Debug, Serialize)]
pub struct TypeCodes {
    /// An identifier.
    pub name: String,
    /// No code occurs twice.
    pub types: Vec<(i128, Element)>,
}

/// What is needed of a C type to convert a number to it, and to count it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Element {
    pub kind: ElementKind,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ElementKind {
    /// Of 1, 2, 4 or 8 bytes.
    Signed,
    Unsigned,
    /// IEEE's, of 2, 4 or 8 bytes.
    Real,
    /// Two of 4 bytes or two of 8.
    Complex,
    /// No number is converted to it.
    Opaque,
}

/// The type of what a `void *` points at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Typing {
    pub codes: TypeCodesId,
    pub code: Formula,
}

/// What a handle remembers once the call has succeeded.
#[derive(Clone, Debug, Serialize)]
pub struct Remembering {
    /// The position of an argument or a result.
    pub handle: usize,
    /// The call has made it, so what was remembered at its address is another's.
    pub is_new: bool,
    /// None to forget.
    pub notes: Vec<(String, Option<Term>)>,
}

impl Operator {
    /// Whether it gives 0 or 1.
    pub fn is_logical(self) -> bool {
        use Operator::*;
        matches!(self, Less | AtMost | Greater | AtLeast | Equal | Unequal | And | Or)
    }

    /// None if there is no such integer.
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        let power = || 2_i128.checked_pow(u32::try_from(right).ok()?);
        Some(match self {
            Self::Add => left.checked_add(right)?,
            Self::Subtract => left.checked_sub(right)?,
            Self::Multiply => left.checked_mul(right)?,
            Self::Divide => left.checked_div(right)?,
            Self::Remainder => left.checked_rem(right)?,
            Self::ShiftLeft => left.checked_mul(power()?)?,
            Self::ShiftRight => left.div_euclid(power()?),
            Self::BitAnd => left & right,
            Self::BitOr => left | right,
            Self::BitXor => left ^ right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
        })
    }
}

impl Term {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// Itself, and all that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|term| match term {
                Self::Stored { offset: inner, .. } | Self::SizeOf(_, inner) | Self::Abs(inner) => waiting.push(inner),
                Self::Binary(_, left, right) => waiting.extend([&**right, left]),
                Self::Choice(condition, yes, no) => waiting.extend([&**no, yes, condition]),
                Self::Number(_) | Self::Integer(_) | Self::Given(_) | Self::Noted { .. } | Self::Asked(_) => {}
            })
        })
    }

    /// The positions that it reads itself, and not through its parts.
    pub fn own_positions(&self) -> &[usize] {
        match self {
            Self::Integer(at) | Self::Given(at) | Self::Stored { at, .. } | Self::Noted { at, .. } => {
                std::slice::from_ref(at)
            }
            Self::Asked(call) => &call.arguments,
            _ => &[],
        }
    }

    pub fn reads(&self, position: usize) -> bool {
        self.parts().any(|part| part.own_positions().contains(&position))
    }

    pub fn calls(&self) -> impl Iterator<Item = &SizeCall> {
        self.parts().filter_map(|part| if let Self::Asked(call) = part { Some(call) } else { None })
    }

    /// Whether it is 0 or 1 by its form.
    pub fn is_logical(&self) -> bool {
        matches!(self, Self::Given(_)) || matches!(self, Self::Binary(operator, ..) if operator.is_logical())
    }
}

impl Value {
    /// The expressions about it, each with its key in a spec.
    pub fn formulas(&self) -> Vec<(&'static str, &Formula)> {
        let all = match &self.meaning {
            Meaning::Pointer(pointer) => vec![
                ("at_least", pointer.at_least.as_ref().map(|extent| &extent.formula)),
                ("typed_by", pointer.typing.as_ref().map(|typing| &typing.code)),
                ("device_when", pointer.on_device.as_deref()),
            ],
            Meaning::Slice(slice) => vec![
                ("length", if let SliceLength::Formula(formula) = &slice.length { Some(formula) } else { None }),
                ("null_when", slice.null_when.as_ref()),
            ],
            Meaning::Handle(handle) if handle.size.is_some() => vec![("size", handle.size.as_deref())],
            _ => Vec::new(),
        };
        all.into_iter().filter_map(|(key, formula)| Some((key, formula?))).collect()
    }
}

impl Array {
    pub fn length_formula(&self) -> Option<&Formula> {
        if let ArrayLength::Known(Amount::Formula(formula)) = &self.length { Some(formula) } else { None }
    }

    pub fn used_formula(&self) -> Option<&Formula> {
        if let Some(Used::Formula(formula)) = &self.used { Some(formula) } else { None }
    }
}

impl Function {
    /// Every expression that its wrapper works out.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let of_arrays = self.parameters.iter().flat_map(|parameter| match &parameter.role {
            Role::Array(array) => [array.length_formula(), array.used_formula()],
            _ => [None, None],
        });
        let of_values = self.values().flat_map(Value::formulas).map(|(_, formula)| formula);
        let noted = self.remembering.iter().flat_map(|it| &it.notes).filter_map(|(_, term)| term.as_ref());
        of_arrays.flatten().chain(of_values).map(|formula| &formula.term).chain(noted)
    }
}
