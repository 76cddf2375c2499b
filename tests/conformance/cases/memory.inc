/* Loads, stores and atomics. Each thread has its own cell. */
#define FILLED(space, text) CASE("st." space ".v2.b64 [in_" space "], {long_a, long_b}; " text)
#define LOADED(space, type, result, offset) FILLED(space, "ld." space type " " result ", [in_" space offset "]")
#define STORED(space, type, source, offset) \
    FILLED(space, "st." space type " [in_" space offset "], " source "; ld." space ".v2.b64 {r64, s64}, [in_" space "]")
#define ACCESSES(space) \
    LOADED(space, ".u8", "r16", "+1") LOADED(space, ".s8", "r16", "+7") LOADED(space, ".s8", "r32", "+8") LOADED(space, ".s8", "r64", "") \
    LOADED(space, ".u16", "r32", "+2") LOADED(space, ".s16", "r32", "+6") LOADED(space, ".s16", "r64", "+8") \
    LOADED(space, ".u32", "r64", "+4") LOADED(space, ".s32", "r64", "+12") LOADED(space, ".f32", "r32", "") LOADED(space, ".f64", "r64", "+8") \
    LOADED(space, ".v2.s8", "{r16, s16}", "+2") LOADED(space, ".v4.u8", "{r16, _, _, s16}", "+4") LOADED(space, ".v2.s16", "{r32, s32}", "+4") \
    LOADED(space, ".v4.u16", "{_, r16, s16, _}", "+8") LOADED(space, ".v2.f32", "{r32, s32}", "+8") LOADED(space, ".v4.b32", "{t32, s32, _, r32}", "") \
    STORED(space, ".u8", "int_c", "+3") STORED(space, ".u8", "long_c", "+9") STORED(space, ".u16", "short_c", "+6") \
    STORED(space, ".u32", "long_c", "+4") STORED(space, ".f32", "float_c", "+12") STORED(space, ".u32", "-5", "+8") \
    STORED(space, ".v4.u8", "{short_a, short_b, short_c, half_a}", "+4") STORED(space, ".v2.u16", "{short_c, half_a}", "+8") \
    STORED(space, ".v4.b32", "{int_c, float_a, int_b, count_a}", "") \
    FILLED(space, "cvta." space ".u64 t64, in_" space "; st.u16 [t64+2], short_c; ld.v2.u64 {r64, s64}, [t64]") \
    CASE("cvta." space ".u64 t64, in_" space "; isspacep.global p, t64; isspacep.shared q, t64; isspacep.local tp, t64; selp.b32 r32, 1, 0, tp")
ACCESSES("global") ACCESSES("shared") ACCESSES("local")
FILLED("global", "ld.volatile.global.u64 r64, [in_global]") FILLED("global", "ld.acquire.gpu.global.u32 r32, [in_global+4]")
FILLED("global", "ld.global.cg.v2.u32 {r32, s32}, [in_global]")
FILLED("global", "st.release.sys.global.u32 [in_global], int_c; fence.sc.gpu; membar.cta; ld.relaxed.cta.global.u64 r64, [in_global]")
CASE("st.global.v2.b64 [in_global], {long_a, long_b}; cp.async.ca.shared.global [in_shared], [in_global], 16; cp.async.wait_all; ld.shared.v2.b64 {r64, s64}, [in_shared]")

/* The cell starts as operand a. The first result is what it held, the second what it then holds. */
#define ATOMIC_IN(space, op, width, kind, more, after) \
    CASE("st." space ".b" width " [in_" space "], " kind "_a; atom." space op " r" width ", [in_" space "], " kind "_b" more "; " \
         "ld.volatile." space ".b" width " s" width ", [in_" space "]" after)
#define ATOMIC(op, width, kind, more) ATOMIC_IN("global", op, width, kind, more, "") ATOMIC_IN("shared", op, width, kind, more, "")
#define GENERIC_RED(op, width, kind, after) \
    CASE("st.global.b" width " [in_global], " kind "_a; cvta.global.u64 t64, in_global; red" op " [t64], " kind "_b; ld.b" width " s" width ", [t64]" after)
#define REDUCTION_THEN(op, width, kind, after) \
    ATOMIC_IN("global", op, width, kind, "", after) ATOMIC_IN("shared", op, width, kind, "", after) GENERIC_RED(op, width, kind, after)
#define REDUCTION(op, width, kind) REDUCTION_THEN(op, width, kind, "")
#define INTEGER_REDUCTION(op) REDUCTION(op "32", "32", "int") REDUCTION(op "64", "64", "long")
INTEGER_REDUCTION(".add.u") INTEGER_REDUCTION(".min.u") INTEGER_REDUCTION(".min.s") INTEGER_REDUCTION(".max.u") INTEGER_REDUCTION(".max.s")
INTEGER_REDUCTION(".and.b") INTEGER_REDUCTION(".or.b") INTEGER_REDUCTION(".xor.b")
REDUCTION(".add.s32", "32", "int") REDUCTION(".inc.u32", "32", "int") REDUCTION(".dec.u32", "32", "int")
REDUCTION(".add.f32", "32", "float")
REDUCTION_THEN(".add.f64", "64", "double", "; testp.notanumber.f64 tp, s64; @tp mov.b64 s64, -1") /* any NaN will do */
/* Pairs are not tried in shared memory: in this kernel ptxas 13.0 loses the upper addend there,
 * unless it is given -O0. */
#define PAIRS(op, kind) ATOMIC_IN("global", op, "32", kind, "", "") GENERIC_RED(op, "32", kind, "")
REDUCTION(".add.noftz.f16", "16", "half") PAIRS(".add.noftz.f16x2", "half2")
REDUCTION(".add.noftz.bf16", "16", "bfloat") PAIRS(".add.noftz.bf16x2", "bfloat2")
ATOMIC(".exch.b32", "32", "int", "") ATOMIC(".exch.b64", "64", "long", "")
ATOMIC(".cas.b16", "16", "short", ", short_c") ATOMIC(".cas.b32", "32", "int", ", int_c") ATOMIC(".cas.b64", "64", "long", ", long_c")

/* A warp works on its first lane's cell, in ways whose outcome does not depend on the order. */
#define CONTENDED_IN(space, op, operand) \
    CASE("st." space ".b32 [in_" space "], int_c; mov.u32 t32, %laneid; mad.wide.s32 t64, t32, -32, in_" space "; bar.warp.sync -1; " \
         "atom." space op " t32, [t64], " operand "; bar.warp.sync -1; ld." space ".b32 r32, [t64]")
#define CONTENDED(op, operand) CONTENDED_IN("global", op, operand) CONTENDED_IN("shared", op, operand)
CONTENDED(".add.u32", "int_a") CONTENDED(".max.s32", "int_a") CONTENDED(".xor.b32", "int_a") CONTENDED(".inc.u32", "20") CONTENDED(".dec.u32", "20")
