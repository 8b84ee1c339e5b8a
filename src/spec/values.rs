//! Values that can be written in more than one way.

use crate::diag::{Diagnostic, Span, Spanned};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use std::borrow::Cow;
use std::ops::Deref;

/// A name or a number, as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Text(pub String);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl JsonSchema for Text {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "null"]})
    }
}

/// Texts, each for one target or for all. The last that applies wins.
#[derive(Clone, Debug, Default)]
pub struct ByTarget(pub Vec<(Option<String>, Text)>);

impl ByTarget {
    /// The text for `target`, and whether it was given for that target alone.
    pub fn get(&self, target: &str) -> Option<(&str, bool)> {
        let entry = self.0.iter().rfind(|(only, _)| only.as_deref().is_none_or(|only| only == target))?;
        Some((&entry.1, entry.0.is_some()))
    }
}

impl<'de> Deserialize<'de> for ByTarget {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrEach;

        impl<'de> de::Visitor<'de> for OneOrEach {
            type Value = ByTarget;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a value, or `{target: value}`")
            }

            fn visit_str<E>(self, text: &str) -> Result<ByTarget, E> {
                Ok(ByTarget(vec![(None, Text(text.to_owned()))]))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<ByTarget, A::Error> {
                std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(ByTarget)
            }
        }

        deserializer.deserialize_any(OneOrEach)
    }
}

impl JsonSchema for ByTarget {
    fn schema_name() -> Cow<'static, str> {
        "ByTarget".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let text = generator.subschema_for::<Text>();
        json_schema!({"anyOf": [text, {"type": "object", "additionalProperties": text}]})
    }
}

/// A mapping that may be shortened to the value of its `name`.
#[derive(Debug, Deserialize)]
#[serde(rename = "$Named")]
pub struct Named<T>(pub T);

impl<T> Deref for Named<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("NameOr{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<Vec<String>>(), generator.subschema_for::<T>()]})
    }
}

/// A mapping whose keys the user chooses, in the order written.
#[derive(Debug)]
pub struct Table<K, V>(pub Vec<(Spanned<K>, V)>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> Deref for Table<K, V> {
    type Target = [(Spanned<K>, V)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<V> Table<String, V> {
    /// The position of the entry that `name` refers to; `table` is this table's key, for the message.
    pub fn position(&self, name: &str, table: &str, at: &Span) -> Result<usize, Diagnostic> {
        self.iter().position(|(key, _)| key.value == name).ok_or_else(|| {
            Diagnostic::error(format!("`{table}` has no entry `{name}`"))
                .at(at)
                .suggest(name, self.iter().map(|(key, _)| key.as_str()))
        })
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Table<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<K, V>(std::marker::PhantomData<(K, V)>);

        impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> de::Visitor<'de> for Entries<K, V> {
            type Value = Table<K, V>;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a mapping")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Table<K, V>, A::Error> {
                std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Table)
            }
        }

        deserializer.deserialize_map(Entries(std::marker::PhantomData))
    }
}

impl<K, V: JsonSchema> JsonSchema for Table<K, V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("TableOf{}", V::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<V>()})
    }
}
