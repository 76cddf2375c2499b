// What is the program's own stays so: status, errno, signals, children, and crashes of its own.
#include "work.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

SCENARIO(own_exit_status) {
    OK(cudaFree(device_ints()));
    exit(3); // exits 3
}

SCENARIO(own_abort) {
    OK(cudaFree(device_ints()));
    abort(); // exits 134
}

SCENARIO(errno_survives) {
    int *h = pinned_ints(), *d = device_ints();
    cudaMemcpyAsync(h + HALF, d, BYTES / 2, DOWN);
    errno = EDOM;
    h[0] = 1;
    free(malloc(10));
    EXPECT(errno == EDOM);
}

SCENARIO(random_numbers_are_not_drawn) {
    OK(cudaFree(NULL));
    srand(1);
    int first = rand(), *d = device_ints();
    srand(1);
    add<<<BLOCKS, THREADS>>>(d, 1);
    EXPECT(final_value(d) == 1 && rand() == first);
}

static sigjmp_buf recovery;
static void *volatile fault_address;

static void recover(int, siginfo_t *info, void *) {
    fault_address = info->si_addr;
    siglongjmp(recovery, 1);
}

static void install_recovery(void) {
    struct sigaction action = {}, old;
    action.sa_sigaction = recover;
    action.sa_flags = SA_SIGINFO;
    EXPECT(sigaction(SIGSEGV, &action, &old) == 0 && old.sa_handler == SIG_DFL);
}

static void fault_and_recover(void) {
    char *page = (char *)mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!sigsetjmp(recovery, 1))
        *(volatile char *)page = 1;
    EXPECT(fault_address == page);
}

SCENARIO(handler_installed_before_cuda) {
    install_recovery();
    device_ints();
    fault_and_recover();
    fault_and_recover();
}

PAIR(handler_installed_after_cuda) {
    int *h = pinned_ints(), *d = device_ints();
    install_recovery();
    cudaMemcpyAsync(h + HALF, d, BYTES / 2, DOWN);
    fault_and_recover();
    h[fixed ? 0 : HALF] = 1; // error[missing-sync]
}

PAIR(handler_set_with_signal) {
    int *v = fixed ? managed_ints() : device_ints();
    signal(SIGSEGV, [](int) { _exit(9); });
    v[0] = 1; // error[host-deref]
}

static volatile sig_atomic_t traps;

SCENARIO(own_trap_handler) {
    int *h = pinned_ints(), *d = device_ints();
    signal(SIGTRAP, [](int) { traps = traps + 1; });
    cudaMemcpyAsync(h + HALF, d, BYTES / 2, DOWN);
    h[0] = 1;
    raise(SIGTRAP);
    EXPECT(traps == 1);
}

SCENARIO(all_signals_blocked) {
    int *h = pinned_ints(), *d = device_ints();
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    cudaMemcpyAsync(h + HALF, d, BYTES / 2, DOWN);
    h[0] = 1;
    EXPECT(final_value(h) == 1);
}

SCENARIO(forked_child_exits_quietly) {
    int *d = device_ints(), status;
    add<<<BLOCKS, THREADS>>>(d, 1);
    pid_t child = fork();
    if (child == 0)
        exit(malloc(10) ? 5 : 1);
    EXPECT(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 5);
    EXPECT(final_value(d) == 1);
    EXPECT(wait(NULL) == -1 && errno == ECHILD);
}

PAIR(commands_run_as_usual) {
    int *m = managed_ints();
    fill<<<BLOCKS, THREADS>>>(m, 1);
    EXPECT(WEXITSTATUS(system("exit 4")) == 4);
    FILE *child = popen("echo hello", "r");
    EXPECT(fgetc(child) == 'h' && fgetc(child) == 'e');
    pclose(child);
    if (fixed)
        cudaDeviceSynchronize();
    EXPECT(m[0] == 1); // error[missing-sync]
}

PAIR(finding_with_children_ignored_and_folder_changed) {
    signal(SIGCHLD, SIG_IGN);
    EXPECT(chdir("/") == 0);
    cudaMemset(fixed ? device_ints() : NULL, 0, 4); // error[null-pointer] says "cudaMemset(fixed"
}

SCENARIO(crash_on_null) {
    int *d = device_ints(), *h = NULL;
    *h = final_value(d); // exits 139 says "*h = final_value(d);"
}

SCENARIO(crash_in_the_c_library) {
    device_ints();
    char *volatile text = (char *)0x1234567;
    printf("%zu\n", strlen(text)); // exits 139 says "strlen(text)"
}

static int endless(int depth) {
    volatile char frame[256] = {1};
    return frame[0] ? endless(depth + 1) + frame[1] : 0;
}

SCENARIO(stack_overflow) {
    device_ints();
    endless(0); // exits 139 says "unchanged.cu:"
}

static void use_large_array(void) {
    float big[1 << 28];
    big[0] = 1;
    printf("%f\n", big[0]);
}

SCENARIO(array_too_large_for_the_stack) {
    device_ints();
    use_large_array(); // exits 139 says "unchanged.cu:"
}

__global__ void greet(void) {
    printf("from thread %d\n", threadIdx.x); // prints "from thread 1"
}

SCENARIO(kernel_output_arrives) {
    greet<<<1, 2>>>();
    OK(cudaDeviceSynchronize());
}
