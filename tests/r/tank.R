# Every function of the fixture library, through the package.
library(tank)

filled <- function(litres, name = "main") {
  tank <- tank_open(name, 100)
  tank_fill(tank, litres)
  tank
}

floats_in <- function(block, count) {
  host <- tank_buffer("float", length = count)
  tank_download(host, block, 4 * count)
  host[]
}

block_of <- function(numbers) {
  block <- tank_device_alloc(4 * length(numbers))
  tank_upload(block, tank_buffer("float", numbers), 4 * length(numbers))
  block
}

test("constants and variables", {
  same(list(TANK_VERSION, TANK_VENDOR, TANK_DENSITY), list(10200L, "Tanks & Co", 998 / 1000))
  same(tank_major_version(), 1L)
  tank_live(5)
  same(c(tank_live(), tank_old_count()), c(5L, 5L))
  tank_live(0)
  fails(tank_live(0.5), "`value`")
})

test("a failure is a condition", {
  error <- fails(tank_fail(3), "tank_fail", "TANK_ERROR_FULL", "(3)", "the tank is full")
  same(class(error), c("TANK_ERROR_FULL", "tank_error", "error", "condition"))
  same(list(error$code, error$call), list(3L, quote(tank_fail(3))))
  same(as.character(tank_last_error()), "TANK_ERROR_FULL")
  same(class(fails(tank_fail(999), "code 999"))[[1L]], "tank_error")
  same(withVisible(tank_fail(0)), list(value = NULL, visible = FALSE))
  same(tank_strerror("NOT_READY"), "not ready")
  same(tank_strerror(I(77)), NULL)
})

test("other ways of failing", {
  tank <- tank_open("main", 100)
  same(tank_complaint(tank), NULL)
  fails(tank_fill(tank, -1), "less than nothing")
  stopifnot(tank_poll(tank) == TANK_NOT_READY)
  same(tank_step(TANK_RC_ROW), 100L)
  fails(tank_step(5), "TANK_RC_LOCKED", tank_step_text(5))
  same(tank_halve(8), 4L)
  same(fails(tank_halve(7), "EDOM")$code, 33L)
  fails(tank_gauge_new(tank, 0), "EINVAL")
  fails(tank_clone(tank), "TANK_ERROR_ARGUMENT")
  fails(tank_salvage(-1), "negative capacity")
  same(rawToChar(tank_encode(10, "aabbc")), "abc")
  fails(tank_encode(1, "abc"), "TANK_CODEC_TOO_SMALL", "70", "no room")
  stopifnot(tank_is_error(0) == 0, tank_error_code(0) == "FINE", tank_error_name(0) == "fine")
  stopifnot(inherits(fails(tank_unreleased(), "tank_unreleased", "libtank"), "tank_missing_symbol"))
  same(tank_available(c("tank_open", "tank_unreleased")), c(TRUE, FALSE))
})

test("values go in and come out", {
  tank <- filled(30)
  same(c(tank_level(tank), tank_capacity(tank), tank_level(tank_clone(tank))), c(30, 100, 30))
  same(tank_range(tank), list(least = 30, greatest = 100))
  same(c(tank_drain(tank, 50), tank_sum_two(1, 2L)), c(30, 3))
  same(c(tank_is_empty(tank), tank_is_empty(tank_salvage(1))), c(TRUE, TRUE))
})

test("no number changes silently", {
  for (bad in list(NA, NA_integer_, NaN, Inf, 1.5, 2^31, -2^31 - 1, "1", 1:2, NULL, factor("a"))) {
    fails(tank_halve(bad), "`number`")
  }
  fails(tank_halve(TANK_RC_LOCKED | TANK_RC_ROW), "`number`", "tank_bitor")
  same(tank_info(sealed = TRUE)$sealed, tank_info(sealed = 1)$sealed)
  tank <- filled(1)
  same(tank_each(function(...) TRUE), 1L)
  same(format(tank_next_serial(99999)), "100000")
  same(format(tank_next_serial(2^53)), "9007199254740993")
  same(format(tank_next_serial(tank_next_serial(2^53))), "9007199254740994")
  fails(tank_next_serial(2^53 + 2), "`serial`", "2^53")
  fails(tank_next_serial(-1), "from 0 to 18446744073709551615")
  largest <- tank_next_serial(tank_int64("0xfffffffffffffffe"))
  same(format(c(largest, largest - 1)[2:1]), c("18446744073709551614", "18446744073709551615"))
  stopifnot(largest > largest - 1, largest - (largest - 7) == 7, tank_bitand(largest, 255) == 255)
  same(match(c(largest - 1, 1e5), c(largest, largest - 1, 1e5)), 2:3)
  same(capture.output(data.frame(id = c(largest, 1)))[[2L]], "1 18446744073709551615")
  stopifnot(largest > TANK_LIQUID_MILK, -tank_int64(5) == -5, !TANK_OK)
  fails(as.double(largest), "rounded")
  fails(largest + 1, "not a 64-bit integer")
  # bit64 keeps the integer's own bits in a double.
  bit64 <- structure(readBin(tank_bytes(tank_int64("9007199254740993"), "int64_t"), 0), class = "integer64")
  same(format(tank_next_serial(bit64)), "9007199254740994")
})

