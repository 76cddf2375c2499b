// What the virtual GPU refuses, and what it must not do to the program around it.
#include "arrays.h"

#include <errno.h>
#include <fenv.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

__device__ __noinline__ int descend(int *out, int depth) {
    return depth == *out ? 0 : descend(out, depth + 1) / depth;
}
__global__ void recurse(int *out) {
    out[2 + threadIdx.x] = descend(out, 1); // exits 87 says "recursion"
}
SCENARIO(endless_recursion) {
    recurse<<<1, 64>>>(zeros(66));
}

__global__ void chatter(void) {
    for (;;)
        printf("%500d\n", threadIdx.x); // exits 87 says "32 MiB of printf output"
}
SCENARIO(endless_printf) {
    EXPECT(freopen("/dev/null", "w", stdout));
    chatter<<<1, 32>>>();
}

__global__ void spin(int *out, unsigned step) {
    unsigned i = 0;
    while (i < 10) // error[deadlock] says "nothing changes"
        i += step + i / 20;
    *out = i;
}
PAIR(loop_that_stands_still) {
    int *out = fresh(1);
    spin<<<1, 1>>>(out, fixed);
    EXPECT(at(out) == 10);
}

__global__ void sample(float *out, cudaTextureObject_t texture) {
    *out = texture ? tex1Dfetch<float>(texture, 0) : 1;
}
SCENARIO(texture_that_is_reached) { // exits 87 says "textures"
    sample<<<1, 1>>>(fresh<float>(1), 1);
}
SCENARIO(texture_that_is_not_reached) {
    float *out = fresh<float>(1);
    sample<<<1, 1>>>(out, 0);
    EXPECT(at(out) == 1);
}

__global__ void thirds(float *out) {
    out[global_index()] = 1.0f / (out[global_index()] + 3);
}
SCENARIO(leaves_the_host_alone) {
    float *out = zeros<float>(1 << 20);
    fesetround(FE_TOWARDZERO);
    feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    thirds<<<1 << 12, 256>>>(out);
    EXPECT(errno == EDOM && fegetround() == FE_TOWARDZERO && !fetestexcept(FE_INVALID));
    EXPECT(at(out) == 0x1.555556p-2f && at(out, (1 << 20) - 1) == 0x1.555556p-2f);
}

SCENARIO(runs_in_a_child_of_fork) {
    float *out = zeros<float>(1 << 20);
    thirds<<<1 << 12, 256>>>(out);
    OK(cudaDeviceSynchronize());
    pid_t child = fork();
    if (child == 0) {
        alarm(30);
        thirds<<<1 << 12, 256>>>(out);
        _exit(0);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    EXPECT(at(out) > 0);
}

__global__ void both_ends(char *bytes, size_t count) {
    bytes[0] = bytes[count - 1] = 1;
}
SCENARIO(untouched_memory_is_free) {
    size_t count = (size_t)6 << 30;
    char *bytes = fresh<char>(count);
    both_ends<<<1, 1>>>(bytes, count);
    EXPECT(at(bytes, count - 1) == 1);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    EXPECT(usage.ru_maxrss < 64 << 10);
}

__global__ void exhaust_heap(int *count) {
    while (malloc(1 << 20))
        ++*count;
}
SCENARIO(heap_runs_out) {
    int *count = zeros(1);
    exhaust_heap<<<1, 1>>>(count);
    EXPECT(at(count) == 8);
}
