//! Functions, and the part that each parameter plays. `lower` turns these into the steps of a call.

use super::{
    Amount, Capturing, Check, Decision, Effect, Formula, FunctionId, Keep, LibraryId, Meaning, Name, Notes, PerTarget,
    Release, Remembering, SizeCall, Space, Unit, Value,
};
use crate::c;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub struct Function {
    pub name: Name,
    /// The identifier that the compiler sees, such as `work_v2`; for a variadic form, the variadic function's.
    pub declared: String,
    pub linkage: Linkage,
    /// C's exact signature, which is the raw layer's. That of a variadic form lists every argument.
    pub signature: c::Signature,
    /// Parallel to the signature's.
    pub parameters: Vec<Parameter>,
    /// None for `void`.
    pub returns: Option<Value>,
    /// What was decided about the return value.
    pub return_decisions: Vec<Decision>,
    pub check: Option<Check>,
    pub query: Option<Query>,
    /// What the wrapper gives back, the return value first.
    pub results: Vec<Output>,
    /// The record that holds several results. Functions that share a name have the same fields and types.
    pub results_name: Name,
    /// Several numeric results come as a named vector, in a language that has one.
    pub results_as_vector: bool,
    /// Its arguments and its one result are numbers that are passed as they are, and it takes vectors of them too.
    pub is_vectorized: bool,
    /// It fails if the package's error handler is called meanwhile.
    pub heeds: bool,
    pub effects: Vec<Effect>,
    pub remembering: Vec<Remembering>,
    /// The integer arguments and results that C counts from zero, each with the number that the user counts from.
    pub indexes: Vec<(Source, u8)>,
    /// It has its effects only when it returns this integer.
    pub done_when: Option<i128>,
    pub capturing: Option<Capturing>,
    /// It frees its arguments even while a holder keeps them.
    pub frees_kept: bool,
    /// It takes the package's lock.
    pub locks: bool,
    /// It may block, or call back from another thread, so a collector must be able to run meanwhile.
    pub blocking: bool,
    /// The package's initializer hook, if it has one, runs before the call.
    pub initialize: bool,
    pub origin: c::Origin,
    pub notes: Notes,
}

/// How a function is reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Linkage {
    Symbol {
        symbol: String,
        /// None to try each library in turn.
        library: Option<LibraryId>,
        /// For a form of a variadic function, how many parameters come before the `...`. The types of
        /// the rest have already had C's default promotions.
        fixed_parameters: Option<usize>,
    },
    /// Only the shim can reach it.
    Shim(InShim),
    /// Its first parameter points at the function to call, which gets the rest.
    Pointer,
    /// It is a macro, and has no parameters.
    Recipe(super::Recipe),
    /// Only other platforms have it. A call raises an error with this text.
    Absent(String),
}

/// What the shim does with a function's declared name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum InShim {
    /// It calls a `static inline` function, a function-like macro, or one with a calling convention of its own.
    Call,
    /// Likewise, but it must make the function's definition its own, as C99 leaves that to some other file.
    Inline,
    /// It evaluates a macro that takes no arguments, or a `static` object.
    Value,
    /// It takes the address of a thread-local variable.
    Address,
}

#[derive(Clone, Debug, Serialize)]
pub struct Parameter {
    /// Made up from its position when C gives none; unique among the function's C names.
    pub name: Name,
    pub ty: c::Type,
    pub role: Role,
    pub direction: Direction,
    /// A rule gives its direction or its shape, so its role is no mere inference.
    pub stated: bool,
    /// One for each level of pointer, outermost first. Empty when it is no address.
    pub spaces: Vec<Space>,
    /// The type to write in the raw signature, in the target's own language, whatever the rest says.
    pub replacement: PerTarget<String>,
    /// For an array of arrays of numbers, the length of each dimension where that is known. Otherwise empty.
    pub dimensions: Vec<Option<Formula>>,
    /// Only for a [`Role::Value`], or for an argument that may be left out.
    pub default: Option<Fallback>,
    pub release: Option<Release>,
    pub keep: Option<Keep>,
    pub decisions: Vec<Decision>,
}

/// What an argument is when the user leaves it out.
#[derive(Clone, Debug, Serialize)]
pub struct Fallback {
    /// An integer or a floating-point number, as the parameter's type is; or the null pointer.
    pub literal: c::Literal,
    /// The constant or the enumerator that the spec named, which every target has.
    pub name: Option<super::Item>,
}

