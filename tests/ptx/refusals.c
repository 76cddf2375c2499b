/* What the PTX reader says of bad text. */
#include "text.h"

static const struct {
    const char *text, *problem;
} refusals[] = {
    {"", "line 1 of the PTX: expected .version, but the text ends"},
    {".version 9.0 .target sm_75 .address_size 32", "only .address_size 64"},
    {KERNEL("\n\nret\n"), "line 4 of the PTX: expected a value, not '}'"},
    {KERNEL("\nbra nowhere;\n\n"), "line 2 of the PTX: there is no label nowhere"},
    {KERNEL("bra inner; { inner: }"), "there is no label inner"},
    {KERNEL("L: L:"), "L is declared twice"},
    {KERNEL(".reg .b32 r; @r ret;"), "the guard r is not a predicate"},
    {KERNEL("mov.b64 _, 18446744073709551616;"), "does not fit in 64 bits"},
    {KERNEL("mov.f32 _, 0f3F80;"), "wrong number of digits"},
    {KERNEL("mov.b32 _, 1 / 0;"), "divided by zero"},
    {KERNEL("\xe9"), "stray byte 0xe9"},
    {KERNEL("") ".entry k() {}", "k is defined twice"},
    {HEADER ".entry k() { ret;", "expected an instruction, but the text ends"},
    {HEADER ".global .u8 a[2] = {1, 2, 3};", "a has more values than elements"},
    {HEADER ".global .u64 a = b;", "there is no variable or function b"},
    {HEADER ".global .u64 a[4294967296][4294967296];", "over the limit"},
    {HEADER ".global .align 3 .u8 a;", "not a power of two"},
    {HEADER ".file 1 \"lab.cu\\", "a string is never closed"},
    {HEADER "/* ", "a comment is never closed"},
    {HEADER ".section .debug_info { .b8 1", "a section is never closed"},
};

static void expect_refusal(const char *text, size_t length, const char *expected) {
    struct ptx_problem problem = {"no problem"};
    if (ptx_read(text, length, &problem) || !strstr(problem.text, expected)) {
        fprintf(stderr, "%.200s\ngave \"%s\", not \"%s\"\n", text, problem.text, expected);
        exit(EXIT_FAILURE);
    }
}

static void endless_nesting_is_refused(const char *start, char opener) {
    static char text[1 << 20];
    memset(text, opener, sizeof text);
    for (size_t i = 0; start[i]; i++)
        text[i] = start[i];
    expect_refusal(text, sizeof text, "more than 200 deep");
}

int main(void) {
    for (size_t i = 0; i < sizeof refusals / sizeof refusals[0]; i++)
        expect_refusal(refusals[i].text, strlen(refusals[i].text), refusals[i].problem);
    endless_nesting_is_refused(HEADER ".entry k()", '{');
    endless_nesting_is_refused(HEADER ".global .u32 a = ", '(');

    const char whole[] = KERNEL(".reg .b32 r; add.s32 r, r, 1;");
    for (size_t length = strlen(HEADER) + 1; length < strlen(whole); length++)
        expect_refusal(whole, length, "line 1 of the PTX: ");
    return 0;
}
