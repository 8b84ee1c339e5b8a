//! Functions and variables: the entry that plans each call, its `.Call` shim, and its R function.

pub mod callers;
pub mod parameters;

pub use parameters::Parameter;

use super::literals::{Initializer, c_string, comment};
use super::names::{self, Names, Prefix, identifier, symbol};
use super::types::Types;
use super::{R, errors, handles};
use crate::api::{self, Api, Effect, Ended, FunctionId, Item, LibraryId, Linkage, Linking, Notes, Role};
use crate::emit::{Target, shim};
use parameters::Describer;

/// The most that `.Call` can pass.
const MOST_ARGUMENTS: usize = 65;

/// A function's or a variable's `.Call` shim and R function.
pub struct Wrapper {
    pub name: String,
    pub native: String,
    pub arguments: Vec<String>,
    /// The arguments with their defaults.
    pub formals: Vec<String>,
    pub is_invisible: bool,
}

pub struct Function {
    pub id: String,
    pub prototype: String,
    /// Its name, its symbol and its caller.
    pub head: [String; 3],
    pub parameters: Vec<Parameter>,
    pub details: Initializer,
    /// The identifier and the name of a symbol that the linker resolves.
    pub linked: Option<(String, String)>,
    /// None if only other functions and hand-written C call it.
    pub wrapper: Option<Wrapper>,
}

pub struct Variable {
    pub id: String,
    pub declaration: String,
    pub members: Initializer,
    pub linked: Option<(String, String)>,
    pub name: String,
    pub native: String,
    pub is_settable: bool,
}

pub fn position_or_nowhere(prefix: &Prefix, position: Option<usize>) -> String {
    position.map_or_else(|| prefix.constant("NOWHERE"), |position| position.to_string())
}

fn unpassable(api: &Api, function: &api::Function) -> Option<String> {
    function.signature.types().find_map(|ty| callers::unpassable(&api.c, ty))
}

/// Whether the call goes through the opt-in shim.
pub fn is_shimmed(api: &Api, function: &api::Function) -> bool {
    api.shim
        && (function.linkage == Linkage::Shim || unpassable(api, function).is_some())
        && obstacle(api, function).is_none()
}

/// Why R cannot call it, if it cannot.
pub fn obstacle(api: &Api, function: &api::Function) -> Option<String> {
    let callbacks =
        function.parameters.iter().filter_map(|it| if let Role::Callback(it) = &it.role { Some(it) } else { None });
    if function.arguments().count() > MOST_ARGUMENTS {
        Some(format!("R can pass at most {MOST_ARGUMENTS} arguments to C: fix some with `value`, or wrap it by hand"))
    } else if let Some(ty) = function.signature.types().find(|ty| !api.c.is_void(ty) && api.c.layout(ty).is_none()) {
        Some(format!("it passes `{}` by value, whose size is unknown: add the header that defines it", api.c.spell(ty)))
    } else if let Some(part) =
        callbacks.flat_map(|it| it.signature.types()).find_map(|ty| callers::unpassable(&api.c, ty))
    {
        Some(format!("its callback passes `{part}` by value: leave that parameter a plain function pointer"))
    } else if api.shim {
        None
    } else if function.linkage == Linkage::Shim {
        Some("it has no symbol to call: set `shim: true` or pass --shim".to_owned())
    } else {
        let part = unpassable(api, function)?;
        Some(format!("it passes `{part}` by value, which needs the header: set `shim: true` or pass --shim"))
    }
}

/// The R name of each of C's parameters.
pub fn parameter_names(api: &Api, names: &Names, id: FunctionId) -> Vec<String> {
    names::parameters(api[id].parameters.iter().map(|it| &it.name), &names.routine(Item::Function(id)).native)
}

fn is_optional(parameter: &api::Parameter) -> bool {
    match &parameter.role {
        Role::Reference { optional, .. } => *optional,
        Role::Array(array) => array.optional,
        Role::Callback(callback) => callback.optional,
        _ => false,
    }
}

/// The R function's arguments, with their defaults.
pub fn formals(function: &api::Function, parameter_names: &[String]) -> Vec<String> {
    let formal = |(at, parameter): (usize, _)| {
        if is_optional(parameter) { format!("{} = NULL", parameter_names[at]) } else { parameter_names[at].clone() }
    };
    function.arguments().map(formal).collect()
}

/// For the report: `name(arguments) -> results`.
pub fn signature(api: &Api, names: &Names, id: FunctionId) -> String {
    let function = &api[id];
    let formals = formals(function, &parameter_names(api, names, id)).join(", ");
    let results: Vec<&str> = function.results.iter().map(|it| it.name.wanted(R::NAME)).collect();
    let results = match results.as_slice() {
        [] => String::new(),
        [one] => format!(" -> {one}"),
        all => format!(" -> {}({})", if function.results_as_vector { "c" } else { "list" }, all.join(", ")),
    };
    format!("{}({formals}){results}", symbol(names.of(Item::Function(id))))
}

