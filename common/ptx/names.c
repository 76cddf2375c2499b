/* Names and scopes. Each word has a stack of meanings, the innermost on top. Closing a scope only
 * marks it; its meanings are dropped when their word is next looked at. */
#include "ptx/reader.h"

#include <stdlib.h>

enum { MAX_NUMBER_DIGITS = 9 };

/* A use of a label that has not been resolved. */
struct jump {
    struct name *label;
    struct ptx_operand *target;
    int line;
};

/* nvcc declares registers in families, so %r12 must lead quickly to %r and 12. */
static void find_stem(struct reader *reader, struct name *name, size_t length) {
    size_t stem = length;
    while (stem > 0 && name->text[stem - 1] >= '0' && name->text[stem - 1] <= '9')
        stem--;
    if (stem == length || length - stem > MAX_NUMBER_DIGITS)
        return;
    name->stem = ptx_name(reader, name->text, stem);
    name->number = strtoul(name->text + stem, NULL, 10);
}

struct name *ptx_name(struct reader *reader, const char *text, size_t length) {
    struct name *name = ptx_record(reader, &reader->names, text, length, sizeof *name);
    if (!name->text) {
        name->text = ptx_keep_copy(reader, text, length);
        find_stem(reader, name, length);
    }
    return name;
}

struct name *ptx_expect_name(struct reader *reader) {
    if (reader->token.kind != TOKEN_WORD)
        ptx_fail_expecting(reader, "a name");
    struct name *name = ptx_name(reader, reader->token.text, reader->token.length);
    ptx_advance(reader);
    return name;
}

static struct binding *innermost(struct binding **stack) {
    while (*stack && (*stack)->scope->is_closed)
        *stack = (*stack)->shadowed;
    return *stack;
}

static void push(struct reader *reader, struct binding **stack, const struct scope *scope,
                 struct ptx_operand meaning) {
    struct binding *binding = ptx_scratch(reader, sizeof *binding);
    *binding = (struct binding){innermost(stack), scope, meaning};
    *stack = binding;
}

void ptx_bind(struct reader *reader, struct name *name, const struct scope *scope,
              struct ptx_operand meaning) {
    const struct binding *earlier = innermost(&name->binding);
    if (earlier && earlier->scope->depth >= scope->depth)
        ptx_fail(reader, "%s is declared twice", name->text);
    push(reader, &name->binding, scope, meaning);
}

void ptx_bind_family(struct reader *reader, struct name *stem, enum ptx_type type, uint32_t count) {
    const struct binding *earlier = innermost(&stem->family);
    if (earlier && earlier->scope == reader->scope)
        ptx_fail(reader, "%s is declared twice", stem->text);
    push(reader, &stem->family, reader->scope,
         (struct ptx_operand){.literal = type, .count = count});
}

struct ptx_operand ptx_new_register(struct reader *reader, enum ptx_type type) {
    *(enum ptx_type *)ptx_append(reader, &reader->register_types, sizeof type) = type;
    return (struct ptx_operand){.kind = PTX_REGISTER, .index = reader->register_types.count - 1};
}

const struct binding *ptx_look_up(struct reader *reader, struct name *name) {
    const struct binding *own = innermost(&name->binding);
    const struct binding *family = name->stem ? innermost(&name->stem->family) : NULL;
    while (family && name->number >= family->meaning.count)
        family = family->shadowed;

    /* A member of a family gets its number on first use, so unused ones cost nothing. */
    if (family && (!own || family->scope->depth > own->scope->depth))
        push(reader, &name->binding, family->scope,
             ptx_new_register(reader, family->meaning.literal));
    return name->binding;
}

void ptx_read_label(struct reader *reader, struct ptx_operand *target) {
    int line = reader->token.line;
    struct jump jump = {ptx_expect_name(reader), target, line};
    *(struct jump *)ptx_append(reader, &reader->jumps, sizeof jump) = jump;
}

void ptx_open_scope(struct reader *reader) {
    struct scope *outer = reader->scope, *scope = ptx_scratch(reader, sizeof *scope);
    *scope = (struct scope){
        .outer = outer, .depth = outer ? outer->depth + 1 : 0, .first_jump = reader->jumps.count};
    if (scope->depth > MAX_NESTING)
        ptx_fail(reader, "braces nest more than %d deep", MAX_NESTING);
    reader->scope = scope;
}

void ptx_close_scope(struct reader *reader) {
    struct scope *scope = reader->scope;
    struct jump *jumps = reader->jumps.items;
    size_t unresolved = scope->first_jump;
    for (size_t i = scope->first_jump; i < reader->jumps.count; i++) {
        const struct binding *label = innermost(&jumps[i].label->binding);
        if (label && label->scope == scope && label->meaning.kind == PTX_LABEL) {
            *jumps[i].target = label->meaning;
        } else if (scope->outer == reader->module_scope) {
            reader->token.line = jumps[i].line;
            ptx_fail(reader, "there is no label %s", jumps[i].label->text);
        } else {
            jumps[unresolved++] = jumps[i];
        }
    }
    reader->jumps.count = unresolved;
    scope->is_closed = true;
    reader->scope = scope->outer;
}
