//! C's integer expressions, from text to a tree of names.

use crate::api::Operator::{self, *};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Clone, Debug)]
pub enum Syntax {
    Number(i128),
    Name(String),
    /// With `.` or with `->`.
    Member(Box<Syntax>, String),
    /// `*p` is `p[0]`.
    Index(Box<Syntax>, Box<Syntax>),
    Call(String, Vec<Syntax>),
    /// The type, as it was written.
    SizeOf(String),
    /// To a pointer to this type.
    Cast(String, Box<Syntax>),
    /// To this integer type, as C code does to keep a product from overflowing.
    Widened(String, Box<Syntax>),
    Binary(Operator, Box<Syntax>, Box<Syntax>),
    Choice(Box<[Syntax; 3]>),
}

/// The loosest first.
const LEVELS: &[&[(&str, Operator)]] = &[
    &[("||", Or)],
    &[("&&", And)],
    &[("|", BitOr)],
    &[("^", BitXor)],
    &[("&", BitAnd)],
    &[("==", Equal), ("!=", Unequal)],
    &[("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast)],
    &[("<<", ShiftLeft), (">>", ShiftRight)],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply), ("/", Divide), ("%", Remainder)],
];

/// It bounds how deep every later pass goes.
const MOST_TOKENS: usize = 400;
const MOST_NESTING: usize = 32;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9][\w.]*|[\w$]+|->|<<|>>|[<>=!]=|&&|\|\||\S").expect("it is a valid pattern"));

/// An error is what is wrong with the text.
pub fn parse(text: &str) -> Result<Syntax, String> {
    let tokens: Vec<&str> = TOKEN.find_iter(text).map(|token| token.as_str()).collect();
    if tokens.len() > MOST_TOKENS {
        return Err("it is too long".to_owned());
    }
    let mut parser = Parser { tokens: &tokens, nesting: 0 };
    let syntax = parser.choice()?;
    parser.tokens.first().map_or(Ok(syntax), |_| Err(parser.expected("an operator")))
}

/// Each name that is followed by a parenthesis.
pub fn called(text: &str) -> impl Iterator<Item = &str> {
    let tokens = || TOKEN.find_iter(text).map(|token| token.as_str());
    tokens().zip(tokens().skip(1)).filter(|(name, next)| is_name(name) && *next == "(").map(|(name, _)| name)
}

pub fn is_name(token: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    token.starts_with(|first: char| !first.is_ascii_digit()) && token.chars().all(is_part)
}

fn number(token: &str) -> Option<i128> {
    let digits = token.trim_end_matches(['u', 'U', 'l', 'L']).to_ascii_lowercase();
    let value = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(digits), _) => u64::from_str_radix(digits, 16),
        (_, Some(digits)) => u64::from_str_radix(digits, 2),
        _ => u64::from_str_radix(&digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    value.ok().map(i128::from)
}

fn binary(operator: Operator, left: Syntax, right: Syntax) -> Syntax {
    Syntax::Binary(operator, Box::new(left), Box::new(right))
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn take_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (first, rest) = self.tokens.split_first().filter(|(first, _)| is_wanted(first))?;
        self.tokens = rest;
        Some(first)
    }

    fn takes(&mut self, wanted: &str) -> bool {
        self.take_if(|token| token == wanted).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.tokens.first() {
            Some(token) => format!("expected {what}, and found `{token}`"),
            None => format!("expected {what} at its end"),
        }
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        self.takes(wanted).then_some(()).ok_or_else(|| self.expected(&format!("`{wanted}`")))
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Result<Syntax, String>) -> Result<Syntax, String> {
        self.nesting += 1;
        let parsed = if self.nesting > MOST_NESTING { Err("it is nested too deeply".to_owned()) } else { parse(self) };
        self.nesting -= 1;
        parsed
    }

    fn choice(&mut self) -> Result<Syntax, String> {
        let condition = self.operation(0)?;
        if !self.takes("?") {
            return Ok(condition);
        }
        let yes = self.nested(Self::choice)?;
        self.expect(":")?;
        Ok(Syntax::Choice(Box::new([condition, yes, self.nested(Self::choice)?])))
    }

    /// With the operators of this level, and those that bind more tightly.
    fn operation(&mut self, loosest: usize) -> Result<Syntax, String> {
        let mut left = self.unary()?;
        let find = |token: &str| {
            let mut levels = LEVELS.iter().enumerate().skip(loosest);
            levels.find_map(|(level, all)| Some((level, all.iter().find(|(sign, _)| *sign == token)?.1)))
        };
        while let Some((level, operator)) = self.tokens.first().and_then(|token| find(token)) {
            self.tokens = &self.tokens[1..];
            left = binary(operator, left, self.operation(level + 1)?);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Syntax, String> {
        let Some(sign) = self.take_if(|token| matches!(token, "+" | "-" | "!" | "~" | "*")) else {
            return self.postfix();
        };
        let operand = self.nested(Self::unary)?;
        Ok(match sign {
            "-" => binary(Subtract, Syntax::Number(0), operand),
            "~" => binary(Subtract, Syntax::Number(-1), operand),
            "!" => binary(Equal, operand, Syntax::Name("NULL".to_owned())),
            "*" => Syntax::Index(Box::new(operand), Box::new(Syntax::Number(0))),
            _ => operand,
        })
    }

    fn postfix(&mut self) -> Result<Syntax, String> {
        let mut syntax = self.primary()?;
        while let Some(sign) = self.take_if(|token| matches!(token, "." | "->" | "[")) {
            syntax = if sign == "[" {
                let index = self.nested(Self::choice)?;
                self.expect("]")?;
                Syntax::Index(Box::new(syntax), Box::new(index))
            } else {
                let name = self.take_if(is_name).ok_or_else(|| self.expected("a name"))?;
                Syntax::Member(Box::new(syntax), name.to_owned())
            };
        }
        Ok(syntax)
    }

    fn primary(&mut self) -> Result<Syntax, String> {
        if self.takes("(") {
            let (words, rest) = self.tokens.split_at(self.tokens.iter().take_while(|token| is_name(token)).count());
            if let ([_, ..], ["*", ")", rest @ ..]) = (words, rest) {
                self.tokens = rest;
                return Ok(Syntax::Cast(words.join(" "), Box::new(self.nested(Self::unary)?)));
            }
            if let ([_, ..], [")", next, ..]) = (words, rest)
                && (*next == "(" || next.starts_with(|first: char| first.is_alphanumeric() || first == '_'))
            {
                self.tokens = &rest[1..];
                return Ok(Syntax::Widened(words.join(" "), Box::new(self.nested(Self::unary)?)));
            }
            let inner = self.nested(Self::choice)?;
            return self.expect(")").map(|()| inner);
        }
        if let Some(token) = self.take_if(|token| token.starts_with(|first: char| first.is_ascii_digit())) {
            return number(token).map(Syntax::Number).ok_or_else(|| format!("`{token}` is no integer of 64 bits"));
        }
        let name = self.take_if(is_name).ok_or_else(|| self.expected("a name or a number"))?;
        if !self.takes("(") {
            return Ok(Syntax::Name(name.to_owned()));
        }
        if name == "sizeof" {
            let words: Vec<&str> = std::iter::from_fn(|| self.take_if(|token| token != ")")).collect();
            return self.expect(")").map(|()| Syntax::SizeOf(words.join(" ")));
        }
        let mut arguments = Vec::new();
        while !self.takes(")") {
            if !arguments.is_empty() && !self.takes(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.nested(Self::choice)?);
        }
        Ok(Syntax::Call(name.to_owned(), arguments))
    }
}