/// A `pkg_symbol`, and its declaration if the linker is to resolve it.
fn locate(
    types: &Types,
    item: Item,
    symbol: &str,
    library: Option<LibraryId>,
    notes: &Notes,
) -> (String, Option<(String, String)>) {
    let names = types.names;
    // What the library may lack must not stop the package from loading.
    let is_linked = types.api.linking == Linking::Direct && !notes.retired && names.is_exported(item);
    let linked = is_linked.then(|| names.prefix.symbol(format_args!("linked_{}", names.routine(item).id)));
    let mut members = Initializer::default();
    members.set("name", c_string(symbol)).set_some("library", library.map(|it| it.0 + 1));
    members.set_some("since", notes.since.as_deref().map(c_string)).set_some("address", linked.as_ref());
    (format!("{{{}}}", members.members().join(", ")), linked.map(|it| (it, c_string(symbol))))
}

fn effect(api: &Api, names: &Names, effect: Effect) -> String {
    let (does, position, pool, context) = match effect {
        Effect::LetsGo { pool, holder } => ("LETS_GO", holder, pool.0, None),
        Effect::Ends { context, which: Ended::Argument(at) } => ("ENDS_ARGUMENT", Some(at), 0, Some(context)),
        Effect::Ends { context, which: Ended::Current } => ("ENDS_CURRENT", None, 0, Some(context)),
        Effect::Ends { context, which: Ended::Unknown } => ("ENDS_SOME", None, 0, Some(context)),
    };
    let context = context.map_or("NULL".to_owned(), |it| format!("&{}", handles::context_symbol(api, names, it)));
    format!("{{{}, {}, {pool}, {context}}}", names.prefix.constant(does), position_or_nowhere(&names.prefix, position))
}

/// The members that say what happens around the call.
fn details(describer: &Describer, function: &api::Function) -> Initializer {
    let (api, names) = (describer.types.api, describer.types.names);
    let (prefix, mut details) = (&names.prefix, Initializer::default());
    let mut list = |name: &str, parts: Vec<String>| {
        if !parts.is_empty() {
            details.push(prefix.constant(format_args!("{name}({})", parts.join(", "))));
        }
    };
    let result =
        |it: &api::Output| format!("{{{}, {}}}", c_string(it.name.wanted(R::NAME)), describer.position(it.source));
    list("RESULTS", function.results.iter().map(result).collect());
    list("EFFECTS", function.effects.iter().map(|it| effect(api, names, *it)).collect());
    details.set_if("results_as_vector", function.results_as_vector);
    if let Some(check) = &function.check {
        details.set("errors", format_args!("&{}", errors::symbol(api, names, check.domain)));
        details.set("status", describer.position(check.status)).set_if("retries", check.retry);
        details.set_some("answers", errors::codes(prefix, &check.answers));
        if let Some(detail) = check.detail {
            details.set("detail", names.function_entry(detail.function)).set("detail_of", detail.handle);
        }
    }
    if let Some(query) = &function.query {
        details.set("query", describer.at(query.answer)).set_some("tolerated", errors::codes(prefix, &query.tolerated));
    }
    details
}

pub fn function(types: &mut Types, id: FunctionId) -> Function {
    let (api, names, item) = (types.api, types.names, Item::Function(id));
    let (function, routine) = (&api[id], names.routine(item));
    let (location, linked) = match &function.linkage {
        Linkage::Symbol { symbol, library, .. } => locate(types, item, symbol, *library, &function.notes),
        Linkage::Shim => ("{.name = NULL}".to_owned(), None),
    };
    let caller = if is_shimmed(api, function) {
        shim::entry_point(api, function)
    } else {
        callers::name(api, &names.prefix, function)
    };

    let r_names = parameter_names(api, names, id);
    let mut describer = Describer { types, count: function.parameters.len() };
    let mut parameters: Vec<Parameter> =
        r_names.iter().enumerate().map(|(position, name)| describer.parameter(id, position, name)).collect();
    parameters.push(describer.returned("the result", function.returns.as_ref(), &function.signature.returns));
    Function {
        id: routine.id.clone(),
        prototype: comment(&api.c.prototype(&function.name.c, &function.signature)),
        head: [c_string(&function.name.c), location, caller],
        details: details(&describer, function),
        wrapper: names.is_exported(item).then(|| Wrapper {
            name: symbol(names.of(item)),
            native: routine.native.clone(),
            arguments: function.arguments().map(|(at, _)| r_names[at].clone()).collect(),
            formals: formals(function, &r_names),
            is_invisible: function.results.is_empty(),
        }),
        parameters,
        linked,
    }
}

pub fn is_settable(api: &Api, variable: &api::Variable) -> bool {
    !variable.constant && api.c.layout(&variable.value.ty).is_some_and(|layout| layout.size > 0)
}

pub fn variable(types: &mut Types, index: usize) -> Variable {
    let (api, names, item) = (types.api, types.names, Item::Variable(index));
    let variable = &api.variables[index];
    let (location, linked) = locate(types, item, &variable.symbol, variable.library, &variable.notes);
    let entry = types.value(&variable.value);
    Variable {
        id: names.routine(item).id.clone(),
        declaration: comment(&api.c.declare(&variable.value.ty, &identifier(&variable.name.c))),
        members: Initializer::of([
            c_string(&variable.name.c),
            location,
            entry,
            u8::from(variable.constant).to_string(),
        ]),
        name: symbol(names.of(item)),
        native: names.routine(item).native.clone(),
        is_settable: is_settable(api, variable),
        linked,
    }
}
