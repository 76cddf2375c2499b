void scale(const float *in, float *out, int n) {
    on_devise(in, out, n); // BUG
}
