//! CUDA 12.9 to 13.1, in packages that have hand-written code and a patch.

use crate::common::{Run, assert_contains, cuda, follow, read, repository, scratch, tool, tree, write};
use crate::{compiler, programs, run_programs};
use std::path::Path;
use std::process::Command;

/// Each array is for R, Julia and Ada.
struct Story {
    spec: &'static str,
    /// What the spec says so that its packages load either version.
    abi: &'static str,
    headers: &'static [&'static str],
    /// The variable that names the library, and CUDA 12.9's.
    library: (&'static str, &'static str),
    packages: [&'static str; 3],
    gpr: &'static str,
    /// The function that the patch changes, or stands beside.
    patched: [&'static str; 3],
    /// A function that CUDA 13 removed, and calls to it.
    removed: (&'static str, [&'static str; 3]),
    /// Calls to a function that it added.
    added: [&'static str; 3],
}

/// Replaces `old` in the only file under `folder` that has it.
#[track_caller]
fn edit(folder: &Path, wanted: fn(&str) -> bool, old: &str, new: &str) {
    let holders: Vec<_> = tree(folder).into_iter().filter(|(name, text)| wanted(name) && text.contains(old)).collect();
    let [(name, text)] = &holders[..] else { panic!("{} files have `{old}`", holders.len()) };
    write(folder.join(name), text.replacen(old, new, 1));
}

impl Story {
    fn write_by_hand(&self, out: &Path) {
        write(out.join("r/R/own.R"), "from_file <- function() \"by hand\"\n");
        write(out.join("r/NAMESPACE"), read(out.join("r/NAMESPACE")) + "export(from_file)\n");
        write(out.join("julia/src/own.jl"), "from_file() = \"by hand\"\n");
        let end = "# bindgen-multi: end user";
        edit(&out.join("julia/src"), |_| true, end, &format!("include(\"own.jl\")\n{end}"));
        write(out.join("ada/src/own.ads"), "package Own is\n   From_File : constant String := \"by \";\nend Own;\n");
        let end = format!("   --  bindgen-multi: end declarations\n\nend {};", self.packages[2]);
        edit(
            &out.join("ada/src"),
            is_host_spec,
            &end,
            &format!("   From_Region : constant String := \"hand\";\n{end}"),
        );
    }

    fn edit_generated_code(&self, out: &Path) {
        let start = format!("{} <- function() {{\n", self.patched[0]);
        edit(&out.join("r/R"), |_| true, &start, &format!("{start}  return(\"patched\")\n"));
        let start = format!("function {}()\n", self.patched[1]);
        edit(&out.join("julia/src/functions"), |_| true, &start, &format!("{start}    return \"patched\"\n"));
        let start = format!("   function {} return", self.patched[2]);
        edit(
            &out.join("ada/src"),
            is_host_spec,
            &start,
            &format!("   Patched : constant String := \"patched\";\n{start}"),
        );
    }

    fn play(&self) {
        let folder = scratch(self.spec);
        let spec = format!("format: 1\nextends: {}\nsnapshot: api.json\npatches: patches\n", self.spec);
        write(folder.join("bindgen-multi.yaml"), spec + self.abi);
        let with = |version: &str, arguments: &[&str]| -> Command {
            let mut command = tool(&folder);
            command.args(arguments).args(["--out", "out", "-I"]).arg(cuda(version).join("include"));
            command
        };

        with("12.9", &["--report", "old.json"]).env("LIBCLANG_PATH", "/usr/lib/llvm-14/lib").succeeds();
        self.write_by_hand(&folder.join("out"));
        self.edit_generated_code(&folder.join("out"));
        with("12.9", &["patch", "mine"]).succeeds();
        with("12.9", &["--check"]).env("LIBCLANG_PATH", "/usr/lib/llvm-19/lib").succeeds();

        assert_contains(&with("13.1", &["--check"]).exits(1).stdout, "_deprecated.jl");
        let mut upgrade = with("13.1", &["--report", "new.json", "--strict"]);
        assert_contains(&upgrade.env("LIBCLANG_PATH", "/usr/lib/llvm-19/lib").succeeds().stdout, "Functions removed");
        let diff = tool(&folder).args(["diff", "old.json", "new.json", "--format", "json"]).exits(1).stdout;
        assert_contains(&diff, self.removed.0);
        compiler::agrees_with_diff(&folder, self.headers, &serde_json::from_str(&diff).unwrap());
        with("13.1", &["verify", "--headers-only"]).succeeds();

        let mut sources = programs("cuda");
        for (at, source) in sources.iter_mut().enumerate() {
            *source = (source.replace("@PACKAGE@", self.packages[at]).replace("@PATCHED@", self.patched[at]))
                .replace("@REMOVED@", self.removed.1[at])
                .replace("@ADDED@", self.added[at]);
        }
        let library = cuda("12.9").join(self.library.1);
        for printed in run_programs(&folder, self.gpr, sources, (self.library.0, &library)) {
            assert!(printed.starts_with("by hand\npatched\n"), "{printed}");
            // Unless there is a GPU, the library itself refuses the removed function, which shows that it was reached.
            let reached = ["CUDA_ERROR_STUB_LIBRARY", "cudaErrorInsufficientDriver", "cudaErrorNoDevice"];
            assert!(
                reached.iter().any(|code| printed.contains(code)) || !printed.contains(self.removed.0),
                "{printed}"
            );
            assert_contains(&printed, "13.1");
        }
        with("13.1", &["--check", "--strict"]).env("LIBCLANG_PATH", "/usr/lib/llvm-14/lib").succeeds();
    }
}

fn is_host_spec(name: &str) -> bool {
    name.ends_with(".ads") && !name.contains('/') && !name.contains("thin")
}

#[test]
#[ignore = "CI has time for one such story; `scripts/test -- --include-ignored` runs this one too"]
fn the_driver_is_upgraded() {
    Story {
        spec: "cuda",
        abi: "",
        headers: &["cuda.h"],
        library: ("CUDA_LIBRARY", "lib/stubs/libcuda.so"),
        packages: ["cuda", "CUDADriver", "CUDA_Driver.Api"],
        gpr: "cuda_driver.gpr",
        patched: ["cuDriverGetVersion", "cuDriverGetVersion", "Driver_Get_Version"],
        removed: (
            "cuCtxCreate_v3",
            [
                "cuCtxCreate_v3(NULL, 0, 0)",
                "cuCtxCreate_v3(CUexecAffinityParam[], 0, 0)",
                "Ctx_Set_Current (Context'(Ctx_Create_V3 (Flags => 0, Dev => 0)))",
            ],
        ),
        added: ["cuCtxSynchronize_v2(NULL)", "cuCtxSynchronize_v2(C_NULL)", "Ctx_Synchronize_V2 (null)"],
    }
    .play();
}

#[test]
fn the_runtime_is_upgraded() {
    Story {
        spec: "cudart",
        abi: "library: {abi: [13, 12]}\n",
        headers: &["cuda_runtime_api.h", "library_types.h"],
        library: ("CUDART_LIBRARY", "lib/libcudart.so.12"),
        packages: ["cudart", "CUDART", "CUDA.Runtime_Api"],
        gpr: "cuda.gpr",
        patched: ["cudaRuntimeGetVersion", "cudaRuntimeGetVersion", "Runtime_Get_Version"],
        removed: (
            "cudaThreadSynchronize",
            ["cudaThreadSynchronize()", "cudaThreadSynchronize()", "Thread_Synchronize"],
        ),
        added: ["cudaLogsCurrent(0)", "cudaLogsCurrent(0)", "Put_Line (Logs_Current (0)'Image)"],
    }
    .play();
}

#[test]
fn the_walk_through_works_as_written() {
    let page = read(repository("docs/regenerating.md"));
    let walk_through = page.split("\n## ").nth(1).unwrap();
    let (old, new) = (cuda("12.9").join("include"), cuda("13.1").join("include"));
    assert_eq!(follow(walk_through, &scratch("walk-through"), &[("CUDA_12", &old), ("CUDA_13", &new)]), 3);
}
