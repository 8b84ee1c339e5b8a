//! Clang's command line, and the `#include` lines that stand for the requested headers.

use super::{HeaderName, Libclang, Request};
use crate::c::Compiler;
use crate::diag::{Diagnostic, Result};
use std::env;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

/// How to have a compiler read the requested headers.
pub(super) struct Invocation {
    /// One `#include` line for each header.
    pub includes: Vec<String>,
    /// The options that any C compiler takes.
    pub portable: Vec<String>,
    /// The folders that are known to be searched.
    pub folders: Vec<PathBuf>,
    /// Whether another platform was asked for and its C library's headers were not found.
    pub lacks_sysroot: bool,
    for_clang: Vec<String>,
}

impl Invocation {
    /// `prerequisites` are standard headers to include first. The headers take their reader for `guise`.
    pub fn new(request: &Request, libclang: &Libclang, prerequisites: &[&str], guise: Compiler) -> Result<Self> {
        let mut words = request.defines.iter().chain(&request.clang_args).chain(&request.triple);
        if let Some(word) = words.find(|word| word.contains('\0')) {
            return Err(Diagnostic::error(format!("the compiler option {word:?} holds a NUL"))
                .help("remove it")
                .into());
        }
        let mut folders: Vec<PathBuf> = request.include_dirs.iter().map(|it| absolute(it)).collect();
        let mut portable: Vec<String> = folders.iter().map(|it| option("-I", it)).collect::<Result<_>>()?;
        portable.extend(request.defines.iter().map(|define| format!("-D{define}")));
        portable.extend(prerequisites.iter().flat_map(|&header| ["-include", header]).map(Into::into));
        portable.extend(request.clang_args.iter().cloned());
        folders.extend(include_folders(&request.clang_args));

        let mut for_clang = vec![option("-resource-dir=", &libclang.resources)?];
        // Without -fno-builtin, a function that clang knows loses its typedefs.
        for_clang.extend(["-fno-builtin", "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking"].map(Into::into));
        for_clang.extend(request.triple.iter().map(|triple| format!("--target={triple}")));
        if libclang.version().split('.').next().and_then(|major| major.parse().ok()) < Some(15) {
            for_clang.extend(["-Xclang", "-fallow-half-arguments-and-returns"].map(Into::into));
        }
        // GCC gives an enum as few bytes as its values need there, and clang never less than an int.
        if request.triple.as_deref().is_some_and(is_bare_arm) && request.built_by() == Compiler::Gcc {
            for_clang.push("-fshort-enums".into());
        }
        if guise == Compiler::Gcc {
            for_clang.extend(as_gcc(request));
        }
        let system = System::of(request);
        for_clang.extend(system.options);
        // Only Debian's build of clang knows all of these by itself, and not every cross compiler does.
        let last_resorts = system.folders.iter().map(|folder| format!("-idirafter{}", folder.display()));
        if system.foreign { &mut portable } else { &mut for_clang }.extend(last_resorts);
        let lacks_sysroot = system.foreign && system.folders.is_empty();
        folders.extend(system.folders);

        let mut includes = Vec::new();
        for header in &request.headers {
            let path = absolute(&header.base.join(&header.name));
            if !path.is_file() {
                includes.push(include_line(header, &header.name, ['<', '>'])?);
                continue;
            }
            includes.push(include_line(header, &option("", &path)?, ['"', '"'])?);
            // A header may name its neighbours in angle brackets.
            if let Some(parent) = path.parent()
                && !folders.iter().any(|folder| normal(parent) == normal(folder))
            {
                portable.push(option("-idirafter", parent)?);
            }
        }
        Ok(Self { includes, portable, folders, lacks_sysroot, for_clang })
    }

    /// The whole command line. The user's options come last, so that they win.
    pub fn for_clang(&self, cplusplus: bool) -> Vec<&str> {
        let language = if cplusplus { ["-xc++", "-std=gnu++17"] } else { ["-xc", "-std=gnu17"] };
        language.into_iter().chain(self.for_clang.iter().chain(&self.portable).map(String::as_str)).collect()
    }
}

impl Request {
    /// The compiler that built the library, as far as is known.
    pub(super) fn built_by(&self) -> Compiler {
        let is_gnu = |triple: &String| {
            is_bare_arm(triple) || ["linux", "gnu", "mingw", "none", "elf"].iter().any(|word| triple.contains(word))
        };
        let is_gccs =
            self.triple.as_ref().map_or(cfg!(target_os = "linux"), |it| is_gnu(it) && !it.contains("android"));
        self.compiler.unwrap_or(if is_gccs { Compiler::Gcc } else { Compiler::Clang })
    }
}

/// Clang calls itself GCC 4.2, so headers would take branches that the library's compiler did not. The version here
/// is fixed, so that the output does not depend on this machine's.
fn as_gcc(request: &Request) -> Vec<String> {
    let mut options = vec!["-fgnuc-version=12.2.0".to_owned()];
    // Clang drops an attribute that it does not know.
    options.extend(
        ["scalar_storage_order", "__scalar_storage_order__"].map(|it| format!("-D{it}(x)=annotate(\"order \" x)")),
    );
    // GCC's C++ library needs to know its real reader.
    if !request.cplusplus {
        let names = ["__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__", "__llvm__"];
        options.extend(names.map(|name| format!("-U{name}")));
        let is_x86 = matches!(architecture(request.triple.as_deref().unwrap_or(env::consts::ARCH)), "x86_64" | "i686");
        let quadruple = if is_x86 { "128=__float128" } else { "128=long double" };
        let floats = ["32=float", "64=double", "32x=double", "64x=long double", quadruple];
        options.extend(floats.map(|float| format!("-D_Float{float}")));
    }
    options
}

