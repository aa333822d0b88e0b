// The databases of other tools. For programs only.
#pragma once

#include "map/bake/builder.h"
#include "map/col/reader.h"

// Each adds the whole database, or fails with the offset and the cause.
bool cadb_read(struct reader *reader, struct map_builder *builder);

// Paths that are whole but make no sense are left out. `warning` is empty at first, and then says why.
bool world_db_read(struct reader *reader, struct map_builder *builder, struct error *warning);
