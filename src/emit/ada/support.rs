//! What a package does about each feature of a spec.

use crate::emit::Support::{Moot, No, Yes};
use crate::emit::{Feature, Support};

pub fn support(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => Yes("imports"),
        Feature::Shim => Yes("compiled with the project"),
        Feature::Groups => No("there is a package for each header"),
        Feature::Outputs => Yes("results; several are a record"),
        Feature::Spaces => Yes("address types"),
        Feature::Arrays => Yes("unconstrained arrays"),
        Feature::Room => Yes("checked where the size is known"),
        Feature::Nullable => Yes("`null`, or `No_String`"),
        Feature::FixedValues => Yes("hidden"),
        Feature::Retyping => Yes("types"),
        Feature::OutParameters => Yes("an `out` parameter"),
        Feature::NamedResults => Yes("names the record"),
        Feature::ResultVectors => Moot("a record serves"),
        Feature::Errors => Yes("exceptions"),
        Feature::Retrying => No("the call is made once"),
        Feature::Handles => Yes("freed by their owners"),
        Feature::Contexts => Yes("entered to free"),
        Feature::Keeping => Yes("counted, or copied"),
        Feature::Closures => Yes("subprograms"),
        Feature::SingleUseClosures => No("it is kept for ever"),
        Feature::Blocking => Yes("raises what a callback raised on another thread"),
        Feature::Initializer => Moot("there is no initializer hook"),
        Feature::ReplacedTypes => Yes("your type"),
        Feature::ReplacedParameters => Yes("your type"),
    }
}
