# Compile kernels, list them, launch them on a stream, and time them.
include("common.jl")
include("compile.jl")

kernels, mangled, ptx = load_kernels()
listed = [String(cuFuncGetName(f)) for f in cuModuleEnumerateFunctions(kernels)]
println("loading: ", cuModuleGetLoadingMode(), "\nfunctions: ", listed)
check("the module's functions", issetequal(listed, ["saxpy", "scale", "_Z7rescaleifPf", mangled]))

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

# Each argument is converted to its parameter's type.
function check_types(what, f)
    function scaled(n, a)
        values = upload(Float32[1, 2, 3, 4])
        Kernel(f)(n, a, values; block = 4)
        cuCtxSynchronize()
        return download(Float32, values, 4)
    end
    check("$what: 2.0 for an int", scaled(2.0, 2.0) == [2, 4, 3, 4])
    check("$what: 2 for a float", scaled(4, 2) == [2, 4, 6, 8])
    check("$what: 2.5 for an int is refused", thrown(() -> scaled(2.5, 2)) isa ArgumentError)
end

check_types("a cubin, C++", cuModuleGetFunction(kernels, "_Z7rescaleifPf"))
check_types("a cubin, extern \"C\"", cuModuleGetFunction(kernels, "scale"))
try
    check_types("PTX, extern \"C\"", cuModuleGetFunction(cuModuleLoadData(ptx), "scale"))
    library = cuLibraryLoadData(ptx, nothing, nothing, 0, nothing, nothing, 0)
    check_types("a library, extern \"C\"", cuKernelGetFunction(cuLibraryGetKernel(library, "scale")))
catch e
    e isa CUDADriverError && e.name == "CUDA_ERROR_UNSUPPORTED_PTX_VERSION" || rethrow()
    println("not run: the driver is too old for NVRTC's PTX")
end
