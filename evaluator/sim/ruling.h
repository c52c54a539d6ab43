/* Scores one encounter under each rule that applies. docs/judge.md gives the method. */
#pragma once

#include "evaluator/sim/engagement.h"

/* What the rules' scores are made of. */
enum ruling_part {
    RULING_RANGE,
    RULING_SPEED,
    RULING_EARLY,
    RULING_VISIBLE,
    RULING_HELD,
    RULING_NOT_TO_PORT,
    RULING_SIDE,
    RULING_BOW,
    RULING_CHANNEL,
    RULING_UNIMPEDED,
    RULING_PART_COUNT,
};

/* Scores run from 0 to 1, and are NaN where they do not apply. */
struct ruling {
    size_t vessel; /* in the scenario's order */
    enum engagement_kind kind;
    bool stands_on;
    double began_s;
    double closest_s;
    double distance_m; /* as in struct closest_pass */
    double owed_m;     /* less than the passing distance where a channel has no room for that */
    double gap_m;
    double parts[RULING_PART_COUNT];
    double rules[RULE_COUNT];
};

struct ruling ruling_reach(const struct engagement *engagement, const struct engagement_view *view,
                           const struct passing *passing);

/* The lowest of its rules' scores. */
double ruling_least(const struct ruling *ruling);

#define RULING_TEXT_SIZE 384

/* One line for people, with each score that is under 1. The vessel's name may be empty. */
void ruling_describe(const struct ruling *ruling, const char *name, char text[RULING_TEXT_SIZE]);

const char *ruling_kind_name(enum engagement_kind kind);
const char *ruling_part_name(enum ruling_part part);
