#include "evaluator/world/hull.h"

/* As shares of the arm. */
#define END_SHARE 0.7          /* where the flow across each half of the hull acts */
#define WIND_CENTRE_SHARE 0.12 /* ahead of the centre, so that the bow blows off */

#define WASH_SHARE 0.7 /* of the propeller's race that a rudder turns */
#define BISECTIONS 24
#define STALLED_FORCE 0.4  /* of a blade, beside its lift */
#define SETTLED_LOAD 1e-12 /* smaller differences would decay into slow subnormal numbers */

static double signed_square(double value)
{
    return value * fabs(value);
}

/* Friction and form drag, and the waves that the hull makes. Those grow with the fourth power of
 * the Froude number, until it climbs over them. */
static double water_resistance_n(const struct hull *hull, double speed_mps)
{
    const double waves = square(square(greater(speed_mps, 0) / hull->hump_mps));
    return hull->drag_n * speed_mps *
               pow(fabs(speed_mps) + hull->creep_mps, hull->drag_exponent - 1) +
           hull->hump_n * 2 * waves / (1 + square(waves));
}

double hull_resistance_n(const struct hull *hull, double speed_mps)
{
    return water_resistance_n(hull, speed_mps) + hull->front_air_kgpm * signed_square(speed_mps);
}

/* A propeller's thrust coefficient falls in a straight line with its advance ratio. */
static double thrust_n(const struct hull_engine *engine, double load, double speed_mps)
{
    return engine->pull_n * (load < 0 ? engine->astern_share : 1) *
           (load - engine->advance_spm * speed_mps * sqrt(fabs(load)));
}

double hull_throttle_for(const struct hull *hull, double speed_mps)
{
    const struct hull_engine *engine = &hull->engine;
    const double slip = engine->advance_spm * speed_mps / 2;
    const double turns =
        slip + sqrt(square(slip) + hull_resistance_n(hull, speed_mps) / engine->pull_n);
    const double travel =
        (pow(turns, 2 / engine->exponent) - engine->idle_lever) / (1 - engine->idle_lever);
    return travel > 0 ? lesser(engine->dead_band + (1 - engine->dead_band) * travel, 1) : 0;
}

/* The mass that a step must use so that a motion which `damping` resists neither lags nor
 * overshoots. This is mass * z / (1 - exp(-z)), nearly. */
static double stepping_mass(double mass, double damping, double step_s)
{
    const double lost = damping * step_s;
    return mass + lost * (3 * mass + lost) / (6 * mass + lost);
}

static void run_shaft(const struct hull_engine *engine, struct hull_shaft *shaft, double throttle,
                      double step_s)
{
    const double travel = (lesser(fabs(throttle), 1) - engine->dead_band) / (1 - engine->dead_band);
    const int gear = travel <= 0 ? 0 : throttle > 0 ? 1 : -1;
    shaft->shifting_s = gear == shaft->gear ? shaft->shifting_s - step_s : engine->shift_s;
    shaft->gear = gear;
    const double lever = engine->idle_lever + (1 - engine->idle_lever) * travel;
    const double wanted =
        gear && shaft->shifting_s < step_s / 2 ? gear * pow(lever, engine->exponent) : 0;
    const double gap = wanted - shaft->load;
    shaft->load += fabs(gap) < SETTLED_LOAD
                       ? gap
                       : gap * lesser(step_s / stepping_mass(engine->lag_s, 1, step_s), 1);
}

static void obey(const struct hull *hull, struct hull_motion *motion, double throttle,
                 double steering, double step_s)
{
    const double slack = hull->steering.play / 2;
    motion->actuator = slew(motion->actuator, steering, hull->steering.travel_per_s * step_s);
    motion->helm = slew(motion->actuator, motion->helm, slack);
    if (hull->type == HULL_TWIN) {
        run_shaft(&hull->engine, &motion->shafts[0], throttle + motion->helm, step_s);
        run_shaft(&hull->engine, &motion->shafts[1], throttle - motion->helm, step_s);
    } else {
        run_shaft(&hull->engine, &motion->shafts[0], throttle, step_s);
    }
}

