//! The files of a whole package.

use super::contents::Contents;
use super::project;
use crate::api::Item;
use crate::diag::Result;
use crate::emit::julia::docs::{self, Docstring};
use crate::emit::julia::options::Pointers;
use crate::emit::julia::syntax::{Snippet, legal, listed, map_words, stacked, string};
use crate::emit::julia::types::{Model, is_on_host};
use crate::emit::julia::{calls, declarations, names};
use crate::emit::{self, Package, shim};
use crate::files::FileSet;
use askama::Template;
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/julia/runtime");

/// The path of each file from its module's folder, and its text.
type Files = Vec<(String, String)>;

#[derive(Template)]
#[template(path = "julia/package.jl.txt")]
struct Root<'a> {
    model: &'a Model<'a>,
    /// The names and UUIDs of the used packages. This one shares the runtime of the first.
    used: Vec<(String, String)>,
    /// The statements that take what the raw module defines for both, but does not export.
    taken: String,
    includes: &'a Files,
}

#[derive(Template)]
#[template(path = "julia/raw_module.jl.txt")]
struct RawModule<'a> {
    model: &'a Model<'a>,
    includes: &'a Files,
}

#[derive(Template)]
#[template(path = "julia/runtests.jl.txt")]
struct Tests<'a> {
    model: &'a Model<'a>,
}

#[derive(Template)]
#[template(path = "julia/borrowed_pointers.jl.txt")]
struct BorrowedPointers<'a> {
    package: &'a str,
    names: [&'a str; 4],
}

pub fn whole(model: &Model) -> Result<Package> {
    let (contents, options, module) = (Contents::new(model), model.options, &model.names.module);
    let mut files = FileSet::default();
    files.insert("Project.toml", project::file(model)?)?;
    let shimmed: Vec<_> = contents.functions().filter(|(_, each)| each.through_shim).map(|(id, _)| id).collect();
    if !shimmed.is_empty() {
        files.add("deps/shim.c", shim::source(model.api, &shimmed)?)?;
        files.insert(
            format!("deps/{}", shim::LOCAL_FOLDERS),
            shim::local_folders(model.api, model.job.project_folder),
        )?;
    }
    let folders = [
        ("src/runtime", if model.used.is_empty() { runtime(model) } else { Vec::new() }, &Vec::new()),
        ("src/raw", raw_module(model, &contents, !shimmed.is_empty()), &options.prologue),
        ("src", root(model, &contents), &[&options.files[..], &options.epilogue].concat()),
        ("test", vec![("runtests.jl".to_owned(), Tests { model }.render()? + "\n")], &options.tests),
    ];
    let banner = docs::comment(&emit::banner(model.api));
    for (folder, generated, hand_written) in folders {
        for (name, text) in generated {
            files.add(format!("{folder}/{name}"), format!("# {banner}\n\n{text}"))?;
        }
        hand_written.iter().try_for_each(|file| files.add(format!("{folder}/{}", file.name), &*file.text))?;
    }
    let usage = vec![format!("julia --project={{folder}} -e 'using {module}'")];
    Ok(Package { name: module.clone(), files, bindings: contents.bindings, usage, unmatched: Vec::new() })
}

fn runtime(model: &Model) -> Files {
    let names = model.pointers.names();
    let rename = |word: &str| {
        Pointers::IN_RUNTIME.iter().position(|default| *default == word).map_or(word, |at| names[at]).to_owned()
    };
    let file = |file: &include_dir::File| {
        let (name, source) = (file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default());
        let source = match &model.pointers.from {
            Some(package) if name == "pointers.jl" => BorrowedPointers { package, names }.to_string() + "\n",
            _ if names == Pointers::IN_RUNTIME => source.to_owned(),
            _ => map_words(source, rename),
        };
        (name.into_owned(), source)
    };
    RUNTIME.files().map(file).collect()
}

