#include "daemon/nav/way.h"

#include "daemon/nav/mesh/search.h"
#include "world/character.h"

// Metres. A character is on the mesh within these, beyond its own radius sideways.
#define STRAY_SIDEWAYS 0.6
#define STRAY_UPWARD 1.0
#define DIVE_DEPTH 20.0

// A goal is put on the mesh within these; one that is followed, failing that, within the wider ones.
#define GOAL_SIDEWAYS 2.0
#define GOAL_UPWARD 3.0
#define WIDE_SIDEWAYS 8.0
#define WIDE_UPWARD 50.0

// Scripts name a place by the ground, or by the middle of someone who stands there.
#define GOAL_HOVER 0.4

// The goal has moved this far since the search: a better path is worth looking for, or another try.
#define GOAL_DRIFT 4.0

// A goal further off than this is set out for before the whole path is known.
#define FAR_GOAL 100.0

#define LINK_START_RANGE 0.3
#define LONGEST_STRIDE 2.5

// In ticks.
enum {
    CHECK_EVERY = 20,
    CUT_EVERY = 5,
    SEARCH_GAP = 4,
    OFF_MESH_GAP = 10,
    BETTER_GAP = 40,
    FLIGHT_TICKS = 8
};

enum { CORNERS_AHEAD = 8, LINK_FAILURES_LIMIT = 3, NODES_A_CALL = 20 };

struct way {
    struct atlas *atlas;
    struct nav_mesh *mesh; // NULL if it was refused.
    struct detour_corridor *corridor;
    struct way_ends ends;
    enum way_verdict verdict;
    bool placed;   // The corridor starts at the character.
    bool walkable; // And is to be walked.
    bool reaches;  // And ends at the goal.
    bool partial;  // More is to be searched for near its end.
    bool off_mesh;

    bool needs_search;
    bool resuming;   // A new tile has cut the path that it was walking.
    uint64_t ticket; // From when it came to need one.
    struct awaited_tiles awaited;
    uint64_t checked, searched; // Versions of the mesh.
    vec3 searched_goal, tracked_goal;
    double searched_miss;
    unsigned tick, since_search, flight;

    bool on_link;
    struct crossing crossing;
    int link_ticks, link_failures;
};

struct way *way_create(struct atlas *atlas) {
    struct way *way = allocate(1, sizeof *way);
    *way = (struct way){atlas, .corridor = detour_corridor_create(), .since_search = BETTER_GAP};
    return way;
}

void way_destroy(struct way *way) {
    if (way->mesh)
        way->mesh->users--;
    detour_corridor_destroy(way->corridor);
    free(way);
}

static void need_search(struct way *way) {
    if (!way->needs_search)
        way->ticket = atlas_ticket(way->atlas);
    way->needs_search = true;
    way->reaches = false;
    way->verdict = WAY_UNKNOWN;
}

void way_restart(struct way *way) {
    way->placed = way->walkable = way->on_link = false;
    way->awaited.count = 0;
    need_search(way);
}

static void change_mesh(struct way *way, struct mesh_key key) {
    if (way->mesh)
        way->mesh->users--;
    way->mesh = atlas_mesh(way->atlas, key);
    if (way->mesh)
        way->mesh->users++;
    way->off_mesh = false;
    way_restart(way);
}

static double radius_of(const struct way *way) {
    return way->ends.key.radius * CELL_SIZE;
}

static void track_link(struct way *way) {
    const struct way_ends *ends = &way->ends;
    const struct crossing *link = &way->crossing;
    double away = flat_distance(ends->feet, link->to), below = link->to.z - ends->feet.z;
    bool landed =
        (ends->standing || ends->swimming) && fabs(below - LEVEL_HEIGHT / 2) < (away < 0.2 ? 0.8 : 0.3);
    double seconds = 4 + fabs(link->to.z - link->from.z);
    if (landed && away < STRAY_SIDEWAYS) {
        way->on_link = false;
        way->link_failures = 0;
    } else if (away > flat_distance(link->from, link->to) + 2 ||
               (!ends->halted && ++way->link_ticks > seconds * CHARACTER_TICK_RATE)) {
        way->link_failures++;
        way_restart(way);
    }
}

