// replay: simulates a recording again, and compares every step with its stored hash.
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/maps.h"
#include "recording/reader.h"

#include "daemon/engine/engine.h"
#include "daemon/models/models.h"

#include <inttypes.h>
#include <string.h>

struct replay {
    const struct recording_start *start;
    struct engine *engine;
    struct space_models *models;
    uint64_t steps;          // That matched, before any differed.
    uint64_t differing_step; // The first, or 0.
    uint64_t steps_read;
    ARRAY(struct motion) recorded; // Of the coming step.
    double deviation;              // The farthest that a body has been from its recorded position.
    bool begun;
};

static bool apply_writes(struct replay *replay, const struct recorded_writes *writes, struct error *error) {
    ARRAY_EACH (command, &writes->commands) {
        struct resolved_command resolved = {*command};
        if (command->op == COMMAND_CREATE) {
            if (engine_body(replay->engine, command->create.handle))
                return fail(error, "body %016" PRIx64 " is made twice", command->create.handle);
            if (!space_models_shape(replay->models, &command->create.shape, &resolved.shape, error))
                return false;
            body_take_shape(&resolved.command.create, &resolved.shape);
        }
        engine_apply(replay->engine, &resolved);
    }
    return true;
}

// Then a difference is no fault, and the rest of the file is still worth reading.
static bool has_other_physics(const struct replay *replay) {
    return replay->start->physics_revision != PHYSICS_REVISION;
}

static void take_step(struct replay *replay, const struct recorded_step *stored) {
    struct step_result result = engine_step(replay->engine);
    replay->steps_read++;
    if (!replay->differing_step && result.step == stored->step && step_result_hash(&result) == stored->hash)
        replay->steps++;
    else if (!replay->differing_step)
        replay->differing_step = result.step;
    // Recorded positions are floats, so they would deviate a little even in steps that match.
    for (size_t i = 0; replay->differing_step && i < replay->recorded.count; i++) {
        const struct motion *motion = &replay->recorded.items[i];
        const struct body *body = engine_body(replay->engine, motion->handle);
        if (body)
            replay->deviation = max_of(replay->deviation, v3_distance(body->position, motion->position));
    }
    replay->recorded.count = 0;
}

static bool take_entry(struct replay *replay, struct recording_entry entry, struct error *error) {
    if (entry.kind == ENTRY_MODEL)
        return space_models_define(replay->models, entry.record, error);
    if (entry.kind == ENTRY_COMPOUND)
        return space_models_add_compound(replay->models, entry.record, error);
    if (entry.kind == ENTRY_WRITES)
        return apply_writes(replay, entry.record, error);
    replay->begun |= entry.kind == ENTRY_BEGUN;
    if (entry.kind == ENTRY_STEP)
        take_step(replay, entry.record);
    if (entry.kind == ENTRY_RESULTS) {
        const struct recorded_results *results = entry.record;
        ARRAY_EACH (motion, &results->motions)
            array_push(&replay->recorded, *motion);
    }
    return true;
}

static void print_outcome_json(const struct replay *replay, bool cut_short) {
    byte_buffer out = json_begin('{');
    json_flag(&out, "matches", !replay->differing_step);
    json_number(&out, "steps", (double)replay->steps);
    json_number(&out, "differing_step", replay->differing_step ? (double)replay->differing_step : NAN);
    json_flag(&out, "cut_short", cut_short);
    json_flag(&out, "other_physics", has_other_physics(replay));
    json_number(&out, "steps_read", (double)replay->steps_read);
    json_number(&out, "deviation", replay->deviation);
    json_record(&out, "start", recording_start_schema(), replay->start);
    json_end(&out);
}

static void remark_on_other_physics(const struct replay *replay, bool cut_short) {
    uint32_t revision = replay->start->physics_revision;
    remark("this was recorded with %s physics (revision %" PRIu32
           ", and this build has %d), so the replay takes its own course from step %" PRIu64
           ", by up to %.3g m; that is no fault: all %" PRIu64
           " steps%s are sound, and `a3dctl view` shows them as they happened",
           revision < PHYSICS_REVISION ? "older" : "newer", revision, PHYSICS_REVISION,
           replay->differing_step, replay->deviation, replay->steps_read,
           cut_short ? " before the file is cut short" : "");
}

static void remark_on_difference(const struct replay *replay) {
    const struct recording_start *start = replay->start;
    struct error build_note = {""};
    if (strcmp(start->release, A3D_VERSION) != 0 || strcmp(start->machine, recording_machine()) != 0)
        error_set(&build_note, "; hashes bind only one build, and it was recorded by %s on %s, not %s on %s",
                  start->release, start->machine, A3D_VERSION, recording_machine());
    remark("step %" PRIu64 " differs from the recording, after %" PRIu64 " that match%s",
           replay->differing_step, replay->steps, build_note.text);
}

static enum recording_status play(struct replay *replay, struct recording *recording, const char *path) {
    struct recording_entry entry;
    struct error error;
    enum recording_status reading = READING_ENTRY;
    while ((!replay->differing_step || has_other_physics(replay)) &&
           (reading = recording_next(recording, &entry, &error)) == READING_ENTRY)
        if (!take_entry(replay, entry, &error))
            quit(EXIT_CODE_FAILED, "%s is damaged: %s", path, error.text);
    if (reading == READING_DAMAGED)
        quit(EXIT_CODE_FAILED, "%s; the %" PRIu64 " steps before it %s", error.text, replay->steps_read,
             replay->differing_step ? "are sound" : "match");
    if (!replay->begun)
        quit(EXIT_CODE_FAILED, "%s ends before anything was recorded", path);
    return reading;
}

static int run_replay(const struct invocation *invocation) {
    const char *path = invocation->words.items[0];
    struct error error;
    struct recording *recording = recording_open(path, &error);
    struct replay replay = {recording ? recording_start_of(recording) : NULL};
    struct map *map =
        recording ? map_of_recording(replay.start, path, option_text(invocation, "map"), &error) : NULL;
    if (!map)
        quit(EXIT_CODE_FAILED, "%s", error.text);
    struct model_cache *model_cache = model_cache_create(map);
    replay.models = space_models_create(model_cache);
    replay.engine = engine_create(map, &replay.start->settings, replay.start->step);
    if (replay.start->engine_memory_limit)
        engine_set_memory_limit(replay.engine, replay.start->engine_memory_limit);

    bool cut_short = play(&replay, recording, path) == READING_CUT;
    if (invocation->json)
        print_outcome_json(&replay, cut_short);
    if (replay.differing_step && has_other_physics(&replay))
        remark_on_other_physics(&replay, cut_short);
    else if (replay.differing_step)
        remark_on_difference(&replay);
    else if (!invocation->json)
        printf("all %" PRIu64 " steps match%s\n", replay.steps,
               cut_short ? "; the file is cut short after them" : "");

    array_free(&replay.recorded);
    engine_destroy(replay.engine);
    space_models_destroy(replay.models);
    model_cache_destroy(model_cache);
    map_close(map);
    recording_close(recording);
    return replay.differing_step ? EXIT_CODE_DIFFERS : EXIT_CODE_DONE;
}

static const struct option_spec replay_options[] = {
    {"map", "FILE", "the map that it was recorded on (default: where the daemon had it, then FILE.map)"},
    {0},
};

const struct command_spec replay_command = {
    "replay",
    "FILE",
    "Simulates a recording again, with no daemon, and checks every step.",
    1,
    1,
    run_replay,
    replay_options,
    "It exits with 0 only if every step matches, and otherwise names the first that differs. That can be\n"
    "expected only of the build that made the recording; `a3dctl view FILE` shows any."};
