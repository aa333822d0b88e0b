#include "daemon/query/walk.h"

#include "daemon/nav/questions.h"
#include "daemon/space/navigation.h"

// The mesh lies within this of the ground.
#define MESH_HEIGHT_ERROR 0.6

enum { DRAWN_CORNERS_LIMIT = 256 };

void handle_walk_ready(const struct request *request) {
    request_reply(request, &(struct walk_answer){atlas_has_meshes() ? WALK_FOUND : WALK_NO_MESH});
}

static vec3 on_ground(struct state *state, const struct walk_query *query, vec3 point) {
    struct query_world world = state_world(state, NULL);
    struct query_filter filter = {query->world, query->interior, COLLIDE_MAP | COLLIDE_STATIC};
    vec3 error = {0, 0, MESH_HEIGHT_ERROR};
    struct hit hit;
    ray_cast(&world, v3_add(point, error), v3_sub(point, error), &filter, false, &hit);
    return hit.found ? v3(point.x, point.y, hit.point.z) : point;
}

void handle_walk_question(const struct request *request, struct space *space) {
    struct walk_query query = *(const struct walk_query *)request->params;
    struct walk_answer answer = {WALK_PENDING, query.ticket};
    struct atlas *atlas;
    struct navigator *navigator;
    if (space->lent || !navigation_borrow(space, &atlas, &navigator)) {
        request_reply(request, &answer);
        return;
    }
    walk_point_list points = {0};
    struct error error;
    if (atlas_ask(atlas, request->method, &query, &answer.outcome, &points, &error)) {
        // A ray that starts off the mesh is blocked where it is.
        ARRAY_EACH (point, &points)
            if (request->method != METHOD_WALK_RAY || !v3_equal(point->position, query.from))
                point->position = on_ground(space->state, &query, point->position);
        request_reply(request,
                      &(struct walk_answer){answer.outcome, query.ticket, {points.items, points.count}});
    } else {
        request_refuse(request, FAILURE_LIMIT, "%s", error.text);
    }
    array_free(&points);
    navigation_go_on(space);
}

void handle_walk_view(const struct request *request, struct space *space) {
    const struct walk_view_query *query = request->params;
    struct atlas *atlas;
    struct navigator *navigator;
    if (space->lent || !navigation_borrow(space, &atlas, &navigator)) {
        peer_retry(peer_of(request->connection), RETRY_SECONDS);
        return;
    }
    struct mesh_key key =
        mesh_key_make(query->world, query->interior, DEFAULT_CHARACTER_WIDTH, DEFAULT_CHARACTER_HEIGHT);
    vec3 corners[DRAWN_CORNERS_LIMIT];
    size_t count = navigator_path(navigator, query->character, corners, COUNT_OF(corners), &key);
    walk_line_list lines = {0};
    for (size_t i = 1; i < count; i++)
        array_push(&lines, (struct walk_line){WALK_LINE_PATH, corners[i - 1], corners[i]});
    enum walk_outcome outcome = atlas_draw(atlas, key, query->centre, query->radius, &lines);
    request_reply(request, &(struct walk_view){outcome, {lines.items, lines.count}});
    array_free(&lines);
    navigation_go_on(space);
}
