#include "daemon/space/writes.h"

#include "common/system.h"
#include "daemon/space/job.h"
#include "daemon/space/joints.h"
#include "daemon/space/subscriber.h"
#include "daemon/space/viewers.h"
#include "daemon/system/chore.h"
#include "world/command.h"

// What the results that are being merged hold for a body.
enum { MERGED_MOTION = 1, MERGED_MOVE = 2 };

// Work is done in runs of these lengths between looks at the clock.
enum { PURGE_RUN = 64, EVENT_RUN = 1024 };

static void queue_command(struct space *space, struct shard *author, const struct queue_item *item) {
    size_t bytes = stepper_push(space->stepper, item);
    if (author)
        author->queued_bytes += bytes;
}

struct authorship {
    struct space *space;
    struct shard *author;
};

static void queue_for(void *context, const struct command *command) {
    const struct authorship *by = context;
    queue_command(by->space, by->author, &(struct queue_item){ITEM_COMMAND, .resolved = {*command}});
}

// A command about records, and what it did.
struct record_job {
    struct job base;
    struct command command;
    uint32_t author;
    ARRAY(struct record_key) changed;
    bool done;
    struct error error;
};

static void note_key(void *context, struct record_key key) {
    struct record_job *job = context;
    size_t count = job->changed.count;
    if (!count || job->changed.items[count - 1].kind != key.kind ||
        job->changed.items[count - 1].id != key.id)
        array_push(&job->changed, key);
}

static void apply_to_records(struct job *base, struct worker_context *worker) {
    (void)worker;
    struct record_job *job = (struct record_job *)base;
    job->done = record_store_apply(&base->space->state->records, &job->command,
                                   (struct key_sink){note_key, job}, &job->error);
}

static void announce_records(const struct record_job *job, struct shard *author) {
    struct space *space = job->base.space;
    space->record_bytes = record_store_memory(&space->state->records);
    space->removal_count = map_removals_count(space->state->records.removals);
    ARRAY_EACH (key, &job->changed) {
        mark_record_changed(space, author, *key);
        nav_notes_record(&space->nav_notes, space->state, *key);
    }
    if (job->done)
        queue_for(&(struct authorship){space, author}, &job->command);
}

static void finish_records(struct job *base) {
    const struct record_job *job = (struct record_job *)base;
    struct shard *author = space_find_shard(base->space, job->author);
    announce_records(job, author);
    if (job->done)
        return;
    if (author && author->connection) {
        author->refusals++;
        subscriber_refuse(author->subscriber, &job->command, FAILURE_LIMIT, job->error.text);
    } else {
        log_warning("space \"%s\" refused a change: %s", base->space->name.text, job->error.text);
    }
}

static void release_records(struct job *base) {
    array_free(&((struct record_job *)base)->changed);
}

static enum apply_outcome apply_record_command(struct space *space, struct shard *author,
                                               const struct command *command, struct error *error) {
    static const struct job_type type = {sizeof(struct record_job), .borrows_state = true,
                                         .run = apply_to_records, .finish = finish_records,
                                         .release = release_records};
    if (record_command_is_slow(&space->state->records, command)) {
        struct record_job *job = job_create(&type, space, NULL);
        job->command = *command;
        job->author = author ? author->identity : DAEMON_IDENTITY;
        job_start(&job->base);
        return APPLY_DONE;
    }
    struct record_job job = {.base.space = space, .command = *command};
    apply_to_records(&job.base, NULL);
    announce_records(&job, author);
    release_records(&job.base);
    *error = job.error;
    return job.done ? APPLY_DONE : APPLY_REFUSED;
}

static enum apply_outcome apply_joint_command(struct space *space, struct shard *author,
                                              const struct command *command, struct error *error) {
    struct record_store *records = &space->state->records;
    uint64_t handle = joint_command_handle(command);
    bool existed = joint_set_find(&records->joints, handle);
    if (!existed && command->op != COMMAND_JOIN)
        return APPLY_IGNORED;
    if (!record_store_apply(records, command, (struct key_sink){0}, error))
        return APPLY_REFUSED;
    space->record_bytes = record_store_memory(records);
    if (!existed || command->op == COMMAND_UNJOIN)
        mark_joint_came_or_went(space, author, handle, !existed);
    else
        mark_record_changed(space, author, (struct record_key){RECORD_JOINT, handle});
    joints_forward(space->state, command,
                   (struct command_sink){queue_for, &(struct authorship){space, author}});
    return APPLY_DONE;
}

