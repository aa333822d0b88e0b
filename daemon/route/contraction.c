// Makes a hierarchy. The vertex that goes next is the one whose shortcuts replace the most arcs.
#include "daemon/route/hierarchy.h"

#include <math.h>

// A witness is a path that makes a shortcut needless. To miss one costs only a spare shortcut.
enum { WITNESS_VERTICES = 200, ESTIMATE_VERTICES = 24 };

// No road network comes near these. Past them, what is left becomes the core.
enum { NEIGHBOUR_PAIRS_LIMIT = 10000, ARCS_SCANNED_LIMIT = 2000000000 };

#define NO_RANK UINT32_MAX

struct live_arc {
    struct upward_arc arc;
    uint32_t hops; // Arcs of the graph that it stands for.
};

struct live_vertex {
    ARRAY(struct live_arc) arcs[2]; // By direction. Once it is taken out, they stay as they were.
    uint32_t level;                 // One more than that of any neighbour that went before it.
    uint32_t round, wanted_in;      // Of witness searches.
    float cost;
};

struct contraction {
    struct hierarchy *hierarchy;
    struct live_vertex *vertices;
    cost_heap heap, order;
    uint32_t round;
    uint64_t arcs_scanned;
};

static struct live_arc *find_arc(struct live_vertex *vertex, enum search_direction direction,
                                 uint32_t other) {
    ARRAY_EACH (live, &vertex->arcs[direction])
        if (live->arc.other == other)
            return live;
    return NULL;
}

// Of two arcs between the same vertices, the cheaper stays.
static void add_arc(struct contraction *state, struct graph_arc arc, uint32_t hops) {
    const uint32_t ends[] = {arc.from, arc.to};
    for (enum search_direction direction = 0; direction < 2 && arc.from != arc.to; direction++) {
        struct live_vertex *vertex = &state->vertices[ends[direction]];
        struct live_arc made = {{ends[!direction], arc.cost, arc.name}, hops};
        struct live_arc *old = find_arc(vertex, direction, made.arc.other);
        if (!old)
            array_push(&vertex->arcs[direction], made);
        else if (arc.cost < old->arc.cost)
            *old = made;
    }
}

// Labels what `start` reaches without passing `avoided`, until it has settled all that this leads to.
static void search_witnesses(struct contraction *state, struct upward_arc start, uint32_t avoided,
                             int effort) {
    struct live_vertex *vertices = state->vertices;
    uint32_t round = ++state->round;
    size_t wanted = vertices[avoided].arcs[SEARCH_FORWARD].count;
    float bound = 0;
    ARRAY_EACH (live, &vertices[avoided].arcs[SEARCH_FORWARD]) {
        vertices[live->arc.other].wanted_in = round;
        bound = fmaxf(bound, start.cost + live->arc.cost);
    }
    vertices[start.other].round = round;
    vertices[start.other].cost = 0;
    state->heap.count = 0;
    heap_push(&state->heap, (struct costed_vertex){0, start.other});
    while (state->heap.count > 0 && effort > 0 && wanted > 0) {
        struct costed_vertex next = heap_pop(&state->heap);
        const struct live_vertex *vertex = &vertices[next.vertex];
        if (next.cost > vertex->cost)
            continue;
        effort--;
        wanted -= vertex->wanted_in == round;
        state->arcs_scanned += vertex->arcs[SEARCH_FORWARD].count;
        ARRAY_EACH (live, &vertex->arcs[SEARCH_FORWARD]) {
            struct live_vertex *other = &vertices[live->arc.other];
            float cost = next.cost + live->arc.cost;
            if (cost <= bound && live->arc.other != avoided &&
                (other->round != round || cost < other->cost)) {
                other->round = round;
                other->cost = cost;
                heap_push(&state->heap, (struct costed_vertex){cost, live->arc.other});
            }
        }
    }
}

struct arc_tally {
    float arcs, hops;
};

// Counts the shortcuts that taking the vertex out needs, and perhaps makes them.
static struct arc_tally bypass(struct contraction *state, uint32_t index, bool makes) {
    struct hierarchy *hierarchy = state->hierarchy;
    const struct live_vertex *vertex = &state->vertices[index];
    struct arc_tally tally = {0};
    ARRAY_EACH (in, &vertex->arcs[SEARCH_BACKWARD]) {
        search_witnesses(state, in->arc, index, makes ? WITNESS_VERTICES : ESTIMATE_VERTICES);
        ARRAY_EACH (out, &vertex->arcs[SEARCH_FORWARD]) {
            const struct live_vertex *end = &state->vertices[out->arc.other];
            float cost = in->arc.cost + out->arc.cost;
            if (end->round == state->round && end->cost <= cost)
                continue;
            tally.arcs++;
            tally.hops += (float)(in->hops + out->hops);
            if (!makes)
                continue;
            uint32_t name = SHORTCUT_BIT | (uint32_t)hierarchy->shortcuts.count;
            array_push(&hierarchy->shortcuts, (struct shortcut){{in->arc.name, out->arc.name}});
            add_arc(state, (struct graph_arc){in->arc.other, out->arc.other, cost, name},
                    in->hops + out->hops);
        }
    }
    return tally;
}

