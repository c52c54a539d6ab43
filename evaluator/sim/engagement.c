#include "evaluator/sim/engagement.h"

#include "planner/chart/waters.h"

#define RISK_HORIZON_S 360.0
#define RISK_LASTS_S 3.0
#define LINGERS_S 10.0
#define COURSE_SPAN_S 4        /* of the wake, to tell a course from the waves */
#define AT_REST_CLEARANCES 3.0 /* a vessel at rest is met within this many */

#define STERN_COSINE (-0.3827) /* rule 13: 22.5 degrees abaft the beam */
#define AHEAD_COSINE 0.9744    /* 13 degrees, as Hagen and others take for head-on */

#define REACTION_S 15.0 /* to see a new risk, and to show an answer */
#define ACTED_RAD (15 * DEGREE_RAD)
#define ACTED_SPEED_CHANGE 0.2

/* Rule 17(a)(ii): by twice the ample time, it can be apparent that the other is not giving way. */
#define RELEASE_S (2.0 * ENGAGEMENT_AMPLE_S)
#define HAZARD_AHEAD_S 120.0
#define STEERING_RAD (10 * DEGREE_RAD)

/* A bow is crossed far enough ahead at this many passing distances, and this much of its run. */
#define BOW_PASSINGS 3.0
#define BOW_RUN_S 60.0
#define BEND_COSINE 0.9962 /* 5 degrees */

#define HARBOUR_SPEED_MPS (5 * KNOT_MPS) /* the usual limit among moorings */

/* How the vessel lies and moves, seen from the boat. */
struct vessel_seen {
    const struct vessel_truth *vessel;
    const struct passing *passing;
    struct vec2 offset;
    double distance_m; /* between the centres */
};

struct prospect {
    double closest_s; /* not above 0 once they are opening */
    double closest_m;
    double breach_s; /* until the passing distance is lost: 0 if it is, INFINITY if it won't be */
};

static struct prospect foresee(const struct vessel_seen *seen, struct vec2 offset,
                               struct vec2 velocity)
{
    const struct vec2 motion = vec2_sub(seen->vessel->velocity, velocity);
    const double closing = -vec2_dot(offset, motion);
    if (closing <= 0) {
        return (struct prospect){0, vec2_length(offset), INFINITY};
    }
    const double speed_squared = vec2_dot(motion, motion);
    const double closest_s = closing / speed_squared;
    const double closest_m = vec2_length(vec2_along(offset, motion, closest_s));
    const double inside = square(seen->passing->passing_m) - square(closest_m);
    return (struct prospect){closest_s, closest_m,
                             inside > 0 ? greater(0, closest_s - sqrt(inside / speed_squared))
                                        : INFINITY};
}

/* The boat will not hold its course beyond its waypoint, so a meeting out there is no risk yet. */
static bool is_risk(const struct prospect *prospect, const struct engagement_view *view)
{
    return prospect->breach_s < RISK_HORIZON_S &&
           prospect->breach_s * vec2_length(view->motion->boat.velocity) <=
               vec2_length(view->motion->to_waypoint);
}

/* By headings, as each would see the other's lights. */
static enum engagement_kind classify(const struct engagement_view *view,
                                     const struct vessel_seen *seen)
{
    const struct vec2 bow = seen->passing->hull.ahead;
    const double off_our_bow = vec2_dot(seen->offset, view->ahead) / seen->distance_m;
    const double off_its_bow = -vec2_dot(seen->offset, bow) / seen->distance_m;
    if (seen->passing->at_rest) {
        return ENGAGEMENT_AT_REST;
    }
    if (off_its_bow < STERN_COSINE) {
        return ENGAGEMENT_OVERTAKING;
    }
    if (off_our_bow < STERN_COSINE) {
        return ENGAGEMENT_OVERTAKEN;
    }
    if (-vec2_dot(view->ahead, bow) > AHEAD_COSINE ||
        lesser(off_our_bow, off_its_bow) > AHEAD_COSINE) {
        return ENGAGEMENT_HEAD_ON;
    }
    const bool on_our_port = vec2_cross(view->ahead, seen->offset) > 0;
    const bool on_its_starboard = vec2_cross(bow, seen->offset) > 0;
    return on_our_port && on_its_starboard ? ENGAGEMENT_FROM_PORT : ENGAGEMENT_FROM_STARBOARD;
}

