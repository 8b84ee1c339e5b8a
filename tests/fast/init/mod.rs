//! `init` writes a spec that works, and its guesses are sensible.

mod lengths;
mod outputs;
mod ownership;
mod status;

use crate::common::{Run, assert_contains, fixture, read, scratch, seeded, tool, write};
use crate::spec::{function, load, outline};
use bindgen_multi::Language;
use bindgen_multi::api::{Api, Meaning, Role};
use pretty_assertions::assert_eq;
use proptest::prelude::*;

fn guessed(name: &str, header: &str) -> (Api, String) {
    let folder = scratch(&format!("init-{name}"));
    write(folder.join("my lib.h"), format!("#include <stddef.h>\n{header}\n"));
    tool(&folder).args(["init", "my lib.h"]).succeeds();
    let project = load(&folder.join("bindgen-multi.yaml")).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(project.warnings(Language::ALL), []);
    (project.api, read(folder.join("bindgen-multi.yaml")))
}

/// What `text` means once the rules and the entries of `errors` that are commented out in it are enabled.
fn with_unsure(name: &str, header: &str, text: &str) -> Api {
    let marks = regex::Regex::new(r"(?m)^  # (- |  |\w+:$)").unwrap();
    let folder = scratch(&format!("init-{name}-enabled"));
    write(folder.join("my lib.h"), format!("#include <stddef.h>\n{header}\n"));
    write(folder.join("all.yaml"), marks.replace_all(text, "  $1").into_owned());
    let project = load(&folder.join("all.yaml")).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(project.warnings(Language::ALL), []);
    project.api
}

#[track_caller]
fn assert_outlines(api: &Api, expected: &[(&str, &str)]) {
    let found: Vec<String> = expected.iter().map(|(name, _)| format!("{name}{}", outline(api, name))).collect();
    assert_eq!(found, expected.iter().map(|(name, outline)| format!("{name}{outline}")).collect::<Vec<_>>());
}

fn owning(api: &Api) -> Vec<&str> {
    api.functions.iter().map(|it| it.name.c.as_str()).filter(|name| is_owned(api, name)).collect()
}

fn is_owned(api: &Api, name: &str) -> bool {
    let function = function(api, name);
    let outputs = function
        .parameters
        .iter()
        .filter_map(|it| if let Role::Reference { value, .. } = &it.role { Some(value) } else { None });
    outputs.chain(&function.returns).any(|value| matches!(&value.meaning, Meaning::Handle(handle) if handle.owned))
}

#[test]
fn it_finds_the_prefix_status_handles_outputs_and_lengths() {
    let (api, text) = guessed(
        "enum",
        "typedef enum { KV_OK, KV_FULL } kv_status; typedef struct kv_store kv_store;
const char *kv_status_name(kv_status s); const char *kv_strerror(kv_status s);
kv_status kv_open(const char *path, kv_store **store); void kv_close(kv_store *store);
kv_status kv_release_memory(kv_store *store); kv_store *kv_get_default(void);
kv_status kv_put(kv_store *store, const void *key, size_t key_len, const double *values, int count);
kv_status kv_get_stats(kv_store *store, long *hits, double *ratio);
kv_status kv_read(kv_store *store, char *buffer, size_t *size);",
    );
    assert_contains(&text, "# GUESS");
    assert_eq!(function(&api, "kv_open").name.wanted("ada"), "Open");
    assert_eq!(api[api.errors[0].message.unwrap().function].name.c, "kv_strerror");
    assert_eq!(api[api.handles[0].free.unwrap()].name.c, "kv_close");
    assert_eq!([is_owned(&api, "kv_open"), is_owned(&api, "kv_get_default")], [true, false]);
    let outlines = ["kv_open", "kv_put", "kv_get_stats", "kv_read"].map(|name| outline(&api, name));
    assert_eq!(
        outlines,
        ["(path) -> store", "(store, key, values) ->", "(store) -> hits, ratio", "(store, buffer, size) ->"]
    );
}

