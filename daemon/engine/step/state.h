// The state of a sim, and what its files ask of each other. Nothing outside this folder includes it.
//
// A step visits only awake bodies and movers, which are the kinematic bodies and zones in motion. Two bodies
// with a mass meet through a pair. All else that a moving object can touch is copied into its own list of
// static candidates, so the map and the statics keep nothing about who rests on them.
#pragma once

#include "daemon/engine/collide/collide.h"
#include "daemon/engine/step/dynamics.h"
#include "daemon/engine/step/joint_state.h"
#include "daemon/engine/step/rigid.h"
#include "daemon/engine/step/sim.h"
#include "world/command.h"
#include "world/handle_table.h"

typedef ARRAY(struct rigid *) rigid_list;

#define HIGH_MASS_RATIO 8.0

// A manifold that this step must solve.
struct contact {
    struct manifold *manifold;
    uint32_t a, b; // Slots in the awake list; b is NOWHERE for a static contact.
    const struct static_contact *static_contact; // Or NULL.
    bool high_mass_ratio;                        // One of the bodies is far heavier than the other.
    bool carries;                                // Weight can pass through it.
    bool fresh; // One of its bodies is on the move, so it takes several passes.
};

typedef ARRAY(struct contact) contact_list;

// What solve_groups.c keeps from step to step so as not to allocate.
struct solving {
    ARRAY(uint32_t) islands; // This and the next three make up a solver_task.
    ARRAY(struct solver_body) bodies;
    ARRAY(struct solver_contact) contacts;
    ARRAY(struct solver_result) results;
    struct solver solver;
    ARRAY(char) mechanism_room;
};

// What a change in the world does to the bodies near it.
enum effect {
    EFFECT_WAKE,
    EFFECT_INVALIDATE, // Moving objects gather their static candidates again.
    EFFECT_DISTURB,    // Characters are named in the next output.
    EFFECT_CHECK_ZONES,
    EFFECTS
};

struct notice {
    enum effect effect;
    aabb box;
    int32_t world, interior;
    const char *reason; // For EFFECT_WAKE, as is the next.
    uint64_t waker;
};

// What changes even while the sim is only looked at.
struct accounts {
    struct budget budget;
    size_t shared_visits; // Taken by the sim's look-ups since the pool was last renewed.
    size_t part_visits;   // The same for look-ups from outside, which must not affect the sim's own.
};

// A pair whose turn has come, with the awake body that it came for.
struct due_pair {
    struct rigid *rigid;
    struct pair *pair;
    bool renewed; // Its manifolds are, and have points.
};

// What one share of a step has found, and has left to the step's own thread; see shares.c.
struct share {
    struct accounts accounts;
    rigid_list refitted; // Their tree does not know their new boxes.
    ARRAY(uint32_t) left;
    ARRAY(struct due_pair) pairs;
    contact_list contacts;
    size_t among_neighbours; // How many of those are of bodies that have pairs.
    bool any_fast;
    struct sim_output output; // Only events.
};

struct shares {
    ARRAY(struct share) list;
    ARRAY(struct solver_body) solved; // For each awake body.
    struct solving *hands;            // CREW_LIMIT of them, or NULL.
};

struct sim {
    struct accounts *accounts;
    const struct map *map;
    struct map_removals *removals;
    struct physics_settings settings;
    double step;          // Seconds.
    uint32_t step_number; // Never 0 within a step.
    uint64_t generations, marks;
    size_t character_count, carried_count;

    struct handle_table bodies; // Of struct rigid.
    struct broad_phase trees[MOTION_TYPES];

    rigid_list awake; // Dynamic and driven bodies.
    size_t awake_driven;
    rigid_list movers; // Kinematic bodies and zones in motion.

    ARRAY(struct notice) notices; // Put off until notices_deliver().
    rigid_list found;             // Scratch for find_pairs().
    rigid_list riders;            // What find_riders() last found.
    ARRAY(uint64_t) sheltered;    // The bodies that are.

    size_t zone_pairs;
    ARRAY(uint32_t) zones_pending; // Indices of bodies.
    ARRAY(struct zone_member) inside;
    ARRAY(uint64_t) disturbed, stopped;

    contact_list contacts;
    size_t contact_room;    // Bytes that this step's contacts may still take.
    uint32_t lone_contacts; // Those of them that will get a wide contact to themselves.
    struct joints joints;
    struct islands islands;
    ARRAY(struct body_solution) solutions; // For each awake body.
    struct solving solving;
    size_t touching_pairs; // Of this step, or until its contacts are found, of the last.
    bool in_shares;        // This step is.
    struct crew crew;
    struct shares shares;
    struct share *share; // Not NULL in the copy of the sim that a share works on.
    size_t first_event;  // In the output, of this step.
};

