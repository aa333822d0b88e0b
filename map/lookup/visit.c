// The look-ups that hand parts and placements to a visitor.
#include "map/internal.h"
#include "map/lookup/walk.h"

static const vec3 still = {0, 0, 0};

// Fills in the part and returns its bounds.
ALWAYS_INLINE aabb read_part(const struct map_model *model, uint32_t kind, uint32_t index,
                             struct map_part *part) {
    part->kind = (enum map_part_kind)kind;
    part->index = index;
    if (kind == MAP_PART_FACE) {
        const struct map_face *face = &model->faces[index];
        vec3 a = map_vec3(model->vertices[face->a]), b = map_vec3(model->vertices[face->b]),
             c = map_vec3(model->vertices[face->c]);
        part->surface = face->surface;
        part->corners[0] = a;
        part->corners[1] = b;
        part->corners[2] = c;
        return aabb_make(v3_min(a, v3_min(b, c)), v3_max(a, v3_max(b, c)));
    }
    if (kind == MAP_PART_BOX) {
        const struct map_box *box = &model->boxes[index];
        part->surface = (uint8_t)box->surface;
        part->box = aabb_make(map_vec3(box->min), map_vec3(box->max));
        return part->box;
    }
    const struct map_sphere *sphere = &model->spheres[index];
    part->surface = (uint8_t)sphere->surface;
    part->sphere.centre = map_vec3(sphere->centre);
    part->sphere.radius = sphere->radius;
    return aabb_around(part->sphere.centre, v3_splat(sphere->radius));
}

// In floats, a quick first look that rejects most of a leaf's faces.
ALWAYS_INLINE bool face_is_apart(const struct map_model *model, uint32_t index, float4 low, float4 high) {
    const struct map_face *face = &model->faces[index];
    float4 a = f4_load(&model->vertices[face->a]), b = f4_load(&model->vertices[face->b]),
           c = f4_load(&model->vertices[face->c]);
    return mask_bits((f4_min(a, f4_min(b, c)) > high) | (f4_max(a, f4_max(b, c)) < low)) & 7;
}

ALWAYS_INLINE bool visit_leaf(const struct map_model *model, uint32_t leaf, aabb box, map_part_visitor *visit,
                              void *context) {
    float4 low = f4_from_vec3(box.min), high = f4_from_vec3(box.max);
    for (uint32_t index = leaf_first(leaf), end = index + leaf_count(leaf); index < end; index++) {
        if (leaf_kind(leaf) == MAP_PART_FACE && face_is_apart(model, index, low, high))
            continue;
        struct map_part part;
        if (aabb_overlaps(read_part(model, leaf_kind(leaf), index, &part), box) && !visit(context, &part))
            return false;
    }
    return true;
}

bool map_model_visit(const struct map_model *model, aabb box, map_part_visitor *visit, void *context) {
    if (!box_is_walkable(box))
        return true;
    struct tree_walk walk;
    walk_start(&walk, model->tree, box, still);
    for (uint32_t leaf; (leaf = walk_next(&walk, 1, false));)
        if (!visit_leaf(model, leaf, box, visit, context))
            return false;
    return true;
}

bool map_model_visit_swept(const struct map_model *model, aabb box, vec3 by, const double *limit,
                           map_part_visitor *visit, void *context) {
    if (!box_is_walkable(box) || !v3_finite(by))
        return true;
    struct tree_walk walk;
    walk_start(&walk, model->tree, box, by);
    for (uint32_t leaf; (leaf = walk_next(&walk, (float)*limit, true));)
        if (!visit_leaf(model, leaf, aabb_sweep(box, v3_scale(by, *limit)), visit, context))
            return false;
    return true;
}

struct map_placement map_placement_at(const struct map *map, uint32_t index) {
    const struct baked_placement *baked = &map->placements[index];
    return (struct map_placement){index, &map->models[baked->model],
                                  transform_make(map_vec3(baked->position), baked->rotation), baked->world,
                                  baked->interior};
}

bool map_shows(const struct map *map, struct map_filter filter, uint32_t placement) {
    return placement < map->info.placement_count && placement_shows(map, &filter, placement);
}

static bool offer(const struct map *map, const struct map_filter *filter, uint32_t index,
                  map_placement_visitor *visit, void *context) {
    if (!placement_shows(map, filter, index))
        return true;
    struct map_placement placement = map_placement_at(map, index);
    return visit(context, &placement);
}

bool map_visit(const struct map *map, struct map_filter filter, aabb box, map_placement_visitor *visit,
               void *context) {
    if (!map->info.placement_count || !box_is_walkable(box))
        return true;
    struct tree_walk walk;
    walk_start(&walk, map->placement_tree, box, still);
    for (uint32_t leaf; (leaf = walk_next(&walk, 1, false));)
        if (!offer(map, &filter, leaf_first(leaf), visit, context))
            return false;
    return true;
}

bool map_visit_swept(const struct map *map, struct map_filter filter, aabb box, vec3 by, const double *limit,
                     map_placement_visitor *visit, void *context) {
    if (!map->info.placement_count || !box_is_walkable(box) || !v3_finite(by))
        return true;
    struct tree_walk walk;
    walk_start(&walk, map->placement_tree, box, by);
    for (uint32_t leaf; (leaf = walk_next(&walk, (float)*limit, true));)
        if (!offer(map, &filter, leaf_first(leaf), visit, context))
            return false;
    return true;
}

bool map_visit_origins(const struct map *map, struct map_filter filter, vec3 centre, double radius,
                       map_placement_visitor *visit, void *context) {
    aabb box = aabb_around(centre, v3_splat(radius));
    if (!map->info.placement_count || !box_is_walkable(box))
        return true;
    struct tree_walk walk;
    walk_start(&walk, map->origin_tree, box, still);
    for (uint32_t leaf; (leaf = walk_next(&walk, 1, false));) {
        vec3 origin = map_vec3(map->placements[leaf_first(leaf)].position);
        if (v3_length2(v3_sub(origin, centre)) <= radius * radius &&
            !offer(map, &filter, leaf_first(leaf), visit, context))
            return false;
    }
    return true;
}
