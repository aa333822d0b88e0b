// Tarjan's algorithm, with a stack of its own in place of recursion.
#include "daemon/route/main_part.h"

#define DONE UINT32_MAX

struct vertex_visit {
    uint32_t order; // From 1 up; DONE once it has its part.
    uint32_t lowest, next_arc, part;
};

struct part_search {
    const struct hierarchy *graph;
    struct vertex_visit *visits;
    name_list path, open;
    uint32_t visited, largest;
    size_t largest_size;
};

static void enter(struct part_search *search, uint32_t vertex) {
    search->visited++;
    search->visits[vertex] =
        (struct vertex_visit){search->visited, search->visited, search->graph->first_arcs[2 * vertex]};
    array_push(&search->path, vertex);
    array_push(&search->open, vertex);
}

static void close_part(struct part_search *search, uint32_t root) {
    size_t before = search->open.count;
    for (uint32_t vertex = DONE; vertex != root;) {
        vertex = search->open.items[--search->open.count];
        search->visits[vertex] = (struct vertex_visit){DONE, DONE, .part = root};
    }
    if (before - search->open.count > search->largest_size) {
        search->largest_size = before - search->open.count;
        search->largest = root;
    }
}

static void advance(struct part_search *search) {
    uint32_t vertex = search->path.items[search->path.count - 1];
    struct vertex_visit *visit = &search->visits[vertex];
    if (visit->next_arc == search->graph->first_arcs[2 * vertex + 1]) {
        search->path.count--;
        if (visit->lowest == visit->order)
            close_part(search, vertex);
        return;
    }
    // The arc is looked at again once its end has been explored.
    uint32_t other = search->graph->arcs.items[visit->next_arc].other;
    if (search->visits[other].order == 0) {
        enter(search, other);
        return;
    }
    visit->next_arc++;
    if (search->visits[other].lowest < visit->lowest)
        visit->lowest = search->visits[other].lowest;
}

bool *main_part_find(const struct hierarchy *plain) {
    struct part_search search = {plain, allocate(plain->vertex_count + 1, sizeof *search.visits)};
    for (uint32_t vertex = 0; vertex < plain->vertex_count; vertex++) {
        if (search.visits[vertex].order == 0)
            enter(&search, vertex);
        while (search.path.count > 0)
            advance(&search);
    }
    bool *is_main = allocate(plain->vertex_count + 1, sizeof *is_main);
    for (uint32_t vertex = 0; vertex < plain->vertex_count; vertex++)
        is_main[vertex] = search.visits[vertex].part == search.largest;
    free(search.visits);
    array_free(&search.path);
    array_free(&search.open);
    return is_main;
}
