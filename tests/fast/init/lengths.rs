//! Which pointers become arrays.

use super::{assert_outlines, guessed, with_unsure};
use crate::common::assert_contains;
use crate::spec::parameter;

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
    let (api, text) = guessed("lengths", header);
    assert_outlines(
        &api,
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
        &with_unsure("lengths", header, &text),
        &[("z_set_input", "(it, input) ->"), ("z_scale", "(x, stride) ->"), ("z_name", "(size) -> buffer")],
    );
}

#[test]
fn a_length_is_not_hidden_if_it_may_be_that_of_something_else() {
    let (api, _) = guessed(
        "other-lengths",
        "typedef struct { double step; } tuning;
void o_copy(char *dst, const char *src, size_t maxlen);
int o_same(const void *a, const void *b, size_t len);
void o_tune(const tuning *params, size_t n);
void o_solve_size(int n, int *lwork);
void o_scale(int m, int n, const double *a);
void o_declare(const char *name, size_t size);
void o_ignore(const unsigned char *tag_list, int num_tags);
void o_pack(unsigned char *out, size_t *out_pos, size_t out_size);
void o_free_tunings(tuning *tunings, int count);",
    );
    assert_outlines(
        &api,
        &[
            ("o_copy", "(dst, src, maxlen) ->"),
            ("o_same", "(a, b, len) -> value"),
            ("o_tune", "(params, n) ->"),
            ("o_solve_size", "(n) -> lwork"),
            ("o_scale", "(m, n, a) ->"),
            ("o_declare", "(name, size) ->"),
            ("o_ignore", "(tag_list, num_tags) ->"),
            ("o_pack", "(out, out_pos) ->"),
            ("o_free_tunings", "(tunings, count) ->"),
        ],
    );
}

#[test]
fn a_plan_keeps_its_arrays_and_gets_no_copy_of_them() {
    let (api, _) = guessed(
        "plans",
        "typedef struct plan_s *ft_plan; typedef double ft_complex[2];
ft_plan ft_plan_real(int n, double *in, double *out, unsigned flags);
ft_plan ft_plan_many(int rank, const int *n, ft_complex *in, ft_complex *out);
void ft_execute_on(const ft_plan p, double *in, ft_complex *out); void ft_destroy_plan(ft_plan p);",
    );
    assert_outlines(
        &api,
        &[
            ("ft_plan_real", "(n, in, out, flags) -> value"),
            ("ft_plan_many", "(rank, n, in, out) -> value"),
            ("ft_execute_on", "(p, in, out) ->"),
        ],
    );
    for (function, array) in [("ft_plan_real", "in"), ("ft_plan_real", "out"), ("ft_plan_many", "out")] {
        assert!(parameter(&api, function, array).keep.is_some(), "{function}({array})");
    }
}

#[test]
fn numbers_that_may_be_on_a_device_are_left_to_the_user() {
    let (api, text) = guessed(
        "device",
        "enum g_way { G_HOST_TO_DEVICE, G_DEVICE_TO_HOST };
void g_copy(enum g_way way); void g_sum(const float *values, size_t count); void g_put(const float *host_values, size_t count);",
    );
    assert_outlines(&api, &[("g_sum", "(values, count) ->"), ("g_put", "(host_values) ->")]);
    assert_contains(&text, "add `space: device`");
}

#[test]
fn the_length_of_what_is_named_and_an_identifier_stay_arguments() {
    let (api, _) = guessed(
        "named",
        "void nc_def_dim(int ncid, const char *name, size_t len); void nc_inq_grp(int ncid, int *grp_ncid);",
    );
    assert_outlines(&api, &[("nc_def_dim", "(ncid, name, len) ->")]);
    assert!(matches!(parameter(&api, "nc_inq_grp", "ncid").role, bindgen_multi::api::Role::Value(_)));
}
