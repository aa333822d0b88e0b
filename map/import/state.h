// What an import has read so far, and the readers that add to it. Names are bound to ids only at the end,
// so that files may come in any order.
#pragma once

#include "common/table.h"
#include "map/bake/builder.h"
#include "map/bake/files.h"
#include "map/col/reader.h"
#include "map/import/import.h"

struct item_definition {
    int32_t id;
    char name[MAP_NAME_SIZE];
};

enum record_origin {
    RECORD_OF_GAME, // Dropped unless a definition has its name.
    RECORD_LOOSE,   // Numbered if none has.
    RECORD_WITH_ID,
};

struct record {
    struct model_draft draft; // Its pointers to its own fields are stale: it has been moved.
    const char *file;
    size_t offset;
    enum record_origin origin;
    int32_t id;
    bool is_alone; // The only record of a loose file.
    bool has_place, is_bound;
    transform place;
};

struct placing {
    transform where;
    int32_t model, world, interior;
    const char *file;
    uint32_t line; // 0 in a binary file.
    bool scripted; // RemoveBuildingForPlayer leaves it alone.
    bool is_lod, is_removed;
};

// The placings that one text IPL made, one for each row; its own rows and its streams' point at them.
struct area {
    size_t first, count;
};

struct lod_link {
    uint64_t area; // The key of its name.
    uint32_t row;
};

struct building_removal {
    int32_t model;
    vec3 centre;
    double radius;
};

struct script_model {
    int32_t id;
    const char *dff, *script;
    uint32_t line;
};

// A .dff in an archive.
struct archived_model {
    const char *archive; // From import_keep().
    uint64_t start, size;
};

enum { NODE_AREAS = 64 };

// One of the game's files of path nodes, checked. All zeros if it has not come.
struct node_file {
    uint8_t *bytes; // The rest point into it.
    uint32_t node_count, vehicle_count, lane_count;
    const uint8_t *nodes, *lanes, *links, *link_lanes;
};

struct import {
    struct import_options options;
    struct import_counts counts;
    struct map_builder *builder;
    struct names texts; // Owns the file names that the rest point to.
    ARRAY(struct item_definition) definitions, vehicles;
    ARRAY(struct archived_model) archived_models;
    ARRAY(struct record) records;
    ARRAY(struct map_physics) physics;
    ARRAY(struct placing) placings;
    ARRAY(struct area) areas;
    ARRAY(struct lod_link) lod_links;
    ARRAY(struct building_removal) removals;
    ARRAY(struct script_model) custom_models;
    struct table physics_of_name, area_of_name, archived_model_of_name;
    struct table files_read, archived_names; // Sets.
    struct node_file node_files[NODE_AREAS];
    bool has_surfaces, has_bad_nodes;
};

// The same for all spellings of the first `length` bytes of a name.
uint64_t name_key(const char *name, size_t length);

// The same for all spellings of a path, as far as can be told without the disk.
uint64_t path_key(const char *path);

// Keeps a string from malloc() until the import is destroyed.
const char *import_keep(struct import *import, char *text);

// `file` may be "", and `line` 0.
PRINTF_LIKE(5, 6)
void import_note(struct import *import, enum import_note kind, const char *file, uint32_t line,
                 const char *format, ...);

// Puts the file's name before the error. False, unless the options say to keep going.
bool import_damaged(struct import *import, const char *file, struct error *error);

// Counts a file and shows it as progress. False if that was done before.
bool import_first_visit(struct import *import, const char *path);

// Reads a whole file. `file` must come from import_keep(). The reader may change the bytes.
typedef bool file_reader(struct import *import, const char *file, struct file_bytes *bytes,
                         struct error *error);

// Reads the file at `path`, unless that was done already.
bool import_file(struct import *import, const char *path, file_reader *read, struct error *error);

// Text readers note the rows that they cannot read, and go on.
file_reader read_ide, read_ipl, read_water, read_surfinfo, read_object_dat, read_script;
file_reader read_game_col;

// The records of a .col, or the one in a .dff.
bool read_loose_model(struct import *import, const char *file, const struct file_bytes *bytes,
                      const struct import_input *input, struct error *error);

bool import_loose_model(struct import *import, const char *path, const struct import_input *input,
                        struct error *error);

// Takes the collision, the placements and the path nodes of an archive.
bool read_img(struct import *import, const char *file, FILE *stream, uint64_t size, struct error *error);
bool import_img(struct import *import, const char *path, struct error *error);

enum listed_kind { LISTED_IMG, LISTED_IDE, LISTED_IPL, LISTED_COL };

struct listed_file {
    enum listed_kind kind;
    const char *path; // Points into the bytes.
    uint32_t line;
};

struct listed_files {
    ARRAY(struct listed_file) list;
};

// The files that gta.dat or default.dat names.
void read_file_list(struct file_bytes *bytes, struct listed_files *files);

bool is_game_folder(const char *path);
bool import_game(struct import *import, const char *folder, struct error *error);
bool import_database(struct import *import, const char *path, struct error *error);

// The first of each name counts.
void note_archived_model(struct import *import, const char *name, struct archived_model where);

// Adds a record for each vehicle whose id no input has given one.
void read_vehicles(struct import *import);

// Gives each record its id and adds it to the builder.
bool bind_models(struct import *import, struct error *error);

// The N of a file called nodesN.dat; else -1.
int node_area_of(const char *name);

// These take the bytes over, in place of any earlier file of that area.
file_reader read_nodes;
bool read_node_area(struct import *import, int area, struct file_bytes *bytes, struct error *error);

// A map is of use without routes, so damage to a node file is only a warning.
void give_up_nodes(struct import *import, const char *file, const struct error *cause);

// Gives the builder the graphs of the node files, if there are any.
void bind_nodes(struct import *import);
