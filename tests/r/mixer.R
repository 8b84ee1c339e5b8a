# Functions that combine several features.
library(mixer)

live <- function() {
  collect()
  mix_live()
}

test("outputs, with every way of failing", {
  same(format(mix_extremes(4), trim = TRUE), c("-9223372036854775808", "9223372036854775807"))
  fails(mix_extremes(1), "MIX_SMALL", "no room")
  same(mix_add(1:2, 3:4), list(out = c(4, 6), halves = c(0.5, 1)))
  same(mix_add(1:2)$out, c(1, 2))
  fails(mix_add(1:2, 1), "`more`")
  same(mix_positive(c(1, -1, 2)), 1:2)
  same(mix_pairs(), list(keys = 1:2, values = c(0.5, 1.5)))
  same(mix_advance(1, TRUE, "GREEN", list(id = 1)), list(number = 2, flag = FALSE, colour = MIX_BLUE, part = list(id = 2L, weight = 0)))
  same(mix_make_if(0), list(status = MIX_NONE, out = NULL, label = NULL))
  same(mix_bowl_value(mix_make_if(2)$out), 2L)
  same(mix_copy("text"), "text")
  fails(mix_copy(""), "EINVAL")
  same(mix_index(1), 0)
  fails(mix_nothing(0), "mix_nothing", "NULL_RESULT")
  same(mix_repeat(1:3), c(1L, 1L, 2L, 3L, 3L))
  fails(mix_index(0), "mix_index")
  fails(mix_map(), "mix_map")
})

test("answers are codes, wherever those come from", {
  same(c(mix_read(0, 8), mix_read(11, 8), mix_folder()), c("abc", "", "/mix"))
  fails(mix_read(5, 8), "EIO")
  same(mix_attempt(5), -1L)
  fails(mix_attempt(-2), "MIX_SMALL", "no room")
})

test("elements of every kind", {
  same(mix_not(c(TRUE, FALSE)), c(FALSE, TRUE))
  same(format(mix_increment(mixer_int64("0xfffffffffffffffe"))), "18446744073709551615")
  same(as.character(mix_next_colours(c("RED", "GREEN"))), c("MIX_GREEN", "MIX_BLUE"))
  same(mix_double_parts(list(list(id = 1, weight = 2), mix_part(3, 4)))[[2L]], list(id = 3L, weight = 8))
  same(mix_letters(list(list(name = "stir", times = 2), mix_step("add", 1))), 11L)
  same(c(mix_digits(rbind(1:2, 3:4)), mix_digits(list(1:2, 3:4)), mix_digits(1:4)), rep(1234L, 3))
  fails(mix_digits(rbind(1:4)), "`grid`", "dimension 2")
  same(list(mix_upper("abc"), mix_longest(c("a", "bcd")), mix_view_sum(1:3)), list("ABC", 3, 6))
  same(mix_bake(list(oven = mix_oven(5))), -30)
  stopifnot(mix_recipes(2)[[2L]]$oven == 3)
  same(list(mix_speed(), mix_mode(8)), list(2.5, "slow"))
})

test("arrays and strings from malloc()", {
  same(list(mix_squares(3), mix_squares(0)), list(c(0, 1, 4), numeric()))
  same(mix_parts()[[2L]], list(id = 3L, weight = 4))
  same(mix_bytes(), as.raw(c(0x61, 0, 0x62)))
  same(c(mix_list(), mix_names(2)), c("salt", "sugar", "a", "b"))
})

test("a handle that is shared, exchanged or smashed", {
  first <- mix_bowl_new(1)
  second <- mix_bowl_share(first)
  mix_bowl_free(first)
  grown <- mix_bowl_grow(second)
  fails(mix_bowl_value(second), "freed")
  same(c(mix_bowl_value(grown), live()), 2:1)
  mix_bowl_smash(mix_bowl_grow(grown))
  mix_bowl_grow(mix_bowl_new(1))
  same(live(), 0L)
})

test("a handle that is taken lives and dies with its taker", {
  inner <- mix_bowl_new(1)
  mix_bowl_nest(mix_bowl_new(2), inner)
  same(c(live(), mix_bowl_value(inner)), 2:1)
  outer <- mix_bowl_new(3)
  inner <- mix_bowl_new(4)
  mix_bowl_nest(outer, inner)
  close(outer)
  fails(mix_bowl_value(inner), "freed")
  same(live(), 0L)
})

test("what a handle's field points at goes with the handle", {
  jar <- mix_jar_new()
  cells <- jar$cells
  same(cells[1], 7L)
  close(jar)
  fails(cells[1], "freed")
})

test("handles that are integers, records and addresses", {
  fails(mix_tap_turn(mix_tap_open()), "it is stuck")
  same(live(), 0L)
  spoons <- list(mix_spoon_take(), mix_spoon_take(), mix_spoon_take())
  stopifnot(spoons[[1L]] != spoons[[2L]])
  mix_spoon_return(spoons[[1L]])
  fails(mix_spoon_slots(spoons), "freed")
  same(mix_spoon_slots(spoons[-1L]), 3L)
  block <- mix_allocate(8)
  fails(mixer_offset(block, 9), "past the end")
  mix_release(block)
  mix_allocate(8)
})

test("what C keeps", {
  bowl <- mix_bowl_around(strrep("x", 4), function(x) 2 * x)
  same(mix_set_motto(strrep("y", 3)), MIX_LATER)
  collect()
  same(list(mix_bowl_stir(bowl), mix_motto()), list(8L, "yyy"))
})

test("callbacks", {
  same(mix_build(function(x) x + 1)$label, "4")
  fails(mix_build(function(x) stop("spilt")), "spilt")
  same(mix_compose(function(x) x + 1, function(x) 10 * x), 20L)
  seen <- NULL
  same(mix_row(function(...) is.null(seen <<- list(...))), FALSE)
  same(seen[-2L], list(MIX_BLUE, list(id = 3L, weight = 4), c("a", "bc")))
  same(format(seen[[2L]]), "18446744073709551615")
  same(mix_modulate(list(re = 1), function(wave) list(im = wave$re)), list(re = 0, im = 1))
  same(mix_pull(function(out, count) out[count] <- 7), 7L)
})

test("nothing is left", same(live(), 0L))
