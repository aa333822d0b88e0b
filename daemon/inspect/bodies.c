// Finding bodies in the state, and asking the simulation about them.
#include "daemon/inspect/inspect.h"

#include "common/rotation.h"
#include "common/text.h"
#include "daemon/space/job.h"
#include "daemon/system/chore.h"

enum {
    PAGE_BODIES = 512,
    PAGE_TRIES = 1 << 12, // Slots that are looked at in one turn.
    CONTACTS_LIMIT = 1024,
    ZONES_LIMIT = 1024,
    CONTACT_BODIES_LIMIT = 128,
};

static const char *owner_name(const struct space *space, const struct body *body) {
    const struct shard *shard = space_find_shard(space, handle_identity(body->handle));
    return shard ? shard->name.text : "";
}

static bool is_near(const struct stored_body *entry, vec3 centre, double radius) {
    aabb bounds = shape_bounds(&entry->shape, body_place(&entry->body));
    return v3_distance(v3_min(v3_max(centre, bounds.min), bounds.max), centre) <= radius;
}

static bool has_model(const struct body *body, int32_t model) {
    return body->model == model || (shape_traits(body->shape.kind)->from_model && body->shape.model == model);
}

static bool matches(const struct space *space, const struct stored_body *entry,
                    const struct body_criteria *search) {
    const struct body *body = &entry->body;
    return (!search->kinds || search->kinds & KIND_BIT(body->kind)) &&
           (!search->handle || search->handle == body->handle) &&
           (search->id == -1 || search->id == body->id) &&
           (search->model == -1 || has_model(body, search->model)) &&
           layers_meet(search->world, body->world) && layers_meet(search->interior, body->interior) &&
           (!search->awake || (body->awake && !kind_is_entity(body->kind))) &&
           (!search->asleep || (kind_traits(body->kind)->sleeps && !body->awake)) &&
           (!search->shard[0] || strcmp(search->shard, owner_name(space, body)) == 0) &&
           (search->radius < 0 || is_near(entry, search->centre, search->radius));
}

void handle_find_bodies(const struct request *request, struct space *space) {
    const struct body_criteria *search = request->params;
    ARRAY(struct owned_body) found = {0};
    uint32_t slot = search->cursor, limit = handle_table_slot_limit(&space->state->bodies);
    for (; slot < limit && found.count < PAGE_BODIES && slot - search->cursor < PAGE_TRIES; slot++) {
        const struct stored_body *entry = state_at(space->state, slot);
        if (entry && matches(space, entry, search))
            array_push(&found, (struct owned_body){entry->body, owner_name(space, &entry->body)});
    }
    request_reply(request, &(struct body_page){{found.items, found.count}, slot < limit ? slot : 0});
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
    struct job base;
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

static void examine_body(struct job *base, struct worker_context *worker) {
    struct body_job *job = (struct body_job *)base;
    const struct body *body = engine_body(worker->engine, job->handle);
    if (!body)
        return;
    job->found = true;
    job->body = *body;
    const struct sim *sim = engine_sim(worker->engine);
    const char *reason = body->kind == BODY_MOVING ? sim_wake_reason(sim, job->handle, &job->woken_by) : NULL;
    text_copy(job->wake_reason.text, sizeof job->wake_reason.text, reason ? reason : "");
    sim_visit_contacts(sim, job->handle, log_contact, &job->contacts);
    sim_visit_zone_members(sim, log_zone, job);
}

static void report_body(struct job *base) {
    const struct body_job *job = (struct body_job *)base;
    const struct stored_body *entry = requested_body(&base->request, base->space, job->handle);
    if (!entry)
        return;
    const struct body *body = job->found ? &job->body : &entry->body;
    struct phrase maker = name_maker(body, shard_names_of(base->space));
    request_reply(&base->request, &(struct body_report){
                                      .body = *body,
                                      .angles = quat_to_euler(body->rotation),
                                      .shard = owner_name(base->space, body),
                                      .maker = maker.text,
                                      .extras = {entry->extras.items, entry->extras.count},
                                      .contacts = {job->contacts.items, job->contacts.count},
                                      .zones = {job->zones, job->zone_count},
                                      .wake_reason = job->wake_reason.text,
                                      .woken_by = job->woken_by,
                                  });
}

static const struct job_type body_job_type = {sizeof(struct body_job), .needs_engine = true,
                                              .run = examine_body, .finish = report_body};

void handle_inspect(const struct request *request, struct space *space) {
    uint64_t handle = ((const struct target *)request->params)->handle;
    if (!requested_body(request, space, handle))
        return;
    struct body_job *job = job_create(&body_job_type, space, request);
    if (!job)
        return;
    job->handle = handle;
    job_start(&job->base);
}

struct nearby_body {
    uint64_t handle;
    double distance;
};

struct contacts_job {
    struct job base;
    struct contact_search search;
    uint32_t slot;                                    // The next to look at.
    struct nearby_body nearest[CONTACT_BODIES_LIMIT]; // Nearest first.
    size_t count;
    struct contact_log contacts;
};

static void keep_if_near(struct contacts_job *job, struct nearby_body nearby) {
    if (job->count == CONTACT_BODIES_LIMIT && nearby.distance >= job->nearest[job->count - 1].distance)
        return;
    size_t at = job->count < CONTACT_BODIES_LIMIT ? job->count++ : job->count - 1;
    for (; at > 0 && job->nearest[at - 1].distance > nearby.distance; at--)
        job->nearest[at] = job->nearest[at - 1];
    job->nearest[at] = nearby;
}

static void gather_contacts(struct job *base, struct worker_context *worker) {
    struct contacts_job *job = (struct contacts_job *)base;
    for (size_t i = 0; i < job->count; i++)
        sim_visit_contacts(engine_sim(worker->engine), job->nearest[i].handle, log_contact, &job->contacts);
}

static void report_contacts(struct job *base) {
    const struct contact_log *log = &((struct contacts_job *)base)->contacts;
    request_reply(&base->request, &(struct contact_reports){{log->items, log->count}});
}

static const struct job_type contacts_job_type = {sizeof(struct contacts_job), .needs_engine = true,
                                                  .run = gather_contacts, .finish = report_contacts};

static void scan_for_contacts(struct contacts_job *job, const struct contact_search *search, uint32_t slot) {
    const struct stored_body *entry = state_at(job->base.space->state, slot);
    if (!entry || entry->body.kind != BODY_MOVING)
        return;
    const struct body *body = &entry->body;
    double distance = v3_distance(body->position, search->centre);
    if (distance <= search->radius && layers_meet(body->world, search->world) &&
        layers_meet(body->interior, search->interior))
        keep_if_near(job, (struct nearby_body){body->handle, distance});
}

static bool scan_slice(void *context, double deadline) {
    (void)deadline;
    struct contacts_job *job = context;
    const struct space *space = job->base.space;
    for (uint32_t end = job->slot + PAGE_TRIES; job->slot < end; job->slot++)
        scan_for_contacts(job, &job->search, job->slot);
    if (!space->closed && job->slot < handle_table_slot_limit(&space->state->bodies))
        return false;
    job_start(&job->base);
    return true;
}

void handle_contacts(const struct request *request, struct space *space) {
    struct contacts_job *job = job_create(&contacts_job_type, space, request);
    if (!job)
        return;
    job->search = *(const struct contact_search *)request->params;
    chore_start(request->network->loop, scan_slice, job);
}
