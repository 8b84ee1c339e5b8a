//! C's declarations.

use super::{Doc, HeaderId, Layout, Scalar, Signature, Type};
use serde::{Deserialize, Serialize};

/// What every declaration has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub header: HeaderId,
    /// For messages and ordering. It must not reach generated files, or every edit would change them.
    pub line: u32,
    pub doc: Doc,
    /// The attribute's message, which may be empty.
    pub deprecated: Option<String>,
}

impl Origin {
    /// The line of a declaration that is kept from an earlier version of the headers: after all others.
    pub const RETIRED: u32 = u32::MAX;

    /// The line of a declaration that is added to the headers' own, as the C library's `free` is.
    pub const ADDED: u32 = 0;

    /// The line of a type that only another platform declares, and that one of that platform's functions needs.
    pub const BORROWED: u32 = u32::MAX - 1;

    pub fn is_borrowed(&self) -> bool {
        self.line == Self::BORROWED
    }

    pub fn is_added(&self) -> bool {
        self.line == Self::ADDED
    }

    pub fn is_retired(&self) -> bool {
        self.line == Self::RETIRED
    }
}

/// Where the name of a record or an enum comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Naming {
    /// `struct foo`.
    Tag,
    /// `typedef struct {...} foo`. That typedef is not in the unit: its uses are the record itself.
    Typedef,
    /// C has no name for it. Ours is made from its owner and member, or from its first enumerator.
    Derived,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordKind {
    Struct,
    Union,
}

/// A struct or a union.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// An identifier, without `struct`.
    pub name: String,
    pub naming: Naming,
    pub kind: RecordKind,
    /// None for an opaque record.
    pub layout: Option<Layout>,
    /// Why it is opaque although the header defines it, in words that a user can act on.
    pub withheld: Option<String>,
    /// Unnamed bit-fields are kept, since they can change how a record is passed.
    pub fields: Vec<Field>,
    pub origin: Origin,
}

/// A member of a [`Record`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// None for an anonymous struct or union, and for an unnamed bit-field.
    pub name: Option<String>,
    pub ty: Type,
    /// From the start of the record.
    pub bit_offset: u64,
    /// Some for a bit-field.
    pub bit_width: Option<u32>,
    pub doc: Doc,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enum {
    /// An identifier, without `enum`.
    pub name: String,
    pub naming: Naming,
    /// The type that stores it.
    pub integer: Scalar,
    pub enumerators: Vec<Enumerator>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enumerator {
    pub name: String,
    pub value: i128,
    pub doc: Doc,
    pub deprecated: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Typedef {
    pub name: String,
    pub ty: Type,
    /// Some when an attribute gives it another alignment than `ty` has.
    pub alignment: Option<u64>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// What C programmers write: `work`, given `#define work work_v2`.
    pub name: String,
    /// The identifier that the compiler sees: `work_v2`. A macro that is a second public name for a
    /// function, rather than the name of its current version, is a function of its own.
    pub declared: String,
    /// What is linked, which an asm label can change; `work@LIB_1` if `.symver` ties it to a version. None for a
    /// `static inline` function.
    pub symbol: Option<String>,
    pub signature: Signature,
    pub withheld: Option<Obstacle>,
    pub origin: Origin,
}

impl Function {
    /// Whether only other platforms declare it.
    pub fn is_absent(&self) -> bool {
        matches!(self.withheld, Some(Obstacle::Absent(_)))
    }
}

/// What stands in the way of calling a function through its symbol and its signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// The name of its calling convention, which is not the platform's usual one.
    Convention(String),
    Overloaded,
    /// It is `inline` as C99 has it, so the library need not have its symbol.
    Inline,
    /// Only other platforms declare it. This is the error that a call raises.
    Absent(String),
}

/// An `extern` variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub symbol: String,
    pub ty: Type,
    pub constant: bool,
    pub thread_local: bool,
    pub origin: Origin,
}

/// A macro with a value, or a `static const`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constant {
    pub name: String,
    /// For a string, `const char *`.
    pub ty: Type,
    pub value: Literal,
    pub origin: Origin,
}

/// The exact value of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Literal {
    /// Of an integer, `_Bool` or enum type.
    Integer(i128),
    /// The bits of an `f64` that equals the value, so that infinities and NaNs can be stored.
    Float(u64),
    /// Without the final NUL. It may hold other NULs, and need not be UTF-8.
    String(Vec<u8>),
    /// An address, such as `((stream_t)1)`.
    Pointer(u64),
}

/// What a [`Macro`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unbound {
    /// Or a `static` object.
    Macro,
    Enum,
    Enumerator,
}

/// A macro, or another declaration, whose value is not known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Macro {
    pub name: String,
    pub what: Unbound,
    /// Some for a function-like macro.
    pub parameters: Option<Vec<String>>,
    /// Why it has no value, in words that a user can act on.
    pub reason: String,
    /// Some if C can work the value out when the program runs.
    pub computed: Option<Computed>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Computed {
    pub ty: Type,
    /// None if only a C compiler can follow the expression.
    pub recipe: Option<Recipe>,
}

/// An expression such as `(start(1), current)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    /// The declared name of each function to call, and its arguments.
    pub calls: Vec<(String, Vec<i128>)>,
    /// A variable goes by its name.
    pub outcome: Outcome<String>,
}

/// The value of a recipe, once its calls have been made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome<V> {
    /// What the last call returned.
    Last,
    Constant(i128),
    /// What a variable holds.
    Read(V),
    Address(V),
}

impl Macro {
    /// One that takes no arguments.
    pub fn new(name: String, reason: String, origin: Origin) -> Self {
        Self { name, what: Unbound::Macro, parameters: None, reason, computed: None, origin }
    }
}
