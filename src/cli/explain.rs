//! `explain`: a declaration, each decision about it with its cause, and its name in each language.

use super::console::Console;
use super::{Outcome, Targets, load};
use crate::api::{self, Api, Decision, Item, Meaning, Role, TypeId};
use crate::c;
use crate::diag::{Diagnostic, Result};
use crate::emit::Binding;
use crate::project::{Generated, Inputs};
use askama::Template;

#[derive(clap::Args)]
pub struct Arguments {
    /// A function, type, constant or variable, by its C name
    #[arg(id = "declaration", value_name = "NAME")]
    name: String,
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Template)]
#[template(path = "explain.txt")]
struct Explanation<'a> {
    declaration: String,
    place: String,
    parts: Vec<Part<'a>>,
    targets: Vec<(&'static str, String)>,
}

/// The declaration itself, or one of its parameters or fields.
struct Part<'a> {
    title: String,
    decisions: &'a [Decision],
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let project = load(&arguments.inputs, &arguments.targets.languages(), console)?;
    let (api, name) = (&project.api, arguments.name.as_str());
    let generated = project.generate(&arguments.targets.languages(), None)?;
    let is_it = |item: &Item| {
        api.name_of(*item).c == name
            || api.spelling_of(*item) == name
            || matches!(item, Item::Function(id) if api[*id].declared == name || api[*id].symbol() == Some(name))
    };
    let bound = api.items().filter(is_it).map(|item| explain(api, item, &generated));
    let skipped = api.skipped.iter().filter(|it| it.name == name || it.name.rsplit(' ').next() == Some(name));
    let explanations: Vec<Explanation> = bound.chain(skipped.map(|it| explain_skipped(api, it))).collect();
    if explanations.is_empty() {
        let names =
            api.items().map(|item| api.name_of(item).c.as_str()).chain(api.skipped.iter().map(|it| it.name.as_str()));
        return Err(Diagnostic::error(format!("the library's headers declare no `{name}`"))
            .help("if an included header declares it, add that to `headers` or `own_headers`")
            .suggest(name, names)
            .into());
    }
    let texts = explanations.iter().map(Template::render).collect::<Result<Vec<_>, _>>()?;
    console.print(&texts.join("\n"))?;
    Ok(Outcome::Success)
}

fn explain_skipped<'a>(api: &Api, skipped: &api::Skipped) -> Explanation<'a> {
    let prototype = skipped.declaration.as_ref().map(|it| api.c.prototype(&it.name, &it.signature));
    Explanation {
        declaration: prototype.unwrap_or_else(|| skipped.name.clone()),
        place: api.c[skipped.header].name.clone(),
        parts: Vec::new(),
        targets: vec![("skipped", skipped.reason.clone())],
    }
}

fn explain<'a>(api: &'a Api, item: Item, generated: &[Generated]) -> Explanation<'a> {
    let (origin, notes) = (api.origin_of(item), api.notes_of(item));
    let mut parts = vec![Part { title: format!("group {}", notes.group), decisions: &notes.decisions }];
    match item {
        Item::Function(id) => parts.extend(function_parts(api, &api[id])),
        Item::Type(TypeId::Record(id)) => {
            parts.extend(api[id].fields.iter().zip(&api.c[id].fields).map(|(field, it)| Part {
                title: format!("{}, at byte {}", api.c.declare(&it.ty, &field.name.c), it.bit_offset / 8),
                decisions: &field.decisions,
            }))
        }
        _ => {}
    }
    let describe = |it: &Generated| match it.package.bindings.get(&item)? {
        Binding::Bound { signature: Some(signature), name, .. }
            if signature.contains(name.rsplit([':', '.']).next()?) =>
        {
            Some((it.language.name(), signature.clone()))
        }
        Binding::Bound { name, signature, .. } => {
            Some((it.language.name(), format!("{name} {}", signature.as_deref().unwrap_or_default())))
        }
        Binding::Skipped { skipped } => Some((it.language.name(), format!("skipped: {skipped}"))),
    };
    Explanation {
        declaration: declaration(api, item),
        place: format!("{}:{}", api.c[origin.header].name, origin.line),
        parts,
        targets: generated.iter().filter_map(describe).collect(),
    }
}

