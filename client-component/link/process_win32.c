#include "client-component/link/process.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { COMMAND_LINE_SIZE = 8192, PIPE_BYTES = 1 << 16 };

struct process {
    HANDLE handle, output;
};

const char process_daemon_file[] = ".\\a3dd.exe";

unsigned long process_own_id(void) {
    return GetCurrentProcessId();
}

static void put(char *line, size_t *length, char character, size_t count) {
    while (count-- > 0 && *length + 1 < COMMAND_LINE_SIZE)
        line[(*length)++] = character;
}

// Quotes each argument as the C runtime reads it: backslashes count double only before a quote.
static void join_arguments(char line[COMMAND_LINE_SIZE], const char *const *arguments) {
    size_t length = 0;
    for (; *arguments; arguments++) {
        size_t backslashes = 0;
        put(line, &length, '"', 1);
        for (const char *at = *arguments; *at; at++) {
            if (*at == '"')
                put(line, &length, '\\', backslashes + 1);
            backslashes = *at == '\\' ? backslashes + 1 : 0;
            put(line, &length, *at, 1);
        }
        put(line, &length, '\\', backslashes);
        put(line, &length, '"', 1);
        put(line, &length, ' ', 1);
    }
    line[length] = '\0';
}

// Gives a system error code. Only `output` is inherited: a daemon that kept the server's handles would hold
// the game's port.
static DWORD spawn(HANDLE *handle, const char *const *arguments, HANDLE output) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXA start = {
        {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output, .hStdError = output},
        malloc(size)};
    if (!start.lpAttributeList || !InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        free(start.lpAttributeList);
        return ERROR_OUTOFMEMORY;
    }
    char line[COMMAND_LINE_SIZE];
    join_arguments(line, arguments);
    PROCESS_INFORMATION started;
    DWORD problem = 0;
    if (SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &output,
                                  sizeof output, NULL, NULL) &&
        CreateProcessA(arguments[0], line, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS,
                       NULL, NULL, &start.StartupInfo, &started)) {
        CloseHandle(started.hThread);
        *handle = started.hProcess;
    } else {
        problem = GetLastError();
    }
    DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    return problem;
}

struct process *process_start(const char *const *arguments, struct error *error) {
    struct process *process = calloc(1, sizeof *process);
    HANDLE input;
    if (!process || !CreatePipe(&process->output, &input, NULL, PIPE_BYTES)) {
        error_set(error, "%s does not start: the server is out of memory or handles", arguments[0]);
        free(process);
        return NULL;
    }
    DWORD problem = spawn(&process->handle, arguments, input);
    CloseHandle(input);
    if (problem == 0)
        return process;
    if (problem == ERROR_FILE_NOT_FOUND || problem == ERROR_PATH_NOT_FOUND)
        error_set(error, "%s is missing: copy it from the a3d archive into the server's folder",
                  arguments[0]);
    else
        error_set(
            error,
            "%s does not start (Windows error %lu): unpack it again, and see that no antivirus holds it",
            arguments[0], problem);
    process_free(process);
    return NULL;
}

size_t process_read(struct process *process, char *text, size_t size) {
    DWORD waiting = 0, count = 0;
    if (!PeekNamedPipe(process->output, NULL, 0, NULL, &waiting, NULL) || waiting == 0 ||
        !ReadFile(process->output, text, waiting < size ? waiting : (DWORD)size, &count, NULL))
        return 0;
    return count;
}

bool process_has_ended(struct process *process, int *status) {
    DWORD code = 0;
    if (WaitForSingleObject(process->handle, 0) == WAIT_TIMEOUT)
        return false;
    GetExitCodeProcess(process->handle, &code);
    *status = (int)(code & INT_MAX);
    return true;
}

// A process with no console cannot be asked, and the daemon has nothing to save.
void process_end(struct process *process, bool force) {
    TerminateProcess(process->handle, force);
}

void process_free(struct process *process) {
    if (process->handle)
        CloseHandle(process->handle);
    CloseHandle(process->output);
    free(process);
}
