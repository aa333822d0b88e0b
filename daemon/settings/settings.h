// What the owner has asked of the daemon, in its JSON file and with flags.
#pragma once

#include "common/array.h"
#include "daemon/system/log.h"
#include "protocol/address.h"
#include "protocol/records.h"

enum {
    NAME_BYTES_LIMIT = 64, // Of a shard or a space.
    TOKEN_BYTES_LEAST = 16,
    TOKEN_BYTES_LIMIT = 256,
    PATH_BYTES_LIMIT = 1023,
};

struct name_text {
    char text[NAME_BYTES_LIMIT + 1];
};

// The protocol defines roles in rising order: each may do all that those before it may.
static inline bool role_includes(enum role role, enum role needed) {
    return role >= needed;
}

struct access_token {
    char secret[TOKEN_BYTES_LIMIT + 1]; // Padded with zeros.
    enum role role;
    bool every_space;
    ARRAY(struct name_text) spaces;
};

struct listen_setting {
    struct address address;
    uint32_t mode;          // Of a Unix socket, as are the next two.
    struct name_text group; // "" to leave it alone.
    enum role role;         // For peers other than its owner.
};

struct limits {
    uint32_t connections, spaces;
    uint32_t bodies;                     // That one shard owns, its players, vehicles and actors included.
    uint32_t message_rate, command_rate; // For each connection and second. Input past them waits.
    uint32_t space_memory;               // In megabytes.
    uint32_t events;                     // That wait for one peer.
    double greeting_timeout, stall_timeout, grace, rebuild_wait; // Seconds.
};

struct settings {
    ARRAY(struct listen_setting) listen;
    ARRAY(struct access_token) tokens;
    struct limits limits;
    struct physics_settings physics;
    uint32_t threads;
    char database[PATH_BYTES_LIMIT + 1], models[PATH_BYTES_LIMIT + 1],
        cache[PATH_BYTES_LIMIT + 1]; // "" for the default.
    char metrics[288];               // The address of the metrics listener, or "".
    enum log_level log_level;
};

struct settings settings_defaults(void);
void settings_free(struct settings *settings);

// Adds what the file says. On failure the error names the file, the key and the cause. Keys that mean
// nothing are logged as warnings.
bool settings_read_file(struct settings *settings, const char *path, struct error *error);

// A listener with the default mode and role.
bool listen_setting_parse(struct listen_setting *setting, const char *address, struct error *error);
bool settings_add_listener(struct settings *settings, const char *address, struct error *error);

// Their order does not count.
bool settings_listeners_differ(const struct settings *a, const struct settings *b);

// Whether each listener could work: one on TCP needs a token, and a path must fit a socket.
bool settings_check(const struct settings *settings, struct error *error);

// NULL if none has that secret. It takes the same time whatever the tokens are, and whichever matches.
const struct access_token *settings_find_token(const struct settings *settings, const char *secret);

// Whether it may enter the shared space of that name. NULL, the token of a local peer, may enter all.
bool token_may_enter(const struct access_token *token, const char *space);
