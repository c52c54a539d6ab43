#include "evaluator/sim/summary.h"

#include <string.h>

#include "common/memory.h"
#include "common/sort.h"
#include "evaluator/sim/judge.h"

#define Z_95 1.959964
#define AMPLE_GAP_M 10.0

/* A voyage's value for each statistic; not finite where it does not apply. */
struct measures {
    double arrived, contact, ample_gap, passing_kept, port_turn, crossing_ahead, failsafe;
    double distance_m, gap_m, clearance_m;
    double track_ratio, time_ratio, turning_deg, helm_reversals, guard_share, fallback_share;
    double waiting, stranded, bow_crossing, starboard_share, changes_of_mind, least_score;
    double least_range_score, rules[RULE_COUNT];
};

#define OF(member) offsetof(struct measures, member)

static const struct {
    const char *name;
    const char *label;
    enum statistic_kind kind;
    size_t offset;
} definitions[SUMMARY_STATISTICS] = {
    {"arrived", "Arrived", STATISTIC_SHARE, OF(arrived)},
    {"contact", "With a contact", STATISTIC_SHARE, OF(contact)},
    {"gap_10_m", "At least 10 m between hulls", STATISTIC_SHARE, OF(ample_gap)},
    {"passing_kept", "Passing distance kept", STATISTIC_SHARE, OF(passing_kept)},
    {"port_turn", "With a forbidden turn to port", STATISTIC_SHARE, OF(port_turn)},
    {"crossing_ahead", "With a crossing close ahead", STATISTIC_SHARE, OF(crossing_ahead)},
    {"failsafe", "With a failsafe", STATISTIC_SHARE, OF(failsafe)},
    {"median_distance_m", "Median closest pass, m", STATISTIC_MEDIAN, OF(distance_m)},
    {"least_gap_m", "Least gap between hulls, m", STATISTIC_LEAST, OF(gap_m)},
    {"least_clearance_m", "Least clearance from hazards, m", STATISTIC_LEAST, OF(clearance_m)},
    {"track_ratio", "Mean track over the straight line", STATISTIC_MEAN, OF(track_ratio)},
    {"time_ratio", "Mean time over the straight passage", STATISTIC_MEAN, OF(time_ratio)},
    {"turning_deg", "Mean turning, degrees", STATISTIC_MEAN, OF(turning_deg)},
    {"helm_reversals", "Mean helm reversals", STATISTIC_MEAN, OF(helm_reversals)},
    {"guard_share", "Mean share overridden by the guard", STATISTIC_SCORE, OF(guard_share)},
    {"fallback_share", "Mean share left to the fallback", STATISTIC_SCORE, OF(fallback_share)},
    {"waiting", "Not arrived, and waiting safely", STATISTIC_SHARE, OF(waiting)},
    {"stranded", "Neither arrived nor waiting safely", STATISTIC_SHARE, OF(stranded)},
    {"bow_crossing", "With a bow crossed too close", STATISTIC_SHARE, OF(bow_crossing)},
    {"starboard_share", "Mean channel time to starboard", STATISTIC_SCORE, OF(starboard_share)},
    {"changes_of_mind", "Mean changes of mind", STATISTIC_MEAN, OF(changes_of_mind)},
    {"least_score", "Mean lowest score", STATISTIC_SCORE, OF(least_score)},
    {"least_range_score", "Mean lowest score for range", STATISTIC_SCORE, OF(least_range_score)},
    {"rule_6", "Rule 6, safe speed", STATISTIC_SCORE, OF(rules[RULE_6])},
    {"rule_8", "Rule 8, avoiding action", STATISTIC_SCORE, OF(rules[RULE_8])},
    {"rule_9", "Rule 9, channels", STATISTIC_SCORE, OF(rules[RULE_9])},
    {"rule_10", "Rule 10, separation schemes", STATISTIC_SCORE, OF(rules[RULE_10])},
    {"rule_13", "Rule 13, overtaking", STATISTIC_SCORE, OF(rules[RULE_13])},
    {"rule_14", "Rule 14, head-on", STATISTIC_SCORE, OF(rules[RULE_14])},
    {"rule_15", "Rule 15, crossing", STATISTIC_SCORE, OF(rules[RULE_15])},
    {"rule_16", "Rule 16, giving way", STATISTIC_SCORE, OF(rules[RULE_16])},
    {"rule_17", "Rule 17, standing on", STATISTIC_SCORE, OF(rules[RULE_17])},
    {"rule_18", "Rule 18, kinds of vessel", STATISTIC_SCORE, OF(rules[RULE_18])},
};

