//! What a call does: typed storage, and then steps. This is the contract between the stage and the targets.
//!
//! A handle that no wrapper frees, because it was dropped or closed or its parent is going, is freed in these steps:
//!
//! 1. If it was dropped, wait until this thread is in no callback and, with `Api::captures`, no capture is open.
//! 2. Free what depends on it. If a child refuses, stop.
//! 3. Take the lock, if the plan of its `free` does, and enter its context.
//! 4. Call its `wait`, and its `drain` if it keeps anything. Their failures are ignored.
//! 5. Call its `free`. After a [`Plan::refusal`] it is as it was, and if it was dropped it is tried again at the next
//!    safe moment and at exit. After anything else it is freed, as by [`Op::MarkFreed`].
//!
//! An owned handle is *needed* while it, or something under it, is in use by a call that has called back; or is kept by
//! a holder that is not under it, in a pool that is not loose, unless a capture is open on it. Closing one that is needed
//! ends its names at once, and it is then freed like one that was dropped.

use crate::api::{
    ContextId, Direction, ErrorId, Fallback, Formula, FunctionId, HandleId, Name, PerTarget, Pool, Refusal, Space,
    Term, Typing, Unit, Value,
};
use crate::c;
use serde::Serialize;

/// One wrapper, in no language.
#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    /// One for each of C's parameters, in order; then [`Plan::returned`]; then any that the steps need for themselves.
    pub slots: Vec<Slot>,
    /// The slot for what C returns. Its position is the number of C's parameters.
    pub returned: SlotId,
    /// None if the function is not checked.
    pub status: Option<Status>,
    /// The whole body runs under the package's lock, which a thread may take again and which any way out gives back.
    pub locks: bool,
    /// No holder makes a handle needed, for [`Op::PutOffFree`] and [`Op::PrepareToFree`].
    pub frees_kept: bool,
    /// The last step is [`Op::Return`], or a [`Op::Hold`] that ends in it.
    pub body: Vec<Op>,
    /// What the user gets, the return value first.
    pub results: Vec<Output>,
}

/// A position in [`Plan::slots`] or [`Callback::slots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct SlotId(pub usize);

#[derive(Clone, Debug, Serialize)]
pub struct Slot {
    /// For a slot that is no parameter, only a suggestion, which may collide with another.
    pub name: Name,
    /// As C declares it.
    pub ty: c::Type,
    pub storage: Storage,
    pub given: Given,
    pub direction: Direction,
    /// A rule gives its direction or its shape, so its storage is no mere inference.
    pub stated: bool,
    /// One for each level of pointer, outermost first. Empty when it is no address.
    pub spaces: Vec<Space>,
    /// The user's own type for it, in the target's language.
    pub replacement: PerTarget<String>,
    pub lasts: Lasts,
    pub default: Option<Fallback>,
    /// The user's number for C's zero. Another wrapper that is asked gets the user's number.
    pub counts_from: u8,
}

/// What a slot holds, and so what C gets for it. Of a [`Value`], a target reads only how it is typed: who frees it
/// and how large it must be are in the steps.
#[derive(Clone, Debug, Serialize)]
pub enum Storage {
    /// Nothing for the user: C returns `void`, or this is a hidden parameter of a callback, such as a length.
    Unused,
    /// One value, which is passed as it is. A nullable handle that is an integer has zero for NULL.
    Value(Value),
    /// One value in the wrapper's memory. C gets its address.
    Cell(Value),
    /// An array in host memory. C gets its address, which is NULL only if the user left the array out: never for an
    /// empty one.
    Array(Elements),
    /// An array, and a record that carries it. C gets the record or its address.
    Span(Span),
    /// This integer, or for a pointer this address.
    Constant(i128),
    /// A function of the user's. C gets an entry point that calls it.
    Closure(Box<Callback>),
    /// The pointer that leads the entry point to the closure in this slot; NULL if that was left out.
    UserData(SlotId),
    /// The pointer that leads the entry points to the closures that an [`Op::Bundle`] lists.
    Bundle,
    /// A size that the steps work out. C does not get it.
    Size,
    /// A context that the steps note. C does not get it.
    Context(ContextId),
}

/// Whether a slot is one of the wrapper's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Given {
    Never,
    Always,
    /// The user may leave it out, and C then gets NULL.
    Optionally,
}

/// How long the form of an argument that C sees, such as a copy of a string, must stay alive and in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Lasts {
    /// Until C returns.
    Call,
    /// Until the wrapper does: an [`Op::Hold`] lists it.
    Wrapper,
    /// Beyond that: an [`Op::Keep`] lists it, or a result is a [`Reading::View`] of it.
    Kept,
}

