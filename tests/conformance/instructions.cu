/* Runs each PTX instruction that cases/ lists. The list is included twice: into a kernel, where a
 * case is inline assembly, and into expect(), where it is text.
 *
 * A case reads the registers int_a, float_b, truth_a and so on. It writes its first result to
 * r16, r32 or r64, and any second one to s16, s32, s64, p or q. It may use t32, t64 and tp, and
 * 32 bytes of its own at the addresses in_global, in_shared and in_local. */
#include "harness.h"

// clang-format off
#define UNARY(op, result, kind) CASE(op " " result ", " kind "_a")
#define BINARY(op, result, kind) CASE(op " " result ", " kind "_a, " kind "_b")
#define TERNARY(op, result, kind) CASE(op " " result ", " kind "_a, " kind "_b, " kind "_c")

#define LOAD(name, width, kind)                                                                    \
    asm volatile(".reg .b" #width " " name "_a, " name "_b, " name "_c;"                           \
                 "cvt.u" #width ".u64 " name "_a, %0;"                                             \
                 "cvt.u" #width ".u64 " name "_b, %1;"                                             \
                 "cvt.u" #width ".u64 " name "_c, %2;"                                             \
                 :: "l"(sample->bits[kind][0]), "l"(sample->bits[kind][1]),                        \
                    "l"(sample->bits[kind][2]))
// clang-format on

static __device__ __forceinline__ void load_operands(const struct sample *sample) {
    LOAD("short", 16, SHORT);
    LOAD("int", 32, INT);
    LOAD("long", 64, LONG);
    LOAD("count", 32, COUNT);
    LOAD("half", 16, HALF);
    LOAD("half2", 32, HALF2);
    LOAD("bfloat", 16, BFLOAT);
    LOAD("bfloat2", 32, BFLOAT2);
    LOAD("float", 32, FLOAT);
    LOAD("double", 64, DOUBLE);
    asm volatile(".reg .pred truth_a, truth_b, p, q, tp;"
                 ".reg .b16 r16, s16; .reg .b32 r32, s32, t32; .reg .b64 r64, s64, t64;"
                 "and.b32 t32, count_c, 1; setp.ne.u32 truth_a, t32, 0;"
                 "and.b32 t32, count_c, 2; setp.ne.u32 truth_b, t32, 0;"
                 "mov.b16 r16, 0; mov.b32 r32, 0; mov.b64 r64, 0; mov.pred p, 0;"
                 "mov.b16 s16, 0; mov.b32 s32, 0; mov.b64 s64, 0; mov.pred q, 0;");
}

static __device__ __forceinline__ void store_results(struct result *result) {
    asm volatile("cvt.u64.u16 t64, r16; or.b64 r64, r64, t64;"
                 "cvt.u64.u32 t64, r32; or.b64 %0, r64, t64;"
                 "cvt.u64.u16 t64, s16; or.b64 s64, s64, t64;"
                 "cvt.u64.u32 t64, s32; or.b64 s64, s64, t64;"
                 "@p or.b64 s64, s64, 1; @q or.b64 s64, s64, 2; mov.b64 %1, s64;"
                 : "=l"(result->first), "=l"(result->second));
}

enum { CELL_BYTES = 32 };
__device__ __align__(CELL_BYTES)
char global_cells[SAMPLE_COUNT][CELL_BYTES];

// NOLINTNEXTLINE(readability-function-size): its size is that of the list
__global__ void run_case(int index, const struct sample *samples, struct result *results) {
    __shared__ __align__(CELL_BYTES) char shared_cells[BLOCK_THREADS][CELL_BYTES];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    load_operands(&samples[i]);
    asm volatile(".reg .b64 in_global, in_shared, in_local; .local .align 32 .b8 local_cell[32];"
                 "cvta.to.global.u64 in_global, %0; cvta.to.shared.u64 in_shared, %1;"
                 "mov.u64 in_local, local_cell;" ::"l"(global_cells[i]),
                 "l"(shared_cells[threadIdx.x]));

    enum { FIRST = __COUNTER__ + 1 };
    switch (FIRST + index) {
#define CASE(text)                                                                                 \
    case __COUNTER__:                                                                              \
        asm volatile("{" text ";}" ::: "memory");                                                  \
        break;
#define APPROXIMATE(text, kind, value, error) CASE(text)
#include "cases/instructions.inc"
#undef CASE
#undef APPROXIMATE
    }
    store_results(&results[i]);
}

static long double flushed(long double value, enum kind kind) {
    return fabsl(value) < ldexpl(1, 1 - format_of(kind).bias) ? copysignl(0, value) : value;
}

/* PTX bounds the error of sin and cos only as far as 100 pi. */
static long double sine_error(long double x) {
    return fabsl(x) <= 2 * M_PI ? exp2l(-20.5) : fabsl(x) <= 100 * M_PI ? exp2l(-14.7) : INFINITY;
}

static long double logarithm_error(long double x) {
    return x > 0.5 && x < 2 ? 0x1p-22 : isfinite(log2l(x)) ? 0x1p-22 * fabsl(log2l(x)) : 0;
}

static long double relative(long double value, enum kind kind, long double power) {
    return isfinite(value) ? fmaxl(exp2l(power) * fabsl(value), ulp(0, kind)) : 0;
}

// NOLINTNEXTLINE(readability-function-size): its size is that of the list
static struct expectation expect(int index, const struct sample *sample) {
    enum { FIRST = __COUNTER__ + 1 };
    switch (FIRST + index) {
#define CASE(text)                                                                                 \
    case __COUNTER__:                                                                              \
        return {text, KIND_COUNT, 0, 0};
/* `value` is in terms of a and b; `error` also of the true value, exact. */
#define APPROXIMATE(text, kind, value, error)                                                      \
    case __COUNTER__: {                                                                            \
        long double a = value_of(sample->bits[kind][0], kind);                                     \
        long double b = value_of(sample->bits[kind][1], kind);                                     \
        bool flushes = strstr(text, ".ftz");                                                       \
        a = flushes ? flushed(a, kind) : a;                                                        \
        b = flushes ? flushed(b, kind) : b;                                                        \
        long double exact = flushes ? flushed(value, kind) : (value);                              \
        return {text, kind, exact, exact == 0 && flushes ? 0 : (error)};                           \
    }
#include "cases/instructions.inc"
    }
    return {};
}

int main(int argc, char **argv) {
    return run_cases(argc, argv);
}
