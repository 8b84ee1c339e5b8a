# Compile kernels, list them, launch them on a stream, and time them.
include("common.jl")
include("compile.jl")

kernels, mangled = load_kernels()
listed = [String(cuFuncGetName(f)) for f in cuModuleEnumerateFunctions(kernels)]
println("loading: ", cuModuleGetLoadingMode(), "\nfunctions: ", listed)
check("the module's functions", issetequal(listed, ["saxpy", mangled]))

fill_with = Kernel(cuModuleGetFunction(kernels, mangled))
saxpy = Kernel(cuModuleGetFunction(kernels, "saxpy"))
check("a kernel's module", cuFuncGetModule(saxpy.f) == kernels)

n = 100_000
x = rand(Float32, n)
dx, dy = upload(x), cuMemAlloc(4n)
grid = grid_dims(cld(n, 256))
stream = cuStreamCreate(CU_STREAM_NON_BLOCKING)
start, stop = cuEventCreate(0), cuEventCreate(0)
cudaDeviceSynchronize()

function launch(stream)
    fill_with(n, 1.5, dy; grid, block = 256, stream)
    saxpy(n, 2.0, dx, dy; grid, block = (256, 1), stream)
end

# The first call compiles, which is not to be timed.
launch(stream)
cuEventRecord(start, stream)
launch(stream)
cuEventRecord(stop, stream)
cuEventSynchronize(stop)
milliseconds = cuEventElapsedTime(start, stop)
println(grid.x, " blocks took ", milliseconds, " ms")

check("the time", milliseconds > 0)
check_close("y = 2x + 1.5", download(Float32, dy, n), 2x .+ 1.5, 1e-6)
check("too few arguments are refused", thrown(() -> saxpy(n)) isa ArgumentError)
