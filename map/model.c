// Makes a model from arrays: checks them, cleans the mesh, and builds the tree.
#include "map/model.h"
#include "common/random.h"
#include "common/text.h"
#include "map/tree_build.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

struct owned_model {
    struct map_model model;
    struct map_physics physics;
    char name[MAP_NAME_SIZE];
    void *tree_memory;
};

// Numbers distinct triples of 32-bit words: a vertex's coordinates, or a face's corners.
struct triples {
    uint32_t (*items)[3];
    uint32_t *slots, count, mask;
};

struct mesh {
    struct triples vertices, faces;
    uint32_t *merged;  // For each vertex of the source: its number here, or NONE while no face uses it.
    uint8_t *surfaces; // For each face here.
    struct tree_item *items;
};

static bool triples_create(struct triples *set, uint32_t most) {
    uint32_t slot_count = 4;
    while (slot_count < 2 * most)
        slot_count *= 2;
    set->items = malloc(((size_t)most + 1) * sizeof *set->items);
    set->slots = calloc(slot_count, sizeof *set->slots);
    set->mask = slot_count - 1;
    return set->items && set->slots;
}

static uint32_t triples_number(struct triples *set, const uint32_t words[3]) {
    uint32_t slot = (uint32_t)mix_bits(mix_bits((uint64_t)words[0] << 32 | words[1]) + words[2]) & set->mask;
    for (; set->slots[slot]; slot = (slot + 1) & set->mask)
        if (memcmp(set->items[set->slots[slot] - 1], words, sizeof set->items[0]) == 0)
            return set->slots[slot] - 1;
    memcpy(set->items[set->count], words, sizeof set->items[0]);
    set->slots[slot] = ++set->count;
    return set->count - 1;
}

static bool mesh_create(struct mesh *mesh, const struct map_model_source *source) {
    size_t item_count = (size_t)source->face_count + source->box_count + source->sphere_count;
    mesh->merged = malloc(((size_t)source->vertex_count + 1) * sizeof *mesh->merged);
    mesh->surfaces = malloc((size_t)source->face_count + 1);
    mesh->items = malloc((item_count + 1) * sizeof *mesh->items);
    if (!mesh->merged || !mesh->surfaces || !mesh->items)
        return false;
    memset(mesh->merged, 0xff, source->vertex_count * sizeof *mesh->merged);
    return triples_create(&mesh->vertices, source->vertex_count) &&
           triples_create(&mesh->faces, source->face_count);
}

static void mesh_destroy(struct mesh *mesh) {
    free(mesh->vertices.items);
    free(mesh->vertices.slots);
    free(mesh->faces.items);
    free(mesh->faces.slots);
    free(mesh->merged);
    free(mesh->surfaces);
    free(mesh->items);
}

static bool check_counts(const struct map_model_source *source, struct error *error) {
    if (source->face_count > MAP_MAX_MODEL_FACES || source->vertex_count > 3 * MAP_MAX_MODEL_FACES)
        return fail(error, "%u faces on %u vertices are past the limit of %d faces", source->face_count,
                    source->vertex_count, MAP_MAX_MODEL_FACES);
    if (source->box_count > MAP_MAX_MODEL_SOLIDS || source->sphere_count > MAP_MAX_MODEL_SOLIDS)
        return fail(error, "%u boxes and %u spheres are past the limit of %d each", source->box_count,
                    source->sphere_count, MAP_MAX_MODEL_SOLIDS);
    return true;
}

static bool check_numbers(const struct map_model_source *source, struct error *error) {
    const char *cause = "has a number that is not finite or is beyond 1,000 km";
    for (uint32_t i = 0; i < source->sphere_count; i++)
        if (!point_fits(map_vec3(source->spheres[i].centre)) || !coordinate_fits(source->spheres[i].radius))
            return fail(error, "sphere %u %s", i, cause);
    for (uint32_t i = 0; i < source->box_count; i++)
        if (!point_fits(map_vec3(source->boxes[i].min)) || !point_fits(map_vec3(source->boxes[i].max)))
            return fail(error, "box %u %s", i, cause);
    for (uint32_t i = 0; i < 3 * source->face_count; i++) {
        uint32_t corner = source->corners[i];
        if (corner >= source->vertex_count)
            return fail(error, "face %u uses vertex %u of %u", i / 3, corner, source->vertex_count);
        if (!point_fits(map_vec3(source->vertices[corner])))
            return fail(error, "vertex %u %s", corner, cause);
    }
    const struct map_physics *physics = source->physics;
    if (physics &&
        !isfinite((double)physics->mass + physics->turn_mass + physics->air_resistance + physics->elasticity +
                  physics->percent_submerged + physics->uproot_limit + physics->damage_multiplier))
        return fail(error, "its physics has a number that is not finite");
    return true;
}

