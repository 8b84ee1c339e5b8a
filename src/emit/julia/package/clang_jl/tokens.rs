//! A macro's definition, as C's tokens.

use regex::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?sx) /\*.*?\*/ | //[^\n]* | \\[\ \t]*\r?\n | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])+'
        | \.?[0-9](?:[eEpP][+-]|[0-9A-Za-z_.])* | [\w$]+ | <<|>>|<=|>=|==|!=|&&|\|\||->|\+\+|--|\#\#|\.\.\. | \S"#;
    Regex::new(pattern).expect("the pattern is a constant")
});

/// With any of these in a macro, Clang.jl does not try to translate it.
const UNTRANSLATED: &str = "# ## { } ; auto break case continue default do else enum extern for goto if inline noexcept \
    register return sizeof static struct switch typedef union while _Alignas _Alignof _Atomic _Pragma _Static_assert \
    _Thread_local __attribute__ __cdecl __func__ __inline__ __restrict __typeof__";

pub struct Macro<'a> {
    pub name: &'a str,
    /// Some for a function-like macro.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<&'a str>,
    /// A comment is among its tokens, or a line starts with a mark or a literal. Clang.jl's text is then no Julia.
    is_broken_up: bool,
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

impl<'a> Macro<'a> {
    /// `text` is what follows the name.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        let (mut body, mut is_broken_up) = (Vec::new(), false);
        for token in TOKEN.find_iter(text) {
            match token.as_str().as_bytes() {
                [b'/', b'*' | b'/', ..] => is_broken_up = true,
                [b'\\', .., b'\n'] => {
                    let rest = &text[token.end()..];
                    is_broken_up |= !rest.starts_with(char::is_whitespace) && !is_name(rest);
                }
                _ => body.push(token.as_str()),
            }
        }
        let parameters = text.starts_with('(').then(|| {
            let end = body.iter().position(|token| *token == ")").map_or(body.len(), |at| at + 1);
            body.drain(..end).filter(|token| !["(", ",", ")"].contains(token)).collect()
        });
        Self { name, parameters, body, is_broken_up }
    }

    /// The names in its body, other than its parameters.
    pub fn mentioned(&self) -> impl Iterator<Item = &'a str> {
        let is_parameter = |token: &&str| self.parameters.iter().flatten().any(|parameter| parameter == token);
        self.body.iter().copied().filter(move |token| is_name(token) && !is_parameter(token))
    }

    /// Whether Clang.jl defines nothing for it, whatever its value is.
    pub fn is_untranslated(&self) -> bool {
        let casts_to_pointer = self.body.windows(2).any(|pair| pair == ["*", ")"]);
        self.is_broken_up || casts_to_pointer || UNTRANSLATED.split_whitespace().any(|word| self.body.contains(&word))
    }
}
