#include "evaluator/campaign/results.h"

#include "common/print/output.h"
#include "common/quote.h"
#include "evaluator/campaign/encounter_list.h"
#include "evaluator/scenario/scenario.h"
#include "evaluator/sim/summary.h"
#include "pilot/pilot.h"

#define REMARKED_STARBOARD_SHARE 0.9
#define REMARKED_CHANGES_OF_MIND 3

static json_t *failsafe_names(const struct outcome *outcome)
{
    json_t *names = json_array();
    for (enum failsafe failsafe = 0; failsafe < FAILSAFE_COUNT; failsafe++) {
        if (outcome->failsafes & 1U << failsafe) {
            json_array_append_new(names, json_string(pilot_failsafe_name(failsafe)));
        }
    }
    return names;
}

static json_t *truth_json(const char *name, const struct outcome *outcome)
{
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"name", json_plain(name)},
        {"arrived", json_boolean(outcome->arrived)},
        {"contacts", json_integer(outcome->contacts)},
        {"min_distance_m", json_measure(outcome->min_distance_m)},
        {"track_m", json_measure(outcome->track_m)},
        {"time_s", json_measure(outcome->time_s)},
        {"min_gap_m", json_measure(outcome->min_gap_m)},
        {"passing_ratio", json_measure(outcome->passing_ratio)},
        {"clearance_m", json_measure(outcome->clearance_m)},
        {"straight_m", json_measure(outcome->straight_m)},
        {"straight_s", json_measure(outcome->straight_s)},
        {"turning_deg", json_measure(outcome->turning_rad / DEGREE_RAD)},
        {"helm_reversals", json_integer(outcome->helm_reversals)},
        {"gear_changes", json_integer(outcome->gear_changes)},
        {"reversing_mps", json_measure(outcome->reversing_mps)},
        {"sideways_mps2", json_measure(outcome->sideways_mps2)},
        {"encounters", json_integer(outcome->encounters)},
        {"port_turns", json_integer(outcome->port_turns)},
        {"crossings_ahead", json_integer(outcome->crossings_ahead)},
        {"bow_crossings", json_integer(outcome->bow_crossings)},
        {"changes_of_mind", json_integer(outcome->changes_of_mind)},
        {"channel_s", json_measure(outcome->channel_s)},
        {"starboard_share", json_measure(outcome_starboard_share(outcome))},
        {"least_score", json_measure(outcome->least_score)},
        {"least_range_score", json_measure(outcome->least_range_score)},
        {"rules", encounter_list_rules(outcome->rules)},
    };
    json_t *object = json_object();
    for (size_t index = 0; index < COUNT_OF(members); index++) {
        json_object_set_new(object, members[index].key, members[index].value);
    }
    return object;
}

static void print_json(const char *name, const struct outcome *outcome, json_t *encounters)
{
    json_t *object = truth_json(name, outcome);
    json_object_update_new(
        object, json_pack("{sf sf so}", "guard_share", outcome_share(outcome, outcome->overrides),
                          "fallback_share", outcome_share(outcome, outcome->fallbacks), "failsafes",
                          failsafe_names(outcome)));
    json_object_set_new(object, "waiting", json_boolean(outcome->waiting));
    if (encounters) {
        json_object_set(object, "encounter_list", encounters);
    }
    output_json(object);
}

void results_print_truth(const char *name, const struct outcome *outcome, bool json)
{
    if (json) {
        output_json(truth_json(name, outcome));
        return;
    }
    printf("%-14s %s %.0f s and %.0f m\n", "Arrived",
           outcome->arrived ? "yes, after" : "no; sailed for", outcome->time_s, outcome->track_m);
    printf("%-14s %u\n", "Contacts", outcome->contacts);
    if (isfinite(outcome->min_distance_m)) {
        printf("%-14s %.0f m\n", "Closest vessel", outcome->min_distance_m);
    }
    if (isfinite(outcome->clearance_m)) {
        printf("%-14s %.0f m\n", "Closest hazard", outcome->clearance_m);
    }
}

