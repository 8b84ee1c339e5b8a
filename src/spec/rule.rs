//! Rules: what to match, and what to set.

use super::{ByTarget, Captures, Named, Pattern, Text};
use crate::diag::{Diagnostic, Span, Spanned};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// A later rule overrides an earlier one, key by key.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What it applies to. Every key must hold.
    #[serde(rename = "match")]
    pub matcher: Spanned<Matcher>,
    /// What it decides.
    #[serde(default)]
    pub set: Settings,
    /// Keys that earlier rules set, to forget before this rule sets its own; or `all`.
    #[serde(default)]
    pub unset: Vec<Spanned<String>>,
    /// `true` if it may have no effect, as when only some versions of the library have the function.
    #[serde(default)]
    pub optional: bool,
}

/// What a rule can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// A function and its return value.
    Function,
    /// A parameter of a function or of a callback.
    Parameter,
    /// A struct or a union.
    Record,
    /// A member of a record.
    Field,
    /// An enum.
    Enum,
    /// A member of an enum.
    Enumerator,
    /// A typedef.
    Typedef,
    /// A record, an enum or a typedef.
    Type,
    /// A macro with a value, or a `static const`.
    Constant,
    /// An `extern` variable.
    Variable,
}

impl Subject {
    /// Whether asking for `self` selects `actual`.
    pub fn covers(self, actual: Self) -> bool {
        self == actual || self == Self::Type && matches!(actual, Self::Record | Self::Enum | Self::Typedef)
    }
}

/// Conditions. Patterns are regular expressions that must match the whole name.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Matcher {
    /// What the rule is about, when the other keys do not say.
    pub kind: Vec<Subject>,
    /// The name of whatever the rule is about.
    pub name: Option<Pattern>,
    /// The header that declares it, such as `git2/blob.h`.
    pub header: Option<Pattern>,
    /// The function, by its public or its versioned name.
    pub function: Option<Pattern>,
    /// The function's return type.
    pub returns: Option<Pattern>,
    /// Makes the rule about a callback's own parameters: the name or the type of the parameter or field that takes it.
    pub callback: Option<Pattern>,
    /// The parameter's name; `arg1`, `arg2` and so on where C gives none.
    pub parameter: Option<Pattern>,
    /// The parameter's position, from 1; from the end if negative.
    pub position: Vec<i64>,
    /// The record, by its tag or by a typedef.
    pub record: Option<Pattern>,
    /// The field's name.
    pub field: Option<Pattern>,
    /// The C type as written, or any that its typedefs stand for.
    #[serde(rename = "type")]
    pub ty: Option<Pattern>,
    /// The type that it points at, without `const`.
    pub pointee: Option<Pattern>,
    /// The kind of thing that it points at.
    pub points_at: Vec<Pointee>,
    /// Whether it is a pointer.
    pub pointer: Option<bool>,
    /// How many levels of pointer it has: 2 for `T **`.
    pub depth: Vec<usize>,
    /// Whether what it points at is `const`.
    #[serde(rename = "const")]
    pub constant: Option<bool>,
    /// The parameter or field after it, which is then `$next`.
    pub next: Option<Box<Named<Matcher>>>,
    /// The parameter or field before it, which is then `$previous`.
    pub previous: Option<Box<Named<Matcher>>>,
    /// Any other parameter or field beside it; the first is then `$sibling`.
    pub sibling: Option<Box<Named<Matcher>>>,
    /// Conditions that must not hold.
    pub not: Vec<Matcher>,
}

impl Matcher {
    /// What a rule with these conditions is about. None stands for any declaration.
    pub fn subjects(&self) -> Vec<Subject> {
        let Self { ty, pointee, points_at, pointer, depth, constant, next, previous, sibling, position, .. } = self;
        let about_a_slot = [ty, pointee].iter().any(|it| it.is_some())
            || [pointer, constant].iter().any(|it| it.is_some())
            || [next, previous, sibling].iter().any(|it| it.is_some())
            || !points_at.is_empty()
            || !depth.is_empty()
            || !position.is_empty();
        match self {
            Self { kind, .. } if !kind.is_empty() => kind.clone(),
            Self { field: Some(_), .. } => vec![Subject::Field],
            Self { callback: Some(_), .. } => vec![Subject::Parameter],
            Self { record: Some(_), .. } => vec![if about_a_slot { Subject::Field } else { Subject::Record }],
            Self { parameter: Some(_), .. } => vec![Subject::Parameter],
            _ if about_a_slot => vec![Subject::Parameter],
            Self { function: Some(_), .. } | Self { returns: Some(_), .. } => vec![Subject::Function],
            _ => Vec::new(),
        }
    }
}

