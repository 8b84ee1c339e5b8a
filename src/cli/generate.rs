//! The main command: generate the packages.

use super::console::Console;
use super::{Outcome, Targets, load, summary};
use crate::diag::{Diagnostic, Result};
use crate::files::{self, Edits, Loose};
use crate::parallel;
use crate::project::Inputs;
use crate::project::installed::Installed;
use crate::run::Run;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "generate")]
pub struct Arguments {
    #[command(flatten)]
    targets: Targets,
    /// Packages go to DIR/r, DIR/julia and DIR/ada [default: out/<name>, or the spec's folders]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write a JSON report of every declaration
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write nothing; show how the files on disk differ, and exit with 1 if they do
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace generated files that were edited, and other files that are in the way
    #[arg(long)]
    force: bool,
    /// List the files that were read, for make or ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The target of the depfile's rule [default: the depfile itself]
    #[arg(long, value_name = "NAME", requires = "depfile")]
    depfile_target: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    drop(std::thread::Builder::new().spawn(warm_the_heap));
    let project = load(&arguments.inputs, &arguments.targets.languages(), console)?;
    let (run, remarks) = parallel::both(
        || Run::new(&project, &arguments.targets.languages(), arguments.out.as_deref()),
        || {
            Installed::new(project.api.c.platform.system, &project.folder)
                .remarks(&project.api, project.request.triple.is_none())
        },
    );
    let run = run?;
    if arguments.check {
        return check(&run, console);
    }

    let mut loose = Vec::new();
    if let Some(path) = &arguments.report {
        loose.push(Loose { path: path.clone(), text: run.report(&project)? });
    }
    if let Some(path) = &arguments.depfile {
        let target = arguments.depfile_target.as_ref().unwrap_or(path);
        loose.push(Loose { path: path.clone(), text: files::depfile(target, &project.files_read) });
    }
    let tallies = run.write(loose, if arguments.force { Edits::Discard } else { Edits::Refuse })?;
    // make goes by its time, even when its text is the same.
    arguments.depfile.as_deref().map(files::touch).transpose()?;
    console.print(&(summary::summary(&project, &run.generated, &tallies)? + &run.changes.summary()?))?;
    console.remark(&remarks);
    // The process is about to end, which frees these far sooner than dropping them would.
    std::mem::forget((project, run));
    Ok(Outcome::Success)
}

/// A fifth of the time of writing packages goes on the first touch of fresh memory, and a core is idle while libclang
/// reads the headers. The allocator hands these pages out again.
fn warm_the_heap() {
    const MEGABYTES: usize = 56;
    let touched = |_| {
        let mut block = Vec::<u8>::with_capacity(1 << 20);
        block.spare_capacity_mut().iter_mut().step_by(4096).for_each(|byte| _ = byte.write(0));
        std::hint::black_box(block)
    };
    drop(Vec::from_iter((0..MEGABYTES).map(touched)));
}

fn check(run: &Run, console: &Console) -> Result<Outcome> {
    let diff = run.difference()?;
    if diff.is_empty() {
        return Ok(Outcome::Success);
    }
    console.print(&diff)?;
    let mut error = Diagnostic::error("the generated files are out of date");
    error.notes.extend(Some(run.changes.summary()?.trim_end().to_owned()).filter(|it| !it.is_empty()));
    console.show(&[error.help("run the same command without `--check`, and commit the result")]);
    Ok(Outcome::Different)
}
