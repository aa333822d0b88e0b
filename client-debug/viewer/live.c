#include "client-debug/viewer/live.h"

#include "client-debug/columns.h"
#include "client-debug/maps.h"
#include "client-debug/session.h"
#include "common/system.h"
#include "common/text.h"

#include <inttypes.h>
#include <string.h>

#define SURVEY_SECONDS 0.5
#define RETRY_SECONDS 1.0
#define FRAME_GAP_SECONDS 0.06 // With no frame for this long, the clock of shown poses runs on.
#define ABANDONED_SECONDS 30.0

enum { LIVE_SAMPLES = 120, READS_A_TICK = 64 };

struct live {
    const struct invocation *invocation;
    struct client *client; // NULL while detached.
    bool watching;
    uint64_t wanted_id;
    struct phrase wanted_name; // Finds the space again after a restart, when ids have changed.
    double next_survey, looked;
    uint64_t notices, models;
    uint64_t sampled_step;
    double sampled_busy;
};

static void detach(struct viewer *viewer) {
    client_close(viewer->live->client);
    viewer->live->client = NULL;
    viewer->live->watching = false;
}

static void lose(struct viewer *viewer, const struct error *cause) {
    error_set(&viewer->problem, "Waiting for the daemon: %s", cause->text);
    detach(viewer);
    viewer->live->next_survey = system_now() + RETRY_SECONDS;
}

static void hear(void *context, struct client *client, enum method method) {
    struct viewer *viewer = context;
    struct error error;
    struct frame frame;
    struct ghost_news news;
    viewer->live->notices++;
    if (method == METHOD_FRAME && client_read(client, &frame, &error)) {
        mirror_take_frame(viewer->mirror, &frame);
        viewer->clock = max_of(viewer->clock, system_now() - frame.age);
    } else if (method == METHOD_GHOSTS && client_read(client, &news, &error)) {
        mirror_take_shown_poses(viewer->mirror, &news, system_now());
    }
}

bool live_call(struct viewer *viewer, enum method method, const void *params, void *result,
               struct error *error) {
    struct client *client = viewer->live->client;
    if (!client)
        return fail(error, "the daemon is away");
    if (client_call(client, method, params, result, error))
        return true;
    if (!client_is_connected(client))
        lose(viewer, error);
    return false;
}

static bool attach(struct viewer *viewer, struct error *error) {
    struct live *live = viewer->live;
    live->client = session_try(live->invocation, ROLE_OBSERVER, error);
    if (!live->client)
        return false;
    if (!viewer->map || map_info(viewer->map)->checksum != client_welcome(live->client)->map_checksum) {
        struct map *map = map_of_daemon(live->client, error);
        if (!map)
            return false;
        viewer_reset(viewer, map);
    }
    client_listen(live->client, hear, viewer);
    return true;
}

static bool is_wanted(const struct live *live, const struct space_choice *choice) {
    return strcmp(choice->name.text, live->wanted_name.text) == 0;
}

// The wanted space; failing that one of its name; failing that the first.
static const struct space_choice *best_choice(const struct viewer *viewer) {
    const struct space_choice *best = NULL;
    int best_score = -1;
    for (size_t i = 0; i < viewer->spaces.count; i++) {
        const struct space_choice *choice = &viewer->spaces.items[i];
        int score = is_wanted(viewer->live, choice) ? 1 + (choice->id == viewer->live->wanted_id) : 0;
        if (score > best_score) {
            best = choice;
            best_score = score;
        }
    }
    return best;
}

static void watch(struct viewer *viewer) {
    struct live *live = viewer->live;
    const struct space_choice *choice = best_choice(viewer);
    if (!choice) {
        error_set(&viewer->problem, "The daemon has no space yet. One appears when a server connects.");
        return;
    }
    char name[32];
    snprintf(name, sizeof name, "#%" PRIu64, choice->id);
    viewer_reset(viewer, viewer->map);
    viewer->space = choice->id;
    // A fallback is not remembered, so the wanted space is shown when it returns.
    if (!live->wanted_id || is_wanted(live, choice)) {
        live->wanted_id = choice->id;
        live->wanted_name = choice->name;
    }
    live->models = 0;
    struct space_status space;
    struct error error;
    live->watching =
        live_call(viewer, METHOD_WATCH, &(struct watch_request){name, true, true}, &space, &error);
    if (!live->watching)
        return;
    viewer->problem.text[0] = 0;
    viewer->paused = space.state == SPACE_STATE_PAUSED;
    viewer->stalled = space.state == SPACE_STATE_STALLED;
    live->sampled_step = space.step;
    live->sampled_busy = space.busy;
}