static uint32_t merge_vertex(struct mesh *mesh, const struct map_model_source *source, uint32_t index) {
    if (mesh->merged[index] == NONE) {
        struct map_vertex vertex = source->vertices[index];
        float coordinates[3] = {vertex.x + 0.0f, vertex.y + 0.0f, vertex.z + 0.0f}; // Makes -0 into 0.
        uint32_t words[3];
        memcpy(words, coordinates, sizeof words);
        mesh->merged[index] = triples_number(&mesh->vertices, words);
    }
    return mesh->merged[index];
}

static void add_face(struct mesh *mesh, const struct map_model_source *source, uint32_t face) {
    const uint32_t *corners = &source->corners[3 * (size_t)face];
    vec3 a = map_vec3(source->vertices[corners[0]]), b = map_vec3(source->vertices[corners[1]]),
         c = map_vec3(source->vertices[corners[2]]);
    if (v3_length2(v3_cross(v3_sub(b, a), v3_sub(c, a))) == 0)
        return;
    uint32_t merged[5], lowest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        merged[i] = merge_vertex(mesh, source, corners[i]);
        lowest = merged[i] < merged[lowest] ? i : lowest;
    }
    // A face is the same whichever corner it starts at.
    merged[3] = merged[0];
    merged[4] = merged[1];
    uint32_t next = mesh->faces.count;
    if (triples_number(&mesh->faces, merged + lowest) != next)
        return;
    mesh->surfaces[next] = source->surfaces ? source->surfaces[face] : 0;
    mesh->items[next] = (struct tree_item){vertex_from(v3_min(a, v3_min(b, c))), next,
                                           vertex_from(v3_max(a, v3_max(b, c))), MAP_PART_FACE};
}

// Files in the wild hold boxes with their corners swapped and spheres of negative radius.
static struct map_box tidy_box(struct map_box box) {
    vec3 a = map_vec3(box.min), b = map_vec3(box.max);
    return (struct map_box){vertex_from(v3_min(a, b)), vertex_from(v3_max(a, b)), box.surface & 0xff};
}

static struct map_sphere tidy_sphere(struct map_sphere sphere) {
    return (struct map_sphere){sphere.centre, fabsf(sphere.radius), sphere.surface & 0xff};
}

// Vertices are stored in the order in which the tree's faces first use them, to keep neighbours together.
static void store_mesh(struct map_tree *tree, struct mesh *mesh, uint32_t item_count) {
    struct map_face *face = (struct map_face *)tree_faces(tree);
    struct map_vertex *vertices = (struct map_vertex *)tree_vertices(tree);
    uint32_t *stored_at = mesh->merged, stored_count = 0;
    memset(stored_at, 0xff, mesh->vertices.count * sizeof *stored_at);
    for (const struct tree_item *item = mesh->items; item < mesh->items + item_count; item++) {
        if (item->kind != MAP_PART_FACE)
            continue;
        uint16_t corners[3];
        for (int i = 0; i < 3; i++) {
            uint32_t vertex = mesh->faces.items[item->index][i];
            if (stored_at[vertex] == NONE) {
                memcpy(&vertices[stored_count], mesh->vertices.items[vertex], sizeof *vertices);
                stored_at[vertex] = stored_count++;
            }
            corners[i] = (uint16_t)stored_at[vertex];
        }
        *face++ = (struct map_face){corners[0], corners[1], corners[2], mesh->surfaces[item->index], 0};
    }
}

