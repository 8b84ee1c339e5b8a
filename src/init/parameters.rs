//! Guessing which pointers are outputs and which are arrays.

use super::Section;
use super::handles::{Handle, creates};
use super::status::Status;
use crate::c;
use crate::names::Words;
use crate::resolve::{Hints, mentions};

const LENGTH_WORDS: &[&str] =
    &["n", "num", "count", "len", "length", "size", "sz", "bytes", "capacity", "nelem", "nmemb"];
const OUTPUT_WORDS: &[&str] = &["out", "output", "result", "ret"];
const READING_WORDS: &[&str] = &["get", "query", "describe"];

struct Guesser<'a> {
    unit: &'a c::Unit,
    handles: &'a [Handle],
    outputs: Section,
    arrays: Section,
    owned: Section,
    borrowed: Section,
    undecided: usize,
}

/// The rules, and how many writable pointers they leave alone.
pub fn guess(
    unit: &c::Unit,
    functions: &[&c::Function],
    handles: &[Handle],
    status: Option<&Status>,
) -> (Vec<Section>, usize) {
    let mut guesser = Guesser {
        unit,
        handles,
        outputs: Section::new(
            "each points at one value that C writes. If C reads it first, use `inout`; if it is an array, add a `length`.",
        ),
        arrays: Section::new(
            "arrays with their lengths. One that C only fills becomes a result with `direction: out`.",
        ),
        owned: Section::new("these look like getters, but they create what they give."),
        borrowed: Section::new("someone else frees these. Remove a function from the list if its caller must."),
        undecided: 0,
    };
    for function in functions {
        guesser.function(function, status.and_then(|status| status.parameter.as_deref()));
    }
    let Guesser { outputs, arrays, owned, borrowed, undecided, .. } = guesser;
    ([outputs, arrays, owned, borrowed].into_iter().filter(|section| !section.rules.is_empty()).collect(), undecided)
}

