//! What a wrapper's declaration promises: `Pre` and `Post`, from the same steps that its body takes.
//!
//! A contract names only the wrapper's own parameters. What needs a call, or the run time's tables, is left to the body.

use super::super::names::Catalog;
use super::super::syntax::{Mode, attribute, call, own, support, times};
use super::super::types::{Class, Ty, Typed};
use super::reading::Component;
use super::signature::{Argument, Shape, Signature};
use super::subject::Subject;
use super::terms::{self, Operands};
use crate::api::{Failure, Meaning, Operator, SizeCall, Term, Unit};
use crate::lower::{Op, Output, Reading, Requirement, Size, SlotId, Storage};

/// Each list holds as a whole.
#[derive(Default)]
pub struct Contract {
    pub pre: Vec<String>,
    pub post: Vec<String>,
    /// The types whose `=` the conditions need.
    pub compared: Vec<Ty>,
}

/// Whether its `Post` could speak of an array or a record that it returns. GNAT 12 would read that after the body's
/// objects have been finalized, so it takes a body that has none.
pub fn has_composite_promise(subject: &Subject, signature: &Signature) -> bool {
    let promises = |is_bare| contract(subject, subject.name, signature, is_bare).post.len();
    returns_a_composite(signature) && promises(true) > promises(false)
}

fn returns_a_composite(signature: &Signature) -> bool {
    signature.returns.as_ref().is_some_and(|ty| ty.is_composite() || ty.is_unconstrained())
}

/// `name` is the overload's. It `is_bare` if it only returns what another does.
pub fn contract(subject: &Subject, name: &str, signature: &Signature, is_bare: bool) -> Contract {
    let (drafting, mut contract) = (Drafting { subject, signature }, Contract::default());
    drafting.require(&subject.plan.body, &mut contract);
    for argument in &signature.arguments {
        contract.post.extend(argument.last.iter().map(|last| is_within(last, &argument.object.code)));
        if let Some(output) = subject.plan.result_of(argument.slot).filter(|_| argument.mode == Mode::Out) {
            drafting.promise_a_value(output, &argument.object, &mut contract);
        }
    }
    let is_hidden = signature.profile.formals.iter().any(|formal| formal.name.eq_ignore_ascii_case(name));
    if !is_hidden && (is_bare || !returns_a_composite(signature)) {
        let is_plain = |component: &&Component| component.keeper.is_none();
        for component in signature.components.iter().filter(is_plain) {
            let mut result = Typed::new(attribute(name, "Result"), &component.ty);
            result.code.extend((signature.components.len() > 1).then(|| format!(".{}", component.name)));
            let output = &subject.plan.results[component.output];
            drafting.promise_a_value(output, &result, &mut contract);
            contract.post.extend(drafting.extent(output, &result));
        }
    }
    contract
}

/// That `last` is an index of `array`, or the one before its first.
fn is_within(last: &Typed, array: &str) -> String {
    let first = call(&Ty::word().text, &[attribute(array, "First")]);
    format!("{} - {first} + 1 in 0 .. {}", last.amount(), attribute(array, "Length"))
}

/// That an object is not NULL.
fn is_given(object: &Typed, contract: &mut Contract) -> Option<String> {
    let is_not = |test: &str, operand: &str| format!("not {}", support(test, &[operand]));
    Some(match object.ty.class {
        Class::Text if object.ty.base == Ty::string().base => is_not("Is_Null", &object.code),
        Class::Text => is_not("Is_Null", &call("String", &[&object.code])),
        Class::Wide(_) => is_not("Is_Null_Wide", &object.code),
        Class::Address => is_not("Is_Null", &object.address()),
        Class::Signed(_) | Class::Modular(_) => format!("{} /= 0", terms::exact(object)),
        Class::Access | Class::Chars => {
            contract.compared.extend((!object.ty.base.starts_with("access ")).then(|| object.ty.clone()));
            format!("{} /= {}", object.code, object.ty.literal(0)?)
        }
        _ => return None,
    })
}

struct Drafting<'a> {
    subject: &'a Subject<'a>,
    signature: &'a Signature,
}

