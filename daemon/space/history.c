#include "daemon/space/history.h"

#include "common/prefetch.h"
#include "common/ray_clip.h"
#include "common/simd.h"
#include "daemon/space/trail.h"

// A track's box grows by this much more than it must, and by the way of this long, so that most steps leave
// it alone.
#define BOX_PADDING 0.5f
#define BOX_SECONDS_AHEAD 0.5f

// One unit of a query's work reads this many groups of boxes, or poses.
enum { GROUPS_A_UNIT = 8, POSES_A_UNIT = 4 };

enum { ENTITY_FLAGS = COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS };

// A pose touches only what comes before `entry`, which is two cache lines' worth.
struct history_track {
    struct trail trail;
    float low[3], high[3];     // Around all that it has been since the last review.
    float radius;              // Of the body, about its origin.
    struct indexed_body entry; // Once the body has gone, it points at a copy that the track owns.
    double came, went;
    uint32_t slot; // While it has not gone.
};

// Around all that four tracks have been since the review before the last. Nearly every box changes several
// times a second, so keeping them in a tree would cost more than a ray's pass over all of them.
struct box_group {
    float4 low[3], high[3];
};

_Static_assert(sizeof(struct history_track) + sizeof(struct box_group) / 4 <= HISTORY_TRACK_BYTES,
               "as documented");

struct history {
    struct body_index *index;
    double seconds, since; // It is whole for that long, but no earlier than this.
    double time, now, reviewed;
    size_t bytes_limit;
    struct pose_log log;
    ARRAY(struct history_track) tracks;
    ARRAY(struct box_group) boxes;
    ARRAY(uint32_t) numbers; // By slot: one more than its track's place, or 0.
    size_t entities, gone;   // Tracks of entities that exist, and of bodies that do not.
};

static bool has_gone(const struct history_track *track) {
    return track->went < INFINITY;
}

static struct history_track *track_in(const struct history *history, uint32_t slot) {
    uint32_t number = slot < history->numbers.count ? history->numbers.items[slot] : 0;
    return number ? &history->tracks.items[number - 1] : NULL;
}

static void write_box(struct history *history, size_t place, const struct history_track *track, bool merge) {
    struct box_group *group = &history->boxes.items[place / 4];
    for (int axis = 0; axis < 3; axis++) {
        if (!merge || track->low[axis] < group->low[axis][place % 4])
            group->low[axis][place % 4] = track->low[axis];
        if (!merge || track->high[axis] > group->high[axis][place % 4])
            group->high[axis][place % 4] = track->high[axis];
    }
}

// Makes the track's box hold the body where it now is and may be thought to go. False if it did already.
static bool cover_latest(struct history_track *track, bool afresh) {
    bool grown = false;
    for (int axis = 0; axis < 3; axis++) {
        float at = track->trail.latest.position[axis], speed = track->trail.velocity[axis];
        float down = speed < 0 ? speed : 0, up = speed - down;
        float low = at - track->radius + down * (float)TRAIL_EXTRAPOLATION_SECONDS;
        float high = at + track->radius + up * (float)TRAIL_EXTRAPOLATION_SECONDS;
        if (afresh || low < track->low[axis]) {
            track->low[axis] = low - BOX_PADDING + down * BOX_SECONDS_AHEAD;
            grown = true;
        }
        if (afresh || high > track->high[axis]) {
            track->high[axis] = high + BOX_PADDING + up * BOX_SECONDS_AHEAD;
            grown = true;
        }
    }
    return grown;
}

static void add_track(struct history *history, uint32_t slot, double came, double still_since) {
    const struct indexed_body *entry = &history->index->by_slot.items[slot];
    struct shape shape = indexed_shape(entry);
    aabb bounds = shape_local_bounds(&shape);
    struct history_track track = {trail_start(entry->body, still_since),
                                  .radius = (float)v3_length(v3_max(v3_abs(bounds.min), v3_abs(bounds.max))),
                                  *entry,
                                  came,
                                  INFINITY,
                                  slot};
    cover_latest(&track, true);
    array_push(&history->tracks, track);
    array_pad(&history->boxes, (history->tracks.count + 3) / 4);
    write_box(history, history->tracks.count - 1, &track, false);
    array_pad(&history->numbers, (size_t)slot + 1);
    history->numbers.items[slot] = (uint32_t)history->tracks.count;
    history->entities += kind_is_entity(entry->body->kind);
}

static bool is_needed(const struct history_track *track, double oldest) {
    if (has_gone(track))
        return track->went > oldest;
    return kind_is_entity(track->entry.body->kind) || track->trail.latest.time > oldest;
}

