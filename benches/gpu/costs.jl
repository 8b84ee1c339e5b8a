# See costs.c.
using CUDADriver

const CALLS = 500

function cost(call)
    times = map(1:200) do _
        cuCtxSynchronize()
        return 1e6 / CALLS * @elapsed for _ in 1:CALLS
            call()
        end
    end
    return round(sort(times)[end ÷ 2 + 1]; digits = 3)
end

function main()
    cuInit(0)
    cuCtxSetCurrent(cuDevicePrimaryCtxRetain(0))
    kernel = Kernel(cuModuleGetFunction(cuModuleLoad("nothing.ptx"), "nothing"))
    memory, value = cuMemAlloc(8), [1.0]
    copy = cost(() -> cuMemcpyHtoD(memory, value, 8))
    println(copy, ' ', cost(() -> kernel(1, 2.0, memory, memory; block = 32)))
end

main()
