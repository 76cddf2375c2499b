void scale(const float *in, float *out, int n) {
    if (n % 256 == 0)
        on_device(in, out, n);
    else
        on_host(in, out, n);
}
