// Takes the place of mesh/ in a build without Recast. There are no tiles, and every way is a straight line.
#include "daemon/nav/questions.h"
#include "daemon/nav/way.h"

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool atlas_has_meshes(void) {
    return false;
}

struct atlas *atlas_create(size_t bytes_limit) {
    return NULL;
}

void atlas_destroy(struct atlas *atlas) {
}

size_t atlas_memory(const struct atlas *atlas) {
    return 0;
}

void atlas_set_time(struct atlas *atlas, double now) {
}

void atlas_note_change(struct atlas *atlas, const struct scenery_change *change) {
}

struct tile_order *atlas_next_order(struct atlas *atlas, const struct query_world *world) {
    return NULL;
}

bool atlas_has_orders(const struct atlas *atlas) {
    return false;
}

void tile_order_build(struct tile_order *order) {
}

bool atlas_take_order(struct atlas *atlas, struct tile_order *order, vec3 *place) {
    return true;
}

void tile_order_free(struct tile_order *order) {
}

bool atlas_ask(struct atlas *atlas, enum method method, struct walk_query *query, enum walk_outcome *outcome,
               walk_point_list *points, struct error *error) {
    *outcome = WALK_NO_MESH;
    return true;
}

enum walk_outcome atlas_draw(struct atlas *atlas, struct mesh_key key, vec3 centre, double radius,
                             walk_line_list *lines) {
    return WALK_NO_MESH;
}

// A way is no more than its ends.
static struct way_ends *ends_of(struct way *way) {
    return (struct way_ends *)way;
}

struct way *way_create(struct atlas *atlas) {
    return allocate(1, sizeof(struct way_ends));
}

void way_destroy(struct way *way) {
    free(way);
}

void way_track(struct way *way, const struct way_ends *ends) {
    *ends_of(way) = *ends;
}

void way_restart(struct way *way) {
}

enum way_urge way_urge(struct way *way) {
    return URGE_NONE;
}

int way_search(struct way *way) {
    return 0;
}

struct heading way_heading(struct way *way) {
    return straight_heading(ends_of(way));
}

vec3 way_keep_on_mesh(struct way *way, vec3 step) {
    return step;
}

// Bearing right is enough for two who meet to slide past each other.
vec3 way_dodge(struct way *way, struct passer self, vec3 wish, double top_step, const struct passer *others,
               int count) {
    return v3_limit(v3(wish.x + 0.3 * wish.y, wish.y - 0.3 * wish.x, 0), top_step);
}

size_t way_corners(struct way *way, vec3 *corners, size_t capacity) {
    corners[0] = ends_of(way)->feet;
    corners[1] = ends_of(way)->goal;
    return 2;
}
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