static void use_tile(void *mesh, int x, int y, vec3 point, double cost) {
    (void)point;
    (void)cost;
    mesh_use_tile(mesh, x, y, 0, NEED_NONE);
}

static void track_start(struct way *way) {
    struct nav_mesh *mesh = way->mesh;
    if (way->checked != mesh->version || way->tick % CHECK_EVERY == 0) {
        way->checked = mesh->version;
        if (!detour_has_polygon(mesh->detour, detour_corridor_start(way->corridor).polygon)) {
            way->resuming = way->walkable;
            way_restart(way);
            return;
        }
        if (!detour_corridor_check(mesh->detour, way->corridor, use_tile, mesh)) {
            way->resuming = way->walkable;
            need_search(way);
        }
    }
    detour_corridor_move_start(mesh->detour, way->corridor, way->ends.feet);
    // Detour keeps the old height for a point on the very edge.
    struct spot start = detour_corridor_start(way->corridor);
    if (fabs(start.point.z - way->ends.feet.z) > STRAY_UPWARD)
        start.point = detour_closest_on(mesh->detour, start.polygon, start.point);
    vec3 off = v3_sub(start.point, way->ends.feet);
    if (flat_length(off) > radius_of(way) + STRAY_SIDEWAYS + 0.1 ||
        (way->ends.standing && !way->ends.swimming && fabs(off.z) > STRAY_UPWARD + 0.2))
        way_restart(way);
}

// Whether the end of the corridor can slide to where the goal now is.
static bool slide_end(struct way *way) {
    struct detour_mesh *detour = way->mesh->detour;
    vec3 goal = way->ends.goal;
    detour_corridor_move_end(detour, way->corridor, goal);
    struct spot last = detour_corridor_end(way->corridor);
    vec3 end = detour_closest_on(detour, last.polygon, last.point);
    return flat_distance(end, goal) < max_of(way->searched_miss, 0.2) + 0.05 && goal.z > end.z - 0.7 &&
           goal.z < end.z + 1.7;
}

static void track_goal(struct way *way) {
    const struct way_ends *ends = &way->ends;
    double moved = v3_distance(ends->goal, way->tracked_goal);
    if (moved == 0)
        return;
    way->tracked_goal = ends->goal;
    if (moved > GOAL_DRIFT) {
        way_restart(way);
    } else if (way->reaches
                   ? !slide_end(way)
                   : !ends->following || v3_distance(ends->goal, way->searched_goal) > GOAL_DRIFT / 4) {
        // With no way, a search costs most, so it waits for its turn as a better one.
        if (way->verdict != WAY_CLOSED || !ends->following)
            need_search(way);
    }
}

void way_track(struct way *way, const struct way_ends *ends) {
    // The path from where it was put or thrown may be another.
    way->flight = ends->standing || ends->swimming || way->on_link ? 0 : way->flight + 1;
    if (way->flight == FLIGHT_TICKS || flat_distance(ends->feet, way->ends.feet) > LONGEST_STRIDE)
        need_search(way);
    way->ends = *ends;
    way->tick++;
    way->since_search++;
    if (!way->mesh || !mesh_keys_equal(way->mesh->key, ends->key))
        change_mesh(way, ends->key);
    if (!way->mesh)
        return;
    if (way->on_link)
        track_link(way);
    if (way->on_link)
        return;
    if (way->placed)
        track_start(way);
    track_goal(way);
}

