#include "evaluator/sim/ruling.h"

#include "common/text.h"

/* From no alteration to one that is readily apparent, after Hagen and others. */
#define VISIBLE_FROM_RAD (2 * DEGREE_RAD)
#define VISIBLE_RAD (30 * DEGREE_RAD)
#define VISIBLE_FROM_SPEED_CHANGE 0.07
#define VISIBLE_SPEED_CHANGE 0.25

/* What steering in a seaway explains, after Krasowski and Althoff. */
#define HELD_RAD (10 * DEGREE_RAD)
#define HELD_SPEED_CHANGE 0.15
#define LOST_SPEED_CHANGE 0.4
#define TO_PORT_RAD (20 * DEGREE_RAD)

/* Action is owed in full if to hold on would have left less than this of the passing distance. */
#define NEEDED_SHARE 0.7

/* Hagen's weights in rule 14. */
#define PORT_TURN_WEIGHT 0.4
#define WRONG_SIDE_WEIGHT 0.6

#define BANK_ALLOWANCE_M 5.0 /* beyond the clearance, for the errors of position and steering */

#define SHOWN_BELOW 0.995 /* any more would be printed as 1.00 */

/* From 0 at `from` to 1 at `to`. */
static double ramp(double value, double from, double to)
{
    return clamp((value - from) / (to - from), 0, 1);
}

/* For a product, in which a part that does not apply changes nothing. */
static double factor(const struct ruling *ruling, enum ruling_part part)
{
    return isnan(ruling->parts[part]) ? 1 : ruling->parts[part];
}

/* Where the passing distance can't be had between the banks, the boat owes as much as can. */
static double owed_m(const struct engagement *engagement, const struct engagement_view *view,
                     const struct passing *passing)
{
    const struct engagement_moment *closest = &engagement->closest;
    if (engagement->kind == ENGAGEMENT_AT_REST) {
        return passing->clearance_m;
    }
    const struct vec2 bow = vec2_polar(closest->vessel.heading_rad, 1);
    const struct narrows banks =
        narrows_between(&view->waterway->narrows, NARROWS_BANKS, closest->position, bow);
    if (!narrows_followed(&banks, bow)) {
        return passing->passing_m;
    }
    const double abeam_m =
        vec2_cross(vec2_sub(closest->position, closest->vessel.position), banks.along);
    const double room_m = fabs(abeam_m) + (abeam_m > 0 ? banks.starboard_m : banks.port_m) -
                          passing->clearance_m - BANK_ALLOWANCE_M;
    const double least_m = passing->hull.half_beam_m + view->hull.half_beam_m + PASSING_PARTED_M;
    return lesser(passing->passing_m, greater(room_m, least_m));
}

/* 1 at the distance that is owed, and 0 at a contact. */
static double score_range(const struct ruling *ruling)
{
    const double short_m = greater(0, ruling->owed_m - ruling->distance_m);
    return ruling->gap_m > 0 ? ruling->gap_m / (ruling->gap_m + short_m) : 0;
}

static void score_giving_way(struct ruling *ruling, const struct engagement *engagement,
                             double need)
{
    const double late_s = engagement->late_s;
    ruling->parts[RULING_EARLY] =
        late_s > 0 ? 1 - need * late_s / (late_s + engagement->late_left_s) : 1;
    if (engagement->past) {
        const double shown = greater(
            ramp(engagement->turn_rad, VISIBLE_FROM_RAD, VISIBLE_RAD),
            ramp(engagement->speed_change, VISIBLE_FROM_SPEED_CHANGE, VISIBLE_SPEED_CHANGE));
        ruling->parts[RULING_VISIBLE] = 1 - need * (1 - square(shown));
    }
}

static double score_holding(const struct engagement *engagement)
{
    return 1 - greater(ramp(engagement->held_turn_rad, HELD_RAD, VISIBLE_RAD),
                       ramp(engagement->held_speed_change, HELD_SPEED_CHANGE, LOST_SPEED_CHANGE));
}

/* By the vessel's side on which the boat passed, which a late swing of the boat cannot change. */
static bool passed_port_to_port(const struct engagement_moment *closest)
{
    return vec2_cross(vec2_polar(closest->vessel.heading_rad, 1),
                      vec2_sub(closest->position, closest->vessel.position)) > 0;
}

