//! The spec's expressions, in the run time's type `Exact`.

use super::super::names::Catalog;
use super::super::syntax::{address_of, call, conditional, lifetimes, own, string, support};
use super::super::types::Typed;
use super::keys;
use crate::api::{ElementKind, Formula, Operator, SizeCall, Term};
use crate::emit::common::terms::is_tight;
use crate::lower::SlotId;

/// How one subprogram gets at what an expression reads.
pub trait Operands {
    fn catalog(&self) -> &Catalog<'_>;

    /// What messages call a slot.
    fn name(&self, slot: SlotId) -> String;

    /// The integer in a value or a cell, as an `Exact`.
    fn integer(&self, slot: SlotId) -> String;

    fn is_integer_cell(&self, slot: SlotId) -> bool;

    /// The address that C gets for a slot, or that of a record; and the bytes there, or `Absent`.
    fn memory(&self, slot: SlotId) -> (String, String);

    /// None where no expression can read a handle's notes, or call a function.
    fn handle(&self, slot: SlotId) -> Option<String>;

    fn answer(&self, call: &SizeCall) -> Option<Typed>;
}

fn formulas(name: &str, arguments: &[&str]) -> String {
    support(&["Formulas", name].join("."), arguments)
}

/// An integer, an enumeration or a truth.
pub fn exact(value: &Typed) -> String {
    support("Exact", &[&if value.ty.is_integer() { value.code.clone() } else { value.word() }])
}

/// Of what a pointer points at, or else of the object itself.
pub fn memory(object: &Typed) -> (String, String) {
    let start = if object.ty.is_pointer() { object.address() } else { address_of(&object.code) };
    (start, support("Absent", &[]))
}

pub fn element(kind: &ElementKind, size: u64) -> String {
    format!("({}, {size})", formulas(&format!("{kind:?}"), &[]))
}

/// The number by which the run time knows the name of a note.
pub fn note(name: &str) -> u32 {
    keys::number(name)
}

/// As a `Word`. `of` is the array whose length it is, if it is not to be clamped.
pub fn size(operands: &dyn Operands, formula: &Formula, of: Option<SlotId>) -> String {
    let value = integer(operands, &formula.term);
    match of {
        Some(array) => formulas("Length", &[&value, &string(operands.name(array)), &string(&formula.text)]),
        None => formulas("Clamped", &[&value]),
    }
}

/// The `Element` that a code stands for.
pub fn element_for(operands: &dyn Operands, table: usize, code: &Term) -> String {
    call(&operands.catalog().names.internals.type_codes(table), &[integer(operands, code)])
}

pub fn integer(operands: &dyn Operands, term: &Term) -> String {
    let of = |inner: &Term| integer(operands, inner);
    let platform = &operands.catalog().api.c.platform;
    match term {
        Term::Number(number) => number.to_string(),
        Term::Integer(at) => operands.integer(SlotId(*at)),
        Term::Stored { at, offset, .. } if operands.is_integer_cell(SlotId(*at)) && **offset == Term::Number(0) => {
            operands.integer(SlotId(*at))
        }
        Term::Stored { at, offset, scalar } => {
            let kind = if platform.is_signed(*scalar) { ElementKind::Signed } else { ElementKind::Unsigned };
            let ((start, room), name) = (operands.memory(SlotId(*at)), string(operands.name(SlotId(*at))));
            formulas("Stored", &[&start, &room, &of(offset), &element(&kind, platform.layout(*scalar).size), &name])
        }
        Term::Noted { at, name } => {
            let complaint = string(format!("{} is not known to have a {name}", operands.name(SlotId(*at))));
            let handle = operands.handle(SlotId(*at)).unwrap_or_default();
            lifetimes("Notes.Value", &[&handle, &note(name).to_string(), &complaint])
        }
        Term::Asked(asked) => operands.answer(asked).map(|answer| exact(&answer)).unwrap_or_default(),
        Term::SizeOf(codes, code) => support("Exact", &[&(element_for(operands, codes.0, code) + ".Size")]),
        Term::Abs(inner) => format!("(abs ({}))", of(inner)),
        Term::Choice(when, yes, no) => conditional(&condition(operands, when), &of(yes), &of(no)),
        Term::Binary(operator, left, right) if let Some(name) = function(*operator) => {
            call(&name, &[of(left), of(right)])
        }
        Term::Binary(operator, left, right) if !operator.is_logical() => infix(operands, *operator, left, right),
        Term::Given(_) | Term::Binary(..) => {
            support("Exact", &[&format!("Boolean'Pos ({})", condition(operands, term))])
        }
    }
}

/// As a `Boolean`.
pub fn condition(operands: &dyn Operands, term: &Term) -> String {
    match term {
        Term::Given(at) => format!("not {}", support("Is_Null", &[&operands.memory(SlotId(*at)).0])),
        Term::Binary(operator, left, right) if operator.is_logical() => infix(operands, *operator, left, right),
        _ => infix(operands, Operator::Unequal, term, &Term::Number(0)),
    }
}

fn infix(operands: &dyn Operands, operator: Operator, left: &Term, right: &Term) -> String {
    let joins_truths = matches!(operator, Operator::And | Operator::Or);
    let operand = |term: &Term, is_left: bool| {
        let text = if joins_truths { condition(operands, term) } else { integer(operands, term) };
        let is_enclosed = !joins_truths
            && match term {
                Term::Binary(inner, ..) => inner.is_logical() || function(*inner).is_some(),
                _ => matches!(term, Term::Choice(..)),
            };
        if is_enclosed || is_tight(term, operator, is_left) { text } else { format!("({text})") }
    };
    let sign = match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::Remainder => "rem",
        Operator::Less => "<",
        Operator::AtMost => "<=",
        Operator::Greater => ">",
        Operator::AtLeast => ">=",
        Operator::Equal => "=",
        Operator::And => "and then",
        Operator::Or => "or else",
        _ => "/=",
    };
    [&operand(left, true), sign, &operand(right, false)].join(" ")
}

/// For an operator that Ada's integers lack.
fn function(operator: Operator) -> Option<String> {
    Some(match operator {
        Operator::Min => own("Support", "Exact'Min"),
        Operator::Max => own("Support", "Exact'Max"),
        Operator::ShiftLeft => formulas("Shift_Left", &[]),
        Operator::ShiftRight => formulas("Shift_Right", &[]),
        Operator::BitAnd => formulas("Bit_And", &[]),
        Operator::BitOr => formulas("Bit_Or", &[]),
        Operator::BitXor => formulas("Bit_Xor", &[]),
        _ => return None,
    })
}

/// What C gives a callback.
pub struct Incoming<'a> {
    pub catalog: &'a Catalog<'a>,
    pub objects: Vec<&'a Typed>,
}

impl Operands for Incoming<'_> {
    fn catalog(&self) -> &Catalog<'_> {
        self.catalog
    }

    fn name(&self, slot: SlotId) -> String {
        self.objects[slot.0].code.clone()
    }

    fn integer(&self, slot: SlotId) -> String {
        exact(self.objects[slot.0])
    }

    fn is_integer_cell(&self, _: SlotId) -> bool {
        false
    }

    fn memory(&self, slot: SlotId) -> (String, String) {
        memory(self.objects[slot.0])
    }

    fn handle(&self, _: SlotId) -> Option<String> {
        None
    }

    fn answer(&self, _: &SizeCall) -> Option<Typed> {
        None
    }
}
