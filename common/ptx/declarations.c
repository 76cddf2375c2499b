/* Declarations of registers, variables and parameters, and the initialisers of variables. */
#include "ptx/reader.h"

#include <string.h>

#define MAX_VARIABLE_BYTES (1ull << 48)
enum { MAX_ALIGNMENT = 1 << 30 };

/* What stands before the names in a declaration. */
struct specifiers {
    bool is_register;
    unsigned vector;
    struct ptx_variable variable;
};

enum ptx_linkage ptx_read_linkage(struct reader *reader) {
    if (ptx_accept_word(reader, ".visible"))
        return PTX_VISIBLE;
    if (ptx_accept_word(reader, ".weak") || ptx_accept_word(reader, ".common"))
        return PTX_WEAK_LINKAGE;
    return ptx_accept_word(reader, ".extern") ? PTX_EXTERN : PTX_INTERNAL;
}

static uint32_t read_alignment(struct reader *reader) {
    uint32_t alignment = ptx_expect_number(reader, MAX_ALIGNMENT);
    if (alignment == 0 || (alignment & (alignment - 1)))
        ptx_fail(reader, "an alignment of %u is not a power of two", alignment);
    return alignment;
}

static void read_specifier(struct reader *reader, struct specifiers *specifiers) {
    struct ptx_variable *variable = &specifiers->variable;
    enum ptx_type type = ptx_accept_type(reader);
    if (type != PTX_NO_TYPE) {
        variable->type = type;
    } else if (ptx_accept_word(reader, ".align")) {
        variable->alignment = read_alignment(reader);
    } else if (ptx_accept_word(reader, ".v2")) {
        specifiers->vector = 2;
    } else if (ptx_accept_word(reader, ".v4")) {
        specifiers->vector = 4;
    } else if (ptx_accept_word(reader, ".attribute")) {
        ptx_expect(reader, '(');
        variable->is_managed = ptx_accept_word(reader, ".managed");
        ptx_expect(reader, ')');
    } else if (ptx_accept_word(reader, ".ptr")) { /* the rest describes what it points to */
        ptx_accept_space(reader);
        if (ptx_accept_word(reader, ".align"))
            read_alignment(reader);
    } else {
        ptx_fail_expecting(reader, "a type");
    }
}

static struct specifiers read_specifiers(struct reader *reader) {
    struct specifiers specifiers = {.vector = 1, .is_register = ptx_accept_word(reader, ".reg")};
    struct ptx_variable *variable = &specifiers.variable;
    if (!specifiers.is_register) {
        variable->space = ptx_accept_space(reader);
        if (variable->space == PTX_GENERIC)
            ptx_fail_expecting(reader, "a declaration");
    } else if (reader->scope == reader->module_scope) {
        ptx_fail(reader, "a register is declared outside any function");
    }
    while (reader->token.kind == TOKEN_DIRECTIVE || variable->type == PTX_NO_TYPE)
        read_specifier(reader, &specifiers);
    if (variable->type == PTX_PRED && !specifiers.is_register)
        ptx_fail(reader, "only a register can be a predicate");

    variable->function = PTX_MODULE_SCOPE;
    variable->bytes = ptx_type_bytes(variable->type) * specifiers.vector;
    if (variable->alignment == 0)
        variable->alignment = variable->bytes;
    return specifiers;
}

/* A vector register is its components, v.x and so on, and a name for them all. */
static struct ptx_operand declare_components(struct reader *reader, const char *vector,
                                             const struct specifiers *specifiers) {
    struct ptx_operand *elements = ptx_keep(reader, specifiers->vector * sizeof *elements);
    char *text = ptx_scratch(reader, strlen(vector) + sizeof ".x");
    char *letter = stpcpy(stpcpy(text, vector), ".");
    for (unsigned i = 0; i < specifiers->vector; i++) {
        *letter = "xyzw"[i];
        elements[i] = ptx_new_register(reader, specifiers->variable.type);
        ptx_bind(reader, ptx_name(reader, text, strlen(text)), reader->scope, elements[i]);
    }
    return (struct ptx_operand){
        .kind = PTX_VECTOR, .count = specifiers->vector, .elements = elements};
}

static struct ptx_operand declare_register(struct reader *reader, struct name *name,
                                           const struct specifiers *specifiers) {
    struct ptx_operand meaning = specifiers->vector > 1
                                     ? declare_components(reader, name->text, specifiers)
                                     : ptx_new_register(reader, specifiers->variable.type);
    ptx_bind(reader, name, reader->scope, meaning);
    return meaning;
}

static struct ptx_variable *variable_at(const struct reader *reader, uint32_t index) {
    return (struct ptx_variable *)reader->variables.items + index;
}

