#include "client-component/link/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// How many descriptors are closed on a system that cannot list them.
enum { BLIND_CLOSES = 1024 };

struct process {
    pid_t id; // 0 once it has ended.
    int output, status;
};

const char process_daemon_file[] = "./a3dd";

unsigned long process_own_id(void) {
    return (unsigned long)getpid();
}

// The server's own descriptors lack close-on-exec, and a daemon that kept one would hold the game's port.
static void close_inherited(posix_spawn_file_actions_t *actions) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        for (int descriptor = STDERR_FILENO + 1; descriptor < BLIND_CLOSES; descriptor++)
            posix_spawn_file_actions_addclose(actions, descriptor);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO)
            posix_spawn_file_actions_addclose(actions, descriptor);
    }
    closedir(folder);
}

// Gives an errno value.
static int spawn(pid_t *id, const char *const *arguments, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    close_inherited(&actions);

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int problem = posix_spawn(id, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static void explain(int problem, const char *path, struct error *error) {
    if (problem == ENOENT && access(path, F_OK) != 0)
        error_set(error, "%s is missing: copy it from the a3d archive into the server's folder", path);
    else if (problem == EACCES)
        error_set(error, "%s is not executable: run \"chmod +x %s\" in the server's folder", path, path);
    else if (problem == ENOEXEC || problem == ENOENT)
        error_set(error,
                  "%s is no program for this system: upload it again, in binary mode, from the Linux archive",
                  path);
    else
        error_set(error, "%s does not start: %s", path, strerror(problem));
}

struct process *process_start(const char *const *arguments, struct error *error) {
    struct process *process = calloc(1, sizeof *process);
    int ends[2];
    if (!process || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
        error_set(error, "%s does not start: %s", arguments[0], strerror(errno));
        free(process);
        return NULL;
    }
    process->output = ends[0];
    int problem = spawn(&process->id, arguments, ends[1]);
    close(ends[1]);
    if (problem == 0)
        return process;
    explain(problem, arguments[0], error);
    process_free(process);
    return NULL;
}

size_t process_read(struct process *process, char *text, size_t size) {
    ssize_t count = read(process->output, text, size);
    return count > 0 ? (size_t)count : 0;
}

bool process_has_ended(struct process *process, int *status) {
    if (process->id != 0) {
        int raw = 0;
        pid_t ended = waitpid(process->id, &raw, WNOHANG);
        // ECHILD means that the server reaps its children by itself.
        if (ended == 0 || (ended < 0 && errno != ECHILD))
            return false;
        process->id = 0;
        process->status = WIFSIGNALED(raw) ? -WTERMSIG(raw) : WEXITSTATUS(raw);
    }
    *status = process->status;
    return true;
}

void process_end(struct process *process, bool force) {
    int status;
    if (!process_has_ended(process, &status))
        kill(process->id, force ? SIGKILL : SIGTERM);
}

void process_free(struct process *process) {
    close(process->output);
    free(process);
}
