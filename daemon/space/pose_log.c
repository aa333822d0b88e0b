#include "daemon/space/pose_log.h"

uint64_t pose_log_add(struct pose_log *log, const struct past_pose *pose, double now) {
    if (log->added % POSES_A_PAGE == 0) {
        array_push(&log->pages, log->spare ? log->spare : allocate(1, sizeof(struct pose_page)));
        log->spare = NULL;
    }
    struct pose_page *page = log->pages.items[log->pages.count - 1];
    page->written = now;
    page->poses[log->added % POSES_A_PAGE] = *pose;
    return ++log->added;
}

void pose_log_trim(struct pose_log *log) {
    free(log->spare);
    log->spare = NULL;
}

bool pose_log_drop_page(struct pose_log *log, double time, double *written) {
    if (log->added - log->dropped < POSES_A_PAGE || log->pages.items[0]->written >= time)
        return false;
    *written = log->pages.items[0]->written;
    pose_log_trim(log);
    log->spare = log->pages.items[0];
    memmove(log->pages.items, log->pages.items + 1, --log->pages.count * sizeof(struct pose_page *));
    log->dropped += POSES_A_PAGE;
    return true;
}

void pose_log_free(struct pose_log *log) {
    ARRAY_EACH (page, &log->pages)
        free(*page);
    pose_log_trim(log);
    array_free(&log->pages);
    *log = (struct pose_log){0};
}
