// Chooses the order in which a sparse matrix is factored, and finds where it will fill in.
#include "common/table.h"
#include "daemon/engine/joint/sparse.h"

#include <assert.h>

#define NONE UINT32_MAX

struct node {
    ARRAY(uint32_t) neighbours; // Some may have been eliminated. Once it is itself, those that were left.
    uint32_t degree;            // Those that have not.
    uint32_t previous, next;    // Among the nodes of its degree.
};

// The elimination graph.
struct graph {
    struct node *nodes;
    uint32_t *first_of_degree;
    uint32_t *ranks; // NONE until a node is eliminated.
    struct table edges;
};

static void connect(struct graph *graph, uint32_t a, uint32_t b) {
    uint64_t key = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
    if (table_get(&graph->edges, key) != TABLE_ABSENT)
        return;
    table_set(&graph->edges, key, 0);
    array_push(&graph->nodes[a].neighbours, b);
    array_push(&graph->nodes[b].neighbours, a);
    graph->nodes[a].degree++;
    graph->nodes[b].degree++;
}

static void file_by_degree(struct graph *graph, uint32_t index) {
    struct node *node = &graph->nodes[index];
    node->previous = NONE;
    node->next = graph->first_of_degree[node->degree];
    if (node->next != NONE)
        graph->nodes[node->next].previous = index;
    graph->first_of_degree[node->degree] = index;
}

static void unfile(struct graph *graph, uint32_t index) {
    const struct node *node = &graph->nodes[index];
    *(node->previous == NONE ? &graph->first_of_degree[node->degree] : &graph->nodes[node->previous].next) =
        node->next;
    if (node->next != NONE)
        graph->nodes[node->next].previous = node->previous;
}

// Its neighbours all become each other's.
static void eliminate(struct graph *graph, uint32_t index, uint32_t rank) {
    struct node *node = &graph->nodes[index];
    unfile(graph, index);
    graph->ranks[index] = rank;
    uint32_t *left = node->neighbours.items;
    size_t count = 0;
    for (size_t i = 0; i < node->neighbours.count; i++)
        if (graph->ranks[left[i]] == NONE)
            left[count++] = left[i];
    node->neighbours.count = count;
    for (size_t i = 0; i < count; i++) {
        unfile(graph, left[i]);
        graph->nodes[left[i]].degree--;
        for (size_t k = 0; k < i; k++)
            connect(graph, left[k], left[i]);
    }
    for (size_t i = 0; i < count; i++)
        file_by_degree(graph, left[i]);
}

// Returns the work, and gives up once that passes the limit.
static size_t eliminate_all(struct graph *graph, uint32_t count, size_t work_limit) {
    for (uint32_t i = 0; i < count; i++)
        graph->first_of_degree[i] = graph->ranks[i] = NONE;
    for (uint32_t i = 0; i < count; i++)
        file_by_degree(graph, i);
    size_t work = 0;
    for (uint32_t rank = 0, degree = 0; rank < count; rank++) {
        // An elimination lowers a degree by one at most.
        for (degree -= degree > 0; graph->first_of_degree[degree] == NONE;)
            degree++;
        work += ((size_t)degree + 1) * (degree + 2) / 2;
        if (work > work_limit)
            break;
        eliminate(graph, graph->first_of_degree[degree], rank);
    }
    return work;
}

static int compare_ranks(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void lay_out(struct sparse *matrix, const struct graph *graph) {
    uint32_t count = matrix->count, *starts = matrix->starts = allocate((size_t)count + 1, sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[matrix->ranks[i] + 1] = 1 + (uint32_t)graph->nodes[i].neighbours.count;
    for (uint32_t rank = 0; rank < count; rank++)
        starts[rank + 1] += starts[rank];
    matrix->rows = allocate(starts[count], sizeof *matrix->rows);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *column = matrix->rows + starts[matrix->ranks[i]], length = 0;
        column[length++] = matrix->ranks[i];
        ARRAY_EACH (neighbour, &graph->nodes[i].neighbours)
            column[length++] = matrix->ranks[*neighbour];
        qsort(column, length, sizeof *column, compare_ranks);
    }
}

bool sparse_create(struct sparse *matrix, uint32_t count, const struct sparse_edge *edges, size_t edge_count,
                   size_t work_limit) {
    struct graph graph = {allocate(count, sizeof *graph.nodes), allocate(count, sizeof(uint32_t)),
                          allocate(count, sizeof(uint32_t))};
    for (size_t i = 0; i < edge_count; i++)
        connect(&graph, edges[i].a, edges[i].b);
    *matrix = (struct sparse){count, graph.ranks, .work = eliminate_all(&graph, count, work_limit)};
    bool affordable = matrix->work <= work_limit;
    if (affordable)
        lay_out(matrix, &graph);
    else
        sparse_free(matrix);
    for (uint32_t i = 0; i < count; i++)
        array_free(&graph.nodes[i].neighbours);
    free(graph.nodes);
    free(graph.first_of_degree);
    table_free(&graph.edges);
    return affordable;
}

void sparse_free(struct sparse *matrix) {
    free(matrix->ranks);
    free(matrix->starts);
    free(matrix->rows);
    *matrix = (struct sparse){0};
}

size_t sparse_bytes(const struct sparse *matrix) {
    return (2 * (size_t)matrix->count + matrix->starts[matrix->count]) * sizeof(uint32_t);
}

size_t sparse_room(const struct sparse *matrix) {
    return matrix->starts[matrix->count] * sizeof(mat3) + 2 * (size_t)matrix->count * sizeof(vec3);
}

void sparse_lend(struct sparse *matrix, void *memory) {
    matrix->least = memory;
    matrix->values = matrix->least + matrix->count;
    matrix->blocks = (mat3 *)(matrix->values + matrix->count);
}

uint32_t sparse_slot(const struct sparse *matrix, uint32_t row, uint32_t column) {
    const uint32_t *first = matrix->rows + matrix->starts[column];
    const uint32_t *found =
        bsearch(&row, first, matrix->starts[column + 1] - matrix->starts[column], sizeof row, compare_ranks);
    assert(found);
    return (uint32_t)(found - matrix->rows);
}
