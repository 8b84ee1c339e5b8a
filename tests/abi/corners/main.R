library(corners)

test("names and symbols mean what they mean to C", {
  same(as.numeric(c(SHELF_TOP, REACH, stock())), c(42, 6, 2))
  same(c(renamed(), labelled(), edition()), c(2L, 2L, 1L))
  same(c(tripled(5), as.integer(heading())), c(15L, 4L))
  same(as.numeric(large_tally()), 2^40)
})

test("a change by another thread is seen", {
  signals <- signals_now()
  reads <- list(function() signals$plain, function() signals$atomic, raised, function() lone_signal()[[1]])
  for (which in 0:3) {
    start(which)
    while (reads[[which + 1]]() == 0) next
    finish()
    same(reads[[which + 1]](), 1L)
  }
  same(primes(), c(2L, 3L, 5L, 7L))
})

test("a matrix keeps its rows", {
  grid <- rbind(c(11, 12, 13), c(21, 22, 23))
  same(c(cell(2, 3, grid, 0, 2), cell(2, 3, grid, 1, 0), fixed_cell(grid, 0, 1)), c(13, 21, 12))
  same(cell(2, 3, c(11, 12, 13, 21, 22, 23), 1, 1), 22)
  fails(cell(2, 3, t(grid), 0, 0), "dimension 2")
  fails(fixed_cell(grid[1, , drop = FALSE], 0, 0), "dimension 1")
  fails(cell(2, 3, c(11, 12, 13), 0, 0), "grid")
})

test("a parameter may be called min", same(sum_between(1:2, 0, 1, 10), 13L))

test("small records travel as GCC has them", {
  same(c(open_ended_x(list(x = 1.5), 7), closed_off_x(list(x = 2.5), 7)), c(1.5, 2.5))
  same(c(askew_value(askew_of(9), 7), restless_value(list(value = 8), 7)), c(9L, 8L))
})

digits <- function(...) paste0("900000000000000000", c(...))
x <- c(serial(2), serial(5), serial(1), serial(5))

test("base R tells 64-bit integers apart", {
  same(as.character(x), digits(2, 5, 1, 5))
  same(as.character(unique(x)), digits(2, 5, 1))
  same(duplicated(x), c(FALSE, FALSE, FALSE, TRUE))
  same(order(x), c(3L, 1L, 2L, 4L))
  same(as.character(sort(x, decreasing = TRUE)), digits(5, 5, 2, 1))
  same(as.numeric(diff(x)), c(3, -4, 4))
  same(c(table(x)), structure(c(1L, 1L, 2L), names = digits(1, 2, 5)))
  same(c(match(serial(1), x), match(digits(1), x), match(1e5, c(x, 1e5))), c(3L, 3L, 5L))
  same(as.integer(factor(c(x, 1e5))), c(3L, 4L, 2L, 4L, 1L))
  same(as.character(range(x)), digits(1, 5))
  same(as.character(c(sum(x[1:2]), cumsum(x[1:2])[2], abs(-x[1]))), c(rep("18000000000000000007", 2), digits(2)))
  same(x > serial(2), c(FALSE, TRUE, FALSE, TRUE))
  mixed <- corners_int64(c("10000000000000000", "-9000000000000000001", "9", NA))
  same(order(mixed), c(2L, 3L, 1L, 4L))
  same(is.na(mixed), c(FALSE, FALSE, FALSE, TRUE))
})

test("no digit is lost where R drops the class", {
  for (bare in list(sapply(c(2, 5), serial), unlist(lapply(c(2, 5), serial)), c(NULL, serial(2), serial(5)))) {
    same(as.character(bare), digits(2, 5))
    same(as.character(reverse(bare)), digits(5, 2))
  }
  same(as.character(corners_int64(c(1, serial(3)))), c("1", digits(3)))
  same(paste(serial(3)), digits(3))
  same(as.character(ifelse(c(TRUE, FALSE), serial(1), serial(2))), digits(1, 2))
  for (each in x[1]) same(as.character(same_signed(each)), digits(2))
})

test("what cannot be exact is loud", {
  fails(as.numeric(serial(1)), "rounded")
  fails(serial(1) / 3, "rounded")
  fails(mean(x), "rounded")
  fails(vapply(1:2, serial, 0), "type")
  fails(sapply(1:2, serial) + 1, "non-numeric")
  fails(same_signed(2^53 + 2))
  fails(same_signed(corners_int64("9223372036854775808")))
})

test("data frames keep every digit", {
  frame <- data.frame(id = x, weight = 1:4)
  same(frame[order(frame$id), ]$weight, c(3L, 1L, 2L, 4L))
  same(frame[frame$id == serial(5), ]$weight, c(2L, 4L))
  same(as.character(rbind(frame, data.frame(id = serial(7), weight = 5L))$id), digits(2, 5, 1, 5, 7))
  same(merge(frame, data.frame(id = serial(1), name = "one"))$weight, 3L)
  same(c(tapply(frame$weight, frame$id, sum)), structure(c(3L, 1L, 6L), names = digits(1, 2, 5)))
  same(nrow(unique(frame["id"])), 3L)
  stopifnot(grepl(digits(2), capture.output(frame)[2]), grepl(digits(2), capture.output(write.csv(frame))[2]))
})

test("64-bit integers convert to and from bit64's", {
  theirs <- bit64::as.integer64(x)
  same(class(theirs), "integer64")
  same(as.character(theirs), digits(2, 5, 1, 5))
  same(corners_int64(theirs), x)
  same(as.character(reverse(theirs)), digits(5, 1, 5, 2))
  same(as.character(bit64::as.integer64(same_signed(123456))), "123456")
  fails(bit64::as.integer64(same_unsigned(corners_int64("18446744073709551615"))), "does not fit")
  fails(same_signed(bit64::NA_integer64_), "NA")
})

test("what R knew of a vector is forgotten when C changes it", {
  sorted <- sort(c(2, 3, 1))
  negated <- negate(sorted)
  same(list(is.unsorted(negated), sort(negated), sorted), list(TRUE, c(-3, -2, -1), c(1, 2, 3)))
  sequence <- 1:4
  counted <- count_down(sequence)
  same(list(is.unsorted(counted), sort(counted), counted[1], sequence[1]), list(TRUE, 1:4, 4L, 1L))
})

test("text is UTF-8 to C in every locale", {
  unmarked <- rawToChar(as.raw(c(0xc3, 0xa9)))
  marked <- `Encoding<-`(unmarked, "UTF-8")
  for (locale in c("C", "C.UTF-8")) {
    same(Sys.setlocale("LC_CTYPE", locale), locale)
    for (text in list(unmarked, marked, iconv(marked, "UTF-8", "latin1"))) same(in_hexadecimal(text), "c3a9")
    same(utf8ToInt(enc2utf8(accented())), 233L)
  }
})

test("another calling convention is followed", same(foreign_difference(7, 2), 5L))

cat("done\n")