static struct ptx_operand declare_variable(struct reader *reader, struct name *name,
                                           struct ptx_variable variable) {
    variable.name = name->text;
    while (ptx_accept(reader, '[')) {
        uint64_t limit = MAX_VARIABLE_BYTES / (variable.bytes ? variable.bytes : 1);
        variable.bytes *= ptx_at(reader, ']') ? 0 : ptx_expect_number(reader, limit);
        ptx_expect(reader, ']');
    }

    /* An extern declaration and the definition are one variable. */
    const struct binding *earlier = ptx_look_up(reader, name);
    if (earlier && earlier->scope == reader->scope && earlier->meaning.kind == PTX_VARIABLE) {
        struct ptx_variable *same = variable_at(reader, earlier->meaning.index);
        bool was_extern = same->linkage == PTX_EXTERN;
        if (was_extern)
            *same = variable;
        if (was_extern || variable.linkage == PTX_EXTERN)
            return earlier->meaning;
    }
    struct ptx_operand meaning = {.kind = PTX_VARIABLE, .index = reader->variables.count};
    *(struct ptx_variable *)ptx_append(reader, &reader->variables, sizeof variable) = variable;
    ptx_bind(reader, name, reader->scope, meaning);
    return meaning;
}

/* symbol or generic(symbol), with an offset. */
static void read_reference(struct reader *reader, unsigned bytes, unsigned shift) {
    struct ptx_reference reference = {
        .offset = reader->initial.count, .bytes = bytes, .shift = shift};
    struct name *name = ptx_expect_name(reader);
    reference.is_generic = strcmp(name->text, "generic") == 0 && ptx_accept(reader, '(');
    if (reference.is_generic) {
        name = ptx_expect_name(reader);
        ptx_expect(reader, ')');
    }
    const struct binding *symbol = ptx_look_up(reader, name);
    if (!symbol || (symbol->meaning.kind != PTX_VARIABLE && symbol->meaning.kind != PTX_FUNCTION))
        ptx_fail(reader, "there is no variable or function %s", name->text);
    reference.target = symbol->meaning;
    reference.target.value = ptx_read_offset(reader);
    *(struct ptx_reference *)ptx_append(reader, &reader->references, sizeof reference) = reference;
}

/* A constant, an address, or one byte of either, as in 0xff00(symbol). */
static void read_element(struct reader *reader, enum ptx_type type) {
    unsigned bytes = ptx_type_bytes(type);
    uint64_t bits = 0;
    if (bytes > sizeof bits)
        ptx_fail(reader, "a 128-bit initialiser is not supported");
    if (reader->token.kind == TOKEN_WORD) {
        read_reference(reader, bytes, 0);
    } else {
        struct ptx_operand constant = ptx_read_constant(reader);
        bits = ptx_immediate(&constant, type);
    }
    if (bits != 0 && ptx_accept(reader, '(')) {
        unsigned shift = __builtin_ctzll(bits);
        bits = 0;
        if (reader->token.kind == TOKEN_WORD)
            read_reference(reader, 1, shift);
        else
            bits = (uint64_t)ptx_read_constant(reader).value >> shift & 0xff;
        ptx_expect(reader, ')');
    }
    for (unsigned i = 0; i < bytes; i++)
        *(uint8_t *)ptx_append(reader, &reader->initial, 1) = bits >> 8 * i;
}

static void read_initialiser(struct reader *reader, struct ptx_variable *variable) {
    reader->initial.count = reader->references.count = 0;
    if (!ptx_accept(reader, '{')) {
        read_element(reader, variable->type);
    } else if (!ptx_accept(reader, '}')) {
        do
            read_element(reader, variable->type);
        while (ptx_accept(reader, ','));
        ptx_expect(reader, '}');
    }

    if (variable->bytes == 0)
        variable->bytes = reader->initial.count;
    if (reader->initial.count > variable->bytes)
        ptx_fail(reader, "%s has more values than elements", variable->name);
    variable->initial_bytes = reader->initial.count;
    variable->initial = ptx_keep_copy(reader, reader->initial.items, reader->initial.count);
    variable->reference_count = reader->references.count;
    variable->references = ptx_keep_copy(reader, reader->references.items,
                                         reader->references.count * sizeof(struct ptx_reference));
}

void ptx_read_declaration(struct reader *reader, enum ptx_linkage linkage) {
    struct specifiers specifiers = read_specifiers(reader);
    specifiers.variable.linkage = linkage;
    do {
        struct name *name = ptx_expect_name(reader);
        if (!specifiers.is_register) {
            uint32_t index = declare_variable(reader, name, specifiers.variable).index;
            if (ptx_accept(reader, '='))
                read_initialiser(reader, variable_at(reader, index));
        } else if (specifiers.vector == 1 && ptx_accept(reader, '<')) {
            uint32_t count = ptx_expect_number(reader, UINT32_MAX);
            ptx_bind_family(reader, name, specifiers.variable.type, count);
            ptx_expect(reader, '>');
        } else {
            declare_register(reader, name, &specifiers);
        }
    } while (ptx_accept(reader, ','));
    ptx_expect(reader, ';');
}

struct ptx_operand ptx_read_parameter(struct reader *reader) {
    struct specifiers specifiers = read_specifiers(reader);
    if (specifiers.is_register ? specifiers.vector > 1 : specifiers.variable.space != PTX_PARAM)
        ptx_fail(reader, "a parameter must be a .param variable or a scalar register");
    struct name *name = ptx_expect_name(reader);
    return specifiers.is_register ? declare_register(reader, name, &specifiers)
                                  : declare_variable(reader, name, specifiers.variable);
}
