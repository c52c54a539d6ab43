/* What a leg was sailed in, so that the weather is not mistaken for a parameter. */
#pragma once

#include "common/json.h"
#include "common/leg.h"
#include "common/params.h"

/* The boat has no measure of speed through the water but its throttle, so a weak drive shows both
 * in CONDITION_DRIVE and as a current from ahead. */
enum condition {
    CONDITION_SEA,     /* sea state, estimated from roll and pitch */
    CONDITION_WIND,    /* m/s */
    CONDITION_CURRENT, /* m/s */
    CONDITION_SPEED,   /* as ordered, m/s */
    CONDITION_DRIVE,   /* speed made good, over the model's for that throttle */
    CONDITION_TRAFFIC, /* vessels near by */
    CONDITION_COUNT,
};

/* NaN without the instrument. */
struct conditions {
    double of[CONDITION_COUNT];
};

struct conditions conditions_of(const struct leg *leg, const struct params *params);

/* Within 1, conditions are of one kind. Traffic comes and goes, and in a tide the drive's figure
 * swings with the course, so neither counts. */
double conditions_distance(const struct conditions *a, const struct conditions *b);

bool conditions_have_traffic(const struct conditions *conditions);

/* Moves a mean of `count - 1` legs' conditions to take in one more. */
void conditions_average(struct conditions *mean, const struct conditions *next, size_t count);

/* Without the instrument, a usual value is used. */
double conditions_or_usual(const struct conditions *conditions, enum condition condition);

/* A condition as an input of a Gaussian process. */
double conditions_input(const struct conditions *conditions, enum condition condition);

/* Such as "sea state 3, wind 6 m/s, drive 97%". */
void conditions_describe(const struct conditions *conditions, char *buffer, size_t size);

json_t *conditions_to_json(const struct conditions *conditions);
struct conditions conditions_from_json(const json_t *object);
