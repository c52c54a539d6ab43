#include "learner/search/search.h"

#include <string.h>

#include "common/memory.h"
#include "common/units.h"

#define POPULATION 32
#define FOUNDERS_PER_AXIS 128
#define MAX_FOUNDERS 1024
#define GENERATIONS_PER_AXIS 6
#define MIN_GENERATIONS 20
#define MAX_GENERATIONS 60
#define ELITE 6
#define CROSSOVER_CHANCE 0.8
#define NEIGHBOUR_SPREAD 0.1 /* of an axis, for the founders scattered around hints */

#define GRID_POINTS 4096
#define GRID_PASSES 4

const char *const search_method_names[] = {"genetic", "grid", NULL};

/* Points with their ratings. */
struct crowd {
    size_t axes;
    size_t count;
    double *points;
    double *ratings;
};

static struct crowd crowd_new(const struct box *box, size_t count)
{
    return (struct crowd){box->count, count, memory_new(count * box->count, sizeof(double)),
                          memory_new(count, sizeof(double))};
}

static void crowd_free(struct crowd *crowd)
{
    free(crowd->points);
    free(crowd->ratings);
}

static double *member(const struct crowd *crowd, size_t index)
{
    return crowd->points + index * crowd->axes;
}

static void crowd_rate(struct crowd *crowd, const struct search *search)
{
    for (size_t index = 0; index < crowd->count; index++) {
        box_admit(search->box, member(crowd, index));
    }
    search->objective.rate(search->objective.context, crowd->points, crowd->count, crowd->ratings);
}

static void swap(double *a, double *b, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const double held = a[index];
        a[index] = b[index];
        b[index] = held;
    }
}

/* Brings the best `count` to the front, in order. */
static void crowd_rank(struct crowd *crowd, size_t count)
{
    for (size_t place = 0; place < count; place++) {
        size_t best = place;
        for (size_t index = place + 1; index < crowd->count; index++) {
            best = crowd->ratings[index] > crowd->ratings[best] ? index : best;
        }
        swap(member(crowd, place), member(crowd, best), crowd->axes);
        swap(crowd->ratings + place, crowd->ratings + best, 1);
    }
}

static double anywhere(const struct axis *axis, struct random *random)
{
    return random_uniform(random, axis->low - axis->grain / 2, axis->high + axis->grain / 2);
}

static double free_axes(const struct box *box)
{
    double count = 0;
    for (size_t axis = 0; axis < box->count; axis++) {
        count += box->axes[axis].high > box->axes[axis].low;
    }
    return count;
}

/* The hints, then as many points near them as anywhere in the box. */
static struct crowd found(const struct search *search, struct random *random)
{
    const struct box *box = search->box;
    const size_t drawn = search->near_hints ? POPULATION
                                            : (size_t)clamp(FOUNDERS_PER_AXIS * free_axes(box),
                                                            POPULATION, MAX_FOUNDERS);
    struct crowd crowd = crowd_new(box, search->hint_count + drawn);
    for (size_t index = 0; index < crowd.count; index++) {
        const bool exact = index < search->hint_count;
        const bool hinted = exact || (search->hint_count > 0 && index % 2 == 0);
        const size_t hint = exact ? index : random_index(random, search->hint_count);
        for (size_t axis = 0; axis < box->count; axis++) {
            const struct axis *range = &box->axes[axis];
            const double spread = exact ? 0 : NEIGHBOUR_SPREAD * (range->high - range->low);
            member(&crowd, index)[axis] = hinted ? search->hints[hint * box->count + axis] +
                                                       spread * random_uniform(random, -1, 1)
                                                 : anywhere(range, random);
        }
    }
    crowd_rate(&crowd, search);
    crowd_rank(&crowd, POPULATION);
    crowd.count = POPULATION;
    return crowd;
}

/* Differential evolution: a child moves from its parent towards one of the elite, and by the
 * difference of two others, so that steps shrink as the population closes in. */
