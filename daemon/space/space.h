// Spaces, their shards and their peers, as the loop thread sees them, and how to find one.
#pragma once

#include "daemon/net/request.h"
#include "daemon/space/state.h"
#include "daemon/space/stepper.h"

// A shard whose writes take this much while they wait for a step is not read until the step begins.
enum { QUEUED_BYTES_LIMIT = 16 << 20 };

// All spaces, and what they share.
struct space_set {
    struct network *network;
    const struct settings *settings;
    const struct map *map; // map_empty() if there is none.
    struct model_cache *model_cache;
    struct pool *pool;
    struct frame_parts *frame_parts;
    double started;             // By system_now(), as are all times.
    ARRAY(struct space *) open; // Oldest first.
    uint64_t last_id;
};

// A connection, and its place among the spaces.
struct space_peer {
    struct connection connection;
    struct space_set *spaces;
    struct shard *shard;           // If its role is ROLE_SHARD.
    struct space *space;           // What its queries ask about, or NULL.
    struct subscriber *subscriber; // If it gets that space's frames.
    bool gets_reports, missed_reports;
    unsigned jobs;             // Its requests that wait for a worker.
    struct recorder *recorder; // Or NULL.
};

static inline struct space_peer *peer_of(struct connection *connection) {
    return (struct space_peer *)connection;
}

// A game server. It outlasts its connection by the grace period.
struct shard {
    struct space *space;
    struct connection *connection; // NULL while it is away.
    struct subscriber *subscriber;
    uint32_t identity;
    struct name_text name;
    double joined, left;       // `left` counts only while it is away.
    uint64_t applied;          // The number of its last batch.
    uint32_t bodies, entities; // That it owns: players, vehicles and actors are the entities.
    uint64_t commands, refusals;
    struct move_budget budget;          // As it last reported.
    ARRAY(struct viewer_state) viewers; // The same, by player. `visit` is 0 where there is none.
    ARRAY(struct object_order) orders;  // That it has yet to be sent.
    bool streams, held;                 // See viewers.c.

    uint64_t epoch;
    uv_timer_t timer;      // Ends the grace period, or looks for a stall.
    double heard;          // When its last message was taken.
    size_t commands_taken; // Of a batch that is half applied.
    size_t queued_bytes;   // What its writes take while they wait for a worker.
    uint32_t memberships;  // COMMAND_INSIDE in this epoch.
    bool rebuilding, has_budget;
};

struct space {
    struct space_set *set;
    uint64_t id;           // Never reused.
    struct name_text name; // A private space has its shard's, which need not be unique.
    bool shared;
    double opened;
    struct state *state;
    struct stepper *stepper;
    ARRAY(struct shard *) shards;
    ARRAY(struct space_peer *) observers;   // The peers other than shards whose `space` it is.
    ARRAY(struct subscriber *) subscribers; // Those that are connected.

    // Whoever records it sets both. The call comes once no worker uses the space, just before it is freed.
    struct recorder *recorder;
    void (*end_recording)(struct recorder *recorder);

    ARRAY(struct move) moves; // The latest of each body, by slot. It is only reserved: `count` stays 0.
    ARRAY(uint8_t) merged;    // By slot; all zeros outside space_take_results.
    ARRAY(uint32_t) merged_slots;
    ARRAY(uint32_t) awaited; // The identities of shards that were here before the daemon started again.
    uv_timer_t thaw_timer;
    bool frozen; // It makes no steps, because shards are rebuilding it.
    bool closed;
    unsigned jobs; // That have not finished.
    unsigned report_users;
    uint32_t last_serial;
};

// Whether a token, or NULL for a local peer, lets its holder know of that space.
bool token_may_see(const struct access_token *token, const struct space *space);
bool peer_may_see(const struct space_peer *peer, const struct space *space);

// The space that `name` means to that peer: one by "#ID", else a shared one, else a private one by its
// shard's name. "" means the only one that it may see. NULL with the cause, which lists the choices.
struct space *space_find(const struct space_peer *peer, const char *name, struct error *error);

// The identity in the handles of bodies that the daemon itself makes. They last as long as the space.
enum { DAEMON_IDENTITY = 0 };

uint64_t space_new_handle(struct space *space);

// NULL for DAEMON_IDENTITY and for a shard that is gone.
struct shard *space_find_shard(const struct space *space, uint32_t identity);
