#include "pilot/control/station_plan.h"

#include <string.h>

#define STEPS 28
#define HORIZON_TURNS 1.5 /* times that the boat takes for a full circle, at cruise */
#define TRIES 6           /* new plans at each step */
#define BETTER_SHARE 0.97
#define FULL_HELM_RAD (25 * DEGREE_RAD)
#define STRONGEST_THRUST 0.6 /* of that at cruise */
#define CALM_SHARE 0.03      /* of the cruising speed: a drift that is not worth heading into */
#define SUMMARY_STEP 4

/* A plan's cost is the mean of these over its time, and 1 is as bad as lying at the radius. */
#define CENTRE_COST 0.3
#define HEADING_COST 0.04 /* for lying stern to a drift */
#define SPEED_COST 0.1
#define ASTERN_COST 0.12
#define LAND_COST 20.0
#define ROOMY_CLEARANCE 1.3 /* the land's cost begins here, before the guard would object */
#define TAIL_STEPS 3
#define TAIL_COST 0.1
/* And of these, once for each. A gearbox is spared the more, the more it has just been used. */
#define SHIFT_COST 0.002
#define GEARBOX_COST 0.01
#define SHIFT_MEMORY_S 300.0
#define USUAL_SHIFTS 4.0 /* in that time */

struct station_problem {
    const struct situation *situation;
    const struct foresight *boat;
    struct vec2 point;
    double step_s;
    double shift_cost;
    double open_m; /* the boat may go this far from the point without a look at the chart */
};

static int gear_of(double throttle)
{
    return (throttle > 0) - (throttle < 0);
}

static struct drive_command command_of(const struct foresight *boat, struct station_spell spell)
{
    const struct vessel *vessel = boat->vessel;
    const double swing_rad = boat->motion.yaw_radps * vessel->limits.reaction_s;
    const double error_rad = angle_wrap(spell.heading_rad - boat->heading_rad) - swing_rad;
    const bool pulls = spell.throttle < 0 && vessel->limits.steers_astern;
    const bool backs = spell.throttle <= 0 && boat->motion.surge_mps < 0;
    const bool stirs =
        spell.throttle != 0 || (!vessel->limits.helm_drives &&
                                fabs(boat->motion.surge_mps) > vessel->limits.least_mps / 3);
    const double helm = stirs ? clamp(error_rad / FULL_HELM_RAD, -1, 1) : 0;
    return (struct drive_command){true, spell.throttle, pulls || backs ? -helm : helm};
}

static double place_cost(const struct station_problem *problem, const struct foresight *boat)
{
    const struct params *params = problem->situation->params;
    const double distance_m = vec2_distance(boat->position, problem->point);
    const double out = square(distance_m / params->guidance_station_radius_m);
    double cost = CENTRE_COST * out + square(out) +
                  SPEED_COST * square(boat->motion.surge_mps / boat->vessel->cruise_mps);
    if (distance_m > problem->open_m) {
        const double room_m = ROOMY_CLEARANCE * params->safety_clearance_m;
        cost += LAND_COST *
                square(1 - waters_clearance_m(&problem->situation->waters, boat->position, room_m) /
                               room_m);
    }
    return cost;
}

/* Gives up, with a cost no lower, once it is above `limit`. */
static double cost_of(const struct station_problem *problem, const struct station_plan *plan,
                      double limit, struct foresight *soon)
{
    struct foresight boat = *problem->boat;
    const double drift_mps = vec2_length(boat.drift);
    const double upstream_rad = vec2_bearing_rad(boat.drift) + M_PI;
    const double heading_cost =
        HEADING_COST * drift_mps / (drift_mps + CALM_SHARE * boat.vessel->cruise_mps);
    const struct station_spell *spell = plan->spells;
    double left_s = spell->for_s;
    int gear = boat.motion.engines[0].gear;
    double cost = 0;
    const double end_s = STEPS * problem->step_s;
    double time_s = 0;
    while (time_s < end_s && cost < limit) {
        const bool last = spell == plan->spells + STATION_SPELLS - 1;
        const double step_s = last || left_s > 1.5 * problem->step_s ? problem->step_s : left_s;
        if (step_s > 0) {
            cost += abs(gear_of(spell->throttle) - gear) * problem->shift_cost;
            gear = gear_of(spell->throttle);
            foresight_advance(&boat, command_of(&boat, *spell), step_s);
            boat.slide_mps /= 2;
            boat.gust_radps2 /= 2;
            const double astray = square(angle_wrap(boat.heading_rad - upstream_rad) / M_PI);
            cost +=
                (place_cost(problem, &boat) + heading_cost * astray + ASTERN_COST * (gear < 0)) *
                lesser(step_s, end_s - time_s) / end_s;
        }
        if (soon && time_s < SUMMARY_STEP * problem->step_s) {
            *soon = boat;
        }
        time_s += step_s;
        left_s -= step_s;
        if (left_s <= 0 && !last) {
            left_s = (++spell)->for_s;
        }
    }
    /* Where it would be a little after the horizon, so that a plan does not end by running off. */
    boat.position =
        vec2_along(boat.position, foresight_velocity(&boat), TAIL_STEPS * problem->step_s);
    return cost + TAIL_COST * place_cost(problem, &boat);
}

