/* One vessel, as AIS and a radar show it. Each sensor has a track of its own, because an echo may
 * come from any part of the hull and the radar's picture may be turned, and neither averages out.
 * AIS is believed, unless the echo shows that the vessel has altered since its last report. */
#pragma once

#include "pilot/track/echo.h"
#include "pilot/track/rest.h"
#include "planner/avoid/encounter.h"

/* Clutter seldom lasts so many sweeps, and they give a first idea of the motion. */
#define CONTACT_TRUSTED_ECHOES 5

struct contact {
    uint32_t id;
    struct echo_track echo;
    struct transmission ais; /* the last */
    bool announced;          /* as a distress beacon */

    /* With both sensors. */
    bool echo_leads;
    struct vec2 echo_offset; /* from the antenna, when they last agreed */
    double echo_lag_mps;     /* how far their velocities differed then */

    /* With an echo alone. */
    bool part_of_ship;   /* it is a second echo from a long hull, and no vessel of its own */
    uint32_t apart_from; /* the id of a ship that it has been seen clear of */

    struct rest rest;
    struct encounter_memory encounter;
    struct track ais_track; /* of the antenna */
};

/* How well an echo fits a vessel that sends AIS, in standard deviations. */
struct contact_fit {
    double outside; /* of its outline */
    double motion;
    bool long_hull; /* on which an echo may wander, or break into several */
};

void contact_take_plot(struct contact *contact, const struct viewpoint *viewpoint,
                       const struct echo_plot *plot);
void contact_take_transmission(struct contact *contact, const struct params *params,
                               const struct transmission *ais);

/* Notes how the echo lies and moves beside the AIS track, when either is new. */
void contact_note_echo(struct contact *contact, double time_s);

struct contact_fit contact_fit(const struct contact *ship, const struct echo_track *echo,
                               double time_s);

/* The track that is believed. */
static inline const struct track *contact_track(const struct contact *contact)
{
    return contact->ais.heard && !contact->echo_leads ? &contact->ais_track : &contact->echo.track;
}

/* Fills in all but `established` and the encounter. */
void contact_describe(const struct contact *contact, const struct params *params, double time_s,
                      struct target *target);
