# What `cuda` and `cudart` share, though neither uses the other. Both call the stand-in of devices.c.

using Test, CUDART

@noinline dropping(f) = (Base.invokelatest(f); nothing)

# This package is loaded during a capture, and must hear of it.
cudaStreamBeginCapture(nothing, cudaStreamCaptureModeGlobal)
using CUDADriver

"What is freed once `f` has run, in no order."
function freed_after(f)
    dropping(f)
    foreach(_ -> GC.gc(), 1:3)
    text = Ref{Cstring}()
    CUDADriver.C.cuGetErrorString(CUDA_SUCCESS, text)
    return join(sort(split(unsafe_string(text[]))), ' ')
end

const HELD = Ref{Any}()
kernel() = Kernel(cuModuleGetFunction(cuModuleLoad("any"), "any"))

@testset "a capture holds back and keeps what another package made" begin
    @test freed_after(() -> (cuMemAlloc(5000); kernel()(cuMemAlloc(10_000) + 8, cudaMalloc(20_000)))) == ""
    @test freed_after(() -> HELD[] = cudaStreamEndCapture(nothing)) == "5000"
    @test freed_after(() -> HELD[] = nothing) == "10000 20000 module"
    @test freed_after(() -> kernel()(cuMemAlloc(10_000), 1)) == "10000 module"
end

@testset "a call that never reaches C opens no capture" begin
    @test_throws CUDADriver.LibraryError cuStreamBeginCapture(nothing, CU_STREAM_CAPTURE_MODE_GLOBAL)
    @test freed_after(() -> cudaMalloc(5000)) == "5000"
end

@testset "an instance keeps the kernel of a node, and what its values point into" begin
    @test "" == freed_after() do
        graph, other = cuGraphCreate(0), cudaMalloc(20_000)
        GC.@preserve other with_kernel_node(kernel(), cuMemAlloc(10_000), pointer(other) + 8) do node
            cuGraphAddKernelNode(graph, nothing, CUDADriver.with(node; gridDimX = 2))
        end
        HELD[] = cuGraphInstantiate(graph, 0)
    end
    @test freed_after(() -> HELD[] = nothing) == "10000 20000 module"
end

@testset "a closure for one call is let go after it, unless a graph has it" begin
    calls = Threads.Atomic{Int}(0)
    counting(block) = () -> (Threads.atomic_add!(calls, Int(isopen(block))); nothing)
    @test "5000" == freed_after() do
        cuLaunchHostFunc(nothing, counting(cuMemAlloc(5000)))
        timedwait(() -> isempty(CUDADriver.Runtime.ROOTED_CALLBACKS), 60; pollint = 0.01)
        # C's thread refers to it until it has left Julia.
        sleep(0.2)
    end
    @test "" == freed_after() do
        cudaStreamBeginCapture(nothing, cudaStreamCaptureModeGlobal)
        cuLaunchHostFunc(nothing, counting(cuMemAlloc(5000)))
        HELD[] = cudaStreamEndCapture(nothing)
        cudaDeviceSynchronize()
    end
    @test freed_after(cudaDeviceSynchronize) == "" && calls[] == 3
    @test freed_after(() -> HELD[] = nothing) == "5000"
end

@testset "nothing is freed inside another package's callback" begin
    inside = Ref("not called")
    cudaStreamBeginCapture(nothing, cudaStreamCaptureModeGlobal)
    cuLaunchHostFunc(nothing, () -> inside[] = freed_after(() -> cudaMalloc(5000)))
    graph = cudaStreamEndCapture(nothing)
    @test (GC.@preserve(graph, freed_after(cudaDeviceSynchronize)), inside[]) == ("5000", "")
end

@testset "either package's reset ends what both made on that device" begin
    for reset in (cudaDeviceReset, () -> cuDevicePrimaryCtxReset(1))
        @test "20000 30000" == freed_after() do
            blocks = [(cudaSetDevice(device); make(size)) for (device, make, size) in
                      [(0, cuMemAlloc, 20_000), (0, cudaMalloc, 30_000), (1, cuMemAlloc, 5000), (1, cudaMalloc, 10_000)]]
            reset()
            @test isopen.(blocks) == [true, true, false, false]
        end
    end
end