static struct owned_tree build(struct mesh *mesh, const struct map_model_source *source) {
    uint32_t count = mesh->faces.count;
    for (uint32_t i = 0; i < source->box_count; i++) {
        struct map_box box = tidy_box(source->boxes[i]);
        mesh->items[count++] = (struct tree_item){box.min, i, box.max, MAP_PART_BOX};
    }
    for (uint32_t i = 0; i < source->sphere_count; i++) {
        struct map_sphere sphere = tidy_sphere(source->spheres[i]);
        aabb box = aabb_around(map_vec3(sphere.centre), v3_splat(sphere.radius));
        mesh->items[count++] = tree_item_make(box, MAP_PART_SPHERE, i);
    }
    struct owned_tree owned = tree_build(mesh->items, count,
                                         (struct map_tree){.id = source->id,
                                                           .face_count = mesh->faces.count,
                                                           .vertex_count = mesh->vertices.count,
                                                           .box_count = source->box_count,
                                                           .sphere_count = source->sphere_count});
    if (!owned.tree)
        return owned;
    store_mesh(owned.tree, mesh, count);
    for (uint32_t i = 0; i < source->box_count; i++)
        ((struct map_box *)tree_boxes(owned.tree))[i] = tidy_box(source->boxes[i]);
    for (uint32_t i = 0; i < source->sphere_count; i++)
        ((struct map_sphere *)tree_spheres(owned.tree))[i] = tidy_sphere(source->spheres[i]);
    return owned;
}

static struct owned_tree make_tree(const struct map_model_source *source, struct error *error) {
    struct mesh mesh = {0};
    struct owned_tree owned = {0};
    bool ready = mesh_create(&mesh, source);
    for (uint32_t face = 0; ready && face < source->face_count; face++)
        add_face(&mesh, source, face);
    if (mesh.vertices.count > MAP_MAX_MODEL_VERTICES) {
        error_set(error, "%u distinct vertices are past the limit of %d", mesh.vertices.count,
                  MAP_MAX_MODEL_VERTICES);
    } else {
        if (ready)
            owned = build(&mesh, source);
        if (!owned.tree)
            error_set(error, "out of memory");
    }
    mesh_destroy(&mesh);
    return owned;
}

struct map_model model_view(const struct map_tree *tree) {
    return (struct map_model){.id = tree->id,
                              .name = "",
                              .spheres = tree_spheres(tree),
                              .boxes = tree_boxes(tree),
                              .vertices = tree_vertices(tree),
                              .faces = tree_faces(tree),
                              .sphere_count = tree->sphere_count,
                              .box_count = tree->box_count,
                              .vertex_count = tree->vertex_count,
                              .face_count = tree->face_count,
                              .bounds = tree_bounds(tree),
                              .tree = tree};
}

// Exporters leave junk in the bounds of empty records, and no hit depends on them.
static struct map_bounds choose_bounds(const struct map_bounds *stated, aabb parts) {
    if (stated && point_fits(map_vec3(stated->min)) && point_fits(map_vec3(stated->max)) &&
        point_fits(map_vec3(stated->centre)) && coordinate_fits(stated->radius))
        return *stated;
    return (struct map_bounds){vertex_from(parts.min), vertex_from(parts.max),
                               vertex_from(aabb_centre(parts)), (float)v3_length(aabb_half(parts))};
}

struct map_model *map_model_create(const struct map_model_source *source, struct error *error) {
    if (!check_counts(source, error) || !check_numbers(source, error))
        return NULL;
    struct owned_tree tree = make_tree(source, error);
    if (!tree.tree)
        return NULL;
    struct owned_model *owned = calloc(1, sizeof *owned);
    if (!owned) {
        free(tree.memory);
        error_set(error, "out of memory");
        return NULL;
    }
    owned->tree_memory = tree.memory;
    owned->model = model_view(tree.tree);
    owned->model.stored = choose_bounds(source->stored, owned->model.bounds);
    text_copy(owned->name, sizeof owned->name, source->name ? source->name : "");
    owned->model.name = owned->name;
    if (source->physics) {
        owned->physics = *source->physics;
        owned->model.physics = &owned->physics;
    }
    return &owned->model;
}

void map_model_destroy(struct map_model *model) {
    if (model)
        free(((struct owned_model *)model)->tree_memory);
    free(model);
}
