#include "tests/host/internal.h"

enum { MAX_PARAMS = 72 };

struct frame {
    struct host_script *script;
    int32_t params[1 + MAX_PARAMS];
    int count;
};

static void add(struct frame *frame, int32_t value) {
    frame->params[++frame->count] = value;
}

static int32_t *add_reference(struct frame *frame, int cells) {
    int32_t address, *memory = script_allot(frame->script, cells, &address);
    if (!memory)
        give_up("the script has no room for an array of %d cells", cells);
    add(frame, address);
    return memory;
}

static void copy_in(struct frame *frame, const struct host_argument *argument) {
    switch (argument->kind) {
    case HOST_CELL:
        add(frame, argument->bits);
        break;
    case HOST_VECTOR:
        for (int axis = 0; axis < 3; axis++)
            add(frame, host_cell((float)v3_get(argument->vector, axis)));
        break;
    case HOST_DOUBLES:
        for (int i = 0; i < argument->count; i++)
            *add_reference(frame, 1) = host_cell((float)((double *)argument->pointer)[i]);
        break;
    case HOST_CELLS:
        memcpy(add_reference(frame, argument->count), argument->pointer, 4 * (size_t)argument->count);
        break;
    case HOST_STRING: {
        int size = (int)strlen(argument->string) + 1;
        int32_t *cells = add_reference(frame, size);
        for (int i = 0; i < size; i++)
            cells[i] = (unsigned char)argument->string[i];
        break;
    }
    case HOST_TEXT:
        memset(add_reference(frame, argument->count), 0, 4 * (size_t)argument->count);
        break;
    case HOST_END:
        break;
    }
}

// Returns how many parameters the argument took.
static int copy_out(struct host_script *script, const int32_t *params, const struct host_argument *argument) {
    switch (argument->kind) {
    case HOST_VECTOR:
        return 3;
    case HOST_DOUBLES:
        // A double that the native left alone keeps its precision.
        for (int i = 0; i < argument->count; i++) {
            double *value = (double *)argument->pointer + i;
            int32_t written = script->memory[params[i] / 4];
            if (written != host_cell((float)*value))
                *value = host_float(written);
        }
        return argument->count;
    case HOST_CELLS:
        memcpy(argument->pointer, script->memory + params[0] / 4, 4 * (size_t)argument->count);
        return 1;
    case HOST_TEXT:
        for (int i = 0; i < argument->count; i++)
            ((char *)argument->pointer)[i] = (char)script->memory[params[0] / 4 + i];
        return 1;
    default:
        return 1;
    }
}

int32_t host_call(struct host_script *script, const char *name, const struct host_argument *arguments) {
    if (!script->id || script->host->phase != HOST_RUNNING)
        give_up("%s was called from a script that does not run", name);
    host_native native = host_find_native(script->host, name);
    if (!native)
        give_up("there is no native named %s. The log:\n%s", name, host_log(script->host));

    struct frame frame = {script};
    int32_t heap_end = script->heap_end;
    for (const struct host_argument *argument = arguments; argument->kind != HOST_END; argument++)
        copy_in(&frame, argument);
    frame.params[0] = 4 * frame.count;

    // A block of the exact size, so that the sanitizer sees a read past the last argument.
    size_t size = 4 * (size_t)(frame.count + 1);
    int32_t *params = memcpy(allocate(size, 1), frame.params, size);
    struct host *outer = enter(script->host);
    int32_t result = native(script, params);
    leave(outer);
    free(params);

    const int32_t *next = frame.params + 1;
    for (const struct host_argument *argument = arguments; argument->kind != HOST_END; argument++)
        next += copy_out(script, next, argument);
    script->heap_end = heap_end;
    return result;
}