static void announce_creation(struct space *space, const struct shard *author, const struct body *body,
                              uint32_t slot) {
    struct shard *owner = space_find_shard(space, handle_identity(body->handle));
    bool entity = kind_is_entity(body->kind), may_be_reused = false;
    if (owner)
        ++*(entity ? &owner->entities : &owner->bodies);
    // Serials rise, but for a shard that rebuilds what it had before.
    if (owner && !entity) {
        may_be_reused = owner->highest_handle == 0 || body->handle <= owner->highest_handle;
        owner->highest_handle = body->handle > owner->highest_handle ? body->handle : owner->highest_handle;
    }
    mark_created(space, author, slot, may_be_reused);
}

static void date_write(struct history *history, struct shard *author, const struct command *command) {
    double now = author ? author->heard : system_now();
    bool dated = author && command->op == COMMAND_POSE;
    history_set_time(history, dated ? shard_clock_read(&author->clock, command->pose.time, now) : now, now);
}

enum apply_outcome space_apply(struct space *space, struct shard *author, const struct command *command,
                               struct error *error) {
    if (command_traits(command->op)->subject == SUBJECT_RECORD)
        return (command_traits(command->op)->record_kind == RECORD_JOINT
                    ? apply_joint_command
                    : apply_record_command)(space, author, command, error);
    const struct stored_body *doomed =
        command->op == COMMAND_DESTROY ? state_find(space->state, command->destroy.handle) : NULL;
    bool entity_ends = doomed && kind_is_entity(doomed->body.kind);
    if (space->state->history)
        date_write(space->state->history, author, command);
    struct state_change change;
    nav_notes_command(&space->nav_notes, space->state, command, false);
    enum apply_outcome outcome = state_apply(space->state, command, (struct key_sink){0}, &change, error);
    if (outcome != APPLY_DONE)
        return outcome;
    nav_notes_command(&space->nav_notes, space->state, command, true);

    struct queue_item item;
    item.kind = ITEM_COMMAND;
    item.identity = 0;
    item.resolved.command = *command;
    if (command->op == COMMAND_CREATE) {
        const struct stored_body *entry = state_at(space->state, change.slot);
        item.resolved.command.create = entry->body;
        item.resolved.shape = entry->shape;
        announce_creation(space, author, &entry->body, change.slot);
    } else if (command->op == COMMAND_DESTROY) {
        struct shard *owner = space_find_shard(space, handle_identity(command->destroy.handle));
        if (owner)
            --*(entity_ends ? &owner->entities : &owner->bodies);
        mark_destroyed(space, author, change.slot, command->destroy.handle, entity_ends);
    } else if (change.slot != NO_SLOT) {
        if (change.changed & CHANGED_POSE)
            unmark_move(space, change.slot);
        mark_changed(space, author, change.slot, command->op == COMMAND_POSE ? DIRTY_MOTION : DIRTY_BODY);
    }
    if (command->op == COMMAND_CREATE || command->op == COMMAND_CARRY)
        space->has_carriers |= body_is_carried(&state_at(space->state, change.slot)->body);
    queue_command(space, author, &item);
    if (command->op == COMMAND_CREATE)
        joints_resume(space->state, command->create.handle,
                      (struct command_sink){queue_for, &(struct authorship){space, author}});
    return outcome;
}

static bool adds_extra(const struct state *state, const struct extra_write *write) {
    const struct stored_body *entry = state_find(state, write->handle);
    return entry && !write->erase && !extras_find(&entry->extras, write->extra.key);
}

bool space_admits(struct space *space, const struct shard *author, const struct command *command,
                  struct error *error) {
    // Players come and go, and a space that was full could otherwise never take theirs again.
    if (command->op == COMMAND_CREATE && kind_is_entity(command->create.kind) &&
        space_memory(space) < space_memory_limit(space) / 8 * (8 * RESTORING_MEMORY_FACTOR + 1))
        return true;
    bool adds = command->op == COMMAND_CREATE || command->op == COMMAND_INSIDE ||
                (command->op == COMMAND_SET_EXTRA && adds_extra(space->state, &command->set_extra)) ||
                (command_traits(command->op)->subject == SUBJECT_RECORD && record_command_adds(command));
    return !adds || space_has_room(space, author, 0, error);
}

struct hull_job {
    struct job base;
    const struct map_model *model;
    struct hull *hull;
};

static void build_hull(struct job *base, struct worker_context *worker) {
    (void)worker;
    struct hull_job *job = (struct hull_job *)base;
    job->hull = hull_of_model(job->model);
}

