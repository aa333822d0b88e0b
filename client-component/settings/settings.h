// What config.json says under "a3d" or "3dandreas", read once.
#pragma once

#include "protocol/records.h"

enum { SETTING_TEXT_SIZE = 1024, SHARD_NAME_SIZE = 64 + 1 };

struct settings {
    char daemon[SETTING_TEXT_SIZE]; // An address. Empty for a private daemon.
    char space[SHARD_NAME_SIZE];    // Empty for a private space.
    char name[SHARD_NAME_SIZE];
    char token[SETTING_TEXT_SIZE];
    double timeout, start_wait; // In seconds.
    double draw_distance;
    int max_updates;
    bool vehicles, vehicle_collision;
    bool nearby, show_to_npcs;
    double stream_distance;
    int player_objects;
    double history;   // Seconds.
    bool has_history; // config.json gives it, so it is kept from the start.

    // These set up a private daemon. What holds for the space is in session_welcome().
    char database[SETTING_TEXT_SIZE]; // Empty for the default paths.
    char models[SETTING_TEXT_SIZE];   // Empty for the default path.
    int threads;
    struct physics_settings physics;

    // New bodies take these two from `physics` only if config.json gives them, and else from the daemon.
    bool has_sync_error, has_collision_speed;
};

// Logs each bad value, and takes its default.
void settings_read(void);
const struct settings *settings(void);
