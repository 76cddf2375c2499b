#include "check/host/globals.h"

#include "check/ranges.h"

#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct range_map globals;

static void add_symbols(const char *file, const Elf64_Shdr *table, const Elf64_Shdr *names) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
    uintptr_t base = _r_debug.r_map->l_addr; // where the program was loaded
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        uintptr_t start = base + symbols[i].st_value, end = start + symbols[i].st_size;
        if (ELF64_ST_TYPE(symbols[i].st_info) != STT_OBJECT || start == end ||
            range_first(&globals, start, end))
            continue;
        struct global *global = malloc(sizeof *global);
        *global = (struct global){start, end, file + names->sh_offset + symbols[i].st_name};
        range_insert(&globals, global);
    }
}

static void read_symbol_table(void) {
    int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    const char *file =
        mmap(NULL, lseek(descriptor, 0, SEEK_END), PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (file == MAP_FAILED)
        return;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    for (int i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB)
            add_symbols(file, &sections[i], &sections[sections[i].sh_link]);
}

const struct global *global_find(uintptr_t address) {
    static bool is_read;
    if (!is_read)
        read_symbol_table();
    is_read = true;
    return range_at(&globals, address);
}
