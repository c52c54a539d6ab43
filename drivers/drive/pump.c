#include "drivers/drive/pump.h"

#include "common/units.h"

/* A broken wire reads far beyond any stop. One bad reading is noise. */
#define RANGE_MARGIN_DEG 10.0
#define LONGEST_SENSELESS_S 0.5

/* For the motor and the oil to stop, so that the overrun is seen and no relay reverses a load. */
#define COASTING_S 0.35

/* A pump with a speed slows over the last few degrees, but not so far that it would stick. */
#define SLOWING_DEG 6.0
#define LEAST_SPEED 0.25

/* A working ram makes several degrees a second, once it has taken up its slack. */
#define PROGRESS_DEG 1.0
#define LONGEST_PUSH_S 2.0
#define WRONG_WAY_DEG 3.0

/* Half of each new measurement is taken, against the feedback's noise. */
#define LEARNING_SHARE 0.5

/* If a move starts only beyond half of the shortest that the pump can make, it ends nearer than it
 * began, and the rudder cannot hunt. The rest is a margin. */
#define SHORTEST_MOVE_SHARE 0.7

/* One move says little, and a wild reading must not leave the steering numb. */
#define LARGEST_LEARNED_DEG 4.0

static void learn(double *value_deg, double measured_deg)
{
    *value_deg += LEARNING_SHARE * (clamp(measured_deg, 0, LARGEST_LEARNED_DEG) - *value_deg);
}

/* It counts across moves, so that a restless helm cannot hide a rudder that is stuck. */
static void watch_progress(struct pump *pump, double moved_deg)
{
    pump->moved_deg += moved_deg;
    pump->pushed_s += pump->running ? DRIVE_COMMAND_S : 0;
    if (pump->moved_deg >= PROGRESS_DEG) {
        pump->moved_deg = pump->pushed_s = 0;
    } else if (pump->moved_deg <= -WRONG_WAY_DEG) {
        pump->failure = "the rudder moves the wrong way; reverse the pump or the rudder's scale";
    } else if (pump->pushed_s > LONGEST_PUSH_S) {
        pump->failure = "the rudder does not move; check the pump, its oil and the feedback's arm";
    }
}

static void follow_move(struct pump *pump, double angle_deg)
{
    const double moved_deg = (angle_deg - pump->angle_deg) * pump->direction;
    watch_progress(pump, moved_deg);
    if (pump->running) {
        learn(&pump->step_deg, moved_deg);
        return;
    }
    pump->coasting_s += DRIVE_COMMAND_S;
    if (pump->coasting_s > COASTING_S) {
        learn(&pump->overrun_deg, (angle_deg - pump->off_deg) * pump->direction);
        pump->direction = 0;
    }
}

static void switch_off(struct pump *pump)
{
    if (pump->running) {
        pump->running = false;
        pump->coasting_s = 0;
        pump->off_deg = pump->angle_deg;
    }
}

double pump_steer(struct pump *pump, const struct rudder_config *config, double steering,
                  double angle_deg)
{
    if (!(fabs(angle_deg) <= config->hard_over_deg + RANGE_MARGIN_DEG)) {
        pump->senseless_s += isnan(angle_deg) ? 0 : DRIVE_COMMAND_S;
        switch_off(pump);
        return 0;
    }
    pump->senseless_s = 0;
    if (pump->direction) {
        follow_move(pump, angle_deg);
    }
    pump->angle_deg = angle_deg;
    const double error_deg = steering * config->hard_over_deg - angle_deg;
    const double shortest_deg =
        (pump->step_deg + pump->overrun_deg) * (config->pump_has_speed ? LEAST_SPEED : 1);
    const double band_deg = greater(config->dead_band_deg, SHORTEST_MOVE_SHARE * shortest_deg);
    if (pump->failure || isnan(steering) ||
        (pump->running && error_deg * pump->direction <= pump->overrun_deg + pump->step_deg / 2)) {
        switch_off(pump);
    } else if (!pump->direction && fabs(error_deg) > band_deg) {
        pump->running = true;
        pump->direction = error_deg > 0 ? 1 : -1;
    }
    /* The longer it has pushed in vain, the harder it pushes. */
    const double speed =
        greater(fabs(error_deg) / SLOWING_DEG, 2 * pump->pushed_s / LONGEST_PUSH_S);
    return pump->running ? pump->direction * clamp(speed, LEAST_SPEED, 1) : 0;
}

const char *pump_fault(const struct pump *pump)
{
    return pump->senseless_s > LONGEST_SENSELESS_S
               ? "the rudder's angle is out of range; check the feedback's wires and scale"
               : pump->failure;
}

void pump_forgive(struct pump *pump)
{
    pump->failure = NULL;
    pump->moved_deg = pump->pushed_s = 0;
}
