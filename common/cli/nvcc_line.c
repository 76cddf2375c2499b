// Knows as much of nvcc's options as it takes to tell files from values, and to find the few
// options that the layer must overrule. Every other word is passed on untouched.
#include "cli/nvcc_line.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum role {
    KEEP,
    DROP,
    ARCH,
    CODE,
    GENCODE,
    OUTPUT,
    HOST,
    LIBRARIES,
    TOOL_OPTIONS,
    OPTIONS_FILE,
    DEVICE_DEBUG,
    RUNS,
    MAKES_LIBRARY,
    MAKES_OBJECT,
    MAKES_OTHER,
};

static const struct option_group {
    enum role role;
    bool takes_value;
    const char *names; // separated by spaces
} groups[] = {
    {ARCH, true, "-arch --gpu-architecture"},
    {CODE, true, "-code --gpu-code"},
    {GENCODE, true, "-gencode --generate-code"},
    {OUTPUT, true, "-o --output-file"},
    {HOST, true, "-ccbin --compiler-bindir"},
    {LIBRARIES, true, "-l --library"},
    {TOOL_OPTIONS, true, "-Xcompiler --compiler-options -Xlinker --linker-options -Xfatbin"},
    {OPTIONS_FILE, true, "-optf --options-file"},
    {DEVICE_DEBUG, false, "-G --device-debug"},
    {RUNS, false, "-run --run"},
    {DROP, true, "-cudart --cudart -compress-mode --compress-mode"},
    {DROP, false,
     "-lineinfo --generate-line-info -dlto --dlink-time-opt -lto --lto -lcudart_static -s"},
    {MAKES_LIBRARY, false, "-shared --shared"},
    {MAKES_OBJECT, false,
     "-c --compile -dc --device-c -dw --device-w -dlink --device-link -lib --lib -r "
     "--relocatable-link"},
    {MAKES_OTHER, false,
     "-E --preprocess -M --generate-dependencies -MM --generate-nonsystem-dependencies -ptx --ptx "
     "-cubin --cubin -fatbin --fatbin -cuda --cuda -optix-ir --optix-ir -ltoir --ltoir -V "
     "--version -h --help -arch-ls --list-gpu-arch -code-ls --list-gpu-code"},
    {KEEP, true,
     "-D --define-macro -U --undefine-macro -I --include-path -isystem --system-include -L "
     "--library-path -include --pre-include -odir --output-directory -MF --dependency-output -MT "
     "--dependency-target-name -arbin --archiver-binary -cudadevrt --cudadevrt -ldir "
     "--libdevice-directory -target-dir --target-directory -opt-info --optimization-info -O "
     "--optimize -Ofc --Ofast-compile -dopt --dopt -ftemplate-backtrace-limit "
     "--ftemplate-backtrace-limit -ftemplate-depth --ftemplate-depth -x --x -std --std -m "
     "--machine -Xarchive --archive-options -Xptxas --ptxas-options -Xnvlink --nvlink-options "
     "-Xcudafe -Xcicc -static-global-template-stub --static-global-template-stub "
     "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility -t --threads "
     "-split-compile --split-compile -split-compile-extended --split-compile-extended "
     "-fdevice-time-trace --fdevice-time-trace -keep-dir --keep-dir -time --time -run-args "
     "--run-args -rdc --relocatable-device-code -e --entries -maxrregcount --maxrregcount -ftz "
     "--ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -default-stream "
     "--default-stream -Werror --Werror -diag-error --diag-error -diag-suppress --diag-suppress "
     "-diag-warn --diag-warn -hls --host-linker-script -brief-diag --brief-diagnostics -jtd "
     "--jump-table-density -device-stack-protector --device-stack-protector -frandom-seed "
     "--frandom-seed -sanitize --sanitize"},
};

// What must not reach the host compiler, the linker or fatbinary.
static const char blinding_options[] = "-s -S --strip-all --strip-debug -Wl,-s -g0 -compress-all "
                                       "--compress-all -lcudart_static";

static bool is_listed(const char *names, const char *word, size_t length) {
    for (const char *name = names; *name; name += *name == ' ') {
        size_t name_length = strcspn(name, " ");
        if (name_length == length && strncmp(name, word, length) == 0)
            return true;
        name += name_length;
    }
    return false;
}