static struct engagement_moment moment_of(const struct engagement_view *view,
                                          const struct vessel_seen *seen, double distance_m)
{
    return (struct engagement_moment){
        view->time_s, distance_m,      view->hull.centre,          view->motion->boat.velocity,
        view->ahead,  view->speed_mps, view->waterway->in_channel, *seen->vessel,
    };
}

/* The boat's place beside the vessel's path, which is as wide as both hulls. */
struct bow_place {
    double abeam_m; /* to the vessel's starboard */
    double beyond_m;
    double margin; /* ahead of its bow, where 1 is far enough; 1 if not ahead */
};

static struct bow_place bow_place(const struct engagement_view *view,
                                  const struct vessel_seen *seen)
{
    const struct silhouette *hull = &seen->passing->hull;
    const double ahead_m = -vec2_dot(seen->offset, hull->ahead);
    const double abeam_m = vec2_cross(hull->ahead, seen->offset);
    const double enough_m = greater(BOW_PASSINGS * seen->passing->passing_m,
                                    BOW_RUN_S * vec2_dot(seen->vessel->velocity, hull->ahead));
    return (struct bow_place){abeam_m, fabs(abeam_m) - hull->half_beam_m - view->hull.half_beam_m,
                              ahead_m > 0 ? clamp((ahead_m - hull->half_length_m) / enough_m, 0, 1)
                                          : 1};
}

static bool about_to_cross(const struct engagement_view *view, const struct vessel_seen *seen)
{
    const struct bow_place place = bow_place(view, seen);
    const double across_mps = vec2_cross(view->motion->boat.velocity, seen->passing->hull.ahead);
    return place.margin < 1 && place.beyond_m > 0 && across_mps * place.abeam_m < 0 &&
           place.beyond_m < RISK_LASTS_S * fabs(across_mps);
}

static bool begins(struct engagement *engagement, const struct engagement_view *view,
                   const struct vessel_seen *seen)
{
    const struct passing *passing = seen->passing;
    if (passing->at_rest) {
        return silhouette_distance_m(&passing->hull, view->hull.centre) <
               AT_REST_CLEARANCES * passing->clearance_m;
    }
    const struct prospect prospect = foresee(seen, seen->offset, view->motion->boat.velocity);
    const bool risk = is_risk(&prospect, view);
    engagement->risk_s = risk && !view->motion->turning ? engagement->risk_s + 1 : 0;
    return engagement->risk_s >= RISK_LASTS_S || (risk && view->motion->starting) ||
           prospect.breach_s <= CONDUCT_INTERVAL_S || seen->distance_m < passing->passing_m ||
           about_to_cross(view, seen);
}

/* Whether the vessel was on the starboard side of the boat's course when its wake began. */
static bool was_to_starboard(const struct engagement_view *view, const struct vessel_seen *seen)
{
    const size_t oldest = view->wake_count - 1;
    const size_t span = oldest < COURSE_SPAN_S ? oldest : COURSE_SPAN_S;
    const struct vec2 run = vec2_sub(view->wake[oldest - span], view->wake[oldest]);
    const struct vec2 then =
        vec2_along(seen->vessel->position, seen->vessel->velocity, -(double)oldest);
    return vec2_length(run) > PASSING_REST_MPS * COURSE_SPAN_S &&
           vec2_cross(run, vec2_sub(then, view->wake[oldest])) < 0;
}

static void begin(struct engagement *engagement, const struct engagement_view *view,
                  const struct vessel_seen *seen)
{
    const enum engagement_kind kind = classify(view, seen);
    *engagement = (struct engagement){
        .open = true,
        .kind = kind,
        .stands_on = kind == ENGAGEMENT_OVERTAKEN ||
                     (kind == ENGAGEMENT_FROM_PORT && seen->vessel->kind == TRAFFIC_POWER),
        .turned_across = kind == ENGAGEMENT_FROM_PORT && was_to_starboard(view, seen),
        .first = moment_of(view, seen, seen->distance_m),
        .closest = moment_of(view, seen, INFINITY),
        .offset = seen->offset,
        .contacts_before = seen->passing->contacts,
        .gap_m = INFINITY,
        .unchanged_m = INFINITY,
        .speed_share = 1,
        .bow_latest = 1,
        .bow_margin = 1,
        .unforced = *seen->vessel,
        .lead_s = ENGAGEMENT_AMPLE_S,
    };
}

