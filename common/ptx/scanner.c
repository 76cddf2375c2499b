/* Cuts PTX text into tokens, one at a time. It uses nothing of <ctype.h>, since the program that
 * it runs in may have set any locale. */
#include "ptx/reader.h"

#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ptx_fail(struct reader *reader, const char *format, ...) {
    char *text = reader->problem->text;
    size_t size = sizeof reader->problem->text;
    int used = snprintf(text, size, "line %d of the PTX: ", reader->token.line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
    longjmp(reader->on_failure, 1);
}

void ptx_fail_expecting(struct reader *reader, const char *wanted) {
    const struct token *token = &reader->token;
    if (token->kind == TOKEN_END)
        ptx_fail(reader, "expected %s, but the text ends", wanted);
    int shown = token->length < 60 ? (int)token->length : 60;
    ptx_fail(reader, "expected %s, not '%.*s'", wanted, shown, token->text);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

/* 16 or more for what is no digit. */
static unsigned digit_value(char c) {
    return is_digit(c) ? c - '0' : (c | 0x20) >= 'a' ? (c | 0x20) - 'a' + 10 : 16;
}

static void move_to(struct reader *reader, const char *place) {
    for (const char *c = reader->next; c < place; c++)
        reader->line += *c == '\n';
    reader->next = place;
}

static void skip_blanks(struct reader *reader) {
    for (;;) {
        const char *c = reader->next;
        if (*c == ' ' || (*c >= '\t' && *c <= '\r')) {
            reader->line += *c == '\n';
            reader->next++;
        } else if (c[0] == '/' && c[1] == '/') {
            reader->next = strchrnul(c, '\n');
        } else if (c[0] == '/' && c[1] == '*') {
            const char *close = memmem(c + 2, reader->end - c - 2, "*/", 2);
            reader->token.line = reader->line;
            if (!close)
                ptx_fail(reader, "a comment is never closed");
            move_to(reader, close + 2);
        } else {
            return;
        }
    }
}

/* Modifiers such as .shared::cta are part of the word. */
static const char *scan_word(const char *c, bool with_suffixes) {
    for (c++;; c++) {
        if (c[0] == ':' && c[1] == ':')
            c++;
        else if (!is_word_character(*c) && !(*c == '.' && with_suffixes))
            return c;
    }
}

static const char *scan_digits(struct reader *reader, const char *first, unsigned base) {
    const char *c = first;
    uint64_t *bits = &reader->token.bits;
    for (*bits = 0; digit_value(*c) < base; c++)
        if (__builtin_mul_overflow(*bits, base, bits) ||
            __builtin_add_overflow(*bits, digit_value(*c), bits))
            ptx_fail(reader, "a number does not fit in 64 bits");
    if (c == first)
        ptx_fail(reader, "a number has no digits");
    return c;
}

static const char *scan_decimal_float(struct reader *reader, const char *first) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        ptx_fail(reader, "out of memory");
    char *end;
    double value = strtod_l(first, &end, plain);
    freelocale(plain);
    memcpy(&reader->token.bits, &value, sizeof value);
    reader->token.literal = PTX_F64;
    return end;
}

static const char *scan_number(struct reader *reader, const char *first) {
    int prefix = first[0] == '0' ? first[1] | 0x20 : 0;
    if (prefix == 'f' || prefix == 'd') {
        reader->token.literal = prefix == 'f' ? PTX_F32 : PTX_F64;
        const char *end = scan_digits(reader, first + 2, 16);
        if (end - first != (prefix == 'f' ? 10 : 18))
            ptx_fail(reader, "a 0%c literal has the wrong number of digits", prefix);
        return end;
    }
    const char *end = first;
    while (is_digit(*end))
        end++;
    if (*end == '.' || (*end | 0x20) == 'e')
        return scan_decimal_float(reader, first);

    reader->token.literal = PTX_S64;
    if (prefix == 'x' || prefix == 'b')
        end = scan_digits(reader, first + 2, prefix == 'x' ? 16 : 2);
    else
        end = scan_digits(reader, first, first[0] == '0' ? 8 : 10);
    return *end == 'U' ? end + 1 : end;
}