/// A file for each group of functions, and then one for everything that is retired.
fn grouped<'a>(model: &Model, sources: impl Iterator<Item = (Item, &'a Snippet)>) -> Files {
    let (mut current, mut retired) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (item, source) in sources {
        let notes = model.api.notes_of(item);
        // Some file systems ignore case.
        let file = || format!("functions/{}.jl", legal(&notes.group).to_lowercase());
        if notes.retired { &mut retired } else { current.entry(file()).or_default() }.push(source);
    }
    let last = (format!("{}_deprecated.jl", names::library(&model.api.name)), retired);
    current.into_iter().chain([last]).map(|(file, sources)| (file, stacked(sources))).collect()
}

/// The name of everything that the raw module defines, other than functions.
fn declared<'a>(model: &'a Model) -> impl Iterator<Item = &'a str> {
    let is_declared = |item: &Item| match item {
        Item::Function(_) => false,
        Item::Type(_) | Item::Enumerator(..) => !model.names.is_merged(*item),
        Item::Constant(_) | Item::Variable(_) => model.left_out(*item).is_none(),
    };
    model.api.items().filter(is_declared).map(|item| model.names.of(item))
}

fn raw_module(model: &Model, contents: &Contents, has_shim: bool) -> Files {
    let is_retired = |item: &Item| model.api.notes_of(*item).retired;
    let mut files = vec![("libraries.jl".to_owned(), declarations::libraries(model, has_shim).text)];
    for (file, all) in ["enums.jl", "types.jl", "constants.jl"].into_iter().zip(&contents.declared) {
        files.push((
            file.to_owned(),
            stacked(all.iter().filter(|(item, _)| !is_retired(item)).map(|(_, source)| source)),
        ));
    }
    let retired = contents.declared.iter().flatten().filter(|(item, _)| is_retired(item));
    let functions = contents.functions().map(|(id, defined)| (Item::Function(id), &defined.raw));
    files.extend(grouped(model, retired.map(|(item, source)| (*item, source)).chain(functions)));
    files.push(("layouts.jl".to_owned(), declarations::assumptions(model).text));
    files.push(("exports.jl".to_owned(), listed("export", declared(model).filter(|name| !names::is_in_base(name)))));
    files.retain(|(_, text)| !text.is_empty());
    files.push(("module.jl".to_owned(), RawModule { model, includes: &files }.to_string() + "\n"));
    files
}

fn root(model: &Model, contents: &Contents) -> Files {
    let (api, names) = (model.api, &model.names);
    let mut files = vec![
        ("wrappers/errors.jl".to_owned(), stacked(&declarations::errors(model))),
        ("wrappers/types.jl".to_owned(), stacked(&declarations::handles(model))),
        ("wrappers/records.jl".to_owned(), stacked(&calls::adapters(model))),
    ];
    let wrappers = contents.functions().filter_map(|(id, each)| Some((Item::Function(id), each.wrapper.as_ref()?)));
    files.extend(grouped(model, wrappers));
    let has_devices = model.job.plans.iter().flat_map(|(_, plan)| &plan.slots).any(|slot| !is_on_host(&slot.spaces));
    let public = (contents.public(model))
        .chain(names.distincts.iter().map(String::as_str))
        .chain(declarations::handle_types(model).map(|(_, name)| name))
        .chain((!api.errors.is_empty()).then_some(&*names.exception))
        .chain(model.pointers.names().into_iter().filter(|_| has_devices));
    let exported = public.filter(|name| !names::is_in_base(name) && model.is_exported(name));
    files.push(("wrappers/exports.jl".to_owned(), listed("export", exported)));
    files.retain(|(_, text)| !text.is_empty());

    let unwrapped = contents.functions().filter(|(_, each)| each.wrapper.is_none());
    let unwrapped = unwrapped.map(|(id, _)| names.of(Item::Function(id)));
    let taken = declared(model).filter(|name| names::is_in_base(name)).chain(unwrapped);
    let taken = listed(&format!("using .{}:", names.raw), taken);
    let remarks = format!("\nThe C API itself is in `{}.{}`.\n", names.module, names.raw);
    let docstring = Docstring { summary: &api.about.description, remarks, ..Docstring::default() }.literal(model);
    let source = Snippet::new(docstring, Root { model, used: project::used(model), taken, includes: &files });
    files.push((format!("{}.jl", names.module), source.text));
    files
}
