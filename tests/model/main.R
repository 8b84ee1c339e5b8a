# Does what the library says, in the order of `action` in world.h.
library(world)

slots <- views <- vector("list", world_slots())
set <- function(slot, value) slots[slot] <<- list(value)

# It refers to its own handle, which must not keep that from being freed.
listener_for <- function(handle) {
  force(handle)
  function() obey()
}

perform <- function(what, kind, slot, other, number) {
  call <- function(verb, ...) get(paste0("k", kind, "_", verb))(...)
  switch(what,
    set(slot, call("make", if (other > 0) slots[[other]])),
    call("use", slots[[slot]]),
    call("free", slots[[slot]]),
    close(slots[[slot]]),
    set(slot, NULL),
    set(other, slots[[slot]]),
    set(other, call("same", slots[[slot]])),
    call("keep", slots[[slot]], number, slots[[other]]),
    call("clear", slots[[slot]]),
    views[other] <<- list(call("view", slots[[slot]])),
    world_peek(views[[slot]]),
    views[slot] <<- list(NULL),
    call("listen", slots[[slot]], listener_for(slots[[slot]])),
    call("fire", slots[[slot]]),
    world_enter(number),
    world_reset(number),
    world_begin(slots[[slot]]),
    call("run", slots[[slot]]),
    set(slot, world_end(slots[[other]])),
    gc()
  )
  0L
}

obey <- function() {
  while ((step <- world_next())$what != 0L) {
    world_done(tryCatch(do.call(perform, step), world_error = function(error) 1L, error = function(error) 2L))
  }
}

obey()