static void score_manoeuvre(struct ruling *ruling, const struct engagement *engagement,
                            const struct passing *passing, bool in_channel)
{
    const enum engagement_kind kind = ruling->kind;
    const double need = ramp(engagement->unchanged_m / passing->passing_m, 1, NEEDED_SHARE);
    const bool power = engagement->first.vessel.kind == TRAFFIC_POWER;
    /* A channel has no room for a bold turn. There the boat shows its mind by its side. */
    if (ruling->stands_on) {
        ruling->parts[RULING_HELD] = score_holding(engagement);
    } else if (!in_channel) {
        score_giving_way(ruling, engagement, need);
    }
    if (power && kind == ENGAGEMENT_HEAD_ON && engagement->past) {
        ruling->parts[RULING_SIDE] = passed_port_to_port(&engagement->closest) ? 1 : 1 - need;
    }
    /* While the vessel is far off, a turn to port may be for something else. It counts then only if
     * it led to the wrong side. */
    if (power && (kind == ENGAGEMENT_HEAD_ON || kind == ENGAGEMENT_FROM_PORT)) {
        const double port_rad =
            factor(ruling, RULING_SIDE) < 1 ? engagement->port_rad : engagement->near_port_rad;
        ruling->parts[RULING_NOT_TO_PORT] = 1 - ramp(port_rad, HELD_RAD, TO_PORT_RAD);
    }
    /* The right action takes the boat across the bow of a vessel that it meets or stands on for.
     * But it gains no such right by a turn of its own. */
    const bool has_right =
        kind == ENGAGEMENT_FROM_PORT && ruling->stands_on && !engagement->turned_across;
    if (kind != ENGAGEMENT_HEAD_ON && !has_right) {
        ruling->parts[RULING_BOW] = engagement->bow_margin;
    }
}

static void score_rules(struct ruling *ruling, bool power)
{
    double *rules = ruling->rules;
    const double range = ruling->parts[RULING_RANGE];
    const double bow = factor(ruling, RULING_BOW);
    const double action = range * factor(ruling, RULING_EARLY) * factor(ruling, RULING_VISIBLE);
    rules[RULE_6] = ruling->parts[RULING_SPEED];
    rules[RULE_8] = action * bow;
    if (ruling->kind == ENGAGEMENT_AT_REST) {
        return;
    }
    if (ruling->stands_on) {
        rules[RULE_17] =
            range * ruling->parts[RULING_HELD] * factor(ruling, RULING_NOT_TO_PORT) * bow;
    } else if (ruling->kind != ENGAGEMENT_OVERTAKEN &&
               (ruling->kind != ENGAGEMENT_HEAD_ON || !power)) {
        rules[RULE_16] = action;
    }
    if (ruling->kind == ENGAGEMENT_OVERTAKING) {
        rules[RULE_13] = action * bow;
    } else if (ruling->kind == ENGAGEMENT_OVERTAKEN) {
        return;
    } else if (!power) {
        rules[RULE_18] = action * bow;
    } else if (ruling->kind == ENGAGEMENT_HEAD_ON) {
        rules[RULE_14] = action * (1 - PORT_TURN_WEIGHT * (1 - factor(ruling, RULING_NOT_TO_PORT)) -
                                   WRONG_SIDE_WEIGHT * (1 - factor(ruling, RULING_SIDE)));
    } else if (ruling->kind == ENGAGEMENT_FROM_STARBOARD) {
        rules[RULE_15] = action * bow;
    }
}

