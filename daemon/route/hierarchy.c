// The searches. contraction.c makes the hierarchy.
#include "daemon/route/hierarchy.h"

#include <math.h>

#define NO_PARENT UINT32_MAX

struct search_label {
    uint32_t round; // It is stale unless this is the search's.
    float cost;
    uint32_t parent;
    uint32_t name; // Of the arc from the parent; with none, the index of the end.
};

void hierarchy_search_free(struct hierarchy_search *search) {
    array_free(&search->labels[SEARCH_FORWARD]);
    array_free(&search->labels[SEARCH_BACKWARD]);
    array_free(&search->heap);
    array_free(&search->stack);
}

static void begin_round(const struct hierarchy *hierarchy, struct hierarchy_search *search,
                        enum search_direction direction) {
    if (++search->rounds[direction] == 0) {
        search->labels[direction].count = 0;
        search->rounds[direction] = 1;
    }
    array_pad(&search->labels[direction], hierarchy->vertex_count);
    search->heap.count = 0;
}

static inline void offer(struct hierarchy_search *search, struct search_label *labels, uint32_t rank,
                         struct search_label label) {
    if (labels[rank].round != label.round || label.cost < labels[rank].cost) {
        labels[rank] = label;
        heap_push(&search->heap, (struct costed_vertex){label.cost, rank});
    }
}

// "Stall on demand": if a higher vertex leads down to this one more cheaply, no best path goes up from here.
static inline bool is_stalled(const struct upward_arc *arc, const struct upward_arc *end,
                              const struct search_label *labels, struct search_label label) {
    for (; arc < end; arc++)
        if (labels[arc->other].round == label.round && labels[arc->other].cost + arc->cost < label.cost)
            return true;
    return false;
}

static void sweep(const struct hierarchy *hierarchy, struct hierarchy_search *search,
                  enum search_direction direction, const struct path_end *ends, size_t count, bool meets) {
    begin_round(hierarchy, search, direction);
    struct search_label *labels = search->labels[direction].items;
    const struct search_label *others = search->labels[!direction].items;
    const struct upward_arc *arcs = hierarchy->arcs.items;
    uint32_t round = search->rounds[direction];
    for (size_t i = 0; i < count; i++)
        offer(search, labels, hierarchy->rank_of_vertex[ends[i].vertex],
              (struct search_label){round, ends[i].cost, NO_PARENT, (uint32_t)i});
    while (search->heap.count > 0) {
        struct costed_vertex next = heap_pop(&search->heap);
        uint32_t rank = next.vertex;
        if (next.cost >= search->cost)
            break;
        if (next.cost > labels[rank].cost)
            continue;
        if (meets && others[rank].round == search->rounds[!direction] &&
            next.cost + others[rank].cost < search->cost) {
            search->cost = next.cost + others[rank].cost;
            search->meeting = rank;
        }
        const uint32_t *first = &hierarchy->first_arcs[2 * rank];
        if (is_stalled(arcs + first[!direction], arcs + first[!direction + 1], labels, labels[rank]))
            continue;
        for (const struct upward_arc *arc = arcs + first[direction]; arc < arcs + first[direction + 1]; arc++)
            offer(search, labels, arc->other,
                  (struct search_label){round, next.cost + arc->cost, rank, arc->name});
    }
}

void hierarchy_spread(const struct hierarchy *hierarchy, struct hierarchy_search *search,
                      enum search_direction direction, const struct path_end *ends, size_t count) {
    search->cost = INFINITY;
    sweep(hierarchy, search, direction, ends, count, false);
}

bool hierarchy_meet(const struct hierarchy *hierarchy, struct hierarchy_search *search,
                    enum search_direction direction, const struct path_end *ends, size_t count, float bound) {
    search->cost = bound;
    sweep(hierarchy, search, direction, ends, count, true);
    return search->cost < bound;
}

// Empties the stack, whose top is the first arc.
static void unpack(const struct hierarchy *hierarchy, name_list *stack, name_list *names) {
    while (stack->count > 0) {
        uint32_t name = stack->items[--stack->count];
        while (name & SHORTCUT_BIT) {
            const struct shortcut *shortcut = &hierarchy->shortcuts.items[name & ~SHORTCUT_BIT];
            array_push(stack, shortcut->halves[1]);
            name = shortcut->halves[0];
        }
        array_push(names, name);
    }
}

void hierarchy_trace(const struct hierarchy *hierarchy, struct hierarchy_search *search, name_list *names,
                     size_t chosen[2]) {
    for (enum search_direction direction = SEARCH_FORWARD; direction <= SEARCH_BACKWARD; direction++) {
        const struct search_label *labels = search->labels[direction].items,
                                  *label = &labels[search->meeting];
        for (; label->parent != NO_PARENT; label = &labels[label->parent]) {
            array_push(&search->stack, label->name);
            if (direction == SEARCH_BACKWARD)
                unpack(hierarchy, &search->stack, names);
        }
        unpack(hierarchy, &search->stack, names);
        chosen[direction] = label->name;
    }
}
