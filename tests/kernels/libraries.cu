// Thrust and CUB: right answers with no false alarm, and findings at the user's line.
#include "arrays.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

enum { COUNT = 50021 }; // a prime, so that no tile is full and shuffled is a permutation

struct shuffled {
    __device__ int operator()(int i) const {
        return i * 7919 % COUNT;
    }
};
struct is_odd {
    __device__ bool operator()(int value) const {
        return value % 2;
    }
};
struct descending {
    __device__ bool operator()(int a, int b) const {
        return a > b;
    }
};

SCENARIO(thrust_algorithms) {
    thrust::device_vector<int> values(COUNT), odd(COUNT);
    thrust::tabulate(values.begin(), values.end(), shuffled());
    EXPECT(thrust::reduce(values.begin(), values.end()) == (long long)COUNT * (COUNT - 1) / 2);
    thrust::sort(values.begin(), values.end());
    EXPECT(values[0] == 0 && values[12345] == 12345 && values[COUNT - 1] == COUNT - 1);
    auto end = thrust::copy_if(values.begin(), values.end(), odd.begin(), is_odd());
    EXPECT(end - odd.begin() == COUNT / 2);
    thrust::inclusive_scan(odd.begin(), end, odd.begin());
    EXPECT(odd[19999] == 20000 * 20000);
    thrust::sort(values.begin(), values.end(), descending());
    EXPECT(values[0] == COUNT - 1 && values[COUNT - 1] == 0);
}

SCENARIO(range_too_long) {
    thrust::device_ptr<int> values(counting(1000));
    thrust::reduce(values, values + 1001); // error[out-of-bounds] (virtual)
}

template <bool fixed> __global__ void sum_twice(int *out) {
    using reduce = cub::BlockReduce<int, 96>;
    using scan = cub::BlockScan<int, 96>;
    __shared__ typename reduce::TempStorage reducing;
    __shared__ typename scan::TempStorage scanning;
    int before, first = reduce(reducing).Sum(1); // error[shared-race] (virtual)
    if (fixed)
        __syncthreads();
    int second = reduce(reducing).Sum(2, 50); // error[shared-race] (virtual)
    scan(scanning).ExclusiveSum(3, before);
    out[threadIdx.x] = threadIdx.x == 0 ? first + second : before;
}
PAIR(storage_used_again) {
    int *out = fresh(96);
    (fixed ? sum_twice<true> : sum_twice<false>)<<<1, 96>>>(out);
    EXPECT(at(out) == 196 && at(out, 95) == 285);
}
