#include "evolution/engine/genome.h"

#include <string.h>

#include "common/units.h"

#define SAME_GENE 1e-9

static const struct field *field_of(const struct dimension *dimension)
{
    return field_find(params_fields, dimension->name);
}

static double gene_of(const struct dimension *dimension, const struct params *params)
{
    const struct field *field = field_of(dimension);
    const void *member = field_value(field, params);
    if (field->type == FIELD_NAME) {
        return dimension_choice(dimension, *(const char *const *)member);
    }
    const double value =
        field->type == FIELD_INTEGER ? *(const int *)member : *(const double *)member;
    /* This keeps a 0 on a log scale finite. */
    return clamp(dimension_coordinate(dimension, value), -10, 10);
}

struct genome genome_of(const struct space *space, const struct params *params)
{
    struct genome genome = {0};
    for (size_t index = 0; index < space->count; index++) {
        genome.genes[index] = gene_of(&space->dimensions[index], params);
    }
    return genome;
}

static void express_gene(const struct dimension *dimension, double gene, struct params *params)
{
    const struct field *field = field_of(dimension);
    const double value = dimension_value(dimension, gene);
    if (field->type == FIELD_NUMBER) {
        *(double *)field_member(field, params) = value;
    } else if (field->type == FIELD_INTEGER) {
        *(int *)field_member(field, params) = (int)value;
    } else if (value >= 0) {
        struct error impossible; /* the choices were checked as they were read */
        field_parse(field, dimension->choices[(size_t)value], params, &impossible);
    }
}

struct params genome_express(const struct space *space, const struct genome *genome,
                             const struct params *base)
{
    struct params params = *base;
    for (size_t index = 0; index < space->count; index++) {
        const struct dimension *dimension = &space->dimensions[index];
        if (fabs(genome->genes[index] - gene_of(dimension, base)) > SAME_GENE) {
            express_gene(dimension, genome->genes[index], &params);
        }
    }
    return params;
}

bool genome_equal(const struct genome *a, const struct genome *b)
{
    for (size_t index = 0; index < SEARCH_MAX_AXES; index++) {
        if (fabs(a->genes[index] - b->genes[index]) > SAME_GENE) {
            return false;
        }
    }
    return true;
}

double genome_distance(const struct space *space, const double *a, const double *b)
{
    double sum = 0;
    for (size_t index = 0; index < space->count; index++) {
        const double apart = square(a[index] - b[index]);
        sum += space->dimensions[index].choice_count > 0 ? lesser(apart, 1) : apart;
    }
    return sqrt(sum);
}

/* A leg that counts had no failsafe. */
static bool shapes_legs(const struct field *field)
{
    return strncmp(field->name, "failsafe.", strlen("failsafe.")) != 0 &&
           strcmp(field->name, "vessel.mmsi") != 0;
}

bool genome_kindred(const struct space *space, const struct params *a, const struct params *b)
{
    for (const struct field *field = params_fields; field->name; field++) {
        if (params_differ(field, a, b) && shapes_legs(field) && !space_find(space, field->name)) {
            return false;
        }
    }
    return true;
}

/* The object may use the names of an earlier release. */
static json_t *select_evolving(const struct space *space, const json_t *object)
{
    json_t *selected = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, name, value) {
        const struct field *field = params_find(name, &(struct error){0});
        if (field && space_find(space, field->name)) {
            json_object_set(selected, name, value);
        }
    }
    return selected;
}

json_t *genome_to_json(const struct space *space, const struct params *params)
{
    json_t *all = params_to_json(params);
    json_t *selected = select_evolving(space, all);
    json_decref(all);
    return selected;
}

bool genome_from_json(const struct space *space, const json_t *object, const struct params *base,
                      struct genome *genome)
{
    json_t *selected = select_evolving(space, object);
    struct params params = *base;
    struct error ignored;
    const bool read = json_is_object(object) && params_from_json(&params, selected, &ignored);
    json_decref(selected);
    *genome = genome_of(space, &params);
    return read;
}
