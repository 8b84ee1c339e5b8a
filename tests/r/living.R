library(living, warn.conflicts = FALSE)

test("hand-written code is part of the package", {
  same(as.character(negated("RED")), "LIVING_GREEN")
  fails(negated("BLUE"), "`colour`", "LIVING_RED")
  same(answer(), 42L)
  same(packageDescription("living")$URL, "https://example.org")
})

test("enums have S4 classes", {
  green <- living_other(as("RED", "living_colour_t"))
  stopifnot(isS4(green), is(green, "living_colour_t"), is(green, "living_colour"), green == LIVING_GREEN)
  same(as(green, "character"), "LIVING_GREEN")
  same(capture.output(as(c("READ", "WRITE"), "living_mode")), "<living_mode> LIVING_READ|LIVING_WRITE = 3")
  fails(living_other(as(1, "living_mode")), "must be a living_colour_t")
})

test("results as a vector, and a replaced type", {
  same(trimws(format(living_limits())), c(least = "1", most = "18446744073709551615"))
  same(living_swap(1 + 2i), 2 + 1i)
})

test("any name and any text", {
  same(getExportedValue("living", "gr\xc3\xb6\xc3\x9fe")(1), 2L)
  same(capture.output(recursive), "<living_type> recursive = 0")
  same(base::max(living::max(1e6), 1), 1e6)
  same(`_hidden`(1), 3L)
  same(LIVING_TEXT, "%s \\Sexpr{stop()} `x` \u00e9\n")
  same(LIVING_BYTES, as.raw(c(0x61, 0, 0xff)))
  page <- capture.output(tools::Rd2txt(tools::Rd_db("living")[["living_other.Rd"]]))
  for (part in c("\\Sexpr{stop(\"ran\")} } % and", "#ifdef unix")) stopifnot(any(grepl(part, page, fixed = TRUE)))
})