static void keep_hull(struct job *base) {
    const struct hull_job *job = (struct hull_job *)base;
    space_models_adopt_hull(base->space->state->models, job->model, job->hull);
}

bool space_has_hull(struct space *space, struct space_peer *peer, int32_t model) {
    static const struct job_type type = {sizeof(struct hull_job), .run = build_hull, .release = keep_hull};
    const struct map_model *slow = space_models_slow_hull(space->state->models, model);
    if (!slow)
        return true;
    struct hull_job *job = job_create_for(&type, space, peer);
    job->model = slow;
    job_start(&job->base);
    peer_retry(peer, 0);
    return false;
}

struct table_job {
    struct job base;
    struct table table;
};

static void enlarge_table(struct job *job, struct worker_context *worker) {
    (void)worker;
    ((struct table_job *)job)->table = state_larger_table(job->space->state);
}

static void swap_table(struct job *job) {
    state_swap_table(job->space->state, &((struct table_job *)job)->table);
}

static void free_table(struct job *job) {
    table_free(&((struct table_job *)job)->table);
}

bool space_is_ready_for(struct space *space, struct space_peer *peer, const struct command *command) {
    static const struct job_type enlarging = {sizeof(struct table_job), .borrows_state = true,
                                              .run = enlarge_table, .finish = swap_table,
                                              .release = free_table};
    bool grows = command->op == COMMAND_CREATE && state_table_is_full(space->state);
    if (grows && job_may_borrow(space))
        job_start(job_create(&enlarging, space, NULL));
    bool borrows = !space->lent && command_traits(command->op)->subject == SUBJECT_RECORD &&
                   record_command_is_slow(&space->state->records, command);
    if (space->lent || grows || (borrows && !job_may_borrow(space)) ||
        stepper_queued_bytes(space->stepper) > space_memory_limit(space) / 4) {
        peer_retry(peer, space->lent ? 0 : RETRY_SECONDS);
        return false;
    }
    return command->op != COMMAND_CREATE || command->create.shape.kind != SHAPE_HULL ||
           space_has_hull(space, peer, command->create.shape.model);
}

bool space_submit(struct space *space, struct command command, struct error *error) {
    if (!command_check(&command, error) || !space_admits(space, NULL, &command, error))
        return false;
    enum apply_outcome outcome = space_apply(space, NULL, &command, error);
    if (outcome == APPLY_IGNORED)
        return fail(error, "there is no such body, or that cannot be done to its kind");
    space_publish_soon(space);
    return outcome == APPLY_DONE;
}

static bool may_carry_more(const struct state *state, const struct shard *shard) {
    return shard->space->has_carriers && shard->purge_slot < state->summaries.count;
}

bool space_purge(struct space *space, struct shard *shard, double deadline) {
    const struct state *state = space->state;
    bool all = shard->purge == PURGE_ALL;
    struct error ignored;
    for (unsigned run = 1;
         shard->entities > 0 || (all && (shard->bodies > 0 || may_carry_more(state, shard)));) {
        if (space->lent || (run % PURGE_RUN == 0 && system_now() > deadline))
            return false;
        uint32_t slot = shard->purge_slot++;
        struct slot_summary summary = state->summaries.items[slot];
        if (all && space->has_carriers && summary.used &&
            body_is_carried_by(&state_at(state, slot)->body, shard->identity))
            space_apply(space, NULL,
                        &(struct command){COMMAND_CARRY, .carry = {state_at(state, slot)->body.handle}},
                        &ignored);
        if (!summary.used || summary.identity != shard->identity || !(all || summary.entity)) {
            run += run % PURGE_RUN == 0;
            continue;
        }
        space_apply(space, NULL,
                    &(struct command){COMMAND_DESTROY, .destroy = {state_at(state, slot)->body.handle}},
                    &ignored);
        run++;
    }
    for (struct command release; all && !space->lent;) {
        if (!record_store_next_release(&state->records, shard->identity, &release))
            return true;
        if (system_now() > deadline ||
            (record_command_is_slow(&state->records, &release) && !job_may_borrow(space)))
            return false;
        space_apply(space, NULL, &release, &ignored);
    }
    return !all;
}

