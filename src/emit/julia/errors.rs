//! The package's exception, and what makes each status one.

use super::model::Model;
use super::syntax::{call, curly, runtime, symbol, tuple};
use crate::api::{CodeSource, ErrorDomain, ErrorId, Failure, FunctionId, Item, Message, MessageArgument, Name, TypeId};
use crate::c::{EnumId, Type};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/errors.jl.txt")]
pub struct Errors<'a> {
    exception: &'a str,
    variables: Variables,
    domains: Vec<Domain>,
}

/// The parameters of each domain's methods, which must not hide a type.
struct Variables {
    status: String,
    code: String,
}

struct Domain {
    ty: String,
    failed: String,
    code: Option<String>,
    names: Names,
    text: Option<String>,
    out_of_memory: Option<String>,
}

enum Names {
    /// They are those of this enum.
    Enum(String),
    Listed(Vec<(String, i128)>),
}

impl Model<'_> {
    /// The exception type of one way of failing.
    pub fn exception(&self, id: ErrorId) -> String {
        curly(&self.names.exception, [symbol(&self.api[id].name.c)])
    }

    /// A call of a raw function with `value` as its first argument, if it has a parameter for it.
    fn apply(&self, function: FunctionId, value: &str) -> String {
        call(self.raw(function), self.first_argument(function, value)).into()
    }

    fn first_argument(&self, function: FunctionId, value: &str) -> Option<String> {
        let parameter = self.api[function].parameters.first()?;
        Some(runtime("cast", [&self.spell(&parameter.ty), value]).into())
    }
}

pub fn view<'a>(model: &'a Model) -> Errors<'a> {
    let mut locals = model.names.locals(&[]);
    let variables = Variables { status: locals.fresh("status"), code: locals.fresh("code") };
    let domain = |(index, errors)| domain(model, &variables, ErrorId(index), errors);
    let domains = model.api.errors.iter().enumerate().map(domain).collect();
    Errors { exception: &model.names.exception, variables, domains }
}

fn domain(model: &Model, variables: &Variables, id: ErrorId, errors: &ErrorDomain) -> Domain {
    let status = &*variables.status;
    let failed = match &errors.failure {
        Failure::Unless(successes) => format!("!{}", runtime("is_among", [status, &tuple(successes)])),
        Failure::Negative => runtime("is_negative", [status]).into(),
        Failure::Equals(value) => runtime("is_among", [status, &tuple([value])]).into(),
        Failure::Predicate(function) => runtime("is_true", [&model.apply(*function, status)]).into(),
    };
    let code = match errors.code {
        CodeSource::Status => None,
        CodeSource::Errno => Some("Base.Libc.errno()".to_owned()),
        CodeSource::Function(function) => Some(model.apply(function, status)),
    };
    let text = match (errors.message, errors.code) {
        (Some(message), _) => Some(text(model, variables, message)),
        (None, CodeSource::Errno) => Some(call("Base.Libc.strerror", [&variables.code]).into()),
        (None, _) => None,
    };
    // An error names its code as C does, so the enum's own table serves only if nothing is renamed.
    let as_in_c = |id: EnumId| {
        let is_own = !model.is_plain_enum(id) && model.replacement(TypeId::Enum(id)).is_none();
        let same = |(index, name): (usize, &Name)| model.names.of(Item::Enumerator(id, index)) == name.c;
        is_own && model.api[id].named.imported.is_none() && model.api[id].enumerators.iter().enumerate().all(same)
    };
    let names = match errors.enumeration.filter(|id| as_in_c(*id)) {
        Some(id) => Names::Enum(model.spell(&Type::Enum(id))),
        None => Names::Listed(errors.codes.iter().map(|code| (symbol(&code.name.c), code.value)).collect()),
    };
    let out_of_memory = (!errors.out_of_memory.is_empty()).then(|| tuple(&errors.out_of_memory));
    Domain { ty: model.exception(id), failed, code, names, text, out_of_memory }
}

fn text(model: &Model, variables: &Variables, message: Message) -> String {
    let argument = match message.takes {
        MessageArgument::Nothing => None,
        MessageArgument::Code => model.first_argument(message.function, &variables.code),
        MessageArgument::Status => model.first_argument(message.function, &variables.status),
    };
    let function = model.raw(message.function);
    if message.through_parameter {
        call("Runtime.text_through", std::iter::once(function).chain(argument)).into()
    } else {
        runtime("copy_string", [&call(function, argument).to_string()]).into()
    }
}
