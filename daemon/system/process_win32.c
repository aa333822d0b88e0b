#include "daemon/system/process.h"

#include <windows.h>

void process_prepare(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    // Timers otherwise tick every 15.6 ms, which is about one step.
    timeBeginPeriod(1);
}

// A pipe leaves nothing behind, so there is nothing to tidy.
static void CALLBACK on_parent_gone(void *context, BOOLEAN timed_out) {
    (void)context, (void)timed_out;
    TerminateProcess(GetCurrentProcess(), 0);
}

bool process_follow_parent(long id, struct error *error) {
    SetConsoleCtrlHandler(NULL, TRUE);
    HANDLE parent = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id), wait;
    return (parent &&
            RegisterWaitForSingleObject(&wait, parent, on_parent_gone, NULL, INFINITE, WT_EXECUTEONLYONCE)) ||
           fail(error, "process %ld is gone", id);
}

void process_mark_worker(void) {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

long process_thread_id(void) {
    return (long)GetCurrentThreadId();
}

double process_thread_seconds(void) {
    FILETIME created, ended, kernel, user = {0};
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    return (user.dwHighDateTime * 4294967296.0 + user.dwLowDateTime) * 1e-7;
}

void process_demote_thread(long id, size_t count) {
    (void)count;
    HANDLE thread = OpenThread(THREAD_SET_INFORMATION, FALSE, (DWORD)id);
    if (thread) {
        SetThreadPriority(thread, THREAD_PRIORITY_LOWEST);
        CloseHandle(thread);
    }
}

// Windows stops a process by ending it outright.
void process_bound_exit(int number, double seconds) {
    (void)number, (void)seconds;
}

unsigned long process_descriptors_used_up(void) {
    return 0;
}

bool process_file_is_public(const char *path) {
    (void)path;
    return false;
}

bool process_logs_to_journal(void) {
    return false;
}

bool process_log_is_ready(void) {
    return true;
}

void process_notify(const char *state) {
    (void)state;
}

double process_watchdog_interval(void) {
    return 0;
}
