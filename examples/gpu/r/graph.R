# Launch a graph of two kernels, change one in the instantiated graph, and launch it again.
source("r/common.R")
library(cuda)

kernels <- load_kernels()
fill <- cuModuleGetFunction(kernels$module, kernels$fill)
saxpy <- cuModuleGetFunction(kernels$module, "saxpy")
n <- 1000L
x <- runif(n)
dx <- upload(x, "float")
dy <- cuMemAlloc(4 * n)

graph <- cuGraphCreate(0)
first <- cuGraphAddKernelNode(graph, NULL, kernel_node(fill, 4, 256, n, 1, dy))
second <- cuGraphAddKernelNode(graph, list(first), kernel_node(saxpy, 4, 256, n, 2, dx, dy))
check("the graph's nodes", length(cuGraphGetNodes(graph)) == 2)

instance <- cuGraphInstantiate(graph, 0)
stream <- cuStreamCreate(0)
cuGraphLaunch(instance, stream)
cuStreamSynchronize(stream)
check_close("y = 2x + 1", download(dy, n, "float"), 2 * x + 1, 1e-6)

cuGraphExecKernelNodeSetParams(instance, second, kernel_node(saxpy, 4, 256, n, 5, dx, dy))
cuGraphLaunch(instance, stream)
cuStreamSynchronize(stream)
check_close("y = 5x + 1", download(dy, n, "float"), 5 * x + 1, 1e-6)
