//! Which functions are checked.

use super::{guessed, with_unsure};
use crate::common::assert_contains;
use crate::spec::{function, outline};
use bindgen_multi::api::Api;
use pretty_assertions::assert_eq;

fn checked(api: &Api) -> Vec<&str> {
    api.functions.iter().filter(|it| it.check.is_some()).map(|it| it.name.c.as_str()).collect()
}

#[test]
fn a_count_is_not_taken_for_a_status() {
    let header = "#define S_OK 0\n#define S_BAD 1\ntypedef struct work work; const char *s_strerror(int);
int s_integrate(size_t limit, work *w, double *result); int s_open(const char *path, work **w);
/** @return S_OK, or why it failed */ int s_flush(work *w);
int s_solve_quadratic(double a, double b, double c, double *x0, double *x1);
/** @return the number of samples */ int s_read(work *w, double *result);
int s_set_limit(work *w, int limit); int s_decompose(work *w); int s_rank(work *w);";
    let (api, text) = guessed("count", header);
    assert_eq!(checked(&api), ["s_integrate", "s_open", "s_flush"]);
    let enabled = with_unsure("count", header, &text);
    assert_eq!(["s_decompose", "s_rank"].map(|name| function(&enabled, name).check.is_some()), [true, false]);
}

#[test]
fn a_negative_number_is_a_failure_where_codes_or_comments_say_so() {
    let (api, _) = guessed(
        "negative",
        "#define A_OK 0\n#define A_X -1\n#define A_Y -2\n#define A_Z -3\nint a_read(void); int a_time_zone(void);",
    );
    assert_eq!((checked(&api), api.errors[0].codes.len()), (vec!["a_read"], 3));
    assert_eq!(outline(&api, "a_read"), "() -> value");

    let (api, _) = guessed(
        "documented",
        "const char *d_get_error(void);
/** @return 0 on success or a negative error code on failure */ int d_draw(void);
/** @return the player, or -1 if there is none */ int d_player(void);",
    );
    assert_eq!(checked(&api), ["d_draw"]);
    assert_eq!(api[api.errors[0].message.unwrap().function].name.c, "d_get_error");
}

#[test]
fn a_type_is_a_status_by_its_values_or_its_comment() {
    let (api, _) = guessed(
        "types",
        "enum step { X_STEP_OK, X_STEP_FAILED, X_STEP_NOT_READY, X_STEP_DONE }; enum cause { X_SYNTAX, X_MEMORY };
enum step x_run(void); enum step x_query(void); enum step x_next(void); enum step x_get_last_error(void);
const char *x_error_string(enum cause code);
size_t x_pack(void); unsigned x_isError(size_t code);
/** A failure is a negative value. */ typedef int xerr_t; xerr_t x_flush(void);
typedef int xstatus_t; xstatus_t x_sync(void);
enum link { X_LINK_FAILED, X_LINK_READING, X_LINK_OK }; enum link x_link(void);",
    );
    assert_eq!(checked(&api), ["x_run", "x_query", "x_next", "x_pack", "x_flush"]);
    let answers = ["x_run", "x_query", "x_next"].map(|name| function(&api, name).check.clone().unwrap().answers);
    assert_eq!(answers, [vec![], vec![2], vec![3]]);
    assert!(api.errors[0].message.is_none());
}

#[test]
fn integers_that_stand_for_objects_are_suggested_with_their_kinds() {
    let (api, text) = guessed(
        "ids",
        "typedef long kid_t; typedef int kerr_t;
kid_t K2Fcreate(const char *name); kid_t K2Fopen(const char *name); kerr_t K2Fclose(kid_t file_id);
kid_t K2Gopen(kid_t file_id, const char *name); kerr_t K2Gclose(kid_t group_id);",
    );
    assert!(api.errors.is_empty() && api.handles.is_empty());
    for part in [
        "  # kerr_t:\n  #   failure: negative\n",
        "  # kid_t:\n  #   failure: negative\n",
        "  # file: {type: kid_t, free: K2Fclose}\n  # group: {type: kid_t, free: K2Gclose}\n",
        "  #     function: [K2Fcreate, K2Fopen]\n  #   set: {handle: file}\n",
        "`kid_t` seems to stand for 2 kinds of object",
    ] {
        assert_contains(&text, part);
    }
}
