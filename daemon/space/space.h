// Spaces, their shards and their peers, as the loop thread sees them, and how to find one.
#pragma once

#include "daemon/net/request.h"
#include "daemon/space/assets.h"
#include "daemon/space/nav_notes.h"
#include "daemon/space/shard_clock.h"
#include "daemon/space/state.h"
#include "daemon/space/stepper.h"

// A shard whose writes take this much while they wait for a step is not read until the step begins.
enum { QUEUED_BYTES_LIMIT = 16 << 20 };

// All spaces, and what they share.
struct space_set {
    struct network *network;
    const struct settings *settings;
    // A reload replaces these three, so what works for a space takes them from that space's state.
    struct assets *assets; // Owns the other two, unless it is NULL.
    const struct map *map; // map_empty() if there is none.
    struct model_cache *model_cache;
    struct pool *pool;
    struct frame_parts *frame_parts;
    double started;             // By system_now(), as are all times.
    ARRAY(struct space *) open; // Oldest first.
    uint64_t last_id;
};

// For the spaces that open from now on.
void space_set_use(struct space_set *set, struct assets *assets);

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

    // Its messages are taken in order, so the rest wait for these.
    bool held;          // By a job.
    bool retry;         // The message in hand is to be taken again,
    double retry_at;    // from this time on.
    size_t progress;    // For a handler that retries. 0 at each new message.
    byte_buffer answer; // One that waits for the frames that bring its bodies.
};

// From a handler: has the same message taken again after that long, and once no job holds the peer.
void peer_retry(struct space_peer *peer, double seconds);

// How long to wait for something that gives no notice.
#define RETRY_SECONDS 0.001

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
    uv_timer_t timer; // Ends the grace period, or looks for a stall.
    double heard;     // When its last message was taken.
    struct shard_clock clock;
    size_t commands_taken; // Of a batch that is half applied.
    size_t queued_bytes;   // What its writes take while they wait for a worker.
    uint32_t memberships;  // COMMAND_INSIDE in this epoch.
    bool rebuilding, has_budget;
    bool returned;           // It had a daemon before,
    bool restoring;          // and has not finished its rebuild, however long that takes.
    bool expected;           // It only keeps a place for a shard that has yet to return after a reload.
    bool paced;              // As its `hello` said.
    bool holds_steps;        // With stepper_hold.
    uint64_t credential;     // A hash of its token, or of its local user.
    uint64_t highest_handle; // Of those that it has created.

    // Its bodies go a slice at a time.
    enum purge { PURGE_NONE, PURGE_ENTITIES, PURGE_ALL } purge;
    uint32_t purge_slot; // The next to look at.
};

// What the log says of a space at most once in TROUBLE_SECONDS.
enum trouble {
    TROUBLE_STALL,
    TROUBLE_STALL_END,
    TROUBLE_MEMORY,
    TROUBLE_ENGINE_MEMORY,
    TROUBLE_NEIGHBOURS,
    TROUBLE_ZONE_PAIRS,
    TROUBLE_TILE,
    TROUBLE_COUNT
};
#define TROUBLE_SECONDS 60.0

struct space {
    struct space_set *set;
    uint64_t id;           // Never reused.
    struct name_text name; // A private space has its shard's, which need not be unique.
    bool shared;
    double opened;
    struct assets *assets; // A hold on those that it opened with.
    struct state *state;
    struct stepper *stepper;
    struct navigation *navigation; // Or NULL.
    struct nav_notes nav_notes;
    size_t navigation_bytes;
    ARRAY(struct shard *) shards;
    ARRAY(struct space_peer *) observers;   // The peers other than shards whose `space` it is.
    ARRAY(struct subscriber *) subscribers; // Those that are connected.

    // Whoever records it sets both. The call comes as the space is about to close.
    struct recorder *recorder;
    void (*end_recording)(struct recorder *recorder);

    ARRAY(struct move) moves; // The latest of each body, by slot. It is only reserved: `count` stays 0.
    ARRAY(uint8_t) merged;    // By slot; all zeros outside space_take_results.
    ARRAY(uint32_t) merged_slots;
    ARRAY(uint32_t) awaited; // The identities of shards that were here before the daemon started again.
    uv_timer_t thaw_timer;
    bool frozen;       // It makes no steps, because shards are rebuilding it.
    bool has_carriers; // Some body has been carried, so a shard that leaves may have to let it go.
    bool closed;
    const char *closing_reason; // If it is not that the last shard left.
    unsigned holds;
    unsigned jobs; // That have not finished.
    bool purging;  // A chore is removing the bodies of shards.

    // While a worker has borrowed the state, the loop thread changes nothing in it, and reads only its
    // bodies.
    bool lent;
    bool lend_contended;  // Somebody has waited for it,
    double lend_again_at; // so it stays with the loop until then.

    event_array events; // Of steps, from `events_delivered` on yet to be given to the subscribers.
    size_t events_delivered;
    bool delivering;                    // A chore is doing that.
    size_t event_bytes;                 // In the subscribers' queues.
    size_t record_bytes, removal_count; // Copies, which can be read while the state is lent.
    struct {
        double met, logged; // 0 for never.
    } troubles[TROUBLE_COUNT];
    unsigned report_users;
    uint32_t last_serial;
};

// A space stays in memory while anything holds it. It holds itself until it has closed.
void space_hold(struct space *space);
void space_release(struct space *space);

// About how many bytes it holds, and how many it may. Both take constant time.
size_t space_memory(const struct space *space);
size_t space_memory_limit(const struct space *space);

// A space takes nothing new past its limit of memory. But others may have filled it while a shard was away,
// so what a shard restores is taken up to this many times the limit.
enum { RESTORING_MEMORY_FACTOR = 2 };

// Whether `author`, which may be NULL, may add that much. If not, the log and the error name the limit.
bool space_has_room(struct space *space, const struct shard *author, size_t bytes, struct error *error);

// Logs `space "NAME" (#ID) ` and the text, unless it has lately.
PRINTF_LIKE(3, 4) void space_warn(struct space *space, enum trouble trouble, const char *format, ...);

// The limits that it has met lately, in words.
void space_describe_limits(const struct space *space, struct error *words);

// Whether a token, or NULL for a local peer, lets its holder know of that space.
bool token_may_see(const struct access_token *token, const struct space *space);
bool peer_may_see(const struct space_peer *peer, const struct space *space);

// The space that `name` means to that peer: one by "#ID", else a shared one, else a private one by its
// shard's name. "" means the only one that it may see. NULL with the cause, which lists the choices.
struct space *space_find(const struct space_peer *peer, const char *name, struct error *error);

// The space that `name` means, if its state can be used. Else NULL, and the request is refused or will be
// taken again. With `name` NULL, the peer's own space or the only one.
struct space *space_for_request(const struct request *request, const char *name);

// The identity in the handles of bodies that the daemon itself makes. They last as long as the space.
enum { DAEMON_IDENTITY = 0 };

uint64_t space_new_handle(struct space *space);

// NULL for DAEMON_IDENTITY and for a shard that is gone.
struct shard *space_find_shard(const struct space *space, uint32_t identity);
