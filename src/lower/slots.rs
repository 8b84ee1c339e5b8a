//! The storage of a call: what holds each of C's parameters.

use super::plan::{
    Callback, Elements, FieldClosure, Given, Lasts, Life, Output, Reading, Size, Slot, SlotId, Span, Storage,
};
use crate::api::{
    self, Api, ArrayLength, CallbackRole, Direction, Function, Meaning, Name, Parameter, PerTarget, Role, Scope,
    SizeCall, SliceLength, Source, Term, Value,
};
use crate::c;

/// The slots of a plan in the making.
pub struct Slots {
    slots: Vec<Slot>,
    returned: SlotId,
}

impl Slots {
    pub fn new(api: &Api, function: &Function) -> Self {
        let mut slots: Vec<Slot> = function.parameters.iter().map(|parameter| slot(api, function, parameter)).collect();
        slots.push(returned(&function.signature, function.returns.as_ref()));
        let returned = SlotId(function.parameters.len());
        function.indexes.iter().for_each(|(source, first)| slots[position(*source, returned).0].counts_from = *first);
        Self { slots, returned }
    }

    pub fn returned(&self) -> SlotId {
        self.returned
    }

    pub fn at(&self, source: Source) -> SlotId {
        position(source, self.returned)
    }

    /// Adds a slot that C does not get.
    pub fn add(&mut self, name: String, ty: c::Type, storage: Storage) -> SlotId {
        self.slots.push(plain(Name::new(name), ty, storage));
        SlotId(self.slots.len() - 1)
    }

    pub fn add_size(&mut self, name: String) -> SlotId {
        self.add(name, c::Type::Scalar(c::Scalar::Size), Storage::Size)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SlotId, &Slot)> {
        self.slots.iter().enumerate().map(|(position, slot)| (SlotId(position), slot))
    }

    pub fn closures(&self) -> impl Iterator<Item = (SlotId, &Callback)> {
        self.iter().filter_map(|(id, slot)| Some((id, slot.callback()?)))
    }

    pub fn make_last(&mut self, id: SlotId, lasts: Lasts) {
        let slot = &mut self.slots[id.0];
        slot.lasts = slot.lasts.max(lasts);
    }

    pub fn into_vec(self) -> Vec<Slot> {
        self.slots
    }
}

impl std::ops::Index<SlotId> for Slots {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0]
    }
}

pub fn has_lasting_closure(function: &Function) -> bool {
    let lasts = |parameter: &Parameter| matches!(&parameter.role, Role::Callback(it) if it.scope != Scope::Call);
    function.parameters.iter().any(lasts)
}

pub fn field_closures(api: &Api) -> Vec<FieldClosure> {
    let fields = api.each_record().flat_map(|id| api[id].fields.iter().enumerate().map(move |field| (id, field)));
    let closures = fields.filter_map(|(record, (field, described))| {
        let given = described.closure.as_ref()?;
        Some(FieldClosure { record, field, user_data: given.user_data?, callback: callback(api, given) })
    });
    closures.collect()
}

fn position(source: Source, returned: SlotId) -> SlotId {
    match source {
        Source::Return => returned,
        Source::Parameter(position) => SlotId(position),
    }
}

pub fn asked(call: &SizeCall) -> Size {
    Size::Asked(call.function, call.arguments.iter().copied().map(SlotId).collect())
}

/// How a value that C hands over is read. `returned` is the slot of the return value beside it.
pub fn reading(api: &Api, slot: SlotId, value: &Value, returned: SlotId) -> Reading {
    match &value.meaning {
        Meaning::Handle(handle) => Reading::Handle {
            owned: handle.owned && api[handle.handle].free.is_some(),
            unless_lent: false,
            parents: handle.parents.iter().copied().map(SlotId).collect(),
            bytes: handle.size.as_deref().map(|formula| match formula.term {
                Term::Integer(position) => Size::OrZero(SlotId(position)),
                _ => Size::Formula { formula: formula.clone(), of: None },
            }),
        },
        Meaning::String { free } | Meaning::Wide { free, .. } => Reading::Text { free: *free },
        _ if api.is_string(value) => Reading::Text { free: None },
        Meaning::Slice(slice) => Reading::Slice {
            length: match &slice.length {
                SliceLength::Fixed(length) => Some(Size::Fixed(*length)),
                SliceLength::From(source) => Some(Size::OrZero(position(*source, returned))),
                SliceLength::Formula(formula) => Some(Size::Formula { formula: formula.clone(), of: Some(slot) }),
                SliceLength::Call(call) => Some(asked(call)),
                SliceLength::Terminated => None,
            },
            free: slice.free,
            absent: slice.null_when.clone().map(|formula| Size::Formula { formula, of: None }),
        },
        _ => Reading::Plain,
    }
}

/// The length of an array.
pub fn amount(amount: &api::Amount, array: SlotId) -> Size {
    match amount {
        api::Amount::Fixed(amount) => Size::Fixed(*amount),
        api::Amount::Parameter(position) => Size::Of(SlotId(*position)),
        api::Amount::Formula(formula) => Size::Formula { formula: formula.clone(), of: Some(array) },
    }
}

