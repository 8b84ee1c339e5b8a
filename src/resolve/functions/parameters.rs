//! The role of each parameter, taken on its own.

use super::Candidate;
use crate::api::{Direction, Formula, Function, Meaning, Parameter, Role, Space, Value};
use crate::c;
use crate::diag::{Diagnostic, Span};
use crate::resolve::matching::quoted;
use crate::resolve::values::{Usage, shape};
use crate::resolve::{Resolver, Step, decisions};
use crate::spec::{self, Requirement, Settings, Shape, Subject};

pub const ROWS_OF_NO_SIZE: &str =
    "set no `shape` or `length`: the wrapper takes your memory, and checks it against the declared dimensions";

/// One parameter, with what has been settled about it so far.
pub struct Draft<'a> {
    pub candidate: &'a Candidate,
    pub index: usize,
    pub ty: &'a c::Type,
    pub settings: &'a Settings,
    /// For messages.
    pub what: String,
    pub direction: Direction,
    pub spaces: Vec<Space>,
}

impl Draft<'_> {
    pub fn usage(&self) -> Usage {
        if self.direction == Direction::Out { Usage::Result } else { Usage::Argument }
    }

    pub fn is_optional(&self) -> bool {
        self.direction != Direction::Out && self.settings.nullable.as_ref().is_some_and(|it| it.value)
    }
}

/// The keys that only make sense for a pointer.
const POINTER_KEYS: &[&str] =
    &["length", "at_least", "typed_by", "device_when", "used", "query", "shape", "free", "user_data", "scope"];

