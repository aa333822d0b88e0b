// Finding bodies in the scene, and asking the simulation about them.
#include "daemon/inspect/inspect.h"

#include "common/rotation.h"
#include "common/text.h"

#include <string.h>

enum {
    PAGE_BODIES = 512,
    PAGE_TRIES = 1 << 15, // So that one page never holds up the loop.
    CONTACTS_LIMIT = 1024,
    ZONES_LIMIT = 1024,
    CONTACT_BODIES_LIMIT = 128,
};

static const char *owner_name(const struct space *space, const struct body *body) {
    const struct shard *shard = space_find_shard(space, handle_identity(body->handle));
    return shard ? shard->name.text : "";
}

static bool is_near(const struct scene_body *entry, vec3 centre, double radius) {
    aabb bounds = shape_bounds(&entry->shape, transform_make(entry->body.position, entry->body.rotation));
    return v3_distance(v3_min(v3_max(centre, bounds.min), bounds.max), centre) <= radius;
}

static bool has_model(const struct body *body, int32_t model) {
    return body->model == model || (shape_traits(body->shape.kind)->from_model && body->shape.model == model);
}

static bool matches(const struct space *space, const struct scene_body *entry,
                    const struct body_criteria *search) {
    const struct body *body = &entry->body;
    bool sleeps = body->kind == BODY_MOVING || body->kind == BODY_CHARACTER;
    return (!search->kinds || search->kinds & 1u << body->kind) &&
           (!search->handle || search->handle == body->handle) &&
           (search->id == -1 || search->id == body->id) &&
           (search->model == -1 || has_model(body, search->model)) &&
           layers_meet(search->world, body->world) && layers_meet(search->interior, body->interior) &&
           (!search->awake || (body->awake && !kind_is_entity(body->kind))) &&
           (!search->asleep || (sleeps && !body->awake)) &&
           (!search->shard[0] || strcmp(search->shard, owner_name(space, body)) == 0) &&
           (search->radius < 0 || is_near(entry, search->centre, search->radius));
}

void handle_find_bodies(const struct request *request) {
    const struct body_criteria *search = request->params;
    const struct space *space = requested_space(request);
    if (!space)
        return;
    ARRAY(struct owned_body) found = {0};
    uint32_t index = search->cursor, limit = scene_index_limit(space->scene);
    for (; index < limit && found.count < PAGE_BODIES && index - search->cursor < PAGE_TRIES; index++) {
        const struct scene_body *entry = scene_body_at(space->scene, index);
        if (entry && matches(space, entry, search))
            array_push(&found, (struct owned_body){entry->body, owner_name(space, &entry->body)});
    }
    request_reply(request, &(struct body_page){{found.items, found.count}, index < limit ? index : 0});
    array_free(&found);
}

struct contact_log {
    struct contact_report items[CONTACTS_LIMIT];
    size_t count;
};

static void log_contact(void *context, const struct sim_contact *contact) {
    struct contact_log *log = context;
    if (log->count < CONTACTS_LIMIT)
        log->items[log->count++] = (struct contact_report){contact->other, contact->point, contact->normal,
                                                           contact->distance, contact->impulse};
}

struct body_job {
    struct deferred deferred;
    uint64_t handle, woken_by;
    bool found;
    struct body body;
    struct phrase wake_reason;
    struct contact_log contacts;
    uint64_t zones[ZONES_LIMIT];
    size_t zone_count;
};

static void log_zone(void *context, struct zone_member member) {
    struct body_job *job = context;
    if (job->zone_count < ZONES_LIMIT && (member.zone == job->handle || member.body == job->handle))
        job->zones[job->zone_count++] = member.zone == job->handle ? member.body : member.zone;
}

