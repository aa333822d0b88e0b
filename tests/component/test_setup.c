// The settings, the private daemon, and set-ups that cannot work.
#include "tests/component/shard.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *in_folder(const struct host *host, const char *name) {
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", host_folder(host), name);
    return path;
}

static pid_t private_daemon(const struct host *host) {
    return host_socket_owner(in_folder(host, "a3d.sock"));
}

static void check_no_child_is_left(void) {
    CHECK(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static bool holds_file(pid_t process, const char *file) {
    char path[64], target[256];
    snprintf(path, sizeof path, "/proc/%d/fd", (int)process);
    DIR *folder = opendir(path);
    CHECK(folder);
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        ssize_t length = readlinkat(dirfd(folder), entry->d_name, target, sizeof target - 1);
        target[length > 0 ? length : 0] = '\0';
        found = found || strcmp(target, file) == 0;
    }
    closedir(folder);
    return found;
}

TEST(the_private_daemon_inherits_nothing_and_leaves_nothing) {
    const char *file = scratch_write_text("the-servers-own", "");
    int descriptor = open(file, O_RDONLY);
    struct shard shard = shard_alone();
    CHECK(holds_file(getpid(), file) && !holds_file(private_daemon(shard.host), file));
    // With no map it warns, through the server's log, and works.
    CHECK_INT(host_count_log_lines(shard.host, "[Warning] [a3d] a3dd: "), 1);
    add_floor(shard);
    CHECK(probe_down(shard, 0, 0, ANY).hit);

    host_stop(shard.host);
    check_no_child_is_left();
    CHECK(access(in_folder(shard.host, "a3d.sock"), F_OK) != 0);
    CHECK_INT(host_count_log_lines(shard.host, "[Error]"), 0);
    host_destroy(shard.host);
    close(descriptor);
}

TEST(the_private_daemon_is_started_again_and_a_stopped_one_does_not_hold_up_the_exit) {
    struct shard shard = shard_alone();
    int floor = add_floor(shard);
    pid_t first = private_daemon(shard.host);
    kill(first, SIGKILL);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnConnectionRestored") == 1, PATIENCE));
    CHECK(private_daemon(shard.host) != first && kill(first, 0) != 0);
    CHECK_INT(probe_down(shard, 0, 0, ANY).id, floor);
    CHECK_INT(host_count_log_lines(shard.host, "by signal 9"), 1);

    kill(private_daemon(shard.host), SIGSTOP);
    host_destroy(shard.host);
    check_no_child_is_left();
}

TEST(settings_reach_the_private_daemon_whole_numbers_or_not) {
    struct host *host = shard_prepare((struct host_options){0});
    host_set_int(host, "3dandreas.floor", -3);
    host_set_float(host, "3dandreas.collision_speed", 50);
    host_set_int(host, "3dandreas.rate", 2);
    host_set_int(host, "3dandreas.draw_distance", 123);
    host_set_int(host, "3dandreas.threads", 0);
    host_set_string(host, "3dandreas.max_updates", "many");
    host_set_string(host, "3dandreas.navmesh", "navmesh.db");
    host_set_string(
        host, "3dandreas.models",
        scratch_write_text("my models.json", "{\"7\": {\"shape\": \"sphere\", \"radius\": 1, \"mass\": 9}}"));
    struct shard shard = shard_start(host);
    CHECK_INT(host_count_log_lines(host, "3dandreas.rate is 2, which is out of range: 10 is used"), 1);
    CHECK_INT(host_count_log_lines(host, "3dandreas.max_updates is ignored: it must be a number"), 1);
    CHECK_INT(host_count_log_lines(host, "3dandreas.navmesh has no effect"), 1);

    CHECK(CALL(shard.script, "A3D_CreateStaticBox", v3_splat(4), v3(50, 0, -2), v3_splat(0), ANY, ANY) !=
          NO_ID);
    int model = CALL(shard.script, "A3D_CreateObject", 7, v3(50, 0, 2), v3_splat(0), 0.0, ANY, ANY);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", model), 9, 0);
    CHECK_NEAR(host_object(host, CALL(shard.script, "A3D_GetObjectID", model))->draw_distance, 123, 0);
    int ball = add_drifter(shard, v3(0, 0, 0), v3(0, 0, -7));
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == 2, PATIENCE));
    // Five steps of a tenth of a second.
    CHECK_NEAR(position_of(shard, ball).z, -3.5, 0.001);
    CHECK_INT(count_events(shard, "A3D_OnCollided"), 0);
    host_destroy(host);
}

