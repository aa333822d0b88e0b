#include "daemon/engine/stream/audience.h"

#include "daemon/engine/plan/track.h"

struct audience *audience_find(const struct stream *stream, uint32_t identity) {
    ARRAY_EACH (audience, &stream->audiences)
        if (*audience && (*audience)->identity == identity)
            return *audience;
    return NULL;
}

struct audience *audience_get(struct stream *stream, uint32_t identity) {
    struct audience *audience = audience_find(stream, identity);
    if (audience)
        return audience;
    uint32_t bit = 0;
    while (bit < stream->audiences.count && stream->audiences.items[bit])
        bit++;
    array_pad(&stream->audiences, bit + 1);
    audience = stream->audiences.items[bit] = allocate(1, sizeof *audience);
    *audience = (struct audience){identity, bit};
    return audience;
}

void audience_remove(struct stream *stream, struct audience *audience) {
    ARRAY_EACH (viewer, &audience->viewers)
        if (*viewer)
            viewer_remove(stream, audience, *viewer);
    stream->audiences.items[audience->bit] = NULL;
    array_free(&audience->viewers);
    free(audience);
}

struct viewer *viewer_find(const struct audience *audience, uint32_t player) {
    return audience && player < audience->viewers.count ? audience->viewers.items[player] : NULL;
}

struct viewer *viewer_get(struct audience *audience, uint32_t player) {
    array_pad(&audience->viewers, player + 1);
    struct viewer **viewer = &audience->viewers.items[player];
    if (!*viewer) {
        *viewer = allocate(1, sizeof **viewer);
        (*viewer)->credit_time = -INFINITY;
    }
    return *viewer;
}

void viewer_clear(struct stream *stream, struct viewer *viewer) {
    while (viewer->sights.count > 0)
        sight_remove(stream, viewer->sights.items[viewer->sights.count - 1]);
    viewer->hides.count = 0;
}

void viewer_remove(struct stream *stream, struct audience *audience, struct viewer *viewer) {
    viewer_clear(stream, viewer);
    audience->viewers.items[viewer->state.player] = NULL;
    array_free(&viewer->sights);
    array_free(&viewer->waiting);
    array_free(&viewer->hides);
    free(viewer);
}

void subject_halt_move(const struct stream *stream, struct subject *subject) {
    subject->move = (struct move){subject->handle, subject->pose.position, subject->pose.rotation,
                                  stream->step,    GLIDE_SECONDS,          .rest = true};
}

struct viewer_sight *sight_add(struct stream *stream, struct viewer *viewer, struct subject *subject) {
    struct viewer_sight *sight = allocate(1, sizeof *sight);
    *sight = (struct viewer_sight){subject, viewer, subject->sights, .index = (uint32_t)viewer->sights.count};
    if (subject->sights) {
        subject->sights->previous = sight;
    } else {
        planner_watch(stream->planner, subject->handle, true);
        subject_halt_move(stream, subject);
    }
    subject->sights = sight;
    stream->sight_count++;
    array_push(&viewer->sights, sight);
    return sight;
}

void sight_remove(struct stream *stream, struct viewer_sight *sight) {
    struct viewer *viewer = sight->viewer;
    sight_want(sight, 0, sight->wants, stream->now);
    viewer->sights.items[viewer->sights.count - 1]->index = sight->index;
    array_swap_remove(&viewer->sights, sight->index);
    *(sight->previous ? &sight->previous->next : &sight->subject->sights) = sight->next;
    if (sight->next)
        sight->next->previous = sight->previous;
    if (!sight->subject->sights)
        planner_watch(stream->planner, sight->subject->handle, false);
    stream->sight_count--;
    free(sight);
}

void sight_hide(struct stream *stream, struct viewer_sight *sight) {
    if (!(sight->wants & WANT_SHOW))
        array_push(&sight->viewer->hides, sight->subject->handle);
    sight_remove(stream, sight);
}

void sight_want(struct viewer_sight *sight, unsigned add, unsigned drop, double now) {
    struct viewer *viewer = sight->viewer;
    unsigned wants = (sight->wants & ~drop) | add;
    if (wants && !sight->wants) {
        sight->since = now;
        sight->waiting_index = (uint32_t)viewer->waiting.count;
        array_push(&viewer->waiting, sight);
    } else if (!wants && sight->wants) {
        viewer->waiting.items[viewer->waiting.count - 1]->waiting_index = sight->waiting_index;
        array_swap_remove(&viewer->waiting, sight->waiting_index);
    }
    sight->wants = wants;
}

vec3 sight_position(const struct viewer_sight *sight, double now) {
    if (now >= sight->end)
        return sight->to.position;
    return v3_lerp(sight->from, sight->to.position, (now - sight->start) / (sight->end - sight->start));
}

void sight_stand(struct viewer_sight *sight, transform pose) {
    sight->to = pose;
    sight->end = -INFINITY;
}