/// The kinds of thing that a pointer can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Pointee {
    /// Nothing in particular, as with `void *`.
    Void,
    /// A `char` of any signedness.
    Byte,
    /// Any other scalar.
    Number,
    /// An enum.
    Enum,
    /// A struct, a union, an array or anything else that has a size.
    Record,
    /// Another pointer.
    Pointer,
    /// A function.
    Function,
    /// A record that is declared but not defined.
    Opaque,
}

/// Which way data moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    In,
    Out,
    #[serde(alias = "in-out", alias = "in_out", alias = "in out")]
    InOut,
}

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Space {
    Host,
    Device,
    Either,
}

/// What a pointer points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// One value.
    Value,
    /// Elements, even if they are `char`.
    Array,
    /// Text; for `char **`, texts.
    String,
    /// An array in the library's memory, whose address comes out through a `T **`.
    Slice,
    /// A record that carries an array.
    Span,
    /// Memory that the user manages: the address is passed as it is.
    Pointer,
}

/// What a length counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Elements,
    Bytes,
}

/// Who frees a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ownership {
    /// A result that the caller frees.
    Owned,
    /// A result that someone else frees.
    Borrowed,
    /// An argument that the library takes over.
    Taken,
    /// An argument that the call frees.
    Freed,
}

/// What is kept of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// The default: the argument.
    Itself,
    /// The handles and blocks whose addresses are in it. For a handle, what that keeps at this moment.
    Contents,
    /// The argument and its contents.
    Both,
}

/// How long the library may call a callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Only during the call that it is passed to.
    Call,
    /// Once, at any time.
    Once,
    /// The default: at any time.
    Forever,
}

/// How an output or a return value reaches the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    /// As a result, even if it is a return value that would be dropped.
    Returned,
    /// As an `out` parameter, in a language that has them.
    Parameter,
    /// It is dropped.
    Hidden,
}

/// A value that a rule can set.
pub trait Setting: Clone {
    /// With captures filled in. The error is a label that nothing captured.
    fn expanded(&self, _captures: &Captures) -> Result<Self, String> {
        Ok(self.clone())
    }

    /// As a spec would write it.
    fn written(&self) -> String;
}

macro_rules! plain_settings {
    ($($ty:ty),*) => {$(
        impl Setting for $ty {
            fn written(&self) -> String {
                format!("{self:?}").to_lowercase()
            }
        }
    )*};
}
plain_settings!(bool, u8, Direction, Space, Shape, Unit, Ownership, Part, Scope, Delivery);

impl Setting for Text {
    fn expanded(&self, captures: &Captures) -> Result<Self, String> {
        Ok(Self(captures.expand(self)?.into_owned()))
    }

    fn written(&self) -> String {
        self.0.clone()
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn expanded(&self, captures: &Captures) -> Result<Self, String> {
        self.iter().map(|item| item.expanded(captures)).collect()
    }

    fn written(&self) -> String {
        self.iter().map(Setting::written).collect::<Vec<_>>().join(", ")
    }
}

impl Setting for ByTarget {
    fn expanded(&self, captures: &Captures) -> Result<Self, String> {
        self.0
            .iter()
            .map(|(target, text)| Ok((target.clone(), text.expanded(captures)?)))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    fn written(&self) -> String {
        let one = |(target, text): &(Option<String>, Text)| match target {
            Some(target) => format!("{target}: {}", text.0),
            None => text.0.clone(),
        };
        self.0.iter().map(one).collect::<Vec<_>>().join(", ")
    }
}

/// Names, and the expression that each stands for.
pub type Notes = IndexMap<String, Text>;

impl Setting for Notes {
    fn expanded(&self, captures: &Captures) -> Result<Self, String> {
        self.iter().map(|(name, text)| Ok((name.clone(), text.expanded(captures)?))).collect()
    }

