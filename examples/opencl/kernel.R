# Builds a kernel, runs it on the first OpenCL device, and checks its numbers.
#   bindgen-multi --target r --spec opencl && R CMD INSTALL out/opencl/r && Rscript examples/opencl/kernel.R
library(opencl)

code <- "
kernel void scale(global float *numbers, float factor) {
    numbers[get_global_id(0)] *= factor;
}"

device <- clGetDeviceIDs(clGetPlatformIDs()[[1L]], "ALL")[[1L]]
writeLines(clGetDeviceInfoString(device, CL_DEVICE_NAME))
context <- clCreateContext(NULL, list(device))
queue <- clCreateCommandQueueWithProperties(context, device, NULL)

program <- clCreateProgramWithSource(context, code)
clBuildProgram(program, list(device), "")
kernel <- clCreateKernel(program, "scale")

count <- 1000
numbers <- opencl_buffer("float", seq_len(count))
bytes <- count * opencl_sizeof("float")
on_device <- clCreateBuffer(context, c("READ_WRITE", "COPY_HOST_PTR"), bytes, numbers)

clSetKernelArgMem(kernel, 0, on_device)
clSetKernelArgFloat(kernel, 1, 2.5)
finished <- clEnqueueNDRangeKernel(queue, kernel, global_work_size = count)
clEnqueueReadBuffer(queue, on_device, 0, bytes, numbers, list(finished))

print(numbers[1:5])
stopifnot(numbers[] == 2.5 * seq_len(count))
