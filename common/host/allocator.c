// The linker's --wrap sends only the program's own allocations here. free() and realloc() are
// replaced for every library, because a block that the program made may be freed by any of them,
// and a record that outlived its block would raise a false alarm. The usual delete calls free().
//
// The allocator behind all this is the C library's, or another that the program has chosen, such
// as a sanitizer's or jemalloc.
#include "host/allocator.h"

#include "base/interpose.h"
#include "base/libraries.h"
#include "host/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct link_map *allocator;
static bool is_c_library;

void allocator_begin(void) {
    allocator = library_defining("free", library_own());
    is_c_library = library_is_named(allocator, "libc.");
}

void allocator_watch(void) {
    // The executable's calls of its own free() cannot be seen.
    heap_set_tracking(allocator == library_first() ? "the program has an allocator built in"
                                                   : NULL);
}

// The function `name` of the library behind the layer. dlsym() would itself call free().
static void *next_function(void *_Atomic *found, const char *name) {
    for (const struct link_map *library = *found ? NULL : library_own()->l_next; library && !*found;
         library = library->l_next)
        *found = library_function(library, name);
    return *found;
}

// The same of the allocator, which may also be ahead of the layer.
static void *allocator_function(void *_Atomic *found, const char *name) {
    if (!*found)
        *found = find_first_original(name);
    return *found;
}

static void free_by(void (*original)(void *), void *start, void *caller) {
    if (is_c_library)
        start = heap_retire(start, caller);
    else // holding the block back would hide its use after free from a sanitizer
        heap_forget(start);
    original(start);
}

static void *realloc_by(void *(*original)(void *, size_t), void *start, size_t bytes,
                        void *caller) {
    bool was_tracked = heap_forget(start);
    void *moved = original(start, bytes);
    return was_tracked ? heap_track(moved, bytes, caller) : moved;
}

// The loader leads calls to these two when the layer is first, or from a library ahead of it that
// only watches the heap.

EXPORT void free(void *start) {
    static void *_Atomic found;
    if (start)
        free_by(next_function(&found, "free"), start, __builtin_return_address(0));
}

EXPORT void *realloc(void *start, size_t bytes) {
    static void *_Atomic found;
    return realloc_by(next_function(&found, "realloc"), start, bytes, __builtin_return_address(0));
}

// Where the layer is not first, allocator_replacement() leads calls to these two.

static void replaced_free(void *start) {
    static void *_Atomic found;
    free_by(allocator_function(&found, "free"), start, __builtin_return_address(0));
}

static void *replaced_realloc(void *start, size_t bytes) {
    static void *_Atomic found;
    return realloc_by(allocator_function(&found, "realloc"), start, bytes,
                      __builtin_return_address(0));
}

EXPORT void *__wrap_realloc(void *start, size_t bytes) {
    return heap_track(replaced_realloc(start, bytes), bytes, __builtin_return_address(0));
}

EXPORT void *__wrap_malloc(size_t bytes) {
    return heap_track(malloc(bytes), bytes, __builtin_return_address(0));
}

EXPORT void *__wrap_calloc(size_t count, size_t size) {
    return heap_track(calloc(count, size), count * size, __builtin_return_address(0));
}

EXPORT void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return heap_track(aligned_alloc(alignment, bytes), bytes, __builtin_return_address(0));
}

EXPORT int __wrap_posix_memalign(void **start, size_t alignment, size_t bytes) {
    int error = posix_memalign(start, alignment, bytes);
    if (!error)
        heap_track(*start, bytes, __builtin_return_address(0));
    return error;
}

// operator new and operator new[]
void *_Znwm(size_t bytes);
void *_Znam(size_t bytes);

EXPORT void *__wrap__Znwm(size_t bytes) {
    return heap_track(_Znwm(bytes), bytes, __builtin_return_address(0));
}

EXPORT void *__wrap__Znam(size_t bytes) {
    return heap_track(_Znam(bytes), bytes, __builtin_return_address(0));
}

// Another allocator has a delete and a delete[] of its own, each with and without the size.
static const char *const delete_names[] = {"_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"};

static void delete_as(int form, void *start, size_t bytes) {
    static void *_Atomic found[4];
    void (*original)(void *, size_t) = allocator_function(&found[form], delete_names[form]);
    heap_forget(start);
    original(start, bytes);
}

static void delete_one(void *start) {
    delete_as(0, start, 0);
}

static void delete_array(void *start) {
    delete_as(1, start, 0);
}

static void delete_sized(void *start, size_t bytes) {
    delete_as(2, start, bytes);
}

static void delete_sized_array(void *start, size_t bytes) {
    delete_as(3, start, bytes);
}

void *allocator_replacement(const struct link_map *library, const char *name) {
    static void *const deletes[] = {delete_one, delete_array, delete_sized, delete_sized_array};
    if (library == allocator && !is_c_library)
        return NULL;
    if (strcmp(name, "realloc") == 0 && library == library_first())
        return __wrap_realloc;
    if (strcmp(name, "free") == 0 && library_defining(name, NULL) != library_own())
        return replaced_free;
    if (strcmp(name, "realloc") == 0 && library_defining(name, NULL) != library_own())
        return replaced_realloc;
    for (size_t i = 0; !is_c_library && i < sizeof deletes / sizeof *deletes; i++)
        if (strcmp(name, delete_names[i]) == 0 && library_function(allocator, name))
            return deletes[i];
    if (library != library_first())
        return NULL;
    char wrapper[32]; // g++ has not given the linker --wrap
    snprintf(wrapper, sizeof wrapper, "__wrap_%s", name);
    return library_function(library_own(), wrapper);
}
