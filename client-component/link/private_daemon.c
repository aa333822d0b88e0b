#include "client-component/link/private_daemon.h"

#include "client-component/link/process.h"
#include "client-component/omp/server.h"
#include "client-component/settings/settings.h"
#include "common/array.h"
#include "common/random.h"
#include "common/system.h"
#include "common/text.h"
#include "protocol/address.h"

#define CHECK_SECONDS 0.25 // While connected. Each check costs two system calls.
#define RESTART_SECONDS 0.25
#define FAILED_RESTART_SECONDS 2.0
#define POLITE_END_SECONDS 2.0
#define FORCED_END_SECONDS 1.0

enum {
    LINE_SIZE = 900,
    READ_SIZE = 4096,
    READS_PER_CHECK = 16,
    REMEMBERED_LINES = 64,
    ARGUMENTS_LIMIT = 32,
    NUMBER_SIZE = 32
};

static struct {
    struct process *process;
    bool answered, failed;
    bool explained; // This run has logged an error of its own.
    double started_at, next_start, next_check;
    char line[LINE_SIZE];
    size_t line_length;
    uint64_t said[REMEMBERED_LINES]; // Hashes of the lines since it last answered.
    size_t said_count;
} child;

// A daemon that cannot start says the same on each try.
static void say_once(enum server_log_level level, const char *text) {
    if (!child.answered) {
        uint64_t hash = 0;
        for (const char *at = text; *at; at++)
            hash = mix_bits(hash + (unsigned char)*at);
        for (size_t i = 0; i < child.said_count && i < REMEMBERED_LINES; i++)
            if (child.said[i] == hash)
                return;
        child.said[child.said_count++ % REMEMBERED_LINES] = hash;
    }
    server_log(level, "%s", text);
}

static void log_line(void) {
    static const struct {
        const char *prefix;
        enum server_log_level level;
    } levels[] = {
        {"error: ", SERVER_LOG_ERROR}, {"warning: ", SERVER_LOG_WARNING}, {"info: ", SERVER_LOG_INFO}};

    child.line[child.line_length] = '\0';
    child.line_length = 0;
    const char *text = child.line;
    enum server_log_level level = SERVER_LOG_WARNING;
    for (size_t i = 0; i < COUNT_OF(levels) && text == child.line; i++) {
        if (strncmp(text, levels[i].prefix, strlen(levels[i].prefix)) == 0) {
            text += strlen(levels[i].prefix);
            level = levels[i].level;
        }
    }
    child.explained = level == SERVER_LOG_ERROR;
    // Its own advice, to choose another path, is for whoever starts it by hand.
    if (strstr(text, "in use by another daemon")) {
        say_once(
            level,
            "a3d.sock is in use: another server runs in this folder, or a daemon was started here by hand. "
            "This server uses that daemon in a space of its own, with that one's map and physics settings. "
            "Give each server its own folder, or set a3d.daemon in config.json");
        return;
    }
    char escaped[LINE_SIZE], whole[LINE_SIZE + 8];
    snprintf(whole, sizeof whole, "a3dd: %s", text_escape(escaped, sizeof escaped, text));
    say_once(level, whole);
}

static void copy_output(void) {
    char text[READ_SIZE];
    size_t count = 1;
    for (int reads = 0; reads < READS_PER_CHECK && count > 0; reads++) {
        count = process_read(child.process, text, sizeof text);
        for (size_t i = 0; i < count; i++) {
            if (text[i] == '\n' && child.line_length > 0)
                log_line();
            else if (text[i] != '\n' && text[i] != '\r' && child.line_length + 1 < LINE_SIZE)
                child.line[child.line_length++] = text[i];
        }
    }
}

struct command_line {
    const char *arguments[ARGUMENTS_LIMIT];
    char numbers[ARGUMENTS_LIMIT][NUMBER_SIZE];
    size_t count;
};

static void add_text(struct command_line *line, const char *flag, const char *value) {
    if (!value[0])
        return;
    line->arguments[line->count++] = flag;
    line->arguments[line->count++] = value;
}

static void add_number(struct command_line *line, const char *flag, double value) {
    char *text = line->numbers[line->count];
    snprintf(text, NUMBER_SIZE, "%.10g", value);
    // The server, or one of its plugins, may have chosen a locale with a decimal comma.
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    add_text(line, flag, text);
}

static void start(double now) {
    const struct physics_settings *physics = &settings()->physics;
    struct command_line line = {{process_daemon_file}, .count = 1};
    add_text(&line, "--listen", ADDRESS_PRIVATE);
    add_number(&line, "--parent", (double)process_own_id());
    add_text(&line, "--database", settings()->database);
    add_text(&line, "--models", settings()->models);
    add_number(&line, "--threads", settings()->threads);
    add_number(&line, "--rate", physics->rate);
    add_number(&line, "--sync-error", physics->sync_error);
    add_number(&line, "--sync-horizon", physics->sync_horizon);
    add_number(&line, "--collision-speed", physics->collision_speed);
    add_number(&line, "--bounce-speed", physics->bounce_speed);
    add_number(&line, "--contact-distance", physics->contact_distance);
    add_number(&line, "--floor", physics->floor);

    struct error error;
    child.answered = child.explained = false;
    child.line_length = 0;
    child.started_at = now;
    child.process = process_start(line.arguments, &error);
    child.failed = !child.process;
    if (child.failed) {
        say_once(SERVER_LOG_ERROR, error.text);
        child.next_start = now + FAILED_RESTART_SECONDS;
    }
}

static void finish(void) {
    copy_output();
    if (child.line_length > 0)
        log_line();
    process_free(child.process);
    child.process = NULL;
}

static void note_end(int status) {
    finish();
    child.failed = !child.answered;
    child.next_start = child.started_at + (child.failed ? FAILED_RESTART_SECONDS : RESTART_SECONDS);
    if (child.explained && status > 0)
        return;
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "a3dd ended %s %d%s", status < 0 ? "by signal" : "with status", abs(status),
             child.failed ? " before it answered: unpack it again from the archive that this a3d came in"
                          : ", and is started again");
    say_once(SERVER_LOG_ERROR, text);
}

void private_daemon_tick(double now, bool wanted) {
    if (!wanted && now < child.next_check)
        return;
    child.next_check = now + CHECK_SECONDS;
    int status;
    if (child.process && process_has_ended(child.process, &status))
        note_end(status);
    if (child.process)
        copy_output();
    else if (wanted && now >= child.next_start)
        start(now);
}

bool private_daemon_has_failed(void) {
    return child.failed;
}

void private_daemon_answered(void) {
    child.answered = true;
    child.said_count = 0;
    child.next_check = 0;
}

void private_daemon_kill(void) {
    if (child.process)
        process_end(child.process, true);
}

static bool end_within(double seconds, bool force) {
    process_end(child.process, force);
    double deadline = system_now() + seconds;
    int status;
    while (!process_has_ended(child.process, &status)) {
        if (system_now() > deadline)
            return false;
        system_sleep(0.002);
    }
    return true;
}

void private_daemon_stop(void) {
    if (!child.process)
        return;
    if (!end_within(POLITE_END_SECONDS, false))
        end_within(FORCED_END_SECONDS, true);
    finish();
}
