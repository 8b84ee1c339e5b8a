//! What Julia computes. An operation gives None where Julia throws, or where its answer is not worth predicting.

use crate::c::{Literal, Platform, Scalar};

const CENUM_OPERATORS: [&str; 8] = ["+", "-", "&", "|", "^", "==", "<<", ">>"];

/// One of Julia's integer types, of at most 64 bits. The order is that of promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Width {
    pub bits: u32,
    pub unsigned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Integer(i128, Width),
    Bool(bool),
    /// Whether it is a `Float32`.
    Float(f64, bool),
    /// A member of an enum, and whether that is CEnum.jl's, which has some arithmetic.
    Enumerator(i128, Width, bool),
    Pointer(u64),
    Type(Target),
    Function,
    /// A string, a tuple or a range.
    Other,
    /// It depends on an argument, or hand-written code gives it.
    Unknown,
}

/// What calling a type does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Integer(Width),
    Float(bool),
    Cenum(Width),
    /// A `Ptr` is made from an `Int` or a `UInt`, unless hand-written code has given it more methods.
    Pointer {
        is_extended: bool,
    },
    Nothing,
}

impl Width {
    pub const INT: Self = Self { bits: 64, unsigned: false };

    pub fn of(platform: &Platform, scalar: Scalar) -> Option<Self> {
        let bits = 8 * platform.layout(scalar).size as u32;
        let is_integer = bits <= 64 && !scalar.is_float() && scalar != Scalar::Bool;
        is_integer.then(|| Self { bits, unsigned: !platform.is_signed(scalar) })
    }

    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        if self.unsigned { ((value as u128) << unused >> unused) as i128 } else { value << unused >> unused }
    }
}

impl Target {
    pub fn of(platform: &Platform, scalar: Scalar) -> Self {
        match scalar {
            Scalar::Float | Scalar::Double => Self::Float(scalar == Scalar::Float),
            _ => Width::of(platform, scalar).map_or(Self::Nothing, Self::Integer),
        }
    }
}

fn float(value: f64, is_single: bool) -> Value {
    Value::Float(if is_single { f64::from(value as f32) } else { value }, is_single)
}

impl Value {
    /// Whether it is what the C compiler gives.
    pub fn equals(self, literal: &Literal) -> bool {
        match (self, literal) {
            (Self::Integer(ours, _) | Self::Enumerator(ours, ..), Literal::Integer(theirs)) => ours == *theirs,
            (Self::Bool(ours), Literal::Integer(theirs)) => i128::from(ours) == *theirs,
            (Self::Float(ours, _), Literal::Float(theirs)) => ours.to_bits() == *theirs,
            (Self::Pointer(ours), Literal::Pointer(theirs)) => ours == *theirs,
            (Self::Other, Literal::String(_)) | (Self::Unknown, _) => true,
            _ => false,
        }
    }

    pub fn converted(self, target: Target) -> Option<Self> {
        let fits = |value, width: Width| (width.wrap(value) == value).then_some(value);
        Some(match (self, target) {
            (_, Target::Nothing) => return None,
            (Self::Unknown, _) => self,
            (Self::Integer(value, _) | Self::Enumerator(value, ..), Target::Integer(to)) => {
                Self::Integer(fits(value, to)?, to)
            }
            (Self::Integer(value, _), Target::Cenum(to)) => Self::Enumerator(fits(value, to)?, to, true),
            (Self::Integer(value, _), Target::Float(is_single)) => float(value as f64, is_single),
            (Self::Float(value, _), Target::Float(is_single)) => float(value, is_single),
            (Self::Integer(value, from), Target::Pointer { is_extended }) if from.bits == 64 || is_extended => {
                Self::Pointer(value as u64)
            }
            _ => return None,
        })
    }

