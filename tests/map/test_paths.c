// Path graphs: from the game's node files and a world.db, into a baked map and out of it.
#include "map/bake/builder.h"
#include "map/bake/files.h"
#include "map/format.h"
#include "map/import/load.h"
#include "tests/map/importing.h"
#include "tests/map/writer.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

static void put_node(struct writer *writer, vec3 position, int first_link, int bits) {
    put(writer, "ii hhh h h hh bb i", 0, 0, (int)(position.x * 8), (int)(position.y * 8),
        (int)(position.z * 8), 0x7ffe, first_link, 0, 0, 0, 0, bits);
}

// Area 0 has a highway node and a pedestrian's. Area 1 has a boat's, one with no traffic, and a pedestrian's.
// The road from the first to the one with no traffic has two lanes, and none back.
static struct writer node_file(int area) {
    struct writer writer = {0};
    if (area == 0) {
        put(&writer, "iiiii", 2, 1, 1, 1, 4);
        put_node(&writer, v3(-10.5, 2, 3.125), 0, 3 | 1 << 13);
        put_node(&writer, v3(0, 9, 0), 3, 1);
        put(&writer, "hh hh bb i", 0, 0, 0, 0, 100, 0, 2 << 8);
        put(&writer, "hh hh hh hh", 1, 1, 0, 1, 70, 0, 1,
            2); // To a pedestrian's node and to none are dropped.
        put_zeros(&writer, 768);
        put(&writer, "hhhh", 0, 0, 0, 0);
    } else if (area == 1) {
        put(&writer, "iiiii", 3, 2, 1, 0, 2);
        put_node(&writer, v3(50, 50, 0), 0, 1 << 7);
        put_node(&writer, v3(20, 2, 3), 0, 1 | 1 << 5);
        put_node(&writer, v3(9, 9, 0), 1, 1);
        put(&writer, "hh hh", 0, 0, 0, 1);
        put_zeros(&writer, 768);
        put(&writer, "hh", 0, 0);
    } else {
        put_zeros(&writer, 20);
    }
    return writer;
}

static void check_graphs(const struct map *map) {
    struct map_graph roads = map_graph(map, MAP_ROADS), paths = map_graph(map, MAP_FOOTPATHS);
    CHECK(roads.node_count == 3 && roads.link_count == 2 && paths.node_count == 2 && paths.link_count == 2);
    CHECK_VEC(map_vec3(roads.nodes[0].position), v3(-10.5, 2, 3.125), 0);
    CHECK(roads.nodes[0].flags == MAP_NODE_HIGHWAY && roads.nodes[1].flags == MAP_NODE_BOAT &&
          roads.nodes[2].flags == MAP_NODE_NO_TRAFFIC);
    CHECK(roads.nodes[0].link_count == 1 && roads.links[0].target == 2 && roads.links[0].lanes == 2);
    CHECK(roads.nodes[2].link_count == 1 && roads.links[1].target == 0 && roads.links[1].lanes == 0);
    CHECK(paths.links[0].target == 1 && paths.links[1].target == 0 && paths.links[1].lanes == 1);
}

// With all but the last, since the directory of put_img has room for no more.
static const char *save_archive(void) {
    static char names[64][16];
    struct archive_entry entries[64];
    for (int area = 1; area < 64; area++) {
        snprintf(names[area], sizeof names[area], "NODES%d.DAT", 63 - area);
        entries[area] = (struct archive_entry){names[area], node_file(63 - area)};
    }
    struct writer writer = {0};
    put_img(&writer, entries + 1, 63);
    return writer_save(&writer, "gta3.img");
}

static char *sample_path(void) {
    return path_join(getenv("A3D_SOURCE"), "tests/map/samples/version1-paths.a3dmap");
}

TEST(the_node_files_of_an_archive_become_two_graphs_that_later_maps_keep) {
    struct writer last = node_file(63);
    const struct outcome *outcome = IMPORT(save_archive(), writer_save(&last, "nodes63.dat"));
    CHECK_TEXT(outcome->notes[IMPORT_PROBLEM], "");
    check_graphs(outcome->map);
    char *sample = sample_path();
    check_graphs(IMPORT(sample)->map);
    free(sample);
}

