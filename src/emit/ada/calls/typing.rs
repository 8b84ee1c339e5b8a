//! From a plan's slots to the parameters and results of one overload.

use super::super::declarations::real;
use super::super::names::{self, OWNERS, TARGET};
use super::super::syntax::{Comment, Formal, Mode, Profile, attribute, call, support};
use super::super::types::{Class, Content, Devices, Sequence, Ty, Typed, Types};
use super::callbacks::Trampoline;
use super::checked::{self, Checked};
use super::overloads::{self, Overload};
use super::reading::{Component, Keeper};
use super::signature::{Argument, Shape, Signature};
use super::subject::Subject;
use super::{conversions, keys};
use crate::api::{Direction, HandleId, Meaning, Pointer, Unit, Value};
use crate::c::{Literal, Scalar, Type};
use crate::lower::{Elements, Given, Output, Reading, Slot, SlotId, Span, Storage};
use crate::names::Scope;

pub fn signature(
    types: &mut Types,
    subject: &Subject,
    trampolines: &[(SlotId, Trampoline)],
    overload: &Overload,
) -> Signature {
    let mut typing = Typing { types, subject, trampolines, overload };
    let arguments: Vec<Argument> =
        subject.plan.parameters().filter_map(|(id, slot)| typing.argument(id, slot)).collect();
    let is_carried = |slot| arguments.iter().any(|argument| argument.slot == slot && argument.mode != Mode::In);
    let outputs = subject.plan.results.iter().enumerate().filter(|(_, output)| !is_carried(output.slot));
    let results: Vec<_> = outputs.filter_map(|(position, output)| Some((position, typing.result(output)?))).collect();
    let (components, returns) = typing.returned(results);
    let formals = arguments.iter().flat_map(Argument::formals).collect();
    let profile = Profile { formals, returns: returns.as_ref().map(|ty| ty.text.clone()) };
    Signature { devices: overload.devices, arguments, components, returns, profile }
}

pub fn sequence(types: &mut Types, elements: &Elements, devices: Devices) -> Sequence {
    types.sequence(&elements.element, elements.text, elements.unit, devices)
}

/// The name and the type of a field of the record that carries an array.
pub fn field(types: &mut Types, span: &Span, position: usize) -> Typed {
    let name = types.catalog.components(span.record).swap_remove(position);
    let ty = types.component_type(span.record, position, &name);
    Typed::new(name, &ty)
}

/// Works out the types of one overload.
struct Typing<'t, 'a> {
    types: &'t mut Types<'a>,
    subject: &'t Subject<'t>,
    trampolines: &'t [(SlotId, Trampoline)],
    overload: &'t Overload,
}

impl Typing<'_, '_> {
    fn argument(&mut self, id: SlotId, slot: &Slot) -> Option<Argument> {
        let (subject, devices, is_optional) = (self.subject, self.overload.devices, slot.given == Given::Optionally);
        let (name, mut last) = (&subject.parameter(id).name, None);
        let array = |mode, sequence: Sequence| (mode, sequence.ty.clone(), Shape::Array(sequence));
        let checked = subject.plan.result_of(id).and_then(|output| self.checked(output));
        let (mode, ty, shape) = match &slot.storage {
            _ if let Some(Checked::Exchanged(kind)) = checked => {
                let shape = Shape::Owner(keys::owners(subject.catalog, kind), self.types.plain_handle(kind));
                (Mode::InOut, self.owner(kind), shape)
            }
            _ if checked.is_some() => return None,
            Storage::Cell(value) if slot.given == Given::Never => {
                let output =
                    subject.plan.result_of(id).filter(|output| output.as_parameter && !self.is_owner(output))?;
                (Mode::Out, Some(self.thick(output.slot, value)).filter(|ty| !ty.is_unconstrained())?, Shape::Plain)
            }
            Storage::Array(elements) if subject.is_filled_in_place(id) => {
                let (sequence, used) = (sequence(self.types, elements, devices), &subject.plan.result_of(id)?.used);
                last = (elements.text || used.is_some()).then(|| {
                    let name = names::fresh(
                        &mut Scope::case_insensitive().reserving(subject.raw.names()),
                        &format!("{name}_Last"),
                    );
                    Typed::new(name, &index_type(&sequence))
                });
                array(Mode::Out, sequence)
            }
            _ if slot.given == Given::Never || subject.implied(id).is_some() => return None,
            _ if let Some((conversion, is_written)) =
                overloads::lending(subject, id).filter(|_| self.overload.arrays) =>
            {
                let (elements, record, describe) = conversions::described(self.types, conversion);
                (if is_written { Mode::InOut } else { Mode::In }, elements, Shape::Lent(record, describe))
            }
            Storage::Value(value) => self.value(id, value),
            Storage::Cell(value) => match self.thick(id, value) {
                ty if ty.is_unconstrained() => (Mode::In, ty, Shape::Plain),
                ty if slot.direction == Direction::InOut && !subject.is_capacity(id) => (Mode::InOut, ty, Shape::Plain),
                ty => (Mode::In, ty, if is_optional { Shape::Access } else { Shape::Plain }),
            },
            Storage::Array(elements) => {
                let sequence = sequence(self.types, elements, devices);
                let is_read_only = slot.direction == Direction::In || matches!(sequence.content, Content::Strings);
                array(if is_read_only { Mode::In } else { Mode::InOut }, sequence)
            }
            Storage::Span(span) if slot.direction == Direction::Out => {
                (Mode::In, field(self.types, span, span.length).ty, Shape::Plain)
            }
            Storage::Span(span) => array(Mode::In, sequence(self.types, &span.elements, devices)),
            _ => {
                let (_, trampoline) = self.trampolines.iter().find(|(closure, _)| *closure == id)?;
                (Mode::In, trampoline.ty.clone(), Shape::Closure(trampoline.clone()))
            }
        };
        let default = slot.default.as_ref().filter(|_| mode == Mode::In && matches!(shape, Shape::Plain));
        let default = default.and_then(|default| default_for(&ty, &default.literal));
        let is_optional = is_optional && !matches!(shape, Shape::Lent(..));
        Some(Argument { slot: id, object: Typed::new(name, &ty), mode, shape, is_optional, default, last })
    }