/* Rule 6: the boat's way must not carry it across the gap, if it stops its engine. */
static void watch_speed(struct engagement *engagement, const struct engagement_view *view,
                        const struct vessel_seen *seen, double gap_m)
{
    const struct vec2 towards =
        vec2_sub(silhouette_nearest(&seen->passing->hull, view->hull.centre), view->hull.centre);
    const double safe_mps = greater(HARBOUR_SPEED_MPS, gap_m / view->params->vessel_surge_time_s);
    if (vec2_dot(towards, view->ahead) >= 0 && view->speed_mps > safe_mps) {
        engagement->speed_share = lesser(engagement->speed_share, safe_mps / view->speed_mps);
    }
}

static void watch_range(struct engagement *engagement, const struct engagement_view *view,
                        const struct vessel_seen *seen)
{
    const struct passing *passing = seen->passing;
    const double distance_m =
        passing->at_rest
            ? silhouette_distance_m(&passing->hull, view->hull.centre)
            : vec2_segment_distance((struct vec2){0}, engagement->offset, seen->offset);
    if (distance_m < engagement->closest.distance_m) {
        engagement->closest = moment_of(view, seen, distance_m);
    }
    engagement->offset = seen->offset;
    /* Far off, the gap is taken along the line between the centres, which costs much less. */
    const bool near = seen->distance_m < BOW_PASSINGS * passing->passing_m + passing->radii_m;
    const struct vec2 line = vec2_scale(seen->offset, 1 / seen->distance_m);
    const double gap_m = near ? silhouette_gap_m(&view->hull, &passing->hull)
                              : seen->distance_m - silhouette_reach_m(&view->hull, line) -
                                    silhouette_reach_m(&passing->hull, line);
    engagement->gap_m = lesser(engagement->gap_m, gap_m);
    if (near) {
        watch_speed(engagement, view, seen, gap_m);
    }
}

static bool hazard_ahead(const struct engagement *engagement, const struct engagement_view *view)
{
    const struct waters waters = {.chart = view->waterway->chart};
    return waters.chart && !waters_passable(&waters, view->hull.centre,
                                            vec2_along(view->hull.centre,
                                                       engagement->first.velocity, HAZARD_AHEAD_S),
                                            view->params->safety_clearance_m);
}

/* Rule 17(a). To steer for the waypoint, to come to the ordered speed, to follow a channel and to
 * avoid a hazard or a third vessel are all part of keeping course and speed. */
static void watch_holding(struct engagement *engagement, const struct engagement_view *view,
                          double turn_rad, double speed_change)
{
    const double off_waypoint_rad =
        vec2_angle_rad(view->motion->to_waypoint, view->motion->boat.velocity);
    turn_rad = lesser(fabs(turn_rad), fabs(off_waypoint_rad));
    if (turn_rad > STEERING_RAD && hazard_ahead(engagement, view)) {
        engagement->released = true;
        return;
    }
    const bool to_order =
        (view->speed_mps - engagement->first.speed_mps) * (view->ordered_mps - view->speed_mps) > 0;
    speed_change = lesser(speed_change, fabs(view->speed_mps / view->ordered_mps - 1));
    engagement->held_turn_rad = greater(engagement->held_turn_rad, turn_rad);
    engagement->held_speed_change =
        greater(engagement->held_speed_change, to_order ? 0 : speed_change);
}

/* To follow a bend, or to regain the starboard side, is no turn to port. */
static void watch_port_turn(struct engagement *engagement, const struct engagement_view *view,
                            const struct prospect *now, double turn_rad)
{
    if (now->breach_s <= RELEASE_S) {
        engagement->near_until_s = view->time_s + LINGERS_S;
    }
    if (turn_rad > -STEERING_RAD || engagement->clear_s > LINGERS_S ||
        (view->waterway->in_channel && !view->waterway->wrong_side)) {
        return;
    }
    const double port_rad =
        lesser(-turn_rad, -vec2_angle_rad(view->motion->to_waypoint, view->ahead));
    engagement->port_rad = greater(engagement->port_rad, port_rad);
    if (view->time_s <= engagement->near_until_s) {
        engagement->near_port_rad = greater(engagement->near_port_rad, port_rad);
    }
}

