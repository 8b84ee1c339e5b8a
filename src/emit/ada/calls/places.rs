//! Where a wrapper's body holds each slot of its plan, and what C gets for it.

use super::super::names::cased;
use super::super::syntax::{Mode, address_of, attribute, call, conditional, own, support};
use super::super::types::{Class, Content, Frame, Presets, Sequence, Ty, Typed, Types};
use super::callbacks::Route;
use super::signature::{Argument, Shape, Signature};
use super::subject::{Subject, sizes, terms};
use super::typing::{field, sequence};
use crate::api::{Direction, Value};
use crate::c::Type;
use crate::lower::{Condition, Elements, Given, Op, Reading, Size, SlotId, Span, Storage};

pub struct Place {
    /// What messages call it.
    pub name: String,
    /// What holds the value, the cell's content, the span's record or the array argument.
    pub object: Typed,
    pub holding: Holding,
    /// What C gets.
    pub actual: String,
    /// The condition that the user left it out, if that is allowed.
    pub is_null: Option<String>,
    /// The memory on the heap that holds its array, or its cell if C keeps that.
    pub buffer: Option<String>,
    pub text: Option<Text>,
    pub array: Option<Array>,
    /// The copy of the array that it points at.
    pub slice: Option<Sequence>,
    /// Of its object.
    pub presets: Presets,
}

pub enum Holding {
    /// It needs no object of its own.
    Argument,
    /// Its value comes from the argument, if from anywhere but the steps.
    Variable(Option<String>),
    /// Likewise. It is declared with that value, unless the value takes a statement.
    Cell {
        value: Option<String>,
        is_assigned: bool,
    },
    /// A cell in the buffer, of this size and alignment.
    KeptCell {
        value: Option<String>,
        size: u64,
        alignment: u64,
    },
    /// The record of a span, what is assigned to its fields, and the field that says how much C used.
    Span {
        assignments: [(String, String); 2],
        used: Option<Typed>,
    },
    Closure(Installation),
}

/// A copy of a string argument that ends in NUL.
pub struct Text {
    /// As a `String`.
    pub argument: String,
    pub copy: String,
    /// The copy is then a buffer.
    pub is_kept: bool,
    /// For a wide string, the size of C's unit. It is always in a buffer.
    pub unit: Option<u64>,
}

pub struct Array {
    pub sequence: Sequence,
    /// Its address, even if it stands for NULL.
    pub start: String,
    /// How many elements it has.
    pub count: String,
    /// Of each element.
    pub presets: Presets,
}

/// What tells the entry point of a closure where the closure is.
pub enum Installation {
    None,
    /// A thread-local variable, and the constant that has its earlier value.
    Variable {
        variable: String,
        before: String,
    },
    Table {
        table: String,
        lease: String,
    },
}

/// A place for each slot.
pub fn places(types: &mut Types, subject: &Subject, signature: &Signature, frame: &Frame) -> Vec<Place> {
    let mut placing = Placing { types, subject, signature, frame };
    (0..subject.plan.slots.len()).map(|slot| placing.place(SlotId(slot))).collect()
}

impl Place {
    fn new(name: &str, object: Typed, holding: Holding, actual: String) -> Self {
        let (name, presets) = (name.to_owned(), Vec::new());
        Self {
            name,
            object,
            holding,
            actual,
            is_null: None,
            buffer: None,
            text: None,
            array: None,
            slice: None,
            presets,
        }
    }

    /// The buffers that must last for as long as C uses it.
    pub fn buffers(&self) -> Vec<&String> {
        self.text.iter().filter(|text| text.is_kept).map(|text| &text.copy).chain(&self.buffer).collect()
    }
}

struct Placing<'p, 'a> {
    types: &'p mut Types<'a>,
    subject: &'p Subject<'p>,
    signature: &'p Signature,
    frame: &'p Frame,
}

impl Placing<'_, '_> {
    fn place(&mut self, id: SlotId) -> Place {
        let (subject, frame, slot) = (self.subject, self.frame, &self.subject.plan[id]);
        let Some(parameter) = subject.raw.parameters.get(id.0) else { return self.local(id) };
        let argument = self.signature.argument(id);
        let fixed = |object: Typed, actual| Place::new(&parameter.name, object, Holding::Argument, actual);
        let mut place = match (&slot.storage, argument) {
            (Storage::Value(value), _) => self.value(id, value, argument),
            (Storage::Cell(value), _) => self.cell(id, value, argument),
            (Storage::Array(elements), _) => self.array(id, elements, argument),
            (Storage::Span(span), Some(argument)) => self.span(id, span, argument),
            (Storage::Closure(_), Some(argument)) => self.closure(argument),
            (Storage::UserData(closure), _) if let Some(closure) = self.signature.argument(*closure) => {
                fixed(closure.object.clone(), frame.convert_address(&closure.object.address(), &parameter.ty))
            }
            (Storage::Bundle, _) => {
                let bundle = Typed::new(self.bundle(id), &Ty::address());
                let actual = frame.convert(&bundle, &parameter.ty);
                fixed(bundle, actual)
            }
            (storage, _) => {
                let value = if let Storage::Constant(value) = storage { *value } else { 0 };
                fixed(Typed::new(value.to_string(), &Ty::word()), frame.literal(value, &parameter.ty))
            }
        };
        place.is_null = argument.and_then(Argument::is_null);
        // A buffer is null until it is filled.
        if let Some(is_null) = place.is_null.as_ref().filter(|_| place.array.is_none() || place.buffer.is_none()) {
            place.actual = conditional(is_null, &frame.literal(0, &parameter.ty), &place.actual);
        }
        place
    }

