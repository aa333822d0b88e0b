#include "daemon/nav/recast/detour.h"

#include "daemon/nav/recast/axes.hpp"

#include <algorithm>
#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/DetourNode.h>
#include <recastnavigation/DetourObstacleAvoidance.h>
#include <recastnavigation/DetourPathCorridor.h>
#include <unordered_set>
#include <vector>

static_assert(sizeof(dtPolyRef) == sizeof(uint32_t), "Detour is built with 32-bit references");

struct detour {
    dtNavMeshQuery query;
    dtNavMeshQuery dry_query; // Apart, since the nodes of the other are read after it.
    dtQueryFilter filter;
    dtObstacleAvoidanceQuery avoidance;
    std::vector<dtPolyRef> polygons = std::vector<dtPolyRef>(CORRIDOR_POLYGONS_LIMIT);
    std::vector<float> points;
    std::vector<uint8_t> flags;
    std::vector<dtPolyRef> entered;
};

struct detour_mesh {
    detour *shared;
    dtNavMesh tiles;
};

struct detour_corridor {
    dtPathCorridor path;
};

namespace {

const int LAYERS_AT_A_PLACE = 32;

// Times its length. Swimming is that much slower than walking; a link has to save some metres.
const float WATER_COST = 2.2f, LINK_COST = 3;

// The search for a dry way may take this many nodes more than the one that found a wet way.
const int DRY_SEARCH_NODES = 64;

dtNavMeshQuery &attached(dtNavMeshQuery &query, detour_mesh *mesh) {
    if (query.getAttachedNavMesh() != &mesh->tiles)
        need(dtStatusSucceed(query.init(&mesh->tiles, SEARCH_NODES_LIMIT)));
    return query;
}

dtNavMeshQuery &query_of(detour_mesh *mesh) {
    return attached(mesh->shared->query, mesh);
}

const dtQueryFilter *filter_of(detour_mesh *mesh, unsigned areas) {
    mesh->shared->filter.setIncludeFlags(uint16_t(areas));
    return &mesh->shared->filter;
}

// Rounding leaves a crack between two tiles. A move to a point in it finds no polygon, and ends at the
// nearest wall.
Point off_borders(const detour_mesh *mesh, vec3 point) {
    const double margin = 0.005, size = mesh->tiles.getParams()->tileWidth;
    for (double *along : {&point.x, &point.y}) {
        double border = std::round(*along / size) * size;
        if (std::fabs(*along - border) < margin)
            *along = border + margin;
    }
    return point;
}

// The polygons that the ray crosses are left in the shared list.
int cast(detour_mesh *mesh, spot from, vec3 to, unsigned areas, float *fraction) {
    int count = 0;
    float normal[3];
    query_of(mesh).raycast(from.polygon, Point(from.point), off_borders(mesh, to), filter_of(mesh, areas),
                           fraction, normal, mesh->shared->polygons.data(), &count,
                           CORRIDOR_POLYGONS_LIMIT - 1);
    return count;
}

// Detour numbers the eight tiles round one from +x, by way of the game's +y.
void visit_beside(const dtMeshTile *tile, unsigned side, const dtNode *node, vec3 point,
                  detour_tile_visitor *visit, void *context) {
    static const int offsets[8] = {1, 1, 0, -1, -1, -1, 0, 1};
    visit(context, tile->header->x + offsets[side], tile->header->y + offsets[(side + 6) % 8], point,
          node->cost + v3_distance(game_point(node->pos), point));
}

vec3 corner_of(const dtMeshTile *tile, const dtPoly *polygon, int index) {
    return game_point(&tile->verts[3 * polygon->verts[index % polygon->vertCount]]);
}

walk_area area_of(const detour_mesh *mesh, dtPolyRef polygon) {
    uint8_t area = AREA_NONE;
    mesh->tiles.getPolyArea(polygon, &area);
    return walk_area(area);
}

bool is_link(const dtPoly *polygon) {
    return polygon->getType() == DT_POLYTYPE_OFFMESH_CONNECTION;
}

} // namespace

