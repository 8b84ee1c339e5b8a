//! From a plan's slots to a light wrapper's parameters and locals.

use super::super::super::names::cased;
use super::super::super::syntax::{Mode, address_of, attribute, call, conditional, support, times};
use super::super::super::types::{Class, Content, Ty, Typed};
use super::super::overloads::is_single;
use super::super::typing::default_for;
use super::sizes::asks;
use super::statement::{Local, Statement};
use super::wrapper::{Array, Place, Wrapper};
use crate::api::{Direction, Meaning, Pointer, Space, Unit, Value};
use crate::c::{Scalar, Type};
use crate::lower::{Elements, Given, Op, Plan, Reading, Requirement, Size, Slot, SlotId, Span, Storage};

/// The output arrays whose length stands for the argument in `slot`.
pub fn sized_by(plan: &Plan, slot: SlotId) -> Vec<SlotId> {
    let is_sized =
        |array: &SlotId| plan[slot].given != Given::Never && plan.allocation_of(*array) == Some(&Size::Of(slot));
    plan.parameters().map(|(array, _)| array).filter(is_sized).collect()
}

/// The slot that holds an output array's capacity, if that is not known until C has been asked.
pub fn late_room(plan: &Plan, array: SlotId) -> Option<SlotId> {
    match plan.allocation_of(array)? {
        Size::Of(room) if matches!(plan[*room].storage, Storage::Size) => Some(*room),
        _ => None,
    }
}

/// The condition that a pointer of any type is not null.
pub fn is_given(pointer: &Typed) -> String {
    if pointer.ty.is_pointer() { format!("not {}", is_null(pointer)) } else { format!("{} /= 0", pointer.word()) }
}

fn is_null(pointer: &Typed) -> String {
    match pointer.ty.class {
        Class::Chars => support("Is_Null", &[&pointer.code]),
        _ if pointer.ty.is_pointer() => support("Is_Null", &[&pointer.address()]),
        _ => format!("{} = 0", pointer.word()),
    }
}

fn as_string(text: &Typed) -> String {
    if text.ty.base == Ty::string().base { text.code.clone() } else { call("String", &[&text.code]) }
}

fn mode_of(direction: Direction) -> Mode {
    match direction {
        Direction::In => Mode::In,
        Direction::Out => Mode::Out,
        _ => Mode::InOut,
    }
}

impl Wrapper<'_, '_> {
    pub fn place(&mut self, id: SlotId, slot: &Slot) -> Place {
        let (subject, plan) = (self.subject, self.subject.plan);
        let name = if id.0 < plan.returned.0 { subject.parameter(id).name.clone() } else { String::new() };
        let mut place = Place { name, ..Place::default() };
        match &slot.storage {
            Storage::Unused | Storage::Context(_) => {}
            Storage::Size => {
                let quiet = |local| Local { is_quiet: true, ..local };
                place.object = Some(self.local(&cased(&slot.name.c), &Ty::word(), quiet));
            }
            Storage::Constant(value) => place.actual = self.frame.literal(*value, &subject.parameter(id).ty),
            Storage::Value(value) if id == plan.returned => self.result(value, &mut place),
            Storage::Value(value) => self.value(id, value, &mut place),
            // Only a pointer can be left out, or lead to an object that outlives the call.
            Storage::Cell(_) | Storage::Span(_) if slot.given == Given::Optionally || subject.is_kept(id) => {
                self.as_in_c(id, &mut place);
            }
            Storage::Cell(value) => self.cell(id, value, &mut place),
            Storage::Array(elements) => self.array(id, elements, &mut place),
            Storage::Span(span) => self.span(id, span, &mut place),
            Storage::Closure(_) | Storage::UserData(_) | Storage::Bundle => self.as_in_c(id, &mut place),
        }
        self.extent(id, &mut place);
        place
    }

    /// The user's type for a value, which never has to be copied to the secondary stack.
    fn plain(&mut self, id: SlotId, value: &Value) -> Ty {
        let stored = self.subject.stored(id).clone();
        if self.subject.is_replaced(id) || matches!(value.meaning, Meaning::Slice(_)) {
            return stored;
        }
        let devices = self.types.default_devices();
        // Converting a value that C left unset, or does not know, would raise in place of giving the other results.
        let plan = self.subject.plan;
        let must_not_raise = plan[id].direction != Direction::In && (plan.status.is_some() || plan.results.len() > 1);
        let is_safe = |ty: &Ty| !(ty.is_unconstrained() || must_not_raise && ty.class == Class::Enumeration);
        Some(self.types.thick(value, &stored, devices)).filter(is_safe).unwrap_or(stored)
    }

