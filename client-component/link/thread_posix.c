#include "client-component/link/thread.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

// Before glibc 2.34 these are in a library of their own, which the server has loaded.
#define FROM_THE_SERVER(name) ((__typeof__(&(name)))dlsym(RTLD_DEFAULT, #name))

struct thread {
    pthread_t id;
    void (*run)(void *context);
    void *context;
};

static void *begin(void *own) {
    const struct thread *thread = own;
    thread->run(thread->context);
    return NULL;
}

struct thread *thread_start(void (*run)(void *context), void *context) {
    __typeof__(&pthread_create) create = FROM_THE_SERVER(pthread_create);
    struct thread *thread = create ? malloc(sizeof *thread) : NULL;
    if (!thread)
        return NULL;
    *thread = (struct thread){.run = run, .context = context};
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int status = create(&thread->id, NULL, begin, thread);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (status == 0)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(struct thread *thread) {
    FROM_THE_SERVER(pthread_join)(thread->id, NULL);
    free(thread);
}

void thread_abandon(struct thread *thread) {
    static struct thread *volatile abandoned; // It may still read this.
    Dl_info own;
    if (!dladdr((const void *)&abandoned, &own) ||
        !dlopen(own.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE)) {
        thread_join(thread);
        return;
    }
    abandoned = thread;
    FROM_THE_SERVER(pthread_detach)(thread->id);
}
