void scale(const float *in, float *out, int n) {
    on_host(in, out, n);
}
