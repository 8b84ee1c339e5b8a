//! Whether the IR holds what each key of a rule asked for.

use super::ledger::Fate::{self, Heeded, Ignored, Needless};
use crate::api::{
    ArrayLength, CallbackRole, Count, Direction, Function, Initial, Meaning, Parameter, Release, Role, Source, TypeId,
    Value,
};
use crate::c;
use crate::resolve::Resolver;
use crate::resolve::functions::Candidate;
use crate::resolve::values::shape;
use crate::spec::{self, Delivery, Ownership, Settings, Shape};

const REMOVE: &str = "remove it, or match something else";

impl Resolver<'_> {
    pub(in crate::resolve) fn enter_unbound(&self, name: &str, settings: &Settings) {
        let fate = |key: &str| if key == "skip" { Heeded } else { Fate::Unbound };
        self.ledger.enter(settings, || name.to_owned(), fate);
    }

    /// For a constant, a variable or an enumerator, which has no value of its own.
    pub(in crate::resolve) fn enter_stored(&self, name: &str, settings: &Settings, value: Option<&Value>) {
        let fate = |key: &str| value.map_or(Heeded, |value| self.of_value(key, settings, value));
        self.ledger.enter(settings, || name.to_owned(), fate);
    }

    /// What needs the plans of all functions, and the list of types.
    pub(super) fn enter_declarations(&self) {
        if self.spec.rules.is_empty() {
            return;
        }
        for (candidate, function) in self.candidates.iter().zip(&self.api.functions) {
            self.enter_function(candidate, function);
        }
        let bound: rustc_hash::FxHashSet<TypeId> = self.api.types.iter().copied().collect();
        for (ty, settings) in &self.settings_of_types {
            let name = &self.api.named(*ty).name.c;
            match bound.contains(ty) {
                true => self.ledger.enter(settings, || name.clone(), |key| self.of_type(key, settings, *ty)),
                false => self.enter_unbound(name, settings),
            }
        }
        for (record, position, settings) in self.settings_of_fields.borrow().iter() {
            let field = &self.api[*record].fields[*position];
            let what = || format!("{}.{}", self.api[*record].named.name.c, field.name.c);
            self.ledger.enter(settings, what, |key| match key {
                _ if !bound.contains(&TypeId::Record(*record)) => Fate::Unbound,
                "length" | "used" | "unit" => Fate::of(
                    self.is_span(*record, *position),
                    "no function takes this record as a span",
                    "set `shape: span` and a `direction` on the parameters that take it",
                ),
                "on_error" => Fate::of(field.closure.is_some(), "it takes no closure", "add `user_data`"),
                _ => self.of_value(key, settings, &field.value),
            });
        }
    }

    fn is_span(&self, record: c::RecordId, data: usize) -> bool {
        let mut parameters = self.api.functions.iter().flat_map(|function| &function.parameters);
        parameters
            .any(|parameter| matches!(&parameter.role, Role::Span(span) if (span.record, span.data) == (record, data)))
    }

    fn of_type(&self, key: &str, settings: &Settings, ty: TypeId) -> Fate {
        let skips = settings.skip.iter().flat_map(|skip| &skip.0).filter(|(_, reason)| reason.0 != "false");
        match key {
            "skip" if self.excluded_types.contains_key(&ty) => Needless("something that is bound needs it"),
            "skip" => Fate::of(
                skips.count() == 0,
                "a type is left out for every target or for none",
                "write `skip: true`, or give it a `replace` for that target",
            ),
            "space" => Fate::of(matches!(ty, TypeId::Typedef(_)), "only a typedef can be an address", REMOVE),
            "name" | "group" if self.api.named(ty).imported.is_some() => Needless("a used package defines it"),
            _ => Heeded,
        }
    }

    fn enter_function(&self, candidate: &Candidate, function: &Function) {
        let settings = &candidate.settings;
        self.ledger.enter(settings, || function.name.c.clone(), |key| self.of_function(key, settings, function));
        for (position, settings) in candidate.parameters.iter().enumerate() {
            let what = || format!("{}({})", function.name.c, candidate.names[position]);
            self.ledger.enter(settings, what, |key| self.of_parameter(key, settings, function, position));
        }
    }

    fn of_function(&self, key: &str, settings: &Settings, function: &Function) -> Fate {
        let has_several = function.results.len() > 1;
        let is_number = |source: Source| {
            let value = match source {
                Source::Return => function.returns.as_ref(),
                Source::Parameter(at) if let Role::Reference { value, .. } = &function.parameters[at].role => {
                    Some(value)
                }
                Source::Parameter(_) => None,
            };
            value.is_some_and(|value| matches!(value.meaning, Meaning::Number(_) | Meaning::Boolean | Meaning::Enum(_)))
        };
        let delivery = settings.result.as_ref().map(|delivery| delivery.value);
        match (key, &function.returns) {
            ("name" | "skip" | "group" | "check" | "answers" | "blocking" | "initialize", _) => Heeded,
            ("lock", _) => Fate::of(self.api.lock.is_some(), "the package has no lock", "add `lock: true` at the top"),
            ("refuses_with", _) if function.check.is_none() => unchecked(),
            ("refuses_with", _) => Fate::of(
                function.parameters.iter().any(|parameter| parameter.release.is_some()),
                "it frees and takes nothing",
                "list it in a handle's `free`, or set `ownership` on a parameter",
            ),
            ("done_when", _) => {
                Fate::of(!function.effects.is_empty(), "it lets go of nothing", "list it in an `until`")
            }
            ("library", _) => Fate::of(function.symbol().is_some() || function.is_added(), "it has no symbol", REMOVE),
            ("vectorize", _) => Fate::of(
                !is_set(&settings.vectorize) || function.is_vectorized,
                "it does not just take numbers and return one",
                REMOVE,
            ),
            ("results", _) => Fate::of(has_several, "it has fewer than two results", "give its outputs a `direction`"),
            ("as_vector", _) => Fate::of(
                !is_set(&settings.as_vector)
                    || has_several && function.results.iter().all(|output| is_number(output.source)),
                "it does not have several results that are all numbers",
                REMOVE,
            ),
            (_, None) => Ignored("it returns nothing", "add `parameter:` to the rule's `match`"),
            ("counts_from", _) => of_index(settings, function, Source::Return),
            ("result", _) => Fate::of(
                delivery != Some(Delivery::Parameter),
                "a return value cannot be an `out` parameter",
                "add `parameter:` to the rule's `match`",
            ),
            ("ownership", _) if matches!(ownership(settings), Some(Ownership::Taken | Ownership::Freed)) => {
                Ignored("only an argument can be taken or freed", "add `parameter:` to the rule's `match`")
            }
            ("even_on_failure", _) if function.check.is_none() => unchecked(),
            ("parent", _) if is_view(function, Source::Return) => Heeded,
            (_, Some(value)) => self.of_value(key, settings, value),
        }
    }

    fn of_parameter(&self, key: &str, settings: &Settings, function: &Function, position: usize) -> Fate {
        let Parameter { role, direction, release, keep, .. } = &function.parameters[position];
        let is_output = matches!(direction, Direction::Out | Direction::InOut);
        match (key, role) {
            ("name" | "replace" | "direction" | "space", _) => Heeded,
            ("value", Role::Fixed(_) | Role::Count(Count { initial: Initial::Fixed(_), .. })) => Heeded,
            ("value", _) => Ignored("the wrapper fills it in, as a length, a status or user data", REMOVE),
            ("result", Role::Count(_) | Role::Status) if !is_hidden(settings) => {
                Ignored("it is a length or a status, which is no result", REMOVE)
            }
            (_, Role::Fixed(_) | Role::Count(_) | Role::Status | Role::UserData(_)) => {
                Needless("the wrapper fills it in")
            }
            ("kept_by" | "until" | "user_data", _) => Heeded,
            ("counts_from", _) => of_index(settings, function, Source::Parameter(position)),
            ("default", _) => Fate::of(function.parameters[position].default.is_some(), "it is no argument", REMOVE),
            ("replaces" | "keep" | "kept_as" | "keyed_by", _) => {
                Fate::of(keep.is_some(), "nothing keeps it", "add `kept_by`")
            }
            ("free_while_kept", _) => Fate::of(
                keep.is_some() || *release == Some(Release::Frees),
                "it is neither kept nor freed",
                "add `kept_by`, or match the parameter of a function that frees it",
            ),
            ("parent", _) if is_view(function, Source::Parameter(position)) => Heeded,
            ("scope", _) => Fate::of(keep.is_none(), "`kept_by` says how long it lives", "keep one of the two"),
            ("on_error" | "nullable", Role::Callback(_)) => Heeded,
            ("on_error", _) => Ignored("it takes no closure", "add `user_data`, `scope` or `kept_by`"),
            (_, Role::Callback(_)) => Ignored("it takes a closure", "for the callback's parameters, match `callback:`"),
            ("result", Role::Span(span)) if is_output || span.position.is_some() => Heeded,
            ("result", Role::Reference { .. } | Role::Array(_)) if is_output => Heeded,
            ("result", _) => Ignored("it is no output", "set `direction: out`; or to hide an argument, set `value`"),
            ("shape", Role::Span(_)) => Heeded,
            (_, Role::Span(_)) => {
                Ignored("it is a span", "a span's `length`, `used` and `unit` go on the record's field")
            }
            ("ownership", _) if release.is_some() => Heeded,
            ("even_on_failure" | "tolerate", _) if function.check.is_none() => unchecked(),
            ("even_on_failure", _) if is_carried(function, position) => Heeded,
            ("tolerate" | "ask_with_null", Role::Array(array)) if array.length == ArrayLength::Queried => Heeded,
            ("length" | "unit" | "used" | "query", Role::Array(_)) => Heeded,
            ("at_least", Role::Array(_)) => Ignored("its `length` makes it an array", "keep one of the two"),
            ("nullable", Role::Array(_)) if *direction != Direction::Out => Heeded,
            ("nullable", Role::Array(_)) => Needless("the wrapper supplies it"),
            ("nullable", Role::Reference { value, .. }) if *direction == Direction::Out => {
                self.of_value(key, settings, value).or_needless("the wrapper supplies it")
            }
            ("nullable", Role::Reference { .. }) if *direction == Direction::In => Heeded,
            ("shape", Role::Array(array)) if array.text || shape(settings) == Some(Shape::Array) => Heeded,
            ("shape", Role::Reference { .. }) if shape(settings) == Some(Shape::Value) => Heeded,
            (_, Role::Value(value) | Role::Reference { value, .. }) => self.of_value(key, settings, value),
            (_, Role::Array(array)) => self.of_value(key, settings, &array.element),
        }
    }

    pub(in crate::resolve) fn enter_callback_parameter(&self, what: &str, settings: &Settings, role: &CallbackRole) {
        let fate = |key: &str| match (key, role) {
            ("name" | "direction" | "space" | "user_data", _) => Heeded,
            ("result", _) => Fate::of(is_hidden(settings), "a callback's parameter can only be `hidden`", REMOVE),
            (_, CallbackRole::Hidden | CallbackRole::UserData) => Needless("the closure does not get it"),
            ("ownership", _) if ownership(settings) == Some(Ownership::Borrowed) => Heeded,
            ("length" | "unit", _) if settings.direction.as_ref().is_some_and(|it| it.value != spec::Direction::In) => {
                Ignored("the closure gets the pointer to write through, and its length as another argument", REMOVE)
            }
            ("length" | "unit" | "shape" | "as" | "nullable" | "handle", CallbackRole::Value(value)) => {
                self.of_value(key, settings, value)
            }
            _ => Ignored("a callback's parameter has no such key", REMOVE),
        };
        self.ledger.enter(settings, || what.to_owned(), fate);
    }

    /// For the keys that are about one value, wherever it is.
    fn of_value(&self, key: &str, settings: &Settings, value: &Value) -> Fate {
        let slice = if let Meaning::Slice(slice) = &value.meaning { Some(slice) } else { None };
        let inner = slice.map_or(value, |slice| &slice.element);
        let handle = if let Meaning::Handle(handle) = &inner.meaning { Some(handle) } else { None };
        let has_extent = matches!(&value.meaning, Meaning::Pointer(pointer) if pointer.at_least.is_some());
        let is_address = self.api.c.pointee(&value.ty).is_some() || matches!(value.meaning, Meaning::Pointer(_));
        let no_handle = |is_heeded| Fate::of(is_heeded, "it is no handle", "add its type to `handles`");
        match key {
            "nullable" => Fate::of(
                is_address || handle.is_some() && self.api.c.is_integer(&value.ty),
                "its value is neither a pointer nor an integer handle",
                REMOVE,
            ),
            "shape" => of_shape(settings, value),
            "handle" => Fate::of(
                handle.is_some() || settings.handle.as_ref().is_some_and(|name| name.0 == "none"),
                "a block of memory is only ever a result, and `as` outranks `handle`",
                REMOVE,
            ),
            "length" if settings.at_least.as_ref().is_some_and(|extent| extent.span.is_written()) && has_extent => {
                Ignored("`at_least` gives its size", "keep one of the two")
            }
            "length" | "at_least" => Fate::of(slice.is_some() || has_extent, "it is passed whole, as it is", REMOVE),
            "unit" if settings.size.is_some() => Fate::of(
                settings.unit.as_ref().is_some_and(|unit| unit.value == spec::Unit::Bytes),
                "a `size` is always in bytes",
                REMOVE,
            ),
            "unit" => Fate::of(slice.is_some() || has_extent, "it has no length", "add `length` or `at_least`"),
            "query" | "used" => Fate::of(
                key == "query" && slice.is_some(),
                "the wrapper does not allocate it",
                "it needs `direction: out`, host memory, and a `length` or a `query`",
            ),
            "null_when" => Fate::of(slice.is_some(), "it is no array that C hands over", "add `length` or `query`"),
            "tolerate" => Ignored("no first call asks for its size", "add `query`; or set `answers` on the function"),
            "ask_with_null" => Ignored("no first call asks for its size", "add `query`"),
            "typed_by" => Fate::of(
                matches!(&value.meaning, Meaning::Pointer(pointer) if pointer.typing.is_some()),
                "it is not passed as a `void *`",
                "narrow the rule with `points_at: void`",
            ),
            "device_when" => Fate::of(
                matches!(&value.meaning, Meaning::Pointer(pointer) if pointer.on_device.is_some()),
                "it is always on the same side",
                "add `space: either`",
            ),
            "size" => Fate::of(
                handle.is_some_and(|handle| self.api[handle.handle].memory.is_some()),
                "it is no block of memory",
                "give its entry of `handles` a `memory`",
            ),
            "ownership" => {
                no_handle(handle.is_some() || is_address && ownership(settings) == Some(Ownership::Borrowed))
            }
            "parent" => no_handle(handle.is_some()),
            "even_on_failure" => Fate::of(
                !is_set(&settings.even_on_failure) || handle.is_some_and(|handle| handle.even_on_failure),
                "it is neither an owned handle nor a plain output",
                "it needs to be a result whose type has a `free` in `handles`, or a number or a record that C fills in",
            ),
            "free" => Fate::of(
                value.deallocator().is_some(),
                "it is no string or slice that C hands out",
                "add `direction: out`; what else must be freed belongs in `handles`",
            ),
            _ => Heeded,
        }
    }
}

