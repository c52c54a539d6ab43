/* A plan is a few manoeuvres, each until a time, and then the route again. It is what avoiders
 * search among and remember. Sailed on the vessel model, it gives a trajectory. */
#pragma once

#include "planner/avoid/situation.h"
#include "planner/vessel/trajectory.h"

#define PLAN_MAX_STAGES 3
#define PLAN_POINTS 31

/* The times from now of a sailed plan's points. They thin out, as the future grows less sure. */
extern const double plan_times_s[PLAN_POINTS];

struct plan_stage {
    double until_s;
    /* The boat slants over to a lane that lies offset_m to starboard of the route, and follows its
     * bends there. Otherwise it holds course_rad. */
    bool in_lane;
    double offset_m;
    double slant_rad;
    double course_rad;
    /* 0 stops and less backs. PLAN_ROUTE_SPEED is whatever the route asks for. */
    double speed_mps;
};

#define PLAN_ROUTE_SPEED INFINITY

/* Zeroed, it follows the route; or keeps station, when there is none. */
struct plan {
    size_t count;
    struct plan_stage stages[PLAN_MAX_STAGES];
};

/* A trajectory, and how it lies beside the route. It ends early at the goal. */
struct sailed_plan {
    struct trajectory trajectory;
    double offset_m[PLAN_POINTS];
    double slant[PLAN_POINTS];    /* the sine of the course from the route's, to starboard */
    double pace_mps[PLAN_POINTS]; /* the speed that the route asks for there */
    /* The way that has been sailed, as a time at the ordered speed. What is fixed is met by this
     * clock, which waiting does not move. */
    double way_s[PLAN_POINTS];
    double turning_rad; /* summed, without the route's own bends */
    double remaining_m; /* to the goal, */
    size_t last;        /* from this point: the final one, or the one before the boat arrives */
};

/* Holds a manoeuvre for a time. The one that the guidance wants is the route itself. */
struct plan plan_of_manoeuvre(const struct situation *situation, struct manoeuvre manoeuvre,
                              double for_s);

/* Drops the stages that are over. */
void plan_pass_time(struct plan *plan, double time_s);

void plan_sail(const struct situation *situation, const struct plan *plan,
               struct sailed_plan *sailed);

/* What the plan does now: the wanted manoeuvre, if it follows the route. */
struct manoeuvre plan_manoeuvre(const struct situation *situation, const struct plan *plan,
                                const struct sailed_plan *sailed);