// Drops the tracks that are older than anybody can ask for, and lets the boxes shrink.
static void review(struct history *history) {
    double oldest = max_of(history->since, history->now - history->seconds);
    size_t kept = 0;
    ARRAY_EACH (track, &history->tracks) {
        bool needed = is_needed(track, oldest);
        if (!has_gone(track)) {
            history->numbers.items[track->slot] = needed ? (uint32_t)kept + 1 : 0;
        } else if (!needed) {
            free((struct body *)track->entry.body);
            history->gone--;
        }
        if (!needed)
            continue;
        write_box(history, kept, track, false);
        cover_latest(track, true);
        write_box(history, kept, track, true);
        history->tracks.items[kept++] = *track;
    }
    history->tracks.count = kept;
    history->boxes.count = (kept + 3) / 4;
    pose_log_trim(&history->log);
    history->reviewed = history->now;
}

size_t history_memory(const struct history *history) {
    return pose_log_memory(&history->log) + history->tracks.count * HISTORY_TRACK_BYTES +
           history->gone * sizeof(struct body);
}

static void keep_within_limit(struct history *history) {
    double written;
    while (history_memory(history) > history->bytes_limit + history->entities * HISTORY_TRACK_BYTES) {
        if (history->log.spare) {
            pose_log_trim(&history->log);
            continue;
        }
        if (!pose_log_drop_page(&history->log, INFINITY, &written)) {
            history->since = history->now;
            review(history);
            return;
        }
        history->since = max_of(history->since, written);
    }
}

struct history *history_create(struct body_index *index, size_t bytes_limit, double now) {
    struct history *history = allocate(1, sizeof *history);
    *history = (struct history){index, 0, now, now, now, now, bytes_limit};
    for (uint32_t slot = 0; slot < index->by_slot.count; slot++)
        if (index->by_slot.items[slot].body && index->by_slot.items[slot].group == GROUP_ENTITIES)
            add_track(history, slot, -INFINITY, now);
    return history;
}

void history_destroy(struct history *history) {
    if (!history)
        return;
    ARRAY_EACH (track, &history->tracks)
        if (has_gone(track))
            free((struct body *)track->entry.body);
    pose_log_free(&history->log);
    array_free(&history->tracks);
    array_free(&history->boxes);
    array_free(&history->numbers);
    free(history);
}

double history_reach(const struct history *history, double now) {
    return clamp(now - history->since, 0, history->seconds);
}

void history_lengthen(struct history *history, double seconds, double now) {
    if (seconds <= history->seconds)
        return;
    history->since = now - history_reach(history, now);
    history->seconds = seconds;
}

void history_set_time(struct history *history, double time, double now) {
    history->time = min_of(time, now);
    if (now <= history->now)
        return;
    history->now = now;
    for (double written; pose_log_drop_page(&history->log, now - history->seconds, &written);)
        continue;
    if (history->now - history->reviewed >= history->seconds)
        review(history);
}

void history_prefetch(const struct history *history, uint32_t slot, size_t ahead) {
    const struct history_track *track = track_in(history, slot);
    if (track)
        prefetch_bytes(track, offsetof(struct history_track, entry) + CACHE_LINE_BYTES - 1);
    __builtin_prefetch(pose_log_ahead(&history->log, ahead));
}

static bool is_seen(const struct history *history, uint32_t slot) {
    return history->index->by_slot.items[slot].group != GROUP_ZONES;
}

void history_came(struct history *history, uint32_t slot) {
    if (!is_seen(history, slot))
        return;
    add_track(history, slot, history->time, history->time);
    keep_within_limit(history);
}

void history_will_move(struct history *history, uint32_t slot) {
    if (!track_in(history, slot) && is_seen(history, slot))
        add_track(history, slot, -INFINITY, max_of(history->since, history->now - history->seconds));
}

static void extend(struct history *history, struct history_track *track, const struct trail_step *to,
                   bool jumped) {
    if (trail_extend(&track->trail, &history->log, to, history->time, jumped, history->now) &&
        cover_latest(track, false))
        write_box(history, (size_t)(track - history->tracks.items), track, true);
    keep_within_limit(history);
}

void history_moved(struct history *history, uint32_t slot, bool jumped) {
    struct history_track *track = track_in(history, slot);
    // The engine only repeats a carried body's poses, and later than they were.
    if (!track || (track->trail.posed && !jumped))
        return;
    struct trail_step to = trail_step_of(track->entry.body);
    extend(history, track, &to, jumped);
}

