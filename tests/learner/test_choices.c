/* The agents with discrete actions. */
#include "tests/support/testing.h"

#include <string.h>

#include "common/units.h"
#include "learner/agent/curiosity.h"
#include "learner/agent/trainer.h"
#include "learner/descent/weights.h"
#include "learner/network/forward.h"
#include "tests/learner/record.h"

/* As in pytorch_choices.py. */
#define BATCH ((size_t)8)
#define INPUTS ((size_t)(3 + 4 * 2 + 7 * 7 * 2))

static const struct fusion_settings fused = {16, 1, 5, {{3, 2, 4}, {2, 1, 3}}, 0};

static struct spaces spaces_with(size_t first_count, size_t second_count)
{
    return (struct spaces){.own_size = 3,
                           .action_size = 1 + (second_count > 0),
                           .choice_counts = {first_count, second_count},
                           .scan_rows = 4,
                           .scan_size = 2,
                           .scan_varies = true,
                           .picture_side = 7,
                           .picture_channels = 2};
}

static float choice_of(size_t sample, size_t salt, size_t count)
{
    return (float)((2 * sample + salt) % count);
}

static void assert_recorded(const float *values, const char *name, const char *key)
{
    json_t *records = json_load_file(SOURCE_DIR "/tests/learner/pytorch_choices.json", 0, NULL);
    assert_matches(values, 1, json_object_get(records, name), key);
    json_decref(records);
}

static void assert_scores_recorded(const struct agent *agent, const char *name)
{
    float observation[INPUTS];
    float scores[8];
    pattern(observation, INPUTS, 99, 1);
    network_infer(agent->network, agent->weights, observation, scores);
    assert_recorded(scores, name, "scores");
}

static void check_q_learning(const char *name, bool improved)
{
    const struct spaces spaces = spaces_with(5, 0);
    const struct d3qn_settings settings = {
        improved ? fused : (struct fusion_settings){.width = 16, .depth = 1},
        BATCH,
        0.01,
        1,
        0.3,
        improved,
        improved,
        0.5 * improved};
    struct error error;
    struct agent *agent = d3qn_create(&spaces, &settings, &(struct random){1}, &error);
    const size_t count = agent->network->weight_count;
    pattern(agent->state, count, 0, 0.4);
    pattern(agent->state + count, count, 0, 0.4);

    struct minibatch batch = minibatch_create(&spaces, BATCH);
    float errors[3 * BATCH];
    for (uint64_t updates = 0; updates < 3;) {
        const size_t salt = 10 * (updates + 1);
        pattern(batch.observations, BATCH * INPUTS, salt, 1);
        pattern(batch.successors, BATCH * INPUTS, salt + 1, 1);
        pattern(batch.returns, BATCH, salt + 2, 1);
        pattern(batch.weights, BATCH, salt + 3, 1);
        for (size_t sample = 0; sample < BATCH; sample++) {
            batch.actions[sample] = choice_of(sample, updates + 1, 5);
            batch.demonstrations[sample] = choice_of(sample, 4, 5);
            batch.discounts[sample] = 0.9F;
            batch.weights[sample] = fabsf(batch.weights[sample]);
        }
        agent->update(agent, &batch, (struct schedule){&updates, 1});
        memcpy(errors + (updates - 1) * BATCH, batch.errors, BATCH * sizeof *errors);
    }
    assert_recorded(errors, name, "errors");
    if (improved) {
        assert_scores_recorded(agent, name);
    }
    minibatch_destroy(&batch);
    agent->destroy(agent);
}

TEST(plain_dqn_updates_match_pytorch)
{
    check_q_learning("dqn", false);
}

TEST(double_dueling_updates_through_an_lstm_and_convolutions_match_pytorch)
{
    check_q_learning("d3qn", true);
}

TEST(clipped_updates_match_pytorch)
{
    const struct spaces spaces = spaces_with(3, 5);
    const struct ppo_settings settings = {fused, BATCH, 5,   BATCH, 0.01, 0.9,
                                          0.8,   0.1,   0.5, 0.2,   0.3,  0};
    struct error error;
    struct agent *agent = ppo_create(&spaces, &settings, &(struct random){1}, &error);
    pattern(agent->state, agent->network->weight_count, 0, 0.4);
    float observations[(BATCH + 1) * INPUTS];
    float rewards[BATCH + 1];
    pattern(observations, COUNT_OF(observations), 1, 1);
    pattern(rewards, COUNT_OF(rewards), 2, 1);

    uint64_t updates = 0;
    for (size_t index = 0; index <= BATCH; index++) {
        static const enum step_ending endings[BATCH + 1] = {
            [3] = STEP_TERMINAL, [BATCH] = STEP_CUT};
        const struct step step = {{choice_of(index, 0, 3), choice_of(index, 1, 5)},
                                  {choice_of(index, 2, 3), choice_of(index, 3, 5)},
                                  rewards[index],
                                  endings[index]};
        agent->keep(agent, observations + index * INPUTS, &step);
        if (step.ending != STEP_CONTINUES) {
            const double loss = agent->digest(agent, (struct schedule){&updates, 1});
            assert_int_equal(isnan(loss) != 0, index < BATCH);
        }
    }
    assert_int_equal(updates, 5);
    assert_scores_recorded(agent, "ppo");
    agent->destroy(agent);
}

