//! The macros that were defined, and which of them are safe to show to clang's parser.
//!
//! Nothing is evaluated here. One stray brace would spoil every probe after it, and a macro that
//! doubles at each step would never finish expanding, so each is first judged by its tokens.

use super::files::{FileId, Files};
use super::lexer::{self, Kind, Token};
use super::limits;
use clang::Entity;
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::ops::Range;

/// The last definition of a macro.
pub(super) struct Definition<'a> {
    pub name: String,
    pub file: FileId,
    pub line: u32,
    /// From its name to the end of its body.
    pub range: Range<usize>,
    text: &'a [u8],
    parts: OnceCell<Parts<'a>>,
    expansion: Cell<Option<Expansion>>,
}

pub(super) struct Parts<'a> {
    /// Some for a function-like macro.
    pub parameters: Option<Vec<&'a [u8]>>,
    pub body: Vec<Token<'a>>,
}

impl<'a> Definition<'a> {
    pub fn parts(&self) -> &Parts<'a> {
        self.parts.get_or_init(|| {
            let tokens: Vec<Token> = lexer::code(self.text).collect();
            let after_name = tokens.get(1..).unwrap_or_default();
            let touching = after_name.first().is_some_and(|next| next.start == tokens[0].end());
            let Some((parameters, length)) = lexer::arguments(after_name).filter(|_| touching) else {
                return Parts { parameters: None, body: after_name.to_vec() };
            };
            let spelled = parameters.iter().filter_map(|it| self.text.get(it.first()?.start..it.last()?.end()));
            Parts { parameters: Some(spelled.collect()), body: after_name[length..].to_vec() }
        })
    }
}

/// Why a macro is not shown to the parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hazard {
    Empty,
    List,
    Compiler,
    TimeOrPlace,
    Initializer,
    Syntax,
    TooLarge,
}

impl Hazard {
    pub fn reason(self) -> String {
        match self {
            Self::Empty => "it expands to nothing".into(),
            Self::List => "it is a list of values, not one value".into(),
            Self::Compiler => "its value depends on which compiler reads it".into(),
            Self::TimeOrPlace => "its value depends on when or where it is compiled".into(),
            Self::Initializer => "it is an initializer or a block in braces, not a single value".into(),
            Self::Syntax => "it is a piece of C syntax, not a value".into(),
            Self::TooLarge => format!(
                "it expands to more than the limit of {} tokens, or nests deeper than {}",
                limits::MACRO_TOKENS,
                limits::MACRO_DEPTH
            ),
        }
    }

    fn of_builtin(name: &[u8]) -> Option<Self> {
        match name {
            b"_Pragma" | b"__pragma" => Some(Self::Syntax),
            b"__DATE__"
            | b"__TIME__"
            | b"__TIMESTAMP__"
            | b"__COUNTER__"
            | b"__LINE__"
            | b"__INCLUDE_LEVEL__"
            | b"__FILE__"
            | b"__FILE_NAME__"
            | b"__BASE_FILE__"
            | b"__func__"
            | b"__FUNCTION__"
            | b"__PRETTY_FUNCTION__"
            | b"__builtin_LINE"
            | b"__builtin_COLUMN"
            | b"__builtin_FILE"
            | b"__builtin_FILE_NAME"
            | b"__builtin_FUNCTION" => Some(Self::TimeOrPlace),
            b"__VERSION__" | b"__STDC_VERSION__" => Some(Self::Compiler),
            _ => [b"__clang".as_slice(), b"__GNUC"].iter().any(|it| name.starts_with(it)).then_some(Self::Compiler),
        }
    }
}

/// A bound on what some tokens expand to: `tokens + copies * n`, if no argument expands to more than `n`.
#[derive(Clone, Copy, Default)]
struct Expansion {
    tokens: u64,
    copies: u64,
    hazard: Option<Hazard>,
}

impl Expansion {
    const TOKEN: Self = Self { tokens: 1, copies: 0, hazard: None };

    fn hazard(hazard: Hazard) -> Self {
        Self { hazard: Some(hazard), ..Self::TOKEN }
    }

    fn combined(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            tokens: combine(self.tokens, other.tokens),
            copies: combine(self.copies, other.copies),
            hazard: self.hazard.max(other.hazard),
        }
    }

    /// A comma does no harm between brackets.
    fn bracketed(self) -> Self {
        Self { hazard: self.hazard.filter(|&hazard| hazard != Hazard::List), ..self }
    }

    fn applied_to(self, argument: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_add(self.copies.saturating_mul(argument.tokens)),
            copies: self.copies.saturating_mul(argument.copies),
            hazard: self.hazard.max(argument.bracketed().hazard),
        }
    }
}

pub(super) struct Macros<'a> {
    /// In source order.
    pub all: Vec<Definition<'a>>,
    by_name: FxHashMap<Vec<u8>, usize>,
}

impl<'a> Macros<'a> {
    /// From the `#define` lines of a translation unit, in order.
    pub fn new(definitions: &[Entity], files: &'a Files) -> Self {
        let mut macros = Self { all: Vec::new(), by_name: FxHashMap::default() };
        for entity in definitions {
            let Some(range) = entity.get_range() else { continue };
            let start = range.get_start().get_expansion_location();
            let (Some(file), Some(name)) = (files.id(start.file), entity.get_name()) else { continue };
            let range = start.offset as usize..range.get_end().get_expansion_location().offset as usize;
            let text = files[file].text().get(range.clone()).unwrap_or_default();
            macros.by_name.insert(name.clone().into_bytes(), macros.all.len());
            let (parts, expansion) = Default::default();
            macros.all.push(Definition { name, file, line: start.line, range, text, parts, expansion });
        }
        macros
    }

