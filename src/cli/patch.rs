//! `patch`: turn the edits to generated files into a patch.

use super::console::Console;
use super::{Outcome, Targets, load};
use crate::diag::{Diagnostic, Result};
use crate::files::{self, Edits, Loose};
use crate::project::{Inputs, Patches};
use crate::run::Run;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A few words for the patch's file name, such as fix-docs
    #[arg(value_name = "NAME", default_value = "edits")]
    title: String,
    #[command(flatten)]
    targets: Targets,
    /// The packages are in DIR/r, DIR/julia and DIR/ada [default: out/<name>, or the spec's folders]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let mut project = load(&arguments.inputs, &arguments.targets.languages(), console)?;
    project.is_as_written = true;
    let out = arguments.out.as_deref();
    let mut languages = arguments.targets.languages();
    languages.retain(|language| project.package_folder(*language, out).join(files::RECORDS).is_dir());
    let edits = project.generate(&languages, out)?.into_iter().map(|it| files::edits_as_patch(&it.destination()));
    let text: String = edits.collect::<Result<_>>()?;

    let Some(patches) = &mut project.patches else {
        let error = Diagnostic::error("the spec has no folder for patches");
        return Err(error.help("add `patches: patches` to it").into());
    };
    if text.is_empty() {
        console.print("No generated file has been edited, so there is no patch to make.\n")?;
        return Ok(Outcome::Success);
    }
    let path = patches.folder.join(file_name(patches, &arguments.title));
    patches.add(path.clone(), &text, None)?;
    // The manifests must record the patched text, or the next upgrade would take it for an edit.
    Run::new(&project, &languages, out)?.write(vec![Loose { path: path.clone(), text }], Edits::Refuse)?;
    console.print(&format!("Wrote {}\n", path.display()))?;
    Ok(Outcome::Success)
}

/// A name that sorts after those of the other patches, since this one is made on top of them.
fn file_name(patches: &Patches, title: &str) -> String {
    let last = patches.paths.last().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
    let words: Vec<&str> = title.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let number: u64 = last.split(|it: char| !it.is_ascii_digit()).next().and_then(|it| it.parse().ok()).unwrap_or(0);
    let name = format!("{:04}-{}.patch", number.saturating_add(1), words.join("-"));
    if *name > *last { name } else { format!("{}_{name}", last.rsplit_once('.').map_or(&*last, |(stem, _)| stem)) }
}
