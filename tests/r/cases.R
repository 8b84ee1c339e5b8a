# Each line of tests/fixtures/cases, from one package that binds all three headers.
library(cases)

test("constants take C's value", {
  same(c(SHIFTED, PRECEDENCE, NEGATIVE_HEX, HALF, MODE), c(256L, 8L, -16L, 3L, 493L))
  same(c(WRAPPED, LARGEST, LETTER), c(-1946157056L, 2147483647L, 97L))
  same(vapply(list(WHOLE_SIZE, FIVE, WORD, STAGE_BIT), format, ""), c("18446744073709551615", "5", "8", "4294967296"))
  same(TENTH, cases_as(0.1, "float"))
  stopifnot(TENTH != 0.1)
  same(GREETING, "cost: $5 \"net\"\\n")
  same(format(LEGACY_STREAM), "1")
  same(wait_for(LEGACY_STREAM, 1, 2, 3, NA_ = 4, 5, 6), 22L)
  same(intersect(c("OPEN_BLOCK", "LIST", "BUILT", "gone"), getNamespaceExports("cases")), character())
  same(work(1), 3L)
})

test("every name stays usable", {
  same(list(QUEUE_CAP, queue_cap(depth = 2)$depth, Msg(msg = "MSG_NONE")$msg), list(0L, 2L, MSG_NONE))
  same(c(cases_sizeof(enum_mode), cases_sizeof(mode), cases_sizeof(stream)), c(4, 4, 8))
  record <- struct_info(end = 1, `function` = 2, `in` = 3, `_hidden` = 4, trailing_ = 5, two__bars = 6)
  same(info(record), 21L)
  same(c(makeThing(), make_thing(), length_(c = 3), error(Ptr = 4), copy2DToArray(), documented()), 1:6)
})

test("documentation stays text", {
  page <- capture.output(tools::Rd2txt(tools::Rd_db("cases")[["documented.Rd"]], options = list(width = 200L)))
  for (part in c("100% of {braces}, \\backslashes, $(run), \"\"\"quotes\"\"\", =# and", "--")) {
    stopifnot(any(grepl(part, page, fixed = TRUE)))
  }
})

test("layouts", {
  sizes <- c(number = 8, tagged = 24, vec2 = 8, vec4 = 16, tensor_map = 128, wire = 5, anonymous = 24, flexible = 8,
             extended = 32, complex_member = 24, counter = 28, simd = 32, wide_enum = 8)
  same(cases_sizeof()[names(sizes)], sizes)
  same(vapply(list(number, tagged, vec2, vec4, tensor_map), function(x) cases_layout(x)$alignment, 0), c(8, 8, 8, 16, 128))
  stopifnot(cases_address(tensor_map()) %% 128 == 0)
})

test("fields of every kind", {
  same(cases_bytes(list(c = 1, i = 2), wire), as.raw(c(1, 2, 0, 0, 0)))
  same(tagged(pair = list(list(d = 1), list(f = 2)))$pair[[2L]]$f, 2)
  same(format(wide_bits(address = 2^52 - 1, extra = 4095)$address), "4503599627370495")
  same(as.list(anonymous(kind = 1, d = 2.5, b = 3))[c("d", "b")], list(d = 2.5, b = 3L))
  same(list(extended(x = 0.1)$x, complex_member(z = 1 + 2i)$z, simd(v = 1:4)$v), list(0.1, 1 + 2i, c(1, 2, 3, 4)))
  grid <- counter(grid = matrix(1:6, 2))
  same(list(grid$grid, cases_pointer(grid, "int")[2:4]), list(matrix(1:6, 2), c(1L, 3L, 5L)))
  tail <- cases_pointer(cases_buffer("double", c(0, 7, 8)), flexible)$values
  same(tail[], c(7, 8))
  same(cases_as(c(0.5, 65504, 2^-24), "_Float16"), c(0.5, 65504, 2^-24))
})

test("enums", {
  same(as.vector(unclass(level)), c(16L, 32L, 33L, 33L, -1L))
  same(format(HUGE_BIT), c(HUGE_BIT = "4294967296"))
  stopifnot(level_unknown() == 15, cases_as(level_unknown(), level) == 15)
})

test("calls", {
  same(number_value(list(d = 2.5)), 2.5)
  same(vec2_swap(vec2(1, 2)), list(x = 2, y = 1))
  same(vec4_sum(vec4(1, 2, 3, 4)), 10)
  same(bits_make(), list(small = -1L, flag = 1, name = "abc"))
  same(lowest(), -2147483648)
  same(format(same_size(2^32)), "4294967296")
  same(format(same_size(WHOLE_SIZE)), "18446744073709551615")
  for (bad in list(NA, 1.5, -1, 2^53 + 2)) fails(same_size(bad), "`n`")
  same(c(is_absent(NULL), is_absent(integer())), c(TRUE, FALSE))
  same(no_text(), NULL)
  same(c(as.integer(side()), couple(4)$second), c(3L, 5L))
  same(c(sum_two_doubles(2, 1, 2), renamed(1), twice(4)), c(3, 2, 8))
  fails(declared_but_missing(), "declared_but_missing")
  same(shared_counter(), 7L)
  shared_counter(8)
  same(shared_counter(), 8L)
})