fn declaration(api: &Api, item: Item) -> String {
    let (unit, name) = (&api.c, api.spelling_of(item));
    match item {
        Item::Function(id) => match api[id].symbol().filter(|symbol| *symbol != name) {
            Some(symbol) => format!("{}, linked as {symbol}", unit.prototype(&name, &api[id].signature)),
            None => unit.prototype(&name, &api[id].signature),
        },
        Item::Type(TypeId::Typedef(id)) => format!("typedef {}", unit.declare(&unit[id].ty, &name)),
        Item::Type(ty) => match unit.layout(&ty.ty()) {
            Some(layout) => format!("{name}, of size {} and alignment {}", layout.size, layout.align),
            None => format!("{name}, which is opaque"),
        },
        Item::Enumerator(id, index) => {
            format!("{name} = {}, of {}", unit[id].enumerators[index].value, unit[id].spelling())
        }
        Item::Constant(index) => {
            let constant = &api.constants[index];
            let value = match &constant.literal {
                c::Literal::Integer(value) => value.to_string(),
                c::Literal::Float(bits) => format!("{:?}", f64::from_bits(*bits)),
                c::Literal::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
                c::Literal::Pointer(address) => format!("{address:#x}"),
            };
            format!("{} = {value}", unit.declare(&constant.value.ty, &name))
        }
        Item::Variable(index) => format!("extern {}", unit.declare(&api.variables[index].value.ty, &name)),
    }
}

fn function_parts<'a>(api: &Api, function: &'a api::Function) -> Vec<Part<'a>> {
    let is_result = |source| function.results.iter().any(|result| result.source == source);
    let parameters = function.parameters.iter().enumerate().map(|(index, parameter)| {
        let visibility = match (parameter.is_argument(), is_result(api::Source::Parameter(index))) {
            (true, true) => "an argument and a result",
            (true, false) => "an argument",
            (false, true) => "a result",
            (false, false) => "hidden",
        };
        let role = match &parameter.role {
            Role::Value(value) | Role::Reference { value, .. } => meaning(api, value),
            Role::Array(array) if array.text => "a string".to_owned(),
            Role::Array(_) | Role::Span(_) => "an array".to_owned(),
            Role::Count(_) => "a length".to_owned(),
            Role::Fixed(value) => format!("always {value}"),
            Role::Status => "the status".to_owned(),
            Role::Callback(_) => "a callback".to_owned(),
            Role::UserData(_) => "a callback's user data".to_owned(),
        };
        Part { title: format!("{}: {visibility}; {role}", parameter.name.c), decisions: &parameter.decisions }
    });
    let returned = function.returns.iter().map(|value| {
        let visibility = if is_result(api::Source::Return) { "a result" } else { "hidden" };
        Part {
            title: format!("return value: {visibility}; {}", meaning(api, value)),
            decisions: &function.return_decisions,
        }
    });
    parameters.chain(returned).collect()
}

fn meaning(api: &Api, value: &api::Value) -> String {
    match &value.meaning {
        Meaning::Boolean => "a Boolean".to_owned(),
        Meaning::Enum(id) => api.c[*id].spelling(),
        Meaning::Distinct(id) => api[*id].name.c.clone(),
        Meaning::String { .. } => "a string".to_owned(),
        Meaning::Wide { .. } => "a wide string".to_owned(),
        Meaning::Handle(it) => {
            format!("{} {}", if it.owned { "an owned" } else { "a borrowed" }, api[it.handle].name.c)
        }
        Meaning::Pointer(pointer) => format!("a pointer to {:?} memory", pointer.space()).to_lowercase(),
        Meaning::Slice(_) => "a copy of an array".to_owned(),
        Meaning::Number(_) | Meaning::Record(_) | Meaning::Function(_) | Meaning::Other => api.c.spell(&value.ty),
    }
}
