#include "common/system.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

double system_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void system_sleep(double seconds) {
    if (seconds <= 0)
        return;
    time_t whole = (time_t)seconds;
    struct timespec left = {whole, (long)((seconds - (double)whole) * 1e9)};
    while (nanosleep(&left, &left) < 0 && errno == EINTR) {
    }
}

// The device works on kernels that are too old for getrandom.
bool system_random(void *out, size_t size) {
    FILE *device = fopen("/dev/urandom", "rbe");
    if (!device)
        return false;
    bool whole = fread(out, 1, size, device) == size;
    fclose(device);
    return whole;
}
