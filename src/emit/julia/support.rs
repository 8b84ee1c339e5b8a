//! What a package does about each feature of a spec.

use super::options::Options;
use crate::emit::Support::{Moot, Yes};
use crate::emit::{Feature, Support};

pub fn support(feature: Feature, options: &Options) -> Support {
    if options.drop_in.is_some() { in_a_drop_in_file(feature) } else { in_a_package(feature) }
}

fn in_a_drop_in_file(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => Moot("the package that includes a drop-in file loads the library"),
        Feature::Shim => Moot("a drop-in file has no C, and the report lists what it therefore skips"),
        Feature::Groups => Moot("a drop-in file is one file"),
        Feature::Blocking => Moot("`drop_in.ccall` says how a drop-in file calls C"),
        Feature::Locking => Support::No("a drop-in file takes no lock; take one in the `checked` or `ccall` macro"),
        Feature::Outputs => Yes("a `Ref` in the signature"),
        Feature::Errors => Yes("the `checked` macro"),
        Feature::Handles => Yes("memory gets the pointer type of its space"),
        Feature::Spaces | Feature::Initializer | Feature::ReplacedTypes | Feature::ReplacedParameters => {
            in_a_package(feature)
        }
        _ => Moot("the functions of a drop-in file have C's own signatures"),
    }
}

fn in_a_package(feature: Feature) -> Support {
    match feature {
        Feature::DirectLinking => Yes("every symbol is bound on loading"),
        Feature::Shim => Yes("compiled when first needed"),
        Feature::Groups => Yes("a file each"),
        Feature::Outputs => Yes("results; several are a named tuple"),
        Feature::Spaces => Yes("pointer types"),
        Feature::Arrays => Yes("arrays"),
        Feature::Room => Yes("checked where the size is known"),
        Feature::Typing => Yes("converts a number, and checks an element type"),
        Feature::Sides => Yes("checked by the type of the argument"),
        Feature::Remembering => Yes("for an owned handle"),
        Feature::Nullable => Yes("`nothing`"),
        Feature::FixedValues => Yes("hidden"),
        Feature::Defaults => Yes("optional and keyword arguments"),
        Feature::Indexes => Yes("shifted and checked"),
        Feature::Conversions => Yes("any array"),
        Feature::Vectorizing => Moot("any function can be broadcast"),
        Feature::Listening => Yes("the exception's message"),
        Feature::Starting => Yes("before the first call"),
        Feature::Retyping => Yes("types"),
        Feature::OutParameters => Moot("Julia has no `out` parameters"),
        Feature::NamedResults => Moot("a named tuple has no type to name"),
        Feature::ResultVectors => Moot("a named tuple serves"),
        Feature::Errors => Yes("exceptions"),
        Feature::Retrying => Yes("collects, and tries again"),
        Feature::Handles => Yes("freed by the collector"),
        Feature::Contexts => Yes("entered to free"),
        Feature::Capturing => Yes("finalizers wait"),
        Feature::Locking => Yes("a `ReentrantLock`"),
        Feature::Keeping => Yes("kept from the collector"),
        Feature::Closures => Yes("any function"),
        Feature::SingleUseClosures => Yes("let go after its call"),
        Feature::Blocking => Yes("a GC-safe call"),
        Feature::Initializer => Yes("skips the `initializer`"),
        Feature::ReplacedTypes => Yes("your type"),
        Feature::ReplacedParameters => Yes("your type"),
    }
}