static bool deliver_some(struct space *space, double deadline) {
    do {
        size_t left = space->events.count - space->events_delivered,
               count = left < EVENT_RUN ? left : EVENT_RUN;
        deliver_events(space, space->events.items + space->events_delivered, count);
        space->events_delivered += count;
    } while (space->events_delivered < space->events.count && system_now() < deadline);
    if (space->events_delivered < space->events.count)
        return false;
    if (space->events.capacity > 16 * EVENT_RUN) {
        pool_discard(space->set->pool, free, space->events.items);
        space->events = (event_array){0};
    }
    space->events.count = space->events_delivered = 0;
    return true;
}

static bool deliver_slice(void *context, double deadline) {
    struct space *space = context;
    bool done = space->closed || deliver_some(space, deadline);
    space_wake_subscribers(space);
    if (done) {
        space->delivering = false;
        space_release(space);
    }
    return done;
}

// One step can raise a million.
static void take_events(struct space *space, event_array *events) {
    if (events->count == 0)
        return;
    if (space->delivering) {
        array_append(&space->events, events);
        return;
    }
    event_array empty = space->events;
    space->events = *events;
    *events = empty;
    space->delivering = !deliver_some(space, system_now() + SLICE_SECONDS);
    if (space->delivering) {
        space_hold(space);
        chore_start(space->set->network->loop, deliver_slice, space);
    }
}

static void note_merged(struct space *space, uint32_t slot, unsigned flag) {
    if (!space->merged.items[slot])
        array_push(&space->merged_slots, slot);
    space->merged.items[slot] |= flag;
}

// Applies a write again to a body whose motion has just been replaced by an older one.
static void repeat_write(struct space *space, const struct command *command) {
    uint32_t slot = handle_table_slot(&space->state->bodies, command_handle(command));
    if (slot == NO_SLOT || !space->merged.items[slot])
        return;
    struct body body = state_at(space->state, slot)->body;
    unsigned changed = 0;
    if (command->op == COMMAND_CREATE) {
        // The results were of an earlier body with this handle.
        body = command->create;
        changed = CHANGED_MOTION | CHANGED_POSE;
    } else if (command_fits(command, &body)) {
        changed = body_apply(&body, command);
    }
    if (changed & CHANGED_MOTION && space->merged.items[slot] & MERGED_MOTION) {
        struct motion motion = body_motion(&body);
        state_take_motion(space->state, &motion);
    }
    if (changed & CHANGED_POSE)
        space->merged.items[slot] &= ~MERGED_MOVE;
}

static void take_motions(struct space *space, const struct motion *motions, size_t count) {
    uint32_t slots[HANDLE_RUN];
    for (size_t first = 0; first < count; first += HANDLE_RUN) {
        size_t run = count - first < HANDLE_RUN ? count - first : HANDLE_RUN;
        state_take_motions(space->state, motions + first, run, slots);
        for (size_t i = 0; i < run; i++)
            if (slots[i] != NO_SLOT)
                note_merged(space, slots[i], MERGED_MOTION);
    }
}

static void announce_break(void *space, struct record_key key) {
    mark_record_changed(space, NULL, key);
}

void space_take_results(struct space *space, struct step_results *results,
                        const struct engine_queue *unseen) {
    array_pad(&space->merged, handle_table_slot_limit(&space->state->bodies));
    if (space->state->history)
        history_set_time(space->state->history, stepper_statistics(space->stepper)->due, system_now());
    take_motions(space, results->motions.items, results->motions.count);
    ARRAY_EACH (move, &results->moves) {
        uint32_t slot = handle_table_slot(&space->state->bodies, move->handle);
        if (slot == NO_SLOT)
            continue;
        array_reserve(&space->moves, slot + 1);
        space->moves.items[slot] = *move;
        note_merged(space, slot, MERGED_MOVE);
    }

    struct queue_item item;
    for (size_t cursor = 0; space->merged_slots.count > 0 && engine_queue_read(unseen, &cursor, &item);)
        if (item.kind == ITEM_COMMAND && item.resolved.command.op != COMMAND_POSE)
            repeat_write(space, &item.resolved.command);

    ARRAY_EACH (slot, &space->merged_slots) {
        unsigned merged = space->merged.items[*slot];
        space->merged.items[*slot] = 0;
        mark_changed(space, NULL, *slot,
                     (merged & MERGED_MOTION ? DIRTY_MOTION : 0) | (merged & MERGED_MOVE ? DIRTY_MOVE : 0));
    }
    space->merged_slots.count = 0;
    joints_take_loads(space->state, results->loads.items, results->loads.count);
    joints_take_events(space->state, results->events.items, results->events.count,
                       (struct key_sink){announce_break, space});
    take_events(space, &results->events);
    viewers_deliver_orders(space, results);
}
