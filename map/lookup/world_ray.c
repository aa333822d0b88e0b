// Rays against all placements.
#include "map/internal.h"
#include "map/lookup/ray.h"
#include "map/lookup/walk.h"

struct map_sieve map_sieve_for(const struct map *map, uint32_t flags) {
    return (struct map_sieve){map->surfaces, map->info.surface_count, flags};
}

static void search_world(const struct map *map, const struct map_filter *filter, const vec3 *from,
                         const vec3 *to, struct ray_search *search) {
    vec3 by = v3_sub(*to, *from);
    if (!map->info.placement_count || !segment_is_usable(*from, by))
        return;
    struct tree_walk walk;
    walk_start(&walk, map->placement_tree, aabb_make(*from, *from), by);
    walk.items = (uintptr_t)map->placements;
    walk.item_size = sizeof *map->placements;
    for (uint32_t leaf;
         !ray_search_is_done(search) && (leaf = walk_next(&walk, (float)search->limit, true));) {
        uint32_t index = leaf_first(leaf);
        const struct baked_placement *placement = &map->placements[index];
        const struct map_tree *tree = tree_at(map, placement->tree);
        for (int line = 0; line < 6; line++) // The header, the root and the root's children.
            __builtin_prefetch(tree + line);
        if (!placement_shows(map, filter, index) || sieve_passes_model(search->sieve, tree->id))
            continue;
        mat3 axes = mat3_from_quat(placement->rotation);
        vec3 local_from = mat3_mul_transposed(&axes, v3_sub(*from, map_vec3(placement->position)));
        vec3 local_by = mat3_mul_transposed(&axes, by);
        ray_search_tree(search, tree, index, &local_from, &local_by);
    }
}

static size_t find_hits(const struct map *map, const struct map_filter *filter, const vec3 *from,
                        const vec3 *to, struct map_hit *hits, size_t capacity) {
    struct ray_search search = {hits, 0, capacity, 1, false, filter->sieve};
    search_world(map, filter, from, to, &search);
    for (struct map_hit *hit = hits; hit < hits + search.count; hit++)
        hit->normal = v3_normalize(quat_rotate(map->placements[hit->placement].rotation, hit->normal));
    return search.count;
}

bool map_ray(const struct map *map, struct map_filter filter, vec3 from, vec3 to, struct map_hit *hit) {
    return find_hits(map, &filter, &from, &to, hit, 1);
}

size_t map_ray_all(const struct map *map, struct map_filter filter, vec3 from, vec3 to, struct map_hit *hits,
                   size_t capacity) {
    return capacity ? find_hits(map, &filter, &from, &to, hits, capacity) : 0;
}

bool map_ray_any(const struct map *map, struct map_filter filter, vec3 from, vec3 to) {
    struct map_hit hit;
    struct ray_search search = {&hit, 0, 1, 1, true, filter.sieve};
    search_world(map, &filter, &from, &to, &search);
    return search.count;
}
