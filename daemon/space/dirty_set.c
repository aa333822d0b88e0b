#include "daemon/space/dirty_set.h"

// The other marks. The two of the queues outlive a body, as its slot's place in them does.
enum {
    PACED_BODY = 8,
    UNLISTED = 16,
    UNTOLD = 32,
    IN_PROMPT = 64,
    IN_PACED = 128,
    IN_QUEUES = IN_PROMPT | IN_PACED,
};

enum { SMALL_IDS = 1 << 18 };

void dirty_set_free(struct dirty_set *dirty) {
    for (struct lane *lane = dirty->lanes; lane < dirty->lanes + COUNT_OF(dirty->lanes); lane++) {
        array_free(&lane->queue);
        array_free(&lane->destroyed);
        array_free(&lane->records);
        for (int kind = 0; kind < RECORD_KIND_COUNT; kind++) {
            array_free(&lane->small_ids[kind]);
            table_free(&lane->large_ids[kind]);
        }
    }
    array_free(&dirty->marks);
    array_free(&dirty->wanted);
}

void dirty_set_mark(struct dirty_set *dirty, enum lane_kind lane, uint32_t slot, unsigned marks) {
    array_pad(&dirty->marks, slot + 1);
    uint8_t *held = &dirty->marks.items[slot];
    if (lane == LANE_PACED && marks & DIRTY_BODY) {
        if (!(*held & IN_PACED))
            array_push(&dirty->lanes[LANE_PACED].queue, slot);
        *held |= PACED_BODY | IN_PACED;
    } else if (*held & UNTOLD && !(marks & DIRTY_BODY)) {
        *held |= marks; // They go with the body.
    } else {
        if (!(*held & IN_PROMPT))
            array_push(&dirty->lanes[LANE_PROMPT].queue, slot);
        *held |= marks | IN_PROMPT;
    }
}

void dirty_set_add_body(struct dirty_set *dirty, enum lane_kind lane, uint32_t slot, bool own) {
    dirty_set_mark(dirty, lane, slot, DIRTY_BODY);
    dirty->marks.items[slot] |= (lane == LANE_PROMPT ? UNLISTED : 0) | (own ? 0 : UNTOLD);
    dirty->unlisted += lane == LANE_PROMPT;
    dirty->untold += !own;
}

// Clears the marks of a body, and returns those that there were.
static unsigned clear(struct dirty_set *dirty, uint32_t slot) {
    if (slot >= dirty->marks.count)
        return 0;
    unsigned marks = dirty->marks.items[slot];
    dirty->marks.items[slot] &= IN_QUEUES;
    dirty->unlisted -= (marks & UNLISTED) != 0;
    dirty->untold -= (marks & UNTOLD) != 0;
    return marks;
}

void dirty_set_remove_body(struct dirty_set *dirty, enum lane_kind lane, uint32_t slot, uint64_t handle) {
    if (!(clear(dirty, slot) & UNTOLD))
        array_push(&dirty->lanes[lane].destroyed, handle);
}

void dirty_set_unmark_move(struct dirty_set *dirty, uint32_t slot) {
    if (slot < dirty->marks.count)
        dirty->marks.items[slot] &= ~DIRTY_MOVE;
}

void dirty_set_mark_record(struct dirty_set *dirty, enum lane_kind lane, struct record_key key) {
    struct lane *to = &dirty->lanes[lane];
    if (key.id < SMALL_IDS) {
        array_pad(&to->small_ids[key.kind], key.id + 1);
        if (to->small_ids[key.kind].items[key.id])
            return;
        to->small_ids[key.kind].items[key.id] = true;
    } else {
        if (table_get(&to->large_ids[key.kind], key.id) != TABLE_ABSENT)
            return;
        table_set(&to->large_ids[key.kind], key.id, 2 * (uint32_t)to->records.count);
        // This lane may tell of it first.
        struct table *other = &dirty->lanes[!lane].large_ids[key.kind];
        if (table_get(other, key.id) != TABLE_ABSENT)
            table_set(other, key.id, table_get(other, key.id) & ~1u);
    }
    array_push(&to->records, key);
}

