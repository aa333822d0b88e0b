// Records a space for one admin: the file's bytes go to the peer as they are made. A peer that falls too far
// behind loses its recording, and never holds up a step.
#include "daemon/inspect/inspect.h"
#include "daemon/inspect/journal.h"

#include "common/random.h"
#include "daemon/space/job.h"
#include "daemon/space/observers.h"
#include "daemon/system/chore.h"
#include "daemon/system/timer.h"

enum {
    FLUSH_MILLISECONDS = 50,
    SLICE_BYTES = 1 << 20,
    RECORDING_BACKLOG_LIMIT = 64 << 20, // Beyond what the snapshot took.
    JOURNAL_BACKLOG_LIMIT = 512 << 20,
};

enum recorder_phase {
    RECORDER_COPYING,
    RECORDER_STARTING,
    RECORDER_RUNNING,
    RECORDER_ENDING,
    RECORDER_ENDED
};

struct recorder {
    struct space *space;
    struct connection *connection; // NULL once it has gone.
    enum recorder_phase phase;
    unsigned users; // Its jobs and chores, and itself until it has ended.
    bool stop_wanted;
    bool handed_over; // The snapshot, to the worker.
    bool draining;    // A chore is.
    bool begun;       // The snapshot has been sent.
    const char *reason;
    uv_timer_t timer;
    struct snapshot *snapshot;
    struct journal *journal;
    uint64_t first_step;
    byte_buffer output;
    size_t backlog_limit;
    uint64_t shards_hash;
    struct step_statistics flushed; // As they were at the last flush.
    double step_cost;
};

struct recorder_job {
    struct job base;
    struct recorder *recorder;
};

static struct recorder *recorder_of(const struct job *job) {
    return ((const struct recorder_job *)job)->recorder;
}

static void destroy(void *context) {
    struct recorder *recorder = context;
    snapshot_destroy(recorder->snapshot);
    journal_destroy(recorder->journal);
    array_free(&recorder->output);
    free(recorder);
}

static void on_closed(uv_handle_t *timer) {
    struct recorder *recorder = timer->data;
    struct space *space = recorder->space;
    pool_discard(space->set->pool, destroy, recorder);
    space_release(space);
}

static void release(struct recorder *recorder) {
    if (--recorder->users == 0)
        uv_close((uv_handle_t *)&recorder->timer, on_closed);
}

static void release_after_job(struct job *job) {
    release(recorder_of(job));
}

static void start_job(const struct job_type *type, struct recorder *recorder) {
    struct recorder_job *job = job_create(type, recorder->space, NULL);
    job->recorder = recorder;
    recorder->users++;
    job_start(&job->base);
}

static void put_shards_if_changed(struct recorder *recorder) {
    struct shard_name names[SPACE_SHARDS_LIMIT];
    size_t count = 0;
    uint64_t hash = 0;
    ARRAY_EACH (shard, &recorder->space->shards) {
        names[count++] = (struct shard_name){(*shard)->identity, (*shard)->name.text};
        hash = mix_bits(hash + (*shard)->identity);
    }
    if (count && hash != recorder->shards_hash)
        recording_put(&recorder->output, ENTRY_SHARDS, &(struct recorded_shards){{names, count}});
    recorder->shards_hash = hash;
}

static void send_output(struct recorder *recorder, bool last) {
    const byte_buffer *output = &recorder->output;
    for (size_t sent = 0; recorder->connection && sent < output->count; sent += SLICE_BYTES) {
        bool final = output->count - sent <= SLICE_BYTES;
        struct recording_slice slice = {{output->items + sent, final ? output->count - sent : SLICE_BYTES},
                                        last && final,
                                        recorder->reason};
        connection_notify(recorder->connection, METHOD_RECORDING, &slice);
    }
    recorder->output.count = 0;
}

