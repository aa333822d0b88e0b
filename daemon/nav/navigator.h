// Steers the characters of one space to their goals. It only looks at bodies and gives `steering`, which the
// caller makes commands of. So the engine never waits for a tile, and a recording needs no mesh.
// It knows no clock and no thread, and is for one thread at a time.
#pragma once

#include "daemon/nav/atlas.h"

// Characters with a goal that has not ended, in one space.
enum { STEERED_LIMIT = 4096 };

// The nodes that searches may spend in one call: a few milliseconds' worth.
enum { SEARCH_NODES_A_CALL = 16384 };

struct navigator;

// The atlas outlives it.
struct navigator *navigator_create(struct atlas *atlas);
void navigator_destroy(struct navigator *navigator);
size_t navigator_memory(const struct navigator *navigator);

// Names a character that may have been given a goal.
void navigator_admit(struct navigator *navigator, uint64_t handle);

// NULL if there is none. `*bounds` is in the body's frame; it is asked for only of what is followed.
typedef const struct body *body_finder(void *context, uint64_t handle, aabb *bounds);

// Copies what the next navigator_steer needs, and lets go of characters that have gone or have no goal.
void navigator_look(struct navigator *navigator, body_finder *find, void *context);

// After a look, asks about each target that was missing. The goal ends if that one will never come.
typedef bool target_judge(void *context, uint64_t character, uint64_t target);
void navigator_give_up(struct navigator *navigator, target_judge *is_given_up, void *context);

// Whether any goal has not ended, as of the last look.
bool navigator_is_busy(const struct navigator *navigator);

// Searches for paths, as when a tile has come between two ticks.
void navigator_search(struct navigator *navigator);

struct steering_order {
    struct steering steering;
    uint32_t serial; // Of the goal that it is for.
};

typedef ARRAY(struct steering_order) steering_list;

// One tick of the characters, with its searches. Adds an order for each whose input or status is to change.
void navigator_steer(struct navigator *navigator, steering_list *orders);

// The corners of a character's path; returns how many. There must be room for two. If it is on its way,
// `*key` names its mesh.
size_t navigator_path(struct navigator *navigator, uint64_t handle, vec3 *corners, size_t capacity,
                      struct mesh_key *key);
