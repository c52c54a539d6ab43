/* A taut route's hazards are inside its turns, so cutting a corner would lose clearance. Instead a
 * turning circle is set just around each turn, and the route runs along the circles' tangents.
 * Every piece is then checked, and the circles of one that fails are moved, then made smaller. */
#include "planner/route/smooth.h"

#include "common/memory.h"

#define ARC_STEP_RAD (10 * DEGREE_RAD)
/* A hairpin is cut no deeper than a turn of 150 degrees would be. */
#define LEAST_CUT_COSINE 0.26
#define ROUNDING 1e-6
#define NEIGHBOURS 4 /* points on each side whose circles may crowd a turn */

enum placing {
    PLACED_EVENLY,
    PLACED_LATE,   /* the turn begins at the corner, so the leg before it stays put */
    PLACED_EARLY,  /* it ends there */
    PLACED_INSIDE, /* it cuts the corner, and both legs stay put */
};

/* What is tried at a turn, in order. The last is the corner itself, which is known to be clear. */
static const struct attempt {
    double share; /* of the turning radius */
    enum placing placing;
    double widening; /* share of what planner.smoothing adds to that radius */
} attempts[] = {
    {1, PLACED_EVENLY, 1},   {1, PLACED_INSIDE, 1},   {1, PLACED_EVENLY, 0.5},
    {1, PLACED_INSIDE, 0.5}, {1, PLACED_EVENLY, 0},   {1, PLACED_INSIDE, 0},
    {1, PLACED_LATE, 0},     {1, PLACED_EARLY, 0},    {0.9, PLACED_EVENLY, 0},
    {0.9, PLACED_INSIDE, 0}, {0.7, PLACED_EVENLY, 0}, {0.7, PLACED_INSIDE, 0},
    {0.5, PLACED_EVENLY, 0}, {0.5, PLACED_INSIDE, 0}, {0.25, PLACED_EVENLY, 0},
    {0, PLACED_EVENLY, 0},
};
#define UNWIDENED 4
#define SHARP (COUNT_OF(attempts) - 1)

/* One circle, around the path's points from first to last. */
struct bend {
    size_t first;
    size_t last;
    struct vec2 centre;
    double radius_m;   /* positive for a turn to starboard */
    struct vec2 onset; /* the unit direction of the tangent that arrives */
};

struct smoother {
    const struct route_problem *problem;
    const struct path *path;
    size_t *tries;    /* for each point, an index into attempts */
    size_t *failures; /* for each point, the last round in which it was blamed */
    size_t round;     /* from 1 */
    bool failed;      /* in this round */
    struct bend *bends;
    size_t bend_count;
};

static struct vec2 leg_into(const struct path *path, size_t index)
{
    return vec2_unit(vec2_sub(path->points[index], path->points[index - 1]));
}

/* Unit, from the corner towards the centre of its circle. */
static struct vec2 inward_of(const struct path *path, const struct bend *bend, enum placing placing)
{
    const struct vec2 in = leg_into(path, bend->first);
    const struct vec2 out = leg_into(path, bend->last + 1);
    const double side = copysign(1, bend->radius_m);
    /* Beyond a right angle, a circle set off to one side would be a long way round. */
    if ((placing == PLACED_LATE || placing == PLACED_EARLY) && vec2_dot(in, out) > 0) {
        return vec2_scale(vec2_starboard(placing == PLACED_LATE ? in : out), side);
    }
    if (bend->first < bend->last) {
        const struct vec2 chord = vec2_sub(path->points[bend->last], path->points[bend->first]);
        return vec2_scale(vec2_starboard(vec2_unit(chord)), side);
    }
    /* The two terms are parallel; together they are well-conditioned at any angle. */
    return vec2_unit(vec2_along(vec2_sub(out, in), vec2_starboard(vec2_add(in, out)), side));
}