// Sends the last slice, and frees the peer and the space for another recording.
static void end(struct recorder *recorder) {
    recorder->phase = RECORDER_ENDED;
    recording_put(&recorder->output, ENTRY_END, NULL);
    send_output(recorder, true);
    log_info("the recording of space %s has ended%s%s", recorder->space->name.text,
             recorder->reason ? ": " : "", recorder->reason ? recorder->reason : "");
    if (recorder->connection)
        peer_of(recorder->connection)->recorder = NULL;
    recorder->space->recorder = NULL;
    release(recorder);
}

static void stop(struct recorder *recorder, const char *reason);

static bool drain_slice(void *context, double deadline) {
    struct recorder *recorder = context;
    bool complete = !recorder->connection ||
                    journal_drain(recorder->journal, recorder->step_cost, deadline, &recorder->output);
    if (!recorder->begun)
        recorder->backlog_limit += recorder->output.count;
    recorder->begun |= complete;
    send_output(recorder, false);
    if (recorder->connection && connection_backlog(recorder->connection) > recorder->backlog_limit)
        stop(recorder, "its client fell 64 MB behind");
    if (journal_backlog(recorder->journal) > JOURNAL_BACKLOG_LIMIT)
        stop(recorder, "the space changes faster than it can be written down");
    bool ending = recorder->phase == RECORDER_ENDING;
    if (!complete || (ending && recorder->connection && journal_backlog(recorder->journal) > 0))
        return false;
    if (ending)
        end(recorder);
    recorder->draining = false;
    release(recorder);
    return true;
}

static void drain(struct recorder *recorder) {
    if (recorder->draining)
        return;
    recorder->draining = true;
    recorder->users++;
    chore_start(recorder->space->set->network->loop, drain_slice, recorder);
}

static void remove_hook(struct job *job, struct worker_context *worker) {
    (void)job;
    worker->hook = (struct engine_hook){0};
}

static void stop(struct recorder *recorder, const char *reason) {
    static const struct job_type unhook = {sizeof(struct recorder_job), .needs_engine = true,
                                           .run = remove_hook, .release = release_after_job};
    enum recorder_phase phase = recorder->phase;
    if (phase == RECORDER_ENDING || phase == RECORDER_ENDED)
        return;
    recorder->reason = reason;
    journal_close(recorder->journal);
    uv_timer_stop(&recorder->timer);
    // That job may wait behind very many steps, so the recording does not wait for it.
    if (phase != RECORDER_COPYING)
        start_job(&unhook, recorder);
    if (phase == RECORDER_RUNNING) {
        recorder->phase = RECORDER_ENDING;
        space_want_reports(recorder->space, false);
        drain(recorder);
        return;
    }
    if (!recorder->handed_over)
        snapshot_detach(recorder->snapshot);
    end(recorder);
}

static void lose_space(struct recorder *recorder) {
    const char *reason = recorder->space->closing_reason;
    stop(recorder, reason ? reason : "the space has closed");
}

void recorder_lose_peer(struct recorder *recorder) {
    recorder->connection = NULL;
    stop(recorder, "its client has gone");
}

static void flush(uv_timer_t *timer) {
    struct recorder *recorder = timer->data;
    struct step_statistics now = *stepper_statistics(recorder->space->stepper), then = recorder->flushed;
    recorder->step_cost =
        now.step > then.step ? (now.busy - then.busy) / (double)(now.step - then.step) : now.last_step;
    recorder->flushed = now;
    if (!recorder->draining)
        put_shards_if_changed(recorder);
    drain(recorder);
}

static void hand_over_snapshot(struct job *job) {
    struct recorder *recorder = recorder_of(job);
    recorder->handed_over = recorder->phase == RECORDER_STARTING;
    if (recorder->handed_over)
        snapshot_detach(recorder->snapshot);
}

