/* Runs CUDA's math library and intrinsics, as cases/math.inc lists them. The list is included
 * twice: into a kernel, and into expect(), which computes the true values in long double. */
#include "harness.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename T> static __device__ uint64_t bits_of(T value) {
    uint64_t bits = 0;
    memcpy(&bits, (const void *)&value, sizeof value);
    return bits;
}

template <typename T> static __device__ T from_bits(uint64_t bits) {
    T value;
    memcpy((void *)&value, &bits, sizeof value);
    return value;
}

#define OPERANDS(type, name, kind)                                                                 \
    [[maybe_unused]] type name##_a = from_bits<type>(samples[i].bits[kind][0]),                    \
                          name##_b = from_bits<type>(samples[i].bits[kind][1]),                    \
                          name##_c = from_bits<type>(samples[i].bits[kind][2])

__global__ void run_case(int index, const struct sample *samples, struct result *results) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    OPERANDS(unsigned, int, INT);
    OPERANDS(unsigned long long, long, LONG);
    OPERANDS(int, count, COUNT);
    OPERANDS(__half, half, HALF);
    OPERANDS(__half2, half2, HALF2);
    OPERANDS(__nv_bfloat16, bfloat, BFLOAT);
    OPERANDS(float, float, FLOAT);
    OPERANDS(double, double, DOUBLE);

    enum { FIRST = __COUNTER__ + 1 };
    switch (FIRST + index) {
#define EXACT(call)                                                                                \
    case __COUNTER__:                                                                              \
        results[i] = {bits_of(call), 0};                                                           \
        break;
#define WITHIN(call, kind, value, error) EXACT(call)
#include "cases/math.inc"
#undef EXACT
#undef WITHIN
    }
}

static struct expectation expect(int index, const struct sample *sample) {
    enum { FIRST = __COUNTER__ + 1 };
    switch (FIRST + index) {
#define EXACT(call)                                                                                \
    case __COUNTER__:                                                                              \
        return {#call, KIND_COUNT, 0, 0};
/* `value` is in terms of a and b; `error` also of the true value, exact. */
#define WITHIN(call, kind, value, error)                                                           \
    case __COUNTER__: {                                                                            \
        [[maybe_unused]] long double a = value_of(sample->bits[kind][0], kind),                    \
                                     b = value_of(sample->bits[kind][1], kind);                    \
        long double exact = (value);                                                               \
        return {#call, kind, exact, (error)};                                                      \
    }
#include "cases/math.inc"
    }
    return {};
}

int main(int argc, char **argv) {
    return run_cases(argc, argv);
}