#[test]
fn its_paths_start_from_the_spec_and_it_overwrites_nothing() {
    let folder = scratch("init-elsewhere");
    write(folder.join("include/tank.h"), read(fixture("tank/tank.h")));
    let init = || {
        let mut command = tool(&folder);
        command.args(["init", "include/tank.h", "--library", "tank", "--output", "specs/tank.yaml"]);
        command
    };
    init().succeeds();
    tool(&folder.join("specs")).args(["dump", "--strict", "--spec", "tank.yaml"]).succeeds();
    write(folder.join("specs/tank.yaml"), "mine");
    assert_contains(&init().exits(2).stderr, "--force");
    assert_eq!(read(folder.join("specs/tank.yaml")), "mine");
    init().arg("--force").succeeds();
}

#[test]
fn it_says_what_it_left_undecided_in_the_spec_and_on_the_terminal() {
    let folder = scratch("init-undecided");
    // So many that the comment which lists them is long.
    let solvers: String = (0..400).map(|at| format!("int la_solve_by_method{at}(grid *it);\n")).collect();
    write(folder.join("solve.h"), solvers);
    write(
        folder.join("la.h"),
        "enum { LA_OK, LA_SINGULAR }; const char *la_strerror(int code); typedef struct grid grid;
int la_norm(grid *it, double *result); void la_turn(double *angle); void la_fill(double x[]);
#include \"solve.h\"\n",
    );
    let printed = tool(&folder).args(["init", "la.h", "solve.h"]).succeeds().stdout;
    let spec = read(folder.join("bindgen-multi.yaml"));
    for line in [
        "`int` is not checked in 400 of the 401 functions",
        "solve.h: 400 of 400",
        "Outputs: 1 pointer may",
        "Other pointers: 1 that",
    ] {
        assert_contains(&printed, line);
        assert_contains(&spec, line);
    }
    assert_contains(&spec, "memory that you manage:\n#   la_fill\n");
    tool(&folder).args(["explain", "la_norm"]).succeeds();
}

/// A function whose name and parameters are made of the words that the guesses go by.
fn declaration() -> impl Strategy<Value = String> {
    let ty = "(const )?(void \\*|char \\*|unsigned char \\*|int |size_t |int \\*|size_t \\*|double \\*|thing \\*|thing \\*\\*|\
              point \\*|char \\*\\*|kind |kind \\*)";
    let name = "(out|in|dst|buf|data|values|n|len|size|out_len|n_values|actual_out_size|stride|x|result|err|count)?";
    let verb = "(new|free|get|set|ref|unref|add|copy|init|open|get_new|append_new|close|read|strerror)";
    (ty, verb, prop::collection::vec((ty, name), 0..5)).prop_map(|(returns, verb, parameters)| {
        let is_repeated = |at: usize| parameters[..at].iter().any(|(_, name)| *name == parameters[at].1);
        let declared =
            |(at, (ty, name)): (usize, &(String, String))| format!("{ty}{}", if is_repeated(at) { "" } else { name });
        let list: Vec<String> = parameters.iter().enumerate().map(declared).collect();
        format!("{returns}@_{verb}({});\n", if list.is_empty() { "void".to_owned() } else { list.join(", ") })
    })
}

#[test]
fn any_header_gives_a_spec_that_needs_no_mending() {
    seeded(4, prop::collection::vec(declaration(), 1..200), |declarations| {
        let numbered = declarations.iter().enumerate().map(|(at, it)| it.replace('@', &format!("f{at}")));
        let types = "typedef struct thing thing; typedef struct { int x; } point; typedef enum { K_OK, K_BAD } kind;
                     thing *thing_new(void); void thing_free(thing *it);\n";
        let header = numbered.fold(types.to_owned(), |header, it| header + &it);
        with_unsure("random", &header, &guessed("random", &header).1);
    });
}
