// System calls, stdio and string functions on pinned pages that have work in flight.
#include "work.h"

#include <fcntl.h>
#include <fstream>
#include <sys/uio.h>
#include <unistd.h>

const size_t PART = BYTES / 2;

// A pinned buffer whose second half is being written. Both halves are on its first page.
static char *half_in_flight(void) {
    int *h = pinned_ints(), *d = device_ints();
    OK(cudaMemcpyAsync(h + HALF, d, PART, DOWN, new_stream()));
    return (char *)h;
}

static int scratch_file(void) {
    int file = fileno(tmpfile());
    EXPECT(ftruncate(file, 2 * BYTES) == 0);
    return file;
}

PAIR(write_call) {
    char *h = half_in_flight() + (fixed ? 0 : PART);
    EXPECT(write(scratch_file(), h, PART) == PART); // error[missing-sync]
}

PAIR(read_call) {
    char *h = half_in_flight() + (fixed ? 0 : 1);
    EXPECT(read(scratch_file(), h, PART) == PART); // error[missing-sync]
}

SCENARIO(positioned_and_gathered_calls) {
    char *h = half_in_flight();
    int file = scratch_file();
    struct iovec parts[] = {{h, 100}, {h + 200, 100}};
    EXPECT(pwrite(file, h, PART, 8) == PART);
    EXPECT(pread(file, h, PART, 8) == PART);
    EXPECT(writev(file, parts, 2) == 200);
    EXPECT(readv(file, parts, 2) == 200);
}

PAIR(buffered_fwrite) {
    char *h = half_in_flight() + (fixed ? 0 : PART);
    EXPECT(fwrite(h, 1, PART, tmpfile()) == PART); // error[missing-sync]
}

PAIR(unbuffered_stdio) {
    char *h = half_in_flight() + (fixed ? 0 : PART);
    FILE *file = tmpfile();
    setbuf(file, NULL);
    EXPECT(fwrite(h, 1, PART, file) == PART); // error[missing-sync]
    rewind(file);
    EXPECT(fread(h, 1, PART, file) == PART);
}

SCENARIO(unbuffered_text) {
    char *h = half_in_flight();
    FILE *file = tmpfile();
    setbuf(file, NULL);
    memset(h, 'x', 2000);
    EXPECT(fputs(h, file) >= 0 && fprintf(file, "%s", h) == 2000 && ftell(file) == 4000);
}

SCENARIO(file_streams) {
    char *h = half_in_flight();
    std::ifstream in;
    in.rdbuf()->pubsetbuf(NULL, 0);
    in.open("/dev/zero");
    EXPECT(in.read(h, PART).good());
    std::ofstream out("/proc/self/fd/" + std::to_string(scratch_file()));
    EXPECT(out.write(h, PART).flush().good());
}

SCENARIO(upload_is_saved_while_in_flight) {
    int *h = pinned_ints(), *d = device_ints();
    OK(cudaMemcpyAsync(d, h, BYTES, UP));
    EXPECT(write(scratch_file(), h, BYTES) == BYTES);
}

PAIR(memcpy_out) {
    char *h = half_in_flight(), copy[BYTES];
    memcpy(copy, h, fixed ? PART : BYTES); // error[missing-sync]
}

PAIR(memset_in) {
    char *h = half_in_flight();
    memset(h, 1, fixed ? PART : BYTES); // error[missing-sync]
}

PAIR(memcmp_of_result) {
    char *h = half_in_flight();
    EXPECT(memcmp(h, heap_ints(), fixed ? PART : BYTES) == 0); // error[missing-sync]
}

// The C library reads whole vectors, so it looks past a string's end, and before its start.
SCENARIO(strings_right_beside_work_in_flight) {
    char *h = (char *)pinned_ints(), *text = h + 1003, copy[16];
    int *d = device_ints();
    strcpy(text, "beside");
    OK(cudaMemcpyAsync(h, d, 1003, DOWN));
    OK(cudaMemcpyAsync(text + sizeof "beside", d, 1000, DOWN));
    EXPECT(strlen(text) == 6 && strchr(text, 'd') == text + 4 && strcmp(text, "beside") == 0);
    EXPECT(memchr(text, 'z', 6) == NULL && snprintf(copy, sizeof copy, "<%s>", text) == 8);
}

PAIR(printing_a_result) {
    char *h = half_in_flight();
    printf("[%s]\n", fixed ? h : h + PART); // error[missing-sync]
}

SCENARIO(blocking_copies_beside_work_in_flight) {
    int *d = device_ints(), *other = heap_ints();
    char *h = half_in_flight();
    OK(cudaMemcpyAsync(d, h, sizeof(int), UP));
    OK(cudaMemcpy(other, h, PART, cudaMemcpyHostToHost));
    OK(cudaMemcpy(h, d, PART, DOWN));
}

SCENARIO(result_slot_beside_work_in_flight) {
    char *h = half_in_flight();
    OK(cudaMalloc((void **)h, BYTES));
    OK(cudaGetDeviceCount((int *)h + 2));
    EXPECT(((int *)h)[2] >= 1);
}

// Near the end of a page the C library reads backwards instead, from before the first byte.
SCENARIO(short_operations_at_every_alignment) {
    char *h, other[40];
    OK(cudaMallocHost(&h, 3 * 4096));
    char *page_end = h + 8192 - (uintptr_t)h % 4096;
    int *d = device_ints();
    for (size_t length : {1, 7, 20, 33}) {
        for (char *text = page_end - 70; text < page_end + 2; text += 3) {
            OK(cudaMemcpyAsync(text - 64, d, 64, DOWN));
            OK(cudaMemcpyAsync(text + length + 1, d, 64, DOWN));
            memset(text, 'x', length);
            text[length] = '\0';
            memcpy(other, text, length + 1);
            EXPECT(memcmp(text, other, length) == 0 && strcmp(other, text) == 0);
            EXPECT(strlen(text) == length && strrchr(text, 'x') == text + length - 1);
            OK(cudaStreamSynchronize(0));
        }
    }
}
