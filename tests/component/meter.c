#include "tests/component/meter.h"

#include "common/array.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Set in the child alone, to memory that it shares with its parent.
static volatile struct reading *counts;

static void count_allocation(void) {
    if (counts)
        counts->allocations++;
}

#define EXPORTED __attribute__((visibility("default")))

#if defined __has_feature
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
EXPORTED void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    count_allocation();
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED void *malloc(size_t size) {
    count_allocation();
    return __libc_malloc(size);
}

EXPORTED void *calloc(size_t count, size_t size) {
    count_allocation();
    return __libc_calloc(count, size);
}

EXPORTED void *realloc(void *memory, size_t size) {
    count_allocation();
    return __libc_realloc(memory, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif

static void count_system_call(int number, siginfo_t *details, void *context) {
    (void)number, (void)details, (void)context;
    counts->system_calls++;
}

static bool trap_system_calls(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sigaction action = {.sa_sigaction = count_system_call, .sa_flags = SA_SIGINFO};
    return sigaction(SIGSYS, &action, NULL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) == 0;
}

bool meter_run(void (*work)(void *context), void *context, struct reading *reading) {
    enum { NO_FILTER = 3 };
    struct reading *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
    pid_t child = fork();
    if (child == 0) {
        counts = shared;
        if (!trap_system_calls())
            _exit(NO_FILTER);
        work(context);
        syscall(SYS_exit_group, 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    *reading = *shared;
    munmap(shared, sizeof *shared);
    bool unfiltered = WIFEXITED(status) && WEXITSTATUS(status) == NO_FILTER;
    if (status != 0 && !unfiltered)
        abort();
    return !unfiltered;
}