static struct option_group group_of(const char *option) {
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        if (is_listed(groups[i].names, option, strcspn(option, "=")))
            return groups[i];
    }
    return (struct option_group){.role = KEEP};
}

bool nvcc_takes_value(const char *option) {
    return group_of(option).takes_value && !strchr(option, '=');
}

// Passes on `option a,b,c` without the items that are listed in `unwanted`.
static void keep_without(struct nvcc_line *line, const char *option, const char *value,
                         const char *unwanted) {
    char *kept = format_text("%s", value), *end = kept;
    for (const char *item = value; *item;) {
        size_t length = strcspn(item, ", "), with_separator = length + (item[length] != '\0');
        if (!is_listed(unwanted, item, length))
            end = mempcpy(end, item, with_separator);
        item += with_separator;
    }
    while (end > kept && strchr(", ", end[-1]))
        end--;
    *end = '\0';
    if (*kept) {
        words_add(&line->kept, "%.*s", (int)strcspn(option, "="), option);
        words_add(&line->kept, "%s", kept);
    }
    free(kept);
}

static void choose_product(struct nvcc_line *line, enum product product, const char *option) {
    if (product > line->product) {
        line->product = product;
        line->chosen_by = option;
    }
}

// Notes what an option means. Returns whether it is to be passed on as it stands.
static bool read_option(struct nvcc_line *line, const char *option, const char *value) {
    switch (group_of(option).role) {
    case KEEP:
        return true;
    case DROP:
        return false;
    case ARCH:
        line->arch = value;
        return false;
    case CODE:
        words_add(&line->codes, "%s", value);
        return false;
    case GENCODE:
        words_add(&line->gencodes, "%s", value);
        return false;
    case LIBRARIES:
        keep_without(line, option, value, "cudart_static");
        return false;
    case TOOL_OPTIONS:
        keep_without(line, option, value, blinding_options);
        return false;
    case OUTPUT:
        line->output = value;
        return true;
    case HOST:
        line->host = value;
        return true;
    case OPTIONS_FILE:
        line->has_options_files = true;
        return true;
    case DEVICE_DEBUG:
        line->device_debug = true;
        return true;
    case RUNS:
        line->runs = true;
        return true;
    case MAKES_LIBRARY:
        choose_product(line, PRODUCT_LIBRARY, option);
        return true;
    case MAKES_OBJECT:
        choose_product(line, PRODUCT_OBJECT, option);
        return true;
    case MAKES_OTHER:
        choose_product(line, PRODUCT_OTHER, option);
        return true;
    }
    return true;
}

static void read_input(struct nvcc_line *line, const char *path) {
    // A runtime named by its path would be linked ahead of the layer.
    const char *name = basename(path);
    if (starts_with(name, "libcudart.so") || strcmp(name, "libcudart_static.a") == 0)
        return;
    words_add(&line->inputs, "%s", path);
    words_add(&line->kept, "%s", path);
}

// nvcc splits -I and -L at commas, unless the folder is in quotes.
static bool is_folder_with_comma(const char *option, const char *folder) {
    return (starts_with(option, "-I") || starts_with(option, "-L")) && strchr(folder, ',') &&
           access(folder, X_OK) == 0;
}

struct nvcc_line nvcc_line_read(char *const *arguments) {
    struct nvcc_line line = {0};
    while (arguments && *arguments) {
        const char *word = *arguments++;
        if (word[0] != '-') {
            read_input(&line, word);
            continue;
        }
        bool separate = nvcc_takes_value(word);
        if (separate && !*arguments)
            fail(STATUS_BAD_USAGE, "%s needs a value", word);
        const char *equals = strchr(word, '=');
        const char *value = separate ? *arguments++ : equals ? equals + 1 : "";
        if (!read_option(&line, word, value))
            continue;
        const char *folder = separate ? value : word + strnlen(word, 2);
        if (is_folder_with_comma(word, folder)) {
            words_add(&line.kept, "%.2s\"%s\"", word, folder);
            continue;
        }
        words_add(&line.kept, "%s", word);
        if (separate)
            words_add(&line.kept, "%s", value);
    }
    return line;
}

void nvcc_line_free(struct nvcc_line *line) {
    words_free(&line->kept);
    words_free(&line->inputs);
    words_free(&line->gencodes);
    words_free(&line->codes);
}