static void watch_action(struct engagement *engagement, const struct engagement_view *view,
                         const struct prospect *now, const struct prospect *resumed)
{
    const struct engagement_moment *first = &engagement->first;
    const double turn_rad = vec2_angle_rad(first->ahead, view->ahead);
    const double speed_change = fabs(view->speed_mps - first->speed_mps) /
                                greater(fabs(first->speed_mps), view->ordered_mps);
    engagement->turn_rad = greater(engagement->turn_rad, fabs(turn_rad));
    engagement->speed_change = greater(engagement->speed_change, speed_change);
    const bool acted =
        engagement->turn_rad >= ACTED_RAD || engagement->speed_change >= ACTED_SPEED_CHANGE;
    if (!acted && now->breach_s < ENGAGEMENT_AMPLE_S && view->time_s - first->time_s > REACTION_S) {
        engagement->late_s += CONDUCT_INTERVAL_S;
        engagement->late_left_s = now->closest_s;
    }
    watch_port_turn(engagement, view, now, turn_rad);
    engagement->released |= lesser(now->breach_s, resumed->breach_s) <= RELEASE_S;
    if (engagement->stands_on && !engagement->released && isfinite(resumed->breach_s)) {
        engagement->released = view->obliged || view->waterway->in_channel;
        if (!engagement->released) {
            watch_holding(engagement, view, turn_rad, speed_change);
        }
    }
}

/* With a bend between the two, the vessel's heading is not its path. */
static bool is_round_a_bend(const struct engagement_view *view, const struct vessel_seen *seen)
{
    const struct waterway *waterway = view->waterway;
    return waterway->in_channel &&
           fabs(vec2_dot(waterway->along, seen->passing->hull.ahead)) < BEND_COSINE &&
           waterway_leads(waterway, seen->vessel);
}

/* A crossing takes the boat from one side of the path to the other by its own motion. A bow that
 * swings across the boat is none. */
static void watch_bow(struct engagement *engagement, const struct engagement_view *view,
                      const struct vessel_seen *seen)
{
    const struct bow_place place = bow_place(view, seen);
    const int side = place.abeam_m > 0 ? 1 : -1;
    engagement->bow_travel_m +=
        vec2_cross(view->motion->boat.velocity, seen->passing->hull.ahead) * CONDUCT_INTERVAL_S;
    if (place.abeam_m * engagement->bow_side > 0) {
        engagement->bow_latest = place.margin;
    }
    if (place.beyond_m <= 0) {
        return;
    }
    if (side == -engagement->bow_side &&
        side * engagement->bow_travel_m > fabs(place.abeam_m) - place.beyond_m &&
        !is_round_a_bend(view, seen)) {
        engagement->bow_margin = lesser(engagement->bow_margin, engagement->bow_latest);
    }
    engagement->bow_side = side;
    engagement->bow_travel_m = 0;
}

static void note_lead(struct engagement *engagement, const struct engagement_view *view,
                      struct silhouette path)
{
    path.half_beam_m += view->hull.half_beam_m;
    path.half_length_m += view->hull.half_length_m;
    const double reach_m =
        silhouette_radius_m(&path) + ENGAGEMENT_AMPLE_S * view->params->vessel_max_speed_mps;
    if (vec2_distance(path.centre, view->hull.centre) > reach_m) {
        return;
    }
    for (size_t ago = 0; ago < view->wake_count && (double)ago < engagement->lead_s; ago++) {
        const struct vec2 offset = vec2_sub(view->wake[ago], path.centre);
        if (fabs(vec2_cross(offset, path.ahead)) < path.half_beam_m &&
            fabs(vec2_dot(offset, path.ahead)) < path.half_length_m) {
            engagement->lead_s = (double)ago;
        }
    }
}

/* The vessel's real track is held against the boat's, so this is right in a bend too. So is the
 * track that the boat forced it to leave, unless the boat meets it on its own side of a channel. */
