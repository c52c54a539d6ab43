/* The shape of a network: building it, checking it and storing it. */
#include "learner/network/network.h"

#include <math.h>
#include <string.h>

#include "learner/network/lstm.h"

/* Layers start on a cache line. */
#define VALUE_ALIGNMENT 16

static const char *const kind_names[LAYER_KIND_COUNT] = {"observation",    "action",   "dense",
                                                         "self-attention", "nearness", "pool",
                                                         "lstm",           "patches",  "flatten"};
static const char *const activation_names[ACTIVATION_COUNT] = {"linear", "relu", "tanh", "sigmoid"};

/* A source that does not exist has no rows, which no layer accepts. */
static const struct layer *source(const struct network *network, int index)
{
    static const struct layer absent;
    return index >= 0 && index < network->layer_count ? &network->layers[index] : &absent;
}

static bool fit_patches(const struct layer *picture, struct layer *layer)
{
    const size_t side = (size_t)sqrt((double)picture->rows);
    if (side * side != picture->rows || layer->kernel > side || layer->step == 0) {
        return false;
    }
    const size_t across = (side - layer->kernel) / layer->step + 1;
    layer->rows = across * across;
    layer->width = layer->kernel * layer->kernel * picture->width;
    return true;
}

/* Sets the sizes that follow from the layer's sources, and says whether those suit it. */
static bool fit(const struct network *network, struct layer *layer)
{
    const struct layer *from = source(network, layer->from);
    const struct layer *with = source(network, layer->with);
    switch (layer->kind) {
    case LAYER_OBSERVATION:
        return layer->first + (layer->rows - 1) * layer->step + layer->width <=
               network->observation_size;
    case LAYER_ACTION:
        layer->rows = 1;
        return true;
    case LAYER_DENSE:
        layer->rows = from->rows;
        return layer->with == LAYER_NONE ||
               (with->width == layer->width && (with->rows == 1 || with->rows == from->rows));
    case LAYER_SELF_ATTENTION:
        layer->rows = from->rows;
        layer->width = from->width / 3;
        layer->gain = 1 / sqrtf((float)layer->width);
        return from->width % 3 == 0 && layer->width <= MATRIX_MAX_SIDE &&
               from->rows <= MATRIX_MAX_SIDE;
    case LAYER_NEARNESS:
        layer->rows = from->rows;
        layer->width = 1;
        return with->rows == 1 && with->width == from->width;
    case LAYER_POOL:
        layer->rows = 1;
        layer->width = from->width;
        return with->rows == from->rows && with->width == 1 && layer->gain > 0 &&
               from->rows <= MATRIX_MAX_SIDE;
    case LAYER_LSTM:
        layer->rows = 1;
        layer->width = from->width / LSTM_GATE_COUNT;
        return from->width % LSTM_GATE_COUNT == 0 &&
               (layer->with == LAYER_NONE || (with->rows == from->rows && with->width == 1));
    case LAYER_PATCHES:
        return fit_patches(from, layer);
    case LAYER_FLATTEN:
        layer->rows = 1;
        layer->width = from->rows * from->width;
        return true;
    default:
        return false;
    }
}

static size_t reserve_values(struct network *network, size_t count)
{
    const size_t start = network->value_count;
    network->value_count += (count + VALUE_ALIGNMENT - 1) / VALUE_ALIGNMENT * VALUE_ALIGNMENT;
    return start;
}

static int add(struct network *network, struct layer layer)
{
    if (network->layer_count == NETWORK_MAX_LAYERS || !fit(network, &layer) || layer.rows == 0 ||
        layer.rows > NETWORK_MAX_ROWS || layer.width == 0 || layer.width > NETWORK_MAX_WIDTH) {
        network->invalid = true;
        return LAYER_NONE;
    }
    const struct layer *from = source(network, layer.from);
    const struct layer *with = source(network, layer.with);
    layer.learned =
        layer.kind == LAYER_DENSE || layer.kind == LAYER_LSTM || from->learned || with->learned;
    layer.ancestry = UINT64_C(1) << network->layer_count | from->ancestry | with->ancestry;
    layer.acted = layer.kind == LAYER_ACTION || from->acted || with->acted;
    layer.values_at = reserve_values(network, layer.rows * layer.width);
    if (layer.kind == LAYER_SELF_ATTENTION || layer.kind == LAYER_POOL) {
        layer.shares_at = reserve_values(network, from->rows * layer.rows);
    }
    if (layer.kind == LAYER_DENSE) {
        layer.weight_count = (from->width + 1) * layer.width;
    }
    if (layer.kind == LAYER_LSTM) {
        layer.shares_at = reserve_values(network, from->rows * LSTM_STEP_WIDTHS * layer.width);
        layer.weight_count = layer.width * from->width;
    }
    layer.weights_at = network->weight_count;
    network->weight_count += layer.weight_count;
    network->invalid |= !network->ashore && network->value_count > NETWORK_MAX_VALUES;
    network->layers[network->layer_count] = layer;
    return network->layer_count++;
}

