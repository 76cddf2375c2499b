/** @file
 *  What the parts of the PTX reader share. Nothing outside this folder includes it.
 *
 *  The reader is one pass of recursive descent. All its memory comes from two arenas, so an error
 *  simply jumps back to ptx_read(), which frees them.
 */
#ifndef CUCLINIC_PTX_READER_H
#define CUCLINIC_PTX_READER_H

#include "ptx/module.h"

#include <setjmp.h>

/** How deep braces, or the parts of an expression, may nest. */
enum { MAX_NESTING = 200 };

/** What a token is. */
enum token_kind {
    TOKEN_END,
    TOKEN_WORD,      /**< a name, with any dotted suffixes: %r1, %tid.x, ld.global.f32 */
    TOKEN_DIRECTIVE, /**< a dot and one word: .reg, .f32 */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATION, /**< one character */
};

/** A token. */
struct token {
    enum token_kind kind;
    const char *text;
    size_t length;
    int line;
    enum ptx_type literal; /**< of a number */
    uint64_t bits;         /**< of a number */
};

/** A growing array in an arena. */
struct list {
    void *items;
    size_t count, capacity;
};

/** A hash table from bytes to records of one size. */
struct table {
    struct table_entry **slots;
    size_t count, capacity;
};

/** A pair of braces, or the module. */
struct scope {
    struct scope *outer;
    int depth;
    bool is_closed;
    size_t first_jump; /**< the jumps from here on were written inside it */
};

/** What a name means within one scope. */
struct binding {
    struct binding *shadowed;
    const struct scope *scope;
    struct ptx_operand meaning;
};

/** All that is known of one word. */
struct name {
    const char *text;
    struct binding *binding;
    struct binding *family; /**< from `.reg .b32 %r<9>`, on %r: the type and the count */
    struct name *stem;      /**< %r for %r12; NULL if it does not end in a number */
    uint32_t number;
    const struct ptx_instruction *decoded; /**< as an opcode with its modifiers */
};

/** The state of one call of ptx_read(). */
struct reader {
    const char *next, *end; /**< the text not yet scanned; a zero byte follows it */
    int line, nesting;
    struct token token;
    jmp_buf on_failure;
    struct ptx_problem *problem;

    struct ptx_module *module;
    struct ptx_arena *scratch;
    struct table names, files, places;
    struct list functions, variables, locations, initial, references;
    struct scope *scope, *module_scope;

    /* The function being read. */
    struct list instructions, register_types, jumps, operands;
    const struct ptx_location *location;
    uint32_t unused_bytes; /**< of the next instruction */
};

/* memory.c */

/** Zeroed memory that lasts as long as the module. */
void *ptx_keep(struct reader *reader, size_t bytes);
/** A copy of @p bytes of @p data, and a zero byte, that lasts as long as the module. */
void *ptx_keep_copy(struct reader *reader, const void *data, size_t bytes);
/** Zeroed memory that lasts until the reading ends. */
void *ptx_scratch(struct reader *reader, size_t bytes);
/** Frees all that came from @p arena. */
void ptx_free_arena(struct ptx_arena *arena);
/** Adds a zeroed item of @p bytes to @p list. Earlier items may move. */
void *ptx_append(struct reader *reader, struct list *list, size_t bytes);
/** The record of @p bytes for @p key, zeroed if it is new. It never moves. */
void *ptx_record(struct reader *reader, struct table *table, const void *key, size_t key_length,
                 size_t bytes);

/* scanner.c */

/** Gives up on the module, naming the present line. */
_Noreturn void ptx_fail(struct reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/** Gives up because the present token is not @p wanted. */
_Noreturn void ptx_fail_expecting(struct reader *reader, const char *wanted);
/** Moves to the next token. */
void ptx_advance(struct reader *reader);
/** Moves past the token if it is the word or directive @p text. */
bool ptx_accept_word(struct reader *reader, const char *text);
/** Moves past the token if it is @p punctuation. */
bool ptx_accept(struct reader *reader, char punctuation);
/** Moves past @p punctuation, or fails. */
void ptx_expect(struct reader *reader, char punctuation);
/** Reads a whole number of at most @p limit. */
uint64_t ptx_expect_number(struct reader *reader, uint64_t limit);
/** Reads a string, with its escapes undone. */
const char *ptx_expect_string(struct reader *reader);
/** Moves past the next @p punctuation. */
void ptx_skip_past(struct reader *reader, char punctuation);
/** Moves past a `{ }` block of debugging data, without looking at what it holds. */
void ptx_skip_section(struct reader *reader);

/** Whether the token is @p punctuation. */
static inline bool ptx_at(const struct reader *reader, char punctuation) {
    return reader->token.kind == TOKEN_PUNCTUATION && reader->token.text[0] == punctuation;
}

/* names.c */

/** The one record of this word. */
struct name *ptx_name(struct reader *reader, const char *text, size_t length);
/** Reads a word. */
struct name *ptx_expect_name(struct reader *reader);
/** Gives @p name a meaning until @p scope closes. */
void ptx_bind(struct reader *reader, struct name *name, const struct scope *scope,
              struct ptx_operand meaning);
/** Declares @p count registers whose names are @p stem and a number. */
void ptx_bind_family(struct reader *reader, struct name *stem, enum ptx_type type, uint32_t count);
/** A register that the present function has not used yet. */
struct ptx_operand ptx_new_register(struct reader *reader, enum ptx_type type);
/** What @p name means here, or NULL. */
const struct binding *ptx_look_up(struct reader *reader, struct name *name);
/** Reads the name of a label, which may come later; @p target is set when its scope closes. */
void ptx_read_label(struct reader *reader, struct ptx_operand *target);
/** Enters a scope. */
void ptx_open_scope(struct reader *reader);
/** Leaves a scope, and resolves the jumps to its labels. */
void ptx_close_scope(struct reader *reader);

/* vocabulary.c */

/** The instruction, with no operands yet, that @p spelling stands for. */
const struct ptx_instruction *ptx_decode_spelling(struct reader *reader, struct name *spelling);
/** Moves past a type, if that is the token; else PTX_NO_TYPE. */
enum ptx_type ptx_accept_type(struct reader *reader);
/** Moves past a state space, if that is the token; else PTX_GENERIC. */
enum ptx_space ptx_accept_space(struct reader *reader);
/** Binds the special registers and the other names that PTX predefines. */
void ptx_bind_predefined(struct reader *reader);

/* constants.c, declarations.c, statements.c, fusion.c, locations.c */

/** Reads a constant expression, as an immediate. */
struct ptx_operand ptx_read_constant(struct reader *reader);
/** Reads `+ 8` or `- 8` if it is there; else 0. */
int64_t ptx_read_offset(struct reader *reader);
/** Reads .visible, .extern and the like, if there is one. */
enum ptx_linkage ptx_read_linkage(struct reader *reader);
/** Reads a declaration of registers or variables, with its semicolon. */
void ptx_read_declaration(struct reader *reader, enum ptx_linkage linkage);
/** Reads one parameter of a function. */
struct ptx_operand ptx_read_parameter(struct reader *reader);
/** Reads the statements of a function, from its opening brace, and closes the present scope. */
void ptx_read_body(struct reader *reader);
/** Turns additions of products into fused multiply-adds, in the function just read. */
void ptx_fuse_products(struct reader *reader);
/** Reads what follows `.loc`. */
void ptx_read_location(struct reader *reader);
/** Reads what follows `.file`. */
void ptx_read_file(struct reader *reader);
/** Gives each location its file's name. nvcc lists the files last. */
void ptx_name_files(struct reader *reader);

#endif
