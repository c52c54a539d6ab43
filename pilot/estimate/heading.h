/* Heading and turn rate without the waves. The vessel model predicts what the helm will do, so the
 * compass and gyro can be filtered hard without delaying the steering. */
#pragma once

#include "common/command.h"
#include "common/params.h"
#include "pilot/estimate/source_selector.h"

struct heading_filter {
    bool started;
    double heading_rad; /* true */
    double rate_radps;
    double disturbance_radps2;  /* of wind, and of the model's error */
    double helm;                /* where the steering is believed to be */
    double expected_rate_radps; /* from the helm alone, to check the steering against */
    double measured_rate_radps;

    struct source_selector compass;
    struct source_selector gyro;
    double compass_rad; /* the last reading, believed or not */
    double compass_s;
    double believed_s; /* when a reading was last believed */
    double gyro_radps;
    double gyro_s;
    double magnetic_s; /* when one was last passed over for want of the variation */

    /* The cross-check of compass against gyro. */
    double unchanged_since_s;
    double turned_unseen_rad; /* by the gyro, while the compass has repeated itself */
    double disagreement_rad;
    bool frozen;

    /* The compass that was last doubted, and its reading then, which is NaN if none has been. */
    uint8_t failed_rank;
    double failed_rad;
};

void heading_init(struct heading_filter *filter);
void heading_predict(struct heading_filter *filter, const struct params *params,
                     struct drive_command command, double speed_mps, double step_s);
void heading_take(struct heading_filter *filter, const struct params *params,
                  const struct report *report, struct events *events);
