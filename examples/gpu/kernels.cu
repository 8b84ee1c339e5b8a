// The kernels that the examples compile at run time.

extern "C" __global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}

// A template has only a mangled name.
template <typename T> __global__ void fill(int n, T value, T *x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = value;
}

// Only the PTX has this one's types.
extern "C" __global__ void scale(int n, float a, float *x) {
    if (threadIdx.x < n) x[threadIdx.x] *= a;
}

// This one's name has them too: _Z7rescaleifPf.
__global__ void rescale(int n, float a, float *x) {
    if (threadIdx.x < n) x[threadIdx.x] *= a;
}
