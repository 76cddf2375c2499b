// A device function for kernels.cu, in a file of its own.
__device__ int square(int value) {
    return value * value;
}
