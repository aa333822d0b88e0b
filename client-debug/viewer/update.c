// All that has changed since the version that a page has. The reader is page/api.js and page/world.js.
#include "client-debug/json.h"
#include "client-debug/viewer/live.h"
#include "client-debug/viewer/playback.h"

#include <string.h>

enum { JOINTS_DRAWN_LIMIT = 4096 };

struct update {
    const struct mirror *mirror;
    uint64_t since;
    uint64_t events_seen;
    uint32_t shard; // Whose shown poses; 0 for each body's owner.
    bool all_shown_poses;
    byte_buffer json, rows;
};

static void put_floats(byte_buffer *rows, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_append(rows, &(float){(float)numbers[i]}, sizeof(float));
}

static void put_place(byte_buffer *rows, vec3 position, quat rotation) {
    put_floats(rows,
               (double[]){position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w},
               7);
}

static void put_looks(struct update *update) {
    byte_buffer *out = &update->json;
    json_open(out, "looks", '[');
    for (size_t index = 0; index < update->mirror->slots.count; index++) {
        const struct mirror_slot *slot = &update->mirror->slots.items[index];
        if (!slot->used || slot->described <= update->since)
            continue;
        json_open(out, NULL, '{');
        json_number(out, "slot", (double)index);
        json_handle(out, "handle", slot->body.handle);
        json_text(out, "kind", choice_label(body_kind_choice(), slot->body.kind));
        json_number(out, "id", slot->body.id);
        json_number(out, "model", slot->body.model);
        json_number(out, "world", slot->body.world);
        json_number(out, "interior", slot->body.interior);
        json_text(out, "medium", choice_label(medium_choice(), slot->body.medium));
        json_record(out, "shape", shape_spec_schema(), &slot->body.shape);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_open(out, "gone", '[');
    for (size_t index = 0; index < update->mirror->slots.count; index++)
        if (!update->mirror->slots.items[index].used &&
            update->mirror->slots.items[index].described > update->since)
            json_number(out, NULL, (double)index);
    json_close(out, ']');
}

static void put_poses(struct update *update) {
    size_t count = 0;
    for (size_t index = 0; index < update->mirror->slots.count; index++) {
        const struct mirror_slot *slot = &update->mirror->slots.items[index];
        if (!slot->used || slot->moved <= update->since)
            continue;
        put_floats(&update->rows, (double[]){(double)index}, 1);
        put_place(&update->rows, slot->body.position, slot->body.rotation);
        put_floats(&update->rows, (double[]){slot->body.awake}, 1);
        count++;
    }
    json_number(&update->json, "poses", (double)count);
}

// A body that an admin spawned has no owner, so any shard's shown pose will do.
static const struct shown_pose *chosen_pose(const struct mirror_slot *slot, uint32_t shard) {
    uint32_t identity = shard ? shard : handle_identity(slot->body.handle);
    for (size_t i = 0; i < slot->shown_poses.count; i++)
        if (slot->shown_poses.items[i].identity == identity || identity == 0)
            return &slot->shown_poses.items[i];
    return NULL;
}

// A duration of -1 says that there is no shown pose.
static void put_shown_poses(struct update *update, double now) {
    static const struct shown_pose none = {.report.duration = -1};
    size_t count = 0;
    for (size_t index = 0; index < update->mirror->slots.count; index++) {
        const struct mirror_slot *slot = &update->mirror->slots.items[index];
        bool is_news =
            slot->shown > update->since || slot->described > update->since || update->all_shown_poses;
        if (!slot->used || !slot->shown || !is_news)
            continue;
        const struct shown_pose *pose = chosen_pose(slot, update->shard);
        pose = pose ? pose : &none;
        const struct move_report *report = &pose->report;
        put_floats(&update->rows, (double[]){(double)index}, 1);
        put_place(&update->rows, report->position, report->rotation);
        put_place(&update->rows, report->target_position, report->target_rotation);
        put_floats(&update->rows,
                   (double[]){report->duration, pose->time + report->duration - now, report->held}, 3);
        count++;
    }
    json_number(&update->json, "ghosts", (double)count);
}

static void put_event_body(byte_buffer *out, const char *key, const struct event_body *body) {
    if (!body->known)
        return;
    json_open(out, key, '{');
    json_text(out, "kind", choice_label(body_kind_choice(), body->kind));
    json_number(out, "id", body->id);
    json_number(out, "world", body->world);
    json_number(out, "interior", body->interior);
    json_close(out, '}');
}

// A page that has seen more events than there are has gone back in a recording, and gets all anew.
static void put_vector(byte_buffer *out, const char *key, vec3 vector) {
    json_open(out, key, '[');
    for (int axis = 0; axis < 3; axis++)
        json_number(out, NULL, (float)v3_get(vector, axis));
    json_close(out, ']');
}

// All of them, whenever one has changed.
static void put_joints(struct update *update) {
    byte_buffer *out = &update->json;
    const struct kept_joint *kept;
    json_open(out, "joints", '[');
    for (uint32_t slot = 0, count = 0;
         count < JOINTS_DRAWN_LIMIT && (kept = joint_set_next(&update->mirror->records.joints, &slot));
         count++) {
        const struct joint *joint = &kept->joint;
        if (joint->broken)
            continue;
        json_open(out, NULL, '{');
        json_text(out, "kind", choice_label(joint_kind_choice(), joint->kind));
        json_handle(out, "a", joint->a);
        json_handle(out, "b", joint->b);
        put_vector(out, "anchor_a", joint->anchor_a);
        put_vector(out, "anchor_b", joint->anchor_b);
        put_vector(out, "axis", quat_rotate(joint->frame_b, v3(0, 0, 1)));
        json_number(out, "length", joint->length);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void put_events(struct update *update) {
    const struct mirror *mirror = update->mirror;
    uint64_t first = mirror_first_event(mirror);
    if (update->events_seen > first && update->events_seen <= mirror->event_count)
        first = update->events_seen;
    json_number(&update->json, "event_count", (double)mirror->event_count);
    json_open(&update->json, "events", '[');
    for (uint64_t number = first; number < mirror->event_count; number++) {
        const struct mirror_event *kept = &mirror->events[number % MIRROR_EVENTS_KEPT];
        json_open(&update->json, NULL, '{');
        json_number(&update->json, "step", (double)kept->step);
        json_fields(&update->json, event_schema(), &kept->event);
        put_event_body(&update->json, "subject_was", &kept->subject);
        put_event_body(&update->json, "other_was", &kept->other);
        json_close(&update->json, '}');
    }
    json_close(&update->json, ']');
}

static void put_samples(byte_buffer *out, struct viewer *viewer) {
    json_open(out, "samples", '[');
    ARRAY_EACH (sample, &viewer->samples) {
        json_open(out, NULL, '{');
        json_number(out, "step_time", sample->step_time);
        json_number(out, "awake", sample->awake);
        json_number(out, "updates", sample->updates);
        json_number(out, "updates_limit", sample->updates_limit);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void put_name(byte_buffer *out, const char *key, double number, const char *name) {
    json_open(out, NULL, '{');
    json_number(out, key, number);
    json_text(out, "name", name);
    json_close(out, '}');
}

static void put_state(byte_buffer *out, struct viewer *viewer) {
    json_number(out, "epoch", (double)viewer->epoch);
    json_number(out, "version", (double)viewer->mirror->version);
    json_number(out, "map_version", (double)viewer->mirror->map_version);
    json_number(out, "step", (double)viewer->mirror->step);
    json_number(out, "clock", viewer->clock);
    json_flag(out, "paused", viewer->paused);
    json_text(out, "problem", viewer->problem.text);
    json_text(out, "trouble", viewer->trouble.text);
    json_text(out, "memory", viewer->memory.text);
    json_number(out, "space", (double)viewer->space);
    json_open(out, "spaces", '[');
    ARRAY_EACH (space, &viewer->spaces)
        put_name(out, "number", (double)space->id, space->name.text);
    json_close(out, ']');
    json_open(out, "shards", '[');
    ARRAY_EACH (shard, &viewer->mirror->shards)
        put_name(out, "identity", shard->identity, shard->name.text);
    json_close(out, ']');
    if (!viewer->playback)
        return;
    struct progress progress = playback_progress(viewer);
    json_open(out, "recording", '{');
    json_number(out, "steps", (double)progress.steps);
    json_number(out, "position", (double)progress.position);
    json_number(out, "seconds", progress.seconds);
    json_number(out, "rate", progress.rate);
    json_flag(out, "cut_short", progress.cut_short);
    json_close(out, '}');
}

void serve_update(struct viewer *viewer, const char *query, struct http_response *response) {
    if (viewer->live)
        live_touch(viewer);
    bool continues = query_number(query, "epoch") == (double)viewer->epoch;
    struct update update = {viewer->mirror, continues ? query_count(query, "since") : 0,
                            continues ? query_count(query, "events") : 0,
                            (uint32_t)clamp(query_number(query, "shard"), 0, UINT32_MAX),
                            query_number(query, "all_ghosts") != 0};
    json_open(&update.json, NULL, '{');
    put_state(&update.json, viewer);
    put_looks(&update);
    put_poses(&update);
    put_shown_poses(&update, viewer->clock);
    put_events(&update);
    if (viewer->mirror->joints_version > update.since)
        put_joints(&update);
    if (viewer->samples_version > update.since)
        put_samples(&update.json, viewer);
    json_close(&update.json, '}');
    buffer_append(&update.json, "   ", -update.json.count % sizeof(float));

    response->type = BYTES_TYPE;
    buffer_append(&response->body, &(uint32_t){(uint32_t)update.json.count}, sizeof(uint32_t));
    buffer_append(&response->body, update.json.items, update.json.count);
    buffer_append(&response->body, update.rows.items, update.rows.count);
    array_free(&update.json);
    array_free(&update.rows);
}
