// What a step has for the players of its shards.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

// What is past this waits for the next step.
enum { STEP_ORDERS_LIMIT = 8192 };

enum { EVERY_SHARD = 0 };

struct shard_order {
    uint32_t identity;
    struct object_order order;
};

typedef ARRAY(struct shard_order) order_list;
