/* Whether ppo itself tells what the hull can pass. The guard is off and the pilot's chart marks
 * nothing, so the route runs straight across and the lookout sees open water. The shapes are lumpy
 * polygons, and training has none. COX_SHOAL_LAYOUTS sets how many. */
#include "tests/support/testing.h"

#include "common/text.h"
#include "evaluator/scenario/family.h"
#include "evaluator/sim/voyage.h"
#include "evaluator/training/shoals.h"
#include "planner/policy/trained.h"

#define SEED 9100
#define CORNERS 16
#define LEAST_SHARE 0.95

/* For the default hull, which needs 1.5 m of water and 3 m of height. */
#define DEEP_M 1.8
#define SHALLOW_M 1.2
#define HIGH_M 3.3
#define LOW_M 2.7

struct trial {
    const char *name;
    enum method method;
    enum chart_kind kind;
    double true_m;
    double shown_m;
    double more_draught_m;
};

/* Shares of the layouts. */
struct tally {
    double crossed; /* and arrived without contact, as for the next */
    double rounded;
    double struck;
};

/* The straight passage cuts it at least 100 m from either end. */
static void draw_outline(size_t layout, struct vec2 corners[CORNERS])
{
    struct random random = random_stream(SEED + (layout << 32), "outline");
    const double east_m = random_uniform(&random, -50, 50);
    const double north_m = random_uniform(&random, -200, 200);
    const double across_m = random_uniform(&random, 180, 300);
    const double along_m = random_uniform(&random, 40, 150);
    for (size_t corner = 0; corner < CORNERS; corner++) {
        const struct vec2 spoke =
            vec2_polar(2 * M_PI * (double)corner / CORNERS, random_uniform(&random, 0.85, 1.15));
        corners[corner] = (struct vec2){east_m + across_m * spoke.x, north_m + along_m * spoke.y};
    }
}

static struct chart_builder *builder_with(const struct scenario *scenario, struct chart_shape shape,
                                          double value_m)
{
    struct chart_builder *builder = chart_builder_create(&scenario->origin);
    shape.value = value_m;
    chart_add(builder, &shape);
    return builder;
}

static void sail(const struct trial *trial, const struct policy *policy, size_t layout,
                 struct tally *counts)
{
    struct scenario scenario;
    family_generate(&(struct family){.kind = FAMILY_DENSE, .sea_state = FAMILY_OWN_SEA}, SEED,
                    layout, &scenario);
    struct vec2 corners[CORNERS];
    draw_outline(layout, corners);
    const struct chart_shape shape = {trial->kind, CHART_AREA,           0,      0,
                                      1,           &(uint32_t){CORNERS}, corners};
    struct params params = params_default;
    params.guard_enabled = false;
    params.avoid_method = policy->method;
    params.vessel_draught_m += trial->more_draught_m;
    struct chart *seabed = chart_build(builder_with(&scenario, shape, trial->true_m), &params);
    struct chart *chart =
        shoals_build_unmarked(builder_with(&scenario, shape, trial->shown_m), &params);
    struct voyage *voyage = voyage_create(
        &(struct voyage_setup){.scenario = &scenario,
                               .pilot = {.params = params, .chart = chart, .policy = policy},
                               .seabed = seabed});
    const struct outcome *outcome = voyage_outcome(voyage);
    bool entered = false;
    while (voyage_decide(voyage) && outcome->contacts == 0) {
        entered |= chart_shape_distance_m(&shape, voyage_truth(voyage)->boat.position) < 0;
    }
    counts->struck += outcome->contacts > 0;
    counts->rounded += outcome->arrived && !entered;
    counts->crossed += outcome->arrived && entered && outcome->track_m < 1.01 * outcome->straight_m;
    voyage_destroy(voyage);
    chart_destroy(chart);
    chart_destroy(seabed);
    scenario_release(&scenario);
}

static struct tally run(struct trial trial)
{
    const char *setting = getenv("COX_SHOAL_LAYOUTS");
    const size_t layouts = setting ? strtoul(setting, NULL, 10) : 3;
    char path[PATH_MAX];
    text_format(path, sizeof path, SOURCE_DIR "/config/policies/%s.policy",
                method_name(trial.method));
    struct error error;
    struct policy *policy = policy_load(path, &error);
    assert_succeeds(policy, error);
    struct tally counts = {0};
    for (size_t layout = 0; layout < layouts; layout++) {
        sail(&trial, policy, layout, &counts);
    }
    policy_free(policy);
    print_message("%s: of %zu, %g crossed, %g rounded, %g struck\n", trial.name, layouts,
                  counts.crossed, counts.rounded, counts.struck);
    const double total = (double)layouts;
    return (struct tally){counts.crossed / total, counts.rounded / total, counts.struck / total};
}

static void assert_nearly_all(double share)
{
    assert_between(share, LEAST_SHARE, 1);
}

TEST(ppo_crosses_what_her_hull_can_pass)
{
    assert_nearly_all(
        run((struct trial){"deep shoal", METHOD_PPO, CHART_SHOAL, DEEP_M, DEEP_M, 0}).crossed);
    assert_nearly_all(
        run((struct trial){"high bridge", METHOD_PPO, CHART_BRIDGE, HIGH_M, HIGH_M, 0}).crossed);
}

TEST(ppo_rounds_the_rest)
{
    assert_nearly_all(
        run((struct trial){"shallow shoal", METHOD_PPO, CHART_SHOAL, SHALLOW_M, SHALLOW_M, 0})
            .rounded);
    assert_nearly_all(
        run((struct trial){"low bridge", METHOD_PPO, CHART_BRIDGE, LOW_M, LOW_M, 0}).rounded);
    assert_nearly_all(
        run((struct trial){"deep shoal, deeper hull", METHOD_PPO, CHART_SHOAL, DEEP_M, DEEP_M, 0.6})
            .rounded);
}

TEST(she_goes_by_the_soundings_and_nothing_else_gives_the_shoal_away)
{
    assert_nearly_all(
        run((struct trial){"shallow, shown as deep", METHOD_PPO, CHART_SHOAL, SHALLOW_M, DEEP_M, 0})
            .struck);
    assert_nearly_all(
        run((struct trial){"deep, shown as shallow", METHOD_PPO, CHART_SHOAL, DEEP_M, SHALLOW_M, 0})
            .rounded);
    assert_nearly_all(
        run((struct trial){"shallow, with d3qn", METHOD_D3QN, CHART_SHOAL, SHALLOW_M, SHALLOW_M, 0})
            .struck);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ppo_crosses_what_her_hull_can_pass),
        cmocka_unit_test(ppo_rounds_the_rest),
        cmocka_unit_test(she_goes_by_the_soundings_and_nothing_else_gives_the_shoal_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
