\name{launch_kernel}
\alias{launch_kernel}
\alias{kernel_launcher}
\alias{kernel_node}
\alias{kernel_signature}
\alias{kernel_signature<-}
\alias{grid_dims}
\title{Launch a kernel with ordinary values}
\description{
\code{launch_kernel} queues a kernel on a stream. \code{kernel_launcher} makes a function of the
kernel's arguments alone, which is quicker in a loop. \code{kernel_node} describes the same launch for
\code{cuGraphAddKernelNode} and its like. \code{kernel_signature} gives or states the types of
the kernel's parameters. \code{grid_dims} completes the size of a grid or a block.
}
\usage{
launch_kernel(f, grid, block, ..., shared = 0L, stream = NULL)
kernel_launcher(f, grid, block, shared = 0L, stream = NULL)
kernel_node(f, grid, block, ..., shared = 0L)
kernel_signature(f)
kernel_signature(f) <- value
grid_dims(x)
}
\arguments{
  \item{f}{A \code{CUfunction}.}
  \item{grid, block, x}{One, two or three positive whole numbers.}
  \item{...}{The kernel's arguments, in order.}
  \item{shared}{The bytes of dynamic shared memory for each block.}
  \item{stream}{A stream, or \code{NULL} for the default one.}
  \item{value}{A C type for each parameter, such as \code{c("int", "float", "float *")}. \code{NA}
    leaves one as it is, which suits a struct.}
}
\details{
Each argument is converted to its parameter's type, so \code{2} and \code{2L} both do for an
\code{int} and for a \code{float}. One that does not fit is an error, and so is a wrong number of
them. A pointer takes device memory or \code{NULL}. A raw vector of the right size, such as
\code{\link{pkg_bytes}} makes, is passed as it is for any type.

The types come from the kernel's mangled name, and from the PTX that its module was loaded from. A
cubin counts as its PTX if \code{nvrtcGetCUBIN} made it in this session. Where neither settles a
type, a plain number is refused: write \code{pkg_bytes(2, "float")}, or state the signature once.
It stays with that handle. Asking for the parameters' sizes needs CUDA 12.4's driver.

A graph keeps the function, and the handles and memory among the arguments, of a node that it is
given and of a launch that it captures.
}
\value{
\code{kernel_node} gives a \code{CUDA_KERNEL_NODE_PARAMS}, and \code{grid_dims} a vector with the
names \code{x}, \code{y} and \code{z}. \code{kernel_signature} gives a string for each parameter: a C
type, \code{"integer"} if its sign is not known, \code{"integer or pointer"}, or \code{NA}.
}
\examples{
grid_dims(c(16, 4))[["y"]]
}
