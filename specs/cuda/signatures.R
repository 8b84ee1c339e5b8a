# What a kernel's parameters are. The driver gives their sizes, and each has one of these kinds:
#
#   i  signed       n  an integer of either sign    b  bool              p  a pointer
#   u  unsigned     w  that, or a pointer           f  floating-point    ?  not known, or a struct

kernel_signature <- function(f) {
  known <- .kernel_parameters(f)
  spell <- function(kind, size) {
    switch(kind,
      i = paste0("int", 8L * size, "_t"), u = paste0("uint", 8L * size, "_t"),
      n = "integer", w = "integer or pointer", b = "bool", p = "void *",
      f = c("half", "float", "double")[[log2(size)]], NA_character_
    )
  }
  vapply(seq_len(ncol(known)), function(index) spell(intToUtf8(known[1L, index]), known[2L, index]), "")
}

`kernel_signature<-` <- function(f, value) {
  known <- .kernel_parameters(f)
  if (!is.character(value) && !(is.logical(value) && all(is.na(value)))) {
    stop("a signature must be a character vector of C types")
  }
  if (length(value) != ncol(known)) stop("the kernel has ", ncol(known), " parameter(s), not ", length(value))
  for (index in which(!is.na(value))) {
    type <- trimws(gsub("\\s+", " ", gsub("\\b(const|volatile)\\b", "", value[[index]])))
    stated <- switch(if (grepl("*", type, fixed = TRUE)) "void *" else type,
      "integer" = c(utf8ToInt("n"), known[2L, index]),
      "integer or pointer" = c(utf8ToInt("w"), 8L),
      "half" = , "__half" = c(utf8ToInt("f"), 2L),
      "void *" = c(utf8ToInt("p"), 8L),
      .Call(pkg_kernel_type, type)
    )
    if (stated[[2L]] != known[2L, index]) {
      stop("the kernel's parameter ", index, " has ", known[2L, index], " byte(s), so it is no ", type)
    }
    known[, index] <- stated
  }
  attr(f, "kernel_parameters") <- known
  f
}

# A column for each parameter: its kind's code, and its size. It is worked out once, and the handle keeps it.
.kernel_parameters <- function(f) {
  known <- .Call(pkg_kernel_inherited, f, quote(kernel_parameters))
  if (is.null(known)) {
    sizes <- integer()
    size_of <- function(index) cuFuncGetParamInfo(f, index)$paramSize
    while (length(size <- tryCatch(size_of(length(sizes)), CUDA_ERROR_INVALID_VALUE = function(e) NULL))) {
      sizes <- c(sizes, as.integer(size))
    }
    name <- format(cuFuncGetName(f))
    kinds <- .kernel_fitted(.kernel_mangled_kinds(name), sizes)
    declared <- .kernel_fitted(.kernel_ptx_kinds(.Call(pkg_kernel_inherited, f, quote(kernel_entries)), name), sizes)
    kinds[kinds == "?"] <- declared[kinds == "?"]
    known <- rbind(utf8ToInt(paste(kinds, collapse = "")), sizes, deparse.level = 0L)
  }
  attr(f, "kernel_parameters") <- known
  known
}

# Kinds that disagree with the driver say nothing.
.kernel_fitted <- function(kinds, sizes) {
  possible <- list(i = 2^(0:4), u = 2^(0:4), n = 2^(0:3), w = 8, b = 1, f = 2^(1:3), p = 8)
  fits <- function(index) kinds[[index]] == "?" || sizes[[index]] %in% possible[[kinds[[index]]]]
  if (length(kinds) == length(sizes) && all(vapply(seq_along(sizes), fits, NA))) kinds else rep("?", length(sizes))
}

# Each kernel's list of parameters in a PTX text, under its name.
.kernel_entries <- function(ptx) {
  ptx <- gsub('(?s)"[^"\n]*"|//[^\n]*|/\\*.*?\\*/', " ", ptx, perl = TRUE, useBytes = TRUE)
  pattern <- "\\.entry\\s+([\\w$%]+)\\s*\\(([^)]*)\\)"
  entries <- regmatches(ptx, gregexpr(pattern, ptx, perl = TRUE, useBytes = TRUE))[[1L]]
  part <- function(which) sub(pattern, which, entries, perl = TRUE, useBytes = TRUE)
  structure(part("\\2"), names = part("\\1"))
}

