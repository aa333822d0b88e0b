// What a step costs with compounds in the place of boxes, and how long a hollow shape takes to make.
#include "common/rotation.h"
#include "daemon/engine/step/sim.h"
#include "daemon/models/hollow.h"
#include "protocol/schema.h"
#include "tests/compound/forms.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/dice.h"
#include "world/command.h"

enum { BODIES = 200, STEPS = 180 };

// They tumble onto a mesh, `apart` metres from each other and in `layers`. Seconds a step.
static double drop(struct shape shape, double apart, int layers) {
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    struct map *map = fixture_flat_map(v3_splat(0), 60, 2);
    struct sim *sim = sim_create(map, &settings);
    struct random random = {1};
    for (int i = 0; i < BODIES; i++) {
        int spot = i / layers, row = spot / 7;
        struct command command = {COMMAND_CREATE, .create = body_defaults(BODY_MOVING)};
        body_take_shape(&command.create, &shape);
        command.create.handle = handle_make(1, (uint32_t)i + 1);
        command.create.position = v3(apart * (spot % 7), apart * row - 40, 2 + 1.2 * (i % layers));
        command.create.rotation = quat_from_euler(random_vector(&random, 0, 360));
        sim_apply(sim, &command, &shape);
    }
    struct sim_output output = {0};
    double start = bench_thread_time();
    for (int step = 0; step < STEPS; step++) {
        output.motions.count = output.events.count = 0;
        sim_step(sim, &output);
    }
    double seconds = (bench_thread_time() - start) / STEPS;
    array_free(&output.motions);
    array_free(&output.events);
    sim_destroy(sim);
    map_close(map);
    return seconds;
}

static void compare(const char *what, const struct compound *compound) {
    for (int heap = 0; heap < 2; heap++) {
        double apart = heap ? 0.9 : 3;
        int layers = heap ? 5 : 1;
        double ours = drop(compound_shape(compound), apart, layers);
        double boxes = drop((struct shape){box_spec(v3(0.66, 0.66, 0.53))}, apart, layers);
        char name[96];
        snprintf(name, sizeof name, "Step: %d %s, %s", BODIES, what, heap ? "in a heap" : "apart");
        bench_row(name, ours / boxes, "x boxes", BENCH_NO_GOAL, 0, "%zu parts each; %.0f us against %.0f us",
                  compound->count, ours * 1e6, boxes * 1e6);
    }
}

int main(void) {
    struct form bucket = bucket_form();
    compare("buckets of boxes", form_compound(&bucket));
    for (int sides = 12; sides <= 48; sides *= 2) {
        struct error error;
        struct map_model_source source = pail_source(1, (struct pail){sides});
        struct map_model *model = map_model_create(&source, &error);
        double start = bench_thread_time();
        struct compound *pail = hollow_of_model(model, &error);
        char name[96];
        snprintf(name, sizeof name, "Hollow shape of a pail of %u faces", (unsigned)model->face_count);
        bench_row(name, (bench_thread_time() - start) * 1e3, "ms", BENCH_NO_GOAL, 0, "%zu parts",
                  pail->count);
        if (sides == 24)
            compare("hollow pails", pail);
        compound_destroy(pail);
        map_model_destroy(model);
    }
    return 0;
}
