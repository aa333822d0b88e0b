// libuv's timers, set by the clock of system_now().
#pragma once

#include "common/system.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

// A timer may fire this much before its time, because libuv counts in whole milliseconds.
#define TIMER_SLACK 0.001

static inline void timer_init(uv_loop_t *loop, uv_timer_t *timer, void *data) {
    uv_timer_init(loop, timer);
    timer->data = data;
}

static inline void timer_set(uv_timer_t *timer, uv_timer_cb callback, double when) {
    uv_update_time(timer->loop);
    uv_timer_start(timer, callback, (uint64_t)ceil(fmax(when - system_now(), 0) * 1000), 0);
}

// For uv_close, when a handle's `data` is the struct that holds it.
static inline void free_handle_data(uv_handle_t *handle) {
    free(handle->data);
}