detour *detour_create(void) {
    auto *shared = new detour;
    shared->filter.setAreaCost(AREA_WATER, WATER_COST);
    shared->filter.setAreaCost(AREA_DROP, LINK_COST);
    shared->filter.setAreaCost(AREA_LADDER, LINK_COST);
    need(shared->avoidance.init(AVOIDED_LIMIT, 1));
    return shared;
}

void detour_destroy(detour *shared) {
    delete shared;
}

detour_mesh *detour_mesh_create(detour *shared, double tile_size) {
    auto *mesh = new detour_mesh{shared, {}};
    dtNavMeshParams params = {{}, float(tile_size), float(tile_size), MESH_LAYERS_LIMIT, TILE_POLYGONS_LIMIT};
    need(dtStatusSucceed(mesh->tiles.init(&params)));
    return mesh;
}

void detour_mesh_destroy(detour_mesh *mesh) {
    delete mesh;
}

size_t detour_empty_mesh_bytes(void) {
    return sizeof(detour_mesh) + MESH_LAYERS_LIMIT * (sizeof(dtMeshTile) + sizeof(void *) / 4);
}

bool detour_add_tile(detour_mesh *mesh, recast_tile tile) {
    bool added = dtStatusSucceed(mesh->tiles.addTile(tile.data, tile.size, DT_TILE_FREE_DATA, 0, nullptr));
    if (!added)
        recast_tile_free(tile);
    return added;
}

void detour_remove_tiles(detour_mesh *mesh, int x, int y) {
    const dtMeshTile *layers[LAYERS_AT_A_PLACE];
    for (int count = mesh->tiles.getTilesAt(x, y, layers, LAYERS_AT_A_PLACE); count-- > 0;)
        mesh->tiles.removeTile(mesh->tiles.getTileRef(layers[count]), nullptr, nullptr);
}

spot detour_nearest(detour_mesh *mesh, vec3 point, double sideways, double upward, unsigned areas) {
    dtPolyRef polygon = 0;
    Point nearest(point);
    query_of(mesh).findNearestPoly(off_borders(mesh, point), Point(vec3{sideways, sideways, upward}),
                                   filter_of(mesh, areas), &polygon, nearest);
    // Detour tests only the polygons' boxes.
    vec3 off = v3_abs(v3_sub(game_point(nearest), point));
    return {off.x <= sideways && off.y <= sideways && off.z <= upward ? polygon : 0, game_point(nearest)};
}

bool detour_put_on(detour_mesh *mesh, uint32_t polygon, vec3 *point) {
    float height;
    if (dtStatusFailed(query_of(mesh).getPolyHeight(polygon, Point(*point), &height)))
        return false;
    point->z = height;
    return true;
}

vec3 detour_closest_on(detour_mesh *mesh, uint32_t polygon, vec3 point) {
    Point closest(point);
    query_of(mesh).closestPointOnPoly(polygon, Point(point), closest, nullptr);
    return game_point(closest);
}

spot detour_ray(detour_mesh *mesh, spot from, vec3 to, unsigned areas, bool *blocked) {
    float fraction = 0;
    int count = cast(mesh, from, to, areas, &fraction);
    *blocked = fraction < 1;
    uint32_t last = count > 0 ? mesh->shared->polygons[count - 1] : from.polygon;
    vec3 end = v3_lerp(from.point, to, dtMin(fraction, 1.0f));
    end.z = from.point.z;
    end.z = detour_closest_on(mesh, last, end).z;
    return {last, end};
}

vec3 detour_slide(detour_mesh *mesh, spot from, vec3 to) {
    Point end(to);
    int count;
    query_of(mesh).moveAlongSurface(from.polygon, Point(from.point), off_borders(mesh, to),
                                    filter_of(mesh, AREAS_SURFACE), end, mesh->shared->polygons.data(),
                                    &count, CORRIDOR_POLYGONS_LIMIT);
    return game_point(end);
}

