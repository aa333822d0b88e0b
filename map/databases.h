// The databases of other tools. For programs only.
#pragma once

#include "map/builder.h"
#include "map/load.h"
#include "map/reader.h"

// Tells the format, and its version, by the first bytes.
enum map_format database_format(const uint8_t *bytes, size_t size, uint32_t *version);

// Each adds the whole database, or fails with the offset and the cause.
bool cadb_read(struct reader *reader, struct map_builder *builder);
bool world_db_read(struct reader *reader, struct map_builder *builder);
