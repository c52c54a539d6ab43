/* Scores one encounter under each rule that applies. docs/judge.md gives the method. */
#pragma once

#include "evaluator/sim/engagement.h"

/* What the rules' scores are made of. */
enum verdict_part {
    VERDICT_RANGE,
    VERDICT_SPEED,
    VERDICT_EARLY,
    VERDICT_VISIBLE,
    VERDICT_HELD,
    VERDICT_NOT_TO_PORT,
    VERDICT_SIDE,
    VERDICT_BOW,
    VERDICT_CHANNEL,
    VERDICT_UNIMPEDED,
    VERDICT_PART_COUNT,
};

/* Scores run from 0 to 1, and are NaN where they do not apply. */
struct verdict {
    size_t vessel; /* in the scenario's order */
    enum engagement_kind kind;
    bool stands_on;
    double began_s;
    double closest_s;
    double distance_m; /* as in struct closest_pass */
    double owed_m;     /* less than the passing distance where a channel has no room for that */
    double gap_m;
    double parts[VERDICT_PART_COUNT];
    double rules[RULE_COUNT];
};

struct verdict verdict_reach(const struct engagement *engagement,
                             const struct engagement_view *view, const struct passing *passing);

/* The lowest of its rules' scores. */
double verdict_least(const struct verdict *verdict);

#define VERDICT_TEXT_SIZE 384

/* One line for people, with each score that is under 1. The vessel's name may be empty. */
void verdict_describe(const struct verdict *verdict, const char *name,
                      char text[VERDICT_TEXT_SIZE]);

const char *verdict_kind_name(enum engagement_kind kind);
const char *verdict_part_name(enum verdict_part part);
