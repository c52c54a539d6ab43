#include "planner/policy/momentum.h"

#include "planner/avoid/handling.h"
#include "planner/policy/lookahead.h"

#define WIDEST_TURN_RAD (140 * DEGREE_RAD)
#define TURN_SPEED_SHARE 0.85
#define SOUNDING_RAD (M_PI / MOMENTUM_SOUNDINGS)
#define STOPPING_SOUNDINGS 3

static double land_risk(const struct momentum *momentum, struct vec2 point)
{
    const struct situation *situation = momentum->situation;
    const double margin_m = situation->params->safety_clearance_m;
    if (vec2_length(point) + margin_m < momentum->clearance_m) {
        return 0;
    }
    const double clearance_m =
        waters_clearance_m(&situation->waters, vec2_add(situation->own.position, point), margin_m);
    const double contact_m = lesser(situation->params->vessel_length_m, margin_m) / 2;
    return lookahead_risk((float)((margin_m - clearance_m) / (margin_m - contact_m)));
}

/* The point of the turning circle where she heads in `direction`. `side` is 1 for starboard. */
static struct vec2 on_circle(const struct momentum *momentum, struct vec2 direction, double side)
{
    return vec2_along(momentum->reacted, vec2_starboard(vec2_sub(momentum->direction, direction)),
                      side * momentum->radius_m);
}

static void sound(struct momentum *momentum)
{
    const double stopping_m = momentum->speed_mps * momentum->situation->vessel->limits.stopping_s;
    momentum->stopping_risk = 0;
    for (int point = 1; point <= STOPPING_SOUNDINGS; point++) {
        const struct vec2 ahead =
            vec2_scale(momentum->direction, stopping_m * point / STOPPING_SOUNDINGS);
        momentum->stopping_risk = greater(momentum->stopping_risk, land_risk(momentum, ahead));
    }
    for (int starboard = 0; starboard <= 1; starboard++) {
        const double side = starboard ? 1 : -1;
        double *risks = momentum->turning_risks[starboard];
        risks[0] = land_risk(momentum, momentum->reacted);
        for (int point = 1; point <= MOMENTUM_SOUNDINGS; point++) {
            const struct vec2 direction =
                vec2_polar(momentum->course_rad + side * point * SOUNDING_RAD, 1);
            risks[point] = greater(risks[point - 1],
                                   land_risk(momentum, on_circle(momentum, direction, side)));
        }
    }
}

void momentum_open(struct momentum *momentum, const struct situation *situation, double reach_m)
{
    const struct own_state *own = &situation->own;
    const double reaction_s = situation->vessel->limits.reaction_s;
    /* At a drift, the course over the ground says nothing of where the throttle would take her. */
    const bool under_way = own->speed_mps > 2 * vec2_length(own->current);
    momentum->situation = situation;
    momentum->course_rad = (under_way ? vec2_bearing_rad(own->velocity) : own->heading_rad) +
                           own->turn_rate_radps * reaction_s / 2;
    momentum->direction = vec2_polar(momentum->course_rad, 1);
    momentum->speed_mps = under_way ? vec2_length(own->velocity) : greater(own->speed_mps, 0);
    momentum->radius_m = vessel_turn_radius_m(situation->vessel, momentum->speed_mps);
    momentum->reacted = vec2_scale(momentum->direction, momentum->speed_mps * reaction_s);
    momentum->clearance_m = waters_clearance_m(&situation->waters, own->position, reach_m);
    sound(momentum);
}

struct transition momentum_swing(const struct momentum *momentum, struct manoeuvre manoeuvre)
{
    const struct vessel *vessel = momentum->situation->vessel;
    const double speed_mps = momentum->speed_mps;
    const bool stopping = manoeuvre.speed_mps <= 0;
    const double slowing_s = stopping ? vessel->limits.stopping_s : vessel->limits.slowing_s;
    if (stopping) {
        const struct vec2 rest = vec2_scale(momentum->direction, speed_mps * slowing_s);
        return (struct transition){momentum->direction,     rest, slowing_s, rest, slowing_s,
                                   momentum->stopping_risk, false};
    }
    const double turn_rad = angle_wrap(manoeuvre.course_rad - momentum->course_rad);
    const double turning_mps =
        TURN_SPEED_SHARE * greater(speed_mps, (speed_mps + manoeuvre.speed_mps) / 2);
    struct transition swing = {.direction = vec2_polar(manoeuvre.course_rad, 1)};
    swing.turned = on_circle(momentum, swing.direction, copysign(1, turn_rad));
    swing.turned_s = vessel->limits.reaction_s + fabs(turn_rad) * momentum->radius_m / turning_mps;

    /* A turn needs thrust, so the change of speed comes after it; a slight one takes no time. */
    const double change_mps = fabs(manoeuvre.speed_mps - speed_mps);
    const double lag_s = slowing_s * change_mps / (change_mps + 0.1 * manoeuvre.speed_mps);
    swing.settled = vec2_along(swing.turned, swing.direction, speed_mps * lag_s);
    swing.settled_s = swing.turned_s + lag_s;

    const double sounding = lesser(fabs(turn_rad) / SOUNDING_RAD + 0.5, MOMENTUM_SOUNDINGS);
    swing.land_risk = momentum->turning_risks[turn_rad > 0][(int)sounding];
    swing.doubtful = fabs(turn_rad) > WIDEST_TURN_RAD;
    return swing;
}

double momentum_run_m(const struct momentum *momentum, const struct transition *swing, double share,
                      double length_m)
{
    const struct situation *situation = momentum->situation;
    const double margin_m = share * situation->params->safety_clearance_m;
    if (length_m <= 0 || vec2_length(swing->turned) + length_m + margin_m < momentum->clearance_m) {
        return INFINITY;
    }
    const double run_m =
        waters_run_m(&situation->waters, vec2_add(situation->own.position, swing->turned),
                     swing->direction, margin_m, length_m);
    return run_m < length_m ? run_m : INFINITY;
}