enum way_urge way_urge(struct way *way) {
    if (!way->mesh || way->on_link ||
        !(way->ends.standing || way->ends.swimming || (way->placed && way->flight < FLIGHT_TICKS)))
        return URGE_NONE;
    if (way->awaited.count > 0) {
        enum tile_state state = awaited_state(way->mesh, &way->awaited, way->ticket, NEED_SOON);
        if (state == TILE_STALE || state == TILE_MISSING)
            return way->needs_search && way->since_search >= BETTER_GAP / 2 ? URGE_BETTER : URGE_NONE;
        return way->needs_search ? URGE_ANY : way->since_search >= SEARCH_GAP ? URGE_BETTER : URGE_NONE;
    }
    if (way->needs_search) {
        unsigned gap = way->off_mesh ? OFF_MESH_GAP : way->walkable && way->ends.following ? SEARCH_GAP : 0;
        return way->since_search >= gap ? URGE_ANY : URGE_NONE;
    }
    double drift = v3_distance(way->ends.goal, way->searched_goal);
    bool closed = way->verdict == WAY_CLOSED;
    return way->since_search >= (closed ? BETTER_GAP / 2 : BETTER_GAP) &&
                   (way->searched != way->mesh->version || drift > (closed ? GOAL_DRIFT / 4 : GOAL_DRIFT) ||
                    (closed && way->ticket != atlas_ticket(way->atlas)))
               ? URGE_BETTER
               : URGE_NONE;
}

static bool place_start(struct way *way) {
    const struct way_ends *ends = &way->ends;
    double reach = radius_of(way) + STRAY_SIDEWAYS;
    struct spot start = detour_nearest(way->mesh->detour, ends->feet, reach, STRAY_UPWARD, AREAS_SURFACE);
    if (!start.polygon && ends->swimming)
        start = detour_nearest(way->mesh->detour, ends->feet, reach, DIVE_DEPTH, AREA_BIT(AREA_WATER));
    way->placed = start.polygon && flat_distance(start.point, ends->feet) <= reach;
    if (way->placed)
        detour_corridor_reset(way->corridor, start);
    return way->placed;
}

// `*near` says whether standing there counts as being at the goal.
static struct spot place_goal(struct way *way, bool *near) {
    const struct way_ends *ends = &way->ends;
    struct detour_mesh *detour = way->mesh->detour;
    vec3 ground = v3_sub(ends->goal, v3(0, 0, GOAL_HOVER));
    double reach = min_of(ends->range, WIDE_SIDEWAYS) + radius_of(way) + 2 * CELL_SIZE;
    struct spot spot =
        detour_nearest(detour, ground, max_of(reach, GOAL_SIDEWAYS), GOAL_UPWARD, AREAS_SURFACE);
    *near = spot.polygon && flat_distance(spot.point, ground) <= reach;
    if (!spot.polygon && ends->following)
        spot = detour_nearest(detour, ground, WIDE_SIDEWAYS, WIDE_UPWARD, AREAS_SURFACE);
    return spot;
}

static void conclude(struct way *way, enum way_verdict verdict, bool walkable) {
    way->verdict = verdict;
    way->walkable = walkable;
    way->needs_search = false;
}

static void take_result(struct way *way, const struct search_result *result, bool near) {
    const struct way_ends *ends = &way->ends;
    way->awaited = result->awaited;
    way->reaches = result->outcome == SEARCH_COMPLETE && near;
    way->partial = result->outcome == SEARCH_PARTIAL;
    way->searched_miss = flat_distance(detour_corridor_end(way->corridor).point, ends->goal);
    if (result->outcome == SEARCH_REFUSED) {
        conclude(way, WAY_REFUSED, false);
    } else if (result->outcome == SEARCH_PENDING) {
        way->needs_search = true;
        way->verdict = WAY_UNKNOWN;
        way->walkable = ends->following || flat_distance(ends->feet, ends->goal) > FAR_GOAL;
    } else if (way->reaches || way->partial) {
        conclude(way, way->reaches ? WAY_OPEN : WAY_UNKNOWN, true);
    } else {
        conclude(way, WAY_CLOSED, ends->following);
    }
}

