# Build a kernel, run it on the first OpenCL device, and check its numbers.
#
#     bindgen-multi --target julia --spec opencl
#     julia --project=out/opencl/julia examples/opencl/kernel.jl

using OpenCLBindings

const SOURCE = """
    __kernel void scale(__global float *numbers, float factor) {
        numbers[get_global_id(0)] *= factor;
    }"""

device = first(clGetDeviceIDs(first(clGetPlatformIDs()), CL_DEVICE_TYPE_ALL))
println("running on ", clGetDeviceInfoString(device, CL_DEVICE_NAME))

clCreateContext(nothing, [device]) do context
    queue = clCreateCommandQueueWithProperties(context, device, nothing)
    program = clCreateProgramWithSource(context, [SOURCE])
    clBuildProgram(program, [device], "")
    kernel = clCreateKernel(program, "scale")

    numbers = collect(Float32, 1:1024)
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof(numbers), numbers)
    clSetKernelArgMem(kernel, 0, buffer)
    clSetKernelArgFloat(kernel, 1, 2.5)
    done = clEnqueueNDRangeKernel(queue, kernel, nothing, [length(numbers)])

    scaled = similar(numbers)
    clEnqueueReadBuffer(queue, buffer, 0, sizeof(scaled), scaled, [done])
    scaled == 2.5 .* numbers || error("the kernel gave wrong numbers")
    println("scaled $(length(scaled)) numbers")
    foreach(close, (done, buffer, kernel, program, queue))
end
