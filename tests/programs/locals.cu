// Copies and result slots that outgrow a local variable, but not its function's frame.
#include "work.h"

#include <array>
#include <thread>
#include <vector>

__constant__ float weights[4];

// Locals on both sides of the variable under test keep an overrun inside the frame.
struct padding {
    int unused[64];
};

PAIR(array_of_a_smaller_type) {
    padding before = {};
    float h[10] = {}; // note[]
    padding after = {};
    size_t bytes = 10 * (fixed ? sizeof(float) : sizeof(double));
    cudaMemcpy(device_ints(), h, bytes, UP); // error[host-overrun] says "40-byte variable h"
}

PAIR(one_byte_past_a_string) {
    const char text[] = "hello";
    cudaMemcpy(device_ints(), text + 1, fixed ? 5 : 6, UP); // error[host-overrun] says "offset 1"
}

PAIR(flag_downloaded_as_an_int) {
    bool found;
    cudaMemcpy(&found, device_ints(), fixed ? 1 : sizeof(int), DOWN); // error[host-overrun]
}

PAIR(address_of_a_pointer) {
    int *__restrict__ const h = heap_ints(), *d = device_ints();
    cudaMemcpy(d, fixed ? (void *)h : (void *)&h, 12, UP); // error[host-overrun] says "drop the &"
}

PAIR(address_of_a_vector) {
    std::vector<int> h(8);
    void *to = fixed ? (void *)h.data() : &h;
    cudaMemcpy(to, device_ints(), 8 * sizeof(int), DOWN); // error[host-overrun] says "h.data()"
}

PAIR(rows_of_a_matrix) {
    padding before = {};
    typedef int row[4];
    row h[3];
    padding after = {};
    cudaMemcpy2D(h, 16, device_ints(), 16, 16, fixed ? 3 : 4, DOWN); // error[host-overrun]
}

PAIR(source_of_a_symbol) {
    std::array<float, 3> h = {};
    cudaMemcpyToSymbol(weights, h.data(), fixed ? sizeof h : sizeof weights); // error[host-overrun]
}

PAIR(variable_length) {
    int rows = 3, columns = 5;
    int h[rows][columns];
    cudaMemcpy(h, device_ints(), fixed ? 60 : 64, DOWN); // error[host-overrun] says "60-byte"
}

PAIR(parameter) {
    auto upload = [fixed](int count) {
        size_t bytes = fixed ? sizeof count : sizeof(size_t);
        cudaMemcpy(device_ints(), &count, bytes, UP); // error[host-overrun] says "variable count"
    };
    upload(1);
}

PAIR(array_of_a_caller) {
    auto download = [](int *h, int count) {
        cudaMemcpy(h, device_ints(), count * sizeof *h, DOWN); // error[host-overrun]
    };
    int few[3]; // note[]
    download(few, fixed ? 3 : 4);
}

PAIR(only_the_last_round_overruns) {
    int h[9] = {}, *d = device_ints();
    for (int i = 0; i < (fixed ? 8 : 9); i++)
        cudaMemcpy(d, h + i, 2 * sizeof(int), UP); // error[host-overrun] says "offset 32"
}

// The vector's clean-up code splits the block in two.
PAIR(array_of_an_inner_block) {
    for (int i = 0; i < 2; i++) {
        std::vector<int> other(N);
        int h[9];
        cudaMemcpy(h, device_ints(), fixed ? 36 : 40, DOWN); // error[host-overrun] says "36-byte"
    }
}

PAIR(array_of_a_constructor) {
    struct table {
        table(size_t bytes) {
            int h[3] = {};
            cudaMemcpy(device_ints(), h, bytes, UP); // error[host-overrun] says "variable h"
        }
    } made(fixed ? 12 : 16);
}

PAIR(array_of_a_thread) {
    std::thread([fixed] {
        int h[3];
        cudaMemcpy(h, device_ints(), fixed ? 12 : 16, DOWN); // error[host-overrun] says "12-byte"
    }).join();
}

PAIR(slot_is_an_int) {
    int value, *pointer;
    cudaMalloc(fixed ? &pointer : (int **)&value, 4); // error[malloc-slot] says "variable value"
}

PAIR(pitch_is_an_int) {
    int *d, narrow;
    size_t wide;
    cudaMallocPitch(&d, fixed ? &wide : (size_t *)&narrow, 100, 4); // error[malloc-slot]
}
