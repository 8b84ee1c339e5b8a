//! Arrays, slices and spans, and the parameters that hold their lengths.

use super::inference::inferred;
use super::parameters::{Draft, ROWS_OF_NO_SIZE};
use super::{Candidate, Site, recast};
use crate::api::{
    Amount, Array, ArrayLength, Count, Direction, Extent, Failure, Formula, Function, Initial, Meaning, Query, Role,
    SizeCall, Slice, SliceLength, Source, Space, Span, Term, Unit, Used, Value,
};
use crate::c;
use crate::diag::{self, Diagnostic, Spanned};
use crate::resolve::values::{Usage, shape};
use crate::resolve::{Hints, Resolver, Step};
use crate::spec::{self, Settings, Shape, Text};

fn unit_of(settings: &Settings) -> Unit {
    if settings.unit.as_ref().is_some_and(|unit| unit.value == spec::Unit::Bytes) {
        Unit::Bytes
    } else {
        Unit::Elements
    }
}

fn is_terminated(site: Site, length: &str) -> bool {
    length == "terminated" && site.find(length).is_none()
}

impl Resolver<'_> {
    pub(super) fn extent(&self, site: Site, text: &Spanned<Text>, settings: &Settings) -> Step<Extent> {
        Ok(Extent { formula: self.formula(site, text)?, unit: unit_of(settings) })
    }

    /// A parameter by itself may become a count, which the wrapper fills in.
    fn amount(&self, site: Site, text: &Spanned<Text>) -> Step<Amount> {
        if let Some(index) = site.find(text) {
            return Ok(Amount::Parameter(index));
        }
        match self.formula(site, text)? {
            Formula { term: Term::Number(number), .. } => u64::try_from(number).map(Amount::Fixed).map_err(|_| {
                Diagnostic::error(format!("a length cannot be below zero, and this is {number}")).at(&text.span)
            }),
            formula => Ok(Amount::Formula(formula)),
        }
    }

    fn used(&self, site: Site, text: &Spanned<Text>) -> Step<Used> {
        site.source(text, &text.span).map(Used::At).or_else(|_| self.formula(site, text).map(Used::Formula))
    }

    pub(super) fn no_count(&self, site: Site, signature: &c::Signature, index: usize, at: &diag::Span) -> Diagnostic {
        let ty = self.api.c.spell(&signature.parameters[index].ty);
        Diagnostic::error(format!("`{}` cannot be this length: it is `{ty}`", site.describe(index)))
            .at(at)
            .help("name an integer; one that C reports must be a pointer to an integer, or `return`")
    }

    /// The elements that `to` stands for, and whether they are a text.
    fn elements(
        &self,
        to: &c::Type,
        spaces: &[Space],
        settings: &Settings,
        what: &str,
        usage: Usage,
    ) -> Step<(Value, bool)> {
        let unit = &self.api.c;
        let byte = c::Type::Scalar(c::Scalar::UnsignedChar);
        let ty = if unit.is_void(to) { &byte } else { to };
        let is_bytes = unit.is_byte(ty);
        let is_bytes = is_bytes || usage == Usage::Result && self.wide_unit(ty).is_some();
        let is_character = self.is_plain_char(to) || unit.is_wide_char(to);
        let text = is_bytes
            && (shape(settings) == Some(Shape::String) || is_character && shape(settings) != Some(Shape::Array));
        if unit.layout(ty).is_none_or(|layout| layout.size == 0) {
            let mut error = Diagnostic::error(format!("`{what}` cannot be an array: `{}` has no size", unit.spell(ty)));
            error.span = settings.length.as_ref().or(settings.query.as_ref()).map(|it| it.span.clone());
            return Err(error.help(if unit.innermost(ty) == ty { "narrow the rule" } else { ROWS_OF_NO_SIZE }));
        }
        let mut of_each = Settings { nullable: None, ..settings.clone() };
        // A slice's `free` is for the slice; the wrapper's own array needs none, so there it is for each string.
        of_each.free.take_if(|_| usage != Usage::Result || unit.pointee(ty).is_none());
        of_each.shape.take_if(|it| is_bytes || it.value != Shape::String);
        if self.holds_texts(ty, spaces, settings, usage) {
            of_each.shape = Some(inferred(Shape::String, "it is an array of `char *`"));
        }
        Ok((self.value_at(ty, spaces, &of_each, what, usage)?, text))
    }

    /// Whether elements of type `ty` are strings although C does not call them `const`. They are not if C may write to them.
    fn holds_texts(&self, ty: &c::Type, spaces: &[Space], settings: &Settings, usage: Usage) -> bool {
        let is_input = settings.direction.as_ref().is_some_and(|it| it.value == spec::Direction::In);
        self.api.c.pointee(ty).is_some_and(|(to, _)| self.is_plain_char(to))
            && self.handle_of(ty).is_none()
            && settings.handle.is_none()
            && matches!(spaces, [Space::Host | Space::Unknown])
            && matches!(shape(settings), None | Some(Shape::Slice))
            && (usage != Usage::Argument || is_input)
    }

    /// The function that `query` names, unless it names a parameter or `return`. Its arguments are found later.
    fn size_call(&self, site: Site, query: Option<&Spanned<Text>>) -> Step<Option<SizeCall>> {
        let Some(query) = query.filter(|query| query.0 != "return" && site.find(query).is_none()) else {
            return Ok(None);
        };
        let function = self.function(query, &query.span).map_err(|error| {
            error.note(format!("nor is it `return`, or one of the parameters: {}", site.names.join(", ")))
        })?;
        Ok(Some(SizeCall { function, arguments: Vec::new() }))
    }

    pub(super) fn array(&self, it: &Draft, to: &c::Type) -> Step<Array> {
        let (settings, site) = (it.settings, it.candidate.site());
        let (element, text) = self.elements(to, &it.spaces[1..], settings, &it.what, it.usage())?;
        if let Some(setting) =
            settings.query.as_ref().or(settings.used.as_ref()).filter(|_| it.direction != Direction::Out)
        {
            let error = Diagnostic::error(format!("`{}` is not an output, so C does not say how long it is", it.what));
            return Err(error.at(&setting.span).help("add `direction: out`"));
        }
        let length = match (self.size_call(site, settings.query.as_ref())?, &settings.length) {
            (Some(call), _) => ArrayLength::Call(call),
            (None, Some(length)) if settings.query.is_none() && is_terminated(site, length) => {
                if it.direction != Direction::In || self.api.c.pointee(to).is_none() {
                    let error = Diagnostic::error(format!("`{}` is not an input array of pointers", it.what));
                    return Err(error.at(&length.span).help("only that can end in NULL; is `direction: in` missing?"));
                }
                ArrayLength::Terminated
            }
            (None, Some(length)) if settings.query.is_none() => ArrayLength::Known(self.amount(site, length)?),
            (None, _) => ArrayLength::Queried,
        };
        Ok(Array {
            element,
            length,
            unit: unit_of(settings),
            text: text && it.direction != Direction::Unknown,
            counted: text && settings.used.is_some() && shape(settings).is_none() && self.is_plain_char(to),
            used: settings.used.as_ref().map(|used| self.used(site, used)).transpose()?,
            optional: it.is_optional(),
        })
    }

    pub(super) fn slice_output(&self, it: &Draft, to: &c::Type) -> Step<Value> {
        let has_length = it.settings.length.is_some() || it.settings.query.is_some();
        if it.direction != Direction::Out || !has_length || self.api.c.pointee(to).is_none() {
            let mut error = Diagnostic::error(format!("`{}` cannot be a slice", it.what));
            error.span = it.settings.shape.as_ref().map(|shape| shape.span.clone());
            return Err(error.help("a slice is a `T **` with `direction: out` and a `length`"));
        }
        self.slice(it.candidate.site(), to, &it.spaces[1..], it.settings, &it.what)
    }

    /// An array in C's memory, which `ty` points at. The settings have a length or a query.
    pub(super) fn slice(
        &self,
        site: Site,
        ty: &c::Type,
        spaces: &[Space],
        settings: &Settings,
        what: &str,
    ) -> Step<Value> {
        let stated = settings.query.as_ref().or(settings.length.as_ref());
        let refusal = |why: &str| {
            let mut error = Diagnostic::error(format!("`{what}` cannot have this length: {why}"));
            error.span = stated.map(|it| it.span.clone());
            error.help("narrow the rule")
        };
        let on_host = !matches!(spaces.first(), Some(Space::Device | Space::Either));
        let (Some((to, _)), Some(stated), true) = (self.api.c.pointee(ty), stated, on_host) else {
            return Err(refusal("it is not a pointer to host memory"));
        };
        let length = match self.size_call(site, settings.query.as_ref())? {
            Some(call) => SliceLength::Call(call),
            None if is_terminated(site, stated) && self.api.c.pointee(to).is_none() => {
                return Err(refusal("its elements are not pointers"));
            }
            None if is_terminated(site, stated) => SliceLength::Terminated,
            None if stated.0 == "return" => SliceLength::From(Source::Return),
            None => match self.amount(site, stated)? {
                Amount::Fixed(length) => SliceLength::Fixed(length),
                Amount::Parameter(index) => SliceLength::From(Source::Parameter(index)),
                Amount::Formula(formula) => SliceLength::Formula(formula),
            },
        };
        let (element, text) = self.elements(to, &spaces[1..], settings, what, Usage::Stored)?;
        let (free, null_when) = (self.deallocator(settings.free.as_ref())?, settings.null_when.as_ref());
        let null_when = null_when.map(|text| self.formula(site, text)).transpose()?;
        let nullable = null_when.is_some() || settings.nullable.as_ref().is_some_and(|it| it.value);
        let slice = Slice { element, length, unit: unit_of(settings), text, free, null_when };
        Ok(Value { ty: ty.clone(), meaning: Meaning::Slice(Box::new(slice)), nullable })
    }

    pub(super) fn span(&self, it: &Draft) -> Step<Span> {
        let unit = &self.api.c;
        let refusal = |help: &str| {
            let mut error = Diagnostic::error(format!("`{}` cannot be a span", it.what)).help(help);
            error.span = it.settings.shape.as_ref().map(|shape| shape.span.clone());
            error
        };
        let (carrier, by_reference) = unit.pointee(it.ty).map_or((it.ty, false), |(to, _)| (to, true));
        let (&c::Type::Record(record), Direction::In | Direction::Out) = (unit.resolved(carrier), it.direction) else {
            return Err(refusal("a span is a record or a pointer to one, with `direction: in` or `direction: out`"));
        };
        let fields = &unit[record].fields;
        let decided = self.field_settings(record, &self.record_aliases()[record.0])?;
        let found = decided
            .iter()
            .enumerate()
            .find_map(|(at, it)| Some((at, it, it.length.as_ref()?, unit.pointee(&fields[at].ty)?.0)));
        let Some((data, settings, length, to)) = found else {
            return Err(refusal(
                "give the record's pointer a length: `{match: {record: ..., field: ...}, set: {length: ...}}`",
            ));
        };
        let integer_field = |name| self.integer_field(record, name);
        let (element, _) = self.elements(to, &[], &Settings::default(), &it.what, Usage::Argument)?;
        if !matches!(element.meaning, Meaning::Number(_)) {
            return Err(refusal("a span's elements are numbers or bytes"));
        }
        let position = settings.used.as_ref().map(integer_field).transpose()?;
        Ok(Span {
            record,
            by_reference,
            element,
            unit: unit_of(settings),
            data,
            length: integer_field(length)?,
            position,
        })
    }

    /// Turns the parameters that arrays and slices refer to into counts. Inputs come first, since an
    /// output may share their length.
    pub(super) fn link_counts(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        let mut arrays: Vec<usize> = (0..function.parameters.len())
            .filter(|at| matches!(function.parameters[*at].role, Role::Array(_)))
            .collect();
        arrays.sort_by_key(|at| function.parameters[*at].direction == Direction::Out);
        for index in arrays {
            self.link_array(candidate, function, index)?;
        }
        for source in super::results::sources(function) {
            let Some(Meaning::Slice(slice)) = super::results::produced(function, source).map(|value| &value.meaning)
            else {
                continue;
            };
            if let (&SliceLength::From(length), Some(stated)) = (&slice.length, &candidate.settings_of(source).length) {
                self.link_answer(candidate, function, length, &stated.span, true)?;
            }
        }
        Ok(())
    }

    /// The first call of a query passes NULL, so a capacity that the user gives would have C write there.
    pub(super) fn warn_of_capacities(
        &self,
        candidate: &Candidate,
        function: &Function,
        warnings: &mut Vec<Diagnostic>,
    ) {
        for (index, (settings, parameter)) in candidate.parameters.iter().zip(&function.parameters).enumerate() {
            if let (Some(used), Role::Array(Array { counted: true, .. })) = (&settings.used, &parameter.role) {
                let message = format!(
                    "`{}` is taken for text, so it loses any NULs at its end",
                    candidate.site().describe(index)
                );
                warnings.push(
                    Diagnostic::remark(message).at(&used.span).help("add `shape: array` for data, or `shape: string`"),
                );
            }
        }
        let hints = Hints::new(&self.api.c, &candidate.function);
        for (index, (settings, next)) in candidate.parameters.iter().zip(function.parameters.iter().skip(1)).enumerate()
        {
            if let (Some(query), None) = (&settings.query, &settings.length)
                && matches!(next.role, Role::Value(Value { meaning: Meaning::Number(_), .. }))
                && hints.could_be_a_length(index + 1)
                && matches!(&function.parameters[index].role, Role::Array(it) if it.length == ArrayLength::Queried)
            {
                let message =
                    format!("`{}` looks like the capacity of `{}`", next.name.c, candidate.site().describe(index));
                warnings
                    .push(Diagnostic::warning(message).at(&query.span).help(format!("add `length: {}`", next.name.c)));
            }
        }
    }

    fn link_array(&self, candidate: &Candidate, function: &mut Function, index: usize) -> Step<()> {
        let (site, settings) = (candidate.site(), &candidate.parameters[index]);
        let Role::Array(mut array) = function.parameters[index].role.clone() else { return Ok(()) };
        let is_output = function.parameters[index].direction == Direction::Out;
        let holder = match (&array.length, &settings.length) {
            (ArrayLength::Known(Amount::Parameter(holder)), Some(length)) => Some((*holder, &length.span)),
            (ArrayLength::Queried | ArrayLength::Call(_), Some(length)) => {
                Some((site.parameter(length, &length.span)?, &length.span))
            }
            _ => None,
        };
        if let Some((holder, at)) = holder {
            let mut count = self.count(candidate, holder, at)?;
            let initial = match (&function.parameters[holder].role, &array.length) {
                (Role::Count(Count { initial: Initial::CapacityOf(first), .. }), _) if is_output => {
                    Some(Initial::CapacityOf(*first))
                }
                (_, ArrayLength::Queried | ArrayLength::Call(_)) => Some(Initial::CapacityOf(index)),
                (Role::Fixed(length), _) => {
                    let length = u64::try_from(*length).unwrap_or(0);
                    array.length = ArrayLength::Known(if count.by_reference {
                        Amount::Parameter(holder)
                    } else {
                        Amount::Fixed(length)
                    });
                    count.by_reference.then_some(Initial::Fixed(length))
                }
                (Role::Count(Count { initial: Initial::LengthOf(others), .. }), _) => {
                    Some(Initial::LengthOf(others.iter().copied().chain((!is_output).then_some(index)).collect()))
                }
                (Role::Count(Count { initial, .. }), _) => Some(initial.clone()),
                _ if is_output => count.by_reference.then_some(Initial::Argument),
                _ => Some(Initial::LengthOf(vec![index])),
            };
            if is_output && count.by_reference {
                array.used.get_or_insert(Used::At(Source::Parameter(holder)));
            }
            if let Some(initial) = initial {
                let is_wanted = candidate.parameters[holder]
                    .direction
                    .as_ref()
                    .is_some_and(|it| it.value == spec::Direction::InOut);
                function.parameters[holder].direction =
                    if count.by_reference && (is_output || is_wanted) { Direction::InOut } else { Direction::In };
                count.initial = initial;
                recast(function, holder, Role::Count(count), at);
            }
        }
        if let (ArrayLength::Queried, Some(query)) = (&array.length, &settings.query) {
            let answer = site.source(query, &query.span)?;
            self.link_answer(candidate, function, answer, &query.span, false)?;
            if function.query.as_ref().is_some_and(|other| other.answer != answer) {
                let error = Diagnostic::error(format!("`{}` would have to be asked for two sizes", site.function));
                return Err(error.at(&query.span).help("give one of its outputs a capacity with `length` alone"));
            }
            let with_null = settings.ask_with_null.as_ref().is_none_or(|it| it.value)
                && function.query.as_ref().is_none_or(|other| other.with_null);
            function.query =
                Some(Query { answer, tolerated: self.listed_integers(settings.tolerate.as_ref())?, with_null });
            array.used.get_or_insert(Used::At(answer));
        }
        if let (&Some(Used::At(used)), Some(stated)) = (&array.used, &settings.used) {
            self.link_answer(candidate, function, used, &stated.span, false)?;
        }
        function.parameters[index].role = Role::Array(array);
        Ok(())
    }

    fn count(&self, candidate: &Candidate, index: usize, at: &diag::Span) -> Step<Count> {
        let (unit, signature) = (&self.api.c, &candidate.function.signature);
        let declared = &signature.parameters[index].ty;
        let (ty, by_reference) = unit.pointee(declared).map_or((declared, false), |(to, _)| (to, true));
        if !unit.is_integer(ty) {
            return Err(self.no_count(candidate.site(), signature, index, at));
        }
        Ok(Count { ty: ty.clone(), by_reference, initial: Initial::Fixed(0) })
    }

    /// Makes `source` a place where C reports a length. Only a slice's may be a plain argument.
    pub(super) fn link_answer(
        &self,
        candidate: &Candidate,
        function: &mut Function,
        source: Source,
        at: &diag::Span,
        of_slice: bool,
    ) -> Step<()> {
        let signature = &candidate.function.signature;
        let Source::Parameter(index) = source else {
            let status =
                function.check.as_ref().filter(|check| check.status == Source::Return && check.answers.is_empty());
            if status.is_some_and(|check| matches!(self.api[check.domain].failure, Failure::Unless(_))) {
                let error = Diagnostic::error(format!("`{}` returns a status, which is no length", function.name.c));
                return Err(error.at(at).help("name a parameter instead; or check it with `failure: negative`"));
            }
            let error = || Diagnostic::error(format!("`{}` does not return an integer", function.name.c)).at(at);
            return self
                .api
                .c
                .is_integer(&signature.returns)
                .then_some(())
                .ok_or_else(|| error().help("name a parameter instead"));
        };
        let count = self.count(candidate, index, at)?;
        match (count.by_reference, &function.parameters[index].role) {
            (false, _) if !of_slice => return Err(self.no_count(candidate.site(), signature, index, at)),
            (false, _) | (true, Role::Count(_)) => {}
            (true, _) => {
                function.parameters[index].direction = Direction::Out;
                recast(function, index, Role::Count(count), at);
            }
        }
        Ok(())
    }
}
