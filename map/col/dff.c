// A .dff is a tree of chunks: a type, a size and a version, then the contents.
#include "map/col/reader.h"

enum {
    CHUNK_HEADER_SIZE = 12,
    CHUNK_EXTENSION = 0x03,
    CHUNK_CLUMP = 0x10,
    CHUNK_ANIMATIONS = 0x2b,
    CHUNK_GAME_COLLISION = 0x253f2fa, // As in the game's vehicles; some exporters use it for objects too.
    CHUNK_SAMP_COLLISION = 0x253f2ff,
};

enum outcome { FOUND, ABSENT, DAMAGED };

// Searches from `reader->at` up to `end`. A tool that adds collision may leave the clump's size as it was,
// so a clump's chunks are taken as if they followed it.
static enum outcome search(struct reader *reader, size_t end, bool in_extension, size_t *record_size) {
    while (reader->at < end && end - reader->at >= CHUNK_HEADER_SIZE) {
        const uint8_t *header = reader->bytes + reader->at;
        uint32_t type = get_u32(header), size = get_u32(header + 4);
        if (type == 0) // Padding, from an archive.
            break;
        reader->at += CHUNK_HEADER_SIZE;
        if (type == CHUNK_CLUMP)
            continue;
        size_t left = reader->size - reader->at, held = size < left ? size : left;
        // The COL reader judges a record that is cut short.
        if ((type == CHUNK_SAMP_COLLISION || type == CHUNK_GAME_COLLISION) && size) {
            *record_size = held;
            return FOUND;
        }
        size_t start = reader->at;
        if (type == CHUNK_EXTENSION && !in_extension) {
            enum outcome outcome = search(reader, start + held, true, record_size);
            if (outcome != ABSENT)
                return outcome;
        }
        reader->at = start;
        if (!reader_take(reader, size, 1, "a chunk"))
            return DAMAGED;
    }
    return ABSENT;
}

bool map_dff_collision(const void *dff, size_t size, const void **record, size_t *record_size,
                       struct error *error) {
    struct reader reader = {dff, size, 0, error};
    uint32_t first = size >= CHUNK_HEADER_SIZE ? get_u32(dff) : 0;
    if (first != CHUNK_CLUMP && first != CHUNK_ANIMATIONS)
        return reader_fail(&reader, 0, "this is not a .dff model");
    enum outcome outcome = search(&reader, size, false, record_size);
    if (outcome == FOUND)
        *record = reader.bytes + reader.at;
    if (outcome == ABSENT && get_u32(reader.bytes + 4) > size - CHUNK_HEADER_SIZE)
        return reader_fail(&reader, 4, "truncated: the model declares %u bytes, and %zu are left",
                           get_u32(reader.bytes + 4), size - CHUNK_HEADER_SIZE);
    return outcome == ABSENT ? fail(error, MAP_NO_COLLISION) : outcome == FOUND;
}
