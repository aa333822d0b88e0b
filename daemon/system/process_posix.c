#include "daemon/system/process.h"

#include "common/text.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

void process_prepare(void) {
    signal(SIGPIPE, SIG_IGN);
    // A parent's mask is inherited, and SIGTERM must get through.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

bool process_follow_parent(long id, struct error *error) {
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    return getppid() == id || fail(error, "process %ld is gone, or did not start this daemon", id);
}

// Both are longer than Linux's own. A demoted thread that is preempted with a lock, such as the kernel's on
// the address space, holds up the loop until all the others have had a slice.
enum { WORKER_SLICE_MILLISECONDS = 20, DEMOTED_SLICE_MILLISECONDS = 4 };

// From Linux 6.12 on, a thread with a longer time slice is preempted by one with a shorter. The C library
// has no wrapper for asking for one.
static void schedule_as_batch(long id, int nice, uint64_t milliseconds) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice_nanoseconds, deadline, period;
    } wish = {sizeof wish, SCHED_BATCH, .nice = nice, .slice_nanoseconds = milliseconds * 1000000};
    syscall(SYS_sched_setattr, id, &wish, 0);
}

void process_mark_worker(void) {
    if (sched_getscheduler(0) == SCHED_OTHER)
        schedule_as_batch(0, getpriority(PRIO_PROCESS, 0), WORKER_SLICE_MILLISECONDS);
}

long process_thread_id(void) {
    return syscall(SYS_gettid);
}

double process_thread_seconds(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Three steps of niceness about halve a thread's share.
void process_demote_thread(long id, size_t count) {
    int nice = getpriority(PRIO_PROCESS, (id_t)getpid());
    for (; count > 0; count /= 2)
        nice += 3;
    schedule_as_batch(id, nice, DEMOTED_SLICE_MILLISECONDS);
}

static struct itimerval exit_delay;
static void (*stop_handlers[NSIG])(int);

static void on_exit_overdue(int number) {
    (void)number;
    static const char line[] = "a3dd took too long to stop, and ends without tidying up\n";
    if (process_log_is_ready())
        (void)!write(STDERR_FILENO, line, sizeof line - 1);
    _exit(0);
}

static void on_stop_signal(int number) {
    static volatile sig_atomic_t came;
    if (!came)
        setitimer(ITIMER_REAL, &exit_delay, NULL);
    came = 1;
    stop_handlers[number](number);
}

void process_bound_exit(int number, double seconds) {
    long microseconds = (long)(seconds * 1e6);
    exit_delay.it_value = (struct timeval){microseconds / 1000000, microseconds % 1000000};
    signal(SIGALRM, on_exit_overdue);
    struct sigaction action;
    sigaction(number, NULL, &action);
    stop_handlers[number] = action.sa_handler;
    action.sa_handler = on_stop_signal;
    sigaction(number, &action, NULL);
}

unsigned long process_descriptors_used_up(void) {
    struct rlimit files = {0};
    int spare = dup(STDERR_FILENO);
    if (spare >= 0)
        close(spare);
    else if (errno == EMFILE)
        getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur;
}

bool process_file_is_public(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_mode & S_IROTH;
}

bool process_logs_to_journal(void) {
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    if (!stream || fstat(STDERR_FILENO, &status) < 0)
        return false;
    char own[48];
    snprintf(own, sizeof own, "%llu:%llu", (unsigned long long)status.st_dev,
             (unsigned long long)status.st_ino);
    return strcmp(stream, own) == 0;
}

bool process_log_is_ready(void) {
    return poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) != 0;
}

void process_notify(const char *state) {
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un manager = {.sun_family = AF_UNIX};
    if (!path || (*path != '/' && *path != '@') ||
        !text_copy(manager.sun_path, sizeof manager.sun_path, path))
        return;
    if (*path == '@')
        manager.sun_path[0] = 0;
    int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return;
    sendto(descriptor, state, strlen(state), MSG_NOSIGNAL | MSG_DONTWAIT, (struct sockaddr *)&manager,
           offsetof(struct sockaddr_un, sun_path) + strlen(path));
    close(descriptor);
}

double process_watchdog_interval(void) {
    const char *microseconds = getenv("WATCHDOG_USEC"), *process = getenv("WATCHDOG_PID");
    if (!microseconds || (process && atol(process) != getpid()))
        return 0;
    return (double)strtoull(microseconds, NULL, 10) * 1e-6;
}
