\name{pkg_int64}
\alias{pkg_int64}
\alias{pkg_bitor}
\alias{pkg_bitand}
\title{Numbers, and 64-bit integers}
\description{
No number changes silently on its way to C: \code{NA}, a fraction, a value out of range, and a
double beyond \eqn{2^{53}}{2^53} are errors where C wants an integer.

C's \code{int} comes back as an integer, except that its lowest value, which is R's \code{NA},
comes as a double. Wider types come as doubles. From 100000 on, a 64-bit value has a class that
keeps and prints every digit. Comparing, adding, subtracting, sorting, matching and tabulating are
exact, in a data frame too. Other arithmetic gives doubles, with a warning if digits are lost.

A vector that has a value of more than 15 digits holds its digits as text. Where R drops the class,
as \code{sapply} and \code{unlist} do, that text is left. The package's functions accept it, and
\code{pkg_int64} makes numbers of it again.

Values of \pkg{bit64} are accepted too, and its \code{as.integer64} converts the other way.
}
\usage{
pkg_int64(x)
pkg_bitor(...)
pkg_bitand(...)
}
\arguments{
  \item{x}{Whole numbers, values of \pkg{bit64}, or strings of decimal or hexadecimal digits.}
  \item{...}{Whole numbers, from \eqn{-2^{63}}{-2^63} to \eqn{2^{64} - 1}{2^64 - 1}.}
}
\value{
\code{pkg_int64} gives 64-bit values, and the others the bitwise combination of all their arguments.
}
\examples{
pkg_int64("0xffffffffffffffff") - 1
sort(pkg_int64(c("9007199254740993", "9007199254740992")))
pkg_bitor(1, 2^40)
}
