#include "daemon/nav/questions.h"

#include "common/random.h"
#include "daemon/nav/mesh/search.h"

// Metres within which an end of a ray or a path is put on the mesh.
#define PLACING_SIDEWAYS 3.0
#define PLACING_UPWARD 6.0

enum { RANDOM_POLYGONS_LIMIT = 1024, RANDOM_TRIES = 32 };

struct question {
    struct nav_mesh *mesh;
    const struct walk_query *query;
    walk_point_list *points;
    enum tile_state state; // The worst of the tiles that the answer depends on.
};

// Whether all that it has needed so far is there.
static bool heed(struct question *question, enum tile_state state) {
    question->state = state > question->state ? state : question->state;
    return question->state == TILE_CURRENT;
}

static bool need(struct question *question, vec3 point, double reach) {
    return heed(question, mesh_use_around(question->mesh, point, reach, question->query->ticket, NEED_NOW));
}

static struct spot place(struct question *question, vec3 point) {
    return need(question, point, PLACING_SIDEWAYS)
               ? detour_nearest(question->mesh->detour, point, PLACING_SIDEWAYS, PLACING_UPWARD, AREAS_DRY)
               : (struct spot){0};
}

static void give(struct question *question, vec3 point) {
    array_push(question->points, (struct walk_point){point});
}

// Looks in ever larger boxes, so that a wide reach builds tiles only where there is nothing nearer.
static void find_nearest(struct question *question) {
    vec3 from = question->query->from;
    double limit = min_of(question->query->radius, WALK_RADIUS_LIMIT);
    for (double reach = min_of(limit, PLACING_SIDEWAYS); need(question, from, reach);
         reach = min_of(limit, 3 * reach)) {
        struct spot spot =
            detour_nearest(question->mesh->detour, from, reach, 2 * question->query->radius, AREAS_DRY);
        if (spot.polygon && (reach == limit || v3_distance(spot.point, from) <= reach))
            give(question, spot.point);
        if (question->points->count > 0 || reach == limit)
            return;
    }
}

static bool need_line(struct question *question, vec3 from, vec3 to) {
    int steps = (int)(flat_distance(from, to) / PLACING_SIDEWAYS) + 1;
    for (int step = 1; step <= steps; step++)
        need(question, v3_lerp(from, to, (double)step / steps), PLACING_SIDEWAYS / 2);
    return question->state == TILE_CURRENT;
}

// Points of the disc are tried first, which is fair to all ground. Where little of the disc is ground, the
// last one is moved to a polygon. Only the tiles on the way to a point are waited for, and those that are
// stale.
static void find_random(struct question *question) {
    struct detour_mesh *detour = question->mesh->detour;
    double radius = min_of(question->query->radius, WALK_RADIUS_LIMIT);
    struct spot centre = place(question, question->query->from);
    if (!centre.polygon)
        return;
    for (int y = tile_index(centre.point.y - radius); y <= tile_index(centre.point.y + radius); y++)
        for (int x = tile_index(centre.point.x - radius); x <= tile_index(centre.point.x + radius); x++)
            if (mesh_use_tile(question->mesh, x, y, question->query->ticket, NEED_NONE) == TILE_STALE)
                heed(question, TILE_STALE);
    uint32_t polygons[RANDOM_POLYGONS_LIMIT];
    uint32_t count =
        (uint32_t)detour_polygons_around(detour, centre, radius, AREAS_DRY, polygons, COUNT_OF(polygons));
    aabb reached = aabb_grow(detour_bound_polygons(detour, polygons, count), CELL_SIZE);
    struct random random = {question->query->seed};
    for (int attempt = 0; count > 0 && attempt < 2 * RANDOM_TRIES; attempt++) {
        double angle = random_between(&random, 0, 2 * PI),
               away = radius * sqrt(random_between(&random, 0, 1));
        vec3 point = v3_add_scaled(centre.point, v3(cos(angle), sin(angle), 0), away);
        uint32_t first = random_below(&random, count);
        // In a closed room, no tile beyond its walls is needed.
        if (!need_line(question, centre.point, v3_min(v3_max(point, reached.min), reached.max)))
            return;
        bool found = attempt >= RANDOM_TRIES;
        if (found)
            point = detour_closest_on(detour, polygons[first], point);
        for (uint32_t i = 0; !found && i < count; i++)
            found = detour_put_on(detour, polygons[(first + i) % count], &point);
        if (found && flat_distance(point, centre.point) <= radius) {
            give(question, point);
            return;
        }
    }
    give(question, centre.point);
}

