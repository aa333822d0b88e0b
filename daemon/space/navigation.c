#include "daemon/space/navigation.h"

#include "daemon/space/job.h"
#include "daemon/space/subscriber.h"
#include "daemon/space/writes.h"
#include "daemon/system/timer.h"
#include "world/character.h"
#include "world/goal.h"

#define TICK_SECONDS (1 / CHARACTER_TICK_RATE)

// What is left free after a job for a peer that has found the navigator busy.
#define QUESTION_GAP_SECONDS 0.004

struct navigation {
    struct space *space;
    uv_timer_t timer;
    unsigned holds; // The timer, and each job.

    // A job has these while `lent`.
    struct atlas *atlas;
    struct navigator *navigator;
    steering_list orders;
    bool lent;

    ARRAY(struct tile_order *) built;
    unsigned building;
    bool busy, tick_due, search_due, asked;
    uint64_t tick_step; // The last step before the last tick.
    double ticked, free_until;
};

static void destroy(void *context) {
    struct navigation *navigation = context;
    ARRAY_EACH (order, &navigation->built)
        tile_order_free(*order);
    navigator_destroy(navigation->navigator);
    atlas_destroy(navigation->atlas);
    array_free(&navigation->built);
    array_free(&navigation->orders);
    free(navigation);
}

static void release(struct navigation *navigation) {
    struct space *space = navigation->space;
    if (--navigation->holds > 0)
        return;
    pool_discard(space->set->pool, destroy, navigation);
    space_release(space);
}

static void open_navigation(struct space *space) {
    struct navigation *navigation = space->navigation = allocate(1, sizeof *navigation);
    *navigation = (struct navigation){space, .holds = 1, .atlas = atlas_create(ATLAS_BYTES_LIMIT)};
    navigation->navigator = navigator_create(navigation->atlas);
    timer_init(space->set->network->loop, &navigation->timer, navigation);
    space->nav_notes.watches_scenery = atlas_has_meshes();
    space_hold(space);
}

static void on_closed(uv_handle_t *timer) {
    release(timer->data);
}

void navigation_close(struct space *space) {
    if (space->navigation)
        uv_close((uv_handle_t *)&space->navigation->timer, on_closed);
    space->navigation = NULL;
    nav_notes_free(&space->nav_notes);
}

struct navigation_job {
    struct job base;
    struct navigation *navigation;
    struct tile_order *order; // For a tile.
    bool ticks, holds_steps;  // For the navigator.
};

static void release_job(struct job *base) {
    const struct navigation_job *job = (struct navigation_job *)base;
    if (job->order)
        tile_order_free(job->order);
    release(job->navigation);
}

static struct navigation_job *create_job(struct navigation *navigation, const struct job_type *type) {
    struct navigation_job *job = job_create(type, navigation->space, NULL);
    job->navigation = navigation;
    navigation->holds++;
    return job;
}

static void build_tile(struct job *base, struct worker_context *worker) {
    (void)worker;
    tile_order_build(((struct navigation_job *)base)->order);
}

static void finish_tile(struct job *base) {
    struct navigation_job *job = (struct navigation_job *)base;
    array_push(&job->navigation->built, job->order);
    job->order = NULL;
    job->navigation->building--;
    navigation_go_on(base->space);
}

// As a long task, a tile has a thread of its own, and so takes none from the steps.
static void start_tiles(struct navigation *navigation) {
    static const struct job_type type = {sizeof(struct navigation_job), .weight = TASK_LONG,
                                         .run = build_tile, .finish = finish_tile, .release = release_job};
    struct query_world world = state_world(navigation->space->state, NULL);
    struct tile_order *order;
    while (navigation->building < TILE_JOBS_LIMIT && (order = atlas_next_order(navigation->atlas, &world))) {
        struct navigation_job *job = create_job(navigation, &type);
        job->order = order;
        navigation->building++;
        job_start(&job->base);
    }
}

