#include "learner/agent/player.h"

#include <assert.h>
#include <string.h>

#include "learner/agent/choices.h"
#include "learner/descent/product.h"
#include "learner/descent/weights.h"
#include "learner/network/forward.h"

static const float *answer(const struct player *player, const float *observation)
{
    const struct pass pass = {player->network, player->weights, 1, player->values,
                              product_fastest()};
    return pass_answer(&pass, observation);
}

static void explore(struct player *player, const float *observation, const float *demonstration,
                    float *action)
{
    const struct spaces *spaces = &player->environment->spaces;
    struct random *random = &player->noise.random;
    if (player->draws_choices) {
        choices_draw(spaces, answer(player, observation), random, action);
        return;
    }
    if (player->follows_teacher) {
        memcpy(action, demonstration, spaces->action_size * sizeof *action);
    } else {
        spaces_best_action(spaces, answer(player, observation), action);
    }
    if (spaces_are_discrete(spaces)) {
        choices_blunder(spaces, player->epsilon, random, action);
    } else {
        noise_add(&player->noise, action, spaces->action_size);
    }
}

static void act(struct episode *episode, const float *observation, const float *demonstration,
                float *action)
{
    struct player *player = (struct player *)episode;
    const struct spaces *spaces = &player->environment->spaces;
    if (episode->evaluation) {
        spaces_best_action(spaces, answer(player, observation), action);
        return;
    }
    explore(player, observation, demonstration, action);
    assert(player->step_count < player->environment->max_steps);
    const size_t size = spaces_observation_size(spaces);
    memcpy(player->observations + player->step_count * size, observation, size * sizeof(float));
    struct step *step = &player->steps[player->step_count++];
    *step = (struct step){.ending = STEP_CONTINUES};
    memcpy(step->action, action, spaces->action_size * sizeof *action);
    if (episode->taught) {
        memcpy(step->demonstration, demonstration, spaces->action_size * sizeof *action);
    }
}

static void reward(struct episode *episode, double amount)
{
    struct player *player = (struct player *)episode;
    player->total_reward += amount;
    if (player->step_count > 0) {
        player->steps[player->step_count - 1].reward += (float)amount;
    }
}

void player_play(struct player *player)
{
    player->episode.act = act;
    player->episode.reward = reward;
    player->values = floats_new(player->network->value_count);
    player->end = player->environment->play(player->environment, &player->episode);
    free(player->values);
}
