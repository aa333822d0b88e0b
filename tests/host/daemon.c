#include "tests/host/internal.h"

#include "common/text.h"
#include "tests/support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATH_SIZE = 96, PATIENCE_SECONDS = 60 };

struct host_daemon {
    char folder[PATH_SIZE], address[2 * PATH_SIZE], log_path[2 * PATH_SIZE];
    ARRAY(char *) arguments;
    pid_t pid;
    char *log;
};

pid_t host_socket_owner(const char *path) {
    struct sockaddr_un address = {AF_UNIX};
    text_copy(address.sun_path, sizeof address.sun_path, path);
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (probe < 0)
        return 0;
    if (connect(probe, (struct sockaddr *)&address, sizeof address) == 0)
        getsockopt(probe, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    close(probe);
    return peer.pid;
}

static void add_option(struct host_daemon *daemon, const char *flag, const char *value) {
    array_push(&daemon->arguments, strdup(flag));
    array_push(&daemon->arguments, strdup(value));
}

struct host_daemon *host_daemon_create(const struct host_daemon_options *options) {
    static int created;
    static const struct host_daemon_options defaults;
    options = options ? options : &defaults;
    struct host_daemon *daemon = allocate(1, sizeof *daemon);
    array_push(&daemon->arguments, find_program(options->program, "A3DD"));

    char config[PATH_SIZE];
    snprintf(config, sizeof config, "daemon-%d/a3dd.json", created);
    snprintf(daemon->folder, sizeof daemon->folder, "%s/daemon-%d", scratch_folder(), created++);
    snprintf(daemon->address, sizeof daemon->address, "unix:%s/a3d.sock", daemon->folder);
    snprintf(daemon->log_path, sizeof daemon->log_path, "%s/log.txt", daemon->folder);
    mkdir(daemon->folder, 0700);

    add_option(daemon, "--listen", daemon->address);
    if (options->config) {
        // It may hold tokens.
        const char *path = scratch_write_text(config, options->config);
        chmod(path, 0600);
        add_option(daemon, "--config", path);
    }
    if (options->database)
        add_option(daemon, "--database", options->database);
    for (const char *const *argument = options->arguments; argument && *argument; argument++)
        array_push(&daemon->arguments, strdup(*argument));
    array_push(&daemon->arguments, NULL);
    if (!options->not_yet)
        host_daemon_start(daemon);
    return daemon;
}

__attribute__((noreturn)) static void become_daemon(const struct host_daemon *daemon) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int log = open(daemon->log_path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 &&
        chdir(daemon->folder) == 0) {
        closefrom(STDERR_FILENO + 1);
        execv(daemon->arguments.items[0], daemon->arguments.items);
    }
    perror(daemon->arguments.items[0]);
    _exit(127);
}

void host_daemon_start(struct host_daemon *daemon) {
    if (daemon->pid)
        give_up("the daemon is running already");
    daemon->pid = fork();
    if (daemon->pid < 0)
        give_up("fork: %s", strerror(errno));
    if (daemon->pid == 0)
        become_daemon(daemon);
    double deadline = system_now() + PATIENCE_SECONDS;
    while (host_socket_owner(daemon->address + strlen("unix:")) != daemon->pid) {
        if (waitpid(daemon->pid, NULL, WNOHANG) != 0 || system_now() > deadline)
            give_up("the daemon did not start. Its log:\n%s", host_daemon_log(daemon));
        system_sleep(0.002);
    }
}

static void send_signal(const struct host_daemon *daemon, int number) {
    if (!daemon->pid)
        give_up("the daemon is not running");
    kill(daemon->pid, number);
}

void host_daemon_kill(struct host_daemon *daemon) {
    int status = 0;
    send_signal(daemon, SIGKILL);
    waitpid(daemon->pid, &status, 0);
    daemon->pid = 0;
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL)
        give_up("the daemon had ended before it was killed. Its log:\n%s", host_daemon_log(daemon));
}

void host_daemon_freeze(struct host_daemon *daemon, bool frozen) {
    siginfo_t state;
    send_signal(daemon, frozen ? SIGSTOP : SIGCONT);
    if (frozen)
        waitid(P_PID, (id_t)daemon->pid, &state, WSTOPPED | WEXITED | WNOWAIT);
}

bool host_daemon_stop(struct host_daemon *daemon) {
    // In this order: a SIGCONT that arrives during the sanitizer's leak check makes it hang.
    send_signal(daemon, SIGCONT);
    send_signal(daemon, SIGTERM);
    int status = -1;
    for (double deadline = system_now() + PATIENCE_SECONDS; waitpid(daemon->pid, &status, WNOHANG) == 0;
         system_sleep(0.002))
        if (system_now() > deadline)
            send_signal(daemon, SIGKILL);
    daemon->pid = 0;
    if (status != 0)
        printf("# the daemon ended with wait status %d. Its log:\n%s", status, host_daemon_log(daemon));
    return status == 0;
}

void host_daemon_destroy(struct host_daemon *daemon) {
    if (daemon->pid && !host_daemon_stop(daemon))
        give_up("the daemon did not exit cleanly");
    ARRAY_EACH (argument, &daemon->arguments)
        free(*argument);
    array_free(&daemon->arguments);
    free(daemon->log);
    free(daemon);
}

const char *host_daemon_address(const struct host_daemon *daemon) {
    return daemon->address;
}

const char *host_daemon_folder(const struct host_daemon *daemon) {
    return daemon->folder;
}

pid_t host_daemon_pid(const struct host_daemon *daemon) {
    return daemon->pid;
}

const char *host_daemon_log(struct host_daemon *daemon) {
    size_t size = 0;
    free(daemon->log);
    daemon->log = NULL;
    FILE *file = fopen(daemon->log_path, "re");
    if (!file)
        return "";
    bool any = getdelim(&daemon->log, &size, '\0', file) > 0;
    fclose(file);
    return any ? daemon->log : "";
}
