#include "pilot/guard/guard.h"

#include "planner/avoid/forecast.h"
#include "planner/avoid/handling.h"

/* How long a proposal is trusted before an escape must still exist. With sea room it is long, so
 * that the guard acts in good time; among hazards no straight course would pass that test. */
#define TRUST_OPEN_S 20.0
#define STEERAGE_SHARE 0.3

/* Standard deviations of a track's error that are added to her passing distance. */
#define DOUBTS_OPEN 1.2
#define DOUBTS_CROWDED 0.3
#define PATIENCE_ESCAPES 0.8
#define NEAR_PASSING_DISTANCES 10.0

#define RULE_HARM 0.1
/* Harm below this is noise. So is a share of the harm that nothing can avoid from here on. */
#define SLIGHT_HARM 0.004
#define TOLERATED_SHARE 0.25
#define TOO_CLOSE_HARM 0.03
#define CORNERED_HARM 0.3

/* What a radian of distaste is worth: the guard does not throw the boat about to gain a metre. */
#define DISTASTE_HARM_OPEN 0.003
#define DISTASTE_HARM_CROWDED 0.015
#define PORT_RELUCTANCE_RAD 0.2
#define STOPPING_RAD 1.5 /* the turn that is as unwelcome as losing all speed */
#define CHANGE_OF_MIND_SHARE 0.7

#define COURSES 24
#define SPEEDS 2
#define BACKINGS 3
#define MAX_OPTIONS (1 + COURSES * SPEEDS + BACKINGS)

struct review {
    struct forecast forecast;
    double trust_s;
    double end_s;
    size_t option_count;
    struct manoeuvre options[MAX_OPTIONS]; /* the escapes, and the substitutes */
};

/* Long enough to turn and open two passing distances, from any vessel near enough to matter. */
static double escape_time_s(const struct situation *situation)
{
    const struct params *params = situation->params;
    const struct vessel *vessel = situation->vessel;
    double passing_m = params->safety_passing_distance_m;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        if (vec2_distance(target->position, situation->own.position) <
            NEAR_PASSING_DISTANCES * target->passing_m) {
            passing_m = greater(passing_m, target->passing_m);
        }
    }
    return vessel->limits.reaction_s +
           (2 * passing_m + M_PI * vessel->limits.tightest_m) / situation->guidance.top_speed_mps;
}

static void open_review(struct review *review, const struct situation *situation)
{
    const double escape_s = escape_time_s(situation);
    const struct caution caution = {
        .horizon_s = 2 * escape_s + TRUST_OPEN_S,
        .patience_s = escape_s * PATIENCE_ESCAPES,
        .doubts = situation->crowded ? DOUBTS_CROWDED : DOUBTS_OPEN,
    };
    forecast_open(&review->forecast, situation, &caution);
    const bool sea_room =
        !situation->crowded &&
        review->forecast.open_m > 2 * TRUST_OPEN_S * situation->guidance.top_speed_mps;
    /* No course is held past the goal, so none is judged as if it were. */
    const struct guidance *guidance = &situation->guidance;
    const double goal_s = guidance->wanted.speed_mps > 0
                              ? guidance->remaining_m / guidance->top_speed_mps - TRUST_OPEN_S / 2
                              : INFINITY;
    review->trust_s =
        clamp(goal_s, FORECAST_COMMITTED_S, sea_room ? TRUST_OPEN_S : FORECAST_COMMITTED_S);
    review->end_s = review->trust_s + escape_s;
}

/* A reversal of course is made in two steps, so that it is clear which way round she goes. */
static double within_one_turn(const struct situation *situation, double course_rad)
{
    const double heading_rad = situation->own.heading_rad;
    const double turn_rad = angle_wrap(course_rad - heading_rad);
    return angle_wrap(fabs(turn_rad) <= FORECAST_WIDEST_TURN_RAD
                          ? course_rad
                          : heading_rad + copysign(FORECAST_WIDEST_TURN_RAD, turn_rad));
}

/* To stop; courses that fan out from the proposal's, starboard first; and to back, which unlike a
 * stop ends in no drift. Only with little way on can she steer astern. */
static void list_options(struct review *review, double course_rad)
{
    const struct situation *situation = review->forecast.situation;
    struct manoeuvre *option = review->options;
    *option++ = (struct manoeuvre){course_rad, 0};
    for (int course = 0; course < COURSES; course++) {
        const int steps = course % 2 ? (course + 1) / 2 : -course / 2;
        for (int speed = 1; speed <= SPEEDS; speed++) {
            *option++ = (struct manoeuvre){
                within_one_turn(situation, course_rad + steps * 2 * M_PI / COURSES),
                situation->guidance.top_speed_mps / speed};
        }
    }
    const double sternway_mps = handling_sternway_mps(situation->vessel, situation->own.current);
    const int sides =
        handling_can_back(situation->vessel, situation->own.speed_mps) ? BACKINGS / 2 : 0;
    for (int side = -sides; sternway_mps < 0 && side <= sides; side++) {
        *option++ = (struct manoeuvre){angle_wrap(situation->own.heading_rad + side * M_PI / 3),
                                       sternway_mps};
    }
    review->option_count = (size_t)(option - review->options);
}

static double rule_harm(const struct review *review, const struct prospect *prospect,
                        struct manoeuvre manoeuvre)
{
    const struct forecast *forecast = &review->forecast;
    const bool breach = forecast_turns_wrong_way(forecast, manoeuvre) ||
                        forecast_passes_wrong_side(forecast, prospect);
    return breach && !forecast->situation->crowded ? RULE_HARM : 0;
}

