// The direction between two solids that nearly touch: Bullet's GJK against the code that a step uses in its
// place. These rows say which pairs are worth taking from Bullet.
#include "common/array.h"
#include "common/random.h"
#include "common/rotation.h"
#include "daemon/engine/collide/separation.h"
#include "daemon/engine/collide/shape.h"
#include "tests/sim/peer_geometry.h"
#include "tests/support/bench.h"
#include "tests/support/dice.h"
#include "world/command.h"

enum { PAIRS = 2000, RUNS = 5 };

#define GAP 0.005
#define ERROR_LIMIT 0.0005

static struct convex random_solid(const struct shape *shape, struct random *random) {
    if (!shape) {
        vec3 a = random_vector(random, -1, 1), b = random_vector(random, -1, 1);
        return convex_triangle(a, b, random_vector(random, -1, 1));
    }
    return shape_convex(
        shape, transform_make(v3(0, 0, 0), quat_from_turn(v3_scale(random_vector(random, -1, 1), 2))));
}

static vec3 support(const void *convex, vec3 direction) {
    return convex_support(convex, direction);
}

static struct convex_gap by_bullet(const struct convex *a, const struct convex *b) {
    struct convex_gap gap = {NAN};
    peer_distance((struct bullet_solid){support, a}, (struct bullet_solid){support, b},
                  v3_sub(a->centre, b->centre), &gap.distance, &gap.normal);
    gap.distance -= a->radius + b->radius;
    return gap;
}

static struct convex_gap by_axes(const struct convex *a, const struct convex *b) {
    struct separation axis = find_separation(a, b, INFINITY, 0.0005);
    return (struct convex_gap){axis.distance, axis.normal};
}

typedef struct convex_gap finder(const struct convex *a, const struct convex *b);

static double time_of(finder *find, const struct convex *solids, int *failures) {
    double start = bench_thread_time();
    *failures = 0;
    for (int i = 0; i < PAIRS; i++)
        *failures += isnan(find(&solids[2 * i], &solids[2 * i + 1]).distance) != 0;
    return (bench_thread_time() - start) / PAIRS * 1e9;
}

// A right answer proves itself: the gap between the solids along its normal is its distance.
static int count_wrong(finder *find, const struct convex *solids) {
    int wrong = 0;
    for (const struct convex *pair = solids; pair < solids + 2 * PAIRS; pair += 2) {
        struct convex_gap gap = find(&pair[0], &pair[1]);
        wrong += fabs(gap.distance - gap_along(&pair[0], &pair[1], gap.normal)) > ERROR_LIMIT;
    }
    return wrong;
}

static void compare(const char *name, const struct shape *a, const struct shape *b, finder *ours) {
    struct random random = {1};
    struct convex *solids = allocate(2 * (size_t)PAIRS, sizeof *solids);
    for (struct convex *pair = solids; pair < solids + 2 * PAIRS; pair += 2) {
        pair[0] = random_solid(a, &random);
        pair[1] = random_solid(b, &random);
        pair[0] = convex_moved(&pair[0], v3_scale(v3_normalize(random_vector(&random, -1, 1)), 3));
        struct convex_gap gap = convex_distance(&pair[0], &pair[1]);
        pair[0] = convex_moved(&pair[0], v3_scale(gap.normal, GAP - gap.distance));
    }
    double times[2][RUNS];
    int failures;
    for (int run = 0; run < RUNS; run++) {
        times[0][run] = time_of(ours, solids, &failures);
        times[1][run] = time_of(by_bullet, solids, &failures);
    }
    double own = bench_percentile(times[0], RUNS, 0.5), bullet = bench_percentile(times[1], RUNS, 0.5);
    bench_row(name, own / bullet, "x Bullet", BENCH_NO_GOAL, 0,
              "%.0f ns against %.0f ns; %d wrong against %d; Bullet gave up on %d of %d", own, bullet,
              count_wrong(ours, solids), count_wrong(by_bullet, solids), failures, PAIRS);
    free(solids);
}

int main(void) {
    struct random random = {2};
    vec3 points[40];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = v3_scale(random_vector(&random, -1, 1), 0.5);
    struct hull *rock = hull_build(points, COUNT_OF(points));
    const struct shape box = {box_spec(v3(0.8, 0.6, 0.7))}, ball = {sphere_spec(0.3)};
    const struct shape drum = {cylinder_spec(0.4, 1)}, hull = {{SHAPE_HULL}, rock};
    compare("Narrow phase: ball and triangle", &ball, NULL, by_axes);
    compare("Narrow phase: box and triangle", &box, NULL, by_axes);
    compare("Narrow phase: two boxes", &box, &box, by_axes);
    compare("Narrow phase: two hulls", &hull, &hull, convex_distance);
    compare("Narrow phase: two cylinders", &drum, &drum, convex_distance);
    compare("Narrow phase: hull and triangle", &hull, NULL, convex_distance);
    compare("Narrow phase: cylinder and triangle", &drum, NULL, convex_distance);
    compare("Narrow phase: capsule and box", &(struct shape){capsule_spec(0.2, 1)}, &box, convex_distance);
    free(rock);
    return 0;
}