test("enums and flags", {
  tank <- filled(1)
  for (milk in list("TANK_LIQUID_MILK", "MILK", 7, TANK_LIQUID_MILK, tank_liquid["TANK_LIQUID_MILK"])) {
    tank_set_liquid(tank, "OIL")
    tank_set_liquid(tank, milk)
    same(tank_describe(tank)$liquid, TANK_LIQUID_MILK)
  }
  for (bad in list("BEER", 3, TRUE, NULL)) fails(tank_set_liquid(tank, bad), "`liquid`", "TANK_LIQUID_OIL")
  fails(tank_set_liquid(tank, TANK_OK), "must be a tank_liquid, not a tank_status")
  same(capture.output(TANK_LIQUID_MILK), "<tank_liquid> TANK_LIQUID_MILK = 7")
  tank_set_valves(tank, c("INLET", "TANK_VALVE_VENT"))
  same(as.character(tank_valves(tank)), c("TANK_VALVE_INLET", "TANK_VALVE_VENT"))
  same(tank_valves(tank), TANK_VALVE_INLET | TANK_VALVE_VENT)
  tank_set_valves(tank, character())
  stopifnot(tank_valves(tank) == 0)
  fails(tank_set_valves(tank, 8), "any of")
  same(list(TANK_LIQUID_MILK %in% c(1, 7), TANK_OK %in% tank_status[-1L], TANK_OK == "OK"), list(TRUE, FALSE, TRUE))
  same(tank_other_shape("ROUND"), TANK_SHAPE_SQUARE)
})

test("records as lists", {
  tank <- filled(1)
  same(tank_midpoint(list(x = 2, y = 4), c(y = 2)), list(x = 1, y = 3))
  same(tank_conjugate(tank_phasor(1, 2)), list(re = 1, im = -2))
  tank_configure(tank, list(liquid = "OIL", position = list(x = 1), tilt = -3))
  info <- tank_describe(tank)
  same(info[c("name", "limits", "sealed", "tilt")], list(name = "main", limits = c(0, 100), sealed = 1, tilt = -3L))
  same(c(info$position$x, info$reading$fraction), c(1, 0.5))
  info$reading$whole <- 7L
  same(tank_as(info, tank_info)$reading$whole, 7L)
  fails(tank_configure(tank, list(position = list(z = 1))), "`info$position`", "\"z\"", "x, y")
  fails(tank_configure(tank, list(tilt = 8)), "`info$tilt`", "-8 to 7")
  fails(tank_configure(tank, list(limits = 1)), "2 elements")
  fails(tank_configure(tank, list(reading = list(whole = 1, fraction = 1))), "share their bytes")
  tank_configure(tank)
  same(tank_describe(tank)$tilt, 0L)
})

test("records by reference", {
  info <- tank_info(name = "own")
  same(info$size, tank_sizeof("tank_info"))
  alias <- info
  alias$position$y <- 5
  alias$tilt <- -8
  same(list(info$name, info$position$y, info[["tilt"]], as.list(info)$sealed), list("own", 5, -8L, 0))
  fails(info$nmae, "nmae")
  fails(info$name <- strrep("x", 16), "room for 15")
  same(tank_sizeof()[c("struct tank_info", "tank_point", "double")], c("struct tank_info" = 64, tank_point = 8, double = 8))
})

test("what a record points at stays alive", {
  source <- tank_source(data = c(1, 2), size = 16)
  sink <- tank_sink(data = tank_buffer("char", "abc"))
  collect()
  same(tank_pointer(source$data, "double", 2)[], c(1, 2))
  same(tank_string(sink$data), "abc")
  fails(sink$data <- raw(3), "C may write")
})

test("strings", {
  tank <- filled(2.5, "b\u00e4r")
  same(c(tank_name(tank), tank_copy_name(tank)), rep("b\u00e4r", 2))
  same(c(tank_greet("you"), tank_greet(NULL), tank_greet(charToRaw("me"))), c("Hello, you", "Hello", "Hello, me"))
  same(c(tank_format(tank), tank_label(tank)), c("b\u00e4r: 2.5", "[b\u00e4r]"))
  same(tank_label_size(tank), 7)
  same(tank_liquid_name("OIL"), "oil")
  same(c(tank_count_spaces("a b c"), tank_total_length(c("ab", "cde"))), c(2, 5))
  same(c(tank_count_words(tank_liquids()), tank_count_words(character())), c(3L, 0L))
  fails(tank_open(NULL, 1), "`name`", "NULL")
  fails(tank_open(NA_character_, 1), "`name`", "NA")
  fails(tank_count_words(c("a", NA)), "`words[2]`")
  stopifnot(tank_is_mangled(tank_mangle("f")))
  fails(tank_mangle(tank_mangle("f")), "must be a tank_plain_name")
  fails(tank_is_mangled(tank_plain_name("f")), "must be a tank_mangled_name")
})

