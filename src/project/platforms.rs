//! The platforms that one package serves, and what they take from each other.

use super::Flags;
use crate::c::{self, Machine};
use crate::diag::{Diagnostic, Error, Result};
use crate::emit::Options;
use crate::parse::debian_name;
use crate::spec::{self, Loaded, Place, Spec};

/// The triples on the command line, or else the spec's. None stands for this machine.
pub fn triples(spec: &Spec, flags: &Flags) -> Result<Vec<Option<String>>> {
    let Some(given) = &flags.triple else {
        let listed: Vec<_> = spec.platforms.iter().map(|platform| Some(platform.name.clone())).collect();
        if let Some(unnamed) = spec.platforms.iter().find(|platform| platform.name.is_empty()) {
            let error = Diagnostic::error("this platform has no name").at(&unnamed.span);
            return Err(error.help("add a triple, such as `name: aarch64-linux-gnu`").into());
        }
        return Ok(if listed.is_empty() { vec![None] } else { listed });
    };
    if given.split(',').any(|triple| triple.trim().is_empty()) {
        let error = Diagnostic::error(format!("`--triple {given}` lacks a platform"));
        return Err(error.help("write triples with commas between them: x86_64-linux-gnu,aarch64-linux-gnu").into());
    }
    Ok(given.split(',').map(|triple| Some(triple.trim().to_owned())).collect())
}

/// Makes the spec that was `loaded` from `place` that of one platform.
pub fn specialize(loaded: &mut Loaded<Options>, place: Option<&Place>, triple: Option<&str>) -> Result<()> {
    let is_it = |name: &str| triple.is_some_and(|triple| debian_name(triple) == debian_name(name));
    let entry = std::mem::take(&mut loaded.spec.platforms).into_iter().find(|entry| is_it(&entry.name));
    let Some((entry, place)) = entry.map(|entry| entry.value.0).zip(place) else { return Ok(()) };
    if !entry.specs.is_empty() {
        *loaded = spec::load_with(place, &entry.specs)?;
    }
    let spec = &mut loaded.spec;
    if !entry.headers.is_empty() {
        spec.headers = entry.headers;
    }
    spec.include_dirs.splice(..0, entry.include_dirs);
    spec.defines.extend(entry.defines);
    spec.clang_args.extend(entry.clang_args);
    Ok(())
}

/// Says which of several platforms an error was met on.
pub fn blame(error: Error, triple: Option<&str>) -> Error {
    let Some(triple) = triple else { return error };
    let note =
        format!("the platform is {triple}; what is only about another belongs in that one's entry of `platforms`");
    Error(error.0.into_iter().map(|diagnostic| diagnostic.note(note.clone())).collect())
}

/// Gives each unit the functions of all, and tells it what the package serves.
pub fn unite(mut units: Vec<&mut c::Unit>, triples: &[Option<String>]) -> Result<()> {
    let machines: Vec<Machine> = units.iter().map(|unit| unit.platform.machine()).collect();
    for (at, machine) in machines.iter().enumerate() {
        if let Some(first) = machines[..at].iter().position(|earlier| earlier == machine) {
            let [first, second] = [first, at].map(|at| triples[at].as_deref().unwrap_or_default());
            let error = Diagnostic::error(format!("`{first}` and `{second}` are both {machine}"))
                .note("a package tells platforms apart by their processor and their system alone");
            return Err(error.help("keep one of them, or generate a package for each").into());
        }
    }
    let originals: Vec<c::Unit> = units.iter().map(|unit| (**unit).clone()).collect();
    for unit in &mut units {
        let reason = |name: &str| {
            let having = originals.iter().filter(|unit| unit.functions.iter().any(|function| function.name == name));
            let having: Vec<String> = having.map(|unit| unit.platform.machine().to_string()).collect();
            format!("{name} does not exist on this platform, only on {}", having.join(", "))
        };
        originals.iter().for_each(|lender| unit.borrow_functions(lender, reason));
        unit.machines.clone_from(&machines);
    }
    Ok(())
}

/// Each platform's messages, once. A line of the spec is in order if it is so on any platform, as when it is about a
/// type that only one has.
pub fn messages(each: Vec<(String, Vec<Diagnostic>)>) -> Vec<Diagnostic> {
    let mut all: Vec<&Diagnostic> = Vec::new();
    for message in each.iter().flat_map(|(_, messages)| messages) {
        if !all.contains(&message) {
            all.push(message);
        }
    }
    let placed = |message: &Diagnostic| {
        let having: Vec<&str> = each.iter().filter(|(_, own)| own.contains(message)).map(|(name, _)| &**name).collect();
        let is_everywhere = each.iter().all(|(_, own)| own.iter().any(|other| other.span == message.span));
        match having.len() == each.len() {
            true => Some(message.clone()),
            false if message.span.is_some() && !is_everywhere => None,
            false => Some(message.clone().note(format!("this is so on {}", having.join(", ")))),
        }
    };
    all.into_iter().filter_map(placed).collect()
}
