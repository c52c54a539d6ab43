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
    for (enum road_rule rule = 0; rule < RULE_COUNT; rule++) {
        add_score(rules, rule_number(rule), scores[rule]);
    }
    return rules;
}

static json_t *ruling_json(const struct ruling *ruling, const char *name)
{
    json_t *parts = json_object();
    for (enum ruling_part part = 0; part < RULING_PART_COUNT; part++) {
        add_score(parts, ruling_part_name(part), ruling->parts[part]);
    }
    char text[RULING_TEXT_SIZE];
    ruling_describe(ruling, name, text);
    return json_pack("{sI so ss sb so so so so so so so so}", "vessel",
                     (json_int_t)ruling->vessel + 1, "name", json_plain(name), "kind",
                     ruling_kind_name(ruling->kind), "stands_on", ruling->stands_on, "began_s",
                     json_measure(ruling->began_s), "closest_s", json_measure(ruling->closest_s),
                     "distance_m", json_measure(ruling->distance_m), "owed_m",
                     json_measure(ruling->owed_m), "gap_m", json_measure(ruling->gap_m), "rules",
                     encounter_list_rules(ruling->rules), "parts", parts, "text", json_plain(text));
}

json_t *encounter_list_make(const struct judge *judge, const struct scenario *scenario)
{
    size_t count = 0;
    const struct ruling *rulings = judge_rulings(judge, &count);
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++) {
        const struct ruling *ruling = &rulings[index];
        json_array_append_new(list, ruling_json(ruling, scenario->traffic[ruling->vessel].name));
    }
    return list;
}

void encounter_list_print(const json_t *list)
{
    for (size_t index = 0; index < json_array_size(list); index++) {
        char plain[RULING_TEXT_SIZE];
        quote_plain(plain, sizeof plain, json_text(json_array_get(list, index), "text"));
        printf("  %s\n", plain);
    }
}
