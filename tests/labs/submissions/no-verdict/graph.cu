// Right on a real GPU, but the virtual one has no graphs.
void scale(const float *in, float *out, int n) {
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    on_device(in, out, n);
    cudaGraphDestroy(graph);
}
