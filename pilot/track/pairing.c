#include "pilot/track/pairing.h"

/* In standard deviations. */
#define PAIRED_OUTSIDE 3.0
#define PAIRED_MOTION 4.0
#define SLIDING_MOTION 2.0
#define PARTED_OUTSIDE 5.0
#define ON_HULL_OUTSIDE 1.0 /* few, because what is taken for part of a ship is not shown */
#define CLEARLY_BETTER 4.0  /* in their squares */

#define LIVE_SWEEPS 2.5 /* an echo may miss one */

/* No hull reaches farther from its antenna than its length, nor an error farther than this. */
#define FARTHEST_ERROR_M 300.0

static bool is_live(const struct pairing *pairing, const struct echo_track *echo)
{
    return echo->key != ECHO_NO_KEY &&
           echo_unseen_s(echo, pairing->time_s) < LIVE_SWEEPS * pairing->sweep_s;
}

static bool is_near(const struct pairing *pairing, const struct contact *ship,
                    const struct contact *seen)
{
    if (!ship->ais.heard || seen->ais.heard || ship->ais.error_m > TRANSMISSION_ERROR_M) {
        return false;
    }
    const struct vec2 offset = vec2_sub(track_reckon(&ship->ais_track, pairing->time_s),
                                        track_reckon(&seen->echo.track, pairing->time_s));
    return vec2_dot(offset, offset) <
           square(greater(ship->ais.vessel.length_m, 0) + FARTHEST_ERROR_M);
}

static bool may_wander(struct contact_fit fit, const struct contact *ship,
                       const struct contact *seen)
{
    return fit.long_hull && !(seen->apart_from && seen->apart_from == ship->id);
}

/* The track of an echo that slides along a hull runs on past the end. */
static bool is_on_hull(struct contact_fit fit, const struct contact *ship,
                       const struct contact *seen)
{
    const bool sliding = seen->part_of_ship && fit.motion > SLIDING_MOTION;
    return may_wander(fit, ship, seen) &&
           fit.outside < (sliding ? PARTED_OUTSIDE : ON_HULL_OUTSIDE);
}

static double misfit(struct contact_fit fit)
{
    return square(fit.outside) +
           square(fit.long_hull ? lesser(fit.motion, PAIRED_MOTION) : fit.motion);
}

static bool may_pair(struct contact_fit fit, const struct contact *ship, const struct contact *seen)
{
    return fit.outside < PAIRED_OUTSIDE &&
           (fit.motion < PAIRED_MOTION || may_wander(fit, ship, seen));
}

static bool would_gain(const struct pairing *pairing, struct contact_fit fit,
                       const struct contact *ship, const struct contact *seen)
{
    if (!is_live(pairing, &ship->echo)) {
        return true;
    }
    const struct contact_fit own = contact_fit(ship, &ship->echo, pairing->time_s);
    if (is_on_hull(fit, ship, seen)) {
        return own.outside > ON_HULL_OUTSIDE;
    }
    /* A young echo fits anything, for its motion is not known. */
    return seen->echo.count >= CONTACT_TRUSTED_ECHOES && misfit(fit) + CLEARLY_BETTER < misfit(own);
}

/* The one vessel goes on under the older id, and in the encounter that it was in. */
static void take_over(const struct pairing *pairing, struct contact *ship,
                      const struct contact *seen)
{
    if (seen->id && (!ship->id || seen->id < ship->id)) {
        ship->id = seen->id;
    }
    if (ship->encounter.kind == ENCOUNTER_NONE && seen->encounter.kind != ENCOUNTER_NONE) {
        ship->encounter = seen->encounter;
    }
    ship->echo = seen->echo;
    contact_note_echo(ship, pairing->time_s);
}

static void exchange(const struct pairing *pairing, struct contact *ship, struct contact *seen)
{
    const struct echo_track better = seen->echo;
    *seen =
        (struct contact){.id = seen->id, .echo = ship->echo, .part_of_ship = seen->part_of_ship};
    if (ship->echo_leads) {
        ship->rest = (struct rest){0};
    }
    ship->echo = better;
    contact_note_echo(ship, pairing->time_s);
}

bool pairing_offer_echo(const struct pairing *pairing, struct contact *seen)
{
    struct contact *best = NULL;
    double least = INFINITY;
    bool on_hull = false;
    for (struct contact *ship = pairing->contacts; ship < pairing->contacts + pairing->count;
         ship++) {
        if (!is_near(pairing, ship, seen)) {
            continue;
        }
        const struct contact_fit fit = contact_fit(ship, &seen->echo, pairing->time_s);
        if (fit.long_hull && fit.outside > PARTED_OUTSIDE) {
            seen->apart_from = ship->id;
        }
        on_hull |= is_on_hull(fit, ship, seen);
        if (may_pair(fit, ship, seen) && misfit(fit) < least &&
            would_gain(pairing, fit, ship, seen)) {
            least = misfit(fit);
            best = ship;
        }
    }
    seen->part_of_ship = on_hull;
    if (best && !is_live(pairing, &best->echo)) {
        take_over(pairing, best, seen);
        return true;
    }
    if (best) {
        exchange(pairing, best, seen);
    }
    return false;
}

struct contact *pairing_claim_echo(const struct pairing *pairing, struct contact *ship)
{
    if (is_live(pairing, &ship->echo)) {
        return NULL;
    }
    struct contact *best = NULL;
    double least = INFINITY;
    for (struct contact *seen = pairing->contacts; seen < pairing->contacts + pairing->count;
         seen++) {
        if (!is_near(pairing, ship, seen)) {
            continue;
        }
        const struct contact_fit fit = contact_fit(ship, &seen->echo, pairing->time_s);
        seen->part_of_ship |= is_on_hull(fit, ship, seen);
        if (may_pair(fit, ship, seen) && misfit(fit) < least) {
            least = misfit(fit);
            best = seen;
        }
    }
    if (best) {
        take_over(pairing, ship, best);
    }
    return best;
}

bool pairing_has_parted(const struct pairing *pairing, const struct contact *ship)
{
    if (ship->echo_leads) {
        return false; /* the next AIS report will tell */
    }
    return contact_fit(ship, &ship->echo, pairing->time_s).outside > PARTED_OUTSIDE;
}
