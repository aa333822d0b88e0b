// Every getter and setter, ready to be called with nothing of the stand-in host in between.
#pragma once

#include "tests/component/shard.h"

enum { ACCESSORS_LIMIT = 64, ACCESSOR_PARAMS = 10 };

struct accessors {
    void *amx;
    size_t count, getters; // The getters come first.
    struct accessor {
        host_native run;
        int32_t params[ACCESSOR_PARAMS];
    } all[ACCESSORS_LIMIT];
};

// Makes a shown ball, a zone and a character for them to work on.
void accessors_prepare(struct accessors *accessors, struct shard shard);

void accessors_call(const struct accessors *accessors, size_t from, size_t to);