/// By the slot's direction: an input is only read; an output is allocated by the wrapper; any other is an argument
/// that C may change in place.
#[derive(Clone, Debug, Serialize)]
pub struct Elements {
    /// An `unsigned char` for `void *`.
    pub element: Value,
    /// What every length of this array counts.
    pub unit: Unit,
    /// The user sees a string. An input gets a final NUL that its length leaves out; a result ends at its first NUL.
    pub text: bool,
    /// Unless this is set: the result then has all that C filled, but for the NULs at its end.
    pub counted: bool,
    /// An input of pointers, to which the wrapper adds a null one.
    pub terminated: bool,
}

/// For an input the argument is the array, and for an output its capacity. The record's other fields start as zeros
/// or as their presets.
#[derive(Clone, Debug, Serialize)]
pub struct Span {
    pub elements: Elements,
    pub record: c::RecordId,
    pub by_reference: bool,
    /// Positions among the record's fields.
    pub data: usize,
    pub length: usize,
}

/// What an entry point does when C calls it: read `arguments`, call the user's function, and convert its result.
///
/// An error inside never unwinds through C. C gets `on_error`, and the first such error waits for an [`Op::Rethrow`]
/// or an [`Op::Check`]. A closure that lives for the [`Life::Call`] is not run again after its error.
#[derive(Clone, Debug, Serialize)]
pub struct Callback {
    /// Never variadic.
    pub signature: c::Signature,
    /// One for each of the signature's parameters, and then `returned`. Each is a [`Storage::Value`] or unused.
    pub slots: Vec<Slot>,
    pub returned: SlotId,
    /// What the user's function is given. Nothing here is owned or freed.
    pub arguments: Vec<Output>,
    /// The parameter that gets the [`Storage::UserData`] back. Without one, each live closure needs its own entry point.
    pub user_data: Option<SlotId>,
    /// That parameter is not the user data, but this function returns it, given the parameter.
    pub finder: Option<FunctionId>,
    /// The user data is a bundle, in which the closure has this position.
    pub member: Option<usize>,
    pub life: Life,
    /// An integer or an address; a record comes back as zeros.
    pub on_error: i128,
    /// The call to make after an error, before C goes on.
    pub alarm: Option<crate::api::Errand>,
}

/// A field that takes a closure. The record's user data becomes a bundle, which lives as long as the record, or as
/// whatever keeps the record's contents. It is an error to give the record other user data too.
#[derive(Clone, Debug, Serialize)]
pub struct FieldClosure {
    pub record: c::RecordId,
    /// Positions among the record's fields.
    pub field: usize,
    pub user_data: usize,
    pub callback: Callback,
}

/// When an installed closure, and its entry point, may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Life {
    /// At its [`Op::Uninstall`].
    Call,
    /// When C has called it once.
    Once,
    /// When what an [`Op::Keep`] gave it to lets it go.
    Kept,
    Forever,
}

/// Where a call's status is, and how it is judged.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Status {
    pub domain: ErrorId,
    /// The returned value, or a cell.
    pub slot: SlotId,
}

/// A count of bytes or of elements. One that overflows is an error, never a smaller number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Size {
    Fixed(u64),
    /// The integer that a slot holds now. Below zero is an error.
    Of(SlotId),
    /// Likewise, but below zero counts as zero.
    OrZero(SlotId),
    /// The field at this position of a span's record. Below zero counts as zero.
    Field(SlotId, usize),
    /// The one length of these array arguments, each in its own unit. It is an error if those that were given differ,
    /// and zero if none was.
    LengthOf(Vec<SlotId>),
    /// The one result of another function's wrapper, given the arguments in these slots. Below zero is an error.
    Asked(FunctionId, Vec<SlotId>),
    Plus(Box<Size>, u64),
    Times(Box<Size>, u64),
    /// Its positions are slots. As the length of what is in the slot `of`, below zero or beyond 63 bits is an error. With
    /// no such slot, it is clamped to that range.
    Formula {
        formula: Formula,
        of: Option<SlotId>,
    },
}

/// What some terms read that may not be there.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Needs {
    /// The handles that must remember something, each with the name.
    pub notes: Vec<(SlotId, String)>,
    /// The functions that the library must have.
    pub functions: Vec<FunctionId>,
}

/// How often an [`Op::Repeat`] runs at most, since a library might never be satisfied.
pub const MOST_REPEATS: usize = 16;

