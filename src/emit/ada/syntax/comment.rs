//! Comments. Their lines are broken later, with the code.

use std::fmt;

/// The lines that follow a declaration. Each is written after a line feed.
#[derive(Clone, Debug, Default)]
pub struct Comment(String);

impl Comment {
    pub fn new(text: &str) -> Self {
        Self::from_iter([text])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `text` as one line. Whatever could end the line, or mark a region, is replaced.
    pub fn push(&mut self, text: &str) {
        self.0.push_str("\n--  ");
        // Without an early exit, the test of each byte becomes vector code.
        let is_printable = text.bytes().fold(true, |printable, byte| printable & matches!(byte, b' '..=b'~'));
        if is_printable && !text.contains("bindgen-multi: ") {
            self.0.push_str(text);
        } else {
            let plain = text.replace(|character: char| character.is_control() || character.is_whitespace(), " ");
            self.0.push_str(&plain.replace("bindgen-multi: ", "bindgen-multi "));
        }
        self.0.truncate(self.0.trim_end().len());
    }

    /// Its lines, for where no declaration comes before it.
    pub fn alone(&self) -> &str {
        self.0.trim_start()
    }
}

impl<T: AsRef<str>> FromIterator<T> for Comment {
    fn from_iter<I: IntoIterator<Item = T>>(lines: I) -> Self {
        let mut comment = Self::default();
        lines.into_iter().for_each(|line| comment.push(line.as_ref()));
        comment
    }
}

impl fmt::Display for Comment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