    /// The flag says whether the result wrapped around.
    pub fn unary(self, operator: &str) -> Option<(Self, bool)> {
        match (operator, self) {
            ("-" | "+" | "~", Self::Unknown) | ("+", Self::Integer(..) | Self::Float(..)) => Some((self, false)),
            ("-", Self::Integer(value, width)) => Some(wrapped(-value, width)),
            ("~", Self::Integer(value, width) | Self::Enumerator(value, width, true)) => Some(wrapped(!value, width)),
            ("-", Self::Float(value, is_single)) => Some((Self::Float(-value, is_single), false)),
            ("!", Self::Bool(value)) => Some((Self::Bool(!value), false)),
            _ => None,
        }
    }

    /// `operator` is C's. The flag says whether the result wrapped around.
    pub fn binary(self, operator: &str, right: Self) -> Option<(Self, bool)> {
        if [self, right].iter().any(|value| matches!(value, Self::Enumerator(..))) {
            let [left, right] = promoted(self, right).filter(|_| CENUM_OPERATORS.contains(&operator))?;
            return left.binary(operator, right);
        }
        let is_number = |value| matches!(value, Self::Integer(..) | Self::Float(..) | Self::Unknown);
        match (self, right) {
            (Self::Bool(left), Self::Bool(right)) if operator == "&&" => Some((Self::Bool(left && right), false)),
            (Self::Bool(left), Self::Bool(right)) if operator == "||" => Some((Self::Bool(left || right), false)),
            (left, right) if !is_number(left) || !is_number(right) => None,
            (Self::Unknown, _) | (_, Self::Unknown) => Some((Self::Unknown, false)),
            (Self::Integer(left, a), Self::Integer(right, b)) => integers(operator, (left, a), (right, b)),
            (left, right) => {
                let is_single = ![left, right].iter().any(|value| matches!(value, Self::Float(_, false)));
                let [Self::Float(left, _), Self::Float(right, _)] =
                    [left.converted(Target::Float(is_single))?, right.converted(Target::Float(is_single))?]
                else {
                    return None;
                };
                let result = match operator {
                    "+" => left + right,
                    "-" => left - right,
                    "*" => left * right,
                    "/" => left / right,
                    _ => return None,
                };
                Some((float(result, is_single), false))
            }
        }
    }
}

/// CEnum.jl converts both operands to one integer type, and throws if that does not hold them.
fn promoted(left: Value, right: Value) -> Option<[Value; 2]> {
    let width = |value| match value {
        Value::Integer(_, width) | Value::Enumerator(_, width, true) => Some(width),
        Value::Unknown => Some(Width::INT),
        _ => None,
    };
    let common = Target::Integer(width(left)?.max(width(right)?));
    Some([left.converted(common)?, right.converted(common)?])
}

fn wrapped(exact: i128, width: Width) -> (Value, bool) {
    (Value::Integer(width.wrap(exact), width), width.wrap(exact) != exact)
}

fn integers(operator: &str, (left, a): (i128, Width), (right, b): (i128, Width)) -> Option<(Value, bool)> {
    let compared = |holds| Some((Value::Bool(holds), false));
    let exact = match operator {
        "<<" | ">>" if !(0..64).contains(&right) => return None,
        "<<" => return Some(wrapped(left << right, a)),
        ">>" => return Some(wrapped(left >> right, a)),
        "/" | "%" if right <= 0 || left < 0 && (a.unsigned || b.unsigned) => return None,
        // The signedness of a quotient is its dividend's.
        "/" => return Some(wrapped(left / right, Width { unsigned: a.unsigned, ..a.max(b) })),
        "%" => return Some(wrapped(left % right, Width { unsigned: a.unsigned, ..a.max(b) })),
        "+" => left + right,
        "-" => left - right,
        "*" => left.checked_mul(right)?,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "==" => return compared(left == right),
        "!=" => return compared(left != right),
        "<" => return compared(left < right),
        ">" => return compared(left > right),
        "<=" => return compared(left <= right),
        ">=" => return compared(left >= right),
        _ => return None,
    };
    Some(wrapped(exact, a.max(b)))
}