    /// Likewise, but a status must keep its whole value.
    fn plain_status(&mut self, id: SlotId, value: &Value) -> Ty {
        let is_whole = |ty: &Ty| ty.is_integer() || ty.is_pointer();
        Some(self.plain(id, value)).filter(is_whole).unwrap_or_else(|| self.subject.stored(id).clone())
    }

    fn presets(&mut self, id: SlotId, ty: &Type) -> Vec<(String, String)> {
        if self.subject.is_replaced(id) { Vec::new() } else { self.types.presets(ty) }
    }

    fn pointer_to(&self, object: &Typed, to: &Ty) -> String {
        match to.class {
            Class::Access => attribute(&object.code, "Unrestricted_Access"),
            _ => self.frame.convert_address(&address_of(&object.code), to),
        }
    }

    fn is_needed(&self, id: SlotId) -> bool {
        self.subject.plan.ops().any(|op| matches!(op, Op::Require(Requirement::NotNull(slot)) if *slot == id))
    }

    /// Whether NULL is refused inside a cell or an array.
    fn must_be_filled(&self, value: &Value) -> bool {
        let is_pointer = self.types.api.c.pointee(&value.ty).is_some();
        !value.nullable && is_pointer && matches!(value.meaning, Meaning::Handle(_) | Meaning::Pointer(_))
    }

    /// An `in` parameter, with its default.
    fn input(&mut self, id: SlotId, name: &str, ty: &Ty, is_needed: bool) -> Typed {
        let (slot, object) = (&self.subject.plan[id], self.formal(Mode::In, name, ty));
        let default = match &slot.default {
            Some(default) => default_for(ty, &default.literal),
            None => ty.literal(0).filter(|_| slot.given == Given::Optionally),
        };
        let excludes_null = is_needed && ty.class == Class::Access && default.is_none();
        if is_needed && !excludes_null && ty.class != Class::Text {
            self.require(is_given(&object));
        }
        if let Some(formal) = self.formals.last_mut() {
            formal.default = default;
            formal.ty.insert_str(0, if excludes_null { "not null " } else { "" });
        }
        object
    }

    fn as_in_c(&mut self, id: SlotId, place: &mut Place) {
        let (slot, ty) = (&self.subject.plan[id], &self.subject.parameter(id).ty);
        let is_needed = slot.given != Given::Optionally
            && ty.is_pointer()
            && !matches!(slot.storage, Storage::UserData(_) | Storage::Bundle);
        let object = self.input(id, &place.name, ty, is_needed);
        place.actual.clone_from(&object.code);
        place.start = ty.is_pointer().then(|| object.address());
        if let (Storage::Cell(_), Class::Access) = (&slot.storage, ty.class) {
            place.object = Some(Typed::new(format!("{}.all", object.code), self.subject.stored(id)));
            place.entry.clone_from(&place.object);
        }
    }

    fn result(&mut self, value: &Value, place: &mut Place) {
        let (id, plan) = (self.subject.plan.returned, self.subject.plan);
        let (stored, status) = (self.subject.stored(id).clone(), plan.status.map(|status| status.slot));
        let (is_status, is_shown) = (status == Some(id), plan.result_of(id).is_some());
        place.name = self.frame.name("Result");
        if is_shown && !is_status && status.is_some() {
            let ty = self.plain(id, value);
            let formal = self.formal(Mode::Out, &place.name, &ty);
            let object = self.local("Returned", &stored, |local| Local { value: stored.literal(0), ..local });
            self.deliveries.push(Statement::Assign(formal.code, self.frame.convert(&object, &ty)));
            place.object = Some(object);
            return;
        }
        let object = Typed::new(&place.name, &stored);
        self.locals.push(Local { is_quiet: !(is_shown || is_status), ..Local::new(&object) });
        if is_status || is_shown {
            let ty = if is_status { self.plain_status(id, value) } else { self.plain(id, value) };
            self.returned = Some(Typed::new(self.frame.convert(&object, &ty), &ty));
        }
        place.object = Some(object);
    }

