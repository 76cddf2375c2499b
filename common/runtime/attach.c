// A program reaches another library's function through a slot in its global offset table, which
// the dynamic loader fills from the first library that has the name. `cuclinic nvcc` links the
// layer first. But g++ may do the linking, the layer may come in behind a shared library or through
// dlopen(), and a sanitizer insists on being first. So the layer goes through the slots itself, and
// points them where they would have led.
#include "runtime/attach.h"

#include "base/alloc.h"
#include "base/interpose.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "check/streams.h"
#include "check/unwrapped.h"
#include "host/allocator.h"
#include "host/guard.h"
#include "host/heap.h"
#include "report/coverage.h"
#include "report/finding.h"
#include "runtime/clock_calls.h"
#include "runtime/static_runtime.h"
#include "runtime/unwrapped_calls.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

static const char runtime_landmark[] = "__cudaRegisterFatBinary";
static const char entry_name[] = "cuclinic_attach";

static const struct link_map **attached;
static size_t attached_count;
static bool has_replaced_static_runtime;
static bool may_miss_releases; // blocks are recorded, and new libraries will not get our free()

static bool is_attached(const struct link_map *library) {
    for (size_t i = 0; i < attached_count; i++)
        if (attached[i] == library)
            return true;
    return false;
}

static void add_to_attached(const struct link_map *library) {
    attached = must_resize(attached, attached_count + 1, sizeof(const struct link_map *));
    attached[attached_count++] = library;
}

static bool imports(const struct link_map *library, const char *name) {
    struct import import;
    for (size_t cursor = 0; library_next_import(library, &cursor, &import);)
        if (strcmp(import.name, name) == 0)
            return true;
    return false;
}

// The layer's function of this name, if the loader would take the one in `hidden` instead. A
// sanitizer or a preloaded library that comes before both keeps its place.
static void *own_in_place_of(const char *hidden, const char *name) {
    void *own = library_function(library_own(), name);
    return own && library_is_named(library_defining(name, NULL), hidden) ? own : NULL;
}

static bool is_users_own(const struct link_map *library) {
    return library == library_first() || imports(library, entry_name);
}

static void *destination_of(const struct link_map *library, const char *name, bool with_cuda) {
    if (with_cuda && clock_replacement(name) && is_users_own(library))
        return clock_replacement(name);
    // Most imports are the C++ library's, of which only new (_Zn) and delete (_Zd) are left.
    if (name[0] == '_' && name[1] == 'Z' && name[2] != 'n' && name[2] != 'd')
        return NULL;
    void *destination = allocator_replacement(library, name);
    if (!destination)
        destination = own_in_place_of("libc.", name);
    if (!destination && with_cuda)
        destination = own_in_place_of("libcudart.", name);
    if (!destination && with_cuda)
        destination = unwrapped_stub(name);
    return destination;
}

// What looks functions up, or loads libraries, may come by any call later.
static bool may_make_non_blocking_stream(const struct link_map *library, const char *import) {
    bool looks_up = strcmp(import, "dlsym") == 0 || strcmp(import, "dlvsym") == 0 ||
                    strcmp(import, "dlopen") == 0;
    return starts_with(import, "cudaStreamCreateWith") || (looks_up && !library_is_system(library));
}

static void redirect_imports(const struct link_map *library, bool with_cuda) {
    if (library == library_own() || is_cuda_library(library))
        return;
    struct import import;
    for (size_t cursor = 0; library_next_import(library, &cursor, &import);) {
        if (may_make_non_blocking_stream(library, import.name))
            streams_expect_non_blocking();
        void *destination = destination_of(library, import.name, with_cuda);
        if (!destination || !*import.slot || *import.slot == destination ||
            (import.is_variable && *import.slot != find_first_original(import.name)))
            continue;
        guard_open_page((uintptr_t)import.slot, PROT_READ | PROT_WRITE); // the loader may seal it
        *import.slot = destination;
    }
}

// Before main(), nothing has been allocated or asked of CUDA that the layer would need to know of.
static void attach_program(void) {
    allocator_watch();
    may_miss_releases = library_defining("free", NULL) != library_own();
    for (const struct link_map *library = library_first(); library; library = library->l_next) {
        add_to_attached(library);
        redirect_imports(library, true);
    }
    if (!imports(library_first(), runtime_landmark))
        has_replaced_static_runtime = static_runtime_replace();
    if (has_replaced_static_runtime) // its calls are not among the imports
        streams_expect_non_blocking();
}

// The other libraries of a running program, such as PyTorch in Python, keep their own dealings with
// CUDA. So does the executable, once they have begun.
static void attach_late(const struct link_map *late) {
    dlopen(late->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); // our tables point into it
    static bool was_cuda_used;
    if (!attached_count && library_defining("cuInit", NULL)) { // the driver is loaded
        was_cuda_used = true;
        unwrapped_call_made();
    }
    streams_expect_non_blocking(); // what loads one library may load another
    add_to_attached(late);
    for (const struct link_map *library = library_first(); library; library = library->l_next) {
        bool with_cuda = is_attached(library) || (library == library_first() && !was_cuda_used);
        redirect_imports(library, with_cuda);
        if (!with_cuda && !is_cuda_library(library) && imports(library, "cudaMalloc") &&
            !imports(library, entry_name))
            coverage_gap("the checks of CUDA calls in other parts of the program",
                         "they were not built with cuclinic nvcc");
    }
}

bool attach_begin(void) {
    allocator_begin();
    // What dlopen() is loading is not yet among the program's global symbols.
    bool came_with_program = dlsym(dlopen(NULL, RTLD_LAZY), entry_name) != NULL;
    if (came_with_program)
        attach_program();
    return came_with_program;
}

void attach_library_at(const void *address) {
    const struct link_map *library = library_at(address);
    layer_lock();
    if (library && !is_attached(library)) {
        if (library == library_first())
            attach_program();
        else
            attach_late(library);
    }
    layer_unlock();
}

void attach_check_libraries(void) {
    if (!may_miss_releases)
        return;
    for (const struct link_map *library = library_first(); library; library = library->l_next) {
        if (is_attached(library) || library_is_system(library) || is_cuda_library(library) ||
            library_is_named(library, "libnvidia-"))
            continue;
        heap_set_tracking("a library that was loaded later may free them unseen");
        may_miss_releases = false;
    }
}

// Each file that `cuclinic nvcc` compiles calls this first; see preinclude/cuclinic_attach.h.
// `runtime` is where the linker found the CUDA runtime for that file, if it did.
EXPORT void cuclinic_attach(const void *caller, const void *runtime) {
    attach_library_at(caller);
    const struct link_map *library = library_at(caller);
    bool is_executable = library == library_first();
    if ((is_executable && has_replaced_static_runtime) || !runtime ||
        library_at(runtime) != library || imports(library, runtime_landmark))
        return;
    report_no_verdict((struct place){0},
                      "%s has the static CUDA runtime inside it, out of the layer's reach. Link it "
                      "with `cuclinic nvcc`, or with -lcudart in place of -lcudart_static",
                      is_executable ? "this program" : library->l_name);
}
