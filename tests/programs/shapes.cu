// Pitched, 2D and 3D copies, and copies to and from symbols.
#include "work.h"

const int ROWS = 6, COLUMNS = 25, SLICES = 3;
const size_t WIDTH = COLUMNS * sizeof(int);

static int *pitched_ints(size_t *pitch) {
    int *d;
    OK(cudaMallocPitch(&d, pitch, WIDTH, ROWS));
    OK(cudaMemset2D(d, *pitch, 0, WIDTH, ROWS));
    OK(cudaDeviceSynchronize());
    return d;
}

SCENARIO(rows_go_up_and_come_back) {
    int in[ROWS][COLUMNS], out[ROWS][COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        in[i / COLUMNS][i % COLUMNS] = i;
    size_t pitch;
    int *d = pitched_ints(&pitch), *flat = device_ints();
    EXPECT(pitch >= WIDTH && pitch % 32 == 0);
    OK(cudaMemcpy2D(d, pitch, in, WIDTH, WIDTH, ROWS, UP));
    OK(cudaMemcpy2D(flat, WIDTH, d, pitch, WIDTH, ROWS, ACROSS));
    OK(cudaMemcpy(out, flat, sizeof out, DOWN));
    EXPECT(memcmp(in, out, sizeof in) == 0);
}

SCENARIO(last_column_needs_no_full_last_row) {
    int *h = (int *)calloc(ROWS, WIDTH), column[ROWS], *d;
    OK(cudaMalloc(&d, ROWS * WIDTH));
    h[ROWS * COLUMNS - 1] = 7;
    OK(cudaMemcpy2D(d + COLUMNS - 1, WIDTH, h + COLUMNS - 1, WIDTH, 4, ROWS, UP));
    OK(cudaMemcpy2D(column, 4, d + COLUMNS - 1, WIDTH, 4, ROWS, DOWN));
    EXPECT(column[ROWS - 1] == 7);
}

SCENARIO(padding_may_be_cleared_and_carried) {
    size_t pitch;
    int *a = pitched_ints(&pitch), *b = pitched_ints(&pitch);
    OK(cudaMemset(a, 0, pitch * ROWS));
    OK(cudaMemcpy(b, a, pitch * ROWS, ACROSS));
    OK(cudaMemcpy(malloc(pitch * ROWS), b, pitch * ROWS, DOWN));
}

PAIR(host_pitch_in_elements) {
    size_t pitch, host_pitch = fixed ? WIDTH : COLUMNS;
    int *d = pitched_ints(&pitch);
    cudaMemcpy2D(d, pitch, heap_ints(), host_pitch, WIDTH, ROWS, UP); // error[bad-pitch]
}

PAIR(memset_pitch_under_width) {
    size_t pitch;
    int *d = pitched_ints(&pitch);
    cudaMemset2D(d, fixed ? pitch : COLUMNS, 0, WIDTH, ROWS); // error[bad-pitch]
}

PAIR(width_for_device_pitch) {
    size_t pitch;
    int *d = pitched_ints(&pitch);
    cudaMemcpy2D(d, fixed ? pitch : WIDTH, heap_ints(), WIDTH, WIDTH, ROWS, UP); // error[bad-pitch]
}

PAIR(device_pitch_for_host) {
    size_t pitch;
    int *d = pitched_ints(&pitch), *h = (int *)calloc(ROWS, WIDTH);
    cudaMemcpy2D(h, fixed ? WIDTH : pitch, d, pitch, WIDTH, ROWS, DOWN); // error[host-overrun]
}

PAIR(one_row_too_many) {
    size_t pitch, rows = fixed ? ROWS : ROWS + 1;
    int *d = pitched_ints(&pitch);
    cudaMemcpy2DAsync(d, pitch, pinned_ints(), WIDTH, WIDTH, rows, UP); // error[device-overrun]
}

PAIR(rows_in_the_wrong_direction) {
    size_t pitch;
    int *d = pitched_ints(&pitch), *h = heap_ints();
    cudaMemcpy2D(h, WIDTH, d, pitch, WIDTH, ROWS, fixed ? DOWN : UP); // error[copy-direction]
}

SCENARIO(interleaved_columns_in_two_streams) {
    size_t pitch;
    int *d = pitched_ints(&pitch), *h = pinned_ints();
    OK(cudaMemcpy2DAsync(h, WIDTH, d, pitch, 40, ROWS, DOWN, new_stream()));
    OK(cudaMemcpy2DAsync(h + 10, WIDTH, d + 10, pitch, 40, ROWS, DOWN, new_stream()));
    OK(cudaMemset2DAsync(d + 20, pitch, 1, 20, ROWS, new_stream()));
    h[COLUMNS + 22] = 5;
    EXPECT(final_value(h + COLUMNS + 22) == 5);
}

PAIR(overlapping_columns_in_two_streams) {
    size_t pitch;
    int *d = pitched_ints(&pitch), *right = d + (fixed ? 10 : 9);
    cudaMemset2DAsync(d, pitch, 1, 40, ROWS, new_stream());     // note[]
    cudaMemset2DAsync(right, pitch, 2, 40, ROWS, new_stream()); // error[stream-race]
}

static cudaMemcpy3DParms volume_upload(void) {
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(WIDTH, ROWS, SLICES);
    copy.srcPtr = make_cudaPitchedPtr(calloc(ROWS * SLICES, WIDTH), WIDTH, COLUMNS, ROWS);
    copy.kind = UP;
    OK(cudaMalloc3D(&copy.dstPtr, copy.extent));
    OK(cudaMemset3D(copy.dstPtr, 0, copy.extent));
    return copy;
}

SCENARIO(part_of_a_volume) {
    cudaMemcpy3DParms copy = volume_upload();
    ((int *)copy.srcPtr.ptr)[(1 * ROWS + 2) * COLUMNS + 3] = 8;
    copy.extent = make_cudaExtent(8, 2, 2);
    copy.srcPos = make_cudaPos(2 * sizeof(int), 1, 0);
    copy.dstPos = make_cudaPos(0, 4, 1);
    OK(cudaMemcpy3D(&copy));
    char *row = (char *)copy.dstPtr.ptr + (2 * ROWS + 5) * copy.dstPtr.pitch;
    EXPECT(final_value((int *)row + 1) == 8);
}

PAIR(volume_pitch_in_elements) {
    cudaMemcpy3DParms copy = volume_upload();
    copy.srcPtr.pitch = fixed ? WIDTH : COLUMNS;
    cudaMemcpy3D(&copy); // error[bad-pitch]
}

PAIR(volume_past_device) {
    cudaMemcpy3DParms copy = volume_upload();
    copy.dstPos.z = fixed ? 0 : 1;
    cudaMemcpy3D(&copy); // error[device-overrun]
}

PAIR(volume_past_host) {
    cudaMemcpy3DParms copy = volume_upload();
    copy.srcPos.z = fixed ? 0 : 1;
    cudaMemcpy3D(&copy); // error[host-overrun]
}

PAIR(volume_in_the_wrong_direction) {
    cudaMemcpy3DParms copy = volume_upload();
    copy.kind = fixed ? UP : DOWN;
    cudaMemcpy3D(&copy); // error[copy-direction]
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total;
__device__ int *remote;
static int plain[4];

__global__ void sum_weights(void) {
    total = weights[0] + weights[1] + weights[2] + weights[3];
    if (remote)
        *remote = total;
}

SCENARIO(symbols_there_and_back) {
    int ten = 10, sum, *d = device_ints(), *address;
    size_t size;
    OK(cudaMemcpyToSymbol(weights, &ten, sizeof ten, 3 * sizeof(int)));
    OK(cudaMemcpyToSymbol(remote, &d, sizeof d));
    sum_weights<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    OK(cudaGetSymbolAddress((void **)&address, total));
    OK(cudaGetSymbolSize(&size, weights));
    EXPECT(sum == 16 && final_value(d) == 16 && final_value(address) == 16 && size == 16);
    OK(cudaMemcpyToSymbolAsync(weights, d, size, 0, ACROSS));
}

PAIR(symbol_by_string) {
    const void *symbol = fixed ? (const void *)weights : "weights";
    cudaMemcpyToSymbol(symbol, plain, sizeof plain); // error[bad-symbol]
}

PAIR(symbol_by_address) {
    if (fixed)
        cudaMemcpyFromSymbol(plain, total, sizeof(int));
    else
        cudaMemcpyFromSymbol(plain, &total, sizeof(int)); // error[bad-symbol]
}

PAIR(symbol_by_element) {
    cudaMemcpyToSymbol(weights[fixed ? 0 : 2], plain, sizeof(int)); // error[bad-symbol]
}

PAIR(symbol_is_a_host_variable) {
    void *address;
    cudaGetSymbolAddress(&address, fixed ? weights : plain); // error[bad-symbol]
}

PAIR(symbol_is_a_device_pointer) {
    const void *symbol = fixed ? weights : device_ints();
    cudaMemcpyToSymbol(symbol, plain, sizeof plain); // error[bad-symbol]
}

PAIR(plain_copy_to_symbol) {
    void *address = &total;
    if (fixed)
        cudaGetSymbolAddress(&address, total);
    cudaMemcpy(address, plain, sizeof(int), UP); // error[bad-symbol] says "total"
}

PAIR(memset_of_symbol) {
    void *address = &total;
    if (fixed)
        cudaGetSymbolAddress(&address, total);
    cudaMemset(address, 0, sizeof(int)); // error[bad-symbol]
}

PAIR(past_symbol) {
    cudaMemcpyToSymbol(weights, plain, 16, fixed ? 0 : 4); // error[device-overrun] says "weights"
}

PAIR(past_source_of_symbol) {
    cudaMemcpyToSymbol(weights, calloc(fixed ? 16 : 4, 1), 16); // error[host-overrun]
}

PAIR(symbol_in_the_wrong_direction) {
    cudaMemcpyToSymbol(weights, plain, 16, 0, fixed ? UP : DOWN); // error[copy-direction]
}

PAIR(host_reads_symbol_address) {
    int *address;
    cudaGetSymbolAddress((void **)&address, total);
    EXPECT((fixed ? final_value(address) : *address) == 0); // error[host-deref]
}

PAIR(constant_changed_under_a_kernel) {
    cudaStream_t first = new_stream(), second = fixed ? first : new_stream();
    int *h = pinned_ints();
    sum_weights<<<1, 1, 0, first>>>();                      // note[]
    cudaMemcpyToSymbolAsync(weights, h, 16, 0, UP, second); // error[stream-race]
}
