//! From what C filled to the user's values, and freeing what the user is not to get.

use super::super::syntax::{association, attribute, conditional, support};
use super::super::types::{Class, Content, Frame, Sequence, Ty, Typed};
use askama::Template;

/// A value for the user. It renders as the declarations that the value needs.
#[derive(Clone, Template)]
#[template(path = "ada/reading.adb.txt", block = "read")]
pub struct Read {
    pub value: String,
    /// Of an array or a string that is held.
    length: String,
    /// A constant for a length that takes work, and its value.
    counted: Option<(String, String)>,
    held: Option<(String, Ty, Held)>,
}

#[derive(Clone)]
enum Held {
    /// A constant would be on the stack, which may be too small.
    Renaming(String),
    Constant(String),
    /// An array of `length` elements at `start`, or with a buffer a copy of it.
    Overlay {
        start: String,
        length: String,
        buffer: Option<(String, Sequence)>,
    },
}

/// How long a value must outlast the expression that reads it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    No,
    /// It is used more than once.
    Named,
    /// C's own may be gone by the time it is used.
    Copied,
}

/// The last statements of a wrapper, in a block if they need one.
#[derive(Default, Template)]
#[template(path = "ada/reading.adb.txt", block = "return")]
pub struct Returning {
    pub reads: Vec<Read>,
    /// The statements that free what has been copied.
    pub frees: String,
    pub assignments: Vec<(String, String)>,
    pub result: Option<Returned>,
}

pub enum Returned {
    Value(String),
    /// GNAT builds a returned aggregate on the stack, which may be too small for one that holds an array.
    OnHeap {
        name: String,
        pool: String,
        access: String,
        ty: Ty,
        aggregate: String,
    },
}

/// One result of a subprogram, and its component if there are several.
pub struct Component {
    /// Its position among the plan's results.
    pub output: usize,
    pub name: String,
    pub ty: Ty,
    /// The discriminant for the length of a string or an array.
    pub length: Option<String>,
    pub keeper: Option<Keeper>,
}

/// How an owner or a view is made.
#[derive(Clone)]
pub struct Keeper {
    /// The function that makes it.
    pub maker: String,
    /// The type of the handle that this takes; None for an array of them.
    pub plain: Option<Ty>,
}

impl Read {
    pub fn plain(value: String) -> Self {
        Self { length: attribute(&value, "Length"), value, counted: None, held: None }
    }

    fn held(frame: &Frame, wanted: &str, ty: &Ty, held: Held) -> Self {
        let name = frame.name(wanted);
        Self { held: Some((name.clone(), ty.clone(), held)), ..Self::plain(name) }
    }

    /// The result of a call, which is made once. GNAT warns of a renaming that looks like an object's.
    pub fn once(frame: &Frame, call: Typed, has_arguments: bool) -> Self {
        let held = if has_arguments { Held::Renaming(call.code) } else { Held::Constant(call.code) };
        Self::held(frame, "Result", &call.ty, held)
    }

    fn copy(frame: &Frame, call: String, ty: &Ty, hold: Hold) -> Self {
        if hold == Hold::No { Self::plain(call) } else { Self::held(frame, "Copy", ty, Held::Renaming(call)) }
    }

    pub fn has_declarations(&self) -> bool {
        self.held.is_some() || self.counted.is_some()
    }

    /// The object `from`, which is no slice, as a value of the type `to`.
    pub fn value(frame: &Frame, from: &Typed, to: &Ty, hold: Hold) -> Self {
        if let Class::Wide(unit) = to.class {
            return Self::copy(frame, support("Wide_Value", &[&from.address(), &unit.to_string()]), to, hold);
        }
        if to.class != Class::Text {
            return Self::plain(frame.convert(from, to));
        }
        let text = Self::copy(frame, support("Value", &[&frame.convert(from, &Ty::chars())]), &Ty::string(), hold);
        Self { value: frame.convert(&Typed::new(&text.value, &Ty::string()), to), ..text }
    }

    /// The `length` elements at `start`.
    pub fn array(frame: &Frame, sequence: &Sequence, start: &str, length: String, hold: Hold) -> Self {
        let copier = match sequence.content {
            Content::Text => "Text",
            Content::Wide => {
                let text = support("Wide_Value", &[start, &sequence.size.to_string(), &length]);
                return Self::copy(frame, text, &sequence.ty, hold);
            }
            Content::Bytes => "Bytes",
            Content::Strings => "Strings",
            Content::Elements(_) => {
                let buffer = (hold == Hold::Copied).then(|| (frame.name("Buffer"), sequence.clone()));
                return Self::held(
                    frame,
                    "Items",
                    &sequence.ty,
                    Held::Overlay { start: start.to_owned(), length, buffer },
                );
            }
        };
        Self::copy(frame, support(copier, &[start, &length]), &sequence.ty, hold)
    }

    /// The array in C's memory that `from` points at. Without an `amount`, it ends before a null pointer. NULL is no array
    /// if the value is `nullable`, and any amount `absent` is above zero.
    pub fn slice(
        frame: &Frame,
        sequence: &Sequence,
        from: &Typed,
        amount: Option<String>,
        (nullable, absent): (bool, Option<String>),
        hold: Hold,
    ) -> Self {
        let (start, name) = (from.address(), frame.name("Length"));
        let length =
            amount.map_or_else(|| support("Length_Before_Null", &[&start]), |amount| elements(sequence, amount));
        let of_null = if nullable { support("Absent", &[]) } else { "0".to_owned() };
        let of_null = absent.map_or(of_null.clone(), |absent| conditional(&format!("{absent} > 0"), &of_null, "0"));
        let length = conditional(&support("Is_Null", &[&start]), &of_null, &length);
        Self { counted: Some((name.clone(), length)), ..Self::array(frame, sequence, &start, name, hold) }
    }
}

/// How many whole elements there are in an amount of a sequence's unit.
pub fn elements(sequence: &Sequence, amount: String) -> String {
    if sequence.scale == 1 { amount } else { format!("{amount} / {}", sequence.scale) }
}

impl Returning {
    fn has_declarations(&self) -> bool {
        self.reads.iter().any(Read::has_declarations) || matches!(self.result, Some(Returned::OnHeap { .. }))
    }

    /// What is returned, if there is nothing else to do.
    pub fn expression(&self) -> Option<&str> {
        let Some(Returned::Value(value)) = &self.result else { return None };
        (!self.has_declarations() && self.frees.is_empty() && self.assignments.is_empty()).then_some(value)
    }
}

impl Returned {
    /// The one value, or the record of the type `ty` that holds several.
    pub fn new(frame: &Frame, ty: &Ty, parts: &[(&Component, &Read)]) -> Self {
        if let [(_, read)] = parts {
            return Self::Value(read.value.clone());
        }
        let lengths =
            parts.iter().filter_map(|(component, read)| Some(association(component.length.as_ref()?, &read.length)));
        let values = parts.iter().map(|(component, read)| association(&component.name, &read.value));
        let aggregate = ["(", &lengths.chain(values).collect::<Vec<_>>().join(", "), ")"].concat();
        if parts.iter().all(|(component, _)| component.length.is_none()) {
            return Self::Value(aggregate);
        }
        let [name, pool, access] = ["Results", "Pool", "Results_Access"].map(|wanted| frame.name(wanted));
        Self::OnHeap { name, pool, access, ty: ty.clone(), aggregate }
    }
}
