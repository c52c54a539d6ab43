#include "planner/avoid/rollout.h"

#include "planner/avoid/handling.h"
#include "planner/avoid/menu.h"

/* Each decision tries a few plans and variations. When the held plan suddenly costs much more than
 * usual, it tries the whole menu. */
#define NO_TROUBLE_S 1.0
#define MENU_EACH_TIME 4
#define CHANGES_EACH_TIME 6
#define SURPRISE_S 12.0
#define SURPRISE_SHARE 0.25
#define USUAL_MEMORY 0.2

/* What a change of mind costs, by how much it changes what the boat is doing now. */
#define ANY_CHANGE_S 0.3
#define NEW_ORDER_S 2.0
#define SWING_S_PER_RAD 8.0
#define PACE_S 5.0
#define DOUBTED_SHARE 0.12 /* of the cost: a smaller gain may be only the tracks' noise */
#define RETURN_SHARE 0.3   /* for going back to the route, which nobody finds odd */
#define COMPARED_POINT 7   /* about eight seconds on */

/* Rule 8(b): a first action for a vessel that we give way to must be large enough to be seen. */
#define PLAIN_TURN_RAD (28 * DEGREE_RAD)
#define TIMID_SHARE 0.0615 /* of the patience: in a crowd nobody could tell whom it is for */

struct rollout_search {
    struct rollout *rollout;
    const struct scorer *scorer;
    struct sailed_plan *best;
    struct trajectory_point now; /* of the plan that the boat has been sailing */
    struct trajectory_point soon;
    double held_s; /* and its cost */
    bool was_on_route;
    double least_s; /* with the cost of changing to it */
};

static double difference(struct trajectory_point a, struct trajectory_point b, double speed_mps)
{
    const bool has_way = a.speed_mps != 0 && b.speed_mps != 0;
    return SWING_S_PER_RAD * (has_way ? fabs(angle_wrap(a.course_rad - b.course_rad)) : 0) +
           PACE_S * fabs(a.speed_mps - b.speed_mps) / speed_mps;
}

static struct trajectory_point soon_of(const struct trajectory *trajectory)
{
    return trajectory
        ->points[trajectory->count > COMPARED_POINT ? COMPARED_POINT : trajectory->count - 1];
}

static double change_s(const struct rollout_search *search, const struct trajectory *trajectory)
{
    const struct situation *situation = search->scorer->situation;
    const double speed_mps = situation->guidance.top_speed_mps;
    const struct trajectory_point soon = soon_of(trajectory);
    const double size_s = greater(difference(trajectory->points[0], search->now, speed_mps),
                                  difference(soon, search->soon, speed_mps));
    const double felt = lesser(size_s / NEW_ORDER_S, 1);
    const bool timid = search->was_on_route && search->scorer->futures.gives_way &&
                       size_s < SWING_S_PER_RAD * PLAIN_TURN_RAD;
    return ANY_CHANGE_S + (timid ? TIMID_SHARE * search->scorer->futures.patience_s : 0) +
           situation->params->avoid_steadiness_weight *
               (size_s + felt * (NEW_ORDER_S + DOUBTED_SHARE * search->held_s));
}

static struct candidate candidate_of(const struct plan *plan, const struct sailed_plan *sailed,
                                     struct price price, double switch_s)
{
    const struct trajectory_point *first = &sailed->trajectory.points[0];
    return (struct candidate){*plan, price, switch_s, {first->course_rad, first->speed_mps}};
}

static struct price consider(struct rollout_search *search, const struct plan *plan, bool whole)
{
    struct sailed_plan sailed;
    plan_sail(search->scorer->situation, plan, &sailed);
    const double switch_s =
        change_s(search, &sailed.trajectory) * (plan->count == 0 ? RETURN_SHARE : 1);
    const struct price price =
        scorer_price(search->scorer, &sailed, whole ? INFINITY : search->least_s - switch_s);
    if (price.total_s + switch_s < search->least_s) {
        search->least_s = price.total_s + switch_s;
        search->rollout->plan = *plan;
        search->rollout->price = price;
        *search->best = sailed;
        search->rollout->shortlist.best = candidate_of(plan, &sailed, price, switch_s);
    }
    if (whole) {
        search->rollout->shortlist.route = candidate_of(plan, &sailed, price, switch_s);
    }
    return price;
}

