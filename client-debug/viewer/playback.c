#include "client-debug/viewer/playback.h"

#include "client-debug/maps.h"
#include "common/text.h"
#include "recording/reader.h"

enum {
    FIRST_KEYFRAME_INTERVAL = 30,
    KEYFRAMES_LIMIT = 128,
    KEYFRAME_BODIES_LIMIT = 1 << 19, // In all of them together. Past either limit, every other one goes.
    PLOT_SAMPLES_LIMIT = 400,
};

struct keyframe {
    struct mirror *mirror;
    uint64_t offset;
    double seconds;
};

struct playback {
    struct recording *recording;
    struct progress progress;
    ARRAY(struct keyframe) keyframes; // At the multiples of `interval`.
    uint64_t interval;
    uint64_t sample_steps; // How many each sample of the plots stands for.
    struct recorded_step last_step;
    bool indexing;
};

static void take_entry(struct viewer *viewer, struct recording_entry entry) {
    struct mirror *mirror = viewer->mirror;
    struct error ignored; // Such a body is drawn as a box.
    if (entry.kind == ENTRY_SHARDS) {
        const struct recorded_shards *list = entry.record;
        mirror_take_shards(mirror, list->shards.items, list->shards.count);
    } else if (entry.kind == ENTRY_MODEL && viewer->playback->indexing) {
        space_models_define(viewer->models, entry.record, &ignored);
    } else if (entry.kind == ENTRY_COMPOUND && viewer->playback->indexing) {
        space_models_add_compound(viewer->models, entry.record, &ignored);
    } else if (entry.kind == ENTRY_WRITES) {
        const struct recorded_writes *writes = entry.record;
        ARRAY_EACH (command, &writes->commands)
            mirror_apply(mirror, command);
    } else if (entry.kind == ENTRY_GHOSTS) {
        mirror_take_shown_poses(mirror, entry.record, ((const struct ghost_news *)entry.record)->time);
    } else if (entry.kind == ENTRY_RESULTS) {
        mirror_take_results(mirror, mirror->step + 1, entry.record);
    } else if (entry.kind == ENTRY_STEP) {
        struct playback *playback = viewer->playback;
        playback->last_step = *(const struct recorded_step *)entry.record;
        playback->progress.position++;
        playback->progress.seconds = playback->last_step.time;
        mirror->step = playback->last_step.step;
    }
}

// Takes entries up to the next one of that kind.
static enum recording_status read_through(struct viewer *viewer, enum entry_kind kind, struct error *error) {
    struct recording_entry entry;
    enum recording_status reading;
    while ((reading = recording_next(viewer->playback->recording, &entry, error)) == READING_ENTRY) {
        take_entry(viewer, entry);
        if (entry.kind == kind)
            break;
    }
    return reading;
}

static void thin_keyframes(struct playback *playback) {
    for (size_t i = 0; i < playback->keyframes.count; i++) {
        if (i % 2)
            mirror_destroy(playback->keyframes.items[i].mirror);
        else
            playback->keyframes.items[i / 2] = playback->keyframes.items[i];
    }
    playback->keyframes.count = (playback->keyframes.count + 1) / 2;
    playback->interval *= 2;
}

static void add_keyframe(struct viewer *viewer) {
    struct playback *playback = viewer->playback;
    struct keyframe keyframe = {mirror_create(viewer->map), recording_tell(playback->recording),
                                playback->progress.seconds};
    mirror_assign(keyframe.mirror, viewer->mirror);
    array_push(&playback->keyframes, keyframe);
    size_t bodies = 0;
    ARRAY_EACH (kept, &playback->keyframes)
        bodies += kept->mirror->slots.count;
    if (playback->keyframes.count > KEYFRAMES_LIMIT || bodies > KEYFRAME_BODIES_LIMIT)
        thin_keyframes(playback);
}

static struct sample blend(struct sample a, struct sample b, double share) {
    return (struct sample){a.step_time + (b.step_time - a.step_time) * share,
                           a.awake + (b.awake - a.awake) * share,
                           a.updates + (b.updates - a.updates) * share};
}

