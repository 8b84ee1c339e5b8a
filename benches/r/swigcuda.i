%module swigcuda
%{
#include <cuda.h>
%}
%include <stdint.i>
%include <cuda.h>
