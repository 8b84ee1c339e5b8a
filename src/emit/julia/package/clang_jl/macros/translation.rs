//! An expression in Julia's syntax, together with the value that Julia gives that text.

use super::syntax::Expression;
use super::value::{Target, Value, Width};
use crate::c::Scalar;
use crate::emit::julia::syntax::{call, curly, string, tuple};
use crate::emit::julia::types::Model;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;

/// How many parts one macro may have with its calls written out, and how deep those may go.
const MOST_STEPS: u32 = 20_000;
const MOST_CALLS: u32 = 6;

/// How tightly Julia binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
    Shift,
    Unary,
    Atom,
}

#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub value: Value,
    level: Level,
}

impl Term {
    pub fn atom(text: impl Into<String>, value: Value) -> Self {
        Self { text: text.into(), value, level: Level::Atom }
    }

    fn bracketed_if(&self, is_needed: bool) -> String {
        if is_needed { call("", [&self.text]) } else { self.text.clone() }
    }

    fn above(&self, level: Level) -> String {
        self.bracketed_if(self.level <= level)
    }
}

/// A function-like macro that has become a function.
pub struct Callee<'a> {
    pub name: String,
    pub parameters: Vec<&'a str>,
    pub body: Expression<'a>,
}

/// What is defined so far, by its name in C.
#[derive(Default)]
pub struct Scope<'a> {
    pub terms: FxHashMap<&'a str, Term>,
    pub callees: FxHashMap<&'a str, Callee<'a>>,
    /// The prologue's macros, which stand for C's of the same name.
    pub by_hand: FxHashSet<&'a str>,
}

pub struct Translator<'a> {
    model: &'a Model<'a>,
    scope: &'a Scope<'a>,
    steps: Cell<u32>,
    calls: Cell<u32>,
    /// Some result did not fit its type, which may be narrower than C's.
    pub wrapped: Cell<bool>,
}

