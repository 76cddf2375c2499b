// The five kernels of workloads.cu in OpenCL, for Oclgrind, on 1/64 of the work. `opencl NAME`
// prints the seconds that the kernel took, times 64.
#define CL_TARGET_OPENCL_VERSION 120
#include "workloads.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHARE = 64, SIDE = 512 / 4, ELEMENTS = (1 << 22) / SHARE };

// OpenCL 1.2 has no atomic sum of floats, so the histogram counts in integers.
static const char *source =
    "#define ARGUMENTS global const float *x, global const float *y, global float *out, int n\n"
    "kernel void saxpy(ARGUMENTS) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) out[i] = 2 * x[i] + y[i];\n"
    "}\n"
    "kernel void matmul(ARGUMENTS) {\n"
    "    local float ta[16][16], tb[16][16];\n"
    "    int c = get_local_id(0), r = get_local_id(1);\n"
    "    int col = get_global_id(0), row = get_global_id(1);\n"
    "    float sum = 0;\n"
    "    for (int t = 0; t < n; t += 16) {\n"
    "        ta[r][c] = x[row * n + t + c], tb[r][c] = y[(t + r) * n + col];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        for (int k = 0; k < 16; k++) sum += ta[r][k] * tb[k][c];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    out[row * n + col] = sum;\n"
    "}\n"
    "kernel void convolve(ARGUMENTS) {\n"
    "    int i = get_global_id(0);\n"
    "    float sum = 0;\n"
    "    for (int k = -8; k <= 8; k++)\n"
    "        if (i + k >= 0 && i + k < n) sum += x[i + k] * y[k + 8];\n"
    "    out[i] = sum;\n"
    "}\n"
    "kernel void histogram(ARGUMENTS) {\n"
    "    atomic_inc((global int *)out + (int)x[get_global_id(0)]);\n"
    "}\n"
    "kernel void reduce(ARGUMENTS) {\n"
    "    local float part[256];\n"
    "    int t = get_local_id(0);\n"
    "    part[t] = x[get_global_id(0)];\n"
    "    for (int step = 128; step; step /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (t < step) part[t] += part[t + step];\n"
    "    }\n"
    "    if (!t) out[get_group_id(0)] = part[0];\n"
    "}\n";

static float x[ELEMENTS], y[ELEMENTS], want[ELEMENTS];
static union {
    float value;
    int count;
} got[ELEMENTS];

// Returns the seconds that the kernel took.
static double on_device(const char *which) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, which, NULL);

    void *arrays[] = {x, y, got};
    cl_mem buffers[3];
    for (int i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, arrays[i], NULL);
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    }
    int dimensions = IS("matmul") ? 2 : 1, n = dimensions == 2 ? SIDE : ELEMENTS;
    size_t threads[] = {n, n}, group[] = {dimensions == 2 ? TILE : 256, TILE};
    clSetKernelArg(kernel, 3, sizeof n, &n);
    double start = now();
    clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, threads, group, 0, NULL, NULL);
    clFinish(queue);
    double seconds = now() - start;
    clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof got, got, 0, NULL, NULL);
    return seconds;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return puts("saxpy | matmul | convolve | histogram | reduce"), 2;
    const char *which = argv[1];
    for (int i = 0; i < ELEMENTS; i++)
        x[i] = rand() % 64, y[i] = rand() % 4;
    double seconds = on_device(which);
    on_host(which, x, y, want, ELEMENTS, SIDE);
    int bad = 0;
    for (int i = 0; i < ELEMENTS; i++)
        bad |= want[i] != (IS("histogram") ? (float)got[i].count : got[i].value);
    printf("%s %s device %.6f\n", which, bad ? "wrong" : "ok", seconds * SHARE);
    return bad;
}
