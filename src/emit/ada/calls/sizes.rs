//! A plan's sizes, as expressions of the run time's `Word`.

use super::super::syntax::{call, conditional, own, string, support, times};
use super::super::types::{Frame, Ty, Typed, Types};
use super::places::{Holding, Place};
use super::raw::Raws;
use super::signature::Signature;
use super::subject::Subject;
use crate::api::{FunctionId, Item};
use crate::lower::{Op, Size, SlotId, Storage};

/// Another function's wrapper, which gives a size.
pub struct Asked {
    function: FunctionId,
    reference: String,
    parameters: Vec<Ty>,
}

impl Asked {
    /// `unit` is the one that has the wrapper.
    pub fn new(types: &mut Types, raws: &mut Raws, function: FunctionId, unit: &str) -> Self {
        let (catalog, raw, devices) = (types.catalog, raws.of(types, function), types.default_devices());
        let arguments = catalog.plans[function].arguments();
        let parameters =
            arguments.filter_map(|(id, slot)| Some(types.thick(slot.value()?, &raw.parameters[id.0].ty, devices)));
        Self {
            function,
            reference: own(unit, catalog.names.of(Item::Function(function))),
            parameters: parameters.collect(),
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
}

impl Sizes<'_> {
    pub fn of(&self, size: &Size) -> String {
        match size {
            Size::Fixed(amount) => amount.to_string(),
            Size::Of(slot) => self.integer(*slot, "Size"),
            Size::OrZero(slot) => self.integer(*slot, "Or_Zero"),
            Size::Field(slot, _) => self.used(*slot).map(|field| field.guarded("Or_Zero")).unwrap_or_default(),
            Size::LengthOf(arrays) => self.agreed(arrays),
            Size::Asked(function, arguments) => self.ask(*function, arguments).unwrap_or_default(),
            Size::Plus(size, more) => format!("{} + {more}", self.of(size)),
            Size::Times(size, factor) if matches!(**size, Size::Plus(..)) => {
                times(&format!("({})", self.of(size)), *factor)
            }
            Size::Times(size, factor) => times(&self.of(size), *factor),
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
    fn integer(&self, slot: SlotId, guard: &str) -> String {
        let (plan, argument) = (self.subject.plan, self.signature.argument(slot));
        let object = self.places.get(slot.0).map(|place| &place.object).or(argument.map(|argument| &argument.object));
        match (&plan[slot].storage, object) {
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

    fn ask(&self, function: FunctionId, arguments: &[SlotId]) -> Option<String> {
        let asked = self.asked.iter().find(|asked| asked.function == function)?;
        let actuals = arguments
            .iter()
            .zip(&asked.parameters)
            .map(|(slot, ty)| self.frame.convert(&self.places[slot.0].object, ty));
        let answer = call(&Ty::word().text, &[call(&asked.reference, &actuals.collect::<Vec<_>>())]);
        Some(support("Size", &[&answer]))
    }
}
