//! Splitting an identifier into words, and joining them again in another style.

use heck::ToTitleCase;
use rustc_hash::FxHashSet;

/// A style of identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Case {
    /// As in C.
    Keep,
    /// `copy_2d_to_array`
    Snake,
    /// `COPY_2D_TO_ARRAY`
    Upper,
    /// `copy2DToArray`
    Camel,
    /// `Copy2DToArray`
    Pascal,
    /// `Copy_2D_To_Array`
    Ada,
}

/// Words that are never split, and that keep their capitals: `2D`, `PCI`, `v2`.
#[derive(Clone, Debug)]
pub struct Words {
    listed: Vec<String>,
    /// What a library's names show of how they divide. Without it, `RWops` is `R` and `Wops`.
    usage: Option<Usage>,
}

/// The words that some names have beyond doubt, in upper case.
#[derive(Clone, Debug)]
struct Usage(FxHashSet<String>);

impl Default for Words {
    fn default() -> Self {
        Self::new([])
    }
}

impl Words {
    /// These words, and the dimensions, which any library may use.
    pub fn new(words: impl IntoIterator<Item = String>) -> Self {
        let mut words: Vec<String> = words.into_iter().filter(|word| !word.is_empty()).collect();
        words.extend(["1D", "2D", "3D"].map(String::from));
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        Self { listed: words, usage: None }
    }

