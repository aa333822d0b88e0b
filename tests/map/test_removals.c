#include "common/random.h"
#include "map/lookup/removals.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"

#include <string.h>

enum { PLACEMENTS = 12, WORLDS = 4, OWNERS = 3 };

// Along X, 10 m apart: models 1 and 2 in turn, in interiors 0, 0, 5, 13, and again.
static struct map *make_street(void) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    fixture_add_grid(builder, 1, 1, 4, 0);
    fixture_add_grid(builder, 2, 1, 4, 0);
    for (int i = 0; i < PLACEMENTS; i++)
        CHECK(map_builder_place(builder, 1 + i % 2, transform_make(v3(10 * i, 0, 0), quat_identity()), -1,
                                (int32_t[]){0, 0, 5, 13}[i % 4], &error));
    return fixture_bake(builder);
}

static bool stands(const struct map *map, const struct map_removals *removals, double x, int32_t world) {
    return map_ray_any(map, (struct map_filter){world, -1, removals}, v3(x, 1, 1), v3(x, 1, -1));
}

static struct map_selection first_house(int32_t world) {
    return (struct map_selection){1, {0, 0, 0}, 0.25, world, -1};
}

static void remember_bounds(void *context, uint32_t placement, aabb bounds) {
    (void)placement;
    *(aabb *)context = bounds;
}

TEST(a_building_is_hit_then_missed_then_hit_again) {
    struct map *map = make_street();
    struct map_removals *removals = map_removals_create(map);
    aabb woken = aabb_empty();
    CHECK(stands(map, removals, 0, 0));
    CHECK_INT(map_remove(removals, first_house(-1), 1, remember_bounds, &woken), 1);
    CHECK_VEC(woken.max, v3(2, 2, 0), 1e-9);
    CHECK(!stands(map, removals, 0, 0) && !stands(map, removals, 0, -1) && stands(map, removals, 10, 0));
    CHECK_INT(map_remove(removals, first_house(-1), 2, NULL, NULL), 0);
    CHECK_INT(map_remove(removals, first_house(7), 2, NULL, NULL), 0);
    CHECK_INT(map_restore(removals, first_house(7), NULL, NULL), 0);
    CHECK_INT(map_removals_drop_owner(removals, 1, NULL, NULL), 0);
    CHECK(!stands(map, removals, 0, 7));
    CHECK_INT(map_restore(removals, first_house(-1), NULL, NULL), 1);
    CHECK(stands(map, removals, 0, 7));

    CHECK_INT(map_remove(removals, first_house(7), UINT64_MAX, NULL, NULL), 1);
    CHECK(!stands(map, removals, 0, 7) && stands(map, removals, 0, 8) && stands(map, removals, 0, -1));
    CHECK(!map_removals_add(removals, (struct map_removal){PLACEMENTS, -1, 1}));
    map_removals_destroy(removals);
    map_close(map);
}

// The same rules on a plain table. Index 0 of the worlds stands for all.
typedef bool wishes[PLACEMENTS][WORLDS][OWNERS];

static bool is_wished(wishes table, uint32_t placement, int world) {
    return memchr(table[placement][world], true, OWNERS);
}

static bool is_gone(wishes table, uint32_t placement, int world) {
    return is_wished(table, placement, 0) || is_wished(table, placement, world);
}

static bool is_chosen(const struct map *map, struct map_selection selection, uint32_t index) {
    struct map_placement placement = map_placement_at(map, index);
    return (selection.model == -1 || selection.model == placement.model->id) &&
           v3_distance(placement.transform.position, selection.centre) <= selection.radius &&
           (selection.interior < 0 || placement.interior == selection.interior || placement.interior == 13);
}

static void count_change(void *context, uint32_t placement, aabb bounds) {
    (void)bounds;
    ((int *)context)[placement]++;
}

static void take_random_step(const struct map *map, struct map_removals *removals, wishes table,
                             struct random *random) {
    int action = (int)random_below(random, 7), world = (int)random_below(random, WORLDS);
    int owner = (int)random_below(random, OWNERS), told[PLACEMENTS] = {0}, changes = 0;
    struct map_selection selection = {
        (int32_t[]){-1, 1, 2}[random_below(random, 3)], {0, 0, 0}, 0, world - 1, -1};
    selection.centre.x = 10.0 * random_below(random, PLACEMENTS);
    selection.radius = 10.0 * random_below(random, 4);
    selection.interior = (int32_t[]){-1, 0, 5}[random_below(random, 3)];
    int32_t count = action < 4   ? map_remove(removals, selection, (uint64_t)owner, count_change, told)
                    : action < 6 ? map_restore(removals, selection, count_change, told)
                                 : map_removals_drop_owner(removals, (uint64_t)owner, count_change, told);
    wishes before;
    memcpy(before, table, sizeof before);
    for (uint32_t i = 0; i < PLACEMENTS; i++) {
        bool changed = false;
        for (int w = 0; w < WORLDS; w++) {
            if (action == 6)
                table[i][w][owner] = false;
            else if (is_chosen(map, selection, i) && action < 4 && w == world)
                table[i][w][owner] = true;
            else if (is_chosen(map, selection, i) && action >= 4 && (w == world || world == 0))
                memset(table[i][w], 0, OWNERS);
        }
        for (int w = 0; w < WORLDS; w++)
            changed |= is_gone(before, i, w) != is_gone(table, i, w);
        CHECK_INT(told[i], changed);
        changes += changed;
    }
    CHECK_INT(count, changes);
}

TEST(random_removals_agree_with_a_plain_table_and_survive_copying) {
    struct map *map = make_street();
    struct map_removals *removals = map_removals_create(map);
    struct random random = {3};
    wishes table = {0};
    for (int step = 0; step < 3000; step++) {
        check_context("step %d", step);
        take_random_step(map, removals, table, &random);
        if (step % 10 == 0) {
            struct map_removals *copy = map_removals_copy(removals);
            CHECK(map_removals_equal(copy, removals));
            map_removals_destroy(removals);
            removals = copy;
        }
        size_t entries = 0;
        for (uint32_t i = 0; i < PLACEMENTS; i++) {
            for (int world = 0; world < WORLDS; world++)
                CHECK_INT(map_shows(map, (struct map_filter){world - 1, -1, removals}, i),
                          !is_gone(table, i, world));
            struct map_removal own[WORLDS * OWNERS];
            size_t count = map_removals_of(removals, i, own, WORLDS * OWNERS), wished = 0;
            for (size_t k = 0; k < count; k++)
                CHECK(own[k].placement == i && table[i][own[k].world + 1][own[k].owner]);
            for (int k = 0; k < WORLDS * OWNERS; k++)
                wished += table[i][k / OWNERS][k % OWNERS];
            CHECK_INT(count, wished);
            entries += count;
        }
        CHECK_INT(map_removals_count(removals), entries);
        for (size_t i = 0; i < entries; i++) {
            struct map_removal entry = map_removals_at(removals, i);
            CHECK(table[entry.placement][entry.world + 1][entry.owner]);
        }
    }
    map_removals_destroy(removals);
    map_close(map);
}
