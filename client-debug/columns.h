// Text for people, in aligned columns. Control characters in a cell are escaped.
#pragma once

#include "common/buffer.h"
#include "world/explain.h"

// All zeros is empty.
struct columns {
    byte_buffer cells; // Each ends in a tab, or in a newline if it is the last of its row.
};

// A whole row, its cells set apart by tabs. For headings: nothing in it is escaped.
void columns_heading(struct columns *columns, const char *row);

PRINTF_LIKE(2, 3) void columns_add(struct columns *columns, const char *format, ...);
void columns_end_row(struct columns *columns);

// A row of two cells.
PRINTF_LIKE(3, 4) void columns_pair(struct columns *columns, const char *name, const char *format, ...);

// Writes to standard output, and frees them.
void columns_print(struct columns *columns);

// "1.5, -2, 0.333": to the millimetre.
struct phrase show_vector(vec3 vector);

// "all", or the number.
struct phrase show_layer(int32_t layer);

// "12.5 of 1024 MB", in the 2^20 bytes of max_space_memory; or "-" from a daemon that does not say.
struct phrase show_space_memory(const struct space_status *space);

// "has been in one step for 3.2 s", and the limits that it has met. Empty if all is well.
struct error show_space_trouble(const struct space_status *space);
