// The map is in memory once, and nothing that is done to its file reaches a server or the daemon.
#include "tests/natives/visit.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { OTHER_HEIGHT = 33, UPLOADS = 300 };

struct upload {
    int file;
    struct map *map;
    atomic_int count, failures;
};

static void *upload_repeatedly(void *context) {
    struct upload *upload = context;
    size_t size = (size_t)map_info(upload->map)->size;
    for (; upload->count < UPLOADS; upload->count++)
        upload->failures += ftruncate(upload->file, 0) != 0 ||
                            pwrite(upload->file, map_image(upload->map), size, 0) != (ssize_t)size;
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

static void overwrite_under_rays(enum map_access access) {
    struct visit visit = visit_open(town_map(), access, NULL);
    host_destroy(visit.host);
    // The writer has the file open before the server comes, so no lock or lease could keep it out.
    struct upload upload = {open(scratch_path("town.a3dmap"), O_WRONLY | O_CLOEXEC),
                            fixture_flat_map(v3(0, 0, OTHER_HEIGHT), 2, 10)};
    visit = visit_join(visit, NULL);
    pthread_t thread;
    CHECK_INT(pthread_create(&thread, NULL, upload_repeatedly, &upload), 0);
    int wrong = 0;
    // With no tick, as in a script that takes long.
    for (bool last = false; !last;) {
        last = upload.count == UPLOADS;
        wrong += fabs(top_at(visit.script, 1, 1, ANY)) > 1e-5;
    }
    pthread_join(thread, NULL);
    close(upload.file);
    map_close(upload.map);
    CHECK_INT(upload.failures, 0);
    CHECK_INT(wrong, 0);
    CHECK_INT(ray_stats(visit.script).remote, 0);
    CHECK_NEAR(ground_by_daemon(visit.script), 0, 1e-5);

    visit_lose_daemon(visit);
    visit_regain_daemon(visit);
    CHECK_NEAR(top_at(visit.script, 1, 1, ANY), OTHER_HEIGHT, 1e-5);
    CHECK_INT(ray_stats(visit.script).remote, 0);
    visit_close(visit);
}

TEST(server_and_daemon_keep_the_old_map_until_a_restart) {
    overwrite_under_rays(MAP_AT_HAND);
}

TEST(so_does_a_server_that_has_read_the_file_itself) {
    overwrite_under_rays(MAP_BY_PATH);
}

struct mappings {
    int count;
    unsigned long inode; // Of them all.
};

static struct mappings sealed_maps_of(pid_t process) {
    char path[64], line[1024];
    snprintf(path, sizeof path, "/proc/%d/maps", (int)process);
    FILE *file = fopen(path, "re");
    CHECK(file);
    struct mappings found = {0};
    while (fgets(line, sizeof line, file)) {
        CHECK_THAT(!strstr(line, "town.a3dmap"), "the file itself is mapped: %s", line);
        char inode[32];
        if (!strstr(line, "memfd:a3d-map") || sscanf(line, "%*s %*s %*s %*s %31s", inode) != 1)
            continue;
        CHECK(found.count++ == 0 || found.inode == strtoul(inode, NULL, 10));
        found.inode = strtoul(inode, NULL, 10);
    }
    fclose(file);
    return found;
}

TEST(a_daemon_and_its_servers_map_the_same_memory_also_after_a_restart) {
    struct visit first = visit_open(town_map(), MAP_AT_HAND, NULL);
    // A server needs no access to the file.
    CHECK_INT(rename(scratch_path("town.a3dmap"), scratch_path("hidden")), 0);
    struct visit second = visit_join(first, NULL);
    for (int round = 0; round < 2; round++) {
        CHECK(HOST_WAIT(CALL(second.script, "A3D_IsConnected") && sealed_maps_of(getpid()).count == 2,
                        PATIENCE));
        struct mappings daemon = sealed_maps_of(host_daemon_pid(first.daemon));
        CHECK(daemon.count == 1 && daemon.inode == sealed_maps_of(getpid()).inode);
        CHECK_NEAR(top_at(second.script, 1, 1, ANY), 0, 1e-5);
        CHECK_INT(ray_stats(second.script).remote, 0);
        if (round > 0)
            break;
        visit_lose_daemon(first);
        CHECK(HOST_WAIT(!CALL(second.script, "A3D_IsConnected"), PATIENCE));
        visit_regain_daemon(first);
        CHECK(HOST_WAIT(CALL(second.script, "A3D_IsConnected"), PATIENCE));
    }
    host_destroy(second.host);
    visit_close(first);
    CHECK_INT(sealed_maps_of(getpid()).count, 0);
}
