# When things are freed, and what stays alive.
library(own)

freed_by_gc <- function() {
  gc()
  own_freed()
}

# Reuses whatever memory has been let go.
churn <- function() {
  collect()
  invisible(lapply(1:2000, function(i) rep(-1, i %% 8)))
}

test("nothing is freed inside a callback, and all of it once C has returned", {
  thing <- own_open(1)
  own_each(function() {
    thing <<- NULL
    own_each(gc)
    same(own_freed(), "")
  })
  same(own_freed(), "1")
  thing <- own_open(2)
  fails(own_each(function() { thing <<- NULL; gc(); stop("left") }), "left")
  same(own_freed(), "2")
})

test("without a wrapper, the next collection frees what had to wait", {
  thing <- own_open(1)
  own_later(function() { thing <<- NULL; gc() })
  .Call(own:::ring_by_hand)
  same(freed_by_gc(), "1")
})

test("a forked child frees only what it made", {
  thing <- own_open(1)
  in_child <- function() {
    thing <<- NULL
    own_open(2)
    freed_by_gc()
  }
  same(parallel::mccollect(parallel::mcparallel(in_child()))[[1L]], "2")
  rm(thing)
  same(freed_by_gc(), "1")
})

test("one collection frees holders and children first", {
  for (ids in list(1:3, 3:1, c(2, 1, 3))) {
    things <- lapply(ids, own_open)[order(ids)]
    own_attach(things[[1L]], things[[2L]])
    own_attach_note(things[[2L]], own_note(thing = things[[3L]]))
    own_part_of(things[[1L]], 0)
    rm(things)
    same(freed_by_gc(), "0 1 2 3")
  }
})

test("a handle holds what is stored in its field", {
  thing <- own_open(1)
  thing$friend <- own_open(2)
  same(c(freed_by_gc(), own_id(thing$friend)), c("", "2"))
  rm(thing)
  same(freed_by_gc(), "1 2")
})

test("what is read from a handle's field keeps the handle, and is refused after it", {
  inner <- own_open(1)$inner
  same(freed_by_gc(), "")
  fails(own_part_close(inner), "borrowed")
  rm(inner)
  same(freed_by_gc(), "1")
  thing <- own_open(2)
  inner <- thing$inner
  cells <- thing$cells
  close(thing)
  fails(own_join(inner, inner), "freed")
  fails(cells[1], "freed")
  same(own_freed(), "2")
})

test("a parent's children go in the order of their holds", {
  thing <- own_open(3)
  first <- own_part_of(thing, 1)
  own_join(first, own_part_of(thing, 2))
  own_close(thing)
  same(own_freed(), "1 2 3")
})

test("a holder outlasts a change of owner", {
  holder <- own_open(1)
  taken <- own_open(3)
  own_attach(holder, taken)
  own_take(own_open(2), taken)
  rm(holder, taken)
  same(freed_by_gc(), "1 2 3")
})

test("handles that keep each other are freed, unless another needs them", {
  things <- lapply(1:3, own_open)
  own_attach(things[[1L]], things[[2L]])
  own_attach(things[[2L]], things[[1L]])
  own_attach(things[[3L]], things[[1L]])
  last <- things[[3L]]
  rm(things)
  same(freed_by_gc(), "")
  rm(last)
  stopifnot(freed_by_gc() %in% c("3 1 2!", "3 2 1!"))
})

test("a result keeps the argument that it points into, or its copy", {
  views <- list(own_view_of(1:4), own_view_of(c(2, 0) + 0), own_as(list(data = 3:4), own_view))
  second <- own_second(4:6)
  rest <- own_rest(paste0("a", "bc"))
  record <- own_view(data = own_second(6:7))
  pointed <- own_view()
  own_point(pointed, 8:9)
  churn()
  same(c(vapply(views, own_first, 0), second[], own_first_at(record), own_first_at(pointed)), c(1, 2, 3, 5, 6, 7, 8))
  same(own_string(rest), "bc")
  fails(second[3], "from 1 to 2")
})

