// Lists of bodies, and what each one is. All of it comes from the mirror.
#include "client-component/mirror/shards.h"
#include "client-component/natives/native.h"

#include <stdlib.h>

enum { THIS_SCRIPT = -1, ANY_SCRIPT = -2, NO_SCRIPT = -1, NO_SHAPE = -1 };

// A3D_KIND's flags are the KIND_BITs.
_Static_assert(KINDS_SCRIPTED == 15, "A3D_KIND_ALL");

struct selection {
    unsigned kinds;
    int script; // The server's id for it, or ANY_SCRIPT.
};

// `kinds` and `scriptid` in a row.
static struct selection arg_selection(const struct server_call *call, int index) {
    int script = arg_int(call, index + 1);
    return (struct selection){(unsigned)arg_int(call, index) & KINDS_SCRIPTED,
                              script == THIS_SCRIPT ? server_script_id(call->script) : script};
}

static int script_of(const struct mirror_body *body) {
    return body->script ? body->body.script : NO_SCRIPT;
}

static bool selects(struct selection selection, const struct mirror_body *body) {
    return body && (selection.kinds & KIND_BIT(body->body.kind)) &&
           (selection.script == ANY_SCRIPT || selection.script == script_of(body));
}

// With no `ids`, it only counts.
static cell list_by_id(struct selection selection, cell after, cell *ids, cell size) {
    cell count = 0;
    for (int id = after < 0 ? -1 : after; id < mirror_id_limit() - 1 && count < size;) {
        if (!selects(selection, mirror_by_id(++id)))
            continue;
        if (ids)
            ids[count] = id;
        count++;
    }
    return count;
}

NATIVE(A3D_GetObjects, 5, 0) {
    cell size = arg_int(call, 1), *ids = arg_array(call, 0, size);
    return ids ? list_by_id(arg_selection(call, 2), arg_int(call, 4), ids, size) : 0;
}

NATIVE_ROW(A3D_CountObjects, 2, 0, list_by_id(arg_selection(call, 0), NO_BODY_ID, NULL, INT32_MAX));

struct finding {
    double distance2;
    int id;
};

struct area_search {
    aabb box;
    vec3 centre;
    double range; // Infinite for the whole box.
    struct selection selection;
    ARRAY(struct finding) found;
    bool incomplete;
};

static bool consider(void *context, const struct indexed_body *entry) {
    struct area_search *search = context;
    const struct mirror_body *body = mirror_by_id(((const struct mirror_body *)entry->body)->id);
    if (!selects(search->selection, body))
        return true;
    vec3 centre = body_centre(&body->body);
    double distance2 = v3_length2(v3_sub(centre, search->centre));
    if (aabb_contains(search->box, aabb_make(centre, centre)) && distance2 <= search->range * search->range)
        search->incomplete = !array_try_push(&search->found, (struct finding){distance2, body->id});
    return !search->incomplete;
}

static int nearer_first(const void *first, const void *second) {
    const struct finding *a = first, *b = second;
    return a->distance2 != b->distance2 ? (a->distance2 < b->distance2 ? -1 : 1) : a->id - b->id;
}

// From `index` on come `ids`, `size`, the selection, the world and the interior.
static cell list_in_area(const struct server_call *call, int index, struct area_search search) {
    cell size = arg_int(call, index + 1), *ids = arg_array(call, index, size);
    if (!ids || !v3_finite(search.box.min) || !v3_finite(search.box.max))
        return answer_nothing();
    search.selection = arg_selection(call, index + 2);
    unsigned kinds = search.selection.kinds;
    struct query_filter filter = {.world = arg_int(call, index + 4),
                                  .interior = arg_int(call, index + 5),
                                  .flags = (kinds & KINDS_SLEEPING ? COLLIDE_OBJECTS : 0) |
                                           (kinds & KINDS_TRAVELLING ? COLLIDE_STATIC : 0)};
    const double whole = 1;
    struct body_index *bodies = mirror_index(filter.flags);
    body_index_visit(bodies, &(struct body_search){&filter, search.box, .limit = &whole, .visit = consider,
                                                   .context = &search, .zones = kinds & KIND_BIT(BODY_ZONE)});
    link_set_query_failed(search.incomplete || bodies->incomplete);
    if (search.found.count > 1)
        qsort(search.found.items, search.found.count, sizeof *search.found.items, nearer_first);
    cell count = 0;
    for (; count < size && (size_t)count < search.found.count; count++)
        ids[count] = search.found.items[count].id;
    array_free(&search.found);
    return count;
}

NATIVE(A3D_GetObjectsInArea, 12, 0) {
    aabb box = aabb_make(arg_vec3(call, 0), arg_vec3(call, 3));
    return list_in_area(call, 6, (struct area_search){box, aabb_centre(box), INFINITY});
}

NATIVE(A3D_GetObjectsInRange, 10, 0) {
    vec3 centre = arg_vec3(call, 0);
    double range = arg_float(call, 3);
    return list_in_area(call, 4, (struct area_search){aabb_around(centre, v3_splat(range)), centre, range});
}

NATIVE(A3D_GetKind, 1, 0) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? (cell)KIND_BIT(body->body.kind) : 0;
}

NATIVE(A3D_GetModel, 1, -1) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? body_shown_model(&body->body) : -1;
}

NATIVE(A3D_GetObjectScript, 1, NO_SCRIPT) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? script_of(body) : NO_SCRIPT;
}

NATIVE(A3D_GetShape, 8, NO_SHAPE) {
    const struct mirror_body *body = arg_body(call, 0);
    const struct shape_spec *shape = body ? &body->body.shape : NULL;
    return shape && PUT(call, 1, VECTOR_CELLS(shape->size), VECTOR_CELLS(shape->offset), (cell)shape->axis)
               ? (cell)shape->kind
               : NO_SHAPE;
}

NATIVE(A3D_GetExtraKeys, 3, 0) {
    const struct mirror_body *body = arg_body(call, 0);
    cell size = arg_int(call, 2), *keys = arg_array(call, 1, size), count = 0;
    for (size_t i = 0; body && keys && i < body->extras.count && count < size; i++)
        if (body->extras.items[i].key >= EXTRA_SLOTS)
            keys[count++] = (cell)body->extras.items[i].key;
    return count;
}

NATIVE(A3D_GetIgnored, 3, false) {
    const struct mirror_body *body = arg_body(call, 0),
                             *other = body ? mirror_by_handle(body->body.ignored) : NULL;
    if (!other)
        return false;
    struct party party = body_party(&other->body);
    return PUT(call, 1, (cell)party.type, shards_hit_id(&party));
}
