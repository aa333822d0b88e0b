// Collision that this server has in files of its own. The daemon is sent the bytes, so it may run anywhere.
#pragma once

#include "map/model.h"

enum { MODEL_FILE_BYTES_LIMIT = 64 << 20 };

enum model_load { MODEL_NO_FILE = -1, MODEL_NO_COLLISION = 0, MODEL_LOADED = 1 };

// Takes the collision of a .dff or a .col for a negative id, in place of any earlier. A failure is logged.
enum model_load custom_model_load(int32_t model, const char *path);

// Before the daemon is asked about a negative id: reads the file that AddSimpleModel gave it, if that was
// never tried, and sends what the daemon lacks. False if the daemon did not take it.
bool custom_model_prepare(int32_t model);

// For a negative id that the daemon knows: if only another shard has its file, keeps a copy of the collision,
// so that this server's bodies can be rebuilt without that shard. False if the daemon did not answer.
bool custom_model_borrow(int32_t model);

// NULL if this server has none of its own. It lasts until the component stops.
const struct map_model *custom_model_collision(int32_t model);

void custom_models_connected(bool resumed);
void custom_models_stop(void);
