//! The command line, with a file for each command.

mod console;
mod diff;
mod doctor;
mod dump;
mod explain;
mod generate;
mod import;
mod init;
mod listings;
mod patch;
mod slips;
mod summary;
mod verify;

use crate::diag::{Diagnostic, Result};
use crate::emit::Language;
use crate::parse::Isolation;
use crate::project::{Inputs, Project};
use crate::spec::Place;
use clap::{Args, Parser, Subcommand};
use console::Console;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  bindgen-multi --target r                      use bindgen-multi.yaml, here or in a parent folder
  bindgen-multi --target all --spec cudart      use a shipped spec
  bindgen-multi --target julia,ada --name z --library z zlib.h
  bindgen-multi init --library z zlib.h         write a starter spec
  bindgen-multi explain compress                see what was decided, and by which rule

Exit status: 0 success; 1 --check, verify or diff found a difference; 2 bad input or a broken environment.";

/// Generates R, Julia and Ada packages from C headers and one YAML spec.
#[derive(Parser)]
#[command(name = "bindgen-multi", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    generate: generate::Arguments,
    #[command(flatten)]
    console: Console,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented starter spec
    Init(init::Arguments),
    /// Show what was decided about a declaration, and by which rule
    Explain(explain::Arguments),
    /// Build the packages and compare them with the C compiler
    Verify(verify::Arguments),
    /// Show what changed between two reports, and in which languages it breaks programs
    Diff(diff::Arguments),
    /// Turn the edits to generated files into a patch that later runs apply
    Patch(patch::Arguments),
    /// Report which tools are installed, and how to get the others
    Doctor,
    /// Write a spec from the settings or the wrappers of Clang.jl or CUDA.jl
    Import(import::Arguments),
    /// Print a stage of the pipeline as JSON
    Dump(dump::Arguments),
    /// List the shipped specs, or print one
    Specs(listings::Specs),
    /// Print the JSON Schema of a spec, for editors
    Schema,
    /// Print a shell's completion script
    Completions(listings::Completions),
}

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// It looked for a difference, and found one.
    Different,
}

/// Which languages to work on.
#[derive(Args)]
struct Targets {
    /// The languages, separated by commas
    #[arg(
        long = "target",
        short = 't',
        value_name = "TARGET",
        value_delimiter = ',',
        default_value = "all",
        ignore_case = true
    )]
    #[arg(value_parser = Language::ALL.iter().map(|it| it.name()).chain(["all"]).collect::<Vec<_>>())]
    names: Vec<String>,
}

impl Targets {
    fn languages(&self) -> Vec<Language> {
        let is_named =
            |it: &Language| self.names.iter().any(|name| ["all", it.name()].contains(&name.to_lowercase().as_str()));
        Language::ALL.iter().copied().filter(is_named).collect()
    }
}

/// Runs libclang in a copy of this program, so that its crashes become messages.
fn isolation() -> Result<Isolation> {
    let program =
        std::env::current_exe().map_err(|cause| Diagnostic::error(format!("cannot find this program: {cause}")))?;
    Ok(Isolation::Worker(program))
}

/// Reads the project, and shows its warnings and notes for these languages.
fn load(inputs: &Inputs, languages: &[Language], console: &Console) -> Result<Project> {
    let project = Project::load(inputs, &isolation()?)
        .map_err(|error| slips::explain(&inputs.headers).map_or(error, Into::into))?;
    console.warn(&project.warnings(languages))?;
    console.remark(&project.notes(languages));
    Ok(project)
}

/// Ends as clap would. The bare name is how people ask what a program does, so it writes nothing even beside a spec.
fn exit_with(error: &clap::Error) -> ! {
    let is_bare = error.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
    let Some(Place::File(spec)) = is_bare.then(Place::find_default).flatten() else { error.exit() };
    // If the stream is closed there is no one to tell.
    let _ = error.print();
    let remark = Diagnostic::remark(format!("nothing was generated from {}", spec.display()));
    Console::default().remark(&[remark.help("to do that, run `bindgen-multi --target all`")]);
    std::process::exit(error.exit_code())
}

/// Runs the program.
pub fn main() -> ExitCode {
    crate::parse::serve_if_worker();
    // A write past the limit on a file's size then fails like one to a full disk, and the run can clear up.
    // SAFETY: ignoring a signal runs no code of ours.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let Cli { command, generate, console } = Cli::try_parse().unwrap_or_else(|error| exit_with(&error));
    crate::parallel::start();
    let outcome = match &command {
        None => generate::run(&generate, &console),
        Some(Command::Init(arguments)) => init::run(arguments, &console),
        Some(Command::Diff(arguments)) => diff::run(arguments, &console),
        Some(Command::Patch(arguments)) => patch::run(arguments, &console),
        Some(Command::Doctor) => doctor::run(&console),
        Some(Command::Explain(arguments)) => explain::run(arguments, &console),
        Some(Command::Verify(arguments)) => verify::run(arguments, &console),
        Some(Command::Import(arguments)) => import::run(arguments, &console),
        Some(Command::Dump(arguments)) => dump::run(arguments, &console),
        Some(Command::Specs(arguments)) => listings::specs(arguments, &console),
        Some(Command::Schema) => listings::schema(&console),
        Some(Command::Completions(arguments)) => listings::completions(arguments, &console),
    };
    match outcome {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Different) => ExitCode::from(1),
        Err(error) => {
            console.show(&error.0);
            ExitCode::from(2)
        }
    }
}
