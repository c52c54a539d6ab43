#include "planner/avoid/menu.h"

#include <assert.h>
#include <string.h>

#include "planner/avoid/handling.h"

#define SLANT_RAD (35 * DEGREE_RAD)
#define LEAST_SLANT_RAD (30 * DEGREE_RAD)
#define MOST_SLANT_RAD (75 * DEGREE_RAD)
#define STRIDE 37 /* through the menu, so that any few items in a row are of several kinds */

/* Steps aside, in passing distances. */
static const double sidesteps[] = {0.2, -0.2, 0.55, -0.55, 1.1, -1.1, 1.9, -1.9, 3, -3, 5, -5};
static const double sidestep_times_s[] = {30, 70, 140, 250};

/* Shares of the ordered speed, and of the same step aside. The last is as fast as may be. */
static const double paces[] = {0.6, 0.3, 0, INFINITY};
static const double pace_sidesteps[] = {0, 0.25, 1.4};
static const double pace_times_s[] = {20, 45, 100};

/* From the present heading. */
static const double turns_deg[] = {0, 45, -45, 90, -90, 135, -135};
static const struct {
    double for_s;
    double pace;
} turn_kinds[] = {{12, 1}, {35, 1}, {25, INFINITY}};

static const double backings_deg[] = {0, 60, -60, 0};
static const double backing_times_s[] = {8, 20};

#define SIDESTEPS (COUNT_OF(sidesteps) * COUNT_OF(sidestep_times_s))
#define PACES (COUNT_OF(paces) * COUNT_OF(pace_sidesteps) * COUNT_OF(pace_times_s))
#define TURNS (COUNT_OF(turns_deg) * COUNT_OF(turn_kinds))
#define BACKINGS (COUNT_OF(backings_deg) * COUNT_OF(backing_times_s))
static_assert(SIDESTEPS + PACES + TURNS + BACKINGS == MENU_SIZE, "every item has its place");

/* Takes one choice out of an index that counts them all. */
#define TAKE(index, table) (table)[take(&(index), COUNT_OF(table))]

static size_t take(size_t *index, size_t count)
{
    const size_t choice = *index % count;
    *index /= count;
    return choice;
}

static double speed_of(const struct situation *situation, double pace)
{
    const struct guidance *guidance = &situation->guidance;
    if (isinf(pace)) {
        return guidance->fastest_mps;
    }
    return pace == 1 ? PLAN_ROUTE_SPEED : pace * guidance->top_speed_mps;
}

static struct plan_stage lane(const struct scorer *scorer, double sidestep, double pace,
                              double for_s)
{
    const struct situation *situation = scorer->situation;
    const double step_m =
        sidestep * (fabs(sidestep) < 1 ? situation->params->safety_passing_distance_m
                                       : scorer->futures.widest_m);
    return (struct plan_stage){
        .until_s = situation->time_s + for_s,
        .in_lane = true,
        .offset_m = situation->guidance.place.offset_m + step_m,
        .slant_rad = SLANT_RAD,
        .course_rad = situation->own.heading_rad,
        .speed_mps = speed_of(situation, pace),
    };
}

static struct plan_stage turn(const struct situation *situation, double turn_deg, double speed_mps,
                              double for_s)
{
    return (struct plan_stage){.until_s = situation->time_s + for_s,
                               .course_rad =
                                   angle_wrap(situation->own.heading_rad + turn_deg * DEGREE_RAD),
                               .speed_mps = speed_mps};
}

/* Leaves a station on a course, and lies there. */
static bool step_off_station(const struct situation *situation, size_t index, struct plan *plan)
{
    const double for_s = TAKE(index, pace_times_s);
    plan->stages[0] = turn(situation, (double)index * 360 / 16, PLAN_ROUTE_SPEED, for_s);
    plan->stages[1] = turn(situation, 0, 0, for_s + 60);
    plan->count = 2;
    return true;
}