static void run_navigator(struct job *base, struct worker_context *worker) {
    (void)worker;
    struct navigation_job *job = (struct navigation_job *)base;
    if (job->ticks)
        navigator_steer(job->navigation->navigator, &job->navigation->orders);
    else
        navigator_search(job->navigation->navigator);
}

static void finish_navigator(struct job *base) {
    const struct navigation_job *job = (struct navigation_job *)base;
    struct navigation *navigation = job->navigation;
    navigation->lent = false;
    navigation->free_until = navigation->asked ? system_now() + QUESTION_GAP_SECONDS : 0;
    navigation->asked = false;
    navigation_go_on(base->space);
    if (job->holds_steps)
        stepper_hold(base->space->stepper, false);
}

static const struct body *find_body(void *state, uint64_t handle, aabb *bounds) {
    const struct stored_body *entry = state_find(state, handle);
    if (entry && bounds)
        *bounds = shape_local_bounds(&entry->shape);
    return entry ? &entry->body : NULL;
}

// After a restart of the daemon, the character's shard may be back before the target's. That one has as long
// to come as if it had been lost just then.
static bool is_given_up(void *context, uint64_t character, uint64_t target) {
    const struct space *space = context;
    if (handle_identity(target) == DAEMON_IDENTITY || space_find_shard(space, handle_identity(target)))
        return false;
    const struct shard *owner = space_find_shard(space, handle_identity(character));
    return !owner || !owner->returned || system_now() > owner->joined + space->set->settings->limits.grace;
}

static void start_navigator(struct navigation *navigation) {
    static const struct job_type type = {sizeof(struct navigation_job), .run = run_navigator,
                                         .finish = finish_navigator, .release = release_job};
    struct space *space = navigation->space;
    const struct step_statistics *statistics = stepper_statistics(space->stepper);
    bool ticks = navigation->tick_due;
    navigation->tick_due = navigation->search_due = false;
    if (ticks) {
        navigator_look(navigation->navigator, find_body, space->state);
        navigator_give_up(navigation->navigator, is_given_up, space);
        navigation->busy = navigator_is_busy(navigation->navigator);
        navigation->tick_step = statistics->step;
        navigation->ticked = system_now();
    }
    if (!navigation->busy)
        return;
    struct navigation_job *job = create_job(navigation, &type);
    job->ticks = ticks;
    // Steps that were asked for one by one come as fast as they can, and would run away from the steering.
    job->holds_steps = ticks && statistics->paused;
    if (job->holds_steps)
        stepper_hold(space->stepper, true);
    navigation->lent = true;
    job_start(&job->base);
}

// Only a change of status goes into the state, since each write there sends the whole body to every peer.
static void give_orders(struct navigation *navigation) {
    struct space *space = navigation->space;
    ARRAY_EACH (order, &navigation->orders) {
        struct steering steering = order->steering;
        const struct stored_body *entry = state_find(space->state, steering.handle);
        if (!entry || !goal_is_active(&entry->body.goal))
            continue;
        // For a goal that was replaced during the job, the status is void but the input stands. Without it,
        // a script that gives goals faster than jobs end would never have its characters steered.
        if (entry->body.goal.serial != order->serial)
            steering.status = entry->body.goal.status;
        if (steering.status != entry->body.goal.status) {
            struct command news = {COMMAND_STEER, .steer = {steering.handle, .status = steering.status}};
            struct error ignored;
            news.steer.jump = entry->body.jump;
            space_apply(space, space_find_shard(space, handle_identity(steering.handle)), &news, &ignored);
            space_publish_soon(space);
        }
        stepper_push(space->stepper,
                     &(struct queue_item){ITEM_COMMAND, .resolved = {{COMMAND_STEER, .steer = steering}}});
    }
    navigation->orders.count = 0;
}