/// Which way data moves through a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    In,
    Out,
    InOut,
    /// A writable pointer that nothing decided.
    Unknown,
}

/// The part that a parameter plays in the wrapper.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Role {
    /// An argument that is passed as it is. This covers every pointer whose memory the user manages.
    Value(Value),
    /// A pointer to one value, which the wrapper holds in host memory. By the parameter's direction,
    /// which is never unknown, it is an argument, a result or both.
    Reference {
        value: Value,
        /// Only for an input: the user may leave it out, and C gets NULL.
        optional: bool,
    },
    /// A pointer to an array in host memory.
    Array(Array),
    /// A record that carries an array in host memory.
    Span(Span),
    /// A length or a capacity.
    Count(Count),
    /// Hidden: this integer, or for a pointer this address, is always passed.
    Fixed(i128),
    /// Hidden: a pointer through which C reports the status, of the [`Check`]'s type.
    Status,
    Callback(Callback),
    /// Hidden: the user-data pointer of the callback at this position.
    UserData(usize),
}

/// By the parameter's direction: an input is an argument; an output is allocated by the wrapper and
/// is a result; an unknown one is an argument that C may change in place; an in-out one is that too,
/// and also an [`Output::updated`] result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Array {
    /// An `unsigned char` for `void *`. Never a slice.
    pub element: Value,
    pub length: ArrayLength,
    /// What `length` and `used` count.
    pub unit: Unit,
    /// The elements are the bytes of a text, or for an output its wide characters, so the user sees a string. An input is passed with a
    /// final NUL that its length leaves out; an output ends at its first NUL, or else at its length.
    pub text: bool,
    /// The spec says how many bytes of that text C filled, and not that it is a string. So a NUL does not end it.
    pub counted: bool,
    /// Only for an output: how much of it C filled, read after the call, and never trusted past the length.
    pub used: Option<Used>,
    /// Only for an argument: the user may leave it out, and C gets NULL and a length of zero.
    pub optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Used {
    At(Source),
    Formula(Formula),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum ArrayLength {
    /// An argument of another fixed length is an error. A parameter here is a [`Role::Count`], or for
    /// an output perhaps a number's [`Role::Value`] or a [`Role::Fixed`].
    Known(Amount),
    /// Only for an output: the answer to the function's [`Query`], plus one for a text.
    Queried,
    /// Only for an output: what another function says beforehand, plus one for a text.
    Call(SizeCall),
    /// Only for an input of pointers: the wrapper adds a null pointer at the end.
    Terminated,
}

/// An integer parameter that holds the length of arrays.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Count {
    pub ty: c::Type,
    /// The parameter is a pointer to `ty`, and C may change the value.
    pub by_reference: bool,
    pub initial: Initial,
}

/// The value of a [`Count`] before the call. One that does not fit its type is an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Initial {
    /// The user gives it: the capacity of an output.
    Argument,
    /// Hidden: the length, in each one's unit, of the array arguments at these positions. It is an
    /// error if those that are present differ.
    LengthOf(Vec<usize>),
    /// Hidden: the length of the output array at this position, which is queried or asked of another
    /// function. It is zero in the query itself.
    CapacityOf(usize),
    /// Hidden.
    Fixed(u64),
}

/// Ask for the size first: the same call, with NULL for each [`ArrayLength::Queried`] array. When the
/// answer is zero the second call is not made, and the arrays are empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Query {
    pub answer: Source,
    /// The codes that are no failure in this first call.
    pub tolerated: Vec<i128>,
    /// Otherwise that call gets empty arrays.
    pub with_null: bool,
}

/// A record with a pointer and a length, such as `struct iovec`; the wrapper builds it, and zeros its
/// other fields. For an input the argument is the array, and `position` makes a result: how much C
/// consumed. For an output the argument is the capacity, and the result is the array, cut to
/// `position`, or else to `length` as C left it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Span {
    pub record: c::RecordId,
    /// The parameter points at the record rather than being it. Always so for an output.
    pub by_reference: bool,
    /// An `unsigned char` for `void *`; always a number.
    pub element: Value,
    pub unit: Unit,
    /// Positions among the record's fields.
    pub data: usize,
    pub length: usize,
    pub position: Option<usize>,
}

