# Unloading as devtools::load_all() does it, and then exit, which is for the caller to check.
unload <- function() {
  path <- find.package("own")
  unloadNamespace("own")
  library.dynam.unload("own", path)
}

is_mapped <- function() any(grepl("/own.so", readLines("/proc/self/maps"), fixed = TRUE))

# Keeps what C has written down, whatever happens to the package.
dyn.load("./libown.so")

test("unloading frees every handle, in order", {
  holder <- own::own_open(2)
  own::own_attach(holder, own::own_open(3))
  part <- own::own_part_of(holder, 1)
  closed <- own::own_open(0)
  own::own_close(closed)
  buffer <- own::own_buffer("double", 1)
  unload()
  rm(closed, part)
  collect()
  stopifnot(!is_mapped())
  same(own::own_freed(), "0 1 2 3")
  fails(own::own_id(holder), "freed")
  fails(own::own_second(buffer), "unloaded")
})

test("the code stays while C can still lead to it", {
  heard <- FALSE
  own::own_later(function() heard <<- TRUE)
  own::own_remember(own::own_open(1))
  unload()
  same(list(own::own_freed(), own::own_ring(), heard), list("", 1L, TRUE))
  own::own_remember(NULL)
  same(own::own_freed(), "1")
})

own::own_say()
last <- own::own_open(3)
own::own_remember(last)
holder <- own::own_open(2)
own::own_attach(last, own::own_open(4))
own::own_attach(holder, last)
part <- own::own_part_of(holder, 1)
gate <- own::own_gate_open(5, last)
queue <- own::own_open(0)
own::own_begin(queue)
cat("at exit: ")