static double trouble_s(struct price price)
{
    return price.traffic_s + price.land_s + price.rules_s;
}

void rollout_search(struct rollout *rollout, const struct scorer *scorer,
                    struct sailed_plan *sailed)
{
    const struct situation *situation = scorer->situation;
    plan_pass_time(&rollout->plan, situation->time_s);
    plan_sail(situation, &rollout->plan, sailed);
    rollout->route_price = rollout->price = scorer_price(scorer, sailed, INFINITY);
    struct rollout_search search = {
        .rollout = rollout,
        .scorer = scorer,
        .best = sailed,
        .now = sailed->trajectory.points[0],
        .soon = soon_of(&sailed->trajectory),
        .held_s = trouble_s(rollout->price),
        .was_on_route = rollout->plan.count == 0,
        .least_s = rollout->price.total_s,
    };
    const struct candidate held = candidate_of(&rollout->plan, sailed, rollout->price, 0);
    rollout->shortlist = (struct shortlist){held, held, held, search.now, search.soon};
    if (rollout->plan.count > 0) {
        rollout->route_price = consider(&search, &(struct plan){0}, true);
    }
    const bool surprised = search.held_s > rollout->usual_s * (1 + SURPRISE_SHARE) + SURPRISE_S;
    if (rollout->plan.count > 0 || trouble_s(rollout->price) > NO_TROUBLE_S) {
        const size_t items = surprised ? MENU_SIZE : MENU_EACH_TIME;
        for (size_t item = 0; item < items; item++) {
            struct plan plan;
            if (menu_item(scorer, rollout->next_in_menu++ % MENU_SIZE, &plan)) {
                consider(&search, &plan, false);
            }
        }
        const int changes = rollout->plan.count == 0 ? 0
                            : surprised              ? 8 * CHANGES_EACH_TIME
                                                     : CHANGES_EACH_TIME;
        for (int change = 0; change < changes && rollout->plan.count > 0; change++) {
            struct plan plan = rollout->plan;
            menu_vary(scorer, &rollout->random, &plan);
            consider(&search, &plan, false);
        }
    }
    const double left_s = trouble_s(rollout->price);
    rollout->usual_s = surprised || left_s < rollout->usual_s
                           ? left_s
                           : rollout->usual_s + USUAL_MEMORY * (left_s - rollout->usual_s);
}

struct candidate rollout_appraise(const struct rollout *rollout, const struct scorer *scorer,
                                  const struct plan *plan)
{
    const struct shortlist *shortlist = &rollout->shortlist;
    const struct rollout_search search = {.scorer = scorer,
                                          .now = shortlist->now,
                                          .soon = shortlist->soon,
                                          .held_s = trouble_s(shortlist->held.price),
                                          .was_on_route = shortlist->held.plan.count == 0};
    struct sailed_plan sailed;
    plan_sail(scorer->situation, plan, &sailed);
    return candidate_of(plan, &sailed, scorer_price(scorer, &sailed, INFINITY),
                        change_s(&search, &sailed.trajectory));
}

void rollout_adopt(struct rollout *rollout, const struct scorer *scorer, struct plan plan,
                   struct sailed_plan *sailed)
{
    plan_sail(scorer->situation, &(struct plan){0}, sailed);
    rollout->route_price = rollout->price = scorer_price(scorer, sailed, INFINITY);
    rollout->plan = plan;
    if (plan.count > 0) {
        plan_sail(scorer->situation, &plan, sailed);
        rollout->price = scorer_price(scorer, sailed, INFINITY);
    }
    rollout->usual_s = lesser(rollout->usual_s, trouble_s(rollout->price));
}

void rollout_change_route(struct rollout *rollout, double shift_m)
{
    for (size_t index = 0; index < rollout->plan.count; index++) {
        rollout->plan.stages[index].offset_m += shift_m;
    }
    rollout->usual_s = -SURPRISE_S / 2;
}