int detour_polygons_around(detour_mesh *mesh, spot centre, double radius, unsigned areas, uint32_t *polygons,
                           int capacity) {
    int count = 0;
    query_of(mesh).findPolysAroundCircle(centre.polygon, Point(centre.point), float(radius),
                                         filter_of(mesh, areas), polygons, nullptr, nullptr, &count,
                                         capacity);
    return count;
}

aabb detour_bound_polygons(const detour_mesh *mesh, const uint32_t *polygons, size_t count) {
    aabb box = aabb_empty();
    for (size_t index = 0; index < count; index++) {
        const dtMeshTile *tile;
        const dtPoly *polygon;
        mesh->tiles.getTileAndPolyByRefUnsafe(polygons[index], &tile, &polygon);
        for (int i = 0; i < polygon->vertCount; i++)
            box = aabb_include(box, corner_of(tile, polygon, i));
    }
    return box;
}

detour_corridor *detour_corridor_create(void) {
    auto *corridor = new detour_corridor;
    need(corridor->path.init(CORRIDOR_POLYGONS_LIMIT));
    corridor->path.reset(0, Point());
    return corridor;
}

void detour_corridor_destroy(detour_corridor *corridor) {
    delete corridor;
}

void detour_corridor_reset(detour_corridor *corridor, spot start) {
    corridor->path.reset(start.polygon, Point(start.point));
}

spot detour_corridor_start(const detour_corridor *corridor) {
    return {corridor->path.getFirstPoly(), game_point(corridor->path.getPos())};
}

spot detour_corridor_end(const detour_corridor *corridor) {
    return {corridor->path.getLastPoly(), game_point(corridor->path.getTarget())};
}

// A corridor ends on a surface, and never on a link.
static void lay(detour_mesh *mesh, detour_corridor *corridor, int count, spot to) {
    const dtPolyRef *polygons = mesh->shared->polygons.data();
    const dtMeshTile *tile;
    const dtPoly *polygon;
    for (; count > 1; count--) {
        mesh->tiles.getTileAndPolyByRefUnsafe(polygons[count - 1], &tile, &polygon);
        if (!is_link(polygon))
            break;
    }
    vec3 end =
        polygons[count - 1] == to.polygon ? to.point : detour_closest_on(mesh, polygons[count - 1], to.point);
    corridor->path.setCorridor(Point(end), polygons, count);
}

// Of the path as it is walked, from corner to corner.
static double walked_cost(detour_mesh *mesh, spot from, spot to, const dtPolyRef *polygons, int count) {
    detour *shared = mesh->shared;
    int capacity = 2 * count + 2, corners = 0;
    shared->points.resize(3 * size_t(capacity));
    shared->entered.resize(capacity);
    query_of(mesh).findStraightPath(Point(from.point), Point(to.point), polygons, count,
                                    shared->points.data(), nullptr, shared->entered.data(), &corners,
                                    capacity, DT_STRAIGHTPATH_AREA_CROSSINGS);
    double cost = 0;
    for (size_t i = 0; int(i) + 1 < corners; i++)
        cost += shared->filter.getAreaCost(area_of(mesh, shared->entered[i])) *
                dtVdist(&shared->points[3 * i], &shared->points[3 * i + 3]);
    return cost;
}

