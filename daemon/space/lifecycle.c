#include "daemon/space/lifecycle.h"

#include "common/text.h"
#include "daemon/space/frames.h"
#include "daemon/space/navigation.h"
#include "daemon/space/observers.h"
#include "daemon/space/writes.h"
#include "daemon/system/timer.h"

// The longest that a shard's rebuild stops a space in which others are already running.
#define LATE_REBUILD_SECONDS 0.5

static void take_results(void *context, struct step_results *results, const struct engine_queue *unseen) {
    struct space *space = context;
    if (results->limits_met & ENGINE_LIMIT_MEMORY)
        space_warn(space, TROUBLE_ENGINE_MEMORY,
                   "has used up its memory for contacts, so some bodies pass through each other; see "
                   "max_space_memory");
    if (results->limits_met & ENGINE_LIMIT_NEIGHBOURS)
        space_warn(space, TROUBLE_NEIGHBOURS,
                   "has too many bodies at one spot, so some pass through each other");
    if (results->limits_met & ENGINE_LIMIT_ZONE_PAIRS)
        space_warn(space, TROUBLE_ZONE_PAIRS, "is at its limit of bodies in zones, so no more are reported");
    space_take_results(space, results, unseen);
    navigation_take_results(space, results);
}

static void report_stall(void *space, bool ended, double seconds) {
    if (ended)
        space_warn(space, TROUBLE_STALL_END, "has finished a step that took %.1f s", seconds);
    else
        space_warn(space, TROUBLE_STALL, "has been in one step for %g s; other spaces go on", seconds);
}

static void publish(void *space) {
    frames_offer_all(space);
}

static void release_writers(void *context) {
    struct space *space = context;
    ARRAY_EACH (each, &space->shards) {
        struct shard *shard = *each;
        if (shard->queued_bytes >= QUEUED_BYTES_LIMIT && shard->connection)
            connection_wake(shard->connection);
        shard->queued_bytes = 0;
    }
}

static void on_stepper_closed(void *context) {
    struct space *space = context;
    space->stepper = NULL;
    space_release(space);
}

struct space *space_open(struct space_set *set, const char *name, bool shared) {
    const struct physics_settings *physics = &set->settings->physics;
    struct space *space = allocate(1, sizeof *space);
    *space = (struct space){set, ++set->last_id, .shared = shared, .opened = system_now(), .holds = 1};
    text_copy(space->name.text, sizeof space->name.text, name);
    space->assets = assets_hold(set->assets);
    space->state = state_create(set->model_cache, physics);
    space->stepper =
        stepper_create(set->network->loop, set->pool, engine_create(set->map, physics, 0), set->settings,
                       (struct stepper_owner){space, take_results, publish, release_writers, report_stall,
                                              on_stepper_closed});
    timer_init(set->network->loop, &space->thaw_timer, space);
    array_push(&set->open, space);
    return space;
}

void space_close(struct space *space) {
    while (space->observers.count > 0) {
        struct space_peer *peer = space->observers.items[0];
        if (peer->subscriber)
            connection_dismiss(&peer->connection, FAILURE_NOT_FOUND, "space \"%s\" has closed, because %s",
                               space->name.text,
                               space->closing_reason ? space->closing_reason : "its last shard left");
        observer_leave(peer);
    }
    if (space->recorder)
        space->end_recording(space->recorder);
    space->closed = true;
    array_drop(&space->set->open, space);
    uv_timer_stop(&space->thaw_timer);
    navigation_close(space);
    stepper_close(space->stepper);
}

static double end_of_opening(const struct space *space) {
    return space->opened + space->set->settings->limits.rebuild_wait;
}

void space_await(struct space *space, const uint32_t *identities, size_t count) {
    if (!space->shared || system_now() >= end_of_opening(space))
        return;
    for (size_t index = 0; index < count && space->awaited.count < SPACE_SHARDS_LIMIT; index++) {
        array_drop(&space->awaited, identities[index]);
        if (identities[index] != DAEMON_IDENTITY && !space_find_shard(space, identities[index]))
            array_push(&space->awaited, identities[index]);
    }
}

static void on_thaw_timer(uv_timer_t *timer) {
    struct space *space = timer->data;
    size_t late = space->awaited.count;
    space->awaited.count = 0;
    ARRAY_EACH (shard, &space->shards) {
        late += (*shard)->rebuilding;
        (*shard)->rebuilding = false;
    }
    log_warning("space \"%s\" goes on without waiting longer for %zu of its shards", space->name.text, late);
    space_review_freeze(space);
}

void space_review_freeze(struct space *space) {
    bool frozen = space->awaited.count > 0;
    ARRAY_EACH (shard, &space->shards)
        frozen = frozen || (*shard)->rebuilding;
    if (frozen == space->frozen)
        return;
    space->frozen = frozen;
    stepper_freeze(space->stepper, frozen);
    if (frozen) {
        timer_set(&space->thaw_timer, on_thaw_timer,
                  fmax(end_of_opening(space), system_now() + LATE_REBUILD_SECONDS));
    } else {
        uv_timer_stop(&space->thaw_timer);
    }
    space_wake_subscribers(space);
}