test("a view keeps its handles, and dies with any of them", {
  view <- own_cells(own_open(1), own_open(2))
  same(list(freed_by_gc(), own_first(view)), list("", 2))
  rm(view)
  same(freed_by_gc(), "2 1")
  first <- own_open(1)
  thing <- own_open(2)
  view <- own_cells(first, thing)
  further <- own_second(view$data)
  record <- own_view(data = view$data)
  own_close(thing)
  for (use in expression(own_first(view), view$data[1], further[1], own_first_at(record))) fails(eval(use), "freed")
  own_close(first)
  same(own_freed(), "2 1")
  ticket <- own_ticket_take()
  mapped <- own_map(ticket)
  own_ticket_return(ticket)
  same(mapped[1], 3)
})

test("the same function is the same callback", {
  heard <- 0
  hear <- function() heard <<- heard + 1
  own_watch(hear)
  own_watch(hear)
  own_unwatch(function() NULL)
  own_unwatch(hear)
  collect()
  same(c(own_ring(), heard), c(1, 1))
  own_unwatch(hear)
  for (round in 1:20) own_hang(hear)
  for (round in 1:20) own_unhang(hear)
  same(own_ring(), 0L)
  own_later(hear)
  own_later(hear)
  same(c(own_ring(), own_ring(), heard), c(2, 0, 3))
  own_later(hear)
  own_unwatch(hear)
  same(own_ring(), 0L)
})

test("a record that a rule makes a view needs only its parent", {
  view <- own_cells_in(own_open(1), own_open(2))
  same(list(freed_by_gc(), own_first(view)), list("1", 2))
  rm(view)
  same(freed_by_gc(), "2")
  first <- own_open(1)
  thing <- own_open(2)
  view <- own_cells_in(first, thing)
  own_close(first)
  same(own_first(view), 2)
  own_close(thing)
  fails(own_first(view), "freed")
  same(own_freed(), "1 2")
})

test("a key may be a record or an address", {
  thing <- own_open(1)
  own_file(thing, own_badge_of(2), own_open(2))
  own_file(thing, own_badge_of(3), own_open(3))
  own_unfile(thing, own_badge_of(3))
  same(freed_by_gc(), "3")
  rm(thing)
  same(freed_by_gc(), "1 2")

  gone <- character()
  register <- function(name) {
    buffer <- own_buffer("double")
    reg.finalizer(buffer, function(buffer) gone <<- c(gone, name))
    own_register(buffer)
    own_pointer(own_address(buffer), "double")
  }
  addresses <- lapply(c("a", "b"), register)
  own_unregister(addresses[[2L]])
  collect()
  same(gone, "b")
})

test("an address inside a block leads to the block", {
  thing <- own_open(1)
  bare <- function(pointer) own_pointer(own_address(pointer))
  for (size in c(1, 8, 1000, 4096, 2^20 + 1)) {
    blocks <- lapply(2:4, own_block_new, size)
    own_aim(thing, list(first = bare(own_offset(blocks[[1L]], size - 1)), second = bare(own_offset(blocks[[2L]], size))))
    rm(blocks)
    same(freed_by_gc(), "4 3")
    own_aim(thing, list())
    same(freed_by_gc(), "2")
  }
  own_close(thing)
  same(own_freed(), "1")
})

test("a record's contents are what it pointed at when it was given", {
  thing <- own_open(1)
  pair <- own_pair(first = own_buffer("void *", list(own_offset(own_block_new(2, 8), 4))))
  own_aim(thing, pair)
  pair$first <- own_open(3)
  rm(pair)
  same(freed_by_gc(), "3")
  rm(thing)
  same(freed_by_gc(), "1 2")
})

test("what C has taken over holds through its taker, and does not keep that alive", {
  taker <- own_open(1)
  taken <- own_open(2)
  own_attach(taken, own_open(3))
  part <- own_part_of(taken, 0)
  own_take(taker, taken)
  rm(taken, part)
  same(freed_by_gc(), "0")
  rm(taker)
  same(freed_by_gc(), "1 2 3")
})

test("a dropped handle that C refuses to free is tried again at each collection", {
  thing <- own_open(1)
  own_gate_open(2, thing)
  same(c(freed_by_gc(), freed_by_gc()), c("", ""))
  own_close(thing)
  same(freed_by_gc(), "1 2")
})