void results_print_heading(void)
{
    printf("%-24s %7s %8s %7s %9s %7s %6s %6s %8s %5s  %s\n", "Scenario", "Arrived", "Contacts",
           "Pass m", "Hazard m", "Track m", "Time s", "Guard", "Fallback", "Score", "Remarks");
}

static void print_measure(int width, int decimals, double value)
{
    if (isfinite(value)) {
        printf(" %*.*f", width, decimals, value);
    } else {
        printf(" %*s", width, "-");
    }
}

static void print_remarks(const struct outcome *outcome)
{
    const char *separator = "  ";
    const char *const faults[] = {
        outcome->waiting ? "waiting safely" : NULL,
        outcome->passing_ratio < 1 ? "too close" : NULL,
        outcome->port_turns ? "turned to port" : NULL,
        outcome->crossings_ahead || outcome->bow_crossings ? "crossed ahead" : NULL,
        outcome_starboard_share(outcome) < REMARKED_STARBOARD_SHARE ? "wrong side" : NULL,
        outcome->changes_of_mind >= REMARKED_CHANGES_OF_MIND ? "weaved" : NULL,
    };
    for (size_t index = 0; index < COUNT_OF(faults); index++) {
        if (faults[index]) {
            printf("%s%s", separator, faults[index]);
            separator = ", ";
        }
    }
    for (enum failsafe failsafe = 0; failsafe < FAILSAFE_COUNT; failsafe++) {
        if (outcome->failsafes & 1U << failsafe) {
            printf("%s%s failsafe", separator, pilot_failsafe_name(failsafe));
            separator = ", ";
        }
    }
}

void results_print(const char *name, const struct outcome *outcome, json_t *encounters, bool json)
{
    if (json) {
        print_json(name, outcome, encounters);
        return;
    }
    char plain[SCENARIO_NAME_SIZE];
    quote_plain(plain, sizeof plain, name);
    printf("%-24s %7s %8u", plain, outcome->arrived ? "yes" : "NO", outcome->contacts);
    print_measure(7, 1, outcome->min_distance_m);
    print_measure(9, 1, outcome->clearance_m);
    printf(" %7.0f %6.0f %5.1f%% %7.1f%%", outcome->track_m, outcome->time_s,
           100 * outcome_share(outcome, outcome->overrides),
           100 * outcome_share(outcome, outcome->fallbacks));
    print_measure(5, 2, outcome->least_score);
    print_remarks(outcome);
    putchar('\n');
    encounter_list_print(encounters);
}

static void print_statistic(const struct statistic *statistic)
{
    const bool share = statistic->kind == STATISTIC_SHARE;
    const double scale = share ? 100 : 1;
    const int decimals = share ? 2 : fabs(statistic->value) < 10 ? 3 : 1;
    printf("  %-37s %8.*f%s", statistic->label, decimals, scale * statistic->value,
           share ? "%" : " ");
    if (isfinite(statistic->low)) {
        printf("  %8.*f to %-7.*f", decimals, scale * statistic->low, decimals,
               scale * statistic->high);
    }
    if (share) {
        printf("  %.0f of %zu", statistic->value * (double)statistic->count, statistic->count);
    }
    putchar('\n');
}

static json_t *statistic_json(const struct statistic *statistic)
{
    return json_pack("{so so so sI}", "value", json_measure(statistic->value), "low",
                     json_measure(statistic->low), "high", json_measure(statistic->high), "count",
                     (json_int_t)statistic->count);
}

void results_print_summary(const struct outcome *outcomes, size_t count, bool json)
{
    struct statistic statistics[SUMMARY_STATISTICS];
    summary_compute(outcomes, count, statistics);
    if (json) {
        json_t *summary = json_pack("{sI}", "scenarios", (json_int_t)count);
        for (size_t index = 0; index < SUMMARY_STATISTICS; index++) {
            json_object_set_new(summary, statistics[index].name,
                                statistic_json(&statistics[index]));
        }
        output_json(json_pack("{so}", "summary", summary));
        return;
    }
    printf("\nOver %zu scenarios, with 95%% confidence intervals:\n", count);
    for (size_t index = 0; index < SUMMARY_STATISTICS; index++) {
        if (statistics[index].count) {
            print_statistic(&statistics[index]);
        }
    }
}
