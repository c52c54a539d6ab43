#include "evolution/engine/scope.h"

#include <string.h>

#include "common/units.h"

static const char *const traffic_sections[] = {"avoid.", "tracker."};

static const struct {
    const char *parameter;
    const char *choice;
    const char *algorithm;
} owners[] = {
    {"planner.step_m", "planner.algorithm", "rrt"},
    {"planner.goal_bias", "planner.algorithm", "rrt"},
    {"avoid.comfort_weight", "avoid.method", "rollout"},
    {"avoid.steadiness_weight", "avoid.method", "rollout"},
    {"avoid.repulsion_weight", "avoid.method", "apf"},
    {"steering.integral", "steering.controller", "pid"},
    {"steering.observer", "steering.controller", "adrc"},
};

static bool needs_traffic(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(traffic_sections); index++) {
        if (strncmp(name, traffic_sections[index], strlen(traffic_sections[index])) == 0) {
            return true;
        }
    }
    return false;
}

static struct gene_scope scope_of_gene(const struct space *space, const struct params *baseline,
                                       const char *name)
{
    for (size_t index = 0; index < COUNT_OF(owners); index++) {
        if (strcmp(owners[index].parameter, name) != 0) {
            continue;
        }
        const struct dimension *listed = space_find(space, owners[index].choice);
        if (listed) {
            const double choice = dimension_choice(listed, owners[index].algorithm);
            return (struct gene_scope){choice < 0, (int)(listed - space->dimensions), choice};
        }
        const char *const *chosen =
            field_value(field_find(params_fields, owners[index].choice), baseline);
        return (struct gene_scope){strcmp(*chosen, owners[index].algorithm) != 0, .owner = -1};
    }
    return (struct gene_scope){.owner = -1};
}

struct scope scope_of(const struct space *space, const struct params *baseline,
                      const struct conditions *conditions)
{
    struct scope scope = {.space = space, .baseline = genome_of(space, baseline)};
    for (size_t index = 0; index < space->count; index++) {
        const char *name = space->dimensions[index].name;
        scope.genes[index] = scope_of_gene(space, baseline, name);
        scope.genes[index].idle |= needs_traffic(name) && !conditions_have_traffic(conditions);
    }
    return scope;
}

struct box scope_box(const struct scope *scope, const struct genome *held)
{
    struct box box = space_box(scope->space);
    struct genome inside = *held;
    box_admit(&box, inside.genes);
    for (size_t index = 0; index < box.count; index++) {
        if (scope->genes[index].idle) {
            box.axes[index].low = box.axes[index].high = inside.genes[index];
        }
    }
    return box;
}

struct genome scope_effective(const struct scope *scope, const double *genes)
{
    struct genome effective = scope->baseline;
    for (size_t index = 0; index < scope->space->count; index++) {
        const struct gene_scope *gene = &scope->genes[index];
        if (!gene->idle && (gene->owner < 0 || genes[gene->owner] == gene->choice)) {
            effective.genes[index] = genes[index];
        }
    }
    return effective;
}
