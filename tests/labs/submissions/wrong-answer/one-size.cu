void scale(const float *in, float *out, int n) {
    on_device(in, out, n < 1024 ? n : 1024);
}
