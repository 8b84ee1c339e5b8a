//! Building for another platform, and running there: aarch64 Linux under qemu, and Windows under wine.

use super::{Run, installed, program, read, write};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Foreign {
    Arm,
    Windows,
}

impl Foreign {
    pub fn triple(self) -> &'static str {
        match self {
            Self::Arm => "aarch64-linux-gnu",
            Self::Windows => "x86_64-w64-mingw32",
        }
    }

    pub fn compiler(self) -> String {
        format!("{}-gcc", self.triple())
    }

    /// The options with which gprbuild builds for it. Debian's gprconfig knows neither cross GNAT, so this
    /// machine's configuration is given their names.
    pub fn gprbuild_options(self, folder: &Path) -> Vec<String> {
        let (triple, file) = (self.triple(), folder.join("foreign.cgpr"));
        program("gprconfig", folder).args(["--batch", "--config=Ada", "--config=C", "-o"]).arg(&file).succeeds();
        let runtime = program(self.compiler(), folder).arg("-print-file-name=adalib").succeeds().stdout;
        let driver = |line: &str| match line.contains("for Runtime_Dir") {
            true => {
                format!("for Runtime_Dir (\"Ada\") use \"{}\";", runtime.trim().trim_end_matches("adalib"))
            }
            false => ["/usr/bin/gcc-12", "/usr/bin/gcc", "/usr/bin/clang"]
                .iter()
                .fold(line.replace("x86_64-linux-gnu", triple), |line, native| line.replace(native, &self.compiler()))
                .replace("(\"ar\"", &format!("(\"{triple}-ar\""))
                .replace("(\"ranlib\"", &format!("(\"{triple}-ranlib\""))
                .replace("gnatbind_prefix=", &format!("gnatbind_prefix={triple}-")),
        };
        // Windows has no run paths.
        let is_known = |line: &&str| self == Self::Arm || !line.contains("for Run_Path_");
        write(&file, read(&file).lines().filter(is_known).map(driver).collect::<Vec<_>>().join("\n"));
        let config = format!("--config={}", file.display());
        [&config, &format!("--target={triple}"), "-bargs", "-static", "-gargs"].map(str::to_owned).to_vec()
    }

    /// One of its programs, which finds libraries in `folder`.
    pub fn run(self, executable: &Path, folder: &Path) -> Command {
        let mut command = program(if self == Self::Arm { "qemu-aarch64" } else { "wine" }, folder);
        match self {
            Self::Arm => command.args(["-L", "/usr/aarch64-linux-gnu"]).env("LD_LIBRARY_PATH", folder),
            Self::Windows => command
                .env("WINEPREFIX", Path::new(env!("CARGO_TARGET_TMPDIR")).join("wine"))
                .env("WINEPATH", folder)
                .envs([("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree,mshtml=")]),
        };
        command.arg(executable);
        command
    }
}

/// Where Debian's R for aarch64 is unpacked, with its libraries.
pub fn arm_root() -> PathBuf {
    installed("arm-root")
}

/// Makes this machine's `R CMD INSTALL` install for aarch64, into `library`.
pub fn install_for_arm<'a>(r: &'a mut Command, library: &Path) -> &'a mut Command {
    let (compiler, root) = (Foreign::Arm.compiler(), arm_root());
    let link = format!("-L{}/usr/lib/R/lib -Wl,--allow-shlib-undefined", root.display());
    write(library.join("Makevars"), format!("CC = {compiler}\nCFLAGS = -O1\nLDFLAGS = {link}\nLIBR = -lR\n"));
    r.env("R_MAKEVARS_USER", library.join("Makevars")).env("R_LIBS", library);
    r.args(["CMD", "INSTALL", "--no-docs", "--no-byte-compile", "--no-test-load"])
}

/// R for aarch64, running `script` with the packages of `library`. It finds libraries in `folder`.
pub fn r_on_arm(script: &Path, library: &Path, folder: &Path) -> Command {
    let (root, mut command) = (arm_root(), program("qemu-aarch64", folder));
    let within = [
        "usr/lib/R/lib",
        "usr/lib/aarch64-linux-gnu/blas",
        "usr/lib/aarch64-linux-gnu/lapack",
        "lib/aarch64-linux-gnu",
    ];
    let folders = std::env::join_paths([folder.to_owned()].into_iter().chain(within.map(|path| root.join(path))));
    command.env("LD_LIBRARY_PATH", folders.unwrap()).env("R_HOME", root.join("usr/lib/R")).env("R_LIBS", library);
    command
        .arg("-L")
        .arg(&root)
        .arg(root.join("usr/lib/R/bin/exec/R"))
        .args(["--vanilla", "--no-echo", "-f"])
        .arg(script);
    command
}
