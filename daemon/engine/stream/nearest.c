#include "daemon/engine/stream/nearest.h"

#include "common/prefetch.h"
#include "daemon/engine/stream/audience.h"
#include "daemon/engine/stream/subjects.h"

// A subject that a viewer has counts as this many times nearer, so nothing flickers at the edge.
#define KEEP_FACTOR 1.15

#define REVIEW_SECONDS 0.25
#define JUMP_DISTANCE 10.0 // A viewer who has come so far does not wait for that.
#define LEAST_SEARCH 0.5

// One search ends once it has found this many times the capacity, or has come across so many bodies in all.
enum { FOUND_PER_SIGHT = 4, LEAST_FOUND_LIMIT = 256, VISITS_LIMIT = 1 << 15 };

// With more fresh subjects than this, reviewing every viewer is the cheaper way.
enum { FRESH_CHECKS_LIMIT = 1024 };

// What a review reads of a subject, wherever in a cache line that starts.
enum { REVIEWED_BYTES = offsetof(struct subject, audiences) + CACHE_LINE_BYTES };

struct search {
    struct stream *stream;
    const struct audience *audience;
    const struct viewer_state *viewer;
    double radius;
    double inner; // What is no further than this has been ranked.
    size_t visits, most_found;
    const struct subject *fetched[PREFETCH_AHEAD]; // Those that have been found and wait for memory.
};

static bool could_see(const struct audience *audience, const struct viewer_state *viewer,
                      const struct subject *subject) {
    return subject_is_in(subject, audience) && layers_meet(subject->world, viewer->world) &&
           layers_meet(subject->interior, viewer->interior);
}

static void rank(const struct search *search, const struct subject *subject, double factor) {
    double distance2 =
        v3_length2(v3_sub(subject->pose.position, search->viewer->position)) / (factor * factor);
    if (distance2 <= search->radius * search->radius && distance2 > search->inner * fabs(search->inner) &&
        could_see(search->audience, search->viewer, subject))
        array_push(&search->stream->ranking, (struct replan_request){subject->slot, .priority = -distance2});
}

// Ranks the one that has waited longest, and puts `next`, which may be NULL, in its place.
static bool rank_fetched(struct search *search, const struct subject *next) {
    const struct subject **place = &search->fetched[search->visits++ % PREFETCH_AHEAD];
    if (*place && (*place)->review != search->stream->reviews)
        rank(search, *place, 1);
    *place = next;
    return search->stream->ranking.count < search->most_found;
}

static bool rank_stranger(void *context, uint32_t slot) {
    struct search *search = context;
    const struct subject *subject = handle_table_at(&search->stream->subjects, slot);
    prefetch_bytes(subject, REVIEWED_BYTES);
    return rank_fetched(search, subject) && search->visits < VISITS_LIMIT;
}

// Adds those between the two radii to the ranking. False if there were too many.
static bool rank_ring(struct search search, const struct viewer *viewer) {
    const struct viewer_state *state = &viewer->state;
    search.most_found = FOUND_PER_SIGHT * (size_t)state->capacity + LEAST_FOUND_LIMIT;
    ARRAY_EACH (sight, &viewer->sights)
        rank(&search, (*sight)->subject, KEEP_FACTOR);
    bool whole =
        subjects_visit(search.stream, state->world, aabb_around(state->position, v3_splat(search.radius)),
                       rank_stranger, &search);
    for (int left = PREFETCH_AHEAD; whole && left > 0; left--)
        whole = rank_fetched(&search, NULL);
    return whole;
}

// Searches from the last reach, inwards or outwards, so that the cost follows the capacity and not the crowd.
// Where a crowd begins within a factor of two in distance, any of it will do.
static void rank_enough(struct stream *stream, const struct audience *audience, const struct viewer *viewer) {
    const struct viewer_state *state = &viewer->state;
    struct search search = {stream, audience, state, max_of(viewer->reach * KEEP_FACTOR, LEAST_SEARCH),
                            .inner = -1};
    search.radius = min_of(search.radius, state->stream_distance);
    for (;; search.radius /= 2) {
        stream->ranking.count = 0;
        if (rank_ring(search, viewer))
            break;
        if (search.radius <= LEAST_SEARCH)
            return;
    }
    while (stream->ranking.count < state->capacity && search.radius < state->stream_distance) {
        search.inner = search.radius;
        search.radius = min_of(2 * search.radius, state->stream_distance);
        if (!rank_ring(search, viewer))
            return;
    }
}

