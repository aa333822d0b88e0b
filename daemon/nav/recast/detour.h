// The C face of Detour: a mesh of tiles, searches on it, corridors along it, and avoidance. All is in the
// game's axes. A `detour` and its meshes are for one thread at a time.
#pragma once

#include "daemon/nav/recast/recast.h"

#ifdef __cplusplus
extern "C" {
#endif

// Debian's build has 22 bits to name a tile and a polygon in it. Links count as polygons.
enum { MESH_LAYERS_LIMIT = 4096, TILE_POLYGONS_LIMIT = 1024 };

enum { SEARCH_NODES_LIMIT = 8192, CORRIDOR_POLYGONS_LIMIT = 1024 };

// Sets of AREA_BITs.
enum {
    AREAS_DRY = AREA_BIT(AREA_GROUND),
    AREAS_SURFACE = AREAS_DRY | AREA_BIT(AREA_WATER),
    AREAS_ALL = AREAS_SURFACE | AREA_BIT(AREA_DROP) | AREA_BIT(AREA_LADDER),
};

// The memory that searches use.
struct detour;
struct detour *detour_create(void);
void detour_destroy(struct detour *shared);

// Tile (0, 0) begins at the origin.
struct detour_mesh;
struct detour_mesh *detour_mesh_create(struct detour *shared, double tile_size);
void detour_mesh_destroy(struct detour_mesh *mesh);
size_t detour_empty_mesh_bytes(void);

// Takes the tile over, also when it is false because the mesh is full.
bool detour_add_tile(struct detour_mesh *mesh, struct recast_tile tile);
void detour_remove_tiles(struct detour_mesh *mesh, int x, int y);

// A point of the mesh. With `polygon` 0, there is none.
struct spot {
    uint32_t polygon;
    vec3 point;
};

// None unless it is within a box of those half sizes.
struct spot detour_nearest(struct detour_mesh *mesh, vec3 point, double sideways, double upward,
                           unsigned areas);

// Where a straight walk ends: at `to`, whatever its height, or else at the edge of the mesh.
struct spot detour_ray(struct detour_mesh *mesh, struct spot from, vec3 to, unsigned areas, bool *blocked);

// Where a short move ends that slides along the edge of the mesh.
vec3 detour_slide(struct detour_mesh *mesh, struct spot from, vec3 to);

// The polygons that a walk reaches without leaving the circle; returns how many.
int detour_polygons_around(struct detour_mesh *mesh, struct spot centre, double radius, unsigned areas,
                           uint32_t *polygons, int capacity);

aabb detour_bound_polygons(const struct detour_mesh *mesh, const uint32_t *polygons, size_t count);

// False if the point, whose height it then leaves alone, is not over or under the polygon.
bool detour_put_on(struct detour_mesh *mesh, uint32_t polygon, vec3 *point);
vec3 detour_closest_on(struct detour_mesh *mesh, uint32_t polygon, vec3 point);

// A run of polygons from a walker to the end of its path.
struct detour_corridor;
struct detour_corridor *detour_corridor_create(void);
void detour_corridor_destroy(struct detour_corridor *corridor);
void detour_corridor_reset(struct detour_corridor *corridor, struct spot start);
struct spot detour_corridor_start(const struct detour_corridor *corridor);
struct spot detour_corridor_end(const struct detour_corridor *corridor);

struct detour_search {
    bool complete;
    bool exhausted; // It ran out of nodes, or the path out of room. More may be found from further along.
    int nodes;
    double cost; // Of a complete path: about its length, with water and links counting more.
};

// Lays the corridor from its start to `to`, or as near as the mesh allows.
struct detour_search detour_search(struct detour_mesh *mesh, struct detour_corridor *corridor, struct spot to,
                                   unsigned areas);

// Told of a tile. Where it has to do with a search, `cost` is that of the way to `point`, in or beside it.
typedef void detour_tile_visitor(void *context, int x, int y, vec3 point, double cost);

// The tiles that the last search went through or came to the border of, each any number of times.
void detour_visit_searched(struct detour_mesh *mesh, detour_tile_visitor *visit, void *context);

// The box round all the polygons from which `goal` can be reached, as far as there are tiles. False if `from`
// is one, there are more than `limit`, or it would be wider than `width`.
bool detour_bound_approaches(struct detour_mesh *mesh, uint32_t from, struct spot goal, unsigned areas,
                             size_t limit, double width, aabb *box);

// The tiles of a corridor. It ends the corridor before the first polygon that has gone, and is then false.
bool detour_corridor_check(struct detour_mesh *mesh, struct detour_corridor *corridor,
                           detour_tile_visitor *visit, void *context);
bool detour_has_polygon(const struct detour_mesh *mesh, uint32_t polygon);

// For short moves of either end.
void detour_corridor_move_start(struct detour_mesh *mesh, struct detour_corridor *corridor, vec3 to);
void detour_corridor_move_end(struct detour_mesh *mesh, struct detour_corridor *corridor, vec3 to);

// Takes the straight way to a later corner, if that is dry and open.
void detour_corridor_cut(struct detour_mesh *mesh, struct detour_corridor *corridor, vec3 corner);

struct corner {
    vec3 point;
    uint32_t link; // If one begins here.
    bool last;
};

// The shortest line through the corridor, from its start on; returns how many corners it gave.
int detour_corners(struct detour_mesh *mesh, const struct detour_corridor *corridor, struct corner *corners,
                   int capacity);

struct crossing {
    vec3 from, to;
    enum walk_area area;
};

// Moves the corridor's start to the far end of a link in it.
bool detour_corridor_cross(struct detour_mesh *mesh, struct detour_corridor *corridor, uint32_t link,
                           struct crossing *crossing);

// Each edge of a tile's polygons, and each link.
typedef void detour_edge_visitor(void *context, vec3 from, vec3 to, enum walk_area area, bool shared);
void detour_visit_edges(const struct detour_mesh *mesh, int x, int y, detour_edge_visitor *visit,
                        void *context);

struct mover {
    vec3 position, velocity, wish;
    double radius;
};

enum { AVOIDED_LIMIT = 6 };

// A velocity near `self->wish` that keeps clear of the others for the next second or two.
vec3 detour_avoid(struct detour *shared, const struct mover *self, double top_speed,
                  const struct mover *others, int count);

#ifdef __cplusplus
}
#endif