int way_search(struct way *way) {
    struct nav_mesh *mesh = way->mesh;
    const struct way_ends *ends = &way->ends;
    if (!way->needs_search)
        way->ticket = atlas_ticket(way->atlas);
    // Where scenery changes all the time, each new tile is out of date as it comes. One who was walking goes
    // on by the tiles that there are, or it would stand and wait for every other one.
    bool resuming = way->resuming;
    uint64_t ticket = resuming ? 0 : way->ticket;
    double goal_reach = clamp(ends->range + 1, GOAL_SIDEWAYS, WIDE_SIDEWAYS);
    enum tile_state here =
        mesh_use_around(mesh, ends->feet, radius_of(way) + STRAY_SIDEWAYS, ticket, NEED_NOW);
    enum tile_state there = mesh_use_around(mesh, ends->goal, goal_reach, ticket, NEED_NOW);
    if (here == TILE_REFUSED || there == TILE_REFUSED) {
        conclude(way, WAY_REFUSED, false);
        return 0;
    }
    if (!way->walkable)
        search_prepare(mesh, ends->feet, ends->goal);
    if (here != TILE_CURRENT || there != TILE_CURRENT)
        return 1;

    way->since_search = 0;
    way->resuming = false;
    way->checked = way->searched = mesh->version;
    way->searched_goal = way->tracked_goal = ends->goal;
    way->awaited.count = 0;
    way->placed =
        way->placed && detour_has_polygon(mesh->detour, detour_corridor_start(way->corridor).polygon);
    way->off_mesh = !way->placed && !place_start(way);
    if (way->off_mesh) {
        way_restart(way);
        return NODES_A_CALL;
    }
    bool near;
    struct spot goal = place_goal(way, &near);
    struct search_result result = {SEARCH_NO_WAY};
    struct spot start = detour_corridor_start(way->corridor);
    // A search that fails goes through all the tiles there are, so a follower keeps a path that still ends
    // nearby.
    bool keeps_path = way->walkable && ends->following &&
                      flat_distance(detour_corridor_end(way->corridor).point, ends->goal) < TILE_SIZE &&
                      detour_corridor_check(mesh->detour, way->corridor, use_tile, mesh) &&
                      (!goal.polygon || search_is_shut_out(mesh, start.polygon, goal, ticket));
    if (keeps_path)
        result.nodes = NODES_A_CALL;
    else if (goal.polygon && (near || ends->following))
        result = search_path(mesh, way->corridor, goal, AREAS_ALL, ticket);
    else
        detour_corridor_reset(way->corridor, start);
    // A search that fails ends by the middle of an edge.
    if (result.outcome == SEARCH_NO_WAY && ends->following)
        detour_corridor_move_end(mesh->detour, way->corridor, ends->goal);
    take_result(way, &result, near);
    // A goal is given up only on tiles that are up to date.
    if (resuming && way->verdict == WAY_CLOSED && !ends->following)
        need_search(way);
    return NODES_A_CALL + result.nodes;
}

static struct heading link_heading(const struct way *way) {
    const struct crossing *link = &way->crossing;
    vec3 feet = way->ends.feet, line = flattened(v3_sub(link->to, link->from));
    bool below = link->to.z - feet.z > 0.4;
    // Only the link's own line is known to be clear, so it makes for that first.
    double share =
        (v3_dot(v3_sub(feet, link->from), v3_normalize(line)) + LINK_START_RANGE) / v3_length(line);
    vec3 aim = v3_normalize(flattened(v3_sub(v3_add_scaled(link->from, line, clamp(share, 0, 1)), feet)));
    return (struct heading){WAY_UNKNOWN,
                            .leads = true,
                            .halts = !below,
                            .crossing = true,
                            .jump =
                                below && link->area == AREA_DROP && way->ends.standing && !way->ends.halted,
                            .point = v3_add_scaled(feet, aim, flat_distance(feet, link->to)),
                            .left = INFINITY};
}

