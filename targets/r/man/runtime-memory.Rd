\name{pkg_buffer}
\alias{pkg_buffer}
\alias{pkg_pointer}
\alias{pkg_offset}
\alias{pkg_address}
\alias{pkg_string}
\alias{pkg_about}
\title{Buffers, pointers and handles}
\description{
C never writes into an R vector. Where it writes through a pointer, pass a buffer: typed memory
that stays in place, starts as zeros, and is freed when it is collected. Copies of a buffer in R
are the same memory.
}
\usage{
pkg_buffer(type, values = NULL, length = NULL)
pkg_pointer(x, type = NULL, length = NULL, space = NULL)
pkg_offset(x, bytes)
pkg_address(x)
pkg_string(x)
pkg_about(x)
}
\arguments{
  \item{type}{A C type: see \code{\link{pkg_sizeof}}. It is that of the elements.}
  \item{values}{What the buffer starts with.}
  \item{length}{The number of elements. A buffer's default is that of \code{values}, or else 1.}
  \item{x}{A pointer, buffer or handle. \code{pkg_pointer} also takes an address as a number,
    and \code{pkg_string} a raw vector.}
  \item{space}{\code{"host"}, \code{"device"} or \code{"either"}.}
  \item{bytes}{How far to move. It is an error to go past a known end.}
}
\details{
For any pointer to host memory, \code{x[]} copies every element, \code{x[i]} some of them, and
\code{x[[i]]} gives one, a record in place. All three can be assigned to. \code{x$field} reads
and sets the fields of a record. \code{x + n} is \code{n} elements further on, and
\code{close(x)} frees an owned handle. A null pointer is \code{NULL}.

\code{pkg_pointer} is C's cast: it trusts you about the type, the space, and a length that R
does not know.
}
\value{
\code{pkg_buffer}, \code{pkg_pointer} and \code{pkg_offset} give a pointer, which keeps \code{x}
alive. \code{pkg_address} gives a number, and \code{pkg_string} the text up to the first NUL.
\code{pkg_about} gives a list: the \code{type} pointed at, its \code{bytes} and \code{length}
(\code{NA} if unknown), its \code{space}, whether it is \code{owned}, its \code{fields}, its
\code{address} as text, and the \code{problem} if it cannot be used.
}
\examples{
numbers <- pkg_buffer("float", c(1, 2, 3))
numbers[2] <- 20
(numbers + 1)[]
}
