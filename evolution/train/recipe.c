#include "evolution/train/recipe.h"

#include "common/document.h"
#include "common/file.h"
#include "common/text.h"
#include "planner/policy/sensors.h"

#define SWITCH(name, member)                                 \
    {                                                        \
        name, FIELD_OF(struct recipe, member, FIELD_BOOLEAN) \
    }
#define COUNT(name, member, low, high)                                                    \
    {                                                                                     \
        name, FIELD_OF(struct recipe, member, FIELD_INTEGER), .min = (low), .max = (high) \
    }
#define NUMBER(name, member, low, high)                                                  \
    {                                                                                    \
        name, FIELD_OF(struct recipe, member, FIELD_NUMBER), .min = (low), .max = (high) \
    }

#define RUN_FIELDS                                                   \
    COUNT("steps", trainer.steps, 1, 1e9),                           \
        COUNT("environments", trainer.episodes_per_round, 1, 64),    \
        COUNT("decisions_per_step", task.decisions_per_step, 1, 20), \
        SWITCH("network.boat_frame", task.boat_frame)

#define TASK_FIELDS                                                       \
    SWITCH("reward.potential", task.reward.potential),                    \
        SWITCH("reward.threat", task.reward.threat),                      \
        SWITCH("reward.heading", task.reward.heading),                    \
        SWITCH("reward.backwards", task.reward.backwards),                \
        SWITCH("reward.rules", task.reward.rules),                        \
        NUMBER("reward.helm", task.reward.helm, 0, 100),                  \
        SWITCH("scenes.curriculum", trainer.curriculum),                  \
        NUMBER("scenes.harbour_share", task.scenes.harbour_share, 0, 1),  \
        NUMBER("scenes.crowded_share", task.scenes.crowded_share, 0, 1),  \
        COUNT("scenes.least_hazards", task.scenes.least_hazards, 0, 200), \
        COUNT("scenes.most_hazards", task.scenes.most_hazards, 0, 200),   \
        NUMBER("scenes.varied_share", task.scenes.varied_share, 0, 1),    \
        NUMBER("scenes.fleet_share", task.scenes.fleet_share, 0, 1),      \
        COUNT("evaluation.count", evaluations, 1, 1000),                  \
        COUNT("evaluation.episodes", trainer.evaluation_episodes, 1, 10000)

#define CONVOLUTION_FIELDS(name, index)                                                        \
    COUNT(name ".kernel", trainer.d3qn.shape.convolutions[index].kernel, 1, PICTURE_SIDE),     \
        COUNT(name ".stride", trainer.d3qn.shape.convolutions[index].stride, 1, PICTURE_SIDE), \
        COUNT(name ".channels", trainer.d3qn.shape.convolutions[index].channels, 0, 256)

#define FUSION_FIELDS(agent)                                                     \
    COUNT("network.width", trainer.agent.shape.width, 4, 1024),                  \
        COUNT("network.depth", trainer.agent.shape.depth, 1, 8),                 \
        COUNT("network.memory", trainer.agent.shape.memory, 0, 512),             \
        COUNT("network.option_width", trainer.agent.shape.option_width, 0, 128), \
        COUNT("learning.batch", trainer.agent.batch, 1, 2048),                   \
        NUMBER("learning.rate", trainer.agent.rate, 1e-7, 0.1),                  \
        NUMBER("learning.final_pace", trainer.final_pace, 0, 1),                 \
        NUMBER("learning.demonstration_weight", trainer.agent.demonstration_weight, 0, 1000)

static const struct field ddpg_fields[] = {
    RUN_FIELDS,
    SWITCH("network.branches", trainer.ddpg.shape.branches),
    SWITCH("network.attention", trainer.ddpg.shape.attention),
    SWITCH("network.options", trainer.ddpg.shape.options),
    COUNT("network.width", trainer.ddpg.shape.width, 4, 1024),
    COUNT("network.depth", trainer.ddpg.shape.depth, 1, 8),
    COUNT("network.option_width", trainer.ddpg.shape.item_width, 4, 128),

    COUNT("learning.batch", trainer.ddpg.batch, 1, 2048),
    NUMBER("learning.updates_per_step", trainer.updates_per_step, 0.001, 20),
    COUNT("learning.warm_up_steps", trainer.warm_up_steps, 0, 1e7),
    NUMBER("learning.actor_rate", trainer.ddpg.actor_rate, 1e-7, 0.1),
    NUMBER("learning.critic_rate", trainer.ddpg.critic_rate, 1e-7, 0.1),
    NUMBER("learning.final_pace", trainer.final_pace, 0, 1),
    NUMBER("learning.target_rate", trainer.ddpg.target_rate, 1e-5, 1),
    NUMBER("learning.discount", trainer.replay.discount, 0, 0.9999),
    COUNT("learning.return_steps", trainer.replay.return_steps, 1, 100),
    SWITCH("learning.twin_critics", trainer.ddpg.twin_critics),
    NUMBER("learning.value_weight", trainer.ddpg.value_weight, 0, 1000),
    NUMBER("learning.slope_limit", trainer.ddpg.slope_limit, 0.001, 1e6),
    NUMBER("learning.demonstration_weight", trainer.ddpg.demonstration_weight, 0, 1000),

    COUNT("replay.capacity", trainer.replay.capacity, 100, 2e6),
    SWITCH("replay.prioritised", trainer.replay.prioritised),
    NUMBER("noise.deviation", trainer.noise, 0, 2),
    SWITCH("noise.correlated", trainer.correlated_noise),

    TASK_FIELDS,
    {0},
};

