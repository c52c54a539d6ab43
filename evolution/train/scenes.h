/* The scenes that a policy trains on: harbours and channels, crowded passages, and meetings with a
 * few ships in open water or between islands, scaled to the vessel and then varied in hull, speed,
 * sea and instruments. */
#pragma once

#include "common/random.h"
#include "evaluator/sim/simulation.h"

struct scene_settings {
    double crowded_share; /* the rest are meetings, in open water or between islands */
    int least_hazards;    /* of a crowded passage */
    int most_hazards;
    double varied_share; /* of scenes with another hull, speed, sea and noise than the usual */
    /* Of scenes that hold only unmarked shoals and bridges (shoals.h). As many of the rest hold
     * marked ones too. */
    double shoal_share;
    double fleet_share;   /* of varied scenes whose boat is any at all, not one like the vessel */
    double harbour_share; /* of all scenes: the other shares are of the rest */
};

struct scene {
    struct scenario scenario;
    struct params params; /* the pilot's */
    struct params hull;   /* what really sails */
    struct chart *chart;
    struct chart *seabed; /* the truth, where the pilot's chart leaves it unmarked; or NULL */
    uint64_t seed;
};

/* `difficulty`, from 0 to 1, scales the number of hazards. */
void scene_draw(struct scene *scene, const struct scene_settings *settings,
                const struct params *vessel, double difficulty, struct random *random);
void scene_release(struct scene *scene);

/* A voyage through the scene with the policy at the helm. It borrows both. */
struct simulation *scene_embark(const struct scene *scene, const struct policy *policy,
                                bool guarded);
