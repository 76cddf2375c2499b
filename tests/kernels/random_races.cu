// random_races SEED [history] makes up a kernel's accesses to one array, works out on the host
// whether two of them race, prints "race" or "none", and then runs the kernel.
//
// Most accesses go to elements of the thread's own, or that nobody writes, as the filters in front
// of the race check's history expect. With "history" the kernel could also use an atomic, which
// rules the filter out.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

enum { STEPS = 6, IDLE = -1, SHARED_ELEMENTS = 2048 };

struct Plan {
    bool stores[STEPS], has_barrier[STEPS];
    int turns; // of the whole sequence
};

template <typename T, bool is_shared, bool has_atomic, bool has_barriers = true>
__global__ void follow(Plan plan, const int *indexes, T *array, T *sums, int *never) {
    __shared__ T tile[is_shared ? SHARED_ELEMENTS : 1];
    int threads = gridDim.x * blockDim.x, thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = threadIdx.x; is_shared && i < SHARED_ELEMENTS; i += blockDim.x)
        tile[i] = 0;
    if (has_barriers)
        __syncthreads();
    T *used = is_shared ? tile : array, sum = 0;
    for (int turn = 0; turn < plan.turns; turn++) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            int index = indexes[step * threads + thread];
            if (index != IDLE && plan.stores[step])
                used[index] = T(1 + (thread + 7 * step + 3 * turn) % 251);
            else if (index != IDLE)
                sum += used[index];
            if (has_barriers && plan.has_barrier[step])
                __syncthreads();
        }
    }
    sums[thread] = sum;
    if (has_atomic && never)
        atomicAdd((int *)array, 1);
}

static std::mt19937 generator;

static int below(int limit) {
    return int(generator() % limit);
}

struct Launch {
    Plan plan;
    int blocks, block_threads, elements;
    bool is_shared, has_barriers;
    std::vector<int> indexes;
};

// Each thread owns `width` elements, which lie side by side, in planes, or anywhere.
static std::vector<int> owned_elements(int owners, int width) {
    std::vector<int> owned(size_t(owners) * width);
    int layout = below(3);
    for (int i = 0; i < owners * width; i++)
        owned[i] = layout == 0 ? i % width * owners + i / width : i;
    for (int i = 1; layout == 1 && i < owners * width; i++)
        std::swap(owned[i], owned[below(i + 1)]);
    return owned;
}

static Launch make_launch() {
    static const int block_sizes[] = {32, 80, 128, 256};
    Launch launch = {};
    launch.block_threads = block_sizes[below(4)];
    launch.blocks = 1 + below(below(2) ? 4 : 300);
    launch.is_shared = below(3) == 0;
    launch.has_barriers = launch.is_shared || below(3) == 0;
    launch.plan.turns = 1 + below(3);
    int threads = launch.blocks * launch.block_threads, width = 1 + below(3);
    int owners = launch.is_shared ? launch.block_threads : threads;
    std::vector<int> owned = owned_elements(owners, width);
    launch.elements = owners * width;
    for (int step = 0; step < STEPS; step++) {
        launch.plan.stores[step] = below(2);
        launch.plan.has_barrier[step] = launch.has_barriers && below(4) == 0;
        int choice = below(width), idleness = below(4);
        // A load may be of a neighbour's element, or of one that a group of threads has in common.
        bool is_others = !launch.plan.stores[step] && below(3) == 0;
        int shift = is_others ? below(3) : 0, group = is_others ? 1 << below(7) : 1;
        choice = is_others && below(4)                               ? width - 1
                 : launch.plan.stores[step] && width > 1 && below(8) ? below(width - 1)
                                                                     : choice;
        for (int thread = 0; thread < threads; thread++) {
            bool is_idle = idleness == 0 ? thread % 2 : idleness == 1 && below(3) == 0;
            launch.indexes.push_back(
                is_idle ? IDLE : owned[(thread / group * group + shift) % owners * width + choice]);
        }
    }
    // One thread may use another's element, near or far.
    int stray = below(threads), reach = below(2) ? 40 : owners;
    if (below(2))
        launch.indexes[below(STEPS) * threads + stray] =
            owned[(stray + 1 + below(reach)) % owners * width + below(width)];
    return launch;
}

struct Use {
    int thread, phase, value;
    bool stores;
};

// Stores of one value get a gentler verdict, so those programs are left out as "unsure".
static const char *judge(const Launch &launch) {
    int threads = launch.blocks * launch.block_threads, phase = 0;
    std::vector<std::vector<Use>> uses(size_t(launch.elements) *
                                       (launch.is_shared ? launch.blocks : 1));
    const char *verdict = "none";
    for (int count = 0; count < launch.plan.turns * STEPS; count++) {
        int step = count % STEPS;
        for (int thread = 0; thread < threads; thread++) {
            int index = launch.indexes[step * threads + thread],
                block = thread / launch.block_threads;
            if (index == IDLE)
                continue;
            Use use = {thread, phase, (thread + 7 * step + 3 * (count / STEPS)) % 251,
                       launch.plan.stores[step]};
            std::vector<Use> &earlier =
                uses[index + (launch.is_shared ? block * launch.elements : 0)];
            for (const Use &other : earlier) {
                if (other.thread != thread && other.stores && use.stores &&
                    other.value == use.value)
                    return "unsure";
                if (other.thread != thread && (other.stores || use.stores) &&
                    (other.phase == phase || other.thread / launch.block_threads != block))
                    verdict = "race";
            }
            earlier.push_back(use);
        }
        phase += launch.plan.has_barrier[step];
    }
    return verdict;
}

template <typename T> static void run(const Launch &launch, bool has_atomic) {
    int *indexes;
    T *array, *sums;
    size_t index_bytes = launch.indexes.size() * sizeof(int), bytes = launch.elements * sizeof(T);
    cudaMalloc(&indexes, index_bytes);
    cudaMalloc(&array, bytes);
    cudaMalloc(&sums, sizeof(T) * launch.blocks * launch.block_threads);
    cudaMemcpy(indexes, launch.indexes.data(), index_bytes, cudaMemcpyHostToDevice);
    cudaMemset(array, 0, bytes);
    auto kernel = launch.is_shared      ? follow<T, true, false>
                  : has_atomic          ? follow<T, false, true>
                  : launch.has_barriers ? follow<T, false, false>
                                        : follow<T, false, false, false>;
    kernel<<<launch.blocks, launch.block_threads>>>(launch.plan, indexes, array, sums, nullptr);
    cudaFree(indexes);
    cudaFree(array);
    cudaFree(sums);
}

int main(int argc, char **argv) {
    generator.seed(strtoul(argv[1], nullptr, 10));
    Launch launch = make_launch();
    puts(judge(launch));
    int size = below(3);
    (size == 0 ? run<uint8_t> : size == 1 ? run<uint32_t> : run<uint64_t>)(launch, argc > 2);
}
