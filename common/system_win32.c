#include "common/system.h"

#include <windows.h>

#include <ntsecapi.h>

double system_now(void) {
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

void system_sleep(double seconds) {
    if (seconds > 0)
        Sleep((DWORD)(seconds * 1000 + 0.5));
}

bool system_random(void *out, size_t size) {
    return RtlGenRandom(out, (ULONG)size);
}
