// A store in the daemon, and the copies that frames keep in a shard.
#include "common/random.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "world/command.h"
#include "world/record_cache.h"

enum { HOUSES = 12, WORLDS = 3 };

static struct map *street(void) {
    struct map_builder *builder = map_builder_create();
    fixture_add_box_mesh(builder, 1, aabb_make(v3_splat(0), v3_splat(1)), 0);
    for (int i = 0; i < HOUSES; i++)
        fixture_place(builder, 1, v3(10 * i, 0, 0), quat_identity());
    return fixture_bake(builder);
}

static void note_key(void *keys, struct record_key key) {
    *(unsigned *)keys |= 1u << key.id;
}

static void apply(void *store, const struct command *command) {
    struct error error;
    CHECK(record_store_apply(store, command, (struct key_sink){0}, &error));
}

static void check_same_claims(const struct record_store *a, const struct record_store *b) {
    for (uint32_t placement = 0; placement < HOUSES; placement++) {
        struct map_removal first[16], second[16];
        size_t count = map_removals_of(a->removals, placement, first, COUNT_OF(first));
        CHECK_INT(map_removals_of(b->removals, placement, second, COUNT_OF(second)), count);
        for (size_t i = 0; i < count; i++)
            CHECK(first[i].owner == second[i].owner && first[i].world == second[i].world);
    }
}

TEST(frames_keep_copies_equal_and_the_shards_can_restate_the_whole) {
    struct map *map = street();
    struct record_store daemon, copy, rebuilt;
    struct record_cache cache = {0};
    struct random random = {3};
    struct error error;
    CHECK(record_store_open(&daemon, map) && record_store_open(&copy, map) &&
          record_store_open(&rebuilt, map));
    for (int turn = 0; turn < 300; turn++) {
        uint32_t pick = random_below(&random, 8);
        struct building_change change = {
            .action = pick < 6 ? BUILDING_REMOVE : pick - 5, .model = -1, .interior = -1};
        change.owner = handle_make(1 + random_below(&random, 2), random_below(&random, 2));
        change.centre.x = random_between(&random, 0, 10 * HOUSES);
        change.radius = random_between(&random, 0, 20);
        change.world = (int32_t)random_below(&random, WORLDS + 1) - 1;
        unsigned keys = 0;
        CHECK(record_store_apply(&daemon, &(struct command){COMMAND_BUILDING, .building = change},
                                 (struct key_sink){note_key, &keys}, &error));

        struct record_batch batch = {0};
        struct frame frame = {0};
        for (uint32_t placement = 0; placement < HOUSES; placement++)
            if (keys >> placement & 1)
                CHECK(record_batch_add(&batch, &daemon, (struct record_key){RECORD_REMOVAL, placement}));
        record_batch_attach(&batch, &frame);
        CHECK(record_store_take_frame(&copy, &frame) && record_cache_take_frame(&cache, &frame));
        record_batch_free(&batch);
        check_same_claims(&daemon, &copy);

        record_store_clear(&rebuilt);
        for (uint32_t identity = 1; identity <= 2; identity++)
            for (struct record_cursor cursor = {0}; record_cache_restate_next(
                     &cache, &cursor, identity, (struct command_sink){apply, &rebuilt});)
                continue;
        check_same_claims(&daemon, &rebuilt);
        record_store_clear(&rebuilt);
        record_store_restate(&daemon, (struct command_sink){apply, &rebuilt});
        CHECK(record_stores_equal(&daemon, &rebuilt));
    }
    CHECK(map_removals_count(daemon.removals) > 0);

    // A listing that names nothing leaves nothing.
    record_cache_expect_listing(&cache);
    record_cache_take_frame(&cache, &(struct frame){.listed = true});
    record_store_clear(&copy);
    CHECK(!record_cache_fill_next(&cache, &(struct record_cursor){0}, &copy, &(bool){true}));
    CHECK_INT(map_removals_count(copy.removals), 0);
    record_cache_free(&cache);
    record_store_close(&daemon);
    record_store_close(&copy);
    record_store_close(&rebuilt);
    map_close(map);
}
