//! A plan's sizes, as expressions of the run time's `Word`.

use super::super::names::Catalog;
use super::super::syntax::{address_of, attribute, call, conditional, entity, own, string, support, times};
use super::super::types::{Class, Frame, Ty, Typed, Types};
use super::keys;
use super::places::{Holding, Place};
use super::raw::Raws;
use super::signature::{Argument, Shape, Signature};
use super::subject::Subject;
use super::terms::{self, Operands};
use crate::api::{FunctionId, Item, SizeCall};
use crate::lower::{Op, Size, SlotId, Storage};

/// Another function's wrapper, which gives a size.
pub struct Asked {
    function: FunctionId,
    reference: String,
    parameters: Vec<Ty>,
    returns: Ty,
}

impl Asked {
    /// `unit` is the one that has the wrapper.
    pub fn new(types: &mut Types, raws: &mut Raws, function: FunctionId, unit: &str) -> Self {
        let (catalog, raw, devices) = (types.catalog, raws.of(types, function), types.default_devices());
        let arguments = catalog.plans[function].arguments();
        let plan = &catalog.plans[function];
        let returns = plan.results.first().and_then(|output| {
            let stored = raw.parameters.get(output.slot.0).map_or(raw.returns.as_ref(), |it| it.cell.as_ref());
            Some(types.thick(plan[output.slot].value()?, stored?, devices))
        });
        let parameters =
            arguments.filter_map(|(id, slot)| Some(types.thick(slot.value()?, &raw.parameters[id.0].ty, devices)));
        Self {
            function,
            reference: own(unit, catalog.names.of(Item::Function(function))),
            parameters: parameters.collect(),
            returns: returns.unwrap_or_else(Ty::word),
        }
    }
}

/// What the sizes of one subprogram are made from. An overload that calls another has only its parameters.
#[derive(Clone, Copy)]
pub struct Sizes<'a> {
    pub subject: &'a Subject<'a>,
    pub signature: &'a Signature,
    pub frame: &'a Frame,
    pub places: &'a [Place],
    pub asked: &'a [Asked],
    /// For such an overload, the results of the one that it calls.
    pub outputs: &'a [(SlotId, Typed)],
}

impl Sizes<'_> {
    pub fn of(&self, size: &Size) -> String {
        match size {
            Size::Fixed(amount) => amount.to_string(),
            Size::Of(slot) => self.amount(*slot, "Size"),
            Size::OrZero(slot) => self.amount(*slot, "Or_Zero"),
            Size::Field(slot, _) => self.used(*slot).map(|field| field.guarded("Or_Zero")).unwrap_or_default(),
            Size::LengthOf(arrays) => self.agreed(arrays),
            Size::Asked(function, arguments) => {
                let answer = self.ask(*function, arguments.iter().copied()).map(|answer| answer.amount());
                support("Size", &[&answer.unwrap_or_default()])
            }
            Size::Plus(size, more) => format!("{} + {more}", self.of(size)),
            Size::Times(size, factor) if matches!(**size, Size::Plus(..)) => {
                times(&format!("({})", self.of(size)), *factor)
            }
            Size::Times(size, factor) => times(&self.of(size), *factor),
            Size::Formula { formula, of } => terms::size(self, formula, *of),
        }
    }

    /// The field in which C says how much of a span it used.
    pub fn used(&self, span: SlotId) -> Option<&Typed> {
        if let Holding::Span { used, .. } = &self.places[span.0].holding { used.as_ref() } else { None }
    }

    /// The length of an array argument in its unit, or `Absent`.
    pub fn length(&self, array: SlotId) -> String {
        let Some(argument) = self.signature.argument(array) else { return support("Absent", &[]) };
        argument.is_null().map_or_else(
            || argument.length(),
            |is_null| conditional(&is_null, &support("Absent", &[]), &argument.length()),
        )
    }

    /// `guard` is the run time's function for a number that may be below zero.
    fn amount(&self, slot: SlotId, guard: &str) -> String {
        let plan = self.subject.plan;
        match (&plan[slot].storage, self.object(slot)) {
            (Storage::Constant(value @ 0..), _) => value.to_string(),
            (Storage::Constant(value), _) => support(guard, &[&value.to_string()]),
            (Storage::Size, Some(object)) => object.code.clone(),
            (_, Some(object)) => object.guarded(guard),
            (_, None) => {
                let stored = plan.ops().find_map(|op| match op {
                    Op::Store { slot: target, size } if *target == slot => Some(size.clone()),
                    _ => None,
                });
                stored.or_else(|| self.subject.implied(slot)).map(|size| self.of(&size)).unwrap_or_default()
            }
        }
    }

    fn agreed(&self, arrays: &[SlotId]) -> String {
        let mut arguments: Vec<_> = arrays.iter().filter_map(|array| self.signature.argument(*array)).collect();
        arguments.sort_by_key(|argument| argument.is_optional);
        match arguments.as_slice() {
            [] => "0".to_owned(),
            [only] => only.length(),
            [first, rest @ ..] => {
                let agreed = rest.iter().fold(self.length(first.slot), |known, other| {
                    support("Agreed", &[&known, &self.length(other.slot), &string(&other.object.code)])
                });
                if first.is_optional { support("Or_Zero", &[&agreed]) } else { agreed }
            }
        }
    }

    /// What holds a slot. A length that the callee works out has nothing.
    fn object(&self, slot: SlotId) -> Option<&Typed> {
        (self.places.get(slot.0).map(|place| &place.object))
            .or_else(|| self.outputs.iter().find(|(known, _)| *known == slot).map(|(_, object)| object))
            .or_else(|| Some(&self.signature.argument(slot)?.object))
    }

    pub fn key(&self, slot: SlotId) -> String {
        self.handle(slot).unwrap_or_default()
    }

    fn ask(&self, function: FunctionId, arguments: impl Iterator<Item = SlotId>) -> Option<Typed> {
        let asked = self.asked.iter().find(|asked| asked.function == function)?;
        let index = |slot| self.signature.argument(slot).filter(|_| self.subject.plan[slot].counts_from > 0);
        let actual = |(slot, ty)| match index(slot).map(|given| &given.object).or_else(|| self.object(slot)) {
            Some(object) => self.frame.convert(object, ty),
            None => self.frame.convert_word(&self.amount(slot, "Size"), ty),
        };
        let actuals: Vec<String> = arguments.zip(&asked.parameters).map(actual).collect();
        Some(Typed::new(call(&asked.reference, &actuals), &asked.returns))
    }
}

