// The settings that hold one value. Each is both a key of the file and a flag: `max_bodies` and
// `--max-bodies`.
#pragma once

#include "daemon/settings/settings.h"

enum key_type { KEY_COUNT, KEY_NUMBER, KEY_PATH, KEY_ADDRESS, KEY_LOG_LEVEL };

struct key {
    const char *name;
    enum key_type type;
    size_t offset; // In struct settings.
    const char *help;
    double least, most;
    bool raised; // A value below `least` is raised to it, as 3DAndreas does, and not refused.
};

// Ends with one that has no name.
extern const struct key settings_keys[];

// Ignores letter case, and takes `-` for `_`. NULL if there is none.
const struct key *key_find(const char *name, size_t length);

static inline bool key_takes_number(const struct key *key) {
    return key->type == KEY_COUNT || key->type == KEY_NUMBER;
}

// The errors do not name the key.
bool key_set_number(const struct key *key, struct settings *settings, double value, struct error *error);
bool key_set_text(const struct key *key, struct settings *settings, const char *text, struct error *error);

double key_number(const struct key *key, const struct settings *settings);

// Whether the two differ in that key.
bool key_differs(const struct key *key, const struct settings *a, const struct settings *b);

// Whether a running daemon takes a new value for it.
bool key_reloads(const struct key *key);