static void rebuild_and_hook(struct job *job, struct worker_context *worker) {
    struct recorder *recorder = recorder_of(job);
    if (!recorder->handed_over)
        return;
    resolved_list commands = {0};
    engine_finish_commands(worker->engine);
    snapshot_restate(recorder->snapshot, worker->engine, &commands);
    snapshot_destroy(recorder->snapshot);
    recorder->snapshot = NULL;
    engine_rebuild(worker->engine, commands.items, commands.count);
    worker->hook = journal_begin(recorder->journal, commands);
    recorder->first_step = worker->step;
}

static void started(struct job *job) {
    struct recorder *recorder = recorder_of(job);
    if (recorder->phase != RECORDER_STARTING)
        return;
    const struct state *state = recorder->space->state;
    const struct map_info *map = map_info(state->map);
    struct recording_start start = {A3D_VERSION,
                                    recording_machine(),
                                    recorder->space->name.text,
                                    map->path,
                                    map->checksum,
                                    state->settings,
                                    recorder->first_step,
                                    PHYSICS_REVISION,
                                    stepper_engine_memory_limit(recorder->space->stepper)};
    recording_put_preamble(&recorder->output);
    recording_put(&recorder->output, ENTRY_START, &start);
    recorder->phase = RECORDER_RUNNING;
    space_want_reports(recorder->space, true);
    uv_timer_start(&recorder->timer, flush, FLUSH_MILLISECONDS, FLUSH_MILLISECONDS);
    flush(&recorder->timer);
    if (recorder->stop_wanted)
        stop(recorder, NULL);
}

static bool copy_slice(void *context, double deadline) {
    static const struct job_type begin = {sizeof(struct recorder_job),
                                          .needs_engine = true,
                                          hand_over_snapshot,
                                          rebuild_and_hook,
                                          started,
                                          release_after_job};
    struct recorder *recorder = context;
    if (recorder->phase == RECORDER_COPYING) {
        if (!snapshot_copy_slice(recorder->snapshot, deadline))
            return false;
        recorder->phase = RECORDER_STARTING;
        start_job(&begin, recorder);
    }
    release(recorder);
    return true;
}

void handle_record(const struct request *request, struct space *space) {
    struct space_peer *peer = peer_of(request->connection);
    if (peer->recorder || space->recorder) {
        request_refuse(request, FAILURE_LIMIT, "%s",
                       peer->recorder ? "this connection is already recording"
                                      : "the space is already being recorded");
        return;
    }
    // Recordings that end before they have begun leave their jobs behind.
    if (space->jobs >= SPACE_JOBS_LIMIT) {
        request_refuse(request, FAILURE_LIMIT, "%d requests of this space already wait for a step",
                       SPACE_JOBS_LIMIT);
        return;
    }
    struct recorder *recorder = allocate(1, sizeof *recorder);
    *recorder = (struct recorder){.space = space,
                                  .connection = request->connection,
                                  .users = 2,
                                  .snapshot = snapshot_create(space->state),
                                  .backlog_limit = RECORDING_BACKLOG_LIMIT,
                                  .journal = journal_create(space->state->models),
                                  .flushed = *stepper_statistics(space->stepper)};
    timer_init(request->network->loop, &recorder->timer, recorder);
    peer->recorder = space->recorder = recorder;
    space->end_recording = lose_space;
    log_info("%s (%s) is recording space %s", request->connection->name.text, request->connection->origin,
             space->name.text);
    request_reply(request, NULL);
    space_hold(space);
    if (!copy_slice(recorder, system_now() + SLICE_SECONDS))
        chore_start(request->network->loop, copy_slice, recorder);
}

// One that has yet to begin still sends its snapshot. The answer follows the last slice of any other.
void handle_stop_recording(const struct request *request) {
    struct space_peer *peer = peer_of(request->connection);
    struct recorder *recorder = peer->recorder;
    if (recorder && (recorder->phase == RECORDER_RUNNING || recorder->phase == RECORDER_ENDING)) {
        stop(recorder, NULL);
        peer_retry(peer, RETRY_SECONDS);
        return;
    }
    if (recorder)
        recorder->stop_wanted = true;
    request_reply(request, NULL);
}