// It leaves the body alone, because reading that would mostly wait for memory.
void history_posed(struct history *history, uint32_t slot, const struct entity_pose *pose) {
    history_will_move(history, slot); // A carried body has no track while it is still.
    struct history_track *track = track_in(history, slot);
    const struct past_pose *latest = &track->trail.latest;
    extend(
        history, track,
        &(struct trail_step){pose->position, pose->rotation, pose->velocity, latest->world, latest->interior},
        false);
}

void history_will_go(struct history *history, uint32_t slot) {
    history_will_move(history, slot);
    struct history_track *track = track_in(history, slot);
    if (!track)
        return;
    const struct body *body = track->entry.body;
    track->entry.body = memcpy(allocate(1, sizeof *body), body, sizeof *body);
    track->went = history->time;
    history->numbers.items[slot] = 0;
    history->entities -= kind_is_entity(body->kind);
    history->gone++;
    keep_within_limit(history);
}

struct present_visit {
    const struct history *history;
    const struct body_search *search;
    bool ended;
};

static bool visit_if_untracked(void *context, const struct indexed_body *entry) {
    struct present_visit *visit = context;
    if (!track_in(visit->history, (uint32_t)(entry - visit->history->index->by_slot.items)))
        visit->ended = !visit->search->visit(visit->search->context, entry);
    return !visit->ended;
}

static bool visit_track(const struct history *history, const struct history_track *track, double time,
                        const struct body_search *search) {
    if (time < track->came || time >= track->went)
        return true;
    struct trail_moment moment = trail_find(&track->trail, &history->log, time);
    if (!work_spend(search->work, 1 + moment.poses_read / POSES_A_UNIT))
        return false;
    // At that moment most are elsewhere in their box.
    vec3 reach = v3_add(aabb_half(search->box), v3_splat(track->radius * 1.001));
    if (!clip_to_box(&(struct span){0, *search->limit}, aabb_centre(search->box), search->by,
                     aabb_around(moment.position, reach), 0))
        return true;
    struct body body = *track->entry.body;
    struct indexed_body entry = track->entry;
    entry.body = &body;
    trail_moment_apply(&moment, &body);
    return !filter_sees(history->index, search->filter, &body) || search->visit(search->context, &entry);
}

// The search's box on its way, in floats and widened by more than they can err.
struct course {
    float4 low[3], high[3], inverse[3];
};

static struct course course_of(const struct body_search *search) {
    struct course course;
    for (int axis = 0; axis < 3; axis++) {
        double low = v3_get(search->box.min, axis), high = v3_get(search->box.max, axis);
        double by = v3_get(search->by, axis), error = 0.05 + (fabs(low) + fabs(high)) * 0x1p-20;
        course.low[axis] = f4_splat((float)max_of(low - error, -NUMBER_LIMIT));
        course.high[axis] = f4_splat((float)min_of(high + error, NUMBER_LIMIT));
        course.inverse[axis] = f4_splat(fabs(by) > 1e-20 ? (float)(1 / by) : 1e20f);
    }
    return course;
}

// One bit for each of the four boxes that it meets before `limit`.
ALWAYS_INLINE unsigned course_meets(const struct course *course, const struct box_group *group, float limit) {
    float4 enter = f4_splat(0), leave = f4_splat(limit);
    for (int axis = 0; axis < 3; axis++) {
        float4 a = (group->low[axis] - course->high[axis]) * course->inverse[axis];
        float4 b = (group->high[axis] - course->low[axis]) * course->inverse[axis];
        enter = f4_max(enter, f4_min(a, b));
        leave = f4_min(leave, f4_max(a, b));
    }
    return mask_bits(enter <= leave);
}

void history_visit(const struct history *history, double time, const struct body_search *search) {
    struct present_visit visit = {history, search};
    struct query_filter others = *search->filter;
    others.flags &= ~(uint32_t)ENTITY_FLAGS;
    body_index_visit(history->index, &(struct body_search){&others, search->box, search->by, search->limit,
                                                           search->work, visit_if_untracked, &visit});
    if (visit.ended || !work_spend(search->work, (uint32_t)history->boxes.count / GROUPS_A_UNIT))
        return;
    const struct course course = course_of(search);
    for (size_t group = 0; group < history->boxes.count; group++) {
        for (unsigned met = course_meets(&course, &history->boxes.items[group], (float)*search->limit); met;
             met &= met - 1) {
            size_t place = 4 * group + (size_t)__builtin_ctz(met);
            if (place < history->tracks.count &&
                !visit_track(history, &history->tracks.items[place], time, search))
                return;
        }
    }
}
