# The user's converters in place of types and parameters, and the corners of calls that they pass through.
library(swap)

alive <- function() {
  collect()
  boxes_alive()
}

test("a type of any kind can be replaced", {
  same(list(count_twice("||"), switch_over("on"), other_tone(100)), list("||||", "off", 880))
  same(list(word_tail(quote(cat)), cell_read("2.5")), list(quote(ats), 2.5))
  same(entry_size(list(word = quote(cat), count = "||")), 8L)
  same(c(phasor_parts(list(1 + 2i, 3 + 4i)), phasor_parts(5i), phasor_real(6 + 1i)), c(10, 5, 6))
  same(phasor_real(phasor(re = 7)), 7)
})

test("a parameter can be replaced", {
  same(minutes_in(as.difftime(2.5, units = "mins")), list(value = 2L, left = as.difftime(30L, units = "secs")))
  same(letter_sum("ab"), 195L)
})

test("a replaced handle is still owned", {
  box <- box_make(2)
  same(list(class(box), box_id(box), box_fill(box)), list("wrapped", 2L, c(2L, 2L)))
  same(c(box_id(BOX_SHARED), box_id_or_zero(NULL), box_id_or_zero(box)), c(-1L, 0L, 2L))
  same(box_visit(box, function(seen) strrep("|", box_id(seen) + 1)), 3L)
  crate <- crate_make(box)
  same(list(class(crate), alive()), list("wrapped", 2L))
  box_free(box)
  fails(box_id(box), "freed")
  fails(crate_free(crate), "freed")
  close(box_make(3)$ref)
  same(boxes_alive(), 0L)
})

test("so are those in an array", {
  pair <- box_make_pair()
  same(vapply(pair, box_id, 0L), 1:2)
  fails(box_free_all(pair[c(1, 1)]), "`boxes`", "twice")
  box_free_all(pair)
  fails(box_id(pair[[2L]]), "freed")
  box_make_pair()
  same(alive(), 0L)
})

test("a converter that fails leaks nothing", {
  options(swap.refuses = TRUE)
  fails(box_make_two(), "cannot be wrapped")
  fails(box_make_pair(), "cannot be wrapped")
  options(swap.refuses = NULL)
  same(alive(), 0L)
})

test("the null of an integer handle is NULL or 0", {
  same(c(slip_number(NULL), slip_number(0), slip_number(SLIP_NONE), slip_number(slip_take(5))), c(0, 0, 0, 5))
  same(slip_take(0), NULL)
  fails(slip_number(5), "must be a slip_t")
  fails(slip_return(0), "must be a slip_t")
  fails(slip_return(NULL), "must not be NULL")
  same(alive(), 0L)
})

test("a child that C frees with its parent is not freed first", {
  box <- box_make(1)
  crate_free_with(box, crate_make(box))
  same(alive(), 0L)
})

test("a callback's error does not outlive a call that ends early", {
  same(box_label(function() 2), "xx")
  fails(box_label(function() -2), "box_label gave a size of -2")
  fails(box_label(function() stop("no size")), "no size")
  same(box_label(function() 1), "x")
})

test("the library's names do not collide with the runtime's", same(back(1), -1L))