/// One step. A step that raises ends the wrapper.
#[derive(Clone, Debug, Serialize)]
pub enum Op {
    /// Run the package's initializer hook, if it has one.
    Initialize,
    /// Make the calls of `Api::on_load`, unless that has been done, and forget what this thread has heard.
    Start,
    /// Before its [`Op::Convert`]: if the argument is an array of the language's own, make it the record that this one of
    /// `Api::conversions` describes. If `is_written`, C may change the elements. If `lasts`, C uses them after the call.
    /// A language refuses the array where it could not show C's changes.
    Lend { slot: SlotId, conversion: usize, is_written: bool, lasts: bool },
    /// If C was lent a copy of the user's array, copy that back.
    TakeBack(SlotId),
    /// Make this slot lead to the closures in `members`, by position, for as long as any of them lives.
    Bundle { slot: SlotId, members: Vec<SlotId> },
    /// Before its [`Op::Convert`], say what a `void *` points at, unless the code stands for no type. Memory that is known
    /// to hold numbers of another type is refused, bytes aside. Where a plain value will do, a number is converted.
    GiveType { slot: SlotId, typing: Typing },
    /// Before its [`Op::Convert`]: if the argument is a matrix of the language's own, or has more dimensions, check them and
    /// put its elements in C's order, so that `a[i][j]` is row `i` and column `j`. It may have more rows than C uses.
    Arrange { slot: SlotId, dimensions: Vec<Option<Size>> },
    /// Check an argument's type and range, and put it in its slot, with its records' presets. For a span, that includes
    /// making the record, and an output's array. NULL is refused for a cell, an array or a closure that is
    /// [`Given::Always`], and inside a cell or an array unless its value is nullable. A bare number is refused for a
    /// pointer to one `void` that has been given no type.
    Convert(SlotId),
    /// After its [`Op::Convert`]: refuse an integer below [`Slot::counts_from`], and take that from it.
    IndexToC(SlotId),
    /// Add [`Slot::counts_from`] to an integer result. If its type cannot hold that, free the owned handles among
    /// these results, which have been read, and raise.
    IndexFromC { slot: SlotId, abandoned: Vec<usize> },
    /// Raise an error that names the argument, unless this holds.
    Require(Requirement),
    /// Make a cell hold zeros, and its record's presets. The same cell may be cleared again later.
    Clear(SlotId),
    /// Make an integer value, a cell or a [`Storage::Size`] hold a size. One that does not fit its type is an error.
    /// The same slot may be stored in again later.
    Store { slot: SlotId, size: Size },
    /// Make an output array, of zeros and its records' presets. A length in bytes is rounded up to whole elements.
    Allocate { slot: SlotId, length: Size },
    /// Ask which context is current.
    NoteContext { context: ContextId, into: SlotId },
    /// Ask for a context: `function` takes the address of `into`, and then the argument in `from`. A failure raises.
    FindContext { context: ContextId, function: FunctionId, from: SlotId, into: SlotId },
    /// These arguments stay alive and in place throughout `body`, even if the user holds no other reference to them.
    Hold { slots: Vec<SlotId>, body: Vec<Op> },
    /// From now on C may call this closure, for its [`Life`].
    Install(SlotId),
    /// C will not call this closure again. It may be gone already.
    Uninstall(SlotId),
    /// If the handle in this value or cell is needed, close it and return. The wrapper has no results.
    PutOffFree(SlotId),
    /// The [`Op::Call`] that follows uses the handles and memory in these values, should it call back. With None it uses
    /// more than can be listed, so any may be among them.
    Use(Option<Vec<SlotId>>),
    /// C is about to free the handles or memory in these values, cells or arrays. First refuse, with nothing changed,
    /// if an owned one occurs twice or is needed, or if they belong to different contexts;
    /// then free their owned children, raising
    /// if one refuses; then call the `drain` of each that keeps anything. If no [`Op::MarkFreed`] follows, they stay as they were.
    PrepareToFree(Vec<SlotId>),
    /// Run `body` in the context that those same handles were made in, if they have one, and then go back.
    InContextOf { slots: Vec<SlotId>, body: Vec<Op> },
    /// Call C with the slots of its parameters, but NULL for the arrays in `without`, and fill [`Plan::returned`].
    /// With `errno`, set that to zero once the symbol has been found, and save it as soon as C returns.
    Call { without: Vec<SlotId>, errno: bool },
    /// What [`Op::PrepareToFree`] found in these slots is freed: using it is an error, nothing frees it again, and
    /// what it kept is let go. C may have put something else in a cell meanwhile.
    MarkFreed(Vec<SlotId>),
    /// C has taken over what is in this value or array, so it is borrowed from now on. `taker` becomes a handle's parent,
    /// and what owns the taker keeps the former parent, unless it is under that.
    Disown { slot: SlotId, taker: Option<SlotId> },
    /// Free at once whatever the user has dropped, where that is left to a collector.
    Collect,
    /// Free what C handed out, since the user will not get it.
    Discard(Discard),
    /// Unless the status is a success or its code is `allowed`: describe the failure, run `on_failure`, and raise.
    /// A callback's error that is waiting is raised in place of the failure. The error has the [`Output::is_carried`] results.
    Check { allowed: Vec<i128>, detail: Option<Detail>, on_failure: Vec<Op> },
    /// Run `body` only if the condition holds.
    When { condition: Condition, body: Vec<Op> },
    /// Run `body` only if all that it needs is there. What cannot be known is not checked.
    IfKnown { needs: Needs, body: Vec<Op> },
    /// Run `body` for as long as the status is a success or a `tolerated` code, and `needed` is more than `room` holds.
    Repeat { needed: Size, room: SlotId, tolerated: Vec<i128>, body: Vec<Op> },
    /// The handle in this slot is new, and remembers nothing of any that had its address.
    Forget(SlotId),
    /// From now on the handle in this slot, which has been read if it is a result, has this value under the name, or none.
    Remember { handle: SlotId, name: String, value: Option<Term> },
    /// Make the user's value for this one of [`Plan::results`] now. Its slot is left as C filled it.
    Read(usize),
    /// Keep things alive in the pool of a handle, or with None of the package. With `key`, they go in the part of the pool
    /// that is under that argument's value. With `replaces`, what was there is then let go.
    ///
    /// A holder that is borrowed keeps them until what it is borrowed from is freed, and that counts as keeping them too.
    Keep { kept: Kept, pool: Pool, holder: Option<SlotId>, key: Option<SlotId>, replaces: bool },
    /// Empty the pool of a handle, or with None that of every holder. With `key`, empty only that part.
    LetGo { pool: Pool, holder: Option<SlotId>, key: Option<SlotId> },
    /// From now on the handle in `marker` stands for this moment in the pools of `holder`, and for no earlier mark.
    Mark { marker: SlotId, holder: SlotId },
    /// From the pool of the holder that `marker` has marked, if any, let go of what was last kept before that moment.
    LetGoMarked { pool: Pool, marker: SlotId },
    /// A capture is open on the handle in `on`, which may be NULL, until an [`Op::EndCapture`] on it or until that handle
    /// is freed. Several on one handle are counted. Captures are open for the whole process: for every thread, and for every
    /// package with `Api::captures`, whether or not one uses the other. `into` is lent to the capture.
    BeginCapture { on: SlotId, into: Option<SlotId> },
    /// Every open capture keeps these. With none open, this costs one test of a flag. A closure that is kept so outlives
    /// its [`Life::Once`], and may be called again, until the keeper lets go of it.
    Record(Kept),
    /// Close one capture on this handle, if there is one. The handle in `work`, which has been read, keeps what the capture
    /// kept, but for itself, until it is freed. Without `work`, the handle that was lent does, or else nothing.
    EndCapture { on: SlotId, work: Option<SlotId> },
    /// The context whose number is in this slot, or the only one, has one more reference from this package.
    RetainContext { context: ContextId, number: Option<SlotId> },
    /// A context is gone, and the handles that any package made in it count as freed.
    EndContext { context: ContextId, which: Ending },
    /// If a callback's error is waiting: free the owned handles among these results, which have been read, and raise it.
    Rethrow { abandoned: Vec<usize> },
    /// If the error handler has been called: free those results likewise, and raise what it heard as this domain's failure.
    Heed { domain: ErrorId, abandoned: Vec<usize> },
    /// Read, in order, the results that have not been read, and return them all.
    Return,
}