int network_observation(struct network *network, size_t first, size_t rows, size_t width,
                        size_t step)
{
    return add(network, (struct layer){LAYER_OBSERVATION, .from = LAYER_NONE, .with = LAYER_NONE,
                                       .rows = rows, .width = width, .first = first, .step = step});
}

int network_action(struct network *network, size_t width)
{
    return add(network, (struct layer){LAYER_ACTION, .from = LAYER_NONE, .with = LAYER_NONE,
                                       .width = width});
}

int network_dense(struct network *network, int from, int with, size_t width,
                  enum activation activation)
{
    return add(network, (struct layer){LAYER_DENSE, activation, from, with, .width = width});
}

int network_self_attention(struct network *network, int from)
{
    return add(network, (struct layer){LAYER_SELF_ATTENTION, .from = from, .with = LAYER_NONE});
}

int network_nearness(struct network *network, int from, int point)
{
    return add(network, (struct layer){LAYER_NEARNESS, .from = from, .with = point});
}

int network_pool(struct network *network, int from, int scores, float gain)
{
    return add(network, (struct layer){LAYER_POOL, .from = from, .with = scores, .gain = gain});
}

int network_flatten(struct network *network, int from)
{
    return add(network, (struct layer){LAYER_FLATTEN, .from = from, .with = LAYER_NONE});
}

/* What the inputs add to the gates is one product for all the steps, and so a layer of its own. */
int network_lstm(struct network *network, int from, int present, size_t width)
{
    const int gates =
        network_dense(network, from, LAYER_NONE, LSTM_GATE_COUNT * width, ACTIVATION_LINEAR);
    return add(network, (struct layer){LAYER_LSTM, .from = gates, .with = present});
}

int network_convolution(struct network *network, int picture, size_t kernel, size_t stride,
                        size_t channels, enum activation activation)
{
    const int patches =
        add(network, (struct layer){LAYER_PATCHES, .from = picture, .with = LAYER_NONE,
                                    .step = stride, .kernel = kernel});
    return network_dense(network, patches, LAYER_NONE, channels, activation);
}

const struct layer *network_action_layer(const struct network *network)
{
    for (int index = 0; index < network->layer_count; index++) {
        if (network->layers[index].kind == LAYER_ACTION) {
            return &network->layers[index];
        }
    }
    return NULL;
}

json_t *network_to_json(const struct network *network)
{
    json_t *layers = json_array();
    for (int index = 0; index < network->layer_count; index++) {
        const struct layer *layer = &network->layers[index];
        json_array_append_new(
            layers,
            json_pack("{ss ss si si si si si si sf}", "kind", kind_names[layer->kind], "activation",
                      activation_names[layer->activation], "from", layer->from, "with", layer->with,
                      "rows", (int)layer->rows, "width", (int)layer->width, "first",
                      (int)layer->first, "step", (int)layer->step, "gain", (double)layer->gain));
        if (layer->kind == LAYER_PATCHES) {
            json_object_set_new(json_array_get(layers, (size_t)index), "kernel",
                                json_integer((json_int_t)layer->kernel));
        }
    }
    return json_pack("{si so}", "inputs", (int)network->observation_size, "layers", layers);
}

/* `count` if the name is not among them. */
static unsigned name_index(const char *name, const char *const *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && strcmp(name, names[index]) != 0) {
        index++;
    }
    return index;
}

static bool add_from_json(struct network *network, json_t *json)
{
    struct layer layer = {0};
    const char *kind;
    const char *activation;
    int rows;
    int width;
    int first;
    int step;
    double gain;
    if (json_unpack(json, "{ss ss si si si si si si sF}", "kind", &kind, "activation", &activation,
                    "from", &layer.from, "with", &layer.with, "rows", &rows, "width", &width,
                    "first", &first, "step", &step, "gain", &gain) != 0 ||
        rows < 1 || width < 1 || first < 0 || step < 0) {
        return false;
    }
    layer.kind = name_index(kind, kind_names, LAYER_KIND_COUNT);
    layer.activation = name_index(activation, activation_names, ACTIVATION_COUNT);
    layer.rows = (size_t)rows;
    layer.width = (size_t)width;
    layer.first = (size_t)first;
    layer.step = (size_t)step;
    layer.kernel = (size_t)json_integer_value(json_object_get(json, "kernel"));
    layer.gain = (float)gain;
    add(network, layer);
    return layer.activation < ACTIVATION_COUNT && !network->invalid;
}

bool network_from_json(struct network *network, const json_t *json, struct error *error)
{
    const json_int_t inputs = json_integer_value(json_object_get(json, "inputs"));
    const json_t *layers = json_object_get(json, "layers");
    if (inputs < 1 || json_array_size(layers) == 0) {
        return error_input(error, "the network has no inputs or no layers");
    }
    *network = (struct network){.observation_size = (size_t)inputs};
    for (size_t index = 0; index < json_array_size(layers); index++) {
        if (!add_from_json(network, json_array_get(layers, index))) {
            return error_input(error, "layer %zu is unknown, too large or does not fit its inputs",
                               index);
        }
    }
    return true;
}