static struct measures measure(const struct outcome *outcome)
{
    /* A voyage ends short of its goal, so the straight passage that it is held against does too. */
    const double sailed = outcome->arrived && outcome->straight_m > JUDGE_ARRIVAL_M
                              ? 1 - JUDGE_ARRIVAL_M / outcome->straight_m
                              : NAN;
    struct measures measures = {
        .arrived = outcome->arrived,
        .contact = outcome->contacts > 0,
        .ample_gap = outcome->min_gap_m >= AMPLE_GAP_M,
        .passing_kept = outcome->passing_ratio >= 1,
        .port_turn = outcome->port_turns > 0,
        .crossing_ahead = outcome->crossings_ahead > 0,
        .failsafe = outcome->failsafes != 0,
        .distance_m = outcome->min_distance_m,
        .gap_m = outcome->min_gap_m,
        .clearance_m = outcome->clearance_m,
        .track_ratio = outcome->track_m / (sailed * outcome->straight_m),
        .time_ratio = outcome->time_s / (sailed * outcome->straight_s),
        .turning_deg = outcome->turning_rad / DEGREE_RAD,
        .helm_reversals = outcome->helm_reversals,
        .guard_share = outcome_share(outcome, outcome->overrides),
        .fallback_share = outcome_share(outcome, outcome->fallbacks),
        .waiting = outcome->waiting,
        .stranded = !outcome->arrived && !outcome->waiting,
        .bow_crossing = outcome->bow_crossings > 0,
        .starboard_share = outcome_starboard_share(outcome),
        .changes_of_mind = outcome->changes_of_mind,
        .least_score = outcome->least_score,
        .least_range_score = outcome->least_range_score,
    };
    memcpy(measures.rules, outcome->rules, sizeof measures.rules);
    return measures;
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += values[index];
    }
    return sum / (double)count;
}

static void estimate_share(struct statistic *statistic, const double *values)
{
    const double count = (double)statistic->count;
    const double share = statistic->value = mean_of(values, statistic->count);
    const double pull = square(Z_95) / count;
    const double centre = (share + pull / 2) / (1 + pull);
    const double spread = Z_95 * sqrt((share * (1 - share) + pull / 4) / count) / (1 + pull);
    statistic->low = share > 0 ? centre - spread : 0;
    statistic->high = share < 1 ? centre + spread : 1;
}

/* Student's t for a 95% interval. Fisher's series is within 0.2% from three degrees of freedom, and
 * for fewer there are closed forms. */
static double student_95(double freedom)
{
    if (freedom < 3) {
        return freedom < 2 ? tan(0.95 * M_PI / 2) : 0.95 * sqrt(2 / (1 - square(0.95)));
    }
    const double z2 = square(Z_95);
    const double terms[] = {
        (z2 + 1) / 4,
        ((5 * z2 + 16) * z2 + 3) / 96,
        (((3 * z2 + 19) * z2 + 17) * z2 - 15) / 384,
        ((((79 * z2 + 776) * z2 + 1482) * z2 - 1920) * z2 - 945) / 92160,
    };
    double sum = 0;
    for (size_t index = COUNT_OF(terms); index-- > 0;) {
        sum = (sum + terms[index]) / freedom;
    }
    return Z_95 * (1 + sum);
}

static void estimate_mean(struct statistic *statistic, const double *values)
{
    const double count = (double)statistic->count;
    statistic->value = mean_of(values, statistic->count);
    double squares = 0;
    for (size_t index = 0; index < statistic->count; index++) {
        squares += square(values[index] - statistic->value);
    }
    const double spread = student_95(count - 1) * sqrt(squares / (count * (count - 1)));
    /* No mean here can be negative, and no score can be over 1. */
    statistic->low = greater(0, statistic->value - spread);
    statistic->high =
        lesser(statistic->kind == STATISTIC_SCORE ? 1 : INFINITY, statistic->value + spread);
}

static void estimate_median(struct statistic *statistic, const double *sorted)
{
    const size_t count = statistic->count;
    const double rank = floor(((double)count + 1 - Z_95 * sqrt((double)count)) / 2);
    statistic->value = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    if (rank >= 1) {
        statistic->low = sorted[(size_t)rank - 1];
        statistic->high = sorted[count - (size_t)rank];
    }
}

static void estimate(struct statistic *statistic, double *values)
{
    sort_ascending(values, statistic->count);
    switch (statistic->kind) {
    case STATISTIC_SHARE:
        estimate_share(statistic, values);
        break;
    case STATISTIC_MEAN:
    case STATISTIC_SCORE:
        estimate_mean(statistic, values);
        break;
    case STATISTIC_MEDIAN:
        estimate_median(statistic, values);
        break;
    case STATISTIC_LEAST:
        statistic->value = values[0];
        break;
    }
}

void summary_compute(const struct outcome *outcomes, size_t count,
                     struct statistic statistics[SUMMARY_STATISTICS])
{
    double *values = memory_new(count, sizeof *values);
    for (size_t which = 0; which < SUMMARY_STATISTICS; which++) {
        size_t found = 0;
        for (size_t index = 0; index < count; index++) {
            const struct measures measures = measure(&outcomes[index]);
            values[found] = *(const double *)((const char *)&measures + definitions[which].offset);
            found += isfinite(values[found]) != 0;
        }
        statistics[which] = (struct statistic){definitions[which].name,
                                               definitions[which].label,
                                               definitions[which].kind,
                                               found,
                                               NAN,
                                               NAN,
                                               NAN};
        if (found) {
            estimate(&statistics[which], values);
        }
    }
    free(values);
}
