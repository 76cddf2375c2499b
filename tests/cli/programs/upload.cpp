// The C++ part of a program in three languages.
#include <cuda_runtime.h>
#include <numeric>
#include <vector>

extern "C" int *upload_counting(int count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 0);
    int *device;
    cudaMalloc(&device, count * sizeof(int));
    cudaMemcpy(device, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    return device;
}