    pub fn get(&self, name: &[u8]) -> Option<&Definition<'a>> {
        self.by_name.get(name).map(|&at| &self.all[at])
    }

    /// The definitions that no later one replaces.
    pub fn latest(&self) -> impl Iterator<Item = &Definition<'a>> {
        self.all.iter().filter(|it| self.get(it.name.as_bytes()).is_some_and(|last| std::ptr::eq(last, *it)))
    }

    /// The identifiers in `tokens` and in every macro that they lead to.
    pub fn names_reached<'t>(&self, mut tokens: Vec<Token<'t>>) -> BTreeSet<&'t [u8]>
    where
        'a: 't,
    {
        let mut names = BTreeSet::new();
        while let Some(token) = tokens.pop() {
            if token.kind == Kind::Identifier && names.insert(token.text) {
                tokens.extend(self.get(token.text).into_iter().flat_map(|definition| &definition.parts().body));
            }
        }
        names
    }

    /// The name that the macro `name` expands to, if it and each macro on the way is just another name.
    pub fn last_name(&self, name: &[u8]) -> Option<&'a [u8]> {
        let (mut definition, mut seen) = (self.get(name)?, BTreeSet::from([name]));
        loop {
            let [only] = definition.parts().body[..] else { return None };
            match self.get(only.text).filter(|next| next.parts().parameters.is_none() && seen.insert(only.text)) {
                Some(next) => definition = next,
                None => return Some(only.text),
            }
        }
    }

    /// What stands against evaluating an object-like macro.
    pub fn hazard(&self, definition: &Definition) -> Option<Hazard> {
        let expansion = self.expansion(definition, 0);
        match expansion.tokens {
            0 => Some(Hazard::Empty),
            1..=limits::MACRO_TOKENS => expansion.hazard,
            _ => Some(Hazard::TooLarge),
        }
    }

    fn expansion(&self, definition: &Definition, depth: u32) -> Expansion {
        if let Some(known) = definition.expansion.get() {
            return known;
        }
        // Inside its own expansion a macro's name is left alone.
        definition.expansion.set(Some(Expansion::TOKEN));
        let parts = definition.parts();
        let expansion = self.measure(&parts.body, parts.parameters.as_deref().unwrap_or_default(), depth + 1);
        definition.expansion.set(Some(expansion));
        expansion
    }

    fn measure(&self, mut tokens: &[Token], parameters: &[&[u8]], depth: u32) -> Expansion {
        if depth > limits::MACRO_DEPTH || tokens.len() as u64 > limits::MACRO_TOKENS {
            return Expansion::hazard(Hazard::TooLarge);
        }
        let mut total = Expansion::default();
        let mut callee = None;
        let mut square_brackets = 0_i32;
        while let Some(token) = tokens.first() {
            let mut length = 1;
            let called = callee.take();
            let next = match token.kind {
                Kind::Mark(b'(') => {
                    let Some((arguments, spanned)) = lexer::arguments(tokens) else {
                        return Expansion::hazard(Hazard::Syntax);
                    };
                    length = spanned;
                    let measured = arguments.iter().map(|it| self.measure(it, parameters, depth + 1));
                    match called {
                        Some(called) => Expansion::applied_to(
                            called,
                            measured.fold(Expansion::default(), |most, it| most.combined(it, u64::max)),
                        ),
                        None => {
                            measured.fold(Expansion::TOKEN, |sum, it| sum.combined(it, u64::saturating_add)).bracketed()
                        }
                    }
                }
                Kind::Mark(b')' | b';') => Expansion::hazard(Hazard::Syntax),
                Kind::Mark(b'{' | b'}') => Expansion::hazard(Hazard::Initializer),
                Kind::Mark(b',') => Expansion::hazard(Hazard::List),
                Kind::Mark(bracket @ (b'[' | b']')) => {
                    square_brackets += if bracket == b'[' { 1 } else { -1 };
                    Expansion::TOKEN
                }
                Kind::Identifier if token.text == b"__VA_ARGS__" || parameters.contains(&token.text) => {
                    Expansion { copies: 1, ..Expansion::default() }
                }
                Kind::Identifier => match self.get(token.text) {
                    Some(inner) => {
                        let expansion = self.expansion(inner, depth);
                        let takes_arguments = inner.parts().parameters.is_some() || expansion.copies > 0;
                        if takes_arguments && tokens.get(1).is_some_and(|next| next.is(b'(')) {
                            callee = Some(expansion);
                            Expansion::default()
                        } else {
                            expansion
                        }
                    }
                    None => Hazard::of_builtin(token.text).map_or(Expansion::TOKEN, Expansion::hazard),
                },
                _ => Expansion::TOKEN,
            };
            total = total.combined(next, u64::saturating_add);
            tokens = &tokens[length..];
        }
        if square_brackets == 0 { total } else { Expansion::hazard(Hazard::Syntax) }
    }
}
