//! A YAML tree to typed values, with an error at the place of whatever does not fit.
//!
//! A single value stands for a list of one everywhere. Three type names are special: `$Spanned` also
//! gets its place, `$Attachment` is loaded from the file that it names, and `$Named` may be a bare name.

use super::locate::Place;
use super::yaml::{Entry, Node, Value};
use crate::diag::{Diagnostic, Result, Span, Spanned};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use std::cell::RefCell;
use std::fmt;

thread_local! {
    /// Serde cannot pass a span to `Spanned::deserialize`, so it travels beside the call.
    static SPAN: RefCell<Option<Span>> = const { RefCell::new(None) };
}

pub fn decode<T: DeserializeOwned>(node: &Node) -> Result<T> {
    T::deserialize(node).map_err(|mistake| (*mistake.0).into())
}

#[derive(Debug)]
pub struct Mistake(Box<Diagnostic>);

impl From<Diagnostic> for Mistake {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl Mistake {
    fn or_at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.message)
    }
}

impl std::error::Error for Mistake {}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Diagnostic::error(message.to_string()).into()
    }

    fn unknown_field(key: &str, expected: &'static [&'static str]) -> Self {
        Diagnostic::error(format!("unknown key `{key}`")).suggest(key, expected.iter().copied()).into()
    }

    fn unknown_variant(value: &str, expected: &'static [&'static str]) -> Self {
        Diagnostic::error(format!("unknown value `{value}`")).suggest(value, expected.iter().copied()).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Diagnostic::error(format!("the key `{key}` is missing here")).help(format!("add `{key}:`")).into()
    }
}

impl Node {
    fn mismatch(&self, expected: &str) -> Mistake {
        let found = match &self.value {
            Value::Empty => "nothing".to_owned(),
            Value::Scalar(text) => format!("`{text}`"),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a mapping".to_owned(),
        };
        Diagnostic::error(format!("expected {expected}, but found {found}")).at(&self.span).into()
    }

    fn text(&self, expected: &str) -> Result<&str, Mistake> {
        if let Value::Scalar(text) = &self.value { Ok(text) } else { Err(self.mismatch(expected)) }
    }

    fn placed<T>(&self, result: Result<T, Mistake>) -> Result<T, Mistake> {
        result.map_err(|mistake| mistake.or_at(&self.span))
    }

    fn visit_entries<'de, V: Visitor<'de>>(&self, entries: &[Entry], visitor: V) -> Result<V::Value, Mistake> {
        let keys: Vec<Node> =
            entries.iter().map(|it| Node { value: Value::Scalar(it.key.clone()), span: it.key_span.clone() }).collect();
        self.placed(visitor.visit_map(MapDeserializer::new(keys.iter().zip(entries.iter().map(|it| &it.node)))))
    }
}

impl<'de> IntoDeserializer<'de, Mistake> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! numbers {
    ($($deserialize:ident $visit:ident),*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            let number = self.text("a whole number")?.parse().map_err(|_| self.mismatch("a whole number"))?;
            self.placed(visitor.$visit(number))
        }
    )*};
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.value {
            Value::Empty => self.placed(visitor.visit_unit()),
            Value::Scalar(_) => self.deserialize_str(visitor),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
        }
    }

    numbers!(
        deserialize_i8 visit_i64, deserialize_i16 visit_i64, deserialize_i32 visit_i64, deserialize_i64 visit_i64,
        deserialize_u8 visit_u64, deserialize_u16 visit_u64, deserialize_u32 visit_u64, deserialize_u64 visit_u64
    );

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let expected = "`true` or `false`";
        visitor.visit_bool(self.text(expected)?.to_lowercase().parse().map_err(|_| self.mismatch(expected))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.placed(visitor.visit_str(self.text("a single value")?))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if matches!(self.value, Value::Empty) { visitor.visit_none() } else { self.placed(visitor.visit_some(self)) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.placed(visitor.visit_seq(SeqDeserializer::new(self.items().iter())))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match &self.value {
            Value::Empty => self.visit_entries(&[], visitor),
            Value::Map(entries) => self.visit_entries(entries, visitor),
            _ => Err(self.mismatch("a mapping, such as `{key: value}`")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        if name != "$Attachment" {
            return self.deserialize_map(visitor);
        }
        let place = Place::of(&self.span.source).sibling(self.text("a path")?);
        let text = place.read().map_err(|error| error.at(&self.span))?;
        visitor.visit_map(MapDeserializer::new([("name", place.file_name()), ("text", text)].into_iter()))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Mistake> {
        if name == "$Spanned" {
            SPAN.set(Some(self.span.clone()));
        } else if name == "$Named" && !matches!(self.value, Value::Map(_)) {
            let entry = Entry { key: "name".to_owned(), key_span: self.span.clone(), node: self.clone() };
            return visitor.visit_newtype_struct(&Node { value: Value::Map(vec![entry]), span: self.span.clone() });
        }
        self.placed(visitor.visit_newtype_struct(self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.placed(visitor.visit_enum(self.text("a single value")?.into_deserializer()))
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WithSpan<T>(std::marker::PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for WithSpan<T> {
            type Value = Spanned<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a value from a spec")
            }

            fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Spanned<T>, D::Error> {
                let span = SPAN.take().ok_or_else(|| de::Error::custom("only a spec's values have a place"))?;
                Ok(Spanned { value: T::deserialize(inner)?, span })
            }
        }

        deserializer.deserialize_newtype_struct("$Spanned", WithSpan(std::marker::PhantomData))
    }
}