// A search goes by the middles of edges, so among large polygons it overrates the way round a pond. If the
// complete path in the shared list swims, this puts a cheaper dry one in its place.
static void keep_dry(detour_mesh *mesh, spot from, spot to, unsigned areas, int *count,
                     struct detour_search *found) {
    std::vector<dtPolyRef> &wet = mesh->shared->polygons;
    auto is_water = [&](dtPolyRef polygon) { return area_of(mesh, polygon) == AREA_WATER; };
    if (is_water(from.polygon) || is_water(to.polygon) ||
        std::none_of(wet.begin(), wet.begin() + *count, is_water))
        return;
    dtNavMeshQuery &query = attached(mesh->shared->dry_query, mesh);
    int allowed = DRY_SEARCH_NODES + found->nodes, spent = 0, dry_count = 0;
    std::vector<dtPolyRef> dry(CORRIDOR_POLYGONS_LIMIT);
    query.initSlicedFindPath(from.polygon, to.polygon, Point(from.point), Point(to.point),
                             filter_of(mesh, areas & ~AREA_BIT(AREA_WATER)));
    if (dtStatusSucceed(query.updateSlicedFindPath(allowed, &spent)))
        query.finalizeSlicedFindPath(dry.data(), &dry_count, CORRIDOR_POLYGONS_LIMIT - 1);
    found->nodes += spent;
    if (dry_count == 0 || dry[dry_count - 1] != to.polygon)
        return;
    double cost = walked_cost(mesh, from, to, dry.data(), dry_count);
    if (cost < walked_cost(mesh, from, to, wet.data(), *count)) {
        std::copy_n(dry.begin(), dry_count, wet.begin());
        *count = dry_count;
        found->cost = cost;
    }
}

struct detour_search detour_search(detour_mesh *mesh, detour_corridor *corridor, spot to, unsigned areas) {
    dtNavMeshQuery &query = query_of(mesh);
    dtPolyRef *polygons = mesh->shared->polygons.data();
    spot from = detour_corridor_start(corridor);
    query.getNodePool()->clear();
    float fraction = 0;
    int count = cast(mesh, from, to.point, AREAS_DRY, &fraction);
    if (fraction >= 1 && count > 0 && polygons[count - 1] == to.polygon) {
        lay(mesh, corridor, count, to);
        return {true, false, count, v3_distance(from.point, to.point)};
    }
    dtStatus status = query.findPath(from.polygon, to.polygon, Point(from.point), Point(to.point),
                                     filter_of(mesh, areas), polygons, &count, CORRIDOR_POLYGONS_LIMIT - 1);
    if (dtStatusFailed(status) || count == 0) {
        detour_corridor_reset(corridor, from);
        return {};
    }
    bool complete = polygons[count - 1] == to.polygon;
    dtNode *last = nullptr;
    query.getNodePool()->findNodes(to.polygon, &last, 1);
    struct detour_search found = {complete,
                                  !complete && dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL),
                                  query.getNodePool()->getNodeCount(), last ? last->total : 0};
    if (complete)
        keep_dry(mesh, from, to, areas, &count, &found);
    lay(mesh, corridor, count, to);
    return found;
}

void detour_visit_searched(detour_mesh *mesh, detour_tile_visitor *visit, void *context) {
    dtNodePool *pool = query_of(mesh).getNodePool();
    for (int index = 1; index <= pool->getNodeCount(); index++) {
        const dtNode *node = pool->getNodeAtIdx(index);
        if (!(node->flags & DT_NODE_CLOSED))
            continue;
        const dtMeshTile *tile;
        const dtPoly *polygon;
        mesh->tiles.getTileAndPolyByRefUnsafe(node->id, &tile, &polygon);
        visit(context, tile->header->x, tile->header->y, game_point(node->pos), node->cost);
        if (is_link(polygon)) {
            const dtOffMeshConnection *link = mesh->tiles.getOffMeshConnectionByRef(node->id);
            if (link->side < 8)
                visit_beside(tile, link->side, node, game_point(&link->pos[3]), visit, context);
            continue;
        }
        for (int edge = 0; edge < polygon->vertCount; edge++)
            if (polygon->neis[edge] & DT_EXT_LINK)
                visit_beside(tile, polygon->neis[edge] & 7, node,
                             v3_lerp(corner_of(tile, polygon, edge), corner_of(tile, polygon, edge + 1), 0.5),
                             visit, context);
    }
}

