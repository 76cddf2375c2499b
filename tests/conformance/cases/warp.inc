/* Shuffles, votes, matches, reductions and barriers, and the registers that place a thread. */
#define SHUFFLE_WITHIN(mode, bounds) CASE("shfl.sync." mode ".b32 r32|p, int_a, count_c, " bounds ", -1")
#define SHUFFLE(mode, clamp) \
    SHUFFLE_WITHIN(mode, clamp) SHUFFLE_WITHIN(mode, "0x1000 + " clamp) SHUFFLE_WITHIN(mode, "0x1c00 + " clamp) SHUFFLE_WITHIN(mode, "11") \
    CASE("shfl.sync." mode ".b32 r32, float_a, 3, " clamp ", 0xffffffff")
SHUFFLE("up", "0") SHUFFLE("down", "31") SHUFFLE("bfly", "31") SHUFFLE("idx", "31")

/* Each runs on the whole warp, and then on the lanes where truth_b holds. */
#define WHOLE_AND_PART(before, text) \
    CASE(before text ", -1") CASE(before "vote.sync.ballot.b32 t32, truth_b, -1; @truth_b " text ", t32")
#define VOTE(text) WHOLE_AND_PART("setp.lt.u32 tp, count_b, 38; ", text)
VOTE("vote.sync.all.pred p, tp") VOTE("vote.sync.any.pred p, !tp") VOTE("vote.sync.uni.pred p, tp") VOTE("vote.ballot.sync.b32 r32, !truth_a")
WHOLE_AND_PART("", "match.any.sync.b32 r32, count_c") WHOLE_AND_PART("", "match.any.sync.b64 r32, long_c")
WHOLE_AND_PART("", "match.all.sync.b32 r32|p, int_b") WHOLE_AND_PART("", "match.all.sync.b64 r32, long_b")
#define REDUX(op) WHOLE_AND_PART("", "redux.sync." op " r32, int_c")
REDUX("add.s32") REDUX("min.s32") REDUX("min.u32") REDUX("max.s32") REDUX("max.u32") REDUX("and.b32") REDUX("or.b32") REDUX("xor.b32")
CASE("bar.warp.sync -1; activemask.b32 r32")

CASE("bar.red.popc.u32 r32, 0, truth_a") CASE("barrier.red.popc.aligned.u32 r32, 1, 128, !truth_a")
CASE("setp.lt.u32 tp, count_b, 64; bar.red.and.pred p, 0, tp; bar.red.or.pred q, 0, !tp")
CASE("st.shared.b32 [in_shared], int_c; bar.sync 0; mov.u32 t32, %tid.x; mad.lo.s32 t32, t32, -2, 127; mad.wide.s32 t64, t32, 32, in_shared; ld.shared.b32 r32, [t64]")

#define SPECIAL(name) CASE("mov.u32 r32, %" name)
SPECIAL("tid.x") SPECIAL("tid.y") SPECIAL("ntid.x") SPECIAL("ntid.z") SPECIAL("ctaid.x") SPECIAL("nctaid.x") SPECIAL("nctaid.y")
SPECIAL("laneid") SPECIAL("lanemask_eq") SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt") SPECIAL("lanemask_ge")
SPECIAL("dynamic_smem_size")

/* Lanes that part ways, and meet again. */
CASE("and.b32 t32, count_a, 7; again: mad.lo.u32 r32, r32, 3, int_b; sub.s32 t32, t32, 1; setp.ge.s32 tp, t32, 0; @tp bra again; redux.sync.add.u32 s32, r32, -1")
CASE("ways: .branchtargets one, two, three; rem.u32 t32, count_c, 3; brx.idx t32, ways; one: add.u32 r32, r32, 1; two: add.u32 r32, r32, int_a; three: add.u32 r32, r32, 4")
