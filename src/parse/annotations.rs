//! What SAL annotations and GCC's `access` attribute say about parameters.
//!
//! Clang knows neither, and portable headers hide both behind macros that expand to nothing, so they
//! are read from the text of the declaration.

use super::lexer::{self, Kind, Token};
use super::macros::Macros;
use crate::c::{Access, Flow, Parameter};

/// Sets `access` on the parameters of the declaration whose text is `text`.
/// `starts` says where in that text each parameter begins.
pub(super) fn apply(text: &[u8], starts: impl Fn() -> Vec<usize>, parameters: &mut [Parameter], macros: &Macros) {
    let tokens: Vec<Token> = lexer::code(text).collect();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Identifier) {
        let arguments = || lexer::arguments(&tokens[at + 1..]).map(|(arguments, _)| arguments).unwrap_or_default();
        if let Some(mut access) = sal(token.text) {
            let named =
                |name: &[u8]| parameters.iter().position(|it| it.name.as_ref().is_some_and(|it| it.as_bytes() == name));
            if let Some([length] | [Token { kind: Kind::Mark(b'*'), .. }, length]) = arguments().first() {
                access.length = named(length.text);
            }
            // An annotation that expands to nothing lies just before its parameter's first token.
            let annotated = starts().iter().position(|&start| start >= token.start);
            if let Some(parameter) = annotated.and_then(|at| parameters.get_mut(at)) {
                parameter.access = Some(access);
            }
        } else if let Some(mode) = mode(token.text) {
            attribute(mode, &tokens[at + 1..], |number| number, parameters);
        } else if let Some(parts) = macros.get(token.text).map(|definition| definition.parts()) {
            for (inner, mode) in parts.body.iter().enumerate().filter_map(|(at, it)| Some((at, mode(it.text)?))) {
                let arguments = arguments();
                let substitute = |name| {
                    let position = parts.parameters.iter().flatten().position(|&it| it == name);
                    position.and_then(|at| arguments.get(at)?.first()).map_or(name, |token| token.text)
                };
                attribute(mode, &parts.body[inner + 1..], substitute, parameters);
            }
        }
    }
}

/// Whether the text of a header can hold an annotation, which saves looking at each of its functions.
pub(super) fn may_occur_in(text: &[u8]) -> bool {
    ["_In", "_Out", "read_only", "write_only", "read_write"]
        .iter()
        .any(|word| memchr::memmem::find(text, word.as_bytes()).is_some())
}

/// The meaning of a name such as `_Out_writes_bytes_opt_`.
fn sal(name: &[u8]) -> Option<Access> {
    let name = std::str::from_utf8(name).ok()?.strip_prefix('_')?.strip_suffix('_')?;
    let words: Vec<&str> = name.split('_').collect();
    let flow = match words[0] {
        "In" => Flow::In,
        "Out" | "Outptr" => Flow::Out,
        "Inout" => Flow::InOut,
        _ => return None,
    };
    let has = |word| words.contains(&word);
    let single = words[0] == "Outptr" || words[1..].iter().all(|&word| word == "opt");
    (!has("range")).then(|| Access { flow, length: None, in_bytes: has("bytes"), single, nullable: has("opt") })
}

fn mode(name: &[u8]) -> Option<Flow> {
    match name {
        b"read_only" | b"__read_only__" => Some(Flow::In),
        b"write_only" | b"__write_only__" => Some(Flow::Out),
        b"read_write" | b"__read_write__" => Some(Flow::InOut),
        _ => None,
    }
}

/// Applies `, pointer, length)`, the rest of an `access` attribute, whose positions count from 1.
fn attribute<'a>(
    flow: Flow,
    rest: &[Token<'a>],
    substitute: impl Fn(&'a [u8]) -> &'a [u8],
    parameters: &mut [Parameter],
) {
    let position = |at: usize| {
        rest.get(at - 1).filter(|before| before.is(b','))?;
        let number: usize = std::str::from_utf8(substitute(rest.get(at)?.text)).ok()?.parse().ok()?;
        number.checked_sub(1).filter(|&at| at < parameters.len())
    };
    if let (Some(pointer), length) = (position(1), position(3)) {
        parameters[pointer].access = Some(Access { flow, length, in_bytes: false, single: false, nullable: false });
    }
}
