// A small CUDA program that ends in whichever way its first argument names.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 64 };

__global__ void fill(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = i;
}

__global__ void spin(volatile int *flag) {
    for (unsigned long long turn = 0;; turn++)
        *flag = (int)turn;
}

static void announce(void) {
    printf("%d\n", getpid());
    fflush(stdout);
}

static void say_goodbye(int) {
    _exit(write(STDOUT_FILENO, "goodbye\n", 8) < 0);
}

int main(int argc, char **argv) {
    const char *scene = argc > 1 ? argv[1] : "";
    int *device, host[COUNT];
    cudaMalloc(&device, sizeof host);
    if (strcmp(scene, "overrun") == 0)
        fill<<<1, COUNT + 1>>>(device, COUNT + 1); // BUG
    fill<<<1, COUNT>>>(device, COUNT);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);

    if (strcmp(scene, "leak") == 0)
        return 0;
    if (strcmp(scene, "abort") == 0)
        abort();
    if (strcmp(scene, "spin") == 0) {
        announce();
        spin<<<1, 1>>>(device);
        cudaDeviceSynchronize();
    }
    if (strcmp(scene, "linger") == 0) {
        if (fork() == 0)
            setsid();
        else
            signal(SIGINT, say_goodbye);
        announce();
        sleep(600);
    }
    cudaFree(device);

    if (strcmp(scene, "echo") == 0) {
        for (int i = 2; i < argc; i++)
            printf("[%s]", argv[i]);
        for (int letter; (letter = getchar()) != EOF;)
            putchar(letter);
        return 7;
    }
    printf("last %d\n", host[COUNT - 1]);
    return 0;
}