struct hull_motion hull_commanded(const struct hull *hull, double throttle, double steering)
{
    const double long_s = 1e3;
    struct hull_motion motion = {0};
    obey(hull, &motion, throttle, steering, long_s);
    return motion;
}

struct hull_motion hull_under_way(const struct hull *hull, double speed_mps)
{
    const double throttle = hull_throttle_for(hull, speed_mps);
    const struct hull_load calm = {.thrust_share = 1};
    struct hull_motion motion = {0};
    double steering = 0;
    for (int bisection = 1; bisection < BISECTIONS; bisection++) {
        motion = hull_commanded(hull, throttle, steering);
        motion.helm = motion.actuator;
        motion.shafts[0].shifting_s = 0;
        motion.surge_mps = speed_mps;
        const double turn_nm = hull_forces(hull, &motion, &calm).turn_nm;
        steering -= (double)((turn_nm > 0) - (turn_nm < 0)) / (1 << bisection);
    }
    return motion;
}

/* The offset is that of a thruster which is stronger than its fellow. */
static struct hull_forces twin_forces(const struct hull *hull, const struct hull_motion *motion,
                                      double thrust_share)
{
    const double swing_mps = hull->thruster_arm_m * motion->yaw_radps * hull->steering.flow_share;
    const double port_n =
        thrust_share * (1 + hull->steering.offset) / 2 *
        thrust_n(&hull->engine, motion->shafts[0].load, motion->surge_mps + swing_mps);
    const double starboard_n =
        thrust_share * (1 - hull->steering.offset) / 2 *
        thrust_n(&hull->engine, motion->shafts[1].load, motion->surge_mps - swing_mps);
    return (struct hull_forces){port_n + starboard_n, 0,
                                hull->thruster_arm_m * (port_n - starboard_n)};
}

/* At right angles to a blade, from the flow along and across it. It stalls at about 45 degrees. */
static double blade_n(const struct hull *hull, double along_mps, double across_mps)
{
    const double along = square(square(along_mps));
    const double attached = along > 0 ? along / (along + square(square(across_mps))) : 0;
    return hull->steering.blade_kgpm * across_mps *
           (attached * fabs(along_mps) + STALLED_FORCE * fabs(across_mps));
}

/* To turn the bow to starboard, the gear pushes the stern to port. */
static struct hull_forces stern_forces(const struct hull *hull, const struct hull_motion *motion,
                                       double thrust_share)
{
    const struct hull_steering *steering = &hull->steering;
    const struct vec2 blade =
        vec2_polar((motion->helm + steering->offset) * steering->hard_over_rad, 1);
    const double load = motion->shafts[0].load;
    const double thrust = thrust_share * thrust_n(&hull->engine, load, motion->surge_mps);
    const double drift_mps =
        steering->flow_share * (motion->sway_mps - hull->arm_m * motion->yaw_radps);
    double normal_n = blade_n(hull, motion->surge_mps * blade.y - drift_mps * blade.x,
                              motion->surge_mps * blade.x + drift_mps * blade.y);
    struct vec2 push = vec2_scale(blade, thrust);
    if (hull->type == HULL_RUDDER) {
        push = (struct vec2){0, thrust};
        normal_n += WASH_SHARE * greater(thrust, 0) * blade.x;
    }
    const double walk_n = load < 0 ? -steering->walk_share * thrust : 0;
    const double to_port_n = push.x + normal_n * blade.y + walk_n;
    return (struct hull_forces){push.y - normal_n * blade.x, -to_port_n, hull->arm_m * to_port_n};
}

static double linear_damping(const struct hull_damping *damping, double surge_mps)
{
    return greater(damping->resting + damping->lifting * fabs(surge_mps), damping->least);
}

/* The mass whose sway a turn changes into surge. The water that moves with the hull may slow it in
 * this way, but has no energy to give. */
static double turned_kg(const struct hull *hull, const struct hull_motion *motion)
{
    return motion->surge_mps * motion->sway_mps * motion->yaw_radps < 0 ? hull->sway_kg
                                                                        : hull->surge_kg;
}

