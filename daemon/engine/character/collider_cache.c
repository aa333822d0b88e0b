#include "daemon/engine/character/collider_cache.h"

#include "common/prefetch.h"
#include "common/random.h"

// How much map is kept beyond what a tick needs: metres all round, and ticks and metres of the way ahead.
#define MAP_MARGIN 0.4
#define LEAD_TICKS 30
#define LEAD_LIMIT 4.0

enum { PREFETCHED_COLLIDERS = 8 };

// A character feels no more parts of the map, parts of bodies and zones with a medium than these.
enum { MAP_PARTS_LIMIT = 16384, BODY_PARTS_LIMIT = 4096, MEDIA_LIMIT = 64 };

// It gets this many colliders even with no memory to spare.
enum { ASSURED_COLLIDERS = 32, ASSURED_MEDIA = 4 };

struct collider_cache cache_make(const struct sim *sim, const struct map *map,
                                 struct obstacle_search obstacles) {
    return (struct collider_cache){sim, map, obstacles, .map_region = aabb_empty(), .region = aabb_empty()};
}

void cache_free(struct collider_cache *cache) {
    budget_free(sim_budget(cache->sim), &cache->colliders);
    budget_free(sim_budget(cache->sim), &cache->bounds);
    budget_free(sim_budget(cache->sim), &cache->zones);
}

void cache_forget_map(struct collider_cache *cache) {
    cache->map_region = aabb_empty();
}

static bool is_under_limit(struct budget *budget, size_t count, size_t limit) {
    budget->limits_met |= count < limit ? 0 : ENGINE_LIMIT_NEIGHBOURS;
    return count < limit && !budget_abandoned(budget);
}

static bool add_collider(void *context, const struct part *part) {
    struct collider_cache *cache = context;
    struct budget *budget = sim_budget(cache->sim);
    size_t limit = part->party.handle ? cache->map_count + BODY_PARTS_LIMIT : MAP_PARTS_LIMIT;
    if (!is_under_limit(budget, cache->colliders.count, limit) ||
        !budget_make_room(budget, &cache->colliders, ASSURED_COLLIDERS) ||
        !budget_make_room(budget, &cache->bounds, ASSURED_COLLIDERS))
        return false;
    array_push(&cache->colliders, collider_from_part(part));
    array_push(&cache->bounds, convex_bounds(&part->convex));
    return true;
}

static bool add_obstacle(void *context, const struct part *part) {
    struct collider_cache *cache = context;
    if (!add_collider(cache, part))
        return false;
    enum body_kind kind = sim_body(cache->sim, part->party.handle)->kind;
    cache->colliders.items[cache->colliders.count - 1].kind =
        kind == BODY_MOVING || kind == BODY_VEHICLE ? SOLID_BODY : SOLID_PERSON;
    return true;
}

static bool add_zone(void *context, const struct part *part) {
    struct collider_cache *cache = context;
    struct budget *budget = sim_budget(cache->sim);
    if (!is_under_limit(budget, cache->zones.count, MEDIA_LIMIT) ||
        !budget_make_room(budget, &cache->zones, ASSURED_MEDIA))
        return false;
    array_push(&cache->zones, collider_from_part(part));
    return true;
}

static void gather(struct collider_cache *cache, aabb box) {
    if (!aabb_contains(cache->map_region, box)) {
        cache->map_region = aabb_sweep(aabb_grow(box, MAP_MARGIN), v3_limit(cache->lead, LEAD_LIMIT));
        cache->colliders.count = cache->bounds.count = 0;
        sim_visit_parts(cache->sim, cache->map_region, cache->world, cache->interior, COLLIDE_MAP,
                        add_collider, cache);
        cache->map_count = cache->colliders.count;
    }
    cache->region = box;
    cache->colliders.count = cache->bounds.count = cache->map_count;
    cache->zones.count = 0;
    sim_visit_parts(cache->sim, box, cache->world, cache->interior, COLLIDE_STATIC, add_collider, cache);
    if (cache->obstacles.character->obstacles)
        obstacles_visit(cache->sim, &cache->obstacles, box, add_obstacle, cache);
    sim_visit_media(cache->sim, box, cache->world, cache->interior, add_zone, cache);
}

void cache_refresh(struct collider_cache *cache, int32_t world, int32_t interior, aabb box, vec3 motion) {
    if (world != cache->world || interior != cache->interior)
        cache_forget_map(cache);
    cache->world = world;
    cache->interior = interior;
    cache->lead = v3(motion.x * LEAD_TICKS, motion.y * LEAD_TICKS, 0);
    gather(cache, aabb_sweep(box, motion));
}

void cache_prefetch(const struct collider_cache *cache) {
    prefetch_bytes(cache->bounds.items, cache->map_count * sizeof *cache->bounds.items);
    if (cache->map_count <= PREFETCHED_COLLIDERS)
        prefetch_bytes(cache->colliders.items, cache->map_count * sizeof *cache->colliders.items);
}

static void cover(struct collider_cache *cache, aabb box) {
    if (!aabb_contains(cache->region, box))
        gather(cache, aabb_overlaps(cache->region, box) ? aabb_union(cache->region, box) : box);
}

