#include "daemon/space/shard.h"

#include "common/random.h"
#include "daemon/space/lifecycle.h"
#include "daemon/space/subscriber.h"
#include "daemon/space/viewers.h"
#include "daemon/space/writes.h"
#include "daemon/system/chore.h"
#include "daemon/system/timer.h"

// A stall is checked twice, this far apart: if the daemon itself was suspended, its timers fire before it has
// read what came meanwhile.
#define STALL_RECHECK_SECONDS 0.25

// After a reload, a shard has this long to return even if `grace` is shorter.
#define EXPECTED_SECONDS 5.0

static void release_connection(struct shard *shard) {
    struct space_peer *peer = peer_of(shard->connection);
    subscriber_detach(shard->subscriber);
    peer->shard = NULL;
    peer->space = NULL;
    shard->connection = NULL;
    shard->left = system_now();
    if (shard->holds_steps)
        stepper_hold(shard->space->stepper, false);
    shard->holds_steps = false;
    if (shard->has_budget)
        stepper_push(shard->space->stepper, &(struct queue_item){ITEM_NO_BUDGET, shard->identity});
    shard->has_budget = false;
    viewers_forget(shard);
}

static void discard(struct shard *shard) {
    if (shard->connection)
        release_connection(shard);
    subscriber_destroy(shard->subscriber);
    array_drop(&shard->space->shards, shard);
    uv_close((uv_handle_t *)&shard->timer, free_handle_data);
}

void shard_remove_all(struct space *space) {
    while (space->shards.count > 0)
        discard(space->shards.items[0]);
    space_close(space);
}

// True once the purge is over. A shard that was leaving is then gone, and its space may be empty.
static bool continue_purge(struct shard *shard, double deadline) {
    struct space *space = shard->space;
    bool done = space_purge(space, shard, deadline);
    if (done && shard->purge == PURGE_ALL) {
        discard(shard);
        mark_shards_changed(space);
    } else if (done) {
        shard->purge = PURGE_NONE;
    }
    space_publish_soon(space);
    return done;
}

static bool purge_slice(void *context, double deadline) {
    struct space *space = context;
    for (size_t index = space->shards.count; index-- > 0;)
        if (space->shards.items[index]->purge != PURGE_NONE &&
            !continue_purge(space->shards.items[index], deadline))
            return false;
    if (!space->closed && space->shards.count == 0)
        space_close(space);
    space->purging = false;
    space_release(space);
    return true;
}

// The same result, after a first slice, which is enough for all but the largest shards.
static bool begin_purge(struct shard *shard, enum purge purge) {
    struct space *space = shard->space;
    shard->purge = purge;
    shard->purge_slot = 0;
    if (continue_purge(shard, system_now() + SLICE_SECONDS))
        return true;
    if (!space->purging) {
        space->purging = true;
        space_hold(space);
        chore_start(space->set->network->loop, purge_slice, space);
    }
    return false;
}

// Leaves the space open even if it is then empty. False if the shard is not gone yet.
static bool take_out(struct shard *shard) {
    if (shard->purge == PURGE_ALL)
        return false;
    if (shard->connection)
        release_connection(shard);
    uv_timer_stop(&shard->timer);
    shard->rebuilding = false;
    space_review_freeze(shard->space);
    return begin_purge(shard, PURGE_ALL);
}

void shard_remove(struct shard *shard) {
    if (shard->space->shards.count > 1)
        take_out(shard);
    else
        shard_remove_all(shard->space);
}

static void on_grace_over(uv_timer_t *timer) {
    struct shard *shard = timer->data;
    log_info("shard \"%s\" did not return, so its %u bodies are removed", shard->name.text, shard->bodies);
    shard_remove(shard);
}

void shard_disconnect(struct shard *shard) {
    release_connection(shard);
    begin_purge(shard, PURGE_ENTITIES);
    timer_set(&shard->timer, on_grace_over, shard->left + shard->space->set->settings->limits.grace);
}