// Each sample is the mean of its steps. When there are too many, neighbours are merged.
static void add_to_plots(struct viewer *viewer) {
    struct playback *playback = viewer->playback;
    const struct recorded_step *step = &playback->last_step;
    struct sample sample = {step->cost, step->awake, step->moves * playback->progress.rate};
    uint64_t before = playback->progress.position - 1;
    if (before == PLOT_SAMPLES_LIMIT * playback->sample_steps) {
        viewer->samples.count /= 2;
        playback->sample_steps *= 2;
        for (size_t i = 0; i < viewer->samples.count; i++)
            viewer->samples.items[i] =
                blend(viewer->samples.items[2 * i], viewer->samples.items[2 * i + 1], 0.5);
    }
    if (before % playback->sample_steps == 0)
        array_push(&viewer->samples, sample);
    struct sample *last = &viewer->samples.items[viewer->samples.count - 1];
    *last = blend(*last, sample, 1.0 / (double)(before % playback->sample_steps + 1));
}

static void index_recording(struct viewer *viewer, const char *path) {
    struct playback *playback = viewer->playback;
    struct error error;
    enum recording_status reading = read_through(viewer, ENTRY_BEGUN, &error);
    if (reading == READING_CUT || reading == READING_END)
        quit(EXIT_CODE_FAILED, "%s ends before anything was recorded", path);
    while (reading == READING_ENTRY) {
        if (playback->progress.position % playback->interval == 0)
            add_keyframe(viewer);
        reading = read_through(viewer, ENTRY_STEP, &error);
        if (reading == READING_ENTRY)
            add_to_plots(viewer);
    }
    if (reading == READING_DAMAGED)
        quit(EXIT_CODE_FAILED, "%s", error.text);
    playback->progress.steps = playback->progress.position;
    playback->progress.cut_short = reading == READING_CUT;
    playback->indexing = false;
}

static void return_to_keyframe(struct viewer *viewer, size_t index) {
    struct playback *playback = viewer->playback;
    const struct keyframe *keyframe = &playback->keyframes.items[index];
    mirror_assign(viewer->mirror, keyframe->mirror);
    recording_seek(playback->recording, keyframe->offset);
    playback->progress.position = index * playback->interval;
    playback->progress.seconds = keyframe->seconds;
}

void playback_seek(struct viewer *viewer, uint64_t position) {
    struct playback *playback = viewer->playback;
    struct progress *progress = &playback->progress;
    position = position < progress->steps ? position : progress->steps;
    if (position < progress->position || position - progress->position > playback->interval)
        return_to_keyframe(viewer, (size_t)(position / playback->interval));
    struct error error;
    while (progress->position < position)
        if (read_through(viewer, ENTRY_STEP, &error) != READING_ENTRY) {
            error_set(&viewer->problem, "The file has changed since it was opened.");
            break;
        }
    viewer->clock = progress->seconds;
}

void playback_start(struct viewer *viewer, const char *path, const char *map_path) {
    struct error error;
    struct recording *recording = recording_open(path, &error);
    const struct recording_start *start = recording ? recording_start_of(recording) : NULL;
    struct map *map = start ? map_of_recording(start, path, map_path, &error) : NULL;
    if (!map)
        quit(EXIT_CODE_FAILED, "%s", error.text);
    viewer->playback = allocate(1, sizeof *viewer->playback);
    *viewer->playback = (struct playback){.recording = recording,
                                          .progress.rate = start->settings.rate,
                                          .interval = FIRST_KEYFRAME_INTERVAL,
                                          .sample_steps = 6,
                                          .indexing = true};
    viewer_reset(viewer, map);
    viewer->mirror->step = start->step;
    struct space_choice choice = {viewer->space = 1};
    text_copy(choice.name.text, sizeof choice.name.text, start->space);
    array_push(&viewer->spaces, choice);
    index_recording(viewer, path);
    return_to_keyframe(viewer, 0);
}

void playback_stop(struct viewer *viewer) {
    struct playback *playback = viewer->playback;
    ARRAY_EACH (keyframe, &playback->keyframes)
        mirror_destroy(keyframe->mirror);
    array_free(&playback->keyframes);
    recording_close(playback->recording);
    free(playback);
}

struct progress playback_progress(const struct viewer *viewer) {
    return viewer->playback->progress;
}