static inline struct rigid *find_rigid(const struct sim *sim, uint64_t handle) {
    return handle_table_find(&sim->bodies, handle);
}

static inline struct budget *budget_of(const struct sim *sim) {
    return &sim->accounts->budget;
}

static inline bool is_abandoned(const struct sim *sim) {
    return budget_abandoned(budget_of(sim));
}

// For a loop whose rounds are so short that looking in each would show.
static inline bool is_abandoned_at(const struct sim *sim, size_t round) {
    return round % 256 == 255 && is_abandoned(sim);
}

static inline struct map_filter map_filter_of(const struct sim *sim, const struct rigid *rigid) {
    return (struct map_filter){rigid->record.world, rigid->record.interior, sim->removals};
}

// lookup.c

typedef bool rigid_visitor(void *context, struct rigid *rigid);

// Each look-up may visit this many bodies. Any more come out of a pool that all of them share.
enum { LOOKUP_VISITS = 256 };

struct lookup {
    aabb box;
    int32_t world, interior;
    size_t visits; // That it may still make without the pool. A visitor may add to them.
    bool cut;      // Out: it ended for want of visits.
};

static inline struct lookup lookup_near(const struct rigid *rigid, aabb box) {
    return (struct lookup){box, rigid->record.world, rigid->record.interior, LOOKUP_VISITS};
}

// Visits the bodies of that motion type, world and interior whose tree box touches the box. The visitor must
// not change that type's tree. False if the visitor ended it, or it was cut.
bool visit_rigids(const struct sim *sim, enum motion_type type, struct lookup *lookup, rigid_visitor *visit,
                  void *context);

// How much of the pool a share of a step finds taken already.
size_t lookup_share(const struct sim *sim);

// shares.c

enum { SHARE_BYTES = 8192 }; // About what one takes.

// Whether the step that begins is to be done in shares.
bool is_worth_sharing(const struct sim *sim);

typedef void share_work(struct sim *view, size_t index, void *context);

// Returns the shares, which last until the next call.
struct share *run_shares(struct sim *sim, size_t count, share_work *work, void *context);
void put_refitted(struct sim *sim, const struct share *shares, size_t count);

size_t shares_memory(const struct shares *shares);
void shares_free(struct shares *shares);

// contacts.c

// Begins the step of every awake body, and fills `sim->contacts`.
void find_contacts(struct sim *sim);

// sim.c

// Sets the body's reach, and refits its tree box if that does not suit it. True if it did.
bool refit(struct sim *sim, struct rigid *rigid, aabb reach);

// Behind that. A share leaves it for later.
void put_in_tree(struct sim *sim, struct rigid *rigid);

// Moves a moving object before a step's contacts. It wakes nothing.
void put_body(struct sim *sim, struct rigid *rigid, transform place);

// waking.c

// Puts a dynamic or driven body in the awake list, or starts its time at rest again.
void wake(struct sim *sim, struct rigid *rigid, const char *reason, uint64_t waker);

// Takes a body out of the awake list or the movers. Not for use within a step.
void deactivate(struct sim *sim, struct rigid *rigid);

// Counts the time for which a body has stayed in place, and says whether it could sleep.
bool may_sleep(const struct sim *sim, struct rigid *rigid, bool constrained);

// Whether a moving object is giving way to gravity or its acceleration, however slowly.
bool is_pulled(const struct rigid *rigid);

// Within a step: marks it asleep, and leaves a gap in the awake list for the step to close.
void fall_asleep(struct sim *sim, struct rigid *rigid, struct sim_output *output);

// Between steps, for a moving object whose record now says that it sleeps. The next step gives its motion.
void put_to_sleep(struct sim *sim, struct rigid *rigid);
void report_stopped(struct sim *sim, struct sim_output *output);

// notices.c

// Has the effect on the bodies near the notice's box: at once, or in a crowd by the next notices_deliver().
void notify(struct sim *sim, struct notice notice);

// Tells the bodies, zones and characters near `rigid` that it has come, is about to go, or has changed.
// Bodies are woken only if there is a `reason`.
void notify_neighbours(struct sim *sim, const struct rigid *rigid, const char *reason);

static inline struct notice notice_from(const struct rigid *rigid, enum effect effect, aabb box) {
    return (struct notice){effect, box, rigid->record.world, rigid->record.interior,
                           .waker = rigid->record.handle};
}

