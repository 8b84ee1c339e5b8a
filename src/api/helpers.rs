//! The functions that wrappers call for their own ends.

use super::{
    Api, ArrayLength, Callback, CodeSource, Context, Effect, Ended, ErrorDomain, Failure, Function, FunctionId,
    Linkage, Meaning, Role, SliceLength, Term, Value,
};
use rustc_hash::FxHashSet;

impl Api {
    /// The functions that free, explain or measure something on behalf of another. A target must be able to call
    /// them even if the spec leaves them out.
    pub fn helpers(&self) -> FxHashSet<FunctionId> {
        (self.handles.iter().flat_map(|handle| [handle.free, handle.drain, handle.wait]).flatten())
            .chain(self.contexts.iter().flat_map(of_context))
            .chain(self.errors.iter().flat_map(of_domain).flatten())
            .chain(self.functions.iter().flat_map(of_function))
            .chain(self.on_load.iter().chain(self.errors.iter().flat_map(|it| &it.stack)).map(|errand| errand.function))
            .chain(self.variables.iter().filter_map(|variable| variable.locator))
            .chain(
                self.records
                    .iter()
                    .flat_map(|it| &it.fields)
                    .filter_map(|it| it.closure.as_deref())
                    .flat_map(of_callback),
            )
            .collect()
    }
}

fn of_context(context: &Context) -> impl Iterator<Item = FunctionId> {
    let switching = context.switching.into_iter().flat_map(|switching| [switching.current, switching.enter]);
    let counting = context.counting.map(|counting| [Some(counting.retain), Some(counting.let_go), counting.active]);
    switching.chain(counting.into_iter().flatten().flatten())
}

fn of_domain(domain: &ErrorDomain) -> [Option<FunctionId>; 3] {
    [
        domain.message.map(|message| message.function),
        if let Failure::Predicate(function) = domain.failure { Some(function) } else { None },
        if let CodeSource::Function(function) = domain.code { Some(function) } else { None },
    ]
}

fn of_callback(callback: &Callback) -> impl Iterator<Item = FunctionId> {
    callback.finder.map(|(finder, _)| finder).into_iter().chain(callback.alarm.iter().map(|alarm| alarm.function))
}

fn of_function(function: &Function) -> impl Iterator<Item = FunctionId> {
    let detail = function.check.as_ref().and_then(|check| check.detail);
    let detail = detail.into_iter().flat_map(|detail| detail.through.into_iter().chain([detail.function]));
    let sizes = function.parameters.iter().filter_map(|parameter| match &parameter.role {
        Role::Array(array) if let ArrayLength::Call(size) = &array.length => Some(size.function),
        _ => None,
    });
    let callbacks =
        function.parameters.iter().filter_map(|it| if let Role::Callback(it) = &it.role { Some(it) } else { None });
    let errands = if let Linkage::Recipe(recipe) = &function.linkage { recipe.errands.as_slice() } else { &[] };
    let finders = function.effects.iter().filter_map(|effect| match effect {
        Effect::Ends { which: Ended::Found(finder, _), .. } => Some(*finder),
        _ => None,
    });
    sizes
        .chain(function.terms().flat_map(Term::calls).map(|call| call.function))
        .chain(detail)
        .chain(callbacks.flat_map(of_callback))
        .chain(errands.iter().map(|errand| errand.function))
        .chain(finders)
        .chain(function.values().flat_map(of_value).flatten())
}

fn of_value(value: &Value) -> [Option<FunctionId>; 2] {
    let size = match &value.meaning {
        Meaning::Slice(slice) if let SliceLength::Call(size) = &slice.length => Some(size.function),
        _ => None,
    };
    [value.deallocator(), size]
}
