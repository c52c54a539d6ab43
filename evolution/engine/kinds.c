#include "evolution/engine/kinds.h"

/* After these the centre stays put, or it would follow a slowly rising sea for ever. */
#define LEGS_THAT_PLACE_A_KIND 4
/* Traffic makes no kind, so it goes on being averaged, over about so many. */
#define TRAFFIC_LEGS 12

size_t kinds_nearest(const struct kinds *kinds, const struct conditions *conditions)
{
    size_t nearest = kinds->present;
    for (size_t index = 0; index < kinds->count; index++) {
        if (conditions_distance(&kinds->items[index].centre, conditions) <
            conditions_distance(&kinds->items[nearest].centre, conditions)) {
            nearest = index;
        }
    }
    return nearest;
}

/* A free place, or else that of the kind least sailed in. */
static size_t make_room(struct kinds *kinds)
{
    if (kinds->count < KINDS_MAX) {
        return kinds->count++;
    }
    size_t least = (kinds->present + 1) % KINDS_MAX;
    for (size_t index = 0; index < KINDS_MAX; index++) {
        if (index != kinds->present && kinds->items[index].legs < kinds->items[least].legs) {
            least = index;
        }
    }
    prior_destroy(kinds->items[least].prior);
    return least;
}

static void begin_kind(struct kinds *kinds, const struct conditions *conditions, struct genome best)
{
    kinds->present = make_room(kinds);
    kinds->items[kinds->present] = (struct kind){.centre = *conditions, .legs = 1, .best = best};
}

bool kinds_observe(struct kinds *kinds, const struct conditions *conditions,
                   const struct genome *baseline)
{
    if (kinds->count == 0) {
        begin_kind(kinds, conditions, *baseline);
        return false;
    }
    struct kind *present = &kinds->items[kinds->present];
    if (conditions_distance(&present->centre, conditions) <= 1) {
        kinds->strayed = false;
        if (++present->legs <= LEGS_THAT_PLACE_A_KIND) {
            conditions_average(&present->centre, conditions, present->legs);
        } else {
            double *traffic = &present->centre.of[CONDITION_TRAFFIC];
            *traffic += (conditions->of[CONDITION_TRAFFIC] - *traffic) / TRAFFIC_LEGS;
        }
        return false;
    }
    kinds->strayed = !kinds->strayed;
    if (kinds->strayed) {
        return false;
    }
    const size_t nearest = kinds_nearest(kinds, conditions);
    if (conditions_distance(&kinds->items[nearest].centre, conditions) <= 1) {
        kinds->present = nearest;
    } else {
        begin_kind(kinds, conditions, present->best);
    }
    return true;
}

void kinds_forget_priors(struct kinds *kinds)
{
    for (size_t index = 0; index < kinds->count; index++) {
        prior_destroy(kinds->items[index].prior);
        kinds->items[index].prior = NULL;
    }
}
