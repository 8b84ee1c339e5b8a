# What packages share though neither uses the other, and a context from a package that is loaded only when needed.
library(own)
library(twin)

freed_by_gc <- function() {
  gc()
  own_freed()
}

test("a context of a package that is not installed is no context", {
  stopifnot(!nzchar(system.file(package = "tank")))
  code <- "invisible(is.null(twin::twin_invite(1))); invisible(gc()); cat(own::own_freed())"
  same(system2("Rscript", c("-e", shQuote(code)), stdout = TRUE), "1")
})

.libPaths(c(.libPaths(), Sys.getenv("TANK_PACKAGES")))

test("a used package is loaded for its context, which ends the handle", {
  stopifnot(!isNamespaceLoaded("tank"))
  guest <- twin_invite(1)
  stopifnot(isNamespaceLoaded("tank"))
  tank::tank_reset_site()
  fails(twin_dismiss(guest), "freed")
  rm(guest)
  same(freed_by_gc(), "")
})

test("one package's capture keeps the other's work, and holds back its frees", {
  twin_begin(NULL)
  own_run(own_block_new(1, 8))
  own_open(2)
  same(freed_by_gc(), "")
  work <- twin_end(NULL)
  same(c(own_freed(), freed_by_gc()), c("2", ""))
  rm(work)
  same(freed_by_gc(), "0 1")

  own_begin(NULL)
  twin_run(twin_invite(3))
  same(freed_by_gc(), "")
  work <- own_end(NULL)
  same(freed_by_gc(), "")
  rm(work)
  same(freed_by_gc(), "0 3")
})

test("a context that ends by its number does so in both", {
  endings <- expression(own_reset(), twin_reset(1), { twin_retain(1); twin_release(1) })
  for (ending in endings) {
    own_enter(0)
    others <- list(own_block_new(1, 8), twin_open(2))
    own_enter(1)
    block <- own_block_new(3, 8)
    thing <- twin_open(4)
    eval(ending)
    fails(own_block_free(block), "freed")
    fails(twin_close(thing), "freed")
    rm(others, block, thing)
    stopifnot(freed_by_gc() %in% c("1 2", "2 1"))
  }
})

test("a handle outlasts the unloading of its context's package", {
  guest <- twin_invite(1)
  path <- find.package("tank")
  unloadNamespace("tank")
  library.dynam.unload("tank", path)
  rm(guest)
  same(freed_by_gc(), "1")
})
