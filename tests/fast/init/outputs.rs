//! Which pointers become results.

use super::{assert_outlines, guessed, with_unsure};
use crate::common::assert_contains;
use crate::spec::function;
use pretty_assertions::assert_eq;

#[test]
fn a_comment_or_a_name_is_evidence_of_an_output() {
    let (api, _) = guessed(
        "evident",
        "typedef struct work work;
/** @param[out] area the area */ void e_marked(double a, double *area);
/** @param spread filled in with the spread */ void e_said(double a, double *spread);
/** Returns in *peak the highest. */ void e_told(work *w, int *peak);
int e_adapt(double a, size_t limit, work *w, double *result, double *abserr, size_t *neval);
void e_get_size(work *w, int *width, int *height);
void e_version(int *major_version, int *minor_version);
void work_mean(work *w, double *mean);",
    );
    assert_outlines(
        &api,
        &[
            ("e_marked", "(a) -> area"),
            ("e_said", "(a) -> spread"),
            ("e_told", "(w) -> peak"),
            ("e_adapt", "(a, limit, w) -> value, result, abserr, neval"),
            ("e_get_size", "(w) -> width, height"),
            ("e_version", "() -> major_version, minor_version"),
            ("work_mean", "(w) -> mean"),
        ],
    );
}

#[test]
fn what_may_be_an_array_is_no_output() {
    let header = "typedef long frame_count; typedef struct work work;
void a_get_first(work *w, unsigned long first[]);
/** @param[out] last where it ends */ void a_marked(work *w, unsigned long last[]);
void a_get_bounds(work *w, unsigned long *begin, unsigned long *end);
void a_set_place(work *w, const long *place);
/** @param[out] place where it is */ void a_find(work *w, long *place);
void a_get_terms(double a, double *terms12);
void a_get_weights(double *weights);
void a_get_pose(work *w, double *pose);
void a_cross(const double *a, const double *b, double *out);
void a_run(work *w, double *out);
void a_apply(work *w, double *f_in, double *f_out);
void a_get_color(float *out);
/** @param tint receives three floats */ void a_shade(float *tint);
void a_get_sound(short *sound, frame_count wanted);
void a_spread(int rows, double a, double *result);
void a_bind(work *w, double *result);
typedef struct { void *to; size_t room; } sink; void a_stream(sink *output);";
    let (api, text) = guessed("arrays", header);
    let with_results: Vec<&str> =
        api.functions.iter().filter(|it| !it.results.is_empty()).map(|it| it.name.c.as_str()).collect();
    assert_eq!(with_results, [""; 0]);
    assert_contains(&text, "# UNSURE: C writes these, but each may be an array");
    let enabled = with_unsure("arrays", header, &text);
    assert_eq!(
        ["a_get_first", "a_get_bounds", "a_find", "a_run"].map(|name| function(&enabled, name).results.len()),
        [0, 2, 1, 1]
    );
}

#[test]
fn what_c_may_read_first_stays_an_argument() {
    let header = "typedef int spin; typedef struct { int x, y; } box; typedef struct work work;
void r_rotate(double *a, double *b, double *c, double *s);
/** @param lock a pointer to a lock variable */ void r_atomic_lock(spin *lock);
/** Clips a line. @param x1 a pointer to its start */ void r_clip(const box *to, int *x1, int *y1);
/** @param level on input the old level; returns the new one */ void r_get_level(int *level);
void r_get_next(work *w, size_t *cursor);
/** @param[out] out_pos The next byte goes to out[*out_pos]. */
void r_encode(unsigned char *out, int level, size_t *out_pos);
void r_get_name(work *w, char *name, size_t *size);
/** @param[out] path where it is
 @param[out] path_size its size */ void r_get_path(char *path, size_t *path_size);
typedef struct { unsigned version; int fan; int speed; } query; void r_get_fan(work *w, query *fan);";
    let (api, text) = guessed("read", header);
    assert_outlines(
        &api,
        &[
            ("r_rotate", "(a, b, c, s) ->"),
            ("r_atomic_lock", "(lock) ->"),
            ("r_clip", "(to, x1, y1) ->"),
            ("r_get_level", "(level) ->"),
            ("r_get_next", "(w, cursor) ->"),
            ("r_encode", "(out, level, out_pos) ->"),
            ("r_get_name", "(w, name, size) ->"),
            ("r_get_path", "(path, path_size) -> path_size"),
            ("r_get_fan", "(w, fan) ->"),
        ],
    );
    assert_outlines(&with_unsure("read", header, &text), &[("r_clip", "(to, x1, y1) -> x1, y1")]);
}