test("arrays", {
  tank <- filled(4)
  same(tank_samples(tank), numeric())
  tank_record(tank, c(1, 2.5, 3))
  same(list(tank_samples(tank), tank_peek(tank)), list(c(1, 2.5, 3), c(1, 2.5, 3)))
  same(list(tank_first_samples(tank, 2), tank_first_samples(tank, 5)), list(c(1, 2.5), c(1, 2.5, 3)))
  fails(tank_record(tank, 1e300), "`samples[1]`", "too large")
  same(c(tank_total(list(tank, tank)), tank_dot(1:2, c(3, 4)), tank_volume(2:4)), c(8, 11, 24))
  fails(tank_dot(1:2, 1:3), "`y`", "`x`")
  fails(tank_volume(1:2), "`sides`")
  same(list(tank_negate(c(1, 2)), tank_ramp(3), tank_ramp(0)), list(c(-1L, -2L), 0:2, integer()))
  fails(tank_negate(c(1L, NA)), "`numbers[2]`", "NA")
  fails(tank_ramp(-1), "`count`")
  same(tank_checksum(c(1, 65535)), 65536)
  same(tank_corners()[[4L]], list(x = 1, y = 1))
  same(unname(tank_shout(3, "abcde")), list(charToRaw("ABC"), 3))
})

test("C never writes into a vector", {
  values <- c(a = 1, b = 2)
  same(tank_double_all(values), c(a = 2, b = 4))
  same(values, c(a = 1, b = 2))
  # What R knows of a sorted vector need not hold once C has changed it.
  is_known_sorted <- function(x) any(grepl("srt=1", capture.output(.Internal(inspect(x)))))
  same(c(is_known_sorted(sort(c(2, 1))), is_known_sorted(tank_double_all(sort(c(2, 1))))), c(TRUE, FALSE))
  fails(tank_clear(1:3), "`cells`", "tank_buffer")
  fails(tank_clear(tank_buffer("double", 1:3)), "pointer to int")
  cells <- tank_buffer("int", 1:4)
  tank_clear(cells + 2)
  cells[1] <- 9
  same(cells[], c(9L, 2L, 0L, 0L))
  fails(cells[5], "from 1 to 4")
})

test("a wrong handle is an error", {
  tank <- filled(1)
  gauge <- tank_gauge_new(tank, 2)
  for (bad in list(NULL, 1, gauge, tank_buffer("int"), new.env())) fails(tank_level(bad), "`tank`")
  fails(tank_level(unserialize(serialize(tank, NULL))), "saved and restored")
  alias <- tank_get_newest()
  stopifnot(alias == tank)
  tank_close(tank)
  for (dead in list(tank, alias)) fails(tank_level(dead), "freed")
  fails(tank_close(tank), "freed")
  fails(tank_gauge_read(gauge), "freed")
  close(tank)
})

test("handles are freed once, children first", {
  collect()
  same(tank_live(), 0L)
  gauge <- tank_gauge_new(filled(3), 2)
  builtin <- tank_builtin_gauge(filled(4))
  collect()
  same(c(tank_gauge_read(gauge), tank_gauge_read(builtin), length(tank_list())), c(6, 4, 2))
  fails(tank_gauge_free(builtin), "borrowed")
  tank <- filled(1)
  adopted <- tank_gauge_new(tank, 5)
  tank_adopt(tank, adopted)
  same(tank_gauge_read(adopted), 5)
  fails(tank_gauge_free(adopted), "borrowed")
  tank_gauge_free(gauge)
  rm(adopted)
  collect()
  rm(gauge, builtin, tank)
  collect()
  same(list(tank_live(), tank_get_newest()), list(0L, NULL))
})

test("a handle that is not automatic waits", {
  ticket <- tank_ticket_take()
  # The library has a tank_address of its own, so the helper gave way.
  number <- tank_r_address(ticket)
  rm(ticket)
  collect()
  ticket <- tank_as(number, "tank_ticket")
  stopifnot(tank_ticket_valid(ticket))
  fails(tank_ticket_valid(number), "must be a tank_ticket")
  tank_ticket_return(ticket)
  fails(tank_ticket_return(ticket), "freed")
})

