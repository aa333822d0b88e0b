// Past poses of all the bodies of a space, in the order in which they became past. Each names the one before
// it of the same body, so adding one writes to one place, and the old ones go a page at a time.
// All zeros is an empty log.
#pragma once

#include "common/array.h"

#include <stdint.h>

// Where a body was. Floats keep a quarter of a millimetre anywhere on the game's map.
struct past_pose {
    double time;
    uint64_t earlier; // A number for pose_log_find(), or 0.
    float position[3], rotation[4];
    int32_t world, interior;
};

enum { POSES_A_PAGE = 1024 };

struct pose_page {
    double written; // When the last was added.
    struct past_pose poses[POSES_A_PAGE];
};

struct pose_log {
    ARRAY(struct pose_page *) pages; // Oldest first.
    struct pose_page *spare;         // The last that was dropped, or NULL.
    uint64_t added, dropped;         // Counts of poses.
};

// Returns its number.
uint64_t pose_log_add(struct pose_log *log, const struct past_pose *pose, double now);

// NULL for 0, and for one that has been dropped.
static inline const struct past_pose *pose_log_find(const struct pose_log *log, uint64_t number) {
    if (number <= log->dropped)
        return NULL;
    uint64_t place = number - 1 - log->dropped;
    return &log->pages.items[place / POSES_A_PAGE]->poses[place % POSES_A_PAGE];
}

// For a hint: where the pose after `ahead` others will be written, or NULL if that takes a new page.
static inline const struct past_pose *pose_log_ahead(const struct pose_log *log, size_t ahead) {
    size_t place = log->added % POSES_A_PAGE;
    return place && place + ahead < POSES_A_PAGE
               ? &log->pages.items[log->pages.count - 1]->poses[place + ahead]
               : NULL;
}

// Frees the spare page, if there is one.
void pose_log_trim(struct pose_log *log);

// Drops the oldest page if it is full and was written before `time`, and gives when that was.
bool pose_log_drop_page(struct pose_log *log, double time, double *written);

static inline size_t pose_log_memory(const struct pose_log *log) {
    return (log->pages.count + (log->spare != NULL)) * sizeof(struct pose_page);
}

void pose_log_free(struct pose_log *log);
