//! What a spec can ask of a target, and how a target answers.

/// Lists the features, each with the words by which a spec asks for it.
macro_rules! features {
    ($($variant:ident $keys:literal,)*) => {
        /// Something in a spec that each target must carry out in its own way.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $(#[doc = $keys] $variant,)*
        }

        impl Feature {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// For messages and the manual.
            pub fn keys(self) -> &'static str {
                match self { $(Self::$variant => $keys,)* }
            }
        }
    };
}

features! {
    DirectLinking "`link: direct`",
    Shim "`shim`",
    Groups "`groups` and `group`",
    Outputs "`direction`",
    Spaces "`space`",
    Arrays "`length` and `query`",
    Room "`at_least`",
    Typing "`typed_by`",
    Sides "`device_when`",
    Remembering "`remembers`",
    Nullable "`nullable`",
    FixedValues "`value`",
    Defaults "`default`",
    Indexes "`counts_from`",
    Conversions "`conversions`",
    Vectorizing "`vectorize`",
    Retyping "`as`",
    OutParameters "`result: parameter`",
    NamedResults "`results`",
    ResultVectors "`as_vector`",
    Errors "`errors`",
    Listening "`handler` and `stack`",
    Starting "`on_load`",
    Retrying "`out_of_memory`",
    Handles "`handles`",
    Contexts "`contexts`",
    Keeping "`kept_by`",
    Capturing "`capture`",
    Locking "`lock`",
    Closures "`user_data` and `scope`",
    SingleUseClosures "`scope: once`",
    Blocking "`blocking`",
    Initializer "`initialize`",
    ReplacedTypes "`replace` on a type",
    ReplacedParameters "`replace` on a parameter",
}

/// Each text is a short phrase for the manual's table, in Markdown, with no final stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// How it shows in the language.
    Yes(&'static str),
    /// Why the package is right without it. A spec that asks for it gets a note if no target of the run has a use for it.
    Moot(&'static str),
    /// What the package does instead. A spec that asks for it gets a warning.
    No(&'static str),
}
