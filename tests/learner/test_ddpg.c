#include "tests/support/testing.h"

#include <string.h>

#include "common/units.h"
#include "learner/agent/trainer.h"
#include "learner/network/forward.h"
#include "tests/learner/record.h"

/* Sets one network's weights and target in the agent's state, and returns where the next begins. */
static float *set_weights(float *state, const struct network *network, size_t salt)
{
    for (int index = 0; index < network->layer_count; index++) {
        const struct layer *layer = &network->layers[index];
        if (layer->kind == LAYER_DENSE) {
            const size_t inputs = network->layers[layer->from].width;
            pattern(state + layer->weights_at, (inputs + 1) * layer->width, salt++,
                    1 / sqrt((double)inputs));
        }
    }
    memcpy(state + network->weight_count, state, network->weight_count * sizeof *state);
    return state + 4 * network->weight_count;
}

static void fill_batch(struct minibatch *batch, const struct spaces *spaces, size_t salt)
{
    pattern(batch->observations, batch->size * spaces_observation_size(spaces), salt, 1);
    pattern(batch->successors, batch->size * spaces_observation_size(spaces), salt + 1, 1);
    pattern(batch->actions, batch->size * spaces->action_size, salt + 2, 1);
    pattern(batch->demonstrations, batch->size * spaces->action_size, salt + 3, 1);
    pattern(batch->returns, batch->size, salt + 4, 1);
    pattern(batch->discounts, batch->size, salt + 5, 1);
    pattern(batch->weights, batch->size, salt + 6, 1);
    for (size_t index = 0; index < batch->size; index++) {
        batch->discounts[index] = fabsf(batch->discounts[index]);
        batch->weights[index] = fabsf(batch->weights[index]);
    }
}

static void check_against_pytorch(const char *name, bool everything)
{
    json_t *fixture = json_load_file(SOURCE_DIR "/tests/learner/pytorch_updates.json", 0, NULL);
    const json_t *record = json_object_get(fixture, name);
    const struct spaces spaces = {3, 5, 4, 2, .items_are_options = true};
    const struct ddpg_settings settings = {
        .shape = {16, 2, 16, everything, everything, everything},
        .batch = 6,
        .actor_rate = 0.01,
        .critic_rate = 0.01,
        .target_rate = 0.3,
        .twin_critics = everything,
        .value_weight = 2,
        .demonstration_weight = 0.5,
        .slope_limit = INFINITY,
    };
    struct random random = {1};
    struct error error;
    struct agent *agent = ddpg_create(&spaces, &settings, &random, &error);
    const struct network critic = shape_critic(&spaces, &settings.shape);
    float *state = set_weights(set_weights(agent->state, agent->network, 0), &critic, 20);
    if (everything) {
        set_weights(state, &critic, 40);
    }

    struct minibatch batch = minibatch_create(&spaces, 6);
    for (size_t number = 1; number <= 3; number++) {
        const json_t *update = json_array_get(json_object_get(record, "updates"), number - 1);
        fill_batch(&batch, &spaces, 10 * number);
        agent->update(agent, &batch, (struct schedule){&(uint64_t){number - 1}, 1});
        assert_matches(batch.errors, 1, update, "errors");
        for (size_t sample = 0; sample < batch.size; sample++) {
            network_infer(agent->network, agent->weights,
                          batch.observations + sample * spaces_observation_size(&spaces),
                          batch.actions + sample * spaces.action_size);
        }
        assert_matches(batch.actions, 1, update, "actions");
    }
    assert_matches(agent->state + 2 * agent->network->weight_count, 23, record,
                   "every_23rd_moment");
    minibatch_destroy(&batch);
    agent->destroy(agent);
    json_decref(fixture);
}

TEST(plain_updates_match_pytorch)
{
    check_against_pytorch("plain", false);
}

TEST(updates_with_attention_options_and_twin_critics_match_pytorch)
{
    check_against_pytorch("options", true);
}

/* A point on a line must come to the origin. Three moves are on offer, but any may be made. */
static enum episode_end play_homing(const struct environment *environment, struct episode *episode)
{
    struct random random = random_stream(episode->number, episode->evaluation ? "test" : "train");
    double place = random_uniform(&random, 0.5, 1) * (episode->number % 2 ? 1 : -1);
    for (size_t step = 0; step < environment->max_steps; step++) {
        const float observation[] = {(float)place, -1, 0, 1};
        float action;
        episode->act(episode, observation, NULL, &action);
        place += 0.15 * action;
        episode->reward(episode, -fabs(place));
        if (fabs(place) < 0.1) {
            return EPISODE_SUCCESS;
        }
    }
    return EPISODE_TIME_OUT;
}

static struct episode_summary train_homing(struct shape_settings shape, int steps, uint64_t seed,
                                           size_t threads)
{
    const struct environment environment = {
        {1, 3, 1, 1, .items_are_options = true}, 12, play_homing};
    const struct trainer_settings settings = {
        .ddpg = {shape, 16, 0.0003, 0.005, 0.05, .value_weight = 1, .slope_limit = 1},
        .replay = {1000, 2, 0.9, .prioritised = true},
        .steps = steps,
        .warm_up_steps = 200,
        .episodes_per_round = 4,
        .updates_per_step = 0.5,
        .noise = 1,
        .correlated_noise = true,
        .final_pace = 1,
        .evaluation_episodes = 20,
    };
    struct error error;
    struct trainer *trainer = trainer_create(&environment, &settings, seed, threads, &error);
    assert_near(trainer_evaluate(trainer).success_share, 0, 0.5);
    while (trainer_counts(trainer)->steps < (uint64_t)steps) {
        trainer_round(trainer);
    }
    const struct episode_summary summary = trainer_evaluate(trainer);
    trainer_destroy(trainer);
    return summary;
}

/* Bare DDPG now and then saturates before its critic knows better, and always goes one way. Which
 * seeds do so depends on the processor's rounding, so each shape may try several. */
TEST(every_shape_learns_from_the_critic_alone)
{
    const struct shape_settings shapes[] = {{16, 2, 16, false, false, false},
                                            {16, 1, 16, true, false, false},
                                            {16, 1, 16, false, true, false},
                                            {16, 1, 16, true, false, true}};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        double success_share = 0;
        for (uint64_t seed = 1; seed <= 5 && success_share < 0.95; seed++) {
            success_share = train_homing(shapes[index], 4000, seed, 1).success_share;
        }
        assert_between(success_share, 0.95, 1);
    }
}

TEST(threads_do_not_change_the_result)
{
    const struct shape_settings shape = {.width = 16, .depth = 2};
    assert_true(train_homing(shape, 400, 1, 1).mean_return ==
                train_homing(shape, 400, 1, 3).mean_return);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_updates_match_pytorch),
        cmocka_unit_test(updates_with_attention_options_and_twin_critics_match_pytorch),
        cmocka_unit_test(every_shape_learns_from_the_critic_alone),
        cmocka_unit_test(threads_do_not_change_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
