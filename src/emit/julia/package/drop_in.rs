//! One bare file, for an existing package to include.

use super::contents::Contents;
use crate::api::{Item, TypeId};
use crate::diag::Result;
use crate::emit::julia::options::DropIn;
use crate::emit::julia::syntax::{call, listed, stacked, string};
use crate::emit::julia::types::{Model, Shape};
use crate::emit::julia::{docs, names};
use crate::emit::{self, Package};
use crate::files::FileSet;
use askama::Template;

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
    let declared = contents.declared.iter().flatten().map(|(item, source)| (*item, source));
    let all = declared.chain(contents.functions().map(|(id, defined)| (Item::Function(id), &defined.raw)));
    let (retired, current): (Vec<_>, Vec<_>) = all.partition(|(item, _)| api.notes_of(*item).retired);
    let [retired, current] = [retired, current].map(|part| stacked(part.into_iter().map(|(_, source)| source)));

    let is_overlay = |id| matches!(model.shapes[id], Shape::Overlay(_)) && model.is_own(TypeId::Record(id));
    let needs_support = api.each_record().any(is_overlay) || contents.functions().any(|(_, each)| each.has_carrier);
    let support = if needs_support { SUPPORT.1.replace(SUPPORT.0, &model.support("")) } else { String::new() };
    let (banner, name) = (docs::comment(&emit::banner(api)), file_name(model, form));
    let (mut files, mut inclusion) = (FileSet::default(), String::new());
    if !retired.is_empty() {
        let path = format!("{}_deprecated.jl", name.strip_suffix(".jl").unwrap_or(&name));
        inclusion = call("include", [string(path.rsplit('/').next().unwrap_or_default())]);
        files.add(path, format!("# {banner}\n\n{retired}"))?;
    }
    let exports = listed("export", contents.public(model).filter(|name| model.is_exported(name)));

    let [prologue, epilogue] =
        [&model.options.prologue, &model.options.epilogue].map(|all| all.iter().map(|file| &*file.text));
    let sections = prologue.chain([&*support, &current, &inclusion]).chain(epilogue).chain([&*exports]);
    let sections = sections.map(|section| section.trim_matches('\n')).filter(|section| !section.is_empty()).collect();
    files.add(&name, File { banner, form, sections }.render()? + "\n")?;
    let usage = vec![format!("# in your package: include(\"{{folder}}/{name}\")")];
    Ok(Package { name: form.module.clone().unwrap_or(name), files, bindings: contents.bindings, usage })
}
