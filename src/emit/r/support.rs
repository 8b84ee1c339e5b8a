//! What a package does about each feature of a spec.

use crate::emit::Support::{Moot, Yes};
use crate::emit::{Feature, Support};

pub fn support(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => Yes("linked by `R CMD INSTALL`"),
        Feature::Shim => Yes("compiled with the package"),
        Feature::Groups => Yes("a file each"),
        Feature::Outputs => Yes("results; several are a list"),
        Feature::Spaces => Yes("checked on each call"),
        Feature::Arrays => Yes("vectors"),
        Feature::Room => Yes("checked where the size is known"),
        Feature::Nullable => Yes("`NULL`"),
        Feature::FixedValues => Yes("hidden"),
        Feature::Retyping => Yes("classed values"),
        Feature::OutParameters => Moot("R has no `out` parameters"),
        Feature::NamedResults => Moot("a list has no type to name"),
        Feature::ResultVectors => Yes("a named vector"),
        Feature::Errors => Yes("conditions"),
        Feature::Retrying => Yes("collects, and tries again"),
        Feature::Handles => Yes("freed by the collector"),
        Feature::Contexts => Yes("entered to free"),
        Feature::Keeping => Yes("kept from the collector"),
        Feature::Closures => Yes("R functions"),
        Feature::SingleUseClosures => Yes("let go after its call"),
        Feature::Blocking => Moot("R runs on one thread"),
        Feature::Initializer => Moot("there is no initializer hook"),
        Feature::ReplacedTypes => Yes("your two converters"),
        Feature::ReplacedParameters => Yes("your two converters"),
    }
}
