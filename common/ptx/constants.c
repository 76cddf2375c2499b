/* Constant expressions. nvcc writes only literals, but inline assembly may hold the likes of
 * (0xf0 & 0xcc) | 0xaa. Integers are 64 bits wide and wrap. */
#include "ptx/reader.h"

#include <string.h>

static struct ptx_operand read_binary(struct reader *reader, int lowest_precedence);

static uint64_t integer_of(struct reader *reader, struct ptx_operand operand) {
    if (operand.literal != PTX_S64)
        ptx_fail(reader, "arithmetic on a floating-point constant is not supported");
    return (uint64_t)operand.value;
}

static struct ptx_operand negate(struct ptx_operand operand) {
    uint64_t bits = (uint64_t)operand.value;
    if (operand.literal == PTX_S64)
        operand.value = (int64_t)-bits;
    else
        operand.value = (int64_t)(bits ^ 1ull << (8 * ptx_type_bytes(operand.literal) - 1));
    return operand;
}

static struct ptx_operand read_unary(struct reader *reader) {
    struct ptx_operand result = {.kind = PTX_IMMEDIATE, .literal = PTX_S64};
    if (++reader->nesting > MAX_NESTING)
        ptx_fail(reader, "an expression nests more than %d deep", MAX_NESTING);

    if (reader->token.kind == TOKEN_NUMBER) {
        result.literal = reader->token.literal;
        result.value = (int64_t)reader->token.bits;
        ptx_advance(reader);
    } else if (ptx_accept(reader, '-')) {
        result = negate(read_unary(reader));
    } else if (ptx_accept(reader, '+')) {
        result = read_unary(reader);
    } else if (ptx_accept(reader, '~')) {
        result.value = (int64_t)~integer_of(reader, read_unary(reader));
    } else if (ptx_accept(reader, '!')) {
        result.value = !integer_of(reader, read_unary(reader));
    } else if (ptx_accept(reader, '(')) {
        result = ptx_read_constant(reader);
        ptx_expect(reader, ')');
    } else {
        ptx_fail_expecting(reader, "a value");
    }
    reader->nesting--;
    return result;
}

/* As in C; 0 if the token is no operator. < and > stand for the shifts. */
static int precedence(const struct token *token) {
    static const unsigned char table[128] = {['|'] = 1, ['^'] = 2, ['&'] = 3, ['<'] = 4, ['>'] = 4,
                                             ['+'] = 5, ['-'] = 5, ['*'] = 6, ['/'] = 6};
    return token->kind == TOKEN_PUNCTUATION ? table[(int)token->text[0]] : 0;
}

static uint64_t apply(struct reader *reader, char sign, uint64_t a, uint64_t b) {
    switch (sign) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return a << (b & 63);
    case '>':
        return (uint64_t)((int64_t)a >> (b & 63));
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        if (b == 0)
            ptx_fail(reader, "a constant is divided by zero");
        return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
    }
}

static struct ptx_operand read_binary(struct reader *reader, int lowest_precedence) {
    struct ptx_operand left = read_unary(reader);
    while (precedence(&reader->token) >= lowest_precedence) {
        int level = precedence(&reader->token);
        char sign = reader->token.text[0];
        ptx_advance(reader);
        if (strchr("<>", sign))
            ptx_expect(reader, sign);
        uint64_t right = integer_of(reader, read_binary(reader, level + 1));
        left.value = (int64_t)apply(reader, sign, integer_of(reader, left), right);
    }
    return left;
}

struct ptx_operand ptx_read_constant(struct reader *reader) {
    return read_binary(reader, 1);
}

int64_t ptx_read_offset(struct reader *reader) {
    if (!ptx_at(reader, '+') && !ptx_at(reader, '-'))
        return 0;
    return (int64_t)integer_of(reader, ptx_read_constant(reader));
}
