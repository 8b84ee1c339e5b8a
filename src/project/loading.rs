//! From a spec and its headers to a project, on each of its platforms.

use super::{Flags, Inputs, Patches, Project, history, includes, libraries, pkg_config, platforms, support};
use crate::api::Library;
use crate::diag::{Diagnostic, Result};
use crate::emit::{Language, Options};
use crate::lower::Plans;
use crate::parse::{self, Isolation};
use crate::resolve;
use crate::snapshot::{Constants, History};
use crate::spec::{self, Loaded, Place, Spec};
use std::path::{Path, PathBuf};

/// The headers as one platform has them, with nothing decided yet.
struct Reading {
    loaded: Loaded<Options>,
    inputs: Inputs,
    folder: PathBuf,
    used: Vec<Project>,
    name: String,
    request: parse::Request,
    parsed: parse::Parsed,
    libraries: Vec<Library>,
}

/// A spec, and what is given beside it, for one platform.
struct Variant {
    loaded: Loaded<Options>,
    inputs: Inputs,
    used: Vec<Project>,
}

fn load_spec(place: Option<&Place>) -> Result<Loaded<Options>> {
    Ok(place.map(spec::load).transpose()?.unwrap_or_default())
}

pub fn load(place: Option<&Place>, inputs: &Inputs, isolation: &Isolation) -> Result<Project> {
    let loaded = load_spec(place)?;
    let on = |triple| Inputs { flags: Flags { triple, ..inputs.flags.clone() }, ..inputs.clone() };
    let each = platforms::triples(&loaded.spec, &inputs.flags)?.into_iter().map(on).collect();
    let mut others = load_each(place, loaded, each, isolation, &[])?;
    let name = |one: &Project| one.api.c.platform.machine().to_string();
    let messages =
        platforms::messages(others.iter_mut().map(|one| (name(one), std::mem::take(&mut one.messages))).collect());
    let files: indexmap::IndexSet<PathBuf> = others.iter().flat_map(|one| &one.files_read).cloned().collect();
    let first = others.remove(0);
    Ok(Project { others, messages, files_read: files.into_iter().collect(), ..first })
}

/// The project of each platform. `users` are the specs that are waiting for this one.
fn load_each(
    place: Option<&Place>,
    loaded: Loaded<Options>,
    each: Vec<Inputs>,
    isolation: &Isolation,
    users: &[Place],
) -> Result<Vec<Project>> {
    let triples: Vec<Option<String>> = each.iter().map(|inputs| inputs.flags.triple.clone()).collect();
    let blame = |error, at: usize| {
        platforms::blame(error, triples[at].as_deref().filter(|_| triples.len() > 1 && users.is_empty()))
    };
    let mut unused = Some(loaded);
    let specialize = |(at, inputs): (usize, Inputs)| {
        let mut loaded = unused.take().map_or_else(|| load_spec(place), Ok)?;
        platforms::specialize(&mut loaded, place, triples[at].as_deref()).map_err(|error| blame(error, at))?;
        Ok(Variant { loaded, inputs, used: Vec::new() })
    };
    let mut variants = each.into_iter().enumerate().map(specialize).collect::<Result<Vec<_>>>()?;
    load_used(&mut variants, isolation, &users.iter().cloned().chain(place.map(Place::identity)).collect::<Vec<_>>())?;

    let read = |(at, variant)| Reading::new(variant, place, isolation).map_err(|error| blame(error, at));
    let mut readings = variants.into_iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
    let machines: Vec<_> = readings.iter().map(|reading| reading.parsed.unit.platform.machine()).collect();
    let snapshots = history::read(&readings[0].loaded.spec, &machines)?;
    let restore = |reading: &mut Reading| {
        let restore = |(_, snapshots): &_| history::restore(snapshots, &reading.loaded.spec, &mut reading.parsed.unit);
        snapshots.as_ref().map(restore).transpose()
    };
    let histories = readings.iter_mut().map(restore).collect::<Result<Vec<_>>>()?;
    if readings.len() > 1 {
        platforms::unite(readings.iter_mut().map(|reading| &mut reading.parsed.unit).collect(), &triples)?;
    }

    let understand = |(at, (reading, history)): (usize, (Reading, _))| {
        reading.understand(history, place).map_err(|error| blame(error, at))
    };
    let mut projects = readings.into_iter().zip(histories).enumerate().map(understand).collect::<Result<Vec<_>>>()?;
    projects[0].files_read.extend(snapshots.iter().map(|(path, _)| path.clone()));
    projects[0].snapshots = snapshots;
    Ok(projects)
}

impl Reading {
    fn new(Variant { loaded, inputs, used }: Variant, place: Option<&Place>, isolation: &Isolation) -> Result<Self> {
        let (spec, folder) = (&loaded.spec, place.map_or(Path::new(""), Place::folder).to_owned());
        let packages = pkg_config::query(spec, &inputs)?;
        let mut request = includes::request(spec, &inputs, &packages, &used)?;
        request.listing = loaded.targets.julia.clang_jl().is_some();
        let name = package_name(spec, &inputs, &request)?;
        let parsed = parse::parse(&request, isolation).map_err(|error| includes::with_places_searched(error, spec))?;
        let constants = Constants { unit: &parsed.unit, foreign: &parsed.macros };
        let libraries = libraries::libraries(spec, &inputs, &packages, &name, &folder, constants)?;
        Ok(Self { loaded, inputs, folder, used, name, request, parsed, libraries })
    }