# Compilers write .u32 for either sign, .u64 for pointers too, an array for a struct, and .b32 for anything.
.kernel_ptx_kinds <- function(entries, name) {
  if (!name %in% names(entries)) return(NULL)
  patterns <- c(
    "?" = "\\[", p = "\\.ptr\\b", f = "\\.f(16|32|64)\\b", i = "\\.s(8|16|32|64)\\b", w = "\\.u64\\b",
    n = "\\.u(8|16|32)\\b", "?" = ""
  )
  kind_of <- function(parameter) names(patterns)[vapply(patterns, grepl, NA, parameter, perl = TRUE)][[1L]]
  vapply(strsplit(entries[[name]], ",", fixed = TRUE)[[1L]], kind_of, "", USE.NAMES = FALSE)
}

# Reads a name of the Itanium C++ ABI. A type is a vector of kinds, since a pack stands for several.
# Gives NULL for a plain name, and for one with a lambda or an expression in it.
.kernel_mangled_kinds <- function(rest) {
  builtin <- c(
    a = "i", s = "i", i = "i", l = "i", x = "i", n = "i", h = "u", t = "u", j = "u", m = "u", y = "u", o = "u",
    Ds = "u", Di = "u", Du = "u", c = "n", w = "n", b = "b", f = "f", d = "f", Dh = "f", DF16_ = "f",
    v = "?", e = "?", g = "?", z = "?", Dn = "?", DF16b = "?"
  )
  seen <- arguments <- list()
  is_template <- FALSE
  taken <- ""

  take <- function(pattern) {
    found <- attr(regexpr(paste0("^(", pattern, ")"), rest), "match.length")
    if (found < 0L) return(FALSE)
    taken <<- substring(rest, 1L, found)
    rest <<- substring(rest, found + 1L)
    TRUE
  }
  need <- function(holds) if (!holds) stop(errorCondition("the name cannot be read", class = "unreadable_name"))
  note <- function(kinds) {
    force(kinds)
    seen <<- c(seen, list(kinds))
    kinds
  }
  # What the S2_ or T2_ that was just taken stands for.
  earlier <- function(among, base) {
    digits <- substring(taken, 2L, nchar(taken) - 1L)
    index <- if (nzchar(digits)) strtoi(digits, base) + 2 else 1
    need(isTRUE(index <= length(among)))
    among[[index]]
  }
  identifier <- function() {
    need(take("[0-9]{1,6}") && as.integer(taken) <= nchar(rest))
    text <- substring(rest, 1L, as.integer(taken))
    rest <<- substring(rest, nchar(text) + 1L)
    text
  }
  until_end <- function(read) {
    all <- list()
    while (!take("E")) all <- c(all, list(read()))
    all
  }
  argument <- function() {
    if (take("J")) return(as.character(unlist(until_end(argument))))
    if (take("L")) {
      type()
      need(take("[^E]*E"))
    } else if (!take("X(sp)?T[0-9]*_E")) {
      return(type())
    }
    "?"
  }
  # Each prefix of a name can be referred to later, and so can the whole of a type's.
  name <- function(is_type) {
    is_nested <- take("N")
    take("St")
    repeat {
      is_new <- TRUE
      kinds <- "?"
      has_arguments <- take("I")
      if (has_arguments) {
        given <- until_end(argument)
        if (!is_type) arguments <<- given
      } else if (take("S[0-9A-Z]*_")) {
        kinds <- earlier(seen, 36L)
        is_new <- FALSE
      } else if (take("S[absiod]")) {
        is_new <- FALSE
      } else if (take("T[0-9]*_")) {
        kinds <- earlier(arguments, 10L)
      } else {
        take("L")
        if (identifier() == "__half") kinds <- "f"
        while (take("B")) identifier()
      }
      is_last <- if (is_nested) take("E") else !startsWith(rest, "I")
      if (is_new && (is_type || !is_last)) note(kinds)
      if (is_last) break
    }
    if (!is_type) is_template <<- has_arguments
    kinds
  }
  type <- function() {
    if (take(paste(names(builtin), collapse = "|"))) return(builtin[[taken]])
    if (take("[rVK]+|Dp")) return(note(type()))
    if (take("[PRO]")) return(note(rep("p", length(type()))))
    if (take("A([0-9]*|T[0-9]*_)_|C")) return(note(rep("?", length(type()))))
    if (!take("FY?")) return(name(TRUE))
    until_end(type)
    note("?")
  }

  tryCatch(unreadable_name = function(e) NULL, {
    need(take("_Z"))
    name(FALSE)
    if (is_template) type()
    kinds <- character()
    take("v$")
    while (nzchar(rest)) kinds <- c(kinds, type())
    kinds
  })
}
