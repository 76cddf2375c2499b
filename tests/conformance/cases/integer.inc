/* Integer arithmetic, logic, bit fields and the video instructions. */
#define EACH_WIDTH(FORM, op) FORM(op "16", "r16", "short") FORM(op "32", "r32", "int") FORM(op "64", "r64", "long")
#define EACH_INTEGER(FORM, op) EACH_WIDTH(FORM, op ".u") EACH_WIDTH(FORM, op ".s")
#define EACH_SIGN(FORM, op) FORM(op ".u32", "r32", "int") FORM(op ".s32", "r32", "int")

EACH_INTEGER(BINARY, "add") EACH_INTEGER(BINARY, "sub")
EACH_INTEGER(BINARY, "mul.lo") EACH_INTEGER(BINARY, "mul.hi")
EACH_INTEGER(TERNARY, "mad.lo") EACH_INTEGER(TERNARY, "mad.hi")
EACH_INTEGER(BINARY, "div") EACH_INTEGER(BINARY, "rem")
EACH_INTEGER(BINARY, "min") EACH_INTEGER(BINARY, "max") EACH_INTEGER(TERNARY, "sad")
EACH_WIDTH(UNARY, "neg.s") EACH_WIDTH(UNARY, "abs.s")
EACH_SIGN(BINARY, "mul24.lo") EACH_SIGN(BINARY, "mul24.hi")
EACH_SIGN(TERNARY, "mad24.lo") EACH_SIGN(TERNARY, "mad24.hi")
BINARY("add.sat.s32", "r32", "int") BINARY("sub.sat.s32", "r32", "int")
TERNARY("mad.hi.sat.s32", "r32", "int") TERNARY("mad24.hi.sat.s32", "r32", "int")
BINARY("min.relu.s32", "r32", "int") BINARY("max.relu.s32", "r32", "int")

#define WIDE(sign) \
    BINARY("mul.wide." sign "16", "r32", "short") BINARY("mul.wide." sign "32", "r64", "int") \
    CASE("mad.wide." sign "16 r32, short_a, short_b, int_c") CASE("mad.wide." sign "32 r64, int_a, int_b, long_c")
WIDE("u") WIDE("s")

#define PACKED(op) BINARY(op ".u16x2", "r32", "int") BINARY(op ".s16x2", "r32", "int")
PACKED("add") PACKED("min") PACKED("max")
BINARY("min.relu.s16x2", "r32", "int") BINARY("max.s16x2.relu", "r32", "int")

#define DOT(op) EACH_SIGN(TERNARY, op ".u32") EACH_SIGN(TERNARY, op ".s32")
DOT("dp4a") DOT("dp2a.lo") DOT("dp2a.hi")

/* Chains of three, so that the carry goes in and out of the middle one. */
#define CHAIN(first, middle, last, type, r, s, x) \
    CASE(first type " " r ", " x "_c, " x "_a; " middle type " " r ", " x "_a, " x "_b; " last type " " s ", " x "_c, 0")
#define CARRIES(type, r, s, x) \
    CHAIN("add.cc", "addc.cc", "addc", type, r, s, x) CHAIN("sub.cc", "subc.cc", "subc", type, r, s, x) \
    CHAIN("sub.cc", "addc.cc", "subc", type, r, s, x) CHAIN("add.cc", "subc.cc", "addc", type, r, s, x) \
    CASE("mad.lo.cc" type " " r ", " x "_a, " x "_b, " x "_c; madc.hi" type " " s ", " x "_a, " x "_b, 0") \
    CASE("mad.hi.cc" type " " r ", " x "_a, " x "_b, " x "_c; madc.lo.cc" type " " r ", " x "_a, " x "_b, " r "; addc" type " " s ", 0, 0")
CARRIES(".u32", "r32", "s32", "int") CARRIES(".s32", "r32", "s32", "int")
CARRIES(".u64", "r64", "s64", "long") CARRIES(".s64", "r64", "s64", "long")

EACH_WIDTH(BINARY, "and.b") EACH_WIDTH(BINARY, "or.b") EACH_WIDTH(BINARY, "xor.b")
EACH_WIDTH(UNARY, "not.b") EACH_WIDTH(UNARY, "cnot.b") EACH_WIDTH(UNARY, "mov.b")
BINARY("and.pred", "p", "truth") BINARY("or.pred", "p", "truth") BINARY("xor.pred", "p", "truth")
UNARY("not.pred", "p", "truth") UNARY("mov.pred", "p", "truth")
CASE("lop3.b32 r32, int_a, int_b, int_c, 0x96") CASE("lop3.b32 r32, int_a, int_b, int_c, 0x1b")
CASE("lop3.b32 r32, int_a, int_b, int_c, (0xf0 & ~0xcc | 0xaa) & 0xff")

