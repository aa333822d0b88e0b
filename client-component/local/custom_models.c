#include "client-component/local/custom_models.h"

#include "client-component/link/link.h"
#include "client-component/omp/server.h"
#include "common/table.h"
#include "common/text.h"
#include "protocol/codec.h"

#include <errno.h>
#include <string.h>

struct model_file {
    struct custom_model sent; // Its bytes are ours. None if the file was of no use, or was replaced.
    struct map_model *collision;
    bool delivered;
    bool borrowed; // From another shard. Only its bytes are kept, for a daemon that has lost them.
};

// Replaced definitions stay, because bodies keep the collision that they were made with.
static ARRAY(struct model_file) definitions;
static struct table latest;

static struct model_file *find_definition(int32_t model) {
    uint32_t index = table_get(&latest, (uint32_t)model);
    return index == TABLE_ABSENT ? NULL : &definitions.items[index];
}

static void drop_bytes(struct model_file *definition) {
    free((void *)definition->sent.collision.data);
    definition->sent.collision = (struct bytes){0};
}

static bool add_definition(struct model_file definition) {
    if (!array_try_reserve(&definitions, definitions.count + 1) ||
        !table_try_reserve(&latest, latest.count + 1))
        return false;
    struct model_file *old = find_definition(definition.sent.model);
    if (old)
        drop_bytes(old);
    table_try_set(&latest, (uint32_t)definition.sent.model, (uint32_t)definitions.count);
    return array_try_push(&definitions, definition);
}

static bool read_all(FILE *file, byte_buffer *bytes, struct error *error) {
    enum { CHUNK = 1 << 16 };
    size_t got;
    do {
        if (!array_try_reserve(bytes, bytes->count + CHUNK))
            return fail(error, "out of memory");
        got = fread(bytes->items + bytes->count, 1, CHUNK, file);
        bytes->count += got;
        if (bytes->count > MODEL_FILE_BYTES_LIMIT)
            return fail(error, "the file is over the limit of %d MB", MODEL_FILE_BYTES_LIMIT >> 20);
    } while (got == CHUNK);
    return !ferror(file) || fail(error, "%s", strerror(errno));
}

static bool define_from(int32_t model, const byte_buffer *file, struct error *error) {
    struct bytes record = {file->items, file->count};
    bool is_col = file->count >= 3 && memcmp(file->items, "COL", 3) == 0;
    if (!is_col && !map_dff_collision(file->items, file->count, &record.data, &record.size, error))
        return false;
    if (record.size > CUSTOM_MODEL_BYTES_LIMIT)
        return fail(error, "its collision is over the limit of %d MB", CUSTOM_MODEL_BYTES_LIMIT >> 20);
    const struct model_file *old = find_definition(model);
    if (old && old->collision && old->sent.collision.size == record.size && record.size &&
        memcmp(old->sent.collision.data, record.data, record.size) == 0)
        return true;

    struct map_model *collision = map_model_from_col(model, record.data, record.size, error);
    if (!collision)
        return false;
    void *copy = record.size ? malloc(record.size) : NULL;
    if (copy && add_definition((struct model_file){
                    {model, {memcpy(copy, record.data, record.size), record.size}}, collision}))
        return true;
    free(copy);
    map_model_destroy(collision);
    return fail(error, "out of memory");
}

enum model_load custom_model_load(int32_t model, const char *path) {
    struct error error;
    byte_buffer bytes = {0};
    enum model_load result = MODEL_NO_FILE;
    FILE *file = fopen(path, "rb");
    if (!file)
        error_set(&error, "%s", strerror(errno));
    else if (read_all(file, &bytes, &error))
        result = define_from(model, &bytes, &error) ? MODEL_LOADED : MODEL_NO_COLLISION;
    if (file)
        fclose(file);
    array_free(&bytes);

    // Its bounds are still of use.
    if (result == MODEL_LOADED && !map_model_is_solid(custom_model_collision(model))) {
        error_set(&error, "the collision in the file is empty");
        result = MODEL_NO_COLLISION;
    }
    char shown[512];
    if (result != MODEL_LOADED)
        server_log(SERVER_LOG_WARNING, "custom model %d has no collision: %s: %s", (int)model,
                   text_escape(shown, sizeof shown, path), error.text);
    return result;
}

bool custom_model_prepare(int32_t model) {
    char path[1024];
    const struct model_file *known = find_definition(model);
    if ((!known || known->borrowed) && server_custom_model_path(model, path, sizeof path)) {
        custom_model_load(model, path);
        // An empty definition keeps a bad file from being read, and logged, at each use.
        if (!find_definition(model))
            add_definition((struct model_file){.sent.model = model});
    }
    struct model_file *definition = find_definition(model);
    if (!definition || !definition->collision || definition->delivered)
        return true;
    struct nothing nothing;
    definition->delivered = link_call(METHOD_DEFINE_MODEL, &definition->sent, &nothing);
    return definition->delivered;
}

bool custom_model_borrow(int32_t model) {
    const struct model_file *known = find_definition(model);
    if (known && known->collision)
        return true;
    struct custom_model theirs;
    if (!link_call(METHOD_MODEL_COLLISION, &(struct model_request){model}, &theirs))
        return false;
    size_t size = theirs.collision.size;
    if (size == 0)
        return true;
    void *copy = malloc(size);
    if (copy && add_definition((struct model_file){{model, {memcpy(copy, theirs.collision.data, size), size}},
                                                   .borrowed = true}))
        return true;
    free(copy);
    link_set_query_failed(true);
    return false;
}

const struct map_model *custom_model_collision(int32_t model) {
    const struct model_file *definition = model < 0 ? find_definition(model) : NULL;
    return definition ? definition->collision : NULL;
}

void custom_models_connected(bool resumed) {
    ARRAY_EACH (definition, &definitions)
        if (definition->sent.collision.data && !(resumed && definition->borrowed))
            definition->delivered = link_post(METHOD_DEFINE_MODEL, &definition->sent);
}

void custom_models_stop(void) {
    ARRAY_EACH (definition, &definitions) {
        drop_bytes(definition);
        if (definition->collision)
            map_model_destroy(definition->collision);
    }
    array_free(&definitions);
    table_free(&latest);
}
