# This file's name sorts before those that define the class and the vector that it uses.
setClass("Reference", representation(ref = "externalptr"))
setClass("Boat", contains = "Reference")
setClass("Barge", contains = "Boat")
setClass("Cargo", contains = "Reference")
setClass("SpringTide", contains = "pier_tide")
tides = names(pier_tideValues)

# Users count berths from 1, and a Berth holds C's number.
setClass("Berth", contains = "integer")
setAs("numeric", "Berth", function(from) new("Berth", as.integer(from - 1)))
