//! The JSON Schema of a spec, for editors.

use super::Spec;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

/// The schema, with `T` as the type of `targets`.
pub fn schema<T: JsonSchema>() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let targets = generator.subschema_for::<T>();
    let mut schema = generator.into_root_schema_for::<Spec>();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("targets".to_owned(), targets.to_value());
    }
    schema.insert("required".to_owned(), json!(["format"]));
    RecursiveTransform(allow_single_value).transform(&mut schema);
    schema.to_value()
}

/// Lets a list be written as its only item, as the reader does.
fn allow_single_value(schema: &mut Schema) {
    let is_list = |ty: &Value| ty == "array" || ty.as_array().is_some_and(|types| types.contains(&json!("array")));
    if schema.get("type").is_some_and(is_list)
        && let Some(items) = schema.get("items").cloned()
    {
        schema.remove("type");
        schema.insert("if".to_owned(), json!({"not": {"type": ["object", "string", "number", "boolean"]}}));
        schema.insert("else".to_owned(), items);
    }
}
