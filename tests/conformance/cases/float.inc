/* Floating-point arithmetic. */
#define EACH_ROUNDING(FORM, op, rest, result, kind) \
    FORM(op ".rn" rest, result, kind) FORM(op ".rz" rest, result, kind) FORM(op ".rm" rest, result, kind) FORM(op ".rp" rest, result, kind)
#define ROUNDED(FORM, op) \
    EACH_ROUNDING(FORM, op, ".f32", "r32", "float") EACH_ROUNDING(FORM, op, ".ftz.f32", "r32", "float") EACH_ROUNDING(FORM, op, ".f64", "r64", "double")
#define HALVES(FORM, op) FORM(op ".f16", "r16", "half") FORM(op ".f16x2", "r32", "half2")
#define BFLOATS(FORM, op) FORM(op ".bf16", "r16", "bfloat") FORM(op ".bf16x2", "r32", "bfloat2")
#define ARITHMETIC(FORM, op) \
    ROUNDED(FORM, op) FORM(op ".rn.sat.f32", "r32", "float") FORM(op ".rz.ftz.sat.f32", "r32", "float") \
    HALVES(FORM, op ".rn") HALVES(FORM, op ".rn.ftz") HALVES(FORM, op ".rn.sat") BFLOATS(FORM, op ".rn")
#define UNROUNDED(FORM, op) \
    FORM(op ".f32", "r32", "float") FORM(op ".ftz.f32", "r32", "float") FORM(op ".f64", "r64", "double") \
    HALVES(FORM, op) HALVES(FORM, op ".ftz") BFLOATS(FORM, op)

ARITHMETIC(BINARY, "add") ARITHMETIC(BINARY, "sub") ARITHMETIC(BINARY, "mul") ARITHMETIC(TERNARY, "fma")
UNROUNDED(BINARY, "add") UNROUNDED(BINARY, "mul")
HALVES(TERNARY, "fma.rn.relu") BFLOATS(TERNARY, "fma.rn.relu")
ROUNDED(TERNARY, "mad") ROUNDED(BINARY, "div") ROUNDED(UNARY, "rcp") ROUNDED(UNARY, "sqrt")
UNROUNDED(UNARY, "neg") UNROUNDED(UNARY, "abs") UNROUNDED(BINARY, "min") UNROUNDED(BINARY, "max")

#define EXTREME(op) BINARY(op ".f32", "r32", "float") HALVES(BINARY, op) BFLOATS(BINARY, op)
EXTREME("min.NaN") EXTREME("max.NaN") EXTREME("min.xorsign.abs") EXTREME("max.NaN.xorsign.abs")
BINARY("copysign.f32", "r32", "float") BINARY("copysign.f64", "r64", "double")

#define TEST(property) UNARY("testp." property ".f32", "p", "float") UNARY("testp." property ".f64", "p", "double")
TEST("finite") TEST("infinite") TEST("number") TEST("notanumber") TEST("normal") TEST("subnormal")

/* Which products ptxas fuses into the additions that use them. x is a * b, and y is c * c. */
#define PRODUCTS(type, width, kind, text) \
    CASE(".reg .b" width " x, y; mul" type " x, " kind "_a, " kind "_b; mul" type " y, " kind "_c, " kind "_c; " text)
#define FUSED(type, width, kind) \
    PRODUCTS(type, width, kind, "add" type " r" width ", " kind "_c, x") \
    PRODUCTS(type, width, kind, "sub" type " r" width ", x, " kind "_c") PRODUCTS(type, width, kind, "sub" type " r" width ", " kind "_c, x")
FUSED(".f32", "32", "float") FUSED(".ftz.f32", "32", "float") FUSED(".f64", "64", "double")
FUSED(".f16", "16", "half") FUSED(".f16x2", "32", "half2") FUSED(".bf16", "16", "bfloat")
#define RIVALS(text) PRODUCTS(".f32", "32", "float", text)
RIVALS("sub.f32 r32, x, y") RIVALS("sub.f32 r32, y, x") RIVALS("sub.f32 r32, x, y; add.f32 s32, x, y")
RIVALS("sub.f32 r32, x, y; sub.f32 s32, float_c, x") RIVALS("sub.f32 r32, x, y; sub.f32 s32, float_a, y")
RIVALS("sub.f32 r32, x, y; div.rn.f32 s32, x, float_c") RIVALS("sub.rn.f32 r32, x, y") RIVALS("add.sat.f32 r32, x, y")
RIVALS("add.f32 r32, x, float_c; sub.f32 s32, float_a, x")

/* The errors are those that the PTX manual gives, but that tanh.bf16 strays a little past 2^-8. */
#define SINGLE(op, operands, value, error) \
    APPROXIMATE(op ".f32 r32, " operands, FLOAT, value, error) APPROXIMATE(op ".ftz.f32 r32, " operands, FLOAT, value, error)
SINGLE("div.full", "float_a, float_b", a / b, 2 * ulp(exact, FLOAT))
SINGLE("div.approx", "float_a, float_b", fabsl(b) > 0x1p126 ? a / (b * INFINITY) : a / b, 2 * ulp(exact, FLOAT))
SINGLE("rcp.approx", "float_a", 1 / a, ulp(exact, FLOAT))
SINGLE("sqrt.approx", "float_a", sqrtl(a), relative(exact, FLOAT, -23))
SINGLE("rsqrt.approx", "float_a", 1 / sqrtl(a), relative(exact, FLOAT, -22.9))
SINGLE("sin.approx", "float_a", sinl(a), sine_error(a))
SINGLE("cos.approx", "float_a", cosl(a), sine_error(a))
SINGLE("lg2.approx", "float_a", log2l(a), logarithm_error(a))
SINGLE("ex2.approx", "float_a", exp2l(a), 2.5 * ulp(exact, FLOAT))
APPROXIMATE("tanh.approx.f32 r32, float_a", FLOAT, tanhl(a), relative(exact, FLOAT, -11))
APPROXIMATE("tanh.approx.f16 r16, half_a", HALF, tanhl(a), exp2l(-10.987))
APPROXIMATE("tanh.approx.bf16 r16, bfloat_a", BFLOAT, tanhl(a), 0x1.2p-8)
APPROXIMATE("ex2.approx.f16 r16, half_a", HALF, exp2l(a), relative(exact, HALF, -9.9))
APPROXIMATE("ex2.approx.ftz.bf16 r16, bfloat_a", BFLOAT, exp2l(a), relative(exact, BFLOAT, -7))

/* It gives none for these. The .ftz forms have 20 bits of fraction, in and out. */
APPROXIMATE("rsqrt.approx.f64 r64, double_a", DOUBLE, 1 / sqrtl(a), 2 * ulp(exact, DOUBLE))
APPROXIMATE("rcp.approx.ftz.f64 r64, double_a", DOUBLE, 1 / a, relative(exact, DOUBLE, -18))
APPROXIMATE("rsqrt.approx.ftz.f64 r64, double_a", DOUBLE, 1 / sqrtl(a), relative(exact, DOUBLE, -18))
