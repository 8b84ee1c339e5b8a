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

/// `users` are the specs that are waiting for this one.
pub fn load(place: Option<&Place>, inputs: &Inputs, isolation: &Isolation, users: &[Place]) -> Result<Project> {
    let load_spec = || -> Result<Loaded<Options>> { Ok(place.map(spec::load).transpose()?.unwrap_or_default()) };
    let is_used = !users.is_empty();
    let users: Vec<Place> = users.iter().cloned().chain(place.map(Place::identity)).collect();
    let loaded = load_spec()?;
    // A used package is read for its user's platform alone, even when that is this machine.
    let triples =
        if is_used { vec![inputs.flags.triple.clone()] } else { platforms::triples(&loaded.spec, &inputs.flags)? };
    let mut unused = Some(loaded);
    let blame = |error, at: usize| platforms::blame(error, triples[at].as_deref().filter(|_| triples.len() > 1));

    let mut readings = Vec::new();
    for (at, triple) in triples.iter().enumerate() {
        let mut inputs = inputs.clone();
        inputs.flags.triple.clone_from(triple);
        let reading = Reading::new(unused.take().map_or_else(load_spec, Ok)?, place, inputs, isolation, &users);
        readings.push(reading.map_err(|error| blame(error, at))?);
    }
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
    let mut others = readings.into_iter().zip(histories).enumerate().map(understand).collect::<Result<Vec<_>>>()?;
    let messages =
        machines.iter().zip(&mut others).map(|(name, one)| (name.to_string(), std::mem::take(&mut one.messages)));
    let (messages, mut first) = (platforms::messages(messages.collect()), others.remove(0));
    let files = others.iter().flat_map(|other| &other.files_read).chain(snapshots.iter().map(|(path, _)| path));
    let files: indexmap::IndexSet<PathBuf> = first.files_read.drain(..).chain(files.cloned()).collect();
    Ok(Project { others, snapshots, messages, files_read: files.into_iter().collect(), ..first })
}

impl Reading {
    fn new(
        mut loaded: Loaded<Options>,
        place: Option<&Place>,
        inputs: Inputs,
        isolation: &Isolation,
        users: &[Place],
    ) -> Result<Self> {
        platforms::specialize(&mut loaded, place, inputs.flags.triple.as_deref())?;
        let (spec, folder) = (&loaded.spec, place.map_or(Path::new(""), Place::folder).to_owned());
        let used = load_used(spec, &inputs, isolation, users)?;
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

/// A used package is read with the same include path, defines and platform, and is otherwise its spec's.
fn load_used(spec: &Spec, inputs: &Inputs, isolation: &Isolation, users: &[Place]) -> Result<Vec<Project>> {
    let flags =
        Flags { name: None, libraries: Vec::new(), pkg_config: Vec::new(), shim: false, ..inputs.flags.clone() };
    let mut inputs = Inputs { headers: Vec::new(), flags };
    inputs.flags.include_dirs.extend(includes::spec_folders(spec, &inputs));
    let mut places: Vec<Place> = Vec::new();
    for name in &spec.uses {
        let place = Place::find(name, Some(&Place::of(&name.span.source))).map_err(|error| error.at(&name.span))?;
        if users.contains(&place.identity()) {
            let error = Diagnostic::error(format!("`{}` uses itself, through a cycle", name.value));
            return Err(error.at(&name.span).help("bind both libraries in one package").into());
        }
        if !places.iter().any(|known| known.identity() == place.identity()) {
            places.push(place);
        }
    }
    places.iter().map(|place| load(Some(place), &inputs, isolation, users)).collect()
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