/// A function or closure of the user's that C calls. An error inside it never unwinds through C: C
/// gets `on_error`, and the error is raised when a wrapper next returns from C on that thread.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Callback {
    /// The signature that C calls; never variadic.
    pub signature: c::Signature,
    /// Parallel to the signature's.
    pub parameters: Vec<CallbackParameter>,
    /// None for `void`. Never a string, a slice or a distinct string.
    pub returns: Option<Value>,
    /// The position of the function's [`Role::UserData`], or of the record's field. None when C has no such pointer, or
    /// an earlier callback has it to itself.
    pub user_data: Option<usize>,
    /// The user data is a *bundle*, which leads to several closures, and this one has this position in it.
    pub member: Option<usize>,
    /// No parameter is the user data, but this function returns it, given the parameter at this position.
    pub finder: Option<(FunctionId, usize)>,
    pub scope: Scope,
    /// An integer or an address; a record comes back as zeros.
    pub on_error: i128,
    /// The call that tells C of an error, if the callback returns nothing. Its status is ignored.
    pub alarm: Option<super::Errand>,
    /// The user may leave it out, and C gets NULL.
    pub optional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CallbackParameter {
    pub name: Name,
    pub role: CallbackRole,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum CallbackRole {
    /// Passed on to the user's function. Handles are borrowed, and strings and slices are copies.
    Value(Value),
    /// Hidden: the user-data pointer.
    UserData,
    /// Hidden: the length of a slice, or a value that the spec hides.
    Hidden,
}

/// How long C may call a callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Scope {
    /// Until the function returns.
    Call,
    /// Once, perhaps later.
    Once,
    /// As the parameter's [`Keep`] says.
    Kept,
    Forever,
}

/// Where a value is found after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Source {
    Return,
    /// The parameter at this position, or what it points at.
    Parameter(usize),
}

/// One result of a wrapper.
#[derive(Clone, Debug, Serialize)]
pub struct Output {
    /// Its field in the record of several results.
    pub name: Name,
    pub source: Source,
    /// It is an in-out argument. A language that can change an argument in place may do that instead.
    pub updated: bool,
    /// The spec prefers an `out` parameter, in a language that has them.
    pub as_parameter: bool,
    /// Only for a pointer or a record: the position of the argument that it points into.
    pub view_of: Option<usize>,
    /// Only for a plain value behind a pointer: C gives it even when it fails, and the error then carries it.
    pub is_carried: bool,
}

impl Parameter {
    /// The position of the handle that takes this argument over, if that is known.
    pub fn taker(&self) -> Option<usize> {
        let Role::Value(Value { meaning: Meaning::Handle(handle), .. }) = &self.role else { return None };
        handle.parents.first().copied()
    }

    /// Whether the wrapper takes it from the user.
    pub fn is_argument(&self) -> bool {
        match &self.role {
            Role::Value(_) | Role::Span(_) | Role::Callback(_) => true,
            Role::Reference { .. } | Role::Array(_) => self.direction != Direction::Out,
            Role::Count(count) => count.initial == Initial::Argument,
            Role::Fixed(_) | Role::Status | Role::UserData(_) => false,
        }
    }
}

impl Function {
    /// The parameters that the wrapper takes, in C's order, with their positions.
    pub fn arguments(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_argument())
    }

    /// The values that it takes and gives, an array's element standing for the array.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let parameters = self.parameters.iter().filter_map(|parameter| match &parameter.role {
            Role::Value(value) | Role::Reference { value, .. } => Some(value),
            Role::Array(array) => Some(&array.element),
            _ => None,
        });
        self.returns.iter().chain(parameters)
    }

    /// The user's number for C's zero.
    pub fn counts_from(&self, source: Source) -> u8 {
        self.indexes.iter().find(|(index, _)| *index == source).map_or(0, |(_, first)| *first)
    }

    pub fn is_only_in_shim(&self) -> bool {
        matches!(self.linkage, Linkage::Shim(_))
    }

    /// Whether C has no such function, and the spec did not ask for it.
    pub fn is_added(&self) -> bool {
        matches!(self.linkage, Linkage::Pointer | Linkage::Recipe(_) | Linkage::Shim(InShim::Value | InShim::Address))
    }

    /// The signature of what is called.
    pub fn called(&self) -> std::borrow::Cow<'_, c::Signature> {
        let mut signature = std::borrow::Cow::Borrowed(&self.signature);
        if self.linkage == Linkage::Pointer {
            signature.to_mut().parameters.remove(0);
        }
        signature
    }

    /// What is linked.
    pub fn symbol(&self) -> Option<&str> {
        match &self.linkage {
            Linkage::Symbol { symbol, .. } => Some(symbol),
            _ => None,
        }
    }
}
