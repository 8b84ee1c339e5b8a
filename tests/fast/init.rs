//! `init` writes a spec that works, and its guesses are sensible.

use crate::common::{Run, assert_contains, fixture, read, scratch, tool, write};
use crate::spec::{function, load, outline};
use bindgen_multi::api::{Api, Meaning, Role};
use pretty_assertions::assert_eq;

fn guessed(name: &str, header: &str) -> (Api, String) {
    let folder = scratch(&format!("init-{name}"));
    write(folder.join("my lib.h"), format!("#include <stddef.h>\n{header}\n"));
    tool(&folder).args(["init", "my lib.h"]).succeeds();
    let project = load(&folder.join("bindgen-multi.yaml")).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(project.warnings, []);
    (project.api, read(folder.join("bindgen-multi.yaml")))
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
kv_status kv_stats(kv_store *store, long *hits, double *ratio);
kv_status kv_read(kv_store *store, char *buffer, size_t *size);",
    );
    assert_contains(&text, "# GUESS");
    assert_eq!(function(&api, "kv_open").name.wanted("ada"), "Open");
    assert_eq!(api[api.errors[0].message.unwrap().function].name.c, "kv_strerror");
    assert_eq!(api[api.handles[0].free.unwrap()].name.c, "kv_close");
    assert_eq!([is_owned(&api, "kv_open"), is_owned(&api, "kv_get_default")], [true, false]);
    let outlines = ["kv_open", "kv_put", "kv_stats", "kv_read"].map(|name| outline(&api, name));
    assert_eq!(
        outlines,
        ["(path) -> store", "(store, key, values) ->", "(store) -> hits, ratio", "(store, buffer, size) ->"]
    );
}

#[test]
fn it_recognises_each_usual_kind_of_status() {
    let (api, _) = guessed(
        "negative",
        "#define A_OK 0\n#define A_X -1\n#define A_Y -2\n#define A_Z -3\nint a_read(void); int a_write(void);",
    );
    assert_eq!(outline(&api, "a_read"), "() -> value");
    assert_eq!(api.errors[0].codes.len(), 3);

    let (api, _) = guessed(
        "positive",
        "#define B_OK 0\n#define B_BUSY 5\nint b_open(void); int b_count(void); const char *b_errstr(int);",
    );
    assert_eq!(["b_open", "b_count"].map(|name| function(&api, name).check.is_some()), [true, false]);

    let (api, _) = guessed("predicate", "size_t c_pack(void); size_t c_unpack(void); unsigned c_isError(size_t code);");
    assert!(function(&api, "c_pack").check.is_some());

    assert!(guessed("none", "int add(int a, int b);").0.errors.is_empty());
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