    fn value(&mut self, id: SlotId, value: &Value, place: &mut Place) {
        let (subject, passed) = (self.subject, &self.subject.parameter(id).ty);
        if subject.plan[id].given == Given::Never || !sized_by(subject.plan, id).is_empty() {
            let object = Typed::new(&place.name, passed);
            self.locals.push(Local::new(&object));
            (place.actual, place.object) = (place.name.clone(), Some(object));
            return;
        }
        let devices = self.types.default_devices();
        let text = Some(self.types.thick(value, passed, devices)).filter(|ty| ty.class == Class::Text);
        match &value.meaning {
            _ if let Some(ty) = text.filter(|_| !subject.is_replaced(id)) => return self.string(id, &ty, place),
            Meaning::Pointer(pointer) if self.measured.contains(&id) => return self.measured(id, pointer, place),
            Meaning::Pointer(pointer)
                if is_single(subject, id) && pointer.space() != Space::Either && !subject.is_replaced(id) =>
            {
                let ty = self.types.spell(&pointer.to, &subject.site(id));
                let object = self.formal(Mode::In, &place.name, &ty);
                (place.actual, place.start) = (self.pointer_to(&object, passed), Some(address_of(&object.code)));
                return;
            }
            _ => {}
        }
        let ty = self.plain(id, value);
        let mut object = self.input(id, &place.name, &ty, self.is_needed(id));
        (place.entry, place.presets) = (Some(object.clone()), self.presets(id, &value.ty));
        if !place.presets.is_empty() || subject.plan[id].counts_from > 0 {
            let value = Some(object.code.clone());
            object = self.local(&format!("{}_Copy", place.name), &ty, |local| Local { value, ..local });
        }
        if let Some(bytes) = subject.plan.room_for(id).filter(|_| subject.plan.has_extent(id)) {
            let amount = match bytes {
                Size::Fixed(bytes) => format!("{bytes} bytes"),
                other => other.formula().map(|formula| formula.text.clone()).unwrap_or_default(),
            };
            self.notes.push(format!("{} must have room for {amount}, which is not checked.", place.name));
        }
        (place.actual, place.object) = (self.frame.convert(&object, passed), Some(object));
    }

    /// Whether C must get the caller's own text, since it keeps that or may hand back a pointer into it.
    fn is_in_place(&self, id: SlotId) -> bool {
        let may_point = |reading: &Reading| {
            matches!(reading, Reading::Text { free: None } | Reading::Slice { free: None, .. } | Reading::View(_))
        };
        self.subject.is_kept(id) || self.subject.plan.results.iter().any(|output| may_point(&output.reading))
    }

    /// The address of a text that ends in NUL.
    fn terminated(&mut self, id: SlotId, text: &Typed) -> String {
        if self.is_in_place(id) {
            self.require(support("Ends_In_Nul", &[&as_string(text)]));
            self.notes.push(format!("{} is not copied, so it must end in ASCII.NUL.", text.code));
            return address_of(&text.code);
        }
        let value = Some(format!("{} & ASCII.NUL", as_string(text)));
        let copy = |local| Local { value, is_constant: true, is_aliased: true, ..local };
        address_of(&self.local(&format!("{}_Copy", text.code), &Ty::string(), copy).code)
    }

    fn string(&mut self, id: SlotId, ty: &Ty, place: &mut Place) {
        let object = self.input(id, &place.name, ty, false);
        let (text, mut start) = (as_string(&object), self.terminated(id, &object));
        self.require(support("Is_C_String", &[&text]));
        if self.is_needed(id) {
            self.require(format!("not {}", support("Is_Null", &[&text])));
        } else {
            start = support("Start", &[&text, &start]);
        }
        place.actual = self.frame.convert_address(&start, &self.subject.parameter(id).ty);
        place.start = Some(support("Start", &[&text, &address_of(&object.code)]));
    }

    /// Whether another argument has this type, so that the caller may pass one variable for both.
    fn has_twin(&self, id: SlotId, ty: &Type) -> bool {
        let unit = &self.types.api.c;
        let is_twin =
            |slot: &Slot| unit.resolved(unit.pointee(&slot.ty).map_or(&slot.ty, |(to, _)| to)) == unit.resolved(ty);
        self.subject.plan.arguments().any(|(other, slot)| other != id && is_twin(slot))
    }