// Calls `take(from, to)` for each way along a link of the tiles near a box.
template <typename Take> static void each_link_near(const dtNavMesh &tiles, aabb box, Take take) {
    int west, south, east, north;
    tiles.calcTileLoc(Point(box.min), &west, &south);
    tiles.calcTileLoc(Point(box.max), &east, &north);
    const dtMeshTile *layers[LAYERS_AT_A_PLACE];
    for (int y = south - 1; y <= north + 1; y++) {
        for (int x = west - 1; x <= east + 1; x++) {
            for (int layer = tiles.getTilesAt(x, y, layers, LAYERS_AT_A_PLACE); layer-- > 0;) {
                const dtMeshTile *tile = layers[layer];
                for (int index = 0; index < tile->header->offMeshConCount; index++) {
                    const dtOffMeshConnection &link = tile->offMeshCons[index];
                    dtPolyRef ends[2] = {};
                    for (unsigned at = tile->polys[link.poly].firstLink; at != DT_NULL_LINK;
                         at = tile->links[at].next)
                        ends[tile->links[at].edge != 0] = tile->links[at].ref;
                    if (ends[0] && ends[1])
                        take(ends[0], ends[1]);
                    if (ends[0] && ends[1] && link.flags & DT_OFFMESH_CON_BIDIR)
                        take(ends[1], ends[0]);
                }
            }
        }
    }
}

// Detour searches only forwards, and a jump down leads one way.
bool detour_bound_approaches(detour_mesh *mesh, uint32_t from, spot goal, unsigned areas, size_t limit,
                             double width, aabb *box) {
    std::unordered_set<dtPolyRef> found = {goal.polygon};
    std::vector<dtPolyRef> open = {goal.polygon};
    *box = aabb{goal.point, goal.point};
    while (!open.empty()) {
        const dtMeshTile *tile, *other_tile;
        const dtPoly *polygon, *other;
        mesh->tiles.getTileAndPolyByRefUnsafe(open.back(), &tile, &polygon);
        *box = aabb_union(*box, detour_bound_polygons(mesh, &open.back(), 1));
        open.pop_back();
        if (found.size() > limit || found.count(from) || box->max.x - box->min.x > width ||
            box->max.y - box->min.y > width)
            return false;
        for (unsigned at = polygon->firstLink; at != DT_NULL_LINK; at = tile->links[at].next) {
            mesh->tiles.getTileAndPolyByRefUnsafe(tile->links[at].ref, &other_tile, &other);
            if (!is_link(other) && other->flags & areas && found.insert(tile->links[at].ref).second)
                open.push_back(tile->links[at].ref);
        }
        if (open.empty() && areas & ~AREAS_SURFACE)
            each_link_near(mesh->tiles, *box, [&](dtPolyRef start, dtPolyRef end) {
                if (found.count(end) && found.insert(start).second)
                    open.push_back(start);
            });
    }
    return true;
}

bool detour_has_polygon(const detour_mesh *mesh, uint32_t polygon) {
    return mesh->tiles.isValidPolyRef(polygon);
}

bool detour_corridor_check(detour_mesh *mesh, detour_corridor *corridor, detour_tile_visitor *visit,
                           void *context) {
    const dtMeshTile *tile, *last = nullptr;
    const dtPoly *polygon;
    int count = 0;
    for (; count < corridor->path.getPathCount(); count++) {
        dtPolyRef each = mesh->shared->polygons[count] = corridor->path.getPath()[count];
        if (dtStatusFailed(mesh->tiles.getTileAndPolyByRef(each, &tile, &polygon)))
            break;
        if (tile != last)
            visit(context, tile->header->x, tile->header->y, vec3{}, 0);
        last = tile;
    }
    if (count == corridor->path.getPathCount())
        return true;
    if (count > 0)
        lay(mesh, corridor, count, spot{0, detour_corridor_end(corridor).point});
    return false;
}

