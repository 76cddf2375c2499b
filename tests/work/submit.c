// A piece of work can be kept and submitted again, and is checked each time.
//
//   submit_test FATBIN again|race
#include "../unit/expect.h"

#include "runtime/entry.h"
#include "runtime/submit.h"

#include <string.h>

enum { COUNT = 32, AMOUNT = 7, ROUNDS = 3 };

static const char host_stub; // its address stands for the kernel

static void register_kernel(const char *path) {
    static _Alignas(8) char image[1 << 16];
    static struct {
        int magic, version;
        const void *image, *prelinked;
    } wrapper = {0x466243b1, 1, image, NULL};
    static void *handle;
    FILE *file = fopen(path, "rb");
    EXPECT(file && fread(image, 1, sizeof image, file) > 0 && fclose(file) == 0);
    module_register(&handle, &wrapper);
    kernel_register(&handle, &host_stub, "add");
}

// All that the launch was made from is overwritten before it is returned.
static struct work new_launch(int *values) {
    static char amount = AMOUNT;
    static int *pointer;
    static unsigned char packed[2 * sizeof pointer];
    static cudaLaunchAttribute attribute = {.id = cudaLaunchAttributePriority};
    pointer = values;
    cudaLaunchConfig_t config = {{1, 1, 1}, {COUNT, 1, 1}, .attrs = &attribute, .numAttrs = 1};
    struct call call = call_begin("a launch");
    struct work borrowed = {WORK_LAUNCH, call.name, call.site,
                            .launch =
                                launch_request_of(&host_stub, device->find_kernel(&host_stub),
                                                  &config, (void *[]){&amount, &pointer}, packed)};
    struct work work = work_copy(&borrowed);
    call_end(&call, cudaSuccess);
    memset(packed, 0, sizeof packed);
    amount = 0;
    pointer = NULL;
    attribute.id = cudaLaunchAttributeClusterDimension; // which would be refused
    return work;
}

static void run(const struct work *work, cudaStream_t stream) {
    struct call call = call_begin("a later call");
    EXPECT(call_end(&call, submit(work, stream)) == cudaSuccess);
}

static void count_call(void *calls) {
    ++*(int *)calls;
}

static void test_again(const struct work *launch, int *values) {
    static int seen[COUNT], calls;
    struct work download = {WORK_TRANSFER, "cudaMemcpy", launch->site,
                            .transfer = {.to = {(uintptr_t)seen, sizeof seen, 0},
                                         .from = {(uintptr_t)values, sizeof seen, 0},
                                         .width = sizeof seen,
                                         .height = 1,
                                         .depth = 1,
                                         .kind = cudaMemcpyDeviceToHost}};
    struct work host = {WORK_HOST_FUNCTION, "cudaLaunchHostFunc", launch->site,
                        .host_function = {count_call, .data = &calls}};
    for (int round = 1; round <= ROUNDS; round++) {
        run(launch, NULL);
        run(&host, NULL);
        run(&download, NULL);
        EXPECT(seen[0] == round * AMOUNT && seen[COUNT - 1] == round * AMOUNT && calls == round);
    }
}

static void test_race(const struct work *launch) {
    cudaStream_t first = NULL, second = NULL;
    EXPECT(cudaStreamCreate(&first) == cudaSuccess && cudaStreamCreate(&second) == cudaSuccess);
    run(launch, first);
    run(launch, second);
}

int main(int count, char **arguments) {
    EXPECT(count == 3);
    register_kernel(arguments[1]);
    int *values = NULL;
    EXPECT(cudaMalloc((void **)&values, COUNT * sizeof *values) == cudaSuccess);
    EXPECT(cudaMemset(values, 0, COUNT * sizeof *values) == cudaSuccess);
    struct work launch = new_launch(values);
    if (strcmp(arguments[2], "race") == 0)
        test_race(&launch);
    else
        test_again(&launch, values);
    work_free(&launch);
    EXPECT(cudaFree(values) == cudaSuccess);
}