// Each shard has a budget of its own, so the plot shows the busiest.
static void take_sample(struct viewer *viewer, const struct space_status *space) {
    struct live *live = viewer->live;
    double steps = (double)(space->step - live->sampled_step);
    struct sample sample = {steps > 0 ? (space->busy - live->sampled_busy) / steps : 0, space->awake};
    ARRAY_EACH (shard, &space->shards)
        if (shard->budget.updates >= sample.updates) {
            sample.updates = shard->budget.updates;
            sample.updates_limit = shard->budget.updates_limit;
        }
    live->sampled_step = space->step;
    live->sampled_busy = space->busy;
    if (viewer->samples.count == LIVE_SAMPLES)
        memmove(viewer->samples.items, viewer->samples.items + 1, --viewer->samples.count * sizeof sample);
    array_push(&viewer->samples, sample);
    viewer->samples_version = ++viewer->mirror->version;
    viewer->paused = space->state == SPACE_STATE_PAUSED;
    viewer->stalled = space->state == SPACE_STATE_STALLED;
    viewer->trouble = show_space_trouble(space);
    viewer->memory = space->memory_limit ? show_space_memory(space) : (struct phrase){""};
}

static void survey(struct viewer *viewer) {
    struct live *live = viewer->live;
    struct daemon_status status;
    struct error error;
    live->next_survey = system_now() + SURVEY_SECONDS;
    if (!live->client && !attach(viewer, &error))
        lose(viewer, &error);
    if (!live_call(viewer, METHOD_STATUS, NULL, &status, &error))
        return;
    viewer->spaces.count = 0;
    ARRAY_EACH (space, &status.spaces) {
        struct space_choice choice = {space->id};
        text_copy(choice.name.text, sizeof choice.name.text, space->name);
        array_push(&viewer->spaces, choice);
        if (live->watching && space->id == viewer->space)
            take_sample(viewer, space);
    }
    const struct space_choice *best = best_choice(viewer);
    if (!live->watching) {
        watch(viewer);
    } else if (best && best->id != viewer->space && is_wanted(live, best)) {
        detach(viewer);
        live->next_survey = 0;
    }
}

static void read_notices(struct viewer *viewer) {
    struct live *live = viewer->live;
    for (int reads = 0; live->client && reads < READS_A_TICK; reads++) {
        uint64_t before = live->notices;
        struct error error;
        if (!client_poll(live->client, 0, &error))
            lose(viewer, &error);
        if (live->notices == before)
            return;
    }
}

void live_tick(struct viewer *viewer) {
    struct live *live = viewer->live;
    if (system_now() > live->looked + ABANDONED_SECONDS) {
        detach(viewer);
        return;
    }
    if (system_now() >= live->next_survey)
        survey(viewer);
    read_notices(viewer);
    viewer->clock = max_of(viewer->clock, system_now() - FRAME_GAP_SECONDS);
}

void live_touch(struct viewer *viewer) {
    viewer->live->looked = system_now();
    live_tick(viewer);
}

// A new connection is sure to bring no frame of the old space.
void live_choose_space(struct viewer *viewer, uint64_t id) {
    ARRAY_EACH (choice, &viewer->spaces)
        if (choice->id == id) {
            viewer->live->wanted_id = id;
            viewer->live->wanted_name = choice->name;
        }
    detach(viewer);
    survey(viewer);
}

bool live_fetch_models(struct viewer *viewer, struct error *error) {
    for (;; viewer->live->models++) {
        struct custom_model model;
        if (!live_call(viewer, METHOD_READ_MODEL, &(struct slice_request){viewer->live->models}, &model,
                       error))
            return false;
        if (model.model == 0)
            return true;
        if (!space_models_define(viewer->models, &model, error))
            return false;
    }
}

void live_start(struct viewer *viewer, const struct invocation *invocation) {
    struct live *live = viewer->live = allocate(1, sizeof *live);
    live->invocation = invocation;
    live->looked = -INFINITY;
    struct error error;
    if (!attach(viewer, &error))
        quit(EXIT_CODE_NO_DAEMON, "%s", error.text);
    if (*session_space(invocation)) {
        struct space_status space;
        session_call(live->client, METHOD_WATCH, &(struct watch_request){session_space(invocation)}, &space);
        live->wanted_id = space.id;
        text_copy(live->wanted_name.text, sizeof live->wanted_name.text, space.name);
    }
}

void live_stop(struct viewer *viewer) {
    detach(viewer);
    free(viewer->live);
}