    fn understand(self, history: Option<History>, place: Option<&Place>) -> Result<Project> {
        let Self { loaded, inputs, folder, used, name, request, parsed, libraries } = self;
        let Loaded { spec, targets, inputs: spec_files } = loaded;
        let patches = spec.patches.as_ref().map(Patches::read).transpose()?;
        let (mut api, messages) = resolve::resolve(resolve::Input {
            shim: inputs.flags.shim || spec.shim.as_ref().is_some_and(|shim| shim.value),
            libraries,
            includes: includes::for_shim(&spec, &inputs, &request, &parsed, &folder),
            spec: &spec,
            name,
            unit: parsed.unit,
            types: parsed.types,
            called: parsed.called,
            former_names: history.as_ref().map(History::former_names).unwrap_or_default(),
            used: used.iter().map(|project| &project.api).collect(),
            targets: Language::ALL.iter().map(|language| (language.name(), language.case())).collect(),
        })?;
        if let Some(history) = &history {
            history.apply(&mut api, &Language::ALL.iter().map(|language| language.name()).collect::<Vec<_>>());
        }

        // A folder's time changes when a patch is added to it.
        let patch_files = patches.iter().flat_map(|it| it.paths.iter().chain([&it.folder])).filter(|it| it.exists());
        let used_files = used.iter().flat_map(|project| project.files_read.clone());
        let files_read =
            spec_files.into_iter().chain(parsed.inputs).chain(patch_files.cloned()).chain(used_files).collect();
        Ok(Project {
            plans: Plans::new(&api, used.iter().map(|project| &project.plans)),
            api,
            options: targets,
            used,
            others: Vec::new(),
            folder,
            is_as_written: false,
            home: PathBuf::new(),
            request,
            roots: parsed.roots,
            compiler_args: parsed.compiler_args,
            patches,
            history,
            snapshots: None,
            files_read,
            own_spec: place.filter(|place| matches!(place, Place::File(_))).map(Place::name),
            demands: support::demands(&spec),
            messages: [parsed.warnings, messages].concat(),
        })
    }
}

/// A used package is read for its user's platforms, all at once, so that it has the types that only some of them declare.
fn load_used(variants: &mut [Variant], isolation: &Isolation, users: &[Place]) -> Result<()> {
    let mut places: Vec<(Place, Vec<usize>)> = Vec::new();
    for (at, variant) in variants.iter().enumerate() {
        for name in &variant.loaded.spec.uses {
            let place = Place::find(name, Some(&Place::of(&name.span.source))).map_err(|error| error.at(&name.span))?;
            if users.contains(&place.identity()) {
                let error = Diagnostic::error(format!("`{}` uses itself, through a cycle", name.value));
                return Err(error.at(&name.span).help("bind both libraries in one package").into());
            }
            match places.iter_mut().find(|(known, _)| known.identity() == place.identity()) {
                Some((_, wanting)) if wanting.contains(&at) => {}
                Some((_, wanting)) => wanting.push(at),
                None => places.push((place, vec![at])),
            }
        }
    }
    for (place, wanting) in places {
        let each = wanting.iter().map(|at| variants[*at].inputs_for_used()).collect();
        let projects = load_each(Some(&place), spec::load(&place)?, each, isolation, users)?;
        wanting.into_iter().zip(projects).for_each(|(at, project)| variants[at].used.push(project));
    }
    Ok(())
}

impl Variant {
    /// A used package is read with the same include path, defines and platform, and is otherwise its spec's.
    fn inputs_for_used(&self) -> Inputs {
        let flags = Flags {
            name: None,
            libraries: Vec::new(),
            pkg_config: Vec::new(),
            shim: false,
            ..self.inputs.flags.clone()
        };
        let mut inputs = Inputs { headers: Vec::new(), flags };
        inputs.flags.include_dirs.extend(includes::spec_folders(&self.loaded.spec, &inputs));
        inputs
    }
}

pub fn package_name(spec: &Spec, inputs: &Inputs, request: &parse::Request) -> Result<String> {
    let stem = || Some(Path::new(&request.headers.first()?.name).file_stem()?.to_string_lossy().into_owned());
    let name = inputs.flags.name.clone().or_else(|| spec.name.clone()).or_else(stem).unwrap_or_default();
    if !name.contains(|it: char| it.is_ascii_alphanumeric()) {
        let error = Diagnostic::error(format!("`{}` cannot be a package's name", name.escape_debug()));
        return Err(error.help("give a `--name`, or a `name` in the spec, with a letter or a digit in it").into());
    }
    // It goes into comments and file names in every language, where these would be more than text.
    Ok(name.replace(|it: char| !it.is_alphanumeric() && !"_-.+ ".contains(it), "_"))
}
