#include "client-component/mirror/shards.h"

#include "client-component/mirror/mirror.h"
#include "client-component/settings/settings.h"
#include "common/text.h"

#include <string.h>

enum { REMEMBERED_LIMIT = 4 * SPACE_SHARDS_LIMIT, HIGHEST_NUMBER = INT32_MAX / FIRST_FOREIGN_ID };

struct shard {
    uint32_t identity;
    int number; // The high half of its foreign ids.
    bool present;
    char name[SHARD_NAME_SIZE];
};

static ARRAY(struct shard) known; // Oldest first.
static int last_number;

static struct shard *find(uint32_t identity) {
    ARRAY_EACH (shard, &known)
        if (shard->identity == identity)
            return shard;
    return NULL;
}

static struct shard *find_number(int number) {
    ARRAY_EACH (shard, &known)
        if (shard->number == number)
            return shard;
    return NULL;
}

static void forget_oldest_absent(void) {
    size_t index = 0;
    while (index + 1 < known.count && known.items[index].present)
        index++;
    known.count--;
    memmove(&known.items[index], &known.items[index + 1], (known.count - index) * sizeof *known.items);
}

static struct shard *find_or_add(uint32_t identity) {
    struct shard *shard = find(identity);
    if (shard)
        return shard;
    if (known.count == REMEMBERED_LIMIT)
        forget_oldest_absent();
    do {
        last_number = last_number % (HIGHEST_NUMBER - 1) + 1;
    } while (find_number(last_number));
    return array_try_push(&known, (struct shard){identity, last_number}) ? &known.items[known.count - 1]
                                                                         : NULL;
}

void shards_update(const struct shard_name *shards, size_t count) {
    ARRAY_EACH (shard, &known)
        shard->present = false;
    for (size_t i = 0; i < count; i++) {
        struct shard *shard =
            shards[i].identity == mirror_identity() ? NULL : find_or_add(shards[i].identity);
        if (shard) {
            shard->present = true;
            text_copy(shard->name, sizeof shard->name, shards[i].name);
        }
    }
}

size_t shards_peers(uint32_t peers[SPACE_SHARDS_LIMIT]) {
    size_t count = 0;
    ARRAY_EACH (shard, &known)
        if (shard->present && count < SPACE_SHARDS_LIMIT)
            peers[count++] = shard->identity;
    return count;
}

bool shards_is_present(uint32_t identity) {
    const struct shard *shard = find(identity);
    return shard && shard->present;
}

const char *shards_name(uint32_t identity) {
    if (identity == mirror_identity())
        return settings()->name;
    const struct shard *shard = find(identity);
    return shard ? shard->name : "";
}

// The same for as long as that shard runs.
static int foreign_id_of(uint32_t identity, int id) {
    const struct shard *shard = find_or_add(identity);
    return (shard ? shard->number : HIGHEST_NUMBER) * FIRST_FOREIGN_ID + (id & (FIRST_FOREIGN_ID - 1));
}

int shards_hit_id(const struct party *party) {
    switch (party->type) {
    case HIT_OBJECT:
    case HIT_STATIC: {
        const struct mirror_body *body = mirror_by_handle(party->handle);
        return body ? body->id : NO_BODY_ID;
    }
    case HIT_PLAYER:
    case HIT_VEHICLE:
    case HIT_ACTOR: {
        uint32_t identity = handle_identity(party->handle);
        return identity == mirror_identity() ? party->id : foreign_id_of(identity, party->id);
    }
    default:
        return party->id;
    }
}

bool shards_split_id(int foreign_id, uint32_t *identity, int *id) {
    const struct shard *shard = find_number(foreign_id / FIRST_FOREIGN_ID);
    if (!shard)
        return false;
    *identity = shard->identity;
    *id = foreign_id % FIRST_FOREIGN_ID;
    return true;
}

void shards_stop(void) {
    array_free(&known);
    last_number = 0;
}
