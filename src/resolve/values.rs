//! The meaning of one C value, given what the rules say about it.

use super::matching::quoted;
use super::{Resolver, Step};
use crate::api::{DistinctBase, DistinctId, FunctionId, HandleUse, Meaning, Pointer, Space, Value};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::spec::{self, Ownership, Requirement, Settings, Shape, Text};

/// Where a value occurs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Argument,
    /// A return value or an output, which the caller may own.
    Result,
    /// A field, a variable, a constant or a callback's argument.
    Stored,
}

pub fn space(space: spec::Space) -> Space {
    match space {
        spec::Space::Host => Space::Host,
        spec::Space::Device => Space::Device,
        spec::Space::Either => Space::Either,
    }
}

pub fn shape(settings: &Settings) -> Option<Shape> {
    settings.shape.as_ref().map(|shape| shape.value)
}

impl Resolver<'_> {
    pub(super) fn requires(&self, requirement: Requirement) -> Option<&Span> {
        self.spec.require.iter().find(|it| it.value == requirement).map(|it| &it.span)
    }

    /// The space of a typedef whose values are addresses.
    pub(super) fn address_space(&self, ty: &c::Type) -> Option<Space> {
        self.api.c.typedef_chain(ty).find_map(|id| self.api[id].address)
    }

    /// `size_t` is as wide as an address, but a rule that matches one has cast its net too wide.
    pub(super) fn can_be_address(&self, ty: &c::Type) -> bool {
        let unit = &self.api.c;
        let is_wide =
            |it: c::Scalar| unit.platform.layout(it).size >= unit.platform.pointer.size && it != c::Scalar::Size;
        unit.pointee(ty).is_some() || unit.is_integer(ty) && unit.scalar(ty).is_some_and(is_wide)
    }

    pub(super) fn no_address(&self, what: &str, ty: &c::Type, at: &Span) -> Diagnostic {
        Diagnostic::error(format!("`{what}` has no space: `{}` is not a pointer", self.api.c.spell(ty)))
            .at(at)
            .help("narrow the rule, for example with `pointer: true`")
    }

    /// Whether `ty` points at something that only the library can look inside.
    pub(super) fn is_opaque_pointer(&self, ty: &c::Type) -> bool {
        let unit = &self.api.c;
        unit.pointee(ty).is_some_and(|(to, _)| !unit.is_void(to) && unit.layout(to).is_none())
    }

    pub(super) fn is_plain_char(&self, ty: &c::Type) -> bool {
        *self.api.c.resolved(ty) == c::Type::Scalar(c::Scalar::Char)
    }

    fn is_c_string(&self, ty: &c::Type) -> bool {
        self.api.c.pointee(ty).is_some_and(|(to, constant)| constant && self.is_plain_char(to))
    }

    /// The space at each level of `ty`; none if it is no address.
    pub(super) fn spaces(&self, ty: &c::Type, settings: &Settings, what: &str) -> Step<Vec<Space>> {
        let unit = &self.api.c;
        let given = settings.space.as_ref().map_or([].as_slice(), |levels| levels.as_slice());
        let mut spaces = Vec::new();
        for level in std::iter::successors(Some(ty), |ty| unit.pointee(ty).map(|(to, _)| to)) {
            let stated = given.get(spaces.len()).copied().map(space).or_else(|| self.address_space(level));
            let is_pointer = unit.pointee(level).is_some();
            // No wrapper looks behind these, so nothing is guessed by calling them the host's.
            let is_host = || {
                self.is_c_string(level)
                    || unit.pointed_signature(level).is_some()
                    || self.handle_of(level).is_some()
                    || self.is_opaque_pointer(level) && self.requires(Requirement::Space).is_some()
            };
            match stated {
                Some(stated) if self.can_be_address(level) => spaces.push(stated),
                _ if is_pointer => spaces.push(if is_host() { Space::Host } else { Space::Unknown }),
                _ => {}
            }
        }
        match &settings.space {
            Some(levels) if spaces.is_empty() => Err(self.no_address(what, ty, &levels.span)),
            Some(levels) if levels.len() > spaces.len() => {
                let message =
                    format!("`{what}` is `{}`, which has only {} level(s) of pointer", unit.spell(ty), spaces.len());
                Err(Diagnostic::error(message).at(&levels.span).help("narrow the rule, for example with `depth: 2`"))
            }
            _ => Ok(spaces),
        }
    }

    pub(super) fn pointer(&self, ty: &c::Type, spaces: Vec<Space>) -> Pointer {
        let (to, read_only) = self.api.c.pointee(ty).unwrap_or((&c::Type::Void, false));
        Pointer { to: to.clone(), read_only, spaces, single: false, at_least: None, typing: None, on_device: None }
    }

    /// The value of a whole parameter, field or declaration called `what`.
    pub(super) fn value(&self, ty: &c::Type, settings: &Settings, what: &str, usage: Usage) -> Step<Value> {
        self.value_at(ty, &self.spaces(ty, settings, what)?, settings, what, usage)
    }

    /// A value that may lie behind a pointer; `spaces` are those of its own levels.
    pub(super) fn value_at(
        &self,
        ty: &c::Type,
        spaces: &[Space],
        settings: &Settings,
        what: &str,
        usage: Usage,
    ) -> Step<Value> {
        let meaning = match &settings.retype {
            Some(name) => self.retyped(ty, name, what)?,
            None => match self.handle_use(ty, settings, what, usage)? {
                Some(handle) => Meaning::Handle(handle),
                None => self.natural(ty, spaces, settings, what, usage)?,
            },
        };
        let nullable = match (&settings.nullable, &meaning) {
            (Some(nullable), Meaning::Handle(_)) if self.api.c.is_integer(ty) => nullable.value,
            _ if spaces.is_empty() => false,
            (Some(nullable), _) => nullable.value,
            (None, Meaning::Handle(_)) => usage == Usage::Stored,
            (None, Meaning::Distinct(_)) => false,
            (None, _) => true,
        };
        Ok(Value { ty: ty.clone(), meaning, nullable })
    }

    fn natural(&self, ty: &c::Type, spaces: &[Space], settings: &Settings, what: &str, usage: Usage) -> Step<Meaning> {
        let unit = &self.api.c;
        let holds_bytes = |ty: &c::Type| unit.is_void(ty) || unit.is_byte(ty);
        let on_host = !matches!(spaces.first(), Some(Space::Device | Space::Either));
        let says_string = shape(settings) == Some(Shape::String) || settings.free.is_some();
        let is_default = matches!(shape(settings), None | Some(Shape::Value | Shape::Slice));
        Ok(match unit.resolved(ty) {
            c::Type::Pointer { .. } if unit.pointed_signature(ty).is_some() => Meaning::Function(None),
            c::Type::Pointer { to, .. }
                if says_string && holds_bytes(to) || is_default && on_host && self.is_c_string(ty) =>
            {
                Meaning::String { free: self.deallocator(settings.free.as_ref().filter(|_| usage == Usage::Result))? }
            }
            c::Type::Array { of, .. } if says_string && holds_bytes(of) || is_default && self.is_plain_char(of) => {
                Meaning::String { free: None }
            }
            c::Type::Pointer { to, .. } if says_string && self.wide_unit(to).is_some() && usage != Usage::Stored => {
                Meaning::Pointer(self.pointer(ty, spaces.to_vec()))
            }
            _ if says_string => {
                let at = settings.shape.as_ref().map(|it| &it.span).or(settings.free.as_ref().map(|it| &it.span));
                let mut error = Diagnostic::error(format!("`{what}` cannot be a string: it is `{}`", unit.spell(ty)));
                error.span = at.cloned();
                return Err(error.help("a string is a pointer to bytes; what else must be freed belongs in `handles`"));
            }
            _ if !spaces.is_empty() => Meaning::Pointer(self.pointer(ty, spaces.to_vec())),
            c::Type::Scalar(c::Scalar::Bool) => Meaning::Boolean,
            c::Type::Scalar(scalar) => Meaning::Number(*scalar),
            c::Type::Enum(id) => Meaning::Enum(*id),
            c::Type::Record(id) => Meaning::Record(*id),
            _ => Meaning::Other,
        })
    }

    /// What a text of wide characters would be made of, if `ty` is wide enough.
    pub(super) fn wide_unit(&self, ty: &c::Type) -> Option<c::Scalar> {
        let unit = &self.api.c;
        unit.scalar(ty).filter(|it| !it.is_float() && matches!(unit.platform.layout(*it).size, 2 | 4))
    }

    /// An argument or a result, which is a wide string if it points at constant wide characters or a rule says so.
    pub(super) fn or_wide(&self, value: Value, settings: &Settings, usage: Usage) -> Step<Value> {
        let Meaning::Pointer(pointer @ Pointer { at_least: None, single: false, .. }) = &value.meaning else {
            return Ok(value);
        };
        let is_text = match shape(settings) {
            None | Some(Shape::Value) => {
                settings.free.is_some() || pointer.read_only && self.api.c.is_wide_char(&pointer.to)
            }
            shape => shape == Some(Shape::String),
        };
        let is_on_host = matches!(pointer.space(), Space::Host | Space::Unknown) && settings.replace.is_none();
        let Some(unit) = self.wide_unit(&pointer.to).filter(|_| is_text && is_on_host) else { return Ok(value) };
        let free = self.deallocator(settings.free.as_ref().filter(|_| usage == Usage::Result))?;
        Ok(Value { meaning: Meaning::Wide { unit, free }, ..value })
    }

    /// The function that frees a string or a slice.
    pub(super) fn deallocator(&self, name: Option<&Spanned<Text>>) -> Step<Option<FunctionId>> {
        let fits =
            |it: &c::Signature| matches!(it.parameters.as_slice(), [only] if self.api.c.pointee(&only.ty).is_some());
        name.map(|name| self.helper(name, "takes just the pointer", fits)).transpose()
    }

    fn retyped(&self, ty: &c::Type, name: &Spanned<Text>, what: &str) -> Step<Meaning> {
        let unit = &self.api.c;
        let distinct = self.api.distincts.iter().position(|distinct| distinct.name.c == name.0).map(DistinctId);
        self.used_distincts.borrow_mut().extend(distinct);
        let (meaning, fits) = match (distinct, self.find_enum(name)) {
            (Some(id), _) => match self.api[id].base {
                DistinctBase::String => {
                    (Meaning::Distinct(id), unit.pointee(ty).is_some_and(|(to, _)| self.is_plain_char(to)))
                }
                DistinctBase::Integer(base) => {
                    let same_values = |it: c::Scalar| unit.platform.range(it) == unit.platform.range(base);
                    (Meaning::Distinct(id), unit.is_integer(ty) && unit.scalar(ty).is_some_and(same_values))
                }
            },
            (None, Some(id)) => {
                self.retyped.borrow_mut().insert(id);
                (Meaning::Enum(id), unit.is_integer(ty))
            }
            (None, None) if name.0 == "bool" => (Meaning::Boolean, unit.is_integer(ty)),
            (None, None) => {
                let known = unit
                    .enums
                    .iter()
                    .map(|it| it.name.as_str())
                    .chain(self.api.distincts.iter().map(|it| it.name.c.as_str()));
                return Err(Diagnostic::error(format!(
                    "`{}` is no enum, no entry of `distinct`, and not `bool`",
                    name.0
                ))
                .at(&name.span)
                .suggest(name, known.chain(["bool"])));
            }
        };
        fits.then_some(meaning).ok_or_else(|| {
            let message =
                format!("{} does not fit `{what}`, whose value is `{}`", quoted("as", &name.value), unit.spell(ty));
            Diagnostic::error(message)
                .at(&name.span)
                .help("narrow the rule with `type:`; a pointer also needs a `direction`")
        })
    }

    fn handle_use(&self, ty: &c::Type, settings: &Settings, what: &str, usage: Usage) -> Step<Option<HandleUse>> {
        let unit = &self.api.c;
        let handle = match &settings.handle {
            Some(name) if name.0 == "none" => None,
            Some(name) => {
                let id = self.handle_named(name, &name.span)?;
                let size = |ty| unit.layout(ty).map(|layout| layout.size);
                if size(ty) != size(&self.api[id].ty) || unit.is_integer(ty) != unit.is_integer(&self.api[id].ty) {
                    let message = format!("`{what}` is `{}`, which cannot hold a `{}`", unit.spell(ty), name.0);
                    return Err(Diagnostic::error(message)
                        .at(&name.span)
                        .help("for an output, also set `direction: out`"));
                }
                Some(id)
            }
            None if shape(settings) == Some(Shape::String) => None,
            None => self.handle_of(ty),
        };
        let handle = handle.filter(|id| usage == Usage::Result || self.api[*id].memory.is_none());
        let can_be_owned = usage == Usage::Result && handle.is_some_and(|id| self.api[id].free.is_some());
        let owned = match &settings.ownership {
            Some(ownership) if ownership.value == Ownership::Owned && !can_be_owned => {
                return Err(Diagnostic::error(format!("`{what}` cannot be owned")).at(&ownership.span).help(
                    "only a handle that C hands out can, and its type needs a `free` in `handles`; for a string, set `free` in this rule",
                ));
            }
            ownership => can_be_owned && ownership.as_ref().is_none_or(|it| it.value != Ownership::Borrowed),
        };
        let even_on_failure = owned && settings.even_on_failure.as_ref().is_some_and(|it| it.value);
        Ok(handle.map(|handle| HandleUse { handle, owned, even_on_failure, parents: Vec::new(), size: None }))
    }
}