    /// The user data that leads to several closures.
    fn bundle(&self, id: SlotId) -> String {
        let members = self.subject.plan.ops().flat_map(|op| match op {
            Op::Bundle { slot, members } if *slot == id => members.as_slice(),
            _ => &[],
        });
        let addresses = members.filter_map(|slot| Some(self.signature.argument(*slot)?.object.address()));
        call(&own("Relay", "Bundle"), &[format!("({})", addresses.collect::<Vec<_>>().join(", "))])
    }

    /// A slot that C does not get.
    fn local(&mut self, id: SlotId) -> Place {
        let (plan, slot) = (self.subject.plan, &self.subject.plan[id]);
        let is_size = || {
            sizes(plan).any(|size| matches!(size, Size::Of(of) | Size::OrZero(of) if *of == id))
                || terms(plan).any(|term| term.reads(id.0))
        };
        let is_tested = || plan.ops().any(|op| matches!(op, Op::When { condition: Condition::Equals(..), .. }));
        let (name, ty) = match &self.subject.raw.returns {
            _ if id != plan.returned => (self.frame.name(&cased(&slot.name.c)), Ty::word()),
            None => return Place::new("", Typed::new("", &Ty::word()), Holding::Argument, String::new()),
            Some(ty) if plan.result_of(id).is_some() || is_size() || is_tested() => {
                (self.frame.name("Result"), ty.clone())
            }
            Some(ty) if plan.status.is_some_and(|status| status.slot == id) => (self.frame.name("Status"), ty.clone()),
            // GNAT does not mind that an object of this name is never read.
            Some(ty) => (self.frame.name("Ignored"), ty.clone()),
        };
        let slice = slot.value().and_then(|value| self.types.slice(value));
        Place { slice, ..Place::new(&name, Typed::new(&name, &ty), Holding::Variable(None), String::new()) }
    }

    /// A name for something that the body keeps about a parameter.
    fn beside(&self, id: SlotId, what: &str) -> String {
        self.frame.name(&[&self.subject.parameter(id).name, what].join("_"))
    }

    /// What C is to see of an argument.
    fn passed(&self, argument: &Argument) -> (Typed, Option<Text>) {
        let Typed { code, ty } = &argument.object;
        match argument.shape {
            Shape::Access => (Typed::new([code, "all"].join("."), ty), None),
            _ if let Class::Wide(unit) = ty.class => {
                let copy = self.beside(argument.slot, "Text");
                let start = Typed::new(support("Start", &[&copy]), &Ty::address());
                (start, Some(Text { argument: code.clone(), copy, is_kept: true, unit: Some(unit) }))
            }
            _ if ty.class != Class::Text => (argument.object.clone(), None),
            _ => {
                let (copy, is_kept) = (self.beside(argument.slot, "Text"), self.subject.is_kept(argument.slot));
                let start = Typed::new(support("Start", &[&copy]), &Ty::address());
                (
                    start,
                    Some(Text {
                        argument: self.frame.convert(&argument.object, &Ty::string()),
                        copy,
                        is_kept,
                        unit: None,
                    }),
                )
            }
        }
    }

    fn presets(&mut self, id: SlotId, ty: &Type) -> Presets {
        if self.subject.is_replaced(id) { Vec::new() } else { self.types.presets(ty) }
    }

    fn value(&mut self, id: SlotId, value: &Value, argument: Option<&Argument>) -> Place {
        let (name, ty) = (&self.subject.parameter(id).name, &self.subject.parameter(id).ty);
        let Some(argument) = argument else {
            return Place::new(name, Typed::new(name, ty), Holding::Variable(None), name.clone());
        };
        let presets = self.presets(id, &value.ty);
        if !presets.is_empty() || self.subject.plan[id].counts_from > 0 {
            let copy = Typed::new(self.beside(id, "Copy"), &argument.object.ty);
            let actual = self.frame.convert(&copy, ty);
            return Place { presets, ..Place::new(name, copy, Holding::Variable(Some(name.clone())), actual) };
        }
        let (passed, text) = self.passed(argument);
        Place { text, ..Place::new(name, argument.object.clone(), Holding::Argument, self.frame.convert(&passed, ty)) }
    }