    fn cell(&mut self, id: SlotId, value: &Value, place: &mut Place) {
        let (subject, plan, stored) = (self.subject, self.subject.plan, self.subject.stored(id));
        let is_status = plan.status.is_some_and(|status| status.slot == id);
        let mode = match plan[id].given != Given::Never && sized_by(plan, id).is_empty() {
            true if plan[id].direction == Direction::In => Some(Mode::In),
            true => Some(Mode::InOut),
            false => plan.result_of(id).filter(|_| !is_status).map(|_| Mode::Out),
        };
        place.presets = self.presets(id, &value.ty);
        let ty = if is_status { self.plain_status(id, value) } else { self.plain(id, value) };
        let formal = mode.map(|mode| match mode {
            Mode::In => self.input(id, &place.name, &ty, false),
            _ => self.formal(mode, &place.name, &ty),
        });
        place.entry = formal.clone().filter(|_| mode != Some(Mode::Out));
        if let Some(entry) = place.entry.as_ref().filter(|_| self.must_be_filled(value)) {
            self.require(is_given(entry));
        }
        let is_copied = match mode {
            Some(Mode::In) => !place.presets.is_empty() || plan[id].counts_from > 0,
            Some(Mode::Out) => stored.is_composite() && self.has_twin(id, &value.ty),
            _ => false,
        };
        let object = match formal {
            Some(formal) if ty.base == stored.base && !is_copied => formal,
            Some(formal) => {
                let value = place.entry.as_ref().map(|entry| self.frame.convert(entry, stored));
                let name = format!("{}_Copy", place.name);
                let copy = self.local(&name, stored, |local| Local { value, is_aliased: true, ..local });
                let delivery = (mode != Some(Mode::In)).then(|| self.frame.convert(&copy, &ty));
                self.deliveries.extend(delivery.map(|value| Statement::Assign(formal.code, value)));
                copy
            }
            None => {
                let object = Typed::new(&place.name, stored);
                self.locals.push(Local { is_aliased: true, ..Local::new(&object) });
                object
            }
        };
        if is_status {
            self.returned = Some(Typed::new(self.frame.convert(&object, &ty), &ty));
        }
        (place.actual, place.object) = (self.pointer_to(&object, &subject.parameter(id).ty), Some(object));
    }

    /// Adds the parameter for an array.
    fn elements(&mut self, id: SlotId, elements: &Elements, mode: Mode, name: &str) -> Array {
        let (devices, site) = (self.types.default_devices(), self.subject.site(id));
        let sequence = self.types.sequence(&elements.element, elements.text, elements.unit, devices);
        let (ty, element) = match sequence.content {
            Content::Text => (sequence.ty, None),
            Content::Elements(element) => (sequence.ty, Some(element)),
            Content::Bytes => (Ty::own("Support", "Byte_Array", Class::Array), Some(Ty::sized(1, false))),
            Content::Wide | Content::Strings => {
                let element = self.types.stored(&elements.element, &site);
                (self.types.array_of(&element, true), Some(element))
            }
        };
        let presets = self.presets(id, &elements.element.ty);
        let mode = if mode == Mode::In && !presets.is_empty() { Mode::InOut } else { mode };
        let object = self.formal(mode, name, &ty);
        let absent = (self.subject.plan[id].given == Given::Optionally).then(|| match element {
            Some(_) => support("Is_Null", &[&attribute(name, "First"), &attribute(name, "Last")]),
            None => support("Is_Null", &[name]),
        });
        if let Some(formal) = self.formals.last_mut().filter(|_| absent.is_some() && mode == Mode::In) {
            let null = if element.is_some() {
                format!("({} => <>)", support("No_Index", &[]))
            } else {
                support("No_String", &[])
            };
            formal.default = Some(null);
        }
        let length = times(&attribute(name, "Length"), sequence.scale);
        Array { object, element, length, scale: sequence.scale, size: sequence.size, absent, presets }
    }

