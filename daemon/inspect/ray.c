// Everything along a segment, whatever its world, and why each thing does or does not stop it.
#include "daemon/inspect/inspect.h"
#include "daemon/query/answer.h"
#include "daemon/space/job.h"
#include "world/joint_report.h"

enum { SIGHTINGS_LIMIT = 64, CROSSINGS_LIMIT = 512 };

struct trace {
    struct job base;
    bool complete;
    struct traveller traveller;
    vec3 from, to;
    struct ray_hits crossings; // Nearest first. A mesh may have several.
};

// False if that is more work than a query may do.
static bool find_crossings(struct trace *trace) {
    const struct body *body = trace->traveller.body;
    struct work work = {.limit = QUERY_WORK_LIMIT};
    struct query_world world = state_world(trace->base.space->state, &work);
    struct query_filter stoppers = {trace->traveller.world, trace->traveller.interior,
                                    body ? body->collisions : COLLIDE_ALL, body ? body->handle : 0};
    struct hit stop;
    ray_cast(&world, trace->from, trace->to, &stoppers, false, &stop);

    world.removals = NULL;
    world.zones = true;
    struct query_filter everything = {-1, -1, COLLIDE_ALL | COLLIDE_WATER, stoppers.skip};
    ray_cast_all(&world, trace->from, trace->to, &everything, CROSSINGS_LIMIT, &trace->crossings);
    // What stops the traveller may lie beyond all of those.
    if (stop.found)
        array_push(&trace->crossings.hits, stop);
    return work_spend(&work, 0);
}

static bool was_crossed_before(const struct trace *trace, const struct hit *hit) {
    for (const struct hit *earlier = trace->crossings.hits.items; earlier < hit; earlier++)
        if (earlier->party.type == hit->party.type && earlier->party.handle == hit->party.handle &&
            earlier->placement == hit->placement)
            return true;
    return false;
}

static struct sight describe(const struct trace *trace, const struct hit *hit) {
    const struct state *state = trace->base.space->state;
    struct shard_names names = shard_names_of(trace->base.space);
    struct sight sight;
    if (hit->party.handle) {
        const struct body *body = &state_find(state, hit->party.handle)->body;
        sight = sight_body(body, names);
        sight.passed_because = why_passes_body(trace->traveller, body);
        if (!*sight.passed_because.text)
            sight.passed_because = why_passes_joined(&state->records.joints, trace->traveller.body, body);
    } else if (hit->party.type == HIT_MAP) {
        sight = sight_placement(state->map, hit->placement, (uint8_t)hit->material);
        sight.passed_because = why_passes_placement(trace->traveller, state->map, state->records.removals,
                                                    hit->placement, names);
    } else {
        sight = sight_water();
        sight.passed_because = why_passes_water(trace->traveller);
    }
    sight.sighting.distance = hit->fraction * v3_distance(trace->from, trace->to);
    sight.sighting.point = hit->point;
    sight.sighting.normal = hit->normal;
    return sight;
}

// The last place is kept for what stops the ray.
static void reply_sightings(const struct request *request, const struct trace *trace) {
    struct sight *sights = allocate(SIGHTINGS_LIMIT, sizeof *sights);
    struct sighting sightings[SIGHTINGS_LIMIT];
    struct ray_story story = {.sightings.items = sightings};
    for (size_t i = 0; i < trace->crossings.hits.count && !story.found; i++) {
        if (was_crossed_before(trace, &trace->crossings.hits.items[i]))
            continue;
        size_t at = story.sightings.count;
        sights[at] = describe(trace, &trace->crossings.hits.items[i]);
        sightings[at] = sighting_of(&sights[at]);
        story.found = !sights[at].passed_because.text[0];
        story.sightings.count += story.found || at < SIGHTINGS_LIMIT - 1;
    }
    request_reply(request, &story);
    free(sights);
}

static bool is_in_range(vec3 point) {
    return aabb_contains(aabb_around(v3_splat(0), v3_splat(COORDINATE_LIMIT)), aabb_make(point, point));
}

static void run_trace(struct job *job, struct worker_context *worker) {
    (void)worker;
    struct trace *trace = (struct trace *)job;
    trace->complete = find_crossings(trace);
}

static void finish_trace(struct job *job) {
    const struct trace *trace = (struct trace *)job;
    if (trace->complete)
        reply_sightings(&job->request, trace);
    else
        request_refuse(&job->request, FAILURE_LIMIT, "the ray passes more than %d things; give a shorter one",
                       QUERY_WORK_LIMIT);
}

static void release_trace(struct job *job) {
    ray_hits_free(&((struct trace *)job)->crossings);
}

void handle_explain_ray(const struct request *request, struct space *space) {
    static const struct job_type type = {sizeof(struct trace),   .holds_peer = true,
                                         .borrows_state = true,  .run = run_trace,
                                         .finish = finish_trace, .release = release_trace};
    const struct ray_question *question = request->params;
    if (!is_in_range(question->from) || !is_in_range(question->to)) {
        request_refuse(request, FAILURE_INVALID, "a coordinate is over the limit of %g m", COORDINATE_LIMIT);
        return;
    }
    const struct stored_body *entry = question->body ? requested_body(request, space, question->body) : NULL;
    if (question->body && !entry)
        return;
    if (!job_may_borrow(space)) {
        peer_retry(peer_of(request->connection), RETRY_SECONDS);
        return;
    }
    struct trace *trace = job_create(&type, space, request);
    trace->from = question->from;
    trace->to = question->to;
    // No body goes while the state is lent.
    trace->traveller = entry ? (struct traveller){&entry->body, entry->body.world, entry->body.interior}
                             : (struct traveller){NULL, question->world, question->interior};
    job_start(&trace->base);
}
