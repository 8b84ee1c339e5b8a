//! Looking for statements in a comment.

use crate::c;

/// A comment's text, in lowercase and without the marks round a name.
pub struct Comment(String);

impl Comment {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase().replace(['`', '*'], ""))
    }

    /// All but what is about one parameter, examples, and references to other functions.
    pub fn overall(doc: &c::Doc) -> Self {
        let details = doc.details.iter().filter_map(|block| match block {
            c::Block::Paragraph(text) | c::Block::Item(text) => Some(text).filter(|it| !it.starts_with("See also:")),
            c::Block::Code(_) => None,
        });
        let texts: Vec<&str> = [&doc.summary, &doc.returns].into_iter().chain(details).map(String::as_str).collect();
        Self::of(&texts.join(". "))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of `phrases` is there as whole words.
    pub fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| has(&self.0, phrase))
    }

    /// Like [`Comment::says`], but not after a word in its sentence that denies it.
    pub fn affirms(&self, phrases: &[&str]) -> bool {
        let is_denial = |sentence: &str| {
            ["not", "no", "never", "without"].iter().any(|word| has(sentence, word)) || sentence.contains("n't")
        };
        let denies = |sentence: &str, phrase: &str| {
            sentence.find(&phrase.to_lowercase()).is_some_and(|at| is_denial(&sentence[..at]))
        };
        self.0
            .split(". ")
            .any(|sentence| phrases.iter().any(|phrase| has(sentence, phrase) && !denies(sentence, phrase)))
    }

    pub fn starts_with(&self, phrases: &[&str]) -> bool {
        let text = self.0.trim_start_matches(|it: char| !it.is_alphanumeric());
        phrases.iter().any(|phrase| text.strip_prefix(phrase).is_some_and(|rest| !rest.starts_with(is_in_a_word)))
    }

    /// The sentences that have any of `phrases`.
    pub fn about(&self, phrases: &[&str]) -> Self {
        let sentences = self.0.split(". ").filter(|sentence| phrases.iter().any(|phrase| has(sentence, phrase)));
        Self(sentences.collect::<Vec<_>>().join(". "))
    }
}

fn is_in_a_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn has(text: &str, phrase: &str) -> bool {
    !text.is_empty()
        && text.match_indices(&phrase.to_lowercase()).any(|(at, found)| {
            !text[..at].ends_with(is_in_a_word) && !text[at + found.len()..].starts_with(is_in_a_word)
        })
}
