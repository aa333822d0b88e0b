// Where a body of a recording was at each of a run of steps. The reader is page/trail.js.
#include "client-debug/viewer/playback.h"

enum { TRAIL_STEPS_LIMIT = 600 };

// Three floats for each step from `position` to `to`: NaNs where the body does not exist.
void serve_trail(struct viewer *viewer, const char *query, struct http_response *response) {
    response->type = BYTES_TYPE;
    if (!viewer->playback)
        return;
    struct progress start = playback_progress(viewer);
    uint64_t handle = query_handle(query, "body"), to = query_count(query, "to");
    for (uint64_t position = start.position;
         position <= to && position <= start.steps && position <= start.position + TRAIL_STEPS_LIMIT;
         position++) {
        playback_seek(viewer, position);
        const struct mirror_slot *slot = mirror_find(viewer->mirror, handle);
        vec3 point = slot ? slot->body.position : v3(NAN, NAN, NAN);
        buffer_append(&response->body, (float[]){(float)point.x, (float)point.y, (float)point.z},
                      3 * sizeof(float));
    }
}
