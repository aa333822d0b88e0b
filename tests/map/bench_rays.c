// Rays on the synthetic map, ours and a peer's in turn, on fresh rays each round.
#include "common/array.h"
#include "tests/map/bullet_rays.h"
#include "tests/map/jolt_rays.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <stdio.h>

enum { RAYS = 10000, ROUNDS = 41 };

struct row {
    const char *name;
    enum synthetic_rays kind;
    bool any;
};

struct ray_peer {
    const char *label, *unit;
    double goal; // 0 for none.
    size_t (*cast)(const void *world, bool any);
    const void *world;
};

static struct fixture_ray rays[RAYS];

static size_t cast_ours(const struct map *map, bool any) {
    size_t hits = 0;
    for (size_t i = 0; i < RAYS; i++) {
        struct map_hit hit;
        hits += any ? map_ray_any(map, MAP_EVERYTHING, rays[i].from, rays[i].to)
                    : map_ray(map, MAP_EVERYTHING, rays[i].from, rays[i].to, &hit);
    }
    return hits;
}

// False if the two sides disagree on more than the odd ray that slips through the peer's floats.
static bool compare(const struct map *map, struct ray_peer peer, struct row row) {
    double ours[ROUNDS], theirs[ROUNDS], ratios[ROUNDS], our_hits = 0, their_hits = 0;
    for (int round = 0; round < ROUNDS; round++) {
        synthetic_rays(map, row.kind, 100 + (uint64_t)round, rays, RAYS);
        for (int turn = round; turn < round + 2; turn++) {
            double start = bench_thread_time();
            if (turn % 2)
                our_hits += (double)cast_ours(map, row.any);
            else
                their_hits += (double)peer.cast(peer.world, row.any);
            (turn % 2 ? ours : theirs)[round] = bench_thread_time() - start;
        }
        ratios[round] = ours[round] / theirs[round];
    }
    double low = bench_percentile(ratios, ROUNDS, 0.1), high = bench_percentile(ratios, ROUNDS, 0.9);
    double our_time = bench_percentile(ours, ROUNDS, 0.5), their_time = bench_percentile(theirs, ROUNDS, 0.5);
    char name[64];
    snprintf(name, sizeof name, "%s, %s", row.name, peer.label);
    bench_row(name, bench_percentile(ratios, ROUNDS, 0.5), peer.unit,
              peer.goal > 0 ? BENCH_AT_MOST : BENCH_NO_GOAL, peer.goal,
              "%.2f to %.2f; %.2f us a ray against %.2f; %.0f hits against %.0f, of %d", low, high,
              our_time / RAYS * 1e6, their_time / RAYS * 1e6, our_hits, their_hits, RAYS * ROUNDS);
    return fabs(our_hits - their_hits) < 0.001 * RAYS * ROUNDS;
}

static bool compare_rows(const struct map *map, struct ray_peer peer) {
    static const struct row rows[] = {{"Rays of 100 m", SYNTHETIC_RAYS_100M, false},
                                      {"Ground heights", SYNTHETIC_RAYS_GROUND, false},
                                      {"Lines of sight", SYNTHETIC_RAYS_100M, true}};
    bool agreed = true;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        agreed &= compare(map, peer, rows[i]);
    return agreed;
}

#ifdef HAS_JOLT
static size_t cast_jolt(const void *world, bool any) {
    return any ? jolt_rays_any(world, rays, RAYS) : jolt_rays_nearest(world, rays, RAYS, NULL);
}

static bool compare_with_jolt(const struct map *map) {
    struct jolt_rays *world = jolt_rays_create(map);
    bool agreed = compare_rows(map, (struct ray_peer){"in batches", "x Jolt", 0.75, cast_jolt, world});
    jolt_rays_destroy(world);
    return agreed;
}
#else
static bool compare_with_jolt(const struct map *map) {
    (void)map;
    bench_skip("Rays and ground heights, in batches", "Jolt is not installed");
    return true;
}
#endif

// ColAndreas has no ray that stops at any hit.
static size_t cast_bullet(const void *world, bool any) {
    (void)any;
    return bullet_rays_nearest(world, rays, RAYS);
}

int main(void) {
    struct error error;
    struct map *baked = synthetic_map((struct synthetic){1, 1});
    fixture_require(map_save(baked, scratch_path("map"), &error), &error);
    map_close(baked);
    struct map *map = map_open(scratch_path("map"), &error);
    fixture_require(map, &error);
    bool agreed = compare_with_jolt(map);
    struct bullet_rays *bullet = bullet_rays_create(map);
    agreed &= compare_rows(map, (struct ray_peer){"against Bullet", "x Bullet", 0, cast_bullet, bullet});
    bullet_rays_destroy(bullet);
    map_close(map);
    scratch_remove();
    return !agreed;
}