type Arguments<'a> = [(&'a str, Term)];

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model<'a>, scope: &'a Scope<'a>) -> Self {
        Self { model, scope, steps: Cell::new(0), calls: Cell::new(0), wrapped: Cell::new(false) }
    }

    /// None if Julia would not load the text.
    pub fn term(&self, expression: &Expression, arguments: &Arguments) -> Option<Term> {
        self.steps.set(Some(self.steps.get() + 1).filter(|steps| *steps < MOST_STEPS)?);
        let of = |inner| self.term(inner, arguments);
        match expression {
            Expression::Literal(text) => self.literal(text),
            Expression::Strings(parts) => {
                let text: String = parts.iter().map(|part| &part[1..part.len() - 1]).collect();
                (!text.contains('\\')).then(|| Term::atom(string(text), Value::Other))
            }
            Expression::Name(name) => {
                let argument = arguments.iter().find(|(parameter, _)| parameter == name).map(|(_, term)| term);
                argument.or_else(|| self.scope.terms.get(name)).cloned()
            }
            Expression::Scalar(scalar) => Some(self.scalar(*scalar)),
            Expression::PointerTo(to) => {
                Some(Term::atom(curly("Ptr", [of(to)?.text]), Value::Type(Target::Pointer { is_extended: false })))
            }
            Expression::Group(inner) => of(inner),
            Expression::Cast(parts) => cast(&of(&parts[0])?, &of(&parts[1])?),
            Expression::Unary(operator, operand) => {
                let operand = of(operand)?;
                let value = self.noted(operand.value.unary(operator)?);
                Some(Term { text: [*operator, &operand.above(Level::Unary)].concat(), value, level: Level::Unary })
            }
            Expression::Binary(operator, parts) => {
                let is_grouped = matches!(&parts[0], Expression::Group(inner) if matches!(**inner, Expression::Binary(same, _) if same == *operator));
                self.binary(operator, &of(&parts[0])?, &of(&parts[1])?, is_grouped)
            }
            Expression::Conditional(parts) => {
                let [condition, yes, no] = [of(&parts[0])?, of(&parts[1])?, of(&parts[2])?];
                let value = match condition.value {
                    Value::Bool(holds) => {
                        if holds {
                            yes.value
                        } else {
                            no.value
                        }
                    }
                    Value::Unknown if (Level::Or..=Level::Comparison).contains(&condition.level) => Value::Unknown,
                    _ => return None,
                };
                let level = Level::Conditional;
                Some(Term {
                    text: [&condition.above(level), " ? ", &yes.above(level), " : ", &no.text].concat(),
                    value,
                    level,
                })
            }
            Expression::Call(name, given) => self.call(name, given, arguments),
            Expression::List(items) => {
                let items: Vec<String> = items.iter().map(|item| Some(of(item)?.text)).collect::<Option<_>>()?;
                Some(Term::atom(tuple(items), Value::Other))
            }
            Expression::Range(ends) => {
                let ends = [of(&ends[0])?, of(&ends[1])?];
                let text = ends.each_ref().map(|end| end.above(Level::Shift)).join(":");
                let are_integers = ends.iter().all(|end| matches!(end.value, Value::Integer(..)));
                are_integers.then_some(Term { text, value: Value::Other, level: Level::Range })
            }
        }
    }

    fn noted(&self, (value, wrapped): (Value, bool)) -> Value {
        self.wrapped.set(self.wrapped.get() || wrapped);
        value
    }

    pub fn scalar(&self, scalar: Option<Scalar>) -> Term {
        let text = match scalar {
            None => "Cvoid".to_owned(),
            Some(Scalar::Float) => "Float32".to_owned(),
            Some(Scalar::Double) => "Float64".to_owned(),
            Some(scalar) => self.model.scalar(&scalar),
        };
        let target = scalar.map_or(Target::Nothing, |scalar| Target::of(&self.model.api.c.platform, scalar));
        Term::atom(text, Value::Type(target))
    }

    fn binary(&self, operator: &str, left: &Term, right: &Term, is_grouped: bool) -> Option<Term> {
        let value = self.noted(left.value.binary(operator, right.value)?);
        let has_float = [left, right].iter().any(|term| matches!(term.value, Value::Float(..)));
        let (spelled, level) = match operator {
            "||" => (operator, Level::Or),
            "&&" => (operator, Level::And),
            "+" | "-" | "|" => (operator, Level::Sum),
            "^" => ("⊻", Level::Sum),
            "/" if !has_float => ("÷", Level::Product),
            "*" | "/" | "%" | "&" => (operator, Level::Product),
            "<<" | ">>" => (operator, Level::Shift),
            _ => (operator, Level::Comparison),
        };
        // Julia reads `a + b + c` as one call, and `a < b < c` as two comparisons.
        let would_chain = level == Level::Comparison || is_grouped && ["+", "*"].contains(&operator);
        let left = left.bracketed_if(left.level < level || left.level == level && would_chain);
        Some(Term { text: [&left, spelled, &right.above(level)].join(" "), value, level })
    }

    fn call(&self, name: &str, given: &[Expression], arguments: &Arguments) -> Option<Term> {
        if self.scope.by_hand.contains(name) {
            let unevaluated = |argument| match argument {
                &Expression::Name(name) => Some(name.to_owned()),
                other => Some(self.term(other, arguments)?.text),
            };
            let texts: Vec<String> = given.iter().map(unevaluated).collect::<Option<_>>()?;
            return Some(Term::atom(call(&["@", name].concat(), texts), Value::Unknown));
        }
        let callee = self.scope.callees.get(name).filter(|callee| callee.parameters.len() == given.len())?;
        let given: Vec<Term> = given.iter().map(|argument| self.term(argument, arguments)).collect::<Option<_>>()?;
        let values = given.iter().map(|term| Term::atom("", term.value));
        let bound: Vec<_> = callee.parameters.iter().copied().zip(values).collect();
        let calls = self.calls.replace(self.calls.get() + 1);
        let result = if calls < MOST_CALLS { self.term(&callee.body, &bound) } else { None };
        self.calls.set(calls);
        Some(Term::atom(call(&callee.name, given.iter().map(|term| &term.text)), result?.value))
    }

    fn literal(&self, text: &str) -> Option<Term> {
        let typed = |scalar, term: Term| cast(&self.scalar(Some(scalar)), &term);
        if let [b'\'', character @ b' '..=b'~', b'\''] = text.as_bytes() {
            return typed(Scalar::Char, Term::atom(text, Value::Integer((*character).into(), Width::INT)));
        }
        let text = text.to_ascii_lowercase();
        if !text.starts_with("0x") && text.contains(['.', 'e']) {
            let value = text.trim_end_matches(['f', 'l']).parse::<f64>().ok().filter(|value| value.is_finite())?;
            let term = Term::atom(format!("{value:?}"), Value::Float(value, false));
            return if text.ends_with('f') { typed(Scalar::Float, term) } else { Some(term) };
        }
        let digits = text.trim_end_matches(['u', 'l']);
        let term = integer(digits)?;
        match &text[digits.len()..] {
            "" => Some(term),
            "u" => typed(Scalar::UnsignedInt, term),
            "l" => typed(Scalar::Long, term.clone()).or_else(|| typed(Scalar::UnsignedLong, term)),
            "ul" | "lu" => typed(Scalar::UnsignedLong, term),
            "ll" => typed(Scalar::LongLong, term),
            _ => typed(Scalar::UnsignedLongLong, term),
        }
    }
}

fn cast(ty: &Term, operand: &Term) -> Option<Term> {
    let Value::Type(target) = ty.value else { return None };
    Some(Term::atom(call(&ty.text, [&operand.text]), operand.value.converted(target)?))
}

/// A decimal number is an `Int`. Any other is unsigned, and as wide as its digits are many.
fn integer(text: &str) -> Option<Term> {
    let (radix, digits, bits) = match text.as_bytes() {
        [b'0', b'x', digits @ ..] => (16, &text[2..], 4 * digits.len()),
        [b'0', b'b', digits @ ..] => (2, &text[2..], digits.len()),
        [b'0', digits @ ..] if !digits.is_empty() => (8, &text[1..], 3 * digits.len() + 1),
        _ => {
            let value = i128::from(text.parse::<u64>().ok()?);
            return Some(Term::atom(
                text,
                Value::Integer(value, Width { bits: 64, unsigned: value > i64::MAX.into() }),
            ));
        }
    };
    let (value, bits) =
        (u64::from_str_radix(digits, radix).ok()?, Some(bits.next_power_of_two().max(8)).filter(|bits| *bits <= 64)?);
    let width = Width { bits: bits as u32, unsigned: true };
    Some(Term::atom(format!("{value:#0length$x}", length = 2 + bits / 4), Value::Integer(value.into(), width)))
}