static const struct field d3qn_fields[] = {
    RUN_FIELDS,
    FUSION_FIELDS(d3qn),
    CONVOLUTION_FIELDS("convolution_1", 0),
    CONVOLUTION_FIELDS("convolution_2", 1),
    CONVOLUTION_FIELDS("convolution_3", 2),
    SWITCH("network.dueling", trainer.d3qn.dueling),
    SWITCH("learning.double", trainer.d3qn.doubled),
    NUMBER("learning.updates_per_step", trainer.updates_per_step, 0.001, 20),
    COUNT("learning.warm_up_steps", trainer.warm_up_steps, 0, 1e7),
    COUNT("learning.target_period", trainer.d3qn.target_period, 1, 1e6),
    NUMBER("learning.target_rate", trainer.d3qn.target_rate, 1e-5, 1),
    NUMBER("learning.discount", trainer.replay.discount, 0, 0.9999),
    COUNT("learning.return_steps", trainer.replay.return_steps, 1, 100),
    COUNT("replay.capacity", trainer.replay.capacity, 100, 2e6),
    SWITCH("replay.prioritised", trainer.replay.prioritised),
    SWITCH("replay.ranked", trainer.replay.ranked),
    NUMBER("epsilon.first", trainer.epsilon.first, 0, 1),
    NUMBER("epsilon.last", trainer.epsilon.last, 0, 1),
    NUMBER("epsilon.share", trainer.epsilon.share, 0, 1),
    SWITCH("reward.foresight", task.reward.foresight),
    TASK_FIELDS,
    {0},
};

static const struct field ppo_fields[] = {
    RUN_FIELDS,
    FUSION_FIELDS(ppo),
    COUNT("learning.horizon", trainer.ppo.horizon, 2, 1e6),
    COUNT("learning.epochs", trainer.ppo.epochs, 1, 100),
    NUMBER("learning.discount", trainer.ppo.discount, 0, 0.9999),
    NUMBER("learning.trace", trainer.ppo.trace, 0, 1),
    NUMBER("learning.clip", trainer.ppo.clip, 0.001, 1),
    NUMBER("learning.value_weight", trainer.ppo.value_weight, 0, 1000),
    NUMBER("learning.entropy_weight", trainer.ppo.entropy_weight, 0, 10),
    SWITCH("reward.foresight", task.reward.foresight),
    NUMBER("scenes.shoal_share", task.scenes.shoal_share, 0, 1),
    NUMBER("reward.curiosity", trainer.ppo.curiosity, 0, 100),
    TASK_FIELDS,
    {0},
};

static const struct {
    enum agent_kind kind;
    const struct field *fields;
} agents[METHOD_COUNT] = {
    [METHOD_DDPG] = {AGENT_DDPG, ddpg_fields},
    [METHOD_D3QN] = {AGENT_D3QN, d3qn_fields},
    [METHOD_PPO] = {AGENT_PPO, ppo_fields},
};

static const struct field *fields_of(const struct recipe *recipe)
{
    return agents[recipe->task.method].fields;
}

static bool check(const struct recipe *recipe, struct error *error)
{
    const struct scene_settings *scenes = &recipe->task.scenes;
    return scenes->least_hazards <= scenes->most_hazards ||
           error_input(error, "scenes.least_hazards, %d, is over scenes.most_hazards, %d",
                       scenes->least_hazards, scenes->most_hazards);
}

static bool read_file(struct recipe *recipe, const char *path, struct error *error)
{
    struct document document;
    if (!document_open(&document, path, error)) {
        return false;
    }
    const bool read =
        document_read(&document, document_root(&document), fields_of(recipe), recipe, error);
    document_close(&document);
    return read && (check(recipe, error) || error_context(error, "%s", path));
}

/* A setting that has come since keeps its default. */
static bool read_recorded(struct recipe *recipe, const json_t *recorded, struct error *error)
{
    for (const struct field *field = fields_of(recipe); field->name; field++) {
        char *text = json_dumps(json_object_get(recorded, field->name), JSON_ENCODE_ANY);
        const bool read = !text || field_parse(field, text, recipe, error);
        free(text);
        if (!read) {
            return error_context(error, "the policy's setting %s", field->name);
        }
    }
    return check(recipe, error);
}

bool recipe_load(struct recipe *recipe, enum method method, const json_t *recorded,
                 const char *path, struct error *error)
{
    char shipped[PATH_MAX];
    char name[32];
    text_format(name, sizeof name, "training/%s.yaml", method_name(method));
    file_shipped_path(shipped, name);
    *recipe = (struct recipe){.trainer.kind = agents[method].kind,
                              .task = {.method = method, .reward.foresight = true}};
    return read_file(recipe, shipped, error) && read_recorded(recipe, recorded, error) &&
           (!path || read_file(recipe, path, error));
}

void recipe_set_steps(struct recipe *recipe, int steps)
{
    struct trainer_settings *trainer = &recipe->trainer;
    const double share = lesser((double)steps / trainer->steps, 1);
    trainer->steps = steps;
    trainer->warm_up_steps = (int)(share * trainer->warm_up_steps);
    trainer->ppo.horizon = (int)lesser(trainer->ppo.horizon, steps);
    trainer->evaluation_episodes = (int)ceil(sqrt(share) * trainer->evaluation_episodes);
    recipe->evaluations = (int)ceil(sqrt(share) * recipe->evaluations);
}

json_t *recipe_to_json(const struct recipe *recipe)
{
    json_t *json = json_object();
    for (const struct field *field = fields_of(recipe); field->name; field++) {
        char value[32];
        field_format(field, recipe, value, sizeof value);
        json_object_set_new(json, field->name, json_loads(value, JSON_DECODE_ANY, NULL));
    }
    return json;
}
