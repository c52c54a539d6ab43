#include "planner/policy/observation.h"

#include "planner/avoid/encounter.h"

#define REGRET_UNIT_S 0.3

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

static float regret(const struct options *options, size_t index)
{
    return decades(options_regret_s(options, index) / REGRET_UNIT_S);
}

struct observed_option observation_of_option(const struct options *options, size_t index)
{
    const struct candidate *option = &options->items[index];
    const struct price *price = &option->price;
    const struct plan *plan = &option->plan;
    const double lasts_s =
        plan->count ? plan->stages[plan->count - 1].until_s - options->scorer->situation->time_s
                    : 0;
    float action[ACTION_SIZE];
    action_encode(options, index, action);
    return (struct observed_option){
        .course = action[ACTION_COURSE],
        .speed = action[ACTION_SPEED],
        .holds = action[ACTION_VOTES + OPTION_HOLD],
        .follows_route = action[ACTION_VOTES + OPTION_ROUTE],
        .was_found = action[ACTION_VOTES + OPTION_FOUND],
        .is_cheapest = options_identity(options, index) == options->cheapest,
        .regret = regret(options, index),
        .change = decades(option->change_s),
        .delay = decades(price->time_s),
        .comfort = decades(price->comfort_s),
        .rules = decades(price->rules_s),
        .land = decades(price->land_s),
        .traffic = decades(price->traffic_s),
        .breaks_rules = (float)(2 * price->turns_to_port + (price->crossed != NULL)) / 3,
        .lasts = 1 - near(lasts_s / 60),
        .in_lane = plan->count == 0 || plan->stages[0].in_lane,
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
        .speed_across = squash(velocity.x / situation->guidance.top_speed_mps),
        .speed_ahead = squash(velocity.y / situation->guidance.top_speed_mps),
        .duty = (float)(encounter_is_ours_to_avoid(target->encounter) -
                        encounter_is_theirs_to_avoid(target->encounter)),
    };
}

static struct observed_own observe_own(const struct options *options, bool boat_frame)
{
    const struct scorer *scorer = options->scorer;
    const struct situation *situation = scorer->situation;
    const struct own_state *own = &situation->own;
    const struct guidance *guidance = &situation->guidance;
    const struct price *least = &options->items[options->cheapest].price;
    const double ordered_mps = guidance->top_speed_mps;
    const double passing_m = situation->params->safety_passing_distance_m;
    const double turning_m = situation->vessel->limits.tightest_m;
    const double course_rad =
        boat_frame ? guidance->wanted.course_rad - own->heading_rad : own->heading_rad;
    const bool avoiding = options_identity(options, OPTION_HOLD) != OPTION_ROUTE;
    float held[ACTION_SIZE];
    action_encode(options, OPTION_HOLD, held);
    return (struct observed_own){
        .speed = squash(own->speed_mps / ordered_mps),
        .turn_rate = squash(own->turn_rate_radps * turning_m / ordered_mps),
        .course_across = (float)sin(course_rad),
        .course_ahead = (float)cos(course_rad),
        .cross_track = squash(guidance->place.offset_m / passing_m),
        .arrival = near(guidance->remaining_m / ordered_mps / 30),
        .clearance = near(scorer->open_m / situation->params->safety_clearance_m),
        .turning = near(turning_m / passing_m),
        .sidestep = near(passing_m / ordered_mps / 10),
        .patience = near(scorer->futures.patience_s / 60),
        .avoiding = avoiding,
        .held_course = avoiding ? held[ACTION_COURSE] : 0,
        .giving_way = scorer->futures.gives_way,
        .least_trouble = decades(least->traffic_s + least->land_s + least->rules_s),
        .route_regret = regret(options, OPTION_ROUTE),
        .hold_regret = regret(options, OPTION_HOLD),
    };
}

/* Of the vessels that the planner foresees, the nearest in passing distances, and that one first.
 */
static void observe_vessels(const struct scorer *scorer, struct vec2 axis,
                            struct observed_vessel vessels[OBSERVATION_VESSELS])
{
    double last = -1;
    for (size_t rank = 0; rank < OBSERVATION_VESSELS; rank++) {
        const struct target *nearest = NULL;
        double least = INFINITY;
        for (size_t index = 0; index < scorer->futures.count; index++) {
            const struct target *target = scorer->futures.items[index].target;
            const struct vec2 offset = vec2_sub(target->position, scorer->situation->own.position);
            const double remoteness = vec2_dot(offset, offset) / square(target->passing_m);
            if (remoteness > last && remoteness < least) {
                nearest = target;
                least = remoteness;
            }
        }
        vessels[rank] = nearest ? observe_vessel(scorer->situation, nearest, axis)
                                : (struct observed_vessel){0};
        last = least;
    }
}

struct observed observation_of_boat(const struct options *options, bool boat_frame)
{
    const double axis_rad = boat_frame ? options->scorer->situation->own.heading_rad : 0;
    struct observed seen = {.own = observe_own(options, boat_frame)};
    observe_vessels(options->scorer, vec2_polar(axis_rad, 1), seen.vessels);
    return seen;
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
    return json_pack("{si si so}", "version", OBSERVATION_VERSION, "vessels", OBSERVATION_VESSELS,
                     "features", features);
}
