/* Finding the PTX in a fat binary. Every test that runs a CUDA program covers nvcc's own. */
#include "ptx/fatbin.h"

#include "text.h"

enum { PTX = 1, CUBIN = 2, ZSTD = 0x8000, LZ4 = 0x2000, MAX_ENTRIES = 4 };

struct entry {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t payload_bytes;
    uint32_t unused[3], target;
    uint64_t name, flags, more[2];
    char payload[16];
};

struct image {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t entries_bytes;
    struct entry entries[MAX_ENTRIES];
};

struct wrapper {
    uint32_t magic, version;
    const struct image *image, *const *prelinked;
};

static struct image empty_image(void) {
    return (struct image){.magic = 0xba55ed50, .version = 1, .header_bytes = 16};
}

/* Its text names its target. */
static void add_entry(struct image *image, int kind, int target, int flags) {
    struct entry *entry = &image->entries[image->entries_bytes / sizeof *entry];
    *entry = (struct entry){.kind = kind,
                            .header_bytes = offsetof(struct entry, payload),
                            .payload_bytes = sizeof entry->payload,
                            .target = target,
                            .flags = flags};
    snprintf(entry->payload, sizeof entry->payload, "sm_%d", target);
    image->entries_bytes += sizeof *entry;
}

static bool picks(const struct image *image, const char *expected) {
    struct ptx_text text;
    return !fatbin_pick_text(image, sizeof *image, &text) && is(text.text, expected) &&
           text.length == strlen(expected);
}

static bool refuses(const struct image *image, size_t bytes, const char *word) {
    struct ptx_text text;
    const char *problem = fatbin_pick_text(image, bytes, &text);
    return problem && strstr(problem, word);
}

static void one_target_is_picked(void) {
    struct image image = empty_image();
    const int targets[] = {90, 80, 52, 70};
    const char *const picked[] = {"sm_90", "sm_80", "sm_52", "sm_70"};
    for (int i = 0; i < MAX_ENTRIES; i++) {
        add_entry(&image, PTX, targets[i], 0);
        EXPECT(picks(&image, picked[i]));
    }
}

static void each_problem_is_named(void) {
    struct image image = empty_image();
    add_entry(&image, CUBIN, 75, 0);
    EXPECT(refuses(&image, sizeof image, "no PTX"));
    add_entry(&image, PTX, 75, ZSTD);
    EXPECT(refuses(&image, sizeof image, "compressed"));
    add_entry(&image, PTX, 86, 0);
    add_entry(&image, PTX, 75, LZ4);
    EXPECT(picks(&image, "sm_86"));

    for (size_t bytes = 0; bytes < sizeof image; bytes++)
        EXPECT(refuses(&image, bytes, "damaged"));
    image.entries[1].payload_bytes = UINT64_MAX;
    EXPECT(refuses(&image, sizeof image, "damaged"));
}

static void a_linked_program_has_a_text_for_each_file(void) {
    struct image linked = empty_image(), first = linked, second = linked, library = linked;
    add_entry(&linked, CUBIN, 75, 0);
    add_entry(&first, PTX, 75, 0);
    add_entry(&library, PTX, 90, ZSTD);
    add_entry(&second, PTX, 80, 0);
    const struct image *const prelinked[] = {&first, &library, &second, NULL};
    struct wrapper wrapper = {0x466243b1, 2, &linked, prelinked};
    struct ptx_text *texts;
    const char *problem;
    EXPECT(fatbin_texts(&wrapper, &texts, &problem) == 2);
    EXPECT(is(texts[0].text, "sm_75") && is(texts[1].text, "sm_80"));
    free(texts);

    wrapper.version = 1;
    EXPECT(fatbin_texts(&wrapper, &texts, &problem) == 0 && strstr(problem, "no PTX"));
    wrapper.magic = 0;
    EXPECT(fatbin_texts(&wrapper, &texts, &problem) == 0 && strstr(problem, "damaged"));
}

int main(void) {
    one_target_is_picked();
    each_problem_is_named();
    a_linked_program_has_a_text_for_each_file();
    return 0;
}
