#include "evolution/engine/candidate.h"

#include "common/memory.h"
#include "common/units.h"
#include "learner/search/advice.h"

/* A change is dropped unless it adds this share to the expected improvement. */
#define LEAST_CONTRIBUTION 0.05

/* A change is a multiple of this share of a step. Less could not be told from none, and would only
 * scatter the evidence over sets that are all but the same. */
#define LEAST_CHANGE 0.1

/* A point is out of bounds if it is more like a barred set than like the leader. */
static bool near_barred(const struct candidate_request *request, const double *point)
{
    const struct space *space = &request->settings->space;
    const double from_leader = genome_distance(space, point, request->leader->genes);
    for (size_t index = 0; index < request->history->barred_count; index++) {
        if (genome_distance(space, point, request->history->barred[index].genes) < from_leader) {
            return true;
        }
    }
    return false;
}

static void rate(void *context, const double *points, size_t count, double *ratings)
{
    const struct candidate_request *request = context;
    const double noise_sd = surrogate_noise_sd(request->surrogate);
    struct gaussian *gains = memory_new(count, sizeof *gains);
    surrogate_gains(request->surrogate, request->leader, points, count, gains);
    for (size_t index = 0; index < count; index++) {
        ratings[index] = near_barred(request, points + index * request->settings->space.count)
                             ? -INFINITY
                             : advice_log_improvement(gains[index], noise_sd);
    }
    free(gains);
}

/* Takes back the changes that matter least, one by one, and returns the rating that is left. */
static double simplify(const struct candidate_request *request, const struct genome *origin,
                       struct genome *candidate)
{
    double rating = 0;
    rate((void *)request, candidate->genes, 1, &rating);
    for (;;) {
        size_t changes = 0;
        struct genome simpler = *origin;
        double simpler_rating = -INFINITY;
        for (size_t index = 0; index < request->settings->space.count; index++) {
            if (candidate->genes[index] == origin->genes[index]) {
                continue;
            }
            changes++;
            struct genome without = *candidate;
            without.genes[index] = origin->genes[index];
            double without_rating = 0;
            rate((void *)request, without.genes, 1, &without_rating);
            if (without_rating > simpler_rating) {
                simpler = without;
                simpler_rating = without_rating;
            }
        }
        if (changes <= CANDIDATE_MAX_CHANGES &&
            simpler_rating <= rating + log(1 - LEAST_CONTRIBUTION)) {
            return rating;
        }
        *candidate = simpler;
        rating = simpler_rating;
    }
}

double candidate_choose(const struct candidate_request *request, struct genome *candidate)
{
    const struct evolution_settings *settings = request->settings;
    struct box box = *request->box;
    struct genome origin = *request->leader;
    box_admit(&box, origin.genes);
    for (size_t index = 0; index < box.count; index++) {
        struct axis *axis = &box.axes[index];
        const double step = greater(settings->max_step, axis->grain);
        if (!axis->categorical) {
            axis->low = greater(axis->low, origin.genes[index] - step);
            axis->high = lesser(axis->high, origin.genes[index] + step);
        }
    }
    const struct search search = {
        .method = settings->search,
        .box = &box,
        .objective = {rate, (void *)request},
        .hints = origin.genes,
        .hint_count = 1,
        .seed = request->seed,
    };
    *candidate = origin;
    search_maximise(&search, candidate->genes);
    const double least = LEAST_CHANGE * settings->max_step;
    for (size_t index = 0; index < box.count; index++) {
        const double change = candidate->genes[index] - origin.genes[index];
        candidate->genes[index] = origin.genes[index] + least * round(change / least);
    }
    box_admit(&box, candidate->genes);
    return exp(simplify(request, &origin, candidate));
}