    fn written(&self) -> String {
        self.iter().map(|(name, text)| format!("{name}: {}", text.0)).collect::<Vec<_>>().join(", ")
    }
}

macro_rules! settings {
    ($($(#[$doc:meta])* $field:ident $key:literal: $ty:ty,)*) => {
        /// What a rule decides. A text may use captures: `$1`, `${label}`, `$next`.
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Settings {
            $($(#[$doc])* #[serde(rename = $key)] pub $field: Option<Spanned<$ty>>,)*
        }

        impl Settings {
            /// Every key.
            pub const KEYS: &[&str] = &[$($key,)*];

            /// Each key that is set, with its value as written and its place.
            pub fn entries(&self) -> Vec<(&'static str, String, &Span)> {
                let mut entries = Vec::new();
                $(if let Some(it) = &self.$field {
                    entries.push(($key, it.value.written(), &it.span));
                })*
                entries
            }

            /// Each key that is set, with its place.
            pub fn places(&self) -> impl Iterator<Item = (&'static str, &Span)> {
                [$(self.$field.as_ref().map(|setting| ($key, &setting.span)),)*].into_iter().flatten()
            }

            pub fn unset(&mut self, key: &str) {
                $(if key == $key { self.$field = None; })*
            }

            fn replace_keys(&mut self, later: &Self, captures: &Captures) -> Result<(), Diagnostic> {
                $(if let Some(setting) = &later.$field {
                    let value = setting.value.expanded(captures).map_err(|label| uncaptured(&label, &setting.span))?;
                    self.$field = Some(Spanned { value, span: setting.span.clone() });
                })*
                Ok(())
            }
        }
    };
}

settings! {
    /// A new name, to which each target applies its style. `{target: name}` is used exactly as it stands.
    name "name": ByTarget,
    /// `true` or a reason leaves it out, and `false` keeps it. `{target: reason}` is for one target.
    skip "skip": ByTarget,
    /// The group, which chooses the file that it goes to.
    group "group": Text,
    /// Which of the package's libraries has it.
    library "library": Text,
    /// `{target: type}`: the user's own type, for a type or for one parameter.
    replace "replace": ByTarget,
    /// The entry of `errors` that checks this function, or `none`.
    check "check": Text,
    /// Status codes that are no failure for this function.
    answers "answers": Vec<Text>,
    /// Status codes, or `any`, with which the function has freed and taken none of its arguments.
    refuses_with "refuses_with": Vec<Text>,
    /// On a function of an `until`: the only return value with which it lets go, such as the 0 of a wait that may time
    /// out.
    done_when "done_when": Text,
    /// `false` lets this function run without the package's lock.
    lock "lock": bool,
    /// The name of the Ada record that holds this function's several results.
    results "results": Text,
    /// `true` makes several numeric results a named vector in R.
    as_vector "as_vector": bool,
    /// `true` lets a function from numbers to a number take vectors in R.
    vectorize "vectorize": bool,
    /// `true` if the function may block, or call back from another thread.
    blocking "blocking": bool,
    /// `false` keeps this function from running Julia's `initializer` first.
    initialize "initialize": bool,
    /// Which way data moves through a pointer. An output in host memory becomes a result.
    direction "direction": Direction,
    /// The memory that a pointer points at; a list gives each level of `T **`, outermost first.
    space "space": Vec<Space>,
    /// What a pointer points at.
    shape "shape": Shape,
    /// An array's length: a parameter or field, an expression, `return`, or `terminated`.
    length "length": Text,
    /// How much memory C touches, as an expression. An argument that is known to be smaller is refused.
    at_least "at_least": Text,
    /// The code for the type of what a `void *` points at: a parameter, or `ENTRY(expression)` for an entry of `type_codes`.
    typed_by "typed_by": Text,
    /// For a pointer in `either` space: an expression that says whether C takes it for device memory.
    device_when "device_when": Text,
    /// Names and expressions, for other expressions to read from this handle later. `none` forgets one.
    remembers "remembers": Notes,
    /// The size in bytes of memory that is handed out: an expression.
    size "size": Text,
    /// What `length`, `at_least` and `used` count.
    unit "unit": Unit,
    /// How much of an output C filled: a parameter or field, `return`, or an expression.
    used "used": Text,
    /// How to ask for an output's length. It is another function, or else the parameter or `return` that gives the
    /// length in a first call.
    query "query": Text,
    /// Status codes that are no failure in the first call of a query.
    tolerate "tolerate": Vec<Text>,
    /// `false` gives the first call of a query an empty array in place of NULL.
    ask_with_null "ask_with_null": bool,
    /// Whether NULL is allowed.
    nullable "nullable": bool,
    /// For an array that C gives as NULL both when it is empty and when there is none: an expression that is above zero
    /// when there is none.
    null_when "null_when": Text,
    /// Hides a parameter or presets a field: a number, a constant, `NULL`, `sizeof`, or several joined by `|`.
    value "value": Text,
    /// What an argument is when the user leaves it out: a number, a constant, `NULL`, or several joined by `|`.
    default "default": Text,
    /// The number that you write, and get back, for C's 0.
    counts_from "counts_from": u8,
    /// An enum, a distinct type, or `bool`, in place of C's type.
    retype "as": Text,
    /// How an output or a return value reaches the user.
    result "result": Delivery,
    /// The entry of `handles` that this is, where its C type does not say; or `none`.
    handle "handle": Text,
    /// Who frees a handle.
    ownership "ownership": Ownership,
    /// `true` if C gives this output even when the call fails. A handle is then freed, and the error carries any other
    /// value.
    even_on_failure "even_on_failure": bool,
    /// For a result, the parameter that must outlive it, or `none`. For an argument that is `taken`, the parameter that
    /// takes it over.
    parent "parent": Text,
    /// The function that frees a string or a slice once it has been copied.
    free "free": Text,
    /// What keeps this argument alive after the call: a handle parameter, `return`, or `package`.
    kept_by "kept_by": Text,
    /// Whether the argument is kept, or the handles and memory that it leads to, or both.
    keep "keep": Part,
    /// A name. Arguments with the same name are kept together: each replaces the others, and all share every `until`.
    kept_as "kept_as": Text,
    /// A parameter, such as an index. Only what was kept under the same value of it is replaced or let go.
    keyed_by "keyed_by": Text,
    /// The functions after whose success the argument is no longer kept.
    until "until": Vec<Text>,
    /// `true` lets go of what the last call kept, as a setter does.
    replaces "replaces": bool,
    /// On an argument that is kept, `true` says that the library lets you free it meanwhile. On one that is freed, it
    /// says that this function may free it whatever keeps it.
    free_while_kept "free_while_kept": bool,
    /// On a callback, the parameter or field that carries its user data. On the callback's own parameter, `true` if
    /// that is the user data, or else the function that finds the user data from it.
    user_data "user_data": Text,
    /// How long a callback lives, unless `kept_by` says.
    scope "scope": Scope,
    /// What the library gets when a callback raises an error.
    /// For a callback that returns nothing, a call that tells C, such as `tank_fail(job, 1)`.
    on_error "on_error": Text,
}

fn uncaptured(label: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(format!("nothing in this rule's `match` captures `${label}`"))
        .at(span)
        .help("add a group to a pattern, or write `$$` for a dollar sign")
}

impl Settings {
    pub fn kept_part(&self) -> Option<Part> {
        self.kept_by.as_ref().map(|_| self.keep.as_ref().map_or(Part::Itself, |part| part.value))
    }

    /// The texts that may be expressions.
    pub fn expressions(&self) -> impl Iterator<Item = &Text> {
        let single =
            [&self.length, &self.at_least, &self.used, &self.size, &self.typed_by, &self.device_when, &self.null_when];
        single.into_iter().flatten().map(|text| &text.value).chain(self.remembers.iter().flat_map(|it| it.values()))
    }

    /// Applies a later rule's settings. Those given target by target keep the other targets' values.
    pub fn apply(&mut self, later: &Self, captures: &Captures) -> Result<(), Diagnostic> {
        let earlier = [self.name.take(), self.skip.take(), self.replace.take()];
        self.replace_keys(later, captures)?;
        for (now, earlier) in [&mut self.name, &mut self.skip, &mut self.replace].into_iter().zip(earlier) {
            match (now.as_mut(), earlier) {
                (Some(now), Some(earlier)) => drop(now.value.0.splice(0..0, earlier.value.0)),
                (None, earlier) => *now = earlier,
                (Some(_), None) => {}
            }
        }
        Ok(())
    }
}
