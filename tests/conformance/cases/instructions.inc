/* Every family of instructions. */
#include "compare.inc"
#include "convert.inc"
#include "float.inc"
#include "integer.inc"
#include "memory.inc"
#include "warp.inc"
