#include "learner/agent/shapes.h"

/* The two branches, as in the APF-DDPG paper. */
#define SENSED_BRANCH_WIDTH 128
#define OWN_BRANCH_WIDTH 32
#define JOINED_WIDTH 64

#define ATTENTION_WIDTH ((size_t)16)

/* The mean of two good options can be a bad one, such as straight on between port and starboard, so
 * the actor's softmax is this much sharper than the odds that its scores stand for. */
#define OPTION_SHARPNESS 4.0F

/* The critic reads the options through a Gaussian window of deviation 0.06 around the action. */
#define WINDOW_GAIN 140.0F

struct network_draft {
    struct network network;
    const struct spaces *spaces;
    const struct shape_settings *settings;
    int action; /* LAYER_NONE in an actor */
};

static int linear(struct network_draft *draft, int from, int with, size_t width)
{
    return network_dense(&draft->network, from, with, width, ACTIVATION_LINEAR);
}

static int relu(struct network_draft *draft, int from, int with, size_t width)
{
    return network_dense(&draft->network, from, with, width, ACTIVATION_RELU);
}

static int vector_input(struct network_draft *draft, size_t first, size_t size)
{
    return network_observation(&draft->network, first, 1, size, 0);
}

/* The first `width` values of each item. */
static int item_input(struct network_draft *draft, size_t width)
{
    const struct spaces *spaces = draft->spaces;
    return network_observation(&draft->network, spaces->own_size, spaces->item_count, width,
                               spaces->item_size);
}

/* What the action adds to the first layer that sees it. */
static int action_term(struct network_draft *draft, size_t width)
{
    return draft->action == LAYER_NONE ? LAYER_NONE
                                       : linear(draft, draft->action, LAYER_NONE, width);
}

static int own_branch(struct network_draft *draft, int with, size_t width)
{
    int own = vector_input(draft, 0, draft->spaces->own_size);
    if (draft->settings->branches) {
        own = relu(draft, own, LAYER_NONE, OWN_BRANCH_WIDTH);
    }
    return linear(draft, own, with, width);
}

/* A code for each item, which knows the agent's own state too. */
static int encode_items(struct network_draft *draft)
{
    const size_t width = (size_t)draft->settings->item_width;
    const int own = own_branch(draft, LAYER_NONE, width);
    int codes = relu(draft, item_input(draft, draft->spaces->item_size), own, width);
    if (draft->settings->attention) {
        const int parts = linear(draft, codes, LAYER_NONE, 3 * ATTENTION_WIDTH);
        codes = linear(draft, network_self_attention(&draft->network, parts), codes, width);
    }
    return relu(draft, codes, LAYER_NONE, width);
}

static int score_items(struct network_draft *draft, int codes)
{
    return linear(draft, codes, LAYER_NONE, 1);
}

/* The own branch, the sensed branch and any action, summed into one vector. */
static int join_branches(struct network_draft *draft)
{
    const struct spaces *spaces = draft->spaces;
    struct network *network = &draft->network;
    int joined = own_branch(draft, action_term(draft, JOINED_WIDTH), JOINED_WIDTH);
    int sensed;
    if (draft->settings->attention || draft->settings->options) {
        const int codes = encode_items(draft);
        sensed = network_pool(network, codes, score_items(draft, codes), 1);
        if (draft->settings->options) {
            const int options = item_input(draft, spaces->action_size);
            const int nearness = network_nearness(network, options, draft->action);
            joined = linear(draft, network_pool(network, codes, nearness, WINDOW_GAIN), joined,
                            JOINED_WIDTH);
        }
    } else {
        sensed = vector_input(draft, spaces->own_size, spaces->item_count * spaces->item_size);
        sensed = relu(draft, sensed, LAYER_NONE, SENSED_BRANCH_WIDTH);
    }
    return linear(draft, sensed, joined, JOINED_WIDTH);
}

static int trunk(struct network_draft *draft)
{
    const struct shape_settings *settings = draft->settings;
    const size_t width = (size_t)settings->width;
    int layer;
    if (settings->branches || settings->attention || settings->options) {
        layer = relu(draft, join_branches(draft), LAYER_NONE, width);
    } else {
        const int action = action_term(draft, width);
        layer = relu(draft, vector_input(draft, 0, draft->network.observation_size), action, width);
    }
    for (int depth = 1; depth < settings->depth; depth++) {
        layer = relu(draft, layer, LAYER_NONE, width);
    }
    return layer;
}

static struct network_draft begin(const struct spaces *spaces,
                                  const struct shape_settings *settings)
{
    return (struct network_draft){
        {.observation_size = spaces_observation_size(spaces)}, spaces, settings, LAYER_NONE};
}

struct network shape_actor(const struct spaces *spaces, const struct shape_settings *settings)
{
    struct network_draft draft = begin(spaces, settings);
    if (settings->options) {
        const int scores = score_items(&draft, encode_items(&draft));
        network_pool(&draft.network, item_input(&draft, spaces->action_size), scores,
                     OPTION_SHARPNESS);
    } else {
        network_dense(&draft.network, trunk(&draft), LAYER_NONE, spaces->action_size,
                      ACTIVATION_TANH);
    }
    return draft.network;
}

struct network shape_critic(const struct spaces *spaces, const struct shape_settings *settings)
{
    struct network_draft draft = begin(spaces, settings);
    draft.action = network_action(&draft.network, spaces->action_size);
    linear(&draft, trunk(&draft), LAYER_NONE, 1);
    return draft.network;
}
