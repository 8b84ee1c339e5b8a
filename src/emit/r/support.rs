//! What a package does about each feature of a spec, and which functions it can call.

use crate::api::{Api, Function, Linkage};
use crate::c::{self, Type};
use crate::emit::Support::{Moot, Yes};
use crate::emit::{Feature, Support};
use crate::lower::Plan;
use rustc_hash::FxHashSet;

pub fn support(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => Yes("linked by `R CMD INSTALL`"),
        Feature::Shim => Yes("compiled with the package"),
        Feature::Groups => Yes("a file each"),
        Feature::Outputs => Yes("results; several are a list"),
        Feature::Spaces => Yes("checked on each call"),
        Feature::Arrays => Yes("vectors"),
        Feature::Room => Yes("checked where the size is known"),
        Feature::Typing => Yes("converts numbers, and checks a typed pointer"),
        Feature::Sides => Yes("checked by the kind of the argument"),
        Feature::Remembering => Yes("for an owned handle"),
        Feature::Nullable => Yes("`NULL`, or 0 for an integer handle"),
        Feature::FixedValues => Yes("hidden"),
        Feature::Defaults => Yes("default arguments"),
        Feature::Indexes => Yes("shifted and checked"),
        Feature::Conversions => Yes("a vector or a matrix, where C only reads it"),
        Feature::Vectorizing => Yes("a loop in C"),
        Feature::Listening => Yes("the condition's message"),
        Feature::Starting => Yes("before the first call"),
        Feature::Retyping => Yes("classed values"),
        Feature::OutParameters => Moot("R has no `out` parameters"),
        Feature::NamedResults => Moot("a list has no type to name"),
        Feature::ResultVectors => Yes("a named vector"),
        Feature::Errors => Yes("conditions"),
        Feature::Retrying => Yes("collects, and tries again"),
        Feature::Handles => Yes("freed by the collector"),
        Feature::Contexts => Yes("entered to free"),
        Feature::Capturing => Yes("kept by the result; automatic frees wait"),
        Feature::Locking => Moot("R runs on one thread"),
        Feature::Keeping => Yes("kept from the collector"),
        Feature::Closures => Yes("R functions"),
        Feature::SingleUseClosures => Yes("let go after its call"),
        Feature::Blocking => Moot("R runs on one thread"),
        Feature::Initializer => Moot("there is no initializer hook"),
        Feature::ReplacedTypes => Yes("your two converters"),
        Feature::ReplacedParameters => Yes("your two converters, on the whole argument"),
    }
}

/// How a call reaches a function.
#[derive(Debug, PartialEq, Eq)]
pub enum Route {
    Direct,
    Shim,
    /// Why R cannot call it, and what the user can do about that.
    Blocked(String),
}

pub fn route(api: &Api, function: &Function, plan: &Plan) -> Route {
    /// The most that `.Call` can pass.
    const MOST_ARGUMENTS: usize = 65;
    let first_unpassable = |signature: &c::Signature| signature.types().find_map(|ty| unpassable(&api.c, ty));
    Route::Blocked(if plan.arguments().count() > MOST_ARGUMENTS {
        format!("R can pass at most {MOST_ARGUMENTS} arguments to C: fix some with `value`, or wrap it by hand")
    } else if let Some(ty) = function.signature.types().find(|ty| !api.c.is_void(ty) && api.c.layout(ty).is_none()) {
        format!("it passes `{}` by value, whose size is unknown: add the header that defines it", api.c.spell(ty))
    } else if let Some(part) = plan.callbacks().find_map(|(_, callback)| first_unpassable(&callback.signature)) {
        format!("its callback passes `{part}` by value: leave that parameter a plain function pointer")
    } else {
        match (&function.linkage, first_unpassable(&function.signature)) {
            (Linkage::Symbol { .. } | Linkage::Pointer | Linkage::Recipe(_) | Linkage::Absent(_), None) => {
                return Route::Direct;
            }
            (Linkage::Pointer | Linkage::Absent(_), Some(part)) => {
                format!("it passes `{part}` by value, which needs the header: wrap it in C")
            }
            _ if api.shim => return Route::Shim,
            (Linkage::Shim(_), _) => "it has no symbol to call: set `shim: true` or pass --shim".to_owned(),
            (_, Some(part)) => {
                format!("it passes `{part}` by value, which needs the header: set `shim: true` or pass --shim")
            }
        }
    })
}

/// The part of `ty`, passed by value, that only the header's own declaration passes rightly.
fn unpassable(unit: &c::Unit, ty: &Type) -> Option<String> {
    const WIDEST_PORTABLE_VECTOR: u64 = 16;
    /// A larger record goes in memory on every platform, whatever it holds.
    const LARGEST_IN_REGISTERS: u64 = 64;
    if unit.is_peculiar(ty) {
        return unit.stand_in(ty).is_none().then(|| unit.spell(ty));
    }
    let (mut waiting, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(part) = waiting.pop() {
        match unit.resolved(part) {
            Type::Array { of, .. } => waiting.push(of),
            Type::Record(id) => match unit[*id].layout {
                None => return Some(unit.spell(part)),
                Some(layout) if layout.size <= LARGEST_IN_REGISTERS && seen.insert(*id) => {
                    waiting.extend(unit[*id].fields.iter().map(|field| &field.ty));
                }
                Some(_) => {}
            },
            Type::Vector { layout, .. } if layout.size > WIDEST_PORTABLE_VECTOR => return Some(unit.spell(part)),
            Type::Unsupported { .. } | Type::VaList(_) => return Some(unit.spell(part)),
            _ => {}
        }
    }
    None
}
