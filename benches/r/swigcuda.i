%module swigcuda
%{
#include <cuda.h>
%}
// SWIG's wrappers do not compile for a parameter called `free` or `result`.
%ignore cuMemGetInfo_v2;
%ignore cuDevSmResourceSplitByCount;
%ignore cuDevSmResourceSplit;
%include <stdint.i>
%include <cuda.h>