static const char *scan_string(struct reader *reader, const char *c) {
    for (c++; *c != '"'; c++) {
        c += *c == '\\';
        if (*c == '\0' || *c == '\n')
            ptx_fail(reader, "a string is never closed");
    }
    return c + 1;
}

void ptx_advance(struct reader *reader) {
    skip_blanks(reader);
    struct token *token = &reader->token;
    const char *c = token->text = reader->next;
    token->line = reader->line;
    if (c == reader->end) {
        token->kind = TOKEN_END;
    } else if (is_digit(c[0]) || (c[0] == '.' && is_digit(c[1]))) {
        token->kind = TOKEN_NUMBER;
        c = scan_number(reader, c);
    } else if (is_word_character(c[0]) || (c[0] == '%' && is_word_character(c[1]))) {
        token->kind = TOKEN_WORD;
        c = scan_word(c, true);
    } else if (c[0] == '.') {
        token->kind = TOKEN_DIRECTIVE;
        c = scan_word(c, false);
    } else if (c[0] == '"') {
        token->kind = TOKEN_STRING;
        c = scan_string(reader, c);
    } else if (c[0] > ' ' && c[0] <= '~') {
        token->kind = TOKEN_PUNCTUATION;
        c++;
    } else {
        ptx_fail(reader, "stray byte 0x%02x", (unsigned char)c[0]);
    }
    token->length = c - token->text;
    reader->next = c;
}

bool ptx_accept_word(struct reader *reader, const char *text) {
    const struct token *token = &reader->token;
    if (token->text[0] != text[0] || strncmp(token->text, text, token->length) != 0 ||
        text[token->length] != '\0')
        return false;
    ptx_advance(reader);
    return true;
}

bool ptx_accept(struct reader *reader, char punctuation) {
    if (!ptx_at(reader, punctuation))
        return false;
    ptx_advance(reader);
    return true;
}

void ptx_expect(struct reader *reader, char punctuation) {
    if (!ptx_accept(reader, punctuation))
        ptx_fail_expecting(reader, (char[]){'\'', punctuation, '\'', '\0'});
}

uint64_t ptx_expect_number(struct reader *reader, uint64_t limit) {
    if (reader->token.kind != TOKEN_NUMBER || reader->token.literal != PTX_S64)
        ptx_fail_expecting(reader, "a whole number");
    uint64_t number = reader->token.bits;
    if (number > limit)
        ptx_fail(reader, "%" PRIu64 " is over the limit of %" PRIu64, number, limit);
    ptx_advance(reader);
    return number;
}

/* Reads what follows a backslash. Bytes outside ASCII come as three octal digits. */
static char unescape(const char **cursor) {
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    const char *first = *cursor;
    unsigned byte = 0;
    while (*cursor < first + 3 && digit_value(**cursor) < 8)
        byte = 8 * byte + digit_value(*(*cursor)++);
    if (*cursor > first)
        return (char)byte;
    const char *letter = strchr(letters, *(*cursor)++);
    return letter ? controls[letter - letters] : *first;
}

const char *ptx_expect_string(struct reader *reader) {
    const struct token *token = &reader->token;
    if (token->kind != TOKEN_STRING)
        ptx_fail_expecting(reader, "a string");
    char *string = ptx_keep(reader, token->length), *out = string;
    for (const char *c = token->text + 1; c < token->text + token->length - 1; out++) {
        *out = *c++;
        if (*out == '\\')
            *out = unescape(&c);
    }
    ptx_advance(reader);
    return string;
}

void ptx_skip_past(struct reader *reader, char punctuation) {
    while (reader->token.kind != TOKEN_END && !ptx_at(reader, punctuation))
        ptx_advance(reader);
    ptx_expect(reader, punctuation);
}

void ptx_skip_section(struct reader *reader) {
    if (!ptx_at(reader, '{'))
        ptx_fail_expecting(reader, "'{'");
    const char *close = memchr(reader->next, '}', reader->end - reader->next);
    if (!close)
        ptx_fail(reader, "a section is never closed");
    move_to(reader, close + 1);
    ptx_advance(reader);
}
