// The clock and the random source of the operating system.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Seconds since some fixed moment. Never runs backwards.
double system_now(void);

void system_sleep(double seconds);

// Bytes that are fit for secrets. False if the system has none to give.
bool system_random(void *out, size_t size);