/* Unless it cuts the corner, the circle lies as far inward as it can while it holds the points. */
static struct bend bend_around(const struct path *path, size_t first, size_t last, double radius_m,
                               enum placing placing)
{
    struct bend bend = {first, last, path->points[first], radius_m, {0, 0}};
    if (radius_m == 0) {
        return bend;
    }
    const struct vec2 inward = inward_of(path, &bend, placing);
    const struct vec2 middle = vec2_scale(vec2_add(path->points[first], path->points[last]), 0.5);
    double depth_m = INFINITY;
    for (size_t i = first; i <= last; i++) {
        const struct vec2 offset = vec2_sub(path->points[i], middle);
        const double aside_m = vec2_cross(inward, offset);
        const double room_m = sqrt(greater(square(radius_m) - square(aside_m), 0));
        depth_m = lesser(vec2_dot(inward, offset) + room_m, depth_m);
    }
    if (placing == PLACED_INSIDE && first == last) {
        depth_m /= greater(cos(path_turn_rad(path, first) / 2), LEAST_CUT_COSINE);
    }
    bend.centre = vec2_along(middle, inward, depth_m);
    return bend;
}

/* Two turns the same way, too close together for a circle each: the second would lie behind. */
static bool must_merge(const struct path *path, const struct bend *before, const struct bend *bend)
{
    return before->radius_m * bend->radius_m > 0 &&
           vec2_dot(vec2_sub(bend->centre, before->centre), leg_into(path, bend->first)) < ROUNDING;
}

static void place_bends(struct smoother *smoother)
{
    const struct path *path = smoother->path;
    const struct params *params = smoother->problem->params;
    smoother->bend_count = 0;
    for (size_t i = 0; i < path->count; i++) {
        const struct attempt attempt = attempts[smoother->tries[i]];
        double radius_m = 0;
        if (i > 0 && i + 1 < path->count) {
            const double radii = attempt.share + attempt.widening * (params->planner_smoothing - 1);
            radius_m = copysign(radii * params->vessel_turning_radius_m,
                                -vec2_cross(leg_into(path, i), leg_into(path, i + 1)));
        }
        struct bend bend = bend_around(path, i, i, radius_m, attempt.placing);
        while (i > 0 && must_merge(path, &smoother->bends[smoother->bend_count - 1], &bend)) {
            const struct bend *before = &smoother->bends[--smoother->bend_count];
            radius_m = copysign(lesser(fabs(radius_m), fabs(before->radius_m)), radius_m);
            bend = bend_around(path, before->first, i, radius_m, attempt.placing);
        }
        smoother->bends[smoother->bend_count++] = bend;
    }
}

/* Moves on to the next attempt at the path's points from first to last, once in a round, and no
 * further than attempt `limit`. Returns whether any has moved in this round. */
static bool move_on(struct smoother *smoother, size_t first, size_t last, size_t limit)
{
    bool moved = false;
    for (size_t i = first; i <= last; i++) {
        if (smoother->tries[i] < limit && smoother->failures[i] != smoother->round) {
            smoother->failures[i] = smoother->round;
            smoother->tries[i]++;
            smoother->failed = true;
        }
        moved |= smoother->failures[i] == smoother->round && smoother->tries[i] <= limit;
    }
    return moved;
}

/* Widened turns give way first, and then their neighbours, so that none makes another too tight. */
static void blame(struct smoother *smoother, size_t first, size_t last)
{
    const size_t end = smoother->path->count - 1;
    const size_t before = first > NEIGHBOURS ? first - NEIGHBOURS : 0;
    const size_t after = last + NEIGHBOURS < end ? last + NEIGHBOURS : end;
    if (!move_on(smoother, first, last, UNWIDENED) &&
        !move_on(smoother, before, after, UNWIDENED)) {
        move_on(smoother, first, last, SHARP);
    }
}

/* NaN if the circles overlap too much to have that tangent. */
static struct vec2 tangent_between(const struct bend *from, const struct bend *to)
{
    const struct vec2 apart = vec2_sub(to->centre, from->centre);
    const double aside_m = to->radius_m - from->radius_m;
    const double along_m = sqrt(vec2_dot(apart, apart) - square(aside_m));
    return vec2_unit(vec2_along(vec2_scale(apart, along_m), vec2_starboard(apart), -aside_m));
}

/* How far the route goes around a bend; negative if the tangents pass it by. */
static double sweep_rad(const struct smoother *smoother, const struct bend *bend, struct vec2 exit)
{
    double turn_rad = 0;
    for (size_t i = bend->first; i <= bend->last; i++) {
        turn_rad += path_turn_rad(smoother->path, i);
    }
    turn_rad += angle_wrap(vec2_angle_rad(bend->onset, exit) - turn_rad);
    return bend->radius_m > 0 ? turn_rad : -turn_rad;
}