/* The harm of going on from a prospect under one manoeuvre to the end. */
static double harm_of_holding(const struct review *review, struct prospect prospect,
                              struct manoeuvre manoeuvre)
{
    forecast_sail(&review->forecast, &prospect, manoeuvre, review->end_s);
    /* Stopped against the land she is slow to get out of anyone's way, so look farther ahead. */
    if (prospect.barred) {
        forecast_wait(&review->forecast, &prospect, review->forecast.caution.horizon_s);
    }
    return forecast_harm(&review->forecast, &prospect) + rule_harm(review, &prospect, manoeuvre);
}

/* Once a distance is lost she could be edged in bit by bit. And with little way on, a proposal
 * could undo the start of her escape again and again while a vessel bears down. */
static bool can_trust(const struct forecast *forecast)
{
    const struct situation *situation = forecast->situation;
    return forecast->open_m >= 0 && forecast->present_harm <= TOO_CLOSE_HARM &&
           situation->own.speed_mps > STEERAGE_SHARE * situation->guidance.top_speed_mps;
}

/* The harm of the proposal and then its best escape. The search stops at a harmless one. */
static double harm_of_trusting(const struct review *review, struct manoeuvre proposal)
{
    const struct forecast *forecast = &review->forecast;
    double least = harm_of_holding(review, forecast->start, proposal);
    if (least <= SLIGHT_HARM || !can_trust(forecast)) {
        return least;
    }
    struct prospect trusted = forecast->start;
    forecast_sail(forecast, &trusted, proposal, review->trust_s);
    const double breach = rule_harm(review, &forecast->start, proposal);
    for (size_t index = 0; index < review->option_count && least > breach + SLIGHT_HARM; index++) {
        least = lesser(breach + harm_of_holding(review, trusted, review->options[index]), least);
    }
    return least;
}

static double difference(const struct situation *situation, struct manoeuvre a, struct manoeuvre b)
{
    const double turn_rad = fabs(angle_wrap(a.course_rad - b.course_rad));
    return turn_rad +
           STOPPING_RAD * fabs(a.speed_mps - b.speed_mps) / situation->guidance.top_speed_mps;
}

/* How unwelcome an option is as a substitute. Besides being unlike the proposal, it may be a change
 * from the last manoeuvre, a shift of the helm to the other side, or to port. */
static double distaste(const struct review *review, struct manoeuvre option,
                       struct manoeuvre proposal)
{
    const struct situation *situation = review->forecast.situation;
    const double turn_rad = angle_wrap(option.course_rad - situation->own.heading_rad);
    const double shift_rad = greater(-situation->own.helm * turn_rad, 0);
    return difference(situation, option, proposal) +
           CHANGE_OF_MIND_SHARE * difference(situation, option, situation->previous) +
           2 * shift_rad + (turn_rad < 0 ? PORT_RELUCTANCE_RAD : 0);
}

static void name_cause(const struct review *review, struct manoeuvre proposal,
                       struct verdict *verdict)
{
    struct prospect prospect = review->forecast.start;
    forecast_sail(&review->forecast, &prospect, proposal, review->end_s);
    verdict->target = forecast_worst_target(&review->forecast, &prospect);
    if (verdict->target) {
        verdict->cause = GUARD_VESSEL;
    } else {
        verdict->cause = rule_harm(review, &prospect, proposal) > 0 ? GUARD_RULES : GUARD_LAND;
    }
}

/* A proposal that makes no sense becomes the route's own; one that is only too fast is slowed. */
static struct verdict make_valid(const struct situation *situation, struct manoeuvre proposal)
{
    const bool nonsense = !isfinite(proposal.course_rad) || isnan(proposal.speed_mps);
    if (nonsense) {
        proposal = situation->guidance.wanted;
    }
    const double speed_mps =
        clamp(proposal.speed_mps, handling_sternway_mps(situation->vessel, situation->own.current),
              situation->guidance.top_speed_mps);
    return (struct verdict){
        .manoeuvre = {within_one_turn(situation, angle_wrap(proposal.course_rad)), speed_mps},
        .cause =
            nonsense || fabs(proposal.speed_mps - speed_mps) > 1e-3 ? GUARD_INVALID : GUARD_PASSED,
    };
}

struct verdict guard_review(const struct situation *situation, struct manoeuvre proposal)
{
    struct verdict verdict = make_valid(situation, proposal);
    proposal = verdict.manoeuvre;
    struct review review;
    open_review(&review, situation);
    list_options(&review, proposal.course_rad);
    const double harm = harm_of_trusting(&review, proposal);
    if (harm <= SLIGHT_HARM) {
        return verdict;
    }

    struct manoeuvre best = proposal;
    double least_cost = INFINITY;
    double least_harm = INFINITY;
    const double price = situation->crowded ? DISTASTE_HARM_CROWDED : DISTASTE_HARM_OPEN;
    for (size_t index = 0; index < review.option_count; index++) {
        const struct manoeuvre option = review.options[index];
        const double option_harm = harm_of_holding(&review, review.forecast.start, option);
        const double cost = option_harm + price * distaste(&review, option, proposal);
        least_harm = lesser(option_harm, least_harm);
        if (cost < least_cost) {
            least_cost = cost;
            best = option;
        }
    }
    verdict.cornered = lesser(least_harm, harm) > CORNERED_HARM;
    if (harm >
        least_cost + TOLERATED_SHARE * greater(least_harm - review.forecast.present_harm, 0)) {
        verdict.manoeuvre = best;
        name_cause(&review, proposal, &verdict);
    }
    return verdict;
}
