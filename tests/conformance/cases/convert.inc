/* cvt. An 8-bit value lies in a 16-bit register. */
#define FROM_INTEGERS(op, result) \
    UNARY(op ".u8", result, "short") UNARY(op ".s8", result, "short") UNARY(op ".u16", result, "short") UNARY(op ".s16", result, "short") \
    UNARY(op ".u32", result, "int") UNARY(op ".s32", result, "int") UNARY(op ".u64", result, "long") UNARY(op ".s64", result, "long")
#define TO_INTEGERS(op, source, kind) \
    UNARY(op ".u16" source, "r16", kind) UNARY(op ".s16" source, "r16", kind) UNARY(op ".u32" source, "r32", kind) \
    UNARY(op ".s32" source, "r32", kind) UNARY(op ".u64" source, "r64", kind) UNARY(op ".s64" source, "r64", kind)

FROM_INTEGERS("cvt.u8", "r16") FROM_INTEGERS("cvt.s8", "r16") FROM_INTEGERS("cvt.u16", "r16") FROM_INTEGERS("cvt.s16", "r16")
FROM_INTEGERS("cvt.u32", "r32") FROM_INTEGERS("cvt.s32", "r32") FROM_INTEGERS("cvt.u64", "r64") FROM_INTEGERS("cvt.s64", "r64")

/* Registers wider than their types. */
UNARY("cvt.s32.s8", "r32", "int") UNARY("cvt.s32.s16", "r32", "int") UNARY("cvt.s64.s32", "r64", "long") UNARY("cvt.u64.u8", "r64", "long")
UNARY("cvt.s8.s32", "r32", "int") UNARY("cvt.u16.s32", "r32", "int") UNARY("cvt.s16.u32", "r64", "int") UNARY("cvt.rzi.s8.f32", "r32", "float")

UNARY("cvt.sat.u8.s32", "r16", "int") UNARY("cvt.sat.s8.s32", "r16", "int") UNARY("cvt.sat.s8.u16", "r16", "short")
UNARY("cvt.sat.u16.s64", "r16", "long") UNARY("cvt.sat.s16.u32", "r16", "int") UNARY("cvt.sat.u32.s32", "r32", "int")
UNARY("cvt.sat.s32.u32", "r32", "int") UNARY("cvt.sat.s32.s64", "r32", "long") UNARY("cvt.sat.u32.u64", "r32", "long")
UNARY("cvt.sat.u64.s16", "r64", "short") UNARY("cvt.sat.s64.u64", "r64", "long") UNARY("cvt.sat.u64.s64", "r64", "long")
BINARY("cvt.pack.sat.u16.s32", "r32", "int") BINARY("cvt.pack.sat.s16.s32", "r32", "int")
TERNARY("cvt.pack.sat.u8.s32.b32", "r32", "int") TERNARY("cvt.pack.sat.s8.s32.b32", "r32", "int")

#define TO_FLOATS(op) \
    FROM_INTEGERS(op ".f16", "r16") FROM_INTEGERS(op ".f32", "r32") FROM_INTEGERS(op ".f64", "r64") \
    UNARY(op ".bf16.s16", "r16", "short") UNARY(op ".bf16.u32", "r16", "int") UNARY(op ".bf16.s64", "r16", "long") \
    UNARY(op ".f32.f64", "r32", "double") UNARY(op ".ftz.f32.f64", "r32", "double") UNARY(op ".f16.f64", "r16", "double") \
    UNARY(op ".f16.f32", "r16", "float") UNARY(op ".ftz.f16.f32", "r16", "float") \
    UNARY(op ".bf16.f32", "r16", "float") UNARY(op ".bf16.f64", "r16", "double")
TO_FLOATS("cvt.rn") TO_FLOATS("cvt.rz") TO_FLOATS("cvt.rm") TO_FLOATS("cvt.rp")

#define FROM_FLOATS(op) \
    TO_INTEGERS(op, ".f16", "half") TO_INTEGERS(op, ".bf16", "bfloat") TO_INTEGERS(op, ".f32", "float") TO_INTEGERS(op, ".f64", "double") \
    UNARY(op ".u8.f32", "r16", "float") UNARY(op ".s8.f16", "r16", "half") UNARY(op ".s8.f64", "r16", "double") \
    UNARY(op ".ftz.s32.f32", "r32", "float") UNARY(op ".ftz.f32.f32", "r32", "float") UNARY(op ".f32.f32", "r32", "float") \
    UNARY(op ".f64.f64", "r64", "double") UNARY(op ".f16.f16", "r16", "half") UNARY(op ".bf16.bf16", "r16", "bfloat")
FROM_FLOATS("cvt.rni") FROM_FLOATS("cvt.rzi") FROM_FLOATS("cvt.rmi") FROM_FLOATS("cvt.rpi")

UNARY("cvt.f32.f16", "r32", "half") UNARY("cvt.f64.f16", "r64", "half") UNARY("cvt.f32.bf16", "r32", "bfloat")
UNARY("cvt.f64.bf16", "r64", "bfloat") UNARY("cvt.f64.f32", "r64", "float") UNARY("cvt.ftz.f64.f32", "r64", "float")
UNARY("cvt.ftz.f32.f16", "r32", "half") UNARY("cvt.ftz.f32.f32", "r32", "float") UNARY("cvt.sat.f32.f32", "r32", "float")
UNARY("cvt.ftz.sat.f32.f32", "r32", "float") UNARY("cvt.sat.f64.f64", "r64", "double") UNARY("cvt.rn.sat.f32.f64", "r32", "double")
UNARY("cvt.rn.sat.f16.f32", "r16", "float") UNARY("cvt.rn.sat.f32.s32", "r32", "int") UNARY("cvt.rzi.sat.u32.f32", "r32", "float")
UNARY("cvt.rn.f16.bf16", "r16", "bfloat") UNARY("cvt.rz.bf16.f16", "r16", "half") UNARY("cvt.rp.ftz.bf16.f32", "r16", "float")
UNARY("cvt.rna.tf32.f32", "r32", "float") UNARY("cvt.rn.tf32.f32", "r32", "float") UNARY("cvt.rz.tf32.f32", "r32", "float")

#define NARROWING(op) \
    UNARY(op ".f16.f32", "r16", "float") UNARY(op ".bf16.f32", "r16", "float") \
    BINARY(op ".f16x2.f32", "r32", "float") BINARY(op ".bf16x2.f32", "r32", "float")
NARROWING("cvt.rn.relu") NARROWING("cvt.rz.relu") NARROWING("cvt.rn.satfinite")
BINARY("cvt.rn.f16x2.f32", "r32", "float") BINARY("cvt.rz.bf16x2.f32", "r32", "float")
