//! The text of hand-written C, which cannot be parsed, since its headers may not be installed.

use regex::Regex;
use std::sync::LazyLock;

static PROSE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?s:/\*.*?\*/)|//.*|"(?:(?s:\\.)|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#).ok());

/// One `#if`, at the branch that has been reached.
struct Conditional {
    is_live: bool,
    /// This branch or an earlier one is certain to be taken.
    is_settled: bool,
}

/// `text` without its comments, its strings, and what an `#if 0` or an `#if 1` rules out. Any other condition may hold.
pub fn live_code(text: &str) -> String {
    let text = PROSE.as_ref().map_or(text.into(), |prose| prose.replace_all(text, " "));
    let (mut code, mut open) = (String::new(), Vec::<Conditional>::new());
    for line in text.lines() {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        let (word, rest) =
            directive.split_at(directive.find(|it: char| !it.is_alphabetic()).unwrap_or(directive.len()));
        let condition = rest.trim_matches(|it: char| it.is_whitespace() || "()".contains(it));
        let branch = |is_settled: bool| Conditional {
            is_live: !is_settled && condition != "0",
            is_settled: is_settled || condition == "1",
        };
        match word {
            "if" | "ifdef" | "ifndef" => open.push(branch(false)),
            "elif" | "elifdef" | "elifndef" | "else" => {
                open.last_mut().into_iter().for_each(|last| *last = branch(last.is_settled));
            }
            "endif" => drop(open.pop()),
            _ if open.iter().all(|conditional| conditional.is_live) => code.extend([line, "\n"]),
            _ => {}
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_compiled_goes() {
        let text = "a\n#if 0 /* old */\nb\n#ifdef X\nc\n#else\nd\n#endif\n#elif Y\ne\n#else\nf\n#endif\n\
            # if (1)\ng\n#else\nh\n#endif\n/*\n#if 0\n*/ i \"j\" // k\n#endif\n#if 0 || Z\nl\n#endif";
        assert_eq!(live_code(text).split_whitespace().collect::<String>(), "aefgil");
    }
}
