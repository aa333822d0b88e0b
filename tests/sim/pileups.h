// What scripts do by mistake: thousands of things at one spot, and every kind of command among them.
#pragma once

#include "daemon/engine/engine.h"

// Steps a second, so that characters tick in every step.
enum { PILEUP_RATE = 20 };

// An engine on flat ground at z = 0. Handles count from 1.
struct pileup {
    struct map *map;
    struct engine *engine;
    uint32_t count; // The size of the case.
    uint64_t last_handle;
    uint32_t limits_met; // In any step so far.
    size_t most_memory;  // After any step.
};

struct pileup pileup_open(uint32_t count);
void pileup_close(struct pileup *pileup);

// At the spot, standing on the ground.
struct body pileup_body(enum body_kind kind, struct shape_spec shape);

// Adds `count` copies, and returns the handle of the first.
uint64_t pileup_add(struct pileup *pileup, struct body body, uint32_t count);
void pileup_apply(struct pileup *pileup, struct command command);
struct step_result pileup_step(struct pileup *pileup);

// Crates of 1 m and balls of 0.24 m, alternately.
void pileup_add_mixture(struct pileup *pileup);

struct pileup_case {
    const char *name;
    uint32_t count;                         // What the benchmark starts from.
    void (*prepare)(struct pileup *pileup); // Makes the bodies.
    void (*act)(struct pileup *pileup);     // The commands of one tick, or NULL.
    bool fills_zones; // Each body is in each zone, so the cost is a square up to ZONE_PAIRS_LIMIT.
};

extern const struct pileup_case pileup_cases[];
extern const size_t pileup_case_count;
