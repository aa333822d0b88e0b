// The command line.
#pragma once

#include "daemon/settings/settings.h"

enum action { ACTION_RUN, ACTION_CHECK, ACTION_HELP, ACTION_VERSION };

struct flags {
    enum action action;
    const char *config; // Or NULL.
    long parent;        // Or 0.
    char **words;       // The arguments after the program's name, up to a NULL.
};

// Finds out what is asked. The values of settings are left for flags_load_settings.
bool flags_parse(struct flags *flags, char **words, struct error *error);

// The defaults, then the file, then the flags. On failure there is nothing to free.
bool flags_load_settings(const struct flags *flags, struct settings *settings, struct error *error);

void flags_print_help(void);
