#include "evolution/train/policy_check.h"

#include "common/memory.h"
#include "common/parallel.h"
#include "evolution/train/scenes.h"

#define LEAST_ALONE_SHARE 0.9
#define MOST_GUARD_SHARE 0.05
#define ARRIVAL_TOLERANCE 0.02 /* of the scenes, for chance */
#define TRACK_TOLERANCE 1.05

static const struct scene_settings scene_settings = {
    .crowded_share = 0.6, .least_hazards = 20, .most_hazards = 50};

/* One scene, as one policy sailed it. */
struct result {
    struct outcome alone;
    struct outcome guarded;
};

struct fleet {
    const struct trial_setup *setup;
    struct result *results; /* the candidate's, then the incumbent's */
};

static struct outcome sail(struct scene *scene, const struct policy *policy, bool guarded)
{
    struct voyage *voyage = scene_embark(scene, policy, guarded);
    while (voyage_step(voyage)) {
    }
    const struct outcome outcome = *voyage_outcome(voyage);
    voyage_destroy(voyage);
    return outcome;
}

static void job(void *context, size_t index)
{
    const struct fleet *fleet = context;
    const struct trial_setup *setup = fleet->setup;
    const struct policy *policy = index < setup->scenes ? setup->candidate : setup->incumbent;
    struct random random = random_stream(setup->seed ^ ((index % setup->scenes) << 32), "trial");
    struct scene scene;
    scene_draw(&scene, &scene_settings, setup->vessel, 1, &random);
    fleet->results[index] =
        (struct result){sail(&scene, policy, false), sail(&scene, policy, true)};
    scene_release(&scene);
}

static struct trial_score add_up(const struct result *results, size_t count)
{
    struct trial_score score = {0};
    for (const struct result *result = results; result < results + count; result++) {
        const struct outcome *guarded = &result->guarded;
        score.alone_arrivals += result->alone.arrived && result->alone.contacts == 0;
        score.arrivals += guarded->arrived;
        score.contacts += guarded->contacts > 0;
        score.guard_share += outcome_share(guarded, guarded->overrides) / (double)count;
        score.track_ratio += guarded->track_m / guarded->straight_m / (double)count;
        score.helm_reversals += guarded->helm_reversals / (double)count;
    }
    return score;
}

struct trial trial_sail(const struct trial_setup *setup)
{
    const size_t scenes = setup->scenes;
    struct fleet fleet = {setup, memory_new(2 * scenes, sizeof(struct result))};
    parallel_run(2 * scenes, setup->threads, job, &fleet);
    const struct trial trial = {scenes, add_up(fleet.results, scenes),
                                add_up(fleet.results + scenes, scenes)};
    free(fleet.results);
    return trial;
}

const char *trial_objection(const struct trial *trial)
{
    const struct trial_score *candidate = &trial->candidate;
    const struct trial_score *incumbent = &trial->incumbent;
    const double scenes = (double)trial->scenes;
    if (candidate->contacts > incumbent->contacts) {
        return "it makes more contacts than the present policy";
    }
    if (candidate->arrivals < incumbent->arrivals - ARRIVAL_TOLERANCE * scenes) {
        return "it arrives less often than the present policy";
    }
    if (candidate->alone_arrivals < LEAST_ALONE_SHARE * scenes) {
        return "with the guard off, under 90% of its passages arrive without contact";
    }
    if (candidate->guard_share > MOST_GUARD_SHARE) {
        return "the guard overrides more than 5% of its decisions";
    }
    if (candidate->track_ratio > TRACK_TOLERANCE * incumbent->track_ratio) {
        return "its tracks are over 5% longer than the present policy's";
    }
    return NULL;
}

static json_t *score_to_json(const struct trial_score *score)
{
    return json_pack("{si si si sf sf sf}", "alone_arrivals", score->alone_arrivals, "arrivals",
                     score->arrivals, "contacts", score->contacts, "guard_share",
                     score->guard_share, "track_ratio", score->track_ratio, "helm_reversals",
                     score->helm_reversals);
}

json_t *trial_to_json(const struct trial *trial)
{
    return json_pack("{sI so so ss?}", "scenes", (json_int_t)trial->scenes, "candidate",
                     score_to_json(&trial->candidate), "incumbent",
                     score_to_json(&trial->incumbent), "objection", trial_objection(trial));
}
