#include "daemon/settings/keys.h"

#include "common/text.h"
#include "world/physics_settings.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define AT(member) offsetof(struct settings, member)
#define DAY 86400
#define PHYSICS_KEY(name, least, most, help) {#name, KEY_NUMBER, AT(physics.name), help, least, most, true},

const struct key settings_keys[] = {
    {"database", KEY_PATH, AT(database), "The map: a baked one, a world.db or a .cadb."},
    {"models", KEY_PATH, AT(models), "Your models.json, on top of the built-in one."},
    {"cache", KEY_PATH, AT(cache), "The folder for baked maps; else beside the database."},
    {"metrics", KEY_ADDRESS, AT(metrics), "Serve Prometheus metrics there."},
    {"log_level", KEY_LOG_LEVEL, AT(log_level), "error, warning, info or debug."},
    {"threads", KEY_COUNT, AT(threads), "Busy spaces that step at once; 0 for no workers.", 0, 256, true},

    PHYSICS_KEY_ROWS(PHYSICS_KEY)

        {"max_connections", KEY_COUNT, AT(limits.connections), "Peers that have greeted.", 1, 10000},
    {"max_spaces", KEY_COUNT, AT(limits.spaces), "Spaces, private ones included.", 1, 10000},
    {"max_bodies", KEY_COUNT, AT(limits.bodies), "Bodies of one shard.", 1, SPACE_BODIES_LIMIT},
    {"max_space_memory", KEY_COUNT, AT(limits.space_memory), "Megabytes that one space may hold.", 16,
     1 << 20},
    {"max_message_rate", KEY_COUNT, AT(limits.message_rate), "Messages a second from one peer.", 10, 1e9},
    {"max_command_rate", KEY_COUNT, AT(limits.command_rate), "Writes a second from one shard.", 1000, 1e9},
    {"max_events", KEY_COUNT, AT(limits.events), "Events that wait for one peer.", 16, 1 << 24},
    {"greeting_timeout", KEY_NUMBER, AT(limits.greeting_timeout), "Seconds for a peer to greet.", 0.05, DAY},
    {"stall_timeout", KEY_NUMBER, AT(limits.stall_timeout),
     "Seconds that a shard with players may be silent.", 0.05, DAY},
    {"grace", KEY_NUMBER, AT(limits.grace), "Seconds that a lost shard's bodies stay.", 0, DAY},
    {"rebuild_wait", KEY_NUMBER, AT(limits.rebuild_wait), "Seconds that a space waits for its shards.", 0,
     DAY},
    {NULL},
};

const struct key *key_find(const char *name, size_t length) {
    for (const struct key *key = settings_keys; key->name; key++) {
        size_t same = 0;
        while (same < length &&
               key->name[same] == (name[same] == '-' ? '_' : tolower((unsigned char)name[same])))
            same++;
        if (same == length && !key->name[same])
            return key;
    }
    return NULL;
}

static void *place(const struct key *key, const struct settings *settings) {
    return (char *)settings + key->offset;
}

bool key_set_number(const struct key *key, struct settings *settings, double value, struct error *error) {
    if (key->raised && isfinite(value) && value < key->least) {
        log_warning("%s is raised from %.10g to its least value, %.10g", key->name, value, key->least);
        value = key->least;
    }
    if (!(value >= key->least && value <= key->most))
        return fail(error, "%.10g is not between %.10g and %.10g", value, key->least, key->most);
    if (key->type == KEY_NUMBER)
        *(double *)place(key, settings) = value;
    else if (value == floor(value))
        *(uint32_t *)place(key, settings) = (uint32_t)value;
    else
        return fail(error, "%.10g is not a whole number", value);
    return true;
}

static bool set_log_level(struct settings *settings, const char *text, struct error *error) {
    static const char *const names[] = {"error", "warning", "info", "debug"};
    for (size_t level = 0; level < COUNT_OF(names); level++) {
        if (strcasecmp(text, names[level]) == 0) {
            settings->log_level = (enum log_level)level;
            return true;
        }
    }
    return fail(error, "\"%s\" is not error, warning, info or debug", text);
}

bool key_set_text(const struct key *key, struct settings *settings, const char *text, struct error *error) {
    if (key_takes_number(key)) {
        char *end;
        double value = strtod(text, &end);
        return end != text && !*end ? key_set_number(key, settings, value, error)
                                    : fail(error, "\"%s\" is not a number", text);
    }
    if (key->type == KEY_LOG_LEVEL)
        return set_log_level(settings, text, error);
    if (key->type == KEY_PATH)
        return text_copy(place(key, settings), PATH_BYTES_LIMIT + 1, text) ||
               fail(error, "the path is longer than %d bytes", PATH_BYTES_LIMIT);
    struct address address = {0};
    return (!*text || address_parse(&address, text, error)) &&
           text_copy(place(key, settings), sizeof address.text, address.text);
}

double key_number(const struct key *key, const struct settings *settings) {
    return key->type == KEY_COUNT ? *(uint32_t *)place(key, settings) : *(double *)place(key, settings);
}

bool key_differs(const struct key *key, const struct settings *a, const struct settings *b) {
    if (key_takes_number(key))
        return key_number(key, a) != key_number(key, b);
    return key->type == KEY_LOG_LEVEL ? a->log_level != b->log_level
                                      : strcmp(place(key, a), place(key, b)) != 0;
}

bool key_reloads(const struct key *key) {
    return key->type == KEY_LOG_LEVEL || key->type == KEY_PATH ||
           (key->offset >= AT(limits) && key->offset < AT(limits) + sizeof(struct limits));
}
