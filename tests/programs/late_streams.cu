// A program that does not name cudaStreamCreateWithFlags, and yet comes by a non-blocking stream.
#include "work.h"

#include <dlfcn.h>

enum { MANY = 1 << 16 };

PAIR(stream_from_dlsym) {
    int *d;
    OK(cudaMalloc(&d, MANY * sizeof *d));
    fill<<<MANY / 256, 256>>>(d, 1, MANY); // note[]
    auto create =
        (cudaError_t(*)(cudaStream_t *, unsigned))dlsym(RTLD_DEFAULT, "cudaStreamCreateWithFlags");
    cudaStream_t apart;
    OK(create(&apart, cudaStreamNonBlocking));
    if (fixed)
        OK(cudaDeviceSynchronize());
    OK(cudaMemsetAsync(d + MANY - 1, 0, sizeof *d, apart)); // error[stream-race]
    EXPECT(final_value(d + MANY - 1) == 0);
}
