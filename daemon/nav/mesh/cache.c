#include "daemon/nav/mesh/cache.h"

#include "daemon/nav/mesh/tile.h"
#include "world/command.h"

// A tile that was used within this time is in use. Those who walk on one say so more often than that.
#define IN_USE_SECONDS 3.0

// Scenery that changes all the time has its tile built no more often than this.
#define REBUILD_GAP_SECONDS 0.15

// So many orders are looked at in one call.
enum { ORDERS_AT_ONCE = 16 };

struct tile {
    int x, y;
    uint64_t signature;   // Of the scenery that is in the mesh; 0 if it is missing.
    uint64_t stale_since; // The first change that the mesh lacks, or 0.
    uint64_t overtaken;   // The first that the order in hand lacks, or 0.
    uint64_t order;       // The number of that order, or 0.
    enum tile_need queued;
    double used, ordered;
    size_t bytes;
};

struct tile_name {
    struct mesh_key key;
    int x, y;
};

struct tile_order {
    struct tile_name name;
    uint64_t number;
    struct scenery scenery;
    struct tile_layers made;
};

struct tile_queue {
    ARRAY(struct tile_name) names;
    size_t first;
};

struct atlas {
    struct detour *detour;
    ARRAY(struct nav_mesh *) meshes;
    struct tile_queue queues[NEED_NOW + 1];
    uint64_t changes, orders;
    size_t bytes, bytes_limit;
    double now, swept; // Nothing more could be evicted at that time.
};

bool atlas_has_meshes(void) {
    return true;
}

struct atlas *atlas_create(size_t bytes_limit) {
    struct atlas *atlas = allocate(1, sizeof *atlas);
    *atlas = (struct atlas){detour_create(), .changes = 1, .bytes_limit = bytes_limit, .swept = -INFINITY};
    return atlas;
}

static void destroy_mesh(struct nav_mesh *mesh) {
    mesh->atlas->bytes -= detour_empty_mesh_bytes();
    ARRAY_EACH (tile, &mesh->tiles)
        mesh->atlas->bytes -= tile->bytes;
    detour_mesh_destroy(mesh->detour);
    array_free(&mesh->tiles);
    table_free(&mesh->index);
    free(mesh);
}

void atlas_destroy(struct atlas *atlas) {
    ARRAY_EACH (mesh, &atlas->meshes)
        destroy_mesh(*mesh);
    array_free(&atlas->meshes);
    for (size_t need = 0; need < COUNT_OF(atlas->queues); need++)
        array_free(&atlas->queues[need].names);
    detour_destroy(atlas->detour);
    free(atlas);
}

size_t atlas_memory(const struct atlas *atlas) {
    return atlas->bytes;
}

void atlas_set_time(struct atlas *atlas, double now) {
    atlas->now = now;
}

struct detour *atlas_detour(struct atlas *atlas) {
    return atlas->detour;
}

uint64_t atlas_ticket(const struct atlas *atlas) {
    return atlas->changes;
}

static struct nav_mesh *find_mesh(const struct atlas *atlas, struct mesh_key key) {
    ARRAY_EACH (mesh, &atlas->meshes)
        if (mesh_keys_equal((*mesh)->key, key))
            return *mesh;
    return NULL;
}

static bool evict_mesh(struct atlas *atlas) {
    struct nav_mesh *oldest = NULL;
    ARRAY_EACH (mesh, &atlas->meshes)
        if ((*mesh)->users == 0 && (!oldest || (*mesh)->used < oldest->used))
            oldest = *mesh;
    if (oldest) {
        array_drop(&atlas->meshes, oldest);
        destroy_mesh(oldest);
    }
    return oldest;
}

struct nav_mesh *atlas_mesh(struct atlas *atlas, struct mesh_key key) {
    struct nav_mesh *mesh = find_mesh(atlas, key);
    if (!mesh) {
        if (atlas->meshes.count == ATLAS_MESHES_LIMIT && !evict_mesh(atlas))
            return NULL;
        mesh = allocate(1, sizeof *mesh);
        *mesh = (struct nav_mesh){atlas, key, detour_mesh_create(atlas->detour, TILE_SIZE)};
        atlas->bytes += detour_empty_mesh_bytes();
        array_push(&atlas->meshes, mesh);
    }
    mesh->used = atlas->now;
    return mesh;
}

