// record: writes the bytes that the daemon sends, as they come, so a crash loses little.
#include "client-debug/commands.h"
#include "client-debug/json.h"
#include "client-debug/maps.h"
#include "client-debug/session.h"

#include "common/system.h"
#include "common/text.h"
#include "map/bake/builder.h"
#include "recording/format.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct capture {
    const char *path;
    FILE *file;
    uint64_t size;
    double heard;
    bool ended;
    struct error reason;
};

static void hear(void *context, struct client *client, enum method method) {
    struct capture *capture = context;
    struct recording_slice slice;
    struct error error;
    if (method != METHOD_RECORDING || !client_read(client, &slice, &error))
        return;
    if (fwrite(slice.data.data, 1, slice.data.size, capture->file) != slice.data.size ||
        fflush(capture->file) != 0)
        quit(EXIT_CODE_FAILED, "cannot write %s: %s; what it holds so far can be replayed", capture->path,
             strerror(errno));
    capture->size += slice.data.size;
    capture->heard = system_now();
    capture->ended = slice.last;
    error_set(&capture->reason, "%s", slice.reason);
}

static void listen_for(struct client *client, const struct capture *capture, double seconds) {
    struct error error;
    if (!client_poll(client, seconds, &error) && !capture->ended)
        quit(EXIT_CODE_NO_DAEMON, "lost the daemon: %s; %s holds what came before", error.text,
             capture->path);
}

// Until the first slice has come, or the last.
static void await_slice(struct client *client, struct capture *capture, bool last, double timeout) {
    capture->heard = system_now();
    while (!capture->ended && (last || capture->size == 0)) {
        if (system_now() > capture->heard + timeout)
            quit(EXIT_CODE_NO_DAEMON, "the daemon sent nothing for %g s; %s holds what came before", timeout,
                 capture->path);
        listen_for(client, capture, 0.1);
    }
}

// A replay needs the map, which a daemon on another machine has to hand over.
static void copy_map_if_remote(struct client *client, const char *recording) {
    struct map *map = map_of_daemon_here(client);
    if (!map) {
        struct error path, error;
        error_set(&path, "%s" MAP_COPY_SUFFIX, recording);
        map = map_of_daemon(client, &error);
        if (!map || !map_save(map, path.text, &error))
            quit(EXIT_CODE_FAILED, "%s", error.text);
        remark("the daemon's map is not on this machine, so it was copied to %s", path.text);
    }
    map_close(map);
}

static void print_summary(const struct invocation *invocation, const struct capture *capture,
                          double seconds) {
    if (!invocation->json) {
        struct error path;
        printf("recorded %.1f s in %s (%.1f MB)\n", seconds,
               text_escape(path.text, sizeof path.text, capture->path), (double)capture->size / 1e6);
        return;
    }
    byte_buffer out = json_begin('{');
    json_text(&out, "file", capture->path);
    json_number(&out, "seconds", seconds);
    json_number(&out, "bytes", (double)capture->size);
    json_end(&out);
}

// A mistyped name must not overwrite a map or a script. Pipes and devices are not read.
static void refuse_other_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return;
    char start[sizeof RECORDING_MAGIC - 1] = {0};
    FILE *file = fopen(path, "rb");
    bool is_recording =
        file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, RECORDING_MAGIC, sizeof start) == 0;
    if (file)
        fclose(file);
    if (!is_recording)
        quit(EXIT_CODE_FAILED, "%s exists and is not a recording; choose another name, or remove it", path);
}

// The space is disturbed only if the file can be written, and the file is touched only if the daemon agrees.
static FILE *begin_recording(struct client *client, const char *path) {
    bool is_new = access(path, F_OK) != 0;
    FILE *file = fopen(path, "ab");
    struct error error;
    if (file && !client_call(client, METHOD_RECORD, NULL, NULL, &error)) {
        fclose(file);
        if (is_new)
            remove(path);
        quit(client_is_connected(client) ? EXIT_CODE_FAILED : EXIT_CODE_NO_DAEMON, "%s", error.text);
    }
    file = file ? freopen(path, "wb", file) : NULL;
    if (!file)
        quit(EXIT_CODE_FAILED, "cannot write %s: %s", path, strerror(errno));
    return file;
}

static int run_record(const struct invocation *invocation) {
    double seconds = option_number(invocation, "seconds", INFINITY, 0, 1e9);
    double timeout = session_timeout(invocation);
    struct capture capture = {invocation->words.items[0]};
    refuse_other_file(capture.path);
    struct client *client = session_enter(invocation, ROLE_ADMIN);
    copy_map_if_remote(client, capture.path);

    capture.file = begin_recording(client, capture.path);
    client_listen(client, hear, &capture);
    interrupted();
    await_slice(client, &capture, false, timeout);
    if (isinf(seconds))
        remark("recording; Ctrl-C stops");

    double began = system_now();
    while (!capture.ended && system_now() < began + seconds && !interrupted())
        listen_for(client, &capture, clamp(began + seconds - system_now(), 0, 0.1));
    double length = system_now() - began;
    if (!capture.ended)
        session_call(client, METHOD_STOP_RECORDING, NULL, NULL);
    await_slice(client, &capture, true, timeout);
    client_close(client);
    if (fclose(capture.file) != 0)
        quit(EXIT_CODE_FAILED, "cannot write %s: %s", capture.path, strerror(errno));
    if (capture.reason.text[0])
        quit(EXIT_CODE_FAILED, "the recording ended early: %s; %s holds what came before",
             capture.reason.text, capture.path);
    print_summary(invocation, &capture, length);
    return EXIT_CODE_DONE;
}

static const struct option_spec record_options[] = {
    {"seconds", "N", "stop after this long (default: at Ctrl-C)"},
    {0},
};

const struct command_spec record_command = {
    "record",
    "FILE",
    "Captures a running space, for replay and view (admin).",
    1,
    1,
    run_record,
    record_options,
    "The space is first rebuilt from a snapshot, which drops its cached contacts; a pile may settle anew."};
