void scale(const float *, float *, int) {
    exit(87);
}
