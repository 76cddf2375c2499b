// The threads are made when first needed, and then sleep between jobs.
#include "vgpu/pool.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

static struct {
    sem_t wake[MAX_WORKERS], done;
    unsigned made, busy;
    pthread_t threads[MAX_WORKERS];
    cpu_set_t cpus; // that the program may use
    int avoided_cpu;
    void (*work)(unsigned number, void *context);
    void *context;
} pool;

unsigned worker_count(void) {
    static unsigned count;
    if (count == 0) {
        bool is_known = sched_getaffinity(0, sizeof pool.cpus, &pool.cpus) == 0;
        count = is_known ? CPU_COUNT(&pool.cpus) : MAX_WORKERS;
        count = count < MAX_WORKERS ? count : MAX_WORKERS;
    }
    return count;
}

// Waking a thread can take longer than a small launch does, so it stays awake for a moment.
static void wait_for(sem_t *semaphore) {
    enum { TRIES = 1000 };
    for (int i = 0; i < TRIES; i++) {
        if (sem_trywait(semaphore) == 0)
            return;
        __builtin_ia32_pause();
    }
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

static void *help(void *argument) {
    unsigned number = (uintptr_t)argument;
    for (;;) {
        wait_for(&pool.wake[number]);
        pool.work(number, pool.context);
        sem_post(&pool.done);
    }
    return NULL;
}

// A child of fork() has none of the threads.
static void forget_helpers(void) {
    pool.made = pool.busy = 0;
}

static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_helpers);
}

// Signals for the process must go to the program's own threads.
static bool make_helper(unsigned number) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    if (number == 1)
        sem_init(&pool.done, 0, 0);
    sem_init(&pool.wake[number], 0, 0);

    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool is_made =
        pthread_create(&pool.threads[number], &attributes, help, (void *)(uintptr_t)number) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_made;
}

// Linux often wakes a thread on the waker's own core, and leaves the two there for milliseconds.
static void keep_helpers_off(int cpu) {
    cpu_set_t others = pool.cpus;
    CPU_CLR(cpu, &others);
    for (unsigned number = 1; number <= pool.made; number++)
        pthread_setaffinity_np(pool.threads[number], sizeof others, &others);
    pool.avoided_cpu = cpu;
}

void start_helpers(unsigned helpers, void (*work)(unsigned number, void *context), void *context) {
    unsigned old = pool.made;
    while (pool.made < helpers && make_helper(pool.made + 1))
        pool.made++;
    int cpu = sched_getcpu();
    if (pool.made > old || cpu != pool.avoided_cpu)
        keep_helpers_off(cpu);
    pool.work = work;
    pool.context = context;
    pool.busy = helpers < pool.made ? helpers : pool.made;
    for (unsigned number = 1; number <= pool.busy; number++)
        sem_post(&pool.wake[number]);
}

void finish_helpers(void) {
    for (; pool.busy > 0; pool.busy--)
        wait_for(&pool.done);
}