    fn value(&mut self, id: SlotId, value: &Value) -> (Mode, Ty, Shape) {
        let (subject, overload) = (self.subject, self.overload);
        match &value.meaning {
            Meaning::Pointer(pointer) if overload.arrays && overloads::is_measured(subject, id) => {
                self.measured(id, pointer)
            }
            _ if subject.is_replaced(id) => (Mode::In, subject.parameter(id).ty.clone(), Shape::Plain),
            _ if overload.numbers && overloads::takes_a_number(subject, id) => {
                (Mode::In, Ty::scalar(&self.types.api.c.platform, Scalar::Double), Shape::Number)
            }
            _ if overload.on_device.contains(&id) => (Mode::In, Ty::device_address(), Shape::Plain),
            Meaning::Pointer(pointer) if overload.singles && overloads::is_single(subject, id) => {
                let mode = match subject.plan[id].direction {
                    _ if pointer.read_only => Mode::In,
                    Direction::Out => Mode::Out,
                    _ => Mode::InOut,
                };
                (mode, self.types.spell(&pointer.to, &subject.site(id)), Shape::Single)
            }
            _ => (Mode::In, self.thick(id, value), Shape::Plain),
        }
    }

    fn measured(&mut self, id: SlotId, pointer: &Pointer) -> (Mode, Ty, Shape) {
        let (unit, parameter) = (&self.types.api.c, self.subject.parameter(id));
        let ty = if unit.is_void(&pointer.to) { Type::Scalar(Scalar::UnsignedChar) } else { pointer.to.clone() };
        let number = unit.scalar(&ty).filter(|_| !matches!(unit.resolved(&ty), Type::Enum(_)));
        let element = Value { ty, meaning: number.map_or(Meaning::Other, Meaning::Number), nullable: true };
        let sequence = self.types.sequence(&element, false, Unit::Bytes, self.overload.devices);
        let named = match parameter.ty.class {
            Class::Access => self.types.pointer(&pointer.to, &parameter.name),
            _ => parameter.ty.clone(),
        };
        (if pointer.read_only { Mode::In } else { Mode::InOut }, sequence.ty.clone(), Shape::Measured(sequence, named))
    }

    /// The user's type for what a value or a cell holds.
    fn thick(&mut self, id: SlotId, value: &Value) -> Ty {
        let stored = self.subject.stored(id);
        if self.subject.is_replaced(id) {
            return stored.clone();
        }
        let (plan, thick) = (self.subject.plan, self.types.thick(value, stored, self.overload.devices));
        // An exception for an unknown value would lose the handle that came with it.
        let is_beside_a_handle = plan.result_of(id).is_some() && plan.results.iter().any(Output::is_owned);
        thick.code.as_ref().filter(|_| is_beside_a_handle).map_or(thick.clone(), |(code, _)| code.clone())
    }

    fn is_owner(&self, output: &Output) -> bool {
        self.overload.owning && overloads::owner(self.subject, output).is_some()
    }

