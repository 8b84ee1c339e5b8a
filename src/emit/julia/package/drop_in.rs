//! One bare file, for an existing package to include.

use super::clang_jl;
use super::contents::{Body, Contents};
use crate::api::{FunctionId, Item, TypeId};
use crate::diag::Result;
use crate::emit::julia::calls::Outcome;
use crate::emit::julia::options::DropIn;
use crate::emit::julia::syntax::{call, defined_functions, defined_names, listed, stacked, string};
use crate::emit::julia::types::{Model, Shape};
use crate::emit::julia::{docs, names};
use crate::emit::{self, Package};
use crate::files::FileSet;
use askama::Template;
use rustc_hash::FxHashSet;

/// The little that unions, bit-fields and carriers need. Its names start with this prefix.
const SUPPORT: (&str, &str) = ("_PREFIX_", include_str!("../../../../targets/julia/drop_in.jl"));

#[derive(Template)]
#[template(path = "julia/drop_in/file.jl.txt")]
struct File<'a> {
    banner: String,
    form: &'a DropIn,
    sections: Vec<&'a str>,
}

/// The name of the main file.
pub fn file_name(model: &Model, form: &DropIn) -> String {
    form.file.clone().unwrap_or_else(|| names::library(&model.api.name) + ".jl")
}

pub fn drop_in(model: &Model, form: &DropIn) -> Result<Package> {
    let (api, contents) = (model.api, Contents::new(model));
    let body = match &form.clang_jl {
        Some(style) => clang_jl::body(model, form, style, contents)?,
        None => usual_body(model, contents),
    };
    let by_hand = form.kept_by_hand.iter().flat_map(|file| [defined_names(&file.text), defined_functions(&file.text)]);
    let by_hand: FxHashSet<&str> = by_hand.flatten().collect();
    let (mut retired, current): (Vec<_>, Vec<_>) =
        body.definitions.iter().partition(|(item, _)| item.is_some_and(|item| api.notes_of(item).retired));
    retired.retain(|(item, _)| !item.is_some_and(|item| by_hand.contains(model.names.of(item))));
    let [retired, current] = [retired, current].map(|part| stacked(part.into_iter().map(|(_, source)| source)));

    let support = if body.needs_support { SUPPORT.1.replace(SUPPORT.0, &model.support("")) } else { String::new() };
    let (banner, name) = (docs::comment(&emit::banner(api)), file_name(model, form));
    let (mut files, mut inclusion) = (FileSet::default(), String::new());
    if !retired.is_empty() {
        let (folder, main) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let usual = || format!("{}_deprecated.jl", main.strip_suffix(".jl").unwrap_or(main));
        let beside = form.deprecated_file.clone().unwrap_or_else(usual);
        inclusion = call("include", [string(&beside)]);
        files.add([folder, &beside].concat(), format!("# {banner}\n\n{retired}"))?;
    }

    let [prologue, epilogue] =
        [&model.options.prologue, &model.options.epilogue].map(|all| all.iter().map(|file| &*file.text));
    let sections = [&*body.opening].into_iter().chain(prologue).chain([&*support, &current, &inclusion]);
    let sections = sections.chain(epilogue).chain([&*body.exports]);
    let sections = sections.map(|section| section.trim_matches('\n')).filter(|section| !section.is_empty()).collect();
    files.add(&name, File { banner, form, sections }.render()? + "\n")?;
    let usage = vec![format!("# in your package: include(\"{{folder}}/{name}\")")];
    Ok(Package {
        name: form.module.clone().unwrap_or(name),
        files,
        bindings: body.bindings,
        usage,
        unmatched: Vec::new(),
    })
}

/// The definitions of a package's raw layer.
fn usual_body(model: &Model, contents: Contents) -> Body {
    let is_overlay = |id| matches!(model.shapes[id], Shape::Overlay(_)) && model.is_own(TypeId::Record(id));
    let needs_support =
        model.api.each_record().any(is_overlay) || contents.functions().any(|(_, each)| each.has_carrier);
    let exports = listed("export", contents.public(model).filter(|name| model.is_exported(name)));
    let functions = contents.functions.into_iter().enumerate().filter_map(|(index, outcome)| match outcome {
        Outcome::Defined(defined) => Some((Item::Function(FunctionId(index)), defined.raw)),
        _ => None,
    });
    let definitions = contents.declared.into_iter().flatten().chain(functions);
    let definitions = definitions.map(|(item, source)| (Some(item), source)).collect();
    Body { opening: String::new(), definitions, needs_support, exports, bindings: contents.bindings }
}
