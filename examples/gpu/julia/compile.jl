using CUDADriver, NVRTC

"Make the runtime's context current for the driver too, and load kernels.cu into it."
function load_kernels()
    cudaSetDevice(0)
    properties = cudaGetDeviceProperties(0)
    nvrtcCreateProgram(read("kernels.cu", String), "kernels.cu") do program
        nvrtcAddNameExpression(program, "fill<float>")
        failure = thrown(() -> nvrtcCompileProgram(program, ["-arch=sm_$(properties.major)$(properties.minor)"]))
        failure === nothing || error(nvrtcGetProgramLog(program))
        mangled = String(nvrtcGetLoweredName(program, "fill<float>"))
        return cuModuleLoadData(nvrtcGetCUBIN(program)), mangled, nvrtcGetPTX(program)
    end
end
