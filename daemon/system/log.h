// The daemon's log, on standard error: one line for each call, from any thread. Control characters are
// escaped, so users' text may be passed as it is. A line that would block is dropped and counted.
#pragma once

#include "common/error.h"

enum log_level { LOG_LEVEL_ERROR, LOG_LEVEL_WARNING, LOG_LEVEL_INFO, LOG_LEVEL_DEBUG };

enum log_style {
    LOG_STYLE_TIMED,   // "2030-01-31 12:00:00 warning: text"
    LOG_STYLE_PLAIN,   // "warning: text"
    LOG_STYLE_JOURNAL, // "<4>text"
};

void log_configure(enum log_level most, enum log_style style);

PRINTF_LIKE(2, 3) void log_line(enum log_level level, const char *format, ...);

#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_line(LOG_LEVEL_DEBUG, __VA_ARGS__)
