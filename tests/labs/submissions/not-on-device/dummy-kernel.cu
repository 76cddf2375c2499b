void scale(const float *in, float *out, int n) {
    on_device(in, out, n, 0, 0);
    on_host(in, out, n);
}
