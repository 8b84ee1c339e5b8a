//! What a package does about each feature of a spec.

use crate::emit::Support::{Moot, Yes};
use crate::emit::{Feature, Support};

pub fn support(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => Yes("imports"),
        Feature::Shim => Yes("compiled with the project"),
        Feature::Groups => Yes("a package of renamings for each"),
        Feature::Outputs => Yes("results; several are a record"),
        Feature::Spaces => Yes("address types"),
        Feature::Arrays => Yes("unconstrained arrays"),
        Feature::Room => Yes("checked where the size is known"),
        Feature::Typing => Yes("an overload that takes a number"),
        Feature::Sides => Yes("checked by the overload"),
        Feature::Remembering => Yes("for any handle"),
        Feature::Nullable => Yes("`null`, `No_String`, or an array left out"),
        Feature::FixedValues => Yes("hidden"),
        Feature::Defaults => Yes("default expressions"),
        Feature::Indexes => Yes("shifted and checked"),
        Feature::Conversions => Yes("an overload that takes arrays"),
        Feature::Vectorizing => Moot("a loop in Ada is as quick as one in C"),
        Feature::Listening => Yes("the exception's message"),
        Feature::Starting => Yes("before the first call"),
        Feature::Retyping => Yes("types"),
        Feature::OutParameters => Yes("an `out` parameter"),
        Feature::NamedResults => Yes("names the record"),
        Feature::ResultVectors => Moot("a record serves"),
        Feature::Errors => Yes("exceptions"),
        Feature::Retrying => Yes("the call is made once more"),
        Feature::Handles => Yes("freed by their owners"),
        Feature::Contexts => Yes("entered to free"),
        Feature::Capturing => Yes("what is dropped waits, and the result keeps what was recorded"),
        Feature::Locking => Yes("a lock that a task may take again"),
        Feature::Keeping => Yes("counted, or copied"),
        Feature::Closures => Yes("subprograms"),
        Feature::SingleUseClosures => Yes("its entry point is free once it has run"),
        Feature::Blocking => Yes("raises what a callback raised on another thread"),
        Feature::Initializer => Moot("there is no initializer hook"),
        Feature::ReplacedTypes => Yes("your type"),
        Feature::ReplacedParameters => Yes("your type"),
    }
}
