//! How a library reports failure.
//!
//! Every error message holds the call, the code's name and number, and the library's text. A code
//! that the domain does not list still raises the domain's own error.

use super::{ErrorId, FunctionId, Name, Refusal, Source};
use crate::c;
use serde::Serialize;

/// One way of failing, shared by the functions that follow it.
#[derive(Clone, Debug, Serialize)]
pub struct ErrorDomain {
    pub name: Name,
    pub failure: Failure,
    pub code: CodeSource,
    /// The known codes in the header's order, success among them. Of equal values, use the first.
    pub codes: Vec<Code>,
    /// The enum whose enumerators are the codes, if there is one.
    pub enumeration: Option<c::EnumId>,
    pub message: Option<Message>,
    /// The call to make after a failure, whose listener hears the text. What has been heard outranks any other text.
    pub stack: Option<super::Errand>,
    /// The codes that mean that memory ran out.
    pub out_of_memory: Vec<i128>,
}

/// Which statuses are failures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Failure {
    /// Any but these.
    Unless(Vec<i128>),
    Negative,
    /// This integer or address, such as NULL, after C's conversion to the status's type.
    Equals(i128),
    /// Those for which this function, given just the status, returns non-zero.
    Predicate(FunctionId),
}

/// Where the code of a failure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum CodeSource {
    /// It is the status; for a pointer, its address.
    Status,
    /// `errno`, read straight after the call. Without a [`Message`], the text is `strerror`'s.
    Errno,
    /// A function that returns an integer, given just the status, or nothing if it has no parameter.
    Function(FunctionId),
}

#[derive(Clone, Debug, Serialize)]
pub struct Code {
    pub name: Name,
    pub value: i128,
    /// False for a value that means success.
    pub is_failure: bool,
}

/// A function that gives the library's own text, as a borrowed string that may be NULL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Message {
    pub function: FunctionId,
    /// Its first argument.
    pub takes: MessageArgument,
    /// The text comes through a last `const char **` parameter, not as the return value.
    pub through_parameter: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum MessageArgument {
    Nothing,
    Code,
    Status,
}

/// How one function is checked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub domain: ErrorId,
    /// The return value, or a [`Role::Status`](super::Role::Status) parameter.
    pub status: Source,
    /// The status's type: an integer, an enum or a pointer.
    pub ty: c::Type,
    /// Codes, as the domain's [`CodeSource`] gives them, that are no failure here. The status is then among the results.
    pub answers: Vec<i128>,
    pub refusal: Option<Refusal>,
    /// A better text for this call, to use unless it or the handle is NULL.
    pub detail: Option<Detail>,
    /// The call allocates: when memory runs out, collect garbage and try once more.
    pub retry: bool,
}

/// A function that takes just a handle, and returns a borrowed string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Detail {
    pub function: FunctionId,
    /// The position of the handle, which is a `Role::Value` or an output `Role::Reference`.
    pub handle: usize,
    /// A function from that handle to the one that `function` takes, such as its parent.
    pub through: Option<FunctionId>,
}
