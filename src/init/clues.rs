//! What there is to go by: the words of names, and the types and comments of one function.

use super::comment::Comment;
use crate::c;
use crate::names::Words;
use crate::resolve::Hints;

/// The words of a name, in lowercase and without the digits that end them.
#[derive(Clone)]
pub struct Phrase(pub Vec<String>);

impl Phrase {
    pub fn of(name: &str) -> Self {
        let words = Words::default().split(name);
        let letters = words.iter().map(|word| word.trim_end_matches(char::is_numeric).to_lowercase());
        Self(letters.filter(|word| !word.is_empty()).collect())
    }

    /// Likewise, but `ABCopen` also has the word `open`, although it splits as `AB` and `Copen`.
    fn of_function(name: &str) -> Self {
        const VERBS: &[&str] = &["get", "set", "open", "create", "close", "free", "copy", "read", "write", "is"];
        let words = Words::default().split(name);
        let follows_capitals = words
            .windows(2)
            .filter(|pair| pair[0].ends_with(|it: char| !it.is_lowercase()) && name.contains(&pair.concat()));
        let rests = follows_capitals
            .filter_map(|pair| Some((Self::of(pair[1]).joined(), Self::of(pair[1].get(1..)?).joined())));
        let mut phrase = Self::of(name);
        for (word, verb) in rests.filter(|(_, rest)| VERBS.contains(&rest.as_str())) {
            if let Some(at) = phrase.0.iter().position(|it| *it == word) {
                let letter = word.strip_suffix(&verb).unwrap_or_default().to_owned();
                phrase.0.splice(at..=at, [letter, verb]);
            }
        }
        phrase
    }

    pub fn has(&self, listed: &[&str]) -> bool {
        self.0.iter().any(|word| listed.contains(&word.as_str()))
    }

    /// Whether it has no word but these.
    pub fn has_only(&self, listed: &[&str]) -> bool {
        self.0.iter().all(|word| listed.contains(&word.as_str()))
    }

    /// Like [`Phrase::has`], but also with the letters that mark a variant, as in `getn` or `loadfd`.
    pub fn has_verb(&self, verbs: &[&str]) -> bool {
        const VARIANTS: &[&str] = &["", "n", "s", "b", "f", "fd", "v", "w", "ex"];
        let is_verb = |word: &str| verbs.iter().filter_map(|it| word.strip_prefix(it)).any(|it| VARIANTS.contains(&it));
        self.0.iter().any(|word| is_verb(word))
    }

    pub fn ends_with(&self, endings: &[&str]) -> bool {
        let joined = self.joined();
        endings.iter().any(|ending| joined.ends_with(ending))
    }

    /// The words after the first of these verbs.
    pub fn after(&self, verbs: &[&str]) -> Option<Self> {
        let at = self.0.iter().position(|word| verbs.contains(&word.as_str()))?;
        Some(Self(self.0[at + 1..].to_vec()))
    }

    pub fn is_plural(&self) -> bool {
        let is_plural = |word: &String| word.len() > 2 && word.ends_with('s');
        let is_singular = |word: &String| ["ss", "us", "is", "abs", "pos", "res"].iter().any(|it| word.ends_with(it));
        let noun = self.0.iter().rfind(|word| !["out", "ret", "ptr", "p"].contains(&word.as_str()));
        noun.is_some_and(|word| is_plural(word) && (!is_singular(word) || word.len() > 6 && word.ends_with("res")))
    }

    pub fn joined(&self) -> String {
        self.0.concat()
    }

    /// Without one use of each word of `other`, so that a type called `open_file` is no verb.
    pub fn without(&self, other: &Self) -> Self {
        let mut words = self.0.clone();
        for word in &other.0 {
            if let Some(at) = words.iter().position(|it| it == word) {
                words.remove(at);
            }
        }
        Self(words)
    }
}

/// One function.
pub struct Clues<'a> {
    pub unit: &'a c::Unit,
    pub function: &'a c::Function,
    pub hints: Hints<'a>,
    pub name: Phrase,
    /// Each parameter's name, which has no words if C gives none.
    pub parameters: Vec<Phrase>,
    overall: Comment,
    comments: Vec<Comment>,
}

impl<'a> Clues<'a> {
    pub fn new(unit: &'a c::Unit, function: &'a c::Function) -> Self {
        let named = function.signature.parameters.iter().map(|it| Phrase::of(it.name.as_deref().unwrap_or_default()));
        let (hints, name) = (Hints::new(unit, function), Phrase::of_function(&function.name));
        let doc = &function.origin.doc;
        let comments = hints.names.iter().map(|name| Comment::of(doc.parameter(name).map_or("", |it| &it.text)));
        let (overall, comments) = (Comment::overall(doc), comments.collect());
        Self { unit, function, hints, name, parameters: named.collect(), overall, comments }
    }

