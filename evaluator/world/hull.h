/* A boat as masses and forces, in surge, sway and yaw. It shares no formula with the pilot's model
 * of it, so that a wrong assumption there shows in simulation. hull_build.h makes one. */
#pragma once

#include "common/vec2.h"

enum hull_type {
    HULL_OUTBOARD, /* or a waterjet */
    HULL_RUDDER,
    HULL_TWIN,
};

/* A motor with its propeller. Its load is the share of its greatest pull that it would now give at
 * rest, and is negative astern. */
struct hull_engine {
    double pull_n;       /* at rest; of a twin, both together */
    double advance_spm;  /* the share of that which is lost for each m/s, at full load */
    double astern_share; /* of the thrust ahead */
    double dead_band;
    double idle_lever; /* where the lever's travel begins; 0 without a gearbox */
    double exponent;   /* of the load, by the lever */
    double lag_s;
    double shift_s;
};

struct hull_steering {
    double travel_per_s;
    double play;
    double offset;
    double hard_over_rad;
    double blade_kgpm; /* its force for each (m/s)^2 */
    double flow_share; /* of the stern's sideways motion that the blade feels, behind the hull */
    double walk_share; /* of the thrust astern that pushes the stern to port */
};

/* Resists a sideways or a turning motion, in newtons or newton metres. */
struct hull_damping {
    double resting;    /* times the motion */
    double lifting;    /* times the motion and the speed ahead */
    double least;      /* of those two together; below 0 for a hull that does not run straight */
    double cross_flow; /* times the square of the flow across each end of the hull */
};

struct hull {
    enum hull_type type;
    double max_speed_mps;
    double arm_m;          /* from the centre to the stern gear */
    double thruster_arm_m; /* from the centre line to each of a twin's thrusters */

    /* With the water that moves with the hull. */
    double surge_kg;
    double sway_kg;
    double yaw_kgm2;

    double drag_n; /* at about 1 m/s */
    double drag_exponent;
    double creep_mps; /* below about this, the drag is in proportion to the speed */
    double hump_n;
    double hump_mps;
    struct hull_damping sway;
    struct hull_damping yaw;
    double munk_kg; /* a hull that moves at an angle tries to turn broadside */

    double front_air_kgpm; /* the wind's force for each (m/s)^2 */
    double side_air_kgpm;

    struct hull_engine engine;
    struct hull_steering steering;
};

struct hull_shaft {
    double load;
    int gear;          /* as selected: -1, 0 or 1 */
    double shifting_s; /* until it drives */
};

/* Through the water, in the hull's own axes. Zeroed, it is at rest. */
struct hull_motion {
    double surge_mps;
    double sway_mps; /* to starboard */
    double yaw_radps;
    double actuator;             /* of the steering, from -1 to 1 */
    double helm;                 /* the same, after the play */
    struct hull_shaft shafts[2]; /* the only one; or port and starboard */
};

struct hull_load {
    double throttle;
    double steering;
    double thrust_share; /* 1 for a healthy propeller */
    struct vec2 air;     /* how the air moves past the hull: x to starboard, y ahead */
};

struct hull_forces {
    double ahead_n;
    double starboard_n;
    double turn_nm;
};

static inline bool hull_has_gearbox(const struct hull *hull)
{
    return hull->engine.idle_lever > 0;
}

/* Of the water and still air, on a straight course. */
double hull_resistance_n(const struct hull *hull, double speed_mps);

/* The throttle that holds a speed in calm water: 1 above the top speed, and 0 below idle. */
double hull_throttle_for(const struct hull *hull, double speed_mps);

/* At rest, with the engines and the steering where a command leaves them. */
struct hull_motion hull_commanded(const struct hull *hull, double throttle, double steering);

/* Running straight and steady, with the actuator at the steering that this needs. */
struct hull_motion hull_under_way(const struct hull *hull, double speed_mps);

/* All that acts on the hull, with the effect of its turning axes. The load's command is unused. */
struct hull_forces hull_forces(const struct hull *hull, const struct hull_motion *motion,
                               const struct hull_load *load);

/* It is stable however stiff the hull. */
void hull_advance(const struct hull *hull, struct hull_motion *motion, const struct hull_load *load,
                  double step_s);
