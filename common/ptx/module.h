/** @file
 *  A PTX module, read from its text and checked: every index in it is in range.
 */
#ifndef CUCLINIC_PTX_MODULE_H
#define CUCLINIC_PTX_MODULE_H

#include "ptx/instruction.h"

#include <stddef.h>

/** Who can see a name. Other modules of a program built with -rdc=true see all but INTERNAL. */
enum ptx_linkage {
    PTX_INTERNAL,
    PTX_VISIBLE,
    PTX_WEAK_LINKAGE, /**< .weak or .common: several modules may define it */
    PTX_EXTERN,       /**< declared here and not defined; also dynamic shared memory */
};

/** An address within an initialiser, which only the loader can fill in. */
struct ptx_reference {
    uint64_t offset;           /**< where it goes in the variable */
    unsigned bytes;            /**< 8, 4, or 1 for a byte picked by a mask, as in 0xff00(symbol) */
    unsigned shift;            /**< the address is first shifted right by this many bits */
    bool is_generic;           /**< generic(symbol), rather than the address within its own space */
    struct ptx_operand target; /**< a PTX_VARIABLE with its offset, or a PTX_FUNCTION */
};

/** Marks a variable that belongs to no function. */
enum { PTX_MODULE_SCOPE = -1 };

/** A variable of any state space. Parameters and the .param variables of calls are among them. */
struct ptx_variable {
    const char *name;
    enum ptx_space space;
    enum ptx_type type; /**< of its elements */
    enum ptx_linkage linkage;
    bool is_managed;
    int function;       /**< the function that declares it, or PTX_MODULE_SCOPE */
    uint32_t alignment; /**< a power of two */
    uint64_t bytes;     /**< 0 for an array of unstated size, such as dynamic shared memory */

    const uint8_t *initial; /**< its first `initial_bytes`; the rest are zero */
    uint64_t initial_bytes;
    uint32_t reference_count;
    const struct ptx_reference *references;
};

/** A kernel or a device function. Its declarations and its definition are one entry. */
struct ptx_function {
    const char *name;
    bool is_kernel;
    bool is_defined; /**< false for vprintf, malloc and functions of other modules */
    enum ptx_linkage linkage;

    /** Each is a PTX_VARIABLE in the param space or, in hand-written PTX, a PTX_REGISTER. A
     *  function that is not defined has neither results nor parameters here. */
    uint32_t result_count, parameter_count;
    const struct ptx_operand *results, *parameters;

    /** The registers that it uses, numbered from 0, those of nested scopes included. */
    uint32_t register_count;
    const enum ptx_type *register_types;

    /** It declares the module's variables from `first_variable` on, its parameters first. */
    uint32_t first_variable, variable_count;

    /** The last is always an unguarded `ret`, added by the reader. */
    uint32_t instruction_count;
    const struct ptx_instruction *instructions;

    uint32_t max_threads[3];      /**< .maxntid; zeros if it has none */
    uint32_t required_threads[3]; /**< .reqntid; zeros if it has none */
    bool uses_clusters;           /**< it must be launched in clusters */
};

/** A module. It owns all that it points to, and does not need the text that it was read from. */
struct ptx_module {
    int version;   /**< of PTX: 90 for 9.0 */
    int target;    /**< 75 for sm_75 */
    bool is_debug; /**< built with -G */
    uint32_t function_count, variable_count;
    const struct ptx_function *functions;
    const struct ptx_variable *variables;
    struct ptx_arena *arena;
};

/** Why a module could not be read, such as "line 12 of the PTX: expected ';'". */
struct ptx_problem {
    char text[256];
};

/** Reads @p length bytes of PTX. On failure it returns NULL and fills in @p problem. An
 *  instruction that it does not know is no failure: see ptx_instruction::unknown. */
struct ptx_module *ptx_read(const char *text, size_t length, struct ptx_problem *problem);

/** Frees @p module, which may be NULL. */
void ptx_free(struct ptx_module *module);

#endif