// Not for use between finding a step's contacts and closing the gaps in its awake list.
void notices_deliver(struct sim *sim);

// forces.c and water.c

// Sets a moving object's velocity, spin, motion and margins for this step.
void apply_forces(const struct sim *sim, struct rigid *rigid);

// Adds buoyancy and drag to the velocity and the spin. False if the body is dry.
bool apply_water(const struct sim *sim, struct rigid *rigid);

// drive.c

// A body may push this much faster than its trusted speed.
#define CATCH_UP_SPEED 1.0

static inline bool has_own_vehicle_shape(const struct rigid *rigid) {
    return rigid->record.kind == BODY_VEHICLE && !shape_traits(rigid->shape.spec.kind)->convex;
}

// Records a pose; take_pose() also sets the body going.
void drive_set_pose(const struct sim *sim, struct rigid *rigid, vec3 position, quat rotation, vec3 velocity);
void take_pose(struct sim *sim, struct rigid *rigid, vec3 position, quat rotation, vec3 velocity);

// The velocity that takes a driven or kinematic body towards its pose in this step. Ages the pose.
vec3 drive_velocity(struct sim *sim, struct rigid *rigid);

// After that, the rotation with which a kinematic body ends the step.
quat drive_rotation(const struct sim *sim, struct rigid *rigid);

// Holds the velocity, the spin and the bounce that contacts see in this step to what the poses bear out.
void drive_limit_push(const struct sim *sim, struct rigid *rigid);

bool drive_is_extrapolating(const struct rigid *rigid);
bool drive_has_arrived(const struct rigid *rigid);
bool drive_must_jump(const struct rigid *rigid);

// movers.c

void start_moving(struct sim *sim, struct rigid *rigid);

// Whether a moving object that makes this approach comes to touch a mover.
bool meets_mover(const struct rigid *rigid, const struct rigid *mover, const struct approach *approach);

// Before the contacts: decides where each mover goes, and wakes what it will touch.
void plan_movers(struct sim *sim);

// After the solver: takes them there.
void advance_movers(struct sim *sim, struct sim_output *output);

// riders.c

// A carried body, or a vehicle with a shape of its own.
static inline bool is_holder(const struct rigid *rigid) {
    return body_is_carried(&rigid->record) || has_own_vehicle_shape(rigid);
}

// Fills `sim->riders`. Call it before the holder moves, and one of the next two after.
void find_riders(struct sim *sim, const struct rigid *holder);

// For a holder whose step is planned, and which stood at `from`.
void move_riders(struct sim *sim, struct rigid *holder, transform from, bool jumped);

// For a body that was let go since the last step, and has been given another place or velocity.
void hand_over_riders(struct sim *sim, struct rigid *holder, transform from);

// As put_body(), for a compound that its joints take somewhere.
void put_with_riders(struct sim *sim, struct rigid *holder, transform place);

// Before a step's contacts: what has left its shelter meets everything again.
void review_shelters(struct sim *sim);

// carrying.c

// Follows a change of the record's carrier. The body is then in no tree and no list, if its type has changed.
void carrying_change_type(struct sim *sim, struct rigid *rigid);

// Gives the motion of a carried body that has just advanced, and returns `moves`.
bool carrying_report(struct sim *sim, struct rigid *rigid, bool moves, struct sim_output *output);

// pairs.c

// Brings a body's pairs in line with its tree box.
void find_pairs(struct sim *sim, struct rigid *rigid);
void drop_pairs(struct sim *sim, struct rigid *rigid);
void drop_pair_between(struct sim *sim, struct rigid *a, struct rigid *b); // If there is one.

// Renews its manifolds. False if it has none with points.
bool update_pair(const struct sim *sim, struct pair *pair);

// Its two halves. The first writes only what belongs to the pair. If the pair is not `limited`, its result
// does not depend on which of the others have been through the second.
bool renew_pair(const struct sim *sim, struct pair *pair);
void count_touch(const struct pair *pair);
bool pair_is_limited(const struct pair *pair);

// compound_pairs.c

// Makes the manifolds of a pair with a compound in it anew. False if there are none.
bool collide_compound_pair(const struct sim *sim, struct pair *pair);

// static_candidates.c and static_contacts.c

void gather_candidates(const struct sim *sim, struct rigid *rigid);

// The fraction of `motion` that a moving object can make before its core, or the `whole` of it, meets
// something that stands still.
double sweep_fraction(const struct sim *sim, const struct rigid *rigid, vec3 motion, bool whole);

