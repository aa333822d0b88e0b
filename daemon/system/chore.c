#include "daemon/system/chore.h"

#include "common/array.h"
#include "daemon/system/timer.h"

struct chore {
    uv_idle_t idle;
    chore_slice *slice;
    void *context;
};

static void on_idle(uv_idle_t *idle) {
    struct chore *chore = idle->data;
    if (chore->slice(chore->context, system_now() + SLICE_SECONDS))
        uv_close((uv_handle_t *)idle, free_handle_data);
}

void chore_start(uv_loop_t *loop, chore_slice *slice, void *context) {
    struct chore *chore = allocate(1, sizeof *chore);
    *chore = (struct chore){.slice = slice, .context = context};
    uv_idle_init(loop, &chore->idle);
    chore->idle.data = chore;
    uv_idle_start(&chore->idle, on_idle);
}