static void cast_ray(struct question *question) {
    const struct walk_query *query = question->query;
    search_prepare(question->mesh, query->from, query->to);
    struct spot start = place(question, query->from);
    if (!start.polygon) {
        give(question, query->from);
        return;
    }
    bool blocked;
    vec3 end = detour_ray(question->mesh->detour, start, query->to, AREAS_DRY, &blocked).point;
    need_line(question, start.point, end);
    if (question->state == TILE_MISSING)
        search_prepare(question->mesh, end, query->to);
    if (blocked)
        give(question, end);
}

static void find_path(struct question *question) {
    const struct walk_query *query = question->query;
    struct nav_mesh *mesh = question->mesh;
    struct spot start = place(question, query->from), end = place(question, query->to);
    search_prepare(mesh, query->from, query->to);
    if (!start.polygon || !end.polygon)
        return;
    struct detour_corridor *corridor = detour_corridor_create();
    detour_corridor_reset(corridor, start);
    struct search_result result = search_path(mesh, corridor, end, AREAS_DRY, query->ticket);
    if (heed(question, awaited_state(mesh, &result.awaited, query->ticket, NEED_NOW)) &&
        result.outcome == SEARCH_COMPLETE) {
        struct corner *corners = allocate(WALK_POINTS_LIMIT, sizeof *corners);
        int count = detour_corners(mesh->detour, corridor, corners, WALK_POINTS_LIMIT);
        // Detour gives an end that lies on an edge the height of a straight edge.
        for (int i = 0; i < count; i++)
            give(question, i == 0 ? start.point : corners[i].last ? end.point : corners[i].point);
        free(corners);
    }
    detour_corridor_destroy(corridor);
}

bool atlas_ask(struct atlas *atlas, enum method method, struct walk_query *query, enum walk_outcome *outcome,
               walk_point_list *points, struct error *error) {
    bool has_end = method == METHOD_WALK_RAY || method == METHOD_WALK_PATH;
    if (!within_mesh_extent(query->from) || (has_end && !within_mesh_extent(query->to)))
        return fail(error, "the navigation mesh ends %g m from the origin", MESH_EXTENT_LIMIT);
    if (has_end && flat_distance(query->from, query->to) > WALK_LENGTH_LIMIT)
        return fail(error, "the ends of a walk may be at most %g m apart", WALK_LENGTH_LIMIT);
    struct question question = {
        atlas_mesh(atlas, mesh_key_make(query->world, query->interior, DEFAULT_CHARACTER_WIDTH,
                                        DEFAULT_CHARACTER_HEIGHT)),
        query, points};
    if (!question.mesh)
        return fail(error, "the space is at its limit of %d navigation meshes", ATLAS_MESHES_LIMIT);
    query->ticket = query->ticket ? query->ticket : atlas_ticket(atlas);
    query->radius = min_of(query->radius, MESH_EXTENT_LIMIT);
    if (method == METHOD_WALK_RAY)
        cast_ray(&question);
    else if (method == METHOD_WALK_PATH)
        find_path(&question);
    else if (query->radius > 0)
        (method == METHOD_WALK_NEAREST ? find_nearest : find_random)(&question);
    if (question.state != TILE_CURRENT)
        points->count = 0;
    *outcome = question.state != TILE_CURRENT ? WALK_PENDING : points->count > 0 ? WALK_FOUND : WALK_NONE;
    return question.state != TILE_REFUSED ||
           fail(error, "the cache of navigation tiles is full, and all are in use");
}

static void add_line(void *context, vec3 from, vec3 to, enum walk_area area, bool shared) {
    walk_line_list *lines = context;
    enum walk_line_kind kind = area == AREA_WATER    ? WALK_LINE_WATER
                               : area != AREA_GROUND ? WALK_LINE_LINK
                               : shared              ? WALK_LINE_INNER
                                                     : WALK_LINE_BORDER;
    if (lines->count < WALK_LINES_LIMIT)
        array_push(lines, (struct walk_line){kind, from, to});
}

enum walk_outcome atlas_draw(struct atlas *atlas, struct mesh_key key, vec3 centre, double radius,
                             walk_line_list *lines) {
    struct nav_mesh *mesh = within_mesh_extent(centre) && radius >= 0 ? atlas_mesh(atlas, key) : NULL;
    if (!mesh)
        return WALK_NONE;
    radius = min_of(radius, WALK_RADIUS_LIMIT);
    enum tile_state state = mesh_use_around(mesh, centre, radius, atlas_ticket(atlas), NEED_SOON);
    for (int y = tile_index(centre.y - radius); y <= tile_index(centre.y + radius); y++)
        for (int x = tile_index(centre.x - radius); x <= tile_index(centre.x + radius); x++)
            detour_visit_edges(mesh->detour, x, y, add_line, lines);
    return state == TILE_STALE || state == TILE_MISSING ? WALK_PENDING : WALK_FOUND;
}
