# The driver forgets a module's PTX, so each function that loads one notes its kernels on the handle that it gives.
# This file's name puts it after the generated ones, whose functions it extends.

.kernel_note_image <- function(loaded, image) {
  ptx <- .Call(pkg_kernel_text, image)
  # The option is set by NVRTC's package, which knows what its cubins were compiled from.
  source_of <- getOption("bindgen.ptx_of_cubin")
  if (is.raw(image) && is.function(source_of)) ptx <- c(source_of(image), ptx)[[1L]]
  attr(loaded, "kernel_entries") <- .kernel_entries(ptx)
  loaded
}

# The driver has read the file already, so not being able to read it again is no failure.
.kernel_note_file <- function(loaded, path) {
  path <- .Call(pkg_kernel_text, path)
  size <- file.size(path)
  is_readable <- isTRUE(size > 0) && !dir.exists(path) && file.access(path, 4L) == 0L
  .kernel_note_image(loaded, if (is_readable) readBin(normalizePath(path), "raw", size))
}

local({
  package <- topenv()
  notes <- c(
    cuModuleLoad = ".kernel_note_file", cuLibraryLoadFromFile = ".kernel_note_file",
    cuModuleLoadData = ".kernel_note_image", cuModuleLoadDataEx = ".kernel_note_image",
    cuLibraryLoadData = ".kernel_note_image"
  )
  for (name in intersect(names(notes), names(package))) {
    load <- package[[name]]
    body(load) <- bquote({
      loaded <- .(body(load))
      .(as.name(notes[[name]]))(loaded, .(as.name(names(formals(load))[[1L]])))
    })
    assign(name, load, package)
  }
})
