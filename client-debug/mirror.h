// A copy of one space, fed by a daemon's frames or by a recording. Each change is stamped with `version`, so
// that any number of readers can ask for what is new to them.
#pragma once

#include "world/explain.h"
#include "world/extras.h"
#include "world/handle_table.h"
#include "world/record_store.h"

enum { MIRROR_EVENTS_KEPT = 1000 };

// What one shard last did with a body's object: where players see it. The viewer draws it as a ghost.
struct shown_pose {
    uint32_t identity;
    double time;
    struct move_report report;
};

// A body keeps its slot for life.
struct mirror_slot {
    bool used;
    uint64_t described, moved, shown; // When its look or use, its motion, and its shown poses last changed.
    struct body body;
    extra_set extras;
    ARRAY(struct shown_pose) shown_poses;
};

// A body as it was at an event, so that it can be named once it has gone.
struct event_body {
    bool known; // Not if it is no body, or came and went between two frames.
    enum body_kind kind;
    int32_t id, world, interior;
};

struct mirror_event {
    uint64_t step;
    struct event event;
    struct event_body subject, other;
};

struct mirror_shard {
    uint32_t identity;
    struct phrase name;
};

struct mirror {
    const struct map *map;
    uint64_t version, map_version, joints_version, step;
    struct handle_table handles;     // Only numbers the slots.
    ARRAY(struct mirror_slot) slots; // A free one keeps its versions, for readers that still show its body.
    struct record_store records;
    ARRAY(struct mirror_shard) shards;
    struct mirror_event events[MIRROR_EVENTS_KEPT]; // A ring.
    uint64_t event_count;
};

// The map outlives it.
struct mirror *mirror_create(const struct map *map);
void mirror_destroy(struct mirror *mirror);

// NULL if there is none. Good until a body is added.
struct mirror_slot *mirror_find(const struct mirror *mirror, uint64_t handle);
struct shard_names mirror_shard_names(const struct mirror *mirror);

void mirror_take_frame(struct mirror *mirror, const struct frame *frame);
void mirror_take_shown_poses(struct mirror *mirror, const struct ghost_news *news, double time);
void mirror_take_shards(struct mirror *mirror, const struct shard_name *shards, size_t count);
void mirror_take_results(struct mirror *mirror, uint64_t step, const struct recorded_results *results);

// The number of the oldest event that is kept. Events are numbered from 0 to `event_count` - 1.
uint64_t mirror_first_event(const struct mirror *mirror);

// Takes a command that passed command_check.
void mirror_apply(struct mirror *mirror, const struct command *command);

// Makes it equal to another mirror of the same map, stamping only the looks that differ.
void mirror_assign(struct mirror *mirror, const struct mirror *source);