static void pick_sights(struct stream *stream, const struct audience *audience, struct viewer *viewer) {
    uint64_t had = ++stream->reviews;
    ARRAY_EACH (sight, &viewer->sights)
        __builtin_prefetch(*sight);
    ARRAY_EACH (sight, &viewer->sights)
        prefetch_bytes((*sight)->subject, REVIEWED_BYTES);
    ARRAY_EACH (sight, &viewer->sights)
        (*sight)->subject->review = had;
    rank_enough(stream, audience, viewer);

    replan_queue *ranking = &stream->ranking;
    size_t count = ranking->count < viewer->state.capacity ? ranking->count : viewer->state.capacity;
    replan_queue_select(ranking, count, 0, &(unsigned){0});
    uint64_t kept = ++stream->reviews;
    double furthest2 = 0;
    for (size_t i = ranking->count - count; i < ranking->count; i++) {
        struct subject *subject = handle_table_at(&stream->subjects, ranking->items[i].track);
        if (subject->review != had && stream->sight_count < SPACE_SIGHTS_LIMIT)
            sight_want(sight_add(stream, viewer, subject), WANT_SHOW, 0, stream->now);
        subject->review = kept;
        furthest2 = max_of(furthest2, -ranking->items[i].priority);
    }
    for (size_t i = viewer->sights.count; i-- > 0;)
        if (viewer->sights.items[i]->subject->review != kept)
            sight_hide(stream, viewer->sights.items[i]);
    viewer->reach = count < viewer->state.capacity ? viewer->state.stream_distance : sqrt(furthest2);
}

bool nearest_review(struct stream *stream, const struct audience *audience, struct viewer *viewer) {
    double walked = v3_distance(viewer->state.position, viewer->reviewed_from);
    bool outdated = walked > 0 || stream->changed >= viewer->reviewed;
    // Viewers take their turns in different steps.
    double phase = viewer->state.player * 0.618;
    bool in_turn =
        floor(stream->now / REVIEW_SECONDS + phase) > floor(viewer->reviewed / REVIEW_SECONDS + phase);
    if (!viewer->review_due && walked < JUMP_DISTANCE && !(outdated && in_turn))
        return outdated;
    pick_sights(stream, audience, viewer);
    viewer->review_due = false;
    viewer->reviewed = stream->now;
    viewer->reviewed_from = viewer->state.position;
    return false;
}

static bool would_take(const struct audience *audience, const struct viewer *viewer,
                       const struct subject *subject) {
    // One that has lost a sight has room for anything in range.
    bool full = viewer->sights.count >= viewer->state.capacity;
    double reach = full ? viewer->reach : viewer->state.stream_distance;
    return v3_length2(v3_sub(subject->pose.position, viewer->state.position)) <= reach * reach &&
           could_see(audience, &viewer->state, subject);
}

static void notice(const struct audience *audience, const struct subject *subject) {
    ARRAY_EACH (viewer, &audience->viewers)
        if (*viewer && !(*viewer)->review_due)
            (*viewer)->review_due = !subject || would_take(audience, *viewer, subject);
}

static void notice_everywhere(const struct stream *stream, const struct subject *subject) {
    ARRAY_EACH (audience, &stream->audiences)
        if (*audience)
            notice(*audience, subject);
}

void nearest_notice_fresh(struct stream *stream) {
    bool many = stream->fresh.count > FRESH_CHECKS_LIMIT;
    if (many)
        notice_everywhere(stream, NULL);
    ARRAY_EACH (handle, &stream->fresh) {
        struct subject *subject = subject_find(stream, *handle);
        if (!subject)
            continue;
        subject->fresh = false;
        for (struct viewer_sight *sight = subject->sights; sight; sight = sight->next)
            sight->viewer->review_due = true;
        if (!many && !budget_abandoned(stream->budget))
            notice_everywhere(stream, subject);
    }
    stream->fresh.count = 0;
}
