// Whole chunks go to the device, and the host finishes what is left.
void scale(const float *in, float *out, int n) {
    int done = 0;
    for (; done + 256 <= n; done += 256)
        on_device(in + done, out + done, 256);
    on_host(in + done, out + done, n - done);
}
