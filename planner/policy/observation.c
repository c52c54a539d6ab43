#include "planner/policy/observation.h"

#include "planner/avoid/avoider.h"
#include "planner/avoid/encounter.h"
#include "planner/policy/action.h"

#define RISK_SCALE 300.0
#define DUE_REACH 2.2 /* a vessel is due when she comes within so many passing distances */

static float near(double x)
{
    return (float)(1 / (1 + greater(x, 0)));
}

static float squash(double x)
{
    return (float)(x / (1 + fabs(x)));
}

static float decades(double x)
{
    return x > 0 ? (float)lesser(logf(1 + (float)x) / (3 * M_LN10), 1) : 0;
}

/* A vector's parts across and along a unit axis. */
static struct vec2 in_frame(struct vec2 vector, struct vec2 axis)
{
    return (struct vec2){vec2_dot(vector, vec2_starboard(axis)), vec2_dot(vector, axis)};
}

static struct observed_option observe_option(const struct situation *situation,
                                             const struct option *option, double least_cost_s)
{
    const struct manoeuvre wanted = situation->guidance.wanted;
    const struct manoeuvre previous = situation->previous;
    const struct manoeuvre manoeuvre = option->manoeuvre;
    const double sides = angle_wrap(manoeuvre.course_rad - wanted.course_rad) *
                         angle_wrap(previous.course_rad - wanted.course_rad);
    float action[ACTION_SIZE];
    action_encode(situation, manoeuvre, action);
    return (struct observed_option){
        .course = action[ACTION_COURSE],
        .speed = action[ACTION_SPEED],
        .regret = decades(option->cost_s - least_cost_s),
        .small_regret = (float)lesser((option->cost_s - least_cost_s) / 10, 1),
        .risk = decades(RISK_SCALE * option->risk),
        .brief_risk = decades(RISK_SCALE * option->brief_risk),
        .long_risk = decades(RISK_SCALE * option->long_risk),
        .vessel = near(option->vessel_s / 30),
        .land = near(option->land_s / 15),
        .turn_risk = decades(RISK_SCALE * option->turn_risk),
        .breaks_rules = (float)(2 * option->wrong_turn + option->wrong_side) / 3,
        .swing = squash(fabs(angle_wrap(manoeuvre.course_rad - previous.course_rad))),
        .surge = squash(fabs(manoeuvre.speed_mps - previous.speed_mps) / wanted.speed_mps),
        .changes_side = sides < -square(5 * DEGREE_RAD),
    };
}

static struct observed_vessel observe_vessel(const struct situation *situation,
                                             const struct target *target, struct vec2 axis)
{
    const struct vec2 offset = in_frame(vec2_sub(target->position, situation->own.position), axis);
    const struct vec2 velocity = in_frame(target->velocity, axis);
    const double range_m = vec2_length(offset) + 1e-3;
    const double scale = near(range_m / (4 * target->passing_m)) / range_m;
    return (struct observed_vessel){
        .across = (float)(offset.x * scale),
        .ahead = (float)(offset.y * scale),
        .speed_across = squash(velocity.x / situation->guidance.wanted.speed_mps),
        .speed_ahead = squash(velocity.y / situation->guidance.wanted.speed_mps),
        .duty = (float)(encounter_is_ours_to_avoid(target->encounter) -
                        encounter_is_hers_to_avoid(target->encounter)),
    };
}

static struct observed_own observe_own(const struct situation *situation,
                                       const struct lookahead *lookahead, bool boat_frame)
{
    const struct params *params = situation->params;
    const struct vessel *vessel = situation->vessel;
    const struct own_state *own = &situation->own;
    const struct guidance *guidance = &situation->guidance;
    const double wanted_mps = guidance->wanted.speed_mps;
    const double passing_m = params->safety_passing_distance_m;
    const double goal_rad = vec2_bearing_rad(vec2_sub(guidance->aim, own->position)) -
                            (boat_frame ? own->heading_rad : 0);
    const double course_rad =
        boat_frame ? guidance->wanted.course_rad - own->heading_rad : own->heading_rad;
    return (struct observed_own){
        .speed = squash(own->speed_mps / wanted_mps),
        .turn_rate = squash(own->turn_rate_radps * vessel->limits.tightest_m / wanted_mps),
        .goal_across = (float)sin(goal_rad),
        .goal_ahead = (float)cos(goal_rad),
        .course_across = (float)sin(course_rad),
        .course_ahead = (float)cos(course_rad),
        .cross_track = squash(guidance->place.offset_m / passing_m),
        .arrival = near(guidance->remaining_m / wanted_mps / 30),
        .clearance = near(lookahead->clearance_m / params->safety_clearance_m),
        .turning = near(vessel->limits.tightest_m / passing_m),
        .sidestep = near(passing_m / wanted_mps / 10),
        .crowded = situation->crowded,
        .confined = situation->confined,
        .avoiding = avoider_departs(guidance, situation->previous),
    };
}

