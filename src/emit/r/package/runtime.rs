//! The files that are copied into a package under its own names: the runtime, its settings, and the spec's `files`.

use crate::api::{Api, Linking};
use crate::diag::{Diagnostic, Result};
use crate::emit::r::names::{Names, in_c, in_r};
use crate::emit::r::options::Options;
use crate::emit::r::support::Route;
use crate::emit::r::syntax::{r_string, r_strings, symbol};
use crate::emit::{Job, shim};
use crate::files::{File, FileSet, Policy};
use askama::Template;
use include_dir::{Dir, include_dir};

static C_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/r/src");
static R_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/r/R");
static MANUAL: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/r/man");

#[derive(Template)]
#[template(path = "r/R/settings.R.txt")]
struct Settings<'a> {
    names: &'a Names<'a>,
    api: &'a Api,
    /// The way to the project's folder, if any path is relative to that.
    project: Option<&'a str>,
    /// Whether `configure` must find the headers.
    includes: bool,
    /// Whether it must find the library.
    links: bool,
}

fn texts(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}

pub fn add(job: &Job<Options>, names: &Names, files: &mut FileSet) -> Result<()> {
    let (api, banner) = (job.api, &names.banner);
    for (name, text) in texts(&C_FILES) {
        files.add(format!("src/{name}"), format!("/* {banner} */\n\n{}", in_c(text, names)))?;
    }
    for (name, text) in texts(&R_FILES) {
        files.add(format!("R/{name}"), format!("# {banner}\n\n{}", in_r(text, names)))?;
    }
    for (name, text) in texts(&MANUAL) {
        files.add(format!("man/{name}"), format!("% {banner}\n{}", in_r(text, names)))?;
    }
    let shimmed = || api.functions.iter().zip(&names.functions).filter(|(_, routine)| routine.route == Route::Shim);
    let includes = shimmed().next().is_some();
    // An inline function may call into the library.
    let links = api.linking == Linking::Direct || shimmed().any(|(function, _)| function.is_only_in_shim());
    let has_paths = api.libraries.iter().any(|library| !library.paths.is_empty() || !library.folders.is_empty());
    let project = (has_paths || includes && !api.includes.folders.is_empty()).then_some(job.project_folder);
    files.add("R/runtime-settings.R", Settings { names, api, project, includes, links }.render()? + "\n")?;
    if includes || links {
        add_configure(names, files)?;
        files.insert(format!("tools/{}", shim::LOCAL_FOLDERS), shim::local_folders(api, job.project_folder))?;
    }
    add_attachments(job.options, names, files)
}

fn add_configure(names: &Names, files: &mut FileSet) -> Result<()> {
    if names.existing.makevars.is_some() {
        let error = Diagnostic::error(
            "src/Makevars is in the way: with a shim or `link: direct`, `configure` writes that file",
        );
        return Err(error
            .help("move it aside, run again, and put its lines in the marked region of src/Makevars.in")
            .into());
    }
    let banner = format!("# {}\n", names.banner);
    let scripts = [
        ("configure", include_str!("../../../../targets/r/tools/configure")),
        ("configure.win", include_str!("../../../../targets/r/tools/configure")),
        ("cleanup", include_str!("../../../../targets/r/tools/cleanup")),
    ];
    for (path, script) in scripts {
        let text = script.replacen('\n', &format!("\n{banner}"), 1);
        files.insert(path, File { text, executable: true, policy: Policy::Generated })?;
    }
    files.add(
        "tools/configure.R",
        banner.clone() + &in_r(include_str!("../../../../targets/r/tools/configure.R"), names),
    )?;
    files.add("src/Makevars.in", banner + include_str!("../../../../targets/r/tools/Makevars.in"))
}

fn add_attachments(options: &Options, names: &Names, files: &mut FileSet) -> Result<()> {
    for file in &options.files {
        let (folder, text) = match file.name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("R" | "r") => ("R", in_r(&file.text, names)),
            Some("c" | "h") => ("src", in_c(&file.text, names)),
            Some("Rd") => ("man", in_r(&file.text, names)),
            _ => {
                let problem = format!("`{}` in targets.r.files has no place in an R package", file.name);
                return Err(Diagnostic::error(problem).help("list only .R, .c, .h and .Rd files").into());
            }
        };
        files.add(format!("{folder}/{}", file.name), text)?;
    }
    Ok(())
}

/// The generic and the class of each S3 method that the runtime defines.
pub fn methods(names: &Names) -> Vec<(&'static str, String)> {
    let defined = texts(&R_FILES).flat_map(|(_, text)| text.lines()).filter_map(|line| line.split_once(" <- "));
    (defined.filter_map(|(name, _)| name.trim_matches('`').split_once(".pkg_")))
        .filter(|(generic, _)| !generic.is_empty() && !generic.starts_with([' ', '#']))
        // R registers a method for another package's generic when that package is loaded.
        .map(|(generic, class)| (if generic == "as.integer64" { "bit64::as.integer64" } else { generic }, class))
        .map(|(generic, class)| (generic, format!("{}_{class}", names.package)))
        .collect()
}