/* Finds the tangents, and drops the bends that they make needless. */
static void join_bends(struct smoother *smoother)
{
    struct bend *bends = smoother->bends;
    size_t last = 0;
    for (size_t i = 1; i < smoother->bend_count; i++) {
        struct bend bend = bends[i];
        bend.onset = tangent_between(&bends[last], &bend);
        while (bends[last].radius_m != 0 && sweep_rad(smoother, &bends[last], bend.onset) <= 0) {
            bend.onset = tangent_between(&bends[--last], &bend);
        }
        if (isnan(bend.onset.x)) {
            blame(smoother, bends[last].first, bend.last);
        }
        bends[++last] = bend;
    }
    smoother->bend_count = last + 1;
}

/* The arc is drawn as the polygon around it, so its legs go no deeper than the circle does. */
static void add_arc(const struct smoother *smoother, const struct bend *bend, struct path *smoothed)
{
    if (bend->radius_m == 0) {
        path_add(smoothed, bend->centre);
        return;
    }
    const double whole_rad = sweep_rad(smoother, bend, bend[1].onset);
    const int steps = (int)ceil(whole_rad / ARC_STEP_RAD);
    const double step_rad = copysign(whole_rad / steps, bend->radius_m);
    const double first_rad = vec2_bearing_rad(bend->onset) - M_PI_2 + step_rad / 2;
    const double reach_m = bend->radius_m / cos(step_rad / 2);
    for (int i = 0; i < steps; i++) {
        path_add(smoothed, vec2_add(bend->centre, vec2_polar(first_rad + i * step_rad, reach_m)));
    }
}

/* A leg from an end that lacks the clearance need only keep what the end has, provided that it
 * stops near `inner`, where the unrounded leg did. */
static double end_margin_m(const struct route_problem *problem, struct vec2 end, struct vec2 inner,
                           struct vec2 stop)
{
    return vec2_distance(inner, stop) > 2 * problem->params->vessel_turning_radius_m
               ? problem->margin_m
               : waters_clearance_m(&problem->waters, end, problem->margin_m) - ROUNDING;
}

static bool is_clear(const struct smoother *smoother, struct vec2 from, struct vec2 to)
{
    const struct route_problem *problem = smoother->problem;
    const struct vec2 *first = smoother->path->points;
    const struct vec2 *last = &first[smoother->path->count - 1];
    double margin_m = problem->margin_m;
    if (vec2_equal(from, *first)) {
        margin_m = end_margin_m(problem, from, first[1], to);
    } else if (vec2_equal(to, *last)) {
        margin_m = end_margin_m(problem, to, last[-1], from);
    }
    return margin_m > 0 && waters_passable(&problem->waters, from, to, margin_m);
}

static void draw_and_check(struct smoother *smoother, struct path *smoothed)
{
    path_add(smoothed, smoother->bends[0].centre);
    for (const struct bend *bend = &smoother->bends[1];
         bend < &smoother->bends[smoother->bend_count]; bend++) {
        const size_t first = smoothed->count;
        add_arc(smoother, bend, smoothed);
        for (size_t i = first; i < smoothed->count; i++) {
            if (!is_clear(smoother, smoothed->points[i - 1], smoothed->points[i])) {
                blame(smoother, i == first ? bend[-1].first : bend->first, bend->last);
            }
        }
    }
}

void smooth_path(const struct route_problem *problem, const struct path *path,
                 struct path *smoothed)
{
    struct smoother smoother = {
        .problem = problem,
        .path = path,
        .tries = memory_new(path->count, sizeof *smoother.tries),
        .failures = memory_new(path->count, sizeof *smoother.failures),
        .bends = memory_new(path->count, sizeof *smoother.bends),
    };
    for (size_t i = 0; i < path->count; i++) {
        smoother.tries[i] = problem->params->planner_smoothing > 1 ? 0 : UNWIDENED;
    }
    smoother.tries[0] = smoother.tries[path->count - 1] = SHARP;
    struct path draft = {0};
    do {
        smoother.round++;
        smoother.failed = false;
        draft.count = 0;
        place_bends(&smoother);
        join_bends(&smoother);
        if (!smoother.failed) {
            draw_and_check(&smoother, &draft);
        }
    } while (smoother.failed);
    path_append(smoothed, &draft);
    free(draft.points);
    free(smoother.tries);
    free(smoother.failures);
    free(smoother.bends);
}
