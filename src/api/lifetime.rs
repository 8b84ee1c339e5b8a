//! Who frees what, and what must stay alive until then.
//!
//! An owned handle is freed exactly once, explicitly or automatically, and any later use is an error.
//! A child keeps its parent alive. Freeing a parent first frees its owned children, and invalidates its
//! borrowed ones. Automatic freeing never raises.

use super::{ContextId, FunctionId, Name, Space};
use crate::c;
use serde::Serialize;

/// A kind of object or of memory that C hands out.
#[derive(Clone, Debug, Serialize)]
pub struct Handle {
    /// The key in the spec's `handles`.
    pub name: Name,
    /// A pointer, an integer, or a record that is passed by value.
    pub ty: c::Type,
    /// It is one of several kinds on that type, so only a rule makes a value one.
    pub is_kind: bool,
    /// For a kind, the handle that every value of the type is, if there is one.
    pub base: Option<super::HandleId>,
    /// Some for a block of memory. It is never the meaning of an argument: it goes wherever a
    /// [`Pointer`](super::Pointer) to that space goes, and each result may have its own C type.
    pub memory: Option<Space>,
    /// The function that frees it, whose only parameter is the handle or, with a
    /// [`Role::Reference`](super::Role::Reference), its address. None if it is never owned here.
    pub free: Option<FunctionId>,
    /// Whether an owned one is freed when the user drops it.
    pub automatic: bool,
    /// It belongs to whichever of these was current when it was made.
    pub context: Option<ContextId>,
    /// It takes just the handle. Call it before the handle is freed in any way, if that still keeps something.
    pub drain: Option<FunctionId>,
    /// It takes nothing. Call it, in the handle's context, before the handle is freed by anything but a wrapper.
    pub wait: Option<FunctionId>,
    /// The same handle in a package that this one `uses`: that package's position, and the handle's there.
    /// Here it is only ever borrowed.
    pub imported: Option<(usize, super::HandleId)>,
}

impl Handle {
    /// Whether this package, or one that it uses, may own one.
    pub fn can_be_owned(&self) -> bool {
        self.free.is_some() || self.imported.is_some()
    }

    /// For a record that cannot be told from another as an integer can: an `x` for each byte that counts, and a `.`
    /// for each of padding, which a copy need not preserve.
    pub fn picture(&self, unit: &c::Unit) -> Option<String> {
        let bytes = unit.significant_bytes(&self.ty);
        let is_like_an_integer = matches!(bytes.len(), 1 | 2 | 4 | 8) && !bytes.contains(&false);
        (!is_like_an_integer).then(|| bytes.into_iter().map(|counts| if counts { 'x' } else { '.' }).collect())
    }
}

/// A state that handles belong to, such as a thread's current device. To free such a handle: note the current
/// context, enter the handle's if that is another, free it, and go back.
///
/// Some contexts have a number, by which every package in the process knows them: see [`Context::shared_as`].
#[derive(Clone, Debug, Serialize)]
pub struct Context {
    pub name: Name,
    /// An integer or a pointer.
    pub ty: c::Type,
    /// None if the library has only one context, whose value and number are zero; or if this one is imported.
    pub switching: Option<Switching>,
    pub counting: Option<Counting>,
    /// When the context of some number ends, it does so in every loaded package that has this same name for it,
    /// whether or not one uses the other. Without [`Counting`], a context is an integer, and is its own number.
    pub shared_as: Option<String>,
    /// It is a used package's, which knows all the rest: that package's position, and the context's there.
    pub imported: Option<(usize, ContextId)>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Switching {
    /// Its only parameter points at the context's type, and receives the current one. With no parameter, it returns that.
    pub current: FunctionId,
    /// It makes its only parameter current.
    pub enter: FunctionId,
}

/// C counts the references to a context. To find the context that has some number, retain it and release it again.
/// If the library has only one context, none of these functions takes a number, and `retain` takes nothing at all.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Counting {
    /// It takes the address at which to store the context, and then the number, an integer.
    pub retain: FunctionId,
    /// It takes just the number.
    pub let_go: FunctionId,
    /// After the number, each parameter points at an integer. The last receives zero if the context is gone.
    pub active: Option<FunctionId>,
}

/// What a call does to the ownership of a handle or memory argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Release {
    /// C frees it. Unless the call refuses, it counts as freed even on failure, since a leak is better than a second free.
    Frees,
    /// C takes it over. The user's object stays usable, but is borrowed from now on.
    Takes,
}

/// The failures after which a call has freed and taken nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Refusal {
    /// Every status that is no success.
    Any,
    /// Those with one of these codes.
    Codes(Vec<i128>),
}

/// C goes on using an argument after the call, so it must stay alive, and in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Keep {
    pub place: Place,
    /// The argument is kept.
    pub itself: bool,
    /// The handles and memory that it leads to are.
    pub contents: bool,
}

/// Where an argument is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The handle, an argument or a result, that keeps it; freeing that lets it go. Wrappers of one
    /// address count as one holder, and so does NULL. None when the package itself keeps it.
    pub holder: Option<super::Source>,
    pub pool: Pool,
    /// The position of the argument whose value divides the pool.
    pub key: Option<usize>,
    /// It replaces what was there, as a setter does, instead of adding to it.
    pub replaces: bool,
}

/// A set of kept arguments that are let go together. It is a position in [`Api::pools`](super::Api::pools).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Pool(pub usize);

#[derive(Clone, Debug, Default, Serialize)]
pub struct PoolIdentity {
    /// The spec's `kept_as`.
    pub name: Option<String>,
    /// It is a used package's, whose functions let it go: that package's position, and the pool's there.
    pub imported: Option<(usize, Pool)>,
    /// The library lets the user free what is in it, as CUDA does the memory of queued work.
    pub is_loose: bool,
}

/// What a successful call does beyond its results. It does not happen when the status is only an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Effect {
    /// C has finished with a pool: that of the handle argument at this position, or else every holder's; and the part
    /// under the argument at `key`, or else all of it.
    LetsGo { pool: Pool, holder: Option<usize>, key: Option<usize> },
    /// The handle at `marker` now stands for all that the one at `holder` has been given.
    Marks { marker: usize, holder: usize },
    /// C has finished with as much of a pool as the handle at this position stands for.
    Reaches { pool: Pool, marker: usize },
    /// A context has one more reference. Its number is the argument at this position.
    Retains { context: ContextId, number: Option<usize> },
    /// A context is gone, and with it the handles that belong to it.
    Ends { context: ContextId, which: Ended },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Ended {
    /// The argument at this position.
    Argument(usize),
    /// The one that was current before the call.
    Current,
    /// The one that this function gave, before the call, for the argument at this position.
    Found(FunctionId, usize),
    /// The one whose number is the argument at this position; or the only one.
    Numbered(Option<usize>),
    /// Likewise, but only if this was its last reference.
    Released(Option<usize>),
    /// It cannot be told which. All handles that exist stay usable, but none is freed automatically any more.
    Unknown,
}

/// A function's part in capturing: C records the work that it is given, to run it later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Capturing {
    /// A capture begins on the handle at this position. With `into`, the work goes to that handle, which exists already.
    Begins { on: usize, into: Option<usize> },
    /// It ends, and the handle at `work` needs all that was given to C meanwhile.
    Ends { on: usize, work: super::Source },
    /// Its work may be recorded.
    IsRecorded,
}

/// The lock that a package's calls take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Lock {
    Own,
    /// That of the used package at this position, since the two libraries work on the same objects.
    Used(usize),
}
