//! Switching from Clang.jl: what `import` learns, the text of the file, and the formatter. `tests/julia` runs such files.

use crate::common::{Report, Run, assert_contains, read, repository, scratch, tool, tree, write};
use std::path::{Path, PathBuf};

fn project(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = scratch(name);
    files.iter().for_each(|(path, text)| write(folder.join(path), text));
    folder
}

/// Imports and generates, and gives the warnings of the import.
fn switch(folder: &Path, arguments: &str) -> String {
    let warnings =
        tool(folder).args(["import", "--force", "-o", "spec.yaml"]).args(arguments.split(' ')).succeeds().stderr;
    generate(folder).args(["--force", "--strict", "--report", "report.json"]).succeeds();
    warnings
}

fn generate(folder: &Path) -> std::process::Command {
    let mut tool = tool(folder);
    tool.args(["--target", "julia", "--spec", "spec.yaml"]);
    tool
}

/// A file without its banner and its blank lines.
fn code(path: PathBuf) -> String {
    read(path).lines().skip(1).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
}

const RUNTIME: &str =
    "typedef struct stream *stream_t; typedef struct { double x, y; } __attribute__((aligned(16))) pair;
    int wave_runtime_start(void);";
const WAVE: &str = "#include \"waveruntime.h\"\n#include \"wave_api.h\"\ntypedef int wave_obsolete;\n";
const WAVE_API: &str = "
    #define waveRun waveRun_v2
    #define WAVE_NOW waveRun(0)
    #define WAVE_LIMIT 0x100u
    #define WAVE_SIZE WAVE_SIZE_OF(wavePlan, 1)
    #define WAVE_SIZE_OF(type, version) (sizeof(type) | version << 24)
    typedef struct { int order; } wavePlan;
    typedef enum { WAVE_OK, WAVE_HUGE = 0x80000000 } waveStatus;
    #ifdef WAVE_NEW
    waveStatus waveOpen(stream_t on, pair scale, char name[]);
    #endif
    waveStatus waveRun(float *data);";
const WAVE_TOML: &str = "[general]\nlibrary_name = 'libwave'\noutput_file_path = '../src/libwave.jl'
    prologue_file_path = 'prologue.jl'\n[codegen]\nuse_ccall_macro = true\nalways_NUL_terminated_string = true
    [api]\nchecked_rettypes = ['waveStatus']\n[api.waveRun.argtypes]\n1 = 'CuPtr{Cfloat}'\n";
const WAVE_SCRIPT: &str = r#"options = load_options("$name.toml")
    # wrap("wave", ["$dir/other.h"])
    wrap("wave", ["$dir/wave.h"];
         targets=[r"wave_.*.h"], defines=["WAVE_NEW=1"])"#;
const WAVE_JL: &str = "using CEnum: CEnum, @cenum
macro WAVE_SIZE_OF(type, version) end
@cenum waveStatus::UInt32 begin
    WAVE_OK = 0
    WAVE_HUGE = 0x0000000080000000
end
@checked function waveRun_v2(data)
    initialize_context()
    @gcsafe_ccall libwave.waveRun_v2(data::CuPtr{Cfloat})::waveStatus
end
struct wavePlan
    order::Cint
end
@checked function waveOpen(on, scale, name)
    initialize_context()
    @gcsafe_ccall libwave.waveOpen(on::stream_t, scale::pair, name::Ptr{Cchar})::waveStatus
end
# Skipping MacroDefinition: WAVE_NOW waveRun ( 0 )
const WAVE_LIMIT = Cuint(0x0100)
const WAVE_SIZE = @WAVE_SIZE_OF(wavePlan, 1)
";

fn wave(name: &str) -> PathBuf {
    let files = [
        ("include/waveruntime.h", RUNTIME),
        ("include/wave.h", WAVE),
        ("include/wave_api.h", WAVE_API),
        ("gen/wave.toml", WAVE_TOML),
        ("gen/wrap.jl", WAVE_SCRIPT),
        ("gen/prologue.jl", "macro WAVE_SIZE_OF(type, version) end\n"),
        ("src/Wave.jl", ""),
    ];
    project(name, &files)
}

#[test]
fn a_script_or_else_its_last_output_says_which_headers_are_kept() {
    let folder = wave("clang-jl-targets");
    assert_eq!(switch(&folder, "gen/wave.toml -I include"), "");
    pretty_assertions::assert_eq!(code(folder.join("src/libwave.jl")), WAVE_JL);

    std::fs::remove_file(folder.join("gen/wrap.jl")).unwrap();
    assert_eq!(switch(&folder, "gen/wave.toml wave.h -I include -D WAVE_NEW"), "");
    pretty_assertions::assert_eq!(code(folder.join("src/libwave.jl")), WAVE_JL);
    assert_contains(&switch(&folder, "gen/wave.toml wave.h -I include"), "waveOpen");
}