// The first collider from number `*index` on whose bounds touch `box`, or NULL. One branch for each, since
// which of the six comparisons fails cannot be predicted.
static const struct collider *next_near(const struct collider_cache *cache, aabb box, size_t *index) {
    while (*index < cache->bounds.count) {
        const aabb *bounds = &cache->bounds.items[(*index)++];
        vec3 gap = v3_max(v3_sub(bounds->min, box.max), v3_sub(box.min, bounds->max));
        if (max_of(gap.x, max_of(gap.y, gap.z)) <= 0)
            return &cache->colliders.items[*index - 1];
    }
    return NULL;
}

static bool is_felt(const struct collider *collider, const struct solid_filter *filter) {
    if (!filter)
        return true;
    bool listed = false;
    for (size_t i = 0; i < filter->count && !listed; i++)
        listed = filter->handles[i] == collider->handle;
    return listed == filter->only && !(collider->kind & filter->skipped_kinds);
}

// Level, and of unit length. Two on the same spot get opposite ways, by their handles.
static vec3 away_from(const struct collider_cache *cache, const struct collider *person, vec3 centre) {
    vec3 way = v3(centre.x - person->convex.centre.x, centre.y - person->convex.centre.y, 0);
    if (v3_length(way) > TOUCH_DEPTH)
        return v3_normalize(way);
    uint64_t self = cache->obstacles.character->handle, bits = mix_bits(self + person->handle);
    way = v3_normalize(v3((int16_t)bits + 0.5, (int16_t)(bits >> 16) + 0.5, 0));
    return self < person->handle ? way : v3_neg(way);
}

// A sweep passes through what it starts in, but people often start in each other.
static bool goes_deeper(const struct collider_cache *cache, const struct collider *person, vec3 centre,
                        vec3 half, vec3 motion, struct box_hit *hit) {
    vec3 away = away_from(cache, person, centre), way;
    *hit = (struct box_hit){0, away};
    return v3_dot(motion, away) < -TOUCH_DEPTH && collider_overlap(person, centre, half, &way);
}

bool cache_sweep(struct collider_cache *cache, vec3 centre, vec3 half, vec3 motion,
                 const struct solid_filter *filter, struct box_hit *hit, uint64_t *handle) {
    aabb path = aabb_sweep(aabb_around(centre, half), motion);
    cover(cache, path);
    double tie = TOUCH_DEPTH / (fabs(motion.x) + fabs(motion.y) + fabs(motion.z));
    bool found = false;
    const struct collider *collider;
    for (size_t index = 0; (collider = next_near(cache, path, &index));) {
        struct box_hit other;
        if (!is_felt(collider, filter) ||
            !(collider_sweep(collider, centre, half, motion, &other) ||
              (collider->kind == SOLID_PERSON && goes_deeper(cache, collider, centre, half, motion, &other))))
            continue;
        // Of two hits at once, the one that is more like a floor: at the foot of a wall, the box stands.
        if (!found || other.fraction < hit->fraction - tie ||
            (other.fraction <= hit->fraction + tie && other.normal.z > hit->normal.z)) {
            *hit = (struct box_hit){found ? min_of(other.fraction, hit->fraction) : other.fraction,
                                    other.normal};
            *handle = collider->handle;
            found = true;
        }
    }
    return found;
}

bool cache_overlap(struct collider_cache *cache, vec3 centre, vec3 half, const struct solid_filter *filter,
                   vec3 *way_out) {
    aabb box = aabb_around(centre, half);
    cover(cache, box);
    double deepest = 0;
    const struct collider *collider;
    for (size_t index = 0; (collider = next_near(cache, box, &index));) {
        vec3 way;
        if (collider->kind != SOLID_PERSON && is_felt(collider, filter) &&
            collider_overlap(collider, centre, half, &way) && v3_length2(way) > deepest) {
            if (!way_out)
                return true;
            deepest = v3_length2(way);
            *way_out = way;
        }
    }
    return deepest > 0;
}

vec3 cache_way_from_people(struct collider_cache *cache, vec3 centre, vec3 half) {
    aabb box = aabb_around(centre, half);
    cover(cache, box);
    vec3 sum = v3_splat(0), way;
    const struct collider *collider;
    for (size_t index = cache->map_count; (collider = next_near(cache, box, &index));)
        if (collider->kind == SOLID_PERSON && collider_overlap(collider, centre, half, &way))
            sum = v3_add_scaled(sum, away_from(cache, collider, centre), v3_length(way) + WALL_CLEARANCE);
    return sum;
}

bool cache_touches_medium(struct collider_cache *cache, aabb box, enum medium medium) {
    cover(cache, box);
    vec3 centre = aabb_centre(box), way;
    ARRAY_EACH (zone, &cache->zones)
        if (sim_body(cache->sim, zone->handle)->medium == medium &&
            collider_overlap(zone, centre, aabb_half(box), &way))
            return true;
    if (medium != MEDIUM_WATER)
        return false;
    double depth;
    struct map_filter filter = {cache->world, cache->interior, sim_removals(cache->sim)};
    return map_point_in_water(cache->map, filter, v3(centre.x, centre.y, box.min.z), &depth);
}
