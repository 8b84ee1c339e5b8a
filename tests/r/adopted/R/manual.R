launchByHand = function(berth) .Call("R_launchByHand", as(berth, "Berth"))
sinkByHand = function(boat) .Call("R_sinkByHand", boat)
cargo = function(byte) .Call("R_cargo", as.integer(byte))
tide = function(number) .Call("R_tide", as.integer(number))
afloat = function() .Call("R_afloat")

# These two were the old generator's routines. The first has always been given an argument too many.
newestBoat = function() .Call("R_pier_newest", TRUE)
launchAt = function(berth) .Call("R_pier_launch_v2", berth, PACKAGE = "pier")

pier_depth =
function()
{
  paste(.Call("R_pier_depth"), depthUnit)
}
