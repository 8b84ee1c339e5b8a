//! `import`: a spec from the settings of Clang.jl or CUDA.jl, or from their corrected output.

use super::{Console, Outcome};
use crate::diag::{Diagnostic, Result};
use crate::emit::Language;
use crate::import::{Declared, Imported, Sources};
use crate::project::{Inputs, Project};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  bindgen-multi import gen/generator.toml --output z.yaml zlib.h
  bindgen-multi import src/libtank.jl --output tank.yaml tank.h -I include";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A Clang.jl generator's .toml file, or a .jl file of wrappers
    file: PathBuf,
    /// The spec to write
    #[arg(long, short, value_name = "SPEC")]
    output: PathBuf,
    /// Replace the spec if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let Arguments { file, output, force, inputs } = arguments;
    if output.exists() && !force {
        let error = Diagnostic::error(format!("{} already exists", output.display()));
        return Err(error.help("choose another `--output`, or pass `--force` to replace it").into());
    }
    let mut imported = Imported::read(file)?;
    let mut inputs = inputs.clone();
    imported.complete(&mut inputs.headers, &mut inputs.flags.defines);
    let declared = declared(&inputs, &mut imported).map_err(|warning| imported.warnings.push(warning)).ok();
    let flags = inputs.flags.clone();
    let sources = Sources {
        folder: output.parent().unwrap_or(Path::new("")).to_owned(),
        name: flags.name,
        headers: inputs.headers.clone(),
        include_dirs: flags.include_dirs,
        defines: flags.defines,
        clang_args: flags.clang_args,
        pkg_config: flags.pkg_config,
        libraries: flags.libraries,
    };
    let spec = imported.spec(&sources, declared.as_ref())?;
    console.warn(&imported.warnings)?;
    std::fs::create_dir_all(&sources.folder)
        .and_then(|()| std::fs::write(output, spec))
        .map_err(|cause| Diagnostic::io("write", output, &cause))?;
    let path = output.display();
    // The first run replaces a file that it did not write.
    let force = if imported.has_output() { " --force" } else { "" };
    console.print(&format!("Wrote {path}. Next: bindgen-multi --target julia --spec {path}{force}\n"))?;
    Ok(Outcome::Success)
}

/// What the headers declare. A spec can be written without, so failure is only a warning.
fn declared(inputs: &Inputs, imported: &mut Imported) -> Result<Declared, Diagnostic> {
    let unchecked = |why: &str| Diagnostic::warning(format!("the entries are not checked against the headers, {why}"));
    if inputs.headers.is_empty() {
        return Err(unchecked("as none is named").help("name them after the file, or add them to the spec's `headers`"));
    }
    let mut generate = || -> Result<String> {
        let survey = load(inputs, imported)?;
        let roots: Vec<&str> = survey.roots.iter().map(|id| survey.api.c[*id].name.as_str()).collect();
        imported.choose_headers(&survey.api.c.listing, &roots);
        let project = load(inputs, imported)?;
        let package = Language::Julia.emit(&project.job(""))?;
        Ok(package.files.iter().map(|(_, file)| file.text.as_str()).collect())
    };
    generate().map(|source| Declared::from_drop_in(&source)).map_err(|error| {
        let warning = error.0.into_iter().fold(unchecked("which cannot be read"), |it, cause| it.note(cause.message));
        warning
            .help("import again with their `-I` and `-D`, for a shorter spec and a list of the entries that are stale")
    })
}

fn load(inputs: &Inputs, imported: &Imported) -> Result<Project> {
    let cannot_write = |cause| Diagnostic::io("write", &std::env::temp_dir(), &cause);
    let spec = tempfile::Builder::new().suffix(".yaml").tempfile().map_err(cannot_write)?;
    std::fs::write(spec.path(), imported.bare_spec()?).map_err(cannot_write)?;
    let mut inputs = inputs.clone();
    inputs.flags.spec = Some(spec.path().to_string_lossy().into_owned());
    Project::load(&inputs, &super::isolation()?)
}
