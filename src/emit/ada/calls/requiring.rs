//! The checks that depend on the form in which an overload takes an argument, or on what may not be known.

use super::super::syntax::{lifetimes, string, support};
use super::super::types::{Devices, Ty};
use super::signature::Shape;
use super::sizes::Sizes;
use super::terms::{self, note};
use crate::api::Formula;
use crate::lower::{Needs, SlotId};
use askama::Template;

/// Statements that run only if what they need is there.
#[derive(Template)]
#[template(path = "ada/requiring.adb.txt", block = "known")]
pub struct IfKnown<'a> {
    pub sizes: &'a Sizes<'a>,
    pub needs: &'a Needs,
    pub statements: String,
}

/// The name of each argument on one side, with the condition under which it cannot serve on the other.
type Side = Vec<(String, Option<String>)>;

#[derive(Template)]
#[template(path = "ada/requiring.adb.txt", block = "sides")]
struct Sides<'a> {
    formula: &'a Formula,
    condition: String,
    on_host: Side,
    on_device: Side,
}

/// The statements of an overload that check the sides of its arguments.
pub fn sides(sizes: &Sizes) -> String {
    let check = |(slots, formula): (&[SlotId], &Formula)| {
        let (mut on_host, mut on_device) = (Vec::new(), Vec::new());
        for argument in slots.iter().filter_map(|slot| sizes.signature.argument(*slot)) {
            let (object, name) = (&argument.object, argument.object.code.clone());
            let is_given = format!("not {}", support("Is_Null", &[&object.address()]));
            match argument.shape {
                Shape::Plain if object.ty.base == Ty::device_address().base => on_device.push((name, Some(is_given))),
                Shape::Plain if sizes.signature.devices != Devices::Typed || !object.ty.is_pointer() => {}
                Shape::Plain if sizes.subject.catalog.has_blocks() => {
                    let is_adas = format!("{is_given} and then not {}", lifetimes("Is_In_Block", &[&object.address()]));
                    on_host.push((name, Some(is_adas)));
                }
                Shape::Plain => on_host.push((name, Some(is_given))),
                _ => on_host.push((name, None)),
            }
        }
        let statements = Sides { formula, condition: terms::condition(sizes, &formula.term), on_host, on_device };
        IfKnown { sizes, needs: &Needs::of(&formula.term), statements: statements.to_string() }.to_string()
    };
    sizes.subject.plan.sides().map(check).collect()
}