TEST(missing_node_files_are_counted_and_a_damaged_one_costs_only_the_routes) {
    struct writer writer = node_file(1);
    const struct outcome *outcome = IMPORT(writer_save(&writer, "nodes1.dat"));
    CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], "63 of the 64 node files are missing, nodes0.dat among");
    CHECK(map_graph(outcome->map, MAP_ROADS).node_count == 2 &&
          map_graph(outcome->map, MAP_ROADS).link_count == 0);
    static const struct {
        uint32_t offset, value;
        const char *cause;
    } lies[] = {{0, 0xffffffff, "nodes0.dat: at offset 20: truncated"},
                {4, 3, "at offset 4: it has more nodes for vehicles"},
                {4, 0x32394d46, "fastman92"},
                {16, 9, "truncated"},
                {20 + 16, 2, "at offset 20: node 0 has links that the file lacks"}};
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        writer = node_file(0);
        patch_u32(&writer, lies[i].offset, lies[i].value);
        outcome = IMPORT(save_archive(), writer_save(&writer, "nodes0.dat"));
        CHECK_INT(map_graph(outcome->map, MAP_ROADS).node_count, 0);
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], lies[i].cause);
    }
    // In an archive: the entry's place, then its contents.
    for (uint32_t offset = 8; offset <= 2048; offset += 2040) {
        struct archive_entry entries[] = {{"nodes0.dat", node_file(0)}, {"house.col"}};
        put_col(&entries[1].contents, 3, "house");
        put_img(&writer, entries, 2);
        patch_u32(&writer, offset, 0xffffff);
        outcome =
            IMPORT(writer_save(&writer, "mod.img"), scratch_write_text("a.ide", "objs\n1000, house\nend\n"));
        CHECK(outcome->map && map_find_model(outcome->map, 1000));
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], "nodes0.dat");
        CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM], "so the node files give no routes");
    }
}

TEST(a_world_db_gives_its_paths_from_version_2_on) {
    for (int version = 1; version <= 2; version++) {
        struct writer writer = {0};
        put_world_db(&writer, version);
        const struct map *map = IMPORT(writer_save(&writer, "world.db"))->map;
        CHECK_INT(map_graph(map, MAP_ROADS).node_count + map_graph(map, MAP_FOOTPATHS).link_count,
                  2 * (version - 1));
    }
    struct writer writer = {0};
    put_world_db(&writer, 2);
    patch_u32(&writer, writer.bytes.count - 10, 1);
    const char *damaged = writer_save(&writer, "world.db");
    const struct outcome *outcome = IMPORT(damaged);
    CHECK_CONTAINS(outcome->notes[IMPORT_PROBLEM],
                   "a link leads to a node that the graph lacks; so the map has no routes");
    CHECK(map_info(outcome->map)->placement_count == 1 && map_graph(outcome->map, MAP_ROADS).node_count == 0);
    for (int cached = 0; cached < 2; cached++) {
        struct map_load_report report;
        struct map *map = map_load((struct map_load_options){damaged}, &report, &(struct error){0});
        CHECK(map && report.from_cache == cached);
        CHECK_CONTAINS(report.path_warning.text, "the map has no routes");
        map_close(map);
    }
}

TEST(forged_paths_in_a_baked_map_are_refused) {
    char *sample = sample_path();
    struct file_bytes bytes;
    struct error error;
    CHECK(file_read(sample, &bytes, &error));
    struct baked_header *header = (struct baked_header *)bytes.data;
    uint32_t *paths = (uint32_t *)(bytes.data + header->paths.offset);
    // The place, the size, a count, a coordinate, a node's links, and a link's target.
    uint32_t *words[] = {&header->paths.offset, &header->paths.size, paths, paths + 4, paths + 8, paths + 19};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        uint32_t kept = *words[i];
        *words[i] = 0x7fffffc0;
        header->checksum = map_checksum(bytes.data + LINE, bytes.size - LINE);
        CHECK(!map_open_image(bytes.data, bytes.size, &error));
        CHECK_CONTAINS(error.text, "path");
        *words[i] = kept;
    }
    free(bytes.data);
    free(sample);
}