/// Where the platform's C library has its headers.
#[derive(Default)]
struct System {
    options: Vec<String>,
    folders: Vec<PathBuf>,
    /// Whether the platform is not this machine's.
    foreign: bool,
}

impl System {
    fn of(request: &Request) -> Self {
        let chosen = ["--sysroot", "-isysroot", "-nostd", "--target", "-target", "-m32"];
        if request.clang_args.iter().any(|argument| chosen.iter().any(|start| argument.starts_with(start))) {
            return Self::default();
        }
        let host = format!("{}-linux-gnu", env::consts::ARCH);
        let debian = request.triple.as_deref().map_or_else(|| host.clone(), debian_name);
        let mut system = Self::default();
        let mut searched = vec!["/usr/local/include".into(), format!("/usr/include/{debian}"), "/usr/include".into()];
        if request.triple.is_some() && (debian != host || !cfg!(target_os = "linux")) {
            let cross = [
                format!("/usr/{debian}/include"),
                format!("/usr/lib/{debian}/include"),
                format!("/usr/{debian}/sys-root/mingw/include"),
            ];
            let found = cross.into_iter().find(|folder| Path::new(folder).join("stdio.h").is_file());
            system.options.push("-nostdlibinc".into());
            system.foreign = true;
            match found {
                // This machine's folders follow, as with Debian's cross compilers, for portable libraries.
                Some(folder) => searched.insert(0, folder),
                None => searched.clear(),
            }
        } else if cfg!(target_os = "macos") {
            system.options.extend(macos_sdk().map(|sdk| format!("-isysroot{sdk}")));
            searched.push("/opt/homebrew/include".into());
        }
        searched.retain(|folder| Path::new(folder).is_dir());
        system.folders = searched.into_iter().map(PathBuf::from).collect();
        system
    }
}

/// The first part of a triple, under its usual name.
pub(super) fn architecture(triple: &str) -> &str {
    match triple.split('-').next().unwrap_or_default() {
        "i386" | "i486" | "i586" => "i686",
        "arm64" => "aarch64",
        other => other,
    }
}

/// Whether it is a 32-bit ARM with no operating system, as `arm-none-eabi` and `thumbv7em-none-eabihf` are.
fn is_bare_arm(triple: &str) -> bool {
    let parts: Vec<&str> = triple.split('-').collect();
    let [processor, between @ .., "eabi" | "eabihf"] = &parts[..] else { return false };
    (processor.starts_with("arm") || processor.starts_with("thumb"))
        && between.iter().all(|part| ["none", "unknown"].contains(part))
}

/// The name that Debian gives a platform in its cross compilers and their folders.
pub fn debian_name(triple: &str) -> String {
    if is_bare_arm(triple) {
        return "arm-none-eabi".to_owned();
    }
    let architecture = match architecture(triple) {
        arm if arm.starts_with("armv") => "arm",
        other => other,
    };
    match triple.split_once("-linux") {
        Some((_, "")) => format!("{architecture}-linux-gnu"),
        Some((_, environment)) => format!("{architecture}-linux{environment}"),
        None if triple.contains("mingw") || triple.ends_with("windows-gnu") => format!("{architecture}-w64-mingw32"),
        None => triple.to_owned(),
    }
}

fn macos_sdk() -> Option<String> {
    env::var("SDKROOT").ok().or_else(|| {
        let output = Command::new("xcrun").arg("--show-sdk-path").output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    })
}

/// The folders that `arguments` add to the search.
pub fn include_folders(arguments: &[String]) -> impl Iterator<Item = PathBuf> {
    arguments.iter().enumerate().filter_map(|(at, argument)| {
        let joined = ["-I", "-isystem", "-idirafter"].iter().find_map(|option| argument.strip_prefix(option))?;
        Some(absolute(Path::new(if joined.is_empty() { arguments.get(at + 1)?.as_str() } else { joined })))
    })
}

fn include_line(header: &HeaderName, name: &str, [open, close]: [char; 2]) -> Result<String> {
    if name.is_empty() || name.contains([close, '\n', '\r', '\0']) {
        let mut error = Diagnostic::error(format!("C cannot include a header called {name:?}"))
            .help("rename it, or reach it through a symbolic link");
        error.span.clone_from(&header.span);
        return Err(error.into());
    }
    Ok(format!("#include {open}{name}{close}\n"))
}

fn option(start: &str, path: &Path) -> Result<String> {
    match path.to_str().filter(|text| !text.contains('\0')) {
        Some(text) => Ok(format!("{start}{text}")),
        None => Err(Diagnostic::error(format!("libclang cannot use the path {path:?}, which is not valid text"))
            .help("rename it, or reach it through a symbolic link")
            .into()),
    }
}

pub(super) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// `path` without `..`, for comparing and naming. Symbolic links are left alone, so it may not be readable.
pub(super) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !normal.pop() {
            normal.push(component);
        }
    }
    normal
}