// The server runs on, and however often the component tries again, the log has one error.
static void check_one_error(struct shard shard, const char *advice, double seconds) {
    host_run(seconds);
    CHECK_THAT(host_count_log_lines(shard.host, "[Error]") == 1, "%s", host_log(shard.host));
    CHECK_CONTAINS(host_log(shard.host), advice);
    CHECK(!is_connected(shard) && is_valid(shard, add_floor(shard)));
    CHECK(!probe_down(shard, 0, 0, ANY).hit && CALL(shard.script, "A3D_DidQueryFail"));
}

static struct shard start_with_program(const char *text, mode_t mode) {
    struct host *host = shard_prepare((struct host_options){.daemon_program = "", .folder = "server"});
    if (text)
        chmod(scratch_write_text("server/a3dd", text), mode);
    return shard_start(host);
}

TEST(a_missing_daemon_is_named_and_used_once_it_is_there) {
    struct shard shard = start_with_program(NULL, 0);
    check_one_error(shard, "./a3dd is missing: copy it", 2.2);
    const char *program = getenv("A3DD");
    CHECK(program && symlink(program, in_folder(shard.host, "a3dd")) == 0);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnConnectionRestored") == 1, PATIENCE));
    CHECK(probe_down(shard, 0, 0, ANY).hit && count_events(shard, "A3D_OnConnectionLost") == 0);
    host_destroy(shard.host);
}

TEST(a_daemon_that_is_not_executable) {
    struct shard shard = start_with_program("#!/bin/sh\n", 0644);
    check_one_error(shard, "chmod +x ./a3dd", 0.1);
    host_destroy(shard.host);
    check_no_child_is_left();
}

TEST(a_daemon_that_an_upload_has_mangled) {
    struct shard shard = start_with_program("\177ELF\r\n", 0755);
    check_one_error(shard, "in binary mode", 0.1);
    host_destroy(shard.host);
}

TEST(a_daemon_that_explains_why_it_cannot_start_is_heard_once) {
    struct shard shard =
        start_with_program("#!/bin/sh\necho 'error: the folder is read-only' >&2\nexit 3\n", 0755);
    check_one_error(shard, "[Error] [a3d] a3dd: the folder is read-only", 2.3);
    host_destroy(shard.host);
    check_no_child_is_left();
}

TEST(a_daemon_that_ends_without_a_word) {
    struct shard shard = start_with_program("#!/bin/sh\nexit 0\n", 0755);
    check_one_error(shard, "ended with status 0 before it answered", 0.1);
    host_destroy(shard.host);
}

TEST(something_else_has_the_sockets_name) {
    struct host *host = shard_prepare((struct host_options){.folder = "server"});
    scratch_write_text("server/a3d.sock", "notes");
    check_one_error(shard_start(host), "a3d.sock", 0.1);
    host_destroy(host);
}

TEST(a_daemon_that_has_the_socket_already_is_named_and_used) {
    struct host *host = shard_prepare((struct host_options){0});
    char address[300];
    snprintf(address, sizeof address, "unix:%s", in_folder(host, "a3d.sock"));
    struct host_daemon *other = host_daemon_create(
        &(struct host_daemon_options){.arguments = (const char *const[]){"--listen", address, NULL}});
    CHECK(HOST_WAIT(private_daemon(host) != 0, PATIENCE));
    struct shard shard = shard_start(host);
    CHECK(HOST_WAIT(host_count_log_lines(host, "[Error]") > 0, PATIENCE));
    host_run(0.6);
    CHECK_THAT(host_count_log_lines(host, "[Error]") == 1 && host_count_log_lines(host, "in use") == 1, "%s",
               host_log(host));
    CHECK(is_connected(shard) && private_daemon(host) == host_daemon_pid(other));
    host_destroy(host);
    host_daemon_destroy(other);
}

