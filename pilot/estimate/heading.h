/* Decides which compass and gyro readings to believe, and hands them to the yaw filter. */
#pragma once

#include "pilot/estimate/source_selector.h"
#include "pilot/estimate/yaw.h"

struct heading_filter {
    bool started;
    struct yaw_filter yaw;
    double push_radps2;         /* of the helm, by the vessel model */
    double expected_rate_radps; /* from that alone, to check the steering against */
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

/* `wave_s` is estimator.wave_filter_s. */
void heading_predict(struct heading_filter *filter, const struct motion_step *step, double wave_s);

void heading_take(struct heading_filter *filter, const struct report *report,
                  struct events *events);