/* How soon the route brings each kind of vessel close, less the time that stepping aside takes. */
static void observe_duties(struct observed_own *own, const struct situation *situation,
                           const struct lookahead *lookahead)
{
    const struct manoeuvre wanted = situation->guidance.wanted;
    const struct vec2 velocity = vec2_polar(wanted.course_rad, wanted.speed_mps);
    for (size_t index = 0; index < lookahead->vessel_count; index++) {
        const struct target *target = lookahead->vessels[index];
        const double time_s =
            encounter_time_to_range_s(vec2_sub(target->position, situation->own.position),
                                      vec2_sub(target->velocity, velocity),
                                      DUE_REACH * target->passing_m) -
            1.5 * target->passing_m / wanted.speed_mps;
        if (!encounter_can_judge(target)) {
            own->hers_due = (float)clamp(0.75 - time_s / 100, own->hers_due, 1);
        } else if (encounter_is_ours_to_avoid(target->encounter)) {
            own->giving_way = 1;
            own->ours_due = (float)clamp(1 - time_s / 300, own->ours_due, 1);
        } else {
            own->hers_due = (float)clamp(1 - time_s / 100, own->hers_due, 1);
        }
    }
}

void observation_build(union policy_observation *observation, const struct situation *situation,
                       bool boat_frame)
{
    struct observed *seen = &observation->named;
    struct lookahead lookahead;
    lookahead_scan(&lookahead, situation);

    double least_cost_s = INFINITY;
    for (size_t index = 0; index < LOOKAHEAD_OPTIONS; index++) {
        least_cost_s = lesser(lookahead.options[index].cost_s, least_cost_s);
    }
    for (size_t index = 0; index < LOOKAHEAD_OPTIONS; index++) {
        seen->options[index] = observe_option(situation, &lookahead.options[index], least_cost_s);
    }
    seen->options[OPTION_HOLD].holds = 1;
    seen->options[OPTION_ROUTE].follows_route = 1;

    const struct vec2 axis = vec2_polar(boat_frame ? situation->own.heading_rad : 0, 1);
    for (size_t index = 0; index < OBSERVATION_VESSELS; index++) {
        seen->vessels[index] = index < lookahead.vessel_count
                                   ? observe_vessel(situation, lookahead.vessels[index], axis)
                                   : (struct observed_vessel){0};
    }
    seen->own = observe_own(situation, &lookahead, boat_frame);
    seen->own.least_cost = decades(least_cost_s);
    seen->own.route_regret = seen->options[OPTION_ROUTE].regret;
    seen->own.hold_regret = seen->options[OPTION_HOLD].regret;
    observe_duties(&seen->own, situation, &lookahead);
}

json_t *observation_layout(void)
{
    static const char *const parts[][3] = {
#define OWN(name, scale) {"own", #name, scale},
#define VESSEL(name, scale) {"vessel", #name, scale},
#define OPTION(name, scale) {"option", #name, scale},
        OWN_FEATURES(OWN) VESSEL_FEATURES(VESSEL) OPTION_FEATURES(OPTION)};
    json_t *features = json_array();
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        json_array_append_new(
            features, json_pack("[sss]", parts[index][0], parts[index][1], parts[index][2]));
    }
    return json_pack("{si si si so}", "version", OBSERVATION_VERSION, "vessels",
                     OBSERVATION_VESSELS, "options", LOOKAHEAD_OPTIONS, "features", features);
}
