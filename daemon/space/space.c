#include "daemon/space/space.h"

#include "common/text.h"
#include "daemon/space/frames.h"
#include "daemon/space/writes.h"
#include "daemon/system/timer.h"
#include "world/command.h"

#include <string.h>

// The longest that a shard's rebuild stops a space in which others are already running.
#define LATE_REBUILD_SECONDS 0.5

static void take_results(void *space, const struct turn_results *results, const struct input_queue *unseen) {
    space_take_results(space, results, unseen);
}

static void publish(void *context, bool stepped) {
    struct space *space = context;
    const struct daemon_hooks *hooks = &space->daemon->hooks;
    frames_offer_all(space);
    if (stepped && hooks->stepped)
        hooks->stepped(hooks->context, space);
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

static void on_closed(uv_handle_t *timer) {
    struct space *space = timer->data;
    struct daemon *daemon = space->daemon;
    if (daemon->hooks.space_closed)
        daemon->hooks.space_closed(daemon->hooks.context, space);
    scene_destroy(space->scene);
    array_free(&space->shards);
    array_free(&space->subscribers);
    array_free(&space->moves);
    array_free(&space->merged);
    array_free(&space->merged_indices);
    array_free(&space->awaited);
    free(space);
    daemon_release(daemon);
}

static void on_stepper_closed(void *context) {
    struct space *space = context;
    space->stepper = NULL;
    uv_close((uv_handle_t *)&space->thaw_timer, on_closed);
}

struct space *space_open(struct daemon *daemon, const char *name, bool shared) {
    const struct physics_settings *physics = &daemon->settings.physics;
    struct space *space = allocate(1, sizeof *space);
    space->daemon = daemon;
    space->id = ++daemon->last_space_id;
    text_copy(space->name.text, sizeof space->name.text, name);
    space->shared = shared;
    space->opened = system_now();
    space->scene = scene_create(daemon->library, physics);
    space->stepper = stepper_create(
        daemon->loop, daemon->pool, engine_create(daemon->map, physics, 0), physics->rate,
        (struct stepper_owner){space, take_results, publish, release_writers, on_stepper_closed});
    timer_init(daemon->loop, &space->thaw_timer, space);
    array_push(&daemon->spaces, space);
    daemon_retain(daemon);
    return space;
}

void space_close(struct space *space) {
    struct daemon *daemon = space->daemon;
    ARRAY_EACH (each, &daemon->connections) {
        struct connection *connection = *each;
        if (connection->space != space)
            continue;
        if (connection->subscriber)
            connection_dismiss(connection, FAILURE_NOT_FOUND,
                               "space \"%s\" has closed, because its last shard left", space->name.text);
        space_observe(connection, NULL, false);
    }
    ARRAY_DROP(&daemon->spaces, space);
    uv_timer_stop(&space->thaw_timer);
    stepper_close(space->stepper);
}

static void wake_subscribers(const struct space *space) {
    ARRAY_EACH (subscriber, &space->subscribers)
        connection_wake((*subscriber)->connection);
}

void space_publish_soon(struct space *space) {
    if (!stepper_is_running(space->stepper))
        wake_subscribers(space);
}

void space_observe(struct connection *connection, struct space *space, bool frames) {
    if (connection->subscriber)
        subscriber_destroy(connection->subscriber);
    connection->space = space;
    if (space && frames)
        subscriber_attach(subscriber_create(space, NULL), connection);
}

void space_want_reports(struct space *space, bool wanted) {
    space->report_wishes += wanted ? 1 : -1;
    wake_subscribers(space);
}

uint64_t space_new_handle(struct space *space) {
    return handle_make(DAEMON_IDENTITY, ++space->last_serial);
}

struct shard *space_find_shard(const struct space *space, uint32_t identity) {
    ARRAY_EACH (shard, &space->shards)
        if ((*shard)->identity == identity)
            return *shard;
    return NULL;
}

bool space_is_frozen(const struct space *space) {
    return space->frozen;
}

static double end_of_opening(const struct space *space) {
    return space->opened + space->daemon->settings.limits.rebuild_wait;
}

void space_await(struct space *space, const uint32_t *identities, size_t count) {
    if (!space->shared || system_now() >= end_of_opening(space))
        return;
    for (size_t index = 0; index < count && space->awaited.count < SPACE_SHARDS_LIMIT; index++) {
        ARRAY_DROP(&space->awaited, identities[index]);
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
    wake_subscribers(space);
}

// Later ones win. A number beats all, so that no name can hide a space.
enum match { MATCH_NONE, MATCH_ANY, MATCH_PRIVATE, MATCH_SHARED, MATCH_NUMBER };

static enum match match_name(const struct space *space, const char *name) {
    char number[24];
    snprintf(number, sizeof number, "#%llu", (unsigned long long)space->id);
    if (strcmp(name, number) == 0)
        return MATCH_NUMBER;
    if (strcmp(name, space->name.text) == 0)
        return space->shared ? MATCH_SHARED : MATCH_PRIVATE;
    return *name ? MATCH_NONE : MATCH_ANY;
}

static void list_choices(const struct connection *connection, struct error *error) {
    enum { LISTED_LIMIT = 8 };
    size_t count = 0;
    ARRAY_EACH (space, &connection->daemon->spaces) {
        if (!connection_may_see(connection, *space) || ++count > LISTED_LIMIT)
            continue;
        error_set(error, "%s%s \"%s\" (#%llu)", error->text, count == 1 ? "; name one of" : ",",
                  (*space)->name.text, (unsigned long long)(*space)->id);
    }
    if (count > LISTED_LIMIT)
        error_set(error, "%s and %zu more", error->text, count - LISTED_LIMIT);
}

struct space *space_find(const struct connection *connection, const char *name, struct error *error) {
    struct space *found = NULL;
    enum match best = MATCH_NONE;
    size_t equals = 0;
    ARRAY_EACH (space, &connection->daemon->spaces) {
        enum match match = connection_may_see(connection, *space) ? match_name(*space, name) : MATCH_NONE;
        if (match > best) {
            found = *space;
            best = match;
            equals = 0;
        }
        equals += match != MATCH_NONE && match == best;
    }
    if (equals == 1)
        return found;
    if (*name)
        error_set(error, "there is %s space called \"%.*s\"", found ? "more than one" : "no",
                  NAME_BYTES_LIMIT, name);
    else
        error_set(error, "%s",
                  found ? "there is more than one space"
                        : "there is no space, because no server is connected");
    list_choices(connection, error);
    return NULL;
}
