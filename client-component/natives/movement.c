// Whether a player can be where they say they are.
#include "client-component/mirror/bounds.h"
#include "client-component/natives/filters.h"
#include "client-component/natives/rays.h"

// The game has a player's position this far above their soles.
#define STANDING_HEIGHT 1.0

// A little slimmer than a player, so that a wall beside them is not taken for ground.
#define FOOT_RADIUS 0.3

// Of the normal of what holds a player up. An edge under the rim of their feet has a low one.
#define SUPPORT_NORMAL_LOWEST 0.1

#define NUDGE_SECONDS 0.001

// So many of the things that a vehicle touches are looked at, to find one that its player does not carry.
enum { TOUCHED_LIMIT = 64 };

// Most stand right over something, and a ray in this process finds that. The ball is for edges and gaps.
static bool find_footing(vec3 position, double tolerance, const struct query_filter *filter,
                         struct hit *hit) {
    double reach = STANDING_HEIGHT + tolerance, deadline = link_deadline();
    if (!ask_ray(&(struct ray_query){position, v3_add(position, v3(0, 0, -reach)), *filter}, hit))
        return false;
    struct sweep_query foot = {FOOT_RADIUS, position, v3_add(position, v3(0, 0, FOOT_RADIUS - reach)),
                               *filter};
    return hit->found || (link_call_by(deadline, METHOD_SWEEP, &foot, hit) && hit->found &&
                          hit->normal.z >= SUPPORT_NORMAL_LOWEST);
}

static bool is_load_of(int player, const struct party *party) {
    const struct mirror_body *load = mirror_by_handle(party->handle);
    return load && body_is_carried_by(&load->body, mirror_identity()) &&
           load->body.carrier.kind == BODY_PLAYER && load->body.carrier.id == player;
}

// An overlap names no surface. The map and statics have one for each face, which a flight of the same box
// meets as it starts. An older daemon knows no flights. False if the query fails.
static bool find_surface(const struct overlap_query *box, double deadline, struct hit *hit) {
    enum hit_type type = hit->party.type;
    if ((type != HIT_MAP && type != HIT_STATIC) || !session_welcome()->filters) {
        hit->material = surface_of_hit_type(type);
        return true;
    }
    struct flight_query flight = {body_defaults(BODY_MOVING), NUDGE_SECONDS};
    flight.body.shape = box->shape;
    flight.body.position = within_world(box->position);
    flight.body.rotation = box->rotation;
    flight.body.velocity = v3(0, 0, -1);
    flight.body.world = box->filter.world;
    flight.body.interior = box->filter.interior;
    flight.body.collisions = 1u << type;
    struct hit met;
    if (!link_call_by(deadline, METHOD_FLIGHT, &flight, &met))
        return false;
    if (met.found)
        *hit = met;
    return true;
}

// Whichever way up it is, a vehicle stands on what its box would touch if it sank by `tolerance`. The filter
// names the vehicle, which may have no body, so the player's own loads are left out here.
static bool find_vehicle_support(int id, int player, double tolerance, const struct query_filter *filter,
                                 struct hit *hit) {
    const struct mirror_body *body = mirror_by_handle(filter->skip_too);
    struct server_entity vehicle;
    vec3 size;
    if (!server_entity_get(SERVER_VEHICLE, id, &vehicle) ||
        !server_vehicle_model_info(vehicle.model, SERVER_VEHICLE_SIZE, &size))
        return false;
    aabb bounds = body ? mirror_local_bounds(body) : aabb_around(v3_splat(0), v3_scale(size, 0.5));
    transform place = transform_make(vehicle.position, vehicle.rotation);
    bounds = aabb_sweep(bounds, quat_unrotate(vehicle.rotation, v3(0, 0, -tolerance)));
    vec3 centre = transform_point(place, aabb_centre(bounds));
    double deadline = link_deadline();
    double down = vehicle.position.z - aabb_transform(bounds, place).min.z;
    if (!ask_ray(&(struct ray_query){vehicle.position, v3_add(vehicle.position, v3(0, 0, -down)), *filter},
                 hit))
        return false;
    if (hit->found && !is_load_of(player, &hit->party))
        return true;
    struct overlap_query box = {box_spec(v3_sub(bounds.max, bounds.min)), centre, vehicle.rotation, *filter,
                                TOUCHED_LIMIT};
    struct party_list touched;
    if (!link_call_by(deadline, METHOD_OVERLAP, &box, &touched))
        return false;
    ARRAY_EACH (party, &touched.parties) {
        if (!is_load_of(player, party)) {
            *hit = (struct hit){true, *party};
            return find_surface(&box, deadline, hit);
        }
    }
    return false;
}

NATIVE(A3D_IsPlayerStanding, 4, false) {
    int id = arg_int(call, 0);
    double tolerance = min_of(SIZE_LIMIT / 2, arg_float_or(call, 4, 0.5));
    struct server_entity player;
    link_set_query_failed(false);
    if (!(tolerance >= 0) || !server_entity_get(SERVER_PLAYER, id, &player) ||
        player.state == SERVER_STATE_ABSENT)
        return false;
    struct query_filter filter = filter_of_player(id, &player, (uint32_t)arg_int_or(call, 5, COLLIDE_ALL));
    // What they carry is passed with them. An older daemon knows neither that nor carrying.
    filter.ignores = session_welcome()->filters;
    filter.ignored = (struct party){player.vehicle ? HIT_VEHICLE : HIT_PLAYER,
                                    handle_make(mirror_identity(), 0), player.vehicle ? player.vehicle : id};
    struct hit hit;
    return (player.vehicle ? find_vehicle_support(player.vehicle, id, tolerance, &filter, &hit)
                           : find_footing(player.position, tolerance, &filter, &hit)) &&
           PUT(call, 1, PARTY_CELLS(hit));
}

NATIVE(A3D_IsPointInsideSolid, 5, false) {
    struct enclosure_query query = {arg_vec3(call, 0), arg_filter(call, 5, SIGHT_FLAGS)};
    struct hit hit;
    if (!v3_finite(query.point))
        return answer_nothing();
    return ask_enclosure(&query, &hit) && hit.found &&
           PUT(call, 3, (cell)hit.party.type, shards_hit_id(&hit.party));
}
