#include "daemon/engine/stream/stream.h"

#include "daemon/engine/stream/audience.h"
#include "daemon/engine/stream/nearest.h"
#include "daemon/engine/stream/spending.h"
#include "daemon/engine/stream/subjects.h"

enum { TREE_AND_TABLE_BYTES = 128 }; // Of one subject, roughly.

#define AHEAD_DISTANCE 0.1

struct stream *stream_create(struct planner *planner, double rate) {
    struct stream *stream = allocate(1, sizeof *stream);
    stream->planner = planner;
    stream->rate = rate;
    return stream;
}

void stream_destroy(struct stream *stream) {
    ARRAY_EACH (audience, &stream->audiences)
        if (*audience)
            audience_remove(stream, *audience);
    ARRAY_EACH (subject, &stream->subjects.slots)
        free(*subject);
    ARRAY_EACH (tree, &stream->trees)
        box_tree_free(tree);
    handle_table_free(&stream->subjects);
    table_free(&stream->tree_of_world);
    array_free(&stream->trees);
    array_free(&stream->spare_trees);
    array_free(&stream->fresh);
    array_free(&stream->audiences);
    array_free(&stream->ranking);
    free(stream);
}

void stream_apply(struct stream *stream, const struct command *command) {
    struct subject *subject =
        handle_table_count(&stream->subjects) > 0 ? subject_find(stream, command_handle(command)) : NULL;
    if (!subject)
        return;
    if (command->op == COMMAND_DESTROY) {
        subject_remove(stream, subject);
    } else if (command->op == COMMAND_SET_VECTOR && command->set_vector.property == PROPERTY_POSITION) {
        subject_teleport(stream, subject, transform_make(command->set_vector.value, subject->pose.rotation));
    } else if (command->op == COMMAND_CARRY) {
        subject->carrier = command->carry.carrier.shard;
    } else if (command->op == COMMAND_SET_ROTATION) {
        subject_teleport(stream, subject,
                         transform_make(subject->pose.position, command->set_rotation.value));
    } else if (command->op == COMMAND_SET && command->set.property == PROPERTY_WORLD) {
        subject_set_layer(stream, subject, (int32_t)command->set.value, subject->interior);
    } else if (command->op == COMMAND_SET && command->set.property == PROPERTY_INTERIOR) {
        subject_set_layer(stream, subject, subject->world, (int32_t)command->set.value);
    }
}

bool viewer_state_is_sane(const struct viewer_state *state) {
    return state->player < SHARD_VIEWERS_LIMIT && state->capacity <= VIEWER_OBJECTS_LIMIT &&
           state->stream_distance >= 0 && state->stream_distance <= COORDINATE_LIMIT &&
           v3_length2(state->position) <= 4 * COORDINATE_LIMIT * COORDINATE_LIMIT;
}

void stream_take_viewer(struct stream *stream, uint32_t identity, const struct viewer_state *state) {
    struct audience *audience = audience_get(stream, identity);
    struct viewer *viewer = viewer_get(audience, state->player);
    struct viewer_state old = viewer->state;
    viewer->state = *state;
    if (state->visit == 0) {
        viewer_remove(stream, audience, viewer);
        return;
    }
    if (state->visit != old.visit)
        viewer_clear(stream, viewer);
    viewer->review_due |= state->visit != old.visit || state->world != old.world ||
                          state->interior != old.interior || state->capacity != old.capacity ||
                          state->stream_distance != old.stream_distance;
    stream->busy |= handle_table_count(&stream->subjects) > 0;
}

void stream_take_shown(struct stream *stream, uint32_t identity, const struct shown_object *shown) {
    const struct audience *audience = audience_find(stream, identity);
    struct viewer *viewer = viewer_find(audience, shown->player);
    if (!viewer || viewer->sights.count + viewer->hides.count >= VIEWER_OBJECTS_LIMIT ||
        stream->sight_count >= SPACE_SIGHTS_LIMIT)
        return;
    stream->busy = viewer->review_due = true;
    struct subject *subject = subject_find(stream, shown->handle);
    if (!subject || !subject_is_in(subject, audience)) {
        array_push(&viewer->hides, shown->handle);
        return;
    }
    if (subject->sights && subject->sights->viewer == viewer)
        return;
    struct viewer_sight *sight = sight_add(stream, viewer, subject);
    bool sane = v3_length2(shown->position) < 100 * COORDINATE_LIMIT * COORDINATE_LIMIT &&
                fabs(quat_dot(shown->rotation, shown->rotation) - 1) < 0.01;
    sight_stand(sight,
                sane ? transform_make(shown->position, quat_normalize(shown->rotation)) : subject->pose);
    // The moves of a static are long, so its object may have run far ahead while the daemon was away.
    bool ahead = subject->travels && v3_distance(sight->to.position, subject->pose.position) > AHEAD_DISTANCE;
    sight_want(sight, sane && !ahead ? 0 : WANT_PLACE, 0, stream->now);
    spending_offer_move(stream, sight);
}

