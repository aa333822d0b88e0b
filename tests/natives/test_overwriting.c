// An owner uploads a map over the one that is in use.
#include "tests/natives/visit.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { OTHER_HEIGHT = 33 };

// After this long, Linux lets in a writer that was not answered.
#define LEASE_SECONDS 45.0

struct upload {
    const char *path;
    struct map *map;
    pthread_t thread;
    atomic_bool done;
};

static void *write_in_place(void *context) {
    struct upload *upload = context;
    FILE *file = fopen(upload->path, "wbe");
    upload->done = file && fwrite(map_image(upload->map), map_info(upload->map)->size, 1, file) == 1 &&
                   fclose(file) == 0;
    return NULL;
}

// A3D_RayCastObject always asks the daemon.
static double ground_by_daemon(struct host_script *script) {
    struct answer hit = untouched_answer();
    vec3 origin = v3_splat(0), angles = origin;
    int model = 0;
    CHECK(CALL(script, "A3D_RayCastObject", v3(1, 1, 50), v3(1, 1, -50), &hit.point, &hit.normal, &model,
               &origin, &angles, &hit.type, &hit.id, &hit.material, ANY, COLLIDE_MAP, ANY));
    return hit.point.z;
}

TEST(server_and_daemon_keep_the_old_map_until_a_restart) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    struct upload upload = {scratch_path("town.a3dmap"), fixture_flat_map(v3(0, 0, OTHER_HEIGHT), 2, 10)};
    double deadline = system_now() + LEASE_SECONDS / 2;
    CHECK_INT(pthread_create(&upload.thread, NULL, write_in_place, &upload), 0);
    // With no tick, as in a script that takes long.
    while (!upload.done) {
        CHECK_NEAR(top_at(visit.script, 1, 1, ANY), 0, 1e-5);
        CHECK(system_now() < deadline);
    }
    pthread_join(upload.thread, NULL);
    map_close(upload.map);

    CHECK_NEAR(top_at(visit.script, 1, 1, ANY), 0, 1e-5);
    CHECK_INT(ray_stats(visit.script).remote, 0);
    CHECK_NEAR(ground_by_daemon(visit.script), 0, 1e-5);
    CHECK(HOST_WAIT(top_at(visit.script, 1, 1, ANY) < 1 &&
                        host_count_log_lines(visit.host, "the old map stays in use"),
                    PATIENCE));
    CHECK_CONTAINS(host_daemon_log(visit.daemon), "the old map stays in use");

    visit_lose_daemon(visit);
    visit_regain_daemon(visit);
    CHECK_NEAR(top_at(visit.script, 1, 1, ANY), OTHER_HEIGHT, 1e-5);
    CHECK_INT(ray_stats(visit.script).remote, 0);
    visit_close(visit);
}

TEST(a_script_may_open_the_map_for_writing) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    double deadline = system_now() + LEASE_SECONDS / 2;
    FILE *file = fopen(scratch_path("town.a3dmap"), "r+be");
    CHECK(file && fclose(file) == 0 && system_now() < deadline);
    CHECK_NEAR(top_at(visit.script, 1, 1, ANY), 0, 1e-5);
    CHECK_INT(ray_stats(visit.script).local, 1);
    visit_close(visit);
}

TEST(a_server_that_cannot_hold_the_writer_back_leaves_rays_to_the_daemon) {
    struct visit visit = visit_open(town_map(), MAP_AT_HAND, NULL);
    host_destroy(visit.host);
    // No lease is given on a file that is open for writing.
    int file = open(scratch_path("town.a3dmap"), O_WRONLY | O_CLOEXEC);
    visit = visit_join(visit, NULL);
    CHECK_NEAR(top_at(visit.script, 1, 1, ANY), 0, 1e-5);
    CHECK_INT(ray_stats(visit.script).local, 1);

    CHECK_INT(ftruncate(file, 0), 0);
    close(file);
    system_sleep(0.005); // As between two ticks.
    CHECK_NEAR(top_at(visit.script, 1, 1, ANY), 0, 1e-5);
    CHECK_INT(ray_stats(visit.script).remote, 1);
    CHECK_INT(host_count_log_lines(visit.host, "every ray will ask the daemon"), 1);
    visit_close(visit);
}
