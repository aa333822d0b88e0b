// What a player sees: a pinhole camera with no roll, built from the last aim data.
#include "client-component/natives/filters.h"
#include "client-component/natives/rays.h"
#include "client-component/natives/search.h"

#define SCREEN_WIDTH 640.0
#define SCREEN_HEIGHT 448.0
#define NEAR_PLANE 0.1
#define USUAL_FIELD_OF_VIEW 70.0
#define WIDEST_FIELD_OF_VIEW 179.0
#define USUAL_ASPECT_RATIO (4.0 / 3)

struct view {
    int player;
    struct server_entity viewer;
    vec3 eye, front, right, up;
    double half_width, half_height; // Of the screen, one metre from the eye.
};

// The player is the first argument.
static bool arg_view(const struct server_call *call, struct view *view) {
    struct server_camera camera;
    link_set_query_failed(false);
    view->player = arg_int(call, 0);
    if (!server_player_camera(view->player, &camera) ||
        !server_entity_get(SERVER_PLAYER, view->player, &view->viewer))
        return false;
    view->eye = camera.position;
    view->front = camera.front;
    bool vertical = camera.front.x == 0 && camera.front.y == 0;
    view->right = vertical ? v3(1, 0, 0) : v3_normalize(v3(camera.front.y, -camera.front.x, 0));
    view->up = v3_cross(view->right, view->front);
    double field = camera.zoom > 1 ? min_of(camera.zoom, WIDEST_FIELD_OF_VIEW) : USUAL_FIELD_OF_VIEW;
    view->half_width = tan(field / 2 * RADIANS_PER_DEGREE);
    view->half_height =
        view->half_width / (camera.aspect_ratio > 0.5 ? camera.aspect_ratio : USUAL_ASPECT_RATIO);
    return true;
}

static bool project(const struct view *view, vec3 point, double *x, double *y) {
    vec3 to = v3_sub(point, view->eye);
    double depth = v3_dot(to, view->front);
    if (!(depth >= NEAR_PLANE))
        return false;
    *x = SCREEN_WIDTH / 2 * (1 + v3_dot(to, view->right) / (depth * view->half_width));
    *y = SCREEN_HEIGHT / 2 * (1 - v3_dot(to, view->up) / (depth * view->half_height));
    return true;
}

static bool screen_holds(const void *view, vec3 point) {
    double x, y;
    return project(view, point, &x, &y) && x >= 0 && x <= SCREEN_WIDTH && y >= 0 && y <= SCREEN_HEIGHT;
}

// Through the screen point in the two arguments after the player.
static vec3 arg_direction_through(const struct server_call *call, const struct view *view) {
    double across = (2 * arg_float(call, 1) / SCREEN_WIDTH - 1) * view->half_width;
    double upward = (1 - 2 * arg_float(call, 2) / SCREEN_HEIGHT) * view->half_height;
    return v3_normalize(v3_add_scaled(v3_add_scaled(view->front, view->right, across), view->up, upward));
}

// From `index` on come the six outputs, `range`, `flags` and what to pass.
static cell cast_from_eye(const struct server_call *call, int index, const struct view *view,
                          vec3 direction) {
    double range = arg_float_or(call, index + 6, 100);
    uint32_t flags = (uint32_t)arg_int_or(call, index + 7, COLLIDE_ALL);
    struct query_filter filter =
        arg_passing(call, index + 8, filter_of_player(view->player, &view->viewer, flags));
    struct ray_query query = {
        view->eye, v3_add_scaled(view->eye, direction, min_of(range, 4 * COORDINATE_LIMIT)), filter};
    return range > 0 && cast_and_store(call, index, query);
}

NATIVE(A3D_GetPlayerTarget, 7, false) {
    struct view view;
    return arg_view(call, &view) && cast_from_eye(call, 1, &view, view.front);
}

NATIVE(A3D_GetScreenTarget, 9, false) {
    struct view view;
    return arg_view(call, &view) && cast_from_eye(call, 3, &view, arg_direction_through(call, &view));
}

NATIVE(A3D_WorldToScreen, 6, false) {
    struct view view;
    double x, y;
    return arg_view(call, &view) && project(&view, arg_vec3(call, 1), &x, &y) &&
           PUT(call, 4, cell_from_float(x), cell_from_float(y));
}

NATIVE(A3D_ScreenToWorld, 6, false) {
    struct view view;
    return arg_view(call, &view) && put_vec3(call, 3, arg_direction_through(call, &view));
}

NATIVE(A3D_IsPointOnScreen, 4, false) {
    struct view view;
    vec3 point = arg_vec3(call, 1);
    if (!arg_view(call, &view) || !screen_holds(&view, point))
        return false;
    struct ray_query line = {view.eye, point, {view.viewer.world, view.viewer.interior, SIGHT_FLAGS}, true};
    line.filter = arg_passing(call, 5, line.filter);
    struct hit hit;
    return !arg_int_or(call, 4, false) || (ask_ray(&line, &hit) && !hit.found);
}

static cell search_screen(const struct server_call *call, enum server_entity_kind kind) {
    struct view view;
    if (!arg_view(call, &view))
        return 0;
    int own = kind == SERVER_PLAYER ? view.player : kind == SERVER_VEHICLE ? view.viewer.vehicle : -1;
    struct entity_search search = {.kind = kind,
                                   .origin = view.eye,
                                   .range = arg_float_or(call, 4, 300),
                                   .by_chest = true,
                                   .world = view.viewer.world,
                                   .interior = view.viewer.interior,
                                   .except = own,
                                   .sight = arg_int_or(call, 3, false),
                                   .passing_index = 5,
                                   .holds = screen_holds,
                                   .region = &view};
    return search_entities(call, 1, &search);
}

NATIVE_ROW(A3D_GetPlayersOnScreen, 3, 0, search_screen(call, SERVER_PLAYER));
NATIVE_ROW(A3D_GetVehiclesOnScreen, 3, 0, search_screen(call, SERVER_VEHICLE));
NATIVE_ROW(A3D_GetActorsOnScreen, 3, 0, search_screen(call, SERVER_ACTOR));
