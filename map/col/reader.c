#include "map/col/reader.h"

#include <stdarg.h>
#include <stdlib.h>

void reader_blame(const struct reader *reader, size_t offset, const char *cause, ...) {
    char text[sizeof reader->error->text];
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(text, sizeof text, cause, arguments);
    va_end(arguments);
    error_set(reader->error, "at offset %zu: %s", offset, text);
}

const uint8_t *reader_take(struct reader *reader, uint32_t count, size_t item_size, const char *what) {
    uint64_t wanted = (uint64_t)count * item_size;
    size_t left = reader->at < reader->size ? reader->size - reader->at : 0;
    if (wanted > left) {
        reader_blame(reader, reader->at, "truncated: %llu bytes are needed for %s, and %zu are left",
                     (unsigned long long)wanted, what, left);
        return NULL;
    }
    reader->at += (size_t)wanted;
    return wanted ? reader->bytes + reader->at - wanted : reader->bytes;
}

bool draft_allocate(struct model_draft *draft, struct error *error) {
    struct map_model_source *source = &draft->source;
    source->spheres = draft->spheres = calloc((size_t)source->sphere_count + 1, sizeof *draft->spheres);
    source->boxes = draft->boxes = calloc((size_t)source->box_count + 1, sizeof *draft->boxes);
    source->vertices = draft->vertices = calloc((size_t)source->vertex_count + 1, sizeof *draft->vertices);
    source->corners = draft->corners = calloc((size_t)source->face_count + 1, 3 * sizeof *draft->corners);
    source->surfaces = draft->surfaces = calloc((size_t)source->face_count + 1, sizeof *draft->surfaces);
    return (draft->spheres && draft->boxes && draft->vertices && draft->corners && draft->surfaces) ||
           fail(error, "out of memory");
}

void draft_free(struct model_draft *draft) {
    free(draft->spheres);
    free(draft->boxes);
    free(draft->vertices);
    free(draft->corners);
    free(draft->surfaces);
    *draft = (struct model_draft){0};
}