#[test]
fn a_snapshot_leaves_a_hand_written_deprecated_file_and_its_functions_alone() {
    let folder = wave("clang-jl-snapshot");
    let by_hand = "@checked function waveRun_v2(data)\nend\n";
    write(folder.join("src/libwave_deprecated.jl"), by_hand);
    switch(&folder, "gen/wave.toml -I include");
    write(folder.join("spec.yaml"), read(folder.join("spec.yaml")) + "snapshot: api.json\n");
    generate(&folder).succeeds();
    write(folder.join("include/wave_api.h"), WAVE_API.replace("_v2", "_v3").replace("waveOpen", "waveBegin"));
    generate(&folder).succeeds();

    assert_eq!(read(folder.join("src/libwave_deprecated.jl")), by_hand);
    assert_contains(&read(folder.join("src/libwave.jl")), "include(\"libwave_removed.jl\")");
    let removed = read(folder.join("src/libwave_removed.jl"));
    assert!(removed.contains("function waveOpen(") && !removed.contains("waveRun"), "{removed}");
}

#[test]
fn the_last_output_shows_what_a_script_does_and_where_it_runs() {
    let function = |name: &str, first: &str, library: &str, returns: &str| {
        format!("@checked function {name}()\n{first}    @check @ccall {library}.{name}()::{returns}\nend\n")
    };
    let prepare = "    Tide.prepare()\n";
    let start = "using CEnum\n@cenum status::UInt32 begin\n    OK = 0\nend\n".to_owned()
        + &function("start", "", "libtide", "status")
        + &function("stop", prepare, "libtide", "status");
    let (text, end) = (function("text", prepare, "libtext", "Ptr{Cchar}"), "const TIDE_ON = TRUE\n");
    let settings = "[general]\nlibrary_name = 'libtide'\nlibrary_names = {'text.h' = 'libtext'}
        output_file_path = '../src/libtide.jl'\n[codegen]\nuse_ccall_macro = true\n";
    let files = [
        ("tide.h", "typedef enum { OK } status; status start(void); status stop(void);"),
        ("text.h", "#define TIDE_ON TRUE\nchar *text(void);"),
        ("gen/tide/tide.toml", settings),
        ("src/libtide.jl", &[&*start, &text, end].concat()),
    ];
    let folder = project("clang-jl-habits", &files);
    let expected = [&*start, text.trim_start_matches("@checked "), end].concat();
    assert_contains(
        &tool(&folder).args(["import", "gen/tide/tide.toml", "-o", "spec.yaml"]).succeeds().stdout,
        "--force",
    );
    assert_eq!(switch(&folder, "gen/tide/tide.toml tide.h text.h"), "");
    pretty_assertions::assert_eq!(code(folder.join("src/libtide.jl")), expected);

    let edited = expected.replace("using CEnum\n", "using CEnum\nconst TRUE = 1\n");
    write(folder.join("libtide.jl"), edited.clone() + "const by_hand = 2\n");
    assert_contains(&switch(&folder, "libtide.jl tide.h text.h"), "by_hand");
    pretty_assertions::assert_eq!(code(folder.join("out/tide/julia/libtide.jl")), edited);
}

fn grid(name: &str, style: &str) -> (PathBuf, String) {
    let header = repository("tests/julia/fixtures/grid.h");
    let spec =
        format!("format: 1\nheaders: {header:?}\ntargets: {{julia: {{folder: ., drop_in: {{clang_jl: {style}}}}}}}\n");
    let folder = project(name, &[("spec.yaml", &spec)]);
    generate(&folder).args(["--report", "report.json"]).succeeds();
    let file = code(folder.join("libgrid.jl"));
    (folder, file)
}

#[test]
fn a_macro_keeps_its_text_only_where_julia_gives_that_the_value_that_c_does() {
    let (folder, file) = grid("clang-jl-macros", "{function_macros: GRID_CODE}");
    let expected = "GRID_CODE(major, minor) = major * 1000 + minor
const GRID_VERSION = GRID_CODE(2, 5)
const GRID_FLAG = 0x04
const GRID_SHIFTED = Cint(256)
const GRID_BELOW = Cint(-16)
const GRID_MIXED = (1 + 2) << 3 | 4 & 12
const GRID_ALL = Cuint(0xffffffff)
const GRID_HALF = 1.0 / 2
const GRID_TINY = Float32(1e-5)
const GRID_MODE = Cuint(0x01ed)
const GRID_NAME = \"grid\"
# Skipping MacroDefinition: GRID_NOWHERE ( ( void * ) 0 )
const GRID_DEFAULT = GRID_DENSE
const GRID_MASK = 1 << GRID_SPARSE
const GRID_FIRST = grid_t(1)
const GRID_AGAIN = 1
const grid_index = Clonglong
const grid_size = grid_size_v2
";
    pretty_assertions::assert_eq!(&file[file.find("GRID_CODE(").unwrap()..], expected);
    assert_contains(
        &file,
        "# typedef int ( * grid_visitor ) ( const char * format , ... )\nconst grid_visitor = Ptr{Cvoid}",
    );
    assert_contains(
        &Report::read(folder.join("report.json")).find("constant", "GRID_NOWHERE").to_string(),
        "clang_jl.extras",
    );

    let (_, file) = grid("clang-jl-extras", "{extras: true, static_functions: false, ignore: 'GRID_[A-F].*'}");
    assert_contains(&file, "const GRID_VERSION = Cint(2005)");
    assert_contains(&file, "const GRID_NOWHERE = reinterpret(Ptr{Cvoid}, UInt(0x0))");
    assert!(!file.contains("GRID_FLAG") && !file.contains("grid_twice"), "{file}");
}

