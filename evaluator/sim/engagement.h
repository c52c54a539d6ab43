/* Records what the boat does about one vessel, from when the rules first apply until it is past and
 * clear. ruling.h scores the record. Both work from true motion alone. */
#pragma once

#include "evaluator/sim/conduct.h"
#include "evaluator/sim/waterway.h"

/* Action is in ample time if it comes this long before the passing distance would be lost. */
#define ENGAGEMENT_AMPLE_S 45

/* From the boat's side of it. It is fixed at the start, as rule 13(d) demands. */
enum engagement_kind {
    ENGAGEMENT_HEAD_ON,
    ENGAGEMENT_FROM_STARBOARD,
    ENGAGEMENT_FROM_PORT,
    ENGAGEMENT_OVERTAKING,
    ENGAGEMENT_OVERTAKEN,
    ENGAGEMENT_AT_REST,
};

/* The boat and its waters, once a second. */
struct engagement_view {
    const struct conduct_view *motion;
    const struct waterway *waterway;
    const struct params *params;
    struct silhouette hull;
    struct vec2 ahead; /* its heading without the waves, as a unit vector */
    double speed_mps;  /* through the water */
    double ordered_mps;
    double time_s;
    bool obliged; /* some vessel requires it to manoeuvre */
    size_t wake_count;
    struct vec2 wake[ENGAGEMENT_AMPLE_S]; /* where it was, by seconds ago */
};

/* The two at one moment. */
struct engagement_moment {
    double time_s;
    double distance_m; /* as in struct closest_pass */
    struct vec2 position;
    struct vec2 velocity;
    struct vec2 ahead;
    double speed_mps;
    bool in_channel;
    struct vessel_truth vessel;
};

/* It starts zeroed. Times to come assume that both hold on. */
struct engagement {
    bool open;
    double risk_s;  /* how long risk has lasted */
    double clear_s; /* and how long it has been absent */
    double parting_s;

    enum engagement_kind kind;
    bool stands_on;
    bool turned_across; /* the vessel is to port only because the boat has just turned */
    bool obliging;      /* the boat must act, or may */
    bool past;
    struct engagement_moment first;
    struct engagement_moment closest;
    struct vec2 offset; /* of the vessel, a second ago */
    uint32_t contacts_before;
    double gap_m;       /* the least; not above 0 after a contact */
    double unchanged_m; /* the least distance, had the boat held on */
    double speed_share; /* the least of a safe speed over the boat's, up to 1 */

    double turn_rad;      /* the greatest alteration before the closest pass */
    double speed_change;  /* likewise, as a share */
    double port_rad;      /* the greatest to port, away from the waypoint too, while at risk */
    double near_port_rad; /* the same, once the risk is near */
    double near_until_s;
    double late_s;        /* for how long it did nothing, when it should have acted */
    double late_left_s;   /* to the closest pass, at the end of that */
    bool released;        /* from standing on */
    double held_turn_rad; /* the greatest changes before that */
    double held_speed_change;

    int bow_side;        /* of the vessel's path, where the boat last was; 0 if it began in it */
    double bow_travel_m; /* the boat's own since then, to the vessel's starboard */
    double bow_latest;   /* how far ahead it was at the line of the path, where 1 is far enough */
    double bow_margin;   /* the least of that over its crossings, up to 1 */
    double lead_s;       /* the least by which the vessel followed the boat over one place */
    struct vessel_truth unforced; /* the vessel, had it not given way */
    double channel_s;
    double wrong_side_s;
};

/* Call it every CONDUCT_INTERVAL_S. It returns true when an engagement ends, and the record then
 * holds until the next call. */
bool engagement_watch(struct engagement *engagement, const struct engagement_view *view,
                      const struct vessel_truth *vessel, const struct passing *passing);

/* Ends one that is open, when the voyage does. */
void engagement_end(struct engagement *engagement, const struct engagement_view *view,
                    const struct vessel_truth *vessel, const struct passing *passing);
