#include "client-component/mirror/ignoring.h"

#include "client-component/mirror/writes.h"
#include "world/handle_table.h"

struct ignore_watch {
    uint64_t handle, written;
    struct body_name what;
    double until;
};

static struct handle_table watches; // By the handle of the body that ignores.

static bool write_ignored(struct mirror_body *body, uint64_t other) {
    return mirror_write(body, (struct command){COMMAND_IGNORE, .ignore = {body->body.handle, other}});
}

static void end_watch(struct ignore_watch *watch) {
    handle_table_remove(&watches, watch->handle);
    free(watch);
}

bool ignoring_start(struct mirror_body *body, struct body_name what, double until) {
    uint64_t handle = body->body.handle, other = what.handle;
    struct ignore_watch *watch = handle_table_find(&watches, handle);
    bool needs_watch = what.is_entity || until < INFINITY, is_new = needs_watch && !watch;
    if (is_new &&
        (!(watch = calloc(1, sizeof *watch)) || handle_table_add(&watches, handle, watch) == NO_SLOT)) {
        free(watch);
        return false;
    }
    bool done = entities_resolve(what, &other) && write_ignored(body, other);
    if (watch && (done || is_new))
        *watch = (struct ignore_watch){handle, other, what, until};
    if (watch && (done ? !needs_watch : is_new))
        end_watch(watch);
    return done;
}

// False once it is over, also because another shard has made the body ignore something else.
static bool keep_up(struct ignore_watch *watch, double now) {
    struct mirror_body *body = mirror_by_handle(watch->handle);
    if (!body || body->body.ignored != watch->written)
        return false;
    if (now >= watch->until) {
        write_ignored(body, 0);
        return false;
    }
    bool exists = entities_resolve(watch->what, &watch->written);
    // A player who has left leaves their vehicle behind.
    if (!exists && mirror_by_handle(watch->written))
        watch->written = 0;
    return (watch->written == body->body.ignored || write_ignored(body, watch->written)) && exists;
}

void ignoring_tick(double now) {
    for (uint32_t slot = 0; handle_table_count(&watches) > 0 && slot < handle_table_slot_limit(&watches);
         slot++) {
        struct ignore_watch *watch = handle_table_at(&watches, slot);
        if (watch && !keep_up(watch, now))
            end_watch(watch);
    }
}

void ignoring_stop(void) {
    ARRAY_EACH (watch, &watches.slots)
        free(*watch);
    handle_table_free(&watches);
}
