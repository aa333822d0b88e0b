// Whenever a script looks, a body is where its latest motion or unacknowledged write put it.
#include "common/random.h"
#include "tests/component/mock.h"
#include "tests/support/check.h"
#include "world/command.h"

// Serials this far apart want the same entry in a pose cache of any size up to that.
enum { BODIES = 12, FRAMES = 250, OTHER_SHARD = 77, RIVAL_SERIALS = 1 << 20 };

struct expected {
    int id;
    struct body body;
    vec3 written;
    uint64_t written_in; // The batch, until it is acknowledged; else 0.
};

static struct random dice;

// Whole numbers, which floats carry exactly.
static vec3 random_whole_vector(void) {
    double x = random_below(&dice, 100), y = random_below(&dice, 100);
    return v3(x, y, random_below(&dice, 100));
}

static bool one_in(uint32_t count) {
    return random_below(&dice, count) == 0;
}

static struct expected add_body(struct mock *mock, int id) {
    if (id % 2) {
        CHECK_INT(add_ball(mock->shard, v3(0, 0, 5)), id);
        return (struct expected){id, mock_created(mock, BODY_MOVING, id)};
    }
    static uint32_t made;
    struct body body = body_defaults(BODY_MOVING);
    made++;
    body.handle = handle_make(OTHER_SHARD, made * RIVAL_SERIALS + made % 3);
    body.shape = sphere_spec(0.5);
    mock_send_body(mock, body, mock->last_batch);
    return (struct expected){id, body};
}

static void send_motions(struct mock *mock, struct expected *all, uint64_t applied) {
    struct motion motions[BODIES];
    struct frame frame = {.applied = applied, .motions = {motions, 0}};
    for (struct expected *each = all; each < all + BODIES; each++) {
        if (each->written_in && each->written_in <= applied) {
            each->body.position = each->written;
            each->body.awake = true;
            each->written_in = 0;
        }
        if (one_in(4))
            continue;
        each->body.position = random_whole_vector();
        each->body.awake = !one_in(10);
        each->body.velocity = each->body.awake ? random_whole_vector() : v3_splat(0);
        motions[frame.motions.count++] = body_motion(&each->body);
    }
    mock_send(mock, &frame);
}

TEST(a_body_shows_its_latest_motion_however_seldom_it_is_read) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    struct expected all[BODIES];
    dice = (struct random){11};
    for (int id = 0; id < BODIES; id++)
        all[id] = add_body(mock, id);
    uint64_t applied = mock->last_batch;
    for (int frame = 0; frame < FRAMES; frame++) {
        applied = one_in(3) ? mock->last_batch : applied;
        send_motions(mock, all, applied);
        struct expected *each = &all[random_below(&dice, BODIES)];
        check_context("frame %d, body %d", frame, each->id);
        if (one_in(5)) {
            each->written = random_whole_vector();
            CHECK(CALL(shard.script, "A3D_SetPosition", each->id, each->written));
            mock_catch_up(mock);
            each->written_in = mock->last_batch;
        } else if (one_in(10)) {
            CHECK(CALL(shard.script, "A3D_DestroyObject", each->id));
            mock_catch_up(mock);
            *each = add_body(mock, each->id);
            send_motions(mock, all, applied = mock->last_batch);
        }
        CHECK_VEC(position_of(shard, each->id), each->written_in ? each->written : each->body.position, 0);
        CHECK_VEC(velocity_of(shard, each->id), each->body.velocity, 0);
        CHECK_INT(is_moving(shard, each->id), each->body.awake || each->written_in);
    }
    mock_stop(mock);
}

static struct body start_flight(struct mock *mock) {
    struct body body = mock_created(mock, BODY_MOVING, add_ball(mock->shard, v3(0, 0, 5)));
    for (int step = 1; step <= 3; step++) {
        body.position.x = step;
        mock_send_motion(mock, body_motion(&body), mock->last_batch);
    }
    return body;
}

TEST(a_rebuild_starts_from_a_motion_that_nobody_read) {
    struct mock *mock = mock_start(NULL);
    struct body body = start_flight(mock);
    mock->welcome.epoch++;
    mock_reconnect(mock);
    CHECK_VEC(mock_created(mock, BODY_MOVING, body.id).position, v3(3, 0, 5), 0);
    mock_stop(mock);
}

TEST(a_false_motion_does_not_replace_one_that_nobody_read) {
    struct mock *mock = mock_start(NULL);
    struct body body = start_flight(mock);
    struct motion motion = body_motion(&body);
    motion.position.x = 50;
    motion.rotation.w = 2;
    mock_send_motion(mock, motion, mock->last_batch);
    motion.rotation.w = 1;
    motion.spin.y = NAN;
    mock_send_motion(mock, motion, mock->last_batch);
    CHECK_CONTAINS(host_log(mock->shard.host), "not finite");
    CHECK_VEC(position_of(mock->shard, body.id), v3(3, 0, 5), 0);
    mock_stop(mock);
}
