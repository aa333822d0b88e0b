// The files of the page, and three.js. embed.py defines them at build time.
#pragma once

#include <stddef.h>

struct asset {
    const char *name, *type, *data;
    size_t size;
};

// Ends with one that has no name.
extern const struct asset viewer_assets[];