static double stall_time(const struct shard *shard) {
    return shard->heard + shard->space->set->settings->limits.stall_timeout;
}

static void on_stall_confirmed(uv_timer_t *timer) {
    struct shard *shard = timer->data;
    if (system_now() < stall_time(shard))
        shard_watch_for_stall(shard);
    else
        connection_dismiss(shard->connection, FAILURE_LIMIT,
                           "it was silent for %g s, so its players leave the space",
                           shard->space->set->settings->limits.stall_timeout);
}

static void on_stall_suspected(uv_timer_t *timer) {
    struct shard *shard = timer->data;
    if (system_now() + TIMER_SLACK < stall_time(shard))
        shard_watch_for_stall(shard);
    else if (shard->entities > 0)
        timer_set(timer, on_stall_confirmed, system_now() + STALL_RECHECK_SECONDS);
}

void shard_watch_for_stall(struct shard *shard) {
    if (shard->space->shared && shard->entities > 0 && !uv_is_active((uv_handle_t *)&shard->timer))
        timer_set(&shard->timer, on_stall_suspected, stall_time(shard));
}

// The origin of a local peer is "uid N, pid M".
static uint64_t credential_of(const struct connection *connection) {
    const char *text = connection->token ? connection->token->secret : connection->origin;
    size_t length = connection->token ? strlen(text) : strcspn(text, ",");
    uint64_t hash = connection->token != NULL;
    for (size_t index = 0; index < length; index++)
        hash = mix_bits(hash + (unsigned char)text[index]);
    return hash;
}

static void connect_shard(struct shard *shard, struct space_peer *peer) {
    uv_timer_stop(&shard->timer);
    shard->connection = &peer->connection;
    shard->heard = system_now();
    shard->credential = credential_of(&peer->connection);
    peer->shard = shard;
    peer->space = shard->space;
    subscriber_attach(shard->subscriber, &peer->connection);
}

static bool is_place_for(const struct space *space, const struct hello *hello) {
    return space->shared ? strcmp(space->name.text, hello->space) == 0 : !*hello->space;
}

static struct shard *find_resumable(const struct space_set *set, const struct hello *hello) {
    ARRAY_EACH (space, &set->open) {
        struct shard *shard = is_place_for(*space, hello) ? space_find_shard(*space, hello->identity) : NULL;
        if (shard && shard->epoch == hello->epoch && shard->purge != PURGE_ALL)
            return shard;
    }
    return NULL;
}

// Whether a newcomer is the same server again, which has started afresh. Nobody can end a connected private
// space in this way, nor one that came with another token or as another user.
static bool is_superseded(const struct shard *shard, const struct connection *newcomer, uint32_t identity) {
    if (shard->space->shared && shard->identity == identity)
        return true;
    bool connected = shard->connection && connection_is_open(shard->connection);
    return !connected && shard->credential == credential_of(newcomer) &&
           (shard->identity == identity || strcmp(shard->name.text, newcomer->name.text) == 0);
}

static struct shard *find_superseded(const struct space *space, const struct connection *newcomer,
                                     uint32_t identity) {
    ARRAY_EACH (shard, &space->shards)
        if (is_superseded(*shard, newcomer, identity))
            return *shard;
    return NULL;
}

static void dismiss_predecessor(const struct shard *shard) {
    if (shard->connection)
        connection_dismiss(shard->connection, FAILURE_INVALID, "it has connected again");
}

static struct space *find_or_open_space(struct space_set *set, const struct connection *connection,
                                        const struct hello *hello, struct error *error) {
    ARRAY_EACH (space, &set->open) {
        if (!is_place_for(*space, hello))
            continue;
        if ((*space)->shared)
            return *space;
        struct shard *old = find_superseded(*space, connection, hello->identity);
        if (old && old->expected && old->identity == hello->identity)
            return *space;
        if (old) {
            shard_remove(old);
            break;
        }
    }
    if (set->open.count >= set->settings->limits.spaces) {
        error_set(error, "the daemon already has its limit of %u spaces; see max_spaces",
                  set->settings->limits.spaces);
        return NULL;
    }
    return space_open(set, *hello->space ? hello->space : connection->name.text, *hello->space);
}