#define BY_COUNT(op, result, kind) CASE(op " " result ", " kind "_a, count_b")
#define FUNNEL(op) CASE(op ".b32 r32, int_a, int_c, count_b")
EACH_WIDTH(BY_COUNT, "shl.b") EACH_WIDTH(BY_COUNT, "shr.b") EACH_INTEGER(BY_COUNT, "shr")
FUNNEL("shf.l.wrap") FUNNEL("shf.l.clamp") FUNNEL("shf.r.wrap") FUNNEL("shf.r.clamp")
EACH_SIGN(BY_COUNT, "szext.wrap") EACH_SIGN(BY_COUNT, "szext.clamp")
BINARY("bmsk.wrap.b32", "r32", "count") BINARY("bmsk.clamp.b32", "r32", "count")

#define COUNTING(op) UNARY(op "32", "r32", "int") UNARY(op "64", "r32", "long")
COUNTING("popc.b") COUNTING("clz.b") COUNTING("bfind.u") COUNTING("bfind.s")
COUNTING("bfind.shiftamt.u") COUNTING("bfind.shiftamt.s")
UNARY("brev.b32", "r32", "int") UNARY("brev.b64", "r64", "long")
CASE("and.b32 t32, count_b, 31; rem.u32 r32, count_c, 9; sub.s32 r32, r32, 4; fns.b32 r32, int_a, t32, r32")

/* PTX asks that a position and a length be under 256. */
#define FIELD(op, operands) CASE("and.b32 t32, count_a, 255; and.b32 s32, count_b, 255; " op " " operands ", t32, s32")
FIELD("bfe.u32", "r32, int_c") FIELD("bfe.s32", "r32, int_c") FIELD("bfi.b32", "r32, int_c, int_a")
FIELD("bfe.u64", "r64, long_c") FIELD("bfe.s64", "r64, long_c") FIELD("bfi.b64", "r64, long_c, long_a")

#define PERMUTE(mode) TERNARY("prmt.b32" mode, "r32", "int")
PERMUTE("") PERMUTE(".f4e") PERMUTE(".b4e") PERMUTE(".rc8") PERMUTE(".ecl") PERMUTE(".ecr") PERMUTE(".rc16")

#define VIDEO_TYPES(FORM, op, suffix) \
    FORM(op ".u32.u32.u32" suffix, "r32", "int") FORM(op ".s32.s32.s32" suffix, "r32", "int") FORM(op ".u32.s32.u32" suffix, "r32", "int")
#define SIMD(op) VIDEO_TYPES(TERNARY, op, "") VIDEO_TYPES(TERNARY, op, ".sat") VIDEO_TYPES(TERNARY, op, ".add")
#define VIDEO(op) VIDEO_TYPES(BINARY, op, "") SIMD(op "2") SIMD(op "4")
VIDEO("vadd") VIDEO("vsub") VIDEO("vabsdiff") VIDEO("vmin") VIDEO("vmax") SIMD("vavrg2") SIMD("vavrg4")
#define VIDEO_SET(rest) \
    BINARY("vset" rest, "r32", "int") TERNARY("vset2" rest, "r32", "int") TERNARY("vset4" rest, "r32", "int") TERNARY("vset4" rest ".add", "r32", "int")
VIDEO_SET(".u32.u32.eq") VIDEO_SET(".u32.u32.lt") VIDEO_SET(".s32.s32.ge") VIDEO_SET(".s32.u32.gt")

/* Literals, and registers packed and unpacked. */
CASE("add.s32 r32, int_a, -017") CASE("xor.b64 r64, long_a, 0xfedcba9876543210U") CASE("add.u16 r16, short_a, 0b101")
CASE("mul.rn.f32 r32, float_a, 0.1") CASE("add.rn.f64 r64, double_a, -2.5e-3") CASE("add.u32 r32, int_a, WARP_SZ")
CASE("mov.b32 r32, {short_a, short_b}") CASE("mov.b64 r64, {int_a, int_b}")
CASE("mov.b64 r64, {short_a, short_b, short_c, half_a}") CASE("mov.b64 {r32, s32}, long_a")
CASE("mov.b32 {r16, s16}, int_a") CASE("mov.b64 {_, r16, _, s16}, long_a")
