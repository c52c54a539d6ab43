#include "evolution/engine/settings.h"

#include <assert.h>

#include "common/text.h"
#include "common/units.h"
#include "evolution/engine/genome.h"

/* Unless the operator gives bounds, a number stays within these multiples of the vessel file's. */
#define DEFAULT_LEAST 0.5
#define DEFAULT_MOST 2.0
#define NEAR_ZERO 0.1 /* of the greatest value */
#define MAX_PRIOR_TRIALS 400

struct nodes {
    const yaml_node_t *parameters;
    const yaml_node_t *algorithms;
    const yaml_node_t *weights;
};

static const struct field node_fields[] = {
    {"parameters", FIELD_OF(struct nodes, parameters, FIELD_NODE)},
    {"algorithms", FIELD_OF(struct nodes, algorithms, FIELD_NODE)},
    {"weights", FIELD_OF(struct nodes, weights, FIELD_NODE)},
    {0},
};

#define SETTING(member, type) #member, FIELD_OF(struct evolution_settings, member, type)

static const struct field setting_fields[] = {
    {SETTING(enabled, FIELD_BOOLEAN)},
    {SETTING(max_step, FIELD_NUMBER), .min = 0.01, .max = 1},
    {SETTING(round_legs, FIELD_INTEGER), .min = 6, .max = 60},
    {SETTING(confidence, FIELD_NUMBER), .min = 0.5, .max = 0.999},
    {SETTING(tolerance, FIELD_NUMBER), .min = 0.1, .max = 50},
    {SETTING(least_score, FIELD_NUMBER), .min = 0, .max = 100},
    {SETTING(least_room, FIELD_NUMBER), .min = 0.5, .max = 2},
    {SETTING(prior_trials, FIELD_INTEGER), .min = 0, .max = MAX_PRIOR_TRIALS},
    {SETTING(search, FIELD_CHOICE), .choices = search_method_names},
    {0},
};

static struct dimension default_dimension(const struct field *field, const struct params *params)
{
    const bool integer = field->type == FIELD_INTEGER;
    const void *member = field_value(field, params);
    const double value = integer ? *(const int *)member : *(const double *)member;
    /* A value at or near 0 has no size of its own to scale by. */
    const bool ratio = field->min > 0 || value > NEAR_ZERO * field->max;
    const double reach = ratio ? 0 : (field->max - field->min) * DEFAULT_LEAST;
    struct dimension dimension = {
        .min = greater(field->min, value * DEFAULT_LEAST),
        .max = lesser(field->max, greater(value * DEFAULT_MOST, value + reach)),
        .scale = ratio && !integer ? SCALE_LOG : SCALE_LINEAR,
        .integer = integer,
    };
    dimension.min = integer ? floor(dimension.min) : dimension.min;
    dimension.max = integer ? ceil(dimension.max) : dimension.max;
    text_format(dimension.name, sizeof dimension.name, "%s", field->name);
    return dimension;
}

void evolution_settings_default(struct evolution_settings *settings, const struct params *params)
{
    *settings = (struct evolution_settings){
        .enabled = true,
        .weights = score_default_weights,
        .max_step = 0.25,
        .round_legs = 12,
        .confidence = 0.9,
        .tolerance = 2,
        .least_score = 30,
        .least_room = 0.8,
        .prior_trials = 336,
    };
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_role(field) == PARAM_TUNABLE &&
            (field->type == FIELD_NUMBER || field->type == FIELD_INTEGER)) {
            assert(settings->space.count < SEARCH_MAX_AXES);
            settings->space.dimensions[settings->space.count++] = default_dimension(field, params);
        }
    }
}

/* Also gives the name its proper spelling. */
static const struct field *find_tunable(struct dimension *dimension, struct error *error)
{
    const struct field *field = params_find(dimension->name, error);
    if (!field) {
        return NULL;
    }
    if (params_role(field) != PARAM_TUNABLE) {
        error_set(error, ERROR_INPUT, "%s never evolves; `cox reference` shows what is tunable",
                  field->name);
        return NULL;
    }
    text_format(dimension->name, sizeof dimension->name, "%s", field->name);
    return field;
}

