// Our hulls against those of Bullet's btConvexHullComputer, on models by modders and on degenerate clouds.
#include "common/array.h"
#include "common/rotation.h"
#include "daemon/engine/collide/hull.h"
#include "map/bake/files.h"
#include "map/col/col.h"
#include "tests/sim/peer_geometry.h"
#include "tests/support/bench.h"
#include "tests/support/dice.h"

#include <glob.h>

enum { RUNS = 5, CLOUDS = 50, LATTICE_SIDE = 5, BALL_POINTS = 2000 };

struct score {
    double seconds;
    double outside; // The furthest that a point lies beyond a face, as a share of the cloud's diagonal.
    size_t faces;
};

struct comparison {
    struct score ours, bullet;
    size_t clouds, flat, over_limit;
    ARRAY(vec3) cloud;
    double diagonal;
    struct score *scored;
};

static void score_face(void *context, vec3 normal, double offset) {
    struct comparison *comparison = context;
    struct score *score = comparison->scored;
    score->faces++;
    ARRAY_EACH (point, &comparison->cloud)
        score->outside = max_of(score->outside, (v3_dot(normal, *point) - offset) / comparison->diagonal);
}

// Faces are scored only where both give a whole hull: a solid one, within the limit of corners.
static void take_cloud(struct comparison *comparison) {
    const vec3 *points = comparison->cloud.items;
    size_t count = comparison->cloud.count, corners = 0;
    if (count == 0)
        return;
    double times[2][RUNS];
    for (int run = 0; run < RUNS; run++) {
        double start = bench_thread_time();
        free(hull_build(points, count));
        double middle = bench_thread_time();
        corners = peer_hull(points, count, NULL, NULL);
        times[1][run] = bench_thread_time() - middle;
        times[0][run] = middle - start;
    }
    comparison->ours.seconds += bench_percentile(times[0], RUNS, 0.5);
    comparison->bullet.seconds += bench_percentile(times[1], RUNS, 0.5);
    struct hull *hull = hull_build(points, count);
    comparison->clouds++;
    comparison->flat += !hull;
    comparison->over_limit += corners > HULL_POINTS_LIMIT;
    if (hull && corners <= HULL_POINTS_LIMIT && hull->point_count < HULL_POINTS_LIMIT) {
        comparison->diagonal = v3_distance(hull->bounds.min, hull->bounds.max);
        comparison->scored = &comparison->ours;
        for (const struct hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
            score_face(comparison, face->normal, face->offset + v3_dot(face->normal, hull->centre));
        comparison->scored = &comparison->bullet;
        peer_hull(points, count, score_face, comparison);
    }
    free(hull);
    comparison->cloud.count = 0;
}

static void report(const char *name, struct comparison *comparison) {
    const struct score *ours = &comparison->ours, *bullet = &comparison->bullet;
    double scale = 1e6 / (double)comparison->clouds;
    bench_row(name, ours->seconds / bullet->seconds, "x Bullet", BENCH_NO_GOAL, 0,
              "%.1f us against %.1f us; %zu clouds, %zu flat, %zu over the limit; %zu faces against %zu; "
              "points outside by %.1e against %.1e",
              ours->seconds * scale, bullet->seconds * scale, comparison->clouds, comparison->flat,
              comparison->over_limit, ours->faces, bullet->faces, ours->outside, bullet->outside);
    array_free(&comparison->cloud);
}

static void take_file(struct comparison *comparison, const char *path) {
    struct error error;
    struct file_bytes bytes;
    if (!file_read(path, &bytes, &error))
        return;
    struct reader reader = {bytes.data, bytes.size, 0, &error};
    for (bool read = true; read && col_is_next(&reader);) {
        struct model_draft draft;
        read = col_read(&reader, &draft);
        for (uint32_t i = 0; read && i < draft.source.vertex_count; i++)
            array_push(&comparison->cloud, map_vec3(draft.vertices[i]));
        for (uint32_t i = 0; read && i < 8 * draft.source.box_count; i++) {
            struct map_vertex low = draft.boxes[i / 8].min, high = draft.boxes[i / 8].max;
            array_push(&comparison->cloud,
                       v3(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z));
        }
        take_cloud(comparison);
        draft_free(&draft);
    }
    free(bytes.data);
}

static void compare_models(const char *name, const char *folder) {
    static const char *const depths[] = {"", "*/", "*/*/", "*/*/*/"};
    const char *source = getenv("A3D_SOURCE");
    struct comparison comparison = {0};
    for (size_t depth = 0; depth < COUNT_OF(depths); depth++) {
        char pattern[4096];
        snprintf(pattern, sizeof pattern, "%s/../shared/data/%s/%s*.col", source ? source : ".", folder,
                 depths[depth]);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++)
            take_file(&comparison, found.gl_pathv[i]);
        globfree(&found);
    }
    if (comparison.clouds > 0)
        report(name, &comparison);
    else
        bench_skip(name, "the real collision files are not at ../shared/data");
}

// Most of its points are coplanar or collinear. The true hull has six faces.
static void compare_lattices(const char *name, vec3 spacing, double turn) {
    struct random random = {1};
    struct comparison comparison = {0};
    for (int cloud = 0; cloud < CLOUDS; cloud++) {
        quat rotation = quat_from_turn(v3_scale(random_vector(&random, -1, 1), turn));
        for (int x = 0; x < LATTICE_SIDE; x++)
            for (int y = 0; y < LATTICE_SIDE; y++)
                for (int z = 0; z < LATTICE_SIDE; z++)
                    array_push(&comparison.cloud, quat_rotate(rotation, v3_mul(v3(x, y, z), spacing)));
        take_cloud(&comparison);
    }
    report(name, &comparison);
}

static void compare_ball(void) {
    struct random random = {2};
    struct comparison comparison = {0};
    for (int i = 0; i < BALL_POINTS; i++)
        array_push(&comparison.cloud, v3_normalize(random_vector(&random, -1, 1)));
    take_cloud(&comparison);
    report("Hull: a ball of 2,000 points", &comparison);
}

int main(void) {
    compare_models("Hull: custom models", "wild-west");
    compare_models("Hull: patches of the game's models", "mta");
    compare_lattices("Hull: an upright lattice", v3(0.3, 0.5, 0.7), 0);
    compare_lattices("Hull: a turned lattice", v3(0.3, 0.5, 0.7), 2);
    compare_lattices("Hull: a turned lattice, 1 mm thick", v3(0.3, 0.5, 0.00025), 2);
    compare_ball();
    return 0;
}