    fn array(&mut self, id: SlotId, elements: &Elements, place: &mut Place) {
        let (name, mode) = (place.name.clone(), mode_of(self.subject.plan[id].direction));
        let mut array = self.elements(id, elements, mode, &name);
        let mut start = address_of(&name);
        let last = |element: &Ty| Typed::new(call(&name, &[attribute(&name, "Last")]), element);
        match array.element.clone() {
            _ if mode == Mode::Out => {}
            None if mode == Mode::In => {
                start = self.terminated(id, &array.object);
                if self.is_in_place(id) {
                    array.length = support("Or_Zero", &[&format!("{} - 1", array.length)]);
                }
            }
            Some(element) if elements.terminated || elements.text && mode == Mode::In => {
                self.require(array.if_given(format!("{name}'Length > 0")));
                self.require(array.if_given(is_null(&last(&element))));
                self.notes.push(format!("The last element of {name} must be null, and marks its end."));
                array.length = support("Or_Zero", &[&format!("{} - {}", array.length, array.scale)]);
            }
            Some(element) if self.must_be_filled(&elements.element) => {
                let each = Typed::new(self.frame.name("Element"), &element);
                self.require(format!("(for all {} of {name} => {})", each.code, is_given(&each)));
            }
            _ => {}
        }
        let or_null = |start: String| match &array.absent {
            Some(absent) => conditional(absent, &self.frame.literal(0, &Ty::address()), &start),
            None => start,
        };
        place.actual = self.frame.convert_address(&or_null(start), &self.subject.parameter(id).ty);
        (place.start, place.array) = (Some(or_null(address_of(&name))), Some(array));
    }

    /// An array in place of a pointer that the spec gives an extent.
    fn measured(&mut self, id: SlotId, pointer: &Pointer, place: &mut Place) {
        let (unit, passed) = (&self.types.api.c, &self.subject.parameter(id).ty);
        let ty = if unit.is_void(&pointer.to) { Type::Scalar(Scalar::UnsignedChar) } else { pointer.to.clone() };
        let number = unit.scalar(&ty).filter(|_| !matches!(unit.resolved(&ty), Type::Enum(_)));
        let element = Value { ty, meaning: number.map_or(Meaning::Other, Meaning::Number), nullable: true };
        let elements = Elements { element, unit: Unit::Bytes, text: false, counted: false, terminated: false };
        let mode = if pointer.read_only { Mode::In } else { Mode::InOut };
        place.array = Some(self.elements(id, &elements, mode, &place.name));
        let named =
            if passed.class == Class::Access { self.types.pointer(&pointer.to, &place.name) } else { passed.clone() };
        place.start = Some(address_of(&place.name));
        place.actual = self.frame.convert_address(&address_of(&place.name), &named);
    }

    fn span(&mut self, id: SlotId, span: &Span, place: &mut Place) {
        let (ty, passed) = (Type::Record(span.record), &self.subject.parameter(id).ty);
        let mode = mode_of(self.subject.plan[id].direction);
        place.array = Some(self.elements(id, &span.elements, mode, &place.name));
        let (name, spelled) = (format!("{}_Record", place.name), self.types.spell(&ty, ""));
        let record = self.local(&name, &spelled, |local| Local { is_aliased: true, ..local });
        place.actual =
            if span.by_reference { self.pointer_to(&record, passed) } else { self.frame.convert(&record, passed) };
        (place.object, place.presets) = (Some(record), self.types.presets(&ty));
    }

    /// Adds the parameters that say how much of an array counts.
    fn extent(&mut self, id: SlotId, place: &mut Place) {
        let plan = self.subject.plan;
        let Some(output) = plan.result_of(id) else { return };
        let add = |wrapper: &mut Self, suffix: &str, ty: &str, default: String| {
            let name = wrapper.frame.name(&[&place.name, suffix].join("_"));
            wrapper.formal(Mode::Out, &name, &Ty::standard(ty, Class::Signed(4)));
            wrapper.defaults.push(Statement::Assign(name.clone(), default));
            Some(name)
        };
        let room = late_room(plan, id);
        let is_text = plan[id].elements().is_some_and(|elements| elements.text);
        let is_partial = output.used.is_some() || room.is_some() || is_text && plan[id].direction == Direction::Out;
        let extent = match (&output.reading, &place.array) {
            (Reading::Consumed(_), Some(_)) => add(self, "Consumed", "Natural", "0".to_owned()),
            (Reading::Slice { length: Some(_), .. }, None) => add(self, "Length", "Natural", "0".to_owned()),
            (_, Some(_)) if is_partial => add(self, "Last", "Integer", format!("{}'First - 1", place.name)),
            _ => None,
        };
        let is_asked = |op: &Op| matches!(op, Op::Store { slot, size } if Some(*slot) == room && asks(size));
        let needed =
            room.filter(|_| !plan.ops().any(is_asked)).and_then(|_| add(self, "Needed", "Natural", "0".to_owned()));
        if let Some(needed) = &needed {
            self.notes.push(format!("If {needed} is more than {0}'Length, {0} is left empty.", place.name));
        }
        (place.extent, place.needed) = (extent, needed);
    }
}
