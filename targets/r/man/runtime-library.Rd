\name{pkg_available}
\alias{pkg_available}
\alias{pkg_use_library}
\alias{pkg_symbol}
\alias{pkg_error-class}
\title{Finding the library, and its errors}
\description{
The package installs and loads without its library, and looks for that on first use: at a path
given to \code{pkg_use_library}, in the library's environment variable, where the package was
told to look when it was generated, and in the system's folders.
}
\usage{
pkg_available(name = NULL)
pkg_use_library(path, library = 1L)
pkg_symbol(name)
}
\arguments{
  \item{name}{The C name of a function. \code{pkg_available} takes several.}
  \item{path}{The library's file, or its folder.}
  \item{library}{Which library, by name or position, if the package has several.}
}
\value{
\code{pkg_available} says whether the library can be loaded, or whether it has each function.
\code{pkg_use_library} gives the file that it loaded, invisibly. \code{pkg_symbol} gives the
address of a C function, for a parameter or a field that is a function pointer.
}
\section{Conditions}{
A failure is a condition whose classes are the name of its code, \code{"pkg_error"} and
\code{"error"}. Besides \code{message} and \code{call} it has \code{code}, \code{name},
\code{routine} and the library's own \code{text}.

A missing library has the class \code{"pkg_missing_library"}, and a function that the
installed library lacks has \code{"pkg_missing_symbol"}. If the only library to be found does not fit
the headers that the package was generated from, the condition also has the class
\code{"pkg_wrong_version"}, and the versions that were \code{found} and \code{needed}.
}
\examples{
pkg_available()
}
