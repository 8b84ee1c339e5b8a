library(pier)

test("a handle comes in the package's class, and is owned as any other", {
  boat <- pier_launch(2)
  same(as.vector(class(boat)), "Boat")
  validObject(boat)
  same(pier_berth_of(boat), new("Berth", 1L))
  same(pier_berth_of(pier_launch(pier_berth_of(boat))), new("Berth", 1L))
  collect()
  same(afloat(), 1L)
  pier_sink(boat)
  fails(pier_berth_of(boat), "has been freed")
  fails(pier_launch(9), "PIER_NO_BERTH")
  same(afloat(), 0L)
})

test("a reference that hand-written C made is taken, and is not freed unasked", {
  barge <- launchByHand(3)
  same(pier_berth_of(barge), new("Berth", 2L))
  same(pier_sum_berths(list(barge, pier_launch(4))), 5L)
  same(pier_address(pier_as(barge@ref, "pier_boat")) > 0, TRUE)
  launchByHand(1)
  collect()
  same(afloat(), 2L)
  pier_sink(barge)
  fails(pier_sink(barge), "has been freed")
  same(afloat(), 1L)
})

test("a second reference to an owned handle dies with it", {
  boat <- pier_launch(1)
  copy <- new("Boat", ref = newestBoat()@ref)
  pier_sink(boat)
  fails(pier_berth_of(copy), "freed")
  same(newestBoat(), NULL)
})

test("what is no live object of the class is refused", {
  fails(pier_berth_of(cargo(1)), "Cargo", "Boat")
  fails(pier_berth_of(1), "must be a pier_boat")
  fails(pier_berth_of(new("Boat")), "must not be NULL")
  fails(pier_berth_of(unserialize(serialize(pier_launch(1), NULL))), "saved and restored")
  barge <- launchByHand(1)
  pier_berth_of(barge)
  same(names(sinkByHand(barge)), "PIER_OK")
  fails(pier_berth_of(barge), "cleared by hand-written code")
})

test("a pointer takes any subclass, and what it took before", {
  same(pier_first_byte(cargo(7)), 7L)
  same(pier_first_byte(as.raw(8)), 8L)
})

test("hand-written code keeps its names for what is generated", {
  same(pier_berth_of(launchAt(4)), new("Berth", 3L))
  same(tide(-1), as("PIER_EBB", "pier_tide"))
  same(names(launchByHand(9)), "PIER_NO_BERTH")
  same(pier:::tides, c("PIER_EBB", "PIER_FLOOD"))
  same(pier:::pier_status_enumValues, c(PIER_OK = 0L, PIER_NO_BERTH = 1L))
})

test("a hand-written function or routine comes before the generated one", same(pier_depth(), "6 fathoms"))

test("an index is shifted", {
  same(pier_lamp(3), 20L)
  fails(pier_lamp(0), "`lamp` counts from 1, so it cannot be 0")
})

test("each topic has one page", {
  pages <- readRDS(system.file("help", "aliases.rds", package = "pier"))
  same(anyDuplicated(names(pages)), 0L)
  same(unname(pages[c("pier_sink", "PIER_EBB", "PIER_FLOOD")]), c("pier_launch", "pier_launch", "pier_tide"))
})
