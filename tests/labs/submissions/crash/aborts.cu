void scale(const float *, float *, int) {
    abort();
}
