//! A macro's body as an expression, with C's precedence.

use crate::c::Scalar;
use crate::emit::julia::package::clang_jl::tokens::is_name;

/// These bound the depth of every recursion over an expression.
const MOST_TOKENS: usize = 400;
const MOST_DEPTH: usize = 40;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

const TYPE_WORDS: [&str; 10] =
    ["char", "double", "float", "int", "long", "short", "signed", "unsigned", "void", "_Bool"];

#[derive(Clone, Debug, PartialEq)]
pub enum Expression<'a> {
    /// A number or a character, as it is written.
    Literal(&'a str),
    /// Adjacent strings, with their quotes.
    Strings(Vec<&'a str>),
    Name(&'a str),
    /// None for `void`.
    Scalar(Option<Scalar>),
    PointerTo(Box<Self>),
    Group(Box<Self>),
    Cast(Box<[Self; 2]>),
    Unary(&'a str, Box<Self>),
    Binary(&'a str, Box<[Self; 2]>),
    Conditional(Box<[Self; 3]>),
    Call(&'a str, Vec<Self>),
    /// `a, b`.
    List(Vec<Self>),
    /// `31:16`, with which headers give a field's bits.
    Range(Box<[Self; 2]>),
}

struct Parser<'a, 't> {
    rest: &'t [&'a str],
    is_type: &'t dyn Fn(&str) -> bool,
    depth: usize,
}

pub fn parse<'a>(tokens: &[&'a str], is_type: &dyn Fn(&str) -> bool) -> Option<Expression<'a>> {
    let whole = |read: fn(&mut Parser<'a, '_>) -> Option<Expression<'a>>| {
        let mut parser = Parser { rest: tokens, is_type, depth: 0 };
        read(&mut parser).filter(|_| parser.rest.is_empty())
    };
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    whole(|parser| parser.type_name()).or_else(|| whole(|parser| parser.body()))
}

impl<'a> Parser<'a, '_> {
    fn take_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| is_wanted(first))?;
        self.rest = rest;
        Some(first)
    }

    fn take(&mut self, tokens: &[&str]) -> Option<&'a str> {
        self.take_if(|token| tokens.contains(&token))
    }

    fn body(&mut self) -> Option<Expression<'a>> {
        let mut items = self.list()?;
        if items.len() > 1 {
            return Some(Expression::List(items));
        }
        let first = items.pop()?;
        Some(if self.take(&[":"]).is_some() { Expression::Range(Box::new([first, self.binary(0)?])) } else { first })
    }

    fn list(&mut self) -> Option<Vec<Expression<'a>>> {
        let mut items = vec![self.conditional()?];
        while self.take(&[","]).is_some() {
            items.push(self.conditional()?);
        }
        Some(items)
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Option<Expression<'a>>) -> Option<Expression<'a>> {
        self.depth += 1;
        let expression = if self.depth > MOST_DEPTH { None } else { read(self) };
        self.depth -= 1;
        expression
    }

    fn conditional(&mut self) -> Option<Expression<'a>> {
        let condition = self.binary(0)?;
        if self.take(&["?"]).is_none() {
            return Some(condition);
        }
        let yes = self.deeper(Self::conditional)?;
        self.take(&[":"])?;
        Some(Expression::Conditional(Box::new([condition, yes, self.deeper(Self::conditional)?])))
    }

    fn binary(&mut self, loosest: usize) -> Option<Expression<'a>> {
        let mut left = self.deeper(Self::unary)?;
        let level_of = |token: &&str| OPERATORS.iter().position(|level| level.contains(token));
        while let Some(level) = self.rest.first().and_then(level_of).filter(|level| *level >= loosest) {
            let operator = self.take(OPERATORS[level])?;
            left = Expression::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expression<'a>> {
        if let Some(operator) = self.take(&["-", "+", "~", "!"]) {
            return Some(Expression::Unary(operator, Box::new(self.deeper(Self::unary)?)));
        }
        if self.take(&["("]).is_some() {
            let inside = self.rest;
            if let Some(ty) = self.type_name().filter(|_| self.take(&[")"]).is_some()) {
                return Some(if self.rest.is_empty() {
                    ty
                } else {
                    Expression::Cast(Box::new([ty, self.deeper(Self::unary)?]))
                });
            }
            self.rest = inside;
            let inner = self.conditional()?;
            return self.take(&[")"]).map(|_| Expression::Group(Box::new(inner)));
        }
        let strings: Vec<&str> =
            std::iter::from_fn(|| self.take_if(|token| token.len() > 1 && token.starts_with('"'))).collect();
        if !strings.is_empty() {
            return Some(Expression::Strings(strings));
        }
        let Some(name) = self.take_if(is_name) else { return self.take_if(|_| true).map(Expression::Literal) };
        if self.take(&["("]).is_none() {
            return Some(Expression::Name(name));
        }
        let arguments = if self.rest.first() == Some(&")") { Vec::new() } else { self.list()? };
        self.take(&[")"]).map(|_| Expression::Call(name, arguments))
    }

    fn type_name(&mut self) -> Option<Expression<'a>> {
        self.qualifiers();
        let words: Vec<&str> = std::iter::from_fn(|| self.take(&TYPE_WORDS)).collect();
        let is_type = self.is_type;
        let mut ty = if words.is_empty() {
            Expression::Name(self.take_if(is_type)?)
        } else {
            Expression::Scalar(scalar(&words))
        };
        self.qualifiers();
        while self.take(&["*"]).is_some() {
            ty = Expression::PointerTo(Box::new(ty));
            self.qualifiers();
        }
        Some(ty)
    }

    fn qualifiers(&mut self) {
        while self.take(&["const", "volatile"]).is_some() {}
    }
}

fn scalar(words: &[&str]) -> Option<Scalar> {
    let count = |word| words.iter().filter(|each| **each == word).count();
    let has = |word| count(word) > 0;
    let [signed, unsigned] = match count("long") {
        _ if has("void") => return None,
        _ if has("_Bool") => [Scalar::Bool; 2],
        _ if has("float") => [Scalar::Float; 2],
        0 if has("double") => [Scalar::Double; 2],
        _ if has("double") => [Scalar::LongDouble; 2],
        _ if has("char") => [if has("signed") { Scalar::SignedChar } else { Scalar::Char }, Scalar::UnsignedChar],
        _ if has("short") => [Scalar::Short, Scalar::UnsignedShort],
        0 => [Scalar::Int, Scalar::UnsignedInt],
        1 => [Scalar::Long, Scalar::UnsignedLong],
        _ => [Scalar::LongLong, Scalar::UnsignedLongLong],
    };
    Some(if has("unsigned") { unsigned } else { signed })
}
