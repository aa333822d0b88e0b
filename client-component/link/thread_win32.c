#include "client-component/link/thread.h"

#include <stdlib.h>
#include <windows.h>

struct thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

static DWORD WINAPI begin(void *own) {
    const struct thread *thread = own;
    thread->run(thread->context);
    return 0;
}

struct thread *thread_start(void (*run)(void *context), void *context) {
    struct thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (struct thread){.run = run, .context = context};
    thread->handle = CreateThread(NULL, 0, begin, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(struct thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

void thread_abandon(struct thread *thread) {
    static HMODULE own;
    if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           (const char *)&own, &own))
        CloseHandle(thread->handle);
    else
        thread_join(thread);
}
