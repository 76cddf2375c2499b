/* The errors are those of the CUDA C++ Programming Guide, which counts ulps from the correctly
 * rounded result: half an ulp more from the true one. */
#define ULPS(call, kind, value, ulps) WITHIN(call, kind, value, ((ulps) + 0.5) * ulp(exact, kind))
#define OF_ONE(name, value, float_ulps, double_ulps) \
    ULPS(name##f(float_a), FLOAT, value, float_ulps) ULPS(name(double_a), DOUBLE, value, double_ulps)
#define STANDARD(name, float_ulps, double_ulps) OF_ONE(name, name##l(a), float_ulps, double_ulps)
#define OF_TWO(name, float_ulps, double_ulps) \
    ULPS(name##f(float_a, float_b), FLOAT, name##l(a, b), float_ulps) ULPS(name(double_a, double_b), DOUBLE, name##l(a, b), double_ulps)

STANDARD(sqrt, 0, 0) STANDARD(cbrt, 1, 1) OF_ONE(rsqrt, 1 / sqrtl(a), 2, 1) OF_ONE(rcbrt, 1 / cbrtl(a), 1, 1)
STANDARD(exp, 2, 1) STANDARD(exp2, 2, 1) STANDARD(exp10, 2, 1) STANDARD(expm1, 1, 1)
STANDARD(log, 1, 1) STANDARD(log2, 1, 1) STANDARD(log10, 2, 1) STANDARD(log1p, 1, 1)
STANDARD(sin, 2, 2) STANDARD(cos, 2, 2) STANDARD(tan, 4, 2) STANDARD(asin, 2, 2) STANDARD(acos, 2, 2) STANDARD(atan, 2, 2)
STANDARD(sinh, 3, 2) STANDARD(cosh, 2, 1) STANDARD(tanh, 2, 1) STANDARD(asinh, 3, 3) STANDARD(acosh, 4, 3) STANDARD(atanh, 3, 2)
STANDARD(erf, 2, 2) STANDARD(erfc, 4, 5) STANDARD(tgamma, 5, 10) OF_ONE(normcdf, erfcl(-a / sqrtl(2)) / 2, 5, 5)
OF_TWO(atan2, 3, 2) OF_TWO(hypot, 3, 2) OF_TWO(pow, 4, 2)
STANDARD(rint, 0, 0) STANDARD(round, 0, 0) STANDARD(floor, 0, 0) STANDARD(ceil, 0, 0) STANDARD(trunc, 0, 0) STANDARD(logb, 0, 0)
OF_TWO(fmod, 0, 0) OF_TWO(remainder, 0, 0) OF_TWO(fdim, 0, 0)

WITHIN(__expf(float_a), FLOAT, expl(a), (2.5 + floorl(fminl(fabsl(1.173L * a), 200))) * ulp(exact, FLOAT))
WITHIN(__logf(float_a), FLOAT, logl(a), a >= 0.5 && a <= 2 ? exp2l(-21.41) : 3.5 * ulp(exact, FLOAT))
WITHIN(__sinf(float_a), FLOAT, sinl(a), fabsl(a) <= M_PI ? exp2l(-21.41) : INFINITY)
WITHIN(__cosf(float_a), FLOAT, cosl(a), fabsl(a) <= M_PI ? exp2l(-21.19) : INFINITY)
ULPS(__frsqrt_rn(float_a), FLOAT, 1 / sqrtl(a), 0)
ULPS(hexp(half_a), HALF, expl(a), 1) ULPS(hlog(half_a), HALF, logl(a), 1) ULPS(hsin(half_a), HALF, sinl(a), 1)
ULPS(hsqrt(half_a), HALF, sqrtl(a), 1) ULPS(__hdiv(half_a, half_b), HALF, a / b, 1)

EXACT(ldexpf(float_a, count_b % 300)) EXACT(ilogbf(float_a)) EXACT(ilogb(double_a)) EXACT(nextafterf(float_a, float_b))
EXACT(lroundf(float_a)) EXACT(llrint(double_a)) EXACT(__saturatef(float_a)) EXACT(isnan(float_a) + 2 * isinf(double_a))
EXACT(__hfma2(half2_a, half2_b, half2_c)) EXACT(__hmax(half_a, half_b)) EXACT(__hlt2(half2_a, half2_b))
EXACT(__float2bfloat16(float_a)) EXACT(__hadd(bfloat_a, bfloat_b)) EXACT(__hmul(bfloat_a, bfloat_b)) EXACT(__double2half(double_a))
EXACT(float_a * float_b - float_c) EXACT(float_a * float_a - float_b * float_b + float_c) EXACT(double_c - double_a * double_b)
EXACT(half_a * half_b + half_c) EXACT(__fmul_rn(float_a, float_b) - float_c)
EXACT(__ffs(int_a)) EXACT(__ffsll(long_a)) EXACT(__byte_perm(int_a, int_b, int_c)) EXACT(__umul64hi(long_a, long_b))
EXACT(__rhadd((int)int_a, (int)int_b)) EXACT(__funnelshift_rc(int_a, int_c, count_b)) EXACT(int_a / 7 + int_b % 1000) EXACT(long_a / 10)
EXACT((unsigned long long)(((unsigned __int128)long_a << 64 | long_c) / (long_b | 1)))
EXACT(__vabsdiffu4(int_a, int_b)) EXACT(__vabsdiffs2(int_a, int_b)) EXACT(__vsadu4(int_a, int_b)) EXACT(__vsadu2(int_a, int_b))
EXACT(__vaddss4(int_a, int_b)) EXACT(__vsubus2(int_a, int_b)) EXACT(__vavgs4(int_a, int_b)) EXACT(__vcmpgts4(int_a, int_b))
EXACT(__vmaxu4(int_a, int_b)) EXACT(__vnegss2(int_a)) EXACT(__vimax3_s16x2(int_a, int_b, int_c))
