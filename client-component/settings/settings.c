#include "client-component/settings/settings.h"

#include "client-component/omp/server.h"
#include "common/array.h"
#include "protocol/schema.h"
#include "world/physics_settings.h"

enum { KEY_SIZE = 64, TIMEOUT_MS_LIMIT = 60000, THREADS_LIMIT = 64, UPDATES_LIMIT = 1000000 };
enum { STREAM_DISTANCE_LIMIT = 10000, PLAYER_OBJECTS_LIMIT = 1000, HISTORY_MS_LIMIT = 5000 };

static struct settings current;

const struct settings *settings(void) {
    return &current;
}

// Under "a3d", unless only "3dandreas" has it.
static const char *full_key(char key[KEY_SIZE], const char *name) {
    char old[KEY_SIZE];
    snprintf(key, KEY_SIZE, "a3d.%s", name);
    snprintf(old, sizeof old, "3dandreas.%s", name);
    if (!server_config_has(old))
        return key;
    if (!server_config_has(key))
        return memcpy(key, old, KEY_SIZE);
    server_log(SERVER_LOG_WARNING, "config.json: %s is ignored, since %s is given too", old, key);
    return key;
}

// Whether the key gave a value. `expected` says what it should hold.
static bool found(enum server_config_result result, const char *key, const char *expected) {
    if (result == SERVER_CONFIG_WRONG_TYPE)
        server_log(SERVER_LOG_WARNING, "config.json: %s is ignored: it must be %s", key, expected);
    return result == SERVER_CONFIG_FOUND;
}

static void read_text_at(const char *key, char *value, size_t size) {
    enum server_config_result result = server_config_string(key, value, size);
    if (result == SERVER_CONFIG_TOO_LONG)
        server_log(SERVER_LOG_WARNING, "config.json: %s is ignored: it is longer than %u bytes", key,
                   (unsigned)size - 1);
    found(result, key, "text in quotes");
}

static void read_text(const char *name, char *value, size_t size) {
    char key[KEY_SIZE];
    read_text_at(full_key(key, name), value, size);
}

static bool read_number(const char *name, double *value, double lowest, double highest) {
    char key[KEY_SIZE];
    double given = 0;
    if (!found(server_config_float(full_key(key, name), &given), key, "a number") || isnan(given))
        return false;
    *value = clamp(given, lowest, highest);
    // The server rounds to a float, so the lowest value itself may arrive a little under.
    if ((float)*value != (float)given)
        server_log(SERVER_LOG_WARNING, "config.json: %s is %g, which is out of range: %g is used", key, given,
                   *value);
    return true;
}

static int read_whole_number(const char *name, int fallback, int lowest, int highest) {
    double value = fallback;
    read_number(name, &value, lowest, highest);
    return (int)value;
}

static void note_if_given(const char *name, const char *why) {
    char key[KEY_SIZE];
    if (server_config_has(full_key(key, name)))
        server_log(SERVER_LOG_INFO, "config.json: %s has no effect: %s", key, why);
}

static void read_physics(struct physics_settings *physics) {
    record_init(physics_settings_schema(), physics);
    for (const struct physics_key *key = physics_keys; key < physics_keys + PHYSICS_KEY_COUNT; key++) {
        double *value = physics_value(physics, key);
        bool given = read_number(key->name, value, key->least, key->most);
        current.has_sync_error |= given && value == &physics->sync_error;
        current.has_collision_speed |= given && value == &physics->collision_speed;
    }
}

static void read_showing(void) {
    char objects[SETTING_TEXT_SIZE] = "global", key[KEY_SIZE];
    read_text_at(full_key(key, "objects"), objects, sizeof objects);
    current.nearby = strcmp(objects, "nearby") == 0;
    if (!current.nearby && strcmp(objects, "global") != 0)
        found(SERVER_CONFIG_WRONG_TYPE, key, "\"global\" or \"nearby\"");
    current.stream_distance = 200;
    read_number("stream_distance", &current.stream_distance, 1, STREAM_DISTANCE_LIMIT);
    current.player_objects = read_whole_number("player_objects", 300, 1, PLAYER_OBJECTS_LIMIT);
    found(server_config_bool(full_key(key, "show_to_npcs"), &current.show_to_npcs), key, "true or false");
}

static void note_idle_keys(void) {
    note_if_given("navmesh", "a3d builds its navigation mesh where it is needed");
    note_if_given("contact_cache", "a3d decides by itself which contacts to keep");
    if (!current.daemon[0])
        return;
    static const char *const daemon_keys[] = {"database",     "models",       "threads",          "rate",
                                              "sync_horizon", "bounce_speed", "contact_distance", "floor"};
    for (size_t i = 0; i < COUNT_OF(daemon_keys); i++)
        note_if_given(daemon_keys[i], "set it in the configuration of the daemon that this server uses");
}

void settings_read(void) {
    current = (struct settings){.vehicles = true};
    read_text("daemon", current.daemon, sizeof current.daemon);
    read_text("space", current.space, sizeof current.space);
    read_text("name", current.name, sizeof current.name);
    if (!current.name[0])
        snprintf(current.name, sizeof current.name, "server-%d", server_port());
    read_text("token", current.token, sizeof current.token);
    read_text("database", current.database, sizeof current.database);
    read_text("models", current.models, sizeof current.models);

    current.timeout = read_whole_number("timeout", 100, 1, TIMEOUT_MS_LIMIT) / 1000.0;
    current.start_wait = read_whole_number("start_wait", 10000, 0, TIMEOUT_MS_LIMIT) / 1000.0;
    double history = 1000;
    current.has_history = read_number("history", &history, 0, HISTORY_MS_LIMIT);
    current.history = history / 1000;
    current.max_updates = read_whole_number("max_updates", 1000, 10, UPDATES_LIMIT);
    current.threads = read_whole_number("threads", 2, 0, THREADS_LIMIT);
    read_number("draw_distance", &current.draw_distance, 0, COORDINATE_LIMIT);
    char key[KEY_SIZE];
    found(server_config_bool(full_key(key, "vehicles"), &current.vehicles), key, "true or false");
    found(server_config_bool(full_key(key, "vehicle_collision"), &current.vehicle_collision), key,
          "true or false");
    read_showing();
    read_physics(&current.physics);
    note_idle_keys();
}