static uint64_t tile_key(int x, int y) {
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

static struct tile *find_tile(const struct nav_mesh *mesh, int x, int y) {
    uint32_t index = mesh ? table_get(&mesh->index, tile_key(x, y)) : TABLE_ABSENT;
    return index == TABLE_ABSENT ? NULL : &mesh->tiles.items[index];
}

static void set_bytes(struct nav_mesh *mesh, struct tile *tile, size_t bytes) {
    mesh->atlas->bytes += bytes - tile->bytes;
    tile->bytes = bytes;
}

static void evict_tile(struct nav_mesh *mesh, size_t index) {
    struct tile *tile = &mesh->tiles.items[index];
    detour_remove_tiles(mesh->detour, tile->x, tile->y);
    set_bytes(mesh, tile, 0);
    table_remove(&mesh->index, tile_key(tile->x, tile->y));
    array_swap_remove(&mesh->tiles, index);
    if (index < mesh->tiles.count)
        table_set(&mesh->index, tile_key(tile->x, tile->y), (uint32_t)index);
    mesh->version++;
}

static bool is_full(const struct nav_mesh *mesh) {
    return mesh->tiles.count >= MESH_TILES_LIMIT || mesh->atlas->bytes >= mesh->atlas->bytes_limit;
}

// Evicts the tiles of the older half of the idle time, from this mesh or, if memory is short, from all.
static bool evict_some(struct nav_mesh *full) {
    struct atlas *atlas = full->atlas;
    bool all = atlas->bytes >= atlas->bytes_limit;
    double idle = atlas->now - IN_USE_SECONDS, oldest = INFINITY;
    ARRAY_EACH (mesh, &atlas->meshes)
        for (size_t index = 0; (all || *mesh == full) && index < (*mesh)->tiles.count; index++)
            oldest = min_of(oldest, (*mesh)->tiles.items[index].used);
    if (oldest >= idle)
        return false;
    ARRAY_EACH (mesh, &atlas->meshes)
        for (size_t index = (*mesh)->tiles.count; (all || *mesh == full) && index-- > 0;)
            if ((*mesh)->tiles.items[index].used <= (oldest + idle) / 2)
                evict_tile(*mesh, index);
    return true;
}

static struct tile *add_tile(struct nav_mesh *mesh, int x, int y) {
    struct atlas *atlas = mesh->atlas;
    while (is_full(mesh)) {
        if (atlas->swept == atlas->now || !evict_some(mesh)) {
            atlas->swept = atlas->now;
            return NULL;
        }
    }
    table_set(&mesh->index, tile_key(x, y), (uint32_t)mesh->tiles.count);
    array_push(&mesh->tiles, (struct tile){x, y, .ordered = -INFINITY});
    struct tile *tile = &mesh->tiles.items[mesh->tiles.count - 1];
    set_bytes(mesh, tile, 2 * sizeof *tile);
    return tile;
}

static void enqueue(struct nav_mesh *mesh, struct tile *tile, enum tile_need need) {
    if (tile->order || tile->queued >= need)
        return;
    tile->queued = need;
    array_push(&mesh->atlas->queues[need].names, (struct tile_name){mesh->key, tile->x, tile->y});
}

enum tile_state mesh_use_tile(struct nav_mesh *mesh, int x, int y, uint64_t ticket, enum tile_need need) {
    struct tile *tile = find_tile(mesh, x, y);
    if (!tile && need == NEED_NONE)
        return TILE_MISSING;
    if (!tile && !(tile = add_tile(mesh, x, y)))
        return TILE_REFUSED;
    tile->used = mesh->used = mesh->atlas->now;
    if (!tile->signature) {
        enqueue(mesh, tile, need);
        return TILE_MISSING;
    }
    if (tile->stale_since)
        enqueue(mesh, tile, NEED_NOW);
    return tile->stale_since && tile->stale_since <= ticket ? TILE_STALE : TILE_CURRENT;
}

enum tile_state mesh_use_around(struct nav_mesh *mesh, vec3 point, double reach, uint64_t ticket,
                                enum tile_need need) {
    enum tile_state worst = TILE_CURRENT;
    for (int y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++) {
        for (int x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++) {
            enum tile_state state = mesh_use_tile(mesh, x, y, ticket, need);
            worst = state > worst ? state : worst;
        }
    }
    return worst;
}

static bool is_in_use(const struct nav_mesh *mesh, const struct tile *tile) {
    return tile->used >= mesh->atlas->now - IN_USE_SECONDS;
}

static void outdate(struct nav_mesh *mesh, struct tile *tile) {
    uint64_t change = mesh->atlas->changes;
    tile->stale_since = tile->stale_since ? tile->stale_since : change;
    tile->overtaken = tile->overtaken ? tile->overtaken : change;
    if (mesh->users > 0 && is_in_use(mesh, tile))
        enqueue(mesh, tile, NEED_NOW);
}

static void outdate_box(struct nav_mesh *mesh, aabb box) {
    box = aabb_grow(box, border_cells(mesh->key) * CELL_SIZE);
    int west = tile_index(box.min.x), east = tile_index(box.max.x);
    int south = tile_index(box.min.y), north = tile_index(box.max.y);
    if ((east - west + 1.0) * (north - south + 1.0) > (double)mesh->tiles.count) {
        ARRAY_EACH (tile, &mesh->tiles)
            if (tile->x >= west && tile->x <= east && tile->y >= south && tile->y <= north)
                outdate(mesh, tile);
        return;
    }
    for (int y = south; y <= north; y++)
        for (int x = west; x <= east; x++)
            if (find_tile(mesh, x, y))
                outdate(mesh, find_tile(mesh, x, y));
}

void atlas_note_change(struct atlas *atlas, const struct scenery_change *change) {
    atlas->changes++;
    ARRAY_EACH (mesh, &atlas->meshes)
        if (layers_meet((*mesh)->key.world, change->world) &&
            layers_meet((*mesh)->key.interior, change->interior))
            outdate_box(*mesh, change->box);
}

static struct tile_name dequeue(struct tile_queue *queue) {
    struct tile_name name = queue->names.items[queue->first++];
    if (queue->first >= queue->names.count - queue->first) {
        queue->names.count -= queue->first;
        memmove(queue->names.items, queue->names.items + queue->first, queue->names.count * sizeof name);
        queue->first = 0;
    }
    return name;
}

static size_t queue_length(const struct tile_queue *queue) {
    return queue->names.count - queue->first;
}

// NULL if the tile needs no building, or not yet.
static struct tile_order *make_order(struct atlas *atlas, struct tile_name name, enum tile_need need,
                                     const struct query_world *world) {
    struct nav_mesh *mesh = find_mesh(atlas, name.key);
    struct tile *tile = find_tile(mesh, name.x, name.y);
    if (!tile || tile->queued != need)
        return NULL;
    tile->queued = NEED_NONE;
    if (!is_in_use(mesh, tile))
        return NULL;
    if (mesh->users > 0 && atlas->now < tile->ordered + REBUILD_GAP_SECONDS) {
        enqueue(mesh, tile, need);
        return NULL;
    }
    struct scenery scenery = scenery_gather(world, name.key, name.x, name.y);
    tile->overtaken = 0;
    if (scenery.signature == tile->signature) {
        tile->stale_since = 0;
        array_free(&scenery.pieces);
        return NULL;
    }
    tile->ordered = tile->signature ? atlas->now : -INFINITY;
    struct tile_order *order = allocate(1, sizeof *order);
    *order = (struct tile_order){name, tile->order = ++atlas->orders, scenery};
    return order;
}

struct tile_order *atlas_next_order(struct atlas *atlas, const struct query_world *world) {
    for (enum tile_need need = NEED_NOW; need > NEED_NONE; need--) {
        struct tile_queue *queue = &atlas->queues[need];
        for (size_t left = (size_t)min_of((double)queue_length(queue), ORDERS_AT_ONCE); left > 0; left--) {
            struct tile_order *order = make_order(atlas, dequeue(queue), need, world);
            if (order)
                return order;
        }
    }
    return NULL;
}

bool atlas_has_orders(const struct atlas *atlas) {
    return queue_length(&atlas->queues[NEED_NOW]) + queue_length(&atlas->queues[NEED_SOON]) > 0;
}

void tile_order_build(struct tile_order *order) {
    order->made = tile_make(order->name.key, order->name.x, order->name.y, &order->scenery);
}

bool atlas_take_order(struct atlas *atlas, struct tile_order *order, vec3 *place) {
    struct nav_mesh *mesh = find_mesh(atlas, order->name.key);
    struct tile *tile = find_tile(mesh, order->name.x, order->name.y);
    bool whole = !order->made.cut;
    *place = aabb_centre(order->scenery.bounds);
    if (tile && tile->order == order->number) {
        size_t bytes = 2 * sizeof *tile;
        detour_remove_tiles(mesh->detour, tile->x, tile->y);
        for (int i = 0; i < order->made.count; i++) {
            whole &= detour_add_tile(mesh->detour, order->made.layers[i]);
            bytes += (size_t)order->made.layers[i].size;
        }
        order->made.count = 0;
        set_bytes(mesh, tile, bytes);
        tile->signature = order->scenery.signature;
        tile->stale_since = tile->overtaken;
        tile->order = 0;
        mesh->version++;
        if (tile->stale_since && mesh->users > 0)
            enqueue(mesh, tile, NEED_NOW);
    }
    tile_order_free(order);
    return whole;
}

void tile_order_free(struct tile_order *order) {
    for (int i = 0; i < order->made.count; i++)
        recast_tile_free(order->made.layers[i]);
    array_free(&order->scenery.pieces);
    free(order);
}
