// Bytes that are not UTF-8, a NUL, and an escape sequence that clears a terminal.
void scale(const float *, float *, int) {
    static const char noise[] = "\xff\xc3\0\033[2J<b>\"\\\n";
    for (int i = 0; i < 1000000; i++)
        fwrite(noise, 1, sizeof noise - 1, stdout);
}
