# cuBLAS's product with no check of sizes or sides, to show what those checks cost.
format: 1
extends: cublas
name: trusting
include: 'cublas(Create|Destroy|Sgemm|.*_t)|CUBLAS_OP_N'

rules:
  - {match: {function: cublasSgemm, pointer: true}, unset: [at_least, device_when]}

targets:
  r: {package: trusting}
  julia: {module: Trusting}
  ada: {root: Trusting}
