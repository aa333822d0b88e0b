#include "tests/support/bench.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void print_text(const char *key, const char *text) {
    printf("\"%s\": \"", key);
    for (; *text; text++)
        printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", (unsigned char)*text < ' ' ? ' ' : *text);
    putchar('"');
}

static void print_row(const char *name, double value, const char *unit, enum bench_goal kind, double goal,
                      const char *note) {
    putchar('{');
    print_text("name", name);
    if (isfinite(value))
        printf(", \"value\": %.5g, ", value);
    else
        fputs(", \"value\": null, ", stdout);
    print_text("unit", unit);
    if (kind == BENCH_NO_GOAL) {
        fputs(", \"goal\": null, \"met\": null, ", stdout);
    } else {
        bool met = kind == BENCH_AT_MOST ? value <= goal : value >= goal;
        printf(", \"goal\": %g, \"bound\": \"%s\", \"met\": %s, ", goal,
               kind == BENCH_AT_MOST ? "<=" : ">=", met ? "true" : "false");
    }
    print_text("note", note);
    puts("}");
    fflush(stdout);
}

void bench_row(const char *name, double value, const char *unit, enum bench_goal kind, double goal,
               const char *note, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, note);
    vsnprintf(text, sizeof text, note, arguments);
    va_end(arguments);
    print_row(name, value, unit, kind, goal, text);
}

void bench_skip(const char *name, const char *reason) {
    print_row(name, NAN, "", BENCH_NO_GOAL, 0, reason);
}

static double read_clock(clockid_t clock) {
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? (double)time.tv_sec + (double)time.tv_nsec * 1e-9 : NAN;
}

double bench_thread_time(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double bench_process_time(pid_t process) {
    clockid_t clock;
    return clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : NAN;
}

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_percentile(double *values, size_t count, double fraction) {
    assert(count > 0);
    qsort(values, count, sizeof *values, compare);
    size_t rank = (size_t)ceil(fraction * (double)count);
    return values[rank > 0 ? rank - 1 : 0];
}

double bench_memory(pid_t process, const char *key) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", (int)(process ? process : getpid()));
    FILE *file = fopen(line, "r");
    if (!file)
        return NAN;
    double bytes = NAN;
    size_t length = strlen(key);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, length) == 0 && line[length] == ':')
            bytes = strtod(line + length + 1, NULL) * 1024;
    fclose(file);
    return bytes;
}
