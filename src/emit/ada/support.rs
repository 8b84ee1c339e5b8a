//! What a package does about each feature of a spec.

use super::options::{DevicePointers, Options};
use crate::diag::{Diagnostic, Result};
use crate::emit::Support::{Moot, No, Yes};
use crate::emit::{Feature, Job, Support};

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

/// Likewise in the light profile.
pub fn light(feature: Feature) -> Support {
    match feature {
        Feature::Outputs | Feature::OutParameters => Yes("`out` parameters"),
        Feature::Arrays => Yes("the caller's arrays"),
        Feature::Room => Yes("a precondition of an overload that takes arrays"),
        Feature::Errors => Yes("statuses are results"),
        Feature::NamedResults | Feature::ResultVectors => Moot("outputs are parameters in the light profile"),
        Feature::Retrying | Feature::Contexts => Moot("the light profile frees nothing by itself"),
        Feature::Blocking => Moot("no exception leaves a callback in the light profile"),
        Feature::Typing => No("in the light profile the pointer has no type, and its size is not checked"),
        Feature::Sides => No("the light profile does not check which side a pointer is on"),
        Feature::Remembering => No("the light profile has no table of handles, so what needs a note is not checked"),
        Feature::Conversions => No("in the light profile you fill the record yourself"),
        Feature::Listening => No("the light profile installs no handler, and a failure has no text"),
        Feature::Starting => No("in the light profile you make these calls yourself"),
        Feature::Handles => No("the light profile has no owners, so you free each handle yourself"),
        Feature::Keeping | Feature::Capturing => No("in the light profile you keep alive what C goes on using"),
        Feature::Locking => No("the light profile has no lock, so call from one task at a time"),
        Feature::Closures | Feature::SingleUseClosures => {
            No("in the light profile a callback has C's signature, and you pass its user data")
        }
        Feature::DirectLinking
        | Feature::Shim
        | Feature::Groups
        | Feature::Spaces
        | Feature::Nullable
        | Feature::FixedValues
        | Feature::Defaults
        | Feature::Indexes
        | Feature::Vectorizing
        | Feature::Retyping
        | Feature::Initializer
        | Feature::ReplacedTypes
        | Feature::ReplacedParameters => support(feature),
    }
}

/// Refuses the options that do not go with the profile.
pub fn check_profile(job: &Job<Options>) -> Result<()> {
    let error = match job.used.iter().find(|used| used.options.profile != job.options.profile) {
        Some(used) => {
            Diagnostic::error(format!("`{}` uses `{}`, which has another Ada profile", job.api.name, used.api.name))
                .help("give both specs the same `targets.ada.profile`, since they share their types")
        }
        None if job.options.is_light() && job.options.device_pointers == DevicePointers::Both => {
            Diagnostic::error("the light profile has no overloads for `device_pointers: both`")
                .help("set `targets.ada.device_pointers` to `typed` or `address`")
        }
        None => return Ok(()),
    };
    Err(error.into())
}