void dirty_set_add_record(struct dirty_set *dirty, enum lane_kind lane, struct record_key key) {
    struct table *ids = &dirty->lanes[lane].large_ids[key.kind];
    bool waits = table_get(ids, key.id) != TABLE_ABSENT ||
                 table_get(&dirty->lanes[!lane].large_ids[key.kind], key.id) != TABLE_ABSENT;
    dirty_set_mark_record(dirty, lane, key);
    if (!waits && key.id >= SMALL_IDS)
        table_set(ids, key.id, table_get(ids, key.id) | 1);
}

void dirty_set_remove_record(struct dirty_set *dirty, enum lane_kind lane, struct record_key key) {
    struct lane *from = &dirty->lanes[lane];
    uint32_t entry = table_get(&from->large_ids[key.kind], key.id);
    if (entry == TABLE_ABSENT || !(entry & 1)) {
        dirty_set_mark_record(dirty, lane, key);
        return;
    }
    struct record_key last = from->records.items[from->records.count - 1];
    struct table *ids = &from->large_ids[last.kind];
    if (last.id >= SMALL_IDS)
        table_set(ids, last.id, (entry & ~1u) | (table_get(ids, last.id) & 1));
    array_swap_remove(&from->records, entry / 2);
    table_remove(&from->large_ids[key.kind], key.id);
}

struct record_key lane_take_record(struct lane *lane) {
    struct record_key key = lane->records.items[--lane->records.count];
    if (key.id < SMALL_IDS)
        lane->small_ids[key.kind].items[key.id] = false;
    else
        table_remove(&lane->large_ids[key.kind], key.id);
    return key;
}

bool dirty_set_is_untold(const struct dirty_set *dirty, uint32_t slot) {
    return slot < dirty->marks.count && dirty->marks.items[slot] & UNTOLD;
}

void dirty_set_hasten_destroyed(struct dirty_set *dirty) {
    array_append(&dirty->lanes[LANE_PROMPT].destroyed, &dirty->lanes[LANE_PACED].destroyed);
    dirty->lanes[LANE_PACED].destroyed.count = 0;
}

void dirty_set_hasten_records(struct dirty_set *dirty) {
    while (dirty->lanes[LANE_PACED].records.count > 0)
        dirty_set_mark_record(dirty, LANE_PROMPT, lane_take_record(&dirty->lanes[LANE_PACED]));
}

static unsigned take_whole(struct dirty_set *dirty, uint32_t slot) {
    return DIRTY_BODY | (clear(dirty, slot) & DIRTY_MOVE);
}

unsigned dirty_set_take_untold(struct dirty_set *dirty, uint32_t slot) {
    return dirty_set_is_untold(dirty, slot) ? take_whole(dirty, slot) : 0;
}

static uint32_t pop(struct lane *lane) {
    uint32_t slot = lane->queue.items[lane->head++];
    size_t left = lane_length(lane);
    if (lane->head >= left) {
        memmove(lane->queue.items, lane->queue.items + lane->head, left * sizeof *lane->queue.items);
        lane->queue.count = left;
        lane->head = 0;
    }
    return slot;
}

uint32_t dirty_set_take(struct dirty_set *dirty, enum lane_kind lane, unsigned *marks) {
    uint32_t slot = pop(&dirty->lanes[lane]);
    uint8_t *held = &dirty->marks.items[slot];
    *held &= lane == LANE_PACED ? ~IN_PACED : ~IN_PROMPT;
    dirty->taken += lane == LANE_PROMPT;
    *marks = 0;
    if (*held & (lane == LANE_PACED ? PACED_BODY : DIRTY_BODY)) {
        *marks = take_whole(dirty, slot);
    } else if (lane == LANE_PROMPT && !(*held & UNTOLD)) {
        *marks = *held & (DIRTY_MOTION | DIRTY_MOVE);
        *held &= ~*marks;
    }
    return slot;
}