#[test]
fn a_bad_pattern_is_refused() {
    for (style, message) in [("{ignore: ['a(']}", "spec.yaml:3"), ("{libraries: {'a(': liba}}", "`clang_jl.libraries`")]
    {
        let spec = format!("format: 1\nheaders: a.h\ntargets: {{julia: {{drop_in: {{clang_jl: {style}}}}}}}\n");
        let folder = project("clang-jl-patterns", &[("a.h", "int f(void);"), ("spec.yaml", &spec)]);
        let refusal = generate(&folder).exits(2).stderr;
        assert_contains(&refusal, "is not a regular expression");
        assert_contains(&refusal, message);
    }
}

#[test]
fn the_formatter_runs_for_a_check_too_and_its_failure_changes_nothing() {
    let spec = |command: &str| {
        format!("format: 1\nheaders: a.h\ntargets: {{julia: {{folder: src, formatter: {command:?}, drop_in: {{}}}}}}\n")
    };
    let files = [("a.h", "int f(void);"), ("tabs.sed", "s/^    /\\t/\n"), ("spec.yaml", &spec("sed -i -f tabs.sed"))];
    let folder = project("formatter", &files);
    tool(&folder.join("..")).args(["--target", "julia", "--spec"]).arg(folder.join("spec.yaml")).succeeds();
    assert_contains(&read(folder.join("src/liba.jl")), "\n\tinitialize_context()");
    generate(&folder).arg("--check").succeeds();
    write(folder.join("tabs.sed"), "s/^    /  /\n");
    assert_contains(&generate(&folder).arg("--check").exits(1).stdout, "+  initialize_context()");

    let before = tree(&folder.join("src"));
    for (command, message) in [
        ("sh -c 'echo no style >&2; exit 3'", "no style"),
        ("absent-formatter", "cannot run the formatter"),
        ("rm", "left no text in liba.jl"),
        ("sed 'open", "quoted as for a shell"),
    ] {
        write(folder.join("spec.yaml"), spec(command));
        assert_contains(&generate(&folder).exits(2).stderr, message);
        assert_eq!(tree(&folder.join("src")), before);
    }
}

#[test]
fn a_jll_has_a_compat_entry() {
    let spec = |compat: &str| {
        let dependencies = "dependencies: {A_jll: 11111111-2222-3333-4444-555555555555}";
        format!(
            "format: 1\nheaders: a.h\ntargets: {{julia: {{folder: A, jll: A_jll.liba, {dependencies}, compat: {compat}}}}}\n"
        )
    };
    let folder = project("jll-compat", &[("a.h", "int f(void);"), ("spec.yaml", &spec("{}"))]);
    let project = folder.join("A/Project.toml");
    generate(&folder).succeeds();
    assert_contains(&read(&project), "[compat]\nA_jll = \">= 0\"\njulia = \"1.10\"\n");
    write(&project, read(&project) + "\n[sources]\n");
    write(folder.join("spec.yaml"), spec("{A_jll: '1.5'}"));
    generate(&folder).succeeds();
    assert_contains(&read(&project), "A_jll = \"1.5\"");
    write(folder.join("spec.yaml"), spec("{B_jll: '1'}"));
    assert_contains(&generate(&folder).exits(2).stderr, "B_jll, which is no dependency");
}

#[test]
fn a_scripts_conditional_output_is_passed_over_and_its_mutable_structs_stay() {
    let settings = "[general]\nlibrary_name = 'libreel'\noutput_file_path = '../src/libreel.jl'
        [codegen.macro]\nfunctionlike_macro_whitelist = ['REEL_TWICE']\n";
    let script = "options = load_options(\"generator.toml\")\nif STATIC
    options[\"general\"][\"output_file_path\"] = \"../test/static.jl\"\nend\n";
    let header = "#define REEL_TWICE(x) (2 * (x))\nstruct reel { int at; };\nint reel_turn(struct reel *it);\n";
    let last = "mutable struct reel\n    at::Cint\nend\n\nfunction reel_turn(it)\n    ccall((:reel_turn, libreel), Cint, (Ptr{reel},), it)\nend\n";
    let files = [
        ("gen/generator.toml", settings),
        ("gen/generator.jl", script),
        ("reel.h", header),
        ("src/libreel.jl", last),
        ("test/static.jl", "mine"),
    ];
    let folder = project("clang-jl-reel", &files);
    switch(&folder, "gen/generator.toml reel.h");
    assert_eq!(read(folder.join("test/static.jl")), "mine");
    assert_contains(&code(folder.join("src/libreel.jl")), "mutable struct reel\n    at::Cint\nend\n");
    assert_contains(&code(folder.join("src/libreel.jl")), "REEL_TWICE(x)");
}
