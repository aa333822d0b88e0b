// The game's collision records, versions 1 to 3. Nothing here aborts.
#pragma once

#include "map/col/reader.h"

// Whether a record starts here. A file's run of records ends at anything else.
bool col_is_next(const struct reader *reader);

// Reads one record and moves past it. The draft gets the record's name, and its id, which is often junk.
// Free the draft after a failure too.
bool col_read(struct reader *reader, struct model_draft *draft);