/// What C goes on using. A borrowed handle or a view stands for what it is borrowed from, as an offset does for its block.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Kept {
    /// Arguments that stay alive, and in place if they are [`Lasts::Kept`].
    pub slots: Vec<SlotId>,
    pub contents: Vec<Contents>,
}

/// The handles and memory that an argument leads to at this moment. NULL, and an argument that was left out, lead to none.
#[derive(Clone, Debug, Serialize)]
pub enum Contents {
    /// All that this handle keeps, in any pool.
    KeptBy(SlotId),
    /// Read these host bytes, of a record, a cell, an array or what a pointer points at, as aligned addresses. Each of 4096
    /// or more leads to the owned handle, of any kind, that has that value, and to the owned block that it lies in. Add any
    /// objects that the language knows to be stored there. Never read past a size that is known.
    Bytes(SlotId, Size),
}

/// Which context an [`Op::EndContext`] is about.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Ending {
    /// The one in this slot.
    This(SlotId),
    /// The one whose number is in this slot, or with None the only one. A package asks C which that is only if it has handles at stake.
    Numbered(Option<SlotId>),
    /// Likewise, but first take one from this package's count of references. Nothing ends if some are left, or if the
    /// context's `active` can be called and says that it lives on.
    Released(Option<SlotId>),
    /// It is not known which. All their handles stay usable, but none is freed automatically any more.
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub enum Requirement {
    /// The pointer, string or handle in this value is not NULL.
    NotNull(SlotId),
    /// The handle in this value is not known to be of another kind than this.
    Kind(SlotId, HandleId),
    /// This array, if it was given, has exactly this length.
    Length { slot: SlotId, length: Size },
    /// The memory that this value points at has at least this many bytes, where its size is known.
    Room { slot: SlotId, bytes: Size },
    /// These are not known to be on the other side than `on_device` says. What the library allocated on the host is
    /// on both sides.
    Side { slots: Vec<SlotId>, on_device: Formula },
    /// C has not pointed the record of this output span away from its array.
    Unmoved(SlotId),
}

