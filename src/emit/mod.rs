//! The IR to packages. Each target has a folder here, in `templates` and in `targets`.

pub mod ada;
pub mod common;
pub mod julia;
pub mod r;
mod target;

pub use common::support::{Feature, Support};
pub use common::{banner, probe, shim};
pub use target::{Binding, Job, Joining, Package, Target, Tool, Used, claim};

use crate::diag::Result;
use crate::files::FileSet;
use crate::names::Case;

/// Lists the targets: each gets a [`Language`] and a key in the spec's `targets`.
macro_rules! targets {
    ($($key:ident: $variant:ident,)*) => {
        /// One of the targets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Language {
            $(#[doc = concat!("`", stringify!($key), "`")] $variant,)*
        }

        /// What is truly about one language.
        #[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[schemars(rename = "Targets")]
        pub struct Options {
            $(pub $key: <$key::$variant as Target>::Options,)*
        }

        impl Language {
            /// Every target.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name in specs, in reports and on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $key::$variant::NAME,)* }
            }

            /// The style of its names, unless the spec says otherwise.
            #[doc(hidden)]
            pub fn case(self) -> Case {
                match self { $(Self::$variant => $key::$variant::CASE,)* }
            }

            /// The programs that build and run its packages.
            #[doc(hidden)]
            pub fn tools(self) -> &'static [Tool] {
                match self { $(Self::$variant => $key::$variant::TOOLS,)* }
            }

            /// See [`Target::CALLS_BY_NAME`].
            #[doc(hidden)]
            pub fn calls_by_name(self) -> bool {
                match self { $(Self::$variant => $key::$variant::CALLS_BY_NAME,)* }
            }

            /// The folder that the spec gives for its package, relative to the spec.
            #[doc(hidden)]
            pub fn folder(self, options: &Options) -> Option<&str> {
                match self { $(Self::$variant => $key::$variant::folder(&options.$key),)* }
            }

            /// See [`Target::support`].
            #[doc(hidden)]
            pub fn support(self, feature: Feature, options: &Options) -> Support {
                match self { $(Self::$variant => $key::$variant::support(feature, &options.$key),)* }
            }

            /// Generates its package.
            #[doc(hidden)]
            pub fn emit(self, job: &Job<Options>) -> Result<Package> {
                match self { $(Self::$variant => $key::$variant::emit(&job.narrow(|all| &all.$key)),)* }
            }

            /// See [`Target::join`].
            #[doc(hidden)]
            pub fn join(self, joining: Joining) -> Result<FileSet> {
                match self { $(Self::$variant => $key::$variant::join(joining),)* }
            }

            /// A program that reports `facts` as its package sees them.
            #[doc(hidden)]
            pub fn warnings(self, job: &Job<Options>) -> Vec<crate::diag::Diagnostic> {
                match self { $(Self::$variant => $key::$variant::warnings(&job.narrow(|all| &all.$key)),)* }
            }

            #[doc(hidden)]
            pub fn probe(self, job: &Job<Options>, facts: &[probe::Fact]) -> Result<probe::Probe> {
                match self { $(Self::$variant => $key::$variant::probe(&job.narrow(|all| &all.$key), facts),)* }
            }
        }
    };
}

targets! {
    r: R,
    julia: Julia,
    ada: Ada,
}