test("a capture keeps a block by its offset, and a handle that is passed alone", {
  queue <- own_open(2)
  for (round in 1:2) own_run_on(queue)
  own_begin(NULL)
  own_run(own_offset(own_block_new(1, 8), 4))
  own_run_on(queue)
  work <- own_end(NULL)
  rm(queue)
  same(freed_by_gc(), "")
  rm(work)
  stopifnot(freed_by_gc() %in% c("0 1 2", "0 2 1"))
})

# Gives C a closure for one use, and a function that says whether that has been collected.
run_later <- function(action) {
  is_gone <- FALSE
  local({
    reg.finalizer(environment(), function(scope) is_gone <<- TRUE)
    own_run_later(function() action())
  })
  function() { collect(); is_gone }
}

test("a captured closure may be called until its work is freed", {
  calls <- 0
  own_begin(NULL)
  is_gone <- run_later(function() calls <<- calls + 1)
  work <- own_end(NULL)
  for (round in 1:3) {
    stopifnot(!is_gone())
    own_replay(0)
  }
  same(calls, 3)
  own_close(work)
  same(list(is_gone(), own_freed()), list(TRUE, "0"))
})

test("a closure for one use is let go when its call comes on another thread", {
  is_gone <- run_later(stop)
  stopifnot(!is_gone())
  fails(own_replay(1), "another thread")
  stopifnot(is_gone())
})

test("a dropped holder's free can call its closure, which has no user data", {
  rung <- integer()
  for (id in 1:40) local({
    id <- id
    own_on_close(own_open(0), function() rung <<- c(rung, id))
  })
  freed_by_gc()
  same(sort(rung), 1:40)
})

test("a handle that is made in a finalizer is freed like any other", {
  gc()
  for (id in 1:5) reg.finalizer(new.env(), function(scope) own_open(7))
  collect()
  same(freed_by_gc(), "7 7 7 7 7")
})

test("a dropped handle that C names again is wanted again", {
  holder <- own_open(1)
  own_attach(holder, own_open(2))
  address <- own_address(holder$friend)
  own_begin(NULL)
  rm(holder)
  same(freed_by_gc(), "")
  friend <- own_thing_at(address)
  own_close(own_end(NULL))
  same(list(freed_by_gc(), own_id(friend)), list("1 0", 2L))
  rm(friend)
  same(freed_by_gc(), "2")
})

test("a ring of any size is freed", {
  things <- lapply(1:200, own_open)
  for (i in 1:200) own_attach(things[[i]], things[[i %% 200 + 1]])
  rm(things)
  collect()
  same(sort(scan(text = gsub("!", "", own_freed()), quiet = TRUE)), as.numeric(1:200))
})

test("keeping the same things again takes no more memory", {
  things <- lapply(1:3, own_open)
  before <- gc()[1L, 1L]
  for (round in 1:20000) own_attach(things[[1L]], things[[2L + round %% 2L]])
  stopifnot(gc()[1L, 1L] < before + 20000)
  rm(things)
  stopifnot(freed_by_gc() %in% c("1 2 3", "1 3 2"))
})

test("dropped handles do not pile up", {
  for (round in 1:60) own_slab_new(2^24)
  stopifnot(own_most_slabs() <= 16)
  for (round in 1:100000) own_slab_new(1)
  stopifnot(own_most_slabs() <= 30000)
})

test("many held handles are freed in linear time", {
  holders <- lapply(1:50000, own_open)
  for (holder in holders) own_attach(holder, own_open(0))
  rm(holders, holder)
  stopifnot(system.time(gc(), gcFirst = FALSE)[["user.self"]] < 5, !grepl("!", own_freed(), fixed = TRUE))
})

test("a copy is no owner, and never reaches C", {
  thing <- own_open(1)
  path <- tempfile()
  saveRDS(thing, path)
  copies <- c(list(readRDS(path)), parallel::mclapply(1:2, function(i) if (i == 1) thing else own_open(2), mc.cores = 2))
  for (copy in copies) {
    for (use in c(own_id, own_close, close)) fails(use(copy), "saved and restored")
  }
  either <- own_as(list(thing = thing), own_either)
  same(own_either_id(either), 1L)
  fails(own_either_id(unserialize(serialize(either, NULL))), "saved and restored")
  fails(own_first(unserialize(serialize(own_view_of(1), NULL))), "saved and restored")
  rm(copies, copy)
  same(freed_by_gc(), "")
  rm(thing, either)
  same(freed_by_gc(), "1")
})
