// The names and ranges of the physics settings, which both the daemon and the component read from their
// owner. The defaults are in the protocol's table.
#pragma once

#include "protocol/records.h"

// ROW(member of struct physics_settings, least, most, help)
#define PHYSICS_KEY_ROWS(ROW)                                              \
    ROW(rate, 10, 1000, "Steps a second.")                                 \
    ROW(sync_error, 0.001, 1e6, "Metres that an object may stray.")        \
    ROW(sync_horizon, 0.05, 10, "Seconds of the longest move.")            \
    ROW(collision_speed, 0, NUMBER_LIMIT, "Slower hits raise no event.")   \
    ROW(bounce_speed, 0, 1e9, "Slower impacts do not rebound.")            \
    ROW(contact_distance, 0.0005, 1, "The gap at which a contact begins.") \
    ROW(floor, -COORDINATE_LIMIT, COORDINATE_LIMIT, "Bodies stop below this height.")

struct physics_key {
    const char *name;
    size_t offset; // Of a double in struct physics_settings.
    double least, most;
};

enum { PHYSICS_KEY_COUNT = sizeof(struct physics_settings) / sizeof(double) };

extern const struct physics_key physics_keys[PHYSICS_KEY_COUNT];

static inline double *physics_value(struct physics_settings *settings, const struct physics_key *key) {
    return (double *)((char *)settings + key->offset);
}
