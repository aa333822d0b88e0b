#include "daemon/space/space.h"

#include "common/system.h"
#include "world/command.h"

#include <stdarg.h>

void space_set_use(struct space_set *set, struct assets *assets) {
    set->assets = assets;
    set->map = assets->map;
    set->model_cache = assets->model_cache;
}

void peer_retry(struct space_peer *peer, double seconds) {
    peer->retry = true;
    peer->retry_at = seconds > 0 ? system_now() + seconds : 0;
}

static void destroy(void *context) {
    struct space *space = context;
    state_destroy(space->state);
    array_free(&space->shards);
    array_free(&space->observers);
    array_free(&space->subscribers);
    array_free(&space->moves);
    array_free(&space->merged);
    array_free(&space->merged_slots);
    array_free(&space->awaited);
    array_free(&space->events);
    assets_release(space->assets);
    free(space);
}

static void on_closed(uv_handle_t *timer) {
    struct space *space = timer->data;
    pool_discard(space->set->pool, destroy, space);
}

void space_hold(struct space *space) {
    space->holds++;
}

void space_release(struct space *space) {
    if (--space->holds == 0)
        uv_close((uv_handle_t *)&space->thaw_timer, on_closed);
}

size_t space_memory(const struct space *space) {
    enum { DIRTY_SLOT_BYTES = 16 };
    // The engine has a copy of the records, and does not count it.
    return state_memory(space->state) + 2 * space->record_bytes + stepper_memory(space->stepper) +
           space->navigation_bytes + space->event_bytes + ARRAY_BYTES(&space->events) +
           space->subscribers.count * space->state->summaries.count * DIRTY_SLOT_BYTES;
}

size_t space_memory_limit(const struct space *space) {
    return (size_t)space->set->settings->limits.space_memory << 20;
}

// A rebuild also holds whatever scripts made while the daemon was away. So that one shard cannot use up the
// room that is kept for all, its own share, by the count of bodies, may pass the limit by no more than a
// burst can.
static bool may_restore(const struct space *space, const struct shard *shard, size_t memory) {
    double limit = (double)space_memory_limit(space);
    double share = shard->bodies / (handle_table_count(&space->state->bodies) + 1.0);
    return shard->restoring && (double)memory < RESTORING_MEMORY_FACTOR * limit &&
           share * (double)memory < 1.25 * limit;
}

bool space_has_room(struct space *space, const struct shard *author, size_t bytes, struct error *error) {
    size_t memory = space_memory(space) + bytes;
    if (memory < space_memory_limit(space) || (author && may_restore(space, author, memory)))
        return true;
    unsigned limit = space->set->settings->limits.space_memory;
    space_warn(space, TROUBLE_MEMORY,
               "is at its limit of %u MB, so it takes nothing new; see max_space_memory", limit);
    return fail(error, "the space is at its limit of %u MB; see max_space_memory", limit);
}

void space_warn(struct space *space, enum trouble trouble, const char *format, ...) {
    double now = space->troubles[trouble].met = system_now(), *logged = &space->troubles[trouble].logged;
    if (*logged != 0 && now - *logged < TROUBLE_SECONDS)
        return;
    *logged = now;
    struct error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    log_warning("space \"%s\" (#%llu) %s", space->name.text, (unsigned long long)space->id, text.text);
}

void space_describe_limits(const struct space *space, struct error *words) {
    static const char *const names[TROUBLE_COUNT] = {[TROUBLE_MEMORY] = "memory",
                                                     [TROUBLE_ENGINE_MEMORY] = "memory for contacts",
                                                     [TROUBLE_NEIGHBOURS] = "neighbours",
                                                     [TROUBLE_TILE] = "navigation tiles",
                                                     [TROUBLE_ZONE_PAIRS] = "bodies in zones"};
    words->text[0] = 0;
    for (int trouble = 0; trouble < TROUBLE_COUNT; trouble++) {
        double met = space->troubles[trouble].met;
        if (names[trouble] && met != 0 && system_now() - met < TROUBLE_SECONDS)
            error_set(words, "%s%s%s", words->text, words->text[0] ? ", " : "", names[trouble]);
    }
}

struct space *space_for_request(const struct request *request, const char *name) {
    struct space_peer *peer = peer_of(request->connection);
    struct error error;
    struct space *space = !name && peer->space ? peer->space : space_find(peer, name ? name : "", &error);
    if (!space)
        request_refuse(request, FAILURE_NOT_FOUND, "%s", error.text);
    else if (space->lent)
        peer_retry(peer, RETRY_SECONDS);
    return space && !space->lent ? space : NULL;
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

bool token_may_see(const struct access_token *token, const struct space *space) {
    // A private space has no name that a token could list.
    return token_may_enter(token, space->shared ? space->name.text : "");
}

bool peer_may_see(const struct space_peer *peer, const struct space *space) {
    return peer->shard ? space == peer->space : token_may_see(peer->connection.token, space);
}

// From worst to best. A number beats every name, so that no name can hide a space.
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

static void list_choices(const struct space_peer *peer, struct error *error) {
    enum { LISTED_LIMIT = 8 };
    size_t count = 0;
    ARRAY_EACH (space, &peer->spaces->open) {
        if (!peer_may_see(peer, *space) || ++count > LISTED_LIMIT)
            continue;
        error_set(error, "%s%s \"%s\" (#%llu)", error->text, count == 1 ? "; name one of" : ",",
                  (*space)->name.text, (unsigned long long)(*space)->id);
    }
    if (count > LISTED_LIMIT)
        error_set(error, "%s and %zu more", error->text, count - LISTED_LIMIT);
}

struct space *space_find(const struct space_peer *peer, const char *name, struct error *error) {
    struct space *found = NULL;
    enum match best = MATCH_NONE;
    size_t equals = 0;
    ARRAY_EACH (space, &peer->spaces->open) {
        enum match match = peer_may_see(peer, *space) ? match_name(*space, name) : MATCH_NONE;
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
    list_choices(peer, error);
    return NULL;
}
