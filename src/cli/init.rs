//! `init`: write a starter spec.

use super::console::Console;
use super::{Outcome, isolation};
use crate::diag::{Diagnostic, Result};
use crate::init::{Draft, Given, starter};
use crate::project::{Flags, Inputs, paths};
use crate::spec::{DEFAULT_FILE, FORMAT};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The library's headers: paths, or names on the include path
    #[arg(value_name = "HEADER", required = true)]
    headers: Vec<String>,
    /// Where to write the spec; - is standard output
    #[arg(long, short, value_name = "SPEC", default_value = DEFAULT_FILE)]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let Arguments { headers, output, force, flags } = arguments;
    if flags.spec.is_some() {
        return Err(Diagnostic::error("`init` does not read a spec")
            .help("to name the new one, use `--output`")
            .into());
    }
    let inputs = Inputs { headers: headers.clone(), flags: flags.clone() };
    let (name, parsed) = inputs.parse(&isolation()?)?;
    let libraries = inputs.installed_abis(&name, &parsed.unit)?;
    console.warn(&parsed.warnings)?;
    let folder = output.parent().unwrap_or(Path::new(""));
    let Draft { text, undecided } = starter(&parsed.unit, &given(arguments, name, libraries, folder), FORMAT)?;
    if output.as_os_str() == "-" {
        console.print(&text)?;
        if !undecided.is_empty() {
            console
                .remark(&[Diagnostic::remark(format!("the spec leaves these undecided:\n{}", undecided.trim_end()))]);
        }
        return Ok(Outcome::Success);
    }
    save(output, &text, *force)?;
    let spec = if output.as_os_str() == DEFAULT_FILE { String::new() } else { format!(" --spec {}", output.display()) };
    let undecided =
        if undecided.is_empty() { " ".to_owned() } else { format!(" It leaves these undecided:\n{undecided}") };
    console.print(&format!(
        "Wrote {}.{undecided}Check each GUESS and UNSURE in it against the library's manual, then run: bindgen-multi --target all{spec}\n",
        output.display()
    ))?;
    Ok(Outcome::Success)
}

/// Writes a new spec whole or not at all, and replaces a file only under `force`.
pub(super) fn save(path: &Path, text: &str, force: bool) -> Result<()> {
    let failed = |cause: std::io::Error| Diagnostic::io("write", path, &cause);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).map_err(failed)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).map_err(failed)?;
    file.write_all(text.as_bytes()).map_err(failed)?;
    match if force { file.persist(path) } else { file.persist_noclobber(path) } {
        Ok(_) => Ok(()),
        Err(cause) if cause.error.kind() == std::io::ErrorKind::AlreadyExists => {
            let error = Diagnostic::error(format!("{} already exists", path.display()));
            Err(error.help("choose another file with `--output`, or replace it with `--force`").into())
        }
        Err(cause) => Err(failed(cause.error).into()),
    }
}

fn given(arguments: &Arguments, name: String, libraries: Vec<(String, Option<String>)>, folder: &Path) -> Given {
    let flags = &arguments.flags;
    let moved = |path: &str| paths::for_project(path, Path::new(""), folder);
    let if_a_file = |name: &String| if Path::new(name).is_file() { moved(name) } else { name.clone() };
    let lists = [
        ("include_dirs", flags.include_dirs.iter().map(|folder| moved(&folder.to_string_lossy())).collect()),
        ("defines", flags.defines.clone()),
        ("clang_args", flags.clang_args.clone()),
        ("pkg_config", flags.pkg_config.clone()),
    ];
    Given {
        name,
        headers: arguments.headers.iter().map(if_a_file).collect(),
        libraries: (libraries.into_iter())
            .map(|(it, abi)| (if it.contains('/') { moved(&it) } else { if_a_file(&it) }, abi))
            .collect(),
        names_library: !flags.libraries.is_empty(),
        lists: lists.into_iter().filter(|(_, values)| !values.is_empty()).collect(),
        shim: flags.shim,
        cplusplus: flags.cplusplus,
    }
}
