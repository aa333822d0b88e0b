#include "daemon/nav/mesh/search.h"

// Tiles nearer to the goal are tried first, by this weight on the distance that is left.
#define GREED 3.0

// With a path in hand, a tile is built only if it could cut the cost to this share.
#define WORTHWHILE_SHARE 0.8

// Metres that a search which ran out of nodes must have gained, to be worth walking.
#define LEAST_GAIN 50.0

// Metres of the straight line whose tiles are ordered before any search.
#define PREPARED_LENGTH 120.0

// Once a way would be this much longer than the straight line, the goal may well be on a roof or in a locked
// room. If what leads to it is no larger than the next two, that is found out without building all round it.
#define SUSPECT_DETOUR 15.0
#define ENCLOSURE_WIDTH 70.0
enum { ENCLOSURE_POLYGONS = 512 };

struct frontier {
    struct nav_mesh *mesh;
    uint64_t ticket;
    vec3 from, to;
    double cost_limit;
    double least_way; // To the goal through any tile that is awaited.
    struct awaited_tiles *awaited;
};

static void await(struct awaited_tiles *awaited, int x, int y, double promise) {
    int slot = 0;
    while (slot < awaited->count && (awaited->tiles[slot].x != x || awaited->tiles[slot].y != y))
        slot++;
    if (slot == TILES_A_SEARCH)
        slot--;
    if (slot == awaited->count)
        awaited->count++;
    else if (awaited->tiles[slot].promise <= promise)
        return;
    for (; slot > 0 && awaited->tiles[slot - 1].promise > promise; slot--)
        awaited->tiles[slot] = awaited->tiles[slot - 1];
    awaited->tiles[slot].x = x;
    awaited->tiles[slot].y = y;
    awaited->tiles[slot].promise = promise;
}

static void consider(void *context, int x, int y, vec3 point, double cost) {
    struct frontier *frontier = context;
    double left = flat_distance(point, frontier->to);
    if (cost + left < frontier->cost_limit &&
        flat_distance(frontier->from, point) + left <
            flat_distance(frontier->from, frontier->to) + DETOUR_LIMIT &&
        mesh_use_tile(frontier->mesh, x, y, frontier->ticket, NEED_NONE) != TILE_CURRENT) {
        await(frontier->awaited, x, y, cost + GREED * left);
        frontier->least_way = min_of(frontier->least_way, cost + left);
    }
}

static void consider_crossed(void *context, int x, int y, vec3 point, double cost) {
    (void)point;
    struct frontier *frontier = context;
    if (mesh_use_tile(frontier->mesh, x, y, frontier->ticket, NEED_NONE) != TILE_CURRENT)
        await(frontier->awaited, x, y, cost);
}

// If the goal may be shut in, awaits only the tiles that would tell: none, if it is.
static bool look_from_goal(struct frontier *frontier, struct spot goal, unsigned areas, uint32_t from) {
    struct nav_mesh *mesh = frontier->mesh;
    aabb box;
    if (!detour_bound_approaches(mesh->detour, from, goal, areas, ENCLOSURE_POLYGONS, ENCLOSURE_WIDTH, &box))
        return false;
    frontier->awaited->count = 0;
    box = aabb_grow(box, link_cells(mesh->key) * CELL_SIZE);
    for (int y = tile_index(box.min.y); y <= tile_index(box.max.y); y++)
        for (int x = tile_index(box.min.x); x <= tile_index(box.max.x); x++)
            consider_crossed(frontier, x, y, goal.point,
                             flat_distance(goal.point, v3((x + 0.5) * TILE_SIZE, (y + 0.5) * TILE_SIZE, 0)));
    return true;
}

struct search_result search_path(struct nav_mesh *mesh, struct detour_corridor *corridor, struct spot to,
                                 unsigned areas, uint64_t ticket) {
    struct detour_search found = detour_search(mesh->detour, corridor, to, areas);
    struct search_result result = {SEARCH_COMPLETE, found.nodes};
    struct frontier frontier = {mesh,
                                ticket,
                                detour_corridor_start(corridor).point,
                                to.point,
                                found.complete ? WORTHWHILE_SHARE * found.cost : INFINITY,
                                INFINITY,
                                &result.awaited};
    // One that gained little may have run out of nodes only because it came to tiles that are missing.
    double gain =
        flat_distance(frontier.from, to.point) - flat_distance(detour_corridor_end(corridor).point, to.point);
    if (found.exhausted && gain > LEAST_GAIN)
        return (struct search_result){SEARCH_PARTIAL, found.nodes};
    detour_corridor_check(mesh->detour, corridor, consider_crossed, &frontier);
    detour_visit_searched(mesh->detour, consider, &frontier);
    if (!found.complete && result.awaited.count > 0 &&
        frontier.least_way > flat_distance(frontier.from, to.point) + SUSPECT_DETOUR)
        look_from_goal(&frontier, to, areas, detour_corridor_start(corridor).polygon);
    enum tile_state state = awaited_state(mesh, &result.awaited, ticket, NEED_SOON);
    if (!found.complete)
        result.outcome = state == TILE_CURRENT   ? SEARCH_NO_WAY
                         : state == TILE_REFUSED ? SEARCH_REFUSED
                                                 : SEARCH_PENDING;
    return result;
}

bool search_is_shut_out(struct nav_mesh *mesh, uint32_t from, struct spot goal, uint64_t ticket) {
    struct awaited_tiles awaited = {0};
    return look_from_goal(&(struct frontier){mesh, ticket, .awaited = &awaited}, goal, AREAS_ALL, from) &&
           awaited.count == 0;
}

void search_prepare(struct nav_mesh *mesh, vec3 from, vec3 to) {
    vec3 line = v3_limit(flattened(v3_sub(to, from)), PREPARED_LENGTH);
    int steps = (int)(4 * flat_length(line) / TILE_SIZE);
    for (int step = 1; step <= steps; step++)
        mesh_use_around(mesh, v3_add_scaled(from, line, (double)step / steps), 0, 0, NEED_SOON);
}

enum tile_state awaited_state(struct nav_mesh *mesh, const struct awaited_tiles *awaited, uint64_t ticket,
                              enum tile_need need) {
    enum tile_state worst = TILE_CURRENT;
    for (int i = 0; i < awaited->count; i++) {
        enum tile_state state = mesh_use_tile(mesh, awaited->tiles[i].x, awaited->tiles[i].y, ticket, need);
        worst = state > worst ? state : worst;
    }
    return worst;
}
