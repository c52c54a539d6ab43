#include "evaluator/campaign/encounter_list.h"

#include "common/quote.h"

static void add_score(json_t *scores, const char *name, double score)
{
    if (isfinite(score)) {
        json_object_set_new(scores, name, json_real(score));
    }
}

json_t *encounter_list_rules(const double scores[RULE_COUNT])
{
    json_t *rules = json_object();
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        add_score(rules, rule_number(rule), scores[rule]);
    }
    return rules;
}

static json_t *verdict_json(const struct verdict *verdict, const char *name)
{
    json_t *parts = json_object();
    for (enum verdict_part part = 0; part < VERDICT_PART_COUNT; part++) {
        add_score(parts, verdict_part_name(part), verdict->parts[part]);
    }
    char text[VERDICT_TEXT_SIZE];
    verdict_describe(verdict, name, text);
    return json_pack(
        "{sI so ss sb so so so so so so so so}", "vessel", (json_int_t)verdict->vessel + 1, "name",
        json_plain(name), "kind", verdict_kind_name(verdict->kind), "stands_on", verdict->stands_on,
        "began_s", json_measure(verdict->began_s), "closest_s", json_measure(verdict->closest_s),
        "distance_m", json_measure(verdict->distance_m), "owed_m", json_measure(verdict->owed_m),
        "gap_m", json_measure(verdict->gap_m), "rules", encounter_list_rules(verdict->rules),
        "parts", parts, "text", json_plain(text));
}

json_t *encounter_list_make(const struct judge *judge, const struct scenario *scenario)
{
    size_t count = 0;
    const struct verdict *verdicts = judge_verdicts(judge, &count);
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++) {
        const struct verdict *verdict = &verdicts[index];
        json_array_append_new(list, verdict_json(verdict, scenario->traffic[verdict->vessel].name));
    }
    return list;
}

void encounter_list_print(const json_t *list)
{
    for (size_t index = 0; index < json_array_size(list); index++) {
        char plain[VERDICT_TEXT_SIZE];
        quote_plain(plain, sizeof plain, json_text(json_array_get(list, index), "text"));
        printf("  %s\n", plain);
    }
}