    /// Where capitals run into small letters, the last capital may start a word (`XEvent`) or end one (`RWops`). These
    /// names then decide: it ends one if they have `RW` as a word, and nowhere `Wops`.
    #[must_use]
    pub fn learning_from<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut certain, plain) = (FxHashSet::default(), Self::default());
        for part in names.into_iter().flat_map(|name| name.split('_')) {
            let words = plain.split(part);
            let is_capitals = |at: usize| words.get(at).is_some_and(|word| !word.contains(char::is_lowercase));
            // After a run of capitals, a word's own first letter is in doubt. The run stands for itself at least.
            let sure = (0..words.len()).filter(|at| !at.checked_sub(1).is_some_and(is_capitals));
            certain.extend(sure.map(|at| words[at].to_uppercase()));
        }
        Self { usage: Some(Usage(certain)), ..self }
    }

    /// The length of the abbreviation that `text` starts with, if small letters follow its last capital.
    fn abbreviation(&self, text: &str) -> Option<usize> {
        let Usage(certain) = self.usage.as_ref()?;
        let capitals = Some(text.bytes().take_while(u8::is_ascii_uppercase).count()).filter(|count| *count > 1)?;
        let small = text[capitals..].bytes().take_while(u8::is_ascii_lowercase).count();
        let word = &text[capitals - 1..capitals + small];
        match &text[capitals..capitals + small] {
            "" => None,
            _ if self.listed.iter().any(|listed| listed == word) => None,
            // A plural, as `IDs` is.
            "s" if !["As", "Is"].contains(&word) => Some(capitals + 1),
            _ => (certain.contains(&text[..capitals]) && !certain.contains(&word.to_uppercase())).then_some(capitals),
        }
    }

    /// The words of `name`, as slices of it. Whatever is neither a letter nor a digit only separates.
    pub fn split<'a>(&self, name: &'a str) -> Vec<&'a str> {
        let mut words = Vec::with_capacity(8);
        for mut rest in name.split(|character: char| !character.is_alphanumeric()) {
            while !rest.is_empty() {
                let known = self.listed(rest).or_else(|| self.abbreviation(rest));
                let (word, after) = rest.split_at(known.unwrap_or_else(|| self.unlisted(rest)));
                words.push(word);
                rest = after;
            }
        }
        words
    }

    /// The length of the listed word that `text` starts with, if that ends where a word can.
    fn listed(&self, text: &str) -> Option<usize> {
        let has_lowercase = || text.chars().any(char::is_lowercase);
        // Nearly always the first byte differs, which is quicker to see than the whole word.
        self.listed.iter().filter(|word| word.as_bytes().first() == text.as_bytes().first()).find_map(|word| {
            let next = text.strip_prefix(word.as_str())?.chars().next();
            let ends = match next {
                None => true,
                // `CUstream` is `CU` and `stream`, but `2Dim` is not `2D` and `im`.
                Some(next) if next.is_lowercase() => word.len() > 1 && word.chars().all(char::is_uppercase),
                Some(next) if next.is_numeric() => false,
                // `IDLE` does not start with the word `ID`.
                Some(_) => {
                    has_lowercase() && !text[word.len()..].chars().take(2).all(char::is_uppercase)
                        || self.listed(&text[word.len()..]).is_some()
                }
            };
            ends.then_some(word.len())
        })
    }

    /// The length of the first word of `text`, by its capitals. Digits stay with the word before them.
    fn unlisted(&self, text: &str) -> usize {
        let mut previous = None::<char>;
        let mut characters = text.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            if let Some(previous) = previous {
                let before_lowercase = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
                let starts = if character.is_numeric() {
                    !previous.is_numeric() && self.listed(&text[at..]).is_some()
                } else {
                    character.is_uppercase() && (previous.is_lowercase() || before_lowercase)
                };
                if starts {
                    return at;
                }
            }
            previous = Some(character);
        }
        text.len()
    }

    fn push_capitalised(&self, word: &str, out: &mut String) {
        match self.listed.iter().find(|listed| listed.eq_ignore_ascii_case(word)) {
            Some(listed) => out.push_str(listed),
            None if word.is_ascii() => {
                let start = out.len();
                out.push_str(word);
                out[start..].make_ascii_lowercase();
                out[start..=start].make_ascii_uppercase();
            }
            None => out.push_str(&word.to_lowercase().to_title_case()),
        }
    }

    /// `name` in another style. The result may be empty or start with a digit.
    pub fn cased(&self, name: &str, case: Case) -> String {
        if case == Case::Keep {
            return name.to_owned();
        }
        let mut cased = String::with_capacity(2 * name.len());
        for (at, word) in self.split(name).into_iter().enumerate() {
            if at > 0 && !matches!(case, Case::Camel | Case::Pascal) {
                cased.push('_');
            }
            match (case, at) {
                (Case::Snake, _) | (Case::Camel, 0) => cased.push_str(&word.to_lowercase()),
                (Case::Upper, _) => cased.push_str(&word.to_uppercase()),
                _ => self.push_capitalised(word, &mut cased),
            }
        }
        cased
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listed_words_stay_whole_and_keep_their_capitals() {
        let words = Words::new(["PCI", "CU", "ID", "v2"].map(String::from));
        for (name, expected) in [
            ("copy2DToArray", "Copy_2D_To_Array"),
            ("getPCIBusId", "Get_PCI_Bus_ID"),
            ("CUdeviceptr", "CU_Deviceptr"),
            ("STATE_IDLE", "State_Idle"),
            ("HTTPServer_v2", "Http_Server_v2"),
            ("__two__bars_", "Two_Bars"),
            ("uint32Value", "Uint32_Value"),
            ("R8G8B8_SRGB", "R8g8b8_Srgb"),
            ("größeWert", "Größe_Wert"),
        ] {
            assert_eq!(words.cased(name, Case::Ada), expected);
        }
    }

    #[test]
    fn a_library_shows_where_its_abbreviations_end() {
        let names = ["SDL_RWops", "SDL_RWFromFile", "SDL_FPoint", "SDL_FP", "SDL_Point", "XEvent", "getIDs", "CFIsSet"];
        let words = Words::default().learning_from(names);
        assert_eq!(
            names.map(|name| words.cased(name, Case::Ada)),
            ["Sdl_Rw_Ops", "Sdl_Rw_From_File", "Sdl_F_Point", "Sdl_Fp", "Sdl_Point", "X_Event", "Get_Ids", "Cf_Is_Set"]
        );
        assert_eq!(Words::new(["Wops".to_owned()]).learning_from(names).cased("RWops", Case::Ada), "R_Wops");
    }

    #[test]
    fn every_style_joins_the_same_words() {
        let cased = |case| Words::default().cased("copy2DToArray", case);
        assert_eq!(
            [Case::Snake, Case::Upper, Case::Camel, Case::Pascal].map(cased),
            ["copy_2d_to_array", "COPY_2D_TO_ARRAY", "copy2DToArray", "Copy2DToArray"]
        );
    }
}
