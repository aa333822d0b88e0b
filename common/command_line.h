// Cuts a command line into options and words. An option is `--name`, `--name VALUE` or `--name=VALUE`.
// getopt_long would take a negative number for options, and accept abbreviations.
#pragma once

#include <stdbool.h>

// The argument in hand. Start with only `rest` set.
struct argument {
    char **rest;      // Those that follow, up to a NULL.
    const char *text; // As it was typed.
    int length;       // Up to the first "=".
    bool is_option;   // It starts with a dash, and is no negative number.
};

// Moves on to the next one. False at the end.
bool argument_next(struct argument *argument);

// Whether it is that option, which is given with its dashes.
bool argument_is(const struct argument *argument, const char *option);

// What follows the "=", or else the next argument, which is then used up; "" for an option that takes no
// value. NULL if a value is missing or unwanted.
const char *argument_value(struct argument *argument, bool takes_value);
