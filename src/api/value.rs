//! What a C value means.

use super::{DistinctId, Formula, FunctionId, HandleId, Source, Typing};
use crate::c;
use serde::{Deserialize, Serialize};

/// One C value, and how the user sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Value {
    /// How C stores it.
    pub ty: c::Type,
    pub meaning: Meaning,
    /// For a pointer of any meaning: NULL is allowed as an argument, or expected as a result. NULL
    /// from C must never crash, whatever this says.
    pub nullable: bool,
}

impl Value {
    /// What frees a string or a slice once it has been copied.
    pub fn deallocator(&self) -> Option<FunctionId> {
        match &self.meaning {
            Meaning::String { free } | Meaning::Wide { free, .. } => *free,
            Meaning::Slice(slice) => slice.free,
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Meaning {
    /// An integer or a floating-point number.
    Number(c::Scalar),
    /// `_Bool`, or an integer of which only zero and non-zero matter.
    Boolean,
    /// An enum or a flag set. C's type may be a plain integer, even of another width.
    Enum(c::EnumId),
    /// A record by value.
    Record(c::RecordId),
    /// Over an integer, or over a borrowed string.
    Distinct(DistinctId),
    /// Text that ends in NUL. C's type is a pointer to bytes or to `void`; in a field, also an array of bytes.
    String {
        /// Only for a result: what frees it, once it has been copied. It takes just the pointer.
        free: Option<FunctionId>,
    },
    /// Likewise, but in UTF-16 or UTF-32. It is never an element or a field.
    Wide {
        /// An integer of two or four bytes.
        unit: c::Scalar,
        free: Option<FunctionId>,
    },
    Handle(HandleUse),
    /// An address that the user supplies or receives. C's type may be an integer.
    Pointer(Pointer),
    /// A pointer to a function, with no closure behind it. Where C hands it out, it can be called through this function.
    Function(Option<FunctionId>),
    /// Only for a result or a callback's argument: an array in C's memory, to be copied.
    Slice(Box<Slice>),
    /// A complex number, a vector, an array in a record, or a type known only by its layout: see `ty`.
    Other,
}

/// The kind of memory that a pointer points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Host,
    Device,
    Either,
    /// Nothing decided it. Targets treat it as host memory.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pointer {
    /// What it points at; `void` for an integer that is an address.
    pub to: c::Type,
    /// C only reads through it, so an immutable array or a copy will do.
    pub read_only: bool,
    /// One for each level of `T **`, outermost first. Never empty.
    pub spaces: Vec<Space>,
    /// It points at a single value, not at an array. If it is also read-only and may be on the host,
    /// a plain value will do.
    pub single: bool,
    /// How much C will touch. Where the size of an argument is known, a shorter one is an error.
    pub at_least: Option<Box<Extent>>,
    /// Only for a `void *`. Its elements are then of that type, and not bytes.
    pub typing: Option<Box<Typing>>,
    /// Only in either space: whether C takes it for device memory in this call.
    pub on_device: Option<Box<Formula>>,
}

impl Pointer {
    /// The memory that the pointer itself points at.
    pub fn space(&self) -> Space {
        self.spaces.first().copied().unwrap_or(Space::Unknown)
    }
}

/// An amount of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Extent {
    pub formula: Formula,
    pub unit: Unit,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Amount {
    Fixed(u64),
    /// The value, before the call, of the integer parameter at this position.
    Parameter(usize),
    Formula(Formula),
}

/// What a length counts. The elements of `void *` are bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Unit {
    Elements,
    Bytes,
}

/// A handle, as an argument or as a result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HandleUse {
    pub handle: HandleId,
    /// Only for a result: the caller must free it. A null handle is never owned.
    pub owned: bool,
    /// Only for an owned result: C hands it out even when the call fails, so free it before raising.
    pub even_on_failure: bool,
    /// Positions of handle arguments. For a result, the first that is not NULL must outlive it. For an argument that C
    /// takes over, the one that takes it, which becomes its parent if it has none.
    pub parents: Vec<usize>,
    /// Only for memory: its size in bytes.
    pub size: Option<Box<Formula>>,
}

/// An array that C hands over.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Slice {
    /// An `unsigned char` for `void *`. Never owned, and never a slice.
    pub element: Value,
    pub length: SliceLength,
    pub unit: Unit,
    /// The elements are the bytes of a text, so the user sees a string.
    pub text: bool,
    /// What frees the array, once it has been copied. It takes just the pointer.
    pub free: Option<FunctionId>,
    /// C gives NULL for an empty one too, so NULL means that there is none only if this is above zero.
    pub null_when: Option<Formula>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum SliceLength {
    Fixed(u64),
    /// Read after the call; in a callback, one of the callback's own parameters.
    From(Source),
    /// Worked out after the call.
    Formula(Formula),
    /// Asked after the call.
    Call(SizeCall),
    /// It ends before its first null pointer. The elements are pointers.
    Terminated,
}

/// Another function that gives a length. Call its idiomatic wrapper, which has one result, an integer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SizeCall {
    pub function: FunctionId,
    /// For each of that wrapper's arguments, the position of our parameter to pass on. Each is a
    /// `Role::Value`, or a `Role::Count` that is passed by value and is the length of an input.
    pub arguments: Vec<usize>,
}