impl Guesser<'_> {
    fn function(&mut self, function: &c::Function, status_parameter: Option<&str>) {
        let (unit, hints) = (self.unit, Hints::new(self.unit, function));
        self.ownership(function, None, &function.signature.returns);
        for (index, (parameter, name)) in function.signature.parameters.iter().zip(&hints.names).enumerate() {
            let Some((to, constant)) = unit.pointee(&parameter.ty) else { continue };
            let is_object = unit.layout(to).is_none() && !unit.is_void(to) || self.is_handle(&parameter.ty);
            if is_object || Some(name.as_str()) == status_parameter {
                continue;
            }
            if let Some(set) = self.length(function, &hints, index) {
                self.arrays.add(function, Some(name), set);
            } else if !constant && self.is_output(function, &hints, index, to) {
                self.outputs.add(function, Some(name), "direction: out");
                self.ownership(function, Some(name), to);
            } else if !constant {
                self.undecided += 1;
                // The header's own comment may still make a result of it.
                if function.origin.doc.parameter(name).is_some_and(|doc| doc.flow == Some(c::Flow::Out))
                    && hints.is_single(index)
                {
                    self.ownership(function, Some(name), to);
                }
            }
        }
    }

    fn is_handle(&self, ty: &c::Type) -> bool {
        self.handles.iter().any(|handle| handle.is(self.unit, ty))
    }

    fn ownership(&mut self, function: &c::Function, parameter: Option<&str>, ty: &c::Type) {
        if !self.is_handle(ty) {
            return;
        }
        if !creates(function) || self.unit.pointee(ty).is_some_and(|(_, constant)| constant) {
            self.borrowed.add(function, parameter, "ownership: borrowed");
        } else if mentions(&function.name, crate::resolve::GETTER_WORDS) {
            self.owned.add(function, parameter, "ownership: owned");
        }
    }

    fn is_output(&self, function: &c::Function, hints: &Hints, index: usize, to: &c::Type) -> bool {
        let (unit, name) = (self.unit, &hints.names[index]);
        let flow = function.origin.doc.parameter(name).and_then(|doc| doc.flow);
        let is_named_so = mentions(name, OUTPUT_WORDS);
        if self.is_handle(to) && creates(function) && !name.ends_with('s') {
            return true;
        }
        // A length beside a buffer is usually its capacity too, which C reads.
        let is_a_buffer = |at: usize| {
            let ty = &function.signature.parameters[at].ty;
            !self.is_handle(ty) && unit.pointee(ty).is_some_and(|(to, _)| unit.is_void(to) || unit.layout(to).is_some())
        };
        let is_a_length = mentions(name, LENGTH_WORDS) || mentions(name, &["room"]) || name.ends_with("len");
        let is_a_capacity = is_a_length
            && (index.saturating_sub(1)..hints.names.len().min(index + 2)).any(|at| at != index && is_a_buffer(at));
        let suits = match unit.resolved(to) {
            c::Type::Record(_) => {
                is_named_so || mentions(&function.name, READING_WORDS) && index > 0 && index + 1 == hints.names.len()
            }
            c::Type::Pointer { .. } => {
                is_named_so
                    || self.is_handle(to) && !mentions(&function.name, &["free", "destroy", "close"])
                    || mentions(&function.name, READING_WORDS)
            }
            _ => !is_a_capacity && !mentions(&function.name, &["set"]),
        };
        let is_first_and_named =
            is_named_so && unit.pointee(to).is_some() && !name.ends_with('s') && self.is_handle(to);
        suits && (hints.is_single(index) || is_first_and_named) && matches!(flow, None | Some(c::Flow::Out))
    }

    /// What to set on a pointer whose neighbour is named as its length.
    fn length(&self, function: &c::Function, hints: &Hints, index: usize) -> Option<String> {
        let (unit, parameters) = (self.unit, &function.signature.parameters);
        let (to, constant) = unit.pointee(&parameters[index].ty)?;
        let is_bytes = unit.is_void(to) || unit.scalar(to).is_some_and(c::Scalar::is_byte);
        let words = |at: usize| {
            Words::default().split(&hints.names[at]).iter().map(|word| word.to_lowercase()).collect::<Vec<_>>()
        };
        let own_name = words(index).concat();
        let is_integer = |at: &usize| {
            parameters
                .get(*at)
                .is_some_and(|it| matches!(unit.resolved(&it.ty), c::Type::Scalar(_)) && unit.is_integer(&it.ty))
        };
        // What is left of a length's name without `len` and the like: `src` for `srcSize`.
        let subject = |at: usize| {
            let name = words(at).concat();
            let stripped = LENGTH_WORDS
                .iter()
                .flat_map(|word| {
                    [name.strip_suffix(word).filter(|it| word.len() > 2 || it.is_empty()), name.strip_prefix(word)]
                })
                .flatten();
            stripped.min_by_key(|rest| rest.len()).map(str::to_owned)
        };
        let is_about_it = |rest: &str| rest.len() > 1 && own_name.contains(rest.trim_end_matches('s'));
        let is_alone = parameters
            .iter()
            .filter(|it| unit.pointee(&it.ty).is_some_and(|(to, _)| unit.layout(to).is_some() || unit.is_void(to)))
            .count()
            == 1;
        let after = Some(index + 1).filter(is_integer).filter(|at| {
            let has_second_factor =
                is_integer(&(at + 1)) && subject(at + 1).is_some_and(|rest| rest.is_empty() || rest == "items");
            subject(*at).is_some_and(|rest| rest.is_empty() || is_about_it(&rest)) && !has_second_factor
        });
        let before = || {
            index.checked_sub(1).filter(is_integer).filter(|at| {
                subject(*at).is_some_and(|rest| is_about_it(&rest) || rest.is_empty() && is_alone && !is_bytes)
            })
        };
        let at = after.or_else(before).filter(|at| parameters[*at].name.is_some())?;

        let is_record = matches!(unit.resolved(to), c::Type::Record(_));
        let is_many = own_name.ends_with('s')
            || subject(at).is_some_and(|rest| !rest.is_empty())
            || mentions(&hints.names[index], &["array", "list"]);
        let is_its_own_size = mentions(&hints.names[at], &["size", "sz"]) && !is_bytes;
        let could_be_an_output = !constant && (unit.pointee(to).is_some() || is_record) && !own_name.ends_with('s');
        // `void *` with a size may be a block that C keeps or frees, which an array could not be.
        let could_be_a_block = !constant
            && unit.is_void(to)
            && !mentions(&hints.names[index], &["buf", "buffer", "dst", "dest", "out", "output"]);
        if (is_record || is_its_own_size) && !is_many
            || could_be_an_output
            || could_be_a_block
            || !is_bytes && unit.layout(to).is_none_or(|it| it.size == 0)
        {
            return None;
        }
        let in_bytes = !is_bytes && mentions(&hints.names[at], &["bytes"]);
        Some(format!("length: {}{}", hints.names[at], if in_bytes { ", unit: bytes" } else { "" }))
    }
}