test("device memory", {
  block <- block_of(1:4)
  tank_scale(2, block, 4)
  tank_scale(block, tank_offset(block, 8), 2)
  same(floats_in(block, 4), c(2, 4, 12, 16))
  sum <- tank_device_alloc(4)
  tank_add_firsts(list(block, tank_pointer(block, "float") + 1), sum)
  same(c(tank_read_address(sum), tank_read_address(tank_address_of(block))), c(6, 2))
  fails(tank_scale(2, c(1, 2), 2), "`d_samples`", "device memory")
  fails(tank_scale(2, tank_buffer("float", 1:2), 2), "`d_samples`", "device memory")
  fails(tank_upload(block, block, 4), "`from`", "host memory")
  fails(tank_scale(2, block, 5), "has 16 bytes", "needs 20")
  fails(tank_upload(block, 1, 16), "`from`", "has 8 bytes")
  fails(tank_download(numeric(2), block, 16), "C may write")
  fails(tank_offset(block, 17), "past the end")
  fails(block[1], "device memory")
  inside <- tank_offset(block, 4)
  fails(tank_device_free(inside), "not the start")
  tank_device_free(block)
  fails(tank_device_free(block), "freed")
  fails(tank_read_address(inside), "freed")
})

test("a failed allocation collects garbage", {
  for (round in 1:4) tank_device_alloc(600000)
  fails(tank_device_alloc(2^21), "TANK_ERROR_MEMORY")
})

test("memory is freed where it belongs", {
  tank_enter_site(1)
  dropped <- tank_device_alloc(8)
  freed <- tank_device_alloc(8)
  lost <- tank_device_alloc(8)
  tank_enter_site(tank_site(0))
  rm(dropped)
  collect()
  tank_device_free(freed)
  stopifnot(tank_current_site() == 0)
  tank_enter_site(1)
  tank_reset_site()
  tank_enter_site(0)
  fails(tank_device_free(lost), "freed")
})

test("what C keeps stays alive", {
  tank <- filled(1)
  weights <- c(1, 2, 3)
  tank_set_weights(tank_get_newest(), weights, 3)
  weights[1] <- 100
  tank_set_overflow(tank, tank_open("spare", 1))
  block <- tank_device_alloc(8)
  tank_upload_later(tank, block, tank_buffer("float", 5:6), 8)
  collect()
  tank_wait(tank)
  same(list(tank_weight_sum(tank), tank_overflow_name(tank), floats_in(block, 2)), list(6, "spare", c(5, 6)))
  live <- tank_live()
  tank_set_overflow(tank, NULL)
  collect()
  same(tank_live(), live - 1L)
  tank_set_overflow(tank, tank_open("spare", 1))
})

test("closures as callbacks", {
  collect()
  tanks <- list(filled(1, "a"), filled(2, "b"))
  seen <- list()
  same(tank_each(function(name, levels) { seen[[name]] <<- levels; 0 }), 0L)
  same(seen, list(a = c(1, 100), b = c(2, 100)))
  same(tank_apply(function(x) tank_apply(sqrt, x) + 1, 16), 5)
  heard <- NULL
  tank_listen(tanks[[1L]], function(tank, level) heard <<- c(heard, tank_name(tank), level))
  tank_when_done(tanks[[1L]], function() heard <<- c(heard, "done"))
  collect()
  tank_fill(tanks[[1L]], 2)
  tank_wait(tanks[[1L]])
  tank_listen(tanks[[1L]], NULL)
  tank_fill(tanks[[1L]], 2)
  same(heard, c("a", "3", "done"))
  fails(tank_each(1), "`visit`", "a function")
})

test("an error in a callback waits for C to return", {
  collect()
  tanks <- list(filled(1, "a"), filled(2, "b"))
  calls <- 0
  mine <- structure(list(message = "mine", call = NULL), class = c("mine", "error", "condition"))
  same(fails(tank_each(function(...) { calls <<- calls + 1; stop(mine) })), mine)
  same(calls, 1)
  fails(tank_each(function(...) "text"), "`visit()`")
  same(callCC(function(leave) tank_apply(function(x) leave("left"), 1)), "left")
  tank_listen(tanks[[1L]], function(...) stop("heard"))
  fails(tank_fill(tanks[[1L]], 1), "heard")
  same(tank_level(tanks[[1L]]), 2)
})

test("another thread never enters R", {
  entered <- FALSE
  warned <- NULL
  note <- function(warning) {
    warned <<- warning$message
    invokeRestart("muffleWarning")
  }
  same(withCallingHandlers(tank_on_thread(function() entered <<- TRUE), warning = note), -1L)
  stopifnot(!entered, grepl("another thread", warned))
})

test("nothing is left, and nothing was misused", {
  collect()
  same(c(tank_live(), tank_misuses()), c(0L, 0L))
})
