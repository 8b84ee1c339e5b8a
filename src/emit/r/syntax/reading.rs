//! Reading hand-written R, as far as its tokens tell.

use regex::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"#.*|(?s:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|`[^`]*`|[\w.]+|\n|\S"#).ok());

/// The tokens of some R, with its line ends and without its comments.
pub struct Code<'a>(Vec<&'a str>);

/// A call, with the tokens of each argument.
pub struct Call<'a> {
    pub arguments: Vec<Vec<&'a str>>,
}

/// What a name or a string spells. None for any other token.
pub fn word(token: &str) -> Option<&str> {
    match token.chars().next()? {
        '"' | '\'' | '`' => token.get(1..token.len() - 1),
        first => (first.is_alphabetic() || first == '.').then_some(token),
    }
}

fn nesting(token: &str) -> isize {
    isize::from(matches!(token, "(" | "[" | "{")) - isize::from(matches!(token, ")" | "]" | "}"))
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = TOKEN.iter().flat_map(|token| token.find_iter(text)).map(|found| found.as_str());
        Self(tokens.filter(|token| !token.starts_with('#')).collect())
    }

    /// Its names and strings.
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied().filter_map(word)
    }

    /// Those outside any function, which are defined or used as the package is built.
    pub fn outer_words(&self) -> Vec<&'a str> {
        let (mut words, mut rest) = (Vec::new(), self.0.iter().copied().peekable());
        while let Some(token) = rest.next() {
            if !matches!(token, "function" | "\\") {
                words.extend(word(token));
                continue;
            }
            // Its parameters, and then its body, which may start on a later line.
            let (mut depth, mut parts) = (0, 0);
            let is_over =
                |next: &str, parts| nesting(next) < 0 || matches!(next, "," | ";") || next == "\n" && parts > 1;
            while let Some(next) = rest.next_if(|next| depth > 0 || !is_over(next, parts)) {
                parts += usize::from(depth == 0 && next != "\n");
                depth += nesting(next);
            }
        }
        words
    }

    /// The calls of these functions.
    pub fn calls(&self, functions: &[&str]) -> impl Iterator<Item = Call<'a>> {
        let starts = self.0.windows(2).enumerate().filter(|(_, pair)| pair[1] == "(" && functions.contains(&pair[0]));
        starts.map(|(at, _)| {
            let (mut arguments, mut depth) = (vec![Vec::new()], 0);
            for &token in self.0[at + 2..].iter().filter(|token| **token != "\n") {
                depth += nesting(token);
                match (token, arguments.last_mut()) {
                    _ if depth < 0 => break,
                    (",", _) if depth == 0 => arguments.push(Vec::new()),
                    (_, argument) => argument.into_iter().for_each(|tokens| tokens.push(token)),
                }
            }
            Call { arguments }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_function_holds_is_not_outer() {
        let text =
            "a = b =\n# c\nfunction(d = e)\n{\n f\n}\nsetAs('g', \\(h) i(j), `k`)\nl <- function() m\nlocal({ n })";
        assert_eq!(Code::new(text).outer_words(), ["a", "b", "setAs", "g", "k", "l", "local", "n"]);
    }

    #[test]
    fn only_its_own_commas_part_the_arguments_of_a_call() {
        let code = Code::new(".Call('f', g(1, 2),\n x[1, ], \",\") # .Call(h)\n.Call(");
        let counts: Vec<usize> = code.calls(&[".Call"]).map(|call| call.arguments.len()).collect();
        assert_eq!(counts, [4, 1]);
    }
}
