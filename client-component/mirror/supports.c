#include "client-component/mirror/supports.h"

#include "client-component/mirror/outbox.h"

#include <string.h>

#define REACH 0.1          // Wider than the gap under a body at rest.
#define ACTING_SECONDS 0.1 // From applying a write to telling whom it woke: a step at the lowest rate.

// The counts are of all the places since the start.
static struct {
    aabb places[SUPPORTS_LIMIT]; // A ring.
    uint64_t noted, marked, acknowledged, forgotten;
    uint64_t mark; // The outbox's, when `marked` were noted.
    double next_check;
} supports;

void supports_note(const struct body *body) {
    // Nothing sleeps on a body in motion.
    if (kind_traits(body->kind)->solid && !kind_is_entity(body->kind) && !body->awake)
        supports.places[supports.noted++ % SUPPORTS_LIMIT] = aabb_grow(
            aabb_transform(shape_local_bounds(&(struct shape){body->shape}), body_place(body)), REACH);
}

void supports_tick(double now) {
    if (supports.forgotten == supports.noted || now < supports.next_check ||
        !outbox_is_acknowledged(supports.mark))
        return;
    supports.forgotten = supports.acknowledged;
    supports.acknowledged = supports.marked;
    supports.marked = supports.noted;
    supports.mark = outbox_mark();
    supports.next_check = now + ACTING_SECONDS;
}

// Writing its own velocity wakes a body.
static void wake(struct mirror_body *body) {
    if (body->foreign || body->body.awake || !kind_traits(body->body.kind)->sleeps)
        return;
    struct command command = {COMMAND_SET_VECTOR,
                              .set_vector = {body->body.handle, PROPERTY_VELOCITY, body->body.velocity}};
    body_apply(&body->body, &command);
    if (body->created_in > 0)
        outbox_add(body, &command);
    mirror_changed(body);
}

static bool wake_entry(void *context, const struct indexed_body *entry) {
    (void)context;
    wake((struct mirror_body *)entry->body);
    return true;
}

void supports_wake(bool everywhere) {
    const struct query_filter filter = {-1, -1, COLLIDE_OBJECTS};
    const double whole = 1;
    struct mirror_body *body;
    everywhere |= supports.noted - supports.forgotten > SUPPORTS_LIMIT;
    for (uint32_t slot = 0; everywhere && (body = mirror_next(&slot));)
        wake(body);
    for (uint64_t i = supports.forgotten; !everywhere && i < supports.noted; i++)
        body_index_visit(mirror_index(filter.flags),
                         &(struct body_search){&filter, supports.places[i % SUPPORTS_LIMIT], .limit = &whole,
                                               .visit = wake_entry});
    supports.forgotten = supports.acknowledged = supports.marked = supports.noted;
}

void supports_stop(void) {
    memset(&supports, 0, sizeof supports);
}