// The level, plus what is added over what goes, in arcs and in hops.
static float priority_of(struct contraction *state, uint32_t index) {
    const struct live_vertex *vertex = &state->vertices[index];
    if (vertex->arcs[0].count * vertex->arcs[1].count > NEIGHBOUR_PAIRS_LIMIT)
        return INFINITY;
    struct arc_tally added = bypass(state, index, false), gone = {1, 1};
    for (int direction = 0; direction < 2; direction++) {
        ARRAY_EACH (live, &vertex->arcs[direction]) {
            gone.arcs++;
            gone.hops += (float)live->hops;
        }
    }
    return (float)vertex->level + (added.arcs + 1) / gone.arcs + (added.hops + 1) / gone.hops;
}

static void take_out(struct contraction *state, uint32_t index) {
    const struct live_vertex *vertex = &state->vertices[index];
    bypass(state, index, true);
    state->hierarchy->rank_of_vertex[index] = state->hierarchy->first_core++;
    for (enum search_direction direction = 0; direction < 2; direction++) {
        ARRAY_EACH (live, &vertex->arcs[direction]) {
            struct live_vertex *other = &state->vertices[live->arc.other];
            size_t place = (size_t)(find_arc(other, !direction, index) - other->arcs[!direction].items);
            array_swap_remove(&other->arcs[!direction], place);
            other->level = other->level > vertex->level ? other->level : vertex->level + 1;
        }
    }
}

// A priority is worked out again only when its vertex comes to the front.
static void contract(struct contraction *state, const atomic_bool *stop) {
    for (uint32_t index = 0; index < state->hierarchy->vertex_count && !*stop; index++)
        heap_push(&state->order, (struct costed_vertex){priority_of(state, index), index});
    while (state->order.count > 0 && !*stop && state->arcs_scanned < ARCS_SCANNED_LIMIT) {
        struct costed_vertex next = heap_pop(&state->order);
        float priority = priority_of(state, next.vertex);
        if (state->order.count > 0 && priority > state->order.items[0].cost)
            heap_push(&state->order, (struct costed_vertex){priority, next.vertex});
        else if (priority < INFINITY)
            take_out(state, next.vertex);
        else
            break;
    }
}

static void lay_out(struct contraction *state) {
    struct hierarchy *hierarchy = state->hierarchy;
    uint32_t count = hierarchy->vertex_count, next_core = hierarchy->first_core;
    uint32_t *vertex_of_rank = allocate(count + 1, sizeof *vertex_of_rank);
    for (uint32_t index = 0; index < count; index++) {
        if (hierarchy->rank_of_vertex[index] == NO_RANK)
            hierarchy->rank_of_vertex[index] = next_core++;
        vertex_of_rank[hierarchy->rank_of_vertex[index]] = index;
    }
    hierarchy->first_arcs = allocate(2 * (size_t)count + 1, sizeof *hierarchy->first_arcs);
    array_reserve(&hierarchy->arcs, 1);
    for (uint32_t list = 0; list < 2 * count; list++) {
        struct live_vertex *vertex = &state->vertices[vertex_of_rank[list / 2]];
        // The backward search stops at the core.
        if (list / 2 < hierarchy->first_core || list % 2 == SEARCH_FORWARD)
            ARRAY_EACH (live, &vertex->arcs[list % 2])
                array_push(&hierarchy->arcs, (struct upward_arc){hierarchy->rank_of_vertex[live->arc.other],
                                                                 live->arc.cost, live->arc.name});
        hierarchy->first_arcs[list + 1] = (uint32_t)hierarchy->arcs.count;
        array_free(&vertex->arcs[list % 2]);
    }
    free(vertex_of_rank);
}

struct hierarchy *hierarchy_create(const struct arc_graph *graph, const atomic_bool *stop) {
    struct hierarchy *hierarchy = allocate(1, sizeof *hierarchy);
    hierarchy->vertex_count = graph->vertex_count;
    hierarchy->rank_of_vertex = allocate(graph->vertex_count + 1, sizeof *hierarchy->rank_of_vertex);
    for (uint32_t index = 0; index < graph->vertex_count; index++)
        hierarchy->rank_of_vertex[index] = NO_RANK;
    struct contraction state = {hierarchy, allocate(graph->vertex_count + 1, sizeof *state.vertices)};
    ARRAY_EACH (arc, &graph->arcs)
        add_arc(&state, *arc, 1);
    if (stop)
        contract(&state, stop);
    lay_out(&state);
    free(state.vertices);
    array_free(&state.heap);
    array_free(&state.order);
    return hierarchy;
}

void hierarchy_destroy(struct hierarchy *hierarchy) {
    if (!hierarchy)
        return;
    free(hierarchy->rank_of_vertex);
    free(hierarchy->first_arcs);
    array_free(&hierarchy->arcs);
    array_free(&hierarchy->shortcuts);
    free(hierarchy);
}
