# The fixture's package, where its library is not to be found.
library(tank)

test("it says what is missing, and how to point at it", {
  same(c(tank_available(), tank_available("tank_open")), c(FALSE, FALSE))
  error <- fails(tank_open("main", 1), "tank_open", "TANK_LIBRARY", "tank_use_library()", "libtank.so")
  stopifnot(inherits(error, "tank_missing_library"))
  fails(tank_use_library(tempfile()), "cannot load")
  tank_use_library(Sys.getenv("FOLDER"))
  same(list(tank_available(), tank_major_version()), list(TRUE, 1L))
})