#[derive(Clone, Debug, Serialize)]
pub enum Condition {
    /// The status is a success.
    Succeeded,
    /// It is not, though an [`Op::Check`] allowed it.
    Answered,
    /// It is a failure with one of these codes, and no callback's error is waiting.
    FailedWith(Vec<i128>),
    /// The integer in this slot is above zero.
    Positive(SlotId),
    /// The integer in this slot has this value.
    Equals(SlotId, i128),
    /// The status is no such refusal.
    Accepted(Refusal),
}

/// A function from a handle to a better text for a failure. It is passed over if the handle or the text is NULL.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Detail {
    pub function: FunctionId,
    /// A value or a cell.
    pub handle: SlotId,
    /// It takes just that handle, and returns the pointer to ask about in its place, which may be NULL too.
    pub through: Option<FunctionId>,
}

/// What C left in a value, a cell or each element of an array, which has not been read. A null one needs no freeing,
/// and a failure to free is ignored.
#[derive(Clone, Debug, Serialize)]
pub struct Discard {
    pub slot: SlotId,
    /// As [`Output::used`].
    pub used: Option<Size>,
    pub by: Disposal,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Disposal {
    /// As this kind of handle is freed.
    Handle(HandleId),
    /// With this function, which takes just the pointer.
    Function(FunctionId),
}

/// One value for the user: a wrapper's result, or an argument of a closure.
#[derive(Clone, Debug, Serialize)]
pub struct Output {
    /// Its field in the record of several results.
    pub name: Name,
    pub slot: SlotId,
    /// Of the slot's value, or of each element of its array.
    pub reading: Reading,
    /// How much of an array or a span C filled, in its unit; never trusted past its length. None for all of it.
    pub used: Option<Size>,
    /// It is an in-out argument. A language that can change an argument in place may do that instead.
    pub updated: bool,
    /// The spec prefers an `out` parameter, in a language that has them.
    pub as_parameter: bool,
    /// It is a plain value in a cell, and the error of a call that fails carries it.
    pub is_carried: bool,
}

/// How one of C's values becomes the user's. NULL never crashes: if the value is nullable it is the language's own
/// null, which differs from an empty string or array.
#[derive(Clone, Debug, Serialize)]
pub enum Reading {
    /// By its type alone.
    Plain,
    /// A handle or a block of memory.
    Handle {
        /// The user must free it, unless it is null. Its kind then has a function that frees it, and it becomes the
        /// parent of the earlier names for its address.
        owned: bool,
        /// It is only borrowed after all if it has been lent to an open capture.
        unless_lent: bool,
        /// The first of these arguments that is not NULL must outlive it.
        parents: Vec<SlotId>,
        /// Of memory.
        bytes: Option<Size>,
    },
    /// A pointer or a record that points into the handle or memory in this argument. It keeps that alive, and is refused
    /// once that has been freed.
    View(SlotId),
    /// Copy the string, and then free C's with this function, which takes just the pointer.
    Text { free: Option<FunctionId> },
    /// Copy the array that the value points at, and then free C's likewise. With no length it ends before its first
    /// null pointer. The length is not worked out for NULL, which is empty unless the value is nullable and any
    /// `absent` is above zero.
    Slice { length: Option<Size>, free: Option<FunctionId>, absent: Option<Size> },
    /// The integer in the field at this position of an input span's record: how much C consumed.
    Consumed(usize),
}
