#include "pilot/estimate/foresight.h"

#include <string.h>

#define NO_TIME_S 1e-6

static void drop_oldest(struct pending_commands *pending)
{
    memmove(pending->items, pending->items + 1, --pending->count * sizeof pending->items[0]);
}

struct drive_command pending_commands_pass(struct pending_commands *pending,
                                           struct drive_command command, double delay_s,
                                           double step_s)
{
    if (pending->count == PENDING_MAX_COMMANDS) {
        pending->items[1].for_s += pending->items[0].for_s;
        drop_oldest(pending);
    }
    pending->items[pending->count++] = (struct pending_command){command, step_s};
    double due_s = -delay_s;
    for (size_t index = 0; index < pending->count; index++) {
        due_s += pending->items[index].for_s;
    }
    const double span_s = greater(due_s, step_s);
    struct drive_command mean = {.enabled = command.enabled};
    while (due_s > NO_TIME_S && pending->count > 0) {
        struct pending_command *oldest = &pending->items[0];
        const double shown_s = lesser(oldest->for_s, due_s);
        mean.throttle += oldest->command.throttle * shown_s / span_s;
        mean.steering += oldest->command.steering * shown_s / span_s;
        due_s -= shown_s;
        oldest->for_s -= shown_s;
        if (oldest->for_s <= NO_TIME_S) {
            drop_oldest(pending);
        }
    }
    return mean;
}

static struct vessel_disturbance disturbance_on(const struct foresight *foresight,
                                                struct vec2 ahead)
{
    return (struct vessel_disturbance){foresight->shove * foresight->vessel->acceleration_mps2,
                                       foresight->gust_radps2 +
                                           vec2_dot(foresight->wind_radps2, vec2_starboard(ahead))};
}

static struct vec2 velocity_on(const struct foresight *foresight, struct vec2 ahead)
{
    return vec2_along(vec2_along(foresight->drift, ahead, foresight->motion.surge_mps),
                      vec2_starboard(ahead), foresight->motion.sway_mps + foresight->slide_mps);
}

struct vessel_disturbance foresight_disturbance(const struct foresight *foresight)
{
    return disturbance_on(foresight, vec2_polar(foresight->heading_rad, 1));
}

struct vec2 foresight_velocity(const struct foresight *foresight)
{
    return velocity_on(foresight, vec2_polar(foresight->heading_rad, 1));
}

void foresight_advance(struct foresight *foresight, struct drive_command command, double step_s)
{
    const double swing_rad = foresight->motion.yaw_radps * step_s / 2;
    const struct vec2 ahead = vec2_polar(foresight->heading_rad + swing_rad, 1);
    const struct vec2 before = velocity_on(foresight, ahead);
    foresight->push = vessel_predict(foresight->vessel, &foresight->motion, command,
                                     disturbance_on(foresight, ahead), step_s);
    foresight->position = vec2_along(foresight->position,
                                     vec2_add(before, velocity_on(foresight, ahead)), step_s / 2);
    foresight->heading_rad += swing_rad + foresight->motion.yaw_radps * step_s / 2;
    foresight->ahead_s += step_s;
}

void foresight_catch_up(struct foresight *foresight, const struct pending_commands *pending)
{
    for (size_t index = 0; index < pending->count; index++) {
        foresight_advance(foresight, pending->items[index].command, pending->items[index].for_s);
    }
}
