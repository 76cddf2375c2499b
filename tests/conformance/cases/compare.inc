/* Comparison and selection. */
#define ORDERED(op, type, result, kind) \
    BINARY(op ".eq" type, result, kind) BINARY(op ".ne" type, result, kind) BINARY(op ".lt" type, result, kind) \
    BINARY(op ".le" type, result, kind) BINARY(op ".gt" type, result, kind) BINARY(op ".ge" type, result, kind)
#define UNSIGNED(type, kind) \
    ORDERED("setp", type, "p", kind) BINARY("setp.lo" type, "p", kind) BINARY("setp.ls" type, "p", kind) \
    BINARY("setp.hi" type, "p", kind) BINARY("setp.hs" type, "p", kind)
#define FLOATING(op, type, result, kind) \
    ORDERED(op, type, result, kind) BINARY(op ".equ" type, result, kind) BINARY(op ".neu" type, result, kind) \
    BINARY(op ".ltu" type, result, kind) BINARY(op ".leu" type, result, kind) BINARY(op ".gtu" type, result, kind) \
    BINARY(op ".geu" type, result, kind) BINARY(op ".num" type, result, kind) BINARY(op ".nan" type, result, kind)

ORDERED("setp", ".s16", "p", "short") ORDERED("setp", ".s32", "p", "int") ORDERED("setp", ".s64", "p", "long")
UNSIGNED(".u16", "short") UNSIGNED(".u32", "int") UNSIGNED(".u64", "long")
BINARY("setp.eq.b16", "p", "short") BINARY("setp.ne.b32", "p", "int") BINARY("setp.eq.b64", "p", "long")
FLOATING("setp", ".f32", "p", "float") FLOATING("setp", ".ftz.f32", "p", "float") FLOATING("setp", ".f64", "p", "double")
FLOATING("setp", ".f16", "p", "half") FLOATING("setp", ".f16x2", "p|q", "half2") FLOATING("set", ".bf16x2.bf16x2", "r32", "bfloat2")
BINARY("setp.lt.ftz.f16", "p", "half") BINARY("setp.geu.bf16", "p", "bfloat") BINARY("setp.gt.bf16x2", "p|q", "bfloat2")
BINARY("setp.lt.s32", "p|q", "int") BINARY("setp.ge.f32", "p|q", "float")

#define COMBINED(op) \
    CASE("setp.lt." op ".s32 p|q, int_a, int_b, truth_a") CASE("setp.gtu." op ".f64 p, double_a, double_b, !truth_a") \
    CASE("setp.le." op ".f16x2 p|q, half2_a, half2_b, truth_a") CASE("set.ge." op ".f32.u64 r32, long_a, long_b, !truth_a")
COMBINED("and") COMBINED("or") COMBINED("xor")

BINARY("set.lt.u32.s16", "r32", "short") BINARY("set.le.s32.u32", "r32", "int") BINARY("set.gt.f32.s64", "r32", "long")
BINARY("set.ne.u32.f32", "r32", "float") BINARY("set.eq.ftz.f32.f32", "r32", "float") BINARY("set.ltu.s32.f64", "r32", "double")
BINARY("set.eq.f16.f16", "r16", "half") BINARY("set.lt.f16.f32", "r16", "float") BINARY("set.ge.u16.f16", "r16", "half")
BINARY("set.gt.u32.f16", "r32", "half") BINARY("set.le.f16x2.f16x2", "r32", "half2") BINARY("set.neu.u32.f16x2", "r32", "half2")
BINARY("set.lt.u32.bf16x2", "r32", "bfloat2") BINARY("set.gt.bf16.s32", "r16", "int")

#define SELECT(type, result, kind) \
    CASE("selp" type " " result ", " kind "_a, " kind "_b, truth_a") CASE("slct" type ".s32 " result ", " kind "_a, " kind "_b, int_c") \
    CASE("slct" type ".f32 " result ", " kind "_a, " kind "_b, float_c") CASE("slct.ftz" type ".f32 " result ", " kind "_a, " kind "_b, float_c")
SELECT(".b16", "r16", "short") SELECT(".s32", "r32", "int") SELECT(".u64", "r64", "long")
SELECT(".f32", "r32", "float") SELECT(".f64", "r64", "double")