struct hull_forces hull_forces(const struct hull *hull, const struct hull_motion *motion,
                               const struct hull_load *load)
{
    const double surge = motion->surge_mps;
    const double sway = motion->sway_mps;
    const double yaw = motion->yaw_radps;
    const double bow_flow = signed_square(sway + END_SHARE * hull->arm_m * yaw);
    const double stern_flow = signed_square(sway - END_SHARE * hull->arm_m * yaw);
    const struct vec2 air = vec2_scale(load->air, vec2_length(load->air));
    const double side_wind_n = hull->side_air_kgpm * air.x;

    struct hull_forces forces =
        (hull->type == HULL_TWIN ? twin_forces : stern_forces)(hull, motion, load->thrust_share);
    forces.ahead_n += hull->front_air_kgpm * air.y + turned_kg(hull, motion) * sway * yaw -
                      water_resistance_n(hull, surge);
    forces.starboard_n += side_wind_n - hull->surge_kg * surge * yaw -
                          linear_damping(&hull->sway, surge) * sway -
                          hull->sway.cross_flow * (bow_flow + stern_flow);
    forces.turn_nm += WIND_CENTRE_SHARE * hull->arm_m * side_wind_n - hull->munk_kg * surge * sway -
                      linear_damping(&hull->yaw, surge) * yaw -
                      hull->yaw.cross_flow * (bow_flow - stern_flow);
    return forces;
}

/* How fast the resistance to a motion grows, between where it is and where `force` would take it.
 * A unit of the motion makes `reach` m/s of flow across the ends. */
static double stiffness(const struct hull_damping *damping, double surge_mps, double flow_mps,
                        double reach, double force)
{
    return greater(linear_damping(damping, surge_mps), 0) +
           reach * (4 * damping->cross_flow * flow_mps + sqrt(damping->cross_flow * fabs(force)));
}

/* The same ahead. It errs on the high side, which only slows a step that would overshoot. */
static double surge_stiffness(const struct hull *hull, double surge_mps, double force_n)
{
    const double beyond_top = greater(fabs(surge_mps) / hull->max_speed_mps, 1);
    const double full_n = hull->engine.pull_n * beyond_top;
    const double near_n = hull->drag_n * (1 + fabs(surge_mps)) * hull->drag_exponent;
    return lesser(near_n + sqrt(hull->drag_n * fabs(force_n)), 2 * full_n / hull->max_speed_mps);
}

void hull_advance(const struct hull *hull, struct hull_motion *motion, const struct hull_load *load,
                  double step_s)
{
    obey(hull, motion, load->throttle, load->steering, step_s);
    const struct hull_forces forces = hull_forces(hull, motion, load);
    const double surge = motion->surge_mps;
    const double end_m = END_SHARE * hull->arm_m;
    const double flow_mps = greater(fabs(motion->sway_mps), end_m * fabs(motion->yaw_radps));
    const double blade = hull->steering.blade_kgpm * (fabs(surge) + flow_mps);
    const double drifting_blade = blade * hull->steering.flow_share;

    const double surge_kg = stepping_mass(
        hull->surge_kg, blade * square(motion->helm) + surge_stiffness(hull, surge, forces.ahead_n),
        step_s);
    const double sway_kg = stepping_mass(
        hull->sway_kg,
        drifting_blade + stiffness(&hull->sway, surge, flow_mps, 1, forces.starboard_n), step_s);
    const double yaw_kgm2 =
        stepping_mass(hull->yaw_kgm2,
                      drifting_blade * square(hull->arm_m) +
                          stiffness(&hull->yaw, surge, flow_mps, end_m, forces.turn_nm),
                      step_s);

    /* A turn trades surge for sway, so the two are solved together. */
    const double to_surge_kg = turned_kg(hull, motion) * motion->yaw_radps * step_s;
    const double to_sway_kg = hull->surge_kg * motion->yaw_radps * step_s;
    const double scale = step_s / (surge_kg * sway_kg + to_surge_kg * to_sway_kg);
    motion->surge_mps += scale * (forces.ahead_n * sway_kg + forces.starboard_n * to_surge_kg);
    motion->sway_mps += scale * (forces.starboard_n * surge_kg - forces.ahead_n * to_sway_kg);
    motion->yaw_radps += step_s * forces.turn_nm / yaw_kgm2;
}
