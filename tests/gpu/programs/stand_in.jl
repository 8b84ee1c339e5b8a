# Prints stand_in.txt.
using CUDADriver, NVRTC

function refused(call, what, text)
    try
        call()
    catch e
        occursin(text, sprint(showerror, e)) || rethrow()
        println("refused: ", what)
        flush(stdout)
    end
end

cuCtxSetCurrent(cuDevicePrimaryCtxRetain(0))
memory = cuMemAlloc(64)
kernel = Kernel(cuModuleGetFunction(cuModuleLoad("any"), "any"), (Cint, Cfloat, Cdouble, CUDADriver.CuPtr{Cfloat}))
@assert grid_dims([2, 3]) == (x = 2, y = 3, z = 1)
kernel(-7, 1.5, 0.1, memory; grid = (2, 3), block = 32, shared = 16)
kernel(3, 0.5, 0.25, memory; grid = 5, block = (8, 2), shared = 4)
with_kernel_node(kernel, 9, 2.5, 0.2, memory; grid = 4, block = [8, 8]) do node
    cuGraphAddKernelNode(cuGraphCreate(0), nothing, node)
end
refused(() -> kernel(1), "too few arguments", "takes 4 argument")
refused(() -> kernel(memory, 1.0, 1.0, memory), "an argument of the wrong size", "argument 1 takes 4 byte")
refused(cuModuleGetLoadingMode, "a function that the driver lacks", "cuModuleGetLoadingMode is not in")

function fails(call, text)
    said = try
        call()
        "no error"
    catch e
        sprint(showerror, e)
    end
    @assert occursin(text, said) said
end

let program = nvrtcCreateProgram("3", "")
    ptx, cubin = nvrtcGetPTX(program), nvrtcGetCUBIN(program)
    nvrtcDestroyProgram(program)
    write("stand_in.ptx", ptx)

    # Each number is written as the other kind. The grid's size tells the launches apart.
    mixed(f, grid) = Kernel(f)(2.0, 3, 4, memory; grid)
    typed(loaded) = cuModuleGetFunction(loaded, "typed")
    loaded = cuModuleLoadData(ptx)
    mixed(typed(loaded), 1)
    cuModuleLoad(each -> mixed(typed(each), 2), "stand_in.ptx")
    mixed(typed(cuModuleLoadDataEx([codeunits(ptx); 0x00], 0, nothing, nothing)), 3)
    mixed(typed(cuModuleLoadData(cubin)), 4)
    from_data = cuLibraryLoadData(ptx, nothing, nothing, 0, nothing, nothing, 0)
    mixed(cuKernelGetFunction(cuLibraryGetKernel(from_data, "typed")), 5)
    mixed(typed(cuLibraryGetModule(from_data)), 6)
    from_file = cuLibraryLoadFromFile("stand_in.ptx", nothing, nothing, 0, nothing, nothing, 0)
    mixed(cuKernelGetFunction(cuLibraryGetKernel(from_file, "typed")), 7)
    f = Kernel(typed(loaded))
    with_kernel_node(node -> cuGraphAddKernelNode(cuGraphCreate(0), nothing, node), f, 2.0, 3, 4, memory; grid = 8)
    foreach(each -> mixed(each, 9), cuModuleEnumerateFunctions(loaded))
    narrow = Kernel(cuModuleGetFunction(loaded, "_Z6narrowatbm"))
    narrow(-128, 65535.0, true, 2^40)

    refused(() -> f(2.5, 3, 4, memory), "a fraction for an int", r"argument 1.*2\.5")
    refused(() -> f(2^40, 3, 4, memory), "too much for an int", r"argument 1.*1099511627776")
    refused(() -> with_kernel_node(identity, f, 2, 1e300, 4, memory), "too much for a float", "argument 2")
    refused(() -> f(2, 3, 4, 64), "a number for a pointer", r"argument 4.*pointer")
    refused(() -> f(2, 3, memory, memory), "memory for a double", r"argument 3.*floating")
    refused(() -> narrow(128, 0, 0, 0), "too much for a signed char", "argument 1")
    refused(() -> narrow(0, -1, 0, 0), "a negative number for an unsigned short", "argument 2")
    refused(() -> narrow(0, 0, 2, 0), "2 for a bool", "argument 3")
    host = Float32[1, 2]
    fails(() -> f(2, 3, 4, host), r"argument 4.*host memory")
    fails(() -> f(2, 3, 4, pointer(host)), r"argument 4.*CuPtr")
    fails(() -> f(NaN, 3, 4, memory), "argument 1")
    fails(() -> narrow(0, 0, 0, 2.0^64), "argument 4")

    bits = cuModuleGetFunction(loaded, "bits")
    refused(() -> Kernel(bits, (Cint,)), "a signature of the wrong length", "has 4 parameter")
    refused(() -> Kernel(bits, (Cint, Cdouble, Cdouble, UInt)), "a signature with the wrong size", "parameter 2 has 4")
    fails(() -> Kernel(bits)(2, 3, 4, memory), r"argument 1.*not known.*Cint\(2\).*Kernel\(f")
    fails(() -> Kernel(bits)(Cint(2), 3.0, 4, memory), r"argument 2.*not known")
    Kernel(bits)(Cint(2), 3f0, (4.0,), memory; grid = 10)
    Kernel(bits, [Cint, Cfloat, Cdouble, CUdeviceptr])(2.0, 3, 8 // 2, memory; grid = 11)

    # Another cubin takes the module's address, and none of its types.
    GC.gc()
    GC.enable(false)
    address = cuModuleLoadData(old -> typed(old)[], ptx)
    cubin[70] = 1
    other = typed(cuModuleLoadData(cubin))
    GC.enable(true)
    @assert other[] == address
    fails(() -> mixed(other, 1), "not known")
    Kernel(other)(2f0, Cint(3), (4.0,), memory; grid = 12)
end

cuCtxSetCurrent(cuDevicePrimaryCtxRetain(1))
finalize(memory)
@assert cuCtxGetCurrent() == cuDevicePrimaryCtxRetain(1)

nvrtcDestroyProgram(nvrtcCreateProgram("1", ""))
finalize(nvrtcCreateProgram("2", ""))