fn plain(name: Name, ty: c::Type, storage: Storage) -> Slot {
    Slot {
        name,
        ty,
        storage,
        given: Given::Never,
        direction: Direction::Out,
        stated: false,
        spaces: Vec::new(),
        replacement: PerTarget::default(),
        lasts: Lasts::Call,
        default: None,
        counts_from: 0,
    }
}

fn returned(signature: &c::Signature, value: Option<&Value>) -> Slot {
    plain(Name::new("result"), signature.returns.clone(), value.cloned().map_or(Storage::Unused, Storage::Value))
}

/// An integer, an enum or a pointer that only the wrapper looks at.
fn inner_value(api: &Api, ty: &c::Type) -> Value {
    let meaning = match api.c.resolved(ty) {
        c::Type::Enum(id) => Meaning::Enum(*id),
        c::Type::Scalar(c::Scalar::Bool) => Meaning::Boolean,
        c::Type::Scalar(scalar) => Meaning::Number(*scalar),
        _ => Meaning::Other,
    };
    Value { ty: ty.clone(), meaning, nullable: false }
}

fn slot(api: &Api, function: &Function, parameter: &Parameter) -> Slot {
    let (storage, is_optional) = match &parameter.role {
        Role::Value(value) => (Storage::Value(value.clone()), false),
        Role::Reference { value, optional } => (Storage::Cell(value.clone()), *optional),
        Role::Array(array) => (Storage::Array(elements(array)), array.optional),
        Role::Span(given) => (Storage::Span(span(given)), false),
        Role::Count(count) if count.by_reference => (Storage::Cell(inner_value(api, &count.ty)), false),
        Role::Count(count) => (Storage::Value(inner_value(api, &count.ty)), false),
        Role::Fixed(value) => (Storage::Constant(*value), false),
        Role::Status => {
            (Storage::Cell(inner_value(api, function.check.as_ref().map_or(&parameter.ty, |check| &check.ty))), false)
        }
        Role::Callback(given) => (Storage::Closure(Box::new(callback(api, given))), given.optional),
        Role::UserData(closure) if matches!(&function.parameters[*closure].role, Role::Callback(it) if it.member.is_some()) => {
            (Storage::Bundle, false)
        }
        Role::UserData(closure) => (Storage::UserData(SlotId(*closure)), false),
    };
    Slot {
        name: parameter.name.clone(),
        ty: parameter.ty.clone(),
        storage,
        given: match parameter.is_argument() {
            false => Given::Never,
            true if is_optional => Given::Optionally,
            true => Given::Always,
        },
        direction: parameter.direction,
        stated: parameter.stated,
        spaces: parameter.spaces.clone(),
        replacement: parameter.replacement.clone(),
        default: parameter.default.clone().filter(|_| !is_optional),
        counts_from: 0,
        lasts: if parameter.keep.is_some_and(|keep| keep.itself) { Lasts::Kept } else { Lasts::Call },
    }
}

fn elements(array: &api::Array) -> Elements {
    let terminated = array.length == ArrayLength::Terminated;
    Elements { element: array.element.clone(), unit: array.unit, text: array.text, counted: array.counted, terminated }
}

fn span(span: &api::Span) -> Span {
    let elements =
        Elements { element: span.element.clone(), unit: span.unit, text: false, counted: false, terminated: false };
    Span { elements, record: span.record, by_reference: span.by_reference, data: span.data, length: span.length }
}

fn callback(api: &Api, callback: &api::Callback) -> Callback {
    let result = SlotId(callback.parameters.len());
    let (mut slots, mut arguments, mut user_data) = (Vec::new(), Vec::new(), None);
    for (parameter, declared) in callback.parameters.iter().zip(&callback.signature.parameters) {
        let (slot, name) = (SlotId(slots.len()), parameter.name.clone());
        let storage = match &parameter.role {
            CallbackRole::Value(value) => {
                let reading = reading(api, slot, value, result);
                arguments.push(Output {
                    name,
                    slot,
                    reading,
                    used: None,
                    updated: false,
                    as_parameter: false,
                    is_carried: false,
                });
                Storage::Value(value.clone())
            }
            CallbackRole::UserData => {
                user_data = callback.user_data.and(Some(slot));
                Storage::Unused
            }
            CallbackRole::Hidden => Storage::Unused,
        };
        slots.push(Slot { direction: Direction::In, ..plain(parameter.name.clone(), declared.ty.clone(), storage) });
    }
    slots.push(returned(&callback.signature, callback.returns.as_ref()));
    Callback {
        signature: callback.signature.clone(),
        slots,
        returned: result,
        arguments,
        user_data: callback.finder.map(|(_, position)| SlotId(position)).or(user_data),
        finder: callback.finder.map(|(function, _)| function),
        member: callback.member,
        alarm: callback.alarm.clone(),
        life: match callback.scope {
            Scope::Call => Life::Call,
            Scope::Once => Life::Once,
            Scope::Kept => Life::Kept,
            Scope::Forever => Life::Forever,
        },
        on_error: callback.on_error,
    }
}
