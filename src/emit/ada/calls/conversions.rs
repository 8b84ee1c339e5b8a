//! The package `Conversions`: an array type for each record that describes one, and the functions between the two.

use super::super::syntax::{Comment, own};
use super::super::types::{Class, Frame, Ty, Typed, Types};
use crate::api::{Conversion, Dimension};
use crate::c::Type;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/conversion.ada.txt", blocks = ["spec", "body"])]
struct Functions<'a> {
    conversion: &'a Conversion,
    array: &'a str,
    record: Ty,
    element: Ty,
    size: u64,
    data: Typed,
    /// Rows come first.
    axes: Vec<Axis>,
    presets: Vec<(String, String)>,
    describing: Frame,
}

struct Axis {
    /// From 1.
    number: usize,
    /// The record's components.
    size: Typed,
    stride: Option<Typed>,
}

impl Functions<'_> {
    /// Starting with the one whose index varies fastest.
    fn fastest_first(&self) -> Vec<&Axis> {
        if self.conversion.by_columns { self.axes.iter().collect() } else { self.axes.iter().rev().collect() }
    }
}

fn key(position: usize) -> String {
    format!("conversion {position}")
}

pub fn define_conversions(types: &mut Types) {
    let (api, unit) = (types.api, &types.catalog.names.packages.conversions);
    for (position, conversion) in api.conversions.iter().enumerate() {
        types.sources.enter(api.c[conversion.record].origin.header);
        let (ty, names) = (Type::Record(conversion.record), types.catalog.components(conversion.record));
        let (record, element) = (types.spell(&ty, ""), types.spell(&conversion.element, ""));
        let mut field = |at: usize| {
            Typed::new(format!("Item.{}", names[at]), &types.component_type(conversion.record, at, &names[at]))
        };
        let data = field(conversion.data);
        let axis = |(it, number): (&Dimension, usize)| Axis {
            number,
            size: field(it.size),
            stride: it.stride.map(&mut field),
        };
        let axes = conversion.dimensions.iter().zip(1..).map(axis).collect();
        let array = &types.sources.fresh(&format!("{}_Elements", record.stem()));
        let size = api.c.layout(&conversion.element).map_or(1, |layout| layout.size);
        let (presets, describing) = (types.presets(&ty), Frame::new(["Item", "Items", "Element", "Stride", "Index"]));
        let view = Functions { conversion, array, record, element, size, data, axes, presets, describing };
        types.sources.define(unit, &view.as_spec(), &view.as_body(), &view.describing);
        types.instances.insert(key(position), (array.clone(), String::new()));
    }
}

/// The type of the array, that of the record, and the function from the one to the other.
pub fn described(types: &mut Types, position: usize) -> (Ty, Ty, String) {
    let (unit, array) = (&types.catalog.names.packages.conversions, types.instances[&key(position)].0.clone());
    types.sources.export(unit, &array, Comment::default());
    let record = types.spell(&Type::Record(types.api.conversions[position].record), "");
    (Ty::own(unit, &array, Class::Array), record, own(unit, "Describe"))
}
