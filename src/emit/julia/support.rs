//! What a package does about each feature of a spec.

use crate::emit::Support::{Moot, No, Yes};
use crate::emit::{Feature, Support};

pub fn support(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => No("only loads the library early"),
        Feature::Shim => Yes("compiled when first needed"),
        Feature::Groups => Yes("a file each"),
        Feature::Outputs => Yes("results; several are a named tuple"),
        Feature::Spaces => Yes("pointer types"),
        Feature::Arrays => Yes("arrays"),
        Feature::Room => Yes("checked where the size is known"),
        Feature::Nullable => Yes("`nothing`"),
        Feature::FixedValues => Yes("hidden"),
        Feature::Retyping => Yes("types"),
        Feature::OutParameters => Moot("Julia has no `out` parameters"),
        Feature::NamedResults => Moot("a named tuple has no type to name"),
        Feature::ResultVectors => Moot("a named tuple serves"),
        Feature::Errors => Yes("exceptions"),
        Feature::Retrying => Yes("collects, and tries again"),
        Feature::Handles => Yes("freed by the collector"),
        Feature::Contexts => Yes("entered to free"),
        Feature::Keeping => Yes("kept from the collector"),
        Feature::Closures => Yes("any function"),
        Feature::SingleUseClosures => Yes("let go after its call"),
        Feature::Blocking => Yes("a GC-safe call"),
        Feature::Initializer => Yes("skips the `initializer`"),
        Feature::ReplacedTypes => Yes("your type"),
        Feature::ReplacedParameters => Yes("your type"),
    }
}