// The fraction of a move with a wide turn that does not leave the body deep in a static candidate.
double rotation_fraction(const struct rigid *rigid, vec3 motion, vec3 turn);

void update_static_contacts(const struct sim *sim, struct rigid *rigid);

// manifold.c

// Makes a manifold of a collision, with no impulses. `centre_b` is that of the body which the solver turns.
void manifold_set(struct manifold *manifold, const struct collision *collision,
                  const struct approach *approach, vec3 centre_a, vec3 centre_b);
// `b` is NULL for the map and for what stands still, of which only the friction and the bounce are known.
void manifold_set_surface(struct manifold *manifold, const struct rigid *a, const struct rigid *b,
                          double friction_b, double bounce_b);

// Carries over what the same contact had in the last step.
void manifold_inherit(struct manifold *manifold, const struct manifold *old);

// The same where there are several, so that each old one warm-starts one new one at most. It is the same
// contact if the cosine between the normals is above SAME_CONTACT.
#define SAME_CONTACT 0.9f
void manifold_take_over(struct manifold *manifold, struct manifold *old);

// Updates the gaps of a manifold that is kept. `b` may be NULL.
void manifold_follow(struct manifold *manifold, const struct rigid *a, const struct rigid *b);

double manifold_gap(const struct manifold *manifold);

// The least gap that any point has now or will have at the end of the step. `b` may be NULL.
double manifold_least_gap(const struct manifold *manifold, const struct rigid *a, const struct rigid *b,
                          double step);

// solve_groups.c and integrate.c

// Solves the step's contacts, moves every awake body and lets islands fall asleep.
void solve_islands(struct sim *sim, struct sim_output *output);
size_t solving_memory(const struct solving *solving);
void solving_free(struct solving *solving);

// Fills in the solver's bodies and contacts for a group. The next then gives the place of an awake body
// there.
struct solver_task load_group(struct sim *sim, const struct island_group *group);
uint32_t solver_index_of(const struct sim *sim, uint32_t slot);

// Bytes that are kept from step to step for contacts, islands and the solver.
size_t scratch_memory(const struct sim *sim);

// What the constraints on one body did to it in a step. The solver saw the body if there are any.
struct constraint_summary {
    uint32_t constraints, loaded; // How many it has, and how many of them carried an impulse.
    uint32_t impacts;
    uint32_t pushers;             // Loaded contacts with things that move.
    uint32_t supports;            // Loaded contacts with anything but moving objects.
    const struct rigid *entity;   // The fastest of the entities and characters that pushed it, or NULL.
    const struct manifold *slide; // One on which it slid.
    const struct manifold *halt;  // The impact at which its move ends, if any.
};

void load_solver_body(const struct rigid *rigid, struct solver_body *body);

// Keeps the impulses for the next step, and reports a collision.
void take_result(struct sim *sim, const struct contact *contact, const struct solver_result *result,
                 struct sim_output *output);

// Moves a body through the step. `solved` is read only if it has constraints.
void advance_body(struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                  const struct constraint_summary *summary);

// impact_chain.c

// Contacts that bounce less than this do much the same whether an impact is solved at once or passed on.
#define CHAIN_BOUNCE_LOWEST 0.2f

// In an island with more contacts, impacts are solved at once.
enum { CHAIN_CONTACTS_LIMIT = 256 };

struct chain_contact {
    const struct contact *contact;
    struct solver_result *result;
    struct solver_body *bodies[2];
};

// Takes all the solved contacts of an island that was struck. If the impact passes through bodies that only
// touch, replaces the velocities with which they end the step.
void solve_impact_chain(const struct sim *sim, const struct chain_contact *contacts, size_t count);

// secondary_impact.c

// It expects to go further than its own width in this step.
static inline bool rigid_is_fast(const struct rigid *rigid) {
    return v3_length2(rigid->motion) > 4 * rigid->outer_radius * rigid->outer_radius;
}

// Drops the contacts that fast bodies would reach only by passing through another moving object.
void drop_unreached_contacts(struct sim *sim);

// Whether `partner` has deflected a moving object so far from its expected path that it will run into
// something else.
bool has_secondary_impact(const struct sim *sim, const struct rigid *rigid, const struct solver_body *solved,
                          const struct rigid *partner);

// zones.c

// Has the body checked against the zones at the end of the step, if they notice its kind.
void zones_note_body(struct sim *sim, struct rigid *rigid);

// Call before a zone or any other body is destroyed.
void zones_forget(struct sim *sim, const struct rigid *rigid);

void zones_restore_members(struct sim *sim);
void zones_report(struct sim *sim, struct sim_output *output);