// The corners ahead, up to the first link.
static int corners_ahead(struct way *way, struct corner *corners) {
    int count = detour_corners(way->mesh->detour, way->corridor, corners, CORNERS_AHEAD), passed = 0;
    vec3 start = detour_corridor_start(way->corridor).point;
    while (passed < count - 1 && !corners[passed].link && flat_distance(corners[passed].point, start) < 0.02)
        passed++;
    memmove(corners, corners + passed, (size_t)(count - passed) * sizeof *corners);
    for (int i = 0; i < count - passed; i++)
        if (corners[i].link)
            return i + 1;
    return count - passed;
}

struct heading way_heading(struct way *way) {
    const struct way_ends *ends = &way->ends;
    struct heading heading = {way->mesh ? way->verdict : WAY_REFUSED, .left = INFINITY};
    if (way->link_failures >= LINK_FAILURES_LIMIT) {
        way->link_failures = 0;
        heading.verdict = WAY_FAILING;
        return heading;
    }
    if (way->on_link)
        return link_heading(way);
    if (way->off_mesh && way->mesh)
        return straight_heading(ends);
    struct corner corners[CORNERS_AHEAD];
    int count = way->placed && way->walkable ? corners_ahead(way, corners) : 0;
    if (count == 0)
        return heading;
    if (corners[0].link && flat_distance(corners[0].point, ends->feet) < LINK_START_RANGE &&
        fabs(corners[0].point.z - ends->feet.z) < STRAY_UPWARD &&
        detour_corridor_cross(way->mesh->detour, way->corridor, corners[0].link, &way->crossing)) {
        way->on_link = true;
        way->link_ticks = 0;
        return link_heading(way);
    }
    // A search goes by the middles of edges, and leaves bends that nothing calls for.
    if (count > 1 && way->tick % CUT_EVERY == 1)
        detour_corridor_cut(way->mesh->detour, way->corridor,
                            corners[1 + way->tick / CUT_EVERY % (unsigned)(count - 1)].point);

    heading.leads = true;
    heading.point = corners[0].point;
    heading.halts = corners[0].link || corners[0].last;
    if (corners[count - 1].last) {
        heading.left = flat_distance(ends->feet, corners[0].point);
        for (int i = 1; i < count; i++)
            heading.left += flat_distance(corners[i - 1].point, corners[i].point);
        heading.miss = flat_distance(corners[count - 1].point, ends->goal);
    }
    if (way->partial && heading.left < TILE_SIZE)
        need_search(way);
    return heading;
}

vec3 way_keep_on_mesh(struct way *way, vec3 step) {
    if (!way->mesh || !way->placed || way->on_link)
        return step;
    struct spot start = detour_corridor_start(way->corridor);
    return flattened(v3_sub(detour_slide(way->mesh->detour, start, v3_add(start.point, step)), start.point));
}

// Detour's sampler is tuned for metres a second.
static struct mover mover_of(struct passer passer, vec3 wish) {
    return (struct mover){passer.offset, v3_scale(passer.step, CHARACTER_TICK_RATE),
                          v3_scale(wish, CHARACTER_TICK_RATE), passer.radius};
}

vec3 way_dodge(struct way *way, struct passer self, vec3 wish, double top_step, const struct passer *others,
               int count) {
    _Static_assert((int)PASSERS_LIMIT <= (int)AVOIDED_LIMIT, "Detour has room for all");
    struct mover movers[PASSERS_LIMIT], own = mover_of(self, wish);
    for (int i = 0; i < count; i++)
        movers[i] = mover_of(others[i], others[i].step);
    return v3_scale(
        detour_avoid(atlas_detour(way->atlas), &own, top_step * CHARACTER_TICK_RATE, movers, count),
        1 / CHARACTER_TICK_RATE);
}

size_t way_corners(struct way *way, vec3 *corners, size_t capacity) {
    if (!way->mesh || !way->placed || !way->walkable)
        return 0;
    struct corner *found = allocate(capacity, sizeof *found);
    size_t count = (size_t)detour_corners(way->mesh->detour, way->corridor, found, (int)capacity);
    for (size_t i = 0; i < count; i++)
        corners[i] = found[i].point;
    free(found);
    return count;
}