bool menu_item(const struct scorer *scorer, size_t index, struct plan *plan)
{
    const struct situation *situation = scorer->situation;
    struct plan_stage *stage = &plan->stages[0];
    index = index * STRIDE % MENU_SIZE;
    plan->count = 1;
    if (index < SIDESTEPS) {
        if (!situation->guidance.line) {
            return step_off_station(situation, index, plan);
        }
        const double sidestep = TAKE(index, sidesteps);
        *stage = lane(scorer, sidestep, 1, TAKE(index, sidestep_times_s));
        return true;
    }
    if ((index -= SIDESTEPS) < PACES) {
        const double pace = TAKE(index, paces);
        const double sidestep = TAKE(index, pace_sidesteps);
        *stage = lane(scorer, isinf(pace) && sidestep == 0 ? -1.4 : sidestep, pace,
                      TAKE(index, pace_times_s));
        stage->slant_rad = isinf(pace) ? MOST_SLANT_RAD : stage->slant_rad;
        if (pace == 0 && sidestep != 0) { /* over to the side, and then wait */
            plan->stages[plan->count++] = *stage;
            *stage = lane(scorer, sidestep, 1,
                          8 + 2 * sidestep * situation->params->safety_passing_distance_m /
                                  situation->guidance.top_speed_mps);
            plan->stages[1].until_s += stage->until_s - situation->time_s;
        }
        return situation->guidance.line != NULL;
    }
    if ((index -= PACES) < TURNS) {
        const double turn_deg = TAKE(index, turns_deg);
        *stage = turn(situation, turn_deg, speed_of(situation, turn_kinds[index].pace),
                      turn_kinds[index].for_s);
        return true;
    }
    index -= TURNS;
    const double turn_deg = TAKE(index, backings_deg);
    const double sternway_mps =
        lesser(vec2_length(situation->own.current) - handling_sternway_mps(situation->vessel),
               situation->vessel->limits.sternway_mps);
    *stage = turn(situation, turn_deg, -sternway_mps, TAKE(index, backing_times_s));
    return stage->speed_mps < 0;
}

static void add_stage(const struct scorer *scorer, struct random *random, struct plan *plan)
{
    const struct situation *situation = scorer->situation;
    struct plan_stage *last = &plan->stages[plan->count - 1];
    const double left_s = last->until_s - situation->time_s;
    struct plan_stage next = lane(scorer, sidesteps[random_index(random, 8)], 1,
                                  left_s + random_uniform(random, 15, 90));
    next.offset_m += last->in_lane ? last->offset_m - situation->guidance.place.offset_m : 0;
    if (random_index(random, 3) == 0) {
        next.offset_m = last->in_lane ? last->offset_m : next.offset_m;
        next.speed_mps = speed_of(situation, paces[random_index(random, COUNT_OF(paces))]);
    }
    if (random_index(random, 2) == 0) {
        last->until_s = situation->time_s + left_s * random_uniform(random, 0.3, 1);
    }
    plan->stages[plan->count++] = next;
}

/* A brief change of speed or course, after which the plan goes on as it was. */
static void add_first_stage(const struct scorer *scorer, struct random *random, struct plan *plan)
{
    const struct situation *situation = scorer->situation;
    struct plan_stage first = plan->stages[0];
    first.until_s = situation->time_s + random_uniform(random, 6, 35);
    if (random_index(random, 3) == 0) {
        first = turn(situation, random_uniform(random, -70, 90), first.speed_mps,
                     random_uniform(random, 8, 30));
    } else {
        first.speed_mps = speed_of(situation, paces[random_index(random, COUNT_OF(paces))]);
    }
    plan->count -= plan->count == PLAN_MAX_STAGES;
    memmove(plan->stages + 1, plan->stages, plan->count++ * sizeof first);
    plan->stages[0] = first;
    for (size_t later = 1; later < plan->count; later++) {
        plan->stages[later].until_s = greater(plan->stages[later].until_s, first.until_s);
    }
}

void menu_vary(const struct scorer *scorer, struct random *random, struct plan *plan)
{
    const struct situation *situation = scorer->situation;
    const size_t index = random_index(random, plan->count);
    struct plan_stage *stage = &plan->stages[index];
    const double amount = random_uniform(random, -1, 1) * random_uniform(random, 0, 1);
    switch (random_index(random, 10)) {
    case 0:
    case 1: {
        const double shift_s = amount * (10 + (stage->until_s - situation->time_s) / 2);
        for (size_t later = index; later < plan->count; later++) {
            plan->stages[later].until_s += shift_s;
        }
        break;
    }
    case 2:
    case 3:
        stage->offset_m +=
            amount * (situation->params->safety_clearance_m + fabs(stage->offset_m) / 2);
        stage->course_rad += stage->in_lane ? 0 : amount / 2;
        break;
    case 4:
        stage->slant_rad = clamp(stage->slant_rad + amount / 2, LEAST_SLANT_RAD, MOST_SLANT_RAD);
        break;
    case 5:
        stage->speed_mps =
            speed_of(situation, random_index(random, 2) ? 1 : random_uniform(random, 0.2, 0.85));
        break;
    case 6:
    case 7:
        add_first_stage(scorer, random, plan);
        break;
    case 8:
        if (plan->count < PLAN_MAX_STAGES) {
            add_stage(scorer, random, plan);
            break;
        }
        /* fall through */
    default:
        memmove(stage, stage + 1, (--plan->count - index) * sizeof *stage);
    }
    plan_pass_time(plan, situation->time_s);
}
