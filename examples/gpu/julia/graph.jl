# Launch a graph of two kernels, change one in the instantiated graph, and launch it again.
include("common.jl")
include("compile.jl")

kernels, mangled = load_kernels()
fill_with = Kernel(cuModuleGetFunction(kernels, mangled))
saxpy = Kernel(cuModuleGetFunction(kernels, "saxpy"))
n = 1000
x = rand(Float32, n)
dx, dy = upload(x), cuMemAlloc(4n)

graph = cuGraphCreate(0)
filling = with_kernel_node(fill_with, n, 1.0, dy; grid = 4, block = 256) do node
    cuGraphAddKernelNode(graph, nothing, node)
end
adding = with_kernel_node(saxpy, n, 2.0, dx, dy; grid = 4, block = 256) do node
    cuGraphAddKernelNode(graph, [filling], node)
end
check("the graph's nodes", length(cuGraphGetNodes(graph)) == 2)

instance, stream = cuGraphInstantiate(graph, 0), cuStreamCreate(0)
cuGraphLaunch(instance, stream)
cuStreamSynchronize(stream)
check_close("y = 2x + 1", download(Float32, dy, n), 2x .+ 1, 1e-6)

with_kernel_node(saxpy, n, 5.0, dx, dy; grid = 4, block = 256) do node
    cuGraphExecKernelNodeSetParams(instance, adding, node)
end
cuGraphLaunch(instance, stream)
cuStreamSynchronize(stream)
check_close("y = 5x + 1", download(Float32, dy, n), 5x .+ 1, 1e-6)