/* Each action moves a point its own way, but in the last sample the point is carried off. */
TEST(curiosity_is_surprised_only_by_what_it_has_not_seen)
{
    const struct spaces spaces = {.own_size = 1, .action_size = 1, .choice_counts = {2}};
    struct random random = {1};
    struct curiosity *curiosity = curiosity_create(&spaces, BATCH);
    float *block = floats_new(curiosity_state_count(curiosity));
    curiosity_start(curiosity, block, &random);
    float surprises[BATCH];
    for (int left = 600; left >= 0; left--) {
        for (size_t sample = 0; sample < BATCH; sample++) {
            const float action = (float)(sample % 2);
            const float place = (float)random_uniform(&random, -0.5, 0.5);
            const float move = left == 0 && sample + 1 == BATCH ? -2 : action - 0.5F;
            curiosity_load(curiosity, sample, (const float[]){place, place + move}, &action);
        }
        curiosity_learn(curiosity, 0.002, surprises);
    }
    for (size_t sample = 0; sample + 1 < BATCH; sample++) {
        assert_true(surprises[BATCH - 1] > 20 * surprises[sample]);
    }
    curiosity_destroy(curiosity);
    free(block);
}

/* The door to take shows only in the scan in odd episodes, and only in the picture in even ones. */
static enum episode_end play_doors(const struct environment *environment, struct episode *episode)
{
    const struct spaces *spaces = &environment->spaces;
    struct random random = random_stream(episode->number, episode->evaluation ? "test" : "train");
    const size_t door = random_index(&random, 3);
    float observation[INPUTS] = {0};
    if (episode->number % 2) {
        float *row = observation + spaces_scan_start(spaces) + 2 * random_index(&random, 4);
        row[0] = 1;
        row[1] = 2 * ((float)door - 1);
    } else {
        observation[spaces_picture_start(spaces) + 2 * (7 * (2 * door + 1) + 3)] = 3;
    }
    float action;
    episode->act(episode, observation, NULL, &action);
    episode->reward(episode, (size_t)action == door);
    return (size_t)action == door ? EPISODE_SUCCESS : EPISODE_FAILURE;
}

static struct episode_summary train_doors(enum agent_kind kind, int steps, size_t threads)
{
    const struct environment environment = {spaces_with(3, 0), 1, play_doors};
    const struct fusion_settings shape = {16, 1, 8, {{3, 2, 8}}, 0};
    const struct trainer_settings settings = {
        .kind = kind,
        .d3qn = {shape, 16, 0.01, 1, 0.2, true, true, 0},
        .ppo = {shape, 64, 2, 16, 0.01, 0.9, 0.9, 0.2, 0.5, 0.02, 0, 0},
        .replay = {500, 1, 0.9, true, true},
        .epsilon = {1, 0.2, 0.5},
        .steps = steps,
        .episodes_per_round = 16,
        .updates_per_step = 0.2,
        .final_pace = 0.5,
        .evaluation_episodes = 60,
    };
    struct error error;
    struct trainer *trainer = trainer_create(&environment, &settings, 1, threads, &error);
    assert_between(trainer_evaluate(trainer).success_share, 0, 0.7);
    while (trainer_counts(trainer)->steps < (uint64_t)steps) {
        trainer_round(trainer);
    }
    const struct episode_summary summary = trainer_evaluate(trainer);
    trainer_destroy(trainer);
    return summary;
}

TEST(both_agents_learn_from_the_scan_and_the_picture_by_reward_alone)
{
    assert_near(train_doors(AGENT_D3QN, 4000, 1).success_share, 1, 0);
    assert_near(train_doors(AGENT_PPO, 2500, 2).success_share, 1, 0);
}

TEST(the_papers_sizes_fit_and_a_kernel_wider_than_its_picture_does_not)
{
    const struct spaces rover = {.own_size = 4,
                                 .action_size = 1,
                                 .choice_counts = {11},
                                 .scan_rows = 360,
                                 .scan_size = 1,
                                 .picture_side = 80,
                                 .picture_channels = 4};
    const struct fusion_settings full = {512, 1, 512, {{8, 4, 32}, {4, 2, 64}, {3, 1, 64}}, 0};
    struct fusion fusion;
    struct error error;
    assert_succeeds(fusion_build(&fusion, &rover, &full, FUSION_SHARED_VALUE, &error), error);
    const struct spaces small = spaces_with(3, 0);
    assert_false(fusion_build(&fusion, &small, &full, FUSION_SHARED_VALUE, &error));
    assert_contains(error.message, "wider than its picture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_dqn_updates_match_pytorch),
        cmocka_unit_test(double_dueling_updates_through_an_lstm_and_convolutions_match_pytorch),
        cmocka_unit_test(clipped_updates_match_pytorch),
        cmocka_unit_test(curiosity_is_surprised_only_by_what_it_has_not_seen),
        cmocka_unit_test(both_agents_learn_from_the_scan_and_the_picture_by_reward_alone),
        cmocka_unit_test(the_papers_sizes_fit_and_a_kernel_wider_than_its_picture_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