static void examine_body(struct job *base, struct stage *stage) {
    struct body_job *job = (struct body_job *)base;
    const struct body *body = engine_body(stage->engine, job->handle);
    if (!body)
        return;
    job->found = true;
    job->body = *body;
    const struct sim *sim = engine_sim(stage->engine);
    const char *reason = body->kind == BODY_MOVING ? sim_wake_reason(sim, job->handle, &job->woken_by) : NULL;
    text_copy(job->wake_reason.text, sizeof job->wake_reason.text, reason ? reason : "");
    sim_visit_contacts(sim, job->handle, log_contact, &job->contacts);
    sim_visit_zone_members(sim, log_zone, job);
}

static void report_body(struct deferred *deferred) {
    const struct body_job *job = (struct body_job *)deferred;
    const struct scene_body *entry = requested_body(&deferred->request, deferred->space, job->handle);
    if (!entry)
        return;
    const struct body *body = job->found ? &job->body : &entry->body;
    struct phrase maker = name_maker(body, shard_names_of(deferred->space));
    request_reply(&deferred->request, &(struct body_report){
                                          .body = *body,
                                          .angles = quat_to_euler(body->rotation),
                                          .shard = owner_name(deferred->space, body),
                                          .maker = maker.text,
                                          .extras = {entry->extras.items, entry->extras.count},
                                          .contacts = {job->contacts.items, job->contacts.count},
                                          .zones = {job->zones, job->zone_count},
                                          .wake_reason = job->wake_reason.text,
                                          .woken_by = job->woken_by,
                                      });
}

void handle_inspect(const struct request *request) {
    uint64_t handle = ((const struct target *)request->params)->handle;
    struct space *space = requested_space(request);
    if (!space || !requested_body(request, space, handle))
        return;
    struct body_job *job = deferred_create(request, space, sizeof *job);
    if (!job)
        return;
    job->handle = handle;
    job->deferred.job.run = examine_body;
    job->deferred.answer = report_body;
    stepper_run(space->stepper, &job->deferred.job);
}

struct neighbour {
    uint64_t handle;
    double distance;
};

struct contacts_job {
    struct deferred deferred;
    struct neighbour nearest[CONTACT_BODIES_LIMIT]; // Nearest first.
    size_t count;
    struct contact_log contacts;
};

static void keep_if_near(struct contacts_job *job, struct neighbour neighbour) {
    if (job->count == CONTACT_BODIES_LIMIT && neighbour.distance >= job->nearest[job->count - 1].distance)
        return;
    size_t at = job->count < CONTACT_BODIES_LIMIT ? job->count++ : job->count - 1;
    for (; at > 0 && job->nearest[at - 1].distance > neighbour.distance; at--)
        job->nearest[at] = job->nearest[at - 1];
    job->nearest[at] = neighbour;
}

static void gather_contacts(struct job *base, struct stage *stage) {
    struct contacts_job *job = (struct contacts_job *)base;
    for (size_t i = 0; i < job->count; i++)
        sim_visit_contacts(engine_sim(stage->engine), job->nearest[i].handle, log_contact, &job->contacts);
}

static void report_contacts(struct deferred *deferred) {
    const struct contact_log *log = &((struct contacts_job *)deferred)->contacts;
    request_reply(&deferred->request, &(struct contact_reports){{log->items, log->count}});
}

void handle_contacts(const struct request *request) {
    const struct contact_search *search = request->params;
    struct space *space = requested_space(request);
    struct contacts_job *job = space ? deferred_create(request, space, sizeof *job) : NULL;
    if (!job)
        return;
    for (uint32_t index = 0, limit = scene_index_limit(space->scene); index < limit; index++) {
        const struct scene_body *entry = scene_body_at(space->scene, index);
        if (!entry || entry->body.kind != BODY_MOVING)
            continue;
        const struct body *body = &entry->body;
        double distance = v3_distance(body->position, search->centre);
        if (distance <= search->radius && layers_meet(body->world, search->world) &&
            layers_meet(body->interior, search->interior))
            keep_if_near(job, (struct neighbour){body->handle, distance});
    }
    job->deferred.job.run = gather_contacts;
    job->deferred.answer = report_contacts;
    stepper_run(space->stepper, &job->deferred.job);
}
