//! What a package checks as it is compiled, so that it refuses a platform that it does not fit.

use super::abi::is_ordinary;
use super::layout::Shape;
use super::model::Model;
use super::syntax::{call, runtime, string, symbol};
use crate::api::{Item, TypeId};
use crate::c::{Scalar, System, Type};

/// A call for each check.
pub fn checks(model: &Model) -> Vec<String> {
    let (api, platform) = (model.api, &model.api.c.platform);
    let mut checks = Vec::new();
    let mut assume =
        |condition: String, words: String| checks.push(runtime("check_platform", [&condition, &string(words)]).into());
    // Fixed offsets and the values of constants follow from these, and cannot be checked one by one.
    let is_overlay = |id| matches!(model.shapes[id], Shape::Overlay(_));
    let has_overlays = api.each_record().any(is_overlay);
    let is_wide = |ty: &Type| matches!(api.c.scalar(ty), Some(Scalar::Size | Scalar::UnsignedLong | Scalar::Long));
    if has_overlays || api.constants.iter().any(|constant| is_wide(&constant.value.ty)) {
        for scalar in [Scalar::Long, Scalar::Size] {
            let size = platform.layout(scalar).size;
            assume(
                format!("sizeof({}) == {size}", model.scalar(scalar)),
                format!("that a {} has {size} bytes", scalar.spelling()),
            );
        }
    }
    if has_overlays {
        let order = if platform.big_endian { "0x01020304" } else { "0x04030201" };
        assume(format!("Base.ENDIAN_BOM == {order}"), "another order of bytes".to_owned());
        let (negation, words) =
            if platform.system == System::Windows { ("", "Windows") } else { ("!", "a system other than Windows") };
        assume(format!("{negation}Base.Sys.iswindows()"), words.to_owned());
    }
    let passed = api.functions.iter().filter(|it| it.symbol().is_some());
    if passed.flat_map(|function| function.signature.types()).any(|ty| !is_ordinary(&api.c, &model.shapes, ty)) {
        let architecture = &platform.architecture;
        assume(
            format!("Base.Sys.ARCH === {}", symbol(architecture)),
            format!("that records are passed as on {architecture}"),
        );
    }
    checks.extend(api.types.iter().filter_map(|ty| layout_check(model, *ty)));
    checks
}

fn layout_check(model: &Model, ty: TypeId) -> Option<String> {
    let unit = &model.api.c;
    let is_replaced = model.replacement(ty).is_some();
    let offsets = match ty {
        TypeId::Record(id) if model.shapes[id] == Shape::Plain && !is_replaced => &unit[id].fields[..],
        TypeId::Record(_) => &[],
        _ if is_replaced && !model.names.is_merged(Item::Type(ty)) => &[],
        _ => return None,
    };
    let head = [model.names.of_type(ty).to_owned(), unit.layout(&ty.ty())?.size.to_string()];
    Some(
        call("Runtime.check_layout", head.into_iter().chain(offsets.iter().map(|it| (it.bit_offset / 8).to_string())))
            .into(),
    )
}