void detour_corridor_move_start(detour_mesh *mesh, detour_corridor *corridor, vec3 to) {
    corridor->path.movePosition(off_borders(mesh, to), &query_of(mesh), filter_of(mesh, AREAS_SURFACE));
}

void detour_corridor_move_end(detour_mesh *mesh, detour_corridor *corridor, vec3 to) {
    // Detour's merge needs room for all that the move may cross.
    if (corridor->path.getPathCount() < CORRIDOR_POLYGONS_LIMIT / 2)
        corridor->path.moveTargetPosition(off_borders(mesh, to), &query_of(mesh),
                                          filter_of(mesh, AREAS_SURFACE));
}

void detour_corridor_cut(detour_mesh *mesh, detour_corridor *corridor, vec3 corner) {
    Point next(corner);
    corridor->path.optimizePathVisibility(next, dtVdist2D(corridor->path.getPos(), next), &query_of(mesh),
                                          filter_of(mesh, AREAS_DRY));
}

int detour_corners(detour_mesh *mesh, const detour_corridor *corridor, corner *corners, int capacity) {
    detour *shared = mesh->shared;
    shared->points.resize(3 * size_t(capacity));
    shared->flags.resize(capacity);
    shared->entered.resize(capacity);
    const dtPathCorridor &path = corridor->path;
    int count = 0;
    query_of(mesh).findStraightPath(path.getPos(), path.getTarget(), path.getPath(), path.getPathCount(),
                                    shared->points.data(), shared->flags.data(), shared->entered.data(),
                                    &count, capacity);
    for (int i = 0; i < count; i++)
        corners[i] = {game_point(&shared->points[3 * size_t(i)]),
                      shared->flags[i] & DT_STRAIGHTPATH_OFFMESH_CONNECTION ? shared->entered[i] : 0,
                      (shared->flags[i] & DT_STRAIGHTPATH_END) != 0};
    return count;
}

bool detour_corridor_cross(detour_mesh *mesh, detour_corridor *corridor, uint32_t link, crossing *crossing) {
    dtPolyRef passed[2];
    Point from, to;
    bool found = corridor->path.moveOverOffmeshConnection(link, passed, from, to, &query_of(mesh));
    *crossing = {game_point(from), game_point(to), area_of(mesh, link)};
    return found;
}

void detour_visit_edges(const detour_mesh *mesh, int x, int y, detour_edge_visitor *visit, void *context) {
    const dtMeshTile *layers[LAYERS_AT_A_PLACE];
    for (int layer = mesh->tiles.getTilesAt(x, y, layers, LAYERS_AT_A_PLACE); layer-- > 0;) {
        const dtMeshTile *tile = layers[layer];
        for (int index = 0; index < tile->header->polyCount; index++) {
            const dtPoly *polygon = &tile->polys[index];
            for (int edge = 0; edge < (is_link(polygon) ? 1 : polygon->vertCount); edge++)
                if (polygon->neis[edge] == 0 || polygon->neis[edge] > index)
                    visit(context, corner_of(tile, polygon, edge), corner_of(tile, polygon, edge + 1),
                          walk_area(polygon->getArea()), polygon->neis[edge] != 0);
        }
    }
}

vec3 detour_avoid(detour *shared, const mover *self, double top_speed, const mover *others, int count) {
    // Those of Detour's own crowd, but for a shorter look ahead and fewer samples.
    static const dtObstacleAvoidanceParams params = {0.5f, 2, 0.75f, 0.75f, 2.5f, 1.5f, 33, 7, 2, 3};
    shared->avoidance.reset();
    for (const mover *other = others; other < others + count; other++)
        shared->avoidance.addCircle(Point(v3_sub(other->position, self->position)), float(other->radius),
                                    Point(other->velocity), Point(other->wish));
    Point chosen;
    shared->avoidance.sampleVelocityAdaptive(Point(), float(self->radius), float(top_speed),
                                             Point(self->velocity), Point(self->wish), chosen, &params);
    return game_point(chosen);
}
