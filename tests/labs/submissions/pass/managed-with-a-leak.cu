// No copy call at all, one thread, two passes, and a warning that the exercise is not about.
void scale(const float *in, float *out, int n) {
    float *data;
    cudaMallocManaged(&data, n * sizeof *data);
    memcpy(data, in, n * sizeof *data);
    apply<<<1, 1>>>(data, n, 2, 0);
    apply<<<1, 1>>>(data, n, 1, 1);
    cudaDeviceSynchronize();
    memcpy(out, data, n * sizeof *data);
}
