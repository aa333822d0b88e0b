// How closely the past matches the server's own record of a car that drives along x.
//
// The component reads the clock a little after the test does, and a busy machine may stop the process in
// between: 2 ms are 6 cm. So the test records the time on both sides of each tick and each shot.
#include "common/random.h"
#include "tests/shots/range.h"

enum { SPEED = 30, SHOTS = 51, CARGO_HEIGHT = 5 };

// The car was put in a place at `time`, and the component dated that no more than `doubt` later.
struct waypoint {
    double time, doubt;
};

struct drive {
    double start, end;
    ARRAY(struct waypoint) waypoints;
};

// With a crate above the car. The daemon stands still for 0.2 s of it.
static struct drive drive_a_car(struct shard shard, struct host_daemon *daemon) {
    struct host_entity *car = host_add_vehicle(shard.host, 411, v3_splat(0));
    host_put_in_vehicle(host_add_player(shard.host, v3_splat(0)), car, true);
    await_entity(shard.script, car);
    CHECK(CALL(shard.script, "A3D_AttachToVehicle", add_crate(shard, v3(0, 9, 0)), car->id,
               v3(0, 0, CARGO_HEIGHT), v3_splat(0)));
    struct random random = {1};
    struct drive drive = {system_now()};
    bool frozen = false;
    for (double seconds = 0, next = 0; seconds < 0.9; system_sleep(0.005)) {
        if (frozen != (seconds > 0.55 && seconds < 0.75))
            host_daemon_freeze(daemon, frozen = !frozen);
        drive.end = system_now();
        seconds = drive.end - drive.start;
        // The daemon learns a shard's clock from its quickest pose, so the first are many and are waited for.
        bool learns = seconds < 0.3 && !frozen, moves = drive.waypoints.count == 0 || seconds >= next;
        if (moves) {
            next = learns ? 0 : seconds + random_between(&random, 0.015, 0.04);
            car->velocity.x = SPEED;
            car->position.x = SPEED * seconds;
            array_push(&drive.waypoints, (struct waypoint){drive.end});
        }
        host_tick(shard.host);
        // One that has not moved for long is taken to have stopped.
        struct waypoint *latest = &drive.waypoints.items[drive.waypoints.count - 1];
        if (moves || system_now() - latest->time > 0.1)
            latest->doubt = system_now() - latest->time;
        if (learns)
            probe_down(shard, 0, 50, ANY);
    }
    if (frozen)
        host_daemon_freeze(daemon, false);
    return drive;
}

// The greatest among the waypoints that the moment may lie between. A scan can miss one.
static double doubt_at(const struct drive *drive, double time) {
    size_t count = drive->waypoints.count, after = 0;
    double doubt = 0;
    while (after < count && drive->waypoints.items[after].time < time)
        after++;
    for (size_t i = after < 3 ? 0 : after - 3; i < after + 2 && i < count; i++)
        doubt = max_of(doubt, drive->waypoints.items[i].doubt);
    return doubt;
}

// Every shot is within 5 cm of what the record allows, and most are within 5 cm with no allowance.
static void check_shots(struct shard shard, int shooter, const struct drive *drive, double z,
                        double half_width) {
    int close = 0;
    for (int shot = 0; shot < SHOTS; shot++) {
        double asked = system_now();
        int ago = 10 * shot + (int)((asked - drive->end) * 1000);
        struct answer got = trace(shard.script, shooter, v3(-9, 0, z), v3(900, 0, z), ago);
        double ahead = SPEED * (system_now() - asked), moment = asked - ago / 1000.0;
        double behind = SPEED * doubt_at(drive, moment);
        double error = got.point.x + half_width - SPEED * (moment - drive->start);
        CHECK_THAT(error > -0.05 - behind && error < 0.05 + ahead,
                   "shot %d at height %g is off by %.3f m, where the clocks explain -%.3f to %.3f", shot, z,
                   error, behind, ahead);
        close += fabs(error) < 0.05;
    }
    CHECK_THAT(close > SHOTS * 2 / 3, "only %d of %d were within 5 cm", close, SHOTS);
}

static void shoot_at_a_car_of(struct shard driving, struct shard shooting, struct host_daemon *daemon) {
    struct host_entity *shooter = host_add_player(shooting.host, v3(0, 50, 0));
    await_entity(shooting.script, shooter);
    struct drive drive = drive_a_car(driving, daemon);
    probe_down(driving, 0, 50, ANY); // The daemon then has all of its poses.
    check_shots(shooting, shooter->id, &drive, 0, 1);
    check_shots(shooting, shooter->id, &drive, CARGO_HEIGHT, 0.5);
    array_free(&drive.waypoints);
}

TEST(a_car_and_its_cargo_are_where_the_server_had_them_although_scans_and_the_daemon_lag) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard shard = start_with_history((struct host_options){.daemon = daemon});
    shoot_at_a_car_of(shard, shard, daemon);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

TEST(so_are_those_of_a_server_that_has_not_asked_for_the_history) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard there = shard_join(daemon, "there");
    struct shard here = start_with_history((struct host_options){.daemon = daemon, .space = "pitch"});
    shoot_at_a_car_of(there, here, daemon);
    host_destroy(there.host);
    host_destroy(here.host);
    host_daemon_destroy(daemon);
}
