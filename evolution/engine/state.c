/* The engine's state as JSON, which is stored with each refit. Sets are stored by their values, so
 * a state outlives a change of the operator's bounds. */
#include "evolution/engine/engine.h"

#define STATE_VERSION 1

json_t *evolution_save(const struct evolution *evolution)
{
    const struct space *space = &evolution->setup.settings->space;
    json_t *kinds = json_array();
    for (size_t index = 0; index < evolution->kinds.count; index++) {
        const struct kind *kind = &evolution->kinds.items[index];
        const struct params best = genome_express(space, &kind->best, &evolution->setup.baseline);
        json_array_append_new(kinds, json_pack("{s:o, s:I, s:b, s:o}", "conditions",
                                               conditions_to_json(&kind->centre), "legs",
                                               (json_int_t)kind->legs, "tuned", kind->tuned,
                                               "parameters", genome_to_json(space, &best)));
    }
    return json_pack("{s:i, s:o, s:I, s:b, s:b, s:I, s:I, s:f, s:I, s:i, s:b, s:o}", "version",
                     STATE_VERSION, "kinds", kinds, "present", (json_int_t)evolution->kinds.present,
                     "strayed", evolution->kinds.strayed, "watching", evolution->watching,
                     "phase_start", (json_int_t)evolution->phase_start, "upheaval",
                     (json_int_t)evolution->upheaval, "doubt", evolution->doubt, "doubt_start",
                     (json_int_t)evolution->doubt_start, "failures", evolution->failures, "alarmed",
                     evolution->failures >= LEGS_TO_GIVE_UP, "feel",
                     recent_response_to_json(&evolution->recent, &evolution->setup.baseline));
}

static bool truth_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

/* A best set that the operator's bounds no longer allow gives way to the baseline. */
static struct kind restore_kind(const struct evolution *evolution, const json_t *saved)
{
    struct kind kind = {
        .centre = conditions_from_json(json_object_get(saved, "conditions")),
        .legs = (size_t)json_integer_at(saved, "legs"),
        .tuned = truth_at(saved, "tuned"),
    };
    if (!genome_from_json(&evolution->setup.settings->space, json_object_get(saved, "parameters"),
                          &evolution->setup.baseline, &kind.best) ||
        !engine_admits(evolution, &kind.best)) {
        kind.best = evolution->baseline;
        kind.tuned = false;
    }
    return kind;
}

bool evolution_restore(struct evolution *evolution, const json_t *saved)
{
    const json_t *kinds = json_object_get(saved, "kinds");
    const size_t count = json_array_size(kinds);
    const size_t present = (size_t)json_integer_at(saved, "present");
    if (json_integer_at(saved, "version") != STATE_VERSION || count > KINDS_MAX ||
        present >= count) {
        return false;
    }
    evolution->kinds =
        (struct kinds){.count = count, .present = present, .strayed = truth_at(saved, "strayed")};
    for (size_t index = 0; index < count; index++) {
        evolution->kinds.items[index] = restore_kind(evolution, json_array_get(kinds, index));
    }
    evolution->recent =
        recent_response_from_json(json_object_get(saved, "feel"), &evolution->setup.baseline);
    evolution->watching = truth_at(saved, "watching");
    evolution->phase_start = json_integer_at(saved, "phase_start");
    evolution->upheaval = json_integer_at(saved, "upheaval");
    evolution->doubt = json_number_value(json_object_get(saved, "doubt"));
    evolution->doubt_start = json_integer_at(saved, "doubt_start");
    evolution->failures = (int)json_integer_at(saved, "failures");
    return true;
}

void evolution_go_back(struct evolution *evolution, const json_t *saved, int64_t last_leg)
{
    const json_t *kind =
        json_array_get(json_object_get(saved, "kinds"), (size_t)json_integer_at(saved, "present"));
    if (kind && evolution->kinds.count > 0) {
        const struct conditions centre = conditions_from_json(json_object_get(kind, "conditions"));
        evolution->kinds.present = kinds_nearest(&evolution->kinds, &centre);
        evolution->kinds.strayed = false;
        engine_begin_phase(evolution, false, last_leg);
    }
}
