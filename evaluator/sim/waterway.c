#include "evaluator/sim/waterway.h"

#define SHIP_M 20.0    /* rule 9(b) */
#define STEERING_M 2.0 /* how far a boat wanders from the line that it means to keep */

/* A boat begins to go round a moored vessel this many clearances before it. */
#define SIDESTEP_CLEARANCES 4.0

struct waterway waterway_start(const struct chart *chart, const struct params *params)
{
    return (struct waterway){
        .chart = chart,
        .clearance_m = params->safety_clearance_m,
        .narrows = narrows_prepare(chart),
        .separation = separation_prepare(chart),
    };
}

void waterway_release(struct waterway *waterway)
{
    narrows_release(&waterway->narrows);
    separation_release(&waterway->separation);
}

bool waterway_has_ways(const struct waterway *waterway)
{
    const bool *has = waterway->narrows.has;
    return has[NARROWS_FAIRWAY] || has[NARROWS_MARKS] || has[NARROWS_BANKS] ||
           waterway->separation.count > 0;
}

/* A hull at rest that leaves no way between itself and the starboard side becomes that side. */
static double starboard_limit_m(const struct waterway *waterway, const struct narrows *channel,
                                const struct truth *truth)
{
    const struct vec2 abeam = vec2_starboard(channel->along);
    double limit_m = channel->starboard_m;
    for (size_t index = 0; index < truth->vessel_count; index++) {
        if (!passing_at_rest(&truth->vessels[index])) {
            continue;
        }
        const struct silhouette hull = silhouette_of(&truth->vessels[index]);
        const struct vec2 offset = vec2_sub(hull.centre, truth->boat.position);
        const double off_m =
            fabs(vec2_dot(offset, channel->along)) - silhouette_reach_m(&hull, channel->along);
        const double abeam_m = vec2_dot(offset, abeam);
        const double half_m = silhouette_reach_m(&hull, abeam);
        if (off_m < SIDESTEP_CLEARANCES * waterway->clearance_m &&
            abeam_m + half_m + 2 * waterway->clearance_m > channel->starboard_m) {
            limit_m = lesser(limit_m, abeam_m - half_m);
        }
    }
    return limit_m;
}

/* Where the clearance from the starboard side reaches past the middle, to keep it is enough. */
static bool on_wrong_side(const struct waterway *waterway, const struct narrows *channel,
                          const struct truth *truth)
{
    return channel->starboard_m > channel->port_m &&
           starboard_limit_m(waterway, channel, truth) >
               greater(channel->port_m, waterway->clearance_m + STEERING_M);
}

void waterway_watch(struct waterway *waterway, const struct truth *truth, struct vec2 ahead,
                    bool avoiding, struct outcome *outcome)
{
    struct narrows channel = narrows_at(&waterway->narrows, truth->boat.position, ahead);
    const bool follows = narrows_followed(&channel, ahead);
    /* A boat that swings across a channel, to wait or to dodge, is still bound the way it was. */
    const bool swung = waterway->in_channel && channel.found && !follows;
    if (swung) {
        channel = narrows_at(&waterway->narrows, truth->boat.position, waterway->along);
    }
    waterway->along = channel.along;
    const double score =
        separation_score(&waterway->separation, truth->boat.position, ahead, avoiding);
    if (!isnan(score)) {
        outcome->scheme_s += WATERWAY_INTERVAL_S;
        outcome->scheme_kept_s += score * WATERWAY_INTERVAL_S;
    }
    /* A lane is one way, and has no wrong side. */
    waterway->in_channel = isnan(score) && (follows || swung);
    waterway->wrong_side = waterway->in_channel && on_wrong_side(waterway, &channel, truth);
    outcome->channel_s += waterway->in_channel * WATERWAY_INTERVAL_S;
    outcome->wrong_side_s += waterway->wrong_side * WATERWAY_INTERVAL_S;
}

bool waterway_leads(const struct waterway *waterway, const struct vessel_truth *vessel)
{
    const struct vec2 ahead = vec2_polar(vessel->heading_rad, 1);
    const struct narrows channel = narrows_at(&waterway->narrows, vessel->position, ahead);
    return narrows_followed(&channel, ahead);
}

bool waterway_confines(const struct waterway *waterway, const struct vessel_truth *vessel)
{
    return vessel->length_m >= SHIP_M && waterway_leads(waterway, vessel);
}

bool waterway_has_in_lane(const struct waterway *waterway, const struct vessel_truth *vessel)
{
    return vessel->kind == TRAFFIC_POWER &&
           separation_followed(&waterway->separation, vessel->position,
                               vec2_polar(vessel->heading_rad, 1));
}
