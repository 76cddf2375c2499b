// Host memory for the executor's own use.
#include "vgpu/support.h"

#include "report/finding.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *or_give_up(void *memory) {
    if (!memory)
        report_no_verdict((struct place){0}, "the host has too little memory for the virtual GPU");
    return memory;
}

void *new_zeros(size_t count, size_t size) {
    size_t bytes = round_up(count * size + 1, 64);
    return memset(or_give_up(aligned_alloc(64, bytes)), 0, bytes);
}

void *with_room(void *array, size_t count, size_t size) {
    bool is_full = (count & (count - 1)) == 0;
    return is_full ? or_give_up(realloc(array, (count ? 2 * count : 1) * size)) : array;
}

void *map_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}
