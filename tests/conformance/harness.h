/** @file
 *  Runs a program's cases on every sample and prints one line for each: a digest of its results,
 *  and its text. Given some text as an argument, it instead prints the operands and results of
 *  each case that contains it.
 *
 *  A case with an allowed error puts only "near enough" in its digest when a result is within
 *  that error of the true value, and the result's bits when it is not.
 */
#ifndef CONFORMANCE_HARNESS_H
#define CONFORMANCE_HARNESS_H

#include "operands.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_THREADS = 128 };

/** What one case gave for one sample. */
struct result {
    uint64_t first, second;
};

/** What one case should give for one sample. */
struct expectation {
    const char *text; /**< NULL after the last case */
    enum kind kind;   /**< of a result that may be inexact; KIND_COUNT if every bit counts */
    long double value, error;
};

/** Runs case @p index, a thread for each sample. The program defines it. */
__global__ void run_case(int index, const struct sample *samples, struct result *results);

/** Describes case @p index. The program defines it. */
static struct expectation expect(int index, const struct sample *sample);

/** The distance between floats of this kind near @p value. */
static long double ulp(long double value, enum kind kind) {
    struct format format = format_of(kind);
    int power = isfinite(value) && value != 0 ? ilogbl(value) : -format.bias;
    power = power > format.bias ? format.bias : power > -format.bias ? power : 1 - format.bias;
    return ldexpl(1, power - format.fraction_bits);
}

/** Infinity counts as the next value after the largest. */
static long double within_range(long double value, enum kind kind) {
    long double limit = ldexpl(1, format_of(kind).bias + 1);
    return fmaxl(-limit, fminl(limit, value));
}

static bool is_near_enough(const struct expectation *expected, uint64_t bits) {
    if (expected->kind == KIND_COUNT)
        return false;
    long double value = value_of(bits, expected->kind);
    if (isnan(value) || isnan(expected->value))
        return isnan(value) && isnan(expected->value);
    return fabsl(within_range(value, expected->kind) -
                 within_range(expected->value, expected->kind)) <= expected->error;
}

static void print_digest(int index, const struct sample *samples, const struct result *results) {
    uint64_t digest = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        struct expectation expected = expect(index, &samples[i]);
        if (!is_near_enough(&expected, results[i].first))
            digest = mix(mix(mix(digest + i + 1) + results[i].first) + results[i].second);
    }
    printf("%012" PRIx64 " %s\n", digest >> 16, expect(index, samples).text);
}

static void print_operands(const char *text, const struct sample *sample) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        for (int operand = 0; operand < OPERANDS_PER_KIND; operand++) {
            char name[16];
            snprintf(name, sizeof name, "%s_%c", kind_names[kind], 'a' + operand);
            const char *found = strstr(text, name);
            if (found && (found == text || found[-1] != 'b')) /* float_a, not bfloat_a */
                printf(" %s=%" PRIx64, name, sample->bits[kind][operand]);
        }
    }
}

static void print_results(int index, const struct sample *samples, const struct result *results) {
    printf("# %s\n", expect(index, samples).text);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        struct expectation expected = expect(index, &samples[i]);
        printf("%d:", i);
        print_operands(expected.text, &samples[i]);
        printf(" -> %" PRIx64 " %" PRIx64 "%s\n", results[i].first, results[i].second,
               is_near_enough(&expected, results[i].first) ? " (near enough)" : "");
    }
}

static int run_cases(int argc, char **argv) {
    static struct sample samples[SAMPLE_COUNT];
    static struct result results[SAMPLE_COUNT];
    struct sample *device_samples;
    struct result *device_results;
    make_samples(samples);
    cudaMalloc(&device_samples, sizeof samples);
    cudaMalloc(&device_results, sizeof results);
    cudaMemcpy(device_samples, samples, sizeof samples, cudaMemcpyHostToDevice);

    for (int index = 0; expect(index, samples).text; index++) {
        const char *text = expect(index, samples).text;
        if (argc > 1 && !strstr(text, argv[1]))
            continue;
        run_case<<<SAMPLE_COUNT / BLOCK_THREADS, BLOCK_THREADS>>>(index, device_samples,
                                                                  device_results);
        cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost);
        cudaError_t error = cudaGetLastError();
        if (error != cudaSuccess) {
            fprintf(stderr, "%s: %s\n", text, cudaGetErrorString(error));
            return 1;
        }
        (argc > 1 ? print_results : print_digest)(index, samples, results);
    }
    cudaFree(device_samples);
    cudaFree(device_results);
    return 0;
}

#endif
