#include "daemon/system/log.h"

#include "common/system.h"
#include "common/text.h"
#include "daemon/system/process.h"

#include <math.h>
#include <stdarg.h>
#include <time.h>
#include <uv.h>

// Peers can cause lines, so there is a limit on them.
enum { BURST_LINES = 500, LINES_PER_SECOND = 20 };

static struct {
    uv_mutex_t lock;
    enum log_level most;
    enum log_style style;
    double allowance, counted_at;
    unsigned long dropped;
} state = {.most = LOG_LEVEL_INFO, .style = LOG_STYLE_PLAIN, .allowance = BURST_LINES};

static void create_lock(void) {
    uv_mutex_init(&state.lock);
}

static void lock(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, create_lock);
    uv_mutex_lock(&state.lock);
}

void log_configure(enum log_level most, enum log_style style) {
    lock();
    state.most = most;
    state.style = style;
    uv_mutex_unlock(&state.lock);
}

static bool take_allowance(enum log_level level) {
    double now = system_now();
    state.allowance = fmin(state.allowance + fmax(now - state.counted_at, 0) * LINES_PER_SECOND, BURST_LINES);
    state.counted_at = now;
    if (level == LOG_LEVEL_ERROR || state.most == LOG_LEVEL_DEBUG)
        return true;
    if (state.allowance < 1)
        return false;
    state.allowance--;
    return true;
}

static void write_line(enum log_level level, const char *text) {
    static const char *const names[] = {"error", "warning", "info", "debug"};
    static const int priorities[] = {3, 4, 6, 7};
    char stamp[32] = "", escaped[2048], line[sizeof escaped + 64];
    text_escape(escaped, sizeof escaped, text);
    if (state.style == LOG_STYLE_TIMED) {
        time_t now = time(NULL);
        strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S ", localtime(&now));
    }
    if (state.style == LOG_STYLE_JOURNAL)
        snprintf(line, sizeof line, "<%d>%s\n", priorities[level], escaped);
    else
        snprintf(line, sizeof line, "%s%s: %s\n", stamp, names[level], escaped);
    fputs(line, stderr);
    fflush(stderr);
}

void log_line(enum log_level level, const char *format, ...) {
    char text[1536];
    lock();
    if (level > state.most) {
        uv_mutex_unlock(&state.lock);
        return;
    }
    bool allowed = take_allowance(level);
    if (allowed && state.dropped > 0 && process_log_is_ready()) {
        snprintf(text, sizeof text, "%lu lines were left out of the log, because they came too fast",
                 state.dropped);
        write_line(LOG_LEVEL_WARNING, text);
        state.dropped = 0;
    }
    if (allowed && process_log_is_ready()) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        write_line(level, text);
    } else {
        state.dropped++;
    }
    uv_mutex_unlock(&state.lock);
}
