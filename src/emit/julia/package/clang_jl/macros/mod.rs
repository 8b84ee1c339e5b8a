//! Macros, translated as text.
//!
//! Text can mean something else in Julia: `0x01 << 8` is 0 there. So the value of each translation is worked out by
//! Julia's rules, and where that is not the C compiler's value, the constant gets the compiler's instead.

mod definitions;
mod syntax;
mod translation;
mod value;

pub use definitions::Macros;
