// It also computes on the host, but only to test the device. And it prints a lot.
void scale(const float *in, float *out, int n) {
    float *want;
    cudaMallocHost(&want, n * sizeof *want);
    on_host(in, want, n);
    on_device(in, out, n);
    for (int i = 0; i < n; i++) {
        printf("mismatch? %g %g\n", out[i], want[i]);
        if (fabsf(out[i] - want[i]) > 0.01f)
            abort();
    }
    cudaFreeHost(want);
}
