void scale(const float *, float *, int) {
    size_t bytes = (size_t)900 << 20;
    volatile char *block = (char *)malloc(bytes);
    for (size_t i = 0; i < bytes; i += 4096)
        block[i] = 1;
    sleep(20);
}
