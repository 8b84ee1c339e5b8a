# Operators on 64-bit integers, enums, distinct values and pointers.

# Sums in two halves of 32 bits, where doubles are exact.
.pkg_add <- function(a, b, sign) {
  high <- function(x) base::floor(.pkg_near(x) / 2^32)
  low <- function(x) .pkg_near(x) - high(x) * 2^32 + .pkg_rest(x)
  top <- (high(a) + sign * high(b)) * 2^32
  bottom <- low(a) + sign * low(b)
  near <- top + bottom
  if (any(bottom %% 1 != 0 | (top - 2^64) + bottom >= 0 | (top + 2^63) + bottom < 0, na.rm = TRUE)) {
    stop("the result is not a 64-bit integer", call. = FALSE)
  }
  pkg_int64(.pkg_wide(near, unname((top - near) + bottom)))
}

.pkg_operate_on_numbers <- function(operator, a, b) {
  is_exact <- function(x) is.numeric(x) && !any(base::is.infinite(.pkg_near(x)))
  if (is_exact(a) && is_exact(b)) {
    if (operator %in% c("==", "!=", "<", "<=", ">", ">=")) {
      return(.pkg_base(operator, list((.pkg_near(a) - .pkg_near(b)) + (.pkg_rest(a) - .pkg_rest(b)), 0)))
    }
    is_large <- .pkg_is_wide(a) || .pkg_is_wide(b) || any(base::abs(.pkg_near(a)) + base::abs(.pkg_near(b)) >= 2^53)
    if (operator %in% c("+", "-") && is_large) return(.pkg_add(a, b, if (operator == "+") 1 else -1))
  }
  is_text <- function(x) is.character(x) && !is.numeric(x)
  if (is_text(a) || is_text(b)) return(.pkg_base(operator, list(as.character(a), as.character(b))))
  .pkg_base(operator, list(.pkg_plain(a), .pkg_plain(b)))
}

.pkg_operate_on_enums <- function(operator, a, b) {
  enum <- if (inherits(a, "pkg_r_enum")) a else b
  type <- base::get(class(enum)[[1L]], envir = topenv(), inherits = FALSE)
  if (is.character(a) && !is.numeric(a)) a <- pkg_as(a, type)
  if (is.character(b) && !is.numeric(b)) b <- pkg_as(b, type)
  if (!operator %in% c("|", "&")) return(unname(.pkg_operate_on_numbers(operator, a, b)))
  bits <- .Call(.C_bits, list(a, b), operator == "&")
  is_mixed <- inherits(a, "bindgen_labelled") && inherits(b, "bindgen_labelled") && class(a)[[1L]] != class(b)[[1L]]
  if (is_mixed) bits else pkg_as(base::I(bits), type)
}

.pkg_operate_on_pointers <- function(operator, a, b) {
  if (operator == "+" && inherits(a, "bindgen_pointer")) return(.Call(.C_offset, a, b, FALSE))
  if (!operator %in% c("==", "!=")) stop("a pointer can only be compared, or moved on with +", call. = FALSE)
  .pkg_operate_on_numbers(operator, pkg_address(a), pkg_address(b))
}

.operate <- function(operator, a, b) {
  if (missing(b)) return(if (operator == "!") .operate("==", a, 0) else .operate(operator, 0, a))
  if (inherits(a, "bindgen_pointer") || inherits(b, "bindgen_pointer")) {
    .pkg_operate_on_pointers(operator, a, b)
  } else if (inherits(a, "pkg_r_enum") || inherits(b, "pkg_r_enum")) {
    .pkg_operate_on_enums(operator, a, b)
  } else {
    .pkg_operate_on_numbers(operator, a, b)
  }
}

# R dispatches on two classed operands only if both methods are identical, environment and all. This
# one holds nothing of the package, so values of different classes and of different packages can meet.
Ops.pkg_r_int64 <- `environment<-`(function(e1, e2) {
  package <- gsub("^Ops[.]|_r_.*", "", .Method[nzchar(.Method)][[1L]])
  base::asNamespace(package)$.operate(.Generic, e1, e2)
}, baseenv())

Ops.pkg_r_enum <- Ops.pkg_r_int64

Ops.pkg_r_distinct <- Ops.pkg_r_int64

Ops.pkg_r_pointer <- Ops.pkg_r_int64

Ops.pkg_r_sentinel <- Ops.pkg_r_int64