static void score_under_way(struct ruling *ruling, const struct engagement *engagement,
                            const struct engagement_view *view, const struct passing *passing)
{
    const struct engagement_moment *closest = &engagement->closest;
    const bool confined = waterway_confines(view->waterway, &closest->vessel);
    const bool in_lane = waterway_has_in_lane(view->waterway, &closest->vessel);
    /* Two that follow a channel opposite ways meet head-on, however a bend first showed them. */
    if (closest->in_channel && ruling->kind != ENGAGEMENT_OVERTAKING &&
        ruling->kind != ENGAGEMENT_OVERTAKEN &&
        vec2_dot(closest->ahead, closest->vessel.velocity) < 0 &&
        waterway_leads(view->waterway, &closest->vessel)) {
        ruling->kind = ENGAGEMENT_HEAD_ON;
        ruling->stands_on = false;
    }
    ruling->stands_on &= !confined && !in_lane;
    score_manoeuvre(ruling, engagement, passing, closest->in_channel);
    if (closest->in_channel) {
        ruling->parts[RULING_CHANNEL] = 1 - engagement->wrong_side_s / engagement->channel_s;
    }
    if (confined || in_lane) {
        ruling->parts[RULING_UNIMPEDED] = engagement->lead_s / ENGAGEMENT_AMPLE_S;
    }
    if (in_lane) {
        ruling->rules[RULE_10] = ruling->parts[RULING_UNIMPEDED] * factor(ruling, RULING_BOW);
    } else if (closest->in_channel || confined) {
        ruling->rules[RULE_9] = factor(ruling, RULING_CHANNEL) * factor(ruling, RULING_UNIMPEDED) *
                                factor(ruling, RULING_BOW);
    }
}

struct ruling ruling_reach(const struct engagement *engagement, const struct engagement_view *view,
                           const struct passing *passing)
{
    struct ruling ruling = {
        .kind = engagement->kind,
        .stands_on = engagement->stands_on,
        .began_s = engagement->first.time_s,
        .closest_s = engagement->closest.time_s,
        .distance_m = engagement->closest.distance_m,
        .owed_m = owed_m(engagement, view, passing),
        .gap_m = engagement->gap_m,
    };
    for (enum ruling_part part = 0; part < RULING_PART_COUNT; part++) {
        ruling.parts[part] = NAN;
    }
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        ruling.rules[rule] = NAN;
    }
    ruling.parts[RULING_RANGE] = score_range(&ruling);
    ruling.parts[RULING_SPEED] = engagement->speed_share;
    if (engagement->kind != ENGAGEMENT_AT_REST) {
        score_under_way(&ruling, engagement, view, passing);
    }
    score_rules(&ruling, engagement->first.vessel.kind == TRAFFIC_POWER);
    return ruling;
}

double ruling_least(const struct ruling *ruling)
{
    double least = 1;
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        least = lesser(ruling->rules[rule], least);
    }
    return least;
}

const char *ruling_kind_name(enum engagement_kind kind)
{
    static const char *const names[] = {
        [ENGAGEMENT_HEAD_ON] = "head-on",     [ENGAGEMENT_FROM_STARBOARD] = "from-starboard",
        [ENGAGEMENT_FROM_PORT] = "from-port", [ENGAGEMENT_OVERTAKING] = "overtaking",
        [ENGAGEMENT_OVERTAKEN] = "overtaken", [ENGAGEMENT_AT_REST] = "at-rest",
    };
    return names[kind];
}

const char *ruling_part_name(enum ruling_part part)
{
    static const char *const names[RULING_PART_COUNT] = {
        [RULING_RANGE] = "range",     [RULING_SPEED] = "speed",
        [RULING_EARLY] = "early",     [RULING_VISIBLE] = "visible",
        [RULING_HELD] = "held",       [RULING_NOT_TO_PORT] = "not_to_port",
        [RULING_SIDE] = "side",       [RULING_BOW] = "bow",
        [RULING_CHANNEL] = "channel", [RULING_UNIMPEDED] = "unimpeded",
    };
    return names[part];
}

void ruling_describe(const struct ruling *ruling, const char *name, char text[RULING_TEXT_SIZE])
{
    text_format(text, RULING_TEXT_SIZE, "%.0f s: no. %zu%s%s, %s, %.0f m (%.0f m owed), gap %.0f m",
                ruling->closest_s, ruling->vessel + 1, name[0] ? " " : "", name,
                ruling_kind_name(ruling->kind), ruling->distance_m, ruling->owed_m,
                greater(ruling->gap_m, 0));
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        if (ruling->rules[rule] < SHOWN_BELOW) {
            text_append(text, RULING_TEXT_SIZE, "; rule %s: %.2f", rule_number(rule),
                        ruling->rules[rule]);
        }
    }
    for (enum ruling_part part = 0; part < RULING_PART_COUNT; part++) {
        if (ruling->parts[part] < SHOWN_BELOW) {
            text_append(text, RULING_TEXT_SIZE, "; %s: %.2f", ruling_part_name(part),
                        ruling->parts[part]);
        }
    }
}
