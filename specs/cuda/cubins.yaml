# For NVRTC's packages. A cubin has lost its kernels' types, so they tell the driver's packages what one was compiled from.
format: 1

targets:
  r: {files: [zz-cubins.R, cubins.c]}
  julia: {files: cubins.jl}
  ada:
    files: [nvrtc-cubins.ads, nvrtc-cubins.adb]
    packages: {nvrtc.h: {text: {body_with: [NVRTC.Cubins]}}}