static void catch_up(struct navigation *navigation) {
    struct space *space = navigation->space;
    struct nav_notes *notes = &space->nav_notes;
    atlas_set_time(navigation->atlas, system_now());
    give_orders(navigation);
    ARRAY_EACH (change, &notes->changes)
        atlas_note_change(navigation->atlas, change);
    ARRAY_EACH (handle, &notes->goal_takers)
        navigator_admit(navigation->navigator, *handle);
    navigation->busy |= notes->goal_takers.count > 0;
    navigation->search_due |= navigation->built.count > 0;
    ARRAY_EACH (order, &navigation->built) {
        vec3 place;
        if (!atlas_take_order(navigation->atlas, *order, &place))
            space_warn(
                space, TROUBLE_TILE,
                "has more near (%.0f, %.0f) than a tile of its navigation mesh can hold, so some is left out",
                place.x, place.y);
    }
    notes->changes.count = notes->goal_takers.count = navigation->built.count = 0;
    space->navigation_bytes = atlas_memory(navigation->atlas) + navigator_memory(navigation->navigator);
}

// Characters that sleep make no steps, but their time runs on.
static void on_timer(uv_timer_t *timer) {
    struct navigation *navigation = timer->data;
    const struct step_statistics *statistics = stepper_statistics(navigation->space->stepper);
    navigation->tick_due |= navigation->busy && statistics->idle && !statistics->paused &&
                            !navigation->space->frozen &&
                            system_now() + TIMER_SLACK >= navigation->ticked + TICK_SECONDS;
    navigation_go_on(navigation->space);
}

void navigation_go_on(struct space *space) {
    struct navigation *navigation = space->navigation;
    if (navigation->lent)
        return;
    double now = system_now(), wait = INFINITY;
    if (!space->lent) {
        catch_up(navigation);
        start_tiles(navigation);
    }
    bool due = navigation->tick_due || navigation->search_due;
    if (space->lent || (due && now < navigation->free_until))
        wait = RETRY_SECONDS;
    else if (navigation->building < TILE_JOBS_LIMIT && atlas_has_orders(navigation->atlas))
        wait = TICK_SECONDS / 10;
    if (due && wait > RETRY_SECONDS)
        start_navigator(navigation);
    if (navigation->busy) {
        double left = navigation->ticked + TICK_SECONDS - now;
        wait = min_of(wait, left > 0 ? left : TICK_SECONDS / 2);
    }
    if (wait < INFINITY)
        timer_set(&navigation->timer, on_timer, now + wait);
}

static bool has_character(const struct state *state, const struct step_results *results) {
    for (size_t index = results->motions.count; index-- > 0;) {
        const struct stored_body *entry = state_find(state, results->motions.items[index].handle);
        if (entry && entry->body.kind == BODY_CHARACTER)
            return true;
    }
    return false;
}

void navigation_take_results(struct space *space, const struct step_results *results) {
    if (!space->navigation && space->nav_notes.goal_takers.count == 0)
        return;
    if (!space->navigation)
        open_navigation(space);
    struct navigation *navigation = space->navigation;
    ARRAY_EACH (motion, &results->motions)
        if (!motion->awake)
            nav_notes_rested(&space->nav_notes, space->state, motion->handle);
    double seconds = (double)(stepper_statistics(space->stepper)->step - navigation->tick_step) /
                     space->state->settings.rate;
    if (navigation->busy || space->nav_notes.goal_takers.count > 0)
        navigation->tick_due |= seconds > 1.2 * TICK_SECONDS || has_character(space->state, results);
    navigation_go_on(space);
}

bool navigation_borrow(struct space *space, struct atlas **atlas, struct navigator **navigator) {
    if (!space->navigation)
        open_navigation(space);
    struct navigation *navigation = space->navigation;
    navigation->asked = navigation->lent;
    if (navigation->lent)
        return false;
    catch_up(navigation);
    *atlas = navigation->atlas;
    *navigator = navigation->navigator;
    return true;
}