impl Operands for Sizes<'_> {
    fn catalog(&self) -> &Catalog<'_> {
        self.subject.catalog
    }

    fn name(&self, slot: SlotId) -> String {
        self.subject.raw.parameters.get(slot.0).map_or("the result", |parameter| &parameter.name).to_owned()
    }

    fn integer(&self, slot: SlotId) -> String {
        match (&self.subject.plan[slot].storage, self.object(slot)) {
            (Storage::Constant(value), _) => support("Exact", &[&value.to_string()]),
            (_, Some(object)) => terms::exact(object),
            (_, None) => support("Exact", &[&self.amount(slot, "Size")]),
        }
    }

    fn is_integer_cell(&self, slot: SlotId) -> bool {
        self.subject.plan[slot].is_integer_cell()
    }

    fn memory(&self, slot: SlotId) -> (String, String) {
        let (argument, nowhere) = (self.signature.argument(slot), entity("System", "Null_Address"));
        let Some(object) = self.object(slot) else { return (nowhere, "0".to_owned()) };
        let (start, room) = match argument.map(|argument| (&argument.shape, argument.sequence(), &argument.object)) {
            Some((_, Some(sequence), given)) => {
                (address_of(&given.code), times(&attribute(&given.code, "Length"), sequence.size))
            }
            Some((Shape::Access, _, given)) => (address_of(&format!("{}.all", given.code)), support("Absent", &[])),
            Some((_, _, given)) if given.ty.class == Class::Text => {
                let is_null = support("Is_Null", &[&self.frame.convert(given, &Ty::string())]);
                return (conditional(&is_null, &nowhere, &address_of(&given.code)), support("Absent", &[]));
            }
            _ if matches!(self.subject.plan[slot].storage, Storage::Cell(_)) => {
                (address_of(&object.code), support("Absent", &[]))
            }
            _ => terms::memory(object),
        };
        (
            argument
                .and_then(Argument::is_null)
                .map_or(start.clone(), |is_null| conditional(&is_null, &nowhere, &start)),
            room,
        )
    }

    fn handle(&self, slot: SlotId) -> Option<String> {
        keys::key(self.subject.catalog, self.subject.plan[slot].value()?, self.object(slot)?)
    }

    fn answer(&self, call: &SizeCall) -> Option<Typed> {
        self.ask(call.function, call.arguments.iter().copied().map(SlotId))
    }
}
