// Writes the map of the daemon's tests: a level square at the origin, and 400 more far from it.
#include "tests/map/fixtures.h"

int main(int count, char **words) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, FIXTURE_MODEL, 2, 10, 0);
    fixture_place(builder, FIXTURE_MODEL, v3(0, 0, 0), quat_identity());
    for (int index = 0; index < 400; index++)
        fixture_place(builder, FIXTURE_MODEL, v3(1000 + index, 0, index), quat_identity());
    struct map *map = fixture_bake(builder);
    struct error error = {"usage: make_map FILE"};
    fixture_require(count == 2 && map_save(map, words[1], &error), &error);
    map_close(map);
    return 0;
}
