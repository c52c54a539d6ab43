/* Whether ppo itself tells what the hull can pass. The guard is off and the pilot's chart marks
 * nothing, so the route runs straight across and the planner sees open water. The shapes are
 * lumpy polygons, and training has none. COX_SHOAL_LAYOUTS sets how many, and COX_SHOAL_ROOM_M how
 * far each depth or height is from what the hull needs. */
#include "tests/support/testing.h"

#include "common/text.h"
#include "evaluator/family/family.h"
#include "evaluator/sim/simulation.h"
#include "evolution/train/shoals.h"
#include "planner/policy/trained.h"

#define SEED 9100
#define CORNERS 16
#define LEAST_SHARE 0.95

enum room {
    TOO_LITTLE = -1,
    ENOUGH = 1,
};

struct policy_check {
    const char *name;
    enum chart_kind kind;
    enum room true_room; /* for the default hull */
    enum room shown_room;
    bool deeper_hull; /* by twice the room */
    bool unsounded;   /* d3qn sails, whose rays take no soundings */
};

/* Shares of the layouts. */
struct episode_summary {
    double crossed; /* and arrived without contact, as for the next */
    double rounded;
    double struck;
};

static double setting(const char *name, double usual)
{
    const char *text = getenv(name);
    assert_true(!text || text_to_number(text, &usual));
    return usual;
}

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

static void sail(const struct policy_check *check, const struct policy *policy, size_t layout,
                 struct episode_summary *counts)
{
    struct scenario scenario;
    family_generate(&(struct family){.kind = FAMILY_DENSE, .sea_state = FAMILY_OWN_SEA}, SEED,
                    layout, &scenario);
    struct vec2 corners[CORNERS];
    draw_outline(layout, corners);
    const struct chart_shape shape = {check->kind, CHART_AREA,           0,      0,
                                      1,           &(uint32_t){CORNERS}, corners};
    struct params params = params_default;
    params.guard_enabled = false;
    params.avoid_method = policy->method;
    const struct chart_hull hull = chart_hull_of(&params);
    const double need_m = check->kind == CHART_SHOAL ? hull.depth_m : hull.headroom_m;
    const double room_m = setting("COX_SHOAL_ROOM_M", 0.3);
    params.vessel_draught_m += check->deeper_hull ? 2 * room_m : 0;
    struct chart *seabed = chart_build(
        builder_with(&scenario, shape, need_m + (int)check->true_room * room_m), &params);
    struct chart *chart = shoals_build_unmarked(
        builder_with(&scenario, shape, need_m + (int)check->shown_room * room_m), &params);
    struct simulation *simulation = simulation_create(
        &(struct simulation_setup){.scenario = &scenario,
                                   .pilot = {.params = params, .chart = chart, .policy = policy},
                                   .seabed = seabed});
    const struct outcome *outcome = simulation_outcome(simulation);
    bool entered = false;
    while (simulation_decide(simulation) && outcome->contacts == 0) {
        entered |= chart_shape_distance_m(&shape, simulation_truth(simulation)->boat.position) < 0;
    }
    counts->struck += outcome->contacts > 0;
    counts->rounded += outcome->arrived && !entered;
    counts->crossed += outcome->arrived && entered && outcome->track_m < 1.01 * outcome->straight_m;
    simulation_destroy(simulation);
    chart_destroy(chart);
    chart_destroy(seabed);
    scenario_release(&scenario);
}

static struct episode_summary run(const struct policy_check *check)
{
    const size_t layouts = (size_t)setting("COX_SHOAL_LAYOUTS", 3);
    char path[PATH_MAX];
    text_format(path, sizeof path, SOURCE_DIR "/config/policies/%s.policy",
                check->unsounded ? "d3qn" : "ppo");
    struct error error;
    struct policy *policy = policy_load(path, &error);
    assert_succeeds(policy, error);
    struct episode_summary counts = {0};
    for (size_t layout = 0; layout < layouts; layout++) {
        sail(check, policy, layout, &counts);
    }
    policy_free(policy);
    print_message("%s: of %zu, %g crossed, %g rounded, %g struck\n", check->name, layouts,
                  counts.crossed, counts.rounded, counts.struck);
    const double total = (double)layouts;
    return (struct episode_summary){counts.crossed / total, counts.rounded / total,
                                    counts.struck / total};
}

TEST(ppo_crosses_what_the_hull_can_pass)
{
    static const struct policy_check trials[] = {
        {"deep shoal", CHART_SHOAL, ENOUGH, .shown_room = ENOUGH},
        {"high bridge", CHART_BRIDGE, ENOUGH, .shown_room = ENOUGH},
    };
    for (size_t index = 0; index < COUNT_OF(trials); index++) {
        assert_between(run(&trials[index]).crossed, LEAST_SHARE, 1);
    }
}

TEST(ppo_rounds_what_it_is_shown_that_the_hull_cannot)
{
    static const struct policy_check trials[] = {
        {"shallow shoal", CHART_SHOAL, TOO_LITTLE, .shown_room = TOO_LITTLE},
        {"low bridge", CHART_BRIDGE, TOO_LITTLE, .shown_room = TOO_LITTLE},
        {"deep shoal, deeper hull", CHART_SHOAL, ENOUGH, ENOUGH, .deeper_hull = true},
        {"deep shoal, shown as shallow", CHART_SHOAL, ENOUGH, .shown_room = TOO_LITTLE},
    };
    for (size_t index = 0; index < COUNT_OF(trials); index++) {
        assert_between(run(&trials[index]).rounded, LEAST_SHARE, 1);
    }
}

TEST(nothing_but_the_soundings_gives_a_shoal_away)
{
    static const struct policy_check trials[] = {
        {"shallow shoal, shown as deep", CHART_SHOAL, TOO_LITTLE, .shown_room = ENOUGH},
        {"shallow shoal, unsounded", CHART_SHOAL, TOO_LITTLE, TOO_LITTLE, .unsounded = true},
    };
    for (size_t index = 0; index < COUNT_OF(trials); index++) {
        assert_between(run(&trials[index]).struck, LEAST_SHARE, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ppo_crosses_what_the_hull_can_pass),
        cmocka_unit_test(ppo_rounds_what_it_is_shown_that_the_hull_cannot),
        cmocka_unit_test(nothing_but_the_soundings_gives_a_shoal_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
