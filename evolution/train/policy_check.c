#include "evolution/train/policy_check.h"

#include "common/memory.h"
#include "common/parallel.h"
#include "evolution/train/scenes.h"

#define LEAST_ALONE_SHARE 0.9
#define MOST_GUARD_SHARE 0.05
#define ARRIVAL_TOLERANCE 0.02 /* of the scenes, for chance */
#define TRACK_TOLERANCE 1.05

static const struct scene_settings scene_settings = {
    .crowded_share = 0.6, .least_hazards = 20, .most_hazards = 50, .harbour_share = 0.15};

/* One scene, as one policy sailed it. */
struct result {
    struct outcome alone;
    struct outcome guarded;
};

struct fleet {
    const struct policy_check_setup *setup;
    struct result *results; /* the candidate's, then the incumbent's */
};

static struct outcome sail(struct scene *scene, const struct policy *policy, bool guarded)
{
    struct simulation *simulation = scene_embark(scene, policy, guarded);
    while (simulation_step(simulation)) {
    }
    const struct outcome outcome = *simulation_outcome(simulation);
    simulation_destroy(simulation);
    return outcome;
}

static void job(void *context, size_t index)
{
    const struct fleet *fleet = context;
    const struct policy_check_setup *setup = fleet->setup;
    const struct policy *policy = index < setup->scenes ? setup->candidate : setup->incumbent;
    struct random random = random_stream(setup->seed ^ ((index % setup->scenes) << 32), "trial");
    struct scene scene;
    scene_draw(&scene, &scene_settings, setup->vessel, 1, &random);
    fleet->results[index] =
        (struct result){sail(&scene, policy, false), sail(&scene, policy, true)};
    scene_release(&scene);
}

static struct policy_score add_up(const struct result *results, size_t count)
{
    struct policy_score score = {0};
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

struct policy_check policy_check_sail(const struct policy_check_setup *setup)
{
    const size_t scenes = setup->scenes;
    struct fleet fleet = {setup, memory_new(2 * scenes, sizeof(struct result))};
    parallel_run(2 * scenes, setup->threads, job, &fleet);
    const struct policy_check check = {scenes, add_up(fleet.results, scenes),
                                       add_up(fleet.results + scenes, scenes)};
    free(fleet.results);
    return check;
}

const char *policy_check_objection(const struct policy_check *check)
{
    const struct policy_score *candidate = &check->candidate;
    const struct policy_score *incumbent = &check->incumbent;
    const double scenes = (double)check->scenes;
    if (candidate->contacts > incumbent->contacts) {
        return "it makes more contacts than the present policy";
    }
    if (candidate->arrivals < incumbent->arrivals - ARRIVAL_TOLERANCE * scenes) {
        return "it arrives less often than the present policy";
    }
    if (candidate->alone_arrivals < LEAST_ALONE_SHARE * scenes) {
        return "with the guard off, under 90% of its voyages arrive without contact";
    }
    if (candidate->guard_share > MOST_GUARD_SHARE) {
        return "the guard overrides more than 5% of its decisions";
    }
    if (candidate->track_ratio > TRACK_TOLERANCE * incumbent->track_ratio) {
        return "its tracks are over 5% longer than the present policy's";
    }
    return NULL;
}

static json_t *score_to_json(const struct policy_score *score)
{
    return json_pack("{si si si sf sf sf}", "alone_arrivals", score->alone_arrivals, "arrivals",
                     score->arrivals, "contacts", score->contacts, "guard_share",
                     score->guard_share, "track_ratio", score->track_ratio, "helm_reversals",
                     score->helm_reversals);
}

json_t *policy_check_to_json(const struct policy_check *check)
{
    return json_pack("{sI so so ss?}", "scenes", (json_int_t)check->scenes, "candidate",
                     score_to_json(&check->candidate), "incumbent",
                     score_to_json(&check->incumbent), "objection", policy_check_objection(check));
}
