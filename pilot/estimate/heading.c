#include "pilot/estimate/heading.h"

#define FRESH_S 1.5
#define OUTLIER_RAD (30 * DEGREE_RAD)
#define OUTLIER_PATIENCE_S 1.0
#define SHORTEST_INTERVAL_S 0.02 /* for readings that arrive together, and so share one time */
#define FASTEST_TURN_RADPS 3.0

/* The cross-checks forget at this pace, so that a gyro's bias never adds up to a fault. */
#define FORGET_S 10.0
#define FROZEN_S 2.0
#define FROZEN_TURN_RAD (3.5 * DEGREE_RAD)
#define DISAGREEMENT_RAD (35 * DEGREE_RAD)

/* Wind and waves may cancel much of the turn that the helm asks for. */
#define HELM_TRUST (1.0 / 3)

void heading_init(struct heading_filter *filter)
{
    *filter = (struct heading_filter){.compass_s = -INFINITY,
                                      .believed_s = -INFINITY,
                                      .gyro_s = -INFINITY,
                                      .magnetic_s = -INFINITY,
                                      .failed_rad = NAN};
    yaw_init(&filter->yaw);
}

void heading_predict(struct heading_filter *filter, const struct motion_step *step, double wave_s)
{
    const struct vessel *vessel = step->vessel;
    /* Without the strength that has been learned, which would explain a failed helm away. */
    filter->push_radps2 = step->push.turn_radps2 * exp(-filter->yaw.kalman.state[YAW_STRENGTH]);
    filter->expected_rate_radps =
        (filter->expected_rate_radps + filter->push_radps2 * step->step_s) /
        (1 + step->step_s * vessel_firm_yaw_damping(vessel, step->motion->surge_mps));
    yaw_predict(&filter->yaw, step, wave_s);
}

static void note_rate(struct heading_filter *filter, double rate_radps, double interval_s)
{
    filter->measured_rate_radps +=
        (rate_radps - filter->measured_rate_radps) * clamp(interval_s, 0, 1);
}

static double filtered_rad(const struct heading_filter *filter)
{
    return filter->yaw.kalman.state[YAW_HEADING];
}

static void cross_check(struct heading_filter *filter, double change_rad, double time_s,
                        bool switched)
{
    const double interval_s = lesser(time_s - filter->compass_s, 1);
    const bool has_gyro = time_s - filter->gyro_s < FRESH_S;
    /* Without a gyro, the helm says how far the boat should have turned. */
    const double turned_rad =
        (has_gyro ? filter->gyro_radps : filter->expected_rate_radps * HELM_TRUST) * interval_s;
    const double kept = 1 - interval_s / FORGET_S;
    if (change_rad != 0 || switched) {
        filter->unchanged_since_s = time_s;
        filter->turned_unseen_rad = 0;
        filter->frozen = false;
    } else {
        filter->turned_unseen_rad = filter->turned_unseen_rad * kept + turned_rad;
        filter->frozen |= time_s - filter->unchanged_since_s > FROZEN_S &&
                          fabs(filter->turned_unseen_rad) > FROZEN_TURN_RAD;
    }
    /* One wild reading and its return cancel here; a compass that stays wrong does not. */
    const bool continuous =
        has_gyro && time_s - filter->compass_s < FRESH_S && !filter->frozen && !switched;
    filter->disagreement_rad =
        continuous ? angle_wrap(filter->disagreement_rad * kept + change_rad - turned_rad) : 0;
}

static bool is_doubted(const struct heading_filter *filter)
{
    return filter->frozen || fabs(filter->disagreement_rad) > DISAGREEMENT_RAD;
}

static void take_compass(struct heading_filter *filter, double heading_rad, double time_s,
                         bool switched)
{
    const double change_rad = switched ? 0 : angle_wrap(heading_rad - filter->compass_rad);
    const double interval_s = time_s - filter->compass_s;
    const bool last_believed = filter->believed_s == filter->compass_s;
    cross_check(filter, change_rad, time_s, switched);
    filter->compass_rad = heading_rad;
    filter->compass_s = time_s;

    const double error_rad = angle_wrap(heading_rad - filtered_rad(filter));
    const double unbelieved_s = time_s - filter->believed_s;
    const bool outlier = fabs(error_rad) > OUTLIER_RAD;
    /* However slow the compass, it takes two readings to believe a leap. */
    const bool too_soon = filter->started && (last_believed || unbelieved_s < OUTLIER_PATIENCE_S);
    if (is_doubted(filter) || (outlier && too_soon)) {
        return;
    }
    if (outlier || switched) {
        yaw_restart(&filter->yaw, heading_rad);
    }
    yaw_take_heading(&filter->yaw, heading_rad);
    filter->believed_s = time_s;
    filter->started = true;
    if (time_s - filter->gyro_s >= FRESH_S && interval_s < FRESH_S && last_believed && !outlier) {
        const double spread_s = greater(interval_s, SHORTEST_INTERVAL_S);
        note_rate(filter, change_rad / spread_s, spread_s);
    }
}

/* A compass that has failed may not take over again while it repeats itself, nor while it
 * contradicts one that is believed. */
static bool is_still_unfit(const struct heading_filter *filter, const struct report *report)
{
    if (isnan(filter->failed_rad) || report->source != filter->failed_rank ||
        report->source == filter->compass.rank) {
        return false;
    }
    const double heading_rad = report->heading.heading_rad;
    return heading_rad == filter->failed_rad ||
           (report->time_s - filter->believed_s < FRESH_S &&
            fabs(angle_wrap(heading_rad - filtered_rad(filter))) > OUTLIER_RAD);
}

void heading_take(struct heading_filter *filter, const struct report *report, struct events *events)
{
    if (report->kind == REPORT_TURN_RATE) {
        if (fabs(report->turn_rate_radps) < FASTEST_TURN_RADPS &&
            source_selector_choose(&filter->gyro, report, "the turn rate", events) !=
                SOURCE_IGNORE) {
            yaw_take_rate(&filter->yaw, report->turn_rate_radps);
            note_rate(filter, report->turn_rate_radps, report->time_s - filter->gyro_s);
            filter->gyro_radps = report->turn_rate_radps;
            filter->gyro_s = report->time_s;
        }
    } else if (report->heading.magnetic) {
        filter->magnetic_s = report->time_s;
    } else if (isfinite(report->heading.heading_rad) && !is_still_unfit(filter, report)) {
        /* A doubted compass counts as silent, which lets another take over. */
        const double heard_s = filter->compass.heard_s;
        const enum source_choice choice =
            source_selector_choose(&filter->compass, report, "the heading", events);
        if (choice != SOURCE_IGNORE) {
            take_compass(filter, report->heading.heading_rad, report->time_s,
                         choice == SOURCE_SWITCH || !filter->started);
        }
        if (is_doubted(filter)) {
            filter->compass.heard_s = heard_s;
            filter->failed_rank = filter->compass.rank;
            filter->failed_rad = filter->compass_rad;
        }
    }
}
