//! What the names and comments of a function's parameters suggest about them.

use super::functions::parameter_names;
use crate::c;
use crate::names::Words;

/// Words that make a pointer look like an array.
#[rustfmt::skip]
const ARRAY_WORDS: &[&str] = &[
    "array", "arrays", "buf", "buff", "buffer", "buffers", "list", "vector", "vec", "matrix", "table", "elements",
    "entries", "items", "values", "each", "data", "string", "tensor", "dst", "dest", "workspace",
];
/// The same, but only in its name.
const TUPLE_WORDS: &[&str] = &["rgb", "rgba", "xyz", "quat", "quaternion", "coords"];
/// Words that make an integer look like a length, in its name or in its comment.
#[rustfmt::skip]
const COUNT_WORDS: &[&str] = &[
    "num", "number", "count", "cnt", "size", "sz", "len", "length", "max", "cap", "capacity", "limit", "bytes", "dim",
    "dims", "rank", "rows", "cols", "columns", "width", "height", "room", "total", "amount", "many", "entries",
    "elements", "items",
];

/// Words of a function's name that suggest it hands out something that already exists.
pub const GETTER_WORDS: &[&str] = &["get", "current", "find", "lookup", "peek"];

/// Whether any word of `text` is listed.
pub fn mentions(text: &str, listed: &[&str]) -> bool {
    Words::default().split(text).iter().any(|word| listed.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

pub struct Hints<'a> {
    unit: &'a c::Unit,
    function: &'a c::Function,
    /// Each parameter's name, given or made up.
    pub names: Vec<String>,
}

impl<'a> Hints<'a> {
    pub fn new(unit: &'a c::Unit, function: &'a c::Function) -> Self {
        Self { unit, function, names: parameter_names(&function.signature) }
    }

    fn comment(&self, index: usize) -> Option<&c::ParameterDoc> {
        self.function.origin.doc.parameter(&self.names[index])
    }

    fn says(&self, index: usize, listed: &[&str]) -> bool {
        mentions(&self.names[index], listed) || self.comment(index).is_some_and(|doc| mentions(&doc.text, listed))
    }

    /// Whether a parameter is an integer, or a pointer to one, that could be how long something is.
    pub fn could_be_a_length(&self, index: usize) -> bool {
        let (parameter, name) = (&self.function.signature.parameters[index], &self.names[index]);
        let counted = self.unit.pointee(&parameter.ty).map_or(&parameter.ty, |(to, _)| to);
        let c::Type::Scalar(scalar) = *self.unit.resolved(counted) else { return false };
        let is_named_so = matches!(name.to_lowercase().as_str(), "m" | "k" | "n")
            || ["n", "len", "max"].iter().any(|start| name.starts_with(start))
            || ["len", "size", "count"].iter().any(|end| name.ends_with(end));
        !scalar.is_float()
            && scalar != c::Scalar::Bool
            && (is_named_so
                || self.says(index, COUNT_WORDS)
                || parameter.name.is_none()
                || scalar == c::Scalar::Size
                || self.has_counting_type(index))
    }

    /// Whether a parameter's type is one of the library's own for lengths, such as `frame_count_t`.
    pub fn has_counting_type(&self, index: usize) -> bool {
        let mut typedefs = self.unit.typedef_chain(&self.function.signature.parameters[index].ty);
        typedefs.any(|id| self.unit[id].name != "size_t" && mentions(&self.unit[id].name, &["count", "len", "length"]))
    }

    /// Whether a pointer's name or comment is that of an array. A name such as `vec3` may end in its length.
    pub fn seems_an_array(&self, index: usize) -> bool {
        let name = &self.names[index];
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_given = self.function.signature.parameters[index].name.is_some();
        let ends_in_length = is_given && name[stem.len()..].parse::<u32>().is_ok_and(|number| number > 2);
        ends_in_length || self.says(index, ARRAY_WORDS) || mentions(stem, ARRAY_WORDS) || mentions(stem, TUPLE_WORDS)
    }

    /// Whether a pointer's type allows it to be to one value: not to bytes, or to what has no fixed size.
    pub fn has_room_for_one(&self, index: usize) -> bool {
        let (unit, parameter) = (self.unit, &self.function.signature.parameters[index]);
        let Some((to, _)) = unit.pointee(&parameter.ty) else { return false };
        let is_open_ended = |id: c::RecordId| {
            unit[id].fields.iter().any(|field| matches!(field.ty, c::Type::Array { length: None | Some(0), .. }))
        };
        unit.layout(to).is_some()
            && !parameter.is_array
            && !unit.is_byte(to)
            && unit.scalar(to) != Some(c::Scalar::WChar)
            && !matches!(unit.resolved(to), c::Type::Record(id) if is_open_ended(*id))
    }

    /// Whether nothing suggests that a pointer is an array. Room for one value would be overrun by an
    /// array, so any doubt counts against it.
    pub fn is_single(&self, index: usize) -> bool {
        let (unit, name) = (self.unit, &self.names[index]);
        let parameters = &self.function.signature.parameters;
        let Some((to, _)) = unit.pointee(&parameters[index].ty) else { return false };
        let is_plural = name.ends_with('s') && !name.ends_with("ss") && !name.ends_with("us");
        let is_a_count =
            unit.is_integer(to) && mentions(name, COUNT_WORDS) && !is_plural && !mentions(name, ARRAY_WORDS);
        let is_output = |at: usize| self.comment(at).is_some_and(|doc| doc.flow == Some(c::Flow::Out));
        let could_be_its_length =
            |at: usize| at != index && self.could_be_a_length(at) && (is_plural || !is_output(at));
        self.has_room_for_one(index)
            && (is_a_count || !self.seems_an_array(index))
            && (is_a_count || !(0..parameters.len()).any(could_be_its_length))
    }
}