static bool check_number(struct dimension *dimension, struct error *error)
{
    const struct field *field = find_tunable(dimension, error);
    if (!field) {
        return false;
    }
    if (field->type != FIELD_NUMBER && field->type != FIELD_INTEGER) {
        return error_input(error, "%s is a choice; list its values under 'algorithms'",
                           field->name);
    }
    if (dimension->choice_count > 0 || dimension->min < field->min || dimension->max > field->max) {
        return error_input(error, "%s: give a min and a max within %.10g to %.10g", field->name,
                           field->min, field->max);
    }
    dimension->integer |= field->type == FIELD_INTEGER;
    return true;
}

static bool check_algorithm(struct dimension *dimension, struct error *error)
{
    const struct field *field = find_tunable(dimension, error);
    if (!field) {
        return false;
    }
    if (field->type != FIELD_NAME || dimension->choice_count == 0) {
        return error_input(error, "%s: expected a list of algorithms; bounds go under 'parameters'",
                           field->name);
    }
    struct params scratch;
    for (size_t index = 0; index < dimension->choice_count; index++) {
        if (!field_parse(field, dimension->choices[index], &scratch, error)) {
            return false;
        }
    }
    return true;
}

static bool read_weights(struct score_weights *weights, const struct document *document,
                         const yaml_node_t *node, struct error *error)
{
    if (!document_read(document, node, score_weight_fields, weights, error)) {
        return false;
    }
    for (size_t part = 0; part < SCORE_PART_COUNT; part++) {
        if (weights->of[part] > 0) {
            return true;
        }
    }
    return document_refuse(document, node, error, "weights: at least one must be above 0");
}

static bool read_section(struct evolution_settings *settings, const struct document *document,
                         const yaml_node_t *section, struct error *error)
{
    struct nodes nodes = {0};
    struct space algorithms = {0};
    const struct binding bindings[] = {{setting_fields, settings}, {node_fields, &nodes}};
    if (!document_read_bindings(document, section, bindings, COUNT_OF(bindings), error) ||
        !read_weights(&settings->weights, document, nodes.weights, error) ||
        (nodes.parameters &&
         !space_read(&settings->space, document, nodes.parameters, check_number, error)) ||
        (nodes.algorithms &&
         !space_read(&algorithms, document, nodes.algorithms, check_algorithm, error))) {
        return false;
    }
    settings->bounds_listed = nodes.parameters != NULL;
    for (size_t index = 0; index < algorithms.count; index++) {
        assert(settings->space.count < SEARCH_MAX_AXES); /* there are fewer tunable parameters */
        settings->space.dimensions[settings->space.count++] = algorithms.dimensions[index];
    }
    return true;
}

bool evolution_settings_read(struct evolution_settings *settings, const char *vessel_path,
                             const struct params *params, struct error *error)
{
    evolution_settings_default(settings, params);
    struct document document;
    if (!document_open(&document, vessel_path, error)) {
        return false;
    }
    /* The file's other sections have their own readers. */
    const yaml_node_t *section = NULL;
    const bool read =
        document_part(&document, document_root(&document), "evolution", &section, error) &&
        read_section(settings, &document, section, error);
    document_close(&document);
    return read;
}

void evolution_settings_respect(struct evolution_settings *settings, const struct params *baseline)
{
    struct space *space = &settings->space;
    const struct genome genome = genome_of(space, baseline);
    size_t kept = 0;
    for (size_t index = 0; index < space->count; index++) {
        if (settings->bounds_listed || space->dimensions[index].choice_count > 0 ||
            (genome.genes[index] >= 0 && genome.genes[index] <= 1)) {
            space->dimensions[kept++] = space->dimensions[index];
        }
    }
    space->count = kept;
}
