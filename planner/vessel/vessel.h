/* The vessel model: all that the estimator, the controller, the planner and the guard know of the
 * boat. The simulated boat shares no formula with it.
 *
 * It has no masses. The unit of force is the hull's drag at cruising speed, without any planing
 * hump, and the vessel.* parameters scale it so that each means what it says. */
#pragma once

#include "common/command.h"
#include "common/params.h"
#include "common/vec2.h"
#include "planner/vessel/engine.h"

/* The drag against a turn grows with the speed ahead. This share of it is left at rest. */
#define VESSEL_RESTING_YAW_DRAG 0.15

/* A blade pushes at right angles to itself, so hard over it holds the boat back by this share of
 * the force that it works with: the square of the sine of about 30 degrees. */
#define VESSEL_HARD_OVER_DRAG 0.25

/* Through the water, in the boat's own axes. Zeroed, it is at rest. */
struct vessel_motion {
    double surge_mps;
    double sway_mps; /* to starboard */
    double yaw_radps;
    double steering;                /* where the actuator has got to */
    double helm;                    /* the same, less the play */
    struct engine_state engines[2]; /* the only one; or port and starboard */
};

/* What the propulsion does to the hull, or is asked to do. */
struct vessel_push {
    double ahead;       /* a force */
    double turn_radps2; /* to starboard, before the hull's damping */
    double helm_radps2; /* in a prediction: what a unit more of the helm's offset would add */
};

/* What acts on the boat besides its propulsion and the water. */
struct vessel_disturbance {
    double surge_mps2;
    double yaw_radps2;
};

/* What a planner may count on, with the controller at the helm. */
struct vessel_limits {
    double reaction_s; /* from an order to turn until the turn is under way */
    double tightest_m; /* the radius at full helm */
    double radius_m;   /* of the turns that are steered, below the speed that widens them */
    double turn_mps2;  /* the sideways acceleration that then sets their radius */
    double fastest_mps;
    double least_mps;    /* at which the boat still steers well */
    double gathering_s;  /* the time constant with which it speeds up */
    double slowing_s;    /* and slows down from cruise, without going astern */
    double stopping_s;   /* and stops, going astern if it can */
    double reversing_s;  /* from thrust astern to thrust ahead */
    double sternway_mps; /* the fastest that it backs; 0 if it cannot */
    bool brakes;         /* otherwise the only sure way out is to turn */
    bool steers_astern;
    bool turns_on_spot;
    bool helm_drives; /* the helm alone turns a propeller, so it is no safer than the throttle */
};

struct vessel {
    const struct propulsion *propulsion;
    struct engine engine; /* of a twin: both together */
    struct vessel_limits limits;

    double cruise_mps;
    double idle_mps;
    double quadratic_drag;
    double hump_drag;
    double hump_mps;
    double acceleration_mps2; /* that a unit of force gives */
    double slip_s;
    double windage;

    double delay_s;
    double helm_per_s;
    double helm_play;
    double helm_offset;
    double blade;       /* the steering force of the flow past the blade, at cruise */
    double turn_radps2; /* that a unit of steering force gives */
    double yaw_s;
    double stability;
    double sway_turn; /* how sliding outwards tightens a turn, in shares of full helm in the full
                         turn */
    double full_turn_radps; /* the steady turn at full helm and cruising throttle */
    double full_turn_mps;
    double full_sway_mps;
};

/* One type of propulsion. To add one, add a row in propulsion.c and its name in params.def. */
struct propulsion {
    const char *name;

    /* Moves the engines and the steering on under a command, and returns what they then give. */
    struct vessel_push (*predict)(const struct vessel *vessel, struct vessel_motion *motion,
                                  struct drive_command command, double step_s);

    /* The command that comes nearest to giving a push. Turning comes before speed. */
    struct drive_command (*allocate)(const struct vessel *vessel,
                                     const struct vessel_motion *motion, struct vessel_push push);

    /* Corrects the limits of an ordinary hull for this type. */
    void (*limits)(struct vessel_limits *limits);

    double usual_blade;       /* beside the steering force of the cruising thrust */
    double resting_sway_drag; /* the share of its sideways drag that such a hull keeps at rest */
};

/* The name must be one of the choices of vessel.propulsion. */
const struct propulsion *propulsion_find(const char *name);

struct vessel vessel_from_params(const struct params *params);

/* The drag at a speed, and so the thrust that holds it. */
double vessel_drag(const struct vessel *vessel, double speed_mps);

/* How fast it rises there, without the hump. */
double vessel_drag_slope(const struct vessel *vessel, double speed_mps);

/* The throttle that holds a speed in calm water. */
double vessel_throttle_for(const struct vessel *vessel, double speed_mps);

/* The lowest speed at which a throttle's thrust is used up: the one that is reached from rest. */
double vessel_speed_for(const struct vessel *vessel, double throttle);

/* Brings the engines and the steering all the way to a command, and returns their push. */
struct vessel_push vessel_steady_push(const struct vessel *vessel, struct vessel_motion *motion,
                                      struct drive_command command);

/* Running straight and steady. */
struct vessel_motion vessel_under_way(const struct vessel *vessel, double speed_mps);

static inline double vessel_thrust(const struct vessel_motion *motion)
{
    return motion->engines[0].thrust + motion->engines[1].thrust;
}

/* The share of the turn rate that the water takes away each second. */
double vessel_yaw_damping(const struct vessel *vessel, double surge_mps, double yaw_radps);

/* The same for firm helm, when it is always well above 0. */
double vessel_firm_yaw_damping(const struct vessel *vessel, double surge_mps);

/* What the sway would do to the turn rate, for each unit of sway_turn. With enough of that, a boat
 * does not keep a course by itself. */
double vessel_sway_turn_radps2(const struct vessel *vessel, const struct vessel_motion *motion);

/* What sliding through a turn does to the speed ahead. */
double vessel_turning_mps2(const struct vessel_motion *motion);

/* The sway to which a steady turn leads. */
double vessel_steady_sway_mps(const struct vessel *vessel, double surge_mps, double yaw_radps);

/* The velocity with which a wind, given as the way that the air goes, sets the boat sideways. */
struct vec2 vessel_leeway(const struct vessel *vessel, struct vec2 wind, struct vec2 ahead,
                          double surge_mps);

/* Moves on under a command that has already waited out delay_s, and returns the push that acted. It
 * is stable for steps of a second or two. */
struct vessel_push vessel_predict(const struct vessel *vessel, struct vessel_motion *motion,
                                  struct drive_command command,
                                  struct vessel_disturbance disturbance, double step_s);

/* The fastest that the boat may go if it is to coast down to a speed within a distance. */
double vessel_coasting_mps(const struct vessel *vessel, double end_mps, double distance_m);

/* The radius of the turns that are steered at a speed. */
static inline double vessel_turn_radius_m(const struct vessel *vessel, double speed_mps)
{
    return greater(vessel->limits.radius_m, square(speed_mps) / vessel->limits.turn_mps2);
}
