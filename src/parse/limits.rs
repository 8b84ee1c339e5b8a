//! The stated limits of size and nesting. Each is far above what real headers need.

/// How deep records may be nested by value.
pub const RECORD_DEPTH: u32 = 32;

/// The most fields that a record may have, with those of the records inside it.
pub const RECORD_FIELDS: u64 = 100_000;

/// The most fields that libclang may have to visit for one record. It walks all of them, with those
/// of the records inside, once for each offset that it is asked for.
pub const RECORD_WORK: u64 = 100_000_000;

/// How deep pointers, arrays, functions and typedefs may be nested in a type.
pub const TYPE_DEPTH: u64 = 100;

/// The most parts (pointers, arrays, typedefs, parameters) that a type may have when written out in full.
pub const TYPE_PARTS: u64 = 2_000;

/// The most tokens that a macro may expand to.
pub const MACRO_TOKENS: u64 = 4_000;

/// How deep macros, and the brackets in them, may be nested.
pub const MACRO_DEPTH: u32 = 200;

/// The processor time that reading the headers may take, in seconds.
pub const PROCESSOR_SECONDS: u64 = 10;

/// The time that reading the headers may take by the clock, in seconds, for a file that never ends.
pub const CLOCK_SECONDS: u64 = 180;

/// The memory that reading the headers may take, in megabytes.
pub const MEGABYTES: u64 = 1_024;
