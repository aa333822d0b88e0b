// The databases of other tools. For programs only.
#pragma once

#include "map/bake/builder.h"
#include "map/col/reader.h"

// Each adds the whole database, or fails with the offset and the cause.
bool cadb_read(struct reader *reader, struct map_builder *builder);
bool world_db_read(struct reader *reader, struct map_builder *builder);
