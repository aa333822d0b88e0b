#include "daemon/nav/scenery.h"

#include "common/random.h"

bool body_is_scenery(const struct body *body) {
    return !body->awake &&
           (body->kind == BODY_STATIC || (body->kind == BODY_ZONE && body->medium != MEDIUM_NONE));
}

aabb scenery_bounds(struct mesh_key key, int x, int y) {
    double border = border_cells(key) * CELL_SIZE;
    return aabb_make(v3(x * TILE_SIZE - border, y * TILE_SIZE - border, -MESH_EXTENT_LIMIT),
                     v3((x + 1) * TILE_SIZE + border, (y + 1) * TILE_SIZE + border, MESH_EXTENT_LIMIT));
}

static uint64_t hash_piece(const struct scenery_piece *piece, uint64_t name) {
    const struct shape_spec *spec = &piece->shape.spec;
    vec3 at = piece->place.position;
    quat turn = piece->place.rotation;
    const double numbers[] = {at.x,   at.y,         at.z,         turn.x,       turn.y,       turn.z,
                              turn.w, spec->size.x, spec->size.y, spec->size.z, piece->medium};
    uint64_t hash = mix_bits(name);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = mix_bits(hash ^ bits);
    }
    return hash;
}

// The signature is a sum, since the trees give bodies in no fixed order.
static bool add_piece(struct scenery *scenery, struct scenery_piece piece, uint64_t name) {
    scenery->cut = scenery->pieces.count == TILE_PIECES_LIMIT;
    if (scenery->cut)
        return false;
    scenery->signature += hash_piece(&piece, name) << 1;
    array_push(&scenery->pieces, piece);
    return true;
}

static bool add_placement(void *scenery, const struct map_placement *placement) {
    return add_piece(scenery,
                     (struct scenery_piece){{{SHAPE_MESH}, .mesh = placement->model}, placement->transform},
                     placement->index);
}

static bool add_body(void *scenery, const struct indexed_body *entry) {
    const struct body *body = entry->body;
    enum medium medium = body->kind == BODY_ZONE ? body->medium : MEDIUM_NONE;
    return !body_is_scenery(body) ||
           add_piece(scenery, (struct scenery_piece){indexed_shape(entry), body_place(body), medium},
                     body->handle);
}

struct scenery scenery_gather(const struct query_world *world, struct mesh_key key, int x, int y) {
    struct scenery scenery = {world->map, scenery_bounds(key, x, y), .signature = 1};
    struct query_filter filter = {key.world, key.interior, COLLIDE_STATIC};
    double whole = 1;
    map_visit(world->map, query_map_filter(world, &filter), scenery.bounds, add_placement, &scenery);
    body_index_visit(world->bodies,
                     &(struct body_search){&filter, scenery.bounds, .limit = &whole, .visit = add_body,
                                           .context = &scenery, .zones = true});
    return scenery;
}
