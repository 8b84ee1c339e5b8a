//! `init` writes a spec that works, and its guesses are sensible.

use crate::common::{Run, assert_contains, fixture, read, scratch, seeded, tool, write};
use crate::spec::{function, load, outline, parameter};
use bindgen_multi::Language;
use bindgen_multi::api::{Api, Meaning, Release, Role};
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

/// The same, once every rule that was commented out is enabled.
fn with_unsure(name: &str, header: &str) -> Api {
    let (_, text) = guessed(name, header);
    let (top, rules) = text.split_once("\nrules:").unwrap();
    let rules = rules.replace("\n  # - ", "\n  - ").replace("\n  #   ", "\n    ");
    let folder = scratch(&format!("init-{name}-enabled"));
    write(folder.join("my lib.h"), format!("#include <stddef.h>\n{header}\n"));
    write(folder.join("all.yaml"), format!("{top}\nrules:{rules}"));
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

#[test]
fn what_may_be_an_array_is_an_output_only_in_a_comment() {
    let header = "typedef long frame_count; typedef struct work work;
void n_rule(double a, double *area, double *spread);
int n_adapt(double a, size_t limit, work *w, double *area, double *spread);
int n_plain(double a, double *result, double *abserr, size_t *neval);
int n_node(size_t i, double *x, double *w);
void n_version(int *major_version, int *minor_version);
void n_series(double a, double *terms12);
void n_weights(double *weights);
void n_cross(const double *a, const double *b, double *out);
void n_get_color(float *out);
void n_unit(double *v);
void n_fetch(short *sound, frame_count wanted);
void n_draw(float *noise, int frames);
void n_spread(int rows, double a, double *result);
void n_unnamed(double *);
typedef struct { void *to; size_t room; } sink; void n_stream(sink *output);
void n_each(int num_items, const int *items, const char **names, int *outcome);
void n_text_free(unsigned short *text);";
    let (api, text) = guessed("doubtful", header);
    assert_contains(&text, "# UNSURE");
    assert_outlines(
        &api,
        &[
            ("n_rule", "(a) -> area, spread"),
            ("n_adapt", "(a, limit, w) -> value, area, spread"),
            ("n_plain", "(a) -> value, result, abserr, neval"),
            ("n_node", "(i) -> value, x, w"),
            ("n_version", "() -> major_version, minor_version"),
        ],
    );
    let enabled = with_unsure("doubtful", header);
    for name in
        ["series", "weights", "cross", "get_color", "unit", "fetch", "draw", "spread", "unnamed", "stream", "each"]
    {
        let results = |api| function(api, &format!("n_{name}")).results.len();
        assert_eq!((results(&api), results(&enabled)), (0, 1), "{name}");
    }
    assert_eq!(outline(&enabled, "n_text_free"), "(text) ->");
}

#[test]
fn a_plain_status_is_checked_wherever_there_is_an_output() {
    let (api, _) = guessed(
        "checked",
        "#define S_OK 0\n#define S_BAD 1\ntypedef struct work work; const char *s_strerror(int);
int s_solve(size_t limit, work *w, double *result); int s_read(float *samples, int n); int s_rank(work *w);",
    );
    assert_eq!(["s_solve", "s_read", "s_rank"].map(|name| function(&api, name).check.is_some()), [true, false, false]);

    let (api, _) = guessed(
        "two-enums",
        "enum step { X_STEP_OK, X_STEP_FAILED }; enum cause { X_SYNTAX, X_MEMORY };
enum step x_run(void); const char *x_error_string(enum cause code);",
    );
    assert!(api.errors[0].message.is_none());
}

#[test]
fn lengths_are_found_before_after_and_by_name() {
    let header = "typedef struct z z;
size_t z_pack(z *it, const void *in, size_t in_nbytes, void *out, size_t out_nbytes_avail);
void z_unpack(const void *in, size_t in_nbytes, void *out, size_t out_nbytes_avail, size_t *actual_in_nbytes_ret,
              size_t *actual_out_nbytes_ret);
void z_feed(z *it, int size, const unsigned char *data);
void z_font(int size, const char *name);
void z_nth(const char *name, int n);
void z_apart(const char *src, char *dst, int srcSize, int dstCapacity);
void z_dot(const double *x, const double *y, size_t n);
void z_write(z *it, const void *, size_t);
void z_set_input(z *it, const unsigned char *input, size_t size);
void z_scale(double *x, size_t n, size_t stride);
void z_name(char *buffer, size_t *size);";
    assert_outlines(
        &guessed("lengths", header).0,
        &[
            ("z_pack", "(it, in, out) -> value"),
            ("z_unpack", "(in, out_nbytes_avail) -> out, actual_in_nbytes_ret"),
            ("z_feed", "(it, data) ->"),
            ("z_font", "(size, name) ->"),
            ("z_nth", "(name, n) ->"),
            ("z_apart", "(src, dst) ->"),
            ("z_dot", "(x, y) ->"),
            ("z_write", "(it, arg2) ->"),
            ("z_set_input", "(it, input, size) ->"),
            ("z_scale", "(x, n, stride) ->"),
            ("z_name", "(buffer, size) ->"),
        ],
    );
    assert_outlines(
        &with_unsure("lengths", header),
        &[("z_set_input", "(it, input) ->"), ("z_scale", "(x, stride) ->"), ("z_name", "(size) -> buffer")],
    );
}

#[test]
fn a_counted_object_is_freed_by_its_count_even_if_that_is_inline() {
    let (api, text) = guessed(
        "counted",
        "typedef struct { int count; } node;
node *t_list(void); node *t_number(double value); node *t_loads(const char *text); node *t_deep_copy(const node *it);
node *t_list_get(const node *list, size_t index); node *t_iter_value(void *iter);
void t_delete(node *it);
static inline node *t_incref(node *it) { it->count++; return it; }
static inline void t_decref(node *it) { if (!--it->count) t_delete(it); }
static inline void t_decrefp(node **it) { t_decref(*it); }
void t_list_append_new(node *list, node *item); void t_list_append(node *list, node *item);",
    );
    assert_contains(&text, "shim: true # GUESS: t_decref is inline");
    assert_eq!(api[api.handles[0].free.unwrap()].name.c, "t_decref");
    assert_eq!(owning(&api), ["t_list", "t_number", "t_loads", "t_deep_copy", "t_incref"]);
    let releases = [("t_list_append_new", "item"), ("t_list_append", "item"), ("t_delete", "it"), ("t_decrefp", "it")];
    assert_eq!(
        releases.map(|(function, name)| parameter(&api, function, name).release),
        [Some(Release::Takes), None, Some(Release::Frees), Some(Release::Frees)]
    );
    let borrowed = &function(&api, "t_list_get").returns.as_ref().unwrap().meaning;
    assert!(matches!(borrowed, Meaning::Handle(handle) if handle.parents == [0]));
}

#[test]
fn a_result_is_owned_only_where_something_says_that_it_is_new() {
    let header = "typedef struct ABtext ABtext; typedef struct { int width; } ABsign; typedef struct ABset ABset;
ABtext *ABtext_new(void); ABtext *ABtext_new2(int version); void ABtext_free(ABtext *it); void ABtext_free2(ABtext *it, int how);
ABtext *ABtext_stdin(void); ABtext *ABtext_newChild(ABtext *parent); ABtext *ABtext_init(void *memory);
ABtext *ABtext_copy(ABtext *to, const ABtext *from);
/** The result must be freed. */ ABtext *ABtext_upper(ABtext *it);
ABsign *ABsign_encodeText(ABtext *text); void ABsign_free(ABsign *it);
ABset *ABset_new(void); void ABset_add(ABset *set, ABtext *text); void ABset_free(ABset *it);";
    let (api, _) = guessed("owners", header);
    assert_eq!(owning(&api), ["ABtext_new", "ABtext_new2", "ABtext_upper", "ABsign_encodeText", "ABset_new"]);
    assert_eq!(function(&api, "ABsign_encodeText").name.wanted("ada"), "Sign_Encode_Text");
    assert_eq!(parameter(&api, "ABtext_free2", "it").release, Some(Release::Frees));
    assert_eq!(parameter(&api, "ABset_add", "text").release, None);
    assert_eq!(parameter(&with_unsure("owners", header), "ABset_add", "text").release, Some(Release::Takes));
}

#[test]
fn a_string_is_freed_only_where_a_comment_says_how() {
    let header = "void s_free(void *block); char *s_dump(int what);
/** Pass the result to s_free. */ char *s_join(int what);
/** Static, so do not free it. */ char *s_name(int what);";
    let freed_by = |api: &Api| {
        ["s_dump", "s_join", "s_name"].map(|name| match function(api, name).returns.as_ref().unwrap().meaning {
            Meaning::String { free } => free.map(|id| api[id].name.c.clone()).unwrap_or_default(),
            _ => panic!("{name} gives no string"),
        })
    };
    assert_eq!(freed_by(&guessed("strings", header).0), ["", "s_free", ""]);
    assert_eq!(freed_by(&with_unsure("strings", header)), ["s_free", "s_free", ""]);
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
        with_unsure("random", &numbered.fold(types.to_owned(), |header, it| header + &it));
    });
}
