/* Rolls manoeuvres forward on the vessel model and weighs what they would come to. The guard and
 * the rollout avoider share it. A prospect is a short chain of straight runs, so every closest
 * approach is found in closed form, and none is missed between samples.
 *
 *     struct forecast forecast;
 *     forecast_open(&forecast, situation, &caution);
 *     struct prospect prospect = forecast.start;
 *     forecast_sail(&forecast, &prospect, manoeuvre, 60);
 *     double harm = forecast_harm(&forecast, &prospect);
 */
#pragma once

#include "planner/avoid/situation.h"

#define FORECAST_MAX_THREATS 32
/* A first manoeuvre is taken to run this long before the boat could think better of it. */
#define FORECAST_COMMITTED_S 3.0

/* Nearer to a reversal than this, forecast and helm might go opposite ways round. */
#define FORECAST_WIDEST_TURN_RAD (140 * DEGREE_RAD)

/* How warily the future is judged. */
struct caution {
    double horizon_s;    /* vessels that cannot be met this soon are left out */
    double patience_s;   /* harm this far ahead counts half, as there is time to mend it */
    double doubts;       /* standard deviations of a track's error added to her passing distance */
    double comfort;      /* room beyond that which is still worth having, in passing distances */
    double comfort_harm; /* of giving all that room up */
};

struct threat {
    const struct target *target;
    double keep_m;     /* the passing distance and the present doubt */
    double growth_mps; /* of the doubt */
    double most_m;     /* where it stops growing */
    double comfort_m;
    double contact_m;
    double credit; /* how far she is believed to be real */
};

/* The boat's future so far. Copy it to try several continuations. */
struct prospect {
    double time_s; /* from now */
    struct vec2 position;
    double heading_rad; /* with the swing that she cannot now stop */
    double speed_mps;   /* through the water */
    double helm;
    double land_harm;   /* at the worst point */
    double margin_harm; /* at the last point that she is committed to */
    double exposure; /* grows with the time spent too close, so that getting away is worth more */
    bool barred;     /* the last manoeuvre met land or a fence, and ended in a stop short of it */
    struct {
        float harm;
        float nearest_squared_m2;
        bool to_starboard; /* the side on which she passes there */
    } meetings[FORECAST_MAX_THREATS];
};

struct forecast {
    const struct situation *situation;
    struct caution caution;
    double open_m;       /* the boat may go this far in any direction without a look at the chart */
    double present_harm; /* from vessels that are too close already, which no manoeuvre undoes */
    struct vec2 drift;   /* the velocity of the boat once she has stopped */

    bool port_turn_forbidden;
    size_t threat_count;
    struct threat threats[FORECAST_MAX_THREATS]; /* the soonest to be met */
    struct prospect start;
};

void forecast_open(struct forecast *forecast, const struct situation *situation,
                   const struct caution *caution);

/* Steers the manoeuvre until the prospect's time is until_s. Where it meets land or a fence the
 * boat stops short and waits; only if there is no room to stop does that count as harm. */
void forecast_sail(const struct forecast *forecast, struct prospect *prospect,
                   struct manoeuvre manoeuvre, double until_s);

/* Lies still where the prospect has got to. */
void forecast_wait(const struct forecast *forecast, struct prospect *prospect, double until_s);

/* Sails towards a point and on past it, trusting the route to find a way round any land. */
void forecast_make_for(const struct forecast *forecast, struct prospect *prospect,
                       struct vec2 point, double speed_mps, double until_s);

/* 0 if every distance is kept. An imminent contact is about 5. */
double forecast_harm(const struct forecast *forecast, const struct prospect *prospect);

/* Whether the prospect crosses ahead of a vessel that we must give way to, or passes green to green
 * with one met head-on. */
bool forecast_passes_wrong_side(const struct forecast *forecast, const struct prospect *prospect);

/* Whether the manoeuvre is an alteration to port while the rules forbid one. */
bool forecast_turns_wrong_way(const struct forecast *forecast, struct manoeuvre manoeuvre);

/* The vessel that the prospect harms most, or NULL. */
const struct target *forecast_worst_target(const struct forecast *forecast,
                                           const struct prospect *prospect);
