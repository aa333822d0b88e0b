// The row of a joint along which it is free to move, and on which its limits, motor and spring all act.
//
// Together they make the row's impulse a falling function of its speed, made of straight pieces. On any one
// piece the row is linear, so it is solved exactly with the rigid rows; what is iterated is the choice of
// piece.
#pragma once

#include "common/vec.h"

// The compliance of a row whose impulse does not depend on its speed.
#define LIMP 1e18

struct axis_law {
    double low, high; // The speeds that reach the limits in this step; infinite for none.
    double motor_speed;
    double backward, forward; // The motor's least and greatest impulse.
    double spring_impulse;    // At no speed.
    double spring_rate;       // What each unit of speed takes off that.
    bool spring_only_pulls;
};

enum axis_mode {
    AXIS_FORWARD, // Below the motor's speed, or with no motor.
    AXIS_BACKWARD,
    AXIS_DRIVEN, // From here on the speed is given, and the impulse is what it takes.
    AXIS_LOW,
    AXIS_HIGH,
};

struct axis_piece {
    enum axis_mode mode;
    bool sprung;
};

// On a piece, speed + compliance * impulse = target.
struct axis_line {
    double compliance, target;
};

struct axis_answer {
    struct axis_piece piece;
    double impulse;
};

static inline bool axis_is_held(struct axis_piece piece) {
    return piece.mode >= AXIS_DRIVEN;
}

static inline struct axis_line axis_line(const struct axis_law *law, struct axis_piece piece) {
    if (axis_is_held(piece))
        return (struct axis_line){0, piece.mode == AXIS_LOW ? law->low
                                     : piece.mode == AXIS_HIGH
                                         ? law->high
                                         : clamp(law->motor_speed, law->low, law->high)};
    double impulse = piece.mode == AXIS_FORWARD ? law->forward : law->backward;
    double compliance = piece.sprung ? min_of(1 / law->spring_rate, LIMP) : LIMP;
    return (struct axis_line){compliance, compliance * (impulse + (piece.sprung ? law->spring_impulse : 0))};
}

static inline struct axis_answer answer_motor(const struct axis_law *law, double speed, double inverse_mass,
                                              bool sprung) {
    double base = sprung ? law->spring_impulse : 0, rate = sprung ? law->spring_rate : 0;
    double wanted = clamp(law->motor_speed, law->low, law->high);
    double needed = (wanted - speed) / inverse_mass - (base - rate * wanted);
    double motor = clamp(needed, law->backward, law->forward);
    enum axis_mode mode = law->backward == law->forward || needed > motor ? AXIS_FORWARD
                          : needed < motor                                ? AXIS_BACKWARD
                                                                          : AXIS_DRIVEN;
    return (struct axis_answer){{mode, sprung}, (motor + base - rate * speed) / (1 + rate * inverse_mass)};
}

// What the motor and the spring would do to a row that has this speed with no impulse, if it were alone.
static inline struct axis_answer axis_answer_within(const struct axis_law *law, double speed,
                                                    double inverse_mass) {
    struct axis_answer answer = answer_motor(law, speed, inverse_mass, law->spring_rate > 0);
    bool pushes = law->spring_impulse > law->spring_rate * (speed + inverse_mass * answer.impulse);
    return law->spring_only_pulls && pushes ? answer_motor(law, speed, inverse_mass, false) : answer;
}

// The same with the limits.
static inline struct axis_answer axis_answer(const struct axis_law *law, double speed, double inverse_mass) {
    struct axis_answer answer = axis_answer_within(law, speed, inverse_mass);
    double reached = speed + inverse_mass * answer.impulse, allowed = clamp(reached, law->low, law->high);
    if (allowed == reached || answer.piece.mode == AXIS_DRIVEN)
        return answer;
    return (struct axis_answer){{reached < allowed ? AXIS_LOW : AXIS_HIGH, answer.piece.sprung},
                                (allowed - speed) / inverse_mass};
}