static void breed(const struct box *box, const struct crowd *parents, size_t parent, double *child,
                  struct random *random)
{
    const double *own = member(parents, parent);
    const double *elite = member(parents, random_index(random, ELITE));
    const double *first = member(parents, random_index(random, POPULATION));
    const double *second = member(parents, random_index(random, POPULATION));
    const double pace = random_uniform(random, 0.4, 1);
    for (size_t axis = 0; axis < box->count; axis++) {
        const struct axis *range = &box->axes[axis];
        const bool crossed = random_uniform(random, 0, 1) < CROSSOVER_CHANCE;
        if (range->categorical) {
            child[axis] = crossed ? elite[axis] : anywhere(range, random);
        } else {
            const double step = elite[axis] - own[axis] + first[axis] - second[axis];
            child[axis] = own[axis] + (crossed ? pace * step : 0);
        }
    }
}

static double search_genetic(const struct search *search, double *best)
{
    const size_t point_size = search->box->count * sizeof *best;
    const size_t generations = (size_t)clamp(GENERATIONS_PER_AXIS * free_axes(search->box),
                                             MIN_GENERATIONS, MAX_GENERATIONS);
    struct random random = random_stream(search->seed, "genetic");
    struct crowd parents = found(search, &random);
    struct crowd children = crowd_new(search->box, POPULATION);
    for (size_t generation = 0; generation < generations; generation++) {
        for (size_t index = 0; index < POPULATION; index++) {
            breed(search->box, &parents, index, member(&children, index), &random);
        }
        crowd_rate(&children, search);
        for (size_t index = 0; index < POPULATION; index++) {
            if (children.ratings[index] > parents.ratings[index]) {
                parents.ratings[index] = children.ratings[index];
                memcpy(member(&parents, index), member(&children, index), point_size);
            }
        }
        crowd_rank(&parents, ELITE);
    }
    memcpy(best, parents.points, point_size);
    const double rating = parents.ratings[0];
    crowd_free(&parents);
    crowd_free(&children);
    return rating;
}

/* Shares the grid's points among the axes, and returns how many there are. Every choice is tried
 * while there is room. */
static size_t grid_levels(const struct box *box, size_t *levels)
{
    size_t total = 1;
    for (size_t axis = 0; axis < box->count; axis++) {
        levels[axis] = 1;
    }
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t axis = 0; axis < box->count; axis++) {
            const struct axis *range = &box->axes[axis];
            const size_t larger = total / levels[axis] * (levels[axis] + 1);
            if (larger <= GRID_POINTS &&
                range->grain * (double)levels[axis] <= range->high - range->low) {
                levels[axis]++;
                total = larger;
                grown = true;
            }
        }
    }
    return total;
}

/* Each pass lays a finer grid over the cells around the best point so far. */
static double search_grid(const struct search *search, double *best)
{
    struct box box = *search->box;
    double rating = -INFINITY;
    for (size_t pass = 0; pass < GRID_PASSES; pass++) {
        size_t levels[SEARCH_MAX_AXES];
        struct crowd grid = crowd_new(&box, grid_levels(&box, levels));
        for (size_t index = 0; index < grid.count; index++) {
            for (size_t axis = 0, rest = index; axis < box.count; rest /= levels[axis++]) {
                const double last = (double)levels[axis] - 1;
                const double share = last > 0 ? (double)(rest % levels[axis]) / last : 0.5;
                const struct axis *range = &box.axes[axis];
                member(&grid, index)[axis] = range->low + share * (range->high - range->low);
            }
        }
        crowd_rate(&grid, search);
        crowd_rank(&grid, 1);
        if (grid.ratings[0] >= rating) {
            rating = grid.ratings[0];
            memcpy(best, grid.points, box.count * sizeof *best);
        }
        crowd_free(&grid);
        for (size_t axis = 0; axis < box.count; axis++) {
            struct axis *range = &box.axes[axis];
            const double cell = (range->high - range->low) / (double)levels[axis];
            if (!range->categorical) {
                range->low = greater(range->low, best[axis] - cell);
                range->high = lesser(range->high, best[axis] + cell);
            }
        }
    }
    return rating;
}

double search_maximise(const struct search *search, double *best)
{
    return search->method == SEARCH_GRID ? search_grid(search, best) : search_genetic(search, best);
}
