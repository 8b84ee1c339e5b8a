//! The functions that wrappers call for their own ends.

use super::{
    Api, ArrayLength, CodeSource, Context, Effect, Ended, ErrorDomain, Failure, Function, FunctionId, Meaning, Role,
    SliceLength, Term, Value,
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

fn of_function(function: &Function) -> impl Iterator<Item = FunctionId> {
    let detail = function.check.as_ref().and_then(|check| check.detail);
    let detail = detail.into_iter().flat_map(|detail| detail.through.into_iter().chain([detail.function]));
    let sizes = function.parameters.iter().filter_map(|parameter| match &parameter.role {
        Role::Array(array) if let ArrayLength::Call(size) = &array.length => Some(size.function),
        _ => None,
    });
    let finders = function.effects.iter().filter_map(|effect| match effect {
        Effect::Ends { which: Ended::Found(finder, _), .. } => Some(*finder),
        _ => None,
    });
    sizes
        .chain(function.terms().flat_map(Term::calls).map(|call| call.function))
        .chain(detail)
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
