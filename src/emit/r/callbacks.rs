//! The C functions through which the library calls an R function.

use super::functions::{Parameter, parameters::Describer};
use super::literals::{Initializer, c_bits, c_string};
use super::names::identifier;
use super::redeclare::declare;
use super::types::Types;
use super::{R, functions};
use crate::api::{self, CallbackRole, FunctionId, Item, Scope};
use crate::emit::Target;

pub struct Callback {
    /// Its entry; its C functions start with this too.
    pub symbol: String,
    pub prototype: String,
    /// The C functions' return type, unless it is `void`.
    pub returns: Option<String>,
    /// Each a declaration and its name.
    pub arguments: Vec<(String, String)>,
    /// The macro that counts its C functions. Without a user-data pointer, each live R function needs one.
    pub slots: &'static str,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub members: Initializer,
}

pub fn symbol(types: &Types, function: FunctionId, position: usize) -> String {
    let names = types.names;
    names.prefix.symbol(format_args!("callback{position}_{}", names.routine(Item::Function(function)).id))
}

pub fn view(types: &mut Types, function: FunctionId, position: usize, callback: &api::Callback) -> Callback {
    let (api, prefix) = (types.api, &types.names.prefix);
    let (name, signature) = (api[function].parameters[position].name.wanted(R::NAME), &callback.signature);
    let user_data = callback.parameters.iter().position(|it| it.role == CallbackRole::UserData);
    let user_data = user_data.filter(|_| callback.user_data.is_some());

    let mut describer = Describer { types, count: callback.parameters.len() };
    let mut parameters: Vec<Parameter> = (callback.parameters.iter().zip(&signature.parameters))
        .map(|(parameter, declared)| match &parameter.role {
            CallbackRole::Value(value) => describer.value(parameter.name.wanted(R::NAME), "VALUE", value),
            CallbackRole::UserData | CallbackRole::Hidden => describer.hidden(&parameter.name.c, &declared.ty),
        })
        .collect();
    parameters.push(describer.returned(&format!("{name}()"), callback.returns.as_ref(), &signature.returns));

    let scope = match callback.scope {
        Scope::Call => "DURING_CALL",
        Scope::Once => "ONCE",
        Scope::Kept => "WHILE_KEPT",
        Scope::Forever => "FOREVER",
    };
    let mut members = Initializer::default();
    members.set("scope", prefix.constant(scope)).set("on_error", c_bits(callback.on_error)).set("position", position);
    members.set("user_data", functions::position_or_nowhere(prefix, user_data));
    let argument = |(at, declared): (usize, &crate::c::Parameter)| {
        let name = format!("{}_{}", identifier(callback.parameters[at].name.c.trim_start_matches('_')), at + 1);
        let name = if name.starts_with(char::is_numeric) { format!("x{name}") } else { name };
        (declare(api, prefix, &functions::callers::passed(&api.c, &declared.ty), &name), name)
    };
    let returns = functions::callers::passed(&api.c, &signature.returns);
    Callback {
        symbol: symbol(types, function, position),
        prototype: super::literals::comment(&api.c.prototype(name, signature)),
        returns: (!api.c.is_void(&returns)).then(|| declare(api, prefix, &returns, "")),
        arguments: signature.parameters.iter().enumerate().map(argument).collect(),
        slots: if user_data.is_none() { "EACH_SLOT" } else { "ONE_SLOT" },
        name: c_string(name),
        parameters,
        members,
    }
}
