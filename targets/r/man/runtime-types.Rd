\name{pkg_sizeof}
\alias{pkg_sizeof}
\alias{pkg_layout}
\alias{pkg_as}
\alias{pkg_bytes}
\title{C's types}
\description{
Sizes and layouts, as computed when the package was compiled, and conversion to a C type.
}
\usage{
pkg_sizeof(type = NULL)
pkg_layout(type)
pkg_as(x, type)
pkg_bytes(x, type = NULL)
}
\arguments{
  \item{type}{A name as C writes it, such as \code{"unsigned int"}, \code{"struct point"} or
    \code{"const char *"}; or the package's object for a record, an enum or a typedef.}
  \item{x}{An R value.}
}
\details{
An enum is given by its full name, its short name, its number or its constant, and flags by a
vector of those or joined with \code{|}. A number that the enum lacks is refused unless it is
wrapped in \code{I()}. \code{as.character} gives the names back.

A record is given as a named list, in which what is left out is zero, or by its constructor.
}
\value{
\code{pkg_sizeof} gives sizes in bytes; without a type, a named vector of all of them.
\code{pkg_layout} gives a list of \code{size}, \code{alignment} and a data frame of
\code{fields}.

\code{pkg_as} gives \code{x} as it would come back from C. It also turns a number, or another
package's pointer, into a handle of this type, which is not owned.

\code{pkg_bytes} gives the raw bytes that C would get. Without a type, those of a pointer are its
address, and those of a vector are its memory.
}
\examples{
pkg_sizeof("double")
pkg_bytes(1, "float")
}
