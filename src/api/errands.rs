//! Calls that a package makes with arguments that never change.

use super::{FunctionId, LibraryId};
use crate::c;
use serde::Serialize;

/// A call of a function in the raw layer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Errand {
    pub function: FunctionId,
    pub arguments: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Operand {
    /// Or an address.
    Integer(i128),
    Listener(Listener),
    /// Only first, and only in a callback's `alarm`: the pointer that the callback got at this position.
    Parameter(usize),
}

/// A function of the package's own, through which C describes a failure. It returns zero.
///
/// Each thread has its own account of what has been *heard*: the texts in their order, joined by `; `, and the first code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listener {
    /// Of numbers and pointers only.
    pub signature: c::Signature,
    /// The position of the parameter that is the text.
    pub text: usize,
    /// Or else that parameter points at a record, which has the text's address this many bytes in.
    pub offset: Option<u64>,
    /// The position of the parameter that is the code. Without one, the code is -1.
    pub code: Option<usize>,
}

/// What a macro does that is computed when the program runs. No status is checked, as in C.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Recipe {
    /// None has a listener.
    pub errands: Vec<Errand>,
    /// The value has the size of the macro's type. A variable is its symbol, and its library if that is known.
    pub outcome: c::Outcome<(String, Option<LibraryId>)>,
}

impl Errand {
    pub fn listener(&self) -> Option<&Listener> {
        self.arguments.iter().find_map(|operand| if let Operand::Listener(it) = operand { Some(it) } else { None })
    }
}