    fn cell(&mut self, id: SlotId, value: &Value, argument: Option<&Argument>) -> Place {
        let (subject, parameter, ty) = (self.subject, self.subject.parameter(id), self.subject.stored(id));
        let object = Typed::new(if argument.is_some() { self.beside(id, "Copy") } else { parameter.name.clone() }, ty);
        let (passed, text) =
            argument.filter(|argument| argument.mode != Mode::Out).map(|argument| self.passed(argument)).unzip();
        let (initial, buffer) = (
            passed.map(|passed| self.frame.convert(&passed, ty)),
            subject.is_kept(id).then(|| self.beside(id, "Buffer")),
        );
        let holding = match self.types.api.c.layout(&value.ty).filter(|_| buffer.is_some()) {
            Some(layout) => Holding::KeptCell { value: initial, size: layout.size, alignment: layout.align },
            None => Holding::Cell { value: initial, is_assigned: subject.plan[id].given == Given::Optionally },
        };
        let actual = self.frame.pointer_to(&object.code, &parameter.ty);
        let (slice, presets) = (self.types.slice(value), self.presets(id, &value.ty));
        Place { buffer, text: text.flatten(), slice, presets, ..Place::new(&parameter.name, object, holding, actual) }
    }

    /// An array is in a buffer if it is a result, or if C must get more than the user's own or must keep it.
    fn elements(&mut self, id: SlotId, elements: &Elements, argument: Option<&Argument>) -> (Array, Option<String>) {
        let (sequence, presets) =
            (sequence(self.types, elements, self.signature.devices), self.presets(id, &elements.element.ty));
        let is_changed =
            elements.text || elements.terminated || matches!(sequence.content, Content::Strings) || !presets.is_empty();
        let is_kept = self.subject.is_kept(id) && matches!(self.subject.plan[id].storage, Storage::Array(_));
        let buffer = argument
            .is_none_or(|argument| argument.mode == Mode::In && (is_changed || is_kept))
            .then(|| self.beside(id, "Buffer"));
        let name = &self.subject.parameter(id).name;
        let (start, count) = match &buffer {
            Some(buffer) if argument.is_none() => (support("Start", &[buffer]), support("Length", &[buffer])),
            Some(buffer) => (support("Start", &[buffer]), attribute(name, "Length")),
            None => (address_of(name), attribute(name, "Length")),
        };
        (Array { sequence, start, count, presets }, buffer)
    }

    fn array(&mut self, id: SlotId, elements: &Elements, argument: Option<&Argument>) -> Place {
        let (parameter, (array, buffer)) = (self.subject.parameter(id), self.elements(id, elements, argument));
        let (object, actual) =
            (Typed::new(&parameter.name, &array.sequence.ty), self.frame.convert_address(&array.start, &parameter.ty));
        Place { buffer, array: Some(array), ..Place::new(&parameter.name, object, Holding::Argument, actual) }
    }

    fn span(&mut self, id: SlotId, span: &Span, argument: &Argument) -> Place {
        let (plan, parameter, ty) = (self.subject.plan, self.subject.parameter(id), Type::Record(span.record));
        let is_output = plan[id].direction == Direction::Out;
        let (array, buffer) = self.elements(id, &span.elements, Some(argument).filter(|_| !is_output));
        let record = Typed::new(self.beside(id, "Record"), &self.types.spell(&ty, ""));
        let mut field = |position| {
            let field = field(self.types, span, position);
            Typed::new([record.code.as_str(), &field.code].join("."), &field.ty)
        };
        let (data, length) = (field(span.data), field(span.length));
        let used = plan.result_of(id).and_then(|output| match (&output.reading, &output.used) {
            (Reading::Consumed(position), _) | (_, Some(Size::Field(_, position))) => Some(field(*position)),
            _ => None,
        });
        let amount = if is_output { parameter.name.clone() } else { call(&length.ty.text, &[argument.length()]) };
        let assignments = [(data.code, self.frame.convert_address(&array.start, &data.ty)), (length.code, amount)];
        let actual = match span.by_reference {
            true => self.frame.pointer_to(&record.code, &parameter.ty),
            false => self.frame.convert(&record, &parameter.ty),
        };
        let place = Place::new(&parameter.name, record, Holding::Span { assignments, used }, actual);
        Place { buffer, array: Some(array), presets: self.types.presets(&ty), ..place }
    }

    fn closure(&self, argument: &Argument) -> Place {
        let (mut installation, mut actual) = (Installation::None, String::new());
        if let Shape::Closure(trampoline) = &argument.shape {
            let entry = trampoline.beside(&trampoline.entry);
            actual = attribute(&entry, "Access");
            match &trampoline.route {
                Route::UserData(None) => {}
                Route::UserData(Some(variable)) | Route::Variable(variable) => {
                    installation = Installation::Variable {
                        variable: trampoline.beside(variable),
                        before: self.beside(argument.slot, "Before"),
                    };
                }
                Route::Table(table) => {
                    let lease = self.beside(argument.slot, "Lease");
                    let given = call(&entry, &[call(&own("Relay", "Number"), &[&lease])]);
                    let pointer = &self.subject.parameter(argument.slot).ty;
                    actual = self.frame.convert(&Typed::new(given, &trampoline.pointer), pointer);
                    installation = Installation::Table { table: trampoline.beside(table), lease };
                }
            }
        }
        Place::new(&argument.object.code, argument.object.clone(), Holding::Closure(installation), actual)
    }
}
