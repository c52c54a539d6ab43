/* The types of propulsion. */
#include <assert.h>
#include <string.h>

#include "planner/vessel/vessel.h"

#define OUTBOARD_HARD_OVER_RAD (30 * DEGREE_RAD)

/* A steered boat asks for thrust to turn by until this much helm would do. */
#define EASY_HELM 0.8
/* It takes no more for that than would hold this multiple of its speed. */
#define TURNING_SPEED_SHARE 1.1
/* Below this share of its force at cruise the steering is not worth moving. */
#define FEEBLE_SHARE 0.02

static double move_steering(const struct vessel *vessel, struct vessel_motion *motion,
                            double steering, double step_s)
{
    const double play = vessel->helm_play / 2;
    motion->steering = slew(motion->steering, steering, vessel->helm_per_s * step_s);
    motion->helm = clamp(motion->helm, motion->steering - play, motion->steering + play);
    return motion->helm + vessel->helm_offset;
}

static double blade_force(const struct vessel *vessel, const struct vessel_motion *motion)
{
    const double ratio = motion->surge_mps / vessel->cruise_mps;
    return vessel->blade * ratio * fabs(ratio);
}

static double helm_drag(double force, double helm)
{
    return VESSEL_HARD_OVER_DRAG * force * square(helm);
}

/* For a boat that steers by turning its thrust, or a blade behind it. `force` is what the steering
 * has to work with now. */
static struct drive_command allocate_steered(const struct vessel *vessel,
                                             const struct vessel_motion *motion,
                                             struct vessel_push push, double force)
{
    const double wanted = push.turn_radps2 / vessel->turn_radps2;
    const double feeble = FEEBLE_SHARE * (1 + vessel->blade);
    const double helm = wanted * force / (square(force) + square(feeble));
    double thrust = push.ahead;
    if (thrust > 0) {
        const double turning_mps =
            clamp(TURNING_SPEED_SHARE * motion->surge_mps, vessel->limits.least_mps,
                  greater(motion->surge_mps, vessel->cruise_mps));
        thrust = greater(thrust, lesser(fabs(wanted) / EASY_HELM - blade_force(vessel, motion),
                                        vessel_drag(vessel, turning_mps)));
    }
    return (struct drive_command){true, engine_throttle(&vessel->engine, thrust),
                                  clamp(helm - vessel->helm_offset, -1, 1)};
}

static struct vessel_push predict_outboard(const struct vessel *vessel,
                                           struct vessel_motion *motion,
                                           struct drive_command command, double step_s)
{
    engine_predict(&vessel->engine, &motion->engines[0], command.throttle, step_s);
    const double helm = move_steering(vessel, motion, command.steering, step_s);
    const double thrust = motion->engines[0].thrust;
    const double blade = blade_force(vessel, motion);
    const double ahead = thrust * (1 - square(helm * OUTBOARD_HARD_OVER_RAD) / 2);
    const double helm_radps2 = vessel->turn_radps2 * (thrust + blade);
    return (struct vessel_push){ahead - helm_drag(blade, helm), helm * helm_radps2, helm_radps2};
}

static struct drive_command allocate_outboard(const struct vessel *vessel,
                                              const struct vessel_motion *motion,
                                              struct vessel_push push)
{
    return allocate_steered(vessel, motion, push,
                            motion->engines[0].thrust + blade_force(vessel, motion));
}

static void limit_outboard(struct vessel_limits *limits)
{
    limits->steers_astern = true;
}

/* The propeller's wash reaches the rudder only ahead. */
static double rudder_force(const struct vessel *vessel, const struct vessel_motion *motion)
{
    return greater(motion->engines[0].thrust, 0) + blade_force(vessel, motion);
}

static struct vessel_push predict_rudder(const struct vessel *vessel, struct vessel_motion *motion,
                                         struct drive_command command, double step_s)
{
    engine_predict(&vessel->engine, &motion->engines[0], command.throttle, step_s);
    const double helm = move_steering(vessel, motion, command.steering, step_s);
    const double force = rudder_force(vessel, motion);
    const double helm_radps2 = vessel->turn_radps2 * force;
    return (struct vessel_push){motion->engines[0].thrust - helm_drag(force, helm),
                                helm * helm_radps2, helm_radps2};
}

static struct drive_command allocate_rudder(const struct vessel *vessel,
                                            const struct vessel_motion *motion,
                                            struct vessel_push push)
{
    return allocate_steered(vessel, motion, push, rudder_force(vessel, motion));
}

static void limit_rudder(struct vessel_limits *limits)
{
    limits->steers_astern = false;
}

/* The thrusters get the sum and the difference of throttle and steering. The offset is that of a
 * thruster which is stronger than its fellow. */
static struct vessel_push predict_twin(const struct vessel *vessel, struct vessel_motion *motion,
                                       struct drive_command command, double step_s)
{
    struct engine each = vessel->engine;
    each.full_thrust /= 2;
    motion->helm = motion->steering =
        slew(motion->steering, command.steering, vessel->helm_per_s * step_s);
    engine_predict(&each, &motion->engines[0], command.throttle + motion->helm, step_s);
    engine_predict(&each, &motion->engines[1], command.throttle - motion->helm, step_s);
    const double thrust = vessel_thrust(motion);
    const double difference = motion->engines[0].thrust - motion->engines[1].thrust;
    return (struct vessel_push){thrust,
                                vessel->turn_radps2 * (difference + vessel->helm_offset * thrust),
                                vessel->turn_radps2 * thrust};
}

static struct drive_command allocate_twin(const struct vessel *vessel,
                                          const struct vessel_motion *motion,
                                          struct vessel_push push)
{
    const struct engine *engine = &vessel->engine;
    const double ahead = engine->full_thrust;
    const double astern = vessel->limits.sternway_mps > 0 ? ahead * engine->astern_share : 0;
    /* A turn may cost speed. It adds any only if the thrusters cannot reverse. */
    const double most =
        lesser(astern > 0 ? astern + greater(push.ahead, 0) : ahead, (ahead + astern) / 2);
    const double difference =
        clamp(push.turn_radps2 / vessel->turn_radps2 - vessel->helm_offset * vessel_thrust(motion),
              -most, most);
    const double thrust = clamp(push.ahead, fabs(difference) - astern, ahead - fabs(difference));
    const double port = engine_throttle(engine, thrust + difference);
    const double starboard = engine_throttle(engine, thrust - difference);
    return (struct drive_command){true, (port + starboard) / 2, (port - starboard) / 2};
}

static void limit_twin(struct vessel_limits *limits)
{
    limits->steers_astern = limits->helm_drives = true;
    limits->turns_on_spot = limits->sternway_mps > 0;
}

const struct propulsion *propulsion_find(const char *name)
{
    static const struct propulsion types[] = {
        {"outboard", predict_outboard, allocate_outboard, limit_outboard, .usual_blade = 0.45,
         .resting_sway_drag = 0.3},
        {"rudder", predict_rudder, allocate_rudder, limit_rudder, .usual_blade = 2,
         .resting_sway_drag = 0.3},
        {"twin", predict_twin, allocate_twin, limit_twin, .usual_blade = 0,
         .resting_sway_drag = 0.8},
    };
    size_t index = 0;
    while (strcmp(types[index].name, name) != 0) {
        index++;
        assert(index < COUNT_OF(types));
    }
    return &types[index];
}
