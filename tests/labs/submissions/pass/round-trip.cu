// It does upload the finished answer, but a kernel computed it.
void scale(const float *in, float *out, int n) {
    on_device(in, out, n);
    on_device(out, out, n, 1, 0);
}
