#include "pilot/estimate/position.h"

/* A receiver that does not give its accuracy shows it. Its error changes from second to second by
 * about this share of the whole, and its Doppler velocity says how far the boat itself has moved.
 */
#define SCATTER_SHARE 0.2
#define SCATTER_MEMORY 0.1 /* of each new measure */
#define SCATTER_INTERVAL_S 0.95
#define FIRST_ACCURACY_M 2.0
#define BEST_ACCURACY_M 0.02

/* A receiver's error changes slowly, so from one fix to the next it is far smaller than this. */
#define JUMP_M 6.0
#define JUMP_PATIENCE_S 8.0
#define DOUBTED_S 60.0 /* after a jump, either the old position or the new may be the true one */
#define FASTEST_MPS 60.0

/* A receiver may step aside and back. One that jumps again and again is repeating an old fix or
 * talking nonsense, and counts as lost until it has settled. */
#define MOST_JUMPS 2
#define SETTLED_S 20.0

void position_init(struct position_filter *filter)
{
    *filter = (struct position_filter){.earlier.time_s = -INFINITY,
                                       .scatter_m = SCATTER_SHARE * FIRST_ACCURACY_M,
                                       .believed_s = -INFINITY,
                                       .trusted_s = -INFINITY,
                                       .jumped_s = -INFINITY,
                                       .rejected_s = NAN};
    reckoning_init(&filter->reckoning);
}

/* No filter removes the part of a receiver's error that changes slowly. */
double position_error_m(const struct position_filter *filter)
{
    const double jump_m = filter->earlier.time_s < filter->doubted_until_s ? filter->jump_m : 0;
    return greater(greater(reckoning_error_m(&filter->reckoning), filter->accuracy_m / 2), jump_m);
}

static void measure_scatter(struct position_filter *filter, const struct plane_fix *fix)
{
    const struct plane_fix *earlier = &filter->earlier;
    const double arrival_s = fix->time_s - earlier->time_s;
    if (fix->switched) {
        filter->scatter_m = SCATTER_SHARE * FIRST_ACCURACY_M;
    } else if (arrival_s < SCATTER_INTERVAL_S) {
        return;
    }
    const double stamped_s = fix->utc_s - earlier->utc_s;
    const double interval_s = fabs(stamped_s - arrival_s) < arrival_s / 2 ? stamped_s : arrival_s;
    const struct vec2 expected =
        vec2_along(earlier->position, vec2_add(earlier->velocity, fix->velocity), interval_s / 2);
    const double scatter_m = vec2_distance(fix->position, expected) / M_SQRT2;
    if (!fix->switched && arrival_s < 3 * SCATTER_INTERVAL_S && scatter_m < JUMP_M) {
        filter->scatter_m += SCATTER_MEMORY * (scatter_m - filter->scatter_m);
    }
    filter->earlier = *fix;
}

/* Whether to believe a fix; the filter starts again from one that it cannot explain. */
static bool admit(struct position_filter *filter, const struct plane_fix *fix,
                  struct events *events)
{
    const double jump_m =
        vec2_distance(fix->position, reckoning_expected_fix(&filter->reckoning, fix->delay_s));
    if (filter->started && jump_m < JUMP_M + 2 * reckoning_error_m(&filter->reckoning)) {
        return true;
    }
    const bool after_outage =
        isnan(filter->rejected_s) && fix->time_s - filter->believed_s > JUMP_PATIENCE_S;
    if (filter->started && !fix->switched && !after_outage) {
        filter->jump_m = jump_m;
        filter->doubted_until_s = fix->time_s + DOUBTED_S;
        if (isnan(filter->rejected_s)) {
            filter->rejected_s = fix->time_s;
            events_add(events, EVENT_WARNING, "position", "rejected a fix that jumped %.0f m",
                       jump_m);
        }
        if (fix->time_s - filter->rejected_s < JUMP_PATIENCE_S) {
            return false;
        }
        events_add(events, EVENT_WARNING, "position",
                   "the fixes have stayed %.0f m from the dead reckoning; following them", jump_m);
        filter->jumps = fix->time_s - filter->jumped_s < SETTLED_S ? filter->jumps + 1 : 1;
        filter->jumped_s = fix->time_s;
    }
    reckoning_restart(&filter->reckoning, fix->position, filter->accuracy_m);
    filter->started = true;
    return true;
}

void position_take(struct position_filter *filter, const struct plane_fix *fix,
                   struct events *events)
{
    measure_scatter(filter, fix);
    filter->accuracy_m = greater(
        fix->accuracy_m > 0 ? fix->accuracy_m : filter->scatter_m / SCATTER_SHARE, BEST_ACCURACY_M);
    if (fix->switched) {
        reckoning_change_instrument(&filter->reckoning);
    }
    if (admit(filter, fix, events)) {
        reckoning_take_position(&filter->reckoning, fix->position, filter->accuracy_m,
                                fix->delay_s);
        filter->believed_s = fix->time_s;
        filter->rejected_s = NAN;
        if (filter->jumps <= MOST_JUMPS || fix->time_s - filter->jumped_s >= SETTLED_S) {
            filter->trusted_s = fix->time_s;
        }
    }
    /* A receiver finds its velocity by Doppler shift, which a jump in position leaves alone. */
    if (vec2_length(fix->velocity) < FASTEST_MPS) {
        reckoning_take_velocity(&filter->reckoning, fix->velocity, fix->delay_s);
    }
}