fn of_shape(settings: &Settings, value: &Value) -> Fate {
    let meaning = &value.meaning;
    match shape(settings) {
        Some(Shape::Span) => Ignored("only a function's own parameter can be a span", REMOVE),
        Some(Shape::Slice) => Fate::of(
            matches!(meaning, Meaning::Slice(_)),
            "it is not copied out of host memory",
            "a slice is a result with a `length` or a `query`",
        ),
        Some(Shape::Value) => Fate::of(
            matches!(meaning, Meaning::Pointer(pointer) if pointer.single),
            "only a parameter that is no array can be read as one value",
            REMOVE,
        ),
        Some(Shape::String) => Fate::of(
            match meaning {
                Meaning::Slice(slice) => slice.text || matches!(slice.element.meaning, Meaning::String { .. }),
                _ => matches!(meaning, Meaning::String { .. } | Meaning::Wide { .. } | Meaning::Distinct(_)),
            },
            "it is passed as an address",
            "a string that C keeps, or that has an `at_least`, cannot have a length",
        ),
        Some(Shape::Array | Shape::Pointer) | None => Heeded,
    }
}

fn of_index(settings: &Settings, function: &Function, source: Source) -> Fate {
    let first = settings.counts_from.as_ref().map_or(0, |first| first.value);
    Fate::of(function.counts_from(source) == first, "the user does not get it", "set `result: returned`")
}

fn is_view(function: &Function, source: Source) -> bool {
    function.results.iter().any(|output| output.source == source && output.view_of.is_some())
}

fn is_carried(function: &Function, position: usize) -> bool {
    function.results.iter().any(|output| output.source == Source::Parameter(position) && output.is_carried)
}

fn unchecked() -> Fate {
    Ignored("the function is not checked", "add its status type to `errors`")
}

fn ownership(settings: &Settings) -> Option<Ownership> {
    settings.ownership.as_ref().map(|ownership| ownership.value)
}

fn is_hidden(settings: &Settings) -> bool {
    settings.result.as_ref().is_some_and(|delivery| delivery.value == Delivery::Hidden)
}

fn is_set(flag: &Option<crate::diag::Spanned<bool>>) -> bool {
    flag.as_ref().is_some_and(|flag| flag.value)
}