TEST(a_second_server_in_one_folder_is_told_so_and_does_the_first_no_harm) {
    struct shard first = shard_start(shard_prepare((struct host_options){.folder = "server"}));
    int floor = add_floor(first);
    pid_t daemon = private_daemon(first.host);
    struct shard second = shard_start(shard_prepare((struct host_options){.folder = "server"}));
    CHECK(HOST_WAIT(host_count_log_lines(second.host, "another server runs in this folder") == 1, PATIENCE));
    CHECK(!probe_down(second, 0, 0, ANY).hit && !CALL(second.script, "A3D_DidQueryFail"));
    host_destroy(second.host);
    CHECK(probe_down(first, 0, 0, ANY).hit && is_valid(first, floor) && private_daemon(first.host) == daemon);
    CHECK_INT(host_count_log_lines(first.host, "[Error]") + count_events(first, "A3D_OnConnectionLost"), 0);
    host_destroy(first.host);
}

TEST(addresses_that_cannot_work) {
    char long_path[200] = "unix:";
    memset(long_path + 5, 'a', 150);
    const char *const cases[][2] = {
        {"localhost", "the setting `daemon` cannot be used"},
        {long_path, "too long"},
        {"unix:nobody.sock", "cannot use the daemon at unix:nobody.sock"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct host *host = shard_prepare((struct host_options){0});
        host_set_string(host, "3dandreas.daemon", cases[i][0]);
        host_set_int(host, "3dandreas.start_wait", 20);
        check_one_error(shard_start(host), cases[i][1], 0.25);
        host_destroy(host);
    }
}

TEST(scripts_may_load_before_the_component_is_ready_and_exit_after_it) {
    struct host *host =
        shard_prepare((struct host_options){.pawn_freed_last = true, .scripts_before_ready = true});
    struct shard shard = shard_start(host);
    add_floor(shard);
    CHECK(probe_down(shard, 0, 0, ANY).hit);
    host_destroy(host);
    check_no_child_is_left();
}

TEST(a_models_sync_error_counts_even_if_it_is_the_daemons_default) {
    const char *const arguments[] = {
        "--models",
        scratch_write_text("models.json", "{\"7\": {\"shape\": \"sphere\", \"radius\": 1, \"sync_error\": "
                                          "0.1}, \"8\": {\"shape\": \"sphere\", \"radius\": 1}}"),
        NULL};
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.arguments = arguments});
    struct host *host = shard_prepare((struct host_options){.daemon = daemon});
    host_set_float(host, "3dandreas.sync_error", 1000);
    struct shard shard = shard_start(host);
    // A body that is pushed aside gets a new move at once only if it must stay close to its object.
    int moves[2];
    for (int i = 0; i < 2; i++) {
        int ball = CALL(shard.script, "A3D_CreateObject", 7 + i, v3(0, 0, 100), v3_splat(0), 0.0, ANY, ANY);
        CHECK(CALL(shard.script, "A3D_SetGravity", ball, 0.0));
        host_rpcs(host)->count = 0;
        for (int turn = 0; turn < 20; turn++) {
            CHECK(CALL(shard.script, "A3D_SetVelocity", ball, v3(turn % 2 ? -20 : 20, 0, 0)));
            simulate(shard, 0.04);
        }
        moves[i] = host_count_rpcs(host, HOST_RPC_MOVE);
        CHECK(CALL(shard.script, "A3D_DestroyObject", ball));
    }
    CHECK_THAT(moves[0] >= 15 && moves[0] > moves[1], "%d and %d moves", moves[0], moves[1]);
    host_destroy(host);
    host_daemon_destroy(daemon);
}
