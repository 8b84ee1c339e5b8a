//! `verify`: build the packages and compare them with the C compiler.

use super::console::Console;
use super::{Outcome, Targets, load};
use crate::api::Api;
use crate::diag::Result;
use crate::emit::{Binding, Language};
use crate::project::{Inputs, Project};
use crate::verify::{self, Comparison, Compiler, Reference, Sources, Subject, Surroundings, Symbols};
use askama::Template;
use indicatif::ProgressBar;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How many facts to name for each reason that some could not be compared.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    targets: Targets,
    /// The packages are in DIR/r, DIR/julia and DIR/ada [default: out/<name>, or the spec's folders]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare only what libclang read, and build no package
    #[arg(long)]
    headers_only: bool,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Template)]
#[template(path = "verify/comparison.txt")]
struct ComparisonText<'a> {
    subject: &'a str,
    comparison: &'a Comparison,
}

#[derive(Template)]
#[template(path = "verify/symbols.txt")]
struct SymbolsText<'a> {
    api: &'a Api,
    symbols: &'a Symbols,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let whole = load(&arguments.inputs, &arguments.targets.languages(), console)?;
    let mut passed = true;
    for platform in whole.platforms() {
        if whole.others.is_empty() {
            passed = on_platform(arguments, &whole, platform, console)?;
            break;
        }
        console.print(&format!("On {}:\n", platform.api.c.platform.machine()))?;
        // One compiler that is missing need not hide what the others find.
        passed &= on_platform(arguments, &whole, platform, console).unwrap_or_else(|error| {
            console.show(&error.0);
            false
        });
    }
    Ok(if passed { Outcome::Success } else { Outcome::Different })
}

/// Whether all agrees on `project`'s platform, which is one of `whole`'s.
fn on_platform(arguments: &Arguments, whole: &Project, project: &Project, console: &Console) -> Result<bool> {
    let (api, runs_here) = (&project.api, verify::runs_here(&project.api.c.platform));
    let mut passed = true;
    let mut show = |subject: &str, comparison: &Comparison| {
        passed &= comparison.passed();
        console.print(&ComparisonText { subject, comparison }.render()?)
    };

    // Of several platforms, CC can be for only one.
    let command = match project.request.triple.as_deref() {
        Some(triple) if !whole.others.is_empty() && !runs_here => Compiler::cross_command(triple),
        triple => Compiler::usual_command(triple.filter(|_| whole.others.is_empty())),
    };
    let compiler = Compiler {
        command,
        headers: project.roots.iter().map(|&root| api.c[root].path.clone()).collect(),
        arguments: project.compiler_args.clone(),
        cplusplus: project.request.cplusplus,
    };
    let command = compiler.command.join(" ");
    let reference = with_progress(&format!("Compiling the headers with {command}"), || Reference::new(api, &compiler))?;
    show(&format!("headers (libclang against {command})"), &reference.compare_headers())?;

    if !runs_here {
        console.print("The packages are for another platform: run `verify` there to compare them too.\n")?;
    } else if !arguments.headers_only {
        let symbols = verify::symbols(api, &project.folder);
        let surroundings = Surroundings::new(&compiler, &symbols);
        for (language, folder) in packages(arguments, whole) {
            let (label, subject) = subject(whole, project, language, &folder, &reference)?;
            let compare = || reference.compare_package(&subject, &surroundings);
            show(&label, &with_progress(&format!("Building and measuring {label}"), compare)?)?;
        }
        console.print(&SymbolsText { api, symbols: &symbols }.render()?)?;
    }
    Ok(passed)
}

/// The languages to verify, and their folders. `all` means those on disk, if there are any.
fn packages(arguments: &Arguments, project: &Project) -> Vec<(Language, PathBuf)> {
    let folder = |language| (language, project.package_folder(language, arguments.out.as_deref()));
    let mut packages: Vec<_> = arguments.targets.languages().into_iter().map(folder).collect();
    if packages.len() == Language::ALL.len() && packages.iter().any(|(_, folder)| folder.is_dir()) {
        packages.retain(|(_, folder)| folder.is_dir());
    }
    packages
}

/// The package in `folder`, or a fresh one if there is none, and what to call it.
fn subject(
    whole: &Project,
    project: &Project,
    language: Language,
    folder: &Path,
    reference: &Reference,
) -> Result<(String, Subject)> {
    let way_back = project.way_back(folder);
    let job = project.job(&way_back);
    let package = language.emit(&job)?;
    let is_bound = |item| matches!(package.bindings.get(&item), Some(Binding::Bound { .. }));
    let facts: Vec<_> = reference.facts.iter().copied().filter(|fact| is_bound(fact.item())).collect();

    // The packages that it uses come first, and then those that they use.
    let mut used: Vec<&Project> = project.used.iter().collect();
    let mut next = 0;
    while let Some(&user) = used.get(next) {
        let known: Vec<&String> = used.iter().map(|it| &it.api.name).collect();
        used.extend(user.used.iter().filter(|it| !known.contains(&&it.api.name)));
        next += 1;
    }
    let used = used.into_iter().map(|used| Ok(used.emit(language, &way_back, None)?.0.files)).collect::<Result<_>>()?;

    let (place, sources) = if folder.is_dir() {
        (folder.display().to_string(), Sources::Folder(folder.to_owned()))
    } else {
        (
            format!("generated afresh, as there is no {}", folder.display()),
            Sources::Fresh(whole.emit(language, &way_back, None)?.0.files),
        )
    };
    let probe = language.probe(&job, &facts)?;
    Ok((format!("{} ({place})", language.name()), Subject { sources, used, facts, probe }))
}

/// Says on standard error what is being done: with a spinner on a terminal, and otherwise as a line.
fn with_progress<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing.to_owned());
    if spinner.is_hidden() {
        anstream::eprintln!("{doing}");
    } else {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    let result = work();
    spinner.finish_and_clear();
    result
}