impl Drafting<'_> {
    /// Adds the conditions of those steps that always run.
    fn require(&self, ops: &[Op], contract: &mut Contract) {
        for op in ops {
            let conditions = match op {
                Op::Hold { body, .. } | Op::InContextOf { body, .. } => {
                    self.require(body, contract);
                    continue;
                }
                Op::Require(Requirement::NotNull(slot)) => {
                    let is_plain =
                        |it: &&Argument| matches!(it.shape, Shape::Plain) && !self.subject.is_replaced(*slot);
                    let argument = self.signature.argument(*slot).filter(is_plain);
                    Vec::from_iter(argument.and_then(|argument| is_given(&argument.object, contract)))
                }
                Op::Require(Requirement::Length { slot, length }) => Vec::from_iter(self.length(*slot, "=", length)),
                Op::Require(Requirement::Room { slot, bytes }) => Vec::from_iter(self.length(*slot, ">=", bytes)),
                Op::Allocate { slot, length } => self.room(*slot, length),
                Op::Store { size: Size::LengthOf(arrays), .. } => self.agreement(arrays),
                Op::Convert(slot) if let Some(Size::LengthOf(arrays)) = self.subject.implied(*slot) => {
                    self.agreement(&arrays)
                }
                _ => continue,
            };
            for condition in conditions {
                if !contract.pre.contains(&condition) {
                    contract.pre.push(condition);
                }
            }
        }
    }

    /// That an array argument has such a length, in its unit, unless it stands for NULL.
    fn length(&self, slot: SlotId, relation: &str, size: &Size) -> Option<String> {
        let argument = self.signature.argument(slot)?;
        let (scale, elements) = (argument.sequence()?.scale, attribute(&argument.object.code, "Length"));
        let (length, amount) = match size {
            Size::Fixed(0) if relation == ">=" => return None,
            Size::Times(count, each) if *each == scale => (elements, self.amount(count)?),
            Size::Formula { formula, .. }
                if let Term::Binary(Operator::Multiply, count, each) = &formula.term
                    && **each == Term::Number(scale.into()) =>
            {
                (elements, self.value(count)?)
            }
            _ => (argument.length(), self.amount(size)?),
        };
        let condition = [&length, relation, &amount].join(" ");
        Some(argument.is_null().map_or(condition.clone(), |is_null| format!("({is_null} or else {condition})")))
    }

    /// What an output array needs: the caller's own must have room, and no length is below zero.
    fn room(&self, array: SlotId, length: &Size) -> Vec<String> {
        let count = if let Size::Of(count) = length { Some(*count) } else { None };
        if count.is_some_and(|count| self.subject.implied(count).is_some()) {
            return Vec::new();
        }
        let signed = count.and_then(|count| self.given(count)).filter(|it| matches!(it.ty.class, Class::Signed(_)));
        let is_natural = signed.map(|count| format!("{} >= 0", terms::exact(count)));
        is_natural.into_iter().chain(self.length(array, ">=", length)).collect()
    }

    /// That arrays which share one count have one length.
    fn agreement(&self, arrays: &[SlotId]) -> Vec<String> {
        let Some(first) = self.first_certain(arrays) else { return Vec::new() };
        let others = arrays.iter().filter(|other| **other != first.slot);
        others.filter_map(|other| self.length(*other, "=", &Size::LengthOf(vec![first.slot]))).collect()
    }

    /// The first of some arrays that cannot be left out, or else the only one, which is then empty.
    fn first_certain(&self, arrays: &[SlotId]) -> Option<&Argument> {
        let mut arguments = arrays.iter().filter_map(|array| self.signature.argument(*array));
        arguments.find(|argument| argument.sequence().is_some() && (!argument.is_optional || arrays.len() == 1))
    }

    /// That a result is not NULL, where the call would have failed otherwise or the spec says so.
    fn promise_a_value(&self, output: &Output, result: &Typed, contract: &mut Contract) {
        let Subject { catalog, plan, .. } = self.subject;
        let Some(value) = plan[output.slot].value().filter(|_| plan[output.slot].elements().is_none()) else { return };
        let may_answer = plan.ops().any(|op| matches!(op, Op::Check { allowed, .. } if !allowed.is_empty()));
        let is_checked = plan.status.is_some_and(|status| {
            status.slot == output.slot && matches!(catalog.api[status.domain].failure, Failure::Equals(0))
        });
        let is_stated = !value.nullable
            && match &value.meaning {
                Meaning::Handle(handle) => output.is_owned() && catalog.api[handle.handle].memory.is_none(),
                meaning => matches!(meaning, Meaning::Pointer(_) | Meaning::String { .. }),
            };
        let is_pointer = catalog.api.c.pointee(&value.ty).is_some() && !self.subject.is_replaced(output.slot);
        if is_pointer && !may_answer && (is_checked || is_stated) {
            let condition = is_given(result, contract);
            contract.post.extend(condition);
        }
    }

    /// How long an array that is returned can be.
    fn extent(&self, output: &Output, result: &Typed) -> Option<String> {
        let plan = self.subject.plan;
        let (size, is_exact) = match (&plan[output.slot].storage, &output.reading) {
            (Storage::Array(elements), _) => {
                let allocates = |op: &&Op| matches!(op, Op::Allocate { slot, .. } if *slot == output.slot);
                let is_counted = elements.unit != Unit::Bytes || result.ty.class != Class::Array;
                let size = plan.allocation_of(output.slot).filter(|_| plan.ops().filter(allocates).count() == 1);
                (size.filter(|_| is_counted)?, output.used.is_none() && !elements.text)
            }
            (_, Reading::Slice { length: Some(length), .. }) => (length, false),
            _ => return None,
        };
        let most = self.amount(size).filter(|_| result.ty.is_unconstrained())?;
        Some(match (is_exact, size) {
            (true, _) => format!("{} = {most}", attribute(&result.code, "Length")),
            (false, Size::Formula { .. }) => format!("{} <= {}", attribute(&result.code, "Length"), or_zero(&most)),
            (false, _) => format!("{} <= {most}", attribute(&result.code, "Length")),
        })
    }

    /// The argument that a slot holds throughout.
    fn given(&self, slot: SlotId) -> Option<&Typed> {
        let argument =
            self.signature.argument(slot).filter(|it| it.mode == Mode::In && matches!(it.shape, Shape::Plain));
        let is_discrete =
            |it: &&Typed| it.ty.is_integer() || matches!(it.ty.class, Class::Enumeration | Class::Boolean);
        let is_changed = self.stored(slot).next().is_some() || self.subject.plan.result_of(slot).is_some();
        argument.map(|argument| &argument.object).filter(is_discrete).filter(|_| !is_changed && self.is_value(slot))
    }

    /// C may write to a cell, and an index is not what C gets.
    fn is_value(&self, slot: SlotId) -> bool {
        let plan = self.subject.plan;
        matches!(plan[slot].storage, Storage::Value(_))
            && !plan.ops().any(|op| matches!(op, Op::IndexToC(index) if *index == slot))
    }

    fn stored(&self, slot: SlotId) -> impl Iterator<Item = &Size> {
        self.subject.plan.ops().filter_map(move |op| match op {
            Op::Store { slot: target, size } if *target == slot => Some(size),
            _ => None,
        })
    }

    /// What a slot holds, if the parameters alone say so.
    fn held(&self, slot: SlotId) -> Option<String> {
        match (&self.subject.plan[slot].storage, Vec::from_iter(self.stored(slot)).as_slice()) {
            (Storage::Constant(value), _) => Some(support("Exact", &[&value.to_string()])),
            (Storage::Value(_) | Storage::Size, [size]) if !matches!(size, Size::Of(of) if *of == slot) => {
                Some(support("Exact", &[&self.amount(size)?]))
            }
            (Storage::Value(_), []) if let Some(size) = self.subject.implied(slot) => {
                Some(support("Exact", &[&self.amount(&size)?]))
            }
            _ => self.given(slot).map(terms::exact),
        }
    }

    /// Likewise for a size.
    fn amount(&self, size: &Size) -> Option<String> {
        match size {
            Size::Fixed(amount) => Some(amount.to_string()),
            Size::Of(slot) => self.held(*slot),
            Size::OrZero(slot) => Some(or_zero(&self.held(*slot)?)),
            Size::LengthOf(arrays) => Some(self.first_certain(arrays)?.length()),
            Size::Plus(size, more) => Some(format!("({} + {more})", self.amount(size)?)),
            Size::Times(size, factor) => Some(times(&format!("({})", self.amount(size)?), *factor)),
            Size::Formula { formula, .. } => self.value(&formula.term),
            Size::Field(..) | Size::Asked(..) => None,
        }
    }

    fn value(&self, term: &Term) -> Option<String> {
        self.is_plain(term).then(|| terms::integer(self, term))
    }

    /// Whether it is only arithmetic on what the parameters say.
    fn is_plain(&self, term: &Term) -> bool {
        use Operator::{BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight};
        match term {
            Term::Number(_) => true,
            Term::Integer(at) => self.held(SlotId(*at)).is_some(),
            Term::Abs(inner) => self.is_plain(inner),
            Term::Binary(ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor, ..) => false,
            Term::Binary(_, left, right) => self.is_plain(left) && self.is_plain(right),
            Term::Choice(when, yes, no) => [when, yes, no].iter().all(|term| self.is_plain(term)),
            _ => false,
        }
    }
}

fn or_zero(amount: &str) -> String {
    call(&own("Support", "Exact'Max"), &["0", amount])
}

/// Only for plain terms, which read nothing but integers.
impl Operands for Drafting<'_> {
    fn catalog(&self) -> &Catalog<'_> {
        self.subject.catalog
    }

    fn name(&self, slot: SlotId) -> String {
        self.subject.parameter(slot).name.clone()
    }

    fn integer(&self, slot: SlotId) -> String {
        self.held(slot).unwrap_or_default()
    }

    fn is_integer_cell(&self, _: SlotId) -> bool {
        false
    }

    fn memory(&self, _: SlotId) -> (String, String) {
        Default::default()
    }

    fn handle(&self, _: SlotId) -> Option<String> {
        None
    }

    fn answer(&self, _: &SizeCall) -> Option<Typed> {
        None
    }
}
