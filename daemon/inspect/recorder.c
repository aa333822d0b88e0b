// Records a space for one admin: the file's bytes go to the peer as they are made. A peer that falls too far
// behind loses its recording, and never holds up a step.
#include "daemon/inspect/inspect.h"
#include "daemon/inspect/journal.h"

#include "common/random.h"
#include "daemon/space/job.h"
#include "daemon/space/observers.h"
#include "daemon/system/timer.h"

enum {
    FLUSH_MILLISECONDS = 50,
    SLICE_BYTES = 1 << 20,
    RECORDING_BACKLOG_LIMIT = 64 << 20, // Beyond what the snapshot took.
};

struct recorder {
    struct space *space;
    struct connection *connection; // NULL once it has gone.
    bool running;                  // Its hook is in.
    bool stop_wanted;
    const char *reason;
    uv_timer_t timer;
    resolved_list snapshot;
    struct journal *journal;
    uint64_t first_step;
    byte_buffer output;
    size_t backlog_limit;
    uint64_t shards_hash;
    struct step_statistics flushed; // As they were at the last flush.
};

struct recorder_job {
    struct job base;
    struct recorder *recorder;
};

static struct recorder *recorder_of(const struct job *job) {
    return ((const struct recorder_job *)job)->recorder;
}

// A space has two of these at most: one that ends a recording, and one that begins the next.
static void start_job(const struct job_type *type, struct recorder *recorder) {
    struct recorder_job *job = job_create(type, recorder->space, NULL);
    job->recorder = recorder;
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

static void gather(struct recorder *recorder) {
    struct step_statistics now = *stepper_statistics(recorder->space->stepper), then = recorder->flushed;
    double cost =
        now.step > then.step ? (now.busy - then.busy) / (double)(now.step - then.step) : now.last_step;
    recorder->flushed = now;
    put_shards_if_changed(recorder);
    journal_drain(recorder->journal, cost, &recorder->output);
}

// Sends the last slice, and frees the peer and the space for another recording.
static void end(struct recorder *recorder) {
    journal_close(recorder->journal);
    if (recorder->running)
        journal_drain(recorder->journal, recorder->flushed.last_step, &recorder->output);
    recording_put(&recorder->output, ENTRY_END, NULL);
    send_output(recorder, true);
    log_info("the recording of space %s has ended%s%s", recorder->space->name.text,
             recorder->reason ? ": " : "", recorder->reason ? recorder->reason : "");
    if (recorder->connection)
        peer_of(recorder->connection)->recorder = NULL;
    recorder->space->recorder = NULL;
    uv_timer_stop(&recorder->timer);
}

// No worker uses the hook any more.
static void release(struct recorder *recorder) {
    journal_destroy(recorder->journal);
    array_free(&recorder->snapshot);
    array_free(&recorder->output);
    uv_close((uv_handle_t *)&recorder->timer, free_handle_data);
}

static void lose_space(struct recorder *recorder) {
    recorder->reason = "the space has closed";
    end(recorder);
    release(recorder);
}

static void remove_hook(struct job *job, struct worker_context *worker) {
    (void)job;
    worker->hook = (struct engine_hook){0};
}

static void release_after_job(struct job *job) {
    release(recorder_of(job));
}

static const struct job_type stop_job = {sizeof(struct recorder_job), .needs_engine = true,
                                         .run = remove_hook, .release = release_after_job};

// A closed space has no stepper to use, and lose_space will end its recording.
static bool is_running(const struct recorder *recorder) {
    return recorder->running && !recorder->space->closed;
}

static void stop(struct recorder *recorder) {
    recorder->stop_wanted = true;
    if (!is_running(recorder))
        return;
    // The job may wait behind very many steps, so the recording does not wait for it.
    end(recorder);
    space_want_reports(recorder->space, false);
    start_job(&stop_job, recorder);
}

void recorder_lose_peer(struct recorder *recorder) {
    recorder->connection = NULL;
    recorder->reason = "its client has gone";
    stop(recorder);
}

static void flush(uv_timer_t *timer) {
    struct recorder *recorder = timer->data;
    if (!is_running(recorder))
        return;
    gather(recorder);
    send_output(recorder, false);
    if (connection_backlog(recorder->connection) > recorder->backlog_limit) {
        recorder->reason = "its client fell 64 MB behind";
        stop(recorder);
    }
}

static void read_state(struct job *job) {
    struct recorder *recorder = recorder_of(job);
    snapshot_state(recorder->space->state, &recorder->snapshot);
}

static void rebuild_and_hook(struct job *job, struct worker_context *worker) {
    struct recorder *recorder = recorder_of(job);
    snapshot_engine(worker->engine, &recorder->snapshot);
    engine_rebuild(worker->engine, recorder->snapshot.items, recorder->snapshot.count);
    worker->hook = journal_begin(recorder->journal, &recorder->snapshot);
    recorder->first_step = worker->step;
    array_free(&recorder->snapshot);
}

static void started(struct job *job) {
    struct recorder *recorder = recorder_of(job);
    const struct state *state = recorder->space->state;
    const struct map_info *map = map_info(state->map);
    struct recording_start start = {
        A3D_VERSION,   recording_machine(), recorder->space->name.text, map->path,
        map->checksum, state->settings,     recorder->first_step,       PHYSICS_REVISION};
    recording_put_preamble(&recorder->output);
    recording_put(&recorder->output, ENTRY_START, &start);
    gather(recorder);
    recorder->backlog_limit = RECORDING_BACKLOG_LIMIT + recorder->output.count;
    send_output(recorder, false);

    recorder->running = true;
    space_want_reports(recorder->space, true);
    uv_timer_start(&recorder->timer, flush, FLUSH_MILLISECONDS, FLUSH_MILLISECONDS);
    if (recorder->stop_wanted)
        stop(recorder);
}

static const struct job_type begin_job = {sizeof(struct recorder_job), .needs_engine = true, read_state,
                                          rebuild_and_hook, started};

void handle_record(const struct request *request, struct space *space) {
    struct space_peer *peer = peer_of(request->connection);
    if (peer->recorder || space->recorder) {
        request_refuse(request, FAILURE_LIMIT, "%s",
                       peer->recorder ? "this connection is already recording"
                                      : "the space is already being recorded");
        return;
    }
    struct recorder *recorder = allocate(1, sizeof *recorder);
    *recorder = (struct recorder){.space = space,
                                  .connection = request->connection,
                                  .journal = journal_create(space->state->models),
                                  .flushed = *stepper_statistics(space->stepper)};
    timer_init(request->network->loop, &recorder->timer, recorder);
    peer->recorder = space->recorder = recorder;
    space->end_recording = lose_space;
    log_info("%s (%s) is recording space %s", request->connection->name.text, request->connection->origin,
             space->name.text);
    request_reply(request, NULL);
    start_job(&begin_job, recorder);
}

void handle_stop_recording(const struct request *request) {
    struct recorder *recorder = peer_of(request->connection)->recorder;
    if (recorder)
        stop(recorder);
    request_reply(request, NULL);
}
