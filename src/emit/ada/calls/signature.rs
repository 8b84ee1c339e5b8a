//! What one overload takes and gives.

use super::super::docs::Parts;
use super::super::syntax::{Formal, Mode, Profile, attribute, support, times};
use super::super::types::{Content, Devices, Sequence, Ty, Typed};
use super::callbacks::Trampoline;
use super::reading::Component;
use super::subject::Subject;
use crate::lower::{Life, SlotId, Storage};

pub struct Signature {
    pub devices: Devices,
    pub arguments: Vec<Argument>,
    /// The results that no parameter carries.
    pub components: Vec<Component>,
    pub returns: Option<Ty>,
    pub profile: Profile,
}

/// A parameter that stands for one of C's.
pub struct Argument {
    pub slot: SlotId,
    /// Its name, and the type of its value.
    pub object: Typed,
    pub mode: Mode,
    pub shape: Shape,
    pub is_optional: bool,
    /// The spec's.
    pub default: Option<String>,
    /// The parameter through which the caller learns how much of its array was filled, as from Ada's own `Read`.
    pub last: Option<Typed>,
}

pub enum Shape {
    Plain,
    /// An access value that may be null.
    Access,
    /// The value that a pointer would point at.
    Single,
    /// Likewise, but it must first be converted to the type that the call names.
    Number,
    Array(Sequence),
    /// An array for a pointer, which has this named type.
    Measured(Sequence, Ty),
    /// An array for a record of this type, which this function makes of it.
    Lent(Ty, String),
    Closure(Trampoline),
    /// The owner of a handle that C may exchange. It has this instance of `Owning`, and this plain type.
    Owner(String, Ty),
}

impl Argument {
    pub fn sequence(&self) -> Option<&Sequence> {
        if let Shape::Array(sequence) | Shape::Measured(sequence, _) = &self.shape { Some(sequence) } else { None }
    }

    /// The condition that it stands for NULL, if it may.
    pub fn is_null(&self) -> Option<String> {
        let name = &self.object.code;
        self.is_optional.then(|| match &self.shape {
            Shape::Access | Shape::Closure(_) => format!("{name} = null"),
            Shape::Array(Sequence { content: Content::Elements(_), .. }) => {
                support("Is_Null", &[&attribute(name, "First"), &attribute(name, "Last")])
            }
            Shape::Array(_) => support("Is_Null", &[name]),
            _ => support("Is_Null", &[&format!("String ({name})")]),
        })
    }

    /// Of an array, in its unit.
    pub fn length(&self) -> String {
        times(&attribute(&self.object.code, "Length"), self.sequence().map_or(1, |sequence| sequence.scale))
    }

    pub fn formals(&self) -> impl Iterator<Item = Formal> {
        let (plain, mut default) = (&self.object.ty, self.default.clone());
        let ty = match &self.shape {
            Shape::Access => {
                default = Some("null".to_owned());
                plain.anonymous_access(true).text.clone()
            }
            Shape::Array(sequence) if self.is_optional && self.mode == Mode::In => {
                default = Some(null_array(sequence).to_owned());
                plain.text.clone()
            }
            // Only an anonymous access type admits a nested subprogram, which must not outlive the call.
            Shape::Closure(Trampoline { profile, life, .. }) => {
                let ty = if *life == Life::Call {
                    format!("access {}{profile}", profile.keyword())
                } else {
                    plain.text.clone()
                };
                [if self.is_optional { "" } else { "not null " }, &ty].concat()
            }
            _ => plain.text.clone(),
        };
        let last = self.last.iter().map(|last| Formal { mode: Mode::Out, ..Formal::new(&last.code, &last.ty.text) });
        [Formal { name: self.object.code.clone(), mode: self.mode, ty, default }].into_iter().chain(last)
    }
}

/// The empty array whose bounds say that it stands for NULL.
fn null_array(sequence: &Sequence) -> &'static str {
    match sequence.content {
        Content::Text => "`.Support`.No_String",
        Content::Wide => "`.Support`.No_Wide_String",
        Content::Bytes => "`.Support`.No_Bytes",
        Content::Strings => "`.Support`.No_Strings",
        Content::Elements(_) => "(`.Support`.No_Index => <>)",
    }
}

impl Signature {
    pub fn argument(&self, slot: SlotId) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.slot == slot)
    }

    /// The types by which Ada tells overloads apart.
    pub fn bases(&self) -> (Vec<&str>, Option<&str>) {
        (
            self.arguments.iter().map(|argument| argument.object.ty.base.as_str()).collect(),
            self.returns.as_ref().map(|ty| ty.base.as_str()),
        )
    }

    /// Whether the plan's steps can be spelled for it as it stands.
    pub fn is_direct(&self) -> bool {
        self.components.iter().all(|component| component.keeper.is_none())
            && !self.arguments.iter().any(|argument| {
                matches!(argument.shape, Shape::Single | Shape::Number | Shape::Measured(..) | Shape::Lent(..))
            })
            && !self.takes_an_owner()
    }

    pub fn takes_an_owner(&self) -> bool {
        self.arguments.iter().any(|argument| matches!(argument.shape, Shape::Owner(..)))
    }

    /// The names that may hide a type somewhere in its profile.
    pub fn hiding(&self) -> Vec<String> {
        let inner = self.closures().flat_map(|(_, trampoline)| trampoline.profile.names());
        self.profile.names().into_iter().chain(inner).collect()
    }

    pub fn closures(&self) -> impl Iterator<Item = (&str, &Trampoline)> {
        self.arguments.iter().filter_map(|argument| match &argument.shape {
            Shape::Closure(trampoline) => Some((argument.object.code.as_str(), trampoline)),
            _ => None,
        })
    }

    /// What its comment goes into.
    pub fn parts(&self, subject: &Subject) -> Parts<'_> {
        let is_lent = |argument: &&Argument| match &subject.plan[argument.slot].storage {
            Storage::Array(_) => argument.mode != Mode::In,
            Storage::Span(_) => argument.sequence().is_some(),
            _ => subject.plan[argument.slot].pointer().is_some(),
        };
        let kept = self.arguments.iter().filter(|argument| subject.is_kept(argument.slot));
        let gaps = subject.catalog.api.gaps(subject.function);
        Parts {
            parameters: self.arguments.iter().map(|argument| (argument.slot, argument.object.code.as_str())).collect(),
            results: self.components.iter().map(|component| subject.plan.results[component.output].slot).collect(),
            unchecked: gaps
                .filter_map(|(at, gap)| Some(gap.sentence(&self.argument(SlotId(at))?.object.code)))
                .collect(),
            lent: kept.filter(is_lent).map(|argument| argument.object.code.as_str()).collect(),
        }
    }
}