impl Resolver<'_> {
    pub(super) fn parameter(
        &self,
        candidate: &Candidate,
        index: usize,
        is_status: bool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Step<Parameter> {
        let (ty, settings) = (&candidate.function.signature.parameters[index].ty, &candidate.parameters[index]);
        let what = candidate.site().describe(index);
        let spaces = self.spaces(ty, settings, &what)?;
        let direction = self.direction(ty, &spaces, settings, &what)?;
        let mut it = Draft { candidate, index, ty, settings, what, direction, spaces };
        let role = match &settings.value {
            _ if is_status => {
                it.direction = Direction::Out;
                Role::Status
            }
            Some(text) => Role::Fixed(self.fixed(&it, text, &text.span)?),
            None => self.role(&it, warnings)?,
        };
        let is_wrappers = match &role {
            Role::Value(value) => {
                matches!(value.meaning, Meaning::String { .. } | Meaning::Wide { .. } | Meaning::Distinct(_))
            }
            _ => true,
        };
        if let Some(space @ Space::Unknown) = it.spaces.first_mut().filter(|_| is_wrappers) {
            *space = Space::Host;
        }
        if it.direction == Direction::Unknown && is_wrappers && !matches!(role, Role::Array(_)) {
            it.direction = Direction::In;
        }
        let dimensions = self.dimensions(&it, &role);
        Ok(Parameter {
            dimensions,
            name: self.namer.name(&candidate.names[index], Subject::Parameter, settings),
            ty: ty.clone(),
            role,
            direction: it.direction,
            stated: settings.direction.as_ref().is_some_and(|direction| direction.span.is_written())
                || settings.shape.as_ref().is_some_and(|shape| shape.span.is_written()),
            spaces: it.spaces,
            replacement: self.replacement(settings)?,
            default: None,
            release: None,
            keep: None,
            decisions: decisions(settings),
        })
    }

    /// Those of an argument that is an array of arrays of numbers.
    fn dimensions(&self, it: &Draft, role: &Role) -> Vec<Option<Formula>> {
        let (unit, written) = (&self.api.c, &it.candidate.function.signature.parameters[it.index].dimensions);
        let holds_numbers = unit.pointee(it.ty).map(|(to, _)| unit.innermost(to)).is_some_and(|element| {
            unit.scalar(element).is_some() && !self.is_plain_char(element)
                || matches!(unit.resolved(element), c::Type::Complex(_))
        });
        let is_given = match role {
            Role::Value(Value { meaning: Meaning::Pointer(pointer), .. }) => pointer.space() != Space::Device,
            _ => matches!(role, Role::Array(_)) && it.direction != Direction::Out,
        };
        let is_matrix = written.len() > 1 && holds_numbers && is_given && it.settings.replace.is_none();
        written.iter().filter(|_| is_matrix).map(|text| self.declared_length(it.candidate, text)).collect()
    }

    /// A hidden value. `sizeof` is the size of what the nearest pointer to a sized type points at.
    fn fixed(&self, it: &Draft, text: &str, at: &Span) -> Step<i128> {
        let unit = &self.api.c;
        let others =
            it.candidate.function.signature.parameters.iter().enumerate().filter(|(index, _)| *index != it.index);
        let sized = others.filter_map(|(index, other)| {
            Some((index.abs_diff(it.index), unit.layout(unit.pointee(&other.ty)?.0)?.size))
        });
        self.stored(self.integer(text, at, sized.min().map(|(_, size)| size))?, it.ty, at)
    }

    fn direction(&self, ty: &c::Type, spaces: &[Space], settings: &Settings, what: &str) -> Step<Direction> {
        let unit = &self.api.c;
        let refusal = |at: &Span, setting: String, why: &str, help: &str| {
            let message = format!("{setting} does not fit `{what}`: `{}` {why}", unit.spell(ty));
            Diagnostic::error(message).at(at).help(help)
        };
        let narrow = "narrow the rule, for example with `pointer: true`";
        if spaces.is_empty()
            && shape(settings) != Some(Shape::Span)
            && let Some((key, value, at)) = settings.entries().into_iter().find(|(key, ..)| POINTER_KEYS.contains(key))
        {
            return Err(refusal(at, format!("`{key}: {value}`"), "is not a pointer", narrow));
        }
        let Some(stated) = &settings.direction else {
            let is_open = unit.pointee(ty).is_some() && !self.is_opaque_pointer(ty) && self.handle_of(ty).is_none();
            return Ok(if is_open { Direction::Unknown } else { Direction::In });
        };
        let refuse = |why, help| Err(refusal(&stated.span, quoted("direction", &stated.value), why, help));
        match stated.value {
            spec::Direction::In => Ok(Direction::In),
            _ if spaces.is_empty() => refuse("is not a pointer", narrow),
            _ if self.is_opaque_pointer(ty) => {
                refuse("points at something opaque", "narrow the rule, for example with `depth: 2`")
            }
            _ if unit.pointee(ty).is_some_and(|(to, constant)| constant && unit.pointee(to).is_none()) => {
                refuse("points at a constant", "narrow the rule with `const: false`")
            }
            spec::Direction::Out => Ok(Direction::Out),
            spec::Direction::InOut => Ok(Direction::InOut),
        }
    }

    fn role(&self, it: &Draft, warnings: &mut Vec<Diagnostic>) -> Step<Role> {
        let (unit, settings) = (&self.api.c, it.settings);
        if let Some(callback) = self.callback(it)? {
            return Ok(Role::Callback(callback));
        }
        if shape(settings) == Some(Shape::Span) {
            return self.span(it).map(Role::Span);
        }
        let is_users = matches!(it.spaces.first(), Some(Space::Device | Space::Either))
            || shape(settings) == Some(Shape::Pointer)
            || settings.kept_part().is_some_and(|part| part != spec::Part::Contents)
            || settings.typed_by.is_some()
            || settings.at_least.is_some() && settings.length.is_none();
        let Some((to, _)) = unit.pointee(it.ty).filter(|_| !is_users) else {
            self.warn_of_level(it, warnings);
            return self.as_given(it).map(Role::Value);
        };
        let is_written = matches!(it.direction, Direction::Out | Direction::InOut);
        let is_bytes = unit.is_void(to) || unit.is_byte(to);
        if shape(settings) == Some(Shape::Slice) {
            Ok(Role::Reference { value: self.slice_output(it, to)?, optional: false })
        } else if settings.length.is_some() || settings.query.is_some() {
            self.array(it, to).map(Role::Array)
        } else if unit.layout(to).is_some()
            && (shape(settings) == Some(Shape::Value)
                || is_written && !is_bytes && shape(settings) != Some(Shape::Array))
        {
            self.reference(it, to)
        } else if let Some(stated) =
            settings.shape.as_ref().filter(|stated| is_written && stated.value == Shape::String)
        {
            let error = Diagnostic::error(format!("`{}` is a string for C to write, but has no length", it.what));
            Err(error.at(&stated.span).help("set `length` to its capacity, or `query`"))
        } else {
            self.as_given(it).map(Role::Value)
        }
    }

    /// `{direction: out, space: device}` on a `T **` nearly always means the result, not the pointer to it.
    fn warn_of_level(&self, it: &Draft, warnings: &mut Vec<Diagnostic>) {
        if let Some(levels) = &it.settings.space
            && (it.direction, levels.len(), it.spaces.as_slice())
                == (Direction::Out, 1, &[Space::Device, Space::Unknown])
        {
            let warning =
                Diagnostic::warning(format!("`{}` is itself in device memory, so it is not a result", it.what));
            warnings.push(
                warning.at(&levels.span).help("for a device pointer that is handed out, write `space: [host, device]`"),
            );
        }
    }

    fn reference(&self, it: &Draft, to: &c::Type) -> Step<Role> {
        if let Some(stated) = it.settings.shape.as_ref().filter(|_| it.direction == Direction::Unknown) {
            let error = Diagnostic::error(format!("`{}` points at one value, but has no direction", it.what));
            return Err(error.at(&stated.span).help("set `direction` to `in`, `out` or `inout`"));
        }
        if self.has_rows_of_no_size(it.ty) {
            let mut error =
                Diagnostic::error(format!("`{}` is a matrix whose size is not fixed, and not one value", it.what));
            error.span = it.settings.shape.as_ref().map(|stated| stated.span.clone());
            return Err(error.help(ROWS_OF_NO_SIZE));
        }
        let mut settings = it.settings.clone();
        // For an input, it is the reference that may be left out.
        settings.nullable.take_if(|_| it.direction == Direction::In);
        let value = self.value_at(to, &it.spaces[1..], &settings, &it.what, it.usage())?;
        let value = if it.direction == Direction::Out { self.or_wide(value, &settings, Usage::Result)? } else { value };
        Ok(Role::Reference { value, optional: it.direction == Direction::In && it.is_optional() })
    }

    /// An argument that is passed as it is.
    fn as_given(&self, it: &Draft) -> Step<Value> {
        let (settings, site) = (it.settings, it.candidate.site());
        let mut value = self.value_at(it.ty, &it.spaces, settings, &it.what, Usage::Argument)?;
        // A string is copied, and a copy cannot be measured.
        let needs_its_address = settings.at_least.is_some() || settings.length.is_some();
        if matches!(value.meaning, Meaning::String { .. }) && needs_its_address {
            value.meaning = Meaning::Pointer(self.pointer(it.ty, it.spaces.clone()));
        }
        if let Meaning::Pointer(pointer) = &mut value.meaning {
            pointer.read_only |= settings.direction.as_ref().is_some_and(|it| it.value == spec::Direction::In);
            // A row whose length is an expression has no size, so such a matrix is counted in numbers.
            if self.has_rows_of_no_size(it.ty) {
                pointer.to = self.api.c.innermost(&pointer.to).clone();
            }
            pointer.single = shape(settings) == Some(Shape::Value);
            let amount = settings.at_least.as_ref().or(settings.length.as_ref());
            pointer.at_least = amount.map(|text| self.extent(site, text, settings)).transpose()?.map(Box::new);
            if let Some(text) = settings.typed_by.as_ref().filter(|_| self.api.c.is_void(&pointer.to)) {
                let retype = |at: usize| Some(it.candidate.parameters.get(at)?.retype.as_ref()?.0.clone());
                pointer.typing = Some(self.typing(site, text, retype)?.into());
            }
            let side = settings.device_when.as_ref().filter(|_| pointer.space() == Space::Either);
            pointer.on_device = side.map(|text| self.formula(site, text)).transpose()?.map(Box::new);
        }
        self.or_wide(value, settings, Usage::Argument)
    }

    /// Enforces the spec's `require`.
    pub(super) fn check_decided(&self, candidate: &Candidate, function: &Function) -> Step<()> {
        let is_exposed = self.namer.targets().iter().any(|(target, _)| function.notes.left_out.get(target).is_none());
        for (index, parameter) in function.parameters.iter().enumerate().filter(|_| is_exposed) {
            let is_hidden = matches!(parameter.role, Role::Fixed(_) | Role::UserData(_));
            let (key, at) = match (self.requires(Requirement::Direction), self.requires(Requirement::Space)) {
                (Some(at), _) if parameter.direction == Direction::Unknown => ("direction", at),
                (_, Some(at)) if !is_hidden && parameter.spaces.contains(&Space::Unknown) => ("space", at),
                _ => continue,
            };
            let (unit, name) = (&self.api.c, &candidate.names[index]);
            let levels = if key == "space" && parameter.spaces.len() > 1 { "[host, ...]" } else { "..." };
            return Err(Diagnostic::error(format!(
                "no rule decides the {key} of `{}`",
                candidate.site().describe(index)
            ))
            .at(at)
            .note(unit.prototype(&function.name.c, &function.signature))
            .help(format!(
                "add `- {{match: {{function: {}, parameter: {name}}}, set: {{{key}: {levels}}}}}`",
                function.name.c
            )));
        }
        Ok(())
    }
}
