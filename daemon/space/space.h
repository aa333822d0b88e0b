// One simulation, as the loop thread sees it: the scene, the shards, and those who are sent its frames.
#pragma once

#include "daemon/net/connection.h"

// A shard whose writes take this much while they wait for a step is not read until the step begins.
enum { QUEUED_BYTES_LIMIT = 16 << 20 };

// A game server. It outlasts its connection by the grace period.
struct shard {
    struct space *space;
    struct connection *connection; // NULL while it is away.
    struct subscriber *subscriber;
    uint32_t identity;
    struct name name;
    double joined, left;       // `left` counts only while it is away.
    uint64_t applied;          // The number of its last batch.
    uint32_t bodies, entities; // That it owns: players, vehicles and actors are the entities.
    uint64_t commands, refusals;
    struct move_budget budget; // As it last reported.

    uint64_t epoch;
    uv_timer_t timer;      // Ends the grace period, or looks for a stall.
    double heard;          // When its last message was taken.
    size_t commands_taken; // Of a batch that is half applied.
    size_t queued_bytes;   // What its writes take while they wait for the next turn.
    uint32_t memberships;  // COMMAND_INSIDE in this epoch.
    bool rebuilding, has_budget;
};

struct space {
    struct daemon *daemon;
    uint64_t id;      // Never reused.
    struct name name; // A private space has its shard's, which need not be unique.
    bool shared;
    double opened;
    struct scene *scene;
    struct stepper *stepper;
    ARRAY(struct shard *) shards;
    void *inspection; // For daemon/inspect/.

    ARRAY(struct subscriber *) subscribers; // Those that are connected.
    ARRAY(struct move) moves;               // The latest of each body, by its index. Only capacity counts.
    ARRAY(uint8_t) merged;                  // By index too; all zeros between turns.
    ARRAY(uint32_t) merged_indices;
    ARRAY(uint32_t) awaited; // The identities of shards that were here before the daemon started again.
    uv_timer_t thaw_timer;
    bool frozen;
    unsigned report_wishes;
    uint32_t last_serial;
};

struct space *space_open(struct daemon *daemon, const char *name, bool shared);

// Call once it has no shards. It is freed when its worker is done with it.
void space_close(struct space *space);

// Makes sure that the subscribers get their news, with the next step or else at once.
void space_publish_soon(struct space *space);

// Notes the shards that a returning one expects, if the space is new enough that they may still come.
void space_await(struct space *space, const uint32_t *identities, size_t count);

// Freezes or thaws it, after a change in who is rebuilding or awaited.
void space_review_freeze(struct space *space);

// The space that `name` means to that peer: one by "#ID", else a shared one, else a private one by its
// shard's name. "" means the only one that it may see. NULL with the cause, which lists the choices.
struct space *space_find(const struct connection *connection, const char *name, struct error *error);

// Points a peer that is not a shard at a space, or at none. With `frames`, it is sent everything in the
// space and then all that changes: players, vehicles and actors too, and every event. It is dismissed if
// the space closes while it gets frames; otherwise its `space` becomes NULL.
void space_observe(struct connection *connection, struct space *space, bool frames);

// While there are more calls with true than with false, shards are asked to report every move.
void space_want_reports(struct space *space, bool wanted);

// The identity in the handles of bodies that the daemon itself makes. They last as long as the space.
enum { DAEMON_IDENTITY = 0 };

uint64_t space_new_handle(struct space *space);

// Checks and applies a command of the daemon's own. A body that is gone is an error.
bool space_submit(struct space *space, struct command command, struct error *error);

// NULL for DAEMON_IDENTITY and for a shard that is gone.
struct shard *space_find_shard(const struct space *space, uint32_t identity);

// True while it does not step because shards are rebuilding it.
bool space_is_frozen(const struct space *space);

// Bodies with news, and events, that wait for that subscriber.
size_t subscriber_waiting_bodies(const struct subscriber *subscriber);
size_t subscriber_waiting_events(const struct subscriber *subscriber);