static uint64_t new_epoch(void) {
    uint64_t epoch;
    if (!system_random(&epoch, sizeof epoch))
        epoch = mix_bits(uv_hrtime());
    // Below 2^53, so that clients whose only number is a double can send it back.
    return epoch >> 11 | 1;
}

static struct shard *add_shard(struct space *space, struct name_text name, const struct hello *hello) {
    struct shard *shard = allocate(1, sizeof *shard);
    shard->space = space;
    shard->subscriber = subscriber_create(space, shard);
    shard->identity = hello->identity;
    shard->name = name;
    shard->joined = system_now();
    shard->epoch = new_epoch();
    shard->rebuilding = shard->restoring = shard->returned = hello->epoch != 0;
    timer_init(space->set->network->loop, &shard->timer, shard);
    array_push(&space->shards, shard);

    array_drop(&space->awaited, shard->identity);
    if (shard->rebuilding)
        space_await(space, hello->peers.items, hello->peers.count);
    mark_shards_changed(space);
    space_review_freeze(space);
    return shard;
}

void shard_expect(struct space *space, const struct shard *old) {
    // Nobody waits for one that was away already.
    struct hello hello = {.identity = old->identity, .epoch = old->connection ? old->epoch : 0};
    struct shard *shard = add_shard(space, old->name, &hello);
    shard->expected = true;
    shard->credential = old->credential;
    shard->left = system_now();
    timer_set(&shard->timer, on_grace_over,
              shard->left + fmax(space->set->settings->limits.grace, EXPECTED_SECONDS));
}

static void warn_of_namesake(const struct shard *shard) {
    ARRAY_EACH (space, &shard->space->set->open) {
        if (*space != shard->space && ((*space)->shared || shard->space->shared))
            continue;
        ARRAY_EACH (each, &(*space)->shards) {
            const struct shard *other = *each;
            if (other == shard || !other->connection || !connection_is_open(other->connection) ||
                strcmp(other->name.text, shard->name.text) != 0)
                continue;
            log_warning("two servers are called \"%s\" (%s, and %s), so one can be taken for the other after "
                        "a restart: give each its own a3d.name",
                        shard->name.text, other->connection->origin, shard->connection->origin);
            return;
        }
    }
}

static bool join_later(struct space_peer *peer) {
    peer_retry(peer, 0);
    return false;
}

bool shard_join(struct space_peer *peer, const struct hello *hello, bool *resumed, struct error *error) {
    const struct connection *connection = &peer->connection;
    struct shard *shard = find_resumable(peer->spaces, hello);
    *resumed = shard != NULL;
    if (shard) {
        dismiss_predecessor(shard);
        if (shard->connection)
            shard_disconnect(shard);
        if (shard->purge != PURGE_NONE || shard->space->lent)
            return join_later(peer);
        event_queue_rewind(&shard->subscriber->events, hello->events_seen);
    } else {
        struct space *space = find_or_open_space(peer->spaces, connection, hello, error);
        if (!space)
            return false;
        if (space->lent)
            return join_later(peer);
        for (struct shard *old; (old = find_superseded(space, connection, hello->identity));) {
            dismiss_predecessor(old);
            if (!take_out(old))
                return join_later(peer);
        }
        if (space->shards.count >= SPACE_SHARDS_LIMIT)
            return fail(error, "the space already has its limit of %d shards", SPACE_SHARDS_LIMIT);
        shard = add_shard(space, connection->name, hello);
    }
    shard->paced = hello->paced;
    connect_shard(shard, peer);
    if (!*resumed)
        warn_of_namesake(shard);
    space_publish_soon(shard->space);
    return true;
}
