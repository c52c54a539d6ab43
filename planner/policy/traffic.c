#include "planner/policy/traffic.h"

#include "learner/network/matrix.h"
#include "planner/avoid/encounter.h"

#define EXPOSURE_RISK_PER_S 0.01F
#define MOST_DOUBT 0.3       /* growth of the distance to keep, in passing distances */
#define WRONG_SIDE_REACH 1.6 /* in passing distances */
#define CONTACT_SHARE 0.2    /* of the distance to keep */

struct passing_vessel {
    float east_m;
    float north_m;
    float east_mps;
    float north_mps;
    float keep_m;
    float growth_mps;
    float most_m;
    float comfort_m;
    float port_side_m; /* within this she must pass down our port side; 0 if either will do */
};

static inline float least(float a, float b)
{
    return a < b ? a : b;
}

static inline float most(float a, float b)
{
    return a > b ? a : b;
}

static struct passing_vessel describe(const struct target *target, const struct own_state *own,
                                      const struct risk_settings *risk_settings)
{
    const double error_m = target->position_error_m + own->position_error_m;
    const double keep_m =
        target->passing_m + lesser(risk_settings->doubts * error_m, target->passing_m);
    const bool to_port = encounter_keeps_her_to_port(target->encounter);
    return (struct passing_vessel){
        .east_m = (float)(target->position.x - own->position.x),
        .north_m = (float)(target->position.y - own->position.y),
        .east_mps = (float)target->velocity.x,
        .north_mps = (float)target->velocity.y,
        .keep_m = (float)keep_m,
        .growth_mps = (float)(risk_settings->doubts * target->velocity_error_mps),
        .most_m = (float)(keep_m + MOST_DOUBT * target->passing_m),
        .comfort_m = (float)(risk_settings->comfort * target->passing_m),
        .port_side_m = (float)(to_port ? WRONG_SIDE_REACH * target->passing_m : 0),
    };
}

VECTORISED static void pass_vessel(const struct runs *restrict runs, struct passing_vessel vessel,
                                   struct risk_settings risk_settings, float *restrict peaks,
                                   struct passings *restrict passings)
{
    const float per_comfort_m = 1 / vessel.comfort_m;
    const float per_patience_s = 1 / risk_settings.patience_s;
    for (size_t plan = 0; plan < LOOKAHEAD_PLANS; plan++) {
        const float start_s = runs->start_s[plan];
        const float duration_s = runs->duration_s[plan];
        const float x = vessel.east_m + vessel.east_mps * start_s - runs->east_m[plan];
        const float y = vessel.north_m + vessel.north_mps * start_s - runs->north_m[plan];
        const float dx = vessel.east_mps - runs->east_mps[plan];
        const float dy = vessel.north_mps - runs->north_mps[plan];
        const float per_speed_squared = 1 / (dx * dx + dy * dy + 1e-6F);
        const float closest_s = -(x * dx + y * dy) * per_speed_squared;
        const float at_s = least(most(closest_s, 0), duration_s);
        const float squared_m2 =
            (x + dx * at_s) * (x + dx * at_s) + (y + dy * at_s) * (y + dy * at_s);
        const float distance_m = sqrtf(squared_m2);

        const float keep_m =
            least(vessel.keep_m + vessel.growth_mps * (start_s + at_s), vessel.most_m);
        const float inside_s = sqrtf(most(keep_m * keep_m - squared_m2, 0) * per_speed_squared);
        const float entry_s = most(at_s - inside_s, 0);
        const float stay_s =
            least(least(at_s + inside_s, duration_s) - entry_s, risk_settings.patience_s);
        const float wait = (start_s + entry_s) * per_patience_s;
        const float urgency = 1 / (1 + wait * wait);

        const float depth = most(keep_m - distance_m, 0) / ((float)(1 - CONTACT_SHARE) * keep_m);
        const float intrusion = lookahead_risk(depth);
        const float unease = least(most((keep_m - distance_m) * per_comfort_m + 1, 0), 1);
        const float risk = urgency * (intrusion + risk_settings.comfort_risk * unease * unease);

        peaks[plan] = most(peaks[plan], risk);
        passings->entry_s[plan] =
            least(passings->entry_s[plan], depth > 0 ? start_s + entry_s : INFINITY);
        passings->risk[plan] += EXPOSURE_RISK_PER_S * urgency * intrusion * stay_s;
        const bool wrong_side =
            (closest_s == at_s) & (distance_m < vessel.port_side_m) & (x * dy < y * dx);
        passings->wrong_side[plan] = most(passings->wrong_side[plan], wrong_side ? 1 : 0);
    }
}

void traffic_weigh(const struct runs runs[RUN_COUNT], const struct lookahead *lookahead,
                   const struct own_state *own, const struct risk_settings *risk_settings,
                   struct passings *passings)
{
    for (size_t plan = 0; plan < LOOKAHEAD_PLANS; plan++) {
        passings->risk[plan] = passings->wrong_side[plan] = 0;
        passings->entry_s[plan] = INFINITY;
    }
    for (size_t index = 0; index < lookahead->vessel_count; index++) {
        const struct passing_vessel vessel =
            describe(lookahead->vessels[index], own, risk_settings);
        float peaks[LOOKAHEAD_PLANS] = {0};
        for (size_t stage = 0; stage < RUN_COUNT; stage++) {
            pass_vessel(&runs[stage], vessel, *risk_settings, peaks, passings);
        }
        for (size_t plan = 0; plan < LOOKAHEAD_PLANS; plan++) {
            passings->risk[plan] += peaks[plan];
        }
    }
}
