// What the virtual GPU lacks: it is refused by name there, and is right and quiet on a real GPU.
#include "work.h"

#include <cooperative_groups.h>

__global__ void fetch(int *out, cudaTextureObject_t texture) {
    out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x);
}

SCENARIO(texture_reads_a_result) { // exits 87 says "texture" (virtual)
    int *in = device_ints(), *out = device_ints();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {in, cudaCreateChannelDesc<int>(), BYTES};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    fill<<<BLOCKS, THREADS>>>(in, 6);
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    fetch<<<1, 32>>>(out, texture);
    EXPECT(final_value(out) == 6);
}

SCENARIO(array_holds_a_result) { // exits 87 says "cudaMallocArray" (virtual)
    int *d = device_ints(), *h = pinned_ints();
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    OK(cudaMallocArray(&array, &format, N, 1));
    fill<<<BLOCKS, THREADS>>>(d, 6);
    OK(cudaMemcpy2DToArray(array, 0, 0, d, BYTES, BYTES, 1, ACROSS));
    OK(cudaMemcpy2DFromArray(h, BYTES, array, 0, 0, BYTES, 1, DOWN));
    EXPECT(h[0] == 6);
    OK(cudaFreeArray(array));
}

// Captured work is only noted down, so the host may still fill its input.
SCENARIO(captured_graph) { // exits 87 says "cudaStreamBeginCapture" (virtual)
    int *d = device_ints(), *h = pinned_ints();
    cudaStream_t stream = new_stream(), other = new_stream();
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMemcpyAsync(d, h, BYTES, UP, stream));
    add<<<BLOCKS, THREADS, 0, stream>>>(d, 1);
    OK(cudaMemcpyAsync(h, d, BYTES, DOWN, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    for (int round = 0; round < 3; round++) {
        h[0] = round;
        OK(cudaGraphLaunch(runnable, other));
        OK(cudaStreamSynchronize(other));
        EXPECT(h[0] == round + 1);
    }
}

SCENARIO(graph_built_by_hand) { // exits 87 says "cudaGraphCreate" (virtual)
    int *d = device_ints(), *h = pinned_ints();
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t runnable;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, h, d, BYTES, DOWN));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    fill<<<BLOCKS, THREADS>>>(d, 6);
    OK(cudaGraphLaunch(runnable, 0));
    OK(cudaDeviceSynchronize());
    EXPECT(h[0] == 6);
}

__global__ void pass_on(int *v) {
    v[blockIdx.x] = blockIdx.x;
    cooperative_groups::this_grid().sync();
    v[2 + blockIdx.x] = v[1 - blockIdx.x];
}

SCENARIO(cooperative_launch) { // exits 87 says "cooperative" (virtual)
    int *m = managed_ints();
    void *arguments[] = {&m};
    OK(cudaLaunchCooperativeKernel((void *)pass_on, 2, 1, arguments));
    OK(cudaDeviceSynchronize());
    EXPECT(m[2] == 1 && m[3] == 0);
}

SCENARIO(other_kernels_of_the_file_still_run) {
    int *d = device_ints();
    fill<<<BLOCKS, THREADS>>>(d, 6);
    EXPECT(final_value(d) == 6);
}
