#include "evolution/train/task.h"

#include "evolution/train/shoals.h"
#include "planner/policy/view.h"

#define MAX_STEPS 10000

/* The learner at the helm for one episode. */
struct helm {
    struct policy policy;
    const struct task *task;
    struct episode *episode;
    const struct scene *scene;
    struct simulation *simulation;
    struct reward reward;
    size_t steps;
    int decisions_held; /* still to come before the next step */
};

static void take_step(struct helm *helm, struct rollout *rollout, const struct scorer *scorer,
                      const struct situation *truly, struct sailed_plan *sailed)
{
    struct episode *episode = helm->episode;
    const struct task_settings *settings = &helm->task->settings;
    struct view view;
    float demonstration[ACTION_MAX_SIZE];
    float action[ACTION_MAX_SIZE];
    rollout_search(rollout, scorer, sailed);
    const float *observation =
        view_open(&view, settings->method, rollout, scorer, settings->boat_frame);
    if (episode->taught) {
        view_encode(&view,
                    helm->scene->seabed ? shoals_detour(truly, &view.options)
                                        : view.options.cheapest,
                    demonstration);
    }
    episode->act(episode, observation, episode->taught ? demonstration : NULL, action);
    helm->steps++;

    const int decisions = episode->evaluation ? 1 : settings->decisions_per_step;
    const size_t chosen = view_decode(&view, action);
    view_adopt(&view, chosen, rollout, sailed);
    helm->decisions_held = decisions - 1;
    episode->reward(episode, reward_plan(&helm->reward, &view.options.items[chosen],
                                         decisions * PILOT_STEPS_PER_DECISION * PILOT_STEP_S));
}

static bool plan(const struct policy *policy, struct rollout *rollout, const struct scorer *scorer,
                 struct sailed_plan *sailed)
{
    struct helm *helm = (struct helm *)policy;
    /* The teacher and the reward know of unmarked shoals, and the learner does not. */
    struct situation truly = *scorer->situation;
    truly.waters.chart = helm->scene->seabed ? helm->scene->seabed : truly.waters.chart;
    helm->episode->reward(helm->episode,
                          reward_sailing(&helm->reward, &truly, simulation_truth(helm->simulation),
                                         simulation_outcome(helm->simulation)));
    if (helm->decisions_held > 0) {
        helm->decisions_held--;
        plan_pass_time(&rollout->plan, truly.time_s);
        rollout_adopt(rollout, scorer, rollout->plan, sailed);
    } else {
        take_step(helm, rollout, scorer, &truly, sailed);
    }
    return true;
}

static enum episode_end sail(struct helm *helm)
{
    const struct outcome *outcome = simulation_outcome(helm->simulation);
    while (simulation_decide(helm->simulation) && outcome->contacts == 0 &&
           helm->steps < MAX_STEPS) {
    }
    helm->episode->reward(helm->episode, reward_ending(outcome));
    if (outcome->contacts > 0) {
        return EPISODE_FAILURE;
    }
    return outcome->arrived ? EPISODE_SUCCESS : EPISODE_TIME_OUT;
}

static enum episode_end play(const struct environment *environment, struct episode *episode)
{
    const struct task *task = (const struct task *)environment;
    struct random random = random_stream(episode->seed ^ (episode->number << 32),
                                         episode->evaluation ? "evaluation" : "training");
    struct scene scene;
    scene_draw(&scene, &task->settings.scenes, &task->vessel, episode->difficulty, &random);
    struct helm helm = {.policy = {.method = method_name(task->settings.method), .plan = plan},
                        .task = task,
                        .episode = episode,
                        .scene = &scene,
                        .reward = {.settings = &task->settings.reward}};
    helm.simulation = scene_embark(&scene, &helm.policy, false);
    const enum episode_end end = sail(&helm);
    simulation_destroy(helm.simulation);
    scene_release(&scene);
    return end;
}

struct task task_for(const struct task_settings *settings, const struct params *vessel)
{
    return (struct task){{*method_spaces(settings->method), MAX_STEPS, play}, *settings, *vessel};
}
