//! Regular expressions that match whole names, and what they capture.

use crate::diag::{Span, Spanned};
use regex::Regex;
use serde::{Deserialize, Deserializer, de};
use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

/// One expression, or a list of which any may match.
#[derive(Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct Pattern(#[schemars(with = "Vec<String>")] Vec<Spanned<Expression>>);

/// One regular expression.
#[derive(Debug)]
pub struct Expression {
    text: String,
    form: Form,
    matched: AtomicBool,
}

#[derive(Debug)]
enum Form {
    /// Only names and `|`, which is most patterns, and is not worth compiling.
    Names(Vec<String>),
    Regex(Regex),
    /// It uses what another pattern captured, so it is compiled when it is used.
    Template,
}

fn is_names(text: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '|' | ' '))
}

fn compile(text: &str) -> Result<Regex, regex::Error> {
    // Checked apart from the anchors, which could otherwise pair up with stray parentheses.
    regex_syntax::parse(text).map_err(|cause| regex::Error::Syntax(cause.to_string()))?;
    Regex::new(&format!("^(?:{text})$"))
}

impl<'de> Deserialize<'de> for Expression {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let form = if is_names(&text) {
            Form::Names(text.split('|').map(str::to_owned).collect())
        } else if text.contains("${") {
            Form::Template
        } else {
            let regex = compile(&text).map_err(|cause| {
                let cause = cause.to_string();
                let why = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                let hint = if text.starts_with('*') { "; any text is `.*`" } else { "" };
                de::Error::custom(format!("`{text}` is not a valid regular expression: {why}{hint}"))
            })?;
            Form::Regex(regex)
        };
        Ok(Self { text, form, matched: AtomicBool::new(false) })
    }
}

impl Expression {
    fn matches(&self, name: &str, captures: &Captures) -> bool {
        let matches = match &self.form {
            Form::Names(names) => names.iter().any(|listed| listed == name),
            Form::Regex(regex) => regex.is_match(name),
            Form::Template => match captures.expand(&self.text) {
                Ok(text) if is_names(&text) => text.split('|').any(|listed| listed == name),
                Ok(text) => compile(&text).is_ok_and(|regex| regex.is_match(name)),
                Err(_) => false,
            },
        };
        if matches {
            self.matched.store(true, Ordering::Relaxed);
        }
        matches
    }

    /// `name` with `replacement` in its place, if it matches.
    pub fn replace(&self, name: &str, replacement: &str) -> Option<Result<String, String>> {
        let mut captures = Captures::default();
        self.matches(name, &captures).then(|| {
            self.capture(name, &mut captures);
            captures.expand(replacement).map(Cow::into_owned)
        })
    }

    fn capture(&self, name: &str, captures: &mut Captures) {
        captures.set("0", name);
        let Form::Regex(regex) = &self.form else { return };
        let Some(groups) = regex.captures(name) else { return };
        for (number, (group, label)) in groups.iter().zip(regex.capture_names()).enumerate().skip(1) {
            let text = group.map_or("", |group| group.as_str());
            captures.set(&number.to_string(), text);
            label.inspect(|label| captures.set(label, text));
        }
    }

    /// Whether it has matched anything so far.
    pub fn has_matched(&self) -> bool {
        self.matched.load(Ordering::Relaxed)
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Pattern {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn expressions(&self) -> &[Spanned<Expression>] {
        &self.0
    }

    /// The place of the first expression that matches the whole of `name`.
    pub fn find(&self, name: &str) -> Option<&Span> {
        self.find_with(name, &Captures::default())
    }

    pub fn matches(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Like [`Pattern::find`], with `${1}` and the like taken from `captures`.
    pub fn find_with(&self, name: &str, captures: &Captures) -> Option<&Span> {
        // All are tried, so that one which another shadows is not reported as matching nothing.
        self.0.iter().rev().filter(|it| it.matches(name, captures)).fold(None, |_, it| Some(&it.span))
    }

    /// Like [`Pattern::matches`], but a C type also matches its own spelling, though `*` is in it.
    pub fn matches_type(&self, spelling: &str) -> bool {
        let same =
            |text: &str| text.split_whitespace().flat_map(str::chars).eq(spelling.chars().filter(|it| *it != ' '));
        self.matches(spelling) || self.0.iter().any(|it| same(&it.text))
    }

    /// Adds what the first matching expression captures from `name`.
    pub fn capture(&self, name: &str, captures: &mut Captures) {
        if let Some(expression) = self.0.iter().find(|it| it.matches(name, captures)) {
            expression.capture(name, captures);
        }
    }
}

/// The texts that `$1`, `${name}` and the like stand for.
#[derive(Debug, Default)]
pub struct Captures(Vec<(String, String)>);

impl Captures {
    pub fn set(&mut self, label: &str, text: &str) {
        self.0.retain(|(old, _)| old != label);
        self.0.push((label.to_owned(), text.to_owned()));
    }

    /// Fills in `template`, in which `$$` is a dollar sign. The error is a label that nothing captured.
    pub fn expand<'a>(&self, template: &'a str) -> Result<Cow<'a, str>, String> {
        let Some((start, mut rest)) = template.split_once('$') else { return Ok(template.into()) };
        let mut text = start.to_owned();
        loop {
            let run = |part: fn(&char) -> bool| rest.split_at(rest.chars().take_while(part).count());
            let (label, after) = match rest.chars().next() {
                Some('$') => rest.split_at(1),
                Some('{') => rest[1..].split_once('}').ok_or_else(|| rest.to_owned())?,
                Some('0'..='9') => run(char::is_ascii_digit),
                _ => run(char::is_ascii_alphabetic),
            };
            match self.0.iter().find(|(known, _)| known == label) {
                Some((_, captured)) => text.push_str(captured),
                None if matches!(label, "$" | "") => text.push('$'),
                None => return Err(label.to_owned()),
            }
            let Some((plain, more)) = after.split_once('$') else { return Ok((text + after).into()) };
            text.push_str(plain);
            rest = more;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_or_a_word_ends_where_its_characters_do() {
        let mut captures = Captures::default();
        captures.set("1", "x");
        captures.set("next", "n");
        assert_eq!(captures.expand("$1_len ${1}2 $next_t $$1 é$").unwrap(), "x_len x2 n_t $1 é$");
        assert_eq!(captures.expand("$2"), Err("2".to_owned()));
    }
}
