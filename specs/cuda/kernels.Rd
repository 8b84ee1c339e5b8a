\name{launch_kernel}
\alias{launch_kernel}
\alias{kernel_launcher}
\alias{kernel_node}
\alias{grid_dims}
\title{Launch a kernel with ordinary values}
\description{
\code{launch_kernel} queues a kernel on a stream. \code{kernel_launcher} makes a function of the
kernel's arguments alone, which is quicker in a loop. \code{kernel_node} describes the same launch for
\code{cuGraphAddKernelNode} and its like. \code{grid_dims} completes the size of a grid or a block.
}
\usage{
launch_kernel(f, grid, block, ..., shared = 0L, stream = NULL)
kernel_launcher(f, grid, block, shared = 0L, stream = NULL)
kernel_node(f, grid, block, ..., shared = 0L)
grid_dims(x)
}
\arguments{
  \item{f}{A \code{CUfunction}.}
  \item{grid, block, x}{One, two or three positive whole numbers.}
  \item{...}{The kernel's arguments, in order.}
  \item{shared}{The bytes of dynamic shared memory for each block.}
  \item{stream}{A stream, or \code{NULL} for the default one.}
}
\details{
The driver knows the size of each of a kernel's parameters, but not its type, which R's type
therefore gives. An integer or a logical is for an integer of any size, so write \code{1024L}; a
double is for a \code{float} or a \code{double}; device memory or \code{NULL} is for a pointer; and
a raw vector, such as \code{\link{pkg_bytes}} makes, is for anything else. A wrong number of
arguments, or one that does not fit, is an error. Asking for the sizes needs CUDA 12.4's driver.

A graph keeps the function, and the handles and memory among the arguments, of a node that it is
given and of a launch that it captures.
}
\value{
\code{kernel_node} gives a \code{CUDA_KERNEL_NODE_PARAMS}, and \code{grid_dims} a vector with the
names \code{x}, \code{y} and \code{z}.
}
\examples{
grid_dims(c(16, 4))[["y"]]
}