static double draw_throttle(struct random *random, const struct station_problem *problem)
{
    const struct vessel *vessel = problem->boat->vessel;
    const struct engine *engine = &vessel->engine;
    const double least = engine_has_gearbox(engine) ? engine_sure_throttle(engine) : 0;
    const double thrust = STRONGEST_THRUST * pow(random_uniform(random, 0, 1), 4);
    const double astern = problem->situation->params->throttle_astern;
    switch (random_index(random, 5)) {
    case 0:
    case 1:
        return 0;
    case 2:
        return astern < least ? 0 : clamp(engine_throttle(engine, -thrust), -astern, -least);
    default:
        return greater(engine_throttle(engine, thrust), least);
    }
}

static void vary(struct random *random, const struct station_problem *problem,
                 struct station_plan *plan)
{
    const size_t index = random_index(random, STATION_SPELLS);
    struct station_spell *spell = &plan->spells[index];
    const double spell_s = STEPS * problem->step_s * square(random_uniform(random, 0.1, 0.8));
    switch (random_index(random, 6)) {
    case 0:
        spell->for_s = greater(spell->for_s + problem->step_s * random_uniform(random, -2, 2), 0);
        break;
    case 1:
        spell->for_s = spell_s;
        break;
    case 2:
        spell->heading_rad += random_uniform(random, -0.3, 0.3);
        break;
    case 3:
        spell->throttle = draw_throttle(random, problem);
        break;
    case 4: /* a new spell before this one */
        memmove(spell + 1, spell, (STATION_SPELLS - 1 - index) * sizeof *spell);
        spell->for_s = spell_s / 2;
        spell->throttle = draw_throttle(random, problem);
        /* fall through */
    default:
        spell->heading_rad = random_index(random, 2) ? random_uniform(random, -M_PI, M_PI)
                                                     : vec2_bearing_rad(problem->boat->drift) +
                                                           M_PI + random_uniform(random, -0.5, 0.5);
    }
}

static void pass_time(struct station_plan *plan, double step_s)
{
    struct station_spell *spells = plan->spells;
    spells[0].for_s -= step_s;
    for (int spell = 1; spell < STATION_SPELLS && spells[0].for_s <= 0; spell++) {
        memmove(spells, spells + 1, (STATION_SPELLS - 1) * sizeof *spells);
    }
    spells[0].for_s = greater(spells[0].for_s, step_s);
}

struct drive_command station_plan_step(struct station_planner *planner,
                                       const struct situation *situation,
                                       const struct foresight *boat, struct vec2 point,
                                       double step_s, struct manoeuvre *summary)
{
    const struct vessel *vessel = boat->vessel;
    const struct params *params = situation->params;
    const double reach_m = 4 * params->guidance_station_radius_m + params->safety_clearance_m;
    const double wear = 1 + pow(planner->recent_shifts / USUAL_SHIFTS, 5);
    const struct station_problem problem = {
        .situation = situation,
        .boat = boat,
        .point = point,
        .step_s = HORIZON_TURNS * 2 * M_PI / vessel->full_turn_radps / STEPS,
        .shift_cost = engine_has_gearbox(&vessel->engine) ? GEARBOX_COST * wear : SHIFT_COST,
        .open_m = waters_clearance_m(&situation->waters, point, reach_m) -
                  ROOMY_CLEARANCE * params->safety_clearance_m,
    };
    const int gear = gear_of(planner->plan.spells[0].throttle);
    pass_time(&planner->plan, step_s);
    struct foresight soon = *boat;
    double cost = cost_of(&problem, &planner->plan, INFINITY, &soon);
    for (int try = 0; try < TRIES; try++) {
        struct station_plan plan = planner->plan;
        for (int change = 0; change <= try % 3; change++) {
            vary(&planner->random, &problem, &plan);
        }
        const double limit = BETTER_SHARE * cost;
        const double tried = cost_of(&problem, &plan, limit, NULL);
        if (tried < limit) {
            planner->plan = plan;
            cost = tried;
        }
    }
    pass_time(&planner->plan, 0);
    const struct station_spell spell = planner->plan.spells[0];
    planner->recent_shifts +=
        abs(gear_of(spell.throttle) - gear) - planner->recent_shifts * step_s / SHIFT_MEMORY_S;
    const struct vec2 made = vec2_scale(vec2_sub(soon.position, boat->position),
                                        1 / greater(soon.ahead_s - boat->ahead_s, 1e-3));
    *summary = spell.throttle > 0
                   ? (struct manoeuvre){vec2_bearing_rad(made), greater(vec2_length(made), 1e-3)}
                   : (struct manoeuvre){soon.heading_rad,
                                        spell.throttle < 0 ? lesser(soon.motion.surge_mps, 0) : 0};
    return command_of(boat, spell);
}
