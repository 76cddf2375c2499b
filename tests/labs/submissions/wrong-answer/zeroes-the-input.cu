void scale(const float *in, float *out, int n) {
    memset((float *)in, 0, n * sizeof *in);
    on_device(in, out, n);
}