void stream_take_report(struct stream *stream, uint32_t identity, const struct body *body,
                        const struct move_report *report) {
    struct subject *subject = subject_find(stream, body->handle);
    const struct audience *audience = subject ? audience_find(stream, identity) : NULL;
    if ((!report->nearby || report->placed) && audience && subject_is_in(subject, audience))
        subject_leave(stream, audience, subject);
    if (report->nearby && body_shown_model(body) != -1 &&
        (kind_traits(body->kind)->sleeps || (body->kind == BODY_STATIC && body->tracked)))
        subject_join(stream, audience_get(stream, identity), body);
}

void stream_hold(struct stream *stream, uint32_t identity, bool held) {
    audience_get(stream, identity)->held = held;
    stream->busy = true;
}

void stream_forget_shard(struct stream *stream, uint32_t identity) {
    struct audience *audience = audience_find(stream, identity);
    if (!audience)
        return;
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&stream->subjects); slot++) {
        struct subject *subject = handle_table_at(&stream->subjects, slot);
        if (subject && subject_is_in(subject, audience))
            subject_leave(stream, audience, subject);
    }
    audience_remove(stream, audience);
}

void stream_choose(struct stream *stream, uint64_t step, const struct sim_output *output,
                   const struct budget *budget) {
    stream->budget = budget;
    stream->step = step;
    stream->now = (double)step / stream->rate;
    if (handle_table_count(&stream->subjects) == 0 && !stream->busy)
        return;
    for (size_t first = 0, count = output->motions.count; first < count; first += HANDLE_RUN)
        subjects_take_motions(stream, output->motions.items + first,
                              count - first < HANDLE_RUN ? count - first : HANDLE_RUN);
    nearest_notice_fresh(stream);
    stream->busy = false;
    ARRAY_EACH (audience, &stream->audiences)
        for (size_t i = 0; *audience && i < (*audience)->viewers.count; i++)
            if ((*audience)->viewers.items[i] && !budget_abandoned(budget))
                stream->busy |= nearest_review(stream, *audience, (*audience)->viewers.items[i]);
}

static void take_moves(struct stream *stream) {
    ARRAY_EACH (move, planner_watched_moves(stream->planner)) {
        struct subject *subject = subject_find(stream, move->handle);
        subject->move = *move;
        for (struct viewer_sight *sight = subject->sights; sight; sight = sight->next)
            if (!(sight->wants & (WANT_SHOW | WANT_PLACE)))
                spending_offer_move(stream, sight);
    }
}

static size_t count_with_work(const struct stream *stream) {
    size_t count = 0;
    ARRAY_EACH (audience, &stream->audiences)
        for (size_t i = 0; *audience && !(*audience)->held && i < (*audience)->viewers.count; i++)
            count += (*audience)->viewers.items[i] && spending_has_work((*audience)->viewers.items[i]);
    return count;
}

// Each viewer with work gets an equal share of the orders that the step has left.
static void spend_for(struct stream *stream, struct audience *audience, size_t *with_work,
                      order_list *orders) {
    size_t count = audience->viewers.count, first = audience->first_viewer;
    for (size_t i = 0; i < count; i++) {
        audience->first_viewer = (first + i) % count;
        struct viewer *viewer = audience->viewers.items[audience->first_viewer];
        size_t left = STEP_ORDERS_LIMIT - orders->count;
        if (left < SERVING_ORDERS) {
            stream->busy = true;
            return;
        }
        size_t share = viewer && spending_has_work(viewer) ? left / (*with_work)-- : 0;
        stream->busy |= viewer && spending_run(stream, audience, viewer,
                                               share > SERVING_ORDERS ? share : SERVING_ORDERS, orders);
    }
}

void stream_spend(struct stream *stream, order_list *orders) {
    if (budget_abandoned(stream->budget))
        return;
    take_moves(stream);
    // When a step cannot serve every viewer, shards and viewers take turns to go first.
    size_t count = stream->audiences.count, with_work = count_with_work(stream);
    for (size_t i = 0; i < count; i++) {
        struct audience *audience = stream->audiences.items[(stream->step + i) % count];
        if (audience && !audience->held)
            spend_for(stream, audience, &with_work, orders);
    }
}

size_t stream_memory(const struct stream *stream) {
    return handle_table_count(&stream->subjects) * (sizeof(struct subject) + TREE_AND_TABLE_BYTES) +
           stream->sight_count * sizeof(struct viewer_sight);
}

bool stream_is_idle(const struct stream *stream) {
    return !stream->busy;
}

void stream_describe(const struct stream *stream, uint32_t identity, uint32_t player, shown_list *shown) {
    const struct viewer *viewer = viewer_find(audience_find(stream, identity), player);
    for (size_t i = 0; viewer && i < viewer->sights.count; i++) {
        const struct viewer_sight *sight = viewer->sights.items[i];
        if (!(sight->wants & WANT_SHOW))
            array_push(shown, (struct shown_object){player, sight->subject->handle, sight->to.position,
                                                    sight->to.rotation, sight_position(sight, stream->now),
                                                    max_of(0, sight->end - stream->now),
                                                    sight->wants ? stream->now - sight->since : 0});
    }
}
