// What a benchmark needs: clocks, statistics, and rows for `./dev bench`, one JSON object a line.
#pragma once

#include "common/error.h"

#include <stddef.h>
#include <sys/types.h>

enum bench_goal { BENCH_NO_GOAL, BENCH_AT_MOST, BENCH_AT_LEAST };

// Prints one row. `note` (a format; "%s", "" for none) holds the spread, the counts and the raw times.
PRINTF_LIKE(6, 7)
void bench_row(const char *name, double value, const char *unit, enum bench_goal kind, double goal,
               const char *note, ...);

// Prints a row for something that could not be measured here, with the reason.
void bench_skip(const char *name, const char *reason);

// Processor time in seconds: of this thread, and of every thread of a process (0 for this one).
double bench_thread_time(void);
double bench_process_time(pid_t process);

// Sorts `values` and returns the one that `fraction` of them do not exceed; 0.5 gives the median.
double bench_percentile(double *values, size_t count, double fraction);

// A figure of /proc/PID/status in bytes, such as "RssAnon", "RssFile" or "VmHWM". 0 is this process.
double bench_memory(pid_t process, const char *key);
