// Copies of a map that nobody can change.
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static struct error error;

static struct map *saved_map(void) {
    struct map *map = fixture_flat_map(v3(1, 2, 3), 40, 2);
    CHECK_THAT(map_save(map, scratch_path("map"), &error), "%s", error.text);
    return map;
}

static bool same_bytes(const struct map *a, const struct map *b) {
    return a && b && map_info(a)->size == map_info(b)->size &&
           memcmp(map_image(a), map_image(b), (size_t)map_info(a)->size) == 0;
}

TEST(an_open_map_outlasts_its_file) {
    struct map *baked = saved_map(), *own = map_open(scratch_path("map"), &error);
    struct map *shareable = map_open_shareable(scratch_path("map"), &error);
    CHECK_INT(truncate(scratch_path("map"), 0), 0);
    CHECK(same_bytes(own, baked) && same_bytes(shareable, baked));
    CHECK_INT(map_descriptor(own), -1);
    map_close(shareable);
    map_close(own);
    map_close(baked);
}

TEST(whoever_is_given_the_descriptor_can_only_read_it) {
    struct map *baked = saved_map(), *map = map_make_shareable(saved_map());
    int descriptor = map_descriptor(map);
    CHECK(descriptor >= 0 && fcntl(descriptor, F_GETFD) & FD_CLOEXEC);
    CHECK(ftruncate(descriptor, 0) < 0 && ftruncate(descriptor, 1 << 30) < 0 &&
          pwrite(descriptor, "x", 1, 0) < 0);
    CHECK(fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 4096) < 0);
    CHECK(mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, descriptor, 0) == MAP_FAILED);
    struct map *other = map_open_descriptor(descriptor, &error);
    map_close(map);
    CHECK(same_bytes(other, baked));
    map_close(other);
    map_close(baked);
}

static const char *refusal(const struct map *map, size_t size, int seals) {
    int descriptor = memfd_create("test", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    CHECK(write(descriptor, map_image(map), size) == (ssize_t)size &&
          fcntl(descriptor, F_ADD_SEALS, seals) == 0);
    CHECK(!map_open_descriptor(descriptor, &error));
    close(descriptor);
    return error.text;
}

TEST(a_descriptor_must_be_sealed_and_hold_a_whole_map) {
    struct map *map = saved_map();
    size_t size = (size_t)map_info(map)->size;
    CHECK_CONTAINS(refusal(map, size, F_SEAL_GROW | F_SEAL_WRITE), "not sealed");
    CHECK_CONTAINS(refusal(map, size, F_SEAL_GROW | F_SEAL_SHRINK), "not sealed");
    CHECK_CONTAINS(refusal(map, size / 2, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_WRITE), "at offset");
    CHECK_CONTAINS(refusal(map, 0, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_WRITE), "not a baked map");
    int file = open(scratch_path("map"), O_RDONLY | O_CLOEXEC);
    CHECK(file >= 0 && !map_open_descriptor(file, &error));
    CHECK_CONTAINS(error.text, "not sealed");
    close(file);
    map_close(map);
}

TEST(under_a_small_limit_on_files_the_copy_is_private) {
    struct map *baked = saved_map();
    struct rlimit before;
    CHECK(getrlimit(RLIMIT_FSIZE, &before) == 0 &&
          setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}) == 0);
    struct map *map = map_open_shareable(scratch_path("map"), &error);
    CHECK_INT(setrlimit(RLIMIT_FSIZE, &before), 0);
    CHECK(same_bytes(map, baked));
    CHECK_INT(map_descriptor(map), -1);
    map_close(map);
    map_close(baked);
}