    fn checked(&self, output: &Output) -> Option<Checked> {
        checked::checked(self.subject, output).filter(|_| self.overload.checked)
    }

    fn owner(&mut self, kind: HandleId) -> Ty {
        let name = &self.types.catalog.names.internals.handles[kind.0].owner;
        self.types.sources.export(OWNERS, name, Comment::default());
        Ty::own(OWNERS, name, Class::Other)
    }

    /// The type of a result, and how it is made if it is an owner or a view. None for an array that is an argument.
    fn result(&mut self, output: &Output) -> Option<(Ty, Option<Keeper>)> {
        let slot = &self.subject.plan[output.slot];
        if let Some(kind) = overloads::owner(self.subject, output).filter(|_| self.overload.owning) {
            let maker = [&keys::owners(self.types.catalog, kind), "Own"].join(".");
            return Some((self.owner(kind), Some(Keeper { maker, plain: Some(self.types.plain_handle(kind)) })));
        }
        match self.checked(output) {
            Some(Checked::Owners(kind)) => {
                let (ty, maker) = checked::owners(self.types, kind);
                return Some((ty, Some(Keeper { maker, plain: None })));
            }
            Some(Checked::View(kind)) => {
                let plain = self.thick(output.slot, slot.value()?);
                let (ty, maker) = checked::view(self.types, kind, &plain);
                return Some((ty, Some(Keeper { maker, plain: Some(plain) })));
            }
            _ => {}
        }
        let ty = match (&slot.storage, &output.reading) {
            (Storage::Span(span), Reading::Consumed(position)) => field(self.types, span, *position).ty,
            (Storage::Array(_), _) if slot.given != Given::Never => return None,
            _ if let Some(elements) = slot.elements() => sequence(self.types, elements, self.overload.devices).ty,
            _ => self.thick(output.slot, slot.value()?),
        };
        Some((ty, None))
    }

    /// The results, and the type that is returned. A string or an array in a record has a discriminant for its length.
    fn returned(&mut self, results: Vec<(usize, (Ty, Option<Keeper>))>) -> (Vec<Component>, Option<Ty>) {
        let (subject, mut scope, are_several) = (self.subject, Scope::case_insensitive(), results.len() > 1);
        let names = names::members(&mut scope, results.iter().map(|(output, _)| &subject.plan.results[*output].name));
        let component = |((output, (ty, keeper)), name): ((usize, (Ty, _)), String)| {
            let length =
                (are_several && ty.is_unconstrained()).then(|| names::fresh(&mut scope, &format!("{name}_Length")));
            Component { output, name, ty, length, keeper }
        };
        let components: Vec<Component> = results.into_iter().zip(names).map(component).collect();
        if !are_several {
            let ty = components.first().map(|component| component.ty.clone());
            return (components, ty);
        }
        let (mut discriminants, mut formals) = (Vec::new(), Vec::new());
        for Component { name, ty, length, .. } in &components {
            let count = if ty.class == Class::Bytes { "`Ada.Streams`.Stream_Element_Count" } else { "Natural" };
            discriminants.extend(length.iter().map(|length| Formal::new(length, count)));
            formals.push(Formal::new(
                name,
                &length.as_ref().map_or(ty.text.clone(), |length| format!("{} (1 .. {length})", ty.text)),
            ));
        }
        let prefix = match self.overload {
            overload if overload.checked => "Checked_",
            overload if overload.owning => "Owning_",
            overload if overload.devices != self.types.default_devices() => "Typed_",
            _ => "",
        };
        let name = [prefix, subject.function.results_name.wanted(TARGET)];
        (components, Some(self.types.results(subject.unit, name, discriminants, formals)))
    }
}

pub fn default_for(ty: &Ty, literal: &Literal) -> Option<String> {
    match (literal, ty.class) {
        (Literal::Integer(value), Class::Enumeration) => {
            Some(call(&attribute(&ty.text, "Enum_Val"), &[value.to_string()]))
        }
        (Literal::Integer(value), _) => ty.literal(*value),
        (Literal::Float(bits), _) => Some(call(&ty.text, &[real(f64::from_bits(*bits), Scalar::Double)?])),
        (_, Class::Text) => Some(call(&ty.text, &[support("No_String", &[])])),
        (_, Class::Wide(_)) => Some(support("No_Wide_String", &[])),
        _ => ty.literal(0),
    }
}

fn index_type(sequence: &Sequence) -> Ty {
    match sequence.content {
        Content::Bytes => Ty::of("Ada.Streams", "Stream_Element_Offset", Class::Signed(8)),
        _ => Ty::standard("Integer", Class::Signed(4)),
    }
}