    pub fn positions(&self) -> std::ops::Range<usize> {
        0..self.parameters.len()
    }

    /// What a rule calls a parameter.
    pub fn label(&self, at: usize) -> &str {
        &self.hints.names[at]
    }

    pub fn ty(&self, at: usize) -> &'a c::Type {
        &self.function.signature.parameters[at].ty
    }

    pub fn is_unnamed(&self, at: usize) -> bool {
        self.parameters[at].0.is_empty()
    }

    pub fn pointee(&self, at: usize) -> Option<(&'a c::Type, bool)> {
        self.unit.pointee(self.ty(at))
    }

    /// What a parameter points at, unless that is `const`.
    pub fn writable(&self, at: usize) -> Option<&'a c::Type> {
        self.writable_through(self.ty(at))
    }

    pub fn writable_through(&self, ty: &'a c::Type) -> Option<&'a c::Type> {
        self.unit.pointee(ty).and_then(|(to, constant)| (!constant).then_some(to))
    }

    /// Whether `ty` could count something: an integer, but no enum or `bool`.
    pub fn can_count(&self, ty: &c::Type) -> bool {
        matches!(self.unit.resolved(ty), c::Type::Scalar(it) if !it.is_float() && *it != c::Scalar::Bool)
    }

    pub fn is_size(&self, ty: &c::Type) -> bool {
        self.unit.scalar(ty) == Some(c::Scalar::Size)
    }

    pub fn is_bytes(&self, ty: &c::Type) -> bool {
        self.unit.is_void(ty) || self.unit.is_byte(ty)
    }

    /// Whether `ty` points at plain `char`.
    pub fn is_text(&self, ty: &c::Type) -> bool {
        self.unit.pointee(ty).is_some_and(|(to, _)| self.unit.scalar(to) == Some(c::Scalar::Char))
    }

    pub fn is_record(&self, ty: &c::Type) -> bool {
        matches!(self.unit.resolved(ty), c::Type::Record(_))
    }

    /// Whether values of `ty` lead to other memory: a pointer to data, or a record with one in it.
    pub fn leads_elsewhere(&self, ty: &c::Type) -> bool {
        match self.unit.resolved(ty) {
            c::Type::Record(id) => self.unit[*id].fields.iter().any(|field| self.leads_elsewhere(&field.ty)),
            c::Type::Pointer { .. } => self.unit.pointed_signature(ty).is_none(),
            _ => false,
        }
    }

    /// Whether `ty` points at a record, as an object does.
    pub fn is_object(&self, ty: &c::Type) -> bool {
        self.unit.pointee(ty).is_some_and(|(to, _)| self.is_record(to))
    }

    /// A parameter's name without the words of its type's, so that a `params` of type `params_t` is no plural.
    pub fn own_name(&self, at: usize) -> Phrase {
        let type_name = Phrase::of(&self.unit.spell(self.ty(at))).joined();
        Phrase(
            self.parameters[at]
                .0
                .iter()
                .filter(|word| word.len() < 4 || !type_name.contains(word.as_str()))
                .cloned()
                .collect(),
        )
    }

    /// Whether its name says that it gives a size, as `solve_buffer_size` does.
    pub fn measures(&self) -> bool {
        let last_words = &self.name.0[self.name.0.len().saturating_sub(2)..];
        (self.name.ends_with(&["size", "count", "length"]) || last_words.first().is_some_and(|word| word == "size"))
            && !self.name.has(&["by", "with", "set"])
    }

    pub fn declared(&self, at: usize) -> &'a c::Parameter {
        &self.function.signature.parameters[at]
    }

    pub fn returns(&self) -> &'a c::Type {
        &self.function.signature.returns
    }

    pub fn is_last_pointer(&self, at: usize) -> bool {
        self.positions().rfind(|other| self.pointee(*other).is_some()) == Some(at)
    }

    pub fn takes_a_callback(&self) -> bool {
        self.positions().any(|at| self.unit.pointed_signature(self.ty(at)).is_some())
    }

    /// The direction that a parameter's comment gives it, as `[out]` does.
    pub fn documented_flow(&self, at: usize) -> Option<c::Flow> {
        self.function.origin.doc.parameter(self.label(at))?.flow
    }

    /// What the comment says of a parameter or, given None, of the function and its result.
    pub fn comment(&self, at: Option<usize>) -> &Comment {
        at.map_or(&self.overall, |at| &self.comments[at])
    }

    /// The sentences of the function's comment that name a parameter.
    pub fn remarks(&self, at: usize) -> Comment {
        self.overall.about(&[self.label(at)])
    }

    /// What the comment says of the return value.
    pub fn comment_on_return(&self) -> Comment {
        match self.function.origin.doc.returns.as_str() {
            "" => self.overall.about(&["return", "returns", "returned"]),
            text => Comment::of(text),
        }
    }
}