static void watch_lead(struct engagement *engagement, const struct engagement_view *view,
                       const struct vessel_seen *seen)
{
    struct vessel_truth *unforced = &engagement->unforced;
    note_lead(engagement, view, seen->passing->hull);
    if (!seen->vessel->giving_way) {
        *unforced = *seen->vessel;
        return;
    }
    unforced->position = vec2_along(unforced->position, unforced->velocity, CONDUCT_INTERVAL_S);
    if (engagement->kind != ENGAGEMENT_HEAD_ON || !view->waterway->in_channel ||
        view->waterway->wrong_side) {
        note_lead(engagement, view, silhouette_of(unforced));
    }
}

static struct vec2 unchanged_offset(const struct engagement *engagement,
                                    const struct engagement_view *view,
                                    const struct vessel_truth *vessel)
{
    const struct engagement_moment *first = &engagement->first;
    return vec2_sub(vessel->position,
                    vec2_along(first->position, first->velocity, view->time_s - first->time_s));
}

/* Returns whether it goes on. It does while to resume the first course would bring the risk back.
 */
static bool watch_under_way(struct engagement *engagement, const struct engagement_view *view,
                            const struct vessel_seen *seen)
{
    const struct prospect now = foresee(seen, seen->offset, view->motion->boat.velocity);
    const struct prospect resumed = foresee(seen, seen->offset, engagement->first.velocity);
    const bool closing = now.closest_s > 0 && now.closest_s < 2 * RISK_HORIZON_S;
    const bool threat = isfinite(now.breach_s) || is_risk(&resumed, view);
    engagement->clear_s = isfinite(now.breach_s) ? 0 : engagement->clear_s + CONDUCT_INTERVAL_S;
    engagement->past = now.closest_s <= 0 && !threat;
    if (!engagement->past) {
        watch_action(engagement, view, &now, &resumed);
    }
    engagement->obliging = !engagement->past && (!engagement->stands_on || engagement->released);
    engagement->unchanged_m = lesser(engagement->unchanged_m,
                                     vec2_length(unchanged_offset(engagement, view, seen->vessel)));
    watch_bow(engagement, view, seen);
    if (waterway_has_ways(view->waterway)) {
        watch_lead(engagement, view, seen);
    }
    const struct bow_place place = bow_place(view, seen);
    return closing || threat || seen->distance_m < seen->passing->passing_m ||
           (place.margin < 1 && place.beyond_m <= 0) || about_to_cross(view, seen);
}

void engagement_end(struct engagement *engagement, const struct engagement_view *view,
                    const struct vessel_truth *vessel, const struct passing *passing)
{
    const struct vessel_seen seen = {.vessel = vessel, .passing = passing};
    const struct prospect unchanged =
        foresee(&seen, unchanged_offset(engagement, view, vessel), engagement->first.velocity);
    engagement->unchanged_m = lesser(engagement->unchanged_m, unchanged.closest_m);
    if (passing->contacts > engagement->contacts_before) {
        engagement->gap_m = lesser(engagement->gap_m, 0);
    }
    engagement->open = engagement->obliging = false;
}

bool engagement_watch(struct engagement *engagement, const struct engagement_view *view,
                      const struct vessel_truth *vessel, const struct passing *passing)
{
    const struct vec2 offset = vec2_sub(vessel->position, view->hull.centre);
    const struct vessel_seen seen = {vessel, passing, offset, vec2_length(offset)};
    if (!engagement->open) {
        if (!begins(engagement, view, &seen)) {
            return false;
        }
        begin(engagement, view, &seen);
    }
    /* A vessel that gets under way, or comes to rest, is met anew. */
    if (passing->at_rest == (engagement->kind == ENGAGEMENT_AT_REST)) {
        watch_range(engagement, view, &seen);
        engagement->channel_s += view->waterway->in_channel * CONDUCT_INTERVAL_S;
        engagement->wrong_side_s += view->waterway->wrong_side * CONDUCT_INTERVAL_S;
        const bool goes_on = passing->at_rest ? begins(engagement, view, &seen)
                                              : watch_under_way(engagement, view, &seen);
        engagement->obliging |= passing->at_rest;
        engagement->parting_s = goes_on ? 0 : engagement->parting_s + CONDUCT_INTERVAL_S;
        if (engagement->parting_s <= LINGERS_S) {
            return false;
        }
    }
    engagement_end(engagement, view, vessel, passing);
    return true;
}
