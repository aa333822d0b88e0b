// Times Jolt's rays for a benchmark that cannot link Jolt, as a 32-bit one cannot.
//
// Usage: jolt_rays BAKED_SYNTHETIC_MAP. Each line of the input is "ray|ground|sight SEED COUNT", for the rays
// of synthetic_rays(); each is answered with a line "CPU_SECONDS HITS".
#include "common/array.h"
#include "tests/map/jolt_rays.h"
#include "tests/support/bench.h"

#include <string.h>

int main(int argc, char **argv) {
    struct error error = {"give the path of a baked map"};
    struct map *map = argc == 2 ? map_open(argv[1], &error) : NULL;
    fixture_require(map, &error);
    struct jolt_rays *peer = jolt_rays_create(map);
    char kind[16];
    unsigned long long seed;
    size_t count;
    while (scanf("%15s %llu %zu", kind, &seed, &count) == 3) {
        struct fixture_ray *rays = allocate(count, sizeof *rays);
        synthetic_rays(map, strcmp(kind, "ground") == 0 ? SYNTHETIC_RAYS_GROUND : SYNTHETIC_RAYS_100M, seed,
                       rays, count);
        double start = bench_thread_time();
        size_t hits = strcmp(kind, "sight") == 0 ? jolt_rays_any(peer, rays, count)
                                                 : jolt_rays_nearest(peer, rays, count, NULL);
        printf("%.9f %zu\n", bench_thread_time() - start, hits);
        fflush(stdout);
        free(rays);
    }
    jolt_rays_destroy(peer);
    map_close(map);
    return 0;
}
