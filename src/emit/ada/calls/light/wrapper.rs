//! One light wrapper, while it is put together.

use super::super::super::syntax::{Formal, Mode};
use super::super::super::types::{Frame, Presets, Ty, Typed, Types};
use super::super::raw::Raws;
use super::super::subject::Subject;
use super::statement::{Local, Statement};
use super::statuses::Statuses;
use crate::lower::SlotId;

pub struct Wrapper<'w, 'a> {
    pub types: &'w mut Types<'a>,
    pub raws: &'w mut Raws,
    pub statuses: &'w mut Statuses,
    pub subject: &'w Subject<'a>,
    /// The pointers for which it takes arrays.
    pub measured: &'w [SlotId],
    pub frame: Frame,
    /// Where it goes when it leaves early.
    pub label: String,
    /// One for each slot.
    pub places: Vec<Place>,
    pub formals: Vec<Formal>,
    /// The parts of its precondition.
    pub conditions: Vec<String>,
    pub locals: Vec<Local>,
    /// What gives the `out` parameters their values for when it leaves early.
    pub defaults: Vec<Statement>,
    /// What fills them from the locals, however it leaves.
    pub deliveries: Vec<Statement>,
    pub returned: Option<Typed>,
    /// Sentences for its comment.
    pub notes: Vec<String>,
    /// Why it cannot be written, if that has come to light.
    pub obstacle: Option<&'static str>,
}

/// Where a slot lies.
#[derive(Default)]
pub struct Place {
    pub name: String,
    /// What C gets.
    pub actual: String,
    /// What holds a value, a cell, a size or a span's record.
    pub object: Option<Typed>,
    /// What it holds before any step, if a precondition can say.
    pub entry: Option<Typed>,
    /// The address that an expression reads through, if that is not the object's value.
    pub start: Option<String>,
    pub array: Option<Array>,
    pub presets: Presets,
    /// The parameter for how much was filled, consumed or handed over.
    pub extent: Option<String>,
    /// The parameter for how long an output array must be, where only C knows.
    pub needed: Option<String>,
}

/// An array of the caller's.
#[derive(Clone)]
pub struct Array {
    pub object: Typed,
    /// None for a text.
    pub element: Option<Ty>,
    /// In its unit.
    pub length: String,
    /// How many of that unit an element is.
    pub scale: u64,
    /// Of an element, in bytes.
    pub size: u64,
    /// The condition that it stands for NULL, if it may.
    pub absent: Option<String>,
    pub presets: Presets,
}

impl<'w, 'a> Wrapper<'w, 'a> {
    pub fn new(
        types: &'w mut Types<'a>,
        raws: &'w mut Raws,
        statuses: &'w mut Statuses,
        subject: &'w Subject<'a>,
        measured: &'w [SlotId],
    ) -> Self {
        let frame = Frame::new(subject.raw.names());
        Self {
            label: frame.name("Done"),
            types,
            raws,
            statuses,
            subject,
            measured,
            frame,
            places: Vec::new(),
            formals: Vec::new(),
            conditions: Vec::new(),
            locals: Vec::new(),
            defaults: Vec::new(),
            deliveries: Vec::new(),
            returned: None,
            notes: Vec::new(),
            obstacle: None,
        }
    }

    pub fn leave(&self) -> Statement {
        Statement::Leave(self.label.clone())
    }

    pub fn formal(&mut self, mode: Mode, name: &str, ty: &Ty) -> Typed {
        self.formals.push(Formal { mode, ..Formal::new(name, &ty.text) });
        Typed::new(name, ty)
    }

    /// Declares an object under a name that is like `wanted`.
    pub fn local(&mut self, wanted: &str, ty: &Ty, shape: impl FnOnce(Local) -> Local) -> Typed {
        let object = Typed::new(self.frame.name(wanted), ty);
        self.locals.push(shape(Local::new(&object)));
        object
    }

    pub fn require(&mut self, condition: String) {
        if !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
    }

    pub fn object(&self, slot: SlotId) -> Typed {
        let place = &self.places[slot.0];
        place.object.clone().unwrap_or_else(|| Typed::new(&place.name, &Ty::word()))
    }

    /// The status as the user gets it.
    pub fn status(&self) -> Option<Typed> {
        let (status, ty) = (self.subject.plan.status?, &self.returned.as_ref()?.ty);
        Some(Typed::new(self.frame.convert(&self.object(status.slot), ty), ty))
    }
}

impl Array {
    /// `condition`, unless the array was left out.
    pub fn if_given(&self, condition: String) -> String {
        self.absent.as_ref().map_or(condition.clone(), |absent| format!("({absent} or else {condition})"))
    }
}
