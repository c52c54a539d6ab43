#include "evaluator/campaign/result_table.h"

#include "common/units.h"
#include "evaluator/campaign/results.h"

#define FULL_TABLE_VOYAGES 100

#define MEMBER(member, kind) .name = #member, FIELD_OF(struct outcome, member, kind)

/* Every member, since the statistics must come out the same to the last digit. */
static const struct field members[] = {
    {MEMBER(arrived, FIELD_BOOLEAN)},
    {MEMBER(contacts, FIELD_INTEGER)},
    {MEMBER(time_s, FIELD_NUMBER)},
    {MEMBER(track_m, FIELD_NUMBER)},
    {MEMBER(straight_m, FIELD_NUMBER)},
    {MEMBER(straight_s, FIELD_NUMBER)},
    {MEMBER(min_distance_m, FIELD_NUMBER)},
    {MEMBER(min_gap_m, FIELD_NUMBER)},
    {MEMBER(passing_ratio, FIELD_NUMBER)},
    {MEMBER(clearance_m, FIELD_NUMBER)},
    {MEMBER(turning_rad, FIELD_NUMBER)},
    {MEMBER(helm_reversals, FIELD_INTEGER)},
    {MEMBER(encounters, FIELD_INTEGER)},
    {MEMBER(port_turns, FIELD_INTEGER)},
    {MEMBER(crossings_ahead, FIELD_INTEGER)},
    {MEMBER(decisions, FIELD_INTEGER)},
    {MEMBER(overrides, FIELD_INTEGER)},
    {MEMBER(fallbacks, FIELD_INTEGER)},
    {MEMBER(failsafes, FIELD_INTEGER)},
    {MEMBER(gear_changes, FIELD_INTEGER)},
    {MEMBER(reversing_mps, FIELD_NUMBER)},
    {MEMBER(sideways_mps2, FIELD_NUMBER)},
    {MEMBER(waiting, FIELD_BOOLEAN)},
    {MEMBER(least_score, FIELD_NUMBER)},
    {MEMBER(least_range_score, FIELD_NUMBER)},
    {MEMBER(bow_crossings, FIELD_INTEGER)},
    {MEMBER(changes_of_mind, FIELD_INTEGER)},
    {MEMBER(channel_s, FIELD_NUMBER)},
    {MEMBER(wrong_side_s, FIELD_NUMBER)},
    {MEMBER(scheme_s, FIELD_NUMBER)},
    {MEMBER(scheme_kept_s, FIELD_NUMBER)},
    {MEMBER(rules[RULE_6], FIELD_NUMBER)},
    {MEMBER(rules[RULE_8], FIELD_NUMBER)},
    {MEMBER(rules[RULE_9], FIELD_NUMBER)},
    {MEMBER(rules[RULE_10], FIELD_NUMBER)},
    {MEMBER(rules[RULE_13], FIELD_NUMBER)},
    {MEMBER(rules[RULE_14], FIELD_NUMBER)},
    {MEMBER(rules[RULE_15], FIELD_NUMBER)},
    {MEMBER(rules[RULE_16], FIELD_NUMBER)},
    {MEMBER(rules[RULE_17], FIELD_NUMBER)},
    {MEMBER(rules[RULE_18], FIELD_NUMBER)},
};

static json_t *outcome_to_json(const char *name, const struct outcome *outcome)
{
    json_t *object = json_pack("{so}", "name", json_plain(name));
    for (const struct field *field = members; field < members + COUNT_OF(members); field++) {
        const void *value = field_value(field, outcome);
        json_object_set_new(object, field->name,
                            field->type == FIELD_NUMBER    ? json_measure(*(const double *)value)
                            : field->type == FIELD_INTEGER ? json_integer(*(const uint32_t *)value)
                                                           : json_boolean(*(const bool *)value));
    }
    return object;
}

static bool read_member(const struct field *field, const json_t *value, struct outcome *outcome)
{
    void *member = field_member(field, outcome);
    if (field->type == FIELD_NUMBER) {
        *(double *)member = json_is_null(value) ? INFINITY : json_number_value(value);
        return json_is_null(value) || json_is_number(value);
    }
    if (field->type == FIELD_INTEGER) {
        *(uint32_t *)member = (uint32_t)json_integer_value(value);
        return json_is_integer(value);
    }
    *(bool *)member = json_is_true(value);
    return json_is_boolean(value);
}

static bool outcome_from_json(const json_t *object, struct outcome *outcome, struct error *error)
{
    for (const struct field *field = members; field < members + COUNT_OF(members); field++) {
        if (!read_member(field, json_object_get(object, field->name), outcome)) {
            return error_input(
                error,
                "the result of %s has no valid %s; merge shards with the release that made them",
                json_text(object, "name"), field->name);
        }
    }
    return true;
}

static bool is_mishap(const struct outcome *outcome)
{
    return outcome->contacts || !outcome->arrived;
}

static bool is_full(const struct result_table *table)
{
    return table->json || table->total <= FULL_TABLE_VOYAGES;
}

static void count(struct result_table *table, const struct outcome *outcome)
{
    table->taken++;
    table->mishaps += is_mishap(outcome);
}

bool result_table_shows(const struct result_table *table, const struct outcome *outcome)
{
    return is_full(table) || is_mishap(outcome);
}

void result_table_take(struct result_table *table, const char *name, const struct outcome *outcome,
                       json_t *encounters)
{
    if (result_table_shows(table, outcome)) {
        if (!table->json && (is_full(table) ? table->taken : table->mishaps) == 0) {
            results_print_heading();
        }
        results_print(name, outcome, encounters, table->json);
    }
    count(table, outcome);
}

void result_table_finish(const struct result_table *table, const struct outcome *outcomes)
{
    if (table->summary || (!table->json && table->total > 1)) {
        results_print_summary(outcomes, table->total, table->json);
    }
}

void result_table_take_for_shard(struct result_table *table, const struct shard *shard,
                                 const char *name, const struct outcome *outcome)
{
    shard_print(shard, table->taken, outcome_to_json(name, outcome));
    count(table, outcome);
}

bool result_table_merge(const struct gathering *gathering, bool json, bool summary,
                        struct error *error)
{
    struct result_table table = {.total = gathering->jobs, .json = json, .summary = summary};
    struct outcome *outcomes = memory_new(table.total, sizeof *outcomes);
    bool read = true;
    for (size_t job = 0; read && job < table.total; job++) {
        json_t *result = gather_result(gathering, job);
        read = outcome_from_json(result, &outcomes[job], error);
        if (read) {
            result_table_take(&table, json_text(result, "name"), &outcomes[job], NULL);
        }
        json_decref(result);
    }
    if (read) {
        result_table_finish(&table, outcomes);
    }
    free(outcomes);
    return read;
}
